//! Gold rows, spelt so that the user's own settings read them back.

use std::collections::BTreeMap;

use serde_json::{Map, Value};

use super::question::Subject;
use crate::{
    error::{Error, Result},
    ingest::{DimensionId, ItemId, ProvenanceRule},
    ratings::Ratings,
    report::Role,
    settings::{Field, fold},
};

/// The key that holds the version of the row's format.
pub const FORMAT_KEY: &str = "quis_format";
pub const FORMAT: u32 = 1;

const WRITTEN: [Field; 12] = [
    Field::Item,
    Field::Dimension,
    Field::Label,
    Field::Score,
    Field::Reviewer,
    Field::Source,
    Field::RubricVersion,
    Field::Round,
    Field::ContentHash,
    Field::Sampling,
    Field::Timestamp,
    Field::Retracted,
];

pub struct Form<'a> {
    pub ratings: &'a Ratings,
    pub name: Option<String>,
    /// `None` only under `assume_human`.
    source: Option<String>,
    mapped: BTreeMap<Field, &'a str>,
    keys: BTreeMap<Field, &'a str>,
    /// The gold so far never names its dimension, and would stop being read as the evals' one if a row did.
    omits_dimension: bool,
}

impl<'a> Form<'a> {
    pub fn new(ratings: &'a Ratings, name: Option<&str>, source: Option<&str>) -> Result<Self> {
        let (fields, unnamed) = (&ratings.settings.fields, ratings.rows.unnamed.dimension);
        let mapped: BTreeMap<_, _> =
            fields.all.iter().chain(&fields.gold).map(|(field, path)| (*field, path.as_str())).collect();
        let key = |field: Field| {
            // Either of these two keys takes a word or a number.
            let twin =
                [(Field::Label, Field::Score), (Field::Score, Field::Label)].into_iter().find(|pair| pair.0 == field);
            let own = mapped.get(&field).or_else(|| mapped.get(&twin?.1)).copied();
            let free = || field.candidates().iter().copied().find(|key| mapped.values().all(|path| fold(path) != *key));
            let message = format!("every key for the {} of a gold row is mapped to another field", field.name());
            let fix = format!("Name a key as `{}` under [fields.gold].", field.name());
            own.or_else(free).map(|key| (field, key)).ok_or_else(|| Error::settings(message, fix))
        };
        let keys: BTreeMap<_, _> = WRITTEN.into_iter().map(key).collect::<Result<_>>()?;
        let name_is_source = fold(keys[&Field::Source]) == fold(keys[&Field::Reviewer]);
        let source = human_source(ratings, name.filter(|_| name_is_source).or(source))?;
        let omits_dimension = ratings.row_counts.unnamed_dimension != unnamed
            && ratings.row_counts.row_kinds().any(|(_, row_kind, _)| {
                row_kind.is_human_gold()
                    && row_kind.has_value()
                    && row_kind.dimension.is_none_or(|named| named == unnamed)
            });
        Ok(Self { ratings, name: name.map(|name| name.trim().into()), source, mapped, keys, omits_dimension })
    }

