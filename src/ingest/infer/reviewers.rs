//! Which columns of a sheet are reviewers. The values decide, and spelling and names break ties.

use std::collections::BTreeSet;

use super::{
    column::{Column, verdict},
    hints::{self, Hint},
    table::Table,
};
use crate::settings::Field;

/// On fewer rows than this, two columns may be equal by chance.
const FEWEST_ROWS: usize = 10;

/// The columns on people's scale.
#[derive(Default)]
pub struct OnScale<'t> {
    pub reviewers: Vec<&'t Column>,
    /// Each with the reason why it is no reviewer.
    pub passed_over: Vec<(&'t Column, &'static str)>,
}

/// The columns that `name` stands for: the one of that name, or else the ratings whose names have its words.
pub fn called<'t>(table: &'t Table, name: &str) -> Vec<&'t Column> {
    let sought = hints::words(name);
    // `rater` stands for `rater1` and `rater2`.
    let is_sought =
        |(word, sought): (&String, &String)| word == sought || word.trim_end_matches(char::is_numeric) == sought;
    let has_words = |column: &&Column| {
        let is_rating = column.may_hold_ratings() && !Hint::AGGREGATE.fits(&column.path);
        is_rating
            && !sought.is_empty()
            && hints::words(&column.path).windows(sought.len()).any(|run| run.iter().zip(&sought).all(is_sought))
    };
    let exact =
        table.named(name).filter(|column| !column.values().any(|value| value.is_object() || value[0].is_object()));
    exact.map_or_else(|| table.columns.iter().filter(has_words).collect(), |column| vec![column])
}

/// The columns that people probably filled in. Only the user can say that they did.
pub fn likely_people(table: &Table) -> Vec<&Column> {
    let is_rating = |column: &&Column| column.may_hold_ratings() || column.holds_marks();
    let is_own = |column: &&Column| !Hint::AGGREGATE.fits(&column.path) && !Hint::JUDGE.fits(&column.path);
    let ratings: Vec<_> = table.filled().filter(is_rating).collect();
    let possible: Vec<_> = ratings.iter().copied().filter(is_own).collect();
    let named: Vec<_> = possible.iter().copied().filter(|column| hints::names_person(&column.path)).collect();
    if !named.is_empty() {
        return named;
    }
    let is_beside = |column: &Column, other: &Column| other.path != column.path && other.is_on_scale_of(column);
    let has_reviewer = |column: &&Column| match column.field {
        // A rating under a usual key is the review, unless a column such as `prediction` stands beside it.
        Some(Field::Label | Field::Score) => {
            ratings.iter().any(|it| is_beside(column, it) && Hint::JUDGE.fits(&it.path))
        }
        _ => table.usual_ratings().next().is_none() && ratings.iter().any(|other| is_beside(column, other)),
    };
    let candidates = possible.into_iter().filter(|column| !Hint::MATCH.fits(&column.path)).filter(has_reviewer);
    // People label fewer rows than a model does, and their column is often added last.
    candidates.rev().min_by_key(|column| column.values().count()).into_iter().collect()
}

