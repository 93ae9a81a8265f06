//! A team's session together with its gold file: what a person does is saved, and what others save is taken in.

use std::time::SystemTime;

use super::mark::{Change, FileMark};
use crate::{
    error::{Error, Result},
    labelling::team::{Assignment, MemberId, Screen, TeamSession},
    store::gold,
};

/// The team at work, beside the gold file that its labels go to.
pub struct Desk {
    pub team: TeamSession,
    /// How far the team knows the gold file.
    pub(super) gold: FileMark,
    /// The other inputs, as they were when they were last read.
    pub(super) inputs: Vec<FileMark>,
    /// The gold has changed in a way that only reading it again can tell.
    pub(super) is_behind: bool,
    /// Why nobody can label at present.
    pub(super) stop: Option<Error>,
}

impl Desk {
    /// Takes in the rows that were appended to the gold, and returns the greatest change of any input.
    pub(super) fn catch_up(&mut self) -> Change {
        self.is_behind |= !self.gold.advance().is_some_and(|rows| self.team.take_in(&rows));
        let of_inputs = self.inputs.iter().map(FileMark::change).max().unwrap_or(Change::None);
        if self.is_behind { Change::Replaced } else { of_inputs }
    }

    /// The person's next screen, or `None` if nothing is left for them.
    pub fn next(&mut self, member: MemberId, now: SystemTime) -> Result<Option<Screen>> {
        self.team.deal(member, now).map(|assignment| self.team.screen(member, &assignment)).transpose()
    }

    /// Saves answers as they were shown. Returns what to tell the person, which is read back from the saved labels.
    pub fn answer(
        &mut self,
        member: MemberId,
        assignment: &Assignment,
        answers: &[String],
        note: &str,
        now: SystemTime,
    ) -> Result<String> {
        let screen = self.team.screen(member, assignment)?;
        let labels = screen.labels_for(answers)?;
        let save = |rows: &str| gold::append(&self.gold.path, rows).map(drop);
        self.team.answer(member, assignment, &labels, &screen.note_to_save(note), now, save)?;
        let saved = self.team.screen(member, assignment)?.answers_in_words().unwrap_or_default();
        Ok(format!("Saved {saved} for {}.", assignment.item))
    }

    pub fn skip(&mut self, member: MemberId, assignment: &Assignment, note: &str, now: SystemTime) -> String {
        self.team.skip(member, assignment, note, now);
        format!("Skipped {}.", assignment.item)
    }

    /// Withdraws the person's labels. The item then counts as skipped, so that it is not put to them again at once.
    pub fn withdraw(
        &mut self,
        member: MemberId,
        assignment: &Assignment,
        note: &str,
        now: SystemTime,
    ) -> Result<String> {
        self.team.withdraw(member, assignment, now, |rows| gold::append(&self.gold.path, rows).map(drop))?;
        self.team.skip(member, assignment, note, now);
        Ok(format!("Withdrew your label for {}.", assignment.item))
    }
}
