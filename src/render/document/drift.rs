//! What each change of rubric did.

use super::{Badge, PageBlock, PageData, Section, Shown, TableCell};
use crate::{
    render::{order, plots, words},
    report::Drift,
};

const MOST_COMPARISONS: usize = 40;
const MOST_SCALES: usize = 3;

impl Shown for Vec<Drift> {
    fn section(&self) -> Option<Section> {
        let row = |drift: &&Drift| {
            let (word, verdict) = words::drift_outcome(drift);
            [
                TableCell::badge(Badge::like(verdict, word)),
                TableCell::name(&words::comparison(drift)),
                TableCell::count(drift.paired),
                TableCell::estimate(&drift.shift, words::signed),
                TableCell::figure(drift.human_kappa_change.value(), words::signed),
                TableCell::prose(&drift.explanation),
            ]
        };
        let heads = ["Status", "Change", "Items", "Shift", "Kappa gained", "What it means"];
        let blocks = [
            PageBlock::table(heads, order::head(&order::comparisons(self), MOST_COMPARISONS).iter().map(row)),
            PageBlock::cut(MOST_COMPARISONS, self.len(), "comparisons, worst first", "the JSON"),
        ];
        (!self.is_empty()).then(|| Section::new("drift", "Rubric changes", blocks))
    }
}

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let shown = order::comparisons(&report.drift).into_iter().take(MOST_COMPARISONS);
    let measured = shown.filter(|drift| drift.shift.value().is_some());
    let scales = order::grouped(measured, |drift| (drift.shift_label.is_some(), drift.margin.to_bits()));
    let plots = (1..=MOST_SCALES).zip(&scales).flat_map(|(number, scale)| plots::comparison::drift(scale, number));
    let blocks =
        [PageBlock::plots(plots), PageBlock::cut(MOST_SCALES, scales.len(), "scales in the plots", "report.json")];
    let lead = "Each version of a rubric is set beside the one before, on the items that were rated under both.";
    Some(report.drift.section()?.on_the_page(lead, blocks))
}
