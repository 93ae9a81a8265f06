//! What each change of rubric did.

use super::{Badge, PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::Drift,
};

const MOST_COMPARISONS: usize = 40;
const MOST_SCALES: usize = 3;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let comparisons = order::comparisons(&report.drift);
    let shown = order::head(&comparisons, MOST_COMPARISONS);
    let row = |drift: &&Drift| {
        [
            TableCell::badge(Badge::like(drift.status.verdict(), words::code(drift.status))),
            TableCell::name(&words::comparison(drift)),
            TableCell::name(&words::code(drift.direction)),
            TableCell::count(drift.paired),
            TableCell::figure(drift.shift.value(), words::signed),
            TableCell::figure(drift.kappa.value(), words::figure),
            TableCell::figure(drift.human_kappa_change.value(), words::signed),
            TableCell::prose(&drift.explanation),
        ]
    };
    let heads = [
        "Status",
        "Change",
        "New version",
        "Items",
        "Shift",
        "Kappa between them",
        "Kappa gained with people",
        "What it means",
    ];
    let measured = shown.iter().copied().filter(|drift| drift.shift.value().is_some());
    let scales = order::grouped(measured, |drift| (drift.shift_label.is_some(), drift.margin.to_bits()));
    let blocks = [
        PageBlock::text(
            "Each version of a rubric is set beside the one before, on the items that were rated under both.",
        ),
        PageBlock::table(heads, shown.iter().map(row)),
        PageBlock::cut(MOST_COMPARISONS, comparisons.len(), "comparisons, worst first", "report.json"),
        PageBlock::plots(
            (1..=MOST_SCALES).zip(&scales).flat_map(|(number, scale)| plots::comparison::drift(scale, number)),
        ),
        PageBlock::cut(MOST_SCALES, scales.len(), "scales in the plots", "report.json"),
    ];
    (!shown.is_empty()).then(|| Section::new("drift", "Rubric changes", blocks))
}
