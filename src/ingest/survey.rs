//! A look at an input's first records, before any mapping is applied.

use serde_json::Value;

use super::{
    chunk::{ChunkArena, RecordSample},
    input::{LookAhead, ReadRequest, Source, errors::catching_panics},
    spelling::{DeclaredWords, Spellings},
};
use crate::{
    error::{Error, Result},
    limits,
    settings::Settings,
};

/// The most keys of one input that are looked at.
pub const MOST_KEYS: usize = 200;

#[derive(Default)]
pub struct InputSample {
    /// A table's rows are objects without their empty cells, and an export's records have already become rows.
    pub records: Vec<Value>,
    /// The part of a JSON document that comes before its list of records, with that list empty. Otherwise null.
    pub envelope: Value,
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
            envelope: envelope.unwrap_or_default(),
            is_export: input.is_export(),
        })
    };
    catching_panics(read).map_err(|cause| Error::reading(&source.name, cause))
}

/// Each value as it would be read if it were a rating, such as `4` for `[[4]]`. One that holds none is left out.
pub fn as_ratings<'v>(values: impl IntoIterator<Item = &'v Value>) -> Vec<String> {
    let (declared, arena) = (DeclaredWords::new(&Settings::default()), ChunkArena::default());
    let read = |value: &'v Value| {
        let rating = Spellings { declared: &declared, arena: &arena }.read(value.into());
        rating.score.map(|score| score.to_string()).or_else(|| Some(rating.word?.text().into_owned()))
    };
    values.into_iter().filter_map(read).collect()
}
