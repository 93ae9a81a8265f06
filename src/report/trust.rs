//! One reviewer against the humans.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    BlockedBy, Disagreement, ErrorCounts, Kind, LabelFigures, PassMark, Picking, Proof, Requirement, UnusedLabels,
    Verdict,
};
use crate::{
    codes::Code,
    settings::fold,
    stats::{Estimate, Weights},
    words,
};

/// A reviewer, a dimension and a rubric version.
#[derive(Debug, Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct CellName {
    /// Who rated.
    pub reviewer: String,
    /// What aspect it rated.
    pub dimension: String,
    /// The rubric that it rated by.
    pub rubric_version: String,
}

impl CellName {
    /// The three names, in the form in which they are compared.
    pub(crate) fn folded(&self) -> [String; 3] {
        [&self.reviewer, &self.dimension, &self.rubric_version].map(|name| fold(name))
    }

    /// Whether the two name one cell, in whatever case they are spelt.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        self.folded() == other.folded()
    }

    /// The cell as `quis compare` takes it: `REVIEWER`, or `REVIEWER@VERSION`.
    pub(crate) fn versioned(&self) -> String {
        match self.rubric_version.as_str() {
            "unversioned" => self.reviewer.clone(),
            version => format!("{}@{version}", self.reviewer),
        }
    }
}

/// Leaves out the two default names, which tell a reader nothing.
impl fmt::Display for CellName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.versioned())?;
        if self.dimension == "overall" { Ok(()) } else { write!(f, " · {}", self.dimension) }
    }
}

/// Whether one cell can be trusted, and the figures behind that.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Trust {
    /// The cell.
    #[serde(flatten)]
    pub cell: CellName,
    /// The reviewer has no later version on this dimension.
    pub current: bool,
    /// The cell enters the run's verdict: it is current, gated and not retired.
    pub gated: bool,
    /// The cell's verdict.
    pub verdict: Verdict,
    /// For a BLOCKED cell, whether it only waits for labels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub blocked_by: Option<BlockedBy>,
    /// Why it is not a PASS.
    pub reasons: Vec<Reason>,
    /// What was tried against a PASS. Empty unless the pairs as they were logged would pass.
    #[serde(default)]
    pub challenges: Vec<Challenge>,
    /// The verdict in a few sentences: what the reviewer did, then `why`, and then `next_step`.
    pub explanation: String,
    /// The reason for the verdict, and the labels that it rests on.
    #[serde(default)]
    pub why: String,
    /// What to do about the cell. It is empty for a PASS that waits for nothing, and for a cell that is not in use.
    #[serde(default)]
    pub next_step: String,
    /// The kind of rating.
    pub kind: Kind,
    /// Items that both the reviewer and people rated.
    pub n: u64,
    /// How many of their reviews have left the log, and come from the state.
    #[serde(default)]
    pub remembered: u64,
    /// The other labelled items, and why they were not used.
    #[serde(default)]
    pub unused: UnusedLabels,
    /// How the labelled items are taken to have been picked. Unless it is at random, the figures are weighed to the log.
    #[serde(default)]
    pub sampling: Picking,
    /// The items that the verdict is about, if `trust.scope` limits them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub scope: Option<String>,
    /// What the cell has to show.
    #[serde(default)]
    pub required: Requirement,
    /// Where some ratings mean a failure: of the items that people failed, the share that the reviewer did too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub caught: Option<Estimate>,
    /// Of the items that people did not fail, the share that the reviewer did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub false_alarms: Option<Estimate>,
    /// The labelled items behind those two rates.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub counts: Option<ErrorCounts>,
    /// For a reviewer that gives scores, both rates at each pass mark. Held-out labels have no part in them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pass_marks: Vec<PassMark>,
    /// For a PASS on kappa with no unlabelled log: the least and the most that may fail, as shares of the work.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub holds_for: Option<[f64; 2]>,
    /// What the `n` items are worth as independent ones, when they share groups or come from a weighted draw.
    pub effective_n: Option<f64>,
    /// How many of them a weighted draw served. If any, the counts and shares here weigh each item against its odds.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub drawn: Option<u64>,
    /// Items for which the reviewer has any row.
    pub items: u64,
    /// The share of `items` that have a rating.
    pub answered: f64,
    /// The share of its gold items for which the reviewer has any row. Null without gold.
    pub coverage: Option<f64>,
    /// About how many more labels would decide.
    pub labels_needed: Option<u64>,
    /// Under a bar on rates, about how many more labelled failures would decide, if they are short.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub failures_needed: Option<u64>,
    /// Likewise, how many more labelled good items.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub good_needed: Option<u64>,
    /// What a draw proves. Under the exact rule, the verdict and `kappa` rest on it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub proof: Option<Proof>,
    /// The standing on a later draw that is still undecided.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub next_proof: Option<Proof>,
    /// Kappa is known to lie so near the threshold that more labels are unlikely to decide.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_threshold: bool,
    /// Cohen's kappa, with the bounds that the rule uses.
    pub kappa: Estimate,
    /// The weights of `kappa`.
    pub weights: Weights,
    /// Kappa under each weighting.
    pub kappas: Kappas,
    /// Gwet's AC1. It flatters a reviewer that passes everything, so it never gates.
    pub ac1: Option<f64>,
    /// The share of exact agreement.
    pub accuracy: Estimate,
    /// People in rows, the reviewer in columns.
    pub confusion: Confusion,
    /// Pass/fail: of what people passed, the share that the reviewer passed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tpr: Option<Estimate>,
    /// Pass/fail: of what people failed, the share that the reviewer failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tnr: Option<Estimate>,
    /// Labels and pass/fail: how well the reviewer finds each label.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub per_label: Vec<LabelFigures>,
    /// Scores: errors and correlations. Null on other kinds.
    #[serde(flatten)]
    pub scores: ScoreFigures,
    /// With `trust.holdout`: agreement on the labels that are open to tuning. The other figures are for those held out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
    /// Agreement with gold that was not drawn at random, which never gates.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub targeted: Option<Targeted>,
    /// Pairwise items: the pull of the order shown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub position: Option<Position>,
    /// The pass rate or mean score that people would have given all the judged items.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub corrected: Option<Estimate>,
    /// The UTC day on which the reviewer changed. The figures are for the items since.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub changed_on: Option<String>,
    /// Agreement with people by UTC day. Given only beside `changed_on`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timeline: Vec<Day>,
    /// Where reviewer and people differ, missed failures first. JSON holds the first few. Held-out items are never among them.
    #[serde(serialize_with = "super::first::<{ Trust::DISAGREEMENTS_SHOWN }, _, _>")]
    pub disagreements: Vec<Disagreement>,
    /// How many more disagreements there are under `tables/`.
    pub disagreements_omitted: u64,
}

