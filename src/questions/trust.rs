//! Can one reviewer be trusted?

use super::{Answer, MOST_CHOICES};
use crate::{
    assessment::Assessment,
    report::{Trust, Verdict},
    settings::fold,
    words,
};

impl Assessment {
    /// One reviewer's verdict, with its cells. A reviewer that no row has is BLOCKED, and the reason lists the others.
    pub fn trust(&self, reviewer: &str) -> Answer<Vec<Trust>> {
        let (report, wanted) = (self.report(), fold(reviewer));
        let cells: Vec<_> = report.trust.iter().filter(|trust| fold(&trust.cell.reviewer) == wanted).collect();
        if cells.is_empty() {
            let mut choices: Vec<_> = report.trust.iter().map(|trust| &trust.cell.reviewer).collect();
            choices.dedup();
            let choices = words::list_of(MOST_CHOICES, choices);
            let reason = format!("No row has the reviewer {reviewer}. The reviewers are: {choices}.");
            return self.answer(Verdict::Blocked, reason, Vec::new());
        }
        let (verdict, reason, _next_step) = report.by_cells(&cells);
        self.answer(verdict, reason, cells.into_iter().cloned().collect())
    }
}
