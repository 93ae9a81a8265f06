//! A cell that is up for a verdict.

use super::{Objection, Outcome};
use crate::{
    analysis::{bar::Bar, forecast::Forecast},
    evidence::{Evidence, LabelAccount, Sample},
    ratings::Cell,
    words::count,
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
    /// Lets the PASS stand despite the objection if the cell passes on a `part` of its sample, which `on` names.
    pub fn retest(&self, part: &Sample, on: &str, objection: Objection) -> Outcome {
        if self.bar.passes(part) {
            return Outcome::Survived(format!("{}, and it passes on {on}", objection.what));
        }
        let labels = self.labels_needed(part);
        let lead = format!("About {} would show whether it can still be trusted.", count(labels, "fresh label"));
        Outcome::Withheld(Objection {
            what: format!("{}, and it does not pass on {on}", objection.what),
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
