//! Phoenix's annotations: from its REST API, or from the client's data frame.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{API_ANNOTATION, first, has, id_at, text_at, unpacked},
};

pub const EXPORT: Export =
    Export { name: "phoenix", lists: &["data"], yields_to_settings: false, recognises, add_rows };

const NAME: &[&str] = &["name", "annotation_name"];
const SUBJECT: &[&str] = &["span_id", "context.span_id", "trace_id", "session_id"];

fn recognises(annotation: &Value, _: &Value) -> bool {
    matches!(annotation["annotator_kind"].as_str(), Some("HUMAN" | "LLM" | "CODE"))
        && has(annotation, NAME)
        && has(annotation, SUBJECT)
}

fn add_rows(annotation: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let (name, mut item) = (text_at(annotation, NAME)?, text_at(annotation, SUBJECT)?);
    if let Some(position) = id_at(annotation, &["document_position"]) {
        item = format!("{item}/{position}");
    }
    let (label, score) = (first(annotation, &["result.label", "label"]), first(annotation, &["result.score", "score"]));
    if name == "note" && label.is_null() && score.is_null() {
        return Some(());
    }
    let (source, reviewer) = match annotation["annotator_kind"].as_str()? {
        "HUMAN" if annotation["source"] == "APP" => ("human", text_at(annotation, &["user_id"])),
        // HUMAN is the client's default, so a program's annotations have it unless it says otherwise.
        "HUMAN" => (API_ANNOTATION, text_at(annotation, &["user_id"])),
        // The user of a machine's annotation is whoever owns the API key, who may well be an annotator too.
        "CODE" => ("code", Some("code".into())),
        _ => ("llm", Some("llm".into())),
    };
    rows.add(&[&json!({
        "item": item,
        "reviewer": reviewer,
        "source": source,
        "dimension": name,
        "label": label,
        "score": score,
        "evidence": first(annotation, &["result.explanation", "explanation"]),
        "timestamp": annotation["created_at"],
        "identifier": first(annotation, &["identifier"]),
        "metadata": unpacked(&annotation["metadata"]),
    })])
}
