//! What a command says: JSON for scripts, text for people, and an exit code.

use std::io::{self, IsTerminal, Write};

use serde::Serialize;
use serde_json::{Map, Value};

use super::suggestions;
use crate::{
    error::Error,
    questions::{Answer, Topic},
    render::{
        document::{Badge, Page, Section, Shown},
        terminal::{self, Style},
        text,
    },
    report::{BlockedBy, Verdict},
};

/// The exit code of a command that could not run, or could not print its answer.
const COULD_NOT_RUN: u8 = 2;

const BLOCKED_BY: &str = "blocked_by";

pub struct Reply {
    body: Body,
    for_people: String,
    code: u8,
}

enum Body {
    /// The verdict and the reason, then sections that are left out on a terminal.
    Json {
        head: Map<String, Value>,
        sections: Map<String, Value>,
    },
    Text(String),
}

impl Reply {
    pub fn new(verdict: Verdict, reason: impl Into<String>) -> Self {
        let head =
            Map::from_iter([("verdict".into(), verdict.to_string().into()), ("reason".into(), reason.into().into())]);
        let code = match verdict {
            Verdict::Pass => 0,
            Verdict::Fail => 1,
            Verdict::Blocked => 3,
        };
        let reply = Self { body: Body::Json { head, sections: Map::new() }, for_people: String::new(), code };
        reply.blocked_by((verdict == Verdict::Blocked).then_some(BlockedBy::Fault))
    }

    /// Says what a BLOCKED answer is blocked by. Without this, it is a fault.
    pub fn blocked_by(self, cause: Option<BlockedBy>) -> Self {
        if cause.is_some() { self.with(BLOCKED_BY, cause) } else { self }
    }

    /// What a command says of the assessment's answer to its question.
    pub fn of<S: Topic + Shown>(answer: &Answer<S>) -> Self {
        Self::headed(answer, "PASS")
    }

    /// Like [`Self::of`], but people read `word` in the place of a PASS, which they would take for a verdict on more.
    pub fn headed<S: Topic + Shown>(answer: &Answer<S>, word: &str) -> Self {
        Self::showing(answer, &page(answer, word, answer.section.section()))
    }

    /// Like [`Self::headed`], but people read only the verdict and what blocks it.
    pub fn briefly<S: Topic>(answer: &Answer<S>, word: &str) -> Self {
        Self::showing(answer, &page(answer, word, None))
    }

    pub fn showing<S: Topic>(answer: &Answer<S>, page: &Page) -> Self {
        let reply = Self::new(answer.verdict, &answer.reason)
            .blocked_by(answer.blocked_by)
            .saying(terminal::page(page, style()));
        answer.to_json().into_iter().fold(reply, |reply, (key, value)| reply.section(&key, value))
    }

    /// Text in the place of JSON, as for help.
    pub fn text(text: String) -> Self {
        Self { body: Body::Text(text), for_people: String::new(), code: 0 }
    }

    /// Adds a field that is short enough to be shown on a terminal too.
    pub fn with(mut self, key: &str, value: impl Serialize) -> Self {
        if let Body::Json { head, .. } = &mut self.body {
            head.insert(key.into(), serde_json::to_value(value).unwrap_or_default());
        }
        self
    }

    /// Adds a field that is left out when standard output is a terminal.
    pub fn section(mut self, key: &str, value: impl Serialize) -> Self {
        if let Body::Json { sections, .. } = &mut self.body {
            sections.insert(key.into(), serde_json::to_value(value).unwrap_or_default());
        }
        self
    }

    /// Adds to what people read. Users' text in it has to be made plain already.
    pub fn saying(mut self, text: impl AsRef<str>) -> Self {
        self.for_people.push_str(text.as_ref());
        self
    }

    /// Like [`Self::saying`], but in the place of what is there.
    pub fn saying_only(self, for_people: String) -> Self {
        Self { for_people, ..self }
    }

    pub fn exiting(self, code: u8) -> Self {
        Self { code, ..self }
    }

    /// With `--advisory` the verdict stays, and the exit code is 0.
    pub fn advisory(self, is_advisory: bool) -> Self {
        if is_advisory { self.exiting(0) } else { self }
    }

    /// With `--allow-waiting`, an answer that is blocked only by labels has the exit code 0.
    pub fn allowing_waiting(self, is_allowed: bool) -> Self {
        let labels = serde_json::json!(BlockedBy::Labels);
        let is_waiting = matches!(&self.body, Body::Json { head, .. } if head.get(BLOCKED_BY) == Some(&labels));
        self.advisory(is_allowed && is_waiting)
    }

    /// Prints, and returns the exit code.
    ///
    /// A reader that closed the pipe has seen all that it wants, so that changes nothing. Any other failure means that
    /// a script has lost its answer, and must not be left with the exit code of a PASS.
    pub fn deliver(self) -> u8 {
        // There is nowhere to report a failure of standard error.
        let _ = io::stderr().write_all(text::for_build_log(&suggestions::completed(&self.for_people)).as_bytes());
        let text = match self.body {
            Body::Text(text) => text,
            Body::Json { mut head, sections } => {
                if !io::stdout().is_terminal() {
                    head.extend(sections);
                }
                text::json_for_build_log(&Value::from(head).to_string()) + "\n"
            }
        };
        match io::stdout().write_all(text.as_bytes()).and_then(|()| io::stdout().flush()) {
            Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
                let error = Error::writing("standard output".as_ref(), cause);
                let _ = writeln!(io::stderr(), "error: {}\n       {}", error.message, error.fix);
                COULD_NOT_RUN
            }
            _ => self.code,
        }
    }
}

/// The document of an answer, with `word` in the place of a PASS.
pub fn page<S>(answer: &Answer<S>, word: &str, section: Option<Section>) -> Page {
    let badge =
        if answer.verdict == Verdict::Pass { Badge::like(Verdict::Pass, word) } else { Badge::verdict(answer.verdict) };
    Page::of_answer(badge, &answer.reason, &answer.findings, section)
}

/// What standard error can show.
pub fn style() -> Style {
    let is_terminal = io::stderr().is_terminal();
    let columns = is_terminal
        .then(ratatui::crossterm::terminal::size)
        .and_then(Result::ok)
        .map(|(columns, _)| usize::from(columns));
    Style {
        colour: is_terminal && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty()),
        width: columns.filter(|&columns| columns >= 40).unwrap_or(100),
    }
}
