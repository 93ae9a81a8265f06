//! The thresholds and rules that verdicts are held to.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Literal;
use crate::stats::Weights;

/// Which rows are gold.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Provenance {
    /// Values of `source` that mean a person. Globs are allowed.
    pub human_sources: Vec<String>,
    /// Admit gold rows that have no source.
    pub assume_human: bool,
    /// Vouch that a person who only marked `agree` or `disagree` was not swayed by seeing the rating.
    pub assume_blind: bool,
    /// Let gold for one rubric version serve later ones on the same scale.
    pub carry_over: bool,
    /// How the items were picked for labels whose rows do not say: `random`, `by_rating`, `by_rating:REVIEWER` or
    /// `by_label`.
    pub sampling: Option<String>,
}

impl Default for Provenance {
    fn default() -> Self {
        Self {
            human_sources: vec!["human".into()],
            assume_human: false,
            assume_blind: false,
            carry_over: false,
            sampling: None,
        }
    }
}

/// How kappa becomes a verdict.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Rule {
    /// By bounds that allow for looking again as labels arrive.
    // Stored baselines and reports may call it `early`.
    #[default]
    #[serde(alias = "early")]
    Nightly,
    /// By bounds for a single audit.
    Once,
    /// By the point estimate alone.
    Point,
    /// By a test with a proved error rate, on the items of a draw. It needs `quis draw open`.
    Exact,
}

/// What a reviewer has to show.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrustSettings {
    /// How kappa becomes a verdict.
    pub rule: Rule,
    /// The kappa to reach.
    pub min_kappa: f64,
    /// `min_kappa` was written in the settings, even if with its default value.
    #[serde(skip)]
    pub(crate) gives_min_kappa: bool,
    /// The share of the failures that a reviewer has to catch. With `max_false_alarms` it replaces kappa, unless
    /// `min_kappa` is given too. Alone it adds to kappa.
    pub min_caught: Option<f64>,
    /// The share of the good work that a reviewer may flag.
    pub max_false_alarms: Option<f64>,
    /// Vouch that the labelled items which a reviewer rated were chosen without regard to its answers. The others then
    /// do not count against it.
    pub missing_at_random: bool,
    /// The fewest human-labelled items that can decide anything.
    pub min_human: u64,
    /// The share of its items that a reviewer has to answer.
    pub min_answered: f64,
    /// The share of its gold items that a reviewer has to have a row for.
    pub min_coverage: f64,
    /// The share of the labelled items that is held out. The verdict rests on those alone, and quis never shows which of
    /// them a reviewer got wrong.
    pub holdout: f64,
    /// The field that has your own split into `train`, `dev` and `test`. Its test items are then the holdout. An empty
    /// name turns this off.
    pub split: String,
    /// How far a reviewer's recent ratings may move from those of the labelled period before the labels no longer speak
    /// for it: a share of the items for labels, and of the range for scores. At 1 they may move freely.
    pub max_shift: f64,
    /// How old a label may be and still earn a PASS, such as `90d`. A label without a timestamp counts as too old.
    pub max_label_age: Option<String>,
    /// The weights of kappa on ordered scales.
    pub weights: Weights,
    /// Reviewers that have to have run.
    pub required: Vec<String>,
    /// Reviewers that are reported but stay out of the run's verdict.
    pub retired: Vec<String>,
    /// For a reviewer that is meant to rate only some of the items, the values that those items have in each field, as
    /// in `scope.a11y = { area = "frontend" }`. A label on any other item does not count against the reviewer.
    pub scope: BTreeMap<String, BTreeMap<String, ScopeValues>>,
}

/// The values of one field that are in a reviewer's scope.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a value, or a list of values")]
pub enum ScopeValues {
    /// One value.
    One(Literal),
    /// Any of these values.
    Several(Vec<Literal>),
}

impl ScopeValues {
    /// The values, as text.
    pub fn names(&self) -> Vec<String> {
        self.all().iter().map(Literal::to_string).collect()
    }

    pub(crate) fn all(&self) -> &[Literal] {
        match self {
            Self::One(value) => std::slice::from_ref(value),
            Self::Several(values) => values,
        }
    }
}

const DEFAULT_MIN_KAPPA: f64 = 0.6;

impl TrustSettings {
    /// Whether the user asked for a bar on kappa, which then holds beside one on both rates.
    pub(crate) fn has_own_min_kappa(&self) -> bool {
        self.gives_min_kappa || self.min_kappa != DEFAULT_MIN_KAPPA
    }
}

impl Default for TrustSettings {
    fn default() -> Self {
        Self {
            rule: Rule::default(),
            min_kappa: DEFAULT_MIN_KAPPA,
            gives_min_kappa: false,
            min_caught: None,
            max_false_alarms: None,
            missing_at_random: false,
            min_human: 5,
            min_answered: 0.9,
            min_coverage: 0.0,
            holdout: 0.0,
            split: "split".into(),
            max_shift: 0.2,
            max_label_age: None,
            weights: Weights::default(),
            required: Vec::new(),
            retired: Vec::new(),
            scope: BTreeMap::new(),
        }
    }
}

/// The rubric's versions.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Rubric {
    /// Every rubric version, oldest first. A row with any other blocks the run.
    pub versions: Vec<String>,
}

/// What counts as drift.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct DriftSettings {
    /// The shift that matters: a share of the range for scores, and of the items for labels.
    pub margin: f64,
    /// With `to`, compare these two versions instead of each with the one before.
    pub from: Option<String>,
    /// The newer of the two versions.
    pub to: Option<String>,
}

impl Default for DriftSettings {
    fn default() -> Self {
        Self { margin: 0.05, from: None, to: None }
    }
}

/// How the movement in a window of rounds is measured.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Measure {
    /// The variance, divided by one less than the number of rounds.
    #[default]
    SampleVariance,
    /// The variance, divided by the number of rounds.
    PopulationVariance,
    /// The highest score minus the lowest.
    Range,
}

/// What counts as settled.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ConvergenceSettings {
    /// The length of the window.
    pub rounds: usize,
    /// The scored rounds after which an unsettled loop is exhausted.
    pub max_rounds: usize,
    /// How movement is measured.
    pub measure: Measure,
    /// The movement to stay under. By default it follows the scale.
    pub threshold: Option<f64>,
    /// The score to settle at. A loop that converges at a lower mean fails `quis converge`.
    pub target: Option<f64>,
}

impl Default for ConvergenceSettings {
    fn default() -> Self {
        Self { rounds: 3, max_rounds: 8, measure: Measure::default(), threshold: None, target: None }
    }
}

/// How items are drawn for labelling.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct QueueSettings {
    /// Fixes the order of the draw.
    pub seed: u64,
}

/// How the audits judge.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct AuditSettings {
    /// The reviewer's head start in the Alternative Annotator Test: 0.2 against experts, 0.15 against
    /// skilled annotators, 0.1 against a crowd.
    pub epsilon: f64,
}

impl Default for AuditSettings {
    fn default() -> Self {
        Self { epsilon: 0.15 }
    }
}
