//! Makes one scale of the words of both sides.

use std::collections::{BTreeMap, BTreeSet};

use super::column::Column;
use crate::{
    ingest::spelling::likely_verdict,
    settings::{Literal, Settings, fold_label},
    words,
};

/// Declares the other words for pass and fail, and those of an undecided person. Returns what to tell the user.
pub fn reconcile(people: &[&Column], reviewers: &[&Column], settings: &mut Settings) -> Vec<String> {
    let is_declared = |table: &crate::settings::DimensionSettings| table.labels.is_some() || table.synonyms.is_some();
    if settings.dimensions.values().any(is_declared) {
        return Vec::new();
    }
    let mut notes = Vec::new();
    let synonyms = synonyms(people, reviewers);
    if !synonyms.is_empty() {
        let each = synonyms.iter().map(|(verdict, words)| format!("{} as {verdict}", words::list_of(6, words)));
        notes.push(format!("reads {}", Vec::from_iter(each).join(", and ")));
        let literals = |words: BTreeSet<&str>| words.into_iter().map(|word| Literal::Text(word.into())).collect();
        let table = synonyms.into_iter().map(|(verdict, words)| (verdict.to_owned(), literals(words)));
        settings.dimensions.entry("*".into()).or_default().synonyms = Some(table.collect());
    }
    // A word that a reviewer may give too is a label like any other.
    let is_label = |word: &str| reviewers.iter().any(|column| column.undecided().any(|(own, _)| own == word));
    let mut undecided = BTreeMap::<_, u64>::new();
    for (word, count) in people.iter().flat_map(|column| column.undecided()).filter(|(word, _)| !is_label(word)) {
        *undecided.entry(word).or_default() += count as u64;
    }
    if !undecided.is_empty() && settings.dimensions.values().all(|table| table.missing.is_none()) {
        let each = undecided.iter().map(|(word, count)| format!("\"{word}\" ({})", words::count(*count, "label")));
        notes.push(format!("leaves out {}", words::list_of(6, each)));
        let missing = undecided.into_keys().map(|word| Literal::Text(word.into()));
        settings.dimensions.entry("*".into()).or_default().missing = Some(missing.collect());
    }
    notes
}

fn synonyms<'t>(people: &[&'t Column], reviewers: &[&'t Column]) -> BTreeMap<&'static str, BTreeSet<&'t str>> {
    let labels = |side: &[&'t Column]| BTreeSet::from_iter(side.iter().flat_map(|column| column.labels()));
    let (of_people, of_reviewers) = (labels(people), labels(reviewers));
    let mut synonyms = BTreeMap::<_, BTreeSet<_>>::new();
    for &word in of_people.union(&of_reviewers) {
        if let Some(verdict) = likely_verdict(word).filter(|&verdict| fold_label(word) != verdict) {
            synonyms.entry(verdict).or_default().insert(word);
        }
    }
    let mut columns = people.iter().chain(reviewers);
    let has = |column: &Column, sought: &[&str]| column.labels().any(|label| sought.contains(&label));
    // `ok` may lie between `good` and `bad`, and `f` may be a grade.
    let are_steps = columns.clone().any(|column| has(column, &["good"]) && has(column, &["ok", "okay"]));
    let has_both = columns.clone().any(|column| column.share(|label| likely_verdict(label).is_some()) > 0.5);
    let are_all_verdicts = columns.any(|column| column.holds_verdicts() && !column.is_numeric());
    let is_one_sided = |word: &&str| of_people.contains(word) != of_reviewers.contains(word);
    let other_words = of_people.union(&of_reviewers).filter(|word| super::column::verdict(word).is_none()).count();
    let is_needed = synonyms.values().flatten().any(is_one_sided) || (are_all_verdicts && other_words == 0);
    if is_needed && has_both && !are_steps { synonyms } else { BTreeMap::new() }
}
