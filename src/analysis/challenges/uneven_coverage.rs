//! A reviewer that has no rating for the labelled items that it would have got wrong.
//!
//! What it would have said is unknown, so two signs stand in: the missing items lean to one human label, or they are the
//! ones that were got wrong by others or by itself at another time.

use std::cmp::Reverse;

use super::{
    candidate::{Candidate, SIGNIFICANCE, Strata},
    challenge::{ChallengeDefinition, Objection, Outcome},
    lean::{self, Rater},
};
use crate::{
    analysis::{coverage::GoldLabel, fingerprints},
    ratings::{
        Cell, RatingPair,
        cell_ratings::{by_item, has_item, join, of_item},
    },
    report::Code,
    words::{of, percent},
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "uneven_coverage", code: Code::UnevenCoverage, examine };

/// The most cells whose ratings are pooled as one source, so that the cost does not grow with the square of a panel.
const MOST_CELLS_POOLED: usize = 8;

/// This share of a cell's labelled items may be old ones that it was run on again, such as a canary.
const OLD_ITEMS_RERUN: f64 = 0.1;

/// Another reviewer has work of its own if the two share at most this part of the labelled items of the smaller.
const MOST_SHARED: f64 = 0.1;

fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { ratings, cell, gold, pairs, .. } = candidate;
    let labelled: Vec<_> = gold.0.iter().filter(|label| ratings.may_decide(label.item)).copied().collect();
    let missing = by_item(&labelled).filter(|item| !has_item(pairs, item[0].item)).count() as u64;
    if missing == 0 {
        return Outcome::Survived("it has a rating for every labelled item".into());
    }
    let own = candidate.pairs_ever(cell);
    let others = |is_wanted: fn(&Cell, &Cell) -> bool| pooled(candidate, |other| is_wanted(other, cell));
    // Each source of ratings comes with the pairs that it is to fill the gaps in.
    let sources = [
        ("its other versions", others(|other, cell| other.reviewer == cell.reviewer), &own[..]),
        ("the other reviewers", others(|other, cell| other.reviewer != cell.reviewer && other.current), &own),
        ("it, at the baseline,", at_baseline(candidate, &labelled), &own),
        ("it, before it changed,", before_change(candidate, &own), pairs),
    ];
    let level = SIGNIFICANCE / sources.iter().filter(|(_, source, _)| !source.is_empty()).count().max(1) as f64;
    let got_wrong = sources.iter().filter_map(|(who, source, rated)| {
        let (counts, p_value) =
            candidate.disagreements_among(source, Strata::ByHumanLabel, |item| !has_item(rated, item));
        let filled_in = source.iter().filter(|pair| !has_item(rated, pair.item)).copied();
        (p_value <= level && !candidate.passes_with(filled_in)).then(|| {
            format!(
                "{who} got {} of those wrong, against {} of the rest",
                percent(counts.chosen_share()),
                percent(counts.complement().chosen_share()),
            )
        })
    });
    let decisive_lean = |gaps: &[RatingPair]| {
        lean::find(candidate, Rater::People, gaps).filter(|lean| !candidate.passes_with(lean.worst_case.clone()))
    };
    let gaps = without_a_row(candidate);
    // Finding out whose work the gaps are costs a pass over every other reviewer, so it waits until there is a lean.
    let leaning =
        decisive_lean(&gaps).and_then(|_| decisive_lean(&without_others_work(candidate, gaps))).map(|lean| lean.what);
    let gap = format!("it has no rating for {}", of(missing, by_item(&labelled).count() as u64, "labelled item"));
    match leaning.into_iter().chain(got_wrong).next() {
        Some(sign) => Outcome::Withheld(Objection::new(CHALLENGE.code, format!("{gap}, and {sign}"))),
        None => Outcome::Survived(format!("{gap}, and nothing shows that its PASS depends on that")),
    }
}

