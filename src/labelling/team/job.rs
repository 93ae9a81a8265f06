//! One item's questions, and the labels that they have.

use jiff::Timestamp;
use serde_json::{Value, json};
use xxhash_rust::xxh3::xxh3_64;

use crate::{
    labelling::{Question, Task, question::LabelScope},
    settings::{Sampling, fold_label},
};

pub struct TeamTask {
    pub task: Task,
    /// A digest of all that is asked. An answer quotes it, so it is filed under what the person saw or not at all,
    /// even if quis was restarted meanwhile.
    pub key: String,
    /// How many people should answer if they agree. It is 0 for a label that only its author may look at again.
    pub opinions: usize,
    pub labels: Vec<Label>,
}

#[derive(Clone)]
pub struct Label {
    /// The person's name, folded. It is empty if the row has none.
    pub person: String,
    pub rating: Value,
    pub note: String,
    pub time: Timestamp,
}

impl TeamTask {
    pub fn new(task: Task, opinions: usize) -> Self {
        let question = &task.question;
        let mut versions = question.rubric_versions.clone();
        versions.sort();
        let asked = json!([
            question.item,
            question.dimension,
            versions,
            question.round,
            question.criteria,
            question.content,
            question.swapped,
            question.targeted,
            task.scopes[0].sampling == Some(Sampling::Recheck),
            question.choices.range,
        ]);
        let key = format!("{:016x}", xxh3_64(asked.to_string().as_bytes()));
        Self { task, key, opinions, labels: Vec::new() }
    }

    pub fn question(&self) -> &Question {
        &self.task.question
    }

    pub fn is_recheck(&self) -> bool {
        self.task.scopes[0].sampling == Some(Sampling::Recheck)
    }

    /// Whether a retraction of `other` withdraws a label on this too. One that lacks a version or round matches any.
    pub fn is_withdrawn_with(&self, other: &Self) -> bool {
        let withdraws = |retracted: &LabelScope| {
            self.task.scopes.iter().any(|own| {
                (retracted.version.is_none() || retracted.version == own.version)
                    && (retracted.round.is_none() || retracted.round == own.round)
            })
        };
        self.task.dimension == other.task.dimension && other.task.scopes.iter().any(withdraws)
    }

    /// How many more people it should go to.
    pub fn labels_wanted(&self) -> usize {
        if self.is_tied() { 1 } else { self.opinions.saturating_sub(self.labels.len()) }
    }

    /// Whether two people differ, so that a third has to decide.
    pub fn is_tied(&self) -> bool {
        let spelt = |label: &Label| fold_label(&label.spelt());
        self.opinions > 0 && matches!(&self.labels[..], [one, other] if spelt(one) != spelt(other))
    }

    pub fn label_of(&self, person: &str) -> Option<&Label> {
        self.labels.iter().find(|label| label.person == person)
    }

    /// Whether both are about the same text, so that one screen can ask them.
    pub fn shares_content_with(&self, other: &Self) -> bool {
        let (own, other) = (self.question(), other.question());
        own.content == other.content && own.swapped == other.swapped && own.round == other.round
    }
}

impl Label {
    /// The rating as a person would type it.
    pub fn spelt(&self) -> String {
        self.rating.as_str().map_or_else(|| self.rating.to_string(), String::from)
    }
}
