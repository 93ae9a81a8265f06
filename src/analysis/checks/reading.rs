//! Rows that could not be read, or could be read in two ways.

use std::collections::BTreeMap;

use super::non_empty;
use crate::{
    analysis::Sections,
    ingest::{InputRead, ReadProblem},
    ratings::{Ambiguity, Ratings},
    report::{Code, Finding, Role},
    settings::{Field, Sampling},
    words::{count, list, number, of},
};

pub fn malformed_input(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    Some(Code::MalformedInput.finding(malformed(ratings, true)?))
}

pub fn malformed_rows(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    Some(Code::MalformedRows.finding(malformed(ratings, false)?))
}

/// Describes the files that have too many malformed rows, or else those that have only a few.
///
/// The limit of 1% holds for each file and for each role's total, since a log may have one file for each review.
fn malformed(ratings: &Ratings, many: bool) -> Option<String> {
    let counts = |input: &InputRead| {
        let malformed = input.notes.get(ReadProblem::Malformed).map_or(0, |note| note.count);
        (malformed, input.rows.len() as u64 + malformed)
    };
    let is_over_limit = |(malformed, rows): (u64, u64)| malformed > 1 && malformed * 100 > rows;
    let (mut totals, mut cases) = (String::new(), Vec::new());
    for (role, name) in [(Role::Evals, "eval row"), (Role::Gold, "gold row"), (Role::Items, "item row")] {
        let inputs = ratings.rows.inputs.iter().filter(|input| input.role.unwrap_or(Role::Evals) == role);
        let total = inputs.clone().map(counts).fold((0, 0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
        let over_in_total_only = is_over_limit(total) && !inputs.clone().map(counts).any(is_over_limit);
        if many && over_in_total_only {
            totals += &format!("{} cannot be read. ", of(total.0, total.1, name));
        }
        for input in inputs.filter(|input| many == (over_in_total_only || is_over_limit(counts(input)))) {
            let Some(note) = input.notes.get(ReadProblem::Malformed) else { continue };
            let share = of(note.count, counts(input).1, "row");
            cases.push(format!("{share} in {}, first on line {}, where {}", input.name, note.line, note.example));
        }
    }
    Some(format!("{totals}Not readable: {}.", list(non_empty(cases)?)))
}

pub fn passed_over(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    const MOST_NAMED: usize = 20;
    let mut kinds = BTreeMap::new();
    for input in &ratings.rows.inputs {
        for (kind, &(cases, line)) in &input.notes.passed_over {
            kinds.entry(kind).or_insert((0, &input.name, line)).0 += cases;
        }
    }
    let kinds = kinds.into_iter().map(|(kind, (cases, file, line))| {
        format!("{kind} ({}, first in {file} on line {line})", crate::words::number(cases))
    });
    let files = ratings.rows.inputs.iter().flat_map(|input| input.notes.files_passed_over.iter().cloned());
    let names = crate::words::list_of(MOST_NAMED, non_empty(kinds.chain(files))?);
    Some(Code::PassedOver.finding(format!("Not read as ratings: {names}.")))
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

pub fn ambiguous_field(ratings: &Ratings, _: &Sections) -> Option<Finding> {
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
    let between_rows = ratings.ambiguities.found(&ratings.rows).into_iter().map(|(ambiguity, (cases, item))| {
        let (cause, fix) = match ambiguity {
            Ambiguity::Item => {
                let keys: std::collections::BTreeSet<_> = [Role::Evals, Role::Gold].iter().flat_map(|&role| ratings.rows.keys_seen(role, Field::Item)).collect();
                (format!("differs in another id ({})", list(keys)), "Name the key that identifies the item as `item` under [fields].")
            }
            Ambiguity::Reviewer => ("has no reviewer and another `model`".into(), "If each model is a reviewer, set `reviewer = \"model\"` under [fields]. If not, give the rows a reviewer."),
            Ambiguity::File => ("is in another file, with no reviewer, time or round to tell the two apart".into(), "If each file is a reviewer's, name it in the rows or in the path, as in --evals 'runs/{reviewer}.jsonl'. If one is a later run, give the rows a timestamp."),
            Ambiguity::Sequence => ("may be newer, since a round or timestamp cannot be read".into(), "Write dates as 2026-03-14, or set `date_order`. Write rounds as whole numbers."),
            Ambiguity::Alias => ("differs from it, under another name that `aliases` gives the same dimension".into(), "If the names stand for two reviewers, take one out of `aliases`, or list their columns as `judge_columns`. If one corrects the other, give both the same name."),
            Ambiguity::Unordered(inputs) => {
                let [one, other] = inputs.map(|input| &ratings.rows.inputs[input].name);
                (format!("differs from it in another file ({one} and {other}), with no time to say which is later"), "Put the correction below the row that it corrects, in the same file, or give both a timestamp. If they are by different raters, name each.")
            }
        };
        (format!("{} would replace a row that {cause}, first on item {}.", of(cases, rows, "row"), ratings.rows.items.name(item)), fix.into())
    });
    let (messages, fixes): (Vec<_>, Vec<String>) =
        non_empty(missing_id_parts(ratings).into_iter().chain(within_rows).chain(between_rows))?.into_iter().unzip();
    Some(Finding::new(Code::AmbiguousField, messages.join(" "), fixes.join(" ")))
}

pub fn ratings_replaced(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let sides = [
        (ratings.ambiguities.replaced_reviews, Role::Evals, "review"),
        (ratings.ambiguities.replaced_labels, Role::Gold, "human label"),
    ];
    let cases = sides.into_iter().filter(|(replaced, ..)| replaced.changed > 0).map(|(replaced, role, noun)| {
        let all = ratings.account.total(role, |input| input.counted);
        format!("{} ({} by a different rating)", of(replaced.ratings, all, noun), number(replaced.changed))
    });
    let cases = non_empty(cases)?.join(" and ");
    Some(Code::RatingsReplaced.finding(format!("A later row from the same rater replaced {cases}.")))
}

/// The message and the fix, if both sides repeat ids that other keys tell apart.
fn missing_id_parts(ratings: &Ratings) -> Option<(String, String)> {
    let missing = ratings.rows.missing_id_parts.as_ref()?;
    let message = format!(
        "Both sides repeat {}, such as {:?}, and the repeats differ in {}, which is not read as part of the id.",
        count(missing.items, "id"),
        missing.first_item,
        list(missing.keys[0].iter().map(|key| format!("`{key}`")))
    );
    let [of_evals, of_gold] = [Role::Evals, Role::Gold].map(|role| ratings.rows.id_keys(role));
    let setting = |keys: &[String], table| format!("`item = {keys:?}` under [{table}]");
    let [for_evals, for_gold] = [[&of_evals[..], &missing.keys[0]].concat(), [&of_gold[..], &missing.keys[1]].concat()];
    let settings = if for_evals == for_gold {
        setting(&for_evals, "fields")
    } else {
        format!("{} and {}", setting(&for_evals, "fields.evals"), setting(&for_gold, "fields.gold"))
    };
    let whole = if of_evals.len() == 1 {
        format!(" If they are one item, say so with `item = {of_evals:?}`.")
    } else {
        String::new()
    };
    Some((message, format!("If they are different items, set {settings}.{whole}")))
}

pub fn unreadable_field(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let rows = count(ratings.rows.columns.len() as u64, "row");
    let fields =
        non_empty(by_field(
            ratings,
            |problem| if let ReadProblem::Unreadable(field) = problem { Some(field) } else { None },
        ))?;
    let cases = fields
        .iter()
        .map(|(field, (cases, first))| format!("`{}` in {} of {rows} ({first})", field.name(), number(*cases)));
    let form = |(field, _): &(Field, _)| match field {
        Field::Timestamp => {
            "Write timestamps as 2026-03-14T15:04:00Z, or set `date_order` if they read like 03/04/2026.".to_owned()
        }
        Field::Sampling => format!(
            "A label whose `sampling` is unknown is set aside like a targeted one. Write {}.",
            Sampling::DECLARABLE
        ),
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
