//! Other tools' exports, read unchanged. `tests/fixtures/exports/README.md` says what the fixtures hold.

mod benchmarks;
mod content;
mod failing_closed;
mod harnesses;
mod opc;
mod pages;
mod platforms;

use serde_json::{Value, json};

use crate::{
    formats::{refusal, report_of},
    support::{Scratch, lines, repository, with},
};

/// What people say of the fixtures' items, for the tools that record no person's rating.
const GOLD: &str = "item,source,label\nq0,human,pass\nq1,human,fail\nq2,human,fail\nq3,human,fail\n";

fn fixture(file: &str) -> String {
    std::fs::read_to_string(repository().join("tests/fixtures/exports").join(file)).unwrap()
}

/// The fixture with `from` replaced, which has to occur in it.
#[track_caller]
fn edited(file: &str, from: &str, to: &str) -> String {
    let text = fixture(file);
    assert!(text.contains(from), "{file} has no {from}");
    text.replace(from, to)
}

/// The report on an export that holds both sides.
#[track_caller]
fn report(export: impl AsRef<[u8]>, flags: &[&str]) -> Value {
    let folder = Scratch::new();
    folder.write("export", export);
    report_of(&folder, &[&["--ratings", "export"], flags].concat())
}

/// The report on an export that holds a judge's side, beside a table of gold.
#[track_caller]
fn report_with_gold(export: impl AsRef<[u8]>, gold: &str, flags: &[&str]) -> Value {
    let folder = Scratch::new();
    folder.write("export", export);
    folder.write("gold.csv", gold);
    report_of(&folder, &[&["--evals", "export", "--gold", "gold.csv"], flags].concat())
}

/// The flags that admit `source` as a person's.
fn vouching_for(source: &str) -> String {
    format!("--set=provenance.human_sources=['human', '{source}']")
}

#[track_caller]
fn cell<'r>(report: &'r Value, reviewer: &str) -> &'r Value {
    let found = report["trust"].as_array().unwrap().iter().find(|cell| cell["reviewer"] == reviewer);
    found.unwrap_or_else(|| panic!("no cell of {reviewer} in {}", report["trust"]))
}

fn reviewers(report: &Value) -> Vec<&str> {
    report["trust"].as_array().unwrap().iter().map(|cell| cell["reviewer"].as_str().unwrap()).collect()
}

fn has_finding(report: &Value, code: &str) -> bool {
    report["findings"].as_array().unwrap().iter().any(|finding| finding["code"] == code)
}

