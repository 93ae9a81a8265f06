//! Estimates with their bounds, one to a row, against what they are held to.

use super::{
    Plot, WIDTH,
    axis::{FOOT, Scale},
    canvas::{Canvas, EDGE, Heading, Label, TOP, measure},
    palette::Ink,
};
use crate::stats::Interval;

const ROW_HEIGHT: i32 = 36;
/// More rows than this are drawn as two plots, which sit side by side.
const ROWS_ALONE: usize = 6;

pub struct Row {
    pub name: String,
    /// The figure and its meaning in words, so that the colour is not needed.
    pub reading: String,
    pub interval: Option<Interval>,
    /// The values that the figure is held to.
    pub marks: Vec<f64>,
    pub ink: Ink,
}

pub struct Forest<'a> {
    pub heading: Heading,
    pub axis: &'a str,
    /// The range to shade as good.
    pub zone: Option<[f64; 2]>,
    /// Values that the axis holds whatever the rows are.
    pub span: &'a [f64],
    pub rows: Vec<Row>,
}

impl Forest<'_> {
    pub fn draw(self) -> Vec<Plot> {
        let bounds = self.rows.iter().filter_map(|row| row.interval).flat_map(|it| [it.low, it.value, it.high]);
        let marks = self.rows.iter().flat_map(|row| &row.marks).chain(self.span).copied();
        let scale = Scale::holding(bounds.chain(marks));
        let per_plot = if self.rows.len() > ROWS_ALONE { self.rows.len().div_ceil(2) } else { ROWS_ALONE };
        let Heading { name, title, caption } = &self.heading;
        let part = |(index, rows): (usize, &[Row])| {
            let heading = match index {
                0 => Heading::new(name, title, caption),
                _ => Heading::new(format!("{name}-continued"), format!("{title}, continued"), caption),
            };
            heading.draw(TOP + ROW_HEIGHT * rows.len() as i32 + 4 + FOOT, |canvas| self.fill(canvas, &scale, rows))
        };
        self.rows.chunks(per_plot).enumerate().map(part).collect()
    }

    fn fill(&self, canvas: &Canvas, scale: &Scale, rows: &[Row]) {
        let (left, right) = (EDGE, WIDTH - EDGE);
        let axis = scale.between(left + 4, right - 4);
        let mut top = TOP;
        for row in rows {
            let reading = measure(&row.reading).min(WIDTH / 2);
            canvas.text(&row.name, (left, top + 8), Label::left(right - left - reading - 10));
            canvas.text(&row.reading, (right, top + 8), Label::right(reading).ink(row.ink));
            let y = top + 23;
            canvas.line([(axis.start, y), (axis.end, y)], Ink::RULE, 1);
            if let Some([from, to]) = self.zone {
                canvas.block((axis.pixel(from), y - 6), (axis.pixel(to), y + 6), Ink::GOOD, 0.14);
            }
            for x in row.marks.iter().map(|&mark| axis.pixel(mark)) {
                canvas.line([(x, y - 7), (x, y + 7)], Ink::TEXT, 1);
            }
            if let Some(Interval { value, low, high, .. }) = row.interval {
                canvas.line([(axis.pixel(low), y), (axis.pixel(high), y)], row.ink, 3);
                canvas.dot((axis.pixel(value), y), 5, row.ink, 1.0);
            }
            top += ROW_HEIGHT;
        }
        axis.draw_across(canvas, top + 4, self.axis);
    }
}
