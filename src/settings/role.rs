//! The part that an input plays in a run. Its public path is `report::Role`.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// What a file is read as.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Role {
    /// What reviewers said.
    #[default]
    Evals,
    /// What people said.
    Gold,
    /// Facts about items.
    Items,
}