impl Trust {
    pub(crate) const DISAGREEMENTS_SHOWN: usize = 10;

    /// Whether the figures weigh some labels more than others, so that they differ from the plain counts.
    pub(crate) fn is_weighed(&self) -> bool {
        self.drawn.is_some() || self.sampling != Picking::Random
    }

    /// The labelled items, whether or not they were used.
    pub(crate) fn labelled(&self) -> u64 {
        self.n + self.unused.counts.values().sum::<u64>()
    }

    /// What the reviewer did on the labelled items, in a sentence. It is empty if there are none.
    pub(crate) fn conduct(&self) -> String {
        let Some(accuracy) = self.accuracy.value().map(words::percent) else { return String::new() };
        let items = words::count(self.n, "item");
        let rate = |rate: &Option<Estimate>| rate.as_ref()?.value().map(words::percent).filter(|_| self.is_weighed());
        match (self.counts, self.scores.mae.zip(self.scores.bias)) {
            (Some(counts), _) if let Some((caught, flagged)) = rate(&self.caught).zip(rate(&self.false_alarms)) => {
                format!("It {counts}. Weighed to its log, it catches {caught} and flags {flagged}.")
            }
            (Some(counts), _) => format!("It {counts}."),
            (_, Some((error, bias))) => {
                let side = if bias > 0.0 { ", mostly too high" } else { ", mostly too low" };
                let lean = if bias.abs() > error / 2.0 { side } else { "" };
                format!("On {items}, its score was {} from people's on average{lean}.", words::figure(error))
            }
            _ if self.is_weighed() => format!("Going by {items}, it matches people on about {accuracy} of its log."),
            _ => format!("It matched people on {accuracy} of {items}."),
        }
    }

