//! promptfoo's results: a record for each test and prompt, with a component for each assertion.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    content::work_in_context,
    value::{digest, elements, first, has, members, text, text_at},
};

pub const EXPORT: Export = Export {
    name: "promptfoo",
    lists: &["results.results", "results"],

    rating_keys: &["namedScores", "namedScoreWeights"],
    needs_census: true,
    recognises,
    add_rows,
    ..BASE
};

/// The assertions that ask a model, by how their type starts. One that names a provider or used tokens does so too.
const MODEL_GRADED: [&str; 15] = [
    "llm-rubric",
    "agent-rubric",
    "trajectory:goal-success",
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

/// How the `reason` starts when a grader, its provider or a script failed. Only some of these set `graderError`.
const FAILURES: [&str; 19] = [
    "API call error",
    "API error",
    "API response error",
    "Could not extract JSON from",
    "Could not perform remote grading",
    "Custom function threw error",
    "Error executing Python code",
    "Error executing Ruby code",
    "Error parsing output",
    "Error running Python script",
    "Error running Ruby script",
    "Invalid select-best verdict",
    "llm-rubric produced malformed response",
    "Malformed response data",
    "Moderation API error",
    "Python code execution failed",
    "Ruby code execution failed",
    "Search rubric evaluation failed",
    "Webhook error",
];

/// The assertions whose `reason` compares a score with a threshold, unless it is their provider's own error.
const MEASURED: [&str; 4] = ["similar", "answer-relevance", "context-", "classifier"];

/// Vars that come to more bytes than this name their test by a digest.
const LONGEST_ID: usize = 120;

/// A metric is not filled in past this many bytes, since a template could repeat a long var without bound.
const LONGEST_METRIC: usize = 1000;

fn recognises(result: &Value, _: &Value) -> bool {
    has(result, &["promptIdx", "gradingResult"]) && has(result, &["testCase"])
}

fn add_rows(result: &Value, around: Surroundings, rows: &mut RowSink) -> Option<()> {
    if !has(result, &["testCase", "gradingResult"]) {
        return None;
    }
    let item = item_fields(result, around, rows);
    let components = components(&result["gradingResult"]);
    let has_no_assertion = result["testCase"]["assert"].as_array().is_some_and(Vec::is_empty);
    if components.is_empty() && (has(result, &["error"]) || !has_no_assertion) {
        return rows.add(&[&item, &json!({"source": "promptfoo", "error": result["error"]})]);
    }
    let (people, checks): (Vec<_>, Vec<_>) = components.into_iter().partition(|part| kind(part.result) == "human");

    // A test may hold several rubrics for one grader and metric. They make one review, as they do for promptfoo.
    let default_grader = [&result["testCase"], &around.envelope["config"]["defaultTest"]]
        .into_iter()
        .find_map(|test| provider_name(&test["options"]["provider"]));
    let mut reviews: BTreeMap<_, Vec<&Value>> = BTreeMap::new();
    for check in &checks {
        if is_review(check, checks.len()) {
            let names = (dimension(check, result, rows)?, reviewer(check.result, default_grader));
            reviews.entry(names).or_default().push(check.result);
        } else if CUSTOM_CODE.contains(&kind(check.result)) {
            rows.pass_over(format!("`{}` assertions without a `metric`", kind(check.result)));
        } else {
            rows.pass_over(format!("`{}` assertions", kind(check.result)));
        }
    }
    for (&(ref dimension, reviewer), checks) in &reviews {
        // The provider under test goes by its label, so a grader that is named by the same id would pass for another.
        let grades_itself = reviewer.is_some() && reviewer == result["provider"]["id"].as_str();
        let author = reviewer.filter(|_| grades_itself);
        let names = json!({"reviewer": reviewer, "source": "promptfoo", "dimension": dimension, "author": author});
        rows.add(&[&item, &names, &joint_rating(checks)])?;
    }
    // Results are matched to declarations only if some are missing, since the two may name one provider differently.
    // An older failure may lack its assertion, and then already counts against every review.
    let declared = declared(&result["testCase"]);
    if checks.len() < declared.len() && checks.iter().all(|check| !kind(check.result).is_empty()) {
        for &(assertion, set_metric) in &declared {
            let check = Check { result: &json!({"assertion": assertion}), set_metric };
            if is_review(&check, declared.len()) {
                let reviewer = reviewer(check.result, default_grader);
                let dimension = dimension(&check, result, rows)?;
                rows.require(&item, &json!({"reviewer": reviewer, "source": "promptfoo", "dimension": dimension}))?;
            }
        }
    }

    // A person rates the whole result, which speaks for a dimension only if the result has no other.
    let mut dimensions = reviews.keys().filter_map(|(dimension, _)| dimension.as_ref());
    let only_dimension = dimensions.next().filter(|&one| dimensions.all(|other| other == one));
    let by_person = json!({"reviewer": "human", "source": "human", "dimension": only_dimension});
    people.iter().try_for_each(|Check { result: person, .. }| {
        rows.add(&[&item, &by_person, &json!({"label": person["pass"], "evidence": person["comment"]})])
    })
}

fn item_fields(result: &Value, Surroundings { file, envelope, .. }: Surroundings, rows: &mut RowSink) -> Value {
    let vars = first(result, &["testCase.vars", "vars"]);
    let prompt = result["promptIdx"].as_u64().unwrap_or(0);
    // Results that were saved as JSONL have no list of the prompts.
    rows.tally(&["prompts", file], &prompt.to_string());
    let listed = elements(first(envelope, &["results.prompts", "prompts"]));
    let several_prompts = prompt > 0 || listed.len().max(rows.tallied(&["prompts", file]).len()) > 1;
    let suffix = if several_prompts { format!("#{prompt}") } else { String::new() };
    let by_vars = name_by_vars(vars).or_else(|| text(&result["testIdx"]));
    let name = text_at(vars, &["item", "item_id", "id"]).or_else(|| text_at(result, &["testCase.description"]));
    // A prompt that is only one var says nothing new.
    let prompt_sent = Some(first(result, &["prompt.raw"])).filter(|&raw| members(vars).all(|(_, var)| var != raw));
    let prompt_sent = prompt_sent.unwrap_or(&Value::Null);
    // With `item_id` and `id` in place of `item`, two tests that share a description are reported, not merged.
    json!({
        "item_id": name.or(by_vars.clone()).map(|name| name + &suffix),
        "id": by_vars.map(|name| name + &suffix),
        "timestamp": first(envelope, &["results.timestamp", "timestamp"]),
        "author": provider_name(&result["provider"]),
        "content": work_in_context(&[("vars", vars), ("prompt", prompt_sent)], first(result, &["response.output"])),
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

/// The result of one assertion, and the metric of the assert-set that it is in.
struct Check<'v> {
    result: &'v Value,
    set_metric: Option<&'v str>,
}

/// The results of single assertions, each once. Those of an assert-set are listed both under it and beside it.
fn components(grading: &Value) -> Vec<Check<'_>> {
    fn collect<'v>(grading: &'v Value, set_metric: Option<&'v str>, found: &mut Vec<Check<'v>>) {
        let set_metric = first(grading, &["metadata.assertionSet.metric", "assertion.metric"]).as_str().or(set_metric);
        let is_set = |part: &Value| matches!(kind(part), "" | "assert-set");
        let parts = elements(&grading["componentResults"]);
        let mut copies: HashMap<&Value, usize> = HashMap::new();
        for member in parts.iter().filter(|part| is_set(part)).flat_map(|set| elements(&set["componentResults"])) {
            *copies.entry(member).or_default() += 1;
        }
        for part in parts {
            match copies.get_mut(part) {
                Some(count @ 1..) => *count -= 1,
                _ if is_set(part) => collect(part, set_metric, found),
                _ => found.push(Check { result: part, set_metric }),
            }
        }
        if parts.is_empty() && (!kind(grading).is_empty() || grader_failed(grading)) {
            found.push(Check { result: grading, set_metric });
        }
    }
    let mut found = Vec::new();
    collect(grading, None, &mut found);
    found
}

/// The assertions that the test asks for, each with the metric of its assert-set.
fn declared(test: &Value) -> Vec<(&Value, Option<&str>)> {
    let mut found = Vec::new();
    for assertion in elements(&test["assert"]) {
        match &assertion["assert"] {
            Value::Array(set) => found.extend(set.iter().map(|member| (member, assertion["metric"].as_str()))),
            _ => found.push((assertion, None)),
        }
    }
    found
}

/// The assertion's type, without the `not-` that inverts it. It is empty if the component has no assertion.
fn kind(check: &Value) -> &str {
    check["assertion"]["type"].as_str().unwrap_or_default().trim_start_matches("not-")
}

/// Whether the assertion is a judgment to be checked. Plain checks, such as `contains`, are not.
fn is_review(&Check { result, set_metric }: &Check, checks_in_test: usize) -> bool {
    if CUSTOM_CODE.contains(&kind(result)) {
        return checks_in_test == 1 || set_metric.is_some() || has(result, &["assertion.metric"]) || asks_model(result);
    }
    asks_model(result) || grader_failed(result)
}

fn asks_model(check: &Value) -> bool {
    MODEL_GRADED.iter().any(|start| kind(check).starts_with(start))
        || kind(check) == "pi"
        || has(check, &["assertion.provider"])
        || first(check, &["tokensUsed.total"]).as_u64() > Some(0)
}

fn grader_failed(check: &Value) -> bool {
    let reason = check["reason"].as_str().unwrap_or_default();
    let may_be_grader = kind(check).is_empty() || asks_model(check) || CUSTOM_CODE.contains(&kind(check));
    let has_no_score = check["score"].as_f64().is_none_or(|score| score == 0.0);
    let is_measured = MEASURED.iter().any(|start| kind(check).starts_with(start));
    let compares = ["threshold", " < ", " > ", " <= ", " >= "].iter().any(|sign| reason.contains(sign));
    let reason_is_failure = reason == "No output"
        || FAILURES.iter().any(|start| reason.starts_with(start))
        || (is_measured && !reason.is_empty() && !compares);
    check["metadata"]["graderError"] == true || (may_be_grader && has_no_score && reason_is_failure)
}

/// The assertion's metric, else that of its set, else its type. The inner `None` is for a check without any.
fn dimension(check: &Check, result: &Value, rows: &mut RowSink) -> Option<Option<String>> {
    let assertion = &check.result["assertion"];
    let Some(metric) = first(assertion, &["metric"]).as_str().or(check.set_metric) else {
        return Some(text(&assertion["type"]));
    };
    let scored: Vec<_> = members(&result["namedScores"]).map(|(name, _)| name).collect();
    match (rendered(metric, first(result, &["testCase.vars", "vars"])), &scored[..]) {
        (Some(name), _) => Some(Some(name)),
        (None, [only]) => Some(Some(only.to_string())),
        (None, _) => rows.refuse(format!("its metric `{metric}` needs more than a var filled in; name it by one var")),
    }
}

/// The template with each `{{var}}` filled in, or `None` if it has anything else to evaluate.
fn rendered(template: &str, vars: &Value) -> Option<String> {
    let mut pieces = template.split("{{");
    let mut name = pieces.next()?.to_owned();
    for piece in pieces {
        let (var, after) = piece.split_once("}}")?;
        name += &text_at(vars, &[var.trim()]).filter(|_| name.len() <= LONGEST_METRIC)?;
        name += after;
    }
    (!template.contains("{%")).then_some(name)
}

fn reviewer<'v>(check: &'v Value, default_grader: Option<&'v str>) -> Option<&'v str> {
    let grader = provider_name(&check["assertion"]["provider"]).or(default_grader.filter(|_| asks_model(check)));
    grader.or(check["assertion"]["type"].as_str())
}

fn provider_name(provider: &Value) -> Option<&str> {
    provider.as_str().or_else(|| first(provider, &["label", "id", "text.id", "text", "modelName"]).as_str())
}

/// An assertion of weight 0 is saved as a pass whatever its grader said, so only its score tells.
fn passes(check: &Value) -> Option<bool> {
    if check["assertion"]["weight"].as_f64() != Some(0.0) {
        return check["pass"].as_bool();
    }
    let score = check["score"].as_f64()?;
    match check["assertion"]["threshold"].as_f64() {
        Some(threshold) => Some(score >= threshold),
        None => (score == 0.0 || score == 1.0).then_some(score == 1.0),
    }
}

/// The checks pass if all of them pass, and their score is the mean.
fn joint_rating(checks: &[&Value]) -> Value {
    let passes: Option<Vec<_>> = checks.iter().map(|check| passes(check)).collect();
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
