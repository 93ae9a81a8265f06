//! Langfuse's scores: camel case from the UI and the API, snake case from blob storage.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::work_in_context,
    row_sink::room_after,
    value::{elements, first, has, person, text, text_at, unpacked},
};

pub const EXPORT: Export = Export {
    name: "langfuse",
    lists: &["data", "scores", "trace.scores"],

    needs_census: true,
    recognises,
    add_rows,
    ..BASE
};

const DATA_TYPE: &[&str] = &["dataType", "data_type"];

/// The most bytes of a downloaded trace's input, and of its output, that each of its scores repeats.
const LONGEST_PART: usize = 200_000;

fn recognises(score: &Value, _: &Value) -> bool {
    let has_source = matches!(score["source"].as_str(), Some("ANNOTATION" | "EVAL" | "API"));
    (has_source && has(score, DATA_TYPE) && has(score, &["name"])) || is_unscored_trace(score)
}

fn is_unscored_trace(record: &Value) -> bool {
    let scores = first(record, &["scores", "trace.scores"]);
    record["observations"].is_array() && scores.is_array() && elements(scores).is_empty()
}

fn add_rows(score: &Value, around: Surroundings, rows: &mut RowSink) -> Option<()> {
    if is_unscored_trace(score) {
        return Some(());
    }
    let name = score["name"].as_str()?;
    let Some((trace, item)) = subject(score) else {
        return rows.refuse("the score does not say what it rates; fetch it with `subject` among the `fields`");
    };
    let metadata = unpacked(&score["metadata"]);
    let is_annotation = score["source"] == "ANNOTATION";
    let rater = if is_annotation {
        // The UI always records an author. A program that fills a queue records none.
        let author = text_at(score, &["authorUserName", "authorUserId", "author_user_id"]);
        person(author.clone(), author.is_some())
    } else {
        let evaluator = text_at(&metadata, &["evaluator_id", "job_configuration_id"]);
        rows.program(if score["source"] == "EVAL" { "eval" } else { "api" }, evaluator.as_deref(), name)
    };
    // The number beside a category is 0 unless someone configured another.
    let word = first(score, &["stringValue", "string_value", "value"]);
    let rating = match first(score, DATA_TYPE).as_str() {
        Some("NUMERIC") => json!({"score": score["value"]}),
        Some("CATEGORICAL") if let Some(category) = text(word) => {
            // A review that matches several categories writes a score for each. The first stands for them all.
            let review = text_at(&metadata, &["job_execution_id"]).or_else(|| text(&score["timestamp"]));
            let key = ["categories", &item, name, &rater.to_string(), &review.unwrap_or_default()];
            rows.tally(&key, &category);
            match rows.tallied(&key) {
                [] => json!({"label": category}),
                all if all[0] == category => json!({"label": all.join(" + ")}),
                _ => return Some(()),
            }
        }
        Some("CATEGORICAL" | "BOOLEAN") | None => json!({"label": word}),
        Some(other) => {
            rows.pass_over(format!("`{other}` scores"));
            return Some(());
        }
    };
    // A score on one observation does not rate what the whole trace put out.
    let download = if trace.as_ref() == Some(&item) { &around.envelope["trace"] } else { &Value::Null };
    let fits = |part: &&Value| room_after(part, LONGEST_PART).is_some();
    let [input, output] = ["input", "output"].map(|key| Some(&download[key]).filter(fits).unwrap_or(&Value::Null));
    let row = json!({
        "item": item,
        "dimension": name,
        "rubric_version": (!is_annotation).then(|| &metadata["evaluator_version_id"]),
        // The scores table saves a time as JSON, with its quotes.
        "timestamp": text(&score["timestamp"]).map(|time| time.trim_matches('"').to_owned()),
        "evidence": score["comment"],
        "content": work_in_context(&[("input", input)], output),
        "trace": trace,
        "environment": score["environment"],
        "metadata": metadata,
    });
    rows.add(&[&row, &rater, &rating])
}

/// The trace, and the item: the trace, one observation in it, a session or a run.
fn subject(score: &Value) -> Option<(Option<String>, String)> {
    let trace = text_at(score, &["traceId", "trace_id", "subject.traceId"]);
    let inner = text_at(score, &["observationId", "observation_id", "subject.id"]);
    let item = match (&trace, inner) {
        (Some(trace), Some(observation)) if *trace != observation => format!("{trace}/{observation}"),
        (_, Some(id)) => id,
        (Some(trace), None) => trace.clone(),
        (None, None) => text_at(score, &["sessionId", "session_id", "datasetRunId", "dataset_run_id"])?,
    };
    let subject_as_trace = text_at(score, &["subject.id"]).filter(|_| score["subject"]["kind"] == "trace");
    Some((trace.or(subject_as_trace), item))
}