    /// The cell's standing on the last draw that speaks for it.
    pub(crate) fn latest_proof(&self) -> Option<&Proof> {
        self.next_proof.as_ref().or(self.proof.as_ref())
    }

    /// Whether a challenge showed that its kappa cannot be taken as it is. Labels that were in view still rank versions.
    pub(crate) fn is_unearned(&self) -> bool {
        self.reasons.iter().any(|reason| matches!(reason, Reason::Withheld(code) if *code != Code::TuningUnchecked))
    }
}

/// Why a cell is not a PASS.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Reason {
    /// The two sides do not rate on one scale.
    ScaleMismatch,
    /// Fewer items than `min_human` have both ratings.
    TooFewHuman,
    /// The humans used one category.
    OneClassGold,
    /// It would pass, but answered too few items.
    TooManyErrors,
    /// The bounds lie on both sides of the threshold.
    Inconclusive,
    /// Kappa is under the threshold.
    LowKappa,
    /// It catches fewer of the failures than `min_caught`.
    LowCaught,
    /// It flags more of the good work than `max_false_alarms`.
    ManyFalseAlarms,
    /// The humans used one category, and accuracy is clearly under the threshold.
    LowAccuracy,
    /// The rule is `exact`, and no draw speaks for the cell.
    NoDraw,
    /// Its figures would pass, but a challenge withheld the PASS. In JSON it is the code of that challenge's finding.
    #[serde(untagged)]
    Withheld(Code),
}

/// One way in which a PASS might not have been earned, and what came of looking for it.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Challenge {
    /// The challenge's name for scripts, such as `selective_retries`.
    pub name: String,
    /// Whether the PASS stood.
    pub outcome: ChallengeOutcome,
    /// What was examined and what was found, in a sentence.
    pub explanation: String,
}

/// What a challenge did to a PASS.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ChallengeOutcome {
    /// The evidence was not selected in this way, or the cell passes without the benefit.
    Survived,
    /// The cell passes only with the benefit, so it is BLOCKED.
    Withheld,
    /// The data holds nothing for the challenge to examine.
    #[default]
    NotApplicable,
}

/// Agreement with people on the labels that are not held out. It never gates, since a reviewer may be tuned to them.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Tuning {
    /// Labelled items that are open to tuning.
    pub n: u64,
    /// Cohen's kappa on them.
    pub kappa: Estimate,
}

/// Kappa under each weighting. The weighted ones are null on three or more unordered labels.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Kappas {
    /// Every disagreement counts in full.
    pub unweighted: Option<f64>,
    /// By distance.
    pub linear: Option<f64>,
    /// By squared distance.
    pub quadratic: Option<f64>,
}

/// A square table of items. Counts are fractions where ratings tie.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Confusion {
    /// The levels, lowest first if they are ordered.
    pub labels: Vec<String>,
    /// `counts[human][reviewer]`.
    pub counts: Vec<Vec<f64>>,
}

/// Raw scores of the reviewer against the humans' median.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct ScoreFigures {
    /// The mean of reviewer minus human.
    pub bias: Option<f64>,
    /// The mean absolute error.
    pub mae: Option<f64>,
    /// The root mean squared error.
    pub rmse: Option<f64>,
    /// Pearson's r.
    pub pearson: Option<f64>,
    /// Spearman's rho.
    pub spearman: Option<f64>,
    /// Kendall's tau-b.
    pub kendall: Option<f64>,
}

/// Agreement with targeted gold.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Targeted {
    /// Items with targeted gold and a rating.
    pub n: u64,
    /// The share of exact agreement on them.
    pub accuracy: Estimate,
}

/// The pull of the order in which two candidates were shown.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Position {
    /// The share of choices that went to the candidate shown first.
    pub first: Estimate,
    /// The share of items with the same answer in both orders.
    pub consistent: Estimate,
}

/// Agreement with people on one day.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Day {
    /// The UTC day, as `YYYY-MM-DD`.
    pub day: String,
    /// Items with gold that the reviewer rated that day.
    pub n: u64,
    /// How many of them it agreed on.
    pub agreed: f64,
}
