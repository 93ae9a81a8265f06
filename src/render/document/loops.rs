//! Whether more rounds of review would tell us anything.

use super::{Badge, Block, Entry, Section, Subject};
use crate::{
    render::{order, plots, words},
    report::Window,
};

const MOST_LOOPS: usize = 12;

pub(super) fn section(Subject { report, .. }: &Subject) -> Option<Section> {
    let section = &report.convergence;
    if section.loops == 0 {
        return None;
    }
    let row = |window: &Window| {
        [
            Entry::badge(Badge::like(window.state.verdict(), words::loop_state(window.state))),
            Entry::name(&window.item),
            Entry::name(&words::rubric(&window.dimension, &window.rubric_version)),
            Entry::prose(&words::latest_scores(window)),
            Entry::figure(window.variance, words::small),
            Entry::figure(Some(window.threshold), words::small),
            Entry::figure(Some(window.best_round as f64), |round| words::trimmed(round, 0)),
        ]
    };
    let lead = "A loop has converged when its last few scores barely move. That is a hint to stop reviewing, \
                never evidence that the work is good.";
    let heads = ["State", "Item", "Dimension", "Scores by round", "Movement", "Settles under", "Best round"];
    let example = |(state, _)| section.windows.iter().find(|window| window.state == state).map(plots::run::one_loop);
    let examples = words::loop_counts(section).into_iter().filter_map(example);
    let blocks = [
        Block::text(format!("{} {lead}", words::loops(section))),
        Block::plots([plots::run::loop_states(section)].into_iter().chain(examples)),
        Block::table(heads, order::head(&section.windows, MOST_LOOPS).iter().map(row)),
        Block::cut(MOST_LOOPS, section.windows.len(), "loops, the unsettled first", "tables/loops.csv"),
    ];
    Some(Section::new("loops", "Review loops", blocks))
}
