//! Measures a bias: how much more a trait, such as length, moves the reviewer's ratings than it moves people's.

use super::{AuditOutcome, Remark, items};
use crate::{
    evidence::Evidence,
    ingest::Order,
    ratings::{Cell, RatingPair, Scale},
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

/// An audit's words for its trait.
pub struct Wording {
    /// The start of the measure's name.
    pub measure: &'static str,
    /// The words for the items that have the trait, and for those that do not.
    pub sides: [&'static str; 2],
    /// The words for the one of two candidates that has the trait.
    pub candidate: &'static str,
    /// The cause and its remedy, when the trait helps and when it harms.
    pub remarks: [&'static str; 2],
    /// Whether a bias against the trait is flagged too.
    pub either_way: bool,
}

pub fn has_direction(scale: &Scale) -> bool {
    scale.ordered || scale.kind == Kind::PassFail
}

/// The bias on items that are rated one by one. An observation's `feature` is higher by 1 where it has the trait.
pub fn of_single(
    evidence: &Evidence,
    cell: &Cell,
    observations: &[Observation],
    wording: &Wording,
) -> Option<AuditOutcome> {
    let (scale, found) =
        (evidence.scale(cell), excess(observations, true).filter(|_| observations.len() >= FEWEST_ITEMS)?);
    let (unit, matters, noun, decimals, factor) = match scale.kind {
        Kind::PassFail => ("pass rate", MATTERS_ON_PASSES, " points of pass rate", 0, 100.0),
        _ => ("score", MATTERS_ON_SCORES * scale.span(), "", 2, 1.0),
    };
    let gap = |gap: f64, noun| {
        format!("{:.decimals$}{noun} {}", factor * gap.abs(), if gap < 0.0 { "lower" } else { "higher" })
    };
    let case = format!(
        "rates {} {} than {} on {}, where people rate them {}",
        wording.sides[0],
        gap(found.of_reviewer, noun),
        wording.sides[1],
        count(observations.len() as u64, "item"),
        gap(found.of_people, ""),
    );
    Some(with_bias(
        AuditOutcome::new(evidence, cell, observations.len(), format!("It {case}.")),
        found,
        unit,
        matters,
        case,
        wording,
    ))
}

/// The bias on pairs of candidates. `feature` is 1 where `a` has the trait, -1 where `b` has, and otherwise 0.
pub fn of_pairs(
    evidence: &Evidence,
    cell: &Cell,
    feature: impl Fn(&RatingPair) -> Option<f64>,
    wording: &Wording,
) -> Option<AuditOutcome> {
    let candidates = items::Candidates::of(evidence.scale(cell))?;
    let (mut observations, mut a_first) = (Vec::new(), 0.0);
    for item in evidence.diagnostic(cell).items() {
        let Some(feature) = feature(&item[0]) else { continue };
        observations.push(choice(evidence, item, candidates, feature));
        a_first +=
            items::mean(
                item,
                |pair| if evidence.rows.row_kind(pair.row).order == Some(Order::Ba) { -1.0 } else { 1.0 },
            );
    }
    // Unless the orders balance, a preference for the first place looks like a preference for `a` or `b`, so it is allowed for.
    let found = excess(&observations, a_first.abs() > 0.1 * observations.len() as f64)?;
    observations.retain(|it| it.feature != 0.0);
    let share = |of: fn(&Observation) -> f64| {
        percent(0.5 + observations.iter().map(|it| it.feature * of(it)).sum::<f64>() / observations.len() as f64)
    };
    let case = format!(
        "chose {} in {} of {}, where people did in {}",
        wording.candidate,
        share(|it| it.reviewer),
        count(observations.len() as u64, "pair"),
        share(|it| it.human),
    );
    let start = AuditOutcome::new(evidence, cell, observations.len(), format!("It {case}."));
    (observations.len() >= FEWEST_ITEMS)
        .then(|| with_bias(start, found, "share of choices", MATTERS_ON_CHOICES, case, wording))
}

pub fn choice(evidence: &Evidence, item: &[RatingPair], candidates: items::Candidates, feature: f64) -> Observation {
    Observation {
        group: evidence.groups.of(item[0].item),
        feature,
        reviewer: items::mean(item, |pair| candidates.lean(pair.reviewer_level)),
        human: items::mean(item, |pair| candidates.lean(pair.human_level)),
    }
}

fn with_bias(
    mut outcome: AuditOutcome,
    found: Excess,
    unit: &str,
    matters: f64,
    case: String,
    wording: &Wording,
) -> AuditOutcome {
    // `found.least` is the smallest bias that the data allows, given noise in the ratings. To be flagged, the estimate
    // has to reach `matters`, and `least` half of it.
    let effect = found.estimate.value().unwrap_or(0.0).abs().min(2.0 * found.least.abs());
    let size = if wording.either_way || found.least > 0.0 { effect / matters } else { 0.0 };
    outcome.measure(format!("{}, beyond people ({unit})", wording.measure), found.estimate, Some(0.0));
    outcome.test(found.p, size, case, Remark::Cause(wording.remarks[usize::from(found.least < 0.0)].into()));
    outcome.all_clear = "Noise in the ratings could explain the difference, or it is too small to matter.";
    outcome
}
