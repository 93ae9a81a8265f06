//! Shares of a whole, one bar to a row.

use super::{
    Plot, WIDTH,
    axis::{FOOT, Scale},
    canvas::{EDGE, Heading, Label, TOP, measure},
    palette::Ink,
};

const ROW_HEIGHT: i32 = 24;

pub struct Bar {
    pub name: String,
    pub share: f64,
    /// What is written at the end of the row.
    pub reading: String,
    pub ink: Ink,
}

pub fn draw(heading: Heading, axis_name: &str, bars: &[Bar]) -> Plot {
    let widest = |text: fn(&Bar) -> &str| bars.iter().map(|bar| measure(text(bar))).max().unwrap_or(0).min(130);
    let (names, readings) = (widest(|bar| &bar.name), widest(|bar| &bar.reading));
    let bottom = TOP + ROW_HEIGHT * bars.len() as i32 + 4;
    heading.draw(bottom + FOOT, |canvas| {
        let scale = Scale::shares();
        let axis = scale.between(EDGE + names + 8, WIDTH - EDGE - readings - 8);
        for (row, bar) in (0..).zip(bars) {
            let (y, end) = (TOP + ROW_HEIGHT * row + ROW_HEIGHT / 2, axis.pixel(bar.share));
            canvas.text(&bar.name, (axis.start - 8, y), Label::right(names));
            canvas.block((axis.start, y - 8), (end, y + 8), bar.ink, 0.85);
            canvas.text(&bar.reading, (end + 6, y), Label::left(readings).muted());
        }
        axis.draw_across(canvas, bottom, axis_name);
    })
}
