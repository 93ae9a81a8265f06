//! LangSmith's feedback: a record for each rating of a run.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{first, has, rating, text_at, unpacked},
};

pub const EXPORT: Export = Export { name: "langsmith", lists: &[], yields_to_settings: true, recognises, add_rows };

fn recognises(feedback: &Value, _: &Value) -> bool {
    has(feedback, &["key"]) && has(feedback, &["feedback_source", "feedback_source.type"])
}

fn add_rows(feedback: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let key = feedback["key"].as_str()?;
    let Some(item) = text_at(feedback, &["run_id", "feedback_thread_id"]) else {
        // Feedback on a whole experiment is a summary, not a rating of an item.
        return has(feedback, &["session_id"]).then_some(());
    };
    let kind = text_at(&inner(feedback, "feedback_source"), &["type"]).unwrap_or_else(|| "api".into());
    let (source, reviewer) = match kind.as_str() {
        "app" => ("human", text_at(&inner(feedback, "feedback_source"), &["user_name", "user_id"])),
        // The user of any other row is whoever owns the API key, who may well be an annotator too.
        "model" | "auto_eval" => (kind.as_str(), Some(kind.clone())),
        _ => ("api", Some("api".into())),
    };
    let value = first(feedback, &["score", "value"]);
    if source == "human" && value.is_null() {
        // A person's comment with no score must not stand in for their rating.
        return Some(());
    }
    let extra = inner(feedback, "extra");
    let row = json!({
        "item": item,
        "reviewer": reviewer,
        "source": source,
        "dimension": key,
        "timestamp": first(feedback, &["modified_at", "created_at"]),
        "evidence": feedback["comment"],
        "is_error": first(&extra, &["error"]).as_bool().or(has(&extra, &["error"]).then_some(value.is_null())),
        "value": feedback["value"],
        "trace": feedback["trace_id"],
        "session_id": feedback["session_id"],
        "extra": extra,
    });
    rows.add(&[&row, &rating(value)])
}

/// The object under `key`, which a table holds as JSON or spreads over columns named `key.member`.
fn inner(feedback: &Value, key: &str) -> Value {
    if has(feedback, &[key]) {
        return unpacked(&feedback[key]).into_owned();
    }
    let columns = feedback.as_object().into_iter().flatten();
    columns.filter_map(|(name, value)| Some((name.strip_prefix(key)?.strip_prefix('.')?, value.clone()))).collect()
}
