//! Reads a rating as judges and people write it: `4/5`, `[[4]]`, `70%`, `**Pass**`, fenced JSON, or a list.
//!
//! Only a spelling with one possible meaning is read. Anything else stays the word that it is.

use std::collections::BTreeMap;

use foldhash::HashSet;
use unicode_normalization::UnicodeNormalization;
use unicode_width::UnicodeWidthStr;

use super::{chunk::ChunkArena, value::FieldValue};
use crate::settings::{Field, Settings, fold, fold_label};

/// Marks that may stand on both sides of a rating, and are no part of it.
const WRAPPERS: [(&str, &str); 8] =
    [("**", "**"), ("__", "__"), ("*", "*"), ("`", "`"), ("\"", "\""), ("'", "'"), ("“", "”"), ("[", "]")];

/// What may stand before a colon and a rating, as in `Score: 4`.
const CAPTIONS: [&str; 5] = ["rating", "score", "verdict", "label", "grade"];

/// How many wrappers or containers are taken off one rating, so that a row cannot make the reading recurse for long.
const MOST_LAYERS: usize = 8;

/// A phrase has this many words, or is this wide, which covers scripts that are written without spaces.
const PHRASE_WORDS: usize = 3;
const PHRASE_WIDTH: usize = 40;

/// A rating as it was written. A label that is a number is a score, and a score that is a word is a label.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct WrittenRating<'a> {
    pub word: Option<FieldValue<'a>>,
    pub score: Option<f64>,
    /// The number that the score was written as a part of: 5 in `4/5`, and 100 in `70%`.
    pub out_of: Option<u16>,
}

impl<'a> WrittenRating<'a> {
    #[inline(always)]
    pub fn of_score(score: f64) -> Self {
        Self { score: Some(score), ..Self::default() }
    }

    #[inline(always)]
    pub fn of_word(word: FieldValue<'a>) -> Self {
        Self { word: Some(word), ..Self::default() }
    }

    pub fn is_empty(&self) -> bool {
        self.word.is_none() && self.score.is_none()
    }

    /// What the score field gave, under what the label field gave. A word leaves the score standing beside it.
    #[inline(always)]
    pub fn under(self, label: Self) -> Self {
        if label.score.is_some() { label } else { Self { word: label.word.or(self.word), ..self } }
    }
}

/// The labels, synonyms and missing values that the settings declare. These are taken as they are written.
pub struct DeclaredWords(HashSet<String>);

impl DeclaredWords {
    pub fn new(settings: &Settings) -> Self {
        let tables = settings.dimensions.values().flat_map(|table| table.versions.values().chain([table]));
        let words = tables.flat_map(|table| {
            let synonyms = table.synonyms.iter().flat_map(|synonyms| synonyms.values().flatten());
            table.labels.iter().chain(&table.missing).flatten().chain(synonyms)
        });
        Self(words.map(|word| fold(&word.to_string())).collect())
    }
}

#[derive(Clone, Copy)]
pub struct Spellings<'a> {
    pub declared: &'a DeclaredWords,
    pub arena: &'a ChunkArena,
}

impl<'a> Spellings<'a> {
    /// The rating that one value holds.
    #[inline(always)]
    pub fn read(self, value: FieldValue<'a>) -> WrittenRating<'a> {
        match (value.number(), value) {
            (Some(score), _) => WrittenRating::of_score(score),
            (_, FieldValue::Text(text)) if text.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                WrittenRating::of_word(value)
            }
            _ => self.read_layer(value, 0),
        }
    }

