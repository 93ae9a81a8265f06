//! Argilla's records, nested or flattened: a model's suggestion and people's responses for each question.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::task_fields,
    value::{HUMAN_PREFILLED, confidence, elements, first, has, members, one_label, rating, text, text_at, unpacked},
};

pub const EXPORT: Export =
    Export { name: "argilla", yields_to_settings: true, needs_census: true, recognises, add_rows, ..BASE };

/// An answer of more words than this shows that its question asks for free text.
const LONGEST_LABEL: usize = 12;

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
    let item = json!({
        "item": record["id"],
        "content": task_fields(&fields),
        "fields": fields,
        "metadata": unpacked(&record["metadata"]),
    });

    for (question, QuestionAnswers { suggestion, responses }) in questions(record)? {
        let is_suggested = has(&suggestion, &["value"]);
        let mut add = |answer: &Value, rater: Value| match rating_of(&answer["value"], &question, rows) {
            Some(rating) => rows.add(&[&item, &json!({"dimension": question}), &rater, &rating]),
            None => {
                rows.pass_over(format!("answers to `{question}`, which asks for text or spans"));
                Some(())
            }
        };
        if is_suggested {
            let agent = text_at(&suggestion, &["agent"]).unwrap_or_else(|| "suggestion".into());
            let rater =
                json!({"reviewer": agent, "source": "suggestion", "confidence": confidence(&suggestion["score"])});
            add(&suggestion, rater)?;
        }
        let (withdrawn, responses): (Vec<_>, Vec<_>) =
            responses.iter().partition(|response| matches!(response["status"].as_str(), Some("draft" | "discarded")));
        for response in responses {
            // Only a flattened export says which responses were submitted. A record is completed once enough were.
            let is_submitted = response["status"] == "submitted" || record["status"] == "completed";
            // Suggestions are there to be shown to annotators, and nothing records who saw one.
            let source = match (is_suggested, is_submitted) {
                (true, _) => HUMAN_PREFILLED,
                (false, true) => "human",
                (false, false) => "maybe-draft",
            };
            add(response, json!({"reviewer": response["user_id"], "source": source}))?;
        }
        withdrawn.iter().for_each(|_| rows.pass_over("drafts and discarded responses"));
    }
    Some(())
}

/// The rating in an answer, if its question asks for one. An export does not give a question's type, so all the
/// answers to it have to show that.
fn rating_of(answer: &Value, question: &str, rows: &mut RowSink) -> Option<Value> {
    let is_prose = answer.as_str().is_some_and(|text| text.split_whitespace().count() > LONGEST_LABEL);
    if is_prose || elements(answer).iter().any(Value::is_object) {
        rows.tally(&["unrated", question], "");
    }
    if !rows.tallied(&["unrated", question]).is_empty() {
        return None;
    }
    // Every answer to a ranking has the same options, and only their order differs.
    let options = || elements(answer).iter().filter_map(text);
    let Some(set) = one_label(options()) else { return Some(rating(answer)) };
    rows.tally(&["options", question], &set);
    let is_ranking = rows.tallied(&["options", question]).len() == 1;
    Some(json!({"label": if is_ranking { options().collect::<Vec<_>>().join(" > ") } else { set }}))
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
