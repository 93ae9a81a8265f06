//! One person's labelling: the question at hand, what they have answered, and the way back.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::SystemTime,
};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::{
    choices::{json_number, parse_rating},
    gold_row::{FORMAT_KEY, GoldRowWriter},
    question::{LabelScope, Question, Task},
    request::LabelRequest,
    source::QuestionSource,
};
use crate::{
    analysis::sampler::Pool,
    error::{Error, Result},
    ingest::DimensionId,
    settings::{Field, fold},
};

/// One person's labelling, from [`Assessment::label`](crate::Assessment::label).
///
/// It hands out one [`Question`] at a time, and turns each answer into gold rows, as lines of JSON. The caller saves
/// them, and the session moves on only once that has succeeded.
///
/// ```no_run
/// use std::time::SystemTime;
///
/// let config = quis::Settings::from_file("quis.toml")?.validate()?;
/// let mut request = quis::LabelRequest::default();
/// request.labeller = Some("ana".into());
/// let mut session = quis::Dataset::read(&config)?.assess()?.label(&request)?;
///
/// let mut gold = String::new();
/// if let Some(number) = session.question().map(|question| question.number) {
///     session.answer(number, "pass", "", SystemTime::now(), |rows| {
///         gold.push_str(rows);
///         Ok::<(), quis::Error>(())
///     })?;
/// }
/// # Ok::<(), quis::Error>(())
/// ```
pub struct LabelSession {
    source: QuestionSource,
    writer: GoldRowWriter,
    /// The question at hand is last. Those before it were left by going back.
    ahead: Vec<Task>,
    behind: Vec<PastTask>,
    /// For each dimension, how many labels were given and not undone.
    given: BTreeMap<DimensionId, u64>,
    /// The items, each with its dimension, that others have labelled since the data set was read.
    labelled_by_others: BTreeSet<(String, String)>,
    last_timestamp: Timestamp,
}

/// A question that was answered or skipped.
struct PastTask {
    task: Task,
    /// `None` if it was skipped.
    rating: Option<Value>,
    note: String,
}

impl LabelSession {
    pub(crate) fn new(mut source: QuestionSource, request: &LabelRequest) -> Result<Self> {
        if request.labeller.as_deref().is_none_or(|name| name.trim().is_empty()) {
            let message = "a label has to name its labeller, or it could not be undone";
            return Err(Error::usage(message, "Set `labeller` in the request."));
        }
        Ok(Self {
            writer: GoldRowWriter::new(source.ratings.clone(), request)?,
            ahead: source.next().into_iter().collect(),
            source,
            behind: Vec::new(),
            given: BTreeMap::new(),
            labelled_by_others: BTreeSet::new(),
            last_timestamp: Timestamp::MIN,
        })
    }

    /// The question at hand, or `None` when nothing is left to label.
    pub fn question(&self) -> Option<&Question> {
        self.ahead.last().map(|task| &task.question)
    }

    /// About how many questions are left, with the one at hand.
    pub fn left(&self) -> u64 {
        self.ahead.len() as u64 + self.source.left()
    }

    /// How many questions were answered and not undone.
    pub fn labelled(&self) -> u64 {
        self.given.values().sum()
    }

