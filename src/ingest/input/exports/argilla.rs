//! Argilla's records, nested or flattened: a model's suggestion and people's responses for each question.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{HUMAN_PREFILLED, confidence, elements, first, has, members, rating, text, text_at, unpacked},
};

pub const EXPORT: Export = Export { name: "argilla", lists: &[], yields_to_settings: true, recognises, add_rows };

/// What a record holds for one question.
#[derive(Default)]
struct QuestionAnswers {
    /// An object with `value`, `score` and `agent`, or null.
    suggestion: Value,
    /// Objects with `value`, `user_id` and, in a flattened export, `status`.
    responses: Vec<Value>,
}

fn recognises(record: &Value, _: &Value) -> bool {
    let is_nested = ["fields", "suggestions", "responses"].iter().all(|key| record[key].is_object());
    let is_answer = |key: &String| key.ends_with(".suggestion") || key.ends_with(".responses.users");
    let is_flattened = members(record).any(|(key, _)| is_answer(key));
    has(record, &["id"]) && (record.get("_server_id").is_some() || is_nested || is_flattened)
}

fn add_rows(record: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    if !recognises(record, &Value::Null) {
        return None;
    }
    // A flattened record has its fields and metadata at the top, with nothing to tell them apart.
    let is_own = |key: &str| matches!(key, "id" | "status" | "_server_id" | "suggestions" | "responses" | "vectors");
    let flattened = || members(record).filter(|(key, _)| !is_own(key) && question_of(key).is_none());
    let fields = match unpacked(&record["fields"]).into_owned() {
        fields @ Value::Object(_) => fields,
        _ => flattened().map(|(key, value)| (key.clone(), value.clone())).collect(),
    };
    let shown: Vec<_> = members(&fields).filter_map(|(key, value)| Some(format!("{key}: {}", text(value)?))).collect();
    let item = json!({
        "item": record["id"],
        "content": shown.join("\n"),
        "fields": fields,
        "metadata": unpacked(&record["metadata"]),
    });

    for (question, QuestionAnswers { suggestion, responses }) in questions(record)? {
        let is_suggested = has(&suggestion, &["value"]);
        let mut add = |answer: &Value, rater: Value| match &answer["value"] {
            // The spans that a span question marks in a text are no rating.
            Value::Array(spans) if spans.iter().any(Value::is_object) => Some(()),
            value => rows.add(&[&item, &json!({"dimension": question}), &rater, &rating(value)]),
        };
        if is_suggested {
            let agent = text_at(&suggestion, &["agent"]).unwrap_or_else(|| "suggestion".into());
            let rater =
                json!({"reviewer": agent, "source": "suggestion", "confidence": confidence(&suggestion["score"])});
            add(&suggestion, rater)?;
        }
        // Suggestions are there to be shown to annotators, and nothing records who saw one.
        let source = if is_suggested { HUMAN_PREFILLED } else { "human" };
        for response in &responses {
            if !matches!(response["status"].as_str(), Some("draft" | "discarded")) {
                add(response, json!({"reviewer": response["user_id"], "source": source}))?;
            }
        }
    }
    Some(())
}

/// The question that a key of a flattened record is about, as in `correct.responses.users`.
fn question_of(key: &str) -> Option<&str> {
    [".suggestion", ".responses"].iter().find_map(|part| Some(key.rsplit_once(part)?.0))
}

/// The answers to each question, or `None` if a table holds them in a form other than JSON.
fn questions(record: &Value) -> Option<BTreeMap<String, QuestionAnswers>> {
    let mut questions: BTreeMap<String, QuestionAnswers> = BTreeMap::new();
    let (suggestions, responses) = (unpacked(&record["suggestions"]), unpacked(&record["responses"]));
    if suggestions.is_string() || responses.is_string() {
        return None;
    }
    for (question, suggestion) in members(&suggestions) {
        questions.entry(question.clone()).or_default().suggestion = suggestion.clone();
    }
    for (question, responses) in members(&responses) {
        questions.entry(question.clone()).or_default().responses = elements(responses).to_vec();
    }
    for (key, value) in members(record) {
        let beside = |part: &str| unpacked(first(record, &[&format!("{key}.{part}")]));
        if let Some(question) = key.strip_suffix(".suggestion") {
            let suggestion = json!({"value": unpacked(value), "score": beside("score"), "agent": beside("agent")});
            questions.entry(question.into()).or_default().suggestion = suggestion;
        } else if let Some(question) = key.strip_suffix(".responses") {
            let (values, users, statuses) = (unpacked(value), beside("users"), beside("status"));
            if values.is_string() {
                return None;
            }
            let response = |(at, value)| json!({"value": value, "user_id": users[at], "status": statuses[at]});
            let responses = elements(&values).iter().enumerate().map(response);
            questions.entry(question.into()).or_default().responses = responses.collect();
        }
    }
    Some(questions)
}
