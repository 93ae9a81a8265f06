//! The gold rows that one person's answers and retractions become.

use std::{sync::Arc, time::SystemTime};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::{
    choices::{json_number, parse_rating},
    gold_row::GoldRowWriter,
    question::{LabelScope, Task},
    request::LabelRequest,
};
use crate::{
    analysis::sampler::Person,
    error::{Error, Result},
    ratings::Ratings,
};

pub struct Labeller {
    pub person: Person,
    pub writer: GoldRowWriter,
    ratings: Arc<Ratings>,
    last_timestamp: Timestamp,
}

impl Labeller {
    pub fn new(ratings: Arc<Ratings>, request: &LabelRequest) -> Result<Self> {
        if request.labeller.as_deref().is_none_or(|name| name.trim().is_empty()) {
            let message = "a label has to name its labeller, or it could not be undone";
            return Err(Error::usage(message, "Set `labeller` in the request."));
        }
        let (person, writer) = (request.person(&ratings)?, GoldRowWriter::new(ratings.clone(), request)?);
        Ok(Self { person, writer, ratings, last_timestamp: Timestamp::MIN })
    }

    /// The rating that `typed` is saved as, or an error that gives the task's scale.
    pub fn rating(&self, task: &Task, typed: &str) -> Result<Value> {
        parse_rating(self.ratings.scale(&self.ratings.cells[task.cell]), typed).ok_or_else(|| {
            let fix = format!("Answer with: {}.", task.question.choices.describe());
            Error::usage(format!("{:?} is not on the scale", typed.trim()), fix)
        })
    }

    pub fn label_rows(&mut self, task: &Task, rating: &Value, note: &str, now: SystemTime) -> Result<String> {
        let time = self.timestamp(task, now)?;
        Ok(task.scopes.iter().map(|scope| self.writer.line(task, scope, Some(rating), note, &time)).collect())
    }

    /// The rows that withdraw the answer to `task`. `standing` are the person's other answers in this session.
    pub fn retraction_rows<'a>(
        &mut self,
        task: &Task,
        standing: impl Iterator<Item = (&'a Task, &'a Value)>,
        now: SystemTime,
    ) -> Result<String> {
        let time = self.timestamp(task, now)?;
        let retractions = task.scopes.iter().map(|scope| self.writer.line(task, scope, None, "", &time));
        let labels = self.labels_to_restate(task, standing);
        let restated = labels.iter().map(|(scope, rating)| self.writer.line(task, scope, Some(rating), "", &time));
        Ok(retractions.chain(restated).collect())
    }

    /// The person's other labels that a retraction would withdraw too. A retraction that lacks a version or round
    /// matches any, and none tells a targeted label from a random one.
    fn labels_to_restate<'a>(
        &self,
        task: &Task,
        standing: impl Iterator<Item = (&'a Task, &'a Value)>,
    ) -> Vec<(LabelScope, Value)> {
        let (ratings, rows) = (&self.ratings, &self.ratings.rows);
        let mut labels = Vec::new();
        for vote in ratings.gold.on(task.item, task.dimension).iter().filter(|vote| self.person.is(vote.person)) {
            let word = rows.row_kind(vote.row).word.map(|word| Value::from(&*rows.vocabulary.labels[word]));
            let score = rows.columns.score(vote.row).map(json_number);
            let rating = if task.question.choices.are_scores() { score.or(word) } else { word.or(score) };
            let content_hash = rows.texts(vote.item, vote.row).content_hash;
            let sampling = rows.sampling(vote.row).cloned();
            let asked = rows.row_kind(vote.row).asked;
            let scope = LabelScope { version: vote.version, round: vote.round, content_hash, sampling, asked };
            labels.extend(rating.map(|rating| (scope, rating)));
        }
        for (other, rating) in
            standing.filter(|(other, _)| (other.item, other.dimension) == (task.item, task.dimension))
        {
            labels.extend(other.scopes.iter().map(|scope| (scope.clone(), rating.clone())));
        }
        let withdraws = |retracted: &LabelScope, other: &LabelScope| {
            (retracted.version.is_none() || retracted.version == other.version)
                && (retracted.round.is_none() || retracted.round == other.round)
        };
        labels.retain(|(other, _)| task.scopes.iter().any(|retracted| withdraws(retracted, other)));
        labels
    }

    /// A person's rows are ordered by time, so a clock that is behind must not put a row before their earlier ones.
    fn timestamp(&mut self, task: &Task, now: SystemTime) -> Result<String> {
        let now = Timestamp::try_from(now).map_err(|cause| Error::usage(cause, "Set the clock to the present."))?;
        let rows = &self.ratings.rows;
        let own = rows.of_item(task.item).filter(|&row| self.person.is(rows.row_kind(row).reviewer));
        let times = own.filter_map(|row| Timestamp::from_microsecond(rows.columns.round_and_time(row).time()?).ok());
        let just_after = times.filter_map(|time| time.checked_add(SignedDuration::from_millis(1)).ok());
        self.last_timestamp = just_after.fold(now.max(self.last_timestamp), Timestamp::max);
        Ok(format!("{:.3}", self.last_timestamp))
    }
}
