//! Shapes and text on plotters' SVG backend. Text is placed here, since without a font library
//! plotters measures it by its bytes.

use plotters::{
    coord::Shift,
    element::{Drawable, PointCollection},
    prelude::*,
    style::text_anchor::{HPos, Pos, VPos},
};
use unicode_width::UnicodeWidthChar;

use super::{Plot, WIDTH, palette::Colour};
use crate::render::text;

/// Faces of nearly the same widths, one of which every system has.
pub const FONTS: &str = "Arial, Helvetica, Liberation Sans, Roboto, sans-serif";
pub const TEXT_SIZE: i32 = 13;
/// The margin at each side.
pub const EDGE: i32 = 14;
/// Where the title and its caption end.
pub const TOP: i32 = 58;

pub type Pixel = (i32, i32);

/// A little over a character's width in [`FONTS`], in hundredths of an em.
fn advance(c: char) -> usize {
    match c {
        'i' | 'j' | 'l' | 'I' | 'f' | 't' | '.' | ',' | ':' | ';' | '\'' | '|' | '!' | '/' | '\\' | ' ' => 30,
        'r' | '(' | ')' | '-' | '·' | '{' | '}' => 35,
        'm' | 'w' | 'M' | '%' => 89,
        'W' | '@' | '…' | '→' => 103,
        'A'..='Z' | '&' => 78,
        '0'..='9' | 'a'..='z' | '–' => 57,
        _ if c.is_ascii() => 60,
        _ => match c.width() {
            Some(0) => 10,
            Some(1) if c < '\u{530}' && c.is_lowercase() => 72,
            Some(1) => 100,
            _ => 125,
        },
    }
}

/// The pixels that a line of text may take.
pub fn measure(text: &str) -> i32 {
    let hundredths: usize = text::visible(text).chars().take(WIDTH as usize).map(advance).sum();
    (hundredths * TEXT_SIZE as usize).div_ceil(100) as i32
}

/// The names, shortened to so many pixels in such a way that they can still be told apart.
pub fn fit_apart(names: &[impl AsRef<str>], room: i32) -> Vec<String> {
    text::fit_apart(names, hundredths(room), &advance)
}

fn hundredths(pixels: i32) -> usize {
    (pixels.max(0) * 100 / TEXT_SIZE) as usize
}

/// How a line of text is set.
#[derive(Clone, Copy)]
pub struct TextLayout {
    anchor: HPos,
    room: i32,
    colour: Colour,
    bold: bool,
    upright: bool,
}

impl TextLayout {
    fn new(anchor: HPos, room: i32) -> Self {
        Self { anchor, room, colour: Colour::TEXT, bold: false, upright: false }
    }

    pub fn left(room: i32) -> Self {
        Self::new(HPos::Left, room)
    }

    pub fn centre(room: i32) -> Self {
        Self::new(HPos::Center, room)
    }

    pub fn right(room: i32) -> Self {
        Self::new(HPos::Right, room)
    }

    pub fn colour(self, colour: Colour) -> Self {
        Self { colour, ..self }
    }

    pub fn muted(self) -> Self {
        self.colour(Colour::MUTED)
    }

    /// Turns the text so that it reads from the bottom up.
    pub fn upright(self) -> Self {
        Self { upright: true, ..self }
    }
}

/// What every plot has at its head.
pub struct Heading {
    pub name: String,
    pub title: String,
    /// How to read the plot, in one line.
    pub caption: String,
}

impl Heading {
    pub fn new(name: impl Into<String>, title: impl Into<String>, caption: impl Into<String>) -> Self {
        Self { name: name.into(), title: title.into(), caption: caption.into() }
    }

    /// Draws the heading, and lets `body` draw what is below [`TOP`].
    pub fn draw(self, height: i32, body: impl FnOnce(&Canvas)) -> Plot {
        let mut svg = String::new();
        {
            let canvas = Canvas(SVGBackend::with_string(&mut svg, (WIDTH as u32, height as u32)).into_drawing_area());
            let line = TextLayout::left(WIDTH - 2 * EDGE);
            canvas.block((0, 0), (WIDTH, height), Colour::PAPER, 1.0);
            canvas.text(&self.title, (EDGE, 20), TextLayout { bold: true, room: line.room * 9 / 10, ..line });
            canvas.text(&self.caption, (EDGE, 39), line.muted());
            body(&canvas);
        }
        Plot { name: self.name, title: self.title, height, shapes: shapes(&svg) }
    }
}

/// What is inside the root element, less the attributes that the root or a default supplies: a third of the bytes.
fn shapes(svg: &str) -> String {
    const DEFAULTS: [&str; 4] =
        [r#" opacity="1""#, r#" stroke="none""#, r#" font-family="sans-serif""#, r#" font-size="1""#];
    let inside = svg.split_once('>').and_then(|(_, rest)| rest.rsplit_once("</svg>")).map_or("", |(inside, _)| inside);
    let mut kept = String::with_capacity(inside.len());
    for line in inside.lines() {
        // Users' text cannot match: plotters has escaped its quotes.
        let mut rest = line;
        while let Some(space) = rest.find(' ') {
            let (before, from) = rest.split_at(space);
            kept.push_str(before);
            rest = DEFAULTS.iter().find_map(|default| from.strip_prefix(default)).unwrap_or_else(|| {
                kept.push(' ');
                &from[1..]
            });
        }
        kept.push_str(rest);
    }
    kept
}

pub struct Canvas<'a>(DrawingArea<SVGBackend<'a>, Shift>);

impl<'a> Canvas<'a> {
    fn add<E: Drawable<SVGBackend<'a>>>(&self, element: E)
    where
        for<'e> &'e E: PointCollection<'e, Pixel>,
    {
        // The backend fails only on writing a file, and this one fills a string.
        let _ = self.0.draw(&element);
    }

    /// One line, centred on `at` from top to bottom, and shortened to the label's room.
    pub fn text(&self, words: &str, at: Pixel, label: TextLayout) {
        let words = text::fit(words, hundredths(label.room), advance);
        let weight = if label.bold { FontStyle::Bold } else { FontStyle::Normal };
        let turn = if label.upright { FontTransform::Rotate270 } else { FontTransform::None };
        // The real font size is set once, on the `<svg>` element. Plotters divides this size by 1.24 and so writes a
        // size of 1, which `shapes` then removes.
        let font = FontDesc::new(FontFamily::SansSerif, 1.24, weight).transform(turn);
        self.add(Text::new(words, at, font.color(&label.colour.rgb()).pos(Pos::new(label.anchor, VPos::Center))));
    }

    pub fn line(&self, points: impl Into<Vec<Pixel>>, colour: Colour, thickness: u32) {
        self.add(PathElement::new(points, colour.rgb().stroke_width(thickness)));
    }

    pub fn block(&self, from: Pixel, to: Pixel, colour: Colour, opacity: f64) {
        self.add(Rectangle::new([from, to], paint(colour, opacity)));
    }

    pub fn dot(&self, at: Pixel, radius: i32, colour: Colour, opacity: f64) {
        self.add(Circle::new(at, radius, paint(colour, opacity)));
    }

    pub fn area(&self, outline: Vec<Pixel>, colour: Colour, opacity: f64) {
        self.add(Polygon::new(outline, paint(colour, opacity)));
    }
}

fn paint(colour: Colour, opacity: f64) -> ShapeStyle {
    colour.rgb().mix((opacity * 100.0).round() / 100.0).filled()
}
