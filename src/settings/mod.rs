//! Typed settings, checked once. `quis.toml` is a [`Settings`], serialized.

mod asked;
mod check;
mod columns;
mod config;
mod decisions;
mod dimension;
mod extract;
mod fields;
mod format;
mod load;
mod mapping;
mod policy;
mod present;
pub(crate) mod role;
mod sampling;

use std::{collections::BTreeMap, path::PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;

pub(crate) use asked::Asked;
pub use columns::ColumnSettings;
pub use config::Config;
pub use decisions::{CompareSettings, RouteRule, RouteSettings};
pub use dimension::{DimensionSettings, Literal};
pub(crate) use extract::extract_pattern;
pub use fields::Field;
pub use format::{DateOrder, Format};
pub use mapping::{Fields, PairwiseLabels};
pub(crate) use mapping::{Mapping, RATING_FIELDS};
pub use policy::{
    AuditSettings, ConvergenceSettings, DriftSettings, Measure, Provenance, QueueSettings, Rubric, Rule, ScopeValues,
    TrustSettings,
};
pub(crate) use present::{duration_of, parse_present, parse_span};
pub(crate) use sampling::Sampling;

/// Everything that a run can be told.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Settings {
    /// What reviewers said: files, folders, globs, templates such as `runs/{reviewer}.jsonl`, or `-` for standard input.
    pub evals: Vec<PathBuf>,
    /// What people said.
    pub gold: Vec<PathBuf>,
    /// Files that hold both sides, split by `source`.
    pub ratings: Vec<PathBuf>,
    /// Facts about items.
    pub items: Vec<PathBuf>,
    /// The format of the inputs, when it should not be recognised from them.
    pub format: Option<Format>,
    /// The encoding of text inputs that have no byte order mark, such as `windows-1252`. It is UTF-8 by default.
    pub encoding: Option<String>,
    /// The sheet to read from each workbook. It is needed only if several sheets hold ratings.
    pub sheet: Option<String>,
    /// Columns of a wide `ratings` table that hold a person's ratings. Naming one vouches for it.
    pub human_columns: Vec<String>,
    /// Columns of a wide `ratings` table that hold a reviewer's ratings. Without any, they are found by their values.
    pub judge_columns: Vec<String>,
    /// Columns of a wide `ratings` table that are not read, whatever they are called or look like.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub ignored_columns: Vec<String>,
    /// How to read a date such as 03/04/2026.
    pub date_order: Option<DateOrder>,
    /// What the label of a row with an `order` names. By default it names the candidate.
    pub pairwise_labels: Option<PairwiseLabels>,
    /// Values of `status` which mean that the review did not run.
    pub error_statuses: Vec<String>,
    /// The report folder.
    pub out: PathBuf,
    /// The folder that keeps history and the baseline.
    pub state: Option<PathBuf>,
    /// Block a run that has no baseline, so that a lost state folder is not taken for a first run.
    pub require_baseline: bool,
    /// How old the newest eval may be, such as `36h`.
    pub max_age: Option<String>,
    /// The present, in ISO 8601. The command line supplies it when `state`, `max_age` or `trust.max_label_age` needs it.
    pub as_of: Option<String>,
    /// Codes of findings that FAIL the run.
    pub fail_on: Vec<String>,
    /// Up to 8 fields to slice each reviewer's agreement, and the estimates, by. Estimates also take `day`, `week` and `month`.
    pub by: Vec<String>,
    /// Where each field is found in a row.
    pub fields: Fields,
    /// What each rater's column in a wide table holds.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub columns: BTreeMap<String, ColumnSettings>,
    /// Which rows are gold.
    pub provenance: Provenance,
    /// What a reviewer has to show.
    pub trust: TrustSettings,
    /// The rubric's versions.
    pub rubric: Rubric,
    /// Each dimension's scale. `"*"` speaks for all.
    pub dimensions: BTreeMap<String, DimensionSettings>,
    /// What counts as drift.
    pub drift: DriftSettings,
    /// What counts as settled.
    pub convergence: ConvergenceSettings,
    /// How items are drawn for labelling.
    pub queue: QueueSettings,
    /// How the audits judge.
    pub audits: AuditSettings,
    /// What counts as no worse.
    pub compare: CompareSettings,
    /// What may be left to the reviewers.
    pub route: RouteSettings,
}

const ERROR_STATUSES: [&str; 10] =
    ["error", "failed", "timeout", "crashed", "aborted", "cancelled", "blocked", "skipped", "running", "pending"];

impl Default for Settings {
    fn default() -> Self {
        Self {
            evals: Vec::new(),
            gold: Vec::new(),
            ratings: Vec::new(),
            items: Vec::new(),
            format: None,
            encoding: None,
            sheet: None,
            human_columns: Vec::new(),
            judge_columns: Vec::new(),
            ignored_columns: Vec::new(),
            date_order: None,
            pairwise_labels: None,
            error_statuses: ERROR_STATUSES.map(String::from).into(),
            out: "reports/latest".into(),
            state: None,
            require_baseline: false,
            max_age: None,
            as_of: None,
            fail_on: Vec::new(),
            by: Vec::new(),
            fields: Fields::default(),
            columns: BTreeMap::new(),
            provenance: Provenance::default(),
            trust: TrustSettings::default(),
            rubric: Rubric::default(),
            dimensions: BTreeMap::new(),
            drift: DriftSettings::default(),
            convergence: ConvergenceSettings::default(),
            queue: QueueSettings::default(),
            audits: AuditSettings::default(),
            compare: CompareSettings::default(),
            route: RouteSettings::default(),
        }
    }
}

impl Settings {
    /// Adds `field` to `by`, unless it is there.
    pub(crate) fn slice_by(&mut self, field: &str) {
        if !self.by.iter().any(|known| fold(known) == fold(field)) {
            self.by.push(field.into());
        }
    }

    /// These settings, with the fields of the reviewers' scopes after those of `by`, so that they are read too.
    pub(crate) fn with_scope_fields(&self) -> Self {
        let mut settings = self.clone();
        self.trust.scope.values().flat_map(BTreeMap::keys).for_each(|field| settings.slice_by(field));
        settings
    }
}

/// The form in which names and labels are compared: trimmed, without case, and with accents composed.
pub(crate) fn fold(name: &str) -> String {
    let name = name.trim();
    // A column of whole numbers with a gap in it comes back from pandas as floats.
    let whole =
        name.strip_suffix(".0").filter(|digits| !digits.is_empty() && digits.bytes().all(|b| b.is_ascii_digit()));
    let lower = whole.unwrap_or(name).to_lowercase();
    if lower.is_ascii() { lower } else { lower.nfc().collect() }
}

/// Like [`fold`], with every spelling of pass and of fail made one.
pub(crate) fn fold_label(label: &str) -> String {
    let folded = fold(label);
    match folded.as_str() {
        "true" | "yes" | "passed" => "pass".into(),
        "false" | "no" | "failed" => "fail".into(),
        _ => folded,
    }
}
