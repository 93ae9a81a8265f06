//! The tools that collect traces and annotations, from people and from programs.

use super::*;

#[test]
fn mlflow_keeps_the_judge_s_row_that_a_person_overrode() {
    let report = report(fixture("mlflow.json"), &[]);
    assert_paired_with_one_failure(&report, "mlflow", "mock-judge");
    assert_eq!((&cell(&report, "mock-judge")["rubric_version"], &report["gold"]["human"]), (&json!("2"), &json!(4)));
}

fn mlflow_traces() -> Value {
    serde_json::from_str(&fixture("mlflow.json")).unwrap()
}

#[test]
fn an_mlflow_scorer_that_raised_counts_against_its_judge() {
    let mut export = mlflow_traces();
    export["traces"][4]["info"]["assessments"] = json!([{
        "assessment_name": "correct",
        "source": {"source_type": "CODE", "source_id": "correct"},
        "feedback": {"error": {"error_code": "SCORER_ERROR"}},
    }]);
    assert_paired_with_one_failure(&report(export.to_string(), &[]), "mlflow", "mock-judge");
}

#[test]
fn mlflow_s_root_span_is_the_trace_and_another_span_is_another_item() {
    let mut export = mlflow_traces();
    let trace = &mut export["traces"][0];
    // `printf 5026109aae0db435 | xxd -r -p | base64`
    trace["data"]["spans"] = json!([{"span_id": "UCYQmq4NtDU=", "parent_span_id": null}]);
    let assessments = trace["info"]["assessments"].as_array_mut().unwrap();
    let mut on_child = assessments[0].clone();
    (on_child["span_id"], on_child["feedback"]["value"]) = (json!("00000000000000aa"), json!("no"));
    assessments[0]["span_id"] = json!("5026109aae0db435");
    assessments.push(on_child);
    assert_paired(&report(export.to_string(), &[]), "mlflow", "mock-judge");
}

#[test]
fn an_mlflow_expectation_that_is_human_by_default_is_not_gold() {
    for (source_id, metadata, human) in
        [("h2", json!({}), 5), ("default", json!({}), 4), ("h2", json!({"mlflow.assessment.sourceRunId": "r1"}), 4)]
    {
        let mut export = mlflow_traces();
        export["traces"][4]["info"]["assessments"].as_array_mut().unwrap().push(json!({
            "assessment_name": "correct",
            "source": {"source_type": "HUMAN", "source_id": source_id},
            "expectation": {"value": "yes"},
            "metadata": metadata,
        }));
        assert_eq!(report(export.to_string(), &[])["gold"]["human"], human);
    }
}

#[test]
fn langfuse_reads_a_category_and_not_the_zero_beside_it() {
    let report = report(fixture("langfuse.json"), &[]);
    assert_paired(&report, "langfuse", "eval");
    assert_eq!(cell(&report, "eval")["rubric_version"], "v2");
}

/// Newest first: only the times say that the judge's second run replaces its first.
fn langfuse_table() -> String {
    let runs = [("ANNOTATION", 2, [1, 0, 0, 0]), ("EVAL", 2, [1, 1, 0, 0]), ("EVAL", 1, [0, 1, 1, 1])];
    let mut table = String::from("trace_id,name,value,source,data_type,timestamp\n");
    for (source, day, values) in runs {
        for (item, value) in values.into_iter().enumerate() {
            table += &format!("q{item},correct,{value},{source},NUMERIC,\"\"\"2026-03-0{day}T10:00:00Z\"\"\"\n");
        }
    }
    table
}

#[test]
fn a_langfuse_annotation_with_no_author_is_gold_only_when_vouched_for() {
    assert_eq!(report(langfuse_table(), &[])["gold"]["human"], 0);
    assert_paired(&report(langfuse_table(), &[&vouching_for("api-annotation")]), "langfuse", "eval");
}

#[test]
fn a_tool_s_table_may_have_decimal_commas() {
    let table =
        "traceId;name;value;source;dataType;authorUserId\nq0;c;0,25;EVAL;NUMERIC;\nq0;c;0,75;ANNOTATION;NUMERIC;h1\n";
    assert_eq!(report(table, &[])["trust"][0]["mae"], 0.5);
}

#[test]
fn label_studio_counts_no_cancelled_or_prefilled_annotation_unasked() {
    assert_paired(&report(fixture("label-studio.json"), &[]), "label-studio", "mock-judge");
    let vouched = report(fixture("label-studio.json"), &[&vouching_for("human-prefilled")]);
    assert_eq!(vouched["gold"]["by_source"], json!({"human": 4, "human-prefilled": 1}));
}

#[test]
fn phoenix_does_not_credit_a_model_s_annotation_to_the_key_s_owner() {
    assert_paired(&report(fixture("phoenix.json"), &[]), "phoenix", "llm");
}

#[test]
fn a_phoenix_annotation_that_was_posted_is_gold_only_when_vouched_for() {
    let export = edited("phoenix.json", "\"APP\"", "\"API\"");
    assert_eq!(report(&export, &[])["gold"]["human"], 0);
    assert_paired(&report(&export, &[&vouching_for("api-annotation")]), "phoenix", "llm");
}

#[test]
fn langsmith_takes_only_the_app_s_feedback_for_a_person_s() {
    let report = report(fixture("langsmith.jsonl"), &[]);
    assert_paired_with_one_failure(&report, "langsmith", "model");
    assert_eq!((reviewers(&report), &report["gold"]["human"]), (vec!["api", "model"], &json!(4)));
}

#[test]
fn braintrust_does_not_take_an_error_handler_s_zero_for_a_rating() {
    assert_eq!(report(fixture("braintrust.json"), &[])["gold"]["human"], 0);
    let report = report(fixture("braintrust.json"), &[&vouching_for("review")]);
    assert_paired_with_one_failure(&report, "braintrust", "mock-judge");
    assert_eq!(reviewers(&report), ["mock-judge"]);
}

#[test]
fn opik_gives_each_author_their_own_value_and_not_the_mean() {
    assert_paired(&report(fixture("opik.json"), &[]), "opik", "online_scoring");
    assert_eq!(report(edited("opik.json", "\"ui\"", "\"sdk\""), &[])["gold"]["human"], 0);
}

#[test]
fn opentelemetry_s_evaluation_events_are_read_and_its_other_logs_are_not() {
    let report = report_with_gold(fixture("opentelemetry.jsonl"), GOLD, &[]);
    assert_paired_with_one_failure(&report, "opentelemetry", "mock-judge");
    assert_eq!(report["inputs"][0]["rows"], 5);
}

#[test]
fn an_argilla_response_beside_a_suggestion_is_gold_only_when_vouched_for() {
    assert_eq!(report(fixture("argilla.json"), &[])["gold"]["human"], 1);
    assert_paired(&report(fixture("argilla.json"), &[&vouching_for("human-prefilled")]), "argilla", "mock-judge");
}

#[test]
fn a_flattened_argilla_export_leaves_out_drafts() {
    let record = |n: usize| {
        json!({
            "id": n,
            "text": "simulated",
            "correct.suggestion": n < 2,
            "correct.suggestion.agent": "mock-judge",
            "correct.responses": [n < 1, true],
            "correct.responses.users": ["h1", "h2"],
            "correct.responses.status": ["submitted", "draft"],
        })
    };
    let report = report(Value::from_iter((0..4).map(record)).to_string(), &[&vouching_for("human-prefilled")]);
    assert_paired(&report, "argilla", "mock-judge");
    assert_eq!(report["gold"]["human"], 4);
}
