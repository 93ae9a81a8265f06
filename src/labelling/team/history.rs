//! What each person has done, and what waits for someone else.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use super::{Assignment, Member, MemberId, TeamSession, job::TeamTask};
use crate::{error::Result, render::text::clip};

/// The most characters of an item's text that a list of labels shows.
const GIST: usize = 100;

/// Questions about one text that a person has answered or skipped, as their list shows them.
#[derive(Serialize)]
pub struct HistoryLine {
    pub assignment: Assignment,
    /// `None` if they skipped it.
    pub answers: Option<String>,
    pub gist: String,
    pub note: String,
}

/// A question that was skipped, or on which two people differ, and that nobody has settled.
pub struct WaitingItem {
    pub item: String,
    pub dimension: String,
    pub is_tied: bool,
    /// Each person who skipped it, with their note.
    pub skips: Vec<(String, String)>,
    /// Whether the team has someone who has neither labelled nor skipped it.
    pub has_taker: bool,
}

impl TeamSession {
    /// The person's labels and skips, oldest first.
    fn history(&self, member: MemberId) -> Vec<Assignment> {
        let own = &self.members[member];
        let mut entries = Vec::new();
        for job in &self.jobs {
            let done = job.iter().filter(|task| own.has_dealt_with(task) && self.may_show(task));
            for task in done.clone() {
                let assignment = Assignment::beside(task, done.clone());
                if assignment.keys[0] == task.key {
                    entries.push((own.time_of(task), assignment));
                }
            }
        }
        entries.sort_by_key(|(time, _)| *time);
        entries.into_iter().map(|(_, assignment)| assignment).collect()
    }

    /// The person's labels and skips, newest first.
    pub fn history_lines(&mut self, member: MemberId) -> Result<Vec<HistoryLine>> {
        let history = self.history(member);
        let line = |assignment: Assignment| {
            let screen = self.screen(member, &assignment)?;
            let text = screen.content.last_part().to_text();
            let words: Vec<_> = text.split_whitespace().take(GIST).collect();
            let answers = screen.answers_in_words();
            Ok(HistoryLine { assignment, answers, gist: clip(&words.join(" "), GIST), note: screen.note })
        };
        history.into_iter().rev().map(line).collect()
    }

    /// What the person did before the questions that are `shown`, or did last if they have not dealt with those.
    pub fn before(&self, member: MemberId, shown: Option<&Assignment>) -> Option<Assignment> {
        let is_shown = |key: &String| shown.is_some_and(|shown| shown.keys.contains(key));
        self.history(member).into_iter().take_while(|done| !done.keys.iter().any(is_shown)).last()
    }

    /// For each dimension, how many of the person's labels stand and are from `since` or later.
    pub fn labelled_since(&self, member: MemberId, since: Timestamp) -> BTreeMap<&str, u64> {
        let mut counts = BTreeMap::new();
        for task in self.jobs.iter().flatten().filter(|task| self.may_show(task)) {
            if task.label_of(&self.members[member].person).is_some_and(|label| label.time >= since) {
                *counts.entry(task.question().dimension.as_str()).or_default() += 1;
            }
        }
        counts
    }

    pub fn waiting(&self) -> Vec<WaitingItem> {
        let describe = |task: &TeamTask| {
            let skip = |member: &Member| Some((member.name.clone(), member.skips.get(&task.key)?.note.clone()));
            WaitingItem {
                item: task.question().item.clone(),
                dimension: task.question().dimension.clone(),
                is_tied: task.is_tied(),
                skips: self.members.iter().filter_map(skip).collect(),
                has_taker: self.members.iter().any(|member| self.awaits(task, member)),
            }
        };
        self.open_tasks().filter(|task| task.is_tied() || self.is_skipped(task)).map(describe).collect()
    }

    /// While a draw is served: what a screen says of skipping.
    pub fn advice(&self) -> Option<String> {
        let unanswered = self.open_tasks().filter(|task| task.labels.is_empty() && self.is_skipped(task));
        Some(self.undrawn.draw.as_ref()?.advice(unanswered.count() as u64))
    }

    /// A recheck is blind, so it keeps a person's first labels from them.
    fn may_show(&self, task: &TeamTask) -> bool {
        !self.request.items.recheck || task.is_recheck()
    }

    fn is_skipped(&self, task: &TeamTask) -> bool {
        self.members.iter().any(|member| member.skips.contains_key(&task.key))
    }
}

impl Member {
    fn time_of(&self, task: &TeamTask) -> Timestamp {
        let of_label = task.label_of(&self.person).map(|label| label.time);
        of_label.or(self.skips.get(&task.key).map(|skip| skip.time)).unwrap_or(Timestamp::MIN)
    }
}
