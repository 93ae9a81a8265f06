//! `tables/`: every list in full, as CSV and as Parquet.

pub mod batches;
mod columns;
mod decisions;
mod lists;

use std::{borrow::Cow, num::NonZeroUsize};

use parquet::{
    arrow::ArrowWriter,
    basic::Compression,
    file::properties::{EnabledStatistics, WriterProperties},
};
use polars::prelude::*;
use rayon::prelude::*;

use super::{Rendered, internal, text::csv_cell};
use crate::{error::Result, report::Report};

/// From this many rows a CSV table is worth splitting across threads. The bytes are the same either way.
const LARGE: usize = 10_000;

/// Rows that a thread writes at a time. Small batches spend their time on the handover.
const BATCH: NonZeroUsize = NonZeroUsize::new(8192).unwrap();

/// Every table, even an empty one, so that a script can rely on its columns.
pub fn all(report: &Report) -> Result<Vec<Rendered>> {
    let files = |(name, list): &(&str, lists::List)| {
        let frame = list(report).map_err(internal)?;
        let (csv, parquet) = rayon::join(|| csv(&frame), || parquet(&frame));
        Ok([
            Rendered::new(format!("tables/{name}.csv"), csv.map_err(internal)?),
            Rendered::new(format!("tables/{name}.parquet"), parquet?),
        ])
    };
    let tables: Result<Vec<_>> = lists::ALL.par_iter().with_max_len(1).map(files).collect();
    Ok(tables?.into_iter().flatten().collect())
}

fn csv(frame: &DataFrame) -> PolarsResult<Vec<u8>> {
    let mut frame = DataFrame::new(frame.height(), frame.columns().iter().map(disarmed).collect())?;
    let threads = if frame.height() >= LARGE { rayon::current_num_threads() } else { 1 };
    let mut bytes = Vec::new();
    CsvWriter::new(&mut bytes).n_threads(threads).with_batch_size(BATCH).finish(&mut frame)?;
    Ok(bytes)
}

/// The `parquet` crate is built anyway to read inputs. Polars' own writer would add a second one to the build.
fn parquet(frame: &DataFrame) -> Result<Vec<u8>> {
    let batch = batches::of_frame(frame)?;
    // A dictionary hashes every value, and the long tables are mostly ids and figures that do not repeat.
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .set_dictionary_enabled(false)
        .set_statistics_enabled(EnabledStatistics::None)
        .build();
    let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties)).map_err(internal)?;
    writer.write(&batch).map_err(internal)?;
    writer.into_inner().map_err(internal)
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
