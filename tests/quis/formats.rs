//! The same ratings, saved as people and tools save them, give the same answer or a clear refusal.

use std::io::Write;

use serde_json::{Value, json};

use crate::{
    exports::passed_over,
    support::{Outcome, Scratch},
};

const ITEMS: usize = 40;
const HEADER: &str = "item,reviewer,label\n";

fn truth(item: usize) -> &'static str {
    ["pass", "fail"][item % 2]
}

/// The judge is wrong on the first four items.
fn verdict(item: usize) -> &'static str {
    truth(item + usize::from(item < 4))
}

fn each(row: impl Fn(usize) -> String) -> String {
    (0..ITEMS).map(row).collect()
}

fn record(item: usize) -> Value {
    json!({"item": item, "reviewer": "Zoë", "label": verdict(item)})
}

fn jsonl() -> String {
    each(|item| format!("{}\n", record(item)))
}

fn array() -> String {
    format!("{:#}", Value::from_iter((0..ITEMS).map(record)))
}

fn csv() -> String {
    HEADER.to_owned() + &each(|item| format!("{item},Zoë,{}\n", verdict(item)))
}

fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    packer.write_all(bytes.as_ref()).unwrap();
    packer.finish().unwrap()
}

fn zstd(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(bytes.as_ref(), 1).unwrap()
}

fn run(folder: &Scratch, flags: &[&str]) -> Outcome {
    folder.quis(&[&["run", "--out", "out"], flags].concat())
}

#[track_caller]
pub fn report_of(folder: &Scratch, flags: &[&str]) -> Value {
    let outcome = run(folder, flags);
    assert_ne!(outcome.code, 2, "{}", outcome.json);
    serde_json::from_str(&folder.read("out/report.json")).unwrap()
}

#[track_caller]
pub fn refusal(folder: &Scratch, flags: &[&str]) -> Value {
    let mut outcome = run(folder, flags);
    assert_eq!(outcome.code, 2, "{flags:?} gave {}", outcome.json);
    outcome.json["error"].take()
}

fn with_gold() -> Scratch {
    let folder = Scratch::new();
    folder.write(
        "gold.jsonl",
        each(|item| format!("{}\n", json!({"item": item, "source": "human", "label": truth(item)}))),
    );
    folder
}

#[track_caller]
fn assert_the_usual_figures(report: &Value) {
    let cell = &report["trust"][0];
    assert_eq!(report["trust"].as_array().unwrap().len(), 1, "{}", report["inputs"]);
    assert_eq!((&cell["reviewer"], &cell["n"]), (&json!("Zoë"), &json!(ITEMS)), "{}", report["inputs"]);
    assert_eq!(cell["accuracy"]["value"], 0.9, "{}", report["inputs"]);
}

#[track_caller]
fn assert_read_as(name: &str, bytes: impl AsRef<[u8]>, format: &str) {
    let folder = with_gold();
    folder.write(name, bytes);
    let report = report_of(&folder, &["--evals", name, "--gold", "gold.jsonl"]);
    assert_the_usual_figures(&report);
    assert_eq!(
        (&report["inputs"][0]["format"], &report["inputs"][0]["rows"]),
        (&json!(format), &json!(ITEMS)),
        "{name}"
    );
}

#[track_caller]
fn assert_refused(name: &str, bytes: impl AsRef<[u8]>, code: &str, words: &str) {
    let folder = with_gold();
    folder.write(name, bytes);
    let error = refusal(&folder, &["--evals", name, "--gold", "gold.jsonl"]);
    let message = error["message"].as_str().unwrap();
    assert!(message.starts_with(name) && message.contains(words) && error["code"] == code, "{error}");
}

