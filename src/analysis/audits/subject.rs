//! The cell that an audit examines, and what the audit says of it before the tests of all the cells are weighed together.

use crate::{
    evidence::{Evidence, Sample},
    ingest::OptionalField,
    ratings::{Cell, CellId, RatingPair, Scale},
    report::{AuditResult, Measure, Position, Trust},
    stats::{Estimate, Group},
};

/// All that an audit may look at.
pub struct Subject<'a> {
    pub evidence: &'a Evidence,
    pub cell: &'a Cell,
    pub scale: &'a Scale,
    pub trust: &'a Trust,
    /// A uniform sample that leaves out any holdout.
    pub sample: Sample<'a>,
}

impl Subject<'_> {
    pub fn group(&self, item: &[RatingPair]) -> Group {
        self.evidence.groups.of(item[0].item)
    }

    pub fn has(&self, field: OptionalField) -> bool {
        self.evidence.rows.columns.any(field)
    }

    pub fn fact(&self, pair: &RatingPair, field: OptionalField) -> Option<u64> {
        self.evidence.rows.fact(pair.item, pair.row, field)
    }

    /// An outcome on so many items, as yet without a measure.
    pub fn outcome(&self, items: usize, summary: String) -> AuditOutcome {
        let result = AuditResult { cell: self.trust.cell.clone(), n: items as u64, summary, measures: Vec::new() };
        AuditOutcome { cell: self.cell.id, examined: result.n, result, tests: Vec::new(), position: None }
    }
}

/// One audit's figures and tests for one cell.
pub struct AuditOutcome {
    pub cell: CellId,
    /// How many ratings were examined.
    pub examined: u64,
    pub result: AuditResult,
    pub tests: Vec<AuditTest>,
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
    /// Whom the test is about, which is usually the cell. A finding names each once.
    pub about: String,
    /// The words that follow that in a finding, such as "rates long answers 0.8 higher".
    pub case: String,
    /// A sentence for the summary, and for the explanation of a cell that fails.
    pub remark: String,
}

impl AuditOutcome {
    /// Adds a figure that rests on all the items examined.
    pub fn measure(&mut self, name: impl Into<String>, estimate: Estimate, expected: Option<f64>) -> &mut Measure {
        let measure = Measure { name: name.into(), n: self.result.n, estimate, expected, flagged: false };
        self.result.measures.push_mut(measure)
    }

    /// Adds a test of the measure that was added last.
    pub fn test(&mut self, p: f64, size: f64, case: String, remark: impl Into<String>) -> &mut AuditTest {
        let (measure, about) = (self.result.measures.len() - 1, self.result.cell.to_string());
        self.tests.push_mut(AuditTest { measure, p, size, about, case, remark: remark.into() })
    }

    /// The largest of the tests that were flagged.
    pub fn worst(&self) -> Option<&AuditTest> {
        self.tests.iter().filter(|it| self.result.measures[it.measure].flagged).max_by(|a, b| a.size.total_cmp(&b.size))
    }
}
