//! Phoenix's annotations: from its REST API, or from the client's data frame.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    value::{first, has, id_at, person, text_at, unpacked},
};

pub const EXPORT: Export =
    Export { name: "phoenix", lists: &["data"], needs_census: true, recognises, add_rows, ..BASE };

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
        rows.pass_over("notes");
        return Some(());
    }
    let identifier = text_at(annotation, &["identifier"]);
    let rater = match annotation["annotator_kind"].as_str()? {
        // HUMAN is the client's default, so a program's annotations have it unless it says otherwise.
        "HUMAN" => person(text_at(annotation, &["user_id"]), annotation["source"] == "APP"),
        "CODE" => rows.program("code", identifier.as_deref(), &name),
        _ => rows.program("llm", identifier.as_deref(), &name),
    };
    rows.add(&[
        &rater,
        &json!({
            "item": item,
            "dimension": name,
            "label": label,
            "score": score,
            "evidence": first(annotation, &["result.explanation", "explanation"]),
            "timestamp": annotation["created_at"],
            "identifier": identifier,
            "metadata": unpacked(&annotation["metadata"]),
        }),
    ])
}
