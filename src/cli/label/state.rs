//! The state of the labelling screen, and what each key does to it.

use std::{
    collections::BTreeMap,
    path::Path,
    time::{Duration, Instant, SystemTime},
};

use jiff::{SignedDuration, Timestamp};
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};

use super::answer_keys::answer_keys;
use crate::{
    assessment::Assessment,
    error::{ErrorCode, Result},
    labelling::{
        Pool,
        team::{ALONE, Assignment, HistoryLine, Screen, ShownQuestion},
    },
    server::live::{Desk, LiveSession},
};

/// A new question takes no answer until the keys have been still for this long. A terminal cannot tell a key that is
/// held down from one that is pressed again, so this is longer than the usual delay before a key repeats.
const TIME_TO_SEE: Duration = Duration::from_millis(700);

const TOO_SOON: &str = " A key came too soon, and was ignored.";

/// What the typed text is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    Answer,
    Note,
}

/// The part of the text that is in view. The screen keeps it within bounds.
#[derive(Default)]
pub struct Pane {
    pub top: usize,
    pub height: usize,
    /// The text, wrapped to a width. It is kept so that scrolling a long text costs nothing.
    pub wrapped: Option<(u16, Vec<String>)>,
}

pub struct HistoryList {
    pub lines: Vec<HistoryLine>,
    pub chosen: usize,
}

#[derive(Default)]
pub struct Progress {
    /// For each dimension, the labels given since the screen was opened.
    pub given: BTreeMap<String, u64>,
    pub left: u64,
    pub pool: Pool,
    /// What the screen says of skipping. It is empty unless a draw is served.
    pub advice: String,
}

impl Progress {
    pub fn labelled(&self) -> u64 {
        self.given.values().sum()
    }
}

pub struct ScreenState<'a> {
    session: &'a LiveSession,
    pub labeller: String,
    pub gold: &'a Path,
    opened_at: Timestamp,
    /// For each dimension that is served, about how many labels its verdicts wait for.
    pub needed: BTreeMap<String, u64>,
    pub progress: Progress,
    /// The questions that are being gone through, one at a time, and the position of the one on the `screen`.
    assignment: Assignment,
    position: usize,
    pub screen: Option<Screen>,
    /// When the screen appeared, or the last key that came too soon after that.
    still_since: Instant,
    pub list: Option<HistoryList>,
    pub prompt: Option<Prompt>,
    pub typed: String,
    /// The note that will be saved with the next label.
    pub note: String,
    /// The notes on questions that the person has left unanswered to look at others, by the question's key.
    drafts: BTreeMap<String, String>,
    /// What the last key did.
    pub message: String,
    pub shows_help: bool,
    pub pane: Pane,
    pub has_quit: bool,
}

impl<'a> ScreenState<'a> {
    pub fn new(session: &'a LiveSession, labeller: String, gold: &'a Path, assessment: &Assessment) -> Result<Self> {
        let now = SystemTime::now();
        let mut desk = session.desk(now)?;
        let mut needed = assessment.labels_needed();
        needed.retain(|id, _| desk.team.source().dimensions().any(|served| served == *id));
        let names = &assessment.evidence.rows.vocabulary.dimensions;
        let mut state = Self {
            session,
            labeller,
            gold,
            // A row's time is cut to the millisecond.
            opened_at: Timestamp::try_from(now).unwrap_or_default() - SignedDuration::from_millis(1),
            needed: needed.into_iter().map(|(id, labels)| (names[id].to_string(), labels)).collect(),
            progress: Progress::default(),
            assignment: Assignment::default(),
            position: 0,
            screen: None,
            still_since: Instant::now(),
            list: None,
            prompt: None,
            typed: String::new(),
            note: String::new(),
            drafts: BTreeMap::new(),
            message: String::new(),
            shows_help: false,
            pane: Pane::default(),
            has_quit: false,
        };
        state.move_on(&mut desk, now)?;
        Ok(state)
    }

    pub fn question(&self) -> Option<&ShownQuestion> {
        self.screen.as_ref()?.questions.first()
    }

    pub fn has_history(&self) -> bool {
        self.session.inspect().0.team.before(ALONE, None).is_some()
    }

