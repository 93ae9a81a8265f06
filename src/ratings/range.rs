//! The range of a scale of scores, declared or inferred.

use crate::{limits, settings::DimensionSettings, stats::TOLERANCE};

const USUAL_RANGES: [[f64; 2]; 5] = [[0.0, 1.0], [1.0, 5.0], [0.0, 5.0], [1.0, 10.0], [0.0, 10.0]];

/// No rating is this large, and sums of such numbers would overflow.
const ABSURD: f64 = 1e15;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Range {
    pub low: f64,
    pub high: f64,
    pub step: f64,
}

impl Range {
    pub fn new(declared: &DimensionSettings, scores: &ScoreTally) -> Self {
        let [low, high] = declared.range.or(scores.ends()).unwrap_or([0.0, 1.0]);
        let is_unit = high - low <= 1.0 && (scores.unit.fractional || [low, high] != [0.0, 1.0]);
        let finest = declared.step.unwrap_or(if is_unit && (high - low < 1.0 || low == 0.0) { 0.1 } else { 1.0 });
        let mut steps = (0..).flat_map(|power| [1.0, 2.0, 5.0].map(|times| finest * times * 10f64.powi(power)));
        let step = steps.find(|step| (high - low) / step < limits::SCORE_LEVELS as f64).unwrap_or(high - low);
        Self { low, high, step }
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
    fractional: bool,
}

impl Default for ScoreBand {
    fn default() -> Self {
        Self { count: 0, least: f64::MAX, most: f64::MIN, fractional: false }
    }
}

impl ScoreBand {
    #[inline]
    fn with(self, other: Self) -> Self {
        Self {
            count: self.count + other.count,
            least: if other.least < self.least { other.least } else { self.least },
            most: if other.most > self.most { other.most } else { self.most },
            fractional: self.fractional | other.fractional,
        }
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
        *band = band.with(ScoreBand { count: 1, least: score, most: score, fractional: score > 0.0 && score < 1.0 });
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
        self.count() == self.unit.count && !self.unit.fractional
    }

    /// The first usual range that holds the scores. A few outliers, such as a 99 for "no answer", do not stretch it.
    pub fn ends(&self) -> Option<[f64; 2]> {
        let (within_ten, count) = (self.unit.with(self.ten), Some(self.count()).filter(|&count| count > 0)?);
        let kept = if self.unit.count * 100 >= count * 99 {
            self.unit
        } else if within_ten.count * 10 >= count * 9 {
            within_ten
        } else {
            within_ten.with(self.beyond)
        };
        let mut usual = USUAL_RANGES.into_iter().chain((kept.most > 20.0).then_some([0.0, 100.0]));
        let own = [kept.least.floor(), kept.most.ceil().max(kept.least.floor() + 1.0)];
        Some(usual.find(|&[low, high]| low <= kept.least && kept.most <= high).unwrap_or(own))
    }
}
