//! OpenTelemetry's logs and spans as OTLP JSON, of which the `gen_ai.evaluation.result` events are ratings.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    value::{elements, first, text_at},
};

pub const EXPORT: Export = Export {
    name: "opentelemetry",
    lists: &["resourceLogs"],
    yields_to_settings: true,
    rating_keys: &["resourceMetrics"],
    recognises,
    add_rows,
    ..BASE
};

const EVENT: &str = "gen_ai.evaluation.result";

/// A record is the logs of one resource, or a whole batch of logs, spans or metrics.
fn recognises(record: &Value, _: &Value) -> bool {
    ["scopeLogs", "resourceLogs", "resourceSpans", "resourceMetrics"].iter().any(|key| record[key].is_array())
}

fn add_rows(record: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    if !recognises(record, &Value::Null) {
        return None;
    }
    let batches = ["resourceLogs", "resourceSpans"].map(|key| elements(&record[key]));
    for resource in batches.into_iter().flatten().chain([record]) {
        let service = &attributes(&resource["resource"])["service.name"];
        for scope in elements(first(resource, &["scopeLogs", "scopeSpans"])) {
            // The convention has no attribute for the evaluator, nor one that marks a person.
            let reviewer = [first(scope, &["scope.name"]), service].into_iter().find(|name| !name.is_null());
            let rater = json!({"reviewer": reviewer, "source": "opentelemetry", "service": service});
            for log in elements(&scope["logRecords"]) {
                evaluation(log, log).map_or(Some(()), |row| rows.add(&[&rater, &row]))?;
            }
            for span in elements(&scope["spans"]) {
                let mut events = elements(&span["events"]).iter().filter_map(|event| evaluation(event, span));
                events.try_for_each(|row| rows.add(&[&rater, &row]))?;
            }
        }
    }
    Some(())
}

/// The fields of an evaluation's row, or `None` for any other event. `span` has the ids of what was rated.
fn evaluation(log: &Value, span: &Value) -> Option<Value> {
    let attributes = attributes(log);
    if first(log, &["eventName", "name"]) != EVENT && attributes["event.name"] != EVENT {
        return None;
    }
    let span =
        text_at(span, &["traceId"]).zip(text_at(span, &["spanId"])).map(|(trace, span)| format!("{trace}/{span}"));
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
