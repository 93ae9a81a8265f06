//! Every cell at a glance.

use super::{Badge, PageBlock, PageData, PageTable, Section, TableCell, cells};
use crate::{
    render::{order, plots, words},
    report::{ChallengeOutcome, Trust, Verdict},
};

const MOST_ROWS: usize = 500;

pub(super) fn section(PageData { report, cells }: &PageData) -> Option<Section> {
    if cells.is_empty() {
        return Some(Section::new("reviewers", "Reviewers", [PageBlock::text("No reviewer has a rating to check.")]));
    }
    let min_kappa = report.policy.min_kappa;
    let lead = format!(
        "Each check sets one reviewer's ratings beside people's on the same items. Kappa measures how well \
         they agree: 0 is no better than chance, 1 is perfect, and a reviewer needs {}.",
        words::figure(min_kappa)
    );

    let row = |(place, cell): (usize, &&Trust)| {
        [
            TableCell::badge(Badge::verdict(cell.verdict)),
            TableCell { link: cells::anchor(place), ..TableCell::name(&cell.cell.reviewer) },
            TableCell::name(words::named(&cell.cell.dimension).unwrap_or_default()),
            TableCell::name(words::named(&cell.cell.rubric_version).unwrap_or_default()),
            TableCell::estimate(&cell.kappa, words::beside(min_kappa)),
            TableCell::figure(cell.accuracy.value(), words::percent),
            TableCell::count(cell.n),
            TableCell::prose(&why(cell)),
        ]
    };
    let heads = ["Verdict", "Reviewer", "Dimension", "Version", "Kappa (range)", "Same rating", "Items", "Why"];
    let table = PageTable::new(heads, order::head(cells, MOST_ROWS).iter().enumerate().map(row));
    let blocks = [
        PageBlock::text(lead),
        table.map(|table| PageBlock::Table(PageTable { filtered: cells.len() > 1, ..table })),
        PageBlock::cut(MOST_ROWS, cells.len(), "checks, with those that decide the verdict first", "report.json"),
        PageBlock::plots(plots::comparison::kappa(order::head(cells, cells::MOST_CELLS), min_kappa)),
        PageBlock::cut(cells::MOST_CELLS, cells.len(), "checks in the plots", "report.json"),
    ];
    Some(Section::new("reviewers", "Reviewers", blocks))
}

/// Why the cell does not pass, or why its PASS can be believed, in a few words.
fn why(cell: &Trust) -> String {
    let survived = words::challenges(cell, ChallengeOutcome::Survived).count();
    let is_earned = cell.verdict == Verdict::Pass && survived > 0;
    let parts = [
        is_earned.then(|| format!("survived {}", words::counted(survived, "challenge"))),
        Some(words::reasons(cell)).filter(|reasons| !reasons.is_empty()),
        cell.tuning.as_ref().map(|_| "on held-out labels".into()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}
