//! Would another pass mark, or an offset, bring the reviewer into line?

use super::{Answer, Question, Remark, each_cell, items};
use crate::{
    ingest::Id,
    ratings::{Cell, FAIL, Match, PASS, Ratings, sheet::by_item},
    report::{Kind, Reason, Trust, Verdict},
    stats::{
        Weights,
        gain::{Gain, Margins, Trial, gain},
    },
    words::{count, figure},
};

pub const AUDIT: Question = Question {
    name: "remedy",
    title: "Would a pass mark or an offset bring the reviewer into line?",
    needs: "A reviewer that has not passed, and gives a `score` to 20 or more items with gold.",
    ask: |ratings, trust| each_cell(ratings, |cell| examine(ratings, cell, &trust[cell.id.index()])),
    alarm: None,
};

const FEWEST_ITEMS: u64 = 20;
const FOLDS: usize = 5;

/// The gain in kappa that is worth a change.
pub const MATTERS: f64 = 0.05;

/// A change in words, and each match's level under the change that was fitted to the other folds.
type Fitted = (String, Vec<usize>);

fn examine(ratings: &Ratings, cell: &Cell, trust: &Trust) -> Option<Answer> {
    let (scale, matches) = (ratings.scale(cell), &ratings.standing_sheet(cell).matches);
    if trust.verdict == Verdict::Pass || trust.n < FEWEST_ITEMS || trust.reasons.contains(&Reason::ScaleMismatch) {
        return None;
    }
    let (change, after) = match scale.kind {
        Kind::PassFail => pass_mark(ratings, matches)?,
        Kind::Scores if median_gap(&gaps(matches.iter(), scale.levels())) == 0 => {
            let summary = "No offset would help: its typical score is already the same as people's.";
            let mut answer = Answer::new(ratings, cell, trust.n as usize, summary.into());
            answer.measure("kappa as it stands", trust.kappa.clone(), None);
            return Some(answer);
        }
        Kind::Scores => offset(ratings, cell, matches),
        _ => return None,
    };
    let groups = by_item(matches).flat_map(|item| std::iter::repeat_n(items::group_of(ratings, item), item.len()));
    let trial = |((pair, group), after): ((&Match, _), _)| {
        let (truth, before) = (pair.truth.into(), pair.said.into());
        Trial { item: pair.item.index(), group, truth, before, after, weight: pair.weight() }
    };
    let trials: Vec<_> = matches.iter().zip(groups).zip(after).map(trial).collect();
    let found = gain(&trials, scale.levels(), trust.weights)?;
    let summary = format!("{change} {}.", moves_kappa(&found));
    let mut answer = Answer::new(ratings, cell, found.items, summary);
    answer.measure("gain in kappa on held-out items", found.estimate, Some(0.0));
    let enough = if found.after < ratings.settings.trust.min_kappa { ", though that is still too low" } else { "" };
    let remark = format!("{change} would raise its kappa to about {}{enough}.", figure(found.after));
    answer.test(found.p, (found.after - found.before) / MATTERS, String::new(), Remark::Remedy(remark));
    answer.measure("kappa after the change", found.kappa, None);
    Some(Answer { all_clear: "That is no clear gain.", ..answer })
}

fn moves_kappa(Gain { before, after, items, .. }: &Gain) -> String {
    let [before, after] = [*before, *after].map(figure);
    format!("takes kappa from {before} to {after} on {}, each held out of its fit", count(*items as u64, "item"))
}

/// Each match's fold.
fn folds(ratings: &Ratings, matches: &[Match]) -> Vec<usize> {
    let fold = |item| (items::lot(ratings, item) % FOLDS as u64) as usize;
    by_item(matches).flat_map(|item| std::iter::repeat_n(fold(item), item.len())).collect()
}

/// The weight of each gap from the reviewer's level up to people's, starting at the most negative.
fn gaps<'a>(matches: impl Iterator<Item = &'a Match>, levels: usize) -> Vec<f64> {
    let mut weights = vec![0.0; 2 * levels - 1];
    matches.for_each(|pair| weights[levels - 1 + usize::from(pair.truth) - usize::from(pair.said)] += pair.weight());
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

fn offset(ratings: &Ratings, cell: &Cell, matches: &[Match]) -> Fitted {
    let (scale, folds) = (ratings.scale(cell), folds(ratings, matches));
    let without = |left_out: usize| {
        let rest = matches.iter().zip(&folds).filter(|(_, fold)| **fold != left_out);
        median_gap(&gaps(rest.map(|(pair, _)| pair), scale.levels()))
    };
    let offsets: [_; FOLDS + 1] = std::array::from_fn(without);
    let moved = |(pair, &fold): (&Match, &usize)| {
        usize::from(pair.said).saturating_add_signed(offsets[fold]).min(scale.levels() - 1)
    };
    let points = (offsets[FOLDS].abs() as f64 * scale.range.step * 1e9).round() / 1e9;
    let change = match offsets[FOLDS] {
        0.. => format!("Adding {points} to its scores"),
        _ => format!("Taking {points} off its scores"),
    };
    (change, matches.iter().zip(&folds).map(moved).collect())
}

fn pass_mark(ratings: &Ratings, matches: &[Match]) -> Option<Fitted> {
    let scores: Vec<_> = matches.iter().map(|pair| ratings.rows.columns.score(pair.row)).collect::<Option<_>>()?;
    scores.iter().find(|score| ![0.0, 1.0].contains(*score))?;
    let (folds, mut rising) = (folds(ratings, matches), Vec::from_iter(0..matches.len()));
    rising.sort_by(|&a, &b| scores[a].total_cmp(&scores[b]));
    let without = |left_out: usize| {
        let rest: Vec<_> = rising.iter().copied().filter(|&at| folds[at] != left_out).collect();
        let passed = rest.iter().map(|&at| (matches[at].truth.into(), PASS.into(), matches[at].weight()));
        let (mut margins, mut best) = (Margins::of(2, Weights::Unweighted, passed), (None, f64::MIN));
        for tied in rest.chunk_by(|&a, &b| scores[a] == scores[b]) {
            if margins.rank() > best.0 {
                best = (margins.rank(), scores[tied[0]]);
            }
            for pair in tied.iter().map(|&at| &matches[at]) {
                margins.add(pair.truth.into(), PASS.into(), -pair.weight());
                margins.add(pair.truth.into(), FAIL.into(), pair.weight());
            }
        }
        best.0.map(|_| best.1)
    };
    let marks: Vec<_> = (0..=FOLDS).map(without).collect::<Option<_>>()?;
    let after = scores.iter().zip(&folds).map(|(&score, &fold)| usize::from(score >= marks[fold])).collect();
    Some((format!("A pass mark of {} for its scores", marks[FOLDS]), after))
}
