//! Items that are out of the table, with a rating from one side only, and whether they lean to some ratings.

use super::candidate::{Candidate, SIGNIFICANCE};
use crate::{
    ratings::{Level, RatingPair},
    stats::selection::{Selection, selection_p_value},
    words::{percent, whole},
};

/// One side of a pair.
#[derive(Clone, Copy, PartialEq)]
pub enum Rater {
    People,
    Reviewer,
}

/// The ratings that are more common among the items left out than among those in the table.
pub struct Lean {
    /// A clause that gives the two shares.
    pub what: String,
    /// Made-up pairs for the items by which those ratings are over-represented among the ones left out. Each is a
    /// disagreement, since the other side's rating is unknown.
    pub worst_case: Vec<RatingPair>,
}

/// Looks for a lean beyond chance in `left_out`, of which only the rating by `known` is read.
pub fn find(candidate: &Candidate, known: Rater, left_out: &[RatingPair]) -> Option<Lean> {
    let scale = candidate.scale;
    let level_of =
        |pair: &RatingPair| usize::from(if known == Rater::People { pair.human_level } else { pair.reviewer_level });
    let cumulative = |pairs: &[RatingPair]| {
        let mut counts = vec![0.0; scale.levels() + 1];
        let weight =
            |pair: &RatingPair| pair.weight * candidate.ratings.gold.weight(pair.item, candidate.cell.dimension);
        pairs.iter().for_each(|pair| counts[level_of(pair) + 1] += weight(pair));
        (1..counts.len()).for_each(|level| counts[level] += counts[level - 1]);
        counts
    };
    let (out, kept, levels) = (cumulative(left_out), cumulative(candidate.pairs), scale.levels());
    // On an ordered scale a lean is to one end. Otherwise it is to one label.
    let suspects: Vec<_> = if scale.ordered {
        (1..levels).flat_map(|cut| [0..cut, cut..levels]).collect()
    } else {
        (0..levels).map(|level| level..level + 1).collect()
    };
    let counts = |range: &std::ops::Range<usize>| {
        let [out_within, kept_within] = [&out, &kept].map(|counts| whole(counts[range.end] - counts[range.start]));
        let (chosen, others) = (whole(out[levels]).max(out_within), whole(kept[levels]).max(kept_within));
        Selection {
            items: chosen + others,
            with_trait: out_within + kept_within,
            chosen,
            chosen_with_trait: out_within,
        }
    };
    let tested = suspects.iter().map(|range| (selection_p_value([counts(range)]), range));
    let (p_value, range) = tested.min_by(|a, b| a.0.total_cmp(&b.0))?;
    if p_value * suspects.len() as f64 > SIGNIFICANCE {
        return None;
    }

    let (left, stayed) = (counts(range), counts(range).complement());
    let left_for_each_kept =
        (left.chosen - left.chosen_with_trait) as f64 / (stayed.chosen - stayed.chosen_with_trait) as f64;
    let surplus_share = 1.0 - left_for_each_kept * stayed.chosen_with_trait as f64 / left.chosen_with_trait as f64;
    let outside = (0..levels).filter(|level| !range.contains(level));
    let other = outside.max_by(|&a, &b| (kept[a + 1] - kept[a]).total_cmp(&(kept[b + 1] - kept[b])))? as Level;
    let disagreement = |pair: &RatingPair| {
        let pair = RatingPair { weight: pair.weight * surplus_share, ..*pair };
        if known == Rater::People {
            RatingPair { reviewer_level: other, ..pair }
        } else {
            RatingPair { human_level: other, ..pair }
        }
    };
    let rating = match (range.len(), range.start) {
        (1, level) => scale.names[level].to_string(),
        (_, 0) => format!("{} or lower", scale.names[range.end - 1]),
        (_, level) => format!("{} or higher", scale.names[level]),
    };
    let who = if known == Rater::People { "people" } else { "it" };
    Some(Lean {
        what: format!(
            "{who} rated {} of those {rating}, against {} of the rest",
            percent(left.chosen_share()),
            percent(stayed.chosen_share())
        ),
        worst_case: left_out.iter().filter(|pair| range.contains(&level_of(pair))).map(disagreement).collect(),
    })
}
