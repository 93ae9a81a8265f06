//! The answers that a scale allows, and the rating that a typed answer stands for.

use serde::Serialize;
use serde_json::Value;

use crate::{
    error::Error,
    ingest::RowKind,
    ratings::Scale,
    report::{Kind, Role},
    settings::{fold, fold_label},
};

/// The answers that a question allows.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choices {
    /// The labels, or the scores a step apart, in the order in which to show them.
    pub names: Vec<String>,
    /// For scores, the lowest and the highest. Any score between them is an answer.
    pub range: Option<[f64; 2]>,
    /// The scale was worked out from the ratings, so it may lack an answer. On labels, a new one is then accepted.
    pub assumed: bool,
}

impl Choices {
    pub(super) fn of(scale: &Scale) -> Self {
        let mut names: Vec<_> = scale.names.iter().map(|name| name.to_string()).collect();
        if scale.kind == Kind::Scores {
            // A score that is declared `missing` is on the range, but is no rating.
            names.retain(|name| parse_rating(scale, name).is_some());
            return Self { names, range: Some([scale.range.low, scale.range.high]), assumed: scale.range_assumed };
        }
        if scale.kind == Kind::PassFail {
            names.reverse();
        }
        Self { names, range: None, assumed: scale.open_ended }
    }

    pub(crate) fn are_scores(&self) -> bool {
        self.range.is_some()
    }

    /// Whether an answer may be a number. Such an answer is typed in full, since `1` may be the start of `10` or `1.5`.
    pub(crate) fn may_be_number(&self) -> bool {
        self.are_scores() || self.names.iter().any(|name| name.parse::<f64>().is_ok())
    }

    pub(crate) fn refusal(&self, typed: &str) -> Error {
        Error::usage(format!("{:?} is not on the scale", typed.trim()), format!("Answer with: {}.", self.describe()))
    }

    /// The scale in words, such as `1 to 10`.
    pub(crate) fn describe(&self) -> String {
        match self.range {
            Some([low, high]) => format!("{low} to {high}"),
            None => self.names.join(" | "),
        }
    }

    /// The labels that hold `text`, those that start with it first. Scores are never completed.
    pub(crate) fn matching(&self, text: &str) -> Vec<&str> {
        let text = fold(text);
        let labels = self.names.iter().map(String::as_str).filter(|_| !self.are_scores());
        let mut found: Vec<_> = labels.filter(|label| fold(label).contains(&text)).collect();
        found.sort_by_key(|label| !fold(label).starts_with(&text));
        found
    }
}

/// The value to write in a gold row for what was typed, if that row would be read back as a rating.
pub fn parse_rating(scale: &Scale, typed: &str) -> Option<Value> {
    let typed = typed.trim();
    let number = typed.replace(',', ".").parse::<f64>().ok();
    if scale.kind == Kind::Scores {
        let reader = scale.reader(&RowKind { role: Role::Gold, has_score: true, ..RowKind::default() });
        return number.filter(|&score| scale.read(reader, Some(score)).is_ok()).map(json_number);
    }
    let label = fold_label(typed);
    let known = scale.names.iter().map(|name| &**name).find(|name| fold_label(name) == label);
    let is_word = number.is_none() && !["", "n/a", "na", "#n/a", "null"].contains(&label.as_str());
    known.or((scale.open_ended && is_word).then_some(typed)).map(Value::from)
}

/// A score as JSON, in which a whole number is written without a point.
pub fn json_number(score: f64) -> Value {
    if score.fract() == 0.0 && score.abs() < 1e15 { (score as i64).into() } else { score.into() }
}
