//! How good the work is, as people would have rated it.

use super::{Badge, PageBlock, PageData, Section, Shown, TableCell};
use crate::{
    render::{order, plots, words},
    report::{Estimates, SliceDifference, SliceEstimate},
};

const MOST_ROWS: usize = 60;
const MOST_PLOTS: usize = 4;

impl Shown for Estimates {
    fn section(&self) -> Option<Section> {
        let row = |it: &SliceDifference| {
            [
                TableCell::badge(Badge::like(it.verdict, words::outcome(it.outcome))),
                TableCell::name(&it.cell.to_string()),
                TableCell::name(&format!("{} → {}", it.a, it.b)),
                TableCell::estimate(&it.difference, words::signed),
            ]
        };
        let mut section = slices(&self.estimates)?;
        let differences = order::head(&self.differences, MOST_ROWS).iter().map(row);
        section.blocks.extend(PageBlock::table(["Outcome", "Going by", "Slices", "Difference"], differences));
        section.blocks.extend(PageBlock::cut(MOST_ROWS, self.differences.len(), "differences", "the JSON"));
        Some(section)
    }
}

fn slices(all: &[SliceEstimate]) -> Option<Section> {
    let row = |slice: &SliceEstimate| {
        let estimate = match (slice.estimate.value(), slice.labels_needed) {
            (None, Some(needed)) => TableCell::shown(format!("needs {}", words::counted(needed, "more label")), None),
            _ => TableCell::estimate(&slice.estimate, words::mean(slice.kind)),
        };
        let is_assumed = slice.assumes_stable && slice.estimate.value().is_some();
        [
            TableCell::name(&slice.cell.to_string()),
            TableCell::name(&slice.slice_name().unwrap_or_default()),
            estimate,
            TableCell::figure(Some(slice.raw), words::mean(slice.kind)),
            TableCell::shown(words::share(slice.labelled as f64, slice.judged as f64), Some(slice.labelled as f64)),
            TableCell::name(if is_assumed { "stable errors" } else { "" }),
        ]
    };
    let heads = ["Going by", "Slice", "People would say", "It said", "Labelled", "Assumes"];
    let blocks = [
        PageBlock::table(heads, order::head(all, MOST_ROWS).iter().map(row)),
        PageBlock::cut(MOST_ROWS, all.len(), "estimates", "the JSON"),
    ];
    (!all.is_empty()).then(|| Section::new("estimates", "How good the work is", blocks))
}

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let lead = "The pass rate or mean score that people would have given all the judged items. A reviewer errs \
                differently on different work, so each slice is corrected by its own labels. A slice has no estimate if \
                they are too few, or come from one stretch of its time.";
    let all = &report.estimates;
    let by_field: Vec<_> = all.chunk_by(|a, b| a.cell == b.cell && a.slice.keys().eq(b.slice.keys())).collect();
    let plots =
        (1..=MOST_PLOTS).zip(&by_field).flat_map(|(number, slices)| plots::decisions::estimates(slices, number));
    let cut = PageBlock::cut(MOST_PLOTS, by_field.len(), "sets of estimates in the plots", "report.json");
    Some(slices(all)?.on_the_page(lead, [PageBlock::plots(plots), cut]))
}
