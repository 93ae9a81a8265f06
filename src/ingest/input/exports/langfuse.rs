//! Langfuse's scores: camel case from the UI and the API, snake case from blob storage.

use serde_json::{Value, json};

use super::{
    Export, Format,
    value::{first, has, merged, text_at, unpacked},
};

pub const EXPORT: Export =
    Export { format: Format::Langfuse, name: "langfuse", lists: &["data", "scores", "trace.scores"], recognises, rows };

const DATA_TYPE: &[&str] = &["dataType", "data_type"];

fn recognises(score: &Value, _: &Value) -> bool {
    matches!(score["source"].as_str(), Some("ANNOTATION" | "EVAL" | "API"))
        && has(score, DATA_TYPE)
        && has(score, &["name"])
}

fn rows(score: &Value, envelope: &Value) -> Option<Vec<Value>> {
    let name = score["name"].as_str()?;
    let (trace, item) = subject(score)?;
    let (value, word) = (&score["value"], first(score, &["stringValue", "string_value"]));
    let rating = match first(score, DATA_TYPE).as_str() {
        // Free text is not a rating.
        Some("TEXT" | "CORRECTION") => return Some(Vec::new()),
        Some("NUMERIC") => json!({"score": value}),
        // The number beside a category is 0 unless someone configured another.
        _ => json!({"label": if word.is_null() { value } else { word }}),
    };
    let metadata = unpacked(&score["metadata"]);
    let (source, reviewer) = match score["source"].as_str() {
        Some("ANNOTATION") => ("human", text_at(score, &["authorUserName", "authorUserId", "author_user_id"])),
        Some("EVAL") => ("eval", Some("eval".into())),
        _ => ("api", Some("api".into())),
    };
    let row = json!({
        "item": item,
        "reviewer": reviewer,
        "source": source,
        "dimension": name,
        "rubric_version": (source != "human").then(|| &metadata["evaluator_version_id"]),
        "timestamp": score["timestamp"],
        "evidence": score["comment"],
        "content": text_at(envelope, &["trace.output"]),
        "trace": trace,
        "environment": score["environment"],
        "metadata": metadata,
    });
    Some(vec![merged(&row, rating)])
}

/// The trace, and the item: the trace, one observation in it, a session or a run.
fn subject(score: &Value) -> Option<(Option<String>, String)> {
    let trace = text_at(score, &["traceId", "trace_id", "subject.traceId"]);
    let inner = text_at(score, &["observationId", "observation_id", "subject.id"]);
    let item = match (&trace, inner) {
        (Some(trace), Some(observation)) if *trace != observation => format!("{trace}/{observation}"),
        (_, Some(id)) => id,
        (Some(trace), None) => trace.clone(),
        (None, None) => text_at(score, &["sessionId", "session_id", "datasetRunId", "dataset_run_id"])?,
    };
    Some((trace.or_else(|| text_at(score, &["subject.id"]).filter(|_| score["subject"]["kind"] == "trace")), item))
}
