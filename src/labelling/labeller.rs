//! The gold rows that one person's answers and retractions become.

use std::{sync::Arc, time::SystemTime};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::{choices::parse_rating, gold_row::GoldRowWriter, question::Task, request::LabelRequest};
use crate::{
    analysis::sampler::Person,
    error::{Error, Result},
    ratings::Ratings,
};

pub struct Labeller {
    pub person: Person,
    writer: GoldRowWriter,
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
        let scale = self.ratings.scale(&self.ratings.cells[task.cell]);
        parse_rating(scale, typed).ok_or_else(|| task.question.choices.refusal(typed))
    }

    pub fn label_rows(&mut self, task: &Task, rating: &Value, note: &str, now: SystemTime) -> Result<String> {
        let time = self.timestamp(task, now)?;
        Ok(task.scopes.iter().map(|scope| self.writer.line(task, scope, Some(rating), note, &time)).collect())
    }

    pub fn retraction_rows(&mut self, task: &Task, now: SystemTime) -> Result<String> {
        let time = self.timestamp(task, now)?;
        Ok(task.scopes.iter().map(|scope| self.writer.line(task, scope, None, "", &time)).collect())
    }

    /// A person's rows are ordered by time, so a clock that is behind must not put a row before their earlier ones.
    fn timestamp(&mut self, task: &Task, now: SystemTime) -> Result<String> {
        let now = Timestamp::try_from(now).map_err(|cause| Error::usage(cause, "Set the clock to the present."))?;
        let rows = &self.ratings.rows;
        let own = rows.of_item(task.item).filter(|&row| self.person.is(rows.row_kind(row).reviewer));
        let times = own.filter_map(|row| Timestamp::from_microsecond(rows.columns.time(row)?).ok());
        let just_after = times.filter_map(|time| time.checked_add(SignedDuration::from_millis(1)).ok());
        self.last_timestamp = just_after.fold(now.max(self.last_timestamp), Timestamp::max);
        Ok(format!("{:.3}", self.last_timestamp))
    }
}
