//! One input, with the tables that its first records make.

use std::path::Path;

use super::{
    Input, Kind,
    column::Column,
    hints::{self, Hint},
    reviewers, shapes,
    table::Table,
};
use crate::{
    error::{Error, Result},
    ingest::{
        ProvenanceRule,
        input::{OpenInput, ReadRequest, Source, column_names::usual_field_of},
        survey::{self, InputSample},
    },
    settings::{Field, RATING_FIELDS, Settings},
};

const RECORDS_SAMPLED: usize = 2000;

/// Enough to see which keys an input has.
pub const RECORDS_GLANCED_AT: usize = 200;

pub struct Surveyed {
    pub input: Input,
    /// Each set of rows in its first file. There is none if it is empty, or cannot be looked at.
    pub tables: Vec<Table>,
    pub is_export: bool,
    /// It has a column that the user named as a rater's.
    pub is_sheet: bool,
}

/// Whether the input can be read with no settings, or cannot be looked at.
pub fn is_plain(input: &Input, settings: &Settings) -> bool {
    let Some(source) = input.sources.first().filter(|source| source.can_be_read_again()) else { return true };
    let Ok(opened) = OpenInput::open(source, ReadRequest::new(settings)) else { return true };
    let has_usual_keys = |keys: &mut dyn Iterator<Item = &String>| {
        let in_path = source.path_values.iter().filter_map(|value| usual_field_of(&value.name));
        let fields: Vec<_> = keys.filter_map(|key| usual_field_of(key)).chain(in_path).collect();
        fields.contains(&Field::Item) && RATING_FIELDS.iter().any(|field| fields.contains(field))
    };
    if input.kind == Some(Kind::Items) || opened.is_export() || has_usual_keys(&mut opened.first_keys.iter()) {
        return true;
    }
    // The first reviews may have failed, and so have no key for a rating.
    let records = survey::sample(source, settings, RECORDS_SAMPLED).map(|sample| sample.records).unwrap_or_default();
    records.is_empty() || has_usual_keys(&mut records.iter().filter_map(|it| it.as_object()).flat_map(|it| it.keys()))
}

/// The rows that have one of the raters' columns.
pub fn table_with_raters(sample: &InputSample, names: &[&String]) -> Option<Table> {
    let holds = |table: &Table| names.iter().any(|name| !reviewers::called(table, name).is_empty());
    Table::search(sample, &holds).into_iter().next().filter(|_| !sample.is_export)
}

impl Surveyed {
    pub fn of(input: Input, settings: &Settings) -> Result<Self> {
        let mut surveyed = Self { input, tables: Vec::new(), is_export: false, is_sheet: false };
        let Some(source) = surveyed.input.sources.first().cloned() else { return Ok(surveyed) };
        if source.can_be_read_again() {
            surveyed.look_into(&source, settings).map_err(|error| error.at(&source.name, None))?;
        } else if surveyed.input.kind.is_none() {
            let fix = "Save it to a file, or name it with --evals, --gold or --ratings.";
            return Err(Error::usage("a pipe can be read only once, so quis cannot look at it first", fix)
                .at(source.name, None));
        }
        Ok(surveyed)
    }

