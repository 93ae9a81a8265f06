//! `tables/`: every list in full, as CSV and as Parquet.

pub mod batches;
mod columns;
mod decisions;
mod lists;

use std::borrow::Cow;

use parquet::{
    arrow::ArrowWriter,
    basic::Compression,
    file::properties::{EnabledStatistics, WriterProperties},
};
use polars::prelude::*;
use rayon::prelude::*;

use self::columns::Frames;
use super::{Rendered, internal, text::csv_cell};
use crate::{error::Result, report::Report};

/// Every table, even an empty one, so that a script can rely on its columns.
pub fn all(report: &Report) -> Result<Vec<Rendered>> {
    let files = |(name, list): &(&str, lists::List)| {
        let (csv, parquet) = encode(list(report))?;
        Ok([Rendered::new(format!("tables/{name}.csv"), csv), Rendered::new(format!("tables/{name}.parquet"), parquet)])
    };
    let tables: Result<Vec<_>> = lists::ALL.par_iter().with_max_len(1).map(files).collect();
    Ok(tables?.into_iter().flatten().collect())
}

/// A table as CSV and as Parquet.
fn encode(frames: Frames) -> Result<(Vec<u8>, Vec<u8>)> {
    let (mut csv, mut parquet) = (Vec::new(), None);
    for frame in frames {
        let frame = frame.map_err(internal)?;
        let batch = batches::of_frame(&frame)?;
        let parquet = match &mut parquet {
            Some(writer) => writer,
            none => none.insert(parquet_writer(batch.schema())?),
        };
        parquet.write(&batch).map_err(internal)?;
        add_csv(&mut csv, &frame).map_err(internal)?;
    }
    Ok((csv, parquet.map_or(Ok(Vec::new()), ArrowWriter::into_inner).map_err(internal)?))
}

fn add_csv(csv: &mut Vec<u8>, frame: &DataFrame) -> PolarsResult<()> {
    let mut frame = DataFrame::new(frame.height(), frame.columns().iter().map(disarmed).collect())?;
    let is_first = csv.is_empty();
    CsvWriter::new(csv).include_header(is_first).n_threads(1).finish(&mut frame)
}

/// The `parquet` crate is built anyway to read inputs. Polars' own writer would add a second one to the build.
fn parquet_writer(schema: arrow::datatypes::SchemaRef) -> Result<ArrowWriter<Vec<u8>>> {
    // A dictionary hashes every value, and the long tables are mostly ids and figures that do not repeat.
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .build();
    ArrowWriter::try_new(Vec::new(), schema, Some(properties)).map_err(internal)
}

/// Makes each text of the column safe as a cell of a CSV file.
fn disarmed(column: &Column) -> Column {
    match column.str() {
        Ok(texts) if texts.iter().flatten().any(|text| matches!(csv_cell(text), Cow::Owned(_))) => {
            texts.apply_into_string_amortized(|text, out: &mut String| out.push_str(&csv_cell(text))).into_column()
        }
        _ => column.clone(),
    }
}