    /// Answers the question with this [`number`](Question::number), passes its gold rows to `save`, and moves on.
    ///
    /// `rating` is a label or a score, as a person would type it. `note` may be empty.
    ///
    /// # Errors
    ///
    /// If that question is not the one at hand, the rating is not on its scale, or `save` fails. The session then stays
    /// where it was.
    pub fn answer<E: From<Error>>(
        &mut self,
        number: u64,
        rating: &str,
        note: &str,
        now: SystemTime,
        save: impl FnOnce(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let task = self.task_at_hand(number)?.clone();
        let rating = self.parse_rating(rating).ok_or_else(|| {
            let fix = format!("Answer with: {}.", task.question.choices.describe());
            Error::usage(format!("{:?} is not on the scale", rating.trim()), fix)
        })?;
        let time = self.timestamp(&task, now)?;
        let line = |scope| self.writer.line(&task, scope, Some(&rating), note, &time);
        save(&task.scopes.iter().map(line).collect::<String>())?;
        *self.given.entry(task.dimension).or_default() += 1;
        self.move_on(Some(rating), note);
        Ok(())
    }

    /// Moves past the question with this number, and leaves its item in the queue.
    ///
    /// # Errors
    ///
    /// If that question is not the one at hand.
    pub fn skip(&mut self, number: u64) -> Result<()> {
        self.task_at_hand(number)?;
        self.move_on(None, "");
        Ok(())
    }

    /// Goes back one question. If it was answered, the rows that withdraw its label are passed to `save` first.
    ///
    /// Returns the note that went with the answer, or `None` if there is no question to go back to.
    ///
    /// # Errors
    ///
    /// If `save` fails. The session then stays where it was.
    pub fn undo<E: From<Error>>(
        &mut self,
        now: SystemTime,
        save: impl FnOnce(&str) -> Result<(), E>,
    ) -> Result<Option<String>, E> {
        let Some(past) = self.behind.last() else { return Ok(None) };
        let task = past.task.clone();
        if past.rating.is_some() {
            let time = self.timestamp(&task, now)?;
            let retractions = task.scopes.iter().map(|scope| self.writer.line(&task, scope, None, "", &time));
            let standing = self.labels_to_restate(&task);
            let restated =
                standing.iter().map(|(scope, rating)| self.writer.line(&task, scope, Some(rating), "", &time));
            save(&retractions.chain(restated).collect::<String>())?;
            *self.given.entry(task.dimension).or_default() -= 1;
        }
        self.ahead.push(task);
        Ok(self.behind.pop().map(|past| past.note))
    }

    /// Takes note of gold rows that other sessions have saved, so that this one does not ask about the same items.
    ///
    /// The question at hand changes if its item is among them.
    pub fn pass_over(&mut self, rows: &str) {
        // A second opinion is wanted whoever else has labelled the item.
        if self.source.pool == Pool::Overlap {
            return;
        }
        let rows = rows.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        for row in rows.filter(|row| row.get(FORMAT_KEY).is_some()) {
            let field = |field| &row[self.writer.key(field)];
            let unit = item_and_dimension(field(Field::Item), field(Field::Dimension));
            if !field(Field::Retracted).is_null() {
                self.labelled_by_others.remove(&unit);
            } else if field(Field::Sampling).is_null() || self.source.pool == Pool::Disputed {
                self.labelled_by_others.insert(unit);
            }
        }
        self.find_next_question();
    }

    pub(crate) fn source(&self) -> &QuestionSource {
        &self.source
    }

    pub(crate) fn labelled_in(&self, dimension: DimensionId) -> u64 {
        self.given.get(&dimension).copied().unwrap_or(0)
    }

    pub(crate) fn skipped(&self) -> u64 {
        self.behind.len() as u64 - self.labelled()
    }

    /// The rating that `typed` would be saved as, for the question at hand.
    pub(crate) fn parse_rating(&self, typed: &str) -> Option<Value> {
        let ratings = &self.source.ratings;
        parse_rating(ratings.scale(&ratings.cells[self.ahead.last()?.cell]), typed)
    }

    fn task_at_hand(&self, number: u64) -> Result<&Task> {
        self.ahead.last().filter(|task| task.question.number == number).ok_or_else(|| {
            Error::usage(format!("question {number} is not the one at hand"), "Show the question at hand again.")
        })
    }

    fn move_on(&mut self, rating: Option<Value>, note: &str) {
        self.behind.extend(self.ahead.pop().map(|task| PastTask { task, rating, note: note.into() }));
        self.find_next_question();
    }

    /// Makes the question at hand the first one whose item nobody else has labelled meanwhile.
    fn find_next_question(&mut self) {
        while let Some(task) = self.ahead.pop().or_else(|| self.source.next()) {
            let [(_, item), (_, dimension), ..] = self.writer.leading_fields(&task, &task.scopes[0]);
            if !self.labelled_by_others.contains(&item_and_dimension(&item, &dimension)) {
                return self.ahead.push(task);
            }
        }
    }

    /// The person's other labels that retracting the last answer would withdraw too. A retraction that lacks a version
    /// or round matches any, and none tells a targeted label from a random one.
    fn labels_to_restate(&self, task: &Task) -> Vec<(LabelScope, Value)> {
        let (ratings, rows) = (&self.source.ratings, &self.source.ratings.rows);
        let mut labels = Vec::new();
        for vote in ratings.gold.on(task.item, task.dimension).iter().filter(|vote| self.source.person.is(vote.person))
        {
            let word = rows.row_kind(vote.row).word.map(|word| Value::from(&*rows.vocabulary.labels[word]));
            let score = rows.columns.score(vote.row).map(json_number);
            let rating = if task.question.choices.are_scores() { score.or(word) } else { word.or(score) };
            let content_hash = rows.texts(vote.item, vote.row).content_hash;
            let scope = LabelScope { version: vote.version, round: vote.round, content_hash, targeted: vote.targeted };
            labels.extend(rating.map(|rating| (scope, rating)));
        }
        let earlier = &self.behind[..self.behind.len() - 1];
        for past in earlier.iter().filter(|past| (past.task.item, past.task.dimension) == (task.item, task.dimension)) {
            labels.extend(past.task.scopes.iter().filter_map(|scope| Some((scope.clone(), past.rating.clone()?))));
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
        let rows = &self.source.ratings.rows;
        let own = rows.of_item(task.item).filter(|&row| self.source.person.is(rows.row_kind(row).reviewer));
        let times = own.filter_map(|row| Timestamp::from_microsecond(rows.columns.round_and_time(row).time()?).ok());
        let just_after = times.filter_map(|time| time.checked_add(SignedDuration::from_millis(1)).ok());
        self.last_timestamp = just_after.fold(now.max(self.last_timestamp), Timestamp::max);
        Ok(format!("{:.3}", self.last_timestamp))
    }
}

/// An item and a dimension as a gold row spells them, in the form in which they are compared.
fn item_and_dimension(item: &Value, dimension: &Value) -> (String, String) {
    (item.as_str().unwrap_or_default().into(), fold(dimension.as_str().unwrap_or_default()))
}
