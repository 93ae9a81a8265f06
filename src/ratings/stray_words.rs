//! Finds the words on a dimension that are not labels: prose, and typos in the gold.

use foldhash::HashMap;

pub use crate::ingest::{is_phrase, likely_verdict};

/// With fewer different phrases than this, they may well be labels.
const FEWEST_PHRASES: usize = 10;

/// With this many different phrases they are prose, however often each is repeated.
const MOST_PHRASES: usize = 200;

/// A typo is under this share of the gold.
const TYPO_SHARE: f64 = 0.01;

/// Rare words that together pass this share of the gold are its long tail, and no typos.
const ALL_TYPOS_SHARE: f64 = 0.05;

/// Why a word does not look like a label.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum StrayWord {
    /// It is one of many phrases that only one side wrote.
    Prose,
    /// It is rare in the gold, and no reviewer uses it.
    Typo,
}

/// How many rows of each side have one word.
#[derive(Debug, Clone, Copy, Default)]
pub struct WordUse {
    pub reviews: u64,
    pub gold: u64,
}

/// The stray ones among the undeclared words in `uses`. The gold has `gold_rows` ratings in all, numbers included.
pub fn find<'w>(uses: &HashMap<&'w str, WordUse>, gold_rows: u64) -> HashMap<&'w str, StrayWord> {
    let rows = |words: &[&str]| words.iter().map(|word| uses[word].reviews + uses[word].gold).sum::<u64>();
    let words_where = |test: &dyn Fn(&str, WordUse) -> bool| {
        Vec::from_iter(uses.iter().filter(|(word, used)| test(word, **used)).map(|(word, _)| *word))
    };
    let mut strays = HashMap::default();

    let phrases = words_where(&|word, used| is_phrase(word) && used.reviews.min(used.gold) == 0);
    let are_rarely_repeated = 2 * phrases.len() as u64 > rows(&phrases);
    if phrases.len() >= MOST_PHRASES || (phrases.len() >= FEWEST_PHRASES && are_rarely_repeated) {
        strays.extend(phrases.into_iter().map(|word| (word, StrayWord::Prose)));
    }

    let share_of_gold = |rows: u64| rows as f64 / gold_rows as f64;
    let is_rare = |used: WordUse| used.reviews == 0 && share_of_gold(used.gold) < TYPO_SHARE;
    let rare = words_where(&|word, used| is_rare(used) && !strays.contains_key(word));
    let has_reviews = uses.values().any(|used| used.reviews > 0);
    let is_verdict = |word: &&str| matches!(*word, "pass" | "fail");
    // If no reviewer writes words, there are none to compare with. Rare words then count as typos only if every other
    // word in the gold is `pass` or `fail`.
    let can_compare = has_reviews || uses.keys().all(|word| is_verdict(word) || rare.contains(word));
    if can_compare && share_of_gold(rows(&rare)) <= ALL_TYPOS_SHARE {
        strays.extend(rare.into_iter().filter(|word| !is_verdict(word)).map(|word| (word, StrayWord::Typo)));
    }
    strays
}
