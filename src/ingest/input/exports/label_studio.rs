//! Label Studio's tasks, each with people's annotations and models' predictions.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::task_fields,
    value::{HUMAN_PREFILLED, confidence, elements, first, has, number, one_label, person, text, text_at},
};

pub const EXPORT: Export =
    Export { name: "label-studio", lists: &["tasks"], rating_keys: &["annotations"], recognises, add_rows, ..BASE };

/// The controls that give a rating. Those that mark regions, such as `rectanglelabels`, give the set of their labels.
const CONTROLS: [&str; 5] = ["choices", "rating", "number", "taxonomy", "pairwise"];

fn recognises(task: &Value, _: &Value) -> bool {
    task["data"].is_object() && (task["annotations"].is_array() || task["predictions"].is_array())
}

fn add_rows(task: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let data = task["data"].as_object()?;
    let item = json!({
        "item": first(task, &["data.item", "id"]),
        "content": task_fields(&task["data"]),
        "data": data,
        "meta": task["meta"],
    });
    for prediction in predictions(task) {
        let model = text_at(prediction, &["model_version"]).unwrap_or_else(|| "model".into());
        let rater = json!({"reviewer": model, "source": "prediction", "confidence": confidence(&prediction["score"])});
        add_controls(prediction, [&item, &rater], rows)?;
    }
    for annotation in elements(&task["annotations"]) {
        if is_withdrawn(annotation) {
            rows.pass_over("cancelled or rejected annotations");
            continue;
        }
        let name = text_at(annotation, &["completed_by.email", "completed_by.id", "completed_by"]);
        let mut rater = person(name, was_made_in_editor(annotation));
        if is_prefilled(annotation) {
            rater["source"] = HUMAN_PREFILLED.into();
        }
        add_controls(annotation, [&item, &rater], rows)?;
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

fn is_withdrawn(annotation: &Value) -> bool {
    let last_review = elements(&annotation["reviews"]).iter().max_by_key(|review| review["created_at"].as_str());
    let is_rejected = match annotation["last_action"].as_str() {
        Some(action) => matches!(action, "rejected" | "skipped"),
        None => last_review.is_some_and(|review| review["accepted"] == false),
    };
    is_rejected || annotation["was_cancelled"] == true
}

/// Only the editor measures the time that an annotation took. An import may bring that time along, but has its own id.
fn was_made_in_editor(annotation: &Value) -> bool {
    let is_copy =
        matches!(annotation["last_action"].as_str(), Some("imported" | "prediction" | "propagated_annotation"));
    number(&annotation["lead_time"]) > Some(0.0) && !has(annotation, &["import_id"]) && !is_copy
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
            (Some(kind), Some(control)) if CONTROLS.contains(&kind) || kind.ends_with("labels") => {
                let key = if kind == "pairwise" { "selected" } else { kind };
                controls.entry(control).or_default().push(&result["value"][key]);
            }
            (kind, _) => rows.pass_over(format!("`{}` results", kind.unwrap_or("untyped"))),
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
