//! What a challenge can conclude.

use crate::report::{Challenge, ChallengeOutcome, Code, Severity};

/// What a challenge found. Each text is a clause about the cell, such as "it has a row for every labelled item".
pub enum Outcome {
    /// The data holds nothing to examine.
    NotApplicable(&'static str),
    Survived(String),
    Withheld(Objection),
}

/// Why a PASS is in doubt, and what an honest team can do about it.
#[derive(Clone)]
pub struct Objection {
    /// The finding that is raised, and the reason that is given.
    pub code: Code,
    /// A clause that says what was found, with its counts.
    pub what: String,
    /// Whole sentences.
    pub way_out: String,
    pub severity: Severity,
    pub labels_needed: Option<u64>,
}

impl Objection {
    /// An objection with the usual severity and fix of `code`.
    pub fn new(code: Code, what: String) -> Self {
        Self { code, what, way_out: code.fix().into(), severity: code.severity(), labels_needed: None }
    }

    pub fn fixed_by(self, way_out: impl Into<String>) -> Self {
        Self { way_out: way_out.into(), ..self }
    }
}

/// One challenge's outcome for one cell.
pub struct ChallengeResult {
    pub name: &'static str,
    pub outcome: Outcome,
}

impl ChallengeResult {
    /// The objection, if the PASS was withheld.
    pub fn objection(&self) -> Option<&Objection> {
        if let Outcome::Withheld(objection) = &self.outcome { Some(objection) } else { None }
    }

    pub fn for_report(&self) -> Challenge {
        let (outcome, clause) = match &self.outcome {
            Outcome::NotApplicable(clause) => (ChallengeOutcome::NotApplicable, *clause),
            Outcome::Survived(clause) => (ChallengeOutcome::Survived, clause.as_str()),
            Outcome::Withheld(objection) => (ChallengeOutcome::Withheld, objection.what.as_str()),
        };
        let mut letters = clause.chars();
        let explanation = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect();
        Challenge { name: self.name.into(), outcome, explanation }
    }
}
