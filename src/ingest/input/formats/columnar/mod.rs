//! Arrow record batches as chunks. Parquet files, Arrow files and batches in memory are all read through here.

mod values;

use std::{io, sync::Arc};

use arrow::{
    array::{RecordBatch, RecordBatchReader, new_empty_array},
    datatypes::{Schema, SchemaRef},
};
use serde_json::Value;

use self::values::is_variant;
pub use self::values::{Converter, VARIANT_EXTENSION};
use super::table::cell::CellKind;
use crate::{
    error::Error,
    ingest::{
        chunk::{Chunk, ChunkArena, Chunks, RawRecord, RecordPlace, RecordSink},
        input::{
            column_names,
            errors::{check_rows, damaged},
        },
        value::FieldValue,
    },
    settings::Settings,
};

const CHUNK_ROWS: usize = 16 << 10;

/// How many rows are converted at a time, a column after another. Their values stay in a core's first cache.
const BLOCK_ROWS: usize = 64;

/// What all the chunks of one table share.
pub struct TableSchema {
    pub names: Vec<String>,
    is_readable: Vec<bool>,
    /// Whether the settings look inside each column, whose text is then JSON.
    is_nested: Vec<bool>,
    /// For each column that is a Hugging Face `ClassLabel`, the names that its numbers stand for.
    class_names: Vec<Option<Vec<String>>>,
}

impl TableSchema {
    /// A column of a type that cannot be read is passed over, unless the run needs it.
    pub fn new(schema: &Schema, settings: &Settings) -> io::Result<Arc<Self>> {
        let info: Value = schema.metadata().get("huggingface").and_then(|text| text.parse().ok()).unwrap_or_default();
        let mut table =
            Self { names: Vec::new(), is_readable: Vec::new(), is_nested: Vec::new(), class_names: Vec::new() };
        for column in schema.fields() {
            let (name, arena, empty) = (column.name(), ChunkArena::default(), new_empty_array(column.data_type()));
            let is_readable = !is_variant(column) && Converter::new(&arena, 0).column(&empty).is_some();
            if !is_readable && column_names::is_used(name, settings) {
                let kind = if is_variant(column) { "VARIANT".into() } else { column.data_type().to_string() };
                let message = format!("the column `{name}` has the type {kind}, which quis does not read");
                return Err(Error::unreadable(message, "Cast it to text or to a 64-bit number.").into());
            }
            let feature = &info["info"]["features"][name];
            let class_names = (feature["_type"] == "ClassLabel").then(|| feature["names"].clone());
            table.names.push(name.clone());
            table.is_readable.push(is_readable);
            table.is_nested.push(CellKind::of(name, settings) == CellKind::Nested);
            table.class_names.push(class_names.and_then(|names| serde_json::from_value(names).ok()));
        }
        Ok(Arc::new(table))
    }

    /// Gives `sink` the header, and returns the positions of the columns that it wants.
    pub fn columns_to_read<'a>(&'a self, sink: &mut dyn RecordSink<'a>) -> Vec<usize> {
        let is_wanted = sink.header(&self.names);
        (0..self.names.len()).filter(|&column| is_wanted[column] && self.is_readable[column]).collect()
    }

    /// Hands over the rows of a batch that has just the `columns`. `rows_before` of its chunk's rows come before it.
    pub fn send_rows<'a>(
        &'a self,
        batch: &'a RecordBatch,
        columns: &[usize],
        rows_before: u64,
        converter: &Converter<'a>,
        sink: &mut dyn RecordSink<'a>,
    ) -> io::Result<()> {
        let reader = |(array, &column): (&'a _, &usize)| {
            let reader = converter.column(array).ok_or_else(|| damaged("table", "a column has changed its type"))?;
            Ok(match &self.class_names[column] {
                Some(names) => values::class_labels(reader, names),
                None if self.is_nested[column] => converter.parsing_json(reader),
                None => reader,
            })
        };
        let readers = batch.columns().iter().zip(columns).map(reader).collect::<io::Result<Vec<_>>>()?;
        let (names, width) = (&self.names, self.names.len().max(1));
        let mut block = vec![FieldValue::Null; BLOCK_ROWS.min(batch.num_rows()) * width];
        for start in (0..batch.num_rows()).step_by(BLOCK_ROWS) {
            let block = &mut block[..BLOCK_ROWS.min(batch.num_rows() - start) * width];
            for (reader, &column) in readers.iter().zip(columns) {
                reader.fill(start, &mut block[column..], width);
            }
            converter.check_expansion()?;
            for (line, values) in (rows_before + start as u64 + 1..).zip(block.chunks_exact(width)) {
                sink.record(RecordPlace::on_line(line), RawRecord::Cells { names, values })?;
            }
        }
        Ok(())
    }

    /// Cuts a batch into chunks. An empty batch gives one, which still has the names of the columns.
    pub fn chunks_of(self: &Arc<Self>, batch: RecordBatch) -> io::Result<Vec<Box<dyn Chunk>>> {
        let (rows, size) = (batch.num_rows(), batch.get_array_memory_size());
        check_rows(size as u64, rows as u64)?;
        let chunk = |start| {
            let batch = batch.slice(start, CHUNK_ROWS.min(rows - start));
            Box::new(BatchChunk { schema: self.clone(), batch, size: size / rows.div_ceil(CHUNK_ROWS).max(1) }) as _
        };
        Ok((0..rows.max(1)).step_by(CHUNK_ROWS).map(chunk).collect())
    }
}

/// The chunks of each batch in turn.
pub fn flatten(batches: impl Iterator<Item = io::Result<Vec<Box<dyn Chunk>>>> + Send + 'static) -> Chunks {
    Box::new(batches.flat_map(|chunks| match chunks {
        Ok(chunks) => chunks.into_iter().map(Ok).collect(),
        Err(cause) => vec![Err(cause)],
    }))
}

struct BatchChunk {
    schema: Arc<TableSchema>,
    batch: RecordBatch,
    size: usize,
}

impl Chunk for BatchChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let columns = self.schema.columns_to_read(sink);
        let batch = arena.hold(self.batch.project(&columns).map_err(|cause| damaged("table", cause))?);
        self.schema.send_rows(batch, &columns, 0, &Converter::new(arena, self.size), sink)?;
        Ok(batch.num_rows() as u64)
    }

    fn size(&self) -> usize {
        self.size
    }
}

/// Batches that the caller handed over in memory.
#[derive(Debug)]
pub struct ArrowTable {
    schema: SchemaRef,
    batches: Vec<RecordBatch>,
}

impl ArrowTable {
    /// Takes all the batches now, on the caller's thread, since their producer may not be safe to call from another.
    pub fn collect(batches: impl RecordBatchReader) -> io::Result<Self> {
        let schema = batches.schema();
        let mut batches: Vec<_> = batches.collect::<Result<_, _>>().map_err(|cause| damaged("Arrow stream", cause))?;
        if batches.is_empty() {
            batches.push(RecordBatch::new_empty(schema.clone()));
        }
        Ok(Self { schema, batches })
    }

    pub fn chunks(&self, settings: &Settings) -> io::Result<Chunks> {
        let schema = TableSchema::new(&self.schema, settings)?;
        Ok(flatten(self.batches.clone().into_iter().map(move |batch| schema.chunks_of(batch))))
    }
}
