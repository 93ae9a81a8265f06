//! Plots of the run as a whole: its gold, its loops and its history.

use super::{
    Plot,
    axis::AxisRange,
    bars::{self, ShareBar},
    canvas::Heading,
    lines::{self, LinePlot},
    palette::Colour,
};
use crate::{
    render::words,
    report::{Convergence, Gold, LoopState, Night, Series, Window},
};

/// Who wrote the gold: the largest sources, and whether each counts.
pub fn gold(gold: &Gold) -> Option<Plot> {
    const MOST_SOURCES: usize = 8;
    let mut sources: Vec<_> = gold.by_source.iter().map(|(name, &rows)| (name, rows)).collect();
    sources.sort_by_key(|&(_, rows)| std::cmp::Reverse(rows));
    sources.truncate(MOST_SOURCES);

    let bar = |name: &str, rows: u64, human: bool| ShareBar {
        name: name.into(),
        share: rows as f64 / gold.rows as f64,
        annotation: format!("{} {}", words::count(rows), if human { "human" } else { "left out" }),
        colour: if human { Colour::GOOD } else { Colour::BAD },
    };
    let (mut bars, mut human, mut machine) = (Vec::new(), gold.human, gold.machine);
    for (name, rows) in sources {
        let is_human = gold.human_sources.contains(name);
        let left = if is_human { &mut human } else { &mut machine };
        if *left >= rows {
            *left -= rows;
            bars.push(bar(name, rows, is_human));
        }
    }
    let people = if human == gold.human { "people" } else { "other people" };
    let rest = [(people, human, true), ("other sources", machine, false), ("no source", gold.unknown, false)];
    bars.extend(rest.into_iter().filter(|part| part.1 > 0).map(|(name, rows, human)| bar(name, rows, human)));
    let heading = Heading::new("gold", "Who wrote the gold", "Only rows by people are used to judge a reviewer.");
    (gold.rows > 0).then(|| bars::draw(heading, "Share of the gold rows", &bars))
}

/// How many loops are in each state.
pub fn loop_states(section: &Convergence) -> Plot {
    let bar = |(state, loops): (LoopState, u64)| ShareBar {
        name: words::loop_state(state).into(),
        share: loops as f64 / section.loops as f64,
        annotation: words::count(loops),
        colour: Colour::of(state.verdict()),
    };
    let heading =
        Heading::new("convergence", "Where the loops stand", "An exhausted loop used up its rounds unsettled.");
    bars::draw(heading, "Share of the loops", &words::loop_counts(section).map(bar))
}

/// One loop's score, round by round.
pub fn one_loop(window: &Window) -> Plot {
    let state = words::loop_state(window.state);
    let points: Vec<_> = window.scores.iter().map(|&(round, score)| (round as f64, score)).collect();
    let title = format!("One {state} loop: {}", window.item);
    let rubric = words::rubric(&window.dimension, &window.rubric_version);
    let caption = match window.converged_at {
        Some(round) => format!("{rubric}. It first settled at round {round}, the upright line."),
        None => format!("{rubric}. It has never settled."),
    };
    // Room to each side, or a settled loop would look as wild as any other.
    let margin = window.threshold.sqrt();
    LinePlot {
        heading: Heading::new(format!("loop-{state}"), title, caption),
        x: (AxisRange::whole(points.iter().map(|point| point.0)), "Round"),
        y: (AxisRange::holding(points.iter().flat_map(|point| [point.1 - margin, point.1 + margin])), "Mean score"),
        points,
        colour: Colour::of(window.state.verdict()),
        band: Vec::new(),
        y_marker: None,
        x_marker: window.converged_at.map(|round| round as f64),
    }
    .draw()
}

/// One cell's kappa over the recorded runs, if it has two or more.
pub fn kappa_over_time(series: &Series, runs: &[Night], min_kappa: f64, number: usize) -> Option<Plot> {
    let dated = |point: &crate::report::Point| {
        Some(((lines::day_number(&runs.get(point.run)?.as_of)?, point.kappa), [point.low, point.high]))
    };
    let (points, band): (Vec<_>, Vec<_>) = series.points.iter().filter_map(dated).unzip();
    let caption = format!("The band is the plausible range. The level line is {}.", words::figure(min_kappa));
    (points.len() > 1).then(|| {
        LinePlot {
            heading: Heading::new(format!("history-{number}"), format!("Over time: {}", series.cell), caption),
            x: (lines::calendar(points.iter().map(|point| point.0)), "Day of the run (UTC)"),
            y: (AxisRange::holding(band.iter().flatten().copied().chain([0.0, 1.0])), "Kappa"),
            points,
            colour: Colour::ACCENT,
            band,
            y_marker: Some(min_kappa),
            x_marker: None,
        }
        .draw()
    })
}
