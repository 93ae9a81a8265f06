//! Writes gold rows under the keys that the user's own settings read them back by.

use std::{collections::BTreeMap, sync::Arc};

use serde_json::{Map, Value};

use super::{
    question::{LabelScope, Task},
    request::LabelRequest,
};
use crate::{
    error::{Error, Result},
    ingest::ProvenanceRule,
    ratings::Ratings,
    report::Role,
    settings::{Asked, Field, fold},
};

/// The key that holds the version of the row's format.
pub const FORMAT_KEY: &str = Asked::FORMAT_KEY;

/// The version of the format. Version 2 added what a weighted draw needs, and 3 says how every item was picked and
/// what the person was asked.
pub const FORMAT: u32 = 3;

const WRITTEN: [Field; 13] = [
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
    Field::Draw,
    Field::Timestamp,
    Field::Retracted,
];

/// Spells one person's gold rows.
pub struct GoldRowWriter {
    ratings: Arc<Ratings>,
    labeller: Option<String>,
    /// `None` only under `assume_human`.
    source: Option<String>,
    /// The paths that the settings give for fields of gold rows.
    mapped: BTreeMap<Field, String>,
    keys: BTreeMap<Field, String>,
    /// The gold so far never names its dimension, and would stop being read as the evals' one if a row did.
    omits_dimension: bool,
}

impl GoldRowWriter {
    pub fn new(ratings: Arc<Ratings>, request: &LabelRequest) -> Result<Self> {
        let (fields, unnamed) = (&ratings.settings.fields, ratings.rows.unnamed.dimension);
        let mapped = fields.for_role(Role::Gold).paths;
        let with_key = |field| Ok((field, key_for(field, &mapped)?));
        let keys: BTreeMap<_, _> = WRITTEN.into_iter().map(with_key).collect::<Result<_>>()?;
        let labeller = request.labeller.as_deref().map(|name| name.trim().to_owned());
        let name_is_source = fold(&keys[&Field::Source]) == fold(&keys[&Field::Reviewer]);
        let source =
            human_source(&ratings, labeller.as_deref().filter(|_| name_is_source).or(request.source.as_deref()))?;
        let omits_dimension = ratings.row_counts.unnamed_dimension != unnamed
            && ratings.row_counts.row_kinds().any(|(_, row_kind, _)| {
                row_kind.is_human_gold()
                    && row_kind.has_value()
                    && row_kind.dimension.is_none_or(|named| named == unnamed)
            });
        Ok(Self { ratings, labeller, source, mapped, keys, omits_dimension })
    }

    /// A mapped path is written as one key with dots in it, which is read like the nested form.
    pub fn key(&self, field: Field) -> &str {
        &self.keys[&field]
    }

    /// A key for something that quis does not read, such that no mapping reads it either.
    pub fn spare_key(&self, name: &str) -> String {
        let is_mapped = |key: &str| {
            let mut paths = self.ratings.settings.fields.mappings();
            paths.any(|(_, path)| path.split('.').next().map(fold) == Some(fold(key)))
        };
        let mut key = name.to_owned();
        while is_mapped(&key) {
            key.push('_');
        }
        key
    }

    /// All of a row but its rating and time. What does not apply is null.
    pub fn leading_fields(&self, task: &Task, scope: &LabelScope) -> [(Field, Value); 9] {
        let (question, names) = (&task.question, &self.ratings.rows.vocabulary);
        [
            (Field::Item, question.item.as_str().into()),
            (Field::Dimension, (!self.omits_dimension).then_some(question.dimension.as_str()).into()),
            (Field::Reviewer, self.labeller.as_deref().into()),
            (Field::Source, self.source.as_deref().into()),
            (Field::RubricVersion, scope.version.map(|version| &*names.versions[version]).into()),
            (Field::Round, scope.round.into()),
            (Field::ContentHash, scope.content_hash.as_deref().into()),
            (Field::Sampling, scope.sampling.as_ref().map(ToString::to_string).into()),
            (Field::Draw, question.ticket.as_ref().map(|ticket| ticket.draw.as_str()).into()),
        ]
    }

    /// One line of JSON. Without a rating it is a retraction.
    pub fn line(&self, task: &Task, scope: &LabelScope, rating: Option<&Value>, note: &str, time: &str) -> String {
        let answer = match rating {
            Some(rating) => (if rating.is_number() { Field::Score } else { Field::Label }, rating.clone()),
            None => (Field::Retracted, true.into()),
        };
        let mut row = Map::new();
        let fields = self.leading_fields(task, scope).into_iter().chain([answer, (Field::Timestamp, time.into())]);
        for (field, value) in fields.filter(|(_, value)| !value.is_null()) {
            row.entry(self.key(field)).or_insert(value);
        }
        if let Some(ticket) = &task.question.ticket {
            // quis takes both from the draw. They are written for whoever weighs the labels with another tool.
            row.insert(self.spare_key("ticket"), ticket.number.into());
            row.insert(self.spare_key("odds"), self.ratings.draws.last().and_then(|draw| draw.odds(task.item)).into());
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
        // Write null under each `[fields.gold]` key that no gold row has had yet. Otherwise the next run would be
        // blocked because a mapped field is never present.
        for (&field, path) in &self.mapped {
            let is_awaited = fields.gold.contains_key(&field) && !rows.ever_mapped(Role::Gold, field);
            if is_awaited {
                row.entry(path).or_insert(Value::Null);
            }
        }
        row.extend(scope.asked.text().map(|digest| (Asked::KEY.into(), digest.into())));
        row.insert(FORMAT_KEY.into(), FORMAT.into());
        format!("{}\n", Value::from(row))
    }
}

/// The path that the settings map `field` to, or else the first of its usual keys that no other field is mapped to.
fn key_for(field: Field, mapped: &BTreeMap<Field, String>) -> Result<String> {
    // The key of a label takes a number too, and that of a score takes a word.
    let alternative = match field {
        Field::Label => mapped.get(&Field::Score),
        Field::Score => mapped.get(&Field::Label),
        _ => None,
    };
    let is_free = |key: &&str| mapped.values().all(|path| fold(path) != *key);
    let own = mapped.get(&field).or(alternative).map(String::as_str);
    let key = own.or_else(|| field.candidates().iter().copied().find(is_free));
    key.map(String::from).ok_or_else(|| {
        let message = format!("every key for the {} of a gold row is mapped to another field", field.name());
        Error::settings(message, format!("Name a key as `{}` under [fields.gold].", field.name()))
    })
}

/// The source to write: `wanted`, or else `human`, or else the first source that `human_sources` admits.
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
