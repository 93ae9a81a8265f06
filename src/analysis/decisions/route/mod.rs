//! Which items may be left to the reviewers? Finds the rule that leaves them the most, among those that can be trusted.

mod candidates;
mod certify;
mod opinions;
mod rule;
mod search;

use rayon::prelude::*;

use self::{certify::Certifier, opinions::LabelledOpinions, rule::RoutingRule};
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
        let certifier = Certifier::new(evidence, trust, cells, judged);
        Some(match pinned {
            Some(conditions) => check_pinned(&certifier, cells, conditions),
            None => search::best_route(&certifier, cells),
        })
    };
    let dimensions = evidence.cells.all.par_chunk_by(|a, b| a.dimension == b.dimension);
    let mut routes: Vec<_> = dimensions.filter_map(of_dimension).collect();
    for (name, conditions) in pins {
        if routes.iter().all(|route| fold(&route.dimension) != fold(name)) {
            let choices = words::list(routes.iter().filter(|route| route.judged > 0).map(|route| &route.dimension));
            let cause = format!("No reviewer rated this dimension. Choose from: {choices}.");
            routes.push(unusable(name, conditions, &cause));
        }
    }
    routes
}

fn check_pinned(certifier: &Certifier, cells: &[Cell], conditions: &RouteRule) -> Route {
    match RoutingRule::resolve(certifier.evidence, cells[0].dimension, conditions) {
        Ok((members, rule)) => {
            let opinions = LabelledOpinions::new(certifier.evidence, members);
            let checked = certifier.check(&opinions, &rule, None);
            Route { pinned: true, rules_tried: 1, ..certifier.route(&opinions, &rule, &checked) }
        }
        Err(cause) => Route { judged: certifier.judged, ..unusable(certifier.dimension, conditions, &cause) },
    }
}

fn unusable(dimension: &str, conditions: &RouteRule, cause: &str) -> Route {
    Route {
        dimension: dimension.into(),
        explanation: format!("The pinned rule cannot be checked. {cause}"),
        conditions: Some(conditions.clone()),
        pinned: true,
        ..Route::default()
    }
}

/// The items that any cell in use has rated, in the order of the log.
fn judged_items(evidence: &Evidence, cells: &[Cell]) -> Vec<ItemId> {
    evidence.rated_by(cells.iter().filter(|cell| cell.is_live()))
}

/// Every judged item of the route's dimension. It has a rating only if `is_in_force` and the route passed.
pub fn routed_items<'a>(evidence: &'a Evidence, route: &'a Route, is_in_force: bool) -> Vec<RoutedItem<'a>> {
    let Some(dimension) = evidence.rows.vocabulary.dimensions.find(&route.dimension) else { return Vec::new() };
    let conditions = route.conditions.as_ref().filter(|_| is_in_force && route.verdict == Verdict::Pass);
    let mut automated = Vec::new();
    if let Some((members, rule)) = conditions.and_then(|it| RoutingRule::resolve(evidence, dimension, it).ok()) {
        let scale = evidence.scale(members[0]);
        automated.extend(rule.apply(evidence, &members).map(|it| (it.item, &**scale.name(it.level))));
    }
    let routed = |item: ItemId| RoutedItem {
        item: evidence.rows.items.name(item),
        dimension: &route.dimension,
        rating: automated.binary_search_by_key(&item, |(item, _)| *item).ok().map(|place| automated[place].1),
    };
    judged_items(evidence, evidence.cells.of_dimension(dimension)).into_iter().map(routed).collect()
}
