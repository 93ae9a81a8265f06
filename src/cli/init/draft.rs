//! The settings that say how the files are read, as they take shape.

use std::{collections::BTreeMap, path::PathBuf};

use serde_json::json;

use super::proposal::Proposal;
use crate::{
    analysis::trust::synonyms::Synonyms,
    error::{Error, Result},
    settings::{Field, Mapping, Settings},
};

#[derive(Default, Clone)]
pub struct Draft {
    /// The places, under the setting that names them.
    pub places: BTreeMap<&'static str, Vec<PathBuf>>,
    /// The tables of `[fields]`, by name.
    pub mappings: BTreeMap<&'static str, Mapping>,
    pub judge_columns: Vec<String>,
    /// Naming these vouches for them, so they are only suggested.
    pub human_columns: Vec<String>,
    /// For a dimension of the gold, the reviewers' name for it.
    pub aliases: BTreeMap<String, String>,
    pub synonyms: Synonyms,
    pub labels_as_shown: bool,
}

impl Draft {
    /// From each input's role, place and proposal.
    pub fn of<'a>(inputs: impl IntoIterator<Item = (&'static str, &'a PathBuf, &'a Proposal)>) -> Self {
        let mut draft = Self::default();
        let mut wanted = BTreeMap::<_, Vec<_>>::new();
        for (role, path, proposal) in inputs {
            draft.places.entry(role).or_default().push(path.clone());
            if role == "ratings" {
                wanted.entry("evals").or_default().push(&proposal.mapping);
                wanted.entry("gold").or_default().push(proposal.gold_mapping.as_ref().unwrap_or(&proposal.mapping));
            } else {
                wanted.entry(role).or_default().push(&proposal.mapping);
            }
            draft.judge_columns.extend_from_slice(&proposal.judge_columns);
            draft.human_columns.extend_from_slice(&proposal.human_columns);
        }
        // A mapping holds for every file of its role, so it has to suit them all.
        wanted.retain(|_, mappings| mappings.iter().all(|mapping| mapping == &mappings[0]));
        draft.mappings = wanted.into_iter().map(|(table, mappings)| (table, mappings[0].clone())).collect();
        draft
    }

    /// The settings for a trial, in which every suggestion is taken, so that the two sides can be compared.
    /// `base` says how files are decoded.
    pub fn trial_settings(&self, base: &Settings) -> Result<Settings> {
        let tables =
            self.mappings.iter().map(|(table, mapping)| (*table, serde_json::Value::from_iter(entries(mapping))));
        let aliases = self.aliases.iter().map(|(name, alias)| (name.as_str(), json!({"aliases": [alias]})));
        let synonyms = self.synonyms.setting().map(|_| ("*", json!({"synonyms": self.synonyms.value()})));
        let mut settings = json!({
            "fields": serde_json::Value::from_iter(tables),
            "dimensions": serde_json::Value::from_iter(aliases.chain(synonyms)),
            "judge_columns": self.judge_columns,
            "human_columns": self.human_columns,
            "pairwise_labels": self.labels_as_shown.then_some("as_shown"),
            "encoding": base.encoding,
            "sheet": base.sheet,
        });
        self.places.iter().for_each(|(role, places)| settings[role] = json!(places));
        let mut settings: Settings =
            serde_json::from_value(settings).map_err(|cause| Error::settings(cause, "Report this as a bug."))?;
        let is_wide = !self.judge_columns.is_empty() || !self.human_columns.is_empty();
        settings.provenance.assume_human =
            settings.ratings.is_empty() || (settings.fields.has_column_for_each_side() && !is_wide);
        Ok(settings)
    }

    /// Makes the id of both sides `key` and then `parts`, where `key` is each side's key so far.
    pub fn extend_id(&mut self, keys: [Vec<String>; 2], parts: &[Vec<String>; 2]) {
        for ((table, key), parts) in ["evals", "gold"].into_iter().zip(keys).zip(parts) {
            let mapping = self.mappings.entry(table).or_default();
            mapping.paths.retain(|field, path| *field != Field::Item && !parts.contains(path));
            mapping.lists.insert(Field::Item, [key, parts.clone()].concat());
        }
    }
}

/// The keys and values of a table of `[fields]`.
pub fn entries(mapping: &Mapping) -> Vec<(&'static str, serde_json::Value)> {
    let mut entries = Vec::from_iter(mapping.rows.as_ref().map(|rows| ("rows", json!(rows))));
    for &field in Field::ALL {
        entries.extend(mapping.paths.get(&field).map(|path| (field.name(), json!(path))));
        entries.extend(mapping.lists.get(&field).map(|paths| (field.name(), json!(paths))));
    }
    entries.extend(mapping.extract.as_ref().map(|pattern| ("extract", json!(pattern))));
    entries
}
