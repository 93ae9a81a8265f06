//! The thresholds in force, as the report states them.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::settings::{Rule, Settings};

/// The thresholds in force.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Policy {
    /// How kappa becomes a verdict.
    pub rule: Rule,
    /// What the rule promises, or how often it errs, in a sentence.
    pub rule_note: String,
    /// The kappa that a reviewer has to reach.
    pub min_kappa: f64,
    /// The fewest human-labelled items that can decide anything.
    pub min_human: u64,
    /// The share of its items that a reviewer has to answer.
    pub min_answered: f64,
    /// The shift between versions that matters, as a share of the range or of the items.
    pub drift_margin: f64,
}

impl Policy {
    pub(crate) fn of(settings: &Settings) -> Self {
        let trust = &settings.trust;
        let rule_note = match trust.rule {
            Rule::Nightly => {
                "A verdict needs both bounds on one side of the threshold, and the bounds allow for looking again each night."
            }
            Rule::Exact => {
                "A verdict is proved for the items of a draw. Each draw has at most a 5% chance of a wrong one, however often it is looked at."
            }
            Rule::Once => {
                "A verdict needs both bounds on one side of the threshold. They allow for one look only: looking again as labels arrive raises the chance of false trust."
            }
            Rule::Point => {
                "The point rule ignores chance. In simulations of pass/fail, ten labels made it trust a reviewer whose true kappa is 0.2 under the threshold about 30% of the time, and nightly looks trusted one that is 0.1 under it about 70% of the time."
            }
        };
        Self {
            rule: trust.rule,
            rule_note: rule_note.into(),
            min_kappa: trust.min_kappa,
            min_human: trust.min_human,
            min_answered: trust.min_answered,
            drift_margin: settings.drift.margin,
        }
    }
}
