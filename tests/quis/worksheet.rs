//! A worksheet, out and back.

use std::fs;

use serde_json::json;

use crate::{queue::with_content, support::*};

/// Ids that a spreadsheet program would change.
const IDS: [&str; 10] =
    ["12345678901234567890", "007", "1e5", "3/4", "MAR-1", "TRUE", "=1+1", "'quoted", "1,5", "pr-412"];

fn awkward_project() -> Scratch {
    let row = |id| json!({"item": id, "score": 0.7, "rubric_version": "1.10", "content_hash": "00123", "content": "=2+2;\"é\",\nmore"});
    Scratch::project(&IDS.map(row), &[], "")
}

/// Writes `label` into the first `count` rows of w.csv.
fn fill(project: &Scratch, column: &str, label: &str, count: usize) {
    let text = project.read("w.csv");
    let mut reader = csv::Reader::from_reader(text.as_bytes());
    let (titles, mut writer) =
        (reader.headers().unwrap().clone(), csv::Writer::from_path(project.path("w.csv")).unwrap());
    writer.write_record(&titles).unwrap();
    for (at, row) in reader.records().map(Result::unwrap).enumerate() {
        let cells =
            titles.iter().zip(&row).map(|(title, cell)| if title == column && at < count { label } else { cell });
        writer.write_record(cells).unwrap();
    }
}

fn labelled(project: &Scratch, worksheet: &str) -> u64 {
    project.quis(&["run", "--gold", "gold.jsonl", worksheet]);
    project.report().queue.human_labelled
}

#[test]
fn filled_rows_are_gold_and_empty_ones_are_not() {
    let project = awkward_project();
    let outcome = project.quis(&["queue", "--csv", "w.csv"]);
    assert!(outcome.stderr.contains("w.csv is not among the gold inputs"), "{outcome:?}");
    let text = project.read("w.csv");
    assert!(
        IDS[..9].iter().all(|id| text.contains(&format!("\n\"'{id}\""))) && text.contains("\n\"pr-412\""),
        "{text}"
    );
    assert!(!text.contains("\"=") && !text.contains("0.7"), "{text}");
    assert_eq!(labelled(&project, "w.csv"), 0);
    fill(&project, "label", "0.6", 4);
    assert_eq!(labelled(&project, "w.csv"), 4);
    fill(&project, "label", "0.6", 10);
    assert_eq!(labelled(&project, "w.csv"), 10);
}

/// The fixtures are this project's worksheet with simulated labels, as LibreOffice 7.4 saved it in two locales.
#[test]
fn worksheets_saved_by_libreoffice_are_gold() {
    for name in ["worksheet-1-en.csv", "worksheet-1-de.csv"] {
        let project = awkward_project();
        fs::copy(repository().join("tests/fixtures/labelling").join(name), project.path(name)).unwrap();
        assert_eq!(labelled(&project, name), 10, "{name}");
        assert_close(project.report().trust[0].scores.bias, 0.1);
    }
}

#[test]
fn only_a_blank_worksheet_is_replaced() {
    let project = awkward_project();
    let write = || project.quis(&["queue", "--csv", "w.csv", "--gold", "w.csv"]).code;
    assert_eq!([write(), write()], [0, 0]);
    let blank = project.read("w.csv");
    for column in ["label", "note"] {
        project.write("w.csv", &blank);
        fill(&project, column, "0.6", 1);
        let filled = project.read("w.csv");
        assert_eq!((write(), project.read("w.csv")), (2, filled));
    }
    project.write("w.csv", "item,price\na,3\n");
    assert_eq!(write(), 2);
}

#[test]
fn a_worksheet_follows_the_settings() {
    let toml = "[fields.gold]\nitem = 'meta.task'\nscore = 'note'\n[provenance]\nhuman_sources = ['staff-*']";
    let project = Scratch::project(&with_content(judged("r", &scores(6))), &[], toml);
    project.quis(&["queue", "--csv", "w.csv", "--as", "sim"]);
    fill(&project, "note", "7", 6);
    assert_eq!(labelled(&project, "w.csv"), 6);
    assert_eq!(finding(&project.report(), "field_never_present"), None);
}
