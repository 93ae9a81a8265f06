//! Every reviewer at a glance: its verdict, and what it did in plain counts.

use super::{Badge, PageBlock, PageData, PageTable, Section, Shown, TableCell, cells};
use crate::{
    render::{order, words},
    report::{Trust, Verdict},
    stats::Estimate,
};

/// The most rows that a terminal shows.
const MOST_LINES: usize = 14;

pub(super) fn section(data: &PageData) -> Option<Section> {
    let PageData { report, cells, shown } = data;
    if cells.is_empty() {
        return Some(Section::new("reviewers", "Reviewers", [PageBlock::text("No reviewer has a rating to check.")]));
    }
    // With one reviewer, its step is the run's, which stands above the table. A blocker's step comes before any other.
    let has_steps = report.gated().count() > 1 && report.blocker().is_none();
    let row = |cell: &&Trust| {
        let step = match cell.verdict {
            _ if !has_steps || !cell.gated => "",
            Verdict::Pass if cell.next_step.is_empty() => "Rely on it, and keep labelling a few items.",
            _ => &cell.next_step,
        };
        let [verdict, name, caught, false_alarms, beside, kappa, used] = row(cell, cells);
        let dimension = TableCell::name(words::named(&cell.cell.dimension).unwrap_or_default());
        let name = TableCell { link: cells::anchor(data, &cell.cell), ..name };
        [verdict, name, dimension, caught, false_alarms, beside, kappa, used, TableCell::advice(step)]
    };
    let [verdict, name, caught, false_alarms, beside, _, used] = HEADS;
    let heads = [verdict, name, "Dimension", caught, false_alarms, beside, "Agreement (kappa)", used, "Next step"];
    let table = PageTable::new(heads, shown.iter().map(row));
    let rates = "A failure is an item that people failed, and a false alarm is a good item that the reviewer flagged. ";
    let gaps = "\"Off by\" is how far its score is from people's on average, on so many items. ";
    let legend = format!(
        "{}{}Kappa is agreement with people beyond chance: 0 is guessing, and 1 is perfect. The range is where it \
         plausibly lies, and a reviewer passes when the whole range clears the bar, which is the upright mark.",
        if cells.iter().any(|cell| cell.counts.is_some()) { rates } else { "" },
        if cells.iter().any(|cell| cell.counts.is_none() && cell.scores.mae.is_some()) { gaps } else { "" },
    );
    let blocks = [
        table.map(|table| PageBlock::Table(PageTable { filtered: cells.len() > MOST_LINES, ..table })),
        PageBlock::cut(cells::MOST_CELLS, cells.len(), "rows, with the best of each verdict", "report.json"),
        PageBlock::note(legend),
    ];
    Some(Section::new("reviewers", "Reviewers", blocks))
}

/// The same rows for a terminal, as a table for each dimension. `words` gives what is said under a row.
pub(super) fn lines(all: &[Trust], words: impl Fn(&Trust) -> String) -> Section {
    let cells = order::cells(all);
    // Where the rows do not all fit, a few stray versions of one of many reviewers would only confuse.
    let in_use = cells.iter().filter(|cell| cell.gated).count();
    let most = if cells.len() > MOST_LINES && in_use > 1 { in_use.min(MOST_LINES) } else { MOST_LINES };
    let shown = order::in_turns(&cells, most);
    let table = |cells_of_one: &[&Trust]| {
        let [verdict, name, caught, false_alarms, beside, kappa, used] = HEADS;
        let name = words::named(&cells_of_one[0].cell.dimension).unwrap_or(name);
        let row = |cell: &&Trust| {
            let [verdict, name, caught, false_alarms, beside, kappa, used] = row(cell, &cells);
            [verdict, name, caught, false_alarms, beside, kappa, used, TableCell::advice(&words(cell))]
        };
        PageBlock::table([verdict, name, caught, false_alarms, beside, kappa, used, ""], cells_of_one.iter().map(row))
    };
    let tables = shown.chunk_by(|a, b| a.cell.dimension == b.cell.dimension).map(table);
    let cut = PageBlock::cut(most, cells.len(), "rows, with the best of each verdict", "the report");
    Section::new("reviewers", "Reviewers", tables.chain([cut]))
}

impl Shown for Vec<Trust> {
    fn section(&self) -> Option<Section> {
        let words = |cell: &Trust| crate::words::sentences([&cell.why, &cell.next_step]);
        Some(lines(self, |cell| if cell.current { words(cell) } else { String::new() }))
    }
}

const HEADS: [&str; 7] =
    ["Verdict", "Reviewer", "Failures caught", "False alarms", "Beside people", "Kappa", "Labels used"];

fn row(cell: &Trust, all: &[&Trust]) -> [TableCell; 7] {
    let verdict = if cell.current { Badge::verdict(cell.verdict) } else { Badge::plain("earlier") };
    let rate = |part: Option<(f64, f64)>, rate: &Option<Estimate>, bar| {
        let Some(((part, whole), rate)) = part.zip(rate.as_ref()) else { return TableCell::default() };
        let weighed = rate.value().filter(|_| cell.is_weighed());
        let weighed = weighed.map_or(String::new(), |share| format!(" ({} weighed)", words::percent(share)));
        TableCell::shown(words::share(part, whole) + &weighed, rate.value()).with_meter(rate, bar)
    };
    let (required, items) = (cell.required, words::count(cell.n));
    let beside = match (cell.scores.mae, cell.accuracy.value()) {
        _ if cell.counts.is_some() => TableCell::default(),
        (Some(gap), _) => TableCell::shown(format!("off by {} on {items}", words::figure(gap)), Some(gap)),
        (_, Some(same)) if cell.is_weighed() => {
            TableCell::shown(format!("same on {}", words::percent(same)), Some(same))
        }
        (_, same) => {
            TableCell::figure(same, |same| format!("same on {}", words::share(same * cell.n as f64, cell.n as f64)))
        }
    };
    let used = TableCell::shown(words::share(cell.n as f64, cell.labelled() as f64), Some(cell.n as f64));
    [
        TableCell::badge(verdict),
        TableCell::name(&name(cell, all)),
        rate(cell.counts.map(|it| (it.caught, it.failures)), &cell.caught, required.min_caught),
        rate(cell.counts.map(|it| (it.false_alarms, it.good)), &cell.false_alarms, required.max_false_alarms),
        beside,
        TableCell::estimate(&cell.kappa, words::kappa_of(cell)).with_meter(&cell.kappa, required.min_kappa),
        if all.iter().any(|it| it.cell.dimension == cell.cell.dimension && it.labelled() > it.n) {
            used
        } else {
            TableCell::default()
        },
    ]
}

/// The reviewer and its version, with whatever sets the row apart.
fn name(cell: &Trust, all: &[&Trust]) -> String {
    let is_version = |other: &&&Trust| {
        (&other.cell.reviewer, &other.cell.dimension) == (&cell.cell.reviewer, &cell.cell.dimension)
            && other.kappa.value().is_some()
    };
    let versions = || all.iter().filter(is_version);
    let best = versions().max_by_key(|it| order::merit(it)).filter(|_| versions().count() > 1);
    let remarks = [
        best.filter(|best| best.cell == cell.cell).map(|_| "best"),
        (!cell.current && cell.verdict == Verdict::Pass).then_some("passed"),
        words::ungated(cell).filter(|_| cell.current),
        cell.scope.as_deref(),
    ];
    let remarks = Vec::from_iter(remarks.into_iter().flatten()).join(", ");
    let name = cell.cell.versioned();
    if remarks.is_empty() { name } else { format!("{name} ({remarks})") }
}
