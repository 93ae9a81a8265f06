//! `[fields]`, path templates and spellings: logs of other shapes give the same table as plain rows.
//!
//! Every judge here is wrong on 4 of 40 items, so each expected accuracy is 36 / 40.

use quis::{DataSource, Dataset, ErrorCode, Report, Settings};
use serde_json::{Value, json};

use crate::support::{Scratch, assert_close, assess, finding, flipped, human, judged, lines, truth, with};

const ITEMS: usize = 40;

fn said() -> Vec<&'static str> {
    flipped(&truth(ITEMS), 10)
}

fn gold() -> Vec<Value> {
    human(&truth(ITEMS))
}

/// A record for each item, made from its number, the judge's verdict and the truth.
fn each(record: impl Fn(usize, &str, &str) -> Value) -> Vec<Value> {
    said().into_iter().zip(truth(ITEMS)).enumerate().map(|(item, (said, truth))| record(item, said, truth)).collect()
}

#[track_caller]
fn assert_cells(report: &Report, expected: &[&str]) {
    let report = serde_json::to_value(report).unwrap();
    let mut names = Vec::new();
    for cell in report["trust"].as_array().unwrap() {
        assert_eq!((&cell["n"], &cell["accuracy"]["value"]), (&json!(ITEMS), &json!(0.9)), "{}", report["findings"]);
        names.push(["reviewer", "dimension", "rubric_version"].map(|key| cell[key].as_str().unwrap()).join(" "));
    }
    assert_eq!(names, expected, "{}", report["findings"]);
}

const ONE_CELL: &[&str] = &["judge overall unversioned"];

fn refusal(toml: &str) -> String {
    let error = Settings::from_toml(toml).and_then(Settings::validate).unwrap_err();
    assert_eq!(error.code, ErrorCode::Settings);
    error.message
}

#[test]
fn an_item_is_named_by_several_fields() {
    let evals = each(|item, said, _| json!({"id": item / 4, "model": format!("m{}", item % 4), "label": said}));
    // The second form is how `quis label` writes such an item.
    let gold = each(|item, _, truth| match item % 2 {
        0 => json!({"id": (item / 4) as f64, "model": format!("m{}", item % 4), "label": truth}),
        _ => json!({"item": format!("{}/m{}", item / 4, item % 4), "label": truth}),
    });
    assert_cells(&assess(&evals, &with(gold, json!({"source": "human"})), "fields.item = ['id', 'model']"), ONE_CELL);
}

#[test]
fn the_parts_of_an_id_cannot_run_together() {
    let evals = [json!({"a": "x/y", "b": "z", "label": "pass"}), json!({"a": "x", "label": "pass"})];
    let gold = [json!({"a": "x", "b": "y/z", "label": "pass", "source": "human"})];
    let report = assess(&evals, &gold, "fields.item = ['a', 'b']");
    assert_eq!(serde_json::to_value(&report.trust).unwrap()[0]["n"], 0);
    assert!(serde_json::to_string(&report.findings).unwrap().contains("it has no `b`"));
}

#[test]
fn a_path_names_fields_and_a_constant_fills_a_gap() {
    let folder = Scratch::new();
    let evals = each(|item, said, _| json!({"item": format!("i{item}"), "label": said, "judge": "ignored"}));
    folder.write("runs/gpt-4/2026/v1.jsonl", lines(&evals));
    folder.write("runs/small/v1.jsonl", lines(&evals));
    folder.write("gold.jsonl", lines(&gold()));
    let flags = ["--gold", "gold.jsonl", "--out", "out", "--set", "fields.dimension={value = 'tone'}"];
    folder.quis(&[&["run", "--evals", "./runs/{reviewer}/**/{rubric_version}.jsonl"], &flags[..]].concat());
    assert_cells(&folder.report(), &["gpt-4 tone v1", "small tone v1"]);
}

