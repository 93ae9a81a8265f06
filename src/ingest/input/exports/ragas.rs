//! The result table of Ragas: a row for each sample, with the data set's columns and then one for each metric.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::work_in_context,
    value::{digest, elements, first, has, id_at, members, number},
};
use crate::settings::{Field, fold};

pub const EXPORT: Export = Export { name: "ragas", yields_to_settings: true, recognises, add_rows, ..BASE };

/// The columns of a data set, under their present names and their earlier ones.
const SAMPLE_COLUMNS: [&str; 20] = [
    "user_input",
    "response",
    "multi_responses",
    "reference",
    "retrieved_contexts",
    "reference_contexts",
    "retrieved_context_ids",
    "reference_context_ids",
    "reference_tool_calls",
    "reference_topics",
    "rubrics",
    "persona_name",
    "query_style",
    "query_length",
    "synthesizer_name",
    "question",
    "answer",
    "contexts",
    "ground_truth",
    "ground_truths",
];

/// Parts of the names of Ragas's own metrics. A table with only custom metrics needs `--format ragas`.
const METRIC_NAMES: [&str; 18] = [
    "faithfulness",
    "answer_relevancy",
    "answer_correctness",
    "answer_similarity",
    "answer_accuracy",
    "context_precision",
    "context_recall",
    "context_entity_recall",
    "context_relevance",
    "context_utilization",
    "factual_correctness",
    "noise_sensitivity",
    "response_groundedness",
    "semantic_similarity",
    "agent_goal_accuracy",
    "tool_call_accuracy",
    "topic_adherence",
    "nv_accuracy",
];

/// How a data frame or a spreadsheet spells a number that is missing or not finite.
const NO_NUMBER: [&str; 9] = ["nan", "na", "n/a", "<na>", "null", "none", "inf", "-inf", "infinity"];

const QUESTION: &[&str] = &["user_input", "question"];

fn recognises(sample: &Value, table: &Value) -> bool {
    let columns: Vec<_> = columns(sample, table).into_iter().map(snake_case).collect();
    let has_column = |name: &str| columns.iter().any(|column| column == name);
    let holds_rating = |column: &String| matches!(field_of(column), Some(Field::Label | Field::Score | Field::Scores));
    (has_column("user_input") || (has_column("question") && has_column("contexts")))
        && columns.iter().any(|column| is_own_metric(column))
        && !columns.iter().any(holds_rating)
}

fn add_rows(record: &Value, around: Surroundings, rows: &mut RowSink) -> Option<()> {
    let sample: Value = members(record).map(|(column, cell)| (snake_case(column), cell.clone())).collect();
    // A whole table that was saved by column has an object for its question.
    if !has(&sample, &["user_input", "question", "response", "answer"]) || first(&sample, QUESTION).is_object() {
        return None;
    }
    let circumstances = [
        ("input", first(&sample, QUESTION)),
        ("retrieved", first(&sample, &["retrieved_contexts", "contexts"])),
        ("reference", first(&sample, &["reference", "ground_truth", "ground_truths"])),
    ];
    let content = work_in_context(&circumstances, first(&sample, &["response", "answer"]));
    let mut defaults = json!({"reviewer": "ragas", "source": "ragas", "content": content});
    if !members(&sample).any(|(column, _)| field_of(column) == Some(Field::Item)) {
        // The table has no ids. With `item_id` and `id` in place of `item`, two tables that have different questions
        // in one place are reported, not merged.
        let index =
            members(&sample).find(|(column, _)| is_index(column)).and_then(|(column, _)| id_at(&sample, &[column]));
        defaults["item_id"] = index.unwrap_or_else(|| around.number.to_string()).into();
        defaults["id"] = digest(first(&sample, QUESTION)).into();
    }
    let kept = members(record).filter(|(column, cell)| !is_metric(column, cell) && !column.ends_with("contexts"));
    let kept: Value = kept.map(|(column, cell)| (column.clone(), cell.clone())).collect();

    for metric in columns(record, around.envelope).into_iter().filter(|&column| is_metric(column, &record[column])) {
        // A metric that failed leaves no number in its cell.
        let score = number(&record[metric]);
        rows.add(&[&defaults, &kept, &json!({"dimension": metric, "score": score, "is_error": score.is_none()})])?;
    }
    Some(())
}

/// The names of the table's columns. A table's record leaves out its empty cells, where JSON has nulls.
fn columns<'v>(sample: &'v Value, table: &'v Value) -> Vec<&'v str> {
    match elements(&table["columns"]) {
        [] => members(sample).map(|(key, _)| key.as_str()).collect(),
        names => names.iter().filter_map(Value::as_str).collect(),
    }
}

/// A column's name as Ragas writes it, since a table may have been tidied by hand.
fn snake_case(column: &str) -> String {
    fold(column).replace([' ', '-'], "_")
}

/// Whether the column is pandas' index: in CSV, in Parquet and Arrow, or after `reset_index`.
fn is_index(column: &str) -> bool {
    column.starts_with("unnamed:") || matches!(column, "__index_level_0__" | "index")
}

fn is_own_metric(column: &str) -> bool {
    METRIC_NAMES.iter().any(|name| column.contains(name))
}

/// Whether the cell is a metric's. A column of an unknown name is a custom metric, unless the cell holds text.
fn is_metric(column: &str, cell: &Value) -> bool {
    let column = snake_case(column);
    if SAMPLE_COLUMNS.contains(&column.as_str()) || is_index(&column) || field_of(&column).is_some() {
        return false;
    }
    // A spreadsheet's errors, such as `#DIV/0!`, start with `#`.
    let is_missing = |text: &str| text.is_empty() || text.starts_with('#') || NO_NUMBER.contains(&fold(text).as_str());
    is_own_metric(&column) || cell.is_null() || number(cell).is_some() || cell.as_str().is_some_and(is_missing)
}

/// The field of a row that has the column's name.
fn field_of(column: &str) -> Option<Field> {
    Field::ALL.iter().copied().find(|field| field.candidates().contains(&column))
}
