//! One person's labelling: the question at hand, what they have answered, and the way back.

use std::{collections::BTreeMap, time::SystemTime};

use serde_json::Value;

use super::{
    elsewhere::LabelledElsewhere,
    labeller::Labeller,
    question::{Question, Task},
    request::LabelRequest,
    source::QuestionSource,
};
use crate::{
    error::{Error, Result},
    ingest::DimensionId,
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
    labeller: Labeller,
    /// The question at hand is last. Those before it were left by going back.
    ahead: Vec<Task>,
    behind: Vec<PastTask>,
    /// For each dimension, how many labels were given and not undone.
    given: BTreeMap<DimensionId, u64>,
    labelled_elsewhere: LabelledElsewhere,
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
        Ok(Self {
            labeller: Labeller::new(source.ratings.clone(), request)?,
            ahead: source.next().into_iter().collect(),
            source,
            behind: Vec::new(),
            given: BTreeMap::new(),
            labelled_elsewhere: LabelledElsewhere::default(),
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
        let rating = self.labeller.rating(&task, rating)?;
        save(&self.labeller.label_rows(&task, &rating, note, now)?)?;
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
        let Some((past, earlier)) = self.behind.split_last() else { return Ok(None) };
        let task = past.task.clone();
        if past.rating.is_some() {
            let standing = earlier.iter().filter_map(|past| Some((&past.task, past.rating.as_ref()?)));
            save(&self.labeller.retraction_rows(&task, standing, now)?)?;
            *self.given.entry(task.dimension).or_default() -= 1;
        }
        self.ahead.push(task);
        Ok(self.behind.pop().map(|past| past.note))
    }

    /// Takes note of gold rows that other sessions have saved, so that this one does not ask about the same items.
    ///
    /// The question at hand changes if its item is among them.
    pub fn pass_over(&mut self, rows: &str) {
        self.labelled_elsewhere.note(rows, &self.labeller.writer, self.source.pool);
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

    /// While a draw is served: what a screen says of skipping.
    pub(crate) fn advice(&self) -> Option<String> {
        // The items that were skipped before come first, so each question that has been dealt with was one of them.
        let draw = self.source.draw.as_ref()?;
        Some(draw.advice(draw.skipped().saturating_sub(self.behind.len() as u64) + self.skipped()))
    }

    /// The rating that `typed` would be saved as, for the question at hand.
    pub(crate) fn parse_rating(&self, typed: &str) -> Option<Value> {
        self.labeller.rating(self.ahead.last()?, typed).ok()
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
            if !self.labelled_elsewhere.includes(&task, &self.labeller.writer) {
                return self.ahead.push(task);
            }
        }
    }
}
