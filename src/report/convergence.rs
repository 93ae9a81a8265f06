//! Review loops.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::stats::{Estimate, wilson};

/// The state of every loop. Convergence is a hint to stop, never evidence of quality.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Convergence {
    /// Items, by dimension and version, with scores in two or more rounds.
    pub loops: u64,
    /// Loops that have settled.
    pub converged: u64,
    /// Loops that may yet settle.
    pub open: u64,
    /// Loops that have used up their rounds.
    pub exhausted: u64,
    /// What stopping at the first converged window would have cost and saved. Null if no loop went on after one.
    #[serde(default)]
    pub early_stop: Option<EarlyStop>,
    /// Each loop: exhausted, then open, then converged. JSON holds the first few.
    #[serde(serialize_with = "super::first::<{ Convergence::WINDOWS_SHOWN }, _, _>")]
    pub windows: Vec<Window>,
    /// How many more loops there are under `tables/`.
    pub windows_omitted: u64,
}

impl Convergence {
    pub(crate) const WINDOWS_SHOWN: usize = 200;

    pub(crate) fn of(windows: Vec<Window>) -> Self {
        let count = |state| windows.iter().filter(|window| window.state == state).count() as u64;
        Self {
            loops: windows.len() as u64,
            converged: count(LoopState::Converged),
            open: count(LoopState::Open),
            exhausted: count(LoopState::Exhausted),
            early_stop: EarlyStop::of(&windows),
            windows_omitted: windows.len().saturating_sub(Self::WINDOWS_SHOWN) as u64,
            windows,
        }
    }
}

/// The loops that went on after they first converged, and so show what stopping there would have done.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EarlyStop {
    /// How many such loops there are.
    pub loops: u64,
    /// The share of them in which a later round scored clearly higher than any until then.
    pub missed_gains: Estimate,
    /// Their scored rounds.
    pub rounds: u64,
    /// Those of the rounds that came after the first converged window.
    pub rounds_saved: u64,
}

impl EarlyStop {
    fn of(windows: &[Window]) -> Option<Self> {
        let (mut found, mut missed) = (Self::default(), 0.0);
        for window in windows {
            let Some(missed_gain) = window.missed_gain else { continue };
            missed += f64::from(missed_gain);
            found.loops += 1;
            found.rounds += window.scores.len() as u64;
            found.rounds_saved +=
                window.scores.iter().filter(|(round, _)| Some(*round) > window.converged_at).count() as u64;
        }
        (found.loops > 0).then(|| Self { missed_gains: wilson(missed, found.loops as f64), ..found })
    }
}

/// One loop and its last window of rounds.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Window {
    /// The item.
    pub item: Arc<str>,
    /// The dimension.
    pub dimension: Arc<str>,
    /// The rubric version.
    pub rubric_version: Arc<str>,
    /// Where the loop stands.
    pub state: LoopState,
    /// The loop has converged, at a mean score under its `target`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub below_target: bool,
    /// `convergence.target`, or else the dimension's pass mark.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub target: Option<f64>,
    /// The window's variance or range, by `measure`. Null while a round of it has no score.
    pub variance: Option<f64>,
    /// The value that `variance` has to be under.
    pub threshold: f64,
    /// The round at which the loop first converged.
    pub converged_at: Option<i64>,
    /// Whether a round after `converged_at` beat the best until then, by more than a settled loop moves. Null if there
    /// was no such round.
    #[serde(default)]
    pub missed_gain: Option<bool>,
    /// The least-squares change in score per round.
    pub slope: f64,
    /// The highest minus the lowest reviewer's score in the last scored round.
    pub spread: f64,
    /// The round with the highest score; the earliest, if several tie.
    pub best_round: i64,
    /// Each scored round, as `[round, mean score]`.
    pub scores: Box<[(i64, f64)]>,
}

/// Where a loop stands.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LoopState {
    /// Not settled after `max_rounds` scored rounds.
    Exhausted,
    /// Not settled yet.
    #[default]
    Open,
    /// The last window is quiet.
    Converged,
}

impl LoopState {
    pub(crate) fn verdict(self) -> Verdict {
        match self {
            Self::Converged => Verdict::Pass,
            Self::Exhausted => Verdict::Fail,
            Self::Open => Verdict::Blocked,
        }
    }
}

impl Window {
    pub(crate) fn verdict(&self) -> Verdict {
        if self.below_target { Verdict::Fail } else { self.state.verdict() }
    }
}
