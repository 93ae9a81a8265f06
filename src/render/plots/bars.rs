//! Shares of a whole, one bar to a row.

use super::{
    Plot, WIDTH,
    axis::{AxisRange, FOOT},
    canvas::{EDGE, Heading, TOP, TextLayout, fit_apart, measure},
    palette::Colour,
};

const ROW_HEIGHT: i32 = 24;

pub struct ShareBar {
    pub name: String,
    pub share: f64,
    /// What is written at the end of the row.
    pub annotation: String,
    pub colour: Colour,
}

pub fn draw(heading: Heading, axis_name: &str, bars: &[ShareBar]) -> Plot {
    let widest = |text: fn(&ShareBar) -> &str| bars.iter().map(|bar| measure(text(bar))).max().unwrap_or(0).min(130);
    let (names, readings) = (widest(|bar| &bar.name), widest(|bar| &bar.annotation));
    let bottom = TOP + ROW_HEIGHT * bars.len() as i32 + 4;
    heading.draw(bottom + FOOT, |canvas| {
        let scale = AxisRange::shares();
        let axis = scale.between(EDGE + names + 8, WIDTH - EDGE - readings - 8);
        let fitted = fit_apart(&Vec::from_iter(bars.iter().map(|bar| &bar.name)), names);
        for ((row, bar), name) in (0..).zip(bars).zip(&fitted) {
            let (y, end) = (TOP + ROW_HEIGHT * row + ROW_HEIGHT / 2, axis.pixel(bar.share));
            canvas.text(name, (axis.start - 8, y), TextLayout::right(names));
            canvas.block((axis.start, y - 8), (end, y + 8), bar.colour, 0.85);
            canvas.text(&bar.annotation, (end + 6, y), TextLayout::left(readings).muted());
        }
        axis.draw_across(canvas, bottom, axis_name);
    })
}
