//! Can one reviewer be trusted?

use std::collections::BTreeSet;

use super::{Answer, MOST_CHOICES};
use crate::{
    assessment::Assessment,
    report::{BlockedBy, Conclusion, Trust, Verdict},
    settings::fold,
    words,
};

impl Assessment {
    /// One reviewer's verdict, with its cells. A reviewer that no row has is BLOCKED, and the reason lists the others.
    pub fn trust(&self, reviewer: &str) -> Answer<Vec<Trust>> {
        let cells = self.analysis.cells(|trust| fold(&trust.cell.reviewer) == fold(reviewer));
        let cells: Vec<_> = cells.into_iter().map(|(trust, _)| trust).collect();
        if cells.is_empty() {
            let choices: BTreeSet<_> = self.analysis.trust.iter().map(|trust| &trust.cell.reviewer).collect();
            let choices = words::list_of(MOST_CHOICES, choices);
            let reason = format!("No row has the reviewer {reviewer}. The reviewers are: {choices}.");
            return self.answer(Verdict::Blocked, reason, Vec::new());
        }
        let findings = self.analysis.findings_on_trust();
        let Conclusion { verdict, reason, .. } = Conclusion::of_cells(&Vec::from_iter(&cells), &findings);
        let blocked_by = BlockedBy::of_cells(&cells, &findings);
        Answer::new(verdict, reason, cells, findings).if_blocked(blocked_by)
    }
}
