//! A version's name has to go on meaning the same wording and the same scale.

use std::{
    collections::{BTreeMap, BTreeSet},
    iter::repeat,
};

use itertools::Itertools;

use crate::{
    analysis::Problem,
    report::Code,
    settings::{DimensionSettings, Literal, fold, fold_label},
    state::{RubricState, Snapshot},
};

pub fn rubric_edited(base: &Snapshot, now: &Snapshot) -> Problem {
    let key = |rubric: &RubricState| (fold(&rubric.dimension), fold(&rubric.rubric_version));
    let before: BTreeMap<_, _> = base.rubrics.iter().map(|rubric| (key(rubric), rubric)).collect();
    let shared: Vec<_> = now.rubrics.iter().filter_map(|new| Some((*before.get(&key(new))?, new))).collect();
    let case = |&(old, new): &(&RubricState, &RubricState)| {
        let [was, is] = [base, now].map(|run| run.settings.dimension(&new.dimension, Some(&new.rubric_version)));
        let edits = edits([old, new], &was, &is);
        (!edits.is_empty()).then(|| format!("{} under {} ({})", new.dimension, new.rubric_version, edits.join(", ")))
    };
    Problem::listed(Code::RubricEdited, shared.iter().filter_map(case), shared.len())
}

pub fn folded(literals: &[Literal]) -> Vec<String> {
    literals.iter().map(|literal| fold_label(&literal.to_string())).collect()
}

/// The names of what differs. Declaring the scale that was being assumed is no edit.
fn edits([old, new]: [&RubricState; 2], was: &DimensionSettings, is: &DimensionSettings) -> Vec<&'static str> {
    // Every field is named, so that a new one has to be placed. `missing`, `gate` and the bar are policy, and
    // a changed alias shows in the rows.
    let DimensionSettings {
        criteria,
        range,
        step,
        pass_mark,
        labels,
        ordered,
        synonyms,
        missing: _,
        failure: _,
        min_caught: _,
        max_false_alarms: _,
        aliases: _,
        gate: _,
        versions: _,
    } = was;
    let wording = |text: &Option<String>| text.iter().flat_map(|text| text.split_whitespace()).join(" ");
    let is_ordered = *ordered == Some(true);
    let label_list =
        |labels| folded(labels).into_iter().sorted_by_key(|it| (!is_ordered).then(|| it.clone())).collect_vec();
    let spellings = |synonyms: &Option<BTreeMap<String, Vec<Literal>>>| -> BTreeSet<_> {
        synonyms.iter().flatten().flat_map(|(label, others)| repeat(fold_label(label)).zip(folded(others))).collect()
    };
    let (range_differs, step_differs) = match (old.range, new.range) {
        // Neither range is declared. An inferred lower end drops when the first 0 arrives, which is no edit, so it is
        // not compared.
        (Some(a), Some(b)) if range.is_none() && is.range.is_none() => (a[1] != b[1], *step != is.step && a[2] != b[2]),
        (Some(a), Some(b)) => (a[..2] != b[..2], a[2] != b[2]),
        _ => (range.zip(is.range).is_some_and(|(a, b)| a != b), false),
    };
    let labels_differ = labels.as_ref().zip(is.labels.as_ref()).is_some_and(|(a, b)| label_list(a) != label_list(b));
    let differences = [
        ("criteria", wording(criteria) != wording(&is.criteria)),
        ("kind of rating", old.kind != new.kind),
        ("range", range_differs),
        ("step", step_differs),
        ("pass_mark", *pass_mark != is.pass_mark),
        ("labels", labels_differ),
        ("ordered", is_ordered != (is.ordered == Some(true))),
        ("synonyms", spellings(synonyms) != spellings(&is.synonyms)),
    ];
    differences.into_iter().filter(|(_, differs)| *differs).map(|(name, _)| name).collect()
}
