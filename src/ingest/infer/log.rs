//! The mapping for an input that holds one side's ratings, or whose rows each say whose they are.

use super::{
    column::Column,
    hints::{self, Hint},
    ids, naming, pattern,
    table::Table,
};
use crate::settings::{Field, Mapping, RATING_FIELDS, fold};

/// The fields that are mapped if a nested key has their usual name. A source never is, since that could vouch for it.
fn is_mapped_by_name(field: Field) -> bool {
    !matches!(field, Field::Source | Field::Item) && !RATING_FIELDS.contains(&field)
}

/// `other` is a table of the other side, if there is one.
pub fn mapping(table: &Table, is_gold: bool, other: Option<&Table>) -> Mapping {
    let mut mapping = Mapping { rows: table.rows.clone(), ..Mapping::default() };
    let id = ids::likely(table).filter(|_| table.usual(Field::Item).is_none());
    mapping.paths.extend(id.map(|column| (Field::Item, column.path.clone())));
    for field in Field::ALL.iter().copied().filter(|&field| is_mapped_by_name(field)) {
        let column = match Vec::from_iter(table.with_field(field))[..] {
            [only] => Some(only).filter(|only| !only.is_at_top() && (field == Field::Reviewer || !only.names_raters())),
            [] => by_name(table, field),
            _ => None,
        };
        mapping.paths.extend(column.map(|column| (field, column.path.clone())));
    }
    // Beside `grader.name`, `bot.model` is the model that did the work.
    let owner = |field| Some(mapping.paths.get(&field)?.rsplit_once('.')?.0.to_owned());
    let owners = owner(Field::Reviewer).zip(owner(Field::Model));
    if owners.is_some_and(|(one, other)| one != other && Hint::RATER.fits(&one)) {
        mapping.paths.remove(&Field::Model);
    }
    // A `model` that people's rows do not have is no part of the item, so it is the reviewer.
    let models = table.usual(Field::Model).filter(|column| !is_gold && column.distinct().len() > 1);
    let is_unnamed = mapping.column(table, Field::Reviewer).is_none();
    if let Some(column) = models.filter(|_| is_unnamed && other.is_some_and(|it| it.usual(Field::Model).is_none())) {
        mapping.paths.insert(Field::Reviewer, column.path.clone());
    }
    map_ratings(&mut mapping, table, is_gold, other);
    mapping
}

/// The column whose name suggests a field that no usual key holds.
fn by_name(table: &Table, field: Field) -> Option<&Column> {
    let mut free = table.filled().filter(|column| column.field.is_none());
    match field {
        Field::Reviewer => table.filled().find(|column| column.names_raters()),
        Field::Dimension => free.find(|column| column.names_dimensions() && !column.is_prose()),
        Field::Confidence => free.find(|column| Hint::CERTAINTY.fits(&column.path)),
        Field::Evidence => free.find(|column| column.holds_reasons() && !column.is("note")),
        Field::Error => free.find(|it| matches!(&hints::words(&it.path)[..], [.., last] if last == "err" || last == "exception")),
        Field::RubricVersion => free.find(|column| {
            matches!(&hints::words(&column.path)[..], [.., what, last] if last == "version" && (what == "prompt" || what == "rubric"))
        }),
        _ => None,
    }
}

/// The columns that may be the table's ratings, if it has none under a usual key.
pub fn unusual_ratings<'t>(table: &'t Table, is_gold: bool, other: Option<&Table>) -> Vec<&'t Column> {
    let mut found: Vec<_> = table.filled().filter(|it| it.may_hold_ratings() && !Hint::MATCH.fits(&it.path)).collect();
    let theirs = other.map(|other| dimensions(other, &mapping(other, !is_gold, None))).unwrap_or_default();
    let their_ratings = other.map(|other| rating_columns(other, &mapping(other, !is_gold, None))).unwrap_or_default();
    let is_general = |it: &Column| hints::topic(&it.path).iter().all(|word| word == "final" || word == "overall");
    // Each test narrows the columns down, unless it would leave none.
    let tests: [&dyn Fn(&Column) -> bool; 5] = [
        &|column| hints::names_person(&column.path) == is_gold,
        &|column| !Hint::AGGREGATE.fits(&column.path),
        &|column| naming::counterpart(&column.path, &theirs).is_some(),
        &|column| their_ratings.iter().any(|their| column.is_on_scale_of(their)),
        &|column| theirs.len() < 2 && is_general(column) && hints::names_rating(&column.path),
    ];
    for test in tests {
        if found.iter().any(|column| test(column)) {
            found.retain(|column| test(column));
        }
    }
    found
}

