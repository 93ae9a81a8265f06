//! How good the work is, as people would have rated it.

use super::{PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::SliceEstimate,
};

const MOST_ROWS: usize = 48;
const MOST_PLOTS: usize = 4;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let row = |slice: &SliceEstimate| {
        [
            TableCell::name(&slice.cell.to_string()),
            TableCell::name(&slice.slice_name().unwrap_or_default()),
            TableCell::estimate(&slice.estimate, words::mean(slice.kind)),
            TableCell::figure(Some(slice.raw), words::mean(slice.kind)),
            TableCell::count(slice.labelled),
            TableCell::count(slice.judged),
            slice.labels_needed.map_or_else(TableCell::default, TableCell::count),
        ]
    };
    let lead = "The pass rate or mean score that people would have given all the judged items. A reviewer errs \
                differently on different work, so each slice is corrected by its own labels. A slice has no estimate if \
                they are too few, or come from one stretch of its time.";
    let heads = ["Going by", "Slice", "People (range)", "The reviewer", "Labelled", "Judged", "Labels needed"];
    let all = &report.estimates;
    let by_field: Vec<_> = all.chunk_by(|a, b| a.cell == b.cell && a.slice.keys().eq(b.slice.keys())).collect();
    let blocks = [
        PageBlock::text(lead),
        PageBlock::plots(
            (1..=MOST_PLOTS).zip(&by_field).flat_map(|(number, slices)| plots::decisions::estimates(slices, number)),
        ),
        PageBlock::cut(MOST_PLOTS, by_field.len(), "sets of estimates in the plots", "report.json"),
        PageBlock::table(heads, order::head(all, MOST_ROWS).iter().map(row)),
        PageBlock::cut(MOST_ROWS, all.len(), "estimates", "report.json"),
    ];
    (!all.is_empty()).then(|| Section::new("estimates", "How good the work is", blocks))
}
