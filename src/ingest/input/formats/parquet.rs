//! Apache Parquet, a slice at a time.

use std::{io, sync::Arc};

use polars::prelude::{
    AnyValue, ArrowDataType, DataFrame, DataType, ParallelStrategy, ParquetReader, SerReader, Series, TimeUnit,
};
use serde::{Serialize, Serializer};

use super::cells;
use crate::ingest::input::{
    bytes::{Bytes, check_expansion},
    damaged,
    records::Records,
};

const WHAT: &str = "Parquet file";
const SLICE_ROWS: usize = 128 << 10;
const SLICE_BYTES: usize = 32 << 20;

pub fn read(bytes: &mut Bytes, records: &mut Records) -> io::Result<()> {
    let file = bytes.seekable()?;
    let size = file.metadata()?.len();
    let mut footer = ParquetReader::new(file.try_clone()?);
    let mut metadata = footer.get_metadata().map_err(|cause| damaged(WHAT, cause))?.clone();
    // The writer's Arrow schema can name types that Polars refuses. Parquet's own types say enough.
    Arc::make_mut(&mut metadata).key_value_metadata = None;
    footer.set_metadata(metadata.clone());
    let schema = footer.schema().map_err(|cause| damaged(WHAT, cause))?;
    records.columns(schema.iter_names().map(|name| name.as_str()))?;
    let mut wanted = Vec::new();
    for (index, column) in schema.iter_values().enumerate() {
        if is_readable(column.dtype()) {
            wanted.push(index);
        } else {
            cells::check_unused(&column.name, column.dtype(), records.settings)?;
        }
    }

    let groups = &metadata.row_groups;
    let rows = groups.iter().fold(0, |rows, group| group.num_rows().saturating_add(rows));
    let expanded = groups.iter().fold(0, |size, group| group.total_byte_size().saturating_add(size));
    if rows != metadata.num_rows {
        return Err(damaged(WHAT, format!("it claims {} rows and holds {rows}", metadata.num_rows)));
    }
    cells::check_rows(size, rows as u64)?;
    check_expansion(size, expanded as u64)?;

    let step = (SLICE_BYTES / (expanded / rows.max(1)).max(1)).clamp(1, SLICE_ROWS);
    for start in (0..rows).step_by(step) {
        let length = step.min(rows - start);
        // Only this strategy passes over the row groups outside the slice.
        let mut reader = ParquetReader::new(file.try_clone()?).read_parallel(ParallelStrategy::RowGroups);
        reader.set_metadata(metadata.clone());
        let reader = reader.with_projection(Some(wanted.clone())).with_slice(Some((start, length)));
        let slice = reader.finish().map_err(|cause| damaged(WHAT, cause))?;
        if slice.columns().iter().any(|column| column.len() != length) {
            return Err(damaged(WHAT, "a column is shorter than the table"));
        }
        push_rows(&slice, records)?;
    }
    Ok(())
}

fn is_readable(kind: &ArrowDataType) -> bool {
    match kind {
        ArrowDataType::LargeList(inner) => is_readable(inner.dtype()),
        ArrowDataType::Struct(fields) => fields.iter().all(|field| is_readable(field.dtype())),
        ArrowDataType::Decimal(digits, _) => *digits <= 38,
        // Polars gives a 16-bit float as its two bytes.
        ArrowDataType::FixedSizeBinary(2) | ArrowDataType::Interval(_) | ArrowDataType::Decimal256(..) => false,
        _ => true,
    }
}

fn push_rows(slice: &DataFrame, records: &mut Records) -> io::Result<()> {
    let columns: Vec<Series> = slice.columns().iter().map(|column| column.as_materialized_series().rechunk()).collect();
    let mut columns: Vec<_> = columns.iter().map(|column| (column.name().as_str(), column.iter())).collect();
    let mut record = Vec::new();
    for _ in 0..slice.height() {
        record.clear();
        let row = columns.iter_mut().filter_map(|(name, values)| Some((*name, Cell(values.next()?))));
        serde_json::Serializer::new(&mut record).collect_map(row.filter(|(_, cell)| !cell.0.is_null()))?;
        records.push(0, &record)?;
    }
    Ok(())
}

struct Cell<'a>(AnyValue<'a>);

impl Serialize for Cell<'_> {
    fn serialize<S: Serializer>(&self, json: S) -> Result<S::Ok, S::Error> {
        match &self.0 {
            AnyValue::Null => json.serialize_none(),
            AnyValue::Boolean(value) => value.serialize(json),
            AnyValue::Float32(value) => value.serialize(json),
            AnyValue::Float64(value) => value.serialize(json),
            AnyValue::Binary(bytes) => cells::binary(bytes).serialize(json),
            AnyValue::Datetime(ticks, unit, _) => cells::instant(*ticks, per_second(*unit)).serialize(json),
            AnyValue::List(entries) if is_map(entries.dtype()) => {
                let fields = entries.struct_().map_err(serde::ser::Error::custom)?.fields_as_series();
                let (keys, values) = (fields[0].rechunk(), fields[1].rechunk());
                json.collect_map(keys.iter().map(|key| key.str_value()).zip(values.iter().map(Cell)))
            }
            AnyValue::List(values) => json.collect_seq(values.rechunk().iter().map(Cell)),
            value @ AnyValue::Struct(_, _, fields) => json
                .collect_map(fields.iter().map(|field| field.name().as_str()).zip(value._iter_struct_av().map(Cell))),
            // A number, so that the id 7.00 is the id 7.
            value @ AnyValue::Decimal(..) => serde_json::value::RawValue::from_string(value.to_string())
                .map_err(serde::ser::Error::custom)?
                .serialize(json),
            value if value.is_integer() => value.extract::<i128>().serialize(json),
            value => value.str_value().serialize(json),
        }
    }
}

/// Polars reads a map as a list of keys and values.
fn is_map(entry: &DataType) -> bool {
    matches!(entry, DataType::Struct(fields) if fields.iter().map(|field| field.name().as_str()).eq(["key", "value"]))
}

fn per_second(unit: TimeUnit) -> i64 {
    match unit {
        TimeUnit::Milliseconds => 1_000,
        TimeUnit::Microseconds => 1_000_000,
        TimeUnit::Nanoseconds => 1_000_000_000,
    }
}
