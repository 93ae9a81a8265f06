//! One figure over rounds or days.

use jiff::civil::Date;

use super::{
    Plot,
    axis::{Axes, AxisRange},
    canvas::Heading,
    palette::Colour,
};

const HEIGHT: i32 = 280;
/// About one point for every two pixels. More cannot be seen.
const MOST_POINTS: usize = 200;
/// Up to this many points each get a dot.
const MOST_DOTS: usize = 40;

pub struct LinePlot<'a> {
    pub heading: Heading,
    pub x: (AxisRange, &'a str),
    pub y: (AxisRange, &'a str),
    pub points: Vec<(f64, f64)>,
    pub colour: Colour,
    /// The bounds at each point, if there are any.
    pub band: Vec<[f64; 2]>,
    /// A value of `y` to rule across.
    pub y_marker: Option<f64>,
    /// A value of `x` to rule down.
    pub x_marker: Option<f64>,
}

impl LinePlot<'_> {
    pub fn draw(self) -> Plot {
        let Self { heading, x, y, points, colour, band, y_marker, x_marker } = self;
        // Counted from the end, so that the latest point is always drawn.
        let kept: Vec<_> = (0..points.len()).rev().step_by(points.len().div_ceil(MOST_POINTS).max(1)).collect();
        heading.draw(HEIGHT, |canvas| {
            let axes = Axes::draw(canvas, HEIGHT, (&x.0, x.1), (&y.0, y.1));
            let bound = |side: usize| {
                let (axes, points, band) = (&axes, &points, &band);
                kept.iter().filter_map(move |&at| Some(axes.pixel((points[at].0, band.get(at)?[side]))))
            };
            if !band.is_empty() {
                canvas.area(bound(0).chain(bound(1).rev()).collect(), colour, 0.18);
            }
            if let Some(y) = y_marker.map(|value| axes.y.pixel(value)) {
                canvas.line([(axes.x.start, y), (axes.x.end, y)], Colour::TEXT, 1);
            }
            if let Some(x) = x_marker.map(|value| axes.x.pixel(value)) {
                canvas.line([(x, axes.y.start), (x, axes.y.end)], Colour::TEXT, 1);
            }
            let path: Vec<_> = kept.iter().map(|&at| axes.pixel(points[at])).collect();
            for &point in path.iter().take(if path.len() <= MOST_DOTS { MOST_DOTS } else { 1 }) {
                canvas.dot(point, 3, colour, 1.0);
            }
            canvas.line(path, colour, 2);
        })
    }
}

const EPOCH: Date = Date::constant(1970, 1, 1);

/// The days since 1970 of an ISO 8601 date, or of an instant with its fraction of a day.
pub fn day_number(date: &str) -> Option<f64> {
    let seconds = match date.parse::<jiff::Timestamp>() {
        Ok(instant) => instant.as_second(),
        Err(_) => date.parse::<Date>().ok()?.duration_since(EPOCH).as_secs(),
    };
    Some(seconds as f64 / 86_400.0)
}

/// An axis of dates that holds the day numbers.
pub fn calendar(days: impl Iterator<Item = f64> + Clone) -> AxisRange {
    let low = days.clone().reduce(f64::min).unwrap_or(0.0).floor();
    let high = days.reduce(f64::max).unwrap_or(0.0).ceil().max(low + 1.0);
    let tick = |day: i64| {
        let date = EPOCH.checked_add(jiff::SignedDuration::from_hours(day * 24)).ok()?;
        Some((day as f64, date.to_string()))
    };
    let step = ((high - low) / 3.0).floor().max(1.0) as usize;
    AxisRange { low, high, ticks: (low as i64..=high as i64).step_by(step).filter_map(tick).collect() }
}