/// Maps the rating: to the usual columns if there are any, or else to the unusual ones, or else to prose.
fn map_ratings(mapping: &mut Mapping, table: &Table, is_gold: bool, other: Option<&Table>) {
    let usual: Vec<_> = table.usual_ratings().filter(|column| column.is_at_top()).collect();
    let in_prose =
        |it: &&Column| it.field != Some(Field::Evidence) && it.is_prose() && pattern::for_prose(it).is_some();
    let column = match usual[..] {
        [only] if only.field != Some(Field::Scores) && (only.holds_votes || in_prose(&only)) => only,
        [_, ..] => return,
        [] => match unusual_ratings(table, is_gold, other)[..] {
            [] if let Some(last) = table.filled().filter(in_prose).last() => last,
            [] => return,
            [only] => only,
            ref several => {
                mapping.lists.insert(Field::Scores, several.iter().map(|column| column.path.clone()).collect());
                return;
            }
        },
    };
    let field = column.field.filter(|field| *field == Field::Score).unwrap_or(Field::Label);
    mapping.paths.retain(|_, path| *path != column.path);
    mapping.paths.insert(field, format!("{}{}", column.path, if column.holds_votes { "[]" } else { "" }));
    mapping.extract = column.is_prose().then(|| pattern::for_prose(column)).flatten();
}

/// The columns that ratings are read from.
pub fn rating_columns<'t>(table: &'t Table, mapping: &Mapping) -> Vec<&'t Column> {
    let mapped = mapping.all_paths().filter(|(field, _)| RATING_FIELDS.contains(field));
    let mapped: Vec<_> = mapped.filter_map(|(_, path)| table.named(path.trim_end_matches("[]"))).collect();
    if mapped.is_empty() { table.usual_ratings().filter(|column| column.is_at_top()).collect() } else { mapped }
}

/// The names of the dimensions that are rated, as they are written.
pub fn dimensions(table: &Table, mapping: &Mapping) -> Vec<String> {
    let last_key = |path: &str| path.rsplit('.').next().unwrap_or_default().to_owned();
    let listed = mapping.lists.get(&Field::Scores).into_iter().flatten().map(String::as_str);
    let in_object = table.columns.iter().filter_map(|column| column.path.strip_prefix("scores."));
    let in_rows = mapping.column(table, Field::Dimension).into_iter().flat_map(Column::values);
    let mut names: Vec<_> = listed.chain(in_object).map(last_key).collect();
    names.extend(in_rows.filter_map(|name| name.as_str().map(String::from)));
    names.sort_by_key(|name| fold(name));
    names.dedup_by_key(|name| fold(name));
    names
}

impl Mapping {
    /// The column of `table` that the field is read from.
    pub(super) fn column<'t>(&self, table: &'t Table, field: Field) -> Option<&'t Column> {
        self.paths.get(&field).map_or_else(|| table.usual(field), |path| table.named(path))
    }

    /// Maps what a labeller has to see. Whatever a reviewer or a person wrote is left out, so that labels stay blind.
    pub(super) fn name_content<'t>(&mut self, columns: impl Iterator<Item = &'t Column>) {
        let is_content = |column: &&Column| {
            let name = &hints::without(&column.path, |word| word == "model");
            let others = [Hint::ID, Hint::MEASURE, Hint::JUDGE, Hint::HUMAN, Hint::REASON];
            let is_rating = column.may_hold_ratings() && (column.is_numeric() || column.holds_verdicts());
            let is_version = column.is_mostly(|it| hints::split_version(it).1 == Some(it));
            // A column such as `answer_found` is a remark on the work, and may give the rating away.
            let is_flag = column.labels().count() <= 2
                && !column.is_prose()
                && hints::words(name).last().is_some_and(|last| !Hint::CONTENT.has(last));
            let is_free =
                column.field.is_none_or(|field| field == Field::Content) && !is_rating && !is_version && !is_flag;
            is_free && Hint::CONTENT.fits(name) && !others.iter().any(|hint| hint.fits(name))
        };
        match Vec::from_iter(columns.filter(is_content))[..] {
            [] => {}
            [only] if only.field.is_some() && only.is_at_top() => {}
            [only] => drop(self.paths.insert(Field::Content, only.path.clone())),
            ref several => {
                self.paths.remove(&Field::Content);
                self.lists.insert(Field::Content, several.iter().map(|column| column.path.clone()).collect());
            }
        }
    }
}
