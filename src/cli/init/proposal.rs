//! The mapping that one input seems to need, judged by its own columns.

use std::collections::BTreeSet;

use super::{
    columns::{Column, SampledColumns},
    hints::{Hint, subject},
    pattern,
};
use crate::settings::{Field, Mapping};

#[derive(Default, Clone)]
pub struct Proposal {
    pub mapping: Mapping,
    /// The mapping for people's labels, if the input holds them beside the reviews, in columns or a list of their own.
    pub gold_mapping: Option<Mapping>,
    /// The raters' columns, if it is a wide table.
    pub judge_columns: Vec<String>,
    pub human_columns: Vec<String>,
}

impl Proposal {
    /// `sets` has the columns of each set of rows. `needs_gold` says that no other input seems to hold people's labels.
    pub fn of(sets: &[SampledColumns], is_gold: bool, needs_gold: bool) -> Self {
        let is_people_s = |set: &&SampledColumns| set.rows.as_deref().is_some_and(|rows| Hint::HUMAN.fits(rows));
        let own = sets.iter().find(|set| is_people_s(set) == is_gold).unwrap_or(&sets[0]);
        let mut proposal = Self::of_columns(own, is_gold, needs_gold);
        if let Some(gold) = sets.iter().find(is_people_s).filter(|gold| !is_gold && gold.rows != own.rows) {
            proposal.gold_mapping = Some(Self::of_columns(gold, true, false).mapping);
        }
        proposal
    }

    fn of_columns(columns: &SampledColumns, is_gold: bool, needs_gold: bool) -> Self {
        let mut proposal = Self { mapping: identities(columns), ..Self::default() };
        let is_read =
            |column: &&Column| column.is_at_top() || proposal.mapping.paths.values().any(|path| *path == column.path);
        let usual: Vec<_> = columns.usual_ratings().filter(is_read).collect();
        let (mut of_people, mut others): (Vec<_>, Vec<_>) = columns
            .all
            .iter()
            .filter(|column| column.may_hold_ratings())
            .partition(|column| Hint::HUMAN.fits(&column.path));
        if is_gold {
            let unusual = if of_people.is_empty() { others } else { of_people };
            if usual.is_empty() && unusual.len() > 1 && are_raters(&unusual) {
                proposal.human_columns = paths(&unusual);
            } else {
                map_ratings(&mut proposal.mapping, columns, &usual, &unusual);
            }
            return proposal;
        }
        let has_source = columns.with_field(Field::Source).any(Column::is_at_top);
        let of_judges: Vec<_> = others.iter().copied().filter(|column| Hint::JUDGE.fits(&column.path)).collect();
        // Beside a column such as `prediction`, a plain `label` is the truth.
        let label_is_truth =
            !of_judges.is_empty() && of_people.is_empty() && !usual.is_empty() && !has_source && needs_gold;
        let usual = if label_is_truth { std::mem::replace(&mut of_people, usual) } else { usual };
        of_people.retain(|_| needs_gold && !has_source);
        if !of_judges.is_empty() && (label_is_truth || of_judges.len() > 1 || of_people.len() == 1) {
            others = of_judges;
        }
        let names_reviewer =
            proposal.mapping.maps(Field::Reviewer) || columns.with_field(Field::Reviewer).next().is_some();
        let is_wide = [&others, &of_people].iter().any(|side| side.len() > 1 && are_raters(side));
        if usual.is_empty() && is_wide && !names_reviewer {
            (proposal.judge_columns, proposal.human_columns) = (paths(&others), paths(&of_people));
            return proposal;
        }
        let mut gold =
            Mapping { paths: proposal.mapping.paths.clone(), rows: columns.rows.clone(), ..Mapping::default() };
        map_ratings(&mut proposal.mapping, columns, &usual, &others);
        if !of_people.is_empty() && (!usual.is_empty() || proposal.maps_rating()) {
            // Each side reads only the rating that is mapped for it, so a usual key has to be named too.
            if !proposal.maps_rating() {
                proposal
                    .mapping
                    .paths
                    .extend(usual.iter().filter_map(|column| Some((column.field?, column.path.clone()))));
            }
            gold.paths.retain(|field, _| matches!(field, Field::Item | Field::Dimension));
            map_ratings(&mut gold, columns, &[], &of_people);
            proposal.gold_mapping = Some(gold);
        }
        proposal
    }

    pub fn maps_rating(&self) -> bool {
        self.is_wide() || [Field::Label, Field::Score, Field::Scores].into_iter().any(|field| self.mapping.maps(field))
    }

    pub fn is_wide(&self) -> bool {
        !self.judge_columns.is_empty() || !self.human_columns.is_empty()
    }
}

