//! A function for each command. Each reads the inputs and asks the library.

use std::path::PathBuf;

use pyo3::prelude::*;
use quis::{
    Assessment, CompareRequest, DatasetBuilder, DisagreementsRequest, DrawRequest, EstimateRequest, LabelRequest, Pool,
    Report,
    embed::{self, batches},
    report::ErrorKind,
};

use crate::{error::usage, input::Call, outcome::Outcome, task};

fn ask(
    py: Python<'_>,
    data: DatasetBuilder,
    question: impl FnOnce(&Assessment, Report) -> quis::Result<Outcome> + Send + 'static,
) -> PyResult<Outcome> {
    task::run(py, move || {
        let assessment = data.build()?.assess()?;
        question(&assessment, assessment.report().clone())
    })
}

#[pyfunction]
pub fn run(py: Python<'_>, call: Call, out: Option<PathBuf>) -> PyResult<Outcome> {
    let data = call.of_reviewers()?;
    task::run(py, move || {
        let assessment = data.build()?.assess()?;
        if let Some(folder) = out {
            embed::save(assessment.report(), &folder)?;
        }
        assessment.record()?;
        Ok(Outcome::of_run(assessment.into_report()))
    })
}

#[pyfunction]
pub fn trust(py: Python<'_>, call: Call, reviewer: String) -> PyResult<Outcome> {
    ask(py, call.of_reviewers()?, move |assessment, report| {
        Ok(Outcome::of_answer(report, assessment.trust(&reviewer), |report, section| report.trust = section))
    })
}

/// The keys of the dict that says which disagreements to list.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Filter {
    reviewer: Option<String>,
    dimensions: Vec<String>,
    kind: Option<String>,
    slice: Option<(String, String)>,
    limit: Option<usize>,
}

#[pyfunction]
pub fn disagreements(py: Python<'_>, call: Call, filter: Filter) -> PyResult<Outcome> {
    let mut request = DisagreementsRequest::default();
    request.kind = match filter.kind.as_deref() {
        None => None,
        Some("miss") => Some(ErrorKind::Miss),
        Some("false_alarm") => Some(ErrorKind::FalseAlarm),
        Some(other) => return Err(usage(format!("kind is {other:?}"), "Choose from: miss, false_alarm.")),
    };
    request.reviewer = filter.reviewer;
    request.dimensions = filter.dimensions;
    request.slice = filter.slice;
    request.limit = filter.limit;
    let data = call.of_reviewers()?;
    task::run(py, move || {
        let answer = data.build()?.assess()?.disagreements(&request);
        let table = batches::of_disagreements(&answer.section.disagreements)?;
        Ok(Outcome::of_answer(Report::default(), answer, |_, _| ()).with_table("disagreements", table))
    })
}

#[pyfunction]
pub fn accept_baseline(py: Python<'_>, call: Call, reason: String, by: Option<String>) -> PyResult<Outcome> {
    let (config, now) = (call.config()?, call.now.clone());
    task::run(py, move || {
        Ok(Outcome::of_answer(Report::default(), embed::accept_baseline(&config, &reason, by, &now)?, |_, _| ()))
    })
}

#[pyfunction]
pub fn compare(
    py: Python<'_>,
    call: Call,
    pair: Option<[String; 2]>,
    dimensions: Vec<String>,
    limit: usize,
) -> PyResult<Outcome> {
    let mut request = CompareRequest::default();
    (request.pair, request.dimensions, request.limit) = (pair, dimensions, limit);
    ask(py, call.of_reviewers()?, move |assessment, report| {
        Ok(Outcome::of_answer(report, assessment.compare(&request), |report, section| report.compare = section))
    })
}

/// The keys of the dict that says what to estimate.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Wanted {
    reviewer: Option<String>,
    dimensions: Vec<String>,
    versus: Option<[String; 2]>,
    at_least: Option<f64>,
    assume_stable: bool,
    since: Option<String>,
}

