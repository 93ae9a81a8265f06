//! Words that probably mean pass or fail, but have been read as labels of their own.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    evidence::Evidence,
    ratings::{Cell, Level, likely_verdict},
    settings::fold_label,
};

/// For `pass` and for `fail`, the other words that probably mean it.
#[derive(Default, Clone)]
pub struct Synonyms(BTreeMap<&'static str, BTreeSet<String>>);

impl Synonyms {
    /// Those on the cell's scale, if only one side uses one of them, and the scale has `pass` or `fail` or no other kind of word.
    pub fn of(evidence: &Evidence, cell: &Cell) -> Self {
        let scale = evidence.scale(cell);
        let is_verdict = |word: &str| matches!(fold_label(word).as_str(), "pass" | "fail");
        // With three such words and no more, `ok` may be a step between `good` and `bad`.
        let are_two_pairs = scale.names.len() > 3 && scale.names.iter().all(|name| likely_verdict(name).is_some());
        let has_verdicts = are_two_pairs || scale.names.iter().any(|name| is_verdict(name));
        if !scale.open_ended || scale.gold_words.is_empty() || !has_verdicts {
            return Self::default();
        }
        let (mut found, mut is_one_sided, counts) = (Self::default(), false, evidence.counts_by_level(cell));
        for (level, name) in scale.names.iter().enumerate().filter(|(_, name)| !is_verdict(name)) {
            let Some(verdict) = likely_verdict(name) else { continue };
            found.0.entry(verdict).or_default().insert(name.to_string());
            is_one_sided |= (counts[level] > 0.0) != scale.gold_words.contains(&(level as Level));
        }
        if is_one_sided { found } else { Self::default() }
    }

    /// The line for a settings file, unless there are none.
    pub fn setting(&self) -> Option<String> {
        let entries = self.0.iter().map(|(verdict, words)| format!("{verdict} = {:?}", Vec::from_iter(words)));
        (!self.0.is_empty()).then(|| format!("synonyms = {{ {} }}", Vec::from_iter(entries).join(", ")))
    }
}
