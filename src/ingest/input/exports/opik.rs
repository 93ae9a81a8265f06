//! Opik's traces, spans and threads, each with its feedback scores.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{elements, first, has, has_all, members, text, text_at, unpacked},
};

pub const EXPORT: Export = Export { name: "opik", lists: &["content"], yields_to_settings: true, recognises, add_rows };

fn recognises(trace: &Value, page: &Value) -> bool {
    // A trace that nobody has scored may have no list of scores at all.
    let is_bare_trace = has_all(trace, &["project_id", "start_time"])
        && (has(trace, &["last_updated_by", "visibility_mode"]) || has_all(page, &["page", "size"]));
    has(trace, &["id"]) && (trace.get("feedback_scores").is_some() || is_bare_trace)
}

fn add_rows(trace: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let scores = unpacked(&trace["feedback_scores"]);
    let is_unscored = scores.is_null() && has(trace, &["start_time"]);
    if !scores.is_array() && !is_unscored {
        return None;
    }
    let item = json!({
        "item": text_at(trace, &["id"])?,
        "content": text(&trace["output"]),
        "input": unpacked(&trace["input"]),
        "metadata": unpacked(&trace["metadata"]),
    });
    for score in elements(&scores) {
        let dimension = json!({"dimension": score["name"].as_str()?});
        // A score's own value is the mean over its authors, people and judges alike.
        let mut by_author: Vec<_> = members(&score["value_by_author"]).map(|(key, own)| (Some(&**key), own)).collect();
        if by_author.is_empty() {
            by_author.push((first(score, &["last_updated_by", "created_by"]).as_str(), score));
        }
        for (author, own) in by_author {
            rows.add(&[&item, &dimension, &author_s_rating(author, own)])?;
        }
    }
    Some(())
}

fn author_s_rating(author: Option<&str>, own: &Value) -> Value {
    let source = match own["source"].as_str() {
        Some("ui") => "human",
        Some("online_scoring") => "online_scoring",
        _ => "sdk",
    };
    json!({
        "reviewer": own["author"].as_str().or(author),
        "source": source,
        "score": own["value"],
        "category": own["category_name"],
        "evidence": own["reason"],
        "error": own["error"],
        "timestamp": own["last_updated_at"],
    })
}
