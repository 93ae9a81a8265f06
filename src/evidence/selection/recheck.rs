//! Weighs the blind second looks that `--recheck` served.
//!
//! They are the second phase of a two-phase sample: every disagreement, and a random part of the agreements. So they
//! replace the first labels, and each agreement that had none changes as often as those with the same rating that had one.
//! A disagreement that had none stays, since a person could otherwise answer only those that they expect to change.

use super::{Selection, relabelling, second_looks::FairLooks};
use crate::{
    evidence::Evidence,
    ingest::ItemId,
    ratings::{Cell, RatingPair, by_item, confusion, is_recheck, of_item},
    report::Code,
    settings::Sampling,
    stats::Table,
    words::{number, of},
};

/// With fewer agreements than this a recheck says too little of the others, and counts as any relabelling does.
const FEWEST_AGREEMENTS: u64 = 20;

/// The deciding items of `pairs` as a recheck shows them. `None` if there was none, or if it changed no label.
pub fn weigh(evidence: &Evidence, cell: &Cell, pairs: &[RatingPair]) -> Option<FairLooks> {
    let rows = &evidence.rows;
    if !rows.vocabulary.samplings().contains(&Sampling::Recheck) {
        return None;
    }
    let had_look = |item: ItemId| evidence.gold.on(item, cell.dimension).iter().any(|vote| is_recheck(rows, vote.row));
    let before = relabelling::before_recheck(evidence, cell, pairs);
    let items = by_item(pairs).filter(|item| evidence.may_decide(item[0].item));
    let items = items.map(|now| (Some(of_item(&before, now[0].item)).filter(|it| !it.is_empty()).unwrap_or(now), now));
    let (rechecked, others): (Vec<_>, Vec<_>) = items.partition(|(_, now)| had_look(now[0].item));

    // The second labels of the agreements are in rows, and the ratings that they first agreed with in columns.
    let second_looks = rechecked.iter().filter(|(first, _)| agrees(first)).flat_map(|(_, now)| *now);
    let second_looks = confusion(evidence.scale(cell).levels(), second_looks);
    let agreements = rechecked.iter().filter(|(first, _)| agrees(first)).count() as u64;
    let levels = |item: &[RatingPair]| Vec::from_iter(item.iter().map(|pair| pair.human_level));
    let is_unchanged = rechecked.iter().chain(&others).all(|(first, now)| levels(first) == levels(now));
    if agreements < FEWEST_AGREEMENTS || is_unchanged {
        return None;
    }

    let overall = upper_share(second_looks.total() - second_looks.counts().diag().sum(), agreements as f64);
    let mut weighed: Vec<_> = rechecked.iter().flat_map(|(_, now)| *now).copied().collect();
    for &(first, now) in &others {
        match (agrees(first), agrees(now)) {
            (true, true) => weighed.extend(now.iter().flat_map(|it| as_if_rechecked(it, &second_looks, overall))),
            (true, false) => weighed.extend_from_slice(now),
            (false, _) => weighed.extend_from_slice(first),
        }
    }
    weighed.sort_by_key(|pair| pair.item);
    let waiting = others.iter().filter(|(first, _)| agrees(first)).count() as u64;
    let all_disagreements = (rechecked.len() + others.len()) as u64 - agreements - waiting;
    let disagreements = of(rechecked.len() as u64 - agreements, all_disagreements, "disagreement");
    let [some, all] = [agreements, agreements + waiting].map(number);
    let what = format!("a recheck covered {disagreements} and {some} of the {all} agreements");
    let instead = "the second looks, with an allowance for the agreements that had none";
    let selection = Selection { code: Code::SelectiveRelabelling, what, instead };
    Some(FairLooks { selection, pairs: weighed, since: Vec::new() })
}

fn agrees(item: &[RatingPair]) -> bool {
    item.iter().all(RatingPair::agrees)
}

/// An agreement, split over the labels that a second look might give. `overall` is the share of changes in all strata.
fn as_if_rechecked(pair: &RatingPair, second_looks: &Table, overall: f64) -> Vec<RatingPair> {
    let (own, mut parts) =
        (usize::from(pair.human_level), second_looks.counts().column(pair.reviewer_level.into()).to_owned());
    let items = parts.sum();
    parts[own] = 0.0;
    let share = if items > 0.0 { upper_share(parts.sum(), items) } else { overall };
    if parts.sum() == 0.0 {
        parts[own.checked_sub(1).unwrap_or(1)] = 1.0;
    }
    parts *= share / parts.sum();
    parts[own] = 1.0 - share;
    let parts = (0..).zip(parts).filter(|(_, part)| *part > 0.0);
    parts.map(|(human_level, part)| RatingPair { human_level, weight: pair.weight * part, ..*pair }).collect()
}

/// Wilson's upper bound at one standard error. The figures take every item as seen, so this margin has to stand for the
/// variance of the second phase.
fn upper_share(changes: f64, items: f64) -> f64 {
    let spread = (changes * (items - changes).max(0.0) / items + 0.25).sqrt();
    ((changes + 0.5 + spread) / (items + 1.0)).min(1.0)
}
