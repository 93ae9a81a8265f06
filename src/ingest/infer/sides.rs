//! Which sides an input holds, and in which columns.

use std::collections::BTreeSet;

use super::{
    Kind, NAMES_SHOWN,
    column::Column,
    hints::{self, Hint},
    log, reviewers,
    sheet::Sheet,
    surveyed::Surveyed,
    table::Table,
};
use crate::{
    error::Result,
    report::Role,
    settings::{Field, Mapping, RATING_FIELDS, Settings},
    words::{list_of, shell_word},
};

/// One side's rows in one input.
pub struct Side<'t> {
    /// The position of the input.
    pub input: usize,
    pub role: Role,
    pub table: &'t Table,
    pub mapping: Mapping,
    pub ratings: Vec<&'t Column>,
    pub dimensions: Vec<String>,
    pub is_of_sheet: bool,
}

/// The first table of each side among the other inputs.
pub struct Others<'t> {
    pub reviews: Option<&'t Table>,
    pub gold: Option<&'t Table>,
}

/// The input as a sheet, if it has a column for each rater.
pub fn as_sheet<'t>(
    input: &'t Surveyed,
    kind: Kind,
    others: &Others,
    settings: &Settings,
) -> Result<Option<Sheet<'t>>> {
    let Some(table) = input.table(kind == Kind::Gold).filter(|_| !input.is_export) else { return Ok(None) };
    let dimensions_in = |table, is_gold| log::dimensions(table, &log::mapping(table, is_gold, None));
    let elsewhere = others.reviews.map(|reviews| dimensions_in(reviews, false));
    if input.is_sheet {
        let mut people: Vec<_> = settings.human_columns.iter().filter_map(|name| table.named(name)).collect();
        if settings.human_columns.is_empty() && others.gold.is_none_or(|gold| std::ptr::eq(gold, table)) {
            people = reviewers::likely_people(table);
            people.retain(|person| !settings.judge_columns.iter().any(|name| person.is(name)));
        }
        return Sheet::of(table, &people, elsewhere.as_deref(), settings).map(Some);
    }
    let is_mapped = |role| RATING_FIELDS.iter().any(|&field| settings.fields.for_role(role).maps(field));
    let has_sources = table.usual(Field::Source).is_some_and(|column| column.distinct().contains("human"));
    let is_sorted = has_sources || settings.fields.all.contains_key(&Field::Source) || input.tables.len() > 1;
    if kind == Kind::Items || is_sorted || is_mapped(Role::Evals) || is_mapped(Role::Gold) {
        return Ok(None);
    }
    let is_alone = others.gold.is_none() && others.reviews.is_none();
    let people = if is_alone { reviewers::likely_people(table) } else { Vec::new() };
    if !people.is_empty() {
        let sheet = Sheet::of(table, &people, None, settings)?;
        if sheet.side(false).count() > 0 {
            return Ok(Some(sheet));
        }
    }
    // Several columns are several raters if they are about one thing, and otherwise several dimensions.
    let is_gold = kind == Kind::Gold;
    let other = if is_gold { others.reviews } else { others.gold };
    let columns = log::unusual_ratings(table, is_gold, other);
    let theirs = other.map(|other| dimensions_in(other, !is_gold)).unwrap_or_default();
    let names_rater = |it: &&Column| [Hint::HUMAN, Hint::JUDGE, Hint::RATER].iter().any(|hint| hint.fits(&it.path));
    let long_words = |it: &&Column| Vec::from_iter(hints::topic(&it.path).into_iter().filter(|word| word.len() > 4));
    let is_one_topic = BTreeSet::from_iter(columns.iter().map(long_words)).len() == 1;
    let are_raters = columns.len() > 1 && theirs.len() < 2 && is_one_topic && columns.iter().all(names_rater);
    if !are_raters || table.usual_ratings().next().is_some() {
        return Ok(None);
    }
    if is_gold || columns.iter().all(|column| !Hint::JUDGE.fits(&column.path)) {
        return Sheet::of(table, &columns, Some(&theirs), settings).map(Some);
    }
    let judge_columns = columns.iter().map(|column| column.path.clone()).collect();
    Sheet::of(table, &[], None, &Settings { judge_columns, ..settings.clone() }).map(Some)
}

/// The input as a sheet with no people, if it has a column that is a reviewer's in one of `sheets`.
pub fn as_more_of<'s, 't: 's>(
    input: &'t Surveyed,
    kind: Kind,
    sheets: impl Iterator<Item = &'s Sheet<'t>>,
    settings: &Settings,
) -> Result<Option<Sheet<'t>>> {
    let may_be_more = kind == Kind::Evals && !input.is_sheet && !input.is_export;
    let Some(table) = input.table(false).filter(|table| may_be_more && table.usual_ratings().next().is_none()) else {
        return Ok(None);
    };
    let reviewers = sheets.flat_map(|sheet| sheet.side(false)).map(|rater| rater.column.path.clone());
    let judge_columns = Vec::from_iter(BTreeSet::from_iter(reviewers.filter(|name| table.named(name).is_some())));
    if judge_columns.is_empty() {
        return Ok(None);
    }
    Sheet::of(table, &[], None, &Settings { judge_columns, ..settings.clone() }).map(Some)
}

