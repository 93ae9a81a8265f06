//! The user's own division of the items into train, dev and test.

use crate::settings::fold;

/// One side of it. The numbers are what a row stores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Split {
    Tuning = 1,
    Test = 2,
}

impl Split {
    /// `None` for any other word, since a field of this name may mean something else.
    pub fn named(name: &str) -> Option<Self> {
        match fold(name).replace(['-', '_', ' '], "").as_str() {
            "train" | "training" | "dev" | "development" | "val" | "valid" | "validation" => Some(Self::Tuning),
            "test" | "holdout" | "heldout" => Some(Self::Test),
            _ => None,
        }
    }
}
