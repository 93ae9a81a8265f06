//! Picks the human votes that apply to a cell, and combines them into one label.

use std::hash::Hash;

use foldhash::HashSet;
use smallvec::SmallVec;

use super::{Catalogue, Cell, Level, RatingPair, Ratings, ReviewerRating, Scale, gold::Vote};
use crate::{
    ingest::{ItemId, OptionalField, ReviewerId, RowId, RowKind, VersionId},
    report::Kind,
};

/// A vote, read on a cell's scale.
#[derive(Debug, Clone, Copy)]
pub struct HumanRating {
    pub level: Level,
    /// The raw score on a scale of scores, else the level.
    pub value: f64,
    pub row: RowId,
    pub person: Option<ReviewerId>,
    pub round: Option<i32>,
    version: Option<VersionId>,
}

pub type HumanRatings = SmallVec<[HumanRating; 4]>;

impl Ratings {
    /// Each person's last vote on the item, of those that pass `admit` and serve the cell's version.
    pub fn last_votes(&self, cell: &Cell, item: ItemId, admit: impl FnMut(&Vote) -> bool) -> HumanRatings {
        let mut votes = self.human_ratings(cell, self.gold.on(item, cell.dimension), admit);
        keep_last_per_person(&mut votes);
        votes
    }

    /// The consensus of those votes.
    pub fn labels(&self, cell: &Cell, item: ItemId, admit: impl FnMut(&Vote) -> bool) -> HumanRatings {
        consensus(self.scale(cell).kind, &self.last_votes(cell, item, admit))
    }
}

impl Catalogue {
    /// Of one item's `votes` on the cell's dimension, those that pass `admit` and serve the cell's version.
    ///
    /// Gold that is bound to that version replaces gold carried over from an earlier one, which replaces all other gold.
    pub fn human_ratings(&self, cell: &Cell, votes: &[Vote], mut admit: impl FnMut(&Vote) -> bool) -> HumanRatings {
        let scale = &self.scales[cell.scale];
        let serves = |vote: &&Vote| self.serves(cell, self.rows.row_kind(vote.row)) && admit(vote);
        let mut human_ratings: HumanRatings =
            votes.iter().filter(serves).filter_map(|vote| self.human_rating(scale, vote.row)).collect();
        let bound = human_ratings.iter().filter(|rating| self.rows.row_kind(rating.row).asked.is_none());
        let nearest = bound.filter_map(|rating| rating.version).max_by(|a, b| {
            (*a == cell.version)
                .cmp(&(*b == cell.version))
                .then_with(|| self.versions.compare(Some(cell.reviewer), *a, *b).0)
        });
        if nearest.is_some() {
            human_ratings.retain(|rating| rating.version == nearest);
        } else if human_ratings.iter().any(|rating| rating.version.is_some()) {
            // A person may have answered the same question under several versions, and still has one vote.
            keep_last_by(&mut human_ratings, |rating| Some((rating.person?, rating.round)));
            human_ratings.reverse();
        }
        human_ratings
    }

    /// Whether gold of this kind serves the cell.
    ///
    /// A label that quis asked for serves every version that asks the same. Any other is bound to the version that it
    /// names. `carry_over` frees both kinds from the criteria, but never from the scale.
    fn serves(&self, cell: &Cell, row_kind: &RowKind) -> bool {
        let carry_over = self.settings.provenance.carry_over;
        if let Some(asked) = self.questions.behind(row_kind, &self.row_counts) {
            let declared = self.questions.declared(cell.dimension, cell.version);
            return asked == declared || (carry_over && asked.has_scale_of(declared));
        }
        let carries_over = |version| {
            carry_over
                && self.scales.find(cell.dimension, version) == Some(cell.scale)
                && self.versions.supersedes(cell.reviewer, cell.version, version)
        };
        self.row_counts.named_version(row_kind).is_none_or(|version| version == cell.version || carries_over(version))
    }

    /// A human row's rating on `scale`, if it has one that counts.
    pub fn human_rating(&self, scale: &Scale, row: RowId) -> Option<HumanRating> {
        let (kind, columns) = (self.rows.row_kind(row), &self.rows.columns);
        let level = scale.read(scale.reader(kind), columns.score(row)).ok()?;
        Some(HumanRating {
            level,
            value: self.value(scale, row, level),
            row,
            person: kind.reviewer,
            round: columns.round(row),
            version: self.row_counts.named_version(kind),
        })
    }