/// What the report says was not read.
#[track_caller]
pub fn passed_over(report: &Value) -> &str {
    let finding = report["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == "passed_over");
    finding.expect("nothing was passed over")["message"].as_str().unwrap()
}

/// The fixture as a value, which is a list if the file has a record on each line.
fn parsed(file: &str) -> Value {
    let text = fixture(file).replace("NaN", "null");
    text.parse().unwrap_or_else(|_| text.lines().map(|line| line.parse::<Value>().unwrap()).collect())
}

/// The fixture, after `change` has worked on each record of the list at `pointer`.
fn changed(file: &str, pointer: &str, change: impl Fn(usize, &mut Value)) -> String {
    let mut export = parsed(file);
    let records = export.pointer_mut(pointer).unwrap().as_array_mut().unwrap();
    records.iter_mut().enumerate().for_each(|(at, record)| change(at, record));
    export.to_string()
}

/// The judge and the person agree on three items of four.
#[track_caller]
fn assert_paired(report: &Value, tool: &str, reviewer: &str) {
    let cell = cell(report, reviewer);
    assert_eq!(report["inputs"][0]["format"], tool);
    assert_eq!((&cell["n"], &cell["accuracy"]["value"]), (&json!(4), &json!(0.75)));
}

/// As [`assert_paired`], and the judge's failure on a fifth item counts against it.
#[track_caller]
fn assert_paired_with_one_failure(report: &Value, tool: &str, reviewer: &str) {
    assert_paired(report, tool, reviewer);
    assert_eq!(cell(report, reviewer)["answered"], 0.8);
}

#[test]
fn an_export_that_is_not_recognised_can_be_named() {
    let export = edited("langfuse.json", "dataType", "kind")
        .replace("ANNOTATION\", \"kind\": \"CORRECTION", "API\", \"kind\": \"CORRECTION");
    assert_eq!(report(&export, &[])["gold"]["human"], 0);
    assert_paired(&report(&export, &["--format", "langfuse"]), "langfuse", "eval");
}

#[test]
fn a_record_that_is_not_understood_is_malformed() {
    let report = report(edited("phoenix.json", "\n  ]", ", {\"id\": \"stray\"}, 7]"), &[]);
    let inputs = report["inputs"].as_array().unwrap();
    assert_eq!(inputs.iter().filter_map(|input| input["excluded"]["malformed"].as_u64()).sum::<u64>(), 2);
}

#[test]
fn settings_that_describe_the_records_themselves_are_followed() {
    let flags = ["--set=fields.item=run_id", "--set=fields.source=feedback_source.type", &vouching_for("app")];
    let report = report(edited("langsmith.jsonl", "\"api\"", "\"app\""), &flags);
    assert_eq!((&report["inputs"][0]["format"], reviewers(&report)), (&json!("jsonl"), vec!["judge"]));
}

#[test]
fn the_manual_s_mappings_read_the_fixtures_as_the_built_in_readers_do() {
    let manual = std::fs::read_to_string(repository().join("docs/exports.md")).unwrap();
    for (tool, file, reviewer, inputs) in [
        ("DeepEval", "deepeval.json", "mock-judge", ["--evals=export", "--gold=gold.csv"].as_slice()),
        ("Ragas", "ragas.csv", "ragas", &["--evals=export", "--gold=numbered.csv"]),
        ("LangSmith", "langsmith.jsonl", "model", &["--ratings=export"]),
    ] {
        let folder = Scratch::new();
        folder.write("export", fixture(file).replace("conversationalTestCases", "other"));
        folder.write("gold.csv", GOLD);
        folder.write("numbered.csv", GOLD.replace("\nq", "\n"));
        let built_in = report_of(&folder, inputs);
        folder.write(
            "quis.toml",
            manual
                .split("```toml\n")
                .find(|block| block.starts_with(&format!("# {tool}")))
                .unwrap()
                .split("```")
                .next()
                .unwrap(),
        );
        let mapped = report_of(&folder, inputs);
        assert_ne!(mapped["inputs"][0]["format"], built_in["inputs"][0]["format"], "{tool}");
        for figure in ["dimension", "n", "kappa", "answered"] {
            assert_eq!(cell(&mapped, reviewer)[figure], cell(&built_in, reviewer)[figure], "{tool}: {figure}");
        }
    }
}

#[test]
fn a_mapping_of_one_list_is_not_overruled_by_another_that_a_reader_knows() {
    let flags = ["--set=fields.evals.rows=testCases[].metricsData[]", "--set=fields.evals.item=testCases[].name"];
    assert_eq!(report_with_gold(fixture("deepeval.json"), GOLD, &flags)["inputs"][0]["format"], "json");
}

#[test]
fn a_long_text_beside_a_long_list_is_refused() {
    let metrics: Vec<_> = (0..2000).map(|n| json!({"name": n, "success": true})).collect();
    let test = json!({"name": "q0", "actualOutput": "x".repeat(200_000), "metricsData": metrics});
    let folder = Scratch::new();
    folder.write("run.json", json!({"testCases": [test]}).to_string());
    let error = refusal(&folder, &["--evals", "run.json"]);
    assert_eq!(error["code"], "limit_exceeded");
    assert!(error["message"].as_str().unwrap().contains("the rows of one record"), "{error}");
}
