//! Would another pass mark, or an offset, bring the reviewer into line?

use std::cmp::Reverse;

use itertools::Itertools;

use super::{AuditDefinition, AuditOutcome, Subject};
use crate::{
    evidence::item_mean,
    ratings::{Level, RatingPair},
    report::{Kind, Reason, Verdict},
    stats::{TOLERANCE, Table, Weights, sort_key},
    words::{count, figure},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "remedy",
    title: "Would a pass mark or an offset bring the reviewer into line?",
    needs: "A reviewer that has not passed, and gives a `score` to 20 or more items with gold.",
    all_clear: "That is no clear gain.",
    run: |subject| Vec::from_iter(examine(subject)),
    raises: None,
};

const FEWEST_ITEMS: u64 = 20;
const FOLDS: u64 = 5;
/// Of more distinct scores than this, so many are tried as the pass mark, evenly spread.
const MOST_MARKS: usize = 100;
/// The gain in kappa that is worth a change.
const MATTERS: f64 = 0.05;

fn examine(subject @ &Subject { evidence, scale, trust, ref sample, .. }: &Subject) -> Option<AuditOutcome> {
    if trust.verdict == Verdict::Pass || sample.count() < FEWEST_ITEMS || trust.reasons.contains(&Reason::ScaleMismatch)
    {
        return None;
    }
    let whole = fit(subject, sample.pairs())?;
    let points = (whole.abs() * scale.range.step * 1e9).round() / 1e9;
    let change = match scale.kind {
        Kind::PassFail => format!("A pass mark of {whole} for its scores"),
        _ if whole > 0.0 => format!("Adding {points} to its scores"),
        _ if whole < 0.0 => format!("Taking {points} off its scores"),
        _ => {
            let summary = "No offset would help: its typical score is already the same as people's.";
            let mut outcome = subject.outcome(sample.count() as usize, summary.into());
            outcome.measure("kappa as it stands", sample.kappa([0.025; 2]), None);
            return Some(outcome);
        }
    };
    // The gain is cross-validated: each item is rated by a fit that left out its fold.
    let fold = |pair: &RatingPair| evidence.groups.split_key(&evidence.rows, pair.item) % FOLDS;
    let without = |left_out| fit(subject, sample.only(|item| fold(&item[0]) != left_out).pairs());
    let fits: Vec<_> = (0..FOLDS).map(without).collect::<Option<_>>()?;
    let remedied = |it: &RatingPair| RatingPair { reviewer_level: level(subject, it, fits[fold(it) as usize]), ..*it };
    let changed = sample.with(sample.pairs().iter().map(remedied));
    let (gain, kappa) = (changed.difference(sample).ok()?, changed.kappa([0.025; 2]));
    let after = kappa.interval()?;

    let items = count(sample.count(), "item");
    let [from, to] = [after.value - gain.value(), after.value].map(figure);
    let summary = format!("{change} takes kappa from {from} to {to} on {items}, each held out of its fit.");
    let mut outcome = subject.outcome(sample.count() as usize, summary);
    outcome.measure("gain in kappa on held-out items", gain.estimate(1, 0.025), Some(0.0));
    let enough = if after.value < evidence.settings.trust.min_kappa { ", though that is still too low" } else { "" };
    let remark = format!("{change} would raise its kappa to about {to}{enough}.");
    // The test is one-sided, and a gain that only brings the ratings up to chance is none.
    let p_value = if after.low > 0.0 { gain.p_value() / 2.0 } else { 1.0 };
    outcome.test(p_value, gain.value() / MATTERS, String::new(), remark);
    outcome.measure("kappa after the change", kappa, None);
    Some(outcome)
}

/// On scores, the smallest offset in levels that leaves the least absolute error. On pass/fail, the pass mark with the
/// highest kappa, if the reviewer gives scores other than 0 and 1.
fn fit(subject: &Subject, pairs: &[RatingPair]) -> Option<f64> {
    if subject.scale.kind == Kind::Scores {
        let gap = |pair: &RatingPair| i32::from(pair.human_level) - i32::from(pair.reviewer_level);
        let half = item_mean(pairs, |_| 0.5) + TOLERANCE;
        // The weighted median is counted from zero outward, so that of two medians the smaller is taken.
        let steps =
            |sign: i32| (1..).take_while(|&step| item_mean(pairs, |it| (sign * gap(it) >= step).into()) > half).count();
        return Some(steps(1) as f64 - steps(-1) as f64);
    }
    let scores: Vec<_> = pairs.iter().map(|it| subject.evidence.rows.columns.score(it.row)).collect::<Option<_>>()?;
    scores.iter().find(|score| subject.scale.kind == Kind::PassFail && ![0.0, 1.0].contains(*score))?;
    let marks = scores.iter().copied().sorted_by(f64::total_cmp).dedup().collect_vec();
    let kappa_at = |mark: f64| {
        let squares =
            pairs.iter().zip(&scores).map(|(it, &score)| (it.human_level.into(), (score >= mark).into(), it.weight));
        Table::of_squares(2, squares).kappa(Weights::Unweighted).map(sort_key)
    };
    marks.iter().copied().step_by(marks.len().div_ceil(MOST_MARKS)).min_by_key(|&mark| Reverse(kappa_at(mark)))
}

/// The reviewer's level once the offset or the pass mark is applied.
fn level(&Subject { evidence, scale, .. }: &Subject, pair: &RatingPair, fitted: f64) -> Level {
    match scale.kind {
        Kind::Scores => ((f64::from(pair.reviewer_level) + fitted) as Level).min(scale.levels() as Level - 1),
        _ => (evidence.rows.columns.score(pair.row) >= Some(fitted)).into(),
    }
}
