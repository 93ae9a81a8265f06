//! Whether more rounds of review would tell us anything.

use super::{Badge, PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::Window,
};

const MOST_LOOPS: usize = 12;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let section = &report.convergence;
    if section.loops == 0 {
        return None;
    }
    let row = |window: &Window| {
        let (word, verdict) = words::loop_outcome(window);
        [
            TableCell::badge(Badge::like(verdict, word)),
            TableCell::name(&window.item),
            TableCell::name(&words::rubric(&window.dimension, &window.rubric_version)),
            TableCell::prose(&words::latest_scores(window)),
            TableCell::figure(window.variance, words::small),
            TableCell::figure(Some(window.threshold), words::small),
            TableCell::figure(Some(window.best_round as f64), |round| words::trimmed(round, 0)),
        ]
    };
    let lead = "A loop has converged when its last few scores barely move. That is a hint to stop reviewing, \
                never evidence that the work is good.";
    let heads = ["State", "Item", "Dimension", "Scores by round", "Movement", "Settles under", "Best round"];
    let example = |(state, _)| section.windows.iter().find(|window| window.state == state).map(plots::run::one_loop);
    let examples = words::loop_counts(section).into_iter().filter_map(example);
    let blocks = [
        PageBlock::text(format!("{} {lead}", words::loops(section))),
        PageBlock::text(words::early_stop(section)),
        PageBlock::plots([plots::run::loop_states(section)].into_iter().chain(examples)),
        PageBlock::table(heads, order::head(&section.windows, MOST_LOOPS).iter().map(row)),
        PageBlock::cut(MOST_LOOPS, section.windows.len(), "loops, the unsettled first", "tables/loops.csv"),
    ];
    Some(Section::new("loops", "Review loops", blocks))
}
