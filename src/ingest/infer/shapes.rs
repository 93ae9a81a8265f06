//! Shapes of table that hold ratings, and that quis does not read.

use std::collections::BTreeSet;

use super::{
    column::{Column, number, verdict},
    hints::{self, Hint},
    table::Table,
};
use crate::{
    error::{Error, Result},
    ingest::spelling::likely_verdict,
    settings::{Field, fold},
    words::list,
};

/// A table with raters in rows has at least this many columns of ratings.
const FEWEST_ITEMS: usize = 8;

/// Fails with a message that names the shape, if the table has one of them. `people` are the names that the user gave.
pub fn refuse_unreadable(table: &Table, people: &[String]) -> Result<()> {
    let is_named = people.iter().any(|name| table.named(name).is_some());
    let refusal = match is_named {
        true => vote_counts(table, people),
        false => raters_in_rows(table, people).or_else(|| no_header(table)).or_else(|| vote_counts(table, people)),
    };
    refusal.map_or(Ok(()), Err)
}

fn raters_in_rows(table: &Table, people: &[String]) -> Option<Error> {
    let (first, others) = table.columns.split_first()?;
    let ratings = others.iter().filter(|column| column.is_numeric() || column.labels().count() <= 5).count();
    let names = first.distinct();
    let are_raters = Hint::RATER.fits(&first.path)
        || people.iter().any(|name| names.contains(&fold(name)))
        || names.iter().any(|name| Hint::HUMAN.fits(name) || Hint::RATER.fits(name));
    let is_transposed = ratings >= FEWEST_ITEMS.max(table.length) && names.len() == table.length && are_raters;
    is_transposed.then(|| {
        Error::unreadable(
            format!("it has raters in rows ({}), and a column for each item", list(&names)),
            "Transpose it, so that each row is an item and each rater has a column.",
        )
    })
}

fn no_header(table: &Table) -> Option<Error> {
    let is_value = |column: &&Column| {
        // A title that is repeated has its position after it.
        let title = fold(column.path.rsplit_once('.').map_or(column.path.as_str(), |(title, _)| title));
        let is_score = number(&title).is_some() && column.is_numeric();
        is_score
            || column.labels().any(|label| label == title)
            || (verdict(&title).is_some() && column.holds_verdicts())
    };
    let values: Vec<_> = table.columns.iter().filter(is_value).map(|column| &column.path).collect();
    (values.len() > 1 && table.usual(Field::Item).is_none()).then(|| {
        Error::unreadable(
            format!("it has no header: its first row holds ratings, such as {}", values[0]),
            "Add a first row that names the columns, such as `id,judge,expert`.",
        )
    })
}

fn vote_counts(table: &Table, people: &[String]) -> Option<Error> {
    let is_count =
        |column: &&Column| column.is_mostly(|count| count.parse::<u32>().is_ok()) && column.field != Some(Field::Item);
    let names_label = |column: &&Column| {
        let words = hints::words(&column.path);
        let counts =
            words.len() == 1 || words.iter().any(|word| ["n", "num", "count", "votes"].contains(&word.as_str()));
        counts && words.iter().any(|word| word == "votes" || (word != "n" && likely_verdict(word).is_some()))
    };
    let numbers: Vec<_> = table.filled().filter(is_count).filter(|it| it.labels().count() > 1).collect();
    let others: Vec<_> = numbers.iter().copied().filter(|column| !Hint::ID.fits(&column.path)).collect();
    let sum = |row: usize| others.iter().filter_map(|it| it.ratings[row].as_ref()?.parse::<u64>().ok()).sum::<u64>();
    // Two scores may mirror each other too, but counts have a 0 wherever people were unanimous.
    let has_zero = others.iter().any(|column| column.labels().any(|count| count == "0"));
    let add_up = has_zero && table.length >= FEWEST_ITEMS && BTreeSet::from_iter((0..table.length).map(sum)).len() == 1;
    let counts: Vec<_> = if add_up { others.clone() } else { numbers.into_iter().filter(names_label).collect() };
    let is_meant = match people {
        [] => table.usual_ratings().all(|rating| counts.iter().any(|count| count.path == rating.path)),
        _ => people.iter().any(|name| counts.iter().any(|column| column.is(name))),
    };
    // Two sides that never agree add up too.
    let has_sides = add_up && counts.iter().any(|column| Hint::JUDGE.fits(&column.path));
    (counts.len() > 1 && is_meant && !has_sides && counts.iter().any(|column| column.top_score().is_some())).then(|| {
        Error::unreadable(
            format!("it has vote counts ({}), and not the votes", list(counts.iter().map(|column| &column.path))),
            "Give each person a column, or write each item's votes as a list, such as [\"pass\", \"pass\", \"fail\"].",
        )
    })
}
