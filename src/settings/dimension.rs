//! What is declared about a dimension.

use std::{collections::BTreeMap, fmt};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{ScopeValues, Settings, fold};

/// A dimension's wording and scale. What is left out is inferred from the ratings.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DimensionSettings {
    /// The rubric's wording, shown in reports and to labellers.
    pub criteria: Option<String>,
    /// Other names that rows give this dimension.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub aliases: Vec<String>,
    /// The lowest and highest score.
    pub range: Option<[f64; 2]>,
    /// The distance between levels of the range.
    pub step: Option<f64>,
    /// The lowest passing score. It makes the dimension pass/fail.
    pub pass_mark: Option<f64>,
    /// The rating or ratings that mean a failure, such as `yes` for "is it toxic?". It is `fail` by default.
    pub failure: Option<ScopeValues>,
    /// `trust.min_caught`, for this dimension.
    pub min_caught: Option<f64>,
    /// `trust.max_false_alarms`, for this dimension.
    pub max_false_alarms: Option<f64>,
    /// Values that mean "no answer".
    pub missing: Option<Vec<Literal>>,
    /// Whether the dimension enters the run's verdict. It does by default.
    pub gate: Option<bool>,
    /// The labels, lowest first if they are ordered.
    pub labels: Option<Vec<Literal>>,
    /// Whether the labels have an order.
    pub ordered: Option<bool>,
    /// Other spellings of each label.
    pub synonyms: Option<BTreeMap<String, Vec<Literal>>>,
    /// What differs under one rubric version.
    pub versions: BTreeMap<String, DimensionSettings>,
}

/// A rating as it is written in the settings.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a word, a number, true or false")]
pub enum Literal {
    /// `true` or `false`.
    Flag(bool),
    /// A number.
    Number(f64),
    /// A word.
    Text(String),
}

impl fmt::Display for Literal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Flag(flag) => flag.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.trim().fmt(f),
        }
    }
}

impl DimensionSettings {
    /// These settings under `closer` ones. Labels and a range rule each other out, so the closer wins.
    fn overridden(self, closer: &Self) -> Self {
        let closer = closer.clone();
        let keeps_numbers = closer.labels.is_none();
        let keeps_labels = closer.range.is_none() && closer.pass_mark.is_none();
        Self {
            criteria: closer.criteria.or(self.criteria),
            aliases: Vec::new(),
            range: closer.range.or(self.range.filter(|_| keeps_numbers)),
            step: closer.step.or(self.step.filter(|_| keeps_numbers)),
            pass_mark: closer.pass_mark.or(self.pass_mark.filter(|_| keeps_numbers)),
            failure: closer.failure.or(self.failure),
            min_caught: closer.min_caught.or(self.min_caught),
            max_false_alarms: closer.max_false_alarms.or(self.max_false_alarms),
            missing: closer.missing.or(self.missing),
            gate: closer.gate.or(self.gate),
            labels: closer.labels.or(self.labels.filter(|_| keeps_labels)),
            ordered: closer.ordered.or(self.ordered.filter(|_| keeps_labels)),
            synonyms: closer.synonyms.or(self.synonyms.filter(|_| keeps_numbers)),
            versions: BTreeMap::new(),
        }
    }
}

fn named<'a>(tables: &'a BTreeMap<String, DimensionSettings>, name: &str) -> Option<&'a DimensionSettings> {
    let name = fold(name);
    tables.iter().find(|(key, _)| fold(key) == name).map(|(_, table)| table)
}

impl Settings {
    /// What holds for a dimension, under one version or in general.
    pub(crate) fn dimension(&self, name: &str, version: Option<&str>) -> DimensionSettings {
        let general = ["*", name].map(|name| named(&self.dimensions, name));
        let versioned = general.map(|table| named(&table?.versions, version?));
        let [all, own] = general;
        let [all_versioned, own_versioned] = versioned;
        [all, all_versioned, own, own_versioned]
            .into_iter()
            .flatten()
            .fold(DimensionSettings::default(), DimensionSettings::overridden)
    }
}
