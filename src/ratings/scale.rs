//! A dimension's scale, and how a row is read on it.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::{
    StrayWord,
    range::{Range, ScoreTally},
};
use crate::{
    ingest::{LabelId, ReviewerId, RowKind},
    report::{Exclusion, Kind},
    stats::{Metric, Weights, reaches},
};

/// A position on a scale, from 0.
pub type Level = u16;

pub const FAIL: Level = 0;
pub const PASS: Level = 1;

/// A row's level, or why it has none.
pub type Reading = Result<Level, Exclusion>;

/// What a label means on a scale.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LabelMeaning {
    Absent,
    /// It stands for "no answer".
    Missing,
    Level(Level),
    Unknown,
}

/// All that a scale needs to know of a kind of row.
#[derive(Debug, Clone, Copy)]
pub struct RatingReader {
    excluded: Option<Exclusion>,
    pub word: LabelMeaning,
    /// 0 and 1 mean fail and pass.
    binary: bool,
    has_other_denominator: bool,
}

#[derive(Debug, Clone)]
pub struct Scale {
    pub kind: Kind,
    /// The range of the scores. A scale of any kind has one, since convergence follows scores beside labels too.
    pub range: Range,
    pub range_assumed: bool,
    /// The denominator of the scores that are written as fractions. One with another is off the scale.
    pub out_of: Option<f64>,
    pub pass_mark: Option<f64>,
    /// The name of each level.
    pub names: Vec<Arc<str>>,
    /// The score of each level, or else its position.
    pub values: Vec<f64>,
    pub ordered: bool,
    /// The labels are those that the rows happen to use.
    pub open_ended: bool,
    /// The levels that words in the human gold name.
    pub gold_words: HashSet<Level>,
    pub gold_scores: ScoreTally,
    pub has_scores: bool,
    /// The undeclared words that do not look like labels.
    pub strays: HashMap<LabelId, StrayWord>,
    pub(super) words: HashMap<LabelId, LabelMeaning>,
    pub(super) numeric_labels: Vec<(f64, Level)>,
    pub(super) missing_scores: Vec<f64>,
    /// The reviewers whose 0 and 1 mean fail and pass. `None` stands for the gold.
    pub(super) binary_sides: HashSet<Option<ReviewerId>>,
    pub(super) unnamed_reviewer: ReviewerId,
}

impl Scale {
    pub fn reader(&self, row_kind: &RowKind) -> RatingReader {
        let side = row_kind.is_review().then(|| row_kind.reviewer.unwrap_or(self.unnamed_reviewer));
        let word = row_kind
            .word
            .map_or(LabelMeaning::Absent, |word| self.words.get(&word).copied().unwrap_or(LabelMeaning::Unknown));
        let has_no_rating = !row_kind.has_value() || word == LabelMeaning::Missing;
        RatingReader {
            excluded: row_kind.errored.then_some(Exclusion::Errored).or(has_no_rating.then_some(Exclusion::NoRating)),
            word,
            binary: word == LabelMeaning::Absent && self.binary_sides.contains(&side),
            has_other_denominator: has_other_denominator(row_kind, self.out_of),
        }
    }

    #[inline(always)]
    pub fn read(&self, reader: RatingReader, score: Option<f64>) -> Reading {
        if let Some(exclusion) = reader.excluded {
            return Err(exclusion);
        }
        let on_range = |score| if self.range.holds(score) { Ok(score) } else { Err(Exclusion::OffScale) };
        match (self.kind, reader.word, score) {
            (_, LabelMeaning::Level(level), _) => Ok(level),
            _ if reader.has_other_denominator => Err(Exclusion::OffScale),
            (_, _, Some(score)) if self.missing_scores.contains(&score) => Err(Exclusion::NoRating),
            (Kind::Scores, _, Some(score)) => on_range(score).map(|score| self.range.level(score)),
            (Kind::Scores, _, None) => Err(Exclusion::WrongKind),
            (_, _, Some(score)) if reader.binary => Ok(Level::from(score == 1.0)),
            (_, _, Some(score)) if let Some(mark) = self.pass_mark => {
                on_range(score).map(|score| reaches(score, mark).into())
            }
            (_, LabelMeaning::Absent, Some(score)) => self.numeric_label(score),
            _ => Err(Exclusion::OffScale),
        }
    }

