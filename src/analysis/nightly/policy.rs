//! Settings that make PASS easier than it was at the baseline.
//!
//! A change to a setting counts as looser unless it is known not to be, so that a new setting cannot be forgotten.

use std::collections::{BTreeMap, BTreeSet};

use itertools::chain;
use serde_json::{Value, json};

use super::{
    baseline::{is_gated, is_retired},
    rubric::folded,
};
use crate::{
    analysis::Problem,
    ingest::ProvenanceRule,
    report::{Code, Requirement, Role},
    settings::{Field, Rule, Sampling, Settings, fold, parse_span},
    state::{RubricState, Snapshot},
    stats::reaches,
    words::list,
};

/// The fields that can be read from another place without changing a verdict.
const SHOWN_ONLY: [Field; 9] = {
    use Field::*;
    [Content, Evidence, Confidence, Length, Cost, AuthorA, AuthorB, LengthA, LengthB]
};

pub fn policy_loosened(base: &Snapshot, now: &Snapshot) -> Problem {
    let [old, new] = [base, now].map(|run| by_key(&run.settings));
    let keys: BTreeSet<_> = old.keys().chain(new.keys()).collect();
    let describe = |key: &&String| {
        let [was, is] = [&old, &new].map(|values| values.get(*key).unwrap_or(&Value::Null));
        let is_looser = was != is && is_looser(key, [was, is], [base, now]);
        is_looser.then(|| format!("{key} went from {} to {}", shown(was), shown(is)))
    };
    let cases =
        chain!(keys.iter().filter_map(describe), in_dimensions(base, now), in_fields(&base.settings, &now.settings));
    Problem::listed(Code::PolicyLoosened, cases, keys.len())
}

/// Each setting under its key, such as `trust.rule`.
fn by_key(settings: &Settings) -> BTreeMap<String, Value> {
    let mut values = BTreeMap::new();
    for (key, value) in json!(settings).as_object().into_iter().flatten() {
        match value {
            Value::Object(table) => {
                values.extend(table.iter().map(|(name, value)| (format!("{key}.{name}"), value.clone())))
            }
            _ => values.extend([(key.clone(), value.clone())]),
        }
    }
    values
}

fn shown(value: &Value) -> String {
    if value.is_null() { "unset".into() } else { value.as_str().map_or_else(|| value.to_string(), String::from) }
}

/// Whether the setting `key` makes a PASS easier, now that it has changed.
fn is_looser(key: &str, [was, is]: [&Value; 2], [base, now]: [&Snapshot; 2]) -> bool {
    let (old, new) = (&base.settings, &now.settings);
    let number = |value: &Value| value.as_f64().or(value.as_bool().map(f64::from));
    let is_lower = |was, is| number(was).is_some_and(|was| number(is).is_none_or(|is| !reaches(is, was)));
    let names =
        |list: &Value| BTreeSet::from_iter(list.as_array().into_iter().flatten().filter_map(Value::as_str).map(fold));
    let (gained, lost) = (&names(is) - &names(was), &names(was) - &names(is));
    match key {
        // What these change shows in the rows: as gold that changed, a reviewer that vanished, or stale input.
        "evals" | "gold" | "ratings" | "items" | "format" | "encoding" | "sheet" | "judge_columns" => false,
        // These decide nothing. A pinned rule has to earn its own PASS, and a search is harder to pass.
        "out" | "state" | "as_of" | "queue.seed" | "drift.from" | "drift.to" | "route.rules" => false,
        // These are compared in the form in which they take effect.
        "trust.min_caught" | "trust.max_false_alarms" => false,
        _ if ["dimensions.", "fields.", "columns."].iter().any(|table| key.starts_with(table)) => false,
        "trust.min_kappa" | "trust.min_human" | "trust.min_answered" | "trust.min_coverage" => is_lower(was, is),
        "require_baseline" | "route.min_accuracy" | "convergence.rounds" | "convergence.target" => is_lower(was, is),
        "trust.missing_at_random" | "trust.max_shift" | "drift.margin" | "audits.epsilon" => is_lower(is, was),
        "provenance.assume_human" | "provenance.assume_blind" | "provenance.carry_over" => is_lower(is, was),
        "compare.margin" | "convergence.max_rounds" => is_lower(is, was),
        // An unset threshold depends on the scale, and cannot be compared with a number.
        "convergence.threshold" => is.is_null() || is_lower(is, was),
        "convergence.measure" => (was.as_str(), is.as_str()) != (Some("population_variance"), Some("sample_variance")),
        "max_age" | "trust.max_label_age" => {
            let [was, is] = [was, is].map(|span| parse_span(key, span.as_str()).ok().flatten());
            was.is_some_and(|was| is.is_none_or(|is| is > was))
        }
        "date_order" => !was.is_null(),
        "human_columns" | "ignored_columns" => !gained.is_empty(),
        "fail_on" => !lost.is_empty(),
        "by" => !lost.is_empty() && old.fail_on.iter().any(|code| fold(code) == Code::WeakSlice.name()),
        // One status fewer lets a failed review count as a rating. One more takes ratings out of the table.
        "error_statuses" => gained != lost,
        "trust.rule" => matches!(new.trust.rule, Rule::Point | Rule::Once) && old.trust.rule != Rule::Point,
        // A smaller holdout shows labels that were hidden, and a larger one takes in labels that were shown.
        "trust.holdout" => old.trust.holdout > 0.0,
        "trust.split" => fold(&old.trust.split) != fold(&new.trust.split),
        // Harsher weights can raise a kappa too, which the run under the baseline's settings then shows.
        "trust.weights" => new.trust.weights as usize > old.trust.weights as usize,
        // To retire a reviewer that has stopped is routine. To retire one that still rates takes it out of the verdict.
        "trust.retired" => now.cells.iter().any(|cell| cell.active && gained.contains(&fold(&cell.name.reviewer))),
        "trust.required" => lost.iter().any(|name| !is_retired(new, name)),
        // A reviewer owes no rating outside its scope, so a new or changed scope may excuse its misses.
        "trust.scope" => new.trust.scope.iter().any(|(reviewer, fields)| old.trust.scope.get(reviewer) != Some(fields)),
        // A plain name that the old patterns matched admits no one new.
        "provenance.human_sources" => {
            let was_human = |name: &str| ProvenanceRule::new(&old.provenance).is_ok_and(|rule| rule.is_human(name));
            !names(was).contains("*")
                && gained.iter().any(|name| name.contains(['*', '?', '[', '{', '\\']) || !was_human(name))
        }
        // With nothing declared a verdict has to hold under each reading, so any declaration may loosen it.
        "provenance.sampling" => {
            !is.is_null() && is.as_str().and_then(Sampling::parse) != was.as_str().and_then(Sampling::parse)
        }
        "rubric.versions" => reorders_versions(base, now),
        _ => true,
    }
}

