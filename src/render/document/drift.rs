//! What each change of rubric did.

use super::{Badge, Block, Entry, Section, Subject};
use crate::{
    render::{order, plots, words},
    report::Drift,
};

const MOST_COMPARISONS: usize = 40;
const MOST_SCALES: usize = 3;

pub(super) fn section(Subject { report, .. }: &Subject) -> Option<Section> {
    let comparisons = order::comparisons(&report.drift);
    let shown = order::head(&comparisons, MOST_COMPARISONS);
    let row = |drift: &&Drift| {
        [
            Entry::badge(Badge::like(drift.status.verdict(), words::code(drift.status))),
            Entry::name(&words::comparison(drift)),
            Entry::count(drift.paired),
            Entry::figure(drift.shift.value(), words::signed),
            Entry::figure(drift.kappa.value(), words::figure),
            Entry::figure(drift.human_kappa_change.value(), words::signed),
            Entry::prose(&drift.explanation),
        ]
    };
    let heads =
        ["Status", "Change", "Items", "Shift", "Kappa between them", "Kappa gained with people", "What it means"];
    let measured = shown.iter().copied().filter(|drift| drift.shift.value().is_some());
    let scales = order::grouped(measured, |drift| (drift.shift_label.is_some(), drift.margin.to_bits()));
    let blocks = [
        Block::text("Each version of a rubric is set beside the one before, on the items that were rated under both."),
        Block::table(heads, shown.iter().map(row)),
        Block::cut(MOST_COMPARISONS, comparisons.len(), "comparisons, worst first", "report.json"),
        Block::plots(
            (1..=MOST_SCALES).zip(&scales).flat_map(|(number, scale)| plots::comparison::drift(scale, number)),
        ),
        Block::cut(MOST_SCALES, scales.len(), "scales in the plots", "report.json"),
    ];
    (!shown.is_empty()).then(|| Section::new("drift", "Rubric changes", blocks))
}
