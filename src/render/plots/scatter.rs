//! Named points, with kappa upward and any other figure across.

use super::{
    Plot, WIDTH,
    axis::{Axes, AxisRange},
    canvas::{Canvas, EDGE, Heading, Pixel, TEXT_SIZE, TextLayout, fit_apart, measure},
    palette::Colour,
};

const HEIGHT: i32 = 320;
/// The pixels between a dot and its name.
const GAP: i32 = 9;

pub struct ScatterPoint {
    pub at: (f64, f64),
    /// The bounds of its `y`, if it has any.
    pub bounds: Option<[f64; 2]>,
    /// It is left out if empty, or if there is no room for it.
    pub name: String,
    pub colour: Colour,
}

pub struct ScatterPlot<'a> {
    pub heading: Heading,
    pub x: (AxisRange, &'a str),
    pub y_name: &'a str,
    /// The kappa to rule across. The axis runs from a little under it, or the lowest point, up to 1.
    pub threshold: f64,
    /// Those that come first have the first choice of a place for their name.
    pub points: Vec<ScatterPoint>,
}

impl ScatterPlot<'_> {
    pub fn draw(self) -> Plot {
        let Self { heading, x, y_name, threshold, mut points } = self;
        let names = fit_apart(&Vec::from_iter(points.iter().map(|point| &point.name)), WIDTH / 3);
        points.iter_mut().zip(names).for_each(|(point, name)| point.name = name);
        let heights = points.iter().flat_map(|point| point.bounds.unwrap_or([point.at.1; 2]));
        let y = AxisRange::holding(heights.chain([threshold - 0.1, 1.0]));
        heading.draw(HEIGHT, |canvas| {
            let axes = Axes::draw(canvas, HEIGHT, (&x.0, x.1), (&y, y_name));
            let level = axes.y.pixel(threshold);
            canvas.line([(axes.x.start, level), (axes.x.end, level)], Colour::TEXT, 1);
            for point in points.iter().rev() {
                if let Some(bounds) = point.bounds {
                    canvas.line(bounds.map(|bound| axes.pixel((point.at.0, bound))), point.colour, 2);
                }
                canvas.dot(axes.pixel(point.at), 5, point.colour, 1.0);
            }
            let square = |(x, y): Pixel| TakenSpace { left: x - 4, right: x + 4, middle: y };
            let mut taken: Vec<_> = points.iter().map(|point| square(axes.pixel(point.at))).collect();
            for point in points.iter().filter(|point| !point.name.is_empty()) {
                write_name(canvas, point, axes.pixel(point.at), axes.x.start, &mut taken);
            }
        })
    }
}

/// A stretch of one line of text, in pixels, that a dot or a name covers.
struct TakenSpace {
    left: i32,
    right: i32,
    middle: i32,
}

/// Writes the point's name in the first free place beside it, or a little above or below that.
fn write_name(canvas: &Canvas, point: &ScatterPoint, (x, y): Pixel, left_edge: i32, taken: &mut Vec<TakenSpace>) {
    let width = measure(&point.name).min(WIDTH / 3);
    let beside = |middle| [x + GAP, x - GAP - width].map(|left| TakenSpace { left, right: left + width, middle });
    let is_free = |place: &TakenSpace| {
        let touches = |other: &TakenSpace| {
            (other.middle - place.middle).abs() < TEXT_SIZE && other.left < place.right && place.left < other.right
        };
        place.left >= left_edge && place.right <= WIDTH - EDGE && !taken.iter().any(touches)
    };
    if let Some(place) = [y, y - TEXT_SIZE, y + TEXT_SIZE].into_iter().flat_map(beside).find(is_free) {
        let (at, layout) = if place.left > x {
            (place.left, TextLayout::left(width))
        } else {
            (place.right, TextLayout::right(width))
        };
        canvas.text(&point.name, (at, place.middle), layout.colour(point.colour));
        taken.push(place);
    }
}