pub fn on_scale<'t>(table: &'t Table, people: &[&'t Column]) -> OnScale<'t> {
    let fits = |column: &Column, person: &Column| match person.labels().next() {
        Some(_) if !person.holds_marks() || column.holds_marks() => column.is_on_scale_of(person),
        // Marks and a column that is still empty show no scale.
        _ => {
            column.may_hold_ratings()
                || (Hint::JUDGE.fits(&column.path) && column.labels().count() == 2 && !column.is_prose())
        }
    };
    let is_possible = |column: &&Column| {
        let is_person = people.iter().any(|person| person.path == column.path);
        !is_person && column.is_free() && people.iter().any(|person| fits(column, person))
    };
    let possible: Vec<_> = table.filled().filter(is_possible).collect();
    let mut found = OnScale::default();
    for &column in &possible {
        match objection(column, people, &possible) {
            Some(why) => found.passed_over.push((column, why)),
            None => found.reviewers.push(column),
        }
    }
    // A flag is often on the scale by chance. It is taken for a reviewer only if nothing likelier is there.
    if found.reviewers.iter().any(|column| likelihood(column, people) > 0) {
        let unlikely = found.reviewers.extract_if(.., |column| likelihood(column, people) == 0);
        found.passed_over.extend(unlikely.map(|column| (column, "it looks like a flag")));
    }
    found
}

/// Adds the columns that are named like a review, and are on another scale. Where a person would otherwise have no
/// reviewer they are read, so that the run can say how to bring the two scales together.
pub fn add_other_scales<'t>(table: &'t Table, people: &[&'t Column], found: &mut OnScale<'t>) {
    let is_about =
        |column: &Column, person: &Column| hints::covers(&hints::words(&column.path), &hints::topic(&person.path));
    let lacks_reviewer = |person: &&&Column| !found.reviewers.iter().any(|reviewer| is_about(reviewer, person));
    let lacking: Vec<_> = people.iter().filter(lacks_reviewer).collect();
    let has_none = found.reviewers.is_empty();
    let known = people.iter().chain(&found.reviewers).chain(found.passed_over.iter().map(|(column, _)| column));
    let known: Vec<_> = known.map(|column| &column.path).collect();
    let is_review = |column: &&Column| {
        let is_named_so = Hint::JUDGE.fits(&column.path) || hints::names_rating(&column.path);
        let is_other = hints::names_person(&column.path) || Hint::MATCH.fits(&column.path);
        is_named_so && !is_other && column.may_hold_ratings() && !known.contains(&&column.path)
    };
    let others: Vec<_> = table.filled().filter(is_review).collect();
    let is_any_about = others.iter().any(|column| lacking.iter().any(|person| is_about(column, person)));
    for column in others {
        match (has_none && !is_any_about) || lacking.iter().any(|person| is_about(column, person)) {
            true => found.reviewers.push(column),
            false => found.passed_over.push((column, "it is on another scale")),
        }
    }
}

/// How strongly the name and the spelling suggest a reviewer.
fn likelihood(column: &Column, people: &[&Column]) -> u8 {
    let words = hints::words(&column.path);
    let shares_topic = |person: &&Column| hints::topic(&person.path).iter().any(|word| words.contains(word));
    let is_named_so = hints::names_rating(&column.path) || people.iter().any(shares_topic);
    let is_question = words.first().is_some_and(|word| word == "is" || word == "has");
    let is_constant_flag =
        column.labels().count() == 1 && column.is_mostly(|it| matches!(it, "0" | "1" | "true" | "false"));
    let is_spelt_alike = people.iter().any(|person| column.is_spelt_like(person)) && !is_question && !is_constant_flag;
    let names_judge = Hint::JUDGE.fits(&column.path) || hints::split_version(&column.path).1.is_some();
    4 * u8::from(names_judge) + 2 * u8::from(is_spelt_alike) + u8::from(is_named_so)
}

fn objection(column: &Column, people: &[&Column], others: &[&Column]) -> Option<&'static str> {
    let name = &column.path;
    // A word that people's columns have too is the dimension, as `error` is in `human_error` and `judge_error`.
    let theirs: Vec<_> = people.iter().flat_map(|person| hints::topic(&person.path)).collect();
    let own = hints::without(name, |word| theirs.iter().any(|their| their == word));
    let series = |name: &str| {
        let stem = |word: &String| word.trim_end_matches(|last: char| last.is_ascii_digit()).to_owned();
        Vec::from_iter(hints::words(name).iter().map(stem).filter(|word| word.len() > 1))
    };
    let is_in_series = |person: &&Column| series(&person.path) == series(name) && !series(name).is_empty();
    let is_judge = Hint::JUDGE.fits(name);
    let is_likelier = |other: &&&Column| likelihood(other, people) > likelihood(column, people);
    if hints::names_person(name) || (!is_judge && people.iter().any(is_in_series)) {
        Some("it looks like a person's")
    } else if Hint::MEASURE.fits(&own) {
        Some("it looks like a flag or a measure")
    } else if Hint::MATCH.fits(&own) || others.iter().filter(is_likelier).any(|it| says_if_equal(column, it, people)) {
        Some("it says whether the two sides agree")
    } else if !is_judge && (Hint::AGGREGATE.fits(name) || people.iter().any(|person| is_copy(column, person))) {
        Some("it looks as if it was made from people's labels")
    } else {
        None
    }
}

fn meaning(column: &Column, row: usize) -> Option<&str> {
    column.ratings[row].as_deref().map(|rating| verdict(rating).unwrap_or(rating))
}

/// Whether the two have the same rating in too many rows for a reviewer.
pub fn is_copy(column: &Column, person: &Column) -> bool {
    let pairs = (0..column.cells.len()).filter_map(|row| meaning(column, row).zip(meaning(person, row)));
    pairs.clone().count() >= 3 * FEWEST_ROWS && pairs.into_iter().all(|(one, other)| one == other)
}

/// Whether `column` is true exactly where `reviewer` and a person agree, or exactly where they do not.
fn says_if_equal(column: &Column, reviewer: &Column, people: &[&Column]) -> bool {
    let follows = |person: &&Column| {
        let outcome = |row| Some((meaning(reviewer, row)? == meaning(person, row)?, meaning(column, row)?));
        let outcomes: Vec<_> = (0..column.cells.len()).filter_map(outcome).collect();
        let forms = BTreeSet::from_iter(outcomes.iter().map(|(is_equal, said)| *is_equal == (*said == "pass")));
        outcomes.len() >= FEWEST_ROWS && forms.len() == 1
    };
    column.holds_verdicts() && reviewer.labels().count() > 1 && people.iter().any(follows)
}
