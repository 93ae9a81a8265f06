//! The kinds of data that the study covers.

use quis::{Settings, stats::Weights};

use super::channel::Errors;

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    PassFail,
    Labels,
    Scores,
    /// Two candidates, shown in both orders.
    Pairs,
}

#[derive(Clone, Copy)]
pub struct Scenario {
    pub name: &'static str,
    pub scale: Scale,
    /// How common each level is.
    pub odds: &'static [f64],
    pub errors: Errors,
    pub weights: Weights,
    pub humans: usize,
    /// The share of items on which each human errs.
    pub human_error: f64,
    /// The reviewer rates each item three times.
    pub repeats: bool,
    /// Each group has one of these sizes.
    pub group_sizes: &'static [usize],
    /// The chance that an item and all its ratings are a copy of its group's first item.
    pub copied: f64,
    pub min_kappa: f64,
    /// New labels between two looks, at first.
    pub nightly: usize,
}

const BALANCED: Scenario = Scenario {
    name: "pass/fail, half pass",
    scale: Scale::PassFail,
    odds: &[1.0, 1.0],
    errors: Errors::Guesses,
    weights: Weights::Linear,
    humans: 1,
    human_error: 0.0,
    repeats: false,
    group_sizes: &[1],
    copied: 0.0,
    min_kappa: 0.6,
    nightly: 5,
};

const FIVE: Scenario =
    Scenario {
        name: "1–5", scale: Scale::Scores, odds: &[1.0, 2.0, 4.0, 5.0, 3.0], errors: Errors::Near, ..BALANCED
    };

pub const SCENARIOS: [Scenario; 17] = [
    BALANCED,
    Scenario { name: "80% pass", odds: &[1.0, 4.0], ..BALANCED },
    Scenario { name: "80% pass, lenient reviewer", odds: &[1.0, 4.0], errors: Errors::Lenient, ..BALANCED },
    Scenario { name: "95% pass", odds: &[1.0, 19.0], ..BALANCED },
    Scenario { name: "four unordered labels", scale: Scale::Labels, odds: &[1.0, 2.0, 3.0, 4.0], ..BALANCED },
    FIVE,
    Scenario { name: "1–5, quadratic, wild errors", weights: Weights::Quadratic, errors: Errors::Guesses, ..FIVE },
    Scenario { name: "1–10", odds: &[1.0, 1.0, 2.0, 3.0, 4.0, 6.0, 8.0, 8.0, 5.0, 2.0], ..FIVE },
    Scenario { name: "1–10, using 6–9", odds: &[0.0, 0.0, 0.0, 0.0, 0.0, 2.0, 3.0, 3.0, 2.0, 0.0], ..FIVE },
    Scenario { name: "two humans, each 4% wrong", humans: 2, human_error: 0.04, ..BALANCED },
    Scenario { name: "three humans, each 10% wrong", humans: 3, human_error: 0.1, ..BALANCED },
    Scenario { name: "1–5, three humans, each 20% wrong", humans: 3, human_error: 0.2, ..FIVE },
    Scenario { name: "three repeats", repeats: true, ..BALANCED },
    Scenario { name: "pairs in both orders", scale: Scale::Pairs, ..BALANCED },
    Scenario { name: "groups of 5 copies", group_sizes: &[5], copied: 1.0, ..BALANCED },
    Scenario { name: "groups of 1–20, half copies", group_sizes: &[1, 1, 2, 3, 5, 20], copied: 0.5, ..BALANCED },
    Scenario { name: "1–5, groups of 5, half copies", group_sizes: &[5], copied: 0.5, ..FIVE },
];

/// One scenario of each kind, for the parts that take a whole run of quis for each figure.
pub const MAIN_SCENARIOS: [Scenario; 10] = {
    let [half, most, _, rare, labels, five, wild, _, _, two_humans, _, scored_by_three, _, pairs, _, groups, _] =
        SCENARIOS;
    [half, most, rare, labels, five, wild, two_humans, scored_by_three, pairs, groups]
};

/// These differ from the first scenario only in what bears on a verdict.
pub const OTHER_POLICIES: [Scenario; 3] = [
    Scenario { name: "a look after every label", nightly: 1, ..BALANCED },
    Scenario { name: "`min_kappa` 0.4", min_kappa: 0.4, ..BALANCED },
    Scenario { name: "`min_kappa` 0.8", min_kappa: 0.8, ..BALANCED },
];

impl Scenario {
    pub fn levels(&self) -> usize {
        self.odds.len()
    }

    pub fn is_grouped(&self) -> bool {
        self.group_sizes != [1]
    }

    pub fn has_mean(&self) -> bool {
        matches!(self.scale, Scale::PassFail | Scale::Scores)
    }

    pub fn kappa_weights(&self) -> Weights {
        if self.scale == Scale::Scores { self.weights } else { Weights::Unweighted }
    }

    pub fn label(&self, level: usize) -> &'static str {
        if self.scale == Scale::PassFail { ["fail", "pass"][level] } else { ["a", "b", "c", "d"][level] }
    }

    /// The defaults, with the scale declared.
    pub fn settings(&self) -> Settings {
        let labels = || (0..self.levels()).map(|level| self.label(level)).collect::<Vec<_>>();
        let scale = match self.scale {
            Scale::PassFail => String::new(),
            Scale::Labels | Scale::Pairs => format!("dimensions.overall.labels = {:?}", labels()),
            Scale::Scores => format!("dimensions.overall.range = [1, {}]", self.levels()),
        };
        let mut settings = Settings::from_toml(&scale).unwrap();
        (settings.trust.weights, settings.trust.min_kappa) = (self.weights, self.min_kappa);
        settings
    }
}
