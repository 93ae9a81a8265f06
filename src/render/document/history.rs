//! This run beside earlier ones.

use std::collections::HashMap;

use super::{PageBlock, PageData, Section};
use crate::{
    render::{order, plots, words},
    report::Decision,
};

const MOST_CHANGES: usize = 30;
const MOST_PLOTS: usize = 8;
const MOST_MONTHS: usize = 4;

pub(super) fn section(PageData { report, cells, .. }: &PageData) -> Option<Section> {
    let history = report.history.as_ref()?;
    let changes = history.since_last_run.as_ref().map_or(&[][..], |since| &since.changes);

    let places: HashMap<_, _> = cells.iter().enumerate().map(|(place, cell)| (&cell.cell, place)).collect();
    let mut series: Vec<_> = history.series.iter().filter(|series| series.points.len() > 1).collect();
    series.sort_by_key(|series| places.get(&series.cell).copied().unwrap_or(usize::MAX));
    let mut months = Vec::from_iter(&history.months);
    months.sort_by_key(|month| places.get(&month.cell).copied().unwrap_or(usize::MAX));
    let plot = |(number, series)| plots::run::kappa_over_time(series, &history.runs, report.policy.min_kappa, number);

    let baseline = |Decision { by, at, reason, run_as_of }: &Decision| {
        let [at, run_as_of] = [at, run_as_of].map(|instant| words::moment(instant));
        format!("The baseline is the run of {run_as_of}, accepted by {by} at {at}: {reason}")
    };
    let baseline = history.baseline.as_ref().map_or("No baseline has been accepted.".into(), baseline);
    let blocks = [
        PageBlock::text(words::since_last_run(history)),
        PageBlock::list(order::head(changes, MOST_CHANGES)),
        PageBlock::cut(MOST_CHANGES, changes.len(), "changes", "report.json"),
        PageBlock::plots(
            months.iter().zip(1..=MOST_MONTHS).flat_map(|(month, number)| plots::month::plots(month, number)),
        ),
        PageBlock::cut(MOST_MONTHS, months.len(), "months, worst first", "report.json"),
        PageBlock::plots((1..=MOST_PLOTS).zip(series.iter().copied()).filter_map(plot)),
        PageBlock::cut(MOST_PLOTS, series.len(), "checks over time, worst first", "report.json"),
        PageBlock::note(format!("{} on record. {baseline}", words::counted(history.runs.len(), "run"))),
    ];
    Some(Section::new("history", "Since the last run", blocks))
}
