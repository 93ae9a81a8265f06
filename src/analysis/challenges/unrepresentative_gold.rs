//! Gold that was picked by what the reviewer had said, such as equal numbers of its passes and its failures.
//!
//! Where failures are rare, such gold holds too few of the passed items to show the failures that the reviewer misses.

use std::ops::RangeInclusive;

use super::{
    candidate::Candidate,
    challenge::{ChallengeDefinition, Objection, Outcome},
    ratings_by_day::{LevelCounts, UNDATED},
};
use crate::{
    analysis::paired::weighed,
    ratings::{
        DayNumber, RatingPair,
        cell_ratings::{confusion, join},
    },
    report::Code,
    stats::{reaches, shift::Shift},
    words::{figure, percent},
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "unrepresentative_gold", code: Code::UnrepresentativeGold, examine };

/// Fewer unlabelled items than this cannot show what the gold was drawn from.
const FEWEST_UNLABELLED: f64 = 30.0;

/// How many standard errors the labelled items have to be from the others. It allows for a test on each of many levels.
const CLEAR_Z: f64 = 4.0;

fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { ratings, cell, scale, pairs, paired, .. } = candidate;
    // Work that came before or after the labelled period may differ for other reasons, and is left to `labels_outdated`.
    let days = pairs.iter().map(|pair| ratings.day(pair.row).unwrap_or(UNDATED));
    let period = days.clone().min().unwrap_or(UNDATED)..=days.max().unwrap_or(UNDATED);
    let [labelled, unlabelled, all] = level_counts(candidate, &period);
    if unlabelled.sum() < FEWEST_UNLABELLED {
        return Outcome::NotApplicable("it rated too few unlabelled items in the labelled period to compare with");
    }
    if Shift::between(&labelled, &unlabelled, scale.ordered).z < CLEAR_Z {
        return Outcome::Survived("its ratings of the labelled items are like those of the others".into());
    }
    let in_pairs = paired.full_table.column_totals();
    let reweighted = |pair: &RatingPair| {
        let level = usize::from(pair.reviewer_level);
        RatingPair { weight: pair.weight * all[level] / in_pairs[level], ..*pair }
    };
    let reweighted: Vec<_> = weighed(ratings, cell, pairs).0.iter().map(reweighted).collect();
    let kappa = confusion(scale.levels(), &reweighted).kappa(paired.rule.weights).unwrap_or(0.0);

    let surplus = &labelled / labelled.sum() - &all / all.sum();
    let level = (0..scale.levels()).max_by(|&a, &b| surplus[a].total_cmp(&surplus[b])).unwrap_or(0);
    let what = format!(
        "it rated {} of the labelled items {} and {} of all the items, and weighted to all of them its kappa is {}",
        percent(labelled[level] / labelled.sum()),
        scale.names[level],
        percent(all[level] / all.sum()),
        figure(kappa),
    );
    // Compare the reweighted kappa itself with `min_kappa`, and not its lower bound, so as not to punish a team for
    // labelling extra examples of rare failures.
    if reaches(kappa, ratings.settings.trust.min_kappa) {
        Outcome::Survived(what)
    } else {
        Outcome::Withheld(Objection::new(CHALLENGE.code, what))
    }
}

/// How many of the cell's ratings from `period` are at each level: on the labelled items by their weights, on the
/// others, and on all.
fn level_counts(candidate: &Candidate, period: &RangeInclusive<DayNumber>) -> [LevelCounts; 3] {
    let Candidate { ratings, cell, scale, .. } = candidate;
    let (current, mut labelled) = (ratings.current(cell), LevelCounts::zeros(scale.levels()));
    let days = candidate.ratings_by_day().range(period.clone());
    let all = days.fold(LevelCounts::zeros(scale.levels()), |all, (_, of_day)| all + of_day);
    let mut unlabelled = all.clone();
    join(&current.pairs, &current.ratings, |_, own| {
        for rating in own.iter().filter(|rating| period.contains(&ratings.day_of(rating).unwrap_or(UNDATED))) {
            labelled[usize::from(rating.level)] += rating.weight() * ratings.gold.weight(rating.item, cell.dimension);
            unlabelled[usize::from(rating.level)] -= rating.weight();
        }
    });
    [labelled, unlabelled, all]
}
