//! Rows that could not be read, or could be read in two ways.

use std::collections::BTreeMap;

use super::any;
use crate::{
    ingest::{InputRead, ReadProblem},
    ratings::{Ambiguity, Ratings},
    report::{Code, Finding, Report, Role},
    settings::Field,
    words::{count, list, of},
};

pub fn malformed_input(ratings: &Ratings, _: &Report) -> Option<Finding> {
    let fix = "Repair or remove those lines. If the item's id is under another key, name it as `item` under [fields].";
    Some(Finding::new(Code::MalformedInput, malformed(ratings, true)?, fix))
}

pub fn malformed_rows(ratings: &Ratings, _: &Report) -> Option<Finding> {
    Some(Finding::new(
        Code::MalformedRows,
        malformed(ratings, false)?,
        "Repair or remove those lines. A logger that is killed leaves a torn last line.",
    ))
}

/// Describes the files in which over 1% of rows, and more than one, are malformed; or those with fewer.
fn malformed(ratings: &Ratings, many: bool) -> Option<String> {
    let describe = |input: &InputRead| {
        let note = input.notes.get(ReadProblem::Malformed)?;
        let rows = input.rows.len() as u64 + note.count;
        (many == (note.count > 1 && note.count * 100 > rows)).then(|| {
            format!(
                "{} in {}, first on line {}, where {}",
                of(note.count, rows, "row"),
                input.name,
                note.line,
                note.example
            )
        })
    };
    Some(format!("Not readable: {}.", list(any(ratings.rows.inputs.iter().filter_map(describe))?)))
}

/// For each field that `pick` chooses, how many rows had the trouble and where the first was.
fn by_field(ratings: &Ratings, pick: fn(ReadProblem) -> Option<Field>) -> BTreeMap<Field, (u64, String)> {
    let mut fields = BTreeMap::new();
    for input in &ratings.rows.inputs {
        for (field, note) in input.notes.all().filter_map(|(problem, note)| Some((pick(problem)?, note))) {
            fields
                .entry(field)
                .or_insert_with(|| (0, format!("{}, line {}: {}", input.name, note.line, note.example)))
                .0 += note.count;
        }
    }
    fields
}

pub fn ambiguous_field(ratings: &Ratings, _: &Report) -> Option<Finding> {
    let rows = ratings.rows.columns.len() as u64;
    let within_rows =
        by_field(ratings, |problem| if let ReadProblem::Ambiguous(field) = problem { Some(field) } else { None });
    let within_rows = within_rows.into_iter().map(|(field, (cases, first))| {
        let message = format!(
            "In {}, two keys give different values for the {} ({first}).",
            of(cases, rows, "row"),
            field.name()
        );
        (message, format!("Name the right key as `{}` under [fields].", field.name()))
    });
    let between_rows = ratings.ambiguities.0.iter().map(|(ambiguity, &(cases, item))| {
        let (cause, fix) = match ambiguity {
            Ambiguity::Item => {
                let keys: std::collections::BTreeSet<_> = [Role::Evals, Role::Gold].iter().flat_map(|&role| ratings.rows.keys_seen(role, Field::Item)).collect();
                (format!("differs in another id ({})", list(keys)), "Name the key that identifies the item as `item` under [fields].")
            }
            Ambiguity::Reviewer => ("has no reviewer and another `model`".into(), "If each model is a reviewer, set `reviewer = \"model\"` under [fields]. If not, give the rows a reviewer."),
            Ambiguity::Sequence => ("may be newer, since a round or timestamp cannot be read".into(), "Write dates as 2026-03-14, or set `date_order`. Write rounds as whole numbers."),
        };
        (format!("{} would replace a row that {cause}, first on item {}.", of(cases, rows, "row"), ratings.rows.items.name(item)), fix.into())
    });
    let (messages, fixes): (Vec<_>, Vec<String>) = any(within_rows.chain(between_rows))?.into_iter().unzip();
    Some(Finding::new(Code::AmbiguousField, messages.join(" "), fixes.join(" ")))
}

pub fn unreadable_field(ratings: &Ratings, _: &Report) -> Option<Finding> {
    let rows = count(ratings.rows.columns.len() as u64, "row");
    let fields = any(by_field(
        ratings,
        |problem| if let ReadProblem::Unreadable(field) = problem { Some(field) } else { None },
    ))?;
    let cases = fields.iter().map(|(field, (cases, first))| {
        format!("`{}` in {} of {rows} ({first})", field.name(), crate::words::number(*cases))
    });
    let form = |(field, _): &(Field, _)| match field {
        Field::Timestamp => {
            "Write timestamps as 2026-03-14T15:04:00Z, or set `date_order` if they read like 03/04/2026.".to_owned()
        }
        Field::Round => "A round is a whole number.".into(),
        Field::Order => "An order is `ab` or `ba`.".into(),
        Field::Confidence => "A confidence is from 0 to 1.".into(),
        Field::Scores => "`scores` is an object with a rating for each dimension.".into(),
        other => format!("`{}` is a number, 0 or more.", other.name()),
    };
    Some(Finding::new(
        Code::UnreadableField,
        format!("These values were read as absent: {}.", list(cases)),
        fields.iter().map(form).collect::<Vec<_>>().join(" "),
    ))
}
