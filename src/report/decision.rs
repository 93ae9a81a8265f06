//! The one place where a run is given its verdict.

use std::collections::BTreeSet;

use super::{BlockedBy, Code, Finding, Reason, Report, SCHEMA_VERSION, Severity, Trust, Verdict};
use crate::{Error, words};

impl Report {
    /// The report that takes the place of an earlier one when a run cannot finish.
    pub(crate) fn of_error(error: &Error) -> Self {
        Self {
            schema_version: SCHEMA_VERSION,
            reason: format!("quis could not run: {error}"),
            next_step: error.fix.clone(),
            blocked_by: Some(BlockedBy::Fault),
            error: Some(error.clone()),
            ..Self::default()
        }
    }

    /// The cells that enter the run's verdict.
    pub(crate) fn gated(&self) -> impl Iterator<Item = &Trust> {
        self.trust.iter().filter(|cell| cell.gated)
    }

    /// Whether the run's verdict is that of its cells, which no finding has overruled.
    pub(crate) fn rests_on_cells(&self) -> bool {
        let of_cells = Verdict::of_all(self.gated().map(|cell| cell.verdict));
        self.blocker().is_none() && self.gated().next().is_some() && self.verdict == of_cells
    }

    pub(crate) fn rests_on_one_cell(&self) -> bool {
        self.gated().count() == 1 && self.rests_on_cells()
    }

    /// The worst finding that leaves nothing to be believed.
    pub(crate) fn blocker(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.severity == Severity::Blocker)
    }
}

/// A run's verdict, with its reason and the next step.
pub(crate) struct Conclusion {
    pub verdict: Verdict,
    pub reason: String,
    pub next_step: String,
}

impl Conclusion {
    /// A blocker blocks the run and a finding in `fail_on` fails it. Otherwise the gated cells decide.
    /// `findings` have to be ranked.
    pub fn of_run(cells: &[&Trust], findings: &[Finding], fail_on: &[Code]) -> Self {
        let is_fatal = |finding: &&Finding| fail_on.contains(&finding.code);
        let blocker = findings.iter().find(|finding| finding.severity == Severity::Blocker && !is_fatal(finding));
        if let Some(Finding { message, fix, .. }) = blocker {
            let reason = format!("No verdict can be given. {message}");
            return Self { verdict: Verdict::Blocked, reason, next_step: fix.clone() };
        }
        if let Some(Finding { code, message, fix, .. }) = findings.iter().find(is_fatal) {
            let reason = format!("{code} is set to fail the run. {message}");
            return Self { verdict: Verdict::Fail, reason, next_step: fix.clone() };
        }
        Self::of_cells(cells, findings)
    }

    /// The verdict, the reason and the next step that the gated ones of `cells` give.
    pub fn of_cells(cells: &[&Trust], findings: &[Finding]) -> Self {
        let gated: Vec<_> = cells.iter().copied().filter(|cell| cell.gated).collect();
        let verdict = Verdict::of_all(gated.iter().map(|cell| cell.verdict));
        let mut deciding: Vec<_> = gated.iter().filter(|cell| cell.verdict == verdict).collect();
        // The next step is about the first, so a cell that labels would settle goes before one that they would not.
        deciding.sort_by_key(|cell| cell.on_threshold);
        let Some(first) = deciding.first() else {
            let reason = "Nothing was assessed: no reviewer that counts toward the verdict has rated anything.";
            return Self {
                verdict,
                reason: reason.into(),
                next_step: "Check `retired` and `gate` in the settings.".into(),
            };
        };
        let names = few_names(3, deciding.iter().map(|cell| &cell.cell));
        let share = if gated.len() > 1 {
            format!(" ({})", words::of(deciding.len() as u64, gated.len() as u64, "check"))
        } else {
            String::new()
        };
        let (reason, next_step) = match verdict {
            Verdict::Pass => (
                format!("Agreement with people is high enough to trust{share}: {names}."),
                fix_among(findings, Code::ALL)
                    .unwrap_or_else(|| "Keep labelling a few items at random, so that a change would show.".into()),
            ),
            Verdict::Fail => (
                format!("Agreement with people is too low to trust{share}: {names}."),
                fix_among(findings, &[Code::HumansDisagree]).unwrap_or_else(|| after_a_fail(&gated)),
            ),
            Verdict::Blocked if deciding.iter().all(|cell| matches!(cell.reasons[..], [Reason::Withheld(_), ..])) => (
                format!("The figures would pass, but the PASS has not been earned{share}: {names}."),
                step_of(first, &gated),
            ),
            Verdict::Blocked if first.on_threshold => (
                format!(
                    "Agreement with people sits on the threshold, where more labels are unlikely to settle it{share}: {names}."
                ),
                step_of(first, &gated),
            ),
            Verdict::Blocked if let Some(finding) = findings.iter().find(|it| it.code == Code::NoOverlap) => {
                (format!("The labels do not reach the reviews. {}", finding.message), finding.fix.clone())
            }
            Verdict::Blocked => (
                format!("There is not yet enough evidence either way{share}: {names}."),
                fix_among(findings, &[Code::GoldSourceUnknown, Code::QueueStarved])
                    .unwrap_or_else(|| step_of(first, &gated)),
            ),
        };
        let trusted: Vec<_> =
            gated.iter().filter(|cell| cell.verdict == Verdict::Pass).map(|cell| &cell.cell).collect();
        if verdict == Verdict::Pass || trusted.is_empty() {
            return Self { verdict, reason, next_step };
        }
        let share = words::of(trusted.len() as u64, gated.len() as u64, "check");
        Self { verdict, reason: format!("{share} can be trusted: {}. {reason}", few_names(5, trusted)), next_step }
    }
}

