//! Label Studio's tasks, each with people's annotations and models' predictions.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{
    Export, Format,
    value::{elements, first, has, merged, one_label, text, text_at},
};

pub const EXPORT: Export =
    Export { format: Format::LabelStudio, name: "label-studio", lists: &["tasks"], recognises, rows };

fn recognises(task: &Value, _: &Value) -> bool {
    task["data"].is_object() && (task["annotations"].is_array() || task["predictions"].is_array())
}

fn rows(task: &Value, _: &Value) -> Option<Vec<Value>> {
    let data = task["data"].as_object()?;
    let shown: Vec<_> = data.iter().filter_map(|(key, value)| Some(format!("{key}: {}", text(value)?))).collect();
    let shared = json!({"item": first(task, &["data.item", "id"]), "content": shown.join("\n"), "data": data, "meta": task["meta"]});
    let annotations = elements(&task["annotations"]);

    // Some exports list a task's predictions by id, and give in full only those that an annotation began from.
    let mut predictions: Vec<_> = elements(&task["predictions"]).iter().filter(|entry| entry.is_object()).collect();
    for parent in annotations.iter().map(|annotation| &annotation["prediction"]) {
        if has(parent, &["result"]) && predictions.iter().all(|listed| listed["id"] != parent["id"]) {
            predictions.push(parent);
        }
    }

    let mut rows = Vec::new();
    for prediction in predictions {
        let model = text_at(prediction, &["model_version"]).unwrap_or_else(|| "model".into());
        let confidence = prediction["score"].as_f64().filter(|score| (0.0..=1.0).contains(score));
        rows.extend(ratings(
            prediction,
            &merged(&shared, json!({"reviewer": model, "source": "prediction", "confidence": confidence})),
        ));
    }
    for annotation in annotations.iter().filter(|annotation| annotation["was_cancelled"] != true) {
        // All of them are set apart, changed or not: keeping only the changed would keep only the disagreements.
        let prefilled = has(annotation, &["parent_prediction"])
            || elements(&annotation["result"])
                .iter()
                .any(|result| matches!(result["origin"].as_str(), Some("prediction" | "prediction-changed")));
        let person = text_at(annotation, &["completed_by.email", "completed_by.id", "completed_by"]);
        let source = if prefilled { "human-prefilled" } else { "human" };
        rows.extend(ratings(annotation, &merged(&shared, json!({"reviewer": person, "source": source}))));
    }
    Some(rows)
}

/// A row for each control that was used. Text that was typed is evidence for them all.
fn ratings(annotation: &Value, shared: &Value) -> Vec<Value> {
    let mut controls: BTreeMap<&str, Vec<&Value>> = BTreeMap::new();
    let mut notes = Vec::new();
    for result in elements(&annotation["result"]) {
        match (result["type"].as_str(), result["from_name"].as_str()) {
            (Some("textarea"), _) => notes.extend(elements(&result["value"]["text"]).iter().filter_map(text)),
            (Some(kind), Some(control)) => {
                let key = if kind == "pairwise" { "selected" } else { kind };
                controls.entry(control).or_default().push(&result["value"][key]);
            }
            _ => {}
        }
    }
    let evidence = (!notes.is_empty()).then(|| notes.join("\n"));
    let shared = merged(shared, json!({"timestamp": annotation["created_at"], "evidence": evidence}));
    if controls.is_empty() {
        return vec![shared];
    }
    let row = |(control, values): (&str, Vec<&Value>)| match values[..] {
        [Value::Number(score)] => json!({"dimension": control, "score": score}),
        _ => json!({"dimension": control, "label": one_label(values.into_iter().flat_map(choices))}),
    };
    controls.into_iter().map(|control| merged(&shared, row(control))).collect()
}

/// A choice in a taxonomy is a path.
fn choices(value: &Value) -> Vec<String> {
    let choice = |choice: &Value| match choice {
        Value::Array(path) => Some(path.iter().filter_map(text).collect::<Vec<_>>().join(" > ")),
        other => text(other),
    };
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(choice).collect()
}
