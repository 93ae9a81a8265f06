//! Label Studio's tasks, each with people's annotations and models' predictions.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{HUMAN_PREFILLED, confidence, elements, first, has, one_label, text, text_at},
};

pub const EXPORT: Export =
    Export { name: "label-studio", lists: &["tasks"], yields_to_settings: false, recognises, add_rows };

fn recognises(task: &Value, _: &Value) -> bool {
    task["data"].is_object() && (task["annotations"].is_array() || task["predictions"].is_array())
}

fn add_rows(task: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let data = task["data"].as_object()?;
    let shown: Vec<_> = data.iter().filter_map(|(key, value)| Some(format!("{key}: {}", text(value)?))).collect();
    let item = json!({
        "item": first(task, &["data.item", "id"]),
        "content": shown.join("\n"),
        "data": data,
        "meta": task["meta"],
    });
    for prediction in predictions(task) {
        let model = text_at(prediction, &["model_version"]).unwrap_or_else(|| "model".into());
        let rater = json!({"reviewer": model, "source": "prediction", "confidence": confidence(&prediction["score"])});
        add_controls(prediction, [&item, &rater], rows)?;
    }
    for annotation in elements(&task["annotations"]).iter().filter(|annotation| annotation["was_cancelled"] != true) {
        let person = text_at(annotation, &["completed_by.email", "completed_by.id", "completed_by"]);
        let source = if is_prefilled(annotation) { HUMAN_PREFILLED } else { "human" };
        add_controls(annotation, [&item, &json!({"reviewer": person, "source": source})], rows)?;
    }
    Some(())
}

/// Some exports list a task's predictions by id, and give in full only those that an annotation began from.
fn predictions(task: &Value) -> Vec<&Value> {
    let mut predictions: Vec<_> = elements(&task["predictions"]).iter().filter(|entry| entry.is_object()).collect();
    let mut ids: HashSet<_> = predictions.iter().map(|prediction| &prediction["id"]).collect();
    let parents = elements(&task["annotations"]).iter().map(|annotation| &annotation["prediction"]);
    predictions.extend(parents.filter(|parent| has(parent, &["result"]) && ids.insert(&parent["id"])));
    predictions
}

/// Whether the annotation began as a prediction. One that was changed counts too, since keeping only those as gold
/// would keep only the disagreements.
fn is_prefilled(annotation: &Value) -> bool {
    let was_predicted = |result: &Value| matches!(result["origin"].as_str(), Some("prediction" | "prediction-changed"));
    has(annotation, &["parent_prediction"]) || elements(&annotation["result"]).iter().any(was_predicted)
}

/// Adds a row for each control that was used. Text that was typed is evidence for them all.
fn add_controls(annotation: &Value, [item, rater]: [&Value; 2], rows: &mut RowSink) -> Option<()> {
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
    let details = json!({"timestamp": annotation["created_at"], "evidence": evidence});
    if controls.is_empty() {
        return rows.add(&[item, rater, &details]);
    }
    controls.into_iter().try_for_each(|(control, values)| {
        let rating = match values[..] {
            [Value::Number(score)] => json!({"dimension": control, "score": score}),
            _ => json!({"dimension": control, "label": one_label(values.into_iter().flat_map(choices))}),
        };
        rows.add(&[item, rater, &details, &rating])
    })
}

/// What was chosen in one control. A choice in a taxonomy is a path.
fn choices(value: &Value) -> Vec<String> {
    let choice = |choice: &Value| match choice {
        Value::Array(path) => Some(path.iter().filter_map(text).collect::<Vec<_>>().join(" > ")),
        other => text(other),
    };
    value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice).iter().filter_map(choice).collect()
}