    fn read_layer(self, value: FieldValue<'a>, depth: usize) -> WrittenRating<'a> {
        match value {
            _ if let Some(score) = value.number() => WrittenRating::of_score(score),
            _ if value.is_blank() || (depth >= MOST_LAYERS && value.is_container()) => WrittenRating::default(),
            _ if value.is_object() => self.read_object(value, depth + 1),
            _ if value.is_container() => self.read_list(value, depth + 1),
            FieldValue::Text(_) | FieldValue::EscapedText(_) if depth < MOST_LAYERS => {
                self.read_text(self.arena.keep(value.text()).trim(), depth + 1).unwrap_or(WrittenRating::of_word(value))
            }
            _ => WrittenRating::of_word(value),
        }
    }

    /// An object holds a rating if it has one key for a label, one for a score, or one for each.
    fn read_object(self, object: FieldValue<'a>, depth: usize) -> WrittenRating<'a> {
        let under = |field: Field| {
            let mut values = Vec::new();
            object.children(|key, value| {
                if key.is_some_and(|key| field.candidates().contains(&fold(&key.text()).as_str())) {
                    values.push(value);
                }
            });
            if let [only] = values[..] { self.read_layer(only, depth) } else { WrittenRating::default() }
        };
        under(Field::Score).under(under(Field::Label))
    }

    /// A list of one is its element. Several labels are a set, which two raters share only if they chose the same.
    fn read_list(self, list: FieldValue<'a>, depth: usize) -> WrittenRating<'a> {
        let mut elements = Vec::new();
        list.children(|_, element| elements.extend(Some(element).filter(|element| !element.is_blank())));
        match elements[..] {
            [only] => self.read_layer(only, depth),
            _ if elements.is_empty() || elements.iter().any(|element| element.is_container()) => {
                WrittenRating::default()
            }
            _ => {
                let spelt = elements.iter().map(|element| element.text().trim().to_owned());
                let set: BTreeMap<_, _> = spelt.map(|label| (fold_label(&label), label)).collect();
                let joined = set.into_values().collect::<Vec<_>>().join(" + ");
                let joined = FieldValue::Text(self.arena.text(&joined));
                joined.number().map_or(WrittenRating::of_word(joined), WrittenRating::of_score)
            }
        }
    }

    /// `None` if the text is a word as it stands.
    fn read_text(self, text: &'a str, depth: usize) -> Option<WrittenRating<'a>> {
        if !self.declared.0.is_empty() && self.declared.0.contains(&fold(text)) {
            return None;
        }
        let rating = if let Some(fraction) = fraction(text) {
            fraction
        } else if let Some(container) = self.embedded_json(text) {
            self.read_layer(container, depth)
        } else {
            let inner = unwrapped(text).or_else(|| double_bracketed(text));
            let inner = inner.map(FieldValue::Text).or_else(|| self.number_in(text))?;
            self.read_layer(inner, depth)
        };
        Some(rating).filter(|rating| !rating.is_empty())
    }

    /// A number that was not seen to be one: it had an escaped line break after it, or was typed in full-width digits.
    fn number_in(self, text: &'a str) -> Option<FieldValue<'a>> {
        let is_full_width = text.chars().all(|letter| matches!(letter, '０'..='９' | '．'));
        let text = if is_full_width { self.arena.text(&text.nfkc().collect::<String>()) } else { text };
        Some(FieldValue::Text(text)).filter(|value| value.number().is_some())
    }

    /// The object or list that the text is, bare or in a Markdown fence.
    fn embedded_json(self, text: &'a str) -> Option<FieldValue<'a>> {
        let fenced = text.strip_prefix("```").and_then(|rest| rest.strip_suffix("```"));
        let text = fenced.map_or(text, |inside| inside.trim_start_matches(char::is_alphabetic).trim());
        self.arena.container_in(text)
    }
}

/// `4/5`, `4 out of 5` or `70%`.
fn fraction(text: &str) -> Option<WrittenRating<'static>> {
    let (score, out_of) = match text.strip_suffix('%') {
        Some(score) => (score, 100),
        None => {
            let (score, out_of) = text.split_once('/').or_else(|| text.split_once(" out of "))?;
            (score, out_of.trim().parse().ok()?)
        }
    };
    let score = FieldValue::Text(score.trim()).number().filter(|score| (0.0..=f64::from(out_of)).contains(score))?;
    Some(WrittenRating { word: None, score: Some(score), out_of: Some(out_of) })
}

/// The text without one layer of emphasis, quotes or brackets, a caption, or the full stop after a short answer.
fn unwrapped(text: &str) -> Option<&str> {
    let between = |(open, close): &(&str, &str)| {
        let inner = text.strip_prefix(open)?.strip_suffix(close)?;
        // In `*a* or *b*`, the marks at the two ends are not a pair.
        Some(inner).filter(|inner| !inner.trim_matches(['[', ']']).contains(close))
    };
    let captioned = || {
        let (caption, rest) = text.split_once(':')?;
        let caption = caption.trim_matches(['*', ' ']);
        let rest = rest.strip_prefix("** ").unwrap_or(rest);
        CAPTIONS.iter().any(|known| caption.eq_ignore_ascii_case(known)).then_some(rest)
    };
    let before_full_stop = || {
        // A spreadsheet's errors, such as `#DIV/0!`, keep their mark.
        let rest = text.strip_suffix(['.', '!']).filter(|rest| !rest.starts_with('#'))?;
        // The last dot of `U.S.` belongs to the label, and that of `4.5.` does not.
        let is_abbreviation = rest.contains('.') && !rest.contains(|letter: char| letter.is_ascii_digit());
        (!is_abbreviation && rest.split_whitespace().nth(3).is_none()).then_some(rest)
    };
    WRAPPERS.iter().find_map(between).or_else(captioned).or_else(before_full_stop).map(str::trim)
}

/// What stands in `[[…]]`, as MT-Bench's prompts ask for it, unless the text has two different such ratings.
fn double_bracketed(text: &str) -> Option<&str> {
    let mut ratings = text.split("[[").skip(1).filter_map(|rest| Some(rest.split_once("]]")?.0.trim()));
    let first = ratings.next()?;
    ratings.all(|other| other == first).then_some(first)
}

/// Whether the text is too long for a usual label. Several labels that were joined into a set, as `a + b + c`, are judged one by one.
pub fn is_phrase(word: &str) -> bool {
    word.split(" + ")
        .any(|part| part.split_whitespace().nth(PHRASE_WORDS - 1).is_some() || part.width() >= PHRASE_WIDTH)
}

/// Whether the word probably means `pass` or `fail`. A rating is never read by this alone, since `ok` may lie between `good` and `bad`.
pub fn likely_verdict(word: &str) -> Option<&'static str> {
    match fold_label(word).as_str() {
        "pass" | "y" | "t" | "ok" | "okay" | "good" | "correct" | "accept" | "accepted" | "approved" | "✓" | "✅" => {
            Some("pass")
        }
        "fail" | "n" | "f" | "bad" | "wrong" | "incorrect" | "reject" | "rejected" | "✗" | "❌" => Some("fail"),
        _ => None,
    }
}

/// Whether a person's mark beside a rating says that they agree with it. `None` if it says neither.
pub fn agreement_mark(mark: &str) -> Option<bool> {
    match fold(mark).as_str() {
        "agree" | "agreed" | "agrees" | "1" => Some(true),
        "disagree" | "disagreed" | "disagrees" | "0" => Some(false),
        word => likely_verdict(word).map(|verdict| verdict == "pass"),
    }
}

/// A pairwise label that names the place shown, turned into the label that it would have with the places swapped.
pub fn with_places_swapped(label: &str) -> String {
    const OPPOSITES: [[&str; 2]; 4] = [["a", "b"], ["1", "2"], ["first", "second"], ["left", "right"]];
    let opposite = |word: &str| {
        let [one, other] = OPPOSITES.iter().find(|pair| pair.iter().any(|known| word.eq_ignore_ascii_case(known)))?;
        let opposite = if word.eq_ignore_ascii_case(one) { other } else { one };
        Some(if word.contains(char::is_lowercase) { opposite.to_string() } else { opposite.to_uppercase() })
    };
    // A tie such as `A=B` names both places and prefers neither.
    if label.contains('=') {
        return label.into();
    }
    let pieces = label.split_inclusive(|letter: char| !letter.is_alphanumeric());
    let swap = |piece: &str| {
        let word = piece.trim_end_matches(|letter: char| !letter.is_alphanumeric());
        opposite(word).unwrap_or_else(|| word.into()) + &piece[word.len()..]
    };
    pieces.map(swap).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, toml: &str) -> (Option<String>, Option<f64>) {
        let (declared, arena) = (DeclaredWords::new(&Settings::from_toml(toml).unwrap()), ChunkArena::default());
        let rating = Spellings { declared: &declared, arena: &arena }.read(FieldValue::Text(text));
        (rating.word.map(|word| word.text().into_owned()), rating.score)
    }

    #[test]
    fn a_spelling_with_one_meaning_is_read() {
        let fenced = "```json\n{\"why\": \"[[1]]\", \"score\": 4}\n```";
        for text in
            ["4/5", "4 out of 5", "[[4]]", "Fine. Rating: [[4]]", "**Score:** 4", "**4/5**.", "4.", "４", fenced]
        {
            assert_eq!(read(text, ""), (None, Some(4.0)), "{text}");
        }
        for text in ["Pass.", "**Pass**", "\"Pass\"", "[[Pass]]", "['Pass']", "Verdict: Pass", "{\"label\": \"Pass\"}"]
        {
            assert_eq!(read(text, ""), (Some("Pass".into()), None), "{text}");
        }
        assert_eq!(read("['wrong', 'rude']", "").0.unwrap(), "rude + wrong");
    }

    #[test]
    fn any_other_text_stays_as_it_is() {
        for text in
            ["n/a", "6/5", "U.S.", "[[1]] or [[2]]", "*a* or *b*", "3/4/2026", "{\"note\": 4}", "It is a 4, I think."]
        {
            assert_eq!(read(text, ""), (Some(text.into()), None), "{text}");
        }
        assert_eq!(read("1/2", "[dimensions.x]\nlabels = ['1/2', '1/3']"), (Some("1/2".into()), None));
    }

    #[test]
    fn swapping_places_leaves_a_tie_alone() {
        let swapped = ["a", "model_b", "A>>B", "Response 1", "tie", "A=B", "both bad"].map(with_places_swapped);
        assert_eq!(swapped, ["b", "model_a", "B>>A", "Response 2", "tie", "A=B", "both bad"]);
    }
}
