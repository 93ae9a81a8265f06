//! What a job that nobody watches has to notice: that tonight differs from what was agreed, or that it has gone blind.

mod agreed_policy;
mod baseline;
mod changed;

mod history;
mod labelling_week;
mod liveness;
mod month;
mod policy;
mod rubric;
mod snapshot;

pub use agreed_policy::{agreed_config, figures_pass, passes_only_tonight};
pub use history::section as history;
use itertools::chain;
use liveness::Liveness;
pub use snapshot::RunRecord;

use crate::{
    analysis::{Analysis, Problem},
    error::Result,
    evidence::{Evidence, memory},
    report::{Code, Finding, Severity, Trust, Verdict},
    state::{Run, Snapshot, State},
};

/// The problems of the night and, with a state, the record of this run for [`concluded`] to complete.
pub fn watch(evidence: &Evidence, trust: &[Trust]) -> Result<(Vec<Problem>, Option<RunRecord>)> {
    let state = evidence.state.as_ref();
    let liveness = Liveness::new(evidence);
    let silent = liveness.as_ref().map(Liveness::silent_cells).unwrap_or_default();
    let record = state.map(|_| snapshot::take(evidence, trust, &silent)).transpose()?;
    let (now, base) = (record.as_ref().map(|(_, now)| now), state.and_then(|state| state.baseline.as_ref()));
    let mut problems =
        vec![changed::reviewer_changed(evidence, trust), changed::model_changed(evidence, now.zip(base))];
    problems.extend(baseline::baseline_missing(&evidence.settings, state));
    if let Some(liveness) = &liveness {
        let runs = state.zip(record.as_ref()).map(|(state, (run, _))| history::up_to(state, run)).unwrap_or_default();
        problems.extend(chain(liveness.stale_input(), liveness.orphaned_reviews()));
        problems.extend(liveness.queue_stalled(trust, &runs));
    }
    if let (Some(now), Some(base)) = (now, base) {
        problems.extend([
            baseline::reviewer_vanished(base, now),
            baseline::baseline_regression(base, now),
            policy::policy_loosened(base, now),
            baseline::gold_changed(base, now, &evidence.rows),
            rubric::rubric_edited(base, now),
        ]);
    }
    Ok((problems, record))
}

impl Analysis {
    /// Adds to the state what the reviewers said, and the changes that were found in them.
    pub fn remember(&self, state: &mut State) {
        // Ratings that are prose were read from the wrong field, which may hold anything.
        if self.findings.iter().all(|finding| finding.code != Code::ProseRatings) {
            state.memory = memory::keep(&self.evidence, state).into();
        }
        for (_, alarm) in changed::alarms(&self.evidence, &self.trust) {
            state.note_alarm(alarm);
        }
    }
}

/// The record of this run with its verdict and its serious findings.
pub fn concluded((run, snapshot): RunRecord, verdict: Verdict, findings: &[Finding]) -> RunRecord {
    let serious = findings.iter().filter(|finding| finding.severity < Severity::Minor);
    let findings = serious.map(|finding| finding.code.name().into()).collect();
    (Run { verdict, findings, ..run }, Snapshot { verdict, ..snapshot })
}
