//! How a table of paired items becomes a verdict.

use crate::{
    report::{Policy, Verdict},
    settings::{Rule, Settings, TrustSettings},
    stats::{Estimate, Table, Weights, nightly_alpha, reaches},
};

pub fn policy(settings: &Settings) -> Policy {
    let trust = &settings.trust;
    let rule_note = match trust.rule {
        Rule::Nightly => {
            "A verdict needs both bounds on one side of the threshold, and the bounds allow for looking again each night."
        }
        Rule::Early => {
            "A verdict needs both bounds on one side of the threshold, and the bounds allow for looking again each night. The lower one spends most of its 5% chance of false trust on the first few labels."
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

/// How many categories the humans used.
pub fn human_classes(table: &Table) -> usize {
    table.row_totals().iter().filter(|&&items| items > 0.0).count()
}

pub struct TrustRule<'a> {
    pub settings: &'a TrustSettings,
    pub weights: Weights,
    /// How many of the items are worth one independent item.
    pub design_effect: f64,
}

impl TrustRule<'_> {
    pub fn kappa(&self, table: &Table) -> Estimate {
        let table = table.scaled(1.0 / self.design_effect);
        let nightly = nightly_alpha(table.total());
        let [below, above] = match self.settings.rule {
            Rule::Nightly => [nightly; 2],
            Rule::Early => [table.early_alpha(self.weights, self.settings.min_kappa), nightly],
            Rule::Once | Rule::Point => [0.05; 2],
        };
        table.uneven_kappa_bounds(self.weights, below, above)
    }

    pub fn verdict(&self, kappa: &Estimate) -> Verdict {
        let Some(kappa) = kappa.interval() else { return Verdict::Blocked };
        let (low, high) =
            if self.settings.rule == Rule::Point { (kappa.value, kappa.value) } else { (kappa.low, kappa.high) };
        match (reaches(low, self.settings.min_kappa), reaches(high, self.settings.min_kappa)) {
            (true, _) => Verdict::Pass,
            (_, false) => Verdict::Fail,
            _ => Verdict::Blocked,
        }
    }
}
