//! Which items may be left to the reviewers.

use super::{Badge, PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::Route,
};

const MOST_ROUTES: usize = 24;
const MOST_PLOTS: usize = 4;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let routes: Vec<_> = report.route.iter().filter(|route| route.conditions.is_some()).collect();
    let shown = order::head(&routes, MOST_ROUTES);
    let row = |route: &&Route| {
        [
            TableCell::badge(Badge::verdict(route.verdict)),
            TableCell::name(words::named(&route.dimension).unwrap_or_default()),
            TableCell::prose(&words::capitalized(&words::routing_rule(route))),
            TableCell::figure(Some(route.automated), words::percent),
            TableCell::estimate(&route.kappa, words::beside(report.policy.min_kappa)),
            route
                .missed_failures
                .as_ref()
                .map_or_else(TableCell::default, |it| TableCell::figure(it.value(), words::percent)),
            route.cost.map_or_else(TableCell::default, |cost| TableCell::figure(Some(cost), words::cost)),
        ]
    };
    let lead = "Reviewers that cannot be trusted on everything may be on some items, such as those on which they \
                agree. This is the rule that leaves them the most, with bounds that allow for the search. It does not \
                change the verdict above.";
    let heads = ["Verdict", "Dimension", "Rule", "Share of items", "Kappa (range)", "Failures missed", "Cost an item"];
    let plot = |(number, route): (usize, &&Route)| plots::decisions::tradeoff(route, report.policy.min_kappa, number);
    let blocks = [
        PageBlock::text(lead),
        PageBlock::table(heads, shown.iter().map(row)),
        PageBlock::list(shown.iter().map(|route| format!("{}: {}", route.dimension, route.explanation))),
        PageBlock::cut(MOST_ROUTES, routes.len(), "dimensions", "report.json"),
        PageBlock::plots((1..=MOST_PLOTS).zip(shown).filter_map(plot)),
    ];
    (!routes.is_empty()).then(|| Section::new("route", "What to leave to the reviewers", blocks))
}
