//! Settings in, a report out: the steps in their order.

use crate::{
    analysis,
    error::Result,
    ingest::{self, Planned, Progress, Rows, input::Source},
    ratings::Ratings,
    report::{Report, Role},
    settings::Settings,
    state::State,
    store,
};

/// Reads the inputs that `settings` name and assesses them. It writes no report.
///
/// With `state` set, the run is held to the baseline there, and is not recorded.
///
/// ```no_run
/// let settings = quis::Settings::from_file("quis.toml")?;
/// let report = quis::run(&settings)?;
/// println!("{}: {}", report.verdict, report.reason);
/// # Ok::<(), quis::Error>(())
/// ```
///
/// # Errors
///
/// If a setting is impossible, or an input cannot be read or is past a limit. Data that cannot be assessed is
/// no error: it gives a report whose verdict is BLOCKED.
pub fn run(settings: &Settings) -> Result<Report> {
    assess(&read(&ingest::plan(settings)?, settings, &|_| ())?, settings)
}

/// Like [`run`], on JSON lines held in memory instead of the files that `settings` name.
///
/// ```
/// let evals = r#"{"item": 1, "reviewer": "skeptic", "label": "pass"}"#;
/// let gold = r#"{"item": 1, "source": "script", "label": "pass"}"#;
/// let report = quis::run_jsonl(&quis::Settings::default(), evals, gold)?;
/// assert_eq!((report.verdict, report.gold.human), (quis::Verdict::Blocked, 0));
/// # Ok::<(), quis::Error>(())
/// ```
pub fn run_jsonl(settings: &Settings, evals: impl AsRef<[u8]>, gold: impl AsRef<[u8]>) -> Result<Report> {
    let plan = [
        Planned::new(Source::memory("evals", evals.as_ref()), Role::Evals),
        Planned::new(Source::memory("gold", gold.as_ref()), Role::Gold),
    ];
    assess(&read(&plan, settings, &|_| ())?, settings)
}

/// Checks the settings first, so that a mistake in them costs no wait.
pub(crate) fn read(plan: &[Planned], settings: &Settings, progress: &(dyn Fn(Progress) + Sync)) -> Result<Rows> {
    settings.check()?;
    analysis::fatal_codes(settings)?;
    ingest::read(plan, settings, progress)
}

/// Holds the rows to the baseline, if there is one, and records nothing.
pub(crate) fn assess(rows: &Rows, settings: &Settings) -> Result<Report> {
    conclude(&Ratings::new(rows, settings)?, remembered(settings)?.as_ref())
}

pub(crate) fn remembered(settings: &Settings) -> Result<Option<State>> {
    settings.state.as_deref().map(store::state::read).transpose()
}

pub(crate) fn conclude(ratings: &Ratings, state: Option<&State>) -> Result<Report> {
    Ok(analysis::analyse(ratings, state)?.0)
}

/// Like [`assess`], and adds the run to the history.
pub(crate) fn assess_and_record(rows: &Rows, settings: &Settings) -> Result<Report> {
    let Some(folder) = &settings.state else { return assess(rows, settings) };
    let ratings = Ratings::new(rows, settings)?;
    store::state::update(folder, |state| {
        let (report, record) = analysis::analyse(&ratings, Some(state))?;
        if let Some((run, snapshot)) = record {
            state.record(run, snapshot);
        }
        Ok(report)
    })
}