    fn numeric_label(&self, score: f64) -> Reading {
        let refusal = if self.numeric_labels.is_empty() { Exclusion::WrongKind } else { Exclusion::OffScale };
        self.numeric_labels.iter().find(|(number, _)| *number == score).map(|(_, level)| *level).ok_or(refusal)
    }

    /// The score that a row gives to a review loop. It may have one though it has no level.
    #[inline]
    pub fn loop_score(&self, reader: RatingReader, reading: Reading, score: Option<f64>) -> Option<f64> {
        // A side's 0s and 1s are verdicts only beside another's scores. Alone, they are the lowest scores.
        let is_verdict = reader.binary && self.has_scores && self.range.high != 1.0;
        let counts = matches!(reading, Ok(_) | Err(Exclusion::WrongKind)) && !is_verdict;
        score.filter(|score| counts && self.range.holds(*score) && !self.missing_scores.contains(score))
    }

    pub fn levels(&self) -> usize {
        self.names.len()
    }

    /// Whether misses differ in size, which takes an order and more than two levels.
    pub fn is_graded(&self) -> bool {
        self.ordered && self.levels() > 2
    }

    pub fn name(&self, level: Level) -> &Arc<str> {
        &self.names[usize::from(level)]
    }

    /// The weights of kappa: `wanted` on an ordered scale, and none on any other.
    pub fn weights(&self, wanted: Weights) -> Weights {
        if self.ordered { wanted } else { Weights::Unweighted }
    }

    pub fn metric(&self) -> Metric {
        if self.ordered { Metric::Interval } else { Metric::Nominal { categories: self.levels() } }
    }

    /// Whether a higher level is more of something, as on scores and on pass and fail.
    pub fn has_direction(&self) -> bool {
        self.ordered || self.kind == Kind::PassFail
    }

    /// The distance from the lowest rating to the highest, where ratings are numbers or have an order.
    pub fn span(&self) -> f64 {
        if self.kind == Kind::Scores { self.range.width() } else { self.levels().saturating_sub(1).max(1) as f64 }
    }

    /// The distance between two levels under `weights`, from 0 to 1. Labels without an order are all equally far apart.
    pub fn distance(&self, weights: Weights, a: Level, b: Level) -> f64 {
        self.weights(weights).distance(a.into(), b.into(), self.levels())
    }

    /// The name of one side's rating of an item, or those of the several that share it.
    pub fn names_of(&self, levels: impl Iterator<Item = Level> + Clone) -> Arc<str> {
        match (levels.clone().min(), levels.clone().max()) {
            (Some(lowest), Some(highest)) if lowest == highest => self.name(lowest).clone(),
            _ => {
                let names = BTreeSet::from_iter(levels).into_iter().map(|level| &**self.name(level));
                Vec::from_iter(names).join(crate::report::Disagreement::SEVERAL).into()
            }
        }
    }

    /// Whether each level means the same on the two scales.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.kind, &self.names, self.pass_mark) == (other.kind, &other.names, other.pass_mark)
    }
}

/// Whether the score is written as a part of something other than `out_of`, as `5/10` is on a scale out of 5.
pub(super) fn has_other_denominator(row_kind: &RowKind, out_of: Option<f64>) -> bool {
    row_kind.out_of.is_some_and(|own| Some(f64::from(own)) != out_of)
}

impl RatingReader {
    /// The row errored or has no value, whatever its score.
    pub fn is_blank(self) -> bool {
        self.excluded.is_some()
    }
}
