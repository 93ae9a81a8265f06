//! What a call found, and the forms in which Python can have it.

use std::{path::PathBuf, sync::Arc};

use arrow::array::RecordBatch;
use pyo3::prelude::*;
use quis::{
    Answer, Report, Topic,
    embed::{self, batches},
    report::Severity,
};
use serde_json::json;

use crate::{error::usage, stream::Batch, task};

#[pyclass(frozen, module = "quis._native")]
pub struct Outcome {
    /// The report. For a question, its verdict and the question's section are those of the answer.
    report: Arc<Report>,
    /// `report.json`, or what the question's command prints.
    #[pyo3(get)]
    json: String,
    /// A table that only this question has, with its name.
    own_table: Option<(&'static str, RecordBatch)>,
}

impl Outcome {
    pub fn of_run(report: Report) -> Self {
        Self { json: json!(report).to_string(), report: Arc::new(report), own_table: None }
    }

    /// `place` puts the answer's section in the report, from which the tables and the notebook's view are made.
    pub fn of_answer<S: Topic>(mut report: Report, answer: Answer<S>, place: impl FnOnce(&mut Report, S)) -> Self {
        let json = json!(answer.to_json());
        place(&mut report, answer.section);
        let blocker = answer.findings.iter().find(|finding| finding.severity == Severity::Blocker);
        report.next_step = blocker.map(|it| format!("{} {}", it.message, it.fix)).unwrap_or_default();
        (report.verdict, report.reason, report.findings) = (answer.verdict, answer.reason, answer.findings);
        Self { json: json.to_string(), report: Arc::new(report), own_table: None }
    }

    pub fn with_table(self, name: &'static str, table: RecordBatch) -> Self {
        Self { own_table: Some((name, table)), ..self }
    }
}

#[pymethods]
impl Outcome {
    #[getter]
    fn verdict(&self) -> String {
        self.report.verdict.to_string()
    }

    #[getter]
    fn reason(&self) -> &str {
        &self.report.reason
    }

    #[getter]
    fn next_step(&self) -> &str {
        &self.report.next_step
    }

    #[staticmethod]
    fn table_names() -> Vec<&'static str> {
        batches::names().collect()
    }

    fn table(&self, py: Python<'_>, name: String) -> PyResult<Batch> {
        if let Some((_, table)) = self.own_table.as_ref().filter(|(own, _)| *own == name) {
            return Ok(Batch(table.clone()));
        }
        let report = self.report.clone();
        let found = task::run(py, move || batches::of_report(&report, &name))?;
        found.map(Batch).ok_or_else(|| usage("there is no such table", "Choose one of `tables`."))
    }

    fn html(
        &self,
        py: Python<'_>,
        question: Option<String>,
        shown: Vec<String>,
        folded: Vec<String>,
    ) -> PyResult<String> {
        let report = self.report.clone();
        task::run(py, move || {
            let [shown, folded] = [&shown, &folded].map(|ids| Vec::from_iter(ids.iter().map(String::as_str)));
            embed::notebook_fragment(&report, question.as_deref(), &shown, &folded)
        })
    }

    fn save(&self, py: Python<'_>, folder: PathBuf) -> PyResult<()> {
        let report = self.report.clone();
        task::run(py, move || embed::save(&report, &folder))
    }
}
