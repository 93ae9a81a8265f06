//! A data set that has been assessed, and the questions that it answers.

use std::sync::{Arc, OnceLock};

use crate::{
    analysis::Analysis,
    dataset::Dataset,
    error::Result,
    evidence::{Evidence, memory},
    ratings::Ratings,
    report::Report,
    state::State,
    store,
};

/// The outcome of assessing a [`Dataset`]. It owns all that it needs, so it can outlive the data set.
///
/// It holds each reviewer's verdict. Any other question is computed when it is first asked, and so is the report.
#[derive(Clone)]
pub struct Assessment {
    pub(crate) evidence: Arc<Evidence>,
    pub(crate) analysis: Arc<Analysis>,
    report: OnceLock<Report>,
}

impl Dataset {
    /// Assesses the rows, against the baseline in `state` if there is one. It does not add to the history.
    ///
    /// # Errors
    ///
    /// If the state cannot be read, or a scale is past a limit. Data that cannot be assessed is no error: it gives
    /// a report whose verdict is BLOCKED.
    pub fn assess(&self) -> Result<Assessment> {
        self.assess_against(self.read_state()?.as_ref())
    }

    /// [`Dataset::assess`] and then [`Assessment::record`], for a caller that has no report to save in between.
    pub fn assess_and_record(&self) -> Result<Assessment> {
        let assessment = self.assess()?;
        assessment.record()?;
        Ok(assessment)
    }

    pub(crate) fn read_state(&self) -> Result<Option<State>> {
        let Some(folder) = &self.config.state else { return Ok(None) };
        let mut state = store::state::read(folder)?;
        self.note_lost_baseline(&mut state);
        Ok(Some(state))
    }

    /// A state folder that was deleted looks like a new one. Only the last report can tell them apart.
    pub(crate) fn note_lost_baseline(&self, state: &mut State) {
        if state.baseline.is_none() {
            state.lost_baseline = store::folder::named_baseline(&self.config.out);
        }
    }

    pub(crate) fn assess_against(&self, state: Option<&State>) -> Result<Assessment> {
        let draws = state.map_or(&[][..], |state| &state.draws);
        let rows = state.map_or_else(|| self.rows.clone(), |state| memory::restore(&self.rows, state, &self.config));
        let evidence = Arc::new(Evidence::new(Arc::new(Ratings::new(&rows, &self.config, draws)?), state.cloned()));
        Ok(Assessment { analysis: Arc::new(Analysis::new(evidence.clone())?), evidence, report: OnceLock::new() })
    }
}

impl Assessment {
    /// Adds the run to the history in `state`, if that is set. Call it once the report has been saved or sent, since
    /// the next run says only what has changed since this one.
    ///
    /// # Errors
    ///
    /// If the state cannot be read or written.
    pub fn record(&self) -> Result<()> {
        let (Some(folder), Some((run, snapshot))) = (&self.evidence.settings.state, self.analysis.record()) else {
            return Ok(());
        };
        store::state::update(folder, |state| {
            self.analysis.remember(state);
            state.record(run, snapshot);
            state.note_proofs(&self.analysis.trust, self.evidence.settings.trust.min_kappa);
            Ok(())
        })
    }

    /// Everything that the run found.
    pub fn report(&self) -> &Report {
        self.report.get_or_init(|| self.analysis.report())
    }

    /// The report, without the rows behind it.
    pub fn into_report(self) -> Report {
        self.report.into_inner().unwrap_or_else(|| self.analysis.report())
    }
}