    pub fn handle(&mut self, event: Event, now: SystemTime) {
        match event {
            Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }) => {
                // AltGr, which types a character, arrives as both modifiers.
                let held = modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
                match code {
                    KeyCode::Char('c' | 'd') if held == KeyModifiers::CONTROL => self.has_quit = true,
                    _ if held == KeyModifiers::CONTROL || held == KeyModifiers::ALT => {}
                    _ => self.press(code, now),
                }
            }
            Event::Paste(text) if self.prompt.is_some() => self.typed.push_str(&text.replace(['\r', '\n'], " ")),
            _ => {}
        }
    }

    fn press(&mut self, code: KeyCode, now: SystemTime) {
        let message = std::mem::take(&mut self.message);
        if let Some(prompt) = self.prompt {
            return self.edit(code, prompt, now);
        }
        let code = if let KeyCode::Char(key) = code { KeyCode::Char(key.to_ascii_lowercase()) } else { code };
        match code {
            KeyCode::Char('q') => self.has_quit = true,
            _ if self.list.is_some() => self.choose_in_list(code, now),
            KeyCode::Char('u') => self.at_desk("", now, |state, desk| state.go_back(desk)),
            KeyCode::Tab => self.at_desk("", now, |state, desk| {
                state.list = Some(HistoryList { lines: desk.team.history_lines(ALONE)?, chosen: 0 });
                Ok(())
            }),
            KeyCode::Char('?') => self.toggle_help(),
            KeyCode::Esc if self.shows_help => self.toggle_help(),
            KeyCode::Char('j') => self.scroll(KeyCode::Down),
            KeyCode::Char('k') => self.scroll(KeyCode::Up),
            KeyCode::Char(' ') => self.scroll(KeyCode::PageDown),
            _ if self.screen.is_none() => {}
            KeyCode::Char('n') => self.start_typing(Prompt::Note, self.note.clone()),
            KeyCode::Char(_) | KeyCode::Enter | KeyCode::Delete if self.still_since.elapsed() < TIME_TO_SEE => {
                self.still_since = Instant::now();
                self.message = format!("{}{TOO_SOON}", message.trim_end_matches(TOO_SOON));
            }
            KeyCode::Char('s') => self.skip(now),
            KeyCode::Delete => self.withdraw(now),
            KeyCode::Char('/') | KeyCode::Enter => self.start_typing(Prompt::Answer, String::new()),
            KeyCode::Char(key) => self.answer_by_key(key, now),
            _ => self.scroll(code),
        }
    }

    fn toggle_help(&mut self) {
        self.shows_help = !self.shows_help;
        self.pane = Pane::default();
    }

    fn start_typing(&mut self, prompt: Prompt, typed: String) {
        self.prompt = Some(prompt);
        self.typed = typed;
    }

    fn answer_by_key(&mut self, key: char, now: SystemTime) {
        let keys = self.question().map(answer_keys).unwrap_or_default();
        match keys.iter().find(|(own, _)| *own == key).map(|(_, name)| name.to_string()) {
            Some(name) => self.answer(name, now),
            None if keys.is_empty() => self.start_typing(Prompt::Answer, key.into()),
            None => self.message = format!("{key} is no answer here. Press ? for help."),
        }
    }

    fn edit(&mut self, code: KeyCode, prompt: Prompt, now: SystemTime) {
        let Some(choices) = self.question().map(|question| question.choices.clone()) else { return };
        match (code, prompt) {
            (KeyCode::Char(c), _) => self.typed.push(c),
            (KeyCode::Backspace, _) => drop(self.typed.pop()),
            (KeyCode::Esc, _) => self.prompt = None,
            (KeyCode::Enter, Prompt::Note) => {
                self.prompt = None;
                self.note = self.typed.trim().into();
                self.drafts.insert(self.assignment.keys[self.position].clone(), self.note.clone());
            }
            (KeyCode::Tab, Prompt::Answer) => {
                if let Some(first) = choices.matching(&self.typed).first() {
                    self.typed = (*first).into();
                }
            }
            (KeyCode::Enter, Prompt::Answer) if self.typed.trim().is_empty() => self.prompt = None,
            (KeyCode::Enter, Prompt::Answer) => {
                let typed = self.typed.trim().to_owned();
                match choices.matching(&typed)[..] {
                    [only] if !choices.assumed && typed.parse::<f64>().is_err() => self.answer(only.into(), now),
                    _ => self.answer(typed, now),
                }
            }
            _ => self.scroll(code),
        }
    }

    fn choose_in_list(&mut self, code: KeyCode, now: SystemTime) {
        let Some(HistoryList { lines, chosen }) = &mut self.list else { return };
        match code {
            KeyCode::Down | KeyCode::Char('j') => *chosen = lines.len().saturating_sub(1).min(*chosen + 1),
            KeyCode::Up | KeyCode::Char('k') => *chosen = chosen.saturating_sub(1),
            KeyCode::Enter if let Some(line) = lines.get(*chosen) => {
                let assignment = line.assignment.clone();
                self.at_desk("", now, |state, desk| state.show(desk, assignment, 0));
            }
            KeyCode::Esc | KeyCode::Tab => self.list = None,
            _ => {}
        }
    }

    fn scroll(&mut self, code: KeyCode) {
        let (top, page) = (self.pane.top, self.pane.height.saturating_sub(1).max(1));
        self.pane.top = match code {
            KeyCode::Down => top.saturating_add(1),
            KeyCode::Up => top.saturating_sub(1),
            KeyCode::PageDown => top.saturating_add(page),
            KeyCode::PageUp => top.saturating_sub(page),
            KeyCode::Home => 0,
            KeyCode::End => usize::MAX,
            _ => top,
        };
    }

    fn answer(&mut self, answer: String, now: SystemTime) {
        self.settle(now, |desk, shown, note| desk.answer(ALONE, shown, &[answer], note, now));
    }

    fn skip(&mut self, now: SystemTime) {
        let is_answered = self.question().is_some_and(|question| question.answer.is_some());
        self.settle(now, |desk, shown, note| {
            Ok(if is_answered { String::new() } else { desk.skip(ALONE, shown, note, now) })
        });
    }

    fn withdraw(&mut self, now: SystemTime) {
        if self.question().is_some_and(|question| question.answer.is_some()) {
            self.settle(now, |desk, shown, note| desk.withdraw(ALONE, shown, note, now));
        }
    }

    /// Does something with the question on the screen and its note, and moves on.
    fn settle(&mut self, now: SystemTime, action: impl FnOnce(&mut Desk, &Assignment, &str) -> Result<String>) {
        self.at_desk("NOT SAVED: ", now, |state, desk| {
            let shown = state.assignment.only(state.position);
            match action(desk, &shown, &state.note) {
                Ok(confirmation) => state.message = confirmation,
                // The question is gone, so the person can only go on.
                Err(error) if error.code == ErrorCode::UnreadableInput => {
                    state.move_on(desk, now)?;
                    return Err(error);
                }
                Err(error) => return Err(error),
            }
            state.drafts.remove(&shown.keys[0]);
            state.move_on(desk, now)
        });
    }

    /// Does `work`, or else says after `lead` why it could not be done.
    fn at_desk(&mut self, lead: &str, now: SystemTime, work: impl FnOnce(&mut Self, &mut Desk) -> Result<()>) {
        let session = self.session;
        if let Err(error) = session.desk(now).and_then(|mut desk| work(self, &mut desk)) {
            self.message = format!("{lead}{error}. {}", error.fix);
        }
    }

    fn move_on(&mut self, desk: &mut Desk, now: SystemTime) -> Result<()> {
        if self.position + 1 < self.assignment.keys.len()
            && self.show(desk, self.assignment.clone(), self.position + 1).is_ok()
        {
            return Ok(());
        }
        let next = desk.team.deal(ALONE, now).map(|assignment| assignment.only(0));
        self.show(desk, next.unwrap_or_default(), 0)
    }

    fn go_back(&mut self, desk: &mut Desk) -> Result<()> {
        if self.position > 0 {
            return self.show(desk, self.assignment.clone(), self.position - 1);
        }
        let Some(before) = desk.team.before(ALONE, Some(&self.assignment)) else {
            self.message = "There is nothing to go back to.".into();
            return Ok(());
        };
        let last = before.keys.len() - 1;
        self.show(desk, before, last)
    }

    /// Shows one question of an assignment, or that nothing is left if it is empty.
    fn show(&mut self, desk: &mut Desk, assignment: Assignment, position: usize) -> Result<()> {
        let team = &mut desk.team;
        let key = assignment.keys.get(position);
        self.screen = key.map(|_| team.screen(ALONE, &assignment.only(position))).transpose()?;
        let saved_note = self.screen.as_ref().map(|screen| &screen.note);
        self.note = key.and_then(|key| self.drafts.get(key)).or(saved_note).cloned().unwrap_or_default();
        let given = team.labelled_since(ALONE, self.opened_at);
        self.progress = Progress {
            given: given.into_iter().map(|(dimension, labels)| (dimension.into(), labels)).collect(),
            left: team.left(),
            pool: team.request().items.pool,
            advice: team.advice().unwrap_or_default(),
        };
        self.assignment = assignment;
        self.position = position;
        self.still_since = Instant::now();
        self.list = None;
        self.prompt = None;
        self.shows_help = false;
        self.pane = Pane::default();
        Ok(())
    }
}
