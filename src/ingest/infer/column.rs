//! One column of a sample, and what its values show.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::hints::{self, Hint};
use crate::{
    ingest::{
        chunk::ChunkArena,
        input::column_names::usual_field_of,
        spelling::{DeclaredWords, Spellings, agreement_mark, is_phrase, likely_verdict},
        value::FieldValue,
    },
    settings::{Field, Settings, fold},
};

/// A column with more different words than this holds no labels, unless people's labels are the same words.
const MOST_LABELS: usize = 12;

/// What a person writes who would rather not say.
const UNDECIDED: [&str; 12] =
    ["unsure", "not sure", "uncertain", "unclear", "unknown", "idk", "?", "-", "skip", "skipped", "excluded", "tbd"];

/// What stands for no rating on any scale.
const NO_ANSWER: [&str; 8] = ["n/a", "na", "<na>", "#n/a", "nan", "null", "\\n", "error"];

/// The tops of the usual scales of scores.
const CEILINGS: [f64; 4] = [1.0, 5.0, 10.0, 100.0];

pub struct Column {
    pub path: String,
    /// The field that has the path's last part among its usual keys.
    pub field: Option<Field>,
    /// One for each row of the sample, and `None` where it is blank.
    pub cells: Vec<Option<Value>>,
    /// Each cell as it would be read as a rating, folded.
    pub ratings: Vec<Option<String>>,
    /// Each value is a list of several people's ratings.
    pub holds_votes: bool,
    /// How often each rating occurs.
    tally: BTreeMap<String, usize>,
}

impl Column {
    pub fn new(path: String, cells: Vec<Option<Value>>) -> Self {
        let declared = DeclaredWords::new(&Settings::default());
        let arena = ChunkArena::default();
        let spellings = Spellings { declared: &declared, arena: &arena };
        let lists: Vec<_> = cells.iter().flatten().filter_map(|cell| scalars_in(cell, &arena)).collect();
        // In a set of labels none would occur twice.
        let repeats =
            |list: &Vec<FieldValue>| (1..list.len().min(MOST_LABELS)).any(|at| list[..at].contains(&list[at]));
        let is_named_votes = hints::words(&path).iter().any(|word| word == "votes" || word == "individual");
        let holds_votes = lists.iter().any(|list| is_named_votes || repeats(list));
        let ratings: Vec<_> = cells.iter().map(|cell| rating_in(cell.as_ref()?.into(), spellings)).collect();
        let all: Vec<_> = match holds_votes {
            true => lists.into_iter().flatten().filter_map(|vote| rating_in(vote, spellings)).collect(),
            false => ratings.iter().flatten().cloned().collect(),
        };
        let mut tally = BTreeMap::new();
        all.into_iter().for_each(|rating| *tally.entry(rating).or_default() += 1);
        Self { field: usual_field_of(last_part(&path)), path, cells, ratings, holds_votes, tally }
    }

    /// Whether it is read without a mapping.
    pub fn is_at_top(&self) -> bool {
        !self.path.contains('.')
    }

