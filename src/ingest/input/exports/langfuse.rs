//! Langfuse's scores: camel case from the UI and the API, snake case from blob storage.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    row_sink::room_after,
    value::{API_ANNOTATION, first, has, text, text_at, unpacked},
};

pub const EXPORT: Export = Export {
    name: "langfuse",
    lists: &["data", "scores", "trace.scores"],
    yields_to_settings: false,
    recognises,
    add_rows,
};

const DATA_TYPE: &[&str] = &["dataType", "data_type"];

/// The most bytes of a downloaded trace's output that each of its scores repeats as the content.
const LONGEST_OUTPUT: usize = 200_000;

fn recognises(score: &Value, _: &Value) -> bool {
    matches!(score["source"].as_str(), Some("ANNOTATION" | "EVAL" | "API"))
        && has(score, DATA_TYPE)
        && has(score, &["name"])
}

fn add_rows(score: &Value, around: Surroundings, rows: &mut RowSink) -> Option<()> {
    let name = score["name"].as_str()?;
    let (trace, item) = subject(score)?;
    let (value, word) = (&score["value"], first(score, &["stringValue", "string_value"]));
    let rating = match first(score, DATA_TYPE).as_str() {
        // Free text is not a rating.
        Some("TEXT" | "CORRECTION") => return Some(()),
        Some("NUMERIC") => json!({"score": value}),
        // The number beside a category is 0 unless someone configured another.
        _ => json!({"label": if word.is_null() { value } else { word }}),
    };
    let metadata = unpacked(&score["metadata"]);
    let author = text_at(score, &["authorUserName", "authorUserId", "author_user_id"]);
    let is_annotation = score["source"] == "ANNOTATION";
    let (source, reviewer) = match score["source"].as_str() {
        // The UI always records an author. A program that fills a queue records none.
        _ if is_annotation => (if author.is_some() { "human" } else { API_ANNOTATION }, author),
        Some("EVAL") => ("eval", Some("eval".into())),
        _ => ("api", Some("api".into())),
    };
    let output = first(around.envelope, &["trace.output"]);
    let row = json!({
        "item": item,
        "reviewer": reviewer,
        "source": source,
        "dimension": name,
        "rubric_version": (!is_annotation).then(|| &metadata["evaluator_version_id"]),
        // The scores table saves a time as JSON, with its quotes.
        "timestamp": text(&score["timestamp"]).map(|time| time.trim_matches('"').to_owned()),
        "evidence": score["comment"],
        "content": room_after(output, LONGEST_OUTPUT).and_then(|_| text(output)),
        "trace": trace,
        "environment": score["environment"],
        "metadata": metadata,
    });
    rows.add(&[&row, &rating])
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
    let subject_as_trace = text_at(score, &["subject.id"]).filter(|_| score["subject"]["kind"] == "trace");
    Some((trace.or(subject_as_trace), item))
}