/// A list of at most `most` names, and of fewer if they are long, so that the next step stays on the first screen.
fn few_names(most: usize, names: impl IntoIterator<Item = impl ToString>) -> String {
    const MOST_CHARACTERS: usize = 200;
    let (names, mut length) = (Vec::from_iter(names.into_iter().map(|name| name.to_string())), 0);
    let fits = |name: &&String| {
        length += name.chars().count();
        length <= MOST_CHARACTERS
    };
    words::list_of(names.iter().take(most).take_while(fits).count().max(1), &names)
}

/// The cell's next step, after its name if there are others.
fn step_of(cell: &Trust, gated: &[&Trust]) -> String {
    let standing = if cell.verdict == Verdict::Fail { "falls short" } else { "is undecided" };
    if gated.len() > 1 { format!("{} {standing}. {}", cell.cell, cell.next_step) } else { cell.next_step.clone() }
}

/// Names the cells that can take the place of failing ones, and gives the step for the most promising of the rest.
///
/// It names cells and never reviewers, since one may pass on one dimension and fail on another.
fn after_a_fail(gated: &[&Trust]) -> String {
    let dimensions_with =
        |verdict| BTreeSet::from_iter(gated.iter().filter(|it| it.verdict == verdict).map(|it| &it.cell.dimension));
    let (failing, passing) = (dimensions_with(Verdict::Fail), dimensions_with(Verdict::Pass));
    let rivals = || gated.iter().copied().filter(|it| failing.contains(&it.cell.dimension));
    let trusted = Vec::from_iter(rivals().filter(|it| it.verdict == Verdict::Pass).map(|it| &it.cell));
    let reliance = if trusted.is_empty() { String::new() } else { format!("Rely on {}. ", few_names(3, &trusted)) };
    let by_kappa = |a: &&Trust, b: &&Trust| a.kappa.value().unwrap_or(-1.0).total_cmp(&b.kappa.value().unwrap_or(-1.0));
    let untrusted = Vec::from_iter(rivals().filter(|it| !passing.contains(&it.cell.dimension)));
    let step = match untrusted.iter().copied().max_by(by_kappa) {
        Some(best) if untrusted.len() > 1 => {
            let among = if passing.is_empty() { "The" } else { "Where none passes, the" };
            Some(format!("{among} closest to people is {}. {}", best.cell, best.next_step))
        }
        Some(only) => Some(step_of(only, gated)),
        None => rivals().filter(|it| it.verdict == Verdict::Fail).max_by(by_kappa).map(|best| step_of(best, gated)),
    };
    reliance + &step.unwrap_or_default()
}

/// The meaning and the fix of the first major finding that has one of `codes`.
fn fix_among(findings: &[Finding], codes: &[Code]) -> Option<String> {
    let finding =
        findings.iter().find(|finding| finding.severity == Severity::Major && codes.contains(&finding.code))?;
    Some(format!("{}. {}", finding.code.meaning(), finding.fix))
}