#[test]
fn nested_rows_inherit_all_but_the_rating() {
    let samples = each(|item, said, _| {
        let reviews = json!([{"judge": "x", "verdict": said}, {"judge": "y", "verdict": said}, {"judge": "z"}]);
        json!({"id": format!("i{item}"), "verdict": "pass", "reviews": reviews})
    });
    let log = json!({"results": samples, "prompt_version": "v3"});
    let mut report = assess(&[log], &gold(), "fields.rows = 'results[].reviews[]'");
    assert_close(serde_json::to_value(report.trust.pop()).unwrap()["answered"].as_f64(), 0.0);
    assert_cells(&report, &["x overall v3", "y overall v3"]);
}

#[test]
fn nested_lists_that_multiply_a_long_text_are_refused() {
    let log = json!({"item": 1, "content": "x".repeat(1 << 20), "reviews": vec![json!({"label": "pass"}); 2000]});
    let settings = Settings::from_toml("fields.rows = 'reviews[]'").unwrap();
    assert_eq!(quis::run_jsonl(&settings, log.to_string(), "").unwrap_err().code, ErrorCode::LimitExceeded);
}

#[test]
fn each_vote_in_a_list_is_a_person() {
    let gold = each(|item, _, truth| {
        let other = if truth == "pass" { "fail" } else { "pass" };
        json!({"item": format!("i{item}"), "source": "human", "annotator": "team", "votes": [truth, truth, other]})
    });
    assert_cells(&assess(&judged("judge", &said()), &gold, "fields.gold.label = 'votes[]'"), ONE_CELL);
}

#[test]
fn each_listed_column_is_a_dimension_and_one_that_no_row_has_is_reported() {
    let evals = each(|item, said, _| json!({"id": item, "faithful": said, "m": {"relevant": said}}));
    let gold = each(|item, _, truth| json!({"id": item, "source": "human", "faithful": truth, "m.relevant": truth}));
    let report = assess(&evals, &gold, "fields.scores = ['faithful', 'm.relevant']");
    assert_cells(&report, &["judge faithful unversioned", "judge relevant unversioned"]);
    assert!(finding(&report, "field_never_present").is_none());
    let report = assess(&evals, &gold, "fields.scores = ['faithful', 'relevent']");
    assert!(finding(&report, "field_never_present").unwrap().message.contains("relevent"));
}

