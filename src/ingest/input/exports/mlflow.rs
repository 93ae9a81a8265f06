//! MLflow's assessments: on their traces, or on their own.

use serde_json::{Value, json};

use super::{
    Export, Format,
    value::{elements, first, has, merged, rating, text_at, unpacked},
};

pub const EXPORT: Export =
    Export { format: Format::Mlflow, name: "mlflow", lists: &["traces", "assessments"], recognises, rows };

const NAME: &[&str] = &["assessment_name", "name"];

fn recognises(record: &Value, _: &Value) -> bool {
    let trace = info(record);
    is_assessment(record) || (has(trace, &["trace_id"]) && has(trace, &["assessments", "trace_location"]))
}

fn is_assessment(record: &Value) -> bool {
    has(record, &["source.source_type"]) && has(record, NAME) && has(record, &["feedback", "expectation"])
}

fn info(record: &Value) -> &Value {
    Some(first(record, &["info", "trace_info", "trace.trace_info"])).filter(|info| info.is_object()).unwrap_or(record)
}

fn rows(record: &Value, _: &Value) -> Option<Vec<Value>> {
    let trace = info(record);
    let listed = if is_assessment(record) { json!([record]) } else { unpacked(&trace["assessments"]) };
    if !listed.is_array() && !recognises(record, &Value::Null) || listed.is_string() {
        return None;
    }
    let assessments = elements(&listed);
    let shared = json!({
        "item": trace["trace_id"],
        "content": text_at(trace, &["response_preview", "response"]),
        "tags": trace["tags"],
    });
    // An expectation is mostly a reference answer. It is a rating if a feedback of its name can be held to it.
    let is_rating = |assessment: &&Value| {
        assessments.iter().any(|other| first(other, NAME) == first(assessment, NAME) && !has(other, &["expectation"]))
    };
    // A judge's row stays when it has been overridden, since those rows are the disagreements.
    let stands = |assessment: &&Value| assessment["valid"] != false || assessment["source"]["source_type"] != "HUMAN";
    Some(
        assessments
            .iter()
            .filter(is_rating)
            .filter(stands)
            .flat_map(|assessment| ratings(assessment, &shared))
            .collect(),
    )
}

fn ratings(assessment: &Value, shared: &Value) -> Vec<Value> {
    let source = match assessment["source"]["source_type"].as_str() {
        Some("HUMAN") => "human",
        Some("CODE") => "code",
        _ => "llm_judge",
    };
    let metadata = &assessment["metadata"];
    let name = text_at(assessment, NAME).unwrap_or_default();
    let row = merged(
        shared,
        json!({
            "reviewer": text_at(assessment, &["source.source_id"]).unwrap_or_else(|| source.into()),
            "source": source,
            "dimension": name,
            // An override inherits the metadata of the row that it overrides.
            "rubric_version": (source != "human").then(|| &metadata["mlflow.assessment.scorerVersion"]),
            "timestamp": assessment["create_time"],
            "evidence": assessment["rationale"],
            "error": first(assessment, &["feedback.error.error_message", "feedback.error.error_code"]),
            "span_id": assessment["span_id"],
            "metadata": metadata,
        }),
    );
    match first(assessment, &["feedback.value", "expectation.value"]) {
        Value::Object(values) => values
            .iter()
            .map(|(key, value)| merged(&merged(&row, json!({"dimension": format!("{name}/{key}")})), rating(value)))
            .collect(),
        value => vec![merged(&row, rating(value))],
    }
}
