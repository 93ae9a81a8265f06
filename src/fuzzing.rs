//! What the targets in `fuzz/` run. Each may refuse its input, but may not panic or break what it asserts.

use std::{
    io::{Cursor, Read, Write},
    panic,
    path::Path,
    sync::Once,
};

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{
    DataSource, Dataset, ErrorCode, Result, Settings,
    ingest::{
        ChunkArena,
        input::{PathTemplate, RowSplitter, Source, arrow_messages, end_of_whole_rows, parquet_footer},
        json, survey,
    },
};

/// Reads the bytes as an input that holds both sides.
fn read(name: &str, bytes: &[u8], settings: Settings) -> Result<Dataset> {
    let data = Dataset::builder(&settings.validate()?).ratings(DataSource::bytes(name, bytes)).build()?;
    let rows_by_item: usize = data.rows.all_items().map(|item| data.rows.count_of_item(item)).sum();
    assert_eq!(rows_by_item, data.rows.columns.len());
    Ok(data)
}

fn wide() -> Settings {
    Settings { human_columns: vec!["h".into()], judge_columns: vec!["j".into()], ..Settings::default() }
}

/// CSV and TSV, long and wide. The splitter is held to the `csv` crate, and to where a block is cut.
pub fn table(bytes: &[u8]) {
    read("fuzz.csv", bytes, if bytes.len().is_multiple_of(2) { Settings::default() } else { wide() }).ok();
    let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.starts_with('\u{feff}')) else { return };
    let arena = ChunkArena::default();
    let (mut splitter, mut cells) = (RowSplitter::new(text, b',', &arena), Vec::new());
    let (mut rows, mut ends) = (Vec::new(), Vec::new());
    loop {
        match splitter.next_row(&mut cells) {
            Ok(Some(_)) => rows.push(cells.clone()),
            Ok(None) => break,
            Err(_) => return,
        }
        ends.push(splitter.position);
    }
    let parser = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(bytes);
    let expected: Vec<_> = parser.into_records().map(Result::unwrap).filter(|row| !row.iter().eq([""])).collect();
    rows.retain(|row| *row != [""]);
    assert_eq!(expected, rows);
    for cut in [bytes.len() / 2, bytes.len()] {
        assert!(end_of_whole_rows(&bytes[..cut], b',').is_none_or(|end| ends.contains(&end)));
    }
}

/// JSON lines, documents, data frames and the tools' exports. The scanner and the walk through a document are held
/// to `serde_json`, from which they may differ only by taking `NaN`, `Infinity` and control characters.
pub fn json(bytes: &[u8]) {
    read("fuzz.json", bytes, Settings::default()).ok();
    let Ok(text) = str::from_utf8(bytes) else { return };
    let scanned = json::parse(text);
    if let Ok(expected) = serde_json::from_str::<Value>(text) {
        assert_eq!(scanned.map(|value| value.to_tree()), Ok(expected));
    } else if serde_json::from_str::<IgnoredAny>(text).is_err() && scanned.is_ok() {
        let strict = text.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null");
        serde_json::from_str::<IgnoredAny>(&strict.replace(|letter| letter < ' ', " ")).unwrap();
    }
    let array = format!("[{{\"item\":0}},\n{text}]");
    if let Ok(mut expected) = serde_json::from_str::<Vec<Value>>(&array) {
        expected.retain(Value::is_object);
        let source = Source::memory("fuzz.json", array.as_bytes());
        assert_eq!(survey::sample(&source, &Settings::default(), usize::MAX).unwrap().records, expected);
    }
}

/// Compressed files, workbooks, Inspect's archive, and what is checked of Arrow and Parquet before they are decoded.
///
/// A checksum would stop nearly every changed workbook at the door, so text that starts with `<` is zipped here as
/// the sheet of one.
pub fn packed(bytes: &[u8]) {
    allow_panics_in_other_crates();
    if bytes.starts_with(b"<") {
        read("fuzz.xlsx", &workbook_around(bytes), Settings::default()).ok();
        return;
    }
    read("fuzz", bytes, Settings::default()).ok();
    parquet_footer::check_schema_depth(&mut Cursor::new(bytes)).ok();
    arrow_messages::check_file(&mut Cursor::new(bytes)).ok();
    let (mut messages, mut stream) = (arrow_messages::Messages::default(), bytes);
    while messages.read(&mut stream, &mut Vec::new()).is_ok() {}
}

/// The fuzzer stops at any panic, even one that quis catches and reports as a damaged file. Those are let pass.
fn allow_panics_in_other_crates() {
    static ONCE: Once = Once::new();
    ONCE.call_once(|| {
        let stop = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if panic.location().is_none_or(|place| !place.file().contains("registry")) {
                stop(panic);
            }
        }));
    });
}

