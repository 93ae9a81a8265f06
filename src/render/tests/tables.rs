use arrow::array::{AsArray, RecordBatch};
use bytes::Bytes;
use parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;

use super::{Folder, fixture};
use crate::{report::Report, stats::Estimate};

fn parquet(files: &Folder, name: &str) -> RecordBatch {
    let bytes = Bytes::copy_from_slice(files.bytes(&format!("tables/{name}.parquet")));
    let reader = ParquetRecordBatchReaderBuilder::try_new(bytes).unwrap();
    let empty = RecordBatch::new_empty(reader.schema().clone());
    reader.with_batch_size(10_000).build().unwrap().next().map_or(empty, Result::unwrap)
}

fn csv_column(files: &Folder, name: &str, column: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(files.bytes(&format!("tables/{name}.csv")));
    let at = reader.headers().unwrap().iter().position(|head| head == column).unwrap();
    reader.records().map(|row| row.unwrap()[at].into()).collect()
}

#[test]
fn tables_hold_the_whole_of_the_lists_that_the_json_cuts() {
    let files = Folder::of(&fixture::report("judge", 3));
    for (name, rows) in [("loops", 300), ("disagreements", 75), ("confusion", 27), ("history", 60), ("audits", 3)] {
        assert_eq!(parquet(&files, name).num_rows(), rows, "{name}");
        assert_eq!(csv_column(&files, name, "dimension").len(), rows, "{name}");
    }
}

#[test]
fn csv_disarms_formulas_and_parquet_keeps_the_name() {
    for start in ["=A", "+A", "-A", "@A", "\tA", "\rA"] {
        let files = Folder::of(&fixture::report(start, 1));
        assert_eq!(csv_column(&files, "trust", "reviewer"), [format!("'{start}0").replace('\r', "\\r")]);
        assert_eq!(csv_column(&files, "drift", "shift"), ["-0.75"]);
        assert_eq!(parquet(&files, "trust")["dimension"].as_string::<i64>().value(0), start);
    }
}

#[test]
fn csv_spells_out_what_would_steer_a_terminal() {
    let files = Folder::of(&fixture::report("a\u{1b}[2J", 1));
    assert_eq!(csv_column(&files, "trust", "reviewer"), [r"a\u{1b}[2J0"]);
}

#[test]
fn an_undefined_figure_is_null() {
    let mut report = fixture::report("judge", 2);
    report.trust[0].kappa = Estimate::undefined("one class");
    let files = Folder::of(&report);
    assert_eq!(csv_column(&files, "trust", "kappa"), ["", "0.2"]);
    assert_eq!(parquet(&files, "trust")["kappa_low"].null_count(), 1);
}

#[test]
fn an_empty_table_keeps_its_columns_and_the_manual_names_each() {
    let (empty, full) = (Folder::of(&Report::default()), Folder::of(&fixture::report("judge", 3)));
    let manual = include_str!("../../../docs/report.md");
    for path in full.paths(".csv") {
        let name = path.trim_start_matches("tables/").trim_end_matches(".csv");
        assert_eq!(parquet(&empty, name).schema(), parquet(&full, name).schema());
        assert!(manual.contains(&format!("`{name}`")), "{name}");
    }
}
