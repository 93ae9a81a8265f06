//! Finds a person's labels in the gold, so that they can change them and the team can give the opinions it still owes.

use jiff::Timestamp;
use serde_json::Value;

use super::{
    TeamSession,
    job::{Label, TeamTask},
};
use crate::{
    analysis::sampler::Person,
    labelling::{Task, choices::json_number},
    ratings::{Vote, has_item},
    settings::{Sampling, fold},
};

impl TeamSession {
    pub(super) fn resume(&mut self, person: Person) {
        let ratings = self.ratings.clone();
        for votes in ratings.gold.votes().chunk_by(|a, b| (a.item, a.dimension) == (b.item, b.dimension)) {
            for task in self.tasks_answered(votes, person) {
                let is_about = |vote: &&Vote| {
                    let scope = &task.scopes[0];
                    (vote.version, vote.round, self.is_targeted(vote))
                        == (scope.version, scope.round, task.question.targeted)
                        && !self.undrawn.is_outdated(vote, &ratings.cells[task.cell])
                };
                let given: Vec<_> = votes.iter().filter(is_about).collect();
                let labels = given.iter().map(|vote| self.label_of(vote, &task)).collect();
                let opinions =
                    if self.takes_more_opinions(&task, &given) { self.opinions_on(&task.question.item) } else { 0 };
                self.add(TeamTask { labels, ..TeamTask::new(task, opinions) });
            }
        }
    }

    /// The questions that the person's votes answer. One answer may have been filed under several versions.
    fn tasks_answered(&self, votes: &[Vote], person: Person) -> Vec<Task> {
        let mut answered: Vec<(Task, Value)> = Vec::new();
        for vote in votes.iter().filter(|vote| person.is(vote.person)) {
            let Some(task) = self.undrawn.answered_by(vote) else { continue };
            let rating = self.rating_of(vote, &task);
            let is_same = |(earlier, own): &&mut (Task, Value)| {
                *own == rating
                    && earlier.scopes[0].sampling == task.scopes[0].sampling
                    && self.undrawn.ask_the_same(earlier, &task)
            };
            match answered.iter_mut().find(is_same) {
                Some((earlier, _)) => {
                    earlier.scopes.extend(task.scopes);
                    earlier.question.rubric_versions.extend(task.question.rubric_versions);
                }
                None => answered.push((task, rating)),
            }
        }
        answered.into_iter().map(|(task, _)| task).collect()
    }

    /// Further opinions are for labels that a verdict uses, and would only hold up a head-to-head or a recheck.
    fn takes_more_opinions(&self, task: &Task, votes: &[&Vote]) -> bool {
        let request = &self.request.items;
        let cell = &self.ratings.cells[task.cell];
        let is_in_use = has_item(&self.ratings.cell_ratings(cell).pairs, task.item)
            && !task.question.targeted
            && votes.iter().any(|vote| self.undrawn.serves(vote, cell));
        is_in_use
            && (task.question.content.is_some() || request.ids_only)
            && task.scopes[0].sampling != Some(Sampling::Recheck)
            && request.between.is_none()
            && !request.recheck
    }

    fn is_targeted(&self, vote: &Vote) -> bool {
        self.ratings.rows.sampling(vote.row).is_some_and(Sampling::is_targeted)
    }

    fn label_of(&self, vote: &Vote, task: &Task) -> Label {
        let rows = &self.ratings.rows;
        let time = rows.columns.time(vote.row).and_then(|time| Timestamp::from_microsecond(time).ok());
        Label {
            person: vote.person.map(|person| fold(&rows.vocabulary.reviewers[person])).unwrap_or_default(),
            rating: self.rating_of(vote, task),
            note: rows.texts(vote.item, vote.row).evidence.unwrap_or_default(),
            time: time.unwrap_or(Timestamp::MIN),
        }
    }

    /// The vote as one of the task's answers, so that `true` in a spreadsheet is the same as `pass`.
    fn rating_of(&self, vote: &Vote, task: &Task) -> Value {
        let rows = &self.ratings.rows;
        let scale = self.ratings.scale(&self.ratings.cells[task.cell]);
        let score = rows.columns.score(vote.row).map(json_number);
        match self.ratings.human_rating(scale, vote.row) {
            Some(rating) if task.question.choices.are_scores() => json_number(rating.value),
            Some(rating) => scale.name(rating.level).as_ref().into(),
            None => {
                rows.row_kind(vote.row).word.map(|word| Value::from(&*rows.vocabulary.labels[word])).or(score).into()
            }
        }
    }
}
