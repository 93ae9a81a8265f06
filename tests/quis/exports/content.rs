//! What a labeller is shown of each tool's export.

use super::*;

/// What reviewers say in the tests below, in each place where a tool keeps their words.
const REVIEW: &str = "the-reviewer-s-words";

/// The content of every item that can be served from the export.
#[track_caller]
fn served(export: &str) -> Vec<Value> {
    let folder = Scratch::new();
    folder.write("export", export);
    let flags = ["queue", "--evals=export", "--limit=100", "--ids-only"];
    let listed = |flags: &[&str]| folder.quis(flags).json["queue"]["items"].as_array().cloned().unwrap_or_default();
    assert!(!listed(&flags).is_empty(), "{:?}", folder.quis(&flags));
    listed(&flags[..3]).iter_mut().map(|entry| entry["content"].take()).collect()
}

/// Gives each object that holds a reviewer's rating or reasons some words of the reviewer's, under every usual key.
fn with_reviews(value: &mut Value) {
    const RATINGS: [&str; 9] =
        ["judgment", "reason", "explanation", "rationale", "comment", "success", "agent", "verdict", "feedback_source"];
    match value {
        Value::Array(elements) => elements.iter_mut().for_each(with_reviews),
        Value::Object(members) => {
            members.values_mut().for_each(with_reviews);
            if RATINGS.iter().any(|key| members.contains_key(*key)) {
                for key in ["reason", "explanation", "rationale", "comment"] {
                    members.insert(key.into(), REVIEW.into());
                }
            }
        }
        _ => {}
    }
}

#[test]
fn no_export_shows_a_labeller_what_its_reviewer_said() {
    let mut with_content = 0;
    for (file, _) in crate::support::files_in(&repository().join("tests/fixtures/exports")) {
        let file = file.to_str().unwrap();
        let export = match file.rsplit('.').next() {
            Some("md") => continue,
            Some("csv") => fixture(file),
            _ => {
                let mut export = parsed(file);
                with_reviews(&mut export);
                export.to_string()
            }
        };
        let shown = served(&export);
        with_content += usize::from(!shown.is_empty());
        let shown = json!(shown).to_string();
        for secret in [REVIEW, "simulated", "mock-judge", "pass", "fail", "score"] {
            assert!(!shown.contains(secret), "{file} shows {secret}: {shown}");
        }
    }
    assert_eq!(with_content, 9);
}

#[test]
fn the_work_comes_with_its_question_and_its_context() {
    let deepeval = changed("deepeval.json", "/testCases", |_, test| test["retrievalContext"] = json!(["A source"]));
    let inspect = changed("inspect.json", "/samples", |_, sample| sample["input"] = json!("question 0"));
    let mlflow = changed("mlflow.json", "/traces", |_, trace| trace["info"]["request_preview"] = json!("question 0"));
    let opik = changed("opik.json", "/content", |_, trace| trace["input"] = json!({"text": "question 0"}));
    let braintrust = changed("braintrust.json", "/events", |_, span| span["input"]["input"] = json!("question 0"));
    let score = json!({"traceId": "q0", "name": "correct", "source": "EVAL", "dataType": "BOOLEAN", "value": 1});
    let langfuse =
        json!({"trace": {"input": "question 0", "output": "answer 0", "scores": [score]}, "observations": []});
    for (export, context) in [
        (deepeval, r#""input":"question 0","retrieved":["A source"]"#),
        (fixture("ragas.csv"), r#""input":"question 0","retrieved":["a","b"]"#),
        (fixture("promptfoo.json"), r#""question":"q0""#),
        (inspect, "question 0"),
        (mlflow, "question 0"),
        (opik, "question 0"),
        (braintrust, "question 0"),
        (langfuse.to_string(), "question 0"),
    ] {
        let shown = served(&export);
        let mut texts = shown.iter().filter_map(Value::as_str);
        assert!(texts.any(|text| text.contains("answer 0") && text.contains(context)), "{shown:?}");
    }
}

#[test]
fn a_review_that_is_kept_beside_the_work_is_not_shown() {
    let add = |fields: &mut Value| {
        for key in ["judge_verdict", "llmScore", "reasoning", "label"] {
            fields[key] = REVIEW.into();
        }
    };
    let label_studio = changed("label-studio.json", "", |_, task| add(&mut task["data"]));
    let argilla = changed("argilla.json", "", |_, record| add(&mut record["fields"]));
    let deepeval = changed("deepeval.json", "/conversationalTestCases/0/turns", |_, turn| {
        turn["metricsData"] = json!([{"name": "Bias", "success": true, "reason": REVIEW}]);
    });
    for export in [label_studio, argilla, deepeval] {
        let shown = json!(served(&export)).to_string();
        assert!(shown.contains("answer 3") && !shown.contains(REVIEW), "{shown}");
    }
}
