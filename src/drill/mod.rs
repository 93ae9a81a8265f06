//! Checks that prove they can fail: each fault is put into a copy of the user's rows, and the real analysis is run.

mod drill_run;
mod fault;
mod faults;
mod noticed;
mod shift;
mod shortcuts;
mod staged_log;

use drill_run::DrillRun;
use fault::{Inject, Proof};
use serde::Serialize;

use crate::{
    dataset::Dataset,
    error::Result,
    report::{Report, Verdict},
    settings::Rule,
    state::Memory,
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
pub struct DrillResult {
    pub name: &'static str,
    pub outcome: DrillOutcome,
    /// What was injected.
    pub fault: Option<String>,
    /// How the fault was caught, why it was missed, or what the drill needs.
    pub explanation: String,
    /// On a miss, the setting that let the fault through.
    pub setting: Option<&'static str>,
}

/// Runs every drill. They run one at a time, so that there is only ever one copy of the rows.
pub fn run(data: &Dataset) -> Result<Vec<DrillResult>> {
    let state = data.read_state()?;
    let assessment = data.assess_against(state.as_ref())?;
    // A fault goes into a copy of the rows that already has the remembered reviews, and they must not undo it.
    let state = state.map(|mut state| {
        state.memory = Memory { reviews: Vec::new(), ..Memory::clone(&state.memory.content) }.into();
        state.baseline.iter_mut().chain(&mut state.last).for_each(|run| run.ratings.clear());
        state
    });
    let run = DrillRun::new(&assessment.evidence, assessment.report(), state.as_ref());
    faults::ALL.iter().chain(shortcuts::ALL).map(|&(name, inject)| run_one(&run, name, inject)).collect()
}

fn run_one(run: &DrillRun, name: &'static str, inject: Inject) -> Result<DrillResult> {
    let not_applicable = |needs: &str| DrillResult {
        name,
        outcome: DrillOutcome::NotApplicable,
        fault: None,
        explanation: format!("It needs {needs}."),
        setting: None,
    };
    let fault = match inject(run) {
        Ok(fault) => fault,
        Err(needs) => return Ok(not_applicable(needs)),
    };
    let mut settings = fault.settings.clone().unwrap_or_else(|| run.ratings.settings.to_settings());
    // A staged reviewer is in no draw, so it could never pass by a proof. The challenges are the same under every rule.
    if settings.trust.rule == Rule::Exact && matches!(fault.proof, Proof::WithheldPass) {
        settings.trust.rule = Rule::Nightly;
    }
    let config = settings.validate()?;
    let after: Report = Dataset { rows: fault.rows.clone(), config }.assess_against(run.state)?.into_report();
    let result = |outcome, explanation, setting| {
        Ok(DrillResult { name, outcome, fault: Some(fault.description.clone()), explanation, setting })
    };
    if let Some(sign) = noticed::sign(&fault, run.report, &after) {
        return result(DrillOutcome::Caught, sign, None);
    }
    let verdict = match fault.proof {
        Proof::WithheldPass if fault.victim_cells(&after).all(|cell| cell.verdict != Verdict::Pass) => {
            return Ok(not_applicable("settings under which a few hundred flawless ratings can pass"));
        }
        Proof::WithheldPass => Verdict::Pass,
        Proof::Finding | Proof::FindingOrVerdict => after.verdict,
    };
    let (setting, cause) = noticed::setting_at_fault(&fault, run, &after);
    let explanation = format!("The verdict is {verdict}, and no finding names it. `{setting}` let it through{cause}.");
    result(DrillOutcome::Missed, explanation, Some(setting))
}
