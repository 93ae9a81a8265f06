//! A gold row that was saved after the inputs were read, by this session or by another.

use jiff::Timestamp;
use serde_json::Value;

use super::job::{Label, TeamTask};
use crate::{
    labelling::gold_row::{FORMAT_KEY, GoldRowWriter},
    ratings::Ratings,
    settings::{Field, Sampling, fold},
};

pub struct SavedRow {
    pub item: String,
    pub person: String,
    dimension: Option<String>,
    version: Option<String>,
    round: Option<i64>,
    sampling: Option<Sampling>,
    /// `None` for a retraction.
    label: Option<Label>,
}

impl SavedRow {
    /// `None` unless quis wrote the line, with the keys that `writer` uses.
    pub fn parse(line: &str, writer: &GoldRowWriter) -> Option<Self> {
        let row: Value = serde_json::from_str(line).ok()?;
        row.get(FORMAT_KEY)?;
        let field = |field| row.get(writer.key(field)).filter(|value| !value.is_null());
        let text = |name| field(name).and_then(Value::as_str);
        let person = text(Field::Reviewer).map(fold).unwrap_or_default();
        let label = match field(Field::Retracted) {
            Some(_) => None,
            None => Some(Label {
                person: person.clone(),
                rating: field(Field::Label).or(field(Field::Score))?.clone(),
                note: row[writer.spare_key("note")].as_str().unwrap_or_default().into(),
                time: text(Field::Timestamp).and_then(|time| time.parse().ok()).unwrap_or(Timestamp::MIN),
            }),
        };
        Some(Self {
            item: text(Field::Item)?.into(),
            person,
            dimension: text(Field::Dimension).map(fold),
            version: text(Field::RubricVersion).map(fold),
            round: field(Field::Round).and_then(Value::as_i64),
            sampling: text(Field::Sampling).and_then(Sampling::parse),
            label,
        })
    }

    /// Puts the row in the place of its author's label on `task`, if it is about that. Doing so again changes nothing.
    pub fn apply_to(&self, task: &mut TeamTask, ratings: &Ratings) {
        if self.is_about(task, ratings) {
            task.labels.retain(|label| label.person != self.person);
            task.labels.extend(self.label.clone());
        }
    }

    /// A retraction that lacks a version or round matches any, and does not tell a targeted label from a random one.
    fn is_about(&self, task: &TeamTask, ratings: &Ratings) -> bool {
        let question = task.question();
        let is_retraction = self.label.is_none();
        let versions = &ratings.rows.vocabulary.versions;
        let is_in_scope = task.task.scopes.iter().any(|scope| {
            let version = scope.version.map(|version| fold(&versions[version]));
            (self.version == version || (is_retraction && self.version.is_none()))
                && (self.round == scope.round.map(i64::from) || (is_retraction && self.round.is_none()))
        });
        let is_picked_alike = self.sampling.as_ref().is_some_and(Sampling::is_targeted) == question.targeted
            && (self.sampling == Some(Sampling::Recheck)) == task.is_recheck();
        is_in_scope
            && self.dimension.as_ref().is_none_or(|dimension| *dimension == fold(&question.dimension))
            && (is_retraction || is_picked_alike)
    }
}
