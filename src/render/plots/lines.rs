//! One figure over rounds or days.

use jiff::civil::Date;

use super::{
    Plot,
    axis::{Frame, Scale},
    canvas::Heading,
    palette::Ink,
};

const HEIGHT: i32 = 280;
/// About one point for every two pixels. More cannot be seen.
const MOST_POINTS: usize = 200;
/// Up to this many points each get a dot.
const MOST_DOTS: usize = 40;

pub struct Lines<'a> {
    pub heading: Heading,
    pub x: (Scale, &'a str),
    pub y: (Scale, &'a str),
    pub points: Vec<(f64, f64)>,
    pub ink: Ink,
    /// The bounds at each point, if there are any.
    pub band: Vec<[f64; 2]>,
    /// A value of `y` to rule across.
    pub level: Option<f64>,
    /// A value of `x` to rule down.
    pub moment: Option<f64>,
}

impl Lines<'_> {
    pub fn draw(self) -> Plot {
        let Self { heading, x, y, points, ink, band, level, moment } = self;
        // Counted from the end, so that the latest point is always drawn.
        let kept: Vec<_> = (0..points.len()).rev().step_by(points.len().div_ceil(MOST_POINTS).max(1)).collect();
        heading.draw(HEIGHT, |canvas| {
            let frame = Frame::draw(canvas, HEIGHT, (&x.0, x.1), (&y.0, y.1));
            let bound = |side: usize| {
                let (frame, points, band) = (&frame, &points, &band);
                kept.iter().filter_map(move |&at| Some(frame.pixel((points[at].0, band.get(at)?[side]))))
            };
            if !band.is_empty() {
                canvas.area(bound(0).chain(bound(1).rev()).collect(), ink, 0.18);
            }
            if let Some(y) = level.map(|level| frame.y.pixel(level)) {
                canvas.line([(frame.x.start, y), (frame.x.end, y)], Ink::TEXT, 1);
            }
            if let Some(x) = moment.map(|moment| frame.x.pixel(moment)) {
                canvas.line([(x, frame.y.start), (x, frame.y.end)], Ink::TEXT, 1);
            }
            let path: Vec<_> = kept.iter().map(|&at| frame.pixel(points[at])).collect();
            for &point in path.iter().take(if path.len() <= MOST_DOTS { MOST_DOTS } else { 1 }) {
                canvas.dot(point, 3, ink, 1.0);
            }
            canvas.line(path, ink, 2);
        })
    }
}

const EPOCH: Date = Date::constant(1970, 1, 1);

/// The days since 1970 of an ISO 8601 date, or of an instant with its fraction of a day.
pub fn day_number(moment: &str) -> Option<f64> {
    let seconds = match moment.parse::<jiff::Timestamp>() {
        Ok(instant) => instant.as_second(),
        Err(_) => moment.parse::<Date>().ok()?.duration_since(EPOCH).as_secs(),
    };
    Some(seconds as f64 / 86_400.0)
}

/// An axis of dates that holds the day numbers.
pub fn calendar(days: impl Iterator<Item = f64> + Clone) -> Scale {
    let low = days.clone().reduce(f64::min).unwrap_or(0.0).floor();
    let high = days.reduce(f64::max).unwrap_or(0.0).ceil().max(low + 1.0);
    let tick = |day: i64| {
        let date = EPOCH.checked_add(jiff::SignedDuration::from_hours(day * 24)).ok()?;
        Some((day as f64, date.to_string()))
    };
    let step = ((high - low) / 3.0).floor().max(1.0) as usize;
    Scale { low, high, ticks: (low as i64..=high as i64).step_by(step).filter_map(tick).collect() }
}
