//! One item's questions, the labels that they have, and who has the item now.

use std::time::SystemTime;

use serde_json::Value;

use crate::{labelling::Task, settings::fold_label};

/// A person's position in the team.
pub type MemberId = usize;

pub struct Job {
    pub tasks: Vec<TeamTask>,
    /// Who was last given the item, and until when it is kept for them.
    pub holder: Option<(MemberId, SystemTime)>,
    pub skipped_by: Vec<MemberId>,
}

pub struct TeamTask {
    pub task: Task,
    /// The item is in the share that goes to a second person.
    pub is_shared: bool,
    pub labels: Vec<Label>,
}

pub struct Label {
    /// `None` for a label from someone outside the team.
    pub member: Option<MemberId>,
    pub rating: Value,
}

impl TeamTask {
    /// How many more people it should go to: a second if it is shared, and a third if two differ.
    pub fn labels_wanted(&self) -> usize {
        let spelt = |label: &Label| label.rating.as_str().map_or_else(|| label.rating.to_string(), fold_label);
        match &self.labels[..] {
            [] => 1 + usize::from(self.is_shared),
            [_] => usize::from(self.is_shared),
            [one, other] => usize::from(spelt(one) != spelt(other)),
            _ => 0,
        }
    }

    pub fn label_of(&self, member: MemberId) -> Option<&Value> {
        self.labels.iter().find(|label| label.member == Some(member)).map(|label| &label.rating)
    }
}

impl Job {
    pub fn new(tasks: Vec<TeamTask>) -> Self {
        Self { tasks, holder: None, skipped_by: Vec::new() }
    }

    pub fn labels_wanted(&self) -> usize {
        self.tasks.iter().map(TeamTask::labels_wanted).sum()
    }

    pub fn is_held_by_another(&self, member: MemberId, now: SystemTime) -> bool {
        self.holder.is_some_and(|(holder, until)| holder != member && now < until)
    }

    pub fn release(&mut self, member: MemberId) {
        self.holder.take_if(|(holder, _)| *holder == member);
    }
}