pub fn of_sheet<'t>(input: usize, sheet: &Sheet<'t>) -> Vec<Side<'t>> {
    let side = |role| {
        let of_people = role == Role::Gold;
        let dimensions = sheet.side(of_people).filter_map(|rater| rater.settings.dimension.clone());
        let dimensions = Vec::from_iter(BTreeSet::from_iter(dimensions));
        let mut mapping = sheet.mapping.clone();
        if of_people {
            mapping.extract = None;
            mapping.paths.retain(|field, _| !matches!(field, Field::Content | Field::RubricVersion));
            mapping.lists.remove(&Field::Content);
        }
        let side = Side {
            input,
            role,
            table: sheet.table,
            mapping,
            ratings: sheet.ratings(of_people),
            dimensions,
            is_of_sheet: true,
        };
        sheet.side(of_people).next().map(|_| side)
    };
    [Role::Evals, Role::Gold].into_iter().filter_map(side).collect()
}

pub fn of_log<'t>(at: usize, input: &'t Surveyed, kind: Kind, others: &Others) -> Vec<Side<'t>> {
    let roles = match kind {
        Kind::Evals => &[Role::Evals][..],
        Kind::Gold => &[Role::Gold],
        Kind::Ratings => &[Role::Evals, Role::Gold],
        Kind::Items => &[Role::Items],
    };
    let side = |&role: &Role| {
        let table = input.table(role == Role::Gold)?;
        let is_gold = role == Role::Gold && (kind == Kind::Gold || input.tables.len() > 1);
        let mut mapping = log::mapping(table, is_gold, if is_gold { others.reviews } else { others.gold });
        if role != Role::Gold {
            let mapped: Vec<_> = mapping.all_paths().map(|(_, path)| path.to_owned()).collect();
            mapping.name_content(
                table.filled().filter(|it| it.field == Some(Field::Content) || !mapped.contains(&it.path)),
            );
        }
        if role == Role::Items {
            mapping.paths.retain(|field, _| !RATING_FIELDS.contains(field));
            mapping.lists.remove(&Field::Scores);
            mapping.extract = None;
        }
        if input.is_export {
            mapping = Mapping::default();
        }
        // The ratings in prose are known only once they have been extracted.
        let ratings = if mapping.extract.is_some() { Vec::new() } else { log::rating_columns(table, &mapping) };
        let dimensions = log::dimensions(table, &mapping);
        Some(Side { input: at, role, table, mapping, ratings, dimensions, is_of_sheet: false })
    };
    roles.iter().filter_map(side).collect()
}

/// The fields that are not under their usual keys, and the keys that are not read.
pub fn describe(side: &Side, input: &Surveyed, settings: &Settings) -> impl Iterator<Item = String> {
    let mapping = settings.fields.for_role(side.role);
    let of_field = |&field: &Field| {
        let paths = mapping.all_paths().filter(|it| it.0 == field).map(|it| it.1);
        let paths: Vec<_> = paths.filter(|path| side.table.named(path.trim_end_matches("[]")).is_some()).collect();
        (!paths.is_empty()).then(|| format!("{}: {}", field.name(), list_of(NAMES_SHOWN, paths)))
    };
    let mut lines = Vec::from_iter(side.table.rows.iter().map(|rows| format!("rows: {rows}")));
    lines.extend(Field::ALL.iter().filter_map(of_field));
    lines.extend(mapping.extract.iter().filter(|_| side.mapping.extract.is_some()).map(|it| format!("extract: {it}")));
    let is_unread = |column: &&Column| {
        let is_mapped = mapping.all_paths().any(|(_, path)| column.is(path.trim_end_matches("[]")));
        let is_usual = column.field.is_some_and(|field| column.is_at_top() && !mapping.maps(field));
        !is_mapped && !is_usual && !column.path.starts_with("scores.") && !column.is("note")
    };
    let unread: Vec<_> = side.table.filled().filter(is_unread).map(|column| &column.path).collect();
    let texts = Vec::from_iter(side.table.filled().filter(is_unread).filter(|it| it.is_prose() && !it.holds_reasons()));
    let shows_nothing = !mapping.maps(Field::Content) && side.table.usual(Field::Content).is_none();
    if let [first, ..] = texts[..]
        && side.is_of_sheet
        && side.role == Role::Evals
        && shows_nothing
    {
        let all = list_of(NAMES_SHOWN, texts.iter().map(|column| &column.path));
        let flag = shell_word(&format!("fields.content={}", first.path));
        lines.push(format!("not shown with the items: {all}. To show one, pass --set {flag}"));
    }
    if !unread.is_empty() && !side.is_of_sheet && !input.is_export {
        lines.push(format!("not read: {}", list_of(NAMES_SHOWN, unread)));
    }
    lines.into_iter()
}
