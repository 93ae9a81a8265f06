//! Values to pixels, and ticks that do not collide.

use super::{
    WIDTH,
    canvas::{Canvas, EDGE, TOP, TextLayout, measure},
    palette::Colour,
};
use crate::render::words;

/// The height that a horizontal axis takes, with its name.
pub const FOOT: i32 = 50;

/// A range of values, and the values that are marked on it.
#[derive(Clone)]
pub struct AxisRange {
    pub low: f64,
    pub high: f64,
    pub ticks: Vec<(f64, String)>,
}

impl AxisRange {
    /// A range with round ends that holds all the values.
    pub fn holding(values: impl IntoIterator<Item = f64>) -> Self {
        Self::stepped(values, 0.0)
    }

    /// The same for a quantity that has no fractions.
    pub fn whole(values: impl IntoIterator<Item = f64>) -> Self {
        Self::stepped(values, 1.0)
    }

    /// From nothing to all.
    pub fn shares() -> Self {
        let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| (share, words::percent(share))).into();
        Self { low: 0.0, high: 1.0, ticks }
    }

    fn stepped(values: impl IntoIterator<Item = f64>, least_step: f64) -> Self {
        let finite = values.into_iter().filter(|value| value.is_finite()).map(|value| value.clamp(-1e300, 1e300));
        let (low, high) = finite.map(|v| (v, v)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap_or((0.0, 1.0));
        let pad = if high - low > 1e-9 * low.abs().max(1.0) { 0.0 } else { low.abs().max(1.0) / 2.0 };
        let (low, high) = (low - pad, high + pad);

        let rough = ((high - low) / 8.0).max(least_step);
        let power = rough.log10().floor() as i32;
        let steps = [1.0, 2.0, 5.0].map(|digit| digit * 10f64.powi(power));
        let step = steps.into_iter().find(|&step| step >= rough * (1.0 - 1e-9)).unwrap_or(steps[0] * 10.0);
        let (first, last) = ((low / step + 1e-6).floor() as i64, (high / step - 1e-6).ceil() as i64);
        let tick = |at| (at as f64 * step, words::trimmed(at as f64 * step, (-power).max(0) as usize));
        Self { low: first as f64 * step, high: last as f64 * step, ticks: (first..=last).map(tick).collect() }
    }

    /// Lays the range between two pixels.
    pub fn between(&self, start: i32, end: i32) -> Axis<'_> {
        Axis { scale: self, start, end }
    }
}

pub struct Axis<'a> {
    scale: &'a AxisRange,
    pub start: i32,
    pub end: i32,
}

impl Axis<'_> {
    pub fn pixel(&self, value: f64) -> i32 {
        let AxisRange { low, high, .. } = self.scale;
        let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
        self.start + (share * f64::from(self.end - self.start) + 1e-6).round() as i32
    }

    /// Draws the axis along `y`, leaving out any label that would touch the one before.
    pub fn draw_across(&self, canvas: &Canvas, y: i32, name: &str) {
        canvas.line([(self.start, y), (self.end, y)], Colour::MUTED, 1);
        let mut free_from = 0;
        for (value, label) in &self.scale.ticks {
            let (x, half) = (self.pixel(*value), measure(label) / 2 + 1);
            let centre = x.max(half + 2).min(WIDTH - half - 2);
            canvas.line([(x, y), (x, y + 4)], Colour::MUTED, 1);
            if centre - half >= free_from {
                canvas.text(label, (centre, y + 15), TextLayout::centre(2 * half).muted());
                free_from = centre + half + 8;
            }
        }
        canvas.text(name, ((self.start + self.end) / 2, y + 35), TextLayout::centre(self.end - self.start).muted());
    }
}

/// The two axes of a plot of `y` against `x`.
pub struct Axes<'a> {
    pub x: Axis<'a>,
    pub y: Axis<'a>,
}

impl<'a> Axes<'a> {
    /// Draws both axes, each with its name, and the rules across.
    pub fn draw(canvas: &Canvas, height: i32, x: (&'a AxisRange, &str), y: (&'a AxisRange, &str)) -> Self {
        let labels = y.0.ticks.iter().map(|(_, label)| measure(label)).max().unwrap_or(0);
        let (left, right, top, bottom) = (EDGE + 30 + labels, WIDTH - 2 * EDGE, TOP + 12, height - FOOT);
        let axes = Self { x: x.0.between(left, right), y: y.0.between(bottom, top) };
        for (value, label) in &y.0.ticks {
            let level = axes.y.pixel(*value);
            canvas.line([(left, level), (right, level)], Colour::RULE, 1);
            canvas.text(label, (left - 10, level), TextLayout::right(labels).muted());
        }
        canvas.text(y.1, (EDGE + 6, (top + bottom) / 2), TextLayout::centre(bottom - top).muted().upright());
        axes.x.draw_across(canvas, bottom, x.1);
        axes
    }

    pub fn pixel(&self, (x, y): (f64, f64)) -> (i32, i32) {
        (self.x.pixel(x), self.y.pixel(y))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn labels(scale: AxisRange) -> String {
        scale.ticks.into_iter().map(|(_, label)| label).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn ticks_are_round_and_hold_the_values() {
        assert_eq!(labels(AxisRange::holding([-0.13, 1.0])), "-0.2 0 0.2 0.4 0.6 0.8 1");
        assert_eq!(labels(AxisRange::whole([1.0, 3.0])), "1 2 3");
    }

    #[test]
    fn any_values_give_a_short_axis_with_some_length() {
        for values in [vec![], vec![7.0], vec![f64::MIN, f64::MAX], vec![1e18, 1e18 + 256.0], vec![0.0, 1e-300]] {
            let scale = AxisRange::holding(values.clone());
            assert!(scale.low < scale.high && (2..=11).contains(&scale.ticks.len()), "{values:?}");
        }
    }
}
