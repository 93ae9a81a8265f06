//! DeepEval's test runs: a record for each test case, with a result for each metric.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::work_in_context,
    value::{digest, elements, first, has, has_all, members, text_at},
};

pub const EXPORT: Export = Export {
    name: "deepeval",
    lists: &["testCases", "conversationalTestCases", "testRunData.testCases", "testRunData.conversationalTestCases"],
    yields_to_settings: true,
    rating_keys: &["metricsData", "classifications"],
    recognises,
    add_rows,
    ..BASE
};

fn recognises(test: &Value, _: &Value) -> bool {
    has(test, &["name"]) && (test.get("metricsData").is_some() || has_all(test, &["actualOutput", "runDuration"]))
}

fn add_rows(test: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    // Unnamed tests are named by their position, or all by one pytest function. With `item_id` and `id` in place of
    // `item`, different tests that share a name are reported, not merged.
    let name = text_at(test, &["name"]).filter(|_| has(test, &["metricsData", "actualOutput", "turns"]))?;
    let item = json!({
        "item_id": name,
        "id": digest(first(test, &["input", "turns"])),
        "source": "deepeval",
        "content": content(test),
        "input": test["input"],
        "metadata": first(test, &["metadata", "additionalMetadata"]),
    });
    let own = results_of(test);
    let parts = rated_parts(test);
    if own.is_empty() && parts.is_empty() {
        return rows.add(&[&item]);
    }
    add_results(&own, &item, rows)?;

    // The test's results may be repeated on its trace. A metric that rates several parts of a test rates several items.
    let own: HashSet<_> = own.into_iter().collect();
    let mut uses: HashMap<&Value, usize> = HashMap::new();
    let of_parts: HashSet<_> = parts.iter().flat_map(|part| results_of(part)).collect();
    for result in parts.iter().flat_map(|part| results_of(part)).chain(own.difference(&of_parts).copied()) {
        *uses.entry(&result["name"]).or_default() += 1;
    }
    for (position, part) in parts.into_iter().enumerate() {
        let results = results_of(part).into_iter().filter(|result| !own.contains(result));
        let (of_test, of_part): (Vec<_>, Vec<_>) = results.partition(|result| uses[&result["name"]] == 1);
        add_results(&of_test, &item, rows)?;
        add_results(
            &of_part,
            &json!({"item": format!("{name}/{position}"), "source": "deepeval", "content": content(part)}),
            rows,
        )?;
    }
    Some(())
}

/// What the metrics and the classifiers said of a test, or of a part of one.
fn results_of(rated: &Value) -> Vec<&Value> {
    ["metricsData", "classifications"].iter().flat_map(|key| elements(&rated[key])).collect()
}

/// The trace, spans and turns of a test that have results of their own.
fn rated_parts(test: &Value) -> Vec<&Value> {
    let trace = &test["trace"];
    let spans = members(trace).filter(|(key, _)| key.ends_with("Spans")).flat_map(|(_, spans)| elements(spans));
    [trace]
        .into_iter()
        .chain(spans)
        .chain(elements(&test["turns"]))
        .filter(|part| !results_of(part).is_empty())
        .collect()
}

fn add_results(results: &[&Value], item: &Value, rows: &mut RowSink) -> Option<()> {
    let mut uses: HashMap<_, usize> = HashMap::new();
    results.iter().try_for_each(|result| {
        let reviewer = text_at(result, &["evaluationModel"]).unwrap_or_else(|| "deepeval".into());
        let name = text_at(result, &["name"])?;
        // Two metrics may have one name and one model, and differ in their criteria.
        let nth = *uses.entry((reviewer.clone(), name.clone())).and_modify(|count| *count += 1).or_insert(1);
        // On some metrics, such as toxicity, a low score passes. `success` means the same on all, but needs a threshold.
        let label = first(result, &["label", "success"]);
        let row = json!({
            "reviewer": reviewer,
            "dimension": if nth == 1 { name } else { format!("{name} ({nth})") },
            "label": label,
            "score": label.is_null().then(|| &result["score"]),
            "metric_score": result["score"],
            "evidence": result["reason"],
            "error": result["error"],
            "cost": result["evaluationCost"],
        });
        rows.add(&[item, &row])
    })
}

/// The content of a test, a span or a turn.
fn content(rated: &Value) -> Option<String> {
    let circumstances = [
        ("scenario", &rated["scenario"]),
        ("input", &rated["input"]),
        ("context", &rated["context"]),
        ("retrieved", &rated["retrievalContext"]),
        ("tools called", &rated["toolsCalled"]),
        ("reference", first(rated, &["expectedOutput", "expectedOutcome"])),
    ];
    // A turn also holds its own metrics' results.
    let is_said = |key: &str| matches!(key, "role" | "content" | "retrievalContext" | "toolsCalled");
    let message =
        |turn| Value::from_iter(members(turn).filter(|(key, _)| is_said(key)).map(|(key, it)| (key, it.clone())));
    match elements(&rated["turns"]) {
        [] => work_in_context(&circumstances, first(rated, &["actualOutput", "output", "content"])),
        turns => work_in_context(&circumstances, &turns.iter().map(message).collect()),
    }
}
