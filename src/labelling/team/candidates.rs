//! Labels that name one of two candidates, such as `a` or `B>A`, and the names by place that a person sees for them.

use crate::{
    ingest::with_places_swapped,
    labelling::Choices,
    render::content::{CANDIDATES, candidate_of},
    settings::fold_label,
};

/// The words for the first candidate, and those for the second.
const WORDS: [[&str; 4]; 2] = [["a", "1", "first", "left"], ["b", "2", "second", "right"]];

/// One answer to a question that compares two candidates.
struct PairChoice {
    /// It names places, such as `First > Second`.
    shown: String,
    /// The label that it means if candidate `a` is shown first, and the one if `b` is.
    labels: [String; 2],
}

/// The answers to a question that compares two candidates. They are the same in either order, and so give none away.
pub struct PairChoices(Vec<PairChoice>);

impl PairChoices {
    /// `None` unless some labels name a candidate, each of those has an opposite, and no label names a third.
    pub fn of(choices: &Choices) -> Option<Self> {
        let names = &choices.names;
        let names_third = |label: &String| words(label).last().is_some_and(|last| ["c", "3"].contains(&&*last));
        if choices.are_scores() || names.iter().any(names_third) {
            return None;
        }
        let mut sided = Vec::new();
        let mut neutral = Vec::new();
        for label in names {
            let swapped = with_places_swapped(label);
            let is_opposite = |other: &&String| {
                let is_partner =
                    candidate_of(label).is_some_and(|(stem, side)| candidate_of(other) == Some((stem, 1 - side)));
                *other != label && (is_partner || fold_label(other) == fold_label(&swapped))
            };
            let opposite = match names.iter().find(is_opposite) {
                Some(opposite) => opposite.clone(),
                None if swapped == *label || (candidate_of(label).is_none() && label.contains(' ')) => {
                    // A tie such as `A=B` names both places, and the "a" of a phrase names none.
                    let shown = if label.contains('=') { by_place(label) } else { label.clone() };
                    neutral.push(PairChoice { shown, labels: [label.clone(), label.clone()] });
                    continue;
                }
                // A scale that was worked out from the ratings lacks what no reviewer happened to say.
                None if choices.assumed => swapped,
                None => return None,
            };
            for labels in [[label.clone(), opposite.clone()], [opposite, label.clone()]] {
                if sided.iter().all(|known: &PairChoice| known.labels[0] != labels[0]) {
                    sided.push(PairChoice { shown: by_place(&labels[0]), labels });
                }
            }
        }
        if sided.is_empty() {
            return None;
        }
        if let [one, other] = &mut sided[..] {
            // With only `model_a` and `model_b` to tell apart, the place says it all.
            for choice in [one, other].into_iter().filter(|choice| !choice.shown.contains(['<', '>'])) {
                if let Some((_, side)) = candidate_of(&choice.labels[0]) {
                    choice.shown = CANDIDATES[side].into();
                }
            }
        }
        sided.sort_by(|one, other| one.shown.cmp(&other.shown));
        Some(Self(sided.into_iter().chain(neutral).collect()))
    }

    pub fn shown(&self) -> Vec<String> {
        self.0.iter().map(|choice| choice.shown.clone()).collect()
    }

    /// The label that an answer means.
    pub fn label_for(&self, answer: &str, is_b_first: bool) -> Option<&str> {
        let choice = self.0.iter().find(|choice| fold_label(&choice.shown) == fold_label(answer))?;
        Some(&choice.labels[usize::from(is_b_first)])
    }

    /// The answer that a label stands for.
    pub fn answer_for(&self, label: &str, is_b_first: bool) -> Option<&str> {
        let means = |choice: &&PairChoice| fold_label(&choice.labels[usize::from(is_b_first)]) == fold_label(label);
        Some(&self.0.iter().find(means)?.shown)
    }
}

/// Whether a dimension or its criteria may speak of a candidate by name. The article "a" is no name.
pub fn mentions_candidate(text: &str) -> bool {
    let mut words = text.split(|letter: char| !letter.is_alphanumeric());
    text.contains("_a") || candidate_of(text).is_some() || words.any(|word| ["A", "B", "b", "1", "2"].contains(&word))
}

fn words(text: &str) -> impl Iterator<Item = String> {
    text.split(|letter: char| !letter.is_alphanumeric()).map(str::to_lowercase)
}

/// The label with each candidate's name replaced by its place, if `a` is shown first.
fn by_place(label: &str) -> String {
    let piece = |piece: &str| {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        let side = WORDS.iter().position(|words| words.contains(&word.to_lowercase().as_str()));
        side.map_or(piece.into(), |side| format!("{}{}", CANDIDATES[side], &piece[word.len()..]))
    };
    label.split_inclusive(|letter: char| !letter.is_alphanumeric()).map(piece).collect()
}
