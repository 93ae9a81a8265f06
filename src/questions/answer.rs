//! What every question returns, and the one place where a blocker overrules it.

use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::{
    assessment::Assessment,
    report::{self, BlockedBy, Finding, Severity, Verdict},
};

/// The answer to one question about an [`Assessment`].
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct Answer<S> {
    /// The verdict. It is BLOCKED whenever one of `findings` is a blocker.
    pub verdict: Verdict,
    /// For a BLOCKED answer, whether it only waits for labels.
    pub blocked_by: Option<BlockedBy>,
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
        Self {
            verdict,
            blocked_by: (verdict == Verdict::Blocked).then_some(BlockedBy::Fault),
            reason,
            section,
            findings,
        }
    }

    /// The same answer, with this cause if it is BLOCKED.
    pub(super) fn if_blocked(self, cause: BlockedBy) -> Self {
        Self { blocked_by: self.blocked_by.and(Some(cause)), ..self }
    }

    /// The same answer, to a question that more labels would settle.
    pub(super) fn or_waiting(self) -> Self {
        let cause = BlockedBy::labels_unless(&self.findings);
        self.if_blocked(cause)
    }
}

/// A section that an [`Answer`] can hold.
pub trait Topic: Serialize {
    /// Its key in the answer's JSON, or `None` if each of its fields is a key there.
    const KEY: Option<&str>;
}

macro_rules! topics {
    ($($section:ty => $key:expr,)*) => {
        $(impl Topic for $section { const KEY: Option<&str> = $key; })*
    };
}

topics! {
    Vec<report::Trust> => Some("trust"),
    report::Disagreements => None,
    report::Comparisons => Some("compare"),
    report::Estimates => None,
    Vec<report::Route> => Some("route"),
    Vec<report::HumanAgreement> => Some("agree"),
    Vec<report::Drift> => Some("drift"),
    report::Convergence => Some("convergence"),
    report::Queue => Some("queue"),
    Option<report::DrawSummary> => Some("draw"),
    Map<String, Value> => None,
}

impl<S: Topic> Answer<S> {
    /// The JSON that the question's command prints, and that Python returns.
    pub fn to_json(&self) -> Map<String, Value> {
        let head =
            [("verdict", json!(self.verdict)), ("reason", json!(self.reason)), ("findings", json!(self.findings))];
        let mut fields = Map::from_iter(head.map(|(key, value)| (key.into(), value)));
        fields.extend(self.blocked_by.map(|cause| ("blocked_by".into(), json!(cause))));
        match (S::KEY, json!(self.section)) {
            (None, Value::Object(own)) => fields.extend(own),
            (key, section) => fields.extend(key.map(|key| (key.into(), section))),
        }
        fields
    }
}

impl Assessment {
    /// An answer with the findings on the inputs and on the evidence. Any blocker makes it BLOCKED.
    pub(super) fn answer<S>(&self, verdict: Verdict, reason: String, section: S) -> Answer<S> {
        Answer::new(verdict, reason, section, self.analysis.findings.clone())
    }
}
