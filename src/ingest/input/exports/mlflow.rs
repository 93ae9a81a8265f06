//! MLflow's assessments: on their traces, or on their own.

use std::collections::{HashMap, HashSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::work_in_context,
    value::{elements, first, has, person, rating, text, text_at, unpacked},
};

pub const EXPORT: Export = Export {
    name: "mlflow",
    lists: &["traces", "assessments"],
    rating_keys: &["assessments", "feedback"],
    needs_census: true,
    recognises,
    add_rows,
    ..BASE
};

const NAME: &[&str] = &["assessment_name", "name"];

fn recognises(record: &Value, _: &Value) -> bool {
    let trace = trace_info(record);
    is_assessment(record) || (has(trace, &["trace_id"]) && has(trace, &["assessments", "trace_location"]))
}

fn is_assessment(record: &Value) -> bool {
    has(record, &["source.source_type"]) && has(record, NAME) && has(record, &["feedback", "expectation", "issue"])
}

fn trace_info(record: &Value) -> &Value {
    let info = first(record, &["info", "trace_info", "trace.trace_info"]);
    if info.is_object() { info } else { record }
}

fn add_rows(record: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let trace = trace_info(record);
    let listed = unpacked(&trace["assessments"]);
    let assessments = match &*listed {
        _ if is_assessment(record) => std::slice::from_ref(record),
        Value::Array(assessments) => assessments,
        Value::Null if recognises(record, &Value::Null) => &[],
        Value::String(_) => return rows.refuse("its assessments are not JSON; save it by to_json(orient='records')"),
        _ => return None,
    };
    let trace_id = text(&trace["trace_id"])?;
    let of_trace = json!({"tags": trace["tags"]});
    // A preview is cut short, so it comes last.
    let request = first(trace, &["request", "request_preview"]);
    let content = work_in_context(&[("input", request)], first(trace, &["response", "response_preview"]));

    let ratings = ratings_among(assessments, rows);
    let mut spans_by_name: HashMap<&Value, HashSet<&str>> = HashMap::new();
    for assessment in &ratings {
        spans_by_name.entry(first(assessment, NAME)).or_default().extend(span_of(assessment));
    }
    let root = root_span(record);
    for assessment in ratings {
        // Assessments of one name on several spans are of several items. The root span stands for the trace.
        let is_one_of_several = spans_by_name[first(assessment, NAME)].len() > 1;
        let item = match span_of(assessment).filter(|&span| Some(span) != root.as_deref()) {
            Some(span) if is_one_of_several => json!({"item": format!("{trace_id}/{span}")}),
            // An assessment on its own does not show whether there are others. With `item_id` and `id` in place of
            // `item`, several spans are reported, not merged.
            Some(span) if is_assessment(record) => json!({"item_id": trace_id, "id": format!("{trace_id}/{span}")}),
            _ => json!({"item": trace_id, "content": content}),
        };
        let rater = rater(assessment);
        let fields = assessment_fields(assessment);
        let value = first(assessment, &["feedback.value", "expectation.value"]);
        let Some(values) = value.as_object() else {
            rows.add(&[&item, &of_trace, &rater, &fields, &rating(value)])?;
            continue;
        };
        for (key, value) in values {
            let dimension = json!({"dimension": format!("{}/{key}", text_at(assessment, NAME)?)});
            rows.add(&[&item, &of_trace, &rater, &fields, &dimension, &rating(value)])?;
        }
    }
    Some(())
}

/// The assessments that rate something, and still stand.
fn ratings_among<'v>(assessments: &'v [Value], rows: &mut RowSink) -> Vec<&'v Value> {
    let mut ratings = Vec::new();
    for assessment in assessments {
        let key = ["rated", first(assessment, NAME).as_str().unwrap_or_default()];
        if has(assessment, &["feedback"]) {
            rows.tally(&key, "");
        }
        if !has(assessment, &["feedback", "expectation"]) {
            rows.pass_over("issues and other assessments without a value");
        } else if !has(assessment, &["feedback"]) && rows.tallied(&key).is_empty() {
            // An expectation is a rating only if a feedback of its name can be held to it.
            rows.pass_over("reference answers");
        } else if assessment["valid"] == false && source_type(assessment) == Some("HUMAN") {
            // A judge's row stays when it has been overridden, since those rows are the disagreements.
            rows.pass_over("people's assessments that were overridden");
        } else {
            ratings.push(assessment);
        }
    }
    ratings
}

fn source_type(assessment: &Value) -> Option<&str> {
    first(assessment, &["source.source_type"]).as_str()
}

fn span_of(assessment: &Value) -> Option<&str> {
    first(assessment, &["span_id"]).as_str()
}

/// The id of the trace's root span in hexadecimal, as assessments have it. A saved span has its own in base 64.
fn root_span(record: &Value) -> Option<String> {
    let spans = unpacked(first(record, &["data.spans", "spans"]));
    let root = elements(&spans).iter().find(|span| !has(span, &["parent_span_id"]))?;
    let id = root["span_id"].as_str()?;
    let bytes = BASE64_STANDARD.decode(id).ok().and_then(|bytes| <[u8; 8]>::try_from(bytes).ok());
    Some(bytes.map_or_else(|| id.to_owned(), |bytes| format!("{:016x}", u64::from_be_bytes(bytes))))
}

fn rater(assessment: &Value) -> Value {
    let name = text_at(assessment, &["source.source_id"]);
    match source_type(assessment) {
        Some("HUMAN") => person(name, !is_human_by_default(assessment)),
        // The row of a scorer that raised names the scorer and not its model. With no reviewer, the failure counts
        // against whoever answers on that dimension.
        Some("CODE") if first(assessment, &["feedback.error.error_code"]) == "SCORER_ERROR" => {
            json!({"source": "code"})
        }
        kind => {
            let source = if kind == Some("CODE") { "code" } else { "llm_judge" };
            json!({"reviewer": name.unwrap_or_else(|| source.into()), "source": source})
        }
    }
}

/// All of an assessment's row but its item, its rater and its rating.
fn assessment_fields(assessment: &Value) -> Value {
    let is_marked_human = source_type(assessment) == Some("HUMAN");
    let metadata = &assessment["metadata"];
    json!({
        "dimension": first(assessment, NAME),
        // A person's override inherits the metadata of the judge's row.
        "rubric_version": (!is_marked_human).then(|| &metadata["mlflow.assessment.scorerVersion"]),
        "timestamp": assessment["create_time"],
        "evidence": assessment["rationale"],
        "error": first(assessment, &["feedback.error.error_message", "feedback.error.error_code"]),
        "span_id": assessment["span_id"],
        "metadata": metadata,
    })
}

/// Whether it may be marked as HUMAN whoever wrote it: it names nobody, or is an expectation that an evaluation run
/// copied from its data set under the login name.
fn is_human_by_default(assessment: &Value) -> bool {
    let names_nobody = matches!(first(assessment, &["source.source_id"]).as_str(), None | Some("default"));
    let is_from_run = has(&assessment["metadata"], &["mlflow.assessment.sourceRunId"]);
    names_nobody || (is_from_run && has(assessment, &["expectation"]))
}
