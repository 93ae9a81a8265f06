//! The plots of `compare`, `estimate`, `route` and `agree`.

use super::{
    Plot,
    axis::AxisRange,
    canvas::Heading,
    forest::{ForestPlot, ForestRow},
    palette::Colour,
    scatter::{ScatterPlot, ScatterPoint},
};
use crate::{
    render::{order, words},
    report::{Comparison, HumanAgreement, Kind, RankedCell, Route, RoutePoint, SliceEstimate},
};

/// The most estimates, or points, in one plot.
const MOST_SHOWN: usize = 24;

/// Each difference in kappa against the margin.
pub fn differences(pairs: &[Comparison], margin: f64) -> Vec<Plot> {
    let row = |pair: &Comparison| ForestRow {
        name: words::pair(pair),
        annotation: format!(
            "{} {}",
            words::optional(pair.difference.value(), words::signed),
            words::outcome(pair.outcome)
        ),
        interval: pair.difference.interval(),
        thresholds: vec![-margin, margin],
        colour: Colour::of(pair.verdict),
    };
    let caption = format!("A difference inside the shaded ±{} is too small to matter.", words::trimmed(margin, 3));
    ForestPlot {
        heading: Heading::new("compare", "Is the new version better?", caption),
        axis: "Kappa with people, new minus old",
        good_range: Some([-margin, margin]),
        span: &[],
        rows: order::head(pairs, MOST_SHOWN).iter().map(row).collect(),
    }
    .draw()
}

/// Kappa against cost for the cells of one dimension, if two or more have a cost.
pub fn kappa_against_cost(cells: &[RankedCell], min_kappa: f64, number: usize) -> Option<Plot> {
    let point = |ranked: &RankedCell| {
        let (kappa, name) = (ranked.kappa.interval()?, ranked.cell.versioned());
        let (at, bounds) = ((ranked.cost?, kappa.value), Some([kappa.low, kappa.high]));
        Some(ScatterPoint { at, bounds, name, colour: Colour::of(ranked.verdict) })
    };
    let points: Vec<_> = cells.iter().filter_map(point).take(MOST_SHOWN).collect();
    let title = format!("Agreement against cost: {}", cells.first()?.cell.dimension);
    let caption = format!("Higher and further left is better. The level line is {}.", words::figure(min_kappa));
    let heading = Heading::new(format!("cost-{number}"), title, caption);
    let costs = AxisRange::holding(points.iter().map(|point| point.at.0).chain([0.0]));
    let x = (costs, "Mean cost of rating an item");
    (points.len() > 1)
        .then(|| ScatterPlot { heading, x, y_name: "Kappa with people", threshold: min_kappa, points }.draw())
}

/// People's figure for each slice of one cell, beside the reviewer's own.
pub fn estimates(slices: &[SliceEstimate], number: usize) -> Vec<Plot> {
    let Some(first) = slices.first() else { return Vec::new() };
    let row = |slice: &SliceEstimate| ForestRow {
        name: slice.slice_name().unwrap_or("all items".into()),
        annotation: slice.estimate.value().map_or("needs labels".into(), words::mean(slice.kind)),
        interval: slice.estimate.interval(),
        thresholds: vec![slice.raw],
        colour: if slice.estimate.value().is_some() { Colour::ACCENT } else { Colour::UNSURE },
    };
    let caption = "The dot is people's figure. The upright mark is the reviewer's own.";
    ForestPlot {
        heading: Heading::new(format!("estimate-{number}"), format!("Going by {}", first.cell), caption),
        axis: words::estimated(first.kind),
        good_range: None,
        span: if first.kind == Kind::PassFail { &[0.0, 1.0] } else { &[] },
        rows: order::head(slices, MOST_SHOWN).iter().map(row).collect(),
    }
    .draw()
}

/// Agreement against the share automated, for the route's rule and for the others that no rule beats on both.
pub fn tradeoff(route: &Route, min_kappa: f64, number: usize) -> Option<Plot> {
    let kappa = route.kappa.interval()?;
    let chosen = ScatterPoint {
        at: (route.automated, kappa.value),
        bounds: Some([kappa.low, kappa.high]),
        name: format!("{} {}", words::percent(route.automated), route.verdict),
        colour: Colour::of(route.verdict),
    };
    let other = |point: &RoutePoint| ScatterPoint {
        at: (point.automated, point.kappa),
        bounds: None,
        name: String::new(),
        colour: Colour::MUTED,
    };
    let others = route.tradeoff.iter().filter(|point| Some(&point.rule) != route.rule.as_ref()).map(other);
    let caption = format!("Grey dots are other rules, not certified. The level line is {}.", words::figure(min_kappa));
    let plot = ScatterPlot {
        heading: Heading::new(
            format!("route-{number}"),
            format!("Left to the reviewers: {}", route.dimension),
            caption,
        ),
        x: (AxisRange::shares(), "Share of the items left to the reviewers"),
        y_name: "Kappa with people on those",
        threshold: min_kappa,
        points: std::iter::once(chosen).chain(others).take(MOST_SHOWN).collect(),
    };
    Some(plot.draw())
}

/// The alpha among people on each dimension, against the threshold.
pub fn alphas(sections: &[HumanAgreement], min_kappa: f64) -> Vec<Plot> {
    let row = |section: &HumanAgreement| {
        let alpha = section.alpha.deciding();
        ForestRow {
            name: words::labelling(section),
            annotation: format!("{} {}", words::optional(alpha.value(), words::beside(min_kappa)), section.verdict),
            interval: alpha.interval(),
            thresholds: vec![min_kappa],
            colour: Colour::of(section.verdict),
        }
    };
    let caption = format!("The line is the plausible range. The shaded zone starts at {}.", words::figure(min_kappa));
    ForestPlot {
        heading: Heading::new("agree", "Agreement among people", caption),
        axis: "Alpha (0 is chance, 1 is perfect)",
        good_range: Some([min_kappa, 1.0]),
        span: &[0.0, 1.0],
        rows: order::head(sections, MOST_SHOWN).iter().map(row).collect(),
    }
    .draw()
}
