//! Checks that prove they can fail: each fault is put into a copy of the user's rows, and the real analysis is run.

mod drill_run;
mod faults;
mod shift;

use std::sync::Arc;

use drill_run::DrillRun;
use serde::Serialize;

use crate::{
    dataset::Dataset,
    error::Result,
    ingest::Rows,
    report::{Code, Reason, Report, Trust, Verdict},
    settings::Settings,
    words::count,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum DrillOutcome {
    Caught,
    Missed,
    NotApplicable,
}

/// What became of one fault.
#[derive(Debug, Clone, Serialize)]
pub struct Drill {
    pub name: &'static str,
    pub outcome: DrillOutcome,
    /// What was injected.
    pub fault: Option<String>,
    /// How it was caught, why it was missed, or what it needs.
    pub explanation: String,
    /// On a miss, the setting that let it through.
    pub setting: Option<&'static str>,
}

/// A copy of the user's run with one thing wrong.
struct Fault {
    description: String,
    rows: Arc<Rows>,
    /// Where they are not the user's.
    settings: Option<Settings>,
    /// The findings that exist to name this fault.
    own: &'static [Code],
    /// A worse verdict counts. It does not where the verdict could worsen without the fault being noticed.
    shows_in_verdict: bool,
    /// The reviewer that it was done to.
    victim: Option<String>,
    /// The setting that would let it through. Without one, it is the setting that decided the victim's verdict.
    gap: Option<&'static str>,
}

impl Fault {
    fn new(description: impl Into<String>, rows: impl Into<Arc<Rows>>, own: &'static [Code]) -> Self {
        Self {
            description: description.into(),
            rows: rows.into(),
            settings: None,
            own,
            shows_in_verdict: true,
            victim: None,
            gap: None,
        }
    }

    fn done_to(self, reviewer: String) -> Self {
        Self { victim: Some(reviewer), ..self }
    }

    fn through(self, setting: &'static str) -> Self {
        Self { gap: Some(setting), ..self }
    }

    fn under(self, settings: Settings) -> Self {
        Self { settings: Some(settings), ..self }
    }

    fn by_finding_alone(self) -> Self {
        Self { shows_in_verdict: false, ..self }
    }
}

/// The fault, or what the data would need for it.
type Injection = std::result::Result<Fault, &'static str>;
type Inject = fn(&DrillRun) -> Injection;

pub fn run(data: &Dataset) -> Result<Vec<Drill>> {
    let state = data.read_state()?;
    let assessment = data.assess_against(state.as_ref())?;
    let before = assessment.report();
    let run = DrillRun::new(&assessment.current, before, state.as_ref().and_then(|state| state.baseline.as_ref()));
    // One at a time, so that there is only ever one copy of the rows.
    let drill = |&(name, inject): &(&'static str, Inject)| {
        let fault = match inject(&run) {
            Ok(fault) => fault,
            Err(needs) => {
                let explanation = format!("It needs {needs}.");
                return Ok(Drill {
                    name,
                    outcome: DrillOutcome::NotApplicable,
                    fault: None,
                    explanation,
                    setting: None,
                });
            }
        };
        let config = fault.settings.clone().map_or_else(|| Ok(data.config.clone()), Settings::validate)?;
        let after = Dataset { rows: fault.rows.clone(), config }.assess_against(state.as_ref())?.into_report();
        let (outcome, setting, explanation) = match sign(&fault, before, &after) {
            Some(sign) => (DrillOutcome::Caught, None, sign),
            None => {
                let ((setting, cause), verdict) = (gap(&fault, &run, &after), after.verdict);
                let explanation =
                    format!("The verdict is {verdict}, and no finding names it. `{setting}` let it through{cause}.");
                (DrillOutcome::Missed, Some(setting), explanation)
            }
        };
        Ok(Drill { name, outcome, fault: Some(fault.description.clone()), explanation, setting })
    };
    faults::ALL.iter().map(drill).collect()
}

fn is_worse(before: Verdict, after: Verdict) -> bool {
    matches!((before, after), (Verdict::Pass, Verdict::Blocked | Verdict::Fail) | (Verdict::Blocked, Verdict::Fail))
}

/// What shows that the fault was noticed.
///
/// Real data is seldom clean, so a finding that was there counts if it now says more, and a run that was failing
/// anyway is judged by the victim's own verdicts.
fn sign(fault: &Fault, before: &Report, after: &Report) -> Option<String> {
    let raised = |code: &Code| {
        let [old, new] = [before, after].map(|report| report.findings.iter().find(|finding| finding.code == *code));
        match (old, new?) {
            (None, _) => Some(format!("{code} was raised")),
            (Some(old), new) => (old.message != new.message).then(|| format!("{code} grew to include it")),
        }
    };
    let of_run = is_worse(before.verdict, after.verdict)
        .then(|| format!("the verdict went from {} to {}", before.verdict, after.verdict));
    let of_victim = |new: &Trust| {
        let same_line =
            |old: &&Trust| (&old.cell.reviewer, &old.cell.dimension) == (&new.cell.reviewer, &new.cell.dimension);
        let old = Verdict::of_all(before.trust.iter().filter(|old| old.gated).filter(same_line).map(|old| old.verdict));
        is_worse(old, new.verdict).then(|| format!("{} went from {old} to {}", new.cell, new.verdict))
    };
    let mut victims =
        after.trust.iter().filter(|cell| cell.gated && Some(&cell.cell.reviewer) == fault.victim.as_ref());
    let verdict = of_run.or_else(|| victims.find_map(of_victim)).filter(|_| fault.shows_in_verdict);
    let signs: Vec<_> = fault.own.iter().find_map(raised).into_iter().chain(verdict).collect();
    (!signs.is_empty()).then(|| format!("Then {}.", signs.join(", and ")))
}

/// The setting that let a fault through, and a clause on why.
fn gap(fault: &Fault, run: &DrillRun, after: &Report) -> (&'static str, String) {
    let own = after.trust.iter().filter(|cell| cell.current && Some(&cell.cell.reviewer) == fault.victim.as_ref());
    let trust = &run.ratings.settings.trust;
    match (fault.gap, own.max_by_key(|cell| (cell.gated, cell.verdict == Verdict::Pass, cell.n))) {
        (Some(setting), _) => (setting, String::new()),
        (None, None) => ("trust.required", String::new()),
        (None, Some(cell)) if run.is_retired(&cell.cell.reviewer) => ("trust.retired", String::new()),
        (None, Some(cell)) if !cell.gated => ("gate", format!(": it is off for {}", cell.cell.dimension)),
        (None, Some(cell)) if cell.reasons.contains(&Reason::TooFewHuman) => (
            "trust.min_human",
            format!(": it is {}, and {} has {} with gold", trust.min_human, cell.cell, count(cell.n, "item")),
        ),
        (None, Some(cell)) if cell.verdict == Verdict::Blocked => {
            ("trust.rule", format!(": under it the gold of {} is too little to show a FAIL, so label more", cell.cell))
        }
        (None, Some(cell)) => {
            ("trust.min_kappa", format!(": {} is still {} at {}", cell.cell, cell.verdict, trust.min_kappa))
        }
    }
}
