//! The one place where a run is given its verdict.

use super::{Code, Finding, Report, SCHEMA_VERSION, Severity, Trust, Verdict};
use crate::{Error, words};

impl Report {
    /// The report that takes the place of an earlier one when a run cannot finish.
    pub(crate) fn of_error(error: &Error) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            reason: format!("quis could not run: {error}"),
            next_step: error.fix.clone(),
            error: Some(error.clone()),
            ..Self::default()
        }
    }

    /// The worst finding that leaves nothing to be believed.
    pub(crate) fn blocker(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.severity == Severity::Blocker)
    }

    /// Ranks the findings and sets the verdict. Call it again after adding a finding.
    pub(crate) fn decide(&mut self, fail_on: &[Code]) {
        self.findings.sort_by_key(|finding| (finding.severity, finding.code));
        let is_fatal = |finding: &&Finding| fail_on.contains(&finding.code);
        let blocker = self.findings.iter().find(|finding| finding.severity == Severity::Blocker && !is_fatal(finding));
        (self.verdict, self.reason, self.next_step) = match (blocker, self.findings.iter().find(is_fatal)) {
            (Some(finding), _) => {
                (Verdict::Blocked, format!("No verdict can be given. {}", finding.message), finding.fix.clone())
            }
            (None, Some(finding)) => (
                Verdict::Fail,
                format!("{} is set to fail the run. {}", finding.code, finding.message),
                finding.fix.clone(),
            ),
            (None, None) => self.by_cells(&self.trust.iter().collect::<Vec<_>>()),
        };
    }

    /// The verdict, the reason and the next step that the gated ones of `cells` give.
    pub(crate) fn by_cells(&self, cells: &[&Trust]) -> (Verdict, String, String) {
        let gated: Vec<_> = cells.iter().filter(|cell| cell.gated).collect();
        let verdict = Verdict::of_all(gated.iter().map(|cell| cell.verdict));
        let deciding: Vec<_> = gated.iter().filter(|cell| cell.verdict == verdict).collect();
        let Some(first) = deciding.first() else {
            let reason = "Nothing was assessed: no reviewer that counts toward the verdict has rated anything.";
            return (verdict, reason.into(), "Check `retired` and `gate` in the settings.".into());
        };
        let names = words::list(deciding.iter().map(|cell| &cell.cell));
        let share = if gated.len() > 1 {
            format!(" ({})", words::of(deciding.len() as u64, gated.len() as u64, "check"))
        } else {
            String::new()
        };
        let (reason, next_step) = match verdict {
            Verdict::Pass => (
                format!("Every reviewer agrees with people well enough to be trusted{share}: {names}."),
                self.fix_among(Code::ALL, Severity::Major)
                    .unwrap_or_else(|| "Keep labelling a few items at random, so that a change would show.".into()),
            ),
            Verdict::Fail => (
                format!("Agreement with people is too low to trust{share}: {names}."),
                format!(
                    "Do not let {} gate work alone. {}",
                    first.cell.reviewer,
                    self.fix_among(&[Code::HumansDisagree], Severity::Major).unwrap_or_else(|| {
                        "Read where it disagreed with people, then change its prompt or model, or retire it.".into()
                    })
                ),
            ),
            Verdict::Blocked => (
                format!("There is not yet enough evidence either way{share}: {names}."),
                self.fix_among(&[Code::NoOverlap, Code::GoldSourceUnknown, Code::QueueStarved], Severity::Major)
                    .unwrap_or_else(|| format!("{}: {}", first.cell, first.explanation)),
            ),
        };
        (verdict, reason, next_step)
    }

    fn fix_among(&self, codes: &[Code], severity: Severity) -> Option<String> {
        let finding =
            self.findings.iter().find(|finding| finding.severity == severity && codes.contains(&finding.code))?;
        Some(format!("{}. {}", finding.code.meaning(), finding.fix))
    }
}
