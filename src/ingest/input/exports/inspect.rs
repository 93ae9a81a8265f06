//! Inspect's logs: a record for each sample and epoch, with a score from each scorer.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::work_in_context,
    value::{elements, first, has, members, rating, text, text_at},
};
use crate::error::Error;

pub const EXPORT: Export = Export {
    name: "inspect",
    lists: &["samples"],
    rating_keys: &["scores"],
    needs_census: true,
    recognises,
    add_rows,
    ..BASE
};

/// Inspect's own scorers that ask no model, and so are not the grader's work.
const WITHOUT_MODEL: [&str; 8] = ["match", "includes", "pattern", "answer", "exact", "f1", "choice", "math"];

/// Inspect's own scorers that ask the model under test when they are given no other.
const MODEL_GRADED: [&str; 2] = ["model_graded_qa", "model_graded_fact"];

/// How the explanation starts when the grader's reply held no grade. Older logs score such a reply as incorrect.
const NO_GRADE: &str = "Grade not found in model output";

fn recognises(record: &Value, log: &Value) -> bool {
    (has(log, &["eval.task"]) && has(record, &["epoch"])) || is_log_without_samples(record) || is_manifest(record)
}

fn is_log_without_samples(record: &Value) -> bool {
    has(record, &["eval.task"]) && has(record, &["status"]) && elements(&record["samples"]).is_empty()
}

/// Whether it is one of the files that an eval set keeps beside its logs: the list of its tasks, or of its logs.
fn is_manifest(record: &Value) -> bool {
    let is_log = |(name, header): (&String, &Value)| {
        (name.ends_with(".json") || name.ends_with(".eval")) && has(header, &["status", "eval", "task_id"])
    };
    let lists_logs = members(record).next().is_some() && members(record).all(is_log);
    lists_logs || (has(record, &["eval_set_id"]) && record["tasks"].is_array())
}

fn add_rows(sample: &Value, around: Surroundings, rows: &mut RowSink) -> Option<()> {
    if is_manifest(sample) {
        return Some(());
    }
    let log = if is_log_without_samples(sample) { sample } else { around.envelope };
    // The samples that a stopped run did finish are not a fair share of them all.
    if let Some(status) = log["status"].as_str().filter(|&status| status != "success") {
        let message = format!("the Inspect log is unfinished: its status is `{status}`");
        return rows.stop(Error::unreadable(message, "Finish it with `inspect eval-retry`, and remove this log."));
    }
    if is_log_without_samples(sample) {
        return rows.stop(Error::unreadable("the Inspect log has no samples", "Run the eval with `--log-samples`."));
    }
    let eval = &log["eval"];
    let item = item_fields(sample, eval)?;
    let version = text(&eval["task_version"]);
    let scores = &sample["scores"];
    if members(scores).next().is_none() {
        return rows.add(&[&item, &json!({"rubric_version": version, "error": first(sample, &["error.message"])})]);
    }

    let mut scorers_with_key: HashMap<&String, usize> = HashMap::new();
    for (key, _) in members(scores).flat_map(|(_, score)| members(&score["value"])) {
        *scorers_with_key.entry(key).or_default() += 1;
    }
    for (scorer, score) in members(scores) {
        let grades = |value: &Value| -> Vec<Value> {
            let Some(values) = value.as_object() else { return vec![grade(scorer, value)] };
            let grade_of_key = |(key, value): (&String, &Value)| match scorers_with_key.get(key) {
                Some(2..) => grade(&format!("{scorer}/{key}"), value),
                _ => grade(key, value),
            };
            values.iter().map(grade_of_key).collect()
        };
        let (original, edits) = split_history(score);
        if !original.is_null() {
            let gave_no_grade = original["explanation"].as_str().is_some_and(|text| text.starts_with(NO_GRADE));
            let by_grader = json!({
                "reviewer": grader(scorer, eval),
                "rubric_version": version,
                "evidence": original["explanation"],
                "error": gave_no_grade.then_some(NO_GRADE),
            });
            rows.tally(&["scorers", around.file], scorer);
            // A score without a value does not show which dimensions its scorer has, so it is left to be required.
            for grade in grades(&original["value"]).iter().filter(|_| !original["value"].is_null()) {
                rows.tally(&["dimensions", around.file, scorer], grade["dimension"].as_str()?);
                rows.add(&[&item, &by_grader, grade])?;
            }
        }
        // An edit that left the value alone is no rating of the editor's.
        if let Some(edit) = edits.iter().rfind(|edit| edit["value"] != "UNCHANGED") {
            let by_editor = json!({
                "reviewer": text_at(edit, &["provenance.author"]).unwrap_or_else(|| "editor".into()),
                "source": "inspect-edit",
                "timestamp": first(edit, &["provenance.timestamp"]),
                "evidence": score["explanation"],
            });
            grades(&score["value"]).iter().try_for_each(|grade| rows.add(&[&item, &by_editor, grade]))?;
        }
    }

    // A sample keeps the scores that came before a scorer raised, and has no trace of the others.
    let seen = rows.tallied(&["scorers", around.file]);
    let declared = Some(declared_names(eval)).filter(|declared| declared.len() > seen.len()).unwrap_or_default();
    seen.iter().chain(&declared).try_for_each(|scorer| require(scorer, &item, around, rows))
}

