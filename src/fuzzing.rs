//! What the targets in `fuzz/` run. Each may refuse its input, but may not panic or break what it asserts.

use std::io::{Cursor, Read};

use serde::de::IgnoredAny;
use serde_json::Value;

use crate::{
    ErrorCode, Settings,
    ingest::{
        input::{Lines, Source, arrow_messages},
        json::{self, Kind, Scanner},
    },
    settings::Format,
};

fn lines(name: &str, bytes: &[u8], settings: &Settings, wide: bool) -> Option<(&'static str, Vec<u8>)> {
    let mut lines = Lines::open(&Source::memory(name, bytes), settings, wide).ok()?;
    let mut text = Vec::new();
    lines.read_to_end(&mut text).ok()?;
    Some((lines.format, text))
}

/// Asserts that a transcoder wrote only valid JSON. JSONL passes its bad lines on, so is let off.
fn transcode(name: &str, bytes: &[u8], settings: &Settings, wide: bool) {
    if let Some(("csv" | "tsv" | "json", text)) = lines(name, bytes, settings, wide) {
        for line in str::from_utf8(&text).unwrap().lines().filter(|line| !line.is_empty()) {
            serde_json::from_str::<IgnoredAny>(line).unwrap();
        }
    }
}

/// CSV and TSV: the header search, the framing and the cells.
pub fn table(bytes: &[u8]) {
    transcode("fuzz.csv", bytes, &Settings::default(), false);
}

/// Wide tables, in any text format.
pub fn wide(bytes: &[u8]) {
    let settings = Settings { human_columns: vec!["h".into()], judge_columns: vec!["j".into()], ..Settings::default() };
    transcode("fuzz", bytes, &settings, true);
}

/// The six exports, and Inspect's archive.
pub fn exports(bytes: &[u8]) {
    use Format::*;
    let format = [Promptfoo, Inspect, Langfuse, LabelStudio, Mlflow, Phoenix][bytes.len() % 6];
    lines("fuzz.json", bytes, &Settings { format: Some(format), ..Settings::default() }, false);
}

/// The framing of Arrow files and streams: a stream is passed on unchanged, and its bare end is an error.
pub fn arrow(bytes: &[u8]) {
    arrow_messages::check_file(&mut Cursor::new(bytes)).ok();
    let mut passed = Vec::new();
    arrow_messages::Messages::new(bytes).read_to_end(&mut passed).unwrap_err();
    assert!(bytes.starts_with(&passed));
}

/// JSON documents, against `serde_json`: an array of rows gives just those rows.
pub fn document(bytes: &[u8]) {
    transcode("fuzz.json", bytes, &Settings::default(), false);
    let array = [b"[{\"item\":0},\n", bytes, b"]"].concat();
    if let Ok(expected) = serde_json::from_slice::<Vec<Value>>(&array) {
        let (_, text) = lines("fuzz.json", &array, &Settings::default(), false).unwrap();
        let found: Vec<Value> = serde_json::Deserializer::from_slice(&text).into_iter().map(Result::unwrap).collect();
        assert_eq!(found, expected);
    }
}

/// The row scanner, against `serde_json`. It may differ only by taking `NaN`, `Infinity` and control characters.
pub fn row(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let mut scanner = Scanner::new(text);
    let scanned = scanner.value(0).and_then(|value| scanner.expect_end().map(|()| value));
    let rebuilt = scanned.map(rebuild);
    if let Ok(expected) = serde_json::from_str::<Value>(text) {
        assert_eq!(rebuilt, Ok(expected));
    } else if serde_json::from_str::<IgnoredAny>(text).is_err() && scanned.is_ok() {
        let strict = text.replace("-Infinity", "null").replace("Infinity", "null").replace("NaN", "null");
        serde_json::from_str::<IgnoredAny>(&strict.replace(|letter| letter < ' ', " ")).unwrap();
    }
}

fn rebuild(value: json::Value) -> Value {
    let mut children = Vec::new();
    if matches!(value.kind, Kind::Object | Kind::Array) {
        value.children(|key, child| children.push((key.map(|key| key.text().into_owned()), rebuild(child))));
    }
    match value.kind {
        Kind::Null => Value::Null,
        Kind::Flag | Kind::Number => serde_json::from_str(value.raw).unwrap_or_default(),
        Kind::Text | Kind::EscapedText => value.text().into(),
        Kind::Array => children.into_iter().map(|(_, child)| child).collect(),
        Kind::Object => children.into_iter().map(|(key, child)| (key.unwrap(), child)).collect(),
    }
}

/// A whole run, with the same lines as evals and as gold: every row is accounted for, and no figure is NaN.
pub fn run(bytes: &[u8]) {
    let report = match crate::run_jsonl(&Settings::default(), bytes, bytes) {
        Ok(report) => report,
        Err(error) => return assert_ne!(error.code, ErrorCode::Internal, "{error}"),
    };
    for input in &report.inputs {
        assert_eq!(input.rows, input.counted + input.excluded.values().sum::<u64>());
    }
    // JSON has no NaN or infinity, so a report with one does not come back as it went.
    let written = serde_json::to_string(&report).unwrap();
    assert_eq!(serde_json::from_str::<crate::Report>(&written).unwrap(), report);
}
