//! A square table, shaded by its values.

use super::{
    Plot, WIDTH,
    canvas::{EDGE, Heading, TOP, TextLayout, fit_apart, measure},
    palette::Colour,
};

/// The most rows that leave room for a figure in each square.
pub const MOST_ROWS: usize = 11;

pub struct HeatmapSquare {
    pub annotation: String,
    pub colour: Colour,
    /// From 0 to 1.
    pub strength: f64,
}

pub struct Heatmap<'a> {
    pub heading: Heading,
    /// The names of the rows, and of the columns.
    pub names: &'a [String],
    pub down: &'a str,
    pub across: &'a str,
}

impl Heatmap<'_> {
    pub fn draw(self, square: impl Fn(usize, usize) -> Option<HeatmapSquare>) -> Plot {
        let size = self.names.len().max(1) as i32;
        let (margin, right) = (EDGE + 28, WIDTH - EDGE);
        let widest = |names: &[String]| names.iter().map(|name| measure(name)).max().unwrap_or(0);
        let column_width = |room: i32| ((right - margin - room) / size).min(180);
        let most_room = (right - margin - 30 * size).min(150);

        // Names too long to head a column get letters, which cannot be taken for scores.
        let letter = |at: usize| char::from(b'A' + at as u8);
        let lettered = widest(self.names) + 4 > column_width(widest(self.names).min(most_room));
        let row_name =
            |(at, name): (usize, &String)| if lettered { format!("{}: {name}", letter(at)) } else { name.clone() };
        let names = fit_apart(self.names, most_room - if lettered { measure("M: ") } else { 0 });
        let rows: Vec<_> = names.iter().enumerate().map(row_name).collect();
        let room = widest(&rows).min(most_room);
        let (width, height) = (column_width(room), (170 / size).clamp(26, 64));
        let (left, bottom) = (margin + room, TOP + height * size);

        self.heading.draw(bottom + 48, |canvas| {
            for (row, name) in rows.iter().enumerate() {
                let (top, own_column) = (TOP + height * row as i32, left + width * row as i32 + width / 2);
                canvas.text(name, (left - 8, top + height / 2), TextLayout::right(room));
                let head = if lettered { &letter(row).to_string() } else { name };
                canvas.text(head, (own_column, bottom + 13), TextLayout::centre(width));
                canvas.block((left, top + 1), (left + width * size, top + height - 1), Colour::RULE, 0.25);
                for column in 0..rows.len() {
                    let Some(HeatmapSquare { annotation, colour, strength }) = square(row, column) else { continue };
                    let x = left + width * column as i32;
                    // Never so dark that the figure on it is hard to read.
                    let opacity = 0.08 + 0.42 * strength.clamp(0.0, 1.0);
                    canvas.block((x + 1, top + 1), (x + width - 1, top + height - 1), colour, opacity);
                    canvas.text(&annotation, (x + width / 2, top + height / 2), TextLayout::centre(width));
                }
            }
            canvas.text(
                self.down,
                (EDGE + 6, (TOP + bottom) / 2),
                TextLayout::centre(bottom - TOP + 20).muted().upright(),
            );
            canvas.text(self.across, (left + width * size / 2, bottom + 33), TextLayout::centre(200).muted());
        })
    }
}
