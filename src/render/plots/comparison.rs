//! Plots that set cells beside one another.

use std::collections::BTreeMap;

use super::{
    Plot,
    canvas::Heading,
    forest::{ForestPlot, ForestRow},
    grid::{Heatmap, HeatmapSquare},
    palette::Colour,
};
use crate::{
    render::{order, words},
    report::{Agreement, Drift, Trust},
};

/// Kappa with its bounds, against the bar of each cell that is held to one.
pub fn kappa(cells: &[&Trust]) -> Vec<Plot> {
    let bar = cells.first().and_then(|cell| cell.required.min_kappa);
    let shared_bar = bar.filter(|_| cells.iter().all(|cell| cell.required.min_kappa == bar));
    let row = |cell: &&Trust| ForestRow {
        name: words::cell(cell),
        annotation: format!("{} {}", words::optional(cell.kappa.value(), words::kappa_of(cell)), cell.verdict),
        interval: cell.kappa.interval(),
        thresholds: cell.required.min_kappa.into_iter().collect(),
        colour: Colour::of(cell.verdict),
    };
    let caption = shared_bar.map_or(String::new(), |bar| format!(" The shaded zone starts at {}.", words::figure(bar)));
    let caption = format!("The line is the plausible range.{caption}");
    ForestPlot {
        heading: Heading::new("kappa", "Agreement with people", caption),
        axis: "Kappa (0 is chance, 1 is perfect)",
        good_range: shared_bar.map(|bar| [bar, 1.0]),
        span: &[0.0, 1.0],
        rows: cells.iter().map(row).collect(),
    }
    .draw()
}

/// Each shift against its margin. The comparisons have to be on one scale.
pub fn drift(comparisons: &[&Drift], number: usize) -> Vec<Plot> {
    let Some(&&Drift { margin, ref shift_label, .. }) = comparisons.first() else { return Vec::new() };
    let row = |drift: &&Drift| ForestRow {
        name: words::comparison(drift),
        annotation: format!(
            "{} {}",
            words::optional(drift.shift.value(), words::signed),
            words::drift_outcome(drift).0
        ),
        interval: drift.shift.interval(),
        thresholds: vec![-margin, margin],
        // A shift is neither good nor bad, and a status also rests on what the plot does not show.
        colour: Colour::ACCENT,
    };
    let (what, axis) = match shift_label {
        Some(_) => ("labels", "Change in the label's share, new minus old"),
        None => ("scores", "Change in the mean score, new minus old"),
    };
    let caption = format!("A shift inside the shaded ±{} is too small to matter.", words::trimmed(margin, 3));
    let heading = Heading::new(format!("drift-{number}"), format!("How the rubric moved the {what}"), caption);
    ForestPlot {
        heading,
        axis,
        good_range: Some([-margin, margin]),
        span: &[],
        rows: comparisons.iter().map(row).collect(),
    }
    .draw()
}

/// Kappa between each two reviewers. Of many reviewers, those in the pairs that agree least.
pub fn agreement(panel: &Agreement, min_kappa: f64, number: usize) -> Option<Plot> {
    const MOST_REVIEWERS: usize = 8;
    let mut pairs: Vec<_> =
        panel.pairs.iter().filter_map(|pair| Some((&pair.a, &pair.b, pair.kappa.value()?))).collect();
    pairs.sort_by_key(|pair| order::key(Some(pair.2)));
    let mut names = order::grouped(pairs.iter().flat_map(|pair| [pair.0, pair.1]), |name| *name);
    let caption = match names.len() {
        0 => return None,
        1..=MOST_REVIEWERS => format!("Kappa for each pair. Those under {} are red.", words::figure(min_kappa)),
        all => format!("Kappa for the {MOST_REVIEWERS} of {} reviewers that differ most.", words::count(all)),
    };
    names.truncate(MOST_REVIEWERS);
    let mut names: Vec<String> = names.iter().map(|mentions| mentions[0].clone()).collect();
    names.sort();
    let place = |name| names.binary_search(name).ok();
    let kappas: BTreeMap<_, _> =
        pairs.iter().filter_map(|&(a, b, kappa)| Some(((place(a)?, place(b)?), kappa))).collect();

    let title = format!("Between reviewers: {}", words::rubric(&panel.dimension, &panel.rubric_version));
    let heading = Heading::new(format!("agreement-{number}"), title, caption);
    Some(Heatmap { heading, names: &names, down: "One reviewer", across: "The other reviewer" }.draw(|a, b| {
        let kappa = *kappas.get(&(a, b)).or(kappas.get(&(b, a)))?;
        let colour = if kappa < min_kappa { Colour::BAD } else { Colour::ACCENT };
        Some(HeatmapSquare { annotation: words::figure(kappa), colour, strength: (kappa - min_kappa).abs() * 1.5 })
    }))
}
