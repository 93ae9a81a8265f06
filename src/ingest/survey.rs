//! A look at an input's first records, before any mapping is applied.

use serde_json::Value;

use super::{
    chunk::RecordSample,
    input::{LookAhead, OpenInput, ReadRequest, Source, errors::catching_panics},
};
use crate::{
    error::{Error, Result},
    limits,
    settings::{Settings, fold},
};

/// The most keys of one input that are looked at.
pub const MOST_KEYS: usize = 200;

#[derive(Default)]
pub struct InputSample {
    /// A table's rows are objects without their empty cells, and an export's records have already become rows.
    pub records: Vec<Value>,
    /// The part of a JSON document that comes before its list of records, with that list empty. Otherwise null.
    pub envelope: Value,
    /// A table's header.
    pub columns: Vec<String>,
    pub is_export: bool,
}

/// At most `most` of the input's first records.
pub fn sample(source: &Source, settings: &Settings, most: usize) -> Result<InputSample> {
    let read = || {
        let mut input = LookAhead::new([source], settings).open(source, ReadRequest::new(settings))?;
        let (mut sample, mut size, mut envelope) = (RecordSample::of_at_most(most), 0, None);
        while !sample.is_full()
            && size < limits::ROW_BYTES
            && let Some(chunk) = input.next_chunk()?
        {
            sample.add(&*chunk);
            size += chunk.size();
            envelope.get_or_insert_with(|| chunk.envelope().clone());
        }
        Ok(InputSample {
            records: sample.records,
            columns: sample.columns,
            envelope: envelope.unwrap_or_default(),
            is_export: input.is_export(),
        })
    };
    catching_panics(read).map_err(|cause| Error::reading(&source.name, cause))
}

/// About `most` of the records, after the first `skipped`, that have a value under one of `keys`.
pub fn records_with(
    source: &Source,
    settings: &Settings,
    keys: &[&str],
    skipped: usize,
    most: usize,
) -> Result<Vec<Value>> {
    let keys: Vec<_> = keys.iter().map(|key| fold(key)).collect();
    let is_filled = |(key, value): (&String, &Value)| !value.is_null() && *value != "" && keys.contains(&fold(key));
    let read = || {
        let mut input = OpenInput::open(source, ReadRequest::new(settings))?;
        let mut found = Vec::new();
        let mut position = 0;
        while found.len() < most
            && let Some(chunk) = input.next_chunk()?
        {
            crate::interrupt::checkpoint();
            let mut all = RecordSample::of_at_most(usize::MAX);
            all.add(&*chunk);
            for record in all.records {
                position += 1;
                if position > skipped && found.len() < most && record.as_object().into_iter().flatten().any(is_filled) {
                    found.push(record);
                }
            }
        }
        Ok(found)
    };
    catching_panics(read).map_err(|cause| Error::reading(&source.name, cause))
}
