//! Exports that come in several parts: pages, empty pages, manifests, and records that depend on one another.

use super::*;
use crate::support::Outcome;

#[track_caller]
fn assert_nothing_malformed(report: &Value) {
    assert!(!report["inputs"].to_string().contains("malformed"), "{}", report["findings"]);
}

#[test]
fn pages_are_read_as_a_list_as_lines_or_as_files_even_if_some_are_empty() {
    let scores = parsed("langfuse.json");
    let mut pages: Vec<_> =
        scores.as_array().unwrap().chunks(3).map(|some| json!({"data": some, "meta": {}})).collect();
    pages.insert(0, json!({"data": [], "meta": {}}));
    pages.push(json!({"data": [], "meta": {}}));
    let folder = Scratch::new();
    folder.write("list.json", json!(pages).to_string());
    folder.write("lines.jsonl", lines(&pages));
    for (number, page) in pages.iter().enumerate() {
        folder.write(&format!("pages/{number}.json"), page.to_string());
    }
    folder.write("pages/trace.json", json!({"id": "q9", "observations": [], "scores": []}).to_string());
    for place in ["list.json", "lines.jsonl", "pages"] {
        let report = report_of(&folder, &["--ratings", place]);
        assert_eq!(
            (&cell(&report, "eval")["n"], &cell(&report, "eval")["accuracy"]["value"]),
            (&json!(4), &json!(0.75))
        );
        assert_nothing_malformed(&report);
    }
}

#[test]
fn a_row_with_an_empty_list_and_a_failed_request_are_no_empty_pages() {
    assert_eq!(report(json!({"id": "q0", "scores": []}).to_string(), &[])["inputs"][0]["rows"], 1);
    let failed = report(json!({"data": [], "error": "simulated"}).to_string(), &[]);
    assert_eq!(failed["inputs"][0]["excluded"]["malformed"], 1);
}

#[test]
fn an_eval_set_s_manifests_are_passed_over() {
    let folder = Scratch::new();
    folder.write("logs/a.json", fixture("inspect.json"));
    folder.write("logs/eval-set.json", json!({"eval_set_id": "s", "tasks": [{"name": "quiz"}]}).to_string());
    let header = json!({"status": "success", "eval": {"task": "quiz"}});
    folder.write("logs/logs.json", json!({"a.json": header, "b.eval": header}).to_string());
    folder.write("gold.csv", GOLD);
    let report = report_of(&folder, &["--evals", "logs", "--gold", "gold.csv"]);
    assert_paired_with_one_failure(&report, "inspect", "mock-judge");
    assert_nothing_malformed(&report);
}

#[test]
fn only_the_newest_version_of_a_braintrust_span_counts_whichever_page_has_it() {
    let page = |transaction: u32, is_outdated: bool| {
        changed("braintrust.json", "/events", |at, span| {
            span["id"] = json!(at);
            span["_xact_id"] = json!(transaction.to_string());
            if is_outdated && span["span_attributes"]["type"] == "score" {
                span["scores"] = json!({"correct": 1});
                span["error"] = Value::Null;
            }
        })
    };
    let folder = Scratch::new();
    folder.write("new.json", page(100, false));
    folder.write("old.json", page(99, true));
    for [first, second] in [["new.json", "old.json"], ["old.json", "new.json"]] {
        let report = report_of(&folder, &["--ratings", first, second, &vouching_for("review")]);
        assert_paired_with_one_failure(&report, "braintrust", "mock-judge");
    }
}

#[test]
fn the_categories_of_one_langfuse_review_are_one_label_even_from_a_pipe() {
    let score = |source, word| json!({"traceId": "q0", "name": "fault", "source": source, "dataType": "CATEGORICAL", "stringValue": word, "authorUserId": "h1"});
    for words in [["late", "terse"], ["terse", "late"]] {
        let scores = [score("EVAL", words[0]), score("ANNOTATION", "late + terse"), score("EVAL", words[1])];
        let folder = Scratch::new();
        let piped = std::fs::File::open(folder.write("scores", lines(&scores))).unwrap();
        let mut command = folder.command(&["run", "--ratings", "-", "--out", "out"]);
        assert_ne!(Outcome::from(command.stdin(piped).output().unwrap()).code, 2);
        let report: Value = folder.read("out/report.json").parse().unwrap();
        assert_eq!((&report["inputs"][0]["rows"], &report["trust"][0]["accuracy"]["value"]), (&json!(1), &json!(1.0)));
    }
}

#[test]
fn promptfoo_s_lines_name_their_items_as_its_document_does() {
    let results = parsed("promptfoo.json")["results"]["results"].as_array().unwrap().clone();
    let both = [results.clone(), with(results.clone(), json!({"promptIdx": 1}))].concat();
    assert_paired(&report_with_gold(lines(&results), GOLD, &[]), "promptfoo", "mock-judge");
    assert_paired(&report_with_gold(lines(&both), &GOLD.replace(",human", "#0,human"), &[]), "promptfoo", "mock-judge");
}

#[test]
fn opik_s_own_export_has_each_trace_under_a_key() {
    let traces = parsed("opik.json")["content"].take();
    let files: Vec<_> = traces.as_array().unwrap().iter().map(|trace| json!({"trace": trace, "spans": []})).collect();
    assert_paired(&report(lines(&files), &[]), "opik", "online_scoring");
}

#[test]
fn a_collector_s_file_may_mix_logs_with_spans_and_metrics() {
    let attribute = |key, value| json!({"key": format!("gen_ai.evaluation.{key}"), "value": {"stringValue": value}});
    let attributes = [attribute("name", "correct"), attribute("score.label", "pass")];
    let event = json!({"name": "gen_ai.evaluation.result", "attributes": attributes});
    let scope = json!({"scope": {"name": "on-span"}, "spans": [{"traceId": "t", "spanId": "s", "events": [event]}]});
    let others = lines(&[json!({"resourceMetrics": [{}]}), json!({"resourceSpans": [{"scopeSpans": [scope]}]})]);
    let report = report_with_gold(others + &fixture("opentelemetry.jsonl"), GOLD, &[]);
    assert_paired_with_one_failure(&report, "opentelemetry", "mock-judge");
    assert_eq!(report["inputs"][0]["rows"], 6);
}

#[test]
fn mlflow_s_data_frame_is_read_as_pandas_saves_it() {
    let traces = parsed("mlflow.json")["traces"].take();
    let traces: Vec<_> = traces.as_array().unwrap().iter().map(|trace| &trace["info"]).collect();
    let column =
        |key| Value::from_iter(traces.iter().enumerate().map(|(at, trace)| (at.to_string(), trace[key].clone())));
    let by_column = json!({"trace_id": column("trace_id"), "assessments": column("assessments")}).to_string();
    let mut table = String::from("trace_id,assessments\n");
    for trace in traces {
        let printed =
            trace["assessments"].to_string().replace('"', "'").replace("true", "True").replace("false", "False");
        let printed = printed.replace("'simulated'", r#"""it's True\x07"""#);
        table += &format!("{},\"{printed}\"\n", trace["trace_id"]);
    }
    for export in [by_column, table] {
        assert_paired_with_one_failure(&report(export, &[]), "mlflow", "mock-judge");
    }
}
