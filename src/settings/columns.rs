//! `[columns]`: what a rater's column in a wide table holds.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Settings, fold};
use crate::error::{Error, Result};

/// What one of the `human_columns` or `judge_columns` holds, beyond a rating by the rater that it is named after.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ColumnSettings {
    /// The rater's name, if it is not the column's.
    pub reviewer: Option<String>,
    /// The column that names the rater in each row.
    pub named_by: Option<String>,
    /// The aspect that it rates.
    pub dimension: Option<String>,
    /// The version of the rubric that it was rated by.
    pub rubric_version: Option<String>,
    /// The column that has its reasons.
    pub evidence: Option<String>,
    /// Each cell is a list with a vote from each person.
    pub votes: bool,
    /// The reviewer's column that a person marked `agree` or `disagree`, in place of giving a rating.
    pub agrees_with: Option<String>,
}

impl Settings {
    /// The people's columns, and then the reviewers'.
    pub(crate) fn rater_columns(&self) -> impl Iterator<Item = &String> + Clone {
        self.human_columns.iter().chain(&self.judge_columns)
    }

    pub(crate) fn column(&self, name: &str) -> Option<&ColumnSettings> {
        let name = fold(name);
        self.columns.iter().find(|(key, _)| fold(key) == name).map(|(_, column)| column)
    }

    /// The columns that `[columns]` and `ignored_columns` speak of, beside the raters' own.
    pub(crate) fn side_columns(&self) -> impl Iterator<Item = &String> {
        let of_raters = self.rater_columns().filter_map(|name| self.column(name));
        let beside = of_raters.flat_map(|column| [&column.named_by, &column.evidence]).flatten();
        beside.chain(&self.ignored_columns)
    }

    pub(super) fn check_columns(&self) -> Result<()> {
        let is_reviewer = |name: &str| self.judge_columns.iter().any(|judge| fold(judge) == fold(name));
        for name in &self.human_columns {
            let marked = self.column(name).and_then(|column| column.agrees_with.as_deref());
            if let Some(marked) = marked.filter(|marked| !is_reviewer(marked)) {
                let message = format!("columns.{name}.agrees_with is {marked:?}, which is no reviewer's column");
                return Err(Error::settings(message, "Add it to `judge_columns`."));
            }
        }
        Ok(())
    }
}
