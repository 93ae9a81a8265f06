//! promptfoo's results: a record for each test and prompt, with a component for each assertion.

use std::collections::{BTreeMap, HashSet};

use serde_json::{Value, json};

use super::{
    Export, RowSink, Surroundings,
    value::{digest, elements, first, has, text, text_at},
};

pub const EXPORT: Export = Export {
    name: "promptfoo",
    lists: &["results.results", "results"],
    yields_to_settings: false,
    recognises,
    add_rows,
};

/// The assertions that ask a model, by how their type starts. One that names a provider or used tokens does so too.
const MODEL_GRADED: [&str; 13] = [
    "llm-rubric",
    "g-eval",
    "model-graded-",
    "factuality",
    "answer-relevance",
    "context-",
    "conversation-relevance",
    "search-rubric",
    "select-best",
    "similar",
    "classifier",
    "moderation",
    "promptfoo:redteam",
];

/// The assertions that run the user's own code, which may or may not ask a model.
const CUSTOM_CODE: [&str; 4] = ["javascript", "python", "ruby", "webhook"];

/// How the `reason` of a failed grader starts, in results from before `metadata.graderError`.
const GRADER_FAILURES: [&str; 2] =
    ["Could not extract JSON from llm-rubric response", "llm-rubric produced malformed response"];

/// Vars that come to more bytes than this name their test by a digest.
const LONGEST_ID: usize = 120;

fn recognises(result: &Value, _: &Value) -> bool {
    has(result, &["promptIdx"]) && has(result, &["testCase"])
}

fn add_rows(result: &Value, around: Surroundings, rows: &mut RowSink) -> Option<()> {
    if !has(result, &["testCase", "gradingResult"]) {
        return None;
    }
    let item = item_fields(result, around.envelope);
    let components = components(&result["gradingResult"]);
    let has_no_assertion = result["testCase"]["assert"].as_array().is_some_and(Vec::is_empty);
    if components.is_empty() && (has(result, &["error"]) || !has_no_assertion) {
        return rows.add(&[&item, &json!({"source": "promptfoo", "error": result["error"]})]);
    }
    let (people, checks): (Vec<_>, Vec<_>) = components.into_iter().partition(|part| kind(part) == "human");

    // A test may hold several rubrics for one grader and metric. They make one review, as they do for promptfoo.
    let default_grader = [&result["testCase"], &around.envelope["config"]["defaultTest"]]
        .into_iter()
        .find_map(|test| provider_name(&test["options"]["provider"]));
    let mut reviews: BTreeMap<_, Vec<&Value>> = BTreeMap::new();
    for check in checks.iter().filter(|check| is_review(check, checks.len())) {
        reviews.entry((dimension(check), reviewer(check, default_grader))).or_default().push(check);
    }
    for (&(dimension, reviewer), checks) in &reviews {
        // The provider under test goes by its label, so a grader that is named by the same id would pass for another.
        let grades_itself = reviewer.is_some() && reviewer == result["provider"]["id"].as_str();
        let author = reviewer.filter(|_| grades_itself);
        let names = json!({"reviewer": reviewer, "source": "promptfoo", "dimension": dimension, "author": author});
        rows.add(&[&item, &names, &joint_rating(checks)])?;
    }

    // A person rates the whole result, which speaks for a dimension only if the result has no other.
    let mut dimensions = reviews.keys().filter_map(|(dimension, _)| *dimension);
    let only_dimension = dimensions.next().filter(|&one| dimensions.all(|other| other == one));
    let by_person = json!({"reviewer": "human", "source": "human", "dimension": only_dimension});
    people.iter().try_for_each(|person| {
        rows.add(&[&item, &by_person, &json!({"label": person["pass"], "evidence": person["comment"]})])
    })
}

fn item_fields(result: &Value, envelope: &Value) -> Value {
    let vars = first(result, &["testCase.vars", "vars"]);
    let prompt = result["promptIdx"].as_u64().unwrap_or(0);
    let several_prompts = prompt > 0 || elements(first(envelope, &["results.prompts", "prompts"])).len() > 1;
    let suffix = if several_prompts { format!("#{prompt}") } else { String::new() };
    let by_vars = name_by_vars(vars).or_else(|| text(&result["testIdx"]));
    let name = text_at(vars, &["item", "item_id", "id"]).or_else(|| text_at(result, &["testCase.description"]));
    // With `item_id` and `id` in place of `item`, two tests that share a description are reported, not merged.
    json!({
        "item_id": name.or(by_vars.clone()).map(|name| name + &suffix),
        "id": by_vars.map(|name| name + &suffix),
        "timestamp": first(envelope, &["results.timestamp", "timestamp"]),
        "author": provider_name(&result["provider"]),
        "content": text_at(result, &["response.output"]),
        "vars": vars,
        "metadata": first(result, &["testCase.metadata"]),
        "prompt": first(result, &["prompt.label"]),
    })
}

