//! The state of the labelling screen, and what each key does to it.

use std::{collections::BTreeMap, time::SystemTime};

use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use serde_json::Value;

use super::answer_keys::answer_keys;
use crate::{
    error::Result,
    ingest::DimensionId,
    labelling::{Choices, LabelSession},
    store::gold::GoldFile,
};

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

pub struct ScreenState {
    pub session: LabelSession,
    pub labeller: String,
    pub file: GoldFile,
    /// For each dimension, about how many labels its verdicts wait for.
    pub needed: BTreeMap<DimensionId, u64>,
    pub prompt: Option<Prompt>,
    pub typed: String,
    /// The note that will be saved with the next label.
    pub note: String,
    /// What the last key did.
    pub message: String,
    pub shows_help: bool,
    pub pane: Pane,
    pub has_quit: bool,
}

impl ScreenState {
    pub fn new(session: LabelSession, labeller: String, file: GoldFile, needed: BTreeMap<DimensionId, u64>) -> Self {
        Self {
            session,
            labeller,
            file,
            needed,
            prompt: None,
            typed: String::new(),
            note: String::new(),
            message: String::new(),
            shows_help: false,
            pane: Pane::default(),
            has_quit: false,
        }
    }

    fn choices(&self) -> Option<Choices> {
        self.session.question().map(|question| question.choices.clone())
    }

    pub fn handle(&mut self, event: Event, now: SystemTime) {
        match event {
            Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }) => {
                self.message.clear();
                // AltGr, which types a character, arrives as both modifiers.
                let held = modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
                match (code, self.prompt) {
                    (KeyCode::Char('c' | 'd'), _) if held == KeyModifiers::CONTROL => self.has_quit = true,
                    _ if held == KeyModifiers::CONTROL || held == KeyModifiers::ALT => {}
                    (_, Some(prompt)) => self.edit(code, prompt, now),
                    (KeyCode::Char(key), None) => self.command(key.to_ascii_lowercase(), now),
                    (KeyCode::Enter, None) => self.command('/', now),
                    (KeyCode::Esc, None) if self.shows_help => self.command('?', now),
                    (_, None) => self.scroll(code),
                }
            }
            Event::Paste(text) if self.prompt.is_some() => self.typed.push_str(&text.replace(['\r', '\n'], " ")),
            _ => {}
        }
    }

    fn command(&mut self, key: char, now: SystemTime) {
        match (key, self.choices()) {
            ('q', _) => self.has_quit = true,
            ('u', _) => self.undo(now),
            ('?', _) => (self.shows_help, self.pane) = (!self.shows_help, Pane::default()),
            ('j', _) => self.scroll(KeyCode::Down),
            ('k', _) => self.scroll(KeyCode::Up),
            (' ', _) => self.scroll(KeyCode::PageDown),
            (_, None) => {}
            ('s', _) => self.skip(),
            ('n', _) => (self.prompt, self.typed) = (Some(Prompt::Note), self.note.clone()),
            ('/', _) => (self.prompt, self.typed) = (Some(Prompt::Answer), String::new()),
            (_, Some(choices)) => {
                let keys = answer_keys(&choices);
                match keys.iter().find(|(own, _)| *own == key) {
                    Some((_, name)) => self.answer(name, now),
                    None if keys.is_empty() => (self.prompt, self.typed) = (Some(Prompt::Answer), key.into()),
                    None => self.message = format!("{key} is no answer here. Press ? for help."),
                }
            }
        }
    }

    fn edit(&mut self, code: KeyCode, prompt: Prompt, now: SystemTime) {
        let Some(choices) = self.choices() else { return };
        match (code, prompt) {
            (KeyCode::Char(c), _) => self.typed.push(c),
            (KeyCode::Backspace, _) => drop(self.typed.pop()),
            (KeyCode::Esc, _) => self.prompt = None,
            (KeyCode::Enter, Prompt::Note) => (self.prompt, self.note) = (None, self.typed.trim().into()),
            (KeyCode::Tab, Prompt::Answer) => {
                if let Some(first) = choices.matching(&self.typed).first() {
                    self.typed = (*first).into();
                }
            }
            (KeyCode::Enter, Prompt::Answer) if self.typed.trim().is_empty() => self.prompt = None,
            (KeyCode::Enter, Prompt::Answer) => {
                let typed = self.typed.trim().to_owned();
                let is_rating = self.session.parse_rating(&typed).is_some();
                match choices.matching(&typed)[..] {
                    [only] if !is_rating && typed.parse::<f64>().is_err() => self.answer(only, now),
                    _ => self.answer(&typed, now),
                }
            }
            _ => self.scroll(code),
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

    fn answer(&mut self, typed: &str, now: SystemTime) {
        let Some(question) = self.session.question() else { return };
        let confirmation = match self.session.parse_rating(typed) {
            Some(Value::String(label)) => format!("Saved {label} for {}.", question.item),
            Some(score) => format!("Saved {score} for {}.", question.item),
            None => return self.message = format!("{typed} is not on the scale."),
        };
        let number = question.number;
        match self.session.answer(number, typed, &self.note, now, |rows| self.file.append(rows)) {
            Ok(()) => {
                self.session.pass_over(&self.file.take_rows_of_others());
                self.show_next(confirmation, String::new());
            }
            Err(error) => self.message = format!("NOT SAVED. {error}. {}", error.fix),
        }
    }

    fn skip(&mut self) {
        let Some(question) = self.session.question() else { return };
        let confirmation = format!("Skipped {}.", question.item);
        match self.session.skip(question.number) {
            Ok(()) => self.show_next(confirmation, String::new()),
            Err(error) => self.message = error.message,
        }
    }

    fn undo(&mut self, now: SystemTime) {
        let undone: Result<_> = self.session.undo(now, |rows| self.file.append(rows));
        match undone {
            Ok(Some(note)) => self.show_next("Undone. Answer it again, or skip it.".into(), note),
            Ok(None) => self.message = "Nothing to undo in this session.".into(),
            Err(error) => self.message = format!("NOT UNDONE. {error}. {}", error.fix),
        }
    }

    /// Clears what belonged to the question before.
    fn show_next(&mut self, message: String, note: String) {
        self.note = note;
        (self.message, self.prompt, self.shows_help, self.pane) = (message, None, false, Pane::default());
    }
}
