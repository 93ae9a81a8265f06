//! DeepEval's test runs: a record for each test case, with a result for each metric.

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{digest, elements, first, has, has_all, text_at},
};

pub const EXPORT: Export = Export {
    name: "deepeval",
    lists: &["testCases", "conversationalTestCases", "testRunData.testCases", "testRunData.conversationalTestCases"],
    yields_to_settings: true,
    recognises,
    add_rows,
};

fn recognises(test: &Value, _: &Value) -> bool {
    has(test, &["name"]) && (test.get("metricsData").is_some() || has_all(test, &["actualOutput", "runDuration"]))
}

fn add_rows(test: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    // Unnamed tests are named by their position, or all by one pytest function. With `item_id` and `id` in place of
    // `item`, different tests that share a name are reported, not merged.
    let item = json!({
        "item_id": text_at(test, &["name"]).filter(|_| has(test, &["metricsData", "actualOutput", "turns"]))?,
        "id": digest(first(test, &["input", "turns"])),
        "source": "deepeval",
        "content": text_at(test, &["actualOutput"]).or_else(|| conversation(test)),
        "input": test["input"],
        "metadata": first(test, &["metadata", "additionalMetadata"]),
    });
    let metrics = elements(&test["metricsData"]);
    if metrics.is_empty() {
        return rows.add(&[&item]);
    }
    metrics.iter().try_for_each(|metric| {
        let row = json!({
            "reviewer": text_at(metric, &["evaluationModel"]).unwrap_or_else(|| "deepeval".into()),
            "dimension": metric["name"],
            // On some metrics, such as toxicity, a low score passes. `success` means the same on all.
            "label": metric["success"],
            "metric_score": metric["score"],
            "evidence": metric["reason"],
            "error": metric["error"],
            "cost": metric["evaluationCost"],
        });
        rows.add(&[&item, &row])
    })
}

fn conversation(test: &Value) -> Option<String> {
    let line = |turn: &Value| Some(format!("{}: {}", turn["role"].as_str()?, turn["content"].as_str()?));
    let lines: Vec<_> = elements(&test["turns"]).iter().filter_map(line).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}
