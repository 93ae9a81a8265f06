//! What the names of raters' columns say: the rater, the dimension, the version, and whose reasons a column has.

use std::collections::BTreeSet;

use super::{
    column::Column,
    hints::{self, Hint, covers, split_version, topic, without, words},
};
use crate::settings::{ColumnSettings, fold};

pub struct Rater<'t> {
    pub column: &'t Column,
    pub is_person: bool,
    pub settings: ColumnSettings,
}

impl Rater<'_> {
    pub fn name(&self) -> &str {
        self.settings.reviewer.as_deref().unwrap_or(&self.column.path)
    }
}

/// The raters, and the reviewers' columns that rate a dimension which no person did. `elsewhere` has the dimensions of
/// the reviews in other inputs.
pub fn raters<'t>(
    people: &[&'t Column],
    reviewers: &[&'t Column],
    elsewhere: &[String],
) -> (Vec<Rater<'t>>, Vec<&'t Column>) {
    let counterparts: Vec<_> =
        reviewers.iter().map(|column| &column.path).chain(elsewhere).map(|it| words(it)).collect();
    let topics = dimensions(people, &counterparts);
    let distinct: BTreeSet<_> = topics.iter().collect();
    let has_several = distinct.len() > 1;
    let rater = |column: &'t Column, is_person: bool, dimension: &[String]| {
        let mut settings = ColumnSettings { votes: column.holds_votes, ..ColumnSettings::default() };
        if has_several && !dimension.is_empty() {
            let is_dimension = |word: &str| covers(dimension, &[word.into()]);
            settings.dimension = Some(dimension.join("_"));
            settings.reviewer = (!settings.votes).then(|| rater_name(&column.path, is_person, is_dimension));
        }
        Rater { column, is_person, settings }
    };
    let mut raters: Vec<_> = people.iter().zip(&topics).map(|(person, topic)| rater(person, true, topic)).collect();

    let dimension_of = |column: &Column| {
        distinct.iter().copied().filter(|topic| covers(&words(&column.path), topic)).max_by_key(|topic| topic.len())
    };
    let who =
        |column: &Column, dimension: &[String]| words(&without(&column.path, |it| covers(dimension, &[it.into()])));
    let known: Vec<_> = reviewers.iter().filter_map(|column| Some(who(column, dimension_of(column)?))).collect();
    let mut unmatched = Vec::new();
    for &column in reviewers {
        // Beside `judge_tone`, `judge_safety` is the same reviewer on another dimension, and `gpt4` is another reviewer.
        let is_known = || known.iter().any(|who| covers(&words(&column.path), who)) && !topic(&column.path).is_empty();
        match dimension_of(column) {
            Some(dimension) => raters.push(rater(column, false, dimension)),
            None if has_several || is_known() => unmatched.push(column),
            None => raters.push(rater(column, false, &[])),
        }
    }
    split_versions(&mut raters[people.len()..]);
    keep_apart(&mut raters);
    (raters, unmatched)
}

/// The words of each person's dimension, which are those that a reviewer's name has too.
fn dimensions(people: &[&Column], counterparts: &[Vec<String>]) -> Vec<Vec<String>> {
    let topics: Vec<_> = people.iter().map(|person| topic(&person.path)).collect();
    let shared_with = |own: &[String], other: &[String]| {
        Vec::from_iter(own.iter().filter(|word| covers(other, std::slice::from_ref(word))).cloned())
    };
    let shared = |own: &Vec<String>| {
        counterparts.iter().map(|other| shared_with(own, other)).max_by_key(Vec::len).unwrap_or_default()
    };
    let with_reviewers: Vec<_> = topics.iter().map(shared).collect();
    if with_reviewers.iter().any(|words| !words.is_empty()) {
        let or_own = |(shared, own): (Vec<_>, Vec<_>)| if shared.is_empty() { own } else { shared };
        // Of `answer_relevance` and `answer_style` a reviewer may rate one, and the two are still not one dimension.
        let is_whole = |shared: &Vec<String>| counterparts.iter().any(|other| covers(shared, &topic(&other.join("_"))));
        let is_part = |shared: &Vec<String>| {
            !is_whole(shared) && with_reviewers.iter().any(|other| other.len() > shared.len() && covers(other, shared))
        };
        let trusted = with_reviewers.iter().map(|shared| if is_part(shared) { Vec::new() } else { shared.clone() });
        return trusted.zip(topics).map(or_own).collect();
    }
    // With no reviewer to go by, a name is a person's unless the column holds votes or several people share its end.
    let ending = |topic: &Vec<String>| Vec::from_iter(topic.last().cloned());
    let is_shared = |own: &Vec<String>| topics.iter().filter(|other| ending(other) == ending(own)).count() > 1;
    match topics.iter().all(is_shared) {
        _ if people.iter().all(|person| person.holds_votes) => topics,
        true if counterparts.is_empty() => topics.iter().map(ending).collect(),
        _ => vec![Vec::new(); people.len()],
    }
}

