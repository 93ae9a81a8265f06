//! How a table of paired items becomes a verdict.

use crate::{
    report::{Policy, Verdict},
    settings::{Rule, Settings, TrustSettings},
    stats::{Estimate, TOLERANCE, Table, Weights, nightly_alpha, reaches},
    words,
};

/// The search for `labels_needed` stops here: kappa is then on the threshold for any practical purpose.
pub const MOST_LABELS_NEEDED: u64 = 100_000;

pub fn policy(settings: &Settings) -> Policy {
    let trust = &settings.trust;
    let rule_note = match trust.rule {
        Rule::Nightly => {
            "A verdict needs both bounds on one side of the threshold, and the bounds allow for looking again each night."
        }
        Rule::Once => {
            "A verdict needs both bounds on one side of the threshold. They allow for one look only: looking again as labels arrive raises the chance of false trust."
        }
        Rule::Point => {
            "The point rule ignores chance. With few labels it trusts a reviewer whose true kappa is 0.2 under the threshold about one time in three."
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

pub struct Judge<'a> {
    pub settings: &'a TrustSettings,
    pub weights: Weights,
    /// How many of the items are worth one independent item.
    pub design_effect: f64,
}

impl Judge<'_> {
    pub fn kappa(&self, table: &Table) -> Estimate {
        let table = table.scaled(1.0 / self.design_effect);
        table.kappa_bounds(
            self.weights,
            if self.settings.rule == Rule::Nightly { nightly_alpha(table.total()) } else { 0.05 },
        )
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

    /// About how many more labels would decide, if they went on like those in `table`.
    pub fn labels_needed(&self, table: &Table) -> u64 {
        let have = words::whole(table.total());
        let least = (self.settings.min_human as f64 * self.design_effect - TOLERANCE).ceil() as u64;
        let pattern = if human_classes(table) > 1 && have >= least {
            table.clone()
        } else {
            good_reviewer(&table.scaled(1.0 / self.design_effect))
        };
        let decides = |more: u64| {
            self.verdict(&self.kappa(&pattern.scaled((have + more) as f64 / pattern.total()))) != Verdict::Blocked
        };
        let (mut fewest, mut most) = (least.saturating_sub(have).max(1), MOST_LABELS_NEEDED);
        while fewest < most {
            let middle = fewest.midpoint(most);
            (fewest, most) = if decides(middle) { (fewest, middle) } else { (middle + 1, most) };
        }
        fewest
    }
}

/// What to plan for while the labels say too little: a true kappa of 0.9, with classes as uneven as those so far.
fn good_reviewer(table: &Table) -> Table {
    let common = (table.row_totals().fold(0.0, |most: f64, &next| most.max(next)) + 1.0) / (table.total() + 2.0);
    let shares = [common, 1.0 - common];
    let mut plan = Table::new(2);
    for (human, reviewer) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
        plan.add(human, reviewer, shares[human] * (0.1 * shares[reviewer] + if human == reviewer { 0.9 } else { 0.0 }));
    }
    plan
}
