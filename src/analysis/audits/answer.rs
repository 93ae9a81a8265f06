//! What an audit says of one cell, before the tests of all the cells are weighed together.

use crate::{
    ratings::{Cell, CellId, Ratings},
    report::{AuditResult, Measure, Position},
    stats::{Estimate, reaches},
};

pub struct Answer {
    pub cell: CellId,
    /// Ratings examined.
    pub examined: u64,
    /// It is left out of the report if it has no measure.
    pub result: AuditResult,
    pub tests: Vec<Test>,
    /// Tests that were made, but whose measures are not in the result.
    pub tests_not_shown: usize,
    /// The end of the summary when there are tests and none is flagged.
    pub all_clear: &'static str,
    pub figure: Option<Figure>,
}

/// An audit's part of a cell's trust figures.
pub enum Figure {
    Position(Position),
    Corrected(Estimate),
}

/// A measure that may be flagged.
pub struct Test {
    /// Its position among the result's measures.
    pub measure: usize,
    pub p: f64,
    /// The effect, in multiples of the least that matters.
    pub size: f64,
    /// A finding names each subject once, and goes on with its worst case.
    pub subject: String,
    pub case: String,
    pub remark: Remark,
}

/// A sentence for the summary, and for the explanation of a cell that fails.
#[derive(Clone)]
pub enum Remark {
    /// About the gold.
    Caveat(String),
    Cause(String),
    Remedy(String),
}

impl Answer {
    pub fn new(ratings: &Ratings, cell: &Cell, items: usize, summary: String) -> Self {
        Self {
            cell: cell.id,
            examined: items as u64,
            result: AuditResult { cell: ratings.name(cell), n: items as u64, summary, measures: Vec::new() },
            tests: Vec::new(),
            tests_not_shown: 0,
            all_clear: "That shows no bias that is both beyond chance and large enough to matter.",
            figure: None,
        }
    }

    /// Adds a figure on all of the answer's items.
    pub fn measure(&mut self, name: impl Into<String>, estimate: Estimate, expected: Option<f64>) -> &mut Measure {
        self.result.measures.push_mut(Measure {
            name: name.into(),
            n: self.result.n,
            estimate,
            expected,
            flagged: false,
        })
    }

    /// Puts the measure last added to the test.
    pub fn test(&mut self, p: f64, size: f64, case: String, remark: Remark) -> &mut Test {
        let (measure, subject) = (self.result.measures.len() - 1, self.result.cell.to_string());
        self.tests.push_mut(Test { measure, p, size, subject, case, remark })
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

    pub fn flagged(&self) -> impl Iterator<Item = &Test> {
        self.tests.iter().filter(|test| self.result.measures[test.measure].flagged)
    }
}
