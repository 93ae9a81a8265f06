//! Verdicts and severities as a page shows them.

use crate::{
    render::words,
    report::{Severity, Verdict},
};

/// A verdict or other state, shown by a word and a symbol as well as by a colour.
#[derive(Clone)]
pub struct Badge {
    pub word: String,
    pub mark: char,
    /// The CSS class that colours it.
    pub tone: &'static str,
}

impl Badge {
    pub fn verdict(verdict: Verdict) -> Self {
        Self::like(verdict, verdict.to_string())
    }

    /// Another word in a verdict's symbol and colour.
    pub fn like(verdict: Verdict, word: impl Into<String>) -> Self {
        let tone = match verdict {
            Verdict::Pass => "good",
            Verdict::Fail => "bad",
            Verdict::Blocked => "unsure",
        };
        Self { word: word.into(), mark: words::mark(verdict), tone }
    }

    /// A word that is neither good nor bad.
    pub fn plain(word: &str) -> Self {
        Self { word: word.into(), mark: '·', tone: "quiet" }
    }

    pub fn severity(severity: Severity) -> Self {
        let (mark, tone) = match severity {
            Severity::Blocker => ('■', "bad"),
            Severity::Major => ('▲', "unsure"),
            Severity::Minor => ('●', "quiet"),
        };
        Self { word: words::code(severity), mark, tone }
    }
}