fn rater_name(column: &str, is_person: bool, is_dropped: impl Fn(&str) -> bool) -> String {
    let is_general = |word: &str| Hint::GENERAL.has(word) && !word.ends_with(|last: char| last.is_ascii_digit());
    let name = without(column, |word| is_dropped(word) || is_general(word));
    match (name.is_empty(), is_person) {
        (false, _) => name,
        (true, true) => "person".into(),
        (true, false) => "judge".into(),
    }
}

/// Makes `judge_v1` and `judge_v2` one reviewer. `deepseek-v3` stays whole unless another version stands beside it.
fn split_versions(reviewers: &mut [Rater]) {
    let stem = |rater: &Rater| rater_name(&split_version(rater.name()).0, false, |_| false);
    let stems: Vec<_> = reviewers.iter().map(|rater| (fold(&stem(rater)), rater.settings.dimension.clone())).collect();
    let versions: Vec<_> = reviewers.iter().map(|rater| split_version(rater.name()).1.map(String::from)).collect();
    for (at, rater) in reviewers.iter_mut().enumerate() {
        let family: Vec<_> = (0..stems.len()).filter(|&other| stems[other] == stems[at]).collect();
        let has_versions = family.iter().any(|&member| versions[member].is_some());
        if has_versions && (family.len() > 1 || stems[at].0 == "judge") {
            rater.settings.reviewer = Some(stem(rater));
            rater.settings.rubric_version.clone_from(&versions[at]);
        }
    }
}

/// Gives their own names back to columns that would be one rater, since one would replace the other.
fn keep_apart(raters: &mut [Rater]) {
    let cell = |it: &Rater| (fold(it.name()), it.settings.dimension.clone(), it.settings.rubric_version.clone());
    let cells: Vec<_> = raters.iter().map(cell).collect();
    for (rater, own) in raters.iter_mut().zip(&cells) {
        if cells.iter().filter(|other| *other == own).count() > 1 || rater.name() == rater.column.path {
            rater.settings.reviewer = None;
        }
    }
}

/// Gives each rater the column of reasons that is most clearly theirs.
pub fn assign_reasons(raters: &mut [Rater], reasons: &[&Column]) {
    let reviewers = raters.iter().filter(|rater| !rater.is_person);
    let is_one_reviewer =
        BTreeSet::from_iter(reviewers.map(|it| (it.name().to_owned(), it.settings.rubric_version.clone()))).len() == 1;
    let owner = |column: &Column| words(&without(&column.path, |it| Hint::REASON.has(it) || Hint::GENERAL.has(it)));
    let is_named_after = |column: &Column, rater: &Column| {
        let owner = owner(column);
        let is_same_version = split_version(&column.path).1.map(fold) == split_version(&rater.path).1.map(fold);
        !owner.is_empty() && covers(&words(&rater.path), &owner) && is_same_version
    };
    let columns: Vec<_> = raters.iter().map(|rater| rater.column).collect();
    for rater in raters {
        let is_of_its_side = |column: &&&Column| {
            let name = &column.path;
            let is_free = !columns.iter().any(|other| is_named_after(column, other));
            let is_general = topic(&without(name, |word| Hint::REASON.has(word))).is_empty();
            let is_by_people =
                !Hint::JUDGE.fits(name) && (Hint::HUMAN.fits(name) || Hint::RATER.fits(name) || Hint::NOTE.fits(name));
            is_free && is_general && is_by_people == rater.is_person && (rater.is_person || is_one_reviewer)
        };
        let own = reasons.iter().filter(|column| is_named_after(column, rater.column));
        let best = own.rev().max_by_key(|column| owner(column).len()).or_else(|| reasons.iter().find(is_of_its_side));
        rater.settings.evidence = best.map(|column| column.path.clone());
    }
}

/// The one of `others` that names the same dimension as `name`, if just one does.
pub fn counterpart<'a>(name: &str, others: &'a [String]) -> Option<&'a String> {
    let own = hints::topic(name);
    let is_same = |other: &&String| {
        let theirs = topic(other);
        fold(other) == fold(name) || (!own.is_empty() && covers(&own, &theirs) && covers(&theirs, &own))
    };
    match Vec::from_iter(others.iter().filter(is_same))[..] {
        [only] => Some(only),
        _ => None,
    }
}
