//! A cell's verdict as its labels arrive. A whole run at every look would take hours, so this keeps the table and
//! asks `quis::stats` for the bounds. A test holds it to the verdicts of whole runs.

use quis::{
    Verdict,
    report::Trust,
    settings::Rule,
    stats::{Groups, Table, nightly_alpha},
};
use smallvec::SmallVec;

use super::{
    rows::Rows,
    scenario::{Scale, Scenario},
    world::{Item, consensus},
};

pub const RULES: [Rule; 3] = [Rule::Nightly, Rule::Once, Rule::Point];

const MIN_HUMAN: f64 = 5.0;
const TOLERANCE: f64 = 1e-9;

/// The labels at each look up to `last`: every night to 300, and then each time that they have grown by a tenth.
pub fn schedule(scenario: &Scenario, last: usize) -> impl Iterator<Item = usize> {
    let next = move |&labels: &usize| {
        (labels < last).then(|| last.min(labels + if labels < 300 { scenario.nightly } else { labels / 10 }))
    };
    std::iter::successors(Some(5), next)
}

/// The cell of a whole run on `items`.
pub fn whole_run(scenario: &Scenario, items: &[Item], rule: Rule) -> Trust {
    let mut settings = scenario.settings();
    settings.trust.rule = rule;
    Rows::new(scenario, items).rated("judge", "v1", items, |item| item.said).cell(&settings)
}

pub struct Cell<'a> {
    scenario: &'a Scenario,
    pub items: Vec<Item>,
    /// Each item's rows, columns and weights in the table.
    parts: Vec<SmallVec<[(usize, usize, f64); 2]>>,
    /// A bit for each level that the humans used.
    classes: u32,
    table: Table,
}

impl<'a> Cell<'a> {
    pub fn new(scenario: &'a Scenario) -> Self {
        Self { scenario, items: Vec::new(), parts: Vec::new(), classes: 0, table: Table::new(scenario.levels()) }
    }

    pub fn grow_to(&mut self, labels: usize, source: &mut impl Iterator<Item = Item>) {
        for item in source.take(labels - self.items.len()) {
            let truths = consensus(self.scenario.scale, &item.votes);
            let said = &item.said[..if self.scenario.scale == Scale::Pairs { 2 } else { 1 }];
            let (weight, mut parts) = (1.0 / (truths.len() * said.len()) as f64, SmallVec::new());
            for (&truth, &said) in truths.iter().flat_map(|truth| said.iter().map(move |said| (truth, said))) {
                self.table.add(truth, said, weight);
                self.classes |= 1 << truth;
                parts.push((truth, said, weight));
            }
            self.parts.push(parts);
            self.items.push(item);
        }
    }

    /// The table on as many independent items as it is worth.
    pub fn independent_table(&self) -> Table {
        if !self.scenario.is_grouped() {
            return self.table.clone();
        }
        let parts = self.parts.iter().map(|parts| parts.iter().copied());
        let groups = Groups::new(self.items.iter().map(|item| Some(item.group)));
        self.table.scaled(1.0 / groups.effect_on_kappa(&self.table, self.scenario.kappa_weights(), parts))
    }

    /// The verdict under each of [`RULES`].
    pub fn verdicts(&self) -> [Verdict; 3] {
        let (weights, threshold) = (self.scenario.kappa_weights(), self.scenario.min_kappa);
        if self.classes.count_ones() == 1 {
            // Only low accuracy can decide then, under any rule, and that is rare enough to leave to a whole run.
            let may_fail = self.table.accuracy().interval().is_some_and(|accuracy| accuracy.high < threshold);
            let run = || whole_run(self.scenario, &self.items, Rule::Nightly).verdict;
            return [if may_fail { run() } else { Verdict::Blocked }; 3];
        }
        let table = self.independent_table();
        if table.total() < MIN_HUMAN - TOLERANCE {
            return [Verdict::Blocked; 3];
        }
        let bounds = |alpha| table.kappa_bounds(weights, alpha).interval().unwrap();
        let verdict = |low: f64, high: f64| match [low, high].map(|bound| bound >= threshold - TOLERANCE) {
            [true, _] => Verdict::Pass,
            [_, false] => Verdict::Fail,
            _ => Verdict::Blocked,
        };
        let one_look = bounds(0.05);
        let (once, point) = (verdict(one_look.low, one_look.high), verdict(one_look.value, one_look.value));
        // The nightly bounds are wider, so they can decide only as these do.
        let nightly = match once {
            Verdict::Pass => verdict(bounds(table.early_alpha(weights, threshold)).low, 1.0),
            Verdict::Fail => verdict(-1.0, bounds(nightly_alpha(table.total())).high),
            Verdict::Blocked => once,
        };
        [nightly, once, point]
    }
}
