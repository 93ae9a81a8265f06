//! The rules that all readers share: a missing review is unanswered, a person needs a positive sign, evaluators keep
//! apart, and a rating is read or named.

use super::*;

const RESULTS: &str = "/results/results";

fn dimensions(report: &Value) -> Vec<&str> {
    report["trust"].as_array().unwrap().iter().map(|cell| cell["dimension"].as_str().unwrap()).collect()
}

/// promptfoo's results for the items of `GOLD`, of which the judge passes two, and for a fifth.
fn promptfoo(components: impl Fn(usize, bool) -> Value) -> String {
    changed("promptfoo.json", RESULTS, |at, result| {
        result["gradingResult"]["componentResults"] = components(at, at < 2)
    })
}

fn check(assertion: Value, passes: bool) -> Value {
    json!({"assertion": assertion, "pass": passes, "score": u8::from(passes)})
}

#[test]
fn a_promptfoo_script_or_provider_that_failed_gave_no_review() {
    for (kind, reason) in [
        ("python", "Python code execution failed: simulated"),
        ("javascript", "Custom function threw error: simulated"),
        ("webhook", "Webhook error: simulated"),
        ("factuality", "API call error: simulated"),
        ("similar", "the provider's own words"),
    ] {
        let export = promptfoo(|at, passes| {
            let mut check = check(json!({"type": kind, "metric": "correct", "provider": "mock-judge"}), passes);
            check["reason"] = json!(if at == 4 { reason } else { "Error 0.2 is less than threshold 0.5" });
            json!([check])
        });
        assert_paired_with_one_failure(&report_with_gold(export, GOLD, &[]), "promptfoo", "mock-judge");
    }
}

/// As plain nested rows, the failure would count as a rating.
#[test]
fn promptfoo_s_results_are_known_without_the_index_of_their_prompt() {
    let export = promptfoo(|at, passes| {
        let mut check = check(json!({"type": "python", "metric": "correct", "provider": "mock-judge"}), passes);
        check["reason"] = json!(if at == 4 { "Python code execution failed: simulated" } else { "Fine." });
        json!([check])
    });
    let export = export.replace("promptIdx", "other");
    assert_paired_with_one_failure(&report_with_gold(export, GOLD, &[]), "promptfoo", "mock-judge");
}

#[test]
fn a_promptfoo_assertion_that_was_declared_and_has_no_result_is_unanswered() {
    let export = changed("promptfoo.json", RESULTS, |at, result| {
        result["testCase"]["assert"] = json!([{"type": "llm-rubric", "metric": "correct"}, {"type": "contains"}]);
        if at == 4 {
            result["gradingResult"]["componentResults"] = json!([check(json!({"type": "contains"}), false)]);
        }
    });
    let report = report(export, &[]);
    assert_paired_with_one_failure(&report, "promptfoo", "mock-judge");
    assert!(passed_over(&report).contains("`contains` assertions (1,"));
}

#[test]
fn a_promptfoo_assertion_of_no_weight_is_read_by_its_score() {
    let export = promptfoo(|_, passes| {
        let assertion = json!({"type": "pi", "weight": 0, "threshold": 0.5});
        json!([{"assertion": assertion, "pass": true, "score": if passes { 0.8 } else { 0.3 }}])
    });
    assert_paired(&report_with_gold(export, GOLD, &[]), "promptfoo", "mock-judge");
}

#[test]
fn a_promptfoo_metric_may_be_its_set_s_or_a_template() {
    let export = promptfoo(|_, passes| {
        let member = check(json!({"type": "llm-rubric"}), passes);
        let set = |metric| json!({"componentResults": [member], "metadata": {"assertionSet": {"metric": metric}}});
        json!([set("brief"), member, set("on {{ topic }}"), member])
    });
    assert_eq!(dimensions(&report(export, &[])), ["brief", "on history", "on maths"]);
}

#[test]
fn an_inspect_scorer_that_left_no_score_is_unanswered_on_each_of_its_dimensions() {
    let export = changed("inspect.json", "/samples", |at, sample| {
        sample["scores"] = json!({"first": {"value": 1}, "second": {"value": {"brief": at < 2, "kind": at < 2}}});
        if at == 4 {
            sample["scores"] = json!({"first": {"value": 0}});
        }
    });
    let report = report_with_gold(export, GOLD, &[]);
    let answered = report["trust"].as_array().unwrap().iter().map(|cell| cell["answered"].as_f64().unwrap());
    assert_eq!(dimensions(&report), ["brief", "first", "kind"]);
    assert_eq!(Vec::from_iter(answered), [0.8, 1.0, 0.8]);
}

