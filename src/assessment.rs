//! A data set that has been assessed, and the questions that it answers.

use std::sync::Arc;

use crate::{
    analysis::{self, current::CurrentRatings},
    dataset::Dataset,
    error::Result,
    ratings::Ratings,
    report::Report,
    state::State,
    store,
};

/// The outcome of assessing a [`Dataset`]. It owns all that it needs, so it can outlive the data set.
#[derive(Clone)]
pub struct Assessment {
    pub(crate) ratings: Arc<CurrentRatings>,
    report: Report,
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

    /// Like [`Dataset::assess`], and adds the run to the history in `state`.
    pub fn assess_and_record(&self) -> Result<Assessment> {
        let Some(folder) = &self.config.state else { return self.assess() };
        store::state::update(folder, |state| {
            let current = self.current_ratings(Some(state))?;
            let (report, record) = analysis::analyse(&current, Some(state))?;
            if let Some((run, snapshot)) = record {
                state.record(run, snapshot);
            }
            state.note_proofs(&report);
            Ok(Assessment { ratings: current, report })
        })
    }

    fn current_ratings(&self, state: Option<&State>) -> Result<Arc<CurrentRatings>> {
        let draws = state.map_or(&[][..], |state| &state.draws);
        Ok(Arc::new(CurrentRatings::new(Arc::new(Ratings::new(&self.rows, &self.config, draws)?))))
    }

    pub(crate) fn read_state(&self) -> Result<Option<State>> {
        self.config.state.as_deref().map(store::state::read).transpose()
    }

    pub(crate) fn assess_against(&self, state: Option<&State>) -> Result<Assessment> {
        let current = self.current_ratings(state)?;
        let (report, _) = analysis::analyse(&current, state)?;
        Ok(Assessment { ratings: current, report })
    }
}

impl Assessment {
    /// Everything that the run found.
    pub fn report(&self) -> &Report {
        &self.report
    }

    /// The report, without the rows behind it.
    pub fn into_report(self) -> Report {
        self.report
    }
}