/// Whether the columns are several raters of one thing, as `expert_1` and `expert_2` are, and not several dimensions.
fn are_raters(columns: &[&Column]) -> bool {
    let names_rater =
        |column: &&Column| [Hint::HUMAN, Hint::JUDGE, Hint::RATER].iter().any(|hint| hint.fits(&column.path));
    // What two raters' names have beside their common subject is a number, a letter or a model's size.
    let stem = |column: &&Column| {
        Vec::from_iter(
            subject(&column.path).split('_').filter(|word| word.len() > 4 && word.chars().all(char::is_alphabetic)),
        )
        .join("_")
    };
    columns.iter().all(names_rater) && BTreeSet::from_iter(columns.iter().map(stem)).len() == 1
}

fn paths(columns: &[&Column]) -> Vec<String> {
    columns.iter().map(|column| column.path.clone()).collect()
}

/// The mapping of all but the rating. A source is never mapped, since that could vouch for it.
fn identities(columns: &SampledColumns) -> Mapping {
    let mut mapping = Mapping { rows: columns.rows.clone(), ..Mapping::default() };
    for &field in Field::ALL.iter().filter(|&&field| field != Field::Source) {
        let column = match Vec::from_iter(columns.with_field(field))[..] {
            [only] => Some(only).filter(|only| !only.is_at_top() && (field == Field::Reviewer || !only.names_raters())),
            [] => by_name(columns, field),
            _ => None,
        };
        mapping.paths.extend(column.map(|column| (field, column.path.clone())));
    }
    // Beside `grader.name`, `bot.model` is the model that did the work.
    let owner = |field| Some(mapping.paths.get(&field)?.rsplit_once('.')?.0.to_owned());
    if owner(Field::Reviewer)
        .zip(owner(Field::Model))
        .is_some_and(|(one, other)| one != other && Hint::RATER.fits(&one))
    {
        mapping.paths.remove(&Field::Model);
    }
    mapping
}

/// The column whose name suggests a field that no usual key holds.
fn by_name(columns: &SampledColumns, field: Field) -> Option<&Column> {
    let mut free =
        columns.all.iter().filter(|column| column.field.is_none() && (field == Field::Error || !column.is_prose()));
    match field {
        Field::Item => {
            free.filter(|column| Hint::ID.fits(&column.path) && !column.names_raters()).rev().max_by_key(|column| {
                let is_of_the_row =
                    ["index", "call", "request"].iter().any(|word| column.path.to_lowercase().contains(word));
                (!is_of_the_row, column.distinct().len())
            })
        }
        Field::Reviewer => columns.all.iter().find(|column| column.names_raters()),
        Field::Dimension => free.find(|column| {
            column.names_dimensions() || (Hint::DIMENSION.fits(&column.path) && !column.may_hold_ratings())
        }),
        Field::Confidence => free.find(|column| Hint::CONFIDENCE.fits(column.own_name())),
        Field::Error => {
            free.find(|column| Hint::ERROR.fits(column.own_name()) && column.values.iter().all(|it| it.is_string()))
        }
        Field::RubricVersion => free.find(|column| Hint::RUBRIC.fits(&column.path) && Hint::VERSION.fits(&column.path)),
        _ => None,
    }
}

/// Maps the rating: to the `usual` columns if there are any, or else to the best of the `unusual` ones, or else to prose.
fn map_ratings(mapping: &mut Mapping, columns: &SampledColumns, usual: &[&Column], unusual: &[&Column]) {
    let hinted: Vec<_> = unusual
        .iter()
        .copied()
        .filter(|column| Hint::RATING.fits(&column.path) && subject_is_general(column))
        .collect();
    let in_prose = |column: &&Column| {
        column.field != Some(Field::Evidence) && column.is_prose() && pattern::for_prose(column).is_some()
    };
    let column = match (usual, unusual, &hinted[..]) {
        ([only], ..) if only.field != Some(Field::Scores) && (only.holds_votes() || only.is_prose()) => only,
        ([_, ..], ..) => return,
        (_, [only], _) | (_, _, [only]) => only,
        (_, [], _) => match columns.all.iter().rfind(in_prose) {
            Some(column) => column,
            None => return,
        },
        _ => return drop(mapping.lists.insert(Field::Scores, paths(unusual))),
    };
    let field = column.field.filter(|field| *field == Field::Score).unwrap_or(Field::Label);
    mapping.paths.retain(|_, path| *path != column.path);
    mapping.paths.insert(field, format!("{}{}", column.path, if column.holds_votes() { "[]" } else { "" }));
    mapping.extract = column.is_prose().then(|| pattern::for_prose(column)).flatten();
}

/// Whether the name says only that this is the rating, as `final_verdict` does and `fluency_score` does not.
fn subject_is_general(column: &Column) -> bool {
    subject(&column.path).split('_').all(|word| {
        word.is_empty()
            || ["final", "overall", "is"].contains(&word)
            || (Hint::RATING.fits(word) && !word.ends_with("ness"))
    })
}
