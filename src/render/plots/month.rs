//! One reviewer's month: its work, and its errors.

use super::{
    Plot,
    axis::{Axes, AxisRange},
    canvas::{Canvas, EDGE, Heading, TextLayout, measure},
    lines::{calendar, day_number},
    palette::Colour,
};
use crate::report::{ErrorCounts, MarkKind, Month, MonthDay};

const HEIGHT: i32 = 300;
const LEGEND_HEIGHT: i32 = 22;

/// A day has too few labels for a rate of its own, so each point pools this many days.
const POOLED_DAYS: f64 = 7.0;

/// The two plots of a month. The second needs a scale on which some rating means a failure.
pub fn plots(month: &Month, number: usize) -> impl Iterator<Item = Plot> + use<> {
    let days: Vec<_> = month.days.iter().filter_map(|it| Some((day_number(&it.day)?, it))).collect();
    let has_rates = days.iter().any(|(_, day)| day.reviewer_pass_rate.is_some());
    let plots = [
        (days.len() > 1).then(|| work(month, &days, number)),
        (days.len() > 1 && has_rates).then(|| rates(month, &days, number)),
    ];
    plots.into_iter().flatten()
}

fn work(month: &Month, days: &[(f64, &MonthDay)], number: usize) -> Plot {
    let heading = Heading::new(
        format!("month-{number}-work"),
        format!("The month: {}", month.cell),
        "The items rated each day, and the labels that people gave.",
    );
    let heights = days.iter().map(|(_, day)| (day.ratings + day.errors).max(day.labels) as f64);
    let legend = [("rated", Colour::ACCENT), ("errored", Colour::BAD), ("labels", Colour::TEXT)];
    draw(heading, month, days, (&AxisRange::whole(heights.chain([0.0])), "Items"), &legend, |canvas, axes| {
        for &(start, day) in days {
            let bar = |from: u64, to: u64, colour, opacity| {
                if to > from {
                    canvas.block(
                        axes.pixel((start + 0.1, to as f64)),
                        axes.pixel((start + 0.9, from as f64)),
                        colour,
                        opacity,
                    );
                }
            };
            bar(0, day.ratings, Colour::ACCENT, 0.6);
            bar(day.ratings, day.ratings + day.errors, Colour::BAD, 1.0);
            bar(0, day.labels, Colour::TEXT, 1.0);
        }
    })
}

fn rates(month: &Month, days: &[(f64, &MonthDay)], number: usize) -> Plot {
    let caption = "Each rate of errors pools a week's labels, back to the last change.";
    let heading = Heading::new(format!("month-{number}-rates"), format!("Its errors: {}", month.cell), caption);
    let changes = month.marks.iter().filter(|mark| mark.kind != MarkKind::Baseline);
    let changes: Vec<_> = changes.filter_map(|mark| day_number(&mark.day)).collect();
    let pooled = |end: f64, part: fn(&ErrorCounts) -> [f64; 2]| {
        let start = changes.iter().copied().filter(|&day| day <= end).fold(end + 1.0 - POOLED_DAYS, f64::max);
        let counts =
            days.iter().filter(|(day, _)| (start..=end).contains(day)).filter_map(|(_, day)| day.counts.as_ref());
        let [errors, items] = counts.map(part).fold([0.0; 2], |sum, day| [sum[0] + day[0], sum[1] + day[1]]);
        (items > 0.0).then(|| errors / items)
    };
    let legend = [
        ("missed", Colour::BAD),
        ("false alarms", Colour::UNSURE),
        ("it passed", Colour::MUTED),
        ("people would pass", Colour::GOOD),
    ];
    let figures = |&(number, day): &(f64, &MonthDay)| {
        let missed = pooled(number, |it| [it.failures - it.caught, it.failures]);
        [missed, pooled(number, |it| [it.false_alarms, it.good]), day.reviewer_pass_rate, day.people_pass_rate]
    };
    draw(heading, month, days, (&AxisRange::shares(), "Share"), &legend, |canvas, axes| {
        for (at, (_, colour)) in legend.iter().enumerate() {
            let points = days.iter().filter_map(|day| Some(axes.pixel((day.0 + 0.5, figures(day)[at]?))));
            canvas.line(Vec::from_iter(points), *colour, if *colour == Colour::MUTED { 1 } else { 2 });
        }
    })
}

/// Draws the axes, then `body`, the marks and the legend.
fn draw(
    heading: Heading,
    month: &Month,
    days: &[(f64, &MonthDay)],
    y: (&AxisRange, &str),
    legend: &[(&str, Colour)],
    body: impl FnOnce(&Canvas, &Axes),
) -> Plot {
    const LINE: i32 = 14;
    let marks: Vec<_> = month.marks.iter().filter_map(|mark| Some((day_number(&mark.day)?, mark))).collect();
    let x = calendar(days.iter().flat_map(|(day, _)| [*day, day + 1.0]).chain(marks.iter().map(|(day, _)| *day)));
    heading.draw(HEIGHT, |canvas| {
        let axes = Axes::draw(canvas, HEIGHT - LEGEND_HEIGHT, (&x, "Day (UTC)"), y);
        body(canvas, &axes);
        // The names go above the plot, and one that would touch the last goes a line lower.
        let (mut free_from, mut top) = (i32::MIN, 0);
        for (day, mark) in &marks {
            let colour = if mark.kind == MarkKind::Alarm { Colour::BAD } else { Colour::TEXT };
            let (at, width) = (axes.x.pixel(*day), measure(&mark.name).min(80) + 2);
            let left = (at + 3).min(axes.x.end + EDGE - width);
            top = if left < free_from { top + LINE } else { axes.y.end - LINE / 2 };
            free_from = left + width + 4;
            canvas.line([(at, axes.y.start), (at, axes.y.end)], colour, 1);
            canvas.text(&mark.name, (left, top), TextLayout::left(width).colour(colour));
        }
        let (mut left, middle) = (EDGE, HEIGHT - LEGEND_HEIGHT / 2 - 4);
        for &(name, colour) in legend {
            canvas.block((left, middle - 4), (left + 8, middle + 4), colour, 1.0);
            canvas.text(name, (left + 13, middle), TextLayout::left(measure(name) + 2));
            left += measure(name) + 28;
        }
    })
}