    /// Whether a human row is about the work that the cell's `review` saw, and is of a kind that may enter the gate.
    pub fn could_serve(&self, cell: &Cell, item: ItemId, human_row: RowId, review: RowId) -> bool {
        let (kind, columns) = (self.rows.row_kind(human_row), &self.rows.columns);
        let round = columns.round(human_row);
        !self.rows.vocabulary.is_targeted(kind)
            && kind.reviewer != Some(cell.reviewer)
            && self.serves(cell, kind)
            && (round.is_none() || round == columns.round(review))
            && !self.saw_other_content(item, human_row, review)
    }

    /// Whether `content_hash` shows that a person and a reviewer rated different texts of the item.
    pub(super) fn saw_other_content(&self, item: ItemId, human_row: RowId, review: RowId) -> bool {
        let judged = || self.rows.fact(item, review, OptionalField::ContentHash);
        let labelled = self.rows.columns.optional(human_row, OptionalField::ContentHash);
        labelled.is_some_and(|labelled| judged().is_some_and(|judged| judged != labelled))
    }

    /// A counted row's raw score on a scale of scores, else its level.
    #[inline(always)]
    pub fn value(&self, scale: &Scale, row: RowId, level: Level) -> f64 {
        let score = if scale.kind == Kind::Scores { self.rows.columns.score(row) } else { None };
        score.unwrap_or(level.into())
    }

    /// A rating's raw score or level. It reads the row, which is slow, only if the score was rounded.
    #[inline(always)]
    pub fn value_of(&self, scale: &Scale, rating: &ReviewerRating) -> f64 {
        if rating.rounded {
            self.value(scale, rating.row, rating.level)
        } else {
            scale.values[usize::from(rating.level)]
        }
    }

    /// One item's pairs as two numbers: the reviewer's mean over both orders, and the people's median.
    pub fn values(&self, cell: &Cell, item: &[RatingPair]) -> (f64, f64) {
        let scale = self.scale(cell);
        let mean = |value: &dyn Fn(&RatingPair) -> f64| {
            // Sum the differences from the first value, so that equal values give exactly that value, with no rounding
            // error to break ties in a ranking.
            let first = value(&item[0]);
            first + item[1..].iter().map(|pair| pair.weight * (value(pair) - first)).sum::<f64>()
        };
        (
            mean(&|pair| self.value(scale, pair.row, pair.reviewer_level)),
            mean(&|pair| self.value(scale, pair.gold_row, pair.human_level)),
        )
    }
}

/// Keeps each person's last rating, where ratings from several rounds have been put together.
pub fn keep_last_per_person(human_ratings: &mut HumanRatings) {
    keep_last_by(human_ratings, |rating| rating.person);
}

/// Keeps the last rating with each key, and every rating that has none. It leaves them newest first.
fn keep_last_by<K: Eq + Hash>(human_ratings: &mut HumanRatings, key: impl Fn(&HumanRating) -> Option<K>) {
    if human_ratings.len() < 2 {
        return;
    }
    let mut seen = HashSet::default();
    human_ratings.reverse();
    human_ratings.retain(|rating| key(rating).is_none_or(|key| seen.insert(key)));
}

/// The most common label or the median score. Tied labels, or the two middle scores, are all returned.
pub fn consensus(kind: Kind, human_ratings: &[HumanRating]) -> HumanRatings {
    let mut sorted = HumanRatings::from_slice(human_ratings);
    if sorted.len() < 2 {
        return sorted;
    }
    sorted.sort_by(|a, b| a.value.total_cmp(&b.value));
    if kind == Kind::Scores {
        let mut middle = HumanRatings::from_slice(&sorted[(sorted.len() - 1) / 2..=sorted.len() / 2]);
        middle.dedup_by_key(|rating| rating.value);
        return middle;
    }
    let level_groups = || sorted.chunk_by(|a, b| a.level == b.level);
    let most = level_groups().map(<[_]>::len).max();
    level_groups().filter(|same_level| Some(same_level.len()) == most).map(|same_level| same_level[0]).collect()
}