    pub fn is(&self, name: &str) -> bool {
        fold(&self.path) == fold(name)
    }

    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.cells.iter().flatten()
    }

    pub fn text_at(&self, row: usize) -> Option<String> {
        self.cells[row].as_ref().map(|cell| fold(&FieldValue::from(cell).text()))
    }

    pub fn distinct(&self) -> BTreeSet<String> {
        (0..self.cells.len()).filter_map(|row| self.text_at(row)).collect()
    }

    /// Each rating that it has, other than those of an undecided person.
    pub fn labels(&self) -> impl Iterator<Item = &str> + Clone {
        self.tally.keys().map(String::as_str).filter(|label| !UNDECIDED.contains(label))
    }

    /// The words of an undecided person that it has, each with its count.
    pub fn undecided(&self) -> impl Iterator<Item = (&'static str, usize)> {
        UNDECIDED.into_iter().filter_map(|word| Some((word, *self.tally.get(word)?)))
    }

    /// The share of its ratings for which the test holds, which is 0 if it has none.
    pub fn share(&self, test: impl Fn(&str) -> bool) -> f64 {
        let count = |test: &dyn Fn(&str) -> bool| -> usize {
            self.labels().filter(|label| test(label)).map(|label| self.tally[label]).sum()
        };
        count(&test) as f64 / count(&|_| true).max(1) as f64
    }

    pub fn is_mostly(&self, test: impl Fn(&str) -> bool) -> bool {
        self.share(test) >= 0.8
    }

    pub fn is_numeric(&self) -> bool {
        self.is_mostly(|rating| number(rating).is_some())
    }

    pub fn holds_verdicts(&self) -> bool {
        self.top_score().is_none() && self.is_mostly(|rating| verdict(rating).is_some())
    }

    /// Whether a person agreed or disagreed with a rating here, in so many words or under such a name.
    pub fn holds_marks(&self) -> bool {
        let words = hints::words(&self.path);
        let is_about_judge = words.iter().any(|word| word.starts_with("agree"))
            || (Hint::JUDGE.fits(&self.path)
                && !Hint::HUMAN.fits(&self.path)
                && words.iter().any(|word| word == "correct" || word == "right"));
        self.is_mostly(|mark| mark.contains("agree") && agreement_mark(mark).is_some())
            || (is_about_judge && self.holds_verdicts())
    }

    /// The highest score, if it holds scores other than 0 and 1.
    pub fn top_score(&self) -> Option<f64> {
        let scores = self.labels().filter_map(number);
        let is_binary = scores.clone().all(|score| score == 0.0 || score == 1.0);
        scores.reduce(f64::max).filter(|_| self.is_numeric() && !is_binary)
    }

    /// Whether its values could be ratings on the scale of `other`.
    pub fn is_on_scale_of(&self, other: &Self) -> bool {
        if let Some(top) = other.top_score() {
            let ceiling = CEILINGS.into_iter().find(|&ceiling| top <= ceiling).unwrap_or(top);
            let floor = other.labels().filter_map(number).fold(0.0, f64::min);
            let is_within = |rating: &str| number(rating).is_some_and(|score| (floor..=ceiling).contains(&score));
            return self.is_mostly(is_within) && self.labels().filter_map(number).any(|score| 5.0 * score > ceiling);
        }
        let has_verdicts = other.labels().any(|label| verdict(label).is_some());
        let share = self.share(|label| other.tally.contains_key(label) || (has_verdicts && verdict(label).is_some()));
        share >= if self.is_numeric() { 0.9 } else { 0.5 }
    }

    /// Whether the two write their ratings alike, as `pass` and `true` are not.
    pub fn is_spelt_like(&self, other: &Self) -> bool {
        (self.is_numeric() && other.is_numeric()) || self.labels().any(|label| other.tally.contains_key(label))
    }

    /// Whether most values are sentences, or those of one reviewer are while the others give plain verdicts.
    pub fn is_prose(&self) -> bool {
        let are_verdicts_otherwise = || self.is_mostly(|rating| is_phrase(rating) || verdict(rating).is_some());
        let phrases = self.share(is_phrase);
        phrases > 0.5 || (phrases > 0.1 && are_verdicts_otherwise())
    }

    pub fn holds_reasons(&self) -> bool {
        let is_named_so = Hint::REASON.fits(last_part(&self.path)) || self.field == Some(Field::Evidence);
        is_named_so && !self.is_numeric() && !self.holds_verdicts()
    }

    /// Whether the column says which aspect was rated, as `metric` and `grader.rubric` do.
    pub fn names_dimensions(&self) -> bool {
        let name = last_part(&self.path);
        let is_word = |label: &str| !label.contains(|it: char| it.is_ascii_digit()) && !is_phrase(label);
        let is_rubric = fold(name) == "rubric" && self.labels().count() > 1 && self.labels().all(is_word);
        (Hint::DIMENSION.fits(name) || is_rubric) && !self.is_numeric() && !self.holds_verdicts()
    }

    /// Whether the column says who rated, as `judge_model` and `worker_id` do and `judge_score` does not.
    pub fn names_raters(&self) -> bool {
        let words = hints::words(&self.path);
        match &words[..] {
            [only] => Hint::RATER.has(only) && !self.holds_verdicts() && self.top_score().is_none(),
            [.., verb, by] if by == "by" => Hint::RATED.has(verb),
            [.., last] => Hint::RATER.fits(&self.path) && ["id", "name", "model", "email"].contains(&last.as_str()),
            [] => false,
        }
    }

    /// Whether its name leaves room for a rating.
    pub fn is_free(&self) -> bool {
        let may_be_taken = |field| matches!(field, Field::Label | Field::Score | Field::Reviewer | Field::Status);
        self.field.is_none_or(may_be_taken) && !Hint::ID.fits(&self.path) && !self.holds_reasons()
    }

    /// Whether it looks like a rating on a scale of its own. Without a hint in the name, the values have to be verdicts
    /// or small numbers.
    pub fn may_hold_ratings(&self) -> bool {
        if !self.is_free() || self.field == Some(Field::Status) || Hint::MEASURE.fits(&self.path) {
            return false;
        }
        let says_whose = Hint::HUMAN.fits(&self.path) || Hint::JUDGE.fits(&self.path);
        let is_hinted = (hints::names_rating(&self.path) || says_whose) && !self.names_dimensions();
        let highest = if is_hinted { 100.0 } else { 10.0 };
        let is_small = |rating: &str| number(rating).is_some_and(|score| (-1.0..=highest).contains(&score));
        let has_few_labels = self.labels().count() <= MOST_LABELS && self.is_mostly(|rating| !is_phrase(rating));
        self.is_mostly(|rating| is_small(rating) || verdict(rating).is_some())
            || (is_hinted && has_few_labels && !self.names_raters())
    }
}

fn last_part(path: &str) -> &str {
    path.rsplit('.').next().unwrap_or_default()
}

pub fn number(rating: &str) -> Option<f64> {
    FieldValue::Text(rating).number()
}

/// `pass` or `fail`, for a rating that probably means one.
pub fn verdict(rating: &str) -> Option<&'static str> {
    match rating {
        "0" => Some("fail"),
        "1" => Some("pass"),
        word => likely_verdict(word),
    }
}

/// The elements of a list of plain values, which a table has as text.
fn scalars_in<'a>(cell: &'a Value, arena: &'a ChunkArena) -> Option<Vec<FieldValue<'a>>> {
    let list = cell.as_str().map_or(Some(cell.into()), |text| arena.container_in(text))?;
    let mut elements = Vec::new();
    list.children(|_, element| elements.push(element));
    let is_plain = list.is_container() && !list.is_object() && !elements.iter().any(|it| it.is_container());
    is_plain.then_some(elements)
}

fn rating_in<'a>(value: FieldValue<'a>, spellings: Spellings<'a>) -> Option<String> {
    let rating = spellings.read(value);
    let word = rating.word.map(|word| fold(&word.text()));
    // A column that is not yet known for a rating keeps its decimal commas.
    let score = rating.score.or_else(|| number(&word.as_ref()?.replacen(',', ".", 1)));
    score.map(|score| score.to_string()).or(word.filter(|word| !NO_ANSWER.contains(&word.as_str())))
}