#[test]
fn an_inspect_scorer_that_never_answered_still_has_a_cell() {
    let mut log = parsed("inspect.json");
    log["eval"]["scorers"] = json!([{"name": "model_graded_qa"}, {"name": "ours/strict", "options": {"model": "m2"}}]);
    assert_eq!(cell(&report_with_gold(log.to_string(), GOLD, &[]), "m2")["answered"], 0.0);
}

#[test]
fn an_inspect_log_that_was_stopped_gets_no_verdict() {
    let stopped = edited("inspect.json", "success", "cancelled");
    for log in [stopped, json!({"status": "error", "eval": {"task": "quiz"}}).to_string()] {
        let folder = Scratch::new();
        folder.write("log.json", log);
        assert!(refusal(&folder, &["--evals", "log.json"])["message"].as_str().unwrap().contains("unfinished"));
    }
}

#[test]
fn an_arena_hard_judgment_without_games_is_unanswered() {
    let export = changed("arena-hard.jsonl", "", |at, judgment| {
        if at == 4 {
            judgment["games"] = json!([]);
        }
    });
    assert_eq!(cell(&report(export, &[]), "mock-judge")["answered"], 0.8);
}

#[test]
fn a_row_is_a_person_s_only_on_a_positive_sign() {
    let timed = r#""lead_time": 6.5"#;
    let by_h1 = r#""app", "user_name": "h1""#;
    for (file, from, to) in [
        ("label-studio.json", timed, r#""lead_time": 0"#),
        ("label-studio.json", timed, r#""lead_time": null"#),
        ("label-studio.json", timed, r#""lead_time": 6.5, "import_id": 7"#),
        ("label-studio.json", timed, r#""lead_time": 6.5, "last_action": "propagated_annotation""#),
        ("label-studio.json", timed, r#""lead_time": 6.5, "last_action": "rejected""#),
        ("label-studio.json", timed, r#""lead_time": 6.5, "reviews": [{"accepted": false}]"#),
        ("langsmith.jsonl", by_h1, r#""app""#),
        ("langsmith.jsonl", by_h1, r#""app", "user_name": "h1", "metadata": {"__run": {"run_id": "r"}}"#),
        ("mlflow.json", r#""source_id": "h1""#, r#""source_id": "default""#),
        ("argilla.json", "completed", "pending"),
    ] {
        assert_eq!(report(edited(file, from, to), &[])["gold"]["human"], 0, "{file}: {to}");
    }
}

#[test]
fn two_evaluators_of_one_dimension_never_share_a_name() {
    for (file, list, id, kind) in [
        ("langfuse.json", "", json!({"metadata": {"job_configuration_id": "ID"}}), "eval"),
        ("phoenix.json", "/data", json!({"identifier": "ID"}), "llm"),
        ("langsmith.jsonl", "", json!({"feedback_source": {"metadata": {"rule_id": "ID"}, "type": "model"}}), "model"),
    ] {
        let records = parsed(file).pointer(list).unwrap().as_array().unwrap().clone();
        let is_judge_s =
            |record: &Value| ["\"EVAL\"", "\"LLM\"", "\"model\""].iter().any(|word| record.to_string().contains(word));
        let (judged, others): (Vec<_>, Vec<_>) = records.into_iter().partition(is_judge_s);
        let by = |name| with(judged.clone(), id.to_string().replace("ID", name).parse().unwrap());
        let folder = Scratch::new();
        folder.write("pages/1.jsonl", lines(&[by("one"), others].concat()));
        assert_paired(&report_of(&folder, &["--ratings", "pages"]), file.split('.').next().unwrap(), kind);
        let second = lines(&by("two"));
        assert!(second.contains("\"correct\""), "{second}");
        folder.write("pages/2.jsonl", second.replace("\"correct\"", "\"Correct\""));
        let report = report_of(&folder, &["--ratings", "pages"]);
        for name in ["one", "two"] {
            assert_eq!(cell(&report, &format!("{kind}/{name}"))["n"], 4, "{file}");
        }
    }
}

#[test]
fn an_opik_judge_is_not_named_for_the_person_whose_key_it_uses() {
    let export = edited("opik.json", r#""source": "online_scoring""#, r#""source": "online_scoring", "author": "h1""#);
    assert_paired(&report(export, &[]), "opik", "online_scoring");
}

#[test]
fn deepeval_s_classifiers_spans_and_bare_scores_are_read() {
    let test = |at: usize| {
        let result = |name, key: &str, value: Value| json!({"name": name, "evaluationModel": "mock-judge", key: value});
        let twice = result("twice", "success", json!(at < 2));
        json!({
            "name": format!("q{at}"),
            "metricsData": [result("bare", "score", json!(u8::from(at < 2))), twice, twice],
            "classifications": [result("class", "label", json!(if at < 2 { "pass" } else { "fail" }))],
            "trace": {"llmSpans": [{"metricsData": [result("span", "success", json!(at < 2))]}]},
        })
    };
    let export = json!({"testCases": Vec::from_iter((0..4).map(test))}).to_string();
    for dimension in ["bare", "class", "span", "twice", "twice (2)"] {
        let gold = GOLD.replace("source,", "dimension,source,").replace(",human", &format!(",{dimension},human"));
        let report = report_with_gold(&export, &gold, &[]);
        let cell = report["trust"].as_array().unwrap().iter().find(|cell| cell["dimension"] == dimension).unwrap();
        assert_eq!(cell["accuracy"]["value"], 0.75, "{dimension}");
    }
}

#[test]
fn braintrust_s_classes_are_read_and_a_mean_of_raters_is_no_reviewer() {
    let export = changed("braintrust.json", "/events", |at, span| {
        if at % 3 == 0 && at < 12 {
            span["scores"] = json!({"correct": 0.5});
            span["classifications"] = json!({"tone": [{"id": "calm"}]});
        }
    });
    let report = report(export, &[&vouching_for("review")]);
    assert_eq!(reviewers(&report), ["mock-judge", "tone"]);
    assert!(passed_over(&report).contains("raters' own spans (4,"));
}

#[test]
fn langsmith_s_categories_are_compared_by_name_if_one_side_has_no_numbers() {
    let export = changed("langsmith.jsonl", "", |_, feedback| {
        let Some(is_good) = feedback["score"].as_bool().or(feedback["score"].as_u64().map(|score| score == 1)) else {
            return;
        };
        feedback["value"] = json!(if is_good { "good" } else { "bad" });
        feedback["score"] = json!((feedback["feedback_source"]["type"] == "app").then_some(u8::from(!is_good)));
    });
    assert_paired(&report(export, &[]), "langsmith", "model");
}

#[test]
fn an_argilla_ranking_keeps_its_order_and_free_text_is_named() {
    let export = changed("argilla.json", "", |at, record| {
        let ranking = |is_first: bool| json!(if is_first { ["x", "y"] } else { ["y", "x"] });
        record["suggestions"] = json!({"best": {"value": ranking(at < 2), "agent": "mock-judge"}});
        record["responses"] = json!({"why": [{"value": "word ".repeat(1 + 5 * at), "user_id": "h1"}]});
        if at < 4 {
            record["responses"]["best"] = json!([{"value": ranking(at < 1), "user_id": "h1"}]);
        }
    });
    let report = report(export, &[&vouching_for("human-prefilled")]);
    assert_paired(&report, "argilla", "mock-judge");
    assert!(passed_over(&report).contains("answers to `why`, which asks for text or spans (5,"));
}

#[test]
fn what_a_reader_does_not_know_is_counted_and_named() {
    let issue =
        json!({"assessment_name": "i7", "source": {"source_type": "LLM_JUDGE"}, "issue": {"issue_name": "slow"}});
    let mlflow = changed("mlflow.json", "/traces", |_, trace| {
        trace["info"]["assessments"].as_array_mut().unwrap().push(issue.clone());
    });
    let opik = changed("opik.json", "/content", |_, trace| trace["guardrail_scores"] = json!([1]));
    for (export, words) in [
        (mlflow, "issues and other assessments without a value (5,"),
        (opik, "records' `guardrail_scores` (5,"),
        (edited("langfuse.json", "CORRECTION", "VECTOR"), "`VECTOR` scores (1, first in export on line 10)"),
        (edited("label-studio.json", r#""type": "choices""#, r#""type": "ranker""#), "`ranker` results (9,"),
    ] {
        let report = report(export, &[]);
        assert!(passed_over(&report).contains(words), "{}", passed_over(&report));
        assert!(!dimensions(&report).contains(&"i7"));
    }
}

#[test]
fn a_langfuse_score_without_its_subject_says_what_to_fetch() {
    let report = report(edited("langfuse.json", "traceId", "projectId"), &[]);
    assert!(report["findings"].to_string().contains("fetch it with `subject`"));
}
