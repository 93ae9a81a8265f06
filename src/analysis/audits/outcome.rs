//! What an audit says of one cell, before the tests of all the cells are weighed together.

use crate::{
    ratings::{Cell, CellId, Ratings},
    report::{AuditResult, Measure, Position},
    stats::{Estimate, reaches},
};

/// One audit's figures and tests for one cell.
pub struct AuditOutcome {
    pub cell: CellId,
    /// How many ratings were examined.
    pub examined: u64,
    /// What the report shows. A result without a measure is left out.
    pub result: AuditResult,
    pub tests: Vec<AuditTest>,
    /// Tests that were made, but whose measures are not in the result.
    pub tests_not_shown: usize,
    /// The end of the summary when there are tests and none is flagged.
    pub all_clear: &'static str,
    /// The figures that the position audit adds to the cell's entry under `trust`.
    pub position: Option<Position>,
}

/// A test of one measure, which is flagged if it is significant and large enough.
pub struct AuditTest {
    /// The measure's position among the result's measures.
    pub measure: usize,
    pub p: f64,
    /// The effect, in multiples of the least that matters.
    pub size: f64,
    /// Whom the test is about, which is usually the cell. A finding names each subject once.
    pub subject: String,
    /// The words that follow the subject in a finding, such as "rates long answers 0.8 higher".
    pub case: String,
    pub remark: Remark,
}

/// A sentence for the summary, and for the explanation of a cell that fails.
#[derive(Clone)]
pub enum Remark {
    /// A doubt about the gold.
    Caveat(String),
    Cause(String),
    Remedy(String),
}

impl AuditOutcome {
    pub fn new(ratings: &Ratings, cell: &Cell, items: usize, summary: String) -> Self {
        Self {
            cell: cell.id,
            examined: items as u64,
            result: AuditResult { cell: ratings.name(cell), n: items as u64, summary, measures: Vec::new() },
            tests: Vec::new(),
            tests_not_shown: 0,
            all_clear: "That shows no bias that is both beyond chance and large enough to matter.",
            position: None,
        }
    }

    /// Adds a figure that rests on all the items examined.
    pub fn measure(&mut self, name: impl Into<String>, estimate: Estimate, expected: Option<f64>) -> &mut Measure {
        self.result.measures.push_mut(Measure {
            name: name.into(),
            n: self.result.n,
            estimate,
            expected,
            flagged: false,
        })
    }

    /// Adds a test of the measure that was added last.
    pub fn test(&mut self, p: f64, size: f64, case: String, remark: Remark) -> &mut AuditTest {
        let (measure, subject) = (self.result.measures.len() - 1, self.result.cell.to_string());
        self.tests.push_mut(AuditTest { measure, p, size, subject, case, remark })
    }

    /// Flags each test that is significant at `level` and large enough, and ends the summary with the worst.
    pub fn settle(&mut self, level: f64) {
        for test in &self.tests {
            self.result.measures[test.measure].flagged = test.p <= level && reaches(test.size, 1.0);
        }
        let ending = match self.flagged().max_by(|a, b| a.size.total_cmp(&b.size)).map(|test| &test.remark) {
            Some(Remark::Caveat(sentence) | Remark::Cause(sentence) | Remark::Remedy(sentence)) => sentence,
            None if self.tests.is_empty() => "",
            None => self.all_clear,
        };
        self.result.summary = format!("{} {ending}", self.result.summary).trim_end().into();
    }

    pub fn flagged(&self) -> impl Iterator<Item = &AuditTest> {
        self.tests.iter().filter(|test| self.result.measures[test.measure].flagged)
    }
}
