//! The inputs and the settings of one call.

use std::path::PathBuf;

use arrow::{
    array::{RecordBatchIterator, RecordBatchReader},
    ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader},
};
use pyo3::{prelude::*, types::PyCapsule};
use quis::{Config, DataSource, Dataset, DatasetBuilder};

use crate::{
    error::{catching_panics, exception, usage},
    stream, task,
};

/// One input.
#[pyclass(frozen, module = "quis._native")]
pub struct Source(DataSource);

#[pymethods]
impl Source {
    #[staticmethod]
    fn of_path(path: PathBuf) -> Self {
        Self(DataSource::path(path))
    }

    #[staticmethod]
    fn of_bytes(name: &str, content: &[u8]) -> Self {
        Self(DataSource::bytes(name, content))
    }

    #[staticmethod]
    fn of_stream(name: &str, capsule: &Bound<'_, PyCapsule>) -> PyResult<Self> {
        catching_panics(|| {
            let (py, given) = (capsule.py(), stream::take(capsule)?);
            let reader = py.detach(|| RecordBatchStreamReader::try_new(given));
            let reader = reader.map_err(|cause| stream::refusal(name, &cause))?;
            let schema = reader.schema();
            let batches = RecordBatchIterator::new(stream::collect(py, name, reader)?.into_iter().map(Ok), schema);
            let mut collected = FFI_ArrowArrayStream::new(Box::new(batches));
            // SAFETY: the stream was made just above, of batches that the interface promises to be valid and unchanging.
            unsafe { DataSource::arrow_stream(name, (&raw mut collected).cast()) }.map(Self).map_err(exception)
        })
    }
}

/// The attributes of `quis._inputs.Call`.
#[derive(FromPyObject)]
pub struct Call {
    /// The inputs of no stated kind.
    data: Vec<Py<Source>>,
    evals: Vec<Py<Source>>,
    gold: Vec<Py<Source>>,
    ratings: Vec<Py<Source>>,
    items: Vec<Py<Source>>,
    settings_file: Option<PathBuf>,
    /// A JSON list of keys, each with its value.
    changes: String,
    slice_field: Option<String>,
    pub now: String,
}

impl Call {
    /// The data set of a question about reviewers, not yet read.
    pub fn of_reviewers(&self) -> PyResult<DatasetBuilder> {
        let config = self.config()?;
        if !self.has_reviews(&config) {
            return Err(usage("no evals were given", "Pass `evals` or `ratings`, or settings that name them."));
        }
        self.builder(&config)
    }

    /// The data set of the queue, for which items alone will do.
    pub fn of_items(&self) -> PyResult<DatasetBuilder> {
        let config = self.config()?;
        if self.items.is_empty() && config.items.is_empty() { self.of_reviewers() } else { self.builder(&config) }
    }

    /// The data set of a question about people, for which gold alone will do.
    pub fn of_people(&self) -> PyResult<DatasetBuilder> {
        let config = self.config()?;
        if !self.has_reviews(&config) && self.gold.is_empty() && config.gold.is_empty() {
            return Err(usage("no gold was given", "Pass `gold` or `ratings`, or settings that name them."));
        }
        self.builder(&config)
    }

    pub fn config(&self) -> PyResult<Config> {
        let changes: Vec<_> = serde_json::from_str(&self.changes)
            .map_err(|cause| usage(format!("the settings cannot be read: {cause}"), "Use plain text and numbers."))?;
        let (file, slice_field) = (self.settings_file.as_deref(), self.slice_field.as_deref());
        catching_panics(|| quis::embed::config(file, &changes, slice_field, &self.now).map_err(exception))
    }

    fn has_reviews(&self, config: &Config) -> bool {
        self.data.len() + self.evals.len() + self.ratings.len() + config.evals.len() + config.ratings.len() > 0
    }

    /// The inputs with the settings that they need. What had to be worked out is said on standard error.
    fn builder(&self, config: &Config) -> PyResult<DatasetBuilder> {
        let sources = |given: &[Py<Source>]| Vec::from_iter(given.iter().map(|source| source.get().0.clone()));
        let builder = sources(&self.evals).into_iter().fold(Dataset::builder(config), DatasetBuilder::evals);
        let builder = sources(&self.ratings).into_iter().fold(builder, DatasetBuilder::ratings);
        let builder = sources(&self.gold).into_iter().fold(builder, DatasetBuilder::gold);
        let builder = sources(&self.items).into_iter().fold(builder, DatasetBuilder::items);
        let data = sources(&self.data);
        let has_settings_file = self.settings_file.is_some();
        Python::attach(|py| {
            let (builder, reading) = task::run(py, move || quis::embed::infer(builder, data, has_settings_file))?;
            let stderr = py.import("sys")?.getattr("stderr")?;
            if !reading.is_empty() && !stderr.is_none() {
                stderr.call_method1("write", (reading,))?;
            }
            Ok(builder)
        })
    }
}
