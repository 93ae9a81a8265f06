//! A fault that a drill injects, and what would show that quis noticed it.

use std::sync::Arc;

use super::{
    drill_run::DrillRun,
    staged_log::{STAGED_REVIEWER, StagedLog},
};
use crate::{
    ingest::Rows,
    report::{Code, Report, Trust},
    settings::Settings,
};

/// The fault, or what the data would need for it.
pub type Injection = Result<Fault, &'static str>;
pub type Inject = fn(&DrillRun) -> Injection;

/// A copy of the user's run with one thing wrong.
pub struct Fault {
    pub description: String,
    pub rows: Arc<Rows>,
    /// The settings to run under, if they are not the user's.
    pub settings: Option<Settings>,
    /// The findings that exist to name this fault.
    pub codes: &'static [Code],
    pub proof: Proof,
    /// The reviewer that the fault was done to.
    pub victim: Option<String>,
    /// The setting that would let the fault through. Without one, it is the setting that decided the victim's verdict.
    pub setting: Option<&'static str>,
}

/// What counts as having noticed a fault.
#[derive(Clone, Copy, PartialEq)]
pub enum Proof {
    /// One of the fault's findings, or a worse verdict.
    FindingOrVerdict,
    /// Only one of its findings, since the verdict could worsen for another reason.
    Finding,
    /// A challenge withholds the victim's PASS, with one of the fault's findings as the reason.
    WithheldPass,
}

impl Fault {
    pub fn new(description: impl Into<String>, rows: impl Into<Arc<Rows>>, codes: &'static [Code]) -> Self {
        let (description, rows) = (description.into(), rows.into());
        Self { description, rows, settings: None, codes, proof: Proof::FindingOrVerdict, victim: None, setting: None }
    }

    /// A shortcut by the reviewer of a staged log. `what` says what that reviewer did.
    pub fn staged(what: &str, log: StagedLog, codes: &'static [Code]) -> Self {
        let fault = Self::new(format!("A made-up reviewer {what}."), log.finish(), codes);
        Self { proof: Proof::WithheldPass, ..fault.done_to(STAGED_REVIEWER.into()) }
    }

    pub fn done_to(self, reviewer: String) -> Self {
        Self { victim: Some(reviewer), ..self }
    }

    /// Names the setting that is at fault if the drill is missed.
    pub fn through(self, setting: &'static str) -> Self {
        Self { setting: Some(setting), ..self }
    }

    pub fn under(self, settings: Settings) -> Self {
        Self { settings: Some(settings), ..self }
    }

    pub fn by_finding_alone(self) -> Self {
        Self { proof: Proof::Finding, ..self }
    }

    /// The victim's current cells in `report`.
    pub fn victim_cells<'a>(&'a self, report: &'a Report) -> impl Iterator<Item = &'a Trust> {
        report.trust.iter().filter(|cell| cell.current && Some(&cell.cell.reviewer) == self.victim.as_ref())
    }
}
