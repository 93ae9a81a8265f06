//! What a job that nobody watches has to notice: that tonight differs from what was agreed, or that it has gone blind.

mod baseline;
mod changed;
mod clock;
mod gold;
mod history;
mod liveness;
mod policy;
mod rubric;
mod snapshot;

pub use changed::date_changes;
use liveness::Liveness;

use crate::{
    error::Result,
    ratings::Ratings,
    report::Report,
    state::{Run, Snapshot, State},
};

/// Tonight's run, as the state would keep it.
pub type Record = (Run, Snapshot);

/// Adds the nightly findings. `report.trust` has to be indexed like the cells.
///
/// With a `state` it returns the record of this run, for [`conclude`] to complete.
pub fn watch(ratings: &Ratings, report: &mut Report, state: Option<&State>) -> Result<Option<Record>> {
    let liveness = Liveness::new(ratings);
    let silent = liveness.as_ref().map(Liveness::silent_cells).unwrap_or_default();
    let record = state.map(|_| snapshot::take(ratings, report, &silent)).transpose()?;
    let (now, base) = (record.as_ref().map(|(_, now)| now), state.and_then(|state| state.baseline.as_ref()));
    let mut findings = vec![changed::reviewer_changed(ratings), changed::model_changed(ratings, now, base)];
    if let Some(liveness) = &liveness {
        let runs = state.zip(record.as_ref()).map(|(state, (run, _))| history::up_to(state, run)).unwrap_or_default();
        findings.extend([liveness.stale_input(), liveness.orphaned_reviews(), liveness.queue_stalled(report, &runs)]);
    }
    if let (Some(now), Some(base)) = (now, base) {
        findings.extend([
            baseline::reviewer_vanished(base, now),
            baseline::baseline_regression(base, now),
            policy::policy_loosened(base, now, report),
            gold::gold_changed(base, now, &ratings.rows),
            rubric::rubric_edited(base, now),
        ]);
    }
    report.findings.extend(findings.into_iter().flatten());
    Ok(record)
}

/// Once the report has its verdict, completes the record and sets it among the earlier runs.
pub fn conclude(report: &mut Report, state: &State, (run, snapshot): &mut Record) {
    (run.verdict, snapshot.verdict) = (report.verdict, report.verdict);
    let serious = report.findings.iter().filter(|finding| finding.severity < crate::report::Severity::Minor);
    run.findings = serious.map(|finding| finding.code.name().into()).collect();
    report.history = Some(history::section(state, run));
}
