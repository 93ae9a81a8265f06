//! Finds the pattern that takes a rating out of a judge's prose.

use std::collections::{BTreeMap, BTreeSet};

use regex::Regex;

use super::{column::Column, hints::names_rating};
use crate::ingest::spelling::is_phrase;

/// What a rating looks like after its caption.
const RATING: &str = r"(-?\w+(?:\.\d+)?)";

/// The marks that may stand between a caption and its rating.
const BETWEEN: &str = r#"[*"'\s]*[:=>][*"'\[(\s]*"#;

const OPENING_VERDICT: &str = r"(?i)^\W*(yes|no|pass|fail|true|false|correct|incorrect)\b";

/// A pattern has to find a rating in this share of the texts.
const LEAST_SHARE: f64 = 0.6;

/// If a pattern finds more different words than this, they are no labels.
const MOST_LABELS: usize = 8;

const CAPTIONS_TRIED: usize = 12;
const TEXTS_TRIED: usize = 300;

/// A value for `fields.extract`: a caption that most of the texts have, such as `Verdict:`, or else an opening verdict.
pub fn for_prose(column: &Column) -> Option<String> {
    let texts: Vec<_> = column.values().filter_map(|value| value.as_str()).take(TEXTS_TRIED).collect();
    let sentences: Vec<_> = texts.iter().copied().filter(|text| is_phrase(text)).collect();
    // Where some reviewers answer in one word, the start of the text may stand for the caption.
    let has_bare_words = (sentences.len() as f64) < 0.9 * texts.len() as f64;
    let (any_caption, mut counts) =
        (Regex::new(&format!(r"(\p{{Alphabetic}}\w*){BETWEEN}")).ok()?, BTreeMap::<_, usize>::new());
    for text in &sentences {
        let captions: BTreeSet<_> = any_caption.captures_iter(text).map(|found| found[1].to_lowercase()).collect();
        captions.into_iter().for_each(|caption| *counts.entry(caption).or_default() += 1);
    }
    let mut captions =
        Vec::from_iter(counts.into_iter().filter(|(_, count)| *count as f64 >= LEAST_SHARE * sentences.len() as f64));
    captions.sort_by_key(|(caption, count)| std::cmp::Reverse((names_rating(caption) || caption == "final", *count)));
    let patterns = captions
        .iter()
        .take(CAPTIONS_TRIED)
        .map(|(caption, _)| format!(r"\b{caption}{}", BETWEEN.replace('\'', "")))
        .flat_map(|lead| {
            [has_bare_words.then(|| format!(r"(?i)(?:^\W*|{lead}){RATING}\W*$")), Some(format!("(?i){lead}{RATING}"))]
        })
        .flatten();
    patterns.chain([OPENING_VERDICT.to_owned()]).find(|pattern| finds_ratings(pattern, &texts))
}

fn finds_ratings(pattern: &str, texts: &[&str]) -> bool {
    let Ok(pattern) = Regex::new(pattern) else { return false };
    let found: Vec<_> = texts.iter().filter_map(|text| Some(pattern.captures(text)?[1].to_lowercase())).collect();
    let is_score = |rating: &&String| rating.parse().is_ok_and(|score: f64| score <= 100.0);
    let labels: BTreeSet<_> = found.iter().filter(|rating| !is_score(rating)).collect();
    let varies = found.iter().any(|rating| *rating != found[0]);
    varies && found.len() as f64 >= LEAST_SHARE * texts.len() as f64 && labels.len() <= MOST_LABELS
}
