//! How inputs are written.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A file format, or another tool's export.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Format {
    /// One JSON object a line.
    Jsonl,
    /// A JSON array of objects.
    Json,
    /// Values separated by commas or semicolons.
    Csv,
    /// Values separated by tabs.
    Tsv,
    /// Apache Parquet.
    Parquet,
    /// An Arrow IPC file or stream.
    Arrow,
    /// promptfoo's results.
    Promptfoo,
    /// An Inspect log, `.json` or `.eval`.
    Inspect,
    /// Langfuse's scores.
    Langfuse,
    /// Label Studio's tasks.
    LabelStudio,
    /// MLflow's traces with assessments.
    Mlflow,
    /// Phoenix's annotations.
    Phoenix,
    /// LangSmith's feedback.
    Langsmith,
    /// Braintrust's spans.
    Braintrust,
    /// Opik's traces with feedback scores.
    Opik,
    /// A DeepEval test run.
    Deepeval,
    /// OpenTelemetry logs with evaluation events, as OTLP JSON.
    Opentelemetry,
    /// Argilla's records.
    Argilla,
    /// MT-Bench's judgments and votes.
    MtBench,
    /// Arena-Hard's judgments.
    ArenaHard,
    /// The result table of Ragas.
    Ragas,
    /// An OPC report.
    Opc,
}

impl Format {
    /// The names that `--format` takes.
    pub(crate) const NAMES: &[&str] = &[
        "jsonl",
        "json",
        "csv",
        "tsv",
        "parquet",
        "arrow",
        "promptfoo",
        "inspect",
        "langfuse",
        "label-studio",
        "mlflow",
        "phoenix",
        "langsmith",
        "braintrust",
        "opik",
        "deepeval",
        "opentelemetry",
        "argilla",
        "mt-bench",
        "arena-hard",
        "ragas",
        "opc",
    ];
}

/// Which of a date's first two numbers is the day.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum DateOrder {
    /// 03/04/2026 is the third of April.
    DayFirst,
    /// 03/04/2026 is the fourth of March.
    MonthFirst,
}
