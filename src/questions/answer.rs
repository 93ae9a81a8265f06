//! What every question returns, and the one place where a blocker overrules it.

use crate::{
    assessment::Assessment,
    report::{Finding, Severity, Verdict},
};

/// The answer to one question about an [`Assessment`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answer<S> {
    /// The verdict. It is BLOCKED whenever one of `findings` is a blocker.
    pub verdict: Verdict,
    /// Why, in a sentence or two.
    pub reason: String,
    /// The part of the report that the question is about.
    pub section: S,
    /// The findings of the assessment that bear on the question, worst first.
    pub findings: Vec<Finding>,
}

impl<S> Answer<S> {
    /// `verdict` and `reason` are what the section alone says. A blocker among `findings` overrules them.
    pub(super) fn new(verdict: Verdict, reason: String, section: S, findings: Vec<Finding>) -> Self {
        let (verdict, reason) = match findings.iter().find(|finding| finding.severity == Severity::Blocker) {
            Some(blocker) => (Verdict::Blocked, format!("No verdict can be given. {}.", blocker.code.meaning())),
            None => (verdict, reason),
        };
        Self { verdict, reason, section, findings }
    }
}

impl Assessment {
    /// An answer with the findings on the inputs and on the evidence. Any blocker makes it BLOCKED.
    pub(super) fn answer<S>(&self, verdict: Verdict, reason: String, section: S) -> Answer<S> {
        Answer::new(verdict, reason, section, self.analysis.findings.clone())
    }
}
