//! Which items may be left to the reviewers? Finds the rule that leaves them the most, among those that can be trusted.

mod candidates;
mod certify;
mod member;
mod rule;
mod search;

use rayon::prelude::*;

use self::{
    certify::Certifier,
    rule::{RoutingRule, with_pinned},
};
use crate::{
    evidence::Evidence,
    ingest::ItemId,
    ratings::Cell,
    report::{Route, RoutedItem, Trust, Verdict},
    settings::{RouteRule, fold},
    words,
};

/// One route for each gated dimension, and one for each pinned rule whose dimension nobody rated.
///
/// `trust` is in the order of the cells.
pub fn find(evidence: &Evidence, trust: &[Trust]) -> Vec<Route> {
    let (names, pins) = (&evidence.rows.vocabulary.dimensions, &evidence.settings.route.rules);
    let of_dimension = |cells: &[Cell]| {
        let dimension = &*names[cells[0].dimension];
        let pinned = pins.iter().find(|(name, _)| fold(name) == fold(dimension)).map(|(_, rule)| rule);
        if pinned.is_none() && !cells.iter().any(|cell| cell.gated) {
            return None;
        }
        let judged = judged_items(evidence, cells).len() as u64;
        let certifier = Certifier { evidence, trust, dimension, judged };
        let Some(pinned) = pinned else { return Some(search::best_route(&certifier, cells)) };
        let check = |rule: &RoutingRule| Route { pinned: true, rules_tried: 1, ..certifier.check(rule, None).route() };
        Some(
            with_pinned(evidence, cells[0].dimension, pinned, check)
                .unwrap_or_else(|it| unusable(&certifier, pinned, &it)),
        )
    };
    let dimensions = evidence.cells.all.par_chunk_by(|a, b| a.dimension == b.dimension);
    let mut routes: Vec<_> = dimensions.filter_map(of_dimension).collect();
    let choices = words::list(routes.iter().filter(|route| route.judged > 0).map(|route| &route.dimension));
    let cause = format!("No reviewer rated this dimension. Choose from: {choices}.");
    for (dimension, pinned) in pins {
        if routes.iter().all(|route| fold(&route.dimension) != fold(dimension)) {
            routes.push(unusable(&Certifier { evidence, trust, dimension, judged: 0 }, pinned, &cause));
        }
    }
    routes
}

fn unusable(certifier: &Certifier, pinned: &RouteRule, cause: &str) -> Route {
    let route = certifier.without_rule(format!("The pinned rule cannot be checked. {cause}"));
    Route { conditions: Some(pinned.clone()), pinned: true, ..route }
}

/// The items that any cell in use has rated, in the order of the log.
fn judged_items(evidence: &Evidence, cells: &[Cell]) -> Vec<ItemId> {
    evidence.rated_by(cells.iter().filter(|cell| cell.is_live()))
}

/// Every judged item of the route's dimension. It has a rating only if `is_in_force` and the route passed.
pub fn routed_items<'a>(evidence: &'a Evidence, route: &'a Route, is_in_force: bool) -> Vec<RoutedItem<'a>> {
    let Some(dimension) = evidence.rows.vocabulary.dimensions.find(&route.dimension) else { return Vec::new() };
    let conditions = route.conditions.as_ref().filter(|_| is_in_force && route.verdict == Verdict::Pass);
    let apply = |rule: &RoutingRule| -> Vec<_> {
        let scale = &evidence.scales[rule.members[0].cell.scale];
        rule.apply().map(|it| (it.item, &**scale.name(it.level))).collect()
    };
    let automated = conditions.and_then(|it| with_pinned(evidence, dimension, it, apply).ok()).unwrap_or_default();
    let routed = |item: ItemId| RoutedItem {
        item: evidence.rows.items.name(item),
        dimension: &route.dimension,
        rating: automated.binary_search_by_key(&item, |(item, _)| *item).ok().map(|place| automated[place].1),
    };
    judged_items(evidence, evidence.cells.of_dimension(dimension)).into_iter().map(routed).collect()
}
