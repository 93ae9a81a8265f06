//! What may be left to the reviewers?

use super::Answer;
use crate::{
    analysis::decisions::route,
    assessment::Assessment,
    report::{Route, RoutedItem, Verdict},
    words,
};

impl Assessment {
    /// For each dimension, the rule that leaves the most items to the reviewers while those meet the trust rule.
    ///
    /// A dimension that has a rule under `route.rules` gets that one checked instead. It is PASS if every dimension has
    /// a rule that passes, and FAIL if on any no rule could.
    pub fn route(&self) -> Answer<Vec<Route>> {
        let routes = self.analysis.routes();
        let verdict = Verdict::of_all(routes.iter().map(|route| route.verdict));
        let deciding = routes.iter().filter(|route| route.verdict == verdict);
        let names = words::list(deciding.map(|route| &route.dimension));
        let share = |route: &Route| format!("{} for {}", words::percent(route.automated), route.dimension);
        let shares = words::list_of(5, routes.iter().filter(|route| route.verdict == Verdict::Pass).map(share));
        let passing = format!("This share of the items can be left to the reviewers: {shares}.");
        let passing = if routes.iter().any(|route| route.verdict == Verdict::Pass) { &passing } else { "" };
        let reason = match (routes, verdict) {
            ([], _) => "No reviewer that counts toward the verdict has rated anything.".into(),
            ([only], _) => only.explanation.clone(),
            (_, Verdict::Pass) => passing.into(),
            (_, Verdict::Fail) => format!("{passing} No rule is good enough for: {names}."),
            (_, Verdict::Blocked) => format!("{passing} No rule can be trusted yet for: {names}."),
        };
        self.answer(verdict, reason.trim_start().into(), routes.to_vec()).or_waiting()
    }

    /// Every judged item of each dimension that [`Assessment::route`] lists, with the rating that its rule gives it.
    ///
    /// An item has no rating where a person has to look. That is every item under a blocker, or where no rule passed.
    pub fn routed_items(&self) -> impl Iterator<Item = RoutedItem<'_>> {
        let is_in_force = self.analysis.blocker().is_none();
        self.analysis.routes().iter().flat_map(move |route| route::routed_items(&self.evidence, route, is_in_force))
    }
}
