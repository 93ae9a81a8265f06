//! The thresholds in force, as the report states them.

use crate::{
    report::Policy,
    settings::{Rule, Settings},
};

pub fn policy(settings: &Settings) -> Policy {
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
    Policy {
        rule: trust.rule,
        rule_note: rule_note.into(),
        min_kappa: trust.min_kappa,
        min_human: trust.min_human,
        min_answered: trust.min_answered,
        drift_margin: settings.drift.margin,
    }
}
