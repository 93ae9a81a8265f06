//! Did a change of rubric move the ratings?

use std::collections::BTreeSet;

use super::{Answer, MOST_CHOICES};
use crate::{
    assessment::Assessment,
    report::{Drift, Verdict},
    words,
};

impl Assessment {
    /// Each rubric version against the one before, or the two that `drift.from` and `drift.to` name.
    ///
    /// It is PASS if every comparison is stable, and FAIL if any drifted or is unstable.
    pub fn drift(&self) -> Answer<Vec<Drift>> {
        let comparisons = self.analysis.drift();
        if comparisons.is_empty() {
            let versions: BTreeSet<_> = self.analysis.trust.iter().map(|trust| &trust.cell.rubric_version).collect();
            let versions = words::list_of(MOST_CHOICES, versions);
            let reason = format!("No reviewer has rated under two versions to compare. The versions are: {versions}.");
            return self.answer(Verdict::Blocked, reason, Vec::new());
        }
        let verdicts = || comparisons.iter().map(|drift| drift.status.verdict());
        let verdict = Verdict::of_all(verdicts());
        let deciding = verdicts().filter(|&other| other == verdict).count();
        let share = words::of(deciding as u64, comparisons.len() as u64, "comparison");
        let reason = match verdict {
            Verdict::Pass => format!("The ratings are stable in {share}."),
            Verdict::Fail => format!("The ratings drifted or are unstable in {share}."),
            Verdict::Blocked => format!("The shared items cannot decide {share}."),
        };
        Answer::new(verdict, reason, comparisons, self.analysis.findings_on_drift())
    }
}