fn name_by_vars(vars: &Value) -> Option<String> {
    let values: Vec<_> = vars.as_object()?.values().filter_map(text).collect();
    match values.join(" | ") {
        name if name.is_empty() => None,
        name if name.len() > LONGEST_ID => Some(format!("vars-{}", digest(&name.into())?)),
        name => Some(name),
    }
}

/// The results of single assertions, each once. Those of an assert-set are listed both under it and beside it.
fn components(grading: &Value) -> Vec<&Value> {
    fn collect<'v>(grading: &'v Value, found: &mut Vec<&'v Value>) {
        let parts = elements(&grading["componentResults"]);
        for part in parts {
            if matches!(kind(part), "" | "assert-set") { collect(part, found) } else { found.push(part) }
        }
        if parts.is_empty() && (!kind(grading).is_empty() || grader_failed(grading)) {
            found.push(grading);
        }
    }
    let (mut found, mut seen) = (Vec::new(), HashSet::new());
    collect(grading, &mut found);
    found.retain(|&component| seen.insert(component));
    found
}

/// The assertion's type, without the `not-` that inverts it. It is empty if the component has no assertion.
fn kind(check: &Value) -> &str {
    check["assertion"]["type"].as_str().unwrap_or_default().trim_start_matches("not-")
}

/// Whether the assertion is a judgment to be checked. Plain checks, such as `contains`, are not.
fn is_review(check: &Value, checks_in_test: usize) -> bool {
    let stands_apart = checks_in_test == 1 || has(check, &["assertion.metric"]);
    asks_model(check) || grader_failed(check) || (CUSTOM_CODE.contains(&kind(check)) && stands_apart)
}

fn asks_model(check: &Value) -> bool {
    MODEL_GRADED.iter().any(|start| kind(check).starts_with(start))
        || has(check, &["assertion.provider"])
        || first(check, &["tokensUsed.total"]).as_u64() > Some(0)
}

fn grader_failed(check: &Value) -> bool {
    let reason = check["reason"].as_str().unwrap_or_default();
    let may_be_grader = kind(check).is_empty() || asks_model(check);
    let reason_is_failure = reason == "No output" || GRADER_FAILURES.iter().any(|start| reason.starts_with(start));
    check["metadata"]["graderError"] == true || (may_be_grader && reason_is_failure)
}

fn dimension(check: &Value) -> Option<&str> {
    first(check, &["assertion.metric", "assertion.type"]).as_str()
}

fn reviewer<'v>(check: &'v Value, default_grader: Option<&'v str>) -> Option<&'v str> {
    let grader = provider_name(&check["assertion"]["provider"]).or(default_grader.filter(|_| asks_model(check)));
    grader.or(check["assertion"]["type"].as_str())
}

fn provider_name(provider: &Value) -> Option<&str> {
    provider.as_str().or_else(|| first(provider, &["label", "id", "text.id", "text", "modelName"]).as_str())
}

/// The checks pass if all of them pass, and their score is the mean.
fn joint_rating(checks: &[&Value]) -> Value {
    let passes: Option<Vec<_>> = checks.iter().map(|check| check["pass"].as_bool()).collect();
    let total: Option<f64> = checks.iter().map(|check| check["score"].as_f64()).sum();
    let reasons: Vec<_> = checks.iter().filter_map(|check| check["reason"].as_str()).collect();
    let rubrics: Vec<_> = checks.iter().map(|check| check["assertion"]["value"].to_string()).collect();
    json!({
        "label": passes.map(|passes| !passes.contains(&false)),
        "score": total.map(|total| total / checks.len() as f64),
        "evidence": (!reasons.is_empty()).then(|| reasons.join("\n")),
        "is_error": checks.iter().any(|check| grader_failed(check)).then_some(true),
        // A rubric belongs to its test, so it is the version only where the user maps it to one.
        "rubric": format!("r{:08x}", xxhash_rust::xxh3::xxh3_64(rubrics.concat().as_bytes()) as u32),
    })
}
