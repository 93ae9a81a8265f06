//! LangSmith's feedback: a record for each rating of a run.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    value::{first, has, person, rating, text_at, unpacked},
};

pub const EXPORT: Export = Export {
    name: "langsmith",
    yields_to_settings: true,
    rating_keys: &["feedback_source", "feedback_config", "feedback_stats"],
    needs_census: true,
    recognises,
    add_rows,
    ..BASE
};

fn recognises(feedback: &Value, _: &Value) -> bool {
    has(feedback, &["key"]) && has(feedback, &["feedback_source", "feedback_source.type"])
}

fn add_rows(feedback: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let key = feedback["key"].as_str()?;
    let Some(item) = text_at(feedback, &["run_id", "feedback_thread_id"]) else {
        rows.pass_over("summaries of a whole experiment");
        return has(feedback, &["session_id"]).then_some(());
    };
    let source = inner(feedback, "feedback_source");
    let metadata = inner(&source, "metadata");
    let rater = match source["type"].as_str() {
        Some("app") => {
            // A program can post this type too. What an evaluator posts names its own run.
            let user = text_at(&source, &["user_name", "user_id"]);
            person(user.clone(), user.is_some() && !has(&metadata, &["__run", "__run.run_id"]))
        }
        kind => {
            let kind = kind.filter(|kind| matches!(*kind, "model" | "auto_eval")).unwrap_or("api");
            rows.program(kind, text_at(&metadata, &["rule_id"]).as_deref(), key)
        }
    };
    // The UI saves a category with a number beside it. If any rater gives the category alone, all are read by theirs.
    if feedback["value"].is_string() && has(feedback, &["value"]) && !has(feedback, &["score"]) {
        rows.tally(&["categories", key], "");
    }
    let is_categorical = !rows.tallied(&["categories", key]).is_empty();
    let value = first(feedback, if is_categorical { &["value", "score"] } else { &["score", "value"] });
    if source["type"] == "app" && value.is_null() {
        rows.pass_over("comments without a rating");
        return Some(());
    }
    let extra = inner(feedback, "extra");
    let row = json!({
        "item": item,
        "dimension": key,
        "timestamp": first(feedback, &["modified_at", "created_at"]),
        "evidence": feedback["comment"],
        "is_error": first(&extra, &["error"]).as_bool().or(has(&extra, &["error"]).then_some(value.is_null())),
        "value": feedback["value"],
        "trace": feedback["trace_id"],
        "session_id": feedback["session_id"],
        "extra": extra,
    });
    rows.add(&[&row, &rater, &rating(value)])
}

/// The object under `key`, which a table holds as JSON or spreads over columns named `key.member`.
fn inner(feedback: &Value, key: &str) -> Value {
    if has(feedback, &[key]) {
        return unpacked(&feedback[key]).into_owned();
    }
    let columns = feedback.as_object().into_iter().flatten();
    columns.filter_map(|(name, value)| Some((name.strip_prefix(key)?.strip_prefix('.')?, value.clone()))).collect()
}
