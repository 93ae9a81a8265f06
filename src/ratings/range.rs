//! The range of a scale of scores, declared or inferred.

use crate::{limits, settings::DimensionSettings, stats::TOLERANCE};

const USUAL_RANGES: [[f64; 2]; 5] = [[0.0, 1.0], [1.0, 5.0], [0.0, 5.0], [1.0, 10.0], [0.0, 10.0]];

/// No rating is this large, and sums of such numbers would overflow.
pub const ABSURD: f64 = 1e15;

/// This many different scores beyond one end of a range are more than codes for "no answer".
const FEWEST_IN_TAIL: usize = 3;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub step: f64,
}

impl Range {
    /// `human_scores` are the distinct scores that people gave, in rising order.
    pub fn new(declared: &DimensionSettings, scores: &ScoreTally, human_scores: &[f64]) -> Self {
        let bulk = scores.bulk();
        let [low, high] = declared.range.or(bulk.map(ScoreBand::usual_ends)).unwrap_or([0.0, 1.0]);
        let has_tenths = high - low < 1.0 || ([low, high] == [0.0, 1.0] && scores.unit.has_score_inside_unit);
        let finest = declared.step.unwrap_or(if has_tenths { 0.1 } else { 1.0 });
        // The step suits the bulk, however far a few of people's scores then stretch the range.
        let stretched = bulk.filter(|_| declared.range.is_none()).map(|bulk| bulk.stretched_to(human_scores));
        let [low, high] = stretched.map_or([low, high], ScoreBand::usual_ends);
        let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|times| finest * times * 10f64.powi(power)));
        let has_room = |step: &f64| ((high - low) / step).round() < limits::SCORE_LEVELS as f64;
        Self { low, high, step: steps.find(has_room).unwrap_or(finest) }
    }

    pub fn width(&self) -> f64 {
        self.high - self.low
    }

    pub fn levels(&self) -> usize {
        usize::from(self.level(self.high)) + 1
    }

    #[inline]
    pub fn holds(&self, score: f64) -> bool {
        score >= self.low - TOLERANCE && score <= self.high + TOLERANCE
    }

    /// Rounds to the step, half up.
    #[inline]
    pub fn level(&self, score: f64) -> u16 {
        ((score - self.low) / self.step + (0.5 + TOLERANCE)) as u16
    }

    pub fn score(&self, level: usize) -> f64 {
        // Steps such as 0.1 do not add up exactly, and the result is shown.
        ((self.low + level as f64 * self.step) * 1e9).round() / 1e9
    }
}

/// The count and the extremes of the scores within one band.
#[derive(Debug, Clone, Copy)]
struct ScoreBand {
    count: u64,
    least: f64,
    most: f64,
    /// Some score lies strictly between 0 and 1.
    has_score_inside_unit: bool,
}

impl Default for ScoreBand {
    fn default() -> Self {
        Self { count: 0, least: f64::MAX, most: f64::MIN, has_score_inside_unit: false }
    }
}

impl ScoreBand {
    #[inline]
    fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            least: if other.least < self.least { other.least } else { self.least },
            most: if other.most > self.most { other.most } else { self.most },
            has_score_inside_unit: self.has_score_inside_unit | other.has_score_inside_unit,
        }
    }

    /// The first usual range that holds the band, or else its own extremes.
    fn usual_ends(self) -> [f64; 2] {
        let mut usual = USUAL_RANGES.into_iter().chain((self.most > 20.0).then_some([0.0, 100.0]));
        let own = [self.least.floor(), self.most.ceil().max(self.least.floor() + 1.0)];
        usual.find(|&[low, high]| low <= self.least && self.most <= high).unwrap_or(own)
    }

    /// The band with every plausible one of `scores`, which are distinct and in rising order.
    ///
    /// A score is plausible if it is no further from the range than that is wide, or if several scores lie that far
    /// out or further.
    /// What remains is a lone, far-off value, such as 99 for "no answer". So is -1 on a scale that never reaches 0.
    fn stretched_to(mut self, scores: &[f64]) -> Self {
        let above = &scores[scores.partition_point(|&score| score <= self.most)..];
        let below = &scores[..scores.partition_point(|&score| score < self.least)];
        for (passed, &score) in above.iter().enumerate() {
            let [low, high] = self.usual_ends();
            if score - high <= high - low || above.len() - passed >= FEWEST_IN_TAIL {
                self.most = score;
            }
        }
        for (passed, &score) in below.iter().rev().enumerate() {
            let [low, high] = self.usual_ends();
            let is_near = low - score <= high - low && (score >= 0.0 || self.least < 1.0);
            if is_near || below.len() - passed >= FEWEST_IN_TAIL {
                self.least = score;
            }
        }
        self
    }
}

/// A summary of some scores, from which their range can be inferred.
#[derive(Debug, Clone, Copy, Default)]
pub struct ScoreTally {
    /// The scores from 0 to 1. `ten` has the others up to 10, and `beyond` the rest.
    unit: ScoreBand,
    ten: ScoreBand,
    beyond: ScoreBand,
}

impl ScoreTally {
    #[inline]
    pub fn add(&mut self, score: f64) {
        let band = match score {
            0.0..=1.0 => &mut self.unit,
            1.0..=10.0 => &mut self.ten,
            _ if score.abs() < ABSURD => &mut self.beyond,
            _ => return,
        };
        *band = band.with(ScoreBand {
            count: 1,
            least: score,
            most: score,
            has_score_inside_unit: score > 0.0 && score < 1.0,
        });
    }

    pub fn merge(&mut self, other: &Self) {
        *self = Self {
            unit: self.unit.with(other.unit),
            ten: self.ten.with(other.ten),
            beyond: self.beyond.with(other.beyond),
        };
    }

    pub fn count(&self) -> u64 {
        self.unit.count + self.ten.count + self.beyond.count
    }

    pub fn only_zero_or_one(&self) -> bool {
        self.count() == self.unit.count && !self.unit.has_score_inside_unit
    }

    /// The highest of these scores and of `people`'s, if they are too far apart to be on one scale.
    ///
    /// Scores that stop one short of people's are a harsh reviewer's, though a smaller range would hold them.
    pub fn tops_if_on_another_scale(&self, people: &Self) -> Option<[f64; 2]> {
        let (own, theirs) = (self.bulk()?, people.bulk()?);
        let is_one_short = !own.has_score_inside_unit && theirs.most - own.most == 1.0;
        (own.usual_ends()[1] != theirs.usual_ends()[1] && !is_one_short).then_some([own.most, theirs.most])
    }

    /// The highest of the bulk of the scores.
    pub fn highest(&self) -> Option<f64> {
        self.bulk().map(|bulk| bulk.most)
    }

    /// The scores, less a few outliers.
    fn bulk(&self) -> Option<ScoreBand> {
        let count = Some(self.count()).filter(|&count| count > 0)?;
        let within_ten = self.unit.with(self.ten);
        Some(if self.unit.count * 100 >= count * 99 {
            self.unit
        } else if within_ten.count * 10 >= count * 9 {
            within_ten
        } else {
            within_ten.with(self.beyond)
        })
    }
}