    fn look_into(&mut self, source: &Source, settings: &Settings) -> Result<()> {
        let names: Vec<_> = settings.rater_columns().collect();
        // A reader takes the row that has a rater's name for the header, which would hide a table of the wrong shape.
        let unnamed = Settings { human_columns: Vec::new(), judge_columns: Vec::new(), ..settings.clone() };
        let plain = survey::sample(source, &unnamed, RECORDS_SAMPLED);
        if let Some(sample) = plain.as_ref().ok().filter(|it| !it.is_export && self.input.kind != Some(Kind::Items)) {
            shapes::refuse_unreadable(&Table::of_records(sample), &settings.human_columns)?;
        }
        let has_usual_keys = |sample: &InputSample| Table::of_records(sample).usual_ratings().next().is_some();
        let mut sample = match plain {
            Ok(sample)
                if names.is_empty() || has_usual_keys(&sample) || table_with_raters(&sample, &names).is_some() =>
            {
                sample
            }
            _ => survey::sample(source, settings, RECORDS_SAMPLED)?,
        };
        self.is_export = sample.is_export;
        let Some(table) = table_with_raters(&sample, &names) else {
            self.tables = if sample.records.is_empty() { Vec::new() } else { Table::with_ratings(&sample) };
            return Ok(());
        };
        // People may have labelled a few rows of a long log, and their scale shows only in those.
        let people: Vec<_> = settings.human_columns.iter().flat_map(|name| reviewers::called(&table, name)).collect();
        let is_sparse = people.iter().all(|column| column.values().count() < RECORDS_GLANCED_AT);
        if is_sparse && sample.records.len() == RECORDS_SAMPLED && !people.is_empty() {
            let keys: Vec<_> = people.iter().map(|column| column.path.as_str()).collect();
            sample.records.extend(survey::records_with(source, settings, &keys, RECORDS_SAMPLED, RECORDS_GLANCED_AT)?);
            self.tables.extend(table_with_raters(&sample, &names));
        } else {
            self.tables.push(table);
        }
        self.is_sheet = true;
        Ok(())
    }

    pub fn name(&self) -> String {
        let of_source = || self.input.sources.first().map(|source| source.name.clone());
        self.input.place.as_ref().map(|place| place.display().to_string()).or_else(of_source).unwrap_or_default()
    }

    /// The rows of one side. A document may have a list of reviews and a list of people's labels.
    pub fn table(&self, of_people: bool) -> Option<&Table> {
        let is_people_s = |rows: &str| Hint::HUMAN.fits(rows) || rows.contains("annotations");
        let own = self.tables.iter().find(|table| table.rows.as_deref().is_some_and(is_people_s) == of_people);
        own.or(self.tables.first())
    }

    /// Whether the user, its name or its keys say that it is meant as gold. That never makes a row human.
    pub fn seems_gold(&self) -> bool {
        let has_people_s_key = |column: &Column| column.names_raters() && hints::names_person(&column.path);
        let names_people = |table: &Table| table.usual(Field::Source).is_none() && table.filled().any(has_people_s_key);
        let place = self.input.place.as_deref().and_then(Path::file_name).unwrap_or_default();
        let name = place.to_string_lossy().to_lowercase();
        let is_named_so = (Hint::HUMAN.fits(&name) || name.starts_with("label")) && !Hint::JUDGE.fits(&name);
        let by_look = || is_named_so || (!self.tables.is_empty() && self.tables.iter().all(names_people));
        self.input.kind.map_or_else(by_look, |kind| kind == Kind::Gold)
    }

    /// The kind of an input that is no sheet.
    pub fn kind(&self, settings: &Settings) -> Result<Kind> {
        let rule = ProvenanceRule::new(&settings.provenance)?;
        let Some(table) = self.table(false).filter(|_| self.input.kind.is_none() && !self.seems_gold()) else {
            return Ok(self.input.kind.unwrap_or(if self.seems_gold() { Kind::Gold } else { Kind::Evals }));
        };
        let sources = table.usual(Field::Source).map(Column::distinct).unwrap_or_default();
        let people = sources.iter().filter(|source| rule.is_human(source)).count();
        // The first rows may be one side's and the rest the other's.
        let may_go_on = table.length >= RECORDS_SAMPLED || self.input.sources.len() > 1;
        let may_be_mixed = may_go_on && !sources.is_empty() && !settings.provenance.assume_human;
        let has_two_lists = self.table(true).is_some_and(|other| other.rows != table.rows);
        let has_rating = !super::log::rating_columns(table, &super::log::mapping(table, false, None)).is_empty();
        let is_named_items = hints::words(&self.name()).last_chunk().is_some_and(|[stem, _]| stem == "items");
        let has_usual_rating = table.usual_ratings().next().is_some();
        Ok(match people {
            _ if !self.is_export && (!has_rating || (is_named_items && !has_usual_rating)) => Kind::Items,
            _ if has_two_lists || may_be_mixed => Kind::Ratings,
            0 => Kind::Evals,
            _ if people == sources.len()
                && table.usual(Field::Source).is_some_and(|it| it.values().count() == table.length) =>
            {
                Kind::Gold
            }
            _ => Kind::Ratings,
        })
    }
}
