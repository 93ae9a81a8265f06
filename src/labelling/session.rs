//! The library's view of a team of one: the question at hand, and the way back.

use std::{collections::BTreeMap, time::SystemTime};

use super::{
    question::Question,
    request::LabelRequest,
    source::QuestionSource,
    team::{ALONE, Assignment, TeamRequest, TeamSession},
};
use crate::error::{Error, Result};

/// A team needs the time only to keep an item from others, and to list a person's skips.
const NO_TIME: SystemTime = SystemTime::UNIX_EPOCH;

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
    team: TeamSession,
    at_hand: Option<(Assignment, Question)>,
    behind: Vec<PastQuestion>,
    /// The number of each question so far, by its key.
    numbers: BTreeMap<String, u64>,
}

/// A question that was answered or skipped.
struct PastQuestion {
    assignment: Assignment,
    is_answered: bool,
    note: String,
}

impl LabelSession {
    pub(crate) fn new(source: QuestionSource, request: &LabelRequest) -> Result<Self> {
        let team = TeamSession::new(source, &TeamRequest::alone(request))?;
        let mut session = Self { team, at_hand: None, behind: Vec::new(), numbers: BTreeMap::new() };
        session.deal();
        Ok(session)
    }

    /// The question at hand, or `None` when nothing is left to label.
    pub fn question(&self) -> Option<&Question> {
        self.at_hand.as_ref().map(|(_, question)| question)
    }

    /// About how many questions are left, with the one at hand.
    pub fn left(&self) -> u64 {
        self.team.left()
    }

    /// How many questions were answered and not undone.
    pub fn labelled(&self) -> u64 {
        self.behind.iter().filter(|past| past.is_answered).count() as u64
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
        let assignment = self.assignment_at_hand(number)?;
        self.team.answer(ALONE, &assignment, &[rating.into()], note, now, save)?;
        self.behind.push(PastQuestion { assignment, is_answered: true, note: note.into() });
        self.deal();
        Ok(())
    }

    /// Moves past the question with this number, and leaves its item in the queue.
    ///
    /// # Errors
    ///
    /// If that question is not the one at hand.
    pub fn skip(&mut self, number: u64) -> Result<()> {
        let assignment = self.assignment_at_hand(number)?;
        self.team.skip(ALONE, &assignment, "", NO_TIME);
        self.behind.push(PastQuestion { assignment, is_answered: false, note: String::new() });
        self.deal();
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
        let Some(assignment) = self.behind.last().map(|past| past.assignment.clone()) else { return Ok(None) };
        self.team.withdraw(ALONE, &assignment, now, save)?;
        self.team.keep(ALONE, &assignment.item, NO_TIME);
        self.show(Some(assignment));
        Ok(self.behind.pop().map(|past| past.note))
    }

    /// Takes note of gold rows that other sessions have saved, so that this one does not ask about the same items.
    ///
    /// The question at hand changes if its item is among them.
    pub fn pass_over(&mut self, rows: &str) {
        self.team.take_in(rows);
        self.deal();
    }

    fn assignment_at_hand(&self, number: u64) -> Result<Assignment> {
        let at_hand = self.at_hand.as_ref().filter(|(_, question)| question.number == number);
        at_hand.map(|(assignment, _)| assignment.clone()).ok_or_else(|| {
            Error::usage(format!("question {number} is not the one at hand"), "Show the question at hand again.")
        })
    }

    fn deal(&mut self) {
        let next = self.team.deal(ALONE, NO_TIME);
        self.show(next.map(|assignment| assignment.only(0)));
    }

    fn show(&mut self, assignment: Option<Assignment>) {
        self.at_hand = assignment.and_then(|assignment| {
            let question = self.team.questions(&assignment).ok()?[0].clone();
            let next_number = self.numbers.len() as u64 + 1;
            let number = *self.numbers.entry(assignment.keys[0].clone()).or_insert(next_number);
            Some((assignment, Question { number, ..question }))
        });
    }
}
