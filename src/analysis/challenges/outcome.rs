//! What a challenge looks at, and what it can conclude.

use crate::{
    analysis::{bar::Bar, forecast::Forecast},
    evidence::{Evidence, LabelAccount, Sample},
    ratings::Cell,
    report::{Challenge, ChallengeOutcome, Code, Severity},
    words::count,
};

/// A cell that is up for a verdict.
pub struct Candidate<'a> {
    pub evidence: &'a Evidence,
    pub cell: &'a Cell,
    /// The sample that the verdict rests on.
    pub sample: &'a Sample<'a>,
    pub bar: &'a Bar,
    pub account: &'a LabelAccount,
}

impl Candidate<'_> {
    /// Lets the PASS stand despite the objection if the cell passes on a `part` of its sample, which `on` names.
    pub fn retest(&self, part: &Sample, on: &str, objection: Objection) -> Outcome {
        if self.bar.passes(part) {
            return Outcome::Survived(format!("{}, and it passes on {on}", objection.what));
        }
        let labels = self.labels_needed(part);
        let lead = format!("About {} would show whether it can still be trusted.", count(labels, "fresh label"));
        Outcome::Withheld(Objection {
            what: format!("{}, and {on} cannot vouch for it", objection.what),
            way_out: format!("{lead} {}", objection.way_out),
            labels_needed: Some(labels),
            ..objection
        })
    }

    /// About how many more labels people have to give for a part of the sample to pass alone.
    pub fn labels_needed(&self, part: &Sample) -> u64 {
        let model = if part.count() < self.sample.count() / 2 { self.sample } else { part };
        self.evidence.labels_to_give(Forecast::like(self.bar, part, model, &[]).labels)
    }
}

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

/// A challenge's name under `trust[].challenges`, and its outcome for one cell.
pub type ChallengeResult = (&'static str, Outcome);

/// The objections that withheld the PASS.
pub fn objections(results: &[ChallengeResult]) -> impl Iterator<Item = &Objection> + Clone {
    results.iter().filter_map(|(_, outcome)| if let Outcome::Withheld(it) = outcome { Some(it) } else { None })
}

pub fn for_report((name, outcome): &ChallengeResult) -> Challenge {
    let (outcome, clause) = match outcome {
        Outcome::NotApplicable(clause) => (ChallengeOutcome::NotApplicable, *clause),
        Outcome::Survived(clause) => (ChallengeOutcome::Survived, clause.as_str()),
        Outcome::Withheld(objection) => (ChallengeOutcome::Withheld, objection.what.as_str()),
    };
    let mut letters = clause.chars();
    let explanation = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect();
    Challenge { name: (*name).into(), outcome, explanation }
}
