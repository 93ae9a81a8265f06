//! A reviewer that was patched to fit the labelled items, and so differs from a predecessor mainly on those.

use std::collections::BTreeMap;

use super::{
    candidate::{Candidate, SIGNIFICANCE},
    challenge::{ChallengeDefinition, Objection, Outcome},
    predecessors::{self, EarlierRating, Predecessor},
};
use crate::{
    ratings::{
        Level, RatingPair,
        cell_ratings::{by_item, join, of_item},
    },
    report::{Code, Verdict},
    stats::{
        TOLERANCE,
        selection::{Selection, selection_p_value},
    },
    words::{count, of, percent},
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "tuned_on_gold", code: Code::TunedOnGold, examine };

/// Fewer unlabelled items than this, rated under both versions, cannot show how much the versions differ.
const FEWEST_UNLABELLED: u64 = 30;

/// How many times as often a version has to differ on labelled items as on unlabelled ones.
const FAR_MORE: f64 = 1.5;

fn examine(candidate: &Candidate) -> Outcome {
    let earlier = predecessors::of(candidate);
    let level = SIGNIFICANCE / earlier.len() as f64;
    let outcomes = earlier.map(|predecessor| against(candidate, &predecessor, level));
    let gravity = |outcome: &Outcome| match outcome {
        Outcome::Withheld(_) => 0,
        Outcome::Unchecked(..) => 1,
        Outcome::Survived(_) => 2,
        Outcome::NotApplicable(_) => 3,
    };
    outcomes.min_by_key(gravity).unwrap_or(Outcome::NotApplicable("it has no earlier version on the same scale"))
}

fn against(candidate: &Candidate, old: &Predecessor, level: f64) -> Outcome {
    let (Candidate { ratings, pairs, paired, .. }, version) = (candidate, &old.name);
    let by_old_rating = changes(candidate, &old.ratings);
    let on_labelled: Selection = by_old_rating.iter().copied().sum();
    let on_unlabelled = on_labelled.complement();
    if on_labelled.chosen == 0 {
        return Outcome::NotApplicable("no earlier version rated its labelled items");
    }
    // Each labelled item as the predecessor rated it, where it did.
    let as_before = |pair: &RatingPair| match of_item(&old.ratings, pair.item) {
        [] => vec![*pair],
        old => old
            .iter()
            .map(|old| RatingPair { reviewer_level: old.level, weight: pair.weight * old.weight, ..*pair })
            .collect(),
    };
    if on_unlabelled.chosen < FEWEST_UNLABELLED {
        if ratings.holdout.is_some() {
            return Outcome::Survived(
                "its verdict rests on held-out labels, and allows for every version tried on them".into(),
            );
        }
        match candidate.assessed_by(paired.rule, pairs.iter().flat_map(as_before)).verdict().0 {
            Verdict::Pass => {
                return Outcome::Survived(format!("it would pass with {version} in place of its ratings too"));
            }
            // No new version was declared, and the earlier ratings were undecided rather than failing. Chance alone can
            // turn that into a PASS, so it is no sign of tuning.
            Verdict::Blocked if !old.is_version => {
                return Outcome::Survived(format!("it would not fail with {version} either"));
            }
            Verdict::Blocked | Verdict::Fail => {}
        }
        let what = format!(
            "it passes on labels on which {version} did not, and {} were rated under both, too few to check for tuning",
            count(on_unlabelled.chosen, "unlabelled item")
        );
        return Outcome::Unchecked(Code::TuningUnchecked, Objection::new(Code::TuningUnchecked, what));
    }
    let what = format!(
        "it differs from {version} on {} and on {} of the unlabelled ones",
        of(on_labelled.chosen_with_trait, on_labelled.chosen.min(paired.items), "labelled item"),
        percent(on_unlabelled.chosen_share()),
    );
    let carried_over = on_unlabelled.chosen_share() / on_labelled.chosen_share();
    if carried_over * FAR_MORE > 1.0 || selection_p_value(by_old_rating) > level {
        return Outcome::Survived(what);
    }
    // The version is credited with only as much change on the labelled items as it shows on the others.
    let scaled = |pair: RatingPair, share: f64| RatingPair { weight: pair.weight * share, ..pair };
    let new = pairs.iter().map(|pair| scaled(*pair, carried_over));
    let old = pairs.iter().flat_map(as_before).map(|pair| scaled(pair, 1.0 - carried_over));
    if candidate.passes_on(new.chain(old)) {
        Outcome::Survived(format!("{what}, and it passes without that surplus"))
    } else {
        Outcome::Withheld(Objection::new(CHALLENGE.code, what))
    }
}

/// Counts the items whose rating changed against those that are labelled, apart for each rating that `old` gave. Gold
/// that was balanced by rating then does not look like tuning.
fn changes(candidate: &Candidate, old: &[EarlierRating]) -> Vec<Selection> {
    let Candidate { ratings, cell, pairs, scale, .. } = candidate;
    let new = &ratings.current(cell).ratings;
    // Items are counted by the two ratings first, since a log has many items and a scale few levels.
    let mut counts = foldhash::HashMap::<_, [u64; 2]>::default();
    // A draw favours the items that the cell itself rated rarely, so those differ more often from any other version. But
    // the cell cannot have been fitted to labels that were drawn after its ratings were frozen.
    let name = ratings.name(cell);
    let before_freezing = ratings.draws.iter().position(|draw| draw.stored.has_frozen(&name));
    let came_later = |item| {
        let served = |index: usize| {
            ratings.draws[index]
                .first_ticket(item)
                .is_some_and(|ticket| ticket <= ratings.gold.tickets_served(cell.dimension, index))
        };
        before_freezing.is_some_and(|earlier| (0..ratings.draws.len()).find(|&index| served(index)) >= Some(earlier))
    };
    let mut labelled = by_item(pairs).map(|item| item[0].item).filter(|&item| !came_later(item)).peekable();
    join(old, new, |old, new| {
        while labelled.next_if(|&item| item < new[0].item).is_some() {}
        let is_labelled = labelled.peek() == Some(&new[0].item);
        // An item whose label does not decide the verdict may still have been tuned to, so it is on neither side.
        if !is_labelled && !ratings.gold.on(new[0].item, cell.dimension).is_empty() {
            return;
        }
        counts.entry((old[old.len() - 1].level, new[new.len() - 1].level)).or_default()[usize::from(is_labelled)] += 1;
    });
    let counts = BTreeMap::from_iter(counts);
    let distance =
        |(old, new): (Level, Level)| candidate.paired.rule.weights.distance(old.into(), new.into(), scale.levels());
    let items: u64 = counts.values().flatten().sum();
    let total: f64 = counts.iter().map(|(levels, counts)| distance(*levels) * (counts[0] + counts[1]) as f64).sum();
    let mut by_old_rating = BTreeMap::<_, Selection>::new();
    for (levels, [unlabelled, labelled]) in counts {
        let changed = u64::from(distance(levels) > total / items as f64 + TOLERANCE);
        let more = Selection {
            items: unlabelled + labelled,
            with_trait: changed * (unlabelled + labelled),
            chosen: labelled,
            chosen_with_trait: changed * labelled,
        };
        let stratum = by_old_rating.entry(levels.0).or_default();
        *stratum = [*stratum, more].into_iter().sum();
    }
    by_old_rating.into_values().collect()
}
