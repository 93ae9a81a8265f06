//! About how many more labels would decide a cell.

use super::paired::{PairedItems, TrustRule};
use crate::{
    report::Verdict,
    stats::{TOLERANCE, Table},
    words,
};

/// The cap on the forecast of labels needed. A cell that needs more has a kappa practically equal to the threshold.
pub const MOST_LABELS_NEEDED: u64 = 100_000;

/// The true kappa that is planned for while the labels say too little.
pub const GOOD_KAPPA: f64 = 0.9;

/// A higher kappa is drawn toward this, so that a few perfect labels do not promise more of the same.
const USUAL_KAPPA: f64 = 0.75;

/// The strength of that pull, in items on which chance alone would disagree.
const USUAL_WEIGHT: f64 = 3.0;

/// Kappa is also drawn toward the threshold, by this many such items. It matters where one class is rare, since a few
/// of its items put kappa far from the threshold by luck alone.
const THRESHOLD_WEIGHT: f64 = 1.0;

/// A reviewer that gives one rating more often than this may be a rubber stamp, so its ratings say no more of the work.
const MOST_UNEVEN: f64 = 0.95;

/// The median distance of a normal value from its mean, in standard errors.
const MEDIAN_ERROR: f64 = 0.6745;

/// A cell is on the threshold when both bounds are this near to it, and it would take this many times its labels.
const NEAR_THRESHOLD: f64 = 0.15;
const MANY_TIMES: u64 = 5;

/// Whether an undecided cell's kappa is known to be so near the threshold that labelling more is a poor plan.
pub fn is_on_threshold(paired: &PairedItems) -> bool {
    let is_near = |bound: f64| (bound - paired.rule.settings.min_kappa).abs() <= NEAR_THRESHOLD;
    paired.kappa.interval().is_some_and(|kappa| is_near(kappa.low) && is_near(kappa.high))
        && labels_needed(paired) >= (MANY_TIMES * paired.items).min(MOST_LABELS_NEEDED)
}

/// The fewest labels on which a verdict may rest.
fn least_labels(PairedItems { rule, design_effect, .. }: &PairedItems) -> u64 {
    (rule.settings.min_human as f64 * design_effect - TOLERANCE).ceil() as u64
}

/// The shares that further labels will probably have, once there are enough labels to say.
fn likely_shares(paired: &PairedItems) -> Option<Table> {
    let says_enough = paired.human_classes() > 1 && words::whole(paired.table.total()) >= least_labels(paired);
    likely_reviewer(&paired.rule, &paired.table.scaled(1.0 / paired.design_effect)).filter(|_| says_enough)
}

/// The true kappa that [`labels_needed`] plans for.
pub fn planned_kappa(paired: &PairedItems) -> f64 {
    likely_shares(paired).and_then(|shares| shares.kappa(paired.rule.weights)).unwrap_or(GOOD_KAPPA)
}

/// The fewest further labels that would probably turn `paired` into a PASS or a FAIL.
pub fn labels_needed(paired: &PairedItems) -> u64 {
    let table = paired.table.scaled(1.0 / paired.design_effect);
    let commonest = table.row_totals().fold(0.0, |most: f64, &next| most.max(next));
    labels_needed_at(paired, (commonest + 0.5) / (table.total() + 1.0))
}

/// The same for a cell that has no label yet. Its `counts` of each rating are the only sign of how uneven the classes are.
pub fn first_labels_needed(paired: &PairedItems, counts: &[f64]) -> u64 {
    let commonest = counts.iter().fold(0.0, |most: f64, &next| most.max(next));
    labels_needed_at(paired, (commonest / (counts.iter().sum::<f64>() + 1.0)).clamp(0.5, MOST_UNEVEN))
}

/// `common` is the share of the commonest class, which is planned for while the labels say too little.
fn labels_needed_at(paired: &PairedItems, common: f64) -> u64 {
    let PairedItems { rule, table, design_effect, .. } = paired;
    let have = words::whole(table.total());
    let (least, likely) = (least_labels(paired), likely_shares(paired));
    let planned = good_reviewer(common);
    let decides = |more: u64| {
        let then = match &likely {
            Some(likely) => table.plus(&likely.scaled(more as f64)),
            None => planned.scaled((have + more) as f64),
        };
        rule.verdict(&rule.kappa(&then.scaled(1.0 / design_effect))) != Verdict::Blocked
    };
    let (mut fewest, mut most) = (least.saturating_sub(have).max(1), MOST_LABELS_NEEDED);
    while fewest < most {
        let middle = fewest.midpoint(most);
        (fewest, most) = if decides(middle) { (fewest, middle) } else { (middle + 1, most) };
    }
    fewest
}

/// The shares of a table like this one, whose kappa is as far from the threshold as the true one is at the median.
///
/// An estimate near the threshold is usually further from it in truth, by a part of its standard error.
fn likely_reviewer(rule: &TrustRule, table: &Table) -> Option<Table> {
    let (kappa, threshold) = (table.kappa(rule.weights)?, rule.settings.min_kappa);
    let by_chance = table.chance_disagreements(rule.weights);
    let centre = kappa.min((by_chance * kappa + USUAL_WEIGHT * USUAL_KAPPA) / (by_chance + USUAL_WEIGHT));
    let error = table.with_kappa(rule.weights, centre)?.kappa_deviation(rule.weights)? / table.total().sqrt();
    let distance = ((centre - threshold).abs().powi(3) + (MEDIAN_ERROR * error).powi(3)).cbrt();
    let distance = distance * by_chance / (by_chance + THRESHOLD_WEIGHT);
    let planned = (threshold + distance.copysign(centre - threshold)).min(centre.max(threshold.midpoint(1.0)));
    table.with_kappa(rule.weights, planned)
}

/// What to plan for while the labels say too little: a true kappa of 0.9, with this share in the commonest class.
fn good_reviewer(common: f64) -> Table {
    let shares = [common, 1.0 - common];
    let mut plan = Table::new(2);
    for (human, reviewer) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        plan.add(human, reviewer, shares[human] * (0.1 * shares[reviewer] + if human == reviewer { 0.9 } else { 0.0 }));
    }
    plan
}
