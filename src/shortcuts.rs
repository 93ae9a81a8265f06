//! Settings in and a report out, for callers that have no further question.

use crate::{
    dataset::{DataSource, Dataset},
    error::Result,
    report::Report,
    settings::Settings,
};

/// Reads the inputs that `settings` name, and assesses them.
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
    Ok(Dataset::read(&settings.clone().validate()?)?.assess()?.into_report())
}

/// Like [`run`], on JSON lines held in memory instead of the evals and the gold that `settings` name.
///
/// ```
/// let evals = r#"{"item": 1, "reviewer": "skeptic", "label": "pass"}"#;
/// let gold = r#"{"item": 1, "source": "script", "label": "pass"}"#;
/// let report = quis::run_jsonl(&quis::Settings::default(), evals, gold)?;
/// assert_eq!((report.verdict, report.gold.human), (quis::Verdict::Blocked, 0));
/// # Ok::<(), quis::Error>(())
/// ```
pub fn run_jsonl(settings: &Settings, evals: impl AsRef<[u8]>, gold: impl AsRef<[u8]>) -> Result<Report> {
    let data = Dataset::builder(&settings.clone().validate()?);
    let data = data.evals(DataSource::bytes("evals", evals)).gold(DataSource::bytes("gold", gold));
    Ok(data.build()?.assess()?.into_report())
}
