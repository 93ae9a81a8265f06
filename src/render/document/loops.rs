//! Whether more rounds of review would tell us anything.

use super::{Badge, PageBlock, PageData, Section, Shown, TableCell};
use crate::{
    render::{order, plots, words},
    report::{Convergence, Window},
};

const MOST_LOOPS: usize = 12;

impl Shown for Convergence {
    fn section(&self) -> Option<Section> {
        let row = |window: &Window| {
            let (word, verdict) = words::loop_outcome(window);
            [
                TableCell::badge(Badge::like(verdict, word)),
                TableCell::name(&window.item),
                TableCell::name(&words::rubric(&window.dimension, &window.rubric_version)),
                TableCell::name(&words::latest_scores(window)),
                TableCell::figure(window.variance, words::small),
                TableCell::figure(Some(window.threshold), words::small),
                TableCell::figure(Some(window.best_round as f64), |round| words::trimmed(round, 0)),
            ]
        };
        let heads = ["State", "Item", "Dimension", "Scores by round", "Movement", "Settles under", "Best round"];
        let blocks = [
            PageBlock::table(heads, order::head(&self.windows, MOST_LOOPS).iter().map(row)),
            PageBlock::cut(MOST_LOOPS, self.windows.len(), "loops, the unsettled first", "tables/loops.csv"),
            PageBlock::text(words::loops(self)),
            PageBlock::text(words::early_stop(self)),
        ];
        (self.loops > 0).then(|| Section::new("loops", "Review loops", blocks))
    }
}

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let (loops, section) = (&report.convergence, report.convergence.section()?);
    let lead = "A loop has converged when its last few scores barely move. That is a hint to stop reviewing, \
                never evidence that the work is good.";
    let example = |(state, _)| loops.windows.iter().find(|window| window.state == state).map(plots::run::one_loop);
    let examples = words::loop_counts(loops).into_iter().filter_map(example);
    Some(section.on_the_page(lead, [PageBlock::plots([plots::run::loop_states(loops)].into_iter().chain(examples))]))
}