/// The keys that the declared scorers' scores have: a name without its package, and with a number if it is used again.
fn declared_names(eval: &Value) -> Vec<String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    let names = elements(&eval["scorers"]).iter().filter_map(|scorer| scorer["name"].as_str()?.rsplit('/').next());
    let numbered = |name| match *uses.entry(name).and_modify(|count| *count += 1).or_default() {
        0 => String::from(name),
        earlier => format!("{name}{earlier}"),
    };
    names.map(numbered).collect()
}

/// Requires the scorer's review on each dimension that it rates anywhere in the log.
fn require(scorer: &str, item: &Value, around: Surroundings, rows: &mut RowSink) -> Option<()> {
    let eval = &around.envelope["eval"];
    let own_name = [scorer.to_owned()];
    let dimensions = match rows.tallied(&["dimensions", around.file, scorer]) {
        [] => &own_name[..],
        dimensions => dimensions,
    };
    dimensions.iter().try_for_each(|dimension| {
        let version = text(&eval["task_version"]);
        rows.require(
            item,
            &json!({"reviewer": grader(scorer, eval), "dimension": dimension, "rubric_version": version}),
        )
    })
}

fn item_fields(sample: &Value, eval: &Value) -> Option<Value> {
    let id = text(&sample["id"]).filter(|_| has(sample, &["epoch"]))?;
    let full_id = [text(&eval["task"]), text(&eval["model"]), Some(id.clone())].map(Option::unwrap_or_default);
    let message = &sample["output"]["choices"][0]["message"];
    let completion = text_at(sample, &["output.completion"]).or_else(|| message_text(&message["content"]));
    let circumstances =
        [("input", &sample["input"]), ("choices", &sample["choices"]), ("reference", &sample["target"])];
    // With `item_id` and `id` in place of `item`, samples of two tasks or models that share an id are reported, not merged.
    Some(json!({
        "item_id": id,
        "id": full_id.join("/"),
        "source": "inspect",
        "timestamp": eval["created"],
        "author": eval["model"],
        "content": work_in_context(&circumstances, &completion.into()),
        // An invalidated sample keeps its scores, but is meant to be run again.
        "error": has(sample, &["invalidation"]).then_some("the sample was invalidated"),
        "task": eval["task"],
        "epoch": sample["epoch"],
        "metadata": sample["metadata"],
    }))
}

/// The scorer's own score, which is null if the score was added after the run, and the edits.
///
/// An edit overwrites the value, and leaves the scorer's own at the start of the history, with no provenance.
fn split_history(score: &Value) -> (&Value, &[Value]) {
    match elements(&score["history"]) {
        [] => (score, &[]),
        [original, edits @ ..] if !edits.is_empty() && !has(original, &["provenance"]) => (original, edits),
        edits => (&Value::Null, edits),
    }
}

fn grade(dimension: &str, value: &Value) -> Value {
    let mut fields = match value.as_str() {
        Some("C") => json!({"label": "pass", "score": 1}),
        Some("P") => json!({"label": "partial", "score": 0.5}),
        Some("I" | "N") => json!({"label": "fail", "score": 0}),
        _ => rating(value),
    };
    fields["dimension"] = dimension.into();
    fields["value"] = value.clone();
    fields
}

/// The scorer's name without the number that it gets when it is used twice.
fn unnumbered(scorer: &str) -> &str {
    scorer.trim_end_matches(|last: char| last.is_ascii_digit())
}

/// The scorer's entry in `eval.scorers`, which older logs lack.
fn declaration<'v>(scorer: &str, eval: &'v Value) -> Option<&'v Value> {
    elements(&eval["scorers"]).get(declared_names(eval).iter().position(|name| name == scorer)?)
}

/// The model that the scorer asked, or the scorer's own name if it asked none or the log does not say.
fn grader(scorer: &str, eval: &Value) -> String {
    let kind = unnumbered(scorer);
    if WITHOUT_MODEL.contains(&scorer) || WITHOUT_MODEL.contains(&kind) {
        return scorer.into();
    }
    let declared = declaration(scorer, eval);
    let options = declared.map_or(&Value::Null, |declared| &declared["options"]);
    let role = first(options, &["model_role.name", "model_role"]).as_str().unwrap_or("grader");
    let uses_model_under_test = declared.is_some() && MODEL_GRADED.contains(&kind);
    model_name(&options["model"])
        .or_else(|| model_name(&eval["model_roles"][role]))
        .or_else(|| model_name(&eval["model"]).filter(|_| uses_model_under_test))
        .unwrap_or_else(|| scorer.into())
}

/// A model is given by its name or as an object. Several that vote are one reviewer.
fn model_name(model: &Value) -> Option<String> {
    let Value::Array(panel) = model else { return model.as_str().or(model["model"].as_str()).map(String::from) };
    let mut names: Vec<_> = panel.iter().filter_map(model_name).collect();
    names.dedup();
    (!names.is_empty()).then(|| names.join(" + "))
}

/// A message's content is a string, or a list of parts.
fn message_text(content: &Value) -> Option<String> {
    let parts: Vec<_> = elements(content).iter().filter_map(|part| part["text"].as_str()).collect();
    if content.is_array() { Some(parts.join("\n")) } else { text(content) }
}
