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
mod trust;

use crate::{
    error::{Error, Result},
    ratings::Ratings,
    report::{Code, Report, SCHEMA_VERSION},
    settings::Settings,
    state::State,
    words,
};

/// Every section and finding, and the verdict. With a `state`, also what it would keep of this run.
pub fn analyse(ratings: &Ratings, state: Option<&State>) -> Result<(Report, Option<nightly::Record>)> {
    // These two borrow the most memory, which the sections after them can then use again.
    let (agreement, drift) = rayon::join(|| agreement::measure(ratings), || drift::compare(ratings));
    let (trust, convergence) = rayon::join(|| trust::assess(ratings), || convergence::watch(ratings));
    let mut report = Report {
        schema_version: SCHEMA_VERSION,
        as_of: ratings.settings.as_of.clone(),
        policy: trust::policy(&ratings.settings),
        inputs: ratings.account.inputs.clone(),
        gold: inputs::gold(ratings),
        dimensions: inputs::dimensions(ratings),
        trust,
        agreement,
        drift,
        convergence,
        queue: queue::count(ratings),
        ..Report::default()
    };
    // Until it is sorted below, `report.trust` is indexed like the cells.
    report.findings = checks::run(ratings, &report);
    audits::run(ratings, &mut report);
    nightly::date_changes(ratings, &mut report.trust);
    let mut record = nightly::watch(ratings, &mut report, state)?;
    let place = |name: &str| crate::settings::fold(name);
    report.trust.sort_by_cached_key(|cell| (place(&cell.cell.reviewer), place(&cell.cell.dimension)));
    report.decide(&fatal_codes(&ratings.settings)?);
    if let Some((state, record)) = state.zip(record.as_mut()) {
        nightly::conclude(&mut report, state, record);
    }
    Ok((report, record))
}

/// The findings that `fail_on` names.
pub fn fatal_codes(settings: &Settings) -> Result<Vec<Code>> {
    let code = |name: &String| {
        Code::ALL.iter().copied().find(|code| code.name().eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
            Error::settings(
                format!("fail_on names {name:?}, which is no finding"),
                format!("Choose from {}.", words::list_of(usize::MAX, Code::ALL)),
            )
        })
    };
    settings.fail_on.iter().map(code).collect()
}
