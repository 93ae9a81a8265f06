//! Opik's traces, spans and threads, each with its feedback scores.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    content::work_in_context,
    value::{elements, first, has, has_all, members, person, text_at, unpacked},
};

pub const EXPORT: Export = Export {
    name: "opik",
    lists: &["content"],
    yields_to_settings: true,
    rating_keys: &["feedback_scores"],
    needs_census: true,
    recognises,
    add_rows,
};

/// `opik export` saves a trace under this key, beside its spans.
fn trace_in(record: &Value) -> &Value {
    if record["trace"].is_object() && !has(record, &["id"]) { &record["trace"] } else { record }
}

fn recognises(record: &Value, page: &Value) -> bool {
    let trace = trace_in(record);
    // A trace that nobody has scored may have no list of scores at all.
    let is_bare_trace = has_all(trace, &["project_id", "start_time"])
        && (has(trace, &["last_updated_by", "visibility_mode"]) || has_all(page, &["page", "size"]));
    let is_exported = has_all(record, &["trace.start_time", "spans"]);
    has(trace, &["id"]) && (trace.get("feedback_scores").is_some() || is_bare_trace || is_exported)
}

fn add_rows(record: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    add_scores(trace_in(record), rows)?;
    let mut spans = elements(&record["spans"]).iter().filter(|span| has(span, &["feedback_scores"]));
    spans.try_for_each(|span| add_scores(span, rows))
}

fn add_scores(trace: &Value, rows: &mut RowSink) -> Option<()> {
    let scores = unpacked(&trace["feedback_scores"]);
    let is_unscored = scores.is_null() && has(trace, &["start_time"]);
    if !scores.is_array() && !is_unscored {
        return None;
    }
    let item = json!({
        "item": text_at(trace, &["id"])?,
        "content": work_in_context(&[("input", &trace["input"])], &trace["output"]),
        "input": unpacked(&trace["input"]),
        "metadata": unpacked(&trace["metadata"]),
    });
    for score in elements(&scores) {
        let dimension = score["name"].as_str()?;
        // A score's own value is the mean over its authors, people and judges alike.
        let mut by_author: Vec<_> = members(&score["value_by_author"]).map(|(key, own)| (Some(&**key), own)).collect();
        if by_author.is_empty() {
            by_author.push((first(score, &["last_updated_by", "created_by"]).as_str(), score));
        }
        for (author, own) in by_author {
            let author = own["author"].as_str().or(author);
            let rater = match own["source"].as_str() {
                Some("ui") => person(author.map(String::from), true),
                Some("online_scoring") => rows.program("online_scoring", author, dimension),
                _ => rows.program("sdk", author, dimension),
            };
            rows.add(&[&item, &rater, &rating_fields(dimension, own)])?;
        }
    }
    Some(())
}

fn rating_fields(dimension: &str, own: &Value) -> Value {
    json!({
        "dimension": dimension,
        "score": own["value"],
        "category": own["category_name"],
        "evidence": own["reason"],
        "error": own["error"],
        "timestamp": own["last_updated_at"],
    })
}
