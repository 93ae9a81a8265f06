//! Estimates with their bounds, one to a row, against what they are held to.

use super::{
    Plot, WIDTH,
    axis::{AxisRange, FOOT},
    canvas::{Canvas, EDGE, Heading, TOP, TextLayout, fit_apart, measure},
    palette::Colour,
};
use crate::stats::Interval;

const ROW_HEIGHT: i32 = 36;
/// More rows than this are drawn as two plots, which sit side by side.
const ROWS_ALONE: usize = 6;

pub struct ForestRow {
    pub name: String,
    /// The figure and its meaning in words, so that the colour is not needed.
    pub annotation: String,
    pub interval: Option<Interval>,
    /// The values that the figure is held to.
    pub thresholds: Vec<f64>,
    pub colour: Colour,
}

pub struct ForestPlot<'a> {
    pub heading: Heading,
    pub axis: &'a str,
    /// The range to shade as good.
    pub good_range: Option<[f64; 2]>,
    /// Values that the axis holds whatever the rows are.
    pub span: &'a [f64],
    pub rows: Vec<ForestRow>,
}

impl ForestPlot<'_> {
    pub fn draw(mut self) -> Vec<Plot> {
        let annotations = self.rows.iter().map(|row| measure(&row.annotation)).max().unwrap_or(0).min(WIDTH / 2);
        let names = Vec::from_iter(self.rows.iter().map(|row| &row.name));
        let names = fit_apart(&names, WIDTH - 2 * EDGE - annotations - 10);
        self.rows.iter_mut().zip(names).for_each(|(row, name)| row.name = name);
        let bounds = self.rows.iter().filter_map(|row| row.interval).flat_map(|it| [it.low, it.value, it.high]);
        let thresholds = self.rows.iter().flat_map(|row| &row.thresholds).chain(self.span).copied();
        let scale = AxisRange::holding(bounds.chain(thresholds));
        let per_plot = if self.rows.len() > ROWS_ALONE { self.rows.len().div_ceil(2) } else { ROWS_ALONE };
        let Heading { name, title, caption } = &self.heading;
        let part = |(index, rows): (usize, &[ForestRow])| {
            let heading = match index {
                0 => Heading::new(name, title, caption),
                _ => Heading::new(format!("{name}-continued"), format!("{title}, continued"), caption),
            };
            heading.draw(TOP + ROW_HEIGHT * rows.len() as i32 + 4 + FOOT, |canvas| self.fill(canvas, &scale, rows))
        };
        self.rows.chunks(per_plot).enumerate().map(part).collect()
    }

    fn fill(&self, canvas: &Canvas, scale: &AxisRange, rows: &[ForestRow]) {
        let (left, right) = (EDGE, WIDTH - EDGE);
        let axis = scale.between(left + 4, right - 4);
        let mut top = TOP;
        for row in rows {
            let annotation = measure(&row.annotation).min(WIDTH / 2);
            canvas.text(&row.name, (left, top + 8), TextLayout::left(right - left - annotation - 10));
            canvas.text(&row.annotation, (right, top + 8), TextLayout::right(annotation).colour(row.colour));
            let y = top + 23;
            canvas.line([(axis.start, y), (axis.end, y)], Colour::RULE, 1);
            if let Some([from, to]) = self.good_range {
                canvas.block((axis.pixel(from), y - 6), (axis.pixel(to), y + 6), Colour::GOOD, 0.14);
            }
            for x in row.thresholds.iter().map(|&mark| axis.pixel(mark)) {
                canvas.line([(x, y - 7), (x, y + 7)], Colour::TEXT, 1);
            }
            if let Some(Interval { value, low, high, .. }) = row.interval {
                canvas.line([(axis.pixel(low), y), (axis.pixel(high), y)], row.colour, 3);
                canvas.dot((axis.pixel(value), y), 5, row.colour, 1.0);
            }
            top += ROW_HEIGHT;
        }
        axis.draw_across(canvas, top + 4, self.axis);
    }
}