#[test]
fn content_may_be_several_fields() {
    let evals = [json!({"item": 1, "label": "pass", "answer": "4", "question": "2 + 2?"})];
    let folder = Scratch::project(&evals, &[], "fields.content = ['question', 'context', 'answer']");
    folder.write("evals.csv", "item,label,answer,question\n1,pass,4,2 + 2?\n");
    for name in ["evals.jsonl", "evals.csv"] {
        let queue = folder.quis(&["queue", "--evals", name]).json.to_string().replace('\\', "");
        assert!(queue.contains(r#"{"question":"2 + 2?","answer":"4"}"#), "{queue}");
    }
}

#[test]
fn aliases_join_the_two_sides_names_for_a_dimension() {
    let evals = with(judged("judge", &said()), json!({"dimension": "llm_correctness"}));
    let gold = with(gold(), json!({"dimension": "Correct?"}));
    let report = assess(&evals, &gold, "dimensions.correct.aliases = ['LLM_correctness', 'correct?']");
    assert_cells(&report, &["judge correct unversioned"]);
}

#[test]
fn prose_with_no_match_or_with_two_that_differ_is_unanswered() {
    let mut prose: Vec<_> = said().iter().map(|said| format!("It may pass or fail.\nFINAL={said}")).collect();
    prose.extend(["I cannot say.", "FINAL=pass, or rather FINAL=fail"].repeat(5).into_iter().map(String::from));
    let report = assess(&judged("judge", &prose), &gold(), r"fields.extract = 'FINAL=(\w+)'");
    assert_cells(&report, ONE_CELL);
    assert_close(serde_json::to_value(&report.trust).unwrap()[0]["answered"].as_f64(), 0.8);
}

#[test]
fn a_label_that_names_the_place_shown_is_turned_into_the_candidate() {
    let side = |label: &str, first| if label == first { "A" } else { "B" };
    let shown =
        |first, order| with(judged("judge", &Vec::from_iter(said().iter().map(|said| side(said, first)))), order);
    let evals = [shown("pass", json!({"order": "ab"})), shown("fail", json!({"order": "ba"}))].concat();
    let gold = human(&Vec::from_iter(truth(ITEMS).iter().map(|truth| side(truth, "pass"))));
    assert_cells(&assess(&evals, &gold, "pairwise_labels = 'as_shown'"), ONE_CELL);
}

#[test]
fn one_file_is_both_sides_only_if_someone_vouches_for_its_gold() {
    let both =
        DataSource::bytes("all", lines(&each(|item, said, truth| json!({"item": item, "said": said, "truth": truth}))));
    let report = |toml: &str| {
        let config = Settings::from_toml(toml)?.validate()?;
        Ok::<_, quis::Error>(
            Dataset::builder(&config).evals(both.clone()).gold(both.clone()).build()?.assess()?.into_report(),
        )
    };
    let columns = "fields.evals.label = 'said'\nfields.gold.label = 'truth'\n";
    assert!(finding(&report(columns).unwrap(), "gold_source_unknown").is_some());
    assert_cells(&report(&format!("{columns}provenance.assume_human = true")).unwrap(), ONE_CELL);
    let one_column = report("fields.label = 'said'\nprovenance.assume_human = true");
    assert!(one_column.unwrap_err().message.contains("assume_human cannot be used"));
}

#[test]
fn appended_gold_gives_the_report_of_gold_that_was_there_from_the_start() {
    let config = Settings::default().validate().unwrap();
    let input = |name, rows: &[Value]| DataSource::bytes(name, lines(rows));
    let start =
        || Dataset::builder(&config).evals(input("evals", &judged("judge", &said()))).gold(input("a", &gold()[..9]));
    let at_once = start().gold(input("b", &gold()[9..])).build().unwrap().assess().unwrap().into_report();
    let mut data = start().build().unwrap();
    assert!(data.append_gold(DataSource::bytes("torn.json", "[{\"item\": 1,")).is_err());
    data.append_gold(input("b", &gold()[9..])).unwrap();
    assert_cells(&at_once, ONE_CELL);
    assert_eq!(data.assess().unwrap().into_report(), at_once);
}

#[test]
fn a_mapping_that_cannot_work_or_could_be_slow_is_refused() {
    for (toml, words) in [
        ("fields.label = ['a', 'b']", "take a list"),
        ("fields.item = []", "one or more"),
        ("fields.label = {value = 'pass'}", "differs from row to row"),
        ("fields.reviewer = 7", "a path, a list of paths, or a constant"),
        ("fields.rows = 'a[][]'", "a path through lists"),
        ("fields.extract = '(a'", "unclosed group"),
        ("fields.extract = '(a*)'", "matches empty text"),
        ("fields.extract = '(a{30}){30}'", "past the limit"),
        ("encoding = 'klingon'", "an encoding"),
        ("dimensions = {a.aliases = ['x'], b.aliases = ['X']}", "other dimensions"),
    ] {
        assert!(refusal(toml).contains(words), "{toml}: {}", refusal(toml));
    }
}

#[test]
fn a_mapping_is_stored_as_it_was_written() {
    let toml = "[fields]\nitem = ['a', 'b']\nrows = 'r[]'\n[fields.evals]\nextract = 'x'\nreviewer = {value = 'j'}\nlabel = 'l'";
    let settings = Settings::from_toml(toml).unwrap();
    assert_eq!(Settings::from_toml(&toml::to_string(&settings).unwrap()).unwrap().fields, settings.fields);
}
