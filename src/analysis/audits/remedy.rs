//! Would another pass mark, or an offset, bring the reviewer into line?

use super::{AuditDefinition, AuditOutcome, Remark, each_cell};
use crate::{
    evidence::Evidence,
    ingest::Id,
    ratings::{Cell, FAIL, Level, PASS, RatingPair},
    report::{Kind, Reason, Trust, Verdict},
    stats::{Table, Weights},
    words::{count, figure},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "remedy",
    title: "Would a pass mark or an offset bring the reviewer into line?",
    needs: "A reviewer that has not passed, and gives a `score` to 20 or more items with gold.",
    run: |evidence, trust| each_cell(evidence, |cell| examine(evidence, cell, &trust[cell.id.index()])),
    raises: None,
};

const FEWEST_ITEMS: u64 = 20;
const FOLDS: usize = 5;

/// The gain in kappa that is worth a change.
const MATTERS: f64 = 0.05;

/// A description of the proposed pass mark or offset, and the reviewer's level for each pair once it is applied. The
/// levels are cross-validated: each comes from a fit that left out the pair's fold.
type Fitted = (String, Vec<usize>);

fn examine(evidence: &Evidence, cell: &Cell, trust: &Trust) -> Option<AuditOutcome> {
    let (scale, sample) = (evidence.scale(cell), evidence.diagnostic(cell));
    let pairs = &Vec::from_iter(sample.items().flatten().copied());
    if trust.verdict == Verdict::Pass || sample.count() < FEWEST_ITEMS || trust.reasons.contains(&Reason::ScaleMismatch)
    {
        return None;
    }
    let (change, after) = match scale.kind {
        Kind::PassFail => pass_mark(evidence, pairs)?,
        Kind::Scores if median_gap(&gaps(pairs.iter(), scale.levels())) == 0 => {
            let summary = "No offset would help: its typical score is already the same as people's.";
            let mut outcome = AuditOutcome::new(evidence, cell, sample.count() as usize, summary.into());
            outcome.measure("kappa as it stands", sample.kappa([0.025; 2]), None);
            return Some(outcome);
        }
        Kind::Scores => offset(evidence, cell, pairs),
        _ => return None,
    };
    let changed = sample
        .with(pairs.iter().zip(after).map(|(pair, level)| RatingPair { reviewer_level: level as Level, ..*pair }));
    let (gain, kappa) = (changed.difference(&sample).ok()?, changed.kappa([0.025; 2]));
    let after = kappa.interval()?;
    let items = count(sample.count(), "item");
    let [from, to] = [after.value - gain.value(), after.value].map(figure);
    let summary = format!("{change} takes kappa from {from} to {to} on {items}, each held out of its fit.");
    let mut outcome = AuditOutcome::new(evidence, cell, sample.count() as usize, summary);
    outcome.measure("gain in kappa on held-out items", gain.estimate(1, 0.025), Some(0.0));
    let enough = if after.value < evidence.settings.trust.min_kappa { ", though that is still too low" } else { "" };
    let remark = format!("{change} would raise its kappa to about {to}{enough}.");
    // The test is one-sided, and a gain that only brings the ratings up to chance is none.
    let p_value = if after.low > 0.0 { gain.p_value(1) / 2.0 } else { 1.0 };
    outcome.test(p_value, gain.value() / MATTERS, String::new(), Remark::Remedy(remark));
    outcome.measure("kappa after the change", kappa, None);
    Some(AuditOutcome { all_clear: "That is no clear gain.", ..outcome })
}

/// The fold of the cross-validation that each pair is in.
fn folds(evidence: &Evidence, pairs: &[RatingPair]) -> Vec<usize> {
    pairs.iter().map(|pair| (evidence.groups.split_key(&evidence.rows, pair.item) % FOLDS as u64) as usize).collect()
}

/// The weight of each gap from the reviewer's level up to people's, starting at the most negative.
fn gaps<'a>(pairs: impl Iterator<Item = &'a RatingPair>, levels: usize) -> Vec<f64> {
    let mut weights = vec![0.0; 2 * levels - 1];
    pairs.for_each(|pair| {
        weights[levels - 1 + usize::from(pair.human_level) - usize::from(pair.reviewer_level)] += pair.weight
    });
    weights
}

/// The offset that leaves the least absolute error, and of two such the smaller.
fn median_gap(weights: &[f64]) -> isize {
    let (half, zero) = (weights.iter().sum::<f64>() / 2.0 + 1e-9, weights.len() / 2);
    let steps = |outermost_first: &mut dyn Iterator<Item = &f64>| {
        let beyond = outermost_first.take(zero).scan(0.0, |sum, weight| {
            *sum += weight;
            Some(*sum)
        });
        beyond.filter(|&sum| sum > half).count() as isize
    };
    steps(&mut weights.iter().rev()) - steps(&mut weights.iter())
}

fn offset(evidence: &Evidence, cell: &Cell, pairs: &[RatingPair]) -> Fitted {
    let (scale, folds) = (evidence.scale(cell), folds(evidence, pairs));
    let without = |left_out: usize| {
        let rest = pairs.iter().zip(&folds).filter(|(_, fold)| **fold != left_out);
        median_gap(&gaps(rest.map(|(pair, _)| pair), scale.levels()))
    };
    let offsets: [_; FOLDS + 1] = std::array::from_fn(without);
    let moved = |(pair, &fold): (&RatingPair, &usize)| {
        usize::from(pair.reviewer_level).saturating_add_signed(offsets[fold]).min(scale.levels() - 1)
    };
    let points = (offsets[FOLDS].abs() as f64 * scale.range.step * 1e9).round() / 1e9;
    let change = match offsets[FOLDS] {
        0.. => format!("Adding {points} to its scores"),
        _ => format!("Taking {points} off its scores"),
    };
    (change, pairs.iter().zip(&folds).map(moved).collect())
}

fn pass_mark(evidence: &Evidence, pairs: &[RatingPair]) -> Option<Fitted> {
    let scores: Vec<_> = pairs.iter().map(|pair| evidence.rows.columns.score(pair.row)).collect::<Option<_>>()?;
    scores.iter().find(|score| ![0.0, 1.0].contains(*score))?;
    let (folds, mut rising) = (folds(evidence, pairs), Vec::from_iter(0..pairs.len()));
    rising.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let without = |left_out: usize| {
        let rest: Vec<_> = rising.iter().copied().filter(|&at| folds[at] != left_out).collect();
        let (mut table, mut best) = (Table::new(2), (None, f64::MIN));
        rest.iter().for_each(|&at| table.add(pairs[at].human_level.into(), PASS.into(), pairs[at].weight));
        for tied in rest.chunk_by(|&a, &b| scores[a] == scores[b]) {
            // Kappa is taken in billionths, so that a tie stays a tie in whatever order the items were added.
            let kappa = table.kappa(Weights::Unweighted).map(|kappa| (kappa * 1e9).round() as i64);
            if kappa > best.0 {
                best = (kappa, scores[tied[0]]);
            }
            for pair in tied.iter().map(|&at| &pairs[at]) {
                table.add(pair.human_level.into(), PASS.into(), -pair.weight);
                table.add(pair.human_level.into(), FAIL.into(), pair.weight);
            }
        }
        best.0.map(|_| best.1)
    };
    let marks: Vec<_> = (0..=FOLDS).map(without).collect::<Option<_>>()?;
    let after = scores.iter().zip(&folds).map(|(&score, &fold)| usize::from(score >= marks[fold])).collect();
    Some((format!("A pass mark of {} for its scores", marks[FOLDS]), after))
}