#[test]
fn json_is_read_in_each_of_its_layouts() {
    assert_read_as("array.json", array(), "json");
    assert_read_as("wrapped.json", format!(r#"{{"page": 1, "data": {}, "next": NaN}}"#, array()), "json");
    assert_read_as("printed.jsonl", each(|item| format!("{:#}\n", record(item))), "json");
    assert_read_as("lines.json", jsonl(), "jsonl");
}

#[test]
fn a_record_of_a_long_array_ends_at_its_own_brace() {
    let noted = |item| {
        let note =
            format!(r#"{}}} \" {{ \\", "more": {{"list": [NaN, {{}}], "of": "}}"}}"#, "é\\n".repeat(2000 + item));
        record(item).to_string().replacen('{', &format!("{{\"note\": \"{note},\n"), 1)
    };
    let records: Vec<_> = (0..ITEMS).map(noted).collect();
    let whole = format!("[{}]", records.join(",\n"));
    assert_read_as("a.json", &whole, "json");
    assert_refused("a.json", whole.replace(r#""item":39,"#, r#""item":39"#), "unreadable_input", "line 79: the JSON");
    let mut latin = whole.clone().into_bytes();
    latin[whole.rfind('ë').unwrap()] = 0xeb;
    assert_refused("a.json", latin, "unreadable_input", "line 79: the text is not UTF-8");
}

#[test]
fn text_is_decompressed_and_decoded() {
    let utf16 = |text: String| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let lines = jsonl();
    assert_read_as("members.jsonl.gz", [gzip(&lines[..100]), gzip(&lines[100..])].concat(), "jsonl");
    assert_read_as("table.csv.zst", zstd(csv()), "csv");
    assert_read_as("powershell.jsonl", utf16(jsonl()), "jsonl");
    assert_read_as("no-extension", gzip(utf16(csv().replace(',', "\t"))), "tsv");
}

#[test]
fn each_of_pandas_layouts_is_read() {
    let columns = ["item", "reviewer", "label"];
    let indexed =
        |value: &dyn Fn(usize) -> Value| Value::from_iter((0..ITEMS).map(|item| (item.to_string(), value(item))));
    let listed = |value: &dyn Fn(usize) -> Value| Value::from_iter((0..ITEMS).map(value));
    let rows = listed(&|item| Value::from_iter(columns.map(|name| record(item)[name].take())));
    for layout in [
        Value::from_iter(columns.map(|name| (name, indexed(&|item| record(item)[name].take())))),
        Value::from_iter(columns.map(|name| (name, listed(&|item| record(item)[name].take())))),
        json!({"columns": columns, "index": listed(&Value::from), "data": rows}),
        indexed(&record),
    ] {
        assert_read_as("frame.json", layout.to_string(), "json");
        assert_read_as("printed.json", format!("{layout:#}"), "json");
    }
}

#[test]
fn bzip2_and_xz_are_read_whole_or_refused() {
    let mut bzip2 = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    bzip2.write_all(csv().as_bytes()).unwrap();
    // The table of `csv`, packed by Python's `lzma`.
    let xz = std::fs::read(crate::support::repository().join("tests/fixtures/evals.csv.xz")).unwrap();
    for (name, bytes) in [("a.csv.bz2", bzip2.finish().unwrap()), ("a.csv.xz", xz)] {
        assert_read_as(name, &bytes, "csv");
        assert_refused(name, &bytes[..bytes.len() - 3], "unreadable_input", "cut short or damaged");
    }
}

/// The fixture is one row of 8 MiB, packed by Python's `lzma`. Streams that follow one another make one file.
#[test]
fn xz_that_expands_without_bound_is_refused() {
    let row = std::fs::read(crate::support::repository().join("tests/fixtures/long-row.jsonl.xz")).unwrap();
    assert_refused("a.jsonl.xz", row.repeat(100), "limit_exceeded", "expands to more than");
}

#[test]
fn another_encoding_is_read_only_when_it_is_named() {
    let folder = with_gold();
    folder.write("evals.csv", encoding_rs::WINDOWS_1252.encode(&csv()).0);
    let flags = ["--evals", "evals.csv", "--gold", "gold.jsonl"];
    assert!(refusal(&folder, &flags)["fix"].as_str().unwrap().contains("--encoding"));
    assert_the_usual_figures(&report_of(&folder, &[&flags[..], &["--encoding", "latin-1"]].concat()));

    folder.write("evals.csv", b"item,label\nZo\xeb,pass\n");
    folder.write("gold.jsonl", r#"{"item":"Zoë","source":"human","label":"pass","quis_format":1}"#);
    assert_eq!(report_of(&folder, &[&flags[..], &["--encoding", "cp1252"]].concat())["trust"][0]["n"], 1);
    folder.write("gold.jsonl", r#"{"item":"Zoë","source":"human","label":"pass"}"#);
    assert_eq!(report_of(&folder, &[&flags[..], &["--encoding", "cp1252"]].concat())["trust"][0]["n"], 1);
}

#[test]
fn r_s_row_names_and_decomposed_accents_change_nothing() {
    let name = |item| if item == 0 { "Zoë" } else { "Zoe\u{308}" };
    let rows = each(|item| format!("\"{}\",{item},\"{}\",\"{}\"\n", item + 1, name(item), verdict(item)));
    assert_read_as("r.csv", format!("\"item\",\"reviewer\",\"label\"\n{rows}"), "csv");
}

#[test]
fn a_long_table_keeps_its_rows_lines_and_decimal_commas_across_chunks() {
    for end in ["\n", "\r\n", "\r"] {
        let rows: String = (0..20_000).map(|item| format!("{item},\"two{end}\"\"lines\"\", here\",1{end}")).collect();
        let table = format!("Title{end}{end}item,note,score{end}a,,\"0,5\"{end}{rows}b,,\"1,250\"{end}c,,1,2{end}");
        let folder = with_gold();
        folder.write("a.csv", table);
        let report = report_of(&folder, &["--evals", "a.csv", "--gold", "gold.jsonl"]);
        assert_eq!(
            (&report["inputs"][0]["rows"], &report["inputs"][0]["excluded"]["malformed"]),
            (&json!(20_003), &json!(1))
        );
        assert!(report["findings"].to_string().contains("line 40006"), "{}", report["findings"]);
    }
}

#[test]
fn a_spreadsheet_is_read_as_people_leave_it() {
    let rows = each(|item| format!("{item};{item},0; Zoë ;{};NA\r\n;;;;\r\n", verdict(item)));
    assert_read_as(
        "sheet.csv",
        format!("\u{feff}Ratings, March\r\nID;17\r\n\r\n;Item;Reviewer;Label ;Error\r\n{rows}"),
        "csv",
    );
    assert_read_as("twice.csv", csv().replace("\n20,", &format!("\n{HEADER}20,")), "csv");
    assert_read_as("guarded.csv", HEADER.to_owned() + &each(|item| format!("'{item},Zoë,{}\n", verdict(item))), "csv");
}

#[test]
fn an_id_in_a_table_keeps_its_leading_zeros() {
    let folder = with_gold();
    folder.write("evals.csv", format!("{HEADER}7.0,Zoë,pass\n007,Zoë,pass\n008,Zoë,pass\n"));
    assert_eq!(report_of(&folder, &["--evals", "evals.csv", "--gold", "gold.jsonl"])["trust"][0]["n"], 1);
}

#[test]
fn a_decimal_comma_is_read_unless_it_may_group_thousands() {
    let folder = Scratch::new();
    folder.write("evals.csv", "item,score\na,\"7,5\"\nb,\"1,250\"\n");
    folder.write("gold.csv", "item;source;score\nb;human;1,250\na;human;7\n");
    assert_eq!(report_of(&folder, &["--evals", "evals.csv", "--gold", "gold.csv"])["trust"][0]["mae"], 0.25);
    assert_refused("a.csv", "item,score\nb,\"1,250\"\n", "unreadable_input", "line 2: `1,250` may be 1.250 or 1250");
}

#[test]
fn a_row_with_too_many_cells_or_cut_off_is_malformed() {
    let folder = with_gold();
    folder.write("evals.csv", csv() + "0,Zoë,well, yes\n1,Zo");
    let report = report_of(&folder, &["--evals", "evals.csv", "--gold", "gold.jsonl"]);
    assert_the_usual_figures(&report);
    assert_eq!(report["inputs"][0]["excluded"], json!({"malformed": 2}));
}

#[test]
fn a_table_that_would_be_misread_is_refused_with_its_line() {
    let refused = |text: &[u8], words| assert_refused("a.csv", text, "unreadable_input", words);
    refused(b"item,reviewer\n1,Zoe\n2,Zo\xeb\n", "line 3: the text is not UTF-8");
    refused(b"item,note\n1,\"open\n2,swallowed\n", "line 2: a quote opens here");
    refused(b"item,note\n1,\"open\n2,swallowed\n3,\"closed\"\n", "line 2: a quote opens here");
    refused(b"item,label,Label\n1,pass,fail\n", "line 1: two columns are named `Label`");
    refused(b"i\0t\0e\0m\0", "UTF-16");
}

#[test]
fn half_a_file_gets_no_verdict() {
    let array = array();
    let between_records = array[..array.rfind(",\n  {").unwrap()].into();
    let no_comma = array.replacen("\"Zoë\",", "\"Zoë\"", 1).into();
    let less = |mut bytes: Vec<u8>| {
        bytes.truncate(bytes.len() - 3);
        bytes
    };
    for (name, bytes) in [
        ("a.json", between_records),
        ("b.json", no_comma),
        ("a.jsonl.gz", less(gzip(jsonl()))),
        ("long.csv.gz", less(gzip(csv().repeat(2000)))),
        ("a.jsonl.zst", less(zstd(jsonl()))),
    ] {
        assert_refused(name, bytes, "unreadable_input", "cut short or damaged");
    }
}

#[test]
fn input_past_a_limit_is_refused() {
    let long = "x".repeat(65 << 20);
    assert_refused("a.json", format!("[{{\"item\": \"{long}\"}}]"), "limit_exceeded", "64 MiB");
    assert_refused("a.csv", format!("item,label\n1,\"{long}"), "limit_exceeded", "line 2: a row is longer");
    assert_refused("b.json", format!("[{{\"item\": {}", "[".repeat(200)), "limit_exceeded", "128 levels");
    let megabyte = zstd(format!("{{\"item\": 1, \"note\": \"{}\"}}\n", &long[..1 << 20]));
    assert_refused("a.jsonl.zst", megabyte.repeat(300), "limit_exceeded", "500 times");
    assert_refused("junk.jsonl.gz", gzip("\n".repeat(1 << 20)).repeat(200), "limit_exceeded", "are not rows");
}

#[test]
fn folders_and_globs_are_read_in_order_and_each_file_once() {
    let folder = with_gold();
    folder.write("logs/b/2.csv", csv());
    folder.write("logs/a.jsonl", jsonl().replace("pass", "fail"));
    for ignored in ["logs/_SUCCESS", "logs/.hidden.jsonl", "logs/_temporary/3.jsonl", "logs/README.md"] {
        folder.write(ignored, "not ratings");
    }
    for places in [["logs", "./logs/a.jsonl"], ["logs/[ab]*", "logs/b"]] {
        let report = report_of(&folder, &["--evals", places[0], places[1], "--gold", "gold.jsonl"]);
        assert_the_usual_figures(&report);
        assert_eq!(report["inputs"].as_array().unwrap().len(), 3);
    }
}

#[test]
fn rotated_files_are_read_from_the_oldest_on_and_any_other_file_is_named() {
    for [oldest, older] in [["e.jsonl.10.gz", "e.jsonl.2"], ["e.jsonl-20260228.gz", "e.jsonl-20260301"]] {
        let folder = with_gold();
        let log = jsonl();
        let (first, last) = log.split_at(log.len() - format!("{}\n", record(ITEMS - 1)).len());
        folder.write(&format!("logs/{oldest}"), gzip(log.replace("pass", "fail")));
        folder.write(&format!("logs/{older}"), first.to_owned() + &last.replace("fail", "pass"));
        folder.write("logs/e.jsonl", last);
        assert_the_usual_figures(&report_of(&folder, &["--evals", "logs/e*", "--gold", "gold.jsonl"]));
        folder.write("logs/e.jsonl.bak", log.replace("pass", "fail"));
        let report = report_of(&folder, &["--evals", "logs", "--gold", "gold.jsonl"]);
        assert_the_usual_figures(&report);
        assert!(passed_over(&report).contains("e.jsonl.bak"));
    }
}

#[test]
fn text_is_found_again_after_rotation_and_never_taken_from_another_log() {
    let log = |note: &str| each(|item| format!("{}\n", json!({"item": item, "label": verdict(item), "content": note})));
    let folder = with_gold();
    let path = folder.write("evals.jsonl", log("monday"));
    let config = quis::Settings::default().validate().unwrap();
    let data = quis::Dataset::builder(&config).evals(quis::DataSource::path(&path));
    let data = data.gold(quis::DataSource::path(folder.path("gold.jsonl"))).build().unwrap();
    let shown = || serde_json::to_string(data.assess().unwrap().report()).unwrap();
    folder.write("evals.jsonl", log("friday"));
    assert!(!shown().contains("friday"));
    folder.write("evals.jsonl.1", log("monday"));
    assert!(shown().contains("monday"));
}

#[test]
fn a_row_of_totals_is_named_and_an_item_of_that_name_is_read() {
    let folder = with_gold();
    folder.write("evals.csv", csv() + "Total,,20\nAverage:,,\"0,5\"\nsum,Zoë,1\n");
    let report = report_of(&folder, &["--evals", "evals.csv", "--gold", "gold.jsonl"]);
    assert_the_usual_figures(&report);
    assert_eq!(report["inputs"][0]["rows"], ITEMS + 1);
    assert!(passed_over(&report).contains("totals or averages (2, first in evals.csv on line 42)"));

    folder.write("wide", "note,expert,Zoë\n,average,average\n,average,\n,good,average\nmean,2,2\n");
    assert_eq!(report_of(&folder, &WIDE)["gold"]["human"], 3);
}

#[test]
fn a_place_with_nothing_to_read_is_refused() {
    let folder = with_gold();
    folder.write("empty/_SUCCESS", "");
    for place in ["empty", "empty/*", "*.csv"] {
        let error = refusal(&folder, &["--evals", place, "--gold", "gold.jsonl"]);
        assert!(error["message"].as_str().unwrap().contains("nothing to read"), "{error}");
    }
}

#[test]
fn a_folder_name_holds_a_column_unless_the_row_has_its_own() {
    let folder = with_gold();
    folder.write("evals/label=fail/reviewer=Zo%C3%AB/part-0.jsonl", jsonl().replace(r#""reviewer":"Zoë","#, ""));
    assert_the_usual_figures(&report_of(&folder, &["--evals", "evals", "--gold", "gold.jsonl"]));
}

#[test]
fn standard_input_may_be_in_any_format() {
    let folder = with_gold();
    let packed = std::fs::File::open(folder.write("packed", gzip(csv()))).unwrap();
    let mut command = folder.command(&["run", "--evals", "-", "--gold", "gold.jsonl", "--out", "out"]);
    assert_ne!(Outcome::from(command.stdin(packed).output().unwrap()).code, 2);
    assert_the_usual_figures(&serde_json::from_str(&folder.read("out/report.json")).unwrap());
}

const WIDE: [&str; 6] = ["--ratings", "wide", "--human-column", "expert", "--judge-column", "zoë"];

#[test]
fn a_wide_table_gives_a_row_for_each_filled_cell() {
    let cells = |item| format!("{},{}\n", truth(item), verdict(item));
    let object = |item| json!({"id": item, "expert": truth(item), "Zoë": verdict(item)});
    for table in [
        "item,expert,Zoë\n".to_owned() + &each(|item| format!("{item},{}", cells(item))) + "unrated,,\n",
        ",expert,Zoë\n".to_owned() + &each(|item| format!("{item},{}", cells(item))),
        "expert,Zoë\n".to_owned() + &each(cells),
        "{\"id\": \"unrated\", \"expert\": NaN, \"Zoë\": \"\"}\n".to_owned()
            + &each(|item| format!("{}\n", object(item))),
    ] {
        let folder = Scratch::new();
        folder.write("wide", table);
        let report = report_of(&folder, &WIDE);
        assert_the_usual_figures(&report);
        assert_eq!((&report["gold"]["human"], &report["inputs"][0]["rows"]), (&json!(ITEMS), &json!(ITEMS)));
    }
}

#[test]
fn a_folder_name_may_hold_a_rater_s_column() {
    let folder = Scratch::new();
    for item in 0..ITEMS {
        folder
            .write(&format!("wide/expert={}/{item}.csv", truth(item)), format!("item,Zoë\n{item},{}\n", verdict(item)));
    }
    assert_the_usual_figures(&report_of(&folder, &WIDE));
}

#[test]
fn no_column_of_a_wide_table_can_make_a_judge_human() {
    let folder = Scratch::new();
    let rows = each(|item| format!("{item},human,human,h1,fail,{},{}\n", truth(item), verdict(item)));
    folder.write("wide", format!("item,Source,kind,rater,verdict,expert,Zoë\n{rows}"));
    assert_the_usual_figures(&report_of(&folder, &WIDE));
    assert_the_usual_figures(&report_of(&folder, &[&WIDE[..], &["--set", "fields.source=kind"]].concat()));
}

#[test]
fn a_column_that_a_wide_table_lacks_is_refused_with_the_choices() {
    for table in ["item,expert,judge_a\n1,pass,\n", "{\"item\": 1, \"expert\": 1, \"judge_a\": null}\n"] {
        let folder = Scratch::new();
        folder.write("wide", table);
        assert_eq!(
            refusal(&folder, &WIDE)["message"],
            "wide: there is no column `zoë`. Its columns are: expert, item, judge_a"
        );
    }
}

#[cfg(not(feature = "columnar"))]
#[test]
fn a_build_without_columnar_formats_says_so() {
    assert_refused("a.parquet", "PAR1", "unreadable_input", "leaves out Parquet and Arrow");
}

#[cfg(feature = "columnar")]
mod columnar {
    use std::sync::Arc;

    use arrow::{
        array::{
            Array, ArrayRef, DictionaryArray, Float64Array, Int64Array, ListArray, RecordBatch, RecordBatchIterator,
            StringArray, StructArray, TimestampSecondArray,
        },
        buffer::OffsetBuffer,
        datatypes::{Field, Int8Type},
        ffi_stream::FFI_ArrowArrayStream,
        ipc::{
            CompressionType,
            reader::read_footer_length,
            root_as_footer,
            writer::{FileWriter, IpcWriteOptions, StreamWriter},
        },
    };
    use parquet::{
        arrow::ArrowWriter,
        basic::{Compression, ZstdLevel},
        file::{metadata::KeyValue, properties::WriterProperties},
    };
    use quis::{DataSource, Dataset, Settings};

    use super::*;

    fn parquet(items: usize) -> Vec<u8> {
        let batch = RecordBatch::try_from_iter::<_, &str>([
            ("item", Arc::new(Float64Array::from_iter_values((0..items).map(|item| item as f64))) as ArrayRef),
            ("reviewer", Arc::new(StringArray::from(vec!["Zoë"; items]))),
            ("label", Arc::new(StringArray::from_iter_values((0..items).map(verdict)))),
            ("confidence", Arc::new(Float64Array::from(vec![f64::NAN; items]))),
        ])
        .unwrap();
        let properties = WriterProperties::builder()
            .set_compression(Compression::ZSTD(ZstdLevel::default()))
            .set_max_row_group_row_count(Some((items / 3).max(1)));
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), Some(properties.build())).unwrap();
        writer.write(&batch).unwrap();
        writer.into_inner().unwrap()
    }

    /// An IPC file, and a stream.
    fn ipc() -> (Vec<u8>, Vec<u8>) {
        let batch = RecordBatch::try_from_iter::<_, &str>([
            ("item", Arc::new(Float64Array::from_iter_values((0..ITEMS).map(|item| item as f64))) as ArrayRef),
            ("reviewer", Arc::new(StringArray::from(vec!["Zoë"; ITEMS]))),
            ("label", Arc::new(DictionaryArray::<Int8Type>::from_iter((0..ITEMS).map(verdict)))),
            ("ts", Arc::new(TimestampSecondArray::from(vec![1_770_000_000; ITEMS]).with_timezone("Europe/Paris"))),
        ])
        .unwrap();
        let mut file = FileWriter::try_new(Vec::new(), &batch.schema()).unwrap();
        let mut stream = StreamWriter::try_new(Vec::new(), &batch.schema()).unwrap();
        for half in [batch.slice(0, ITEMS / 2), batch.slice(ITEMS / 2, ITEMS / 2)] {
            file.write(&half).unwrap();
            stream.write(&half).unwrap();
        }
        (file.into_inner().unwrap(), stream.into_inner().unwrap())
    }

    #[test]
    fn parquet_and_arrow_are_read() {
        let (file, stream) = ipc();
        assert_read_as("a.parquet", parquet(ITEMS), "parquet");
        assert_read_as("a.parquet.gz", gzip(parquet(ITEMS)), "parquet");
        assert_read_as("a.arrow", file, "arrow");
        assert_read_as("stream", stream, "arrow");
    }

    fn parquet_of(batch: &RecordBatch, metadata: &[(&str, Value)]) -> Vec<u8> {
        let mut writer = ArrowWriter::try_new(Vec::new(), batch.schema(), None).unwrap();
        for (key, value) in metadata {
            writer.append_key_value_metadata(KeyValue::new(key.to_string(), value.to_string()));
        }
        writer.write(batch).unwrap();
        writer.into_inner().unwrap()
    }

    /// The usual ratings, with `labels` as their labels.
    fn batch_with(labels: impl Array + 'static) -> RecordBatch {
        RecordBatch::try_from_iter([
            ("item", Arc::new(Int64Array::from_iter_values(0..ITEMS as i64)) as ArrayRef),
            ("reviewer", Arc::new(StringArray::from(vec!["Zoë"; ITEMS]))),
            ("label", Arc::new(labels)),
        ])
        .unwrap()
    }

    #[test]
    fn a_class_label_is_read_as_its_name() {
        let classes = Int64Array::from_iter_values((0..ITEMS).map(|item| i64::from(verdict(item) == "fail")));
        let info = json!({"info": {"features": {"label": {"_type": "ClassLabel", "names": ["pass", "fail"]}}}});
        assert_read_as("a.parquet", parquet_of(&batch_with(classes), &[("huggingface", info)]), "parquet");
    }

    #[test]
    fn a_list_of_structs_is_read_alike_from_parquet_and_from_memory() {
        let verdicts = Arc::new(StringArray::from_iter_values((0..ITEMS).map(verdict))) as ArrayRef;
        let structs = StructArray::try_from(vec![("verdict", verdicts)]).unwrap();
        let element = Arc::new(Field::new("element", structs.data_type().clone(), true));
        let batch =
            batch_with(ListArray::new(element, OffsetBuffer::from_lengths([1; ITEMS]), Arc::new(structs), None));
        assert_read_as("a.parquet", parquet_of(&batch, &[]), "parquet");

        let halves = [Ok(batch.slice(0, 7)), Ok(batch.slice(7, ITEMS - 7))];
        let mut stream = FFI_ArrowArrayStream::new(Box::new(RecordBatchIterator::new(halves, batch.schema())));
        // SAFETY: Arrow has just made the stream.
        let evals = unsafe { DataSource::arrow_stream("frame", (&raw mut stream).cast()) }.unwrap();
        let (folder, config) = (with_gold(), Settings::default().validate().unwrap());
        let data =
            Dataset::builder(&config).evals(evals).gold(DataSource::path(folder.path("gold.jsonl"))).build().unwrap();
        assert_the_usual_figures(&serde_json::to_value(data.assess().unwrap().report()).unwrap());
    }

    #[test]
    fn text_that_a_path_leads_into_is_read_as_json() {
        let results = (0..ITEMS).map(|item| json!({"said": verdict(item)}).to_string());
        let folder = with_gold();
        folder.write("a.parquet", parquet_of(&batch_with(StringArray::from_iter_values(results)), &[]));
        let flags = ["--evals", "a.parquet", "--gold", "gold.jsonl", "--set=fields.evals.label=label.said"];
        assert_the_usual_figures(&report_of(&folder, &flags));
    }

    #[test]
    fn a_small_arrow_file_of_millions_of_rows_is_refused_however_it_is_batched() {
        let column = Arc::new(arrow::array::Int8Array::from(vec![1; 1_000_000])) as ArrayRef;
        let batch = RecordBatch::try_from_iter([("item", column)]).unwrap();
        let options = IpcWriteOptions::default().try_with_compression(Some(CompressionType::ZSTD)).unwrap();
        let mut file = FileWriter::try_new_with_options(Vec::new(), &batch.schema(), options).unwrap();
        (0..11).for_each(|_| file.write(&batch).unwrap());
        assert_refused("a.arrow", file.into_inner().unwrap(), "limit_exceeded", "it has 11000000 rows");
    }

    #[test]
    fn a_variant_column_is_passed_over_unless_it_is_needed() {
        // The usual ratings and a VARIANT column `extra`, saved by DuckDB.
        let bytes = std::fs::read(crate::support::repository().join("tests/fixtures/variant.parquet")).unwrap();
        assert_read_as("a.parquet", &bytes, "parquet");
        let folder = with_gold();
        folder.write("a.parquet", bytes);
        let error = refusal(&folder, &["--evals", "a.parquet", "--by", "extra"]);
        assert!(error["message"].as_str().unwrap().contains("`extra` has the type VARIANT"), "{error}");
    }

    #[test]
    fn a_schema_nested_thousands_deep_is_refused() {
        // In Thrift: version 1, and a list of 16,384 nodes, each an optional group named `a` with one child.
        let footer =
            [&b"\x15\x02\x19\xfc\x80\x80\x01"[..], &b"\x35\x02\x18\x01a\x15\x02\0".repeat(1 << 14), b"\0"].concat();
        let file = [b"PAR1", &footer[..], &(footer.len() as u32).to_le_bytes(), b"PAR1"].concat();
        assert_refused("a.parquet", file, "limit_exceeded", "schema is nested deeper");
    }

    #[test]
    fn arrow_that_declares_a_huge_expansion_is_refused_before_it_is_expanded() {
        let text = "x".repeat(77_777);
        let batch =
            RecordBatch::try_from_iter([("item", Arc::new(StringArray::from(vec![&*text])) as ArrayRef)]).unwrap();
        let options = IpcWriteOptions::default().try_with_compression(Some(CompressionType::ZSTD)).unwrap();
        let mut file = FileWriter::try_new_with_options(Vec::new(), &batch.schema(), options.clone()).unwrap();
        let mut stream = StreamWriter::try_new_with_options(Vec::new(), &batch.schema(), options).unwrap();
        file.write(&batch).unwrap();
        stream.write(&batch).unwrap();
        for (name, mut bytes) in [("a.arrow", file.into_inner().unwrap()), ("a.arrows", stream.into_inner().unwrap())] {
            let declared = bytes.windows(8).rposition(|size| size == 77_777i64.to_le_bytes()).unwrap();
            bytes[declared..][..8].copy_from_slice(&(1i64 << 40).to_le_bytes());
            assert_refused(name, bytes, "limit_exceeded", "expands to more than");
        }
    }

    #[test]
    fn arrow_whose_footer_lists_one_batch_over_and_over_is_refused() {
        let batch = |padding: &str| {
            let text = |text| Arc::new(StringArray::from(vec![text])) as ArrayRef;
            RecordBatch::try_from_iter([("item", text("1")), ("padding", text(padding))]).unwrap()
        };
        let (large, small) = (batch(&"x".repeat(1 << 20)), batch(""));
        let mut file = FileWriter::try_new(Vec::new(), &large.schema()).unwrap();
        file.write(&large).unwrap();
        (0..1500).for_each(|_| file.write(&small).unwrap());
        let mut bytes = file.into_inner().unwrap();
        let length = read_footer_length(*bytes.last_chunk().unwrap()).unwrap();
        let blocks = root_as_footer(&bytes[bytes.len() - 10 - length..]).unwrap().recordBatches().unwrap();
        let (start, repeated) =
            (blocks.bytes().as_ptr().addr() - bytes.as_ptr().addr(), blocks.get(0).0.repeat(blocks.len()));
        bytes[start..][..repeated.len()].copy_from_slice(&repeated);
        assert_refused("a.arrow", bytes, "limit_exceeded", "expands to more than");
    }

    #[test]
    fn slices_of_parquet_neither_lose_nor_repeat_a_row() {
        let (folder, items) = (with_gold(), 450_001);
        folder.write("a.parquet", parquet(items));
        let report = report_of(&folder, &["--evals", "a.parquet", "--gold", "gold.jsonl"]);
        assert_eq!((&report["inputs"][0]["rows"], &report["queue"]["judged"]), (&json!(items), &json!(items)));
    }

    #[test]
    fn half_a_columnar_file_gets_no_verdict() {
        let ((file, stream), parquet) = (ipc(), parquet(ITEMS));
        let refused = |name, bytes: &[u8], words| assert_refused(name, bytes, "unreadable_input", words);
        refused("a.parquet", &parquet[..parquet.len() / 2], "cut short");
        refused("b.parquet", b"", "does not start as parquet");
        refused("a.arrow", &file[..file.len() / 2], "cut short");
        refused("a.arrows", &stream[..stream.len() - 8], "no end marker");
    }
}
