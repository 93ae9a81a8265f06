//! promptfoo's results: a record for each test and prompt, with a component for each assertion.

use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    Export, Format,
    value::{elements, first, has, merged, text, text_at},
};

pub const EXPORT: Export =
    Export { format: Format::Promptfoo, name: "promptfoo", lists: &["results.results", "results"], recognises, rows };

/// The assertions whose `value` is a rubric. That of the others is an expected answer, which differs by test.
const RUBRICS: [&str; 3] = ["llm-rubric", "g-eval", "model-graded-closedqa"];

const LONGEST_ID: usize = 120;

fn recognises(result: &Value, _: &Value) -> bool {
    has(result, &["promptIdx"]) && has(result, &["testCase"])
}

fn rows(result: &Value, envelope: &Value) -> Option<Vec<Value>> {
    if !has(result, &["testCase", "gradingResult"]) {
        return None;
    }
    let vars = first(result, &["testCase.vars", "vars"]);
    let prompt = result["promptIdx"].as_u64().unwrap_or(0);
    let several_prompts = prompt > 0 || elements(first(envelope, &["results.prompts", "prompts"])).len() > 1;
    let suffix = if several_prompts { format!("#{prompt}") } else { String::new() };
    let by_vars = name_by_vars(vars).or_else(|| text(&result["testIdx"]));
    let name = text_at(vars, &["item", "item_id", "id"]).or_else(|| text_at(result, &["testCase.description"]));
    // With no `item`, two tests that share a description are reported as ambiguous, not merged.
    let shared = json!({
        "item_id": name.or(by_vars.clone()).map(|name| name + &suffix),
        "id": by_vars.map(|name| name + &suffix),
        "timestamp": first(envelope, &["results.timestamp", "timestamp"]),
        "author": provider(&result["provider"]),
        "content": text_at(result, &["response.output"]),
        "vars": vars,
        "metadata": first(result, &["testCase.metadata"]),
        "prompt": first(result, &["prompt.label"]),
    });

    let mut components = Vec::new();
    collect_components(&result["gradingResult"], &mut components);
    let (people, checks): (Vec<_>, Vec<_>) =
        components.into_iter().partition(|part| part["assertion"]["type"] == "human");
    let mut rows: Vec<_> = checks.iter().map(|check| merged(&shared, check_row(check, result, envelope))).collect();
    if rows.is_empty() {
        rows.push(merged(&shared, json!({"source": "promptfoo", "error": result["error"]})));
    }
    // A person rates the whole result. That speaks for an assertion only where there is one to speak for.
    let rubrics: Vec<_> = checks.iter().filter(|check| is_rubric(&check["assertion"])).collect();
    let dimension = match (&checks[..], &rubrics[..]) {
        ([only], _) | (_, &[only]) => dimension(&only["assertion"]),
        _ => &Value::Null,
    };
    rows.extend(people.iter().map(|person| {
        let row = json!({"reviewer": "human", "source": "human", "dimension": dimension, "label": person["pass"], "evidence": person["comment"]});
        merged(&shared, row)
    }));
    Some(rows)
}

/// The results of single assertions. Those of an assert-set are listed both under it and beside it.
fn collect_components<'v>(grading: &'v Value, found: &mut Vec<&'v Value>) {
    let components = elements(&grading["componentResults"]);
    for component in components {
        if has(component, &["assertion.type"]) && component["assertion"]["type"] != "assert-set" {
            if !found.contains(&component) {
                found.push(component);
            }
        } else {
            collect_components(component, found);
        }
    }
    if components.is_empty() && has(grading, &["assertion.type"]) {
        found.push(grading);
    }
}

fn check_row(check: &Value, result: &Value, envelope: &Value) -> Value {
    let assertion = &check["assertion"];
    let used_model = is_rubric(assertion) || first(check, &["tokensUsed.total"]).as_u64() > Some(0);
    let inherited = [&result["testCase"], &envelope["config"]["defaultTest"]].map(|test| &test["options"]["provider"]);
    let grader =
        provider(&assertion["provider"]).or_else(|| inherited.into_iter().find_map(provider).filter(|_| used_model));
    let version =
        is_rubric(assertion).then(|| format!("r{:08x}", xxh3_64(assertion["value"].to_string().as_bytes()) as u32));
    json!({
        "reviewer": grader.or_else(|| text(&assertion["type"])),
        "source": "promptfoo",
        "dimension": dimension(assertion),
        "rubric_version": version,
        "label": check["pass"],
        "score": check["score"],
        "evidence": check["reason"],
        "is_error": (check["metadata"]["graderError"] == true).then_some(true),
    })
}

fn is_rubric(assertion: &Value) -> bool {
    assertion["type"].as_str().is_some_and(|kind| RUBRICS.contains(&kind.trim_start_matches("not-")))
}

fn dimension(assertion: &Value) -> &Value {
    first(assertion, &["metric", "type"])
}

fn provider(provider: &Value) -> Option<String> {
    let named =
        if provider.is_string() { provider } else { first(provider, &["label", "id", "text.id", "text", "modelName"]) };
    named.as_str().map(String::from)
}

fn name_by_vars(vars: &Value) -> Option<String> {
    let values: Vec<_> = vars.as_object()?.values().filter_map(text).collect();
    match values.join(" | ") {
        name if name.is_empty() => None,
        name if name.len() > LONGEST_ID => Some(format!("vars-{:016x}", xxh3_64(name.as_bytes()))),
        name => Some(name),
    }
}