fn workbook_around(sheet: &[u8]) -> Vec<u8> {
    let link = |kind: &str, target: &str| {
        let kind = format!("http://schemas.openxmlformats.org/officeDocument/2006/relationships/{kind}");
        format!(r#"<Relationships><Relationship Id="r" Type="{kind}" Target="{target}"/></Relationships>"#).into_bytes()
    };
    let parts = if sheet.starts_with(b"<office") {
        vec![
            ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet".into()),
            ("META-INF/manifest.xml", b"<manifest:manifest/>".into()),
            ("content.xml", sheet.into()),
        ]
    } else {
        vec![
            ("_rels/.rels", link("officeDocument", "xl/workbook.xml")),
            ("xl/_rels/workbook.xml.rels", link("worksheet", "worksheets/1.xml")),
            ("xl/workbook.xml", br#"<workbook><sheets><sheet name="A" r:id="r"/></sheets></workbook>"#.into()),
            ("xl/worksheets/1.xml", sheet.into()),
        ]
    };
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in parts {
        let stored = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
        zip.start_file(name, stored).unwrap();
        zip.write_all(&content).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// Settings, then a line `---`, then the records that they map. This covers paths, nested rows, patterns, spellings
/// and path templates. Settings that are valid have to come back from storage as they went.
pub fn mapping(bytes: &[u8]) {
    let Some((toml, records)) = str::from_utf8(bytes).ok().and_then(|text| text.split_once("\n---\n")) else { return };
    let Ok(parsed) = Settings::from_toml(toml) else { return };
    let Settings { evals, fields, dimensions, pairwise_labels, encoding, by, .. } = parsed;
    // Only the settings of reading are kept, so that no file is opened.
    let settings = Settings { fields, dimensions, pairwise_labels, encoding, by, ..Settings::default() };
    for template in evals.iter().filter_map(|place| PathTemplate::new(place.to_str()?)) {
        template.columns(Path::new(records), &settings);
    }
    if read("fuzz", records.as_bytes(), settings.clone()).is_ok() {
        assert_eq!(Settings::from_toml(&toml::to_string(&settings).unwrap()).unwrap().fields, settings.fields);
    }
}

/// A whole run: every row is accounted for, and no figure is NaN.
///
/// Each four bytes choose the fields of one row, so that every input is spent on the analysis and none on syntax.
pub fn run(bytes: &[u8]) {
    let rows: String = bytes.as_chunks().0.iter().map(|&choices| format!("{}\n", row_of(choices))).collect();
    let report = match read("fuzz.jsonl", rows.as_bytes(), Settings::default()).and_then(|data| data.assess()) {
        Ok(assessment) => assessment.into_report(),
        Err(error) => return assert_ne!(error.code, ErrorCode::Internal, "{error}"),
    };
    for input in &report.inputs {
        assert_eq!(input.rows, input.counted + input.excluded.values().sum::<u64>());
    }
    // JSON has no NaN or infinity, so a report with one does not come back as it went.
    let written = serde_json::to_string(&report).unwrap();
    assert_eq!(serde_json::from_str::<crate::Report>(&written).unwrap(), report);
}

fn row_of([item, rater, rating, extra]: [u8; 4]) -> String {
    const RATERS: [&str; 4] =
        [r#""source":"human""#, r#""reviewer":"x""#, r#""reviewer":"y""#, r#""source":"human","reviewer":"h""#];
    const RATINGS: [&str; 16] = [
        "true", "false", "0", "1", "2", "3", "5", "10", "0.25", "-1e300", "1e300", "null", r#""a""#, r#""b""#,
        r#""tie""#, r#""4/5""#,
    ];
    const KEYS: [&str; 12] = [
        "round",
        "rubric_version",
        "dimension",
        "confidence",
        "length",
        "cost",
        "group",
        "author",
        "model",
        "content_hash",
        "retracted",
        "is_error",
    ];
    let value = extra >> 4;
    let optional = match usize::from(extra & 15) {
        12 => format!(r#","order":"{}""#, ["ab", "ba"][usize::from(value % 2)]),
        13 => format!(r#","timestamp":"2026-03-{:02}""#, value + 1),
        14 => r#","sampling":"targeted""#.into(),
        key => KEYS.get(key).map(|key| format!(r#","{key}":{value}"#)).unwrap_or_default(),
    };
    let (rater, version, rating) = (RATERS[usize::from(rater % 4)], rater >> 7, RATINGS[usize::from(rating % 16)]);
    format!(r#"{{"item":{item},{rater},"prompt_version":{version},"label":{rating}{optional}}}"#)
}
