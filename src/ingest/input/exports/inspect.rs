//! Inspect's logs: a record for each sample and epoch, with a score from each scorer.

use serde_json::{Value, json};

use super::{
    Export, Format,
    value::{elements, first, has, merged, rating, text, text_at},
};

pub const EXPORT: Export = Export { format: Format::Inspect, name: "inspect", lists: &["samples"], recognises, rows };

/// Inspect's own scorers that ask no model, and so are not the grader's work.
const WITHOUT_MODEL: [&str; 8] = ["match", "includes", "pattern", "answer", "exact", "f1", "choice", "math"];

fn recognises(sample: &Value, log: &Value) -> bool {
    has(log, &["eval.task"]) && has(sample, &["epoch"])
}

fn rows(sample: &Value, log: &Value) -> Option<Vec<Value>> {
    let (id, eval) = (text(&sample["id"]).filter(|_| has(sample, &["epoch"]))?, &log["eval"]);
    let full_id =
        [text(&eval["task"]), text(&eval["model"]), Some(id.clone())].map(Option::unwrap_or_default).join("/");
    let message = &sample["output"]["choices"][0]["message"];
    // With no `item`, samples of two tasks or models that share an id are reported as ambiguous, not merged.
    let shared = json!({
        "item_id": id,
        "id": full_id,
        "source": "inspect",
        "timestamp": eval["created"],
        "author": eval["model"],
        "content": text_at(sample, &["output.completion"]).or_else(|| words(&message["content"])),
        "task": eval["task"],
        "epoch": sample["epoch"],
        "metadata": sample["metadata"],
    });
    let version = text(&eval["task_version"]);
    let Some(scores) = sample["scores"].as_object().filter(|scores| !scores.is_empty()) else {
        return Some(vec![merged(
            &shared,
            json!({"rubric_version": version, "error": first(sample, &["error.message"])}),
        )]);
    };

    let mut rows = Vec::new();
    for (scorer, score) in scores {
        let mut push = |score: &Value, by: Value| {
            let by = merged(&merged(&shared, json!({"evidence": score["explanation"]})), by);
            let shared_key = |key: &str| scores.values().filter(|other| other["value"].get(key).is_some()).count() > 1;
            match score["value"].as_object() {
                Some(values) => rows.extend(values.iter().map(|(key, value)| {
                    let dimension = if shared_key(key) { format!("{scorer}/{key}") } else { key.clone() };
                    row(&by, &dimension, value)
                })),
                None => rows.push(row(&by, scorer, &score["value"])),
            }
        };
        // An edit overwrites the value, and leaves the scorer's own at the start of the history.
        let history = elements(&score["history"]);
        push(history.first().unwrap_or(score), json!({"reviewer": grader(scorer, eval), "rubric_version": version}));
        if let [_, .., edit] = history {
            let editor = text_at(edit, &["provenance.author"]).unwrap_or_else(|| "editor".into());
            push(
                score,
                json!({"reviewer": editor, "source": "inspect-edit", "timestamp": first(edit, &["provenance.timestamp"])}),
            );
        }
    }
    Some(rows)
}

fn row(shared: &Value, dimension: &str, value: &Value) -> Value {
    let rating = match value.as_str() {
        Some("C") => json!({"label": "pass", "score": 1}),
        Some("P") => json!({"label": "partial", "score": 0.5}),
        Some("I" | "N") => json!({"label": "fail", "score": 0}),
        _ => rating(value),
    };
    merged(&merged(shared, json!({"dimension": dimension, "value": value})), rating)
}

/// The model that the scorer was given, else the one in its role, else the scorer's own name.
fn grader(scorer: &str, eval: &Value) -> String {
    // A scorer that is used twice gets a number after its name.
    let kind = scorer.trim_end_matches(|last: char| last.is_ascii_digit());
    if WITHOUT_MODEL.contains(&scorer) || WITHOUT_MODEL.contains(&kind) {
        return scorer.into();
    }
    let declared = |name: &str, nth| elements(&eval["scorers"]).iter().filter(|other| other["name"] == name).nth(nth);
    let declared = declared(scorer, 0).or_else(|| declared(kind, scorer[kind.len()..].parse().ok()?));
    let options = declared.map_or(&Value::Null, |declared| &declared["options"]);
    let role = &eval["model_roles"][options["model_role"].as_str().unwrap_or("grader")];
    let name = |model: &Value| model.as_str().or(model["model"].as_str()).map(String::from);
    name(&options["model"]).or_else(|| name(role)).unwrap_or_else(|| scorer.into())
}

/// A message's content is a string, or a list of parts.
fn words(content: &Value) -> Option<String> {
    let parts: Vec<_> = elements(content).iter().filter_map(|part| part["text"].as_str()).collect();
    if content.is_array() { Some(parts.join("\n")) } else { text(content) }
}
