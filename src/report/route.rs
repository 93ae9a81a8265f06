//! Which items may be left to the reviewers.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Verdict;
use crate::{settings::RouteRule, stats::Estimate};

/// The rule that leaves the most items of one dimension to the reviewers, or the nearest miss if no rule passes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Route {
    /// The dimension.
    pub dimension: String,
    /// PASS if the items that the rule leaves to the reviewers meet the trust rule.
    pub verdict: Verdict,
    /// The verdict in a sentence or two.
    pub explanation: String,
    /// The rule in words. Null if there was none to try.
    pub rule: Option<String>,
    /// The same rule for scripts.
    pub conditions: Option<RouteRule>,
    /// The lines of `quis.toml` that pin the rule. Given only with a PASS.
    pub settings: Option<String>,
    /// The rule comes from the settings, and no other was tried.
    pub pinned: bool,
    /// How many rules were tried. The bounds allow for that.
    pub rules_tried: u64,
    /// Items that a reviewer in use has rated.
    pub judged: u64,
    /// The share of them that the rule leaves to the reviewers.
    pub automated: f64,
    /// Labelled items among those.
    pub n: u64,
    /// Kappa with people on them.
    pub kappa: Estimate,
    /// The share of exact agreement on them.
    pub accuracy: Estimate,
    /// Pass/fail: of all that people fail, the share that the rule passes with nobody looking.
    pub missed_failures: Option<Estimate>,
    /// The mean `cost` of having the rule's reviewers rate an item.
    pub cost: Option<f64>,
    /// The rules that no other beats on both kappa and share, largest share first. They are not certified.
    pub tradeoff: Vec<RoutePoint>,
}

/// One rule that was tried.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct RoutePoint {
    /// The rule in words.
    pub rule: String,
    /// The share of the labelled items that it leaves to the reviewers.
    pub automated: f64,
    /// Kappa with people on them.
    pub kappa: f64,
}

/// What becomes of one judged item.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct RoutedItem<'a> {
    /// The item's id.
    pub item: &'a str,
    /// The dimension.
    pub dimension: &'a str,
    /// The reviewers' rating, or `None` if a person has to look.
    pub rating: Option<&'a str>,
}

impl RoutedItem<'_> {
    /// The `source` of each routed item in a table. It stays with the row through any copy or edit, so that a
    /// reviewer's rating is never taken for a person's.
    pub(crate) const SOURCE: &'static str = "quis route";
}