/// The order of versions decides which cells are current. A new version may follow, and an old one may go.
fn reorders_versions(base: &Snapshot, now: &Snapshot) -> bool {
    let in_use: BTreeSet<_> = now.rubrics.iter().map(|rubric| fold(&rubric.rubric_version)).collect();
    let [old, new] = [base, now].map(|run| &run.settings.rubric.versions);
    let [was, is] =
        [old, new].map(|names| Vec::from_iter(names.iter().map(|name| fold(name)).filter(|it| in_use.contains(it))));
    if old.is_empty() { !now.revived_since(base).is_empty() } else { new.is_empty() || !is.starts_with(&was) }
}

/// The other settings of a dimension are its rubric, which `rubric_edited` watches.
fn in_dimensions(base: &Snapshot, now: &Snapshot) -> Vec<String> {
    let (old, new) = (&base.settings, &now.settings);
    let known: BTreeSet<_> = base.rubrics.iter().map(|rubric| fold(&rubric.dimension)).collect();
    let mut changes = BTreeMap::<_, BTreeSet<_>>::new();
    for rubric in base.rubrics.iter().chain(&now.rubrics) {
        let RubricState { dimension, rubric_version: version, .. } = rubric;
        let is_known = known.contains(&fold(dimension));
        let [was, is] = [old, new].map(|settings| settings.dimension(dimension, Some(version)));
        let [was_missing, is_missing] =
            [&was, &is].map(|it| BTreeSet::from_iter(folded(it.missing.as_deref().unwrap_or_default())));
        let [old_bar, new_bar] = [old, new].map(|settings| Requirement::of(settings, dimension, version));
        let found = [
            ("the gate was turned off", is_gated(old, dimension, version) && !is_gated(new, dimension, version)),
            ("missing was changed", is_known && was_missing != is_missing),
            ("failure was changed", is_known && was.failure != is.failure),
            ("the bar on rates was lowered, or took the place of kappa,", new_bar.has_lower_rates_than(&old_bar)),
        ];
        for (what, _) in found.into_iter().filter(|(_, is_found)| *is_found) {
            changes.entry(what).or_default().insert(dimension);
        }
    }
    changes.into_iter().map(|(what, dimensions)| format!("{what} for {}", list(dimensions))).collect()
}

fn in_fields(old: &Settings, new: &Settings) -> Option<String> {
    let pairs =
        [Role::Evals, Role::Gold, Role::Items].map(|role| (old.fields.for_role(role), new.fields.for_role(role)));
    let has_moved = |field: Field| pairs.iter().any(|(old, new)| old.origin_of(field) != new.origin_of(field));
    let mut moved =
        Vec::from_iter(Field::ALL.iter().filter(|&&it| !SHOWN_ONLY.contains(&it) && has_moved(it)).map(|it| it.name()));
    moved.extend(pairs.iter().any(|(old, new)| old.rows != new.rows).then_some("rows"));
    moved.extend(pairs.iter().any(|(old, new)| old.extract != new.extract).then_some("extract"));
    (!moved.is_empty()).then(|| format!("fields has another path for {}", list(moved)))
}
