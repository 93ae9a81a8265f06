//! The tools that run a test suite and save its results: promptfoo, Inspect, DeepEval and Ragas.

use std::io::{Cursor, Write};

use zip::{CompressionMethod, ZipWriter, write::SimpleFileOptions};

use super::*;

/// The promptfoo fixture, after `change` has worked on each result and its list of components.
fn promptfoo(change: impl Fn(usize, &mut Vec<Value>)) -> String {
    let mut export: Value = serde_json::from_str(&fixture("promptfoo.json")).unwrap();
    for (at, result) in export["results"]["results"].as_array_mut().unwrap().iter_mut().enumerate() {
        change(at, result["gradingResult"]["componentResults"].as_array_mut().unwrap());
    }
    export.to_string()
}

#[test]
fn promptfoo_gives_the_judge_its_own_verdict_and_not_the_person_s() {
    let report = report(fixture("promptfoo.json"), &[]);
    assert_paired_with_one_failure(&report, "promptfoo", "mock-judge");
    assert_eq!((&report["inputs"][0]["rows"], &report["gold"]["human"]), (&json!(5), &json!(4)));
}

#[test]
fn promptfoo_tests_that_share_a_description_are_not_merged() {
    let export = edited("promptfoo.json", r#""description": "q1""#, r#""description": "q0""#);
    assert!(has_finding(&report(&export, &[]), "ambiguous_field"));
    assert_paired(&report(&export, &["--set", "fields.item=vars.question"]), "promptfoo", "mock-judge");
}

#[test]
fn promptfoo_rubrics_of_one_test_are_one_review_and_plain_checks_are_none() {
    let export = promptfoo(|at, components| {
        let rubric = json!({"type": "llm-rubric", "value": format!("Mentions {at}"), "metric": "correct"});
        components.insert(0, json!({"assertion": rubric, "pass": at != 1, "score": 1}));
        components.push(json!({"assertion": {"type": "contains", "value": "a"}, "pass": false, "score": 0}));
    });
    let report = report(export, &[]);
    assert_eq!(reviewers(&report), ["mock-judge"]);
    // The added rubric fails the one item on which the judge and the person differed.
    assert_eq!((&report["trust"][0]["n"], &report["trust"][0]["accuracy"]["value"]), (&json!(4), &json!(1.0)));
}

#[test]
fn promptfoo_s_rubric_is_a_version_only_when_it_is_mapped_to_one() {
    let version = |flags| report(fixture("promptfoo.json"), flags)["trust"][0]["rubric_version"].clone();
    assert_eq!(version(&[]), "unversioned");
    assert!(version(&["--set=fields.evals.rubric_version=rubric"]).as_str().unwrap().starts_with('r'));
}

#[test]
fn promptfoo_s_older_grader_errors_are_known_by_their_reason() {
    for keeps_assertion in [true, false] {
        let export = promptfoo(|at, components| {
            if at == 4 {
                let assertion = keeps_assertion.then(|| components[0]["assertion"].clone());
                components[0] = json!({"assertion": assertion, "pass": false, "score": 0, "reason": "No output"});
            }
        });
        assert_paired_with_one_failure(&report(export, &[]), "promptfoo", "mock-judge");
    }
}

#[test]
fn promptfoo_s_provider_cannot_grade_itself_under_a_label() {
    let export = edited("promptfoo.json", r#""mock-writer", "label": """#, r#""mock-judge", "label": "ours""#);
    assert_eq!(report(export, &[])["inputs"][0]["excluded"]["self_review"], 4);
}

fn inspect_log() -> Value {
    serde_json::from_str(&edited("inspect.json", "NaN", "\"unscored\"")).unwrap()
}

fn inspect_archive(header_name: &str) -> Vec<u8> {
    let mut log = inspect_log();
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
    for log in [fixture("inspect.json").into_bytes(), inspect_archive("header.json")] {
        assert_eq!(report(&log, &[])["gold"]["human"], 0);
        assert_paired_with_one_failure(&report_with_gold(log, GOLD, &[]), "inspect", "mock-judge");
    }
}

#[test]
fn inspect_counts_no_grade_an_added_score_and_an_invalidated_sample_as_unanswered() {
    let editor = json!({"author": "h1"});
    for (score, invalidation) in [
        (json!({"value": "I", "explanation": "Grade not found in model output: simulated"}), &Value::Null),
        (json!({"value": "C", "history": [{"value": "C", "provenance": editor}]}), &Value::Null),
        (json!({"value": "C"}), &editor),
    ] {
        let mut log = inspect_log();
        log["eval"]["scorers"] = json!([{"name": "model_graded_qa", "options": {}}]);
        log["samples"][4]["scores"]["model_graded_qa"] = score;
        log["samples"][4]["invalidation"] = invalidation.clone();
        assert_paired_with_one_failure(&report_with_gold(log.to_string(), GOLD, &[]), "inspect", "mock-judge");
    }
}

#[test]
fn an_inspect_edit_that_leaves_the_value_alone_is_no_rating() {
    let gold = |log: String| report(log, &[&vouching_for("inspect-edit")])["gold"]["human"].clone();
    assert_eq!(gold(fixture("inspect.json")), 1);
    assert_eq!(gold(edited("inspect.json", r#""I", "provenance""#, r#""UNCHANGED", "provenance""#)), 0);
}

#[test]
fn inspect_s_grader_is_the_model_under_test_only_if_the_log_shows_that_it_had_no_other() {
    let mut log = inspect_log();
    log["eval"]["model_roles"] = json!({});
    assert_paired(&report_with_gold(log.to_string(), GOLD, &[]), "inspect", "model_graded_qa");
    log["eval"]["scorers"] = json!([{"name": "model_graded_qa", "options": {}}]);
    assert!(has_finding(&report_with_gold(log.to_string(), GOLD, &[]), "self_review"));
    log["eval"]["model_roles"] = json!({"grader": [{"model": "mock-1"}, {"model": "mock-2"}]});
    assert_paired(&report_with_gold(log.to_string(), GOLD, &[]), "inspect", "mock-1 + mock-2");
}

#[test]
fn an_unfinished_or_truncated_inspect_archive_gets_no_verdict() {
    let (whole, unfinished) = (inspect_archive("header.json"), inspect_archive("_journal/start.json"));
    for (log, words) in [(&unfinished[..], "unfinished"), (&whole[..whole.len() / 2], "cut short")] {
        let folder = Scratch::new();
        folder.write("log.eval", log);
        let error = refusal(&folder, &["--evals", "log.eval"]);
        assert!(error["message"].as_str().unwrap().contains(words), "{error}");
    }
}

#[test]
fn deepeval_is_read_by_success_since_a_low_score_may_pass() {
    let run = fixture("deepeval.json");
    for export in [format!("{{\"testRunData\": {run}}}"), run] {
        assert_paired_with_one_failure(&report_with_gold(export, GOLD, &[]), "deepeval", "mock-judge");
    }
}

#[test]
fn deepeval_tests_that_share_a_name_are_not_merged() {
    let report = report_with_gold(edited("deepeval.json", "\"q1\"", "\"q0\""), GOLD, &[]);
    assert!(has_finding(&report, "ambiguous_field"));
}

#[test]
fn ragas_counts_an_empty_cell_as_a_failed_review() {
    let gold = GOLD.replace("\nq", "\n");
    assert_paired_with_one_failure(&report_with_gold(fixture("ragas.csv"), &gold, &[]), "ragas", "ragas");

    let scores = [Some(1), Some(1), Some(0), Some(0), None].into_iter().enumerate();
    let lines = scores.map(|(n, score)| format!("{}\n", json!({"user_input": format!("q{n}"), "faithfulness": score})));
    let lines: String = lines.collect();
    assert_paired_with_one_failure(&report_with_gold(&lines, &gold, &[]), "ragas", "ragas");
    assert_paired(&report_with_gold(&lines, GOLD, &["--set=fields.evals.item=user_input"]), "ragas", "ragas");
}

#[test]
fn a_ragas_table_from_a_spreadsheet_loses_no_failed_review() {
    let table = "Topic;User Input;;Faithfulness;\nart;q0;0;1,0;\nart;q1;1;1,0;\nart;q2;2;0,0;\nart;q3;3;0,0;\nart;q4;4;#DIV/0!;\n";
    let report = report_with_gold(table, &GOLD.replace("\nq", "\n"), &[]);
    assert_paired_with_one_failure(&report, "ragas", "ragas");
    assert_eq!(reviewers(&report), ["ragas"]);
}

#[test]
fn a_ragas_table_with_a_person_s_column_is_a_wide_table() {
    let table = "user_input,faithfulness,expert\nq0,1,1\nq1,1,0\nq2,0,0\nq3,0,0\n";
    assert_paired(
        &report(table, &["--human-column", "expert", "--judge-column", "faithfulness"]),
        "csv",
        "faithfulness",
    );
}
