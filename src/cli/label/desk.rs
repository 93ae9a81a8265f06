//! What each key does.

use std::collections::BTreeMap;

use jiff::Timestamp;
use ratatui::crossterm::event::{Event, KeyCode, KeyEvent, KeyEventKind, KeyModifiers};
use serde_json::Value;

use crate::{ingest::DimensionId, labelling::Sitting};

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

pub struct Desk<'a> {
    pub sitting: Sitting<'a>,
    pub needed: BTreeMap<DimensionId, u64>,
    pub prompt: Option<Prompt>,
    pub typed: String,
    /// What the last key did.
    pub message: String,
    pub shows_help: bool,
    pub pane: Pane,
    pub has_left: bool,
}

impl<'a> Desk<'a> {
    pub fn new(sitting: Sitting<'a>, needed: BTreeMap<DimensionId, u64>, message: &str) -> Self {
        let (typed, message, pane) = (String::new(), message.trim().into(), Pane::default());
        Self { sitting, needed, prompt: None, typed, message, shows_help: false, pane, has_left: false }
    }

    pub fn handle(&mut self, event: Event, now: Timestamp) {
        match event {
            Event::Key(KeyEvent { code, modifiers, kind: KeyEventKind::Press, .. }) => {
                self.message.clear();
                // AltGr, which types a character, arrives as both modifiers.
                let held = modifiers & (KeyModifiers::CONTROL | KeyModifiers::ALT);
                match (code, self.prompt) {
                    (KeyCode::Char('c' | 'd'), _) if held == KeyModifiers::CONTROL => self.has_left = true,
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

    fn command(&mut self, key: char, now: Timestamp) {
        let choices = self.sitting.question().map(|question| question.choices);
        match (key, choices) {
            ('q', _) => self.has_left = true,
            ('u', _) => self.undo(now),
            ('?', _) => (self.shows_help, self.pane) = (!self.shows_help, Pane::default()),
            ('j', _) => self.scroll(KeyCode::Down),
            ('k', _) => self.scroll(KeyCode::Up),
            (' ', _) => self.scroll(KeyCode::PageDown),
            (_, None) => {}
            ('s', _) => self.answer(None, now),
            ('n', _) => (self.prompt, self.typed) = (Some(Prompt::Note), self.sitting.note.clone()),
            ('/', _) => (self.prompt, self.typed) = (Some(Prompt::Answer), String::new()),
            (_, Some(choices)) => {
                let keys = choices.keys();
                match keys.iter().find(|(own, _)| *own == key).and_then(|(_, name)| choices.read(name)) {
                    Some(rating) => self.answer(Some(rating), now),
                    None if keys.is_empty() => (self.prompt, self.typed) = (Some(Prompt::Answer), key.into()),
                    None => self.message = format!("{key} is no answer here. Press ? for help."),
                }
            }
        }
    }

    fn edit(&mut self, code: KeyCode, prompt: Prompt, now: Timestamp) {
        let Some(choices) = self.sitting.question().map(|question| question.choices) else { return };
        match (code, prompt) {
            (KeyCode::Char(c), _) => self.typed.push(c),
            (KeyCode::Backspace, _) => drop(self.typed.pop()),
            (KeyCode::Esc, _) => self.prompt = None,
            (KeyCode::Enter, Prompt::Note) => (self.prompt, self.sitting.note) = (None, self.typed.trim().into()),
            (KeyCode::Tab, Prompt::Answer) => {
                if let Some(first) = choices.matching(&self.typed).first() {
                    self.typed = (*first).into();
                }
            }
            (KeyCode::Enter, Prompt::Answer) if self.typed.trim().is_empty() => self.prompt = None,
            (KeyCode::Enter, Prompt::Answer) => {
                let sole_match = || match choices.matching(&self.typed)[..] {
                    [only] if self.typed.trim().parse::<f64>().is_err() => choices.read(only),
                    _ => None,
                };
                match choices.read(&self.typed).or_else(sole_match) {
                    Some(rating) => self.answer(Some(rating), now),
                    None => self.message = format!("{} is not on the scale.", self.typed.trim()),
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

    fn answer(&mut self, rating: Option<Value>, now: Timestamp) {
        let Some(question) = self.sitting.question() else { return };
        let item = self.sitting.form.ratings.rows.items.name(question.item);
        let done = match &rating {
            Some(Value::String(label)) => format!("Saved {label} for {item}."),
            Some(score) => format!("Saved {score} for {item}."),
            None => format!("Skipped {item}."),
        };
        match self.sitting.answer(rating, now) {
            Ok(()) => self.turn(done),
            Err(error) => self.message = format!("NOT SAVED. {error}. {}", error.fix),
        }
    }

    fn undo(&mut self, now: Timestamp) {
        match self.sitting.undo(now) {
            Ok(true) => self.turn("Undone. Answer it again, or skip it.".into()),
            Ok(false) => self.message = "Nothing to undo in this sitting.".into(),
            Err(error) => self.message = format!("NOT UNDONE. {error}. {}", error.fix),
        }
    }

    fn turn(&mut self, message: String) {
        (self.message, self.prompt, self.shows_help, self.pane) = (message, None, false, Pane::default());
    }
}
