//! One file a question. Each takes the ratings and returns its section of the report.

mod agreement;
mod audits;
mod checks;
mod convergence;
mod drift;
mod groups;
mod inputs;
mod nightly;
mod queue;
pub mod sampler;
mod sections;
mod trust;

use sections::Sections;

use crate::{
    error::Result,
    ratings::Ratings,
    report::{Conclusion, Finding, Report, SCHEMA_VERSION, Trust},
    settings::fold,
    state::State,
};

/// Builds the report. With a `state`, it also returns what the state would keep of this run.
pub fn analyse(ratings: &Ratings, state: Option<&State>) -> Result<(Report, Option<nightly::Record>)> {
    let sections = Sections::new(ratings);
    let audits = audits::run(ratings, &sections.trust);
    let (nightly_findings, record) = nightly::watch(ratings, &sections, state)?;
    let findings = Finding::ranked([checks::run(ratings, &sections), audits.findings, nightly_findings].concat());

    let mut trust: Vec<Trust> =
        sections.trust.into_iter().zip(audits.of_cells).map(|(cell, found)| found.added_to(cell)).collect();
    nightly::date_changes(ratings, &mut trust);
    trust.sort_by_cached_key(|cell| (fold(&cell.cell.reviewer), fold(&cell.cell.dimension)));
    let Conclusion { verdict, reason, next_step } =
        Conclusion::of_run(&Vec::from_iter(&trust), &findings, ratings.settings.fatal_codes());
    let record = record.map(|record| nightly::concluded(record, verdict, &findings));
    let report = Report {
        schema_version: SCHEMA_VERSION,
        verdict,
        reason,
        next_step,
        as_of: ratings.settings.as_of.clone(),
        policy: sections.policy,
        inputs: ratings.account.inputs.clone(),
        gold: sections.gold,
        dimensions: sections.dimensions,
        trust,
        agreement: sections.agreement,
        drift: sections.drift,
        convergence: sections.convergence,
        queue: sections.queue,
        audits: audits.sections,
        history: state.zip(record.as_ref()).map(|(state, (run, _))| nightly::history(state, run)),
        findings,
        error: None,
    };
    Ok((report, record))
}