/// The human labels on the items that the cell has no row for, less those that only a rotated log lost.
fn without_a_row(Candidate { ratings, cell, gold, scale, .. }: &Candidate) -> Vec<RatingPair> {
    let (covered, mut missing) = gold.split(ratings.cell_ratings(cell));
    let mut is_covered_level = vec![false; scale.levels()];
    covered.iter().for_each(|label| is_covered_level[usize::from(label.level)] = true);
    // Ignore missing items that are older than those the cell has rows for: log rotation or a new version explains
    // them. But keep those whose human label is on no covered item, since gold that is sorted by label would look the
    // same.
    let time = |row| ratings.rows.columns.round_and_time(row).time();
    let first_seen = |label: &GoldLabel| ratings.rows.of_item(label.item).filter_map(time).min();
    let all_are_dated = gold.0.iter().all(|label| first_seen(label).is_some());
    let age = |label: &GoldLabel| (if all_are_dated { first_seen(label) } else { time(label.row) }, label.row);
    let mut ages: Vec<_> = covered.iter().map(age).collect();
    ages.sort_unstable();
    let oldest_covered = ages.get((OLD_ITEMS_RERUN * ages.len() as f64) as usize).copied();
    missing.retain(|label| Some(age(label)) > oldest_covered || !is_covered_level[usize::from(label.level)]);
    missing.iter().filter(|label| ratings.may_decide(label.item)).map(|label| label.paired_with(label.level)).collect()
}

/// Takes out of `gaps` the items of each reviewer that has work of its own, since reviewers may share one gold file.
fn without_others_work(Candidate { ratings, cell, .. }: &Candidate, mut gaps: Vec<RatingPair>) -> Vec<RatingPair> {
    let own = &ratings.cell_ratings(cell).pairs;
    for other in ratings.cells.of_dimension(cell.dimension).iter().filter(|other| other.reviewer != cell.reviewer) {
        let (theirs, mut shared) = (&ratings.cell_ratings(other).pairs, 0.0);
        join(own, theirs, |_, _| shared += 1.0);
        if shared <= MOST_SHARED * by_item(own).count().min(by_item(theirs).count()) as f64 {
            gaps.retain(|gap| !has_item(theirs, gap.item));
        }
    }
    gaps
}

/// The pairs of the chosen cells that share the candidate's dimension and scale, with each item weighing 1 in all.
fn pooled(candidate: &Candidate, is_chosen: impl Fn(&Cell) -> bool) -> Vec<RatingPair> {
    let Candidate { ratings, cell, scale, .. } = candidate;
    let siblings = ratings.cells.of_dimension(cell.dimension).iter().filter(|other| other.id != cell.id);
    let mut cells: Vec<_> = siblings
        .filter(|other| is_chosen(other) && (other.scale == cell.scale || ratings.scale(other).is_like(scale)))
        .collect();
    cells.sort_by_key(|other| Reverse(ratings.cell_ratings(other).pairs.len()));
    let mut pairs: Vec<_> =
        cells.iter().take(MOST_CELLS_POOLED).flat_map(|other| candidate.pairs_ever(other)).collect();
    pairs.sort_by_key(|pair| pair.item);
    for item in pairs.chunk_by_mut(|a, b| a.item == b.item) {
        let total: f64 = item.iter().map(|pair| pair.weight).sum();
        item.iter_mut().for_each(|pair| pair.weight /= total);
    }
    pairs
}

/// What the reviewer said at the baseline, beside today's labels.
fn at_baseline(Candidate { ratings, cell, state, .. }: &Candidate, labelled: &[GoldLabel]) -> Vec<RatingPair> {
    let Some(baseline) = state.and_then(|state| state.baseline.as_ref()) else { return Vec::new() };
    let stored = fingerprints::BaselineRatings::new(ratings, cell, baseline);
    let with_levels = |label: &GoldLabel| {
        let levels = stored.of_item(label.item);
        let label = GoldLabel { weight: label.weight / levels.len() as f64, ..*label };
        levels.into_iter().map(move |level| label.paired_with(level))
    };
    labelled.iter().flat_map(with_levels).collect()
}

/// For a cell that changed or replaced its model: its earlier ratings, both of the items that it has rated again and of
/// those that it has not.
fn before_change(Candidate { ratings, cell, pairs, .. }: &Candidate, own: &[RatingPair]) -> Vec<RatingPair> {
    let replaced = &ratings.cell_ratings(cell).replaced;
    let earlier = |pair: &RatingPair| match has_item(pairs, pair.item) {
        true => Some(RatingPair { reviewer_level: of_item(replaced, pair.item).first()?.level, ..*pair }),
        false => Some(*pair),
    };
    if own.len() == pairs.len() { Vec::new() } else { own.iter().filter_map(earlier).collect() }
}
