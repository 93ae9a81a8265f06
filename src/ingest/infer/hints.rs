//! What the words in the name of a column or a file suggest about it.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

/// Words that suggest one meaning. One that ends in `*` stands for every word that starts with it.
#[derive(Clone, Copy)]
pub struct Hint(&'static str);

impl Hint {
    /// Words that say that a column holds a rating, and not of what.
    pub const GENERAL: Self = Self(
        "label labels verdict* score scores rating* grade result decision judgment* judgement* choice outcome vote \
         votes eval evaluation assessment annotations value is per prompt individual",
    );
    pub const RATING: Self = Self("correct* pass passed winner prefer*");
    pub const HUMAN: Self =
        Self("human* gold* truth true gt expert* annotator* annotation manual expected hand sme worker");
    pub const JUDGE: Self = Self(
        "judge* llm* gpt* auto ai pred predict* claude sonnet haiku opus gemini llama* qwen* mistral deepseek grader \
         evaluator model",
    );
    pub const RATER: Self = Self("judge grader evaluator annotator rater reviewer labeler labeller worker coder");
    pub const RATED: Self = Self("checked reviewed rated graded judged labelled labeled annotated");
    pub const AGGREGATE: Self = Self("mean avg average median majority consensus adjudicated");
    pub const MATCH: Self = Self("agree* disagree* match* mismatch* same diff delta");
    pub const ID: Self = Self("id ids uid uuid qid key idx index ticket");
    pub const DIMENSION: Self = Self("aspect criteria criterion metric dimension");
    pub const REASON: Self =
        Self("reason* rationale* explanation* critique* justif* feedback why thoughts analysis note notes comment*");
    pub const NOTE: Self = Self("note notes comment*");
    pub const OCCASION: Self = Self("date day time timestamp at batch session revis* corrected correction updated");
    pub const CERTAINTY: Self = Self("certainty");
    pub const CONTENT: Self = Self(
        "question query instruction input prompt context* answer response output completion messages conversation \
         text summary instance content artifact message msg reply",
    );
    /// Numbers and flags that are not ratings.
    pub const MEASURE: Self = Self(
        "token* latency time ms seconds count num n length cost temperature seed turn year duration epoch step rank \
         trial run attempt* retries cache* difficulty version unnamed certainty confidence conf prob probability \
         success truncated parse* err error std pct",
    );

    pub fn fits(self, name: &str) -> bool {
        words(name).iter().any(|word| self.has(word))
    }

    /// A number at the end of the word is left out, so that `rater2` is `rater`.
    pub fn has(self, word: &str) -> bool {
        let word = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
        self.0.split(' ').any(|known| known.strip_suffix('*').map_or(known == word, |start| word.starts_with(start)))
    }
}

pub fn names_rating(name: &str) -> bool {
    let is_filler = |word: &str| ["is", "per", "prompt", "value", "annotations"].contains(&word);
    words(name).iter().any(|word| (Hint::GENERAL.has(word) && !is_filler(word)) || Hint::RATING.has(word))
}

pub fn names_person(name: &str) -> bool {
    Hint::HUMAN.fits(name) && !Hint::JUDGE.fits(name)
}

/// Where the words of a name such as `meta.taskId` are.
fn spans(name: &str) -> Vec<Range<usize>> {
    let mut spans: Vec<Range<usize>> = Vec::new();
    let mut before = ' ';
    for (at, letter) in name.char_indices() {
        let goes_on = before.is_alphanumeric() && !(letter.is_uppercase() && before.is_lowercase());
        match spans.last_mut() {
            _ if !letter.is_alphanumeric() => {}
            Some(last) if goes_on => last.end = at + letter.len_utf8(),
            _ => spans.push(at..at + letter.len_utf8()),
        }
        before = letter;
    }
    spans
}

/// The words of a name, in lower case.
pub fn words(name: &str) -> Vec<String> {
    spans(name).into_iter().map(|span| name[span].to_lowercase()).collect()
}

/// The name without some of its words. The others keep their case and the marks between them, as `gpt-4.1` does.
pub fn without(name: &str, is_dropped: impl Fn(&str) -> bool) -> String {
    let mut kept = String::new();
    let mut end_of_last = 0;
    for span in spans(name) {
        if !is_dropped(&name[span.clone()].to_lowercase()) {
            let start = if kept.is_empty() { span.start } else { end_of_last };
            kept += &name[start..span.end];
        }
        end_of_last = span.end;
    }
    kept
}

/// The words that may say what is rated, such as `fluency` in `human_fluency_score_2`.
pub fn topic(name: &str) -> Vec<String> {
    let says_who = |word: &str| [Hint::HUMAN, Hint::JUDGE, Hint::RATER].iter().any(|hint| hint.has(word));
    let is_counter = |word: &str| word.parse::<u64>().is_ok() || (word.is_ascii() && word.len() == 1);
    let mut words = words(&split_version(name).0);
    words.retain(|word| !says_who(word) && !Hint::GENERAL.has(word) && !is_counter(word));
    words
}

/// Whether two words are forms of one, as `relevant` and `relevance` are.
pub fn are_alike(one: &str, other: &str) -> bool {
    const SHORTEST_STEM: usize = 5;
    let common = one.chars().zip(other.chars()).take_while(|(a, b)| a == b && a.is_alphabetic()).count();
    let shorter = one.chars().count().min(other.chars().count());
    let is_numbered = |word: &str| word.ends_with(|last: char| last.is_ascii_digit());
    one == other || (common >= SHORTEST_STEM.max(shorter.saturating_sub(2)) && !is_numbered(one))
}

/// Whether each of `sought` is like one of `words`.
pub fn covers(words: &[String], sought: &[String]) -> bool {
    sought.iter().all(|one| words.iter().any(|other| are_alike(one, other)))
}

/// The name without its version, and the version, such as `v2` in `judge_v2_label`.
pub fn split_version(name: &str) -> (String, Option<&str>) {
    static VERSION: LazyLock<Regex> = LazyLock::new(|| {
        let version = r"(?i:v|ver|version|prompt|iter|iteration|rev)[ _-]?\d+(?:\.\d+)*";
        Regex::new(&format!(r"(?:(?:^|[\W_])({version})|[a-z](V\d+))(?:$|[\W_])")).expect("it is valid")
    });
    match VERSION.captures(name).and_then(|found| found.get(1).or(found.get(2))) {
        Some(version) => (format!("{}{}", &name[..version.start()], &name[version.end()..]), Some(version.as_str())),
        None => (name.into(), None),
    }
}
