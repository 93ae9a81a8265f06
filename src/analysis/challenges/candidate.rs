//! A cell that is up for a verdict.

use crate::{
    analysis::{bar::Bar, forecast::Forecast},
    evidence::{Evidence, LabelAccount, Sample},
    ratings::Cell,
};

/// All that a challenge may look at.
pub struct Candidate<'a> {
    pub evidence: &'a Evidence,
    pub cell: &'a Cell,
    /// The sample that the verdict rests on.
    pub sample: &'a Sample<'a>,
    pub bar: &'a Bar,
    pub account: &'a LabelAccount,
}

impl Candidate<'_> {
    /// About how many more labels people have to give for a part of the sample to reach `bar` alone.
    pub fn labels_needed(&self, bar: &Bar, part: &Sample) -> u64 {
        let model = if part.count() < self.sample.count() / 2 { self.sample } else { part };
        self.evidence.labels_to_give(Forecast::like(bar, part, model, &[]).labels)
    }
}
