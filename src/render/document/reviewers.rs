//! Every cell at a glance.

use super::{Badge, Block, Entry, Section, Subject, Table, cells};
use crate::{
    render::{order, plots, words},
    report::Trust,
};

const MOST_ROWS: usize = 500;

pub(super) fn section(Subject { report, cells }: &Subject) -> Option<Section> {
    if cells.is_empty() {
        return Some(Section::new("reviewers", "Reviewers", [Block::text("No reviewer has a rating to check.")]));
    }
    let min_kappa = report.policy.min_kappa;
    let lead = format!(
        "Each check sets one reviewer's ratings beside people's on the same items. Kappa measures how well \
         they agree: 0 is no better than chance, 1 is perfect, and a reviewer needs {}.",
        words::figure(min_kappa)
    );

    let row = |(place, cell): (usize, &&Trust)| {
        [
            Entry::badge(Badge::verdict(cell.verdict)),
            Entry { link: cells::anchor(place), ..Entry::name(&cell.cell.reviewer) },
            Entry::name(words::named(&cell.cell.dimension).unwrap_or_default()),
            Entry::name(words::named(&cell.cell.rubric_version).unwrap_or_default()),
            Entry::estimate(&cell.kappa, words::beside(min_kappa)),
            Entry::figure(cell.accuracy.value(), words::percent),
            Entry::count(cell.n),
            Entry::prose(&words::reasons(cell)),
        ]
    };
    let heads = ["Verdict", "Reviewer", "Dimension", "Version", "Kappa (range)", "Same rating", "Items", "Why"];
    let table = Table::new(heads, order::head(cells, MOST_ROWS).iter().enumerate().map(row));
    let blocks = [
        Block::text(lead),
        table.map(|table| Block::Table(Table { filtered: cells.len() > 1, ..table })),
        Block::cut(MOST_ROWS, cells.len(), "checks, gated and worst first", "report.json"),
        Block::plots(plots::comparison::kappa(order::head(cells, cells::MOST_CELLS), min_kappa)),
        Block::cut(cells::MOST_CELLS, cells.len(), "checks in the plots", "report.json"),
    ];
    Some(Section::new("reviewers", "Reviewers", blocks))
}
