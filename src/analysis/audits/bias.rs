//! Measures a bias: how much more a trait, such as length, moves the reviewer's ratings than it moves people's.

use super::{AuditOutcome, Subject};
use crate::{
    evidence::item_mean,
    ingest::{Order, RowId},
    ratings::{Level, RatingPair},
    report::Kind,
    stats::excess::{Excess, Observation, excess},
    words::{count, percent},
};

/// The fewest items on which a bias is measured.
pub const FEWEST_ITEMS: usize = 10;
/// The smallest bias that is flagged on items rated one by one: a share of the range on scores, and of the items on
/// pass/fail.
const MATTERS_ON_SCORES: f64 = 0.05;
const MATTERS_ON_PASSES: f64 = 0.1;
/// The excess that matters in the share of choices. The gap between the two candidates is twice this.
pub const MATTERS_ON_CHOICES: f64 = 0.05;

pub const ALL_CLEAR: &str = "Noise in the ratings could explain the difference, or it is too small to matter.";

/// An audit's words for its trait.
pub struct Trait {
    /// The start of the measure's name.
    pub measure: &'static str,
    /// The words for the items that have the trait, and for those that do not.
    pub sides: [&'static str; 2],
    /// The words for the one of two candidates that has the trait.
    pub candidate: &'static str,
    /// The cause and its remedy when the trait helps, and when it harms if that is flagged too.
    pub remarks: (&'static str, Option<&'static str>),
}

impl Subject<'_> {
    /// For each level, a half for `a`, minus a half for `b`, and zero for a tie. `None` unless the labels are `a`, `b`
    /// and ways of choosing neither.
    pub fn lean(&self) -> Option<impl Fn(Level) -> f64 + Copy> {
        let level = |name| self.scale.names.iter().position(|it| it.eq_ignore_ascii_case(name)).map(|at| at as Level);
        let (a, b) = (level("a"), level("b"));
        let lean = move |level| (f64::from(Some(level) == a) - f64::from(Some(level) == b)) / 2.0;
        (a.or(b).is_some() && level("c").is_none()).then_some(lean)
    }

    /// 1 if the review was shown `a` first, and -1 if `b`.
    pub fn side(&self, row: RowId) -> Option<f64> {
        self.evidence.rows.row_kind(row).order.map(|order| if order == Order::Ab { 1.0 } else { -1.0 })
    }

    /// The choices of the reviewer and of people, on the labelled pairs that have a `feature`.
    pub fn choices(&self, feature: impl Fn(&[RatingPair]) -> Option<f64>) -> Vec<Observation> {
        let Some(lean) = self.lean() else { return Vec::new() };
        let observe = |item| {
            let [reviewer, human] =
                [item_mean(item, |it| lean(it.reviewer_level)), item_mean(item, |it| lean(it.human_level))];
            Some(Observation { group: self.group(item), feature: feature(item)?, reviewer, human })
        };
        self.sample.items().filter_map(observe).collect()
    }

    /// The ratings of the reviewer and of people, on the labelled items that have a `feature`.
    pub fn ratings(&self, feature: impl Fn(&RatingPair) -> Option<f64>) -> Vec<Observation> {
        let observe = |item: &[RatingPair]| {
            let (reviewer, human) = self.evidence.values(self.cell, item);
            Some(Observation { group: self.group(item), feature: feature(&item[0])?, reviewer, human })
        };
        self.sample.items().filter_map(observe).collect()
    }
}

impl Trait {
    /// The bias on items that are rated one by one. An observation's `feature` is higher by 1 where it has the trait.
    pub fn in_ratings(&self, subject: &Subject, observations: &[Observation]) -> Option<AuditOutcome> {
        if !subject.scale.has_direction() {
            return None;
        }
        let found = excess(observations, true)?;
        let (unit, matters, noun, decimals, factor) = match subject.scale.kind {
            Kind::PassFail => ("pass rate", MATTERS_ON_PASSES, " points of pass rate", 0, 100.0),
            _ => ("score", MATTERS_ON_SCORES * subject.scale.span(), "", 2, 1.0),
        };
        let way = |gap: f64| if gap < 0.0 { "lower" } else { "higher" };
        let gap = |gap: f64, noun| format!("{:.decimals$}{noun} {}", factor * gap.abs(), way(gap));
        let [with, without] = self.sides;
        let [own, theirs] = [gap(found.of_reviewer, noun), gap(found.of_people, "")];
        let items = count(observations.len() as u64, "item");
        let case = format!("rates {with} {own} than {without} on {items}, where people rate them {theirs}");
        self.outcome(subject, observations.len(), found, (unit, matters), case)
    }

    /// The bias on pairs of candidates. `feature` is 1 where `a` has the trait, -1 where `b` has, and otherwise 0.
    pub fn in_choices(&self, subject: &Subject, feature: impl Fn(&RatingPair) -> Option<f64>) -> Option<AuditOutcome> {
        let mut choices = subject.choices(|item| feature(&item[0]));
        // Unless the orders balance, a preference for the first place looks like one for `a` or `b`, so it is allowed for.
        let a_first =
            item_mean(subject.sample.pairs(), |it| feature(it).map_or(0.0, |_| subject.side(it.row).unwrap_or(1.0)));
        let found = excess(&choices, a_first.abs() > 0.1 * choices.len() as f64)?;
        choices.retain(|it| it.feature != 0.0);
        let mean = |of: fn(&Observation) -> f64| {
            choices.iter().map(|it| it.feature * of(it)).sum::<f64>() / choices.len() as f64
        };
        let [own, theirs] = [mean(|it| it.reviewer), mean(|it| it.human)].map(|lean| percent(0.5 + lean));
        let pairs = count(choices.len() as u64, "pair");
        let case = format!("chose {} in {own} of {pairs}, where people did in {theirs}", self.candidate);
        self.outcome(subject, choices.len(), found, ("share of choices", MATTERS_ON_CHOICES), case)
    }

    fn outcome(
        &self,
        subject: &Subject,
        items: usize,
        found: Excess,
        (unit, matters): (&str, f64),
        case: String,
    ) -> Option<AuditOutcome> {
        // `found.least` is the smallest bias that the data allows, given noise in the ratings. To be flagged, the estimate
        // has to reach `matters`, and `least` half of it.
        let effect = found.estimate.value().unwrap_or(0.0).abs().min(2.0 * found.least.abs());
        let remark = if found.least < 0.0 { self.remarks.1 } else { Some(self.remarks.0) };
        let mut outcome = subject.outcome(items, format!("It {case}."));
        outcome.measure(format!("{}, beyond people ({unit})", self.measure), found.estimate, Some(0.0));
        outcome.test(found.p, remark.map_or(0.0, |_| effect / matters), case, remark.unwrap_or_default());
        (items >= FEWEST_ITEMS).then_some(outcome)
    }
}
