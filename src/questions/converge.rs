//! Have the review loops settled, and on work that is good enough?

use std::collections::BTreeSet;

use super::{Answer, MOST_CHOICES};
use crate::{
    assessment::Assessment,
    ingest::Id,
    report::{Convergence, Verdict},
    words,
};

impl Assessment {
    /// The state of every review loop, or of one item's loops.
    ///
    /// It is PASS if all have converged, and FAIL if any is exhausted or has settled under its target.
    pub fn converge(&self, item: Option<&str>) -> Answer<Convergence> {
        let (all, item) = (self.analysis.convergence().windows, item.map(str::trim));
        let section = Convergence::of(
            all.iter().filter(|window| item.is_none_or(|item| item == &*window.item)).cloned().collect(),
        );
        let verdict = Verdict::of_all(section.windows.iter().map(|window| window.verdict()));
        let share = |loops| words::of(loops, section.loops, "loop");
        let reason = match (verdict, item) {
            _ if all.is_empty() => "No item has scores in two or more rounds.".into(),
            (_, Some(item)) if section.loops == 0 => {
                let choices =
                    words::list_of(MOST_CHOICES, all.iter().map(|window| &window.item).collect::<BTreeSet<_>>());
                format!("The item {item} has no scores in two or more rounds. The items that do are: {choices}.")
            }
            (Verdict::Pass, _) => {
                format!(
                    "The score has settled in {}. That is a hint to stop, not evidence of quality.",
                    share(section.converged)
                )
            }
            (Verdict::Fail, _) if section.exhausted > 0 => {
                format!("The rounds ran out before the score settled in {}.", share(section.exhausted))
            }
            (Verdict::Fail, _) => {
                let low = section.windows.iter().filter(|window| window.below_target).count();
                format!("The score settled under the target in {}.", share(low as u64))
            }
            (Verdict::Blocked, _) => format!("The score has not settled yet in {}.", share(section.open)),
        };
        let findings = self.analysis.findings_on_loops(&section);
        Answer::new(verdict, reason + &self.untrusted_reviewers(item), section, findings)
    }

    /// A sentence that names the reviewers of the loops that have not earned a PASS. It is empty if all have.
    fn untrusted_reviewers(&self, item: Option<&str>) -> String {
        let (ratings, rows) = (&self.evidence, &self.evidence.rows);
        let mut scoring = vec![false; ratings.cells.all.len()];
        for review_loop in
            ratings.loops.iter().filter(|found| item.is_none_or(|item| item == rows.items.name(found.item)))
        {
            let placements =
                rows.of_item(review_loop.item).filter_map(|row| ratings.cells.placement(rows.columns.row_kind_id(row)));
            for &cell in placements.flat_map(|placement| &placement.cells) {
                scoring[cell.index()] |= ratings.cells[cell].panel == review_loop.panel;
            }
        }
        let names: BTreeSet<_> =
            ratings.cells.all.iter().filter(|cell| scoring[cell.id.index()]).map(|cell| ratings.name(cell)).collect();
        let untrusted =
            self.analysis.trust.iter().filter(|trust| trust.verdict != Verdict::Pass && names.contains(&trust.cell));
        let untrusted: Vec<_> = untrusted.map(|trust| format!("{} is {}", trust.cell, trust.verdict)).collect();
        if untrusted.is_empty() {
            return String::new();
        }
        let share = words::of(untrusted.len() as u64, names.len() as u64, "check");
        format!(
            " The scores may mean little, since the reviewer is not trusted in {share}: {}.",
            words::list(untrusted)
        )
    }
}
