//! OpenTelemetry's logs as OTLP JSON, of which the `gen_ai.evaluation.result` events are ratings.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{elements, first, text_at},
};

pub const EXPORT: Export =
    Export { name: "opentelemetry", lists: &["resourceLogs"], yields_to_settings: true, recognises, add_rows };

const EVENT: &str = "gen_ai.evaluation.result";

/// A record is the logs of one resource, or a whole batch of them.
fn recognises(record: &Value, _: &Value) -> bool {
    record["scopeLogs"].is_array() || record["resourceLogs"].is_array()
}

fn add_rows(record: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    if !recognises(record, &Value::Null) {
        return None;
    }
    for resource in record["resourceLogs"].as_array().map_or(std::slice::from_ref(record), Vec::as_slice) {
        let service = &attributes(&resource["resource"])["service.name"];
        for scope in elements(&resource["scopeLogs"]) {
            // The convention has no attribute for the evaluator, nor one that marks a person.
            let reviewer = [first(scope, &["scope.name"]), service].into_iter().find(|name| !name.is_null());
            for event in elements(&scope["logRecords"]).iter().filter_map(evaluation) {
                rows.add(&[&json!({"reviewer": reviewer, "source": "opentelemetry", "service": service}), &event])?;
            }
        }
    }
    Some(())
}

/// The fields of an evaluation's row, or `None` for any other log record.
fn evaluation(log: &Value) -> Option<Value> {
    let attributes = attributes(log);
    if log["eventName"] != EVENT && attributes["event.name"] != EVENT {
        return None;
    }
    let span = text_at(log, &["traceId"]).zip(text_at(log, &["spanId"])).map(|(trace, span)| format!("{trace}/{span}"));
    let response = &attributes["gen_ai.response.id"];
    // A time of 0 means that it is not known.
    let time = ["timeUnixNano", "observedTimeUnixNano"]
        .into_iter()
        .filter_map(|key| text_at(log, &[key]))
        .find(|time| time != "0");
    // With `item_id` and `id` in place of `item`, several responses that were rated within one span are reported, not merged.
    Some(json!({
        "item_id": span,
        "id": response,
        "dimension": attributes["gen_ai.evaluation.name"],
        "label": attributes["gen_ai.evaluation.score.label"],
        "score": attributes["gen_ai.evaluation.score.value"],
        "evidence": attributes["gen_ai.evaluation.explanation"],
        "error": attributes["error.type"],
        "timestamp": time,
        "attributes": attributes,
    }))
}

/// A list of keys and typed values, as an object.
fn attributes(owner: &Value) -> Value {
    let member = |attribute: &Value| {
        let value = first(&attribute["value"], &["stringValue", "doubleValue", "intValue", "boolValue"]);
        Some((attribute["key"].as_str()?.to_owned(), value.clone()))
    };
    elements(&owner["attributes"]).iter().filter_map(member).collect()
}