    /// A mapped path is written as one key with dots in it, which is read like the nested form.
    pub fn key(&self, field: Field) -> &'a str {
        self.keys[&field]
    }

    /// A key for something that quis does not read, such that no mapping reads it either.
    pub fn spare_key(&self, name: &str) -> String {
        let mut key = name.to_owned();
        while self
            .ratings
            .settings
            .fields
            .mappings()
            .any(|(_, path)| path.split('.').next().map(fold) == Some(fold(&key)))
        {
            key.push('_');
        }
        key
    }

    /// Whether a row or a worksheet may have this key.
    pub fn writes(&self, key: &str) -> bool {
        let spare = ["content", "criteria", "scale", "note", FORMAT_KEY];
        self.keys.values().any(|own| *own == key) || spare.contains(&key.trim_end_matches('_'))
    }

    /// All of a row but its rating and time. What does not apply is null.
    pub fn heading(&self, item: ItemId, dimension: DimensionId, subject: &Subject) -> [(Field, Value); 8] {
        let (rows, names) = (&self.ratings.rows, &self.ratings.rows.vocabulary);
        [
            (Field::Item, rows.items.name(item).into()),
            (Field::Dimension, (!self.omits_dimension).then(|| &*names.dimensions[dimension]).into()),
            (Field::Reviewer, self.name.as_deref().into()),
            (Field::Source, self.source.as_deref().into()),
            (Field::RubricVersion, subject.version.map(|version| &*names.versions[version]).into()),
            (Field::Round, subject.round.into()),
            (Field::ContentHash, subject.content_hash.as_deref().into()),
            (Field::Sampling, subject.targeted.then_some("targeted").into()),
        ]
    }

    /// One line of JSON. Without a rating it is a retraction.
    pub fn line(&self, heading: [(Field, Value); 8], rating: Option<&Value>, note: &str, time: &str) -> String {
        let answer = match rating {
            Some(rating) => (if rating.is_number() { Field::Score } else { Field::Label }, rating.clone()),
            None => (Field::Retracted, true.into()),
        };
        let mut row = Map::new();
        let fields = heading.into_iter().chain([answer, (Field::Timestamp, time.into())]);
        for (field, value) in fields.filter(|(_, value)| !value.is_null()) {
            row.entry(self.key(field)).or_insert(value);
        }
        if !note.trim().is_empty() {
            row.insert(self.spare_key("note"), note.trim().into());
        }
        let (rows, fields) = (&self.ratings.rows, &self.ratings.settings.fields);
        // A file that holds both sides is split by the evals' key for the source.
        if !self.ratings.settings.ratings.is_empty() {
            let key = fields.evals.get(&Field::Source).or(fields.all.get(&Field::Source));
            row.entry(key.map_or(Field::Source.name(), String::as_str)).or_insert(self.source.as_deref().into());
        }
        // A mapping that waits for the first gold row would block the run, if that row lacked its key.
        for (&field, &path) in &self.mapped {
            let is_awaited = fields.gold.contains_key(&field) && !rows.ever_mapped(Role::Gold, field);
            if is_awaited {
                row.entry(path).or_insert(Value::Null);
            }
        }
        row.insert(FORMAT_KEY.into(), FORMAT.into());
        format!("{}\n", Value::from(row))
    }
}

/// `wanted`, or else `human`, or else the first source that `human_sources` admits.
fn human_source(ratings: &Ratings, wanted: Option<&str>) -> Result<Option<String>> {
    let provenance = &ratings.settings.provenance;
    let rule = ProvenanceRule::new(provenance)?;
    let admitted = || crate::words::list_of(10, &provenance.human_sources);
    if let Some(source) = wanted {
        let fix = format!("Add it to `human_sources` under [provenance], which admits: {}.", admitted());
        let refusal = || Error::usage(format!("the source {source:?} does not mean a person"), fix);
        return rule.is_human(source).then(|| Some(source.to_owned())).ok_or_else(refusal);
    }
    let patterns = provenance.human_sources.iter();
    let literal = patterns.clone().filter(|pattern| !pattern.contains(['*', '?', '[', '{'])).cloned();
    let filled = patterns.map(|pattern| pattern.replace('*', "quis"));
    let in_use = ratings.rows.vocabulary.sources.all().map(|(_, source)| source.to_owned());
    let mut candidates = std::iter::once("human".to_owned())
        .chain(literal)
        .chain(filled.filter(|source| !source.contains(['?', '[', '{'])))
        .chain(in_use);
    match candidates.find(|source| rule.is_human(source)) {
        None if !provenance.assume_human => Err(Error::usage(
            format!("there is no telling which source to write, since `human_sources` admits: {}", admitted()),
            "Pass one that it admits as --source, or add \"human\" to it.",
        )),
        source => Ok(source),
    }
}
