//! Other tools' exports, read unchanged. `tests/fixtures/exports/README.md` says what the fixtures hold.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use crate::{
    formats::{refusal, report_of},
    support::Scratch,
};

fn fixture(tool: &str) -> String {
    std::fs::read_to_string(format!("{}/tests/fixtures/exports/{tool}.json", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn report(export: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let folder = Scratch::new();
    folder.write("export", export);
    report_of(&folder, &[&["--ratings", "export"], flags].concat())
}

fn cell<'r>(report: &'r Value, reviewer: &str) -> &'r Value {
    let found = report["trust"].as_array().unwrap().iter().find(|cell| cell["reviewer"] == reviewer);
    found.unwrap_or_else(|| panic!("no cell of {reviewer} in {}", report["trust"]))
}

/// The judge and the person agree on three items of four.
#[track_caller]
fn assert_paired(report: &Value, tool: &str, reviewer: &str) {
    let cell = cell(report, reviewer);
    assert_eq!(report["inputs"][0]["format"], tool);
    assert_eq!(
        (&cell["n"], &cell["accuracy"]["value"], &report["gold"]["human"]),
        (&json!(4), &json!(0.75), &json!(4))
    );
}

#[test]
fn promptfoo_gives_the_judge_its_own_verdict_and_not_the_person_s() {
    let report = report(fixture("promptfoo"), &[]);
    assert_paired(&report, "promptfoo", "mock-judge");
    assert_eq!((&report["inputs"][0]["rows"], &report["inputs"][0]["excluded"]), (&json!(5), &json!({"errored": 1})));
}

#[test]
fn promptfoo_tests_that_share_a_description_are_not_merged() {
    let export = fixture("promptfoo").replace(r#""description": "q1""#, r#""description": "q0""#);
    assert_eq!(report(&export, &[])["findings"][0]["code"], "ambiguous_field");
    assert_paired(&report(&export, &["--set", "fields.item=vars.question"]), "promptfoo", "mock-judge");
}

#[test]
fn mlflow_keeps_the_judge_s_row_that_a_person_overrode() {
    let report = report(fixture("mlflow"), &[]);
    assert_paired(&report, "mlflow", "mock-judge");
    assert_eq!(report["inputs"][0]["excluded"], json!({"errored": 1}));
    assert_eq!(cell(&report, "mock-judge")["rubric_version"], "2");
}

#[test]
fn langfuse_reads_a_category_and_not_the_zero_beside_it() {
    let report = report(fixture("langfuse"), &[]);
    assert_paired(&report, "langfuse", "eval");
    assert_eq!(cell(&report, "eval")["rubric_version"], "v2");
}

#[test]
fn langfuse_is_read_from_a_table_in_snake_case() {
    let rows = [("EVAL", [1, 1, 0, 0]), ("ANNOTATION", [1, 0, 0, 0])].into_iter().flat_map(|(source, values)| {
        values
            .into_iter()
            .enumerate()
            .map(move |(item, value)| format!("s{source}{item},q{item},correct,{value},{source},NUMERIC\n"))
    });
    let table = "id,trace_id,name,value,source,data_type\n".to_owned() + &rows.collect::<String>();
    assert_paired(&report(table, &[]), "langfuse", "eval");
}

#[test]
fn an_export_that_is_not_recognised_can_be_named() {
    let export = fixture("langfuse")
        .replace("dataType", "kind")
        .replace("ANNOTATION\", \"kind\": \"CORRECTION", "API\", \"kind\": \"CORRECTION");
    assert_eq!(report(&export, &[])["gold"]["human"], 0);
    assert_paired(&report(&export, &["--format", "langfuse"]), "langfuse", "eval");
}

#[test]
fn label_studio_counts_no_cancelled_or_prefilled_annotation_unasked() {
    assert_paired(&report(fixture("label-studio"), &[]), "label-studio", "mock-judge");
    let vouched = report(fixture("label-studio"), &["--set", r#"provenance.human_sources=["human*"]"#]);
    assert_eq!(vouched["gold"]["by_source"], json!({"human": 4, "human-prefilled": 1}));
}

#[test]
fn phoenix_does_not_credit_a_model_s_annotation_to_the_key_s_owner() {
    assert_paired(&report(fixture("phoenix"), &[]), "phoenix", "llm");
}

#[test]
fn a_record_that_is_not_understood_is_malformed() {
    let export = fixture("phoenix").replace("\n  ]", ", {\"id\": \"stray\"}, 7]");
    let report = report(export, &[]);
    let malformed =
        report["inputs"].as_array().unwrap().iter().filter_map(|input| input["excluded"]["malformed"].as_u64());
    assert_eq!(malformed.sum::<u64>(), 2);
}

fn inspect_archive(header_name: &str) -> Vec<u8> {
    let mut log: Value = serde_json::from_str(&fixture("inspect").replace("NaN", "\"unscored\"")).unwrap();
    let samples = log["samples"].take();
    let samples = samples.as_array().unwrap().iter().rev();
    let samples = samples.map(|sample| (format!("samples/{}_epoch_1.json", sample["id"].as_str().unwrap()), sample));
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, value) in samples.chain([(header_name.into(), &log)]) {
        zip.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Zstd)).unwrap();
        zip.write_all(value.to_string().replace("\"unscored\"", "NaN").as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn inspect_keeps_the_scorer_s_value_under_an_edit_and_calls_nothing_human() {
    for log in [fixture("inspect").into_bytes(), inspect_archive("header.json")] {
        assert_eq!(report(&log, &[])["gold"]["human"], 0);
        let folder = Scratch::new();
        folder.write("log", log);
        folder.write("gold.csv", "item,source,label\nq0,human,pass\nq1,human,fail\nq2,human,fail\nq3,human,fail\n");
        let report = report_of(&folder, &["--evals", "log", "--gold", "gold.csv"]);
        assert_paired(&report, "inspect", "mock-judge");
        assert_eq!(report["inputs"][0]["excluded"], json!({"no_rating": 1}));
    }
}

#[test]
fn an_unfinished_or_truncated_inspect_archive_gets_no_verdict() {
    let whole = inspect_archive("header.json");
    for (log, words) in
        [(&inspect_archive("_journal/start.json")[..], "unfinished"), (&whole[..whole.len() / 2], "cut short")]
    {
        let folder = Scratch::new();
        folder.write("log.eval", log);
        let error = refusal(&folder, &["--evals", "log.eval"]);
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}
