//! Which items may be left to the reviewers.

use super::{Badge, Collapsible, PageBlock, PageData, Section, Shown};
use crate::{
    render::{order, plots, text, words},
    report::Route,
    words::list_of,
};

const MOST_ROUTES: usize = 24;
const MOST_PLOTS: usize = 4;

impl Shown for Vec<Route> {
    fn section(&self) -> Option<Section> {
        let collapsibles = order::head(self, MOST_ROUTES).iter().zip(1..).map(collapsible).collect();
        let cut = PageBlock::cut(MOST_ROUTES, self.len(), "dimensions", "the JSON");
        Some(Section { collapsibles, ..Section::new("route", "What to leave to the reviewers", [cut]) })
    }
}

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let lead = "Reviewers that cannot be trusted on everything may be on some items, such as those on which they \
                agree. This is the rule that leaves them the most, with bounds that allow for the search. It does not \
                change the verdict above.";
    // A rule that leaves every item to a reviewer says no more than that reviewer's own verdict.
    report.route.iter().find(|route| route.conditions.is_some() && route.automated < 1.0)?;
    let plot = |(route, number)| plots::decisions::tradeoff(route, report.policy.min_kappa, number);
    let plots = report.route.iter().zip(1..).filter_map(plot).take(MOST_PLOTS);
    Some(report.route.section()?.on_the_page(lead, [PageBlock::plots(plots)]))
}

fn collapsible((route, number): (&Route, usize)) -> Collapsible {
    let missed = route.missed_failures.as_ref().filter(|share| share.value().is_some());
    let figures = [
        Some(format!("{} of {}", words::percent(route.automated), words::counted(route.judged, "item"))),
        Some(format!("kappa {}", words::estimate(&route.kappa, words::figure))),
        missed.map(|share| format!("{} of failures missed", words::estimate(share, words::percent))),
        route.cost.map(|cost| format!("cost {} an item", words::cost(cost))),
    ];
    let hint = route.rule.as_ref().map(|_| list_of(usize::MAX, figures.into_iter().flatten())).unwrap_or_default();
    let pin = route.settings.as_deref().filter(|_| !route.pinned);
    let blocks = [
        PageBlock::text(&route.explanation),
        pin.and(PageBlock::note("With these lines in quis.toml, later runs check the same rule and no other:")),
        pin.map(|pin| PageBlock::Code(pin.lines().map(|line| text::visible(line).into()).collect())),
    ];
    let pinned = if route.pinned { " (pinned)" } else { "" };
    let title = format!("{}: {}{pinned}", route.dimension, route.rule.as_deref().unwrap_or("no rule"));
    Collapsible {
        badge: Some(Badge::verdict(route.verdict)),
        ..Collapsible::new(format!("route-{number}"), &title, hint, blocks)
    }
}
