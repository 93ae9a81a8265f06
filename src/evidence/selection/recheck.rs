//! Weighs the blind second looks that `--recheck` served.
//!
//! They are the second phase of a two-phase sample: every disagreement, and a random part of the agreements. So they
//! replace the first labels, and each agreement that had none changes as often as those with the same rating that had one.
//! A disagreement that had none stays, since a person could otherwise answer only those that they expect to change.

use std::collections::BTreeMap;

use super::{Selection, relabelling, second_looks::FairLooks};
use crate::{
    evidence::Evidence,
    ingest::ItemId,
    ratings::{
        Cell, Level, RatingPair,
        cell_ratings::{by_item, of_item},
        is_recheck,
    },
    report::Code,
    settings::Sampling,
    words::{number, of},
};

/// With fewer agreements than this a recheck says too little of the others, and counts as any relabelling does.
const FEWEST_AGREEMENTS: u64 = 20;

/// The agreements on one rating that had a second look.
#[derive(Default)]
struct Stratum {
    items: f64,
    /// How many of them went to each other level.
    changed_to: BTreeMap<Level, f64>,
}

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

    let mut strata = BTreeMap::<Level, Stratum>::new();
    for (first, now) in rechecked.iter().filter(|(first, _)| agrees(first)) {
        let stratum = strata.entry(first[0].reviewer_level).or_default();
        stratum.items += 1.0;
        for pair in now.iter().filter(|pair| !pair.agrees()) {
            *stratum.changed_to.entry(pair.human_level).or_default() += pair.weight;
        }
    }
    let agreements = rechecked.iter().filter(|(first, _)| agrees(first)).count() as u64;
    let levels = |item: &[RatingPair]| Vec::from_iter(item.iter().map(|pair| pair.human_level));
    let is_unchanged = rechecked.iter().chain(&others).all(|(first, now)| levels(first) == levels(now));
    if agreements < FEWEST_AGREEMENTS || is_unchanged {
        return None;
    }

    let changes: f64 = strata.values().flat_map(|stratum| stratum.changed_to.values()).sum();
    let overall = upper_share(changes, agreements as f64);
    let mut weighed: Vec<_> = rechecked.iter().flat_map(|(_, now)| *now).copied().collect();
    for &(first, now) in &others {
        match (agrees(first), agrees(now)) {
            (true, true) => {
                let stratum = strata.get(&now[0].reviewer_level);
                weighed.extend(now.iter().flat_map(|pair| as_if_rechecked(pair, stratum, overall)));
            }
            (true, false) => weighed.extend_from_slice(now),
            (false, _) => weighed.extend_from_slice(first),
        }
    }
    weighed.sort_by_key(|pair| pair.item);
    let waiting = others.iter().filter(|(first, _)| agrees(first)).count() as u64;
    let all_disagreements = (rechecked.len() + others.len()) as u64 - agreements - waiting;
    let disagreements = of(rechecked.len() as u64 - agreements, all_disagreements, "disagreement");
    let what = format!(
        "a recheck covered {disagreements} and {} of the {} agreements",
        number(agreements),
        number(agreements + waiting)
    );
    let instead = "the second looks, with an allowance for the agreements that had none";
    let selection = Selection { code: Code::SelectiveRelabelling, what, instead };
    Some(FairLooks { selection, pairs: weighed, since: Vec::new() })
}

fn agrees(item: &[RatingPair]) -> bool {
    item.iter().all(RatingPair::agrees)
}

/// An agreement, split over the labels that a second look might give. `overall` is the share of changes in all strata.
fn as_if_rechecked(pair: &RatingPair, stratum: Option<&Stratum>, overall: f64) -> Vec<RatingPair> {
    let mut changed_to = stratum.map(|stratum| stratum.changed_to.clone()).unwrap_or_default();
    let share = stratum.map_or(overall, |stratum| upper_share(changed_to.values().sum(), stratum.items));
    if changed_to.is_empty() {
        changed_to.insert(pair.human_level.checked_sub(1).unwrap_or(1), 1.0);
    }
    let changes: f64 = changed_to.values().sum();
    let parts = changed_to.into_iter().map(|(level, items)| (level, share * items / changes));
    let parts = parts.chain([(pair.human_level, 1.0 - share)]).filter(|(_, part)| *part > 0.0);
    parts.map(|(human_level, part)| RatingPair { human_level, weight: pair.weight * part, ..*pair }).collect()
}

/// Wilson's upper bound at one standard error. The figures take every item as seen, so this margin has to stand for the
/// variance of the second phase.
fn upper_share(changes: f64, items: f64) -> f64 {
    let spread = (changes * (items - changes).max(0.0) / items + 0.25).sqrt();
    ((changes + 0.5 + spread) / (items + 1.0)).min(1.0)
}