#[pyfunction]
pub fn estimate(py: Python<'_>, call: Call, wanted: Wanted) -> PyResult<Outcome> {
    let mut request = EstimateRequest::default();
    request.reviewer = wanted.reviewer;
    request.dimensions = wanted.dimensions;
    request.versus = wanted.versus;
    request.at_least = wanted.at_least;
    request.assume_stable = wanted.assume_stable;
    request.since = wanted.since;
    ask(py, call.of_reviewers()?, move |assessment, report| {
        let answer = assessment.estimate(&request);
        let differences = batches::of_differences(&answer.section.differences)?;
        let outcome = Outcome::of_answer(report, answer, |report, section| report.estimates = section.estimates);
        Ok(outcome.with_table("differences", differences))
    })
}

#[pyfunction]
pub fn route(py: Python<'_>, call: Call) -> PyResult<Outcome> {
    ask(py, call.of_reviewers()?, |assessment, report| {
        let outcome = Outcome::of_answer(report, assessment.route(), |_, _| ());
        Ok(outcome.with_table("items", batches::of_routed_items(assessment.routed_items())?))
    })
}

#[pyfunction]
pub fn agree(py: Python<'_>, call: Call) -> PyResult<Outcome> {
    ask(py, call.of_people()?, |assessment, report| Ok(Outcome::of_answer(report, assessment.agree(), |_, _| ())))
}

#[pyfunction]
pub fn drift(py: Python<'_>, call: Call) -> PyResult<Outcome> {
    ask(py, call.of_reviewers()?, |assessment, report| Ok(Outcome::of_answer(report, assessment.drift(), |_, _| ())))
}

#[pyfunction]
pub fn converge(py: Python<'_>, call: Call, item: Option<String>) -> PyResult<Outcome> {
    ask(py, call.of_reviewers()?, move |assessment, report| {
        Ok(Outcome::of_answer(report, assessment.converge(item.as_deref()), |report, section| {
            report.convergence = section
        }))
    })
}

/// The keys of the dict that says which items to serve.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Selection {
    labeller: Option<String>,
    pool: String,
    dimensions: Vec<String>,
    slice: Option<(String, String)>,
    ids_only: bool,
    uniform: bool,
    between: Option<(String, String)>,
    recheck: bool,
}

#[pyfunction]
pub fn queue(py: Python<'_>, call: Call, selection: Selection, limit: usize) -> PyResult<Outcome> {
    let mut request = LabelRequest::default();
    request.pool = match selection.pool.as_str() {
        "unlabelled" => Pool::Unlabelled,
        "disputed" => Pool::Disputed,
        "overlap" => Pool::Overlap,
        other => return Err(usage(format!("pool is {other:?}"), "Choose from: unlabelled, disputed, overlap.")),
    };
    (request.labeller, request.dimensions, request.slice) = (selection.labeller, selection.dimensions, selection.slice);
    (request.ids_only, request.uniform) = (selection.ids_only, selection.uniform);
    request.between = selection.between;
    request.recheck = selection.recheck;
    ask(py, call.of_items()?, move |assessment, report| {
        let answer = assessment.queue(&request, limit)?;
        let items = batches::of_queue_items(answer.section.items.as_deref().unwrap_or_default())?;
        Ok(Outcome::of_answer(report, answer, |_, _| ()).with_table("items", items))
    })
}

#[pyfunction]
pub fn open_draw(
    py: Python<'_>,
    call: Call,
    ids_only: bool,
    without_earlier_labels: bool,
    abandon: bool,
) -> PyResult<Outcome> {
    let (data, mut request) = (call.of_reviewers()?, DrawRequest::default());
    (request.ids_only, request.without_earlier_labels, request.abandon) = (ids_only, without_earlier_labels, abandon);
    task::run(py, move || {
        let answer = data.build()?.open_draw(&request)?;
        Ok(Outcome::of_answer(Report::default(), answer, |_, _| ()))
    })
}
