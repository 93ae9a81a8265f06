//! Builds the report from the answers to all the questions. Nothing in the analysis reads it back.

use rayon::prelude::*;

use super::{
    Analysis,
    decisions::{
        estimate::{FEWEST_LABELS, SlicedCell, Terms, has_mean},
        ranking,
    },
    exact, nightly,
};
use crate::{
    ingest::Id,
    report::{BlockedBy, Comparisons, Conclusion, Report, SCHEMA_VERSION, SliceEstimate, Verdict},
};

/// A report leaves out a field with more values than this. `quis estimate` lists them all.
const MOST_SLICES: usize = 100;

impl Analysis {
    pub fn report(&self) -> Report {
        let Self { evidence, sections, .. } = self;
        // Agreement and drift need the most memory, so they go first and the later parts reuse it.
        rayon::join(|| self.reviewers(), || self.versions());
        let ((trust, estimates), (route, ranking)) = rayon::join(
            || (self.cells(|_| true), self.estimates()),
            || (self.routes().to_vec(), ranking::rank(evidence, &sections.trust)),
        );
        let findings = self.all_findings();
        let Conclusion { verdict, reason, next_step } =
            Conclusion::of_run(&Vec::from_iter(&trust), &findings, evidence.settings.fatal_codes());
        let compared = self.versions().iter().filter(|versions| versions.is_live).map(|versions| &versions.comparison);
        let pairs = compared.filter(|it| it.bounds.value().is_some() || it.head_to_head.is_some()).cloned().collect();
        let state = evidence.state.as_ref();
        Report {
            schema_version: SCHEMA_VERSION,
            verdict,
            blocked_by: (verdict == Verdict::Blocked).then(|| BlockedBy::of_cells(&trust, &findings)),
            reason: reason + &exact::explanation::of_run(verdict, &trust, evidence.settings.trust.rule),
            next_step: next_step + self.use_of_failing(verdict),
            as_of: evidence.settings.as_of.clone(),
            policy: sections.policy.clone(),
            inputs: evidence.account.inputs.clone(),
            gold: sections.gold.clone(),
            dimensions: sections.dimensions.clone(),
            trust,
            agreement: self.reviewers().to_vec(),
            drift: self.drift(),
            convergence: sections.convergence.clone(),
            queue: sections.queue.clone(),
            audits: self.audits().sections.clone(),
            compare: Comparisons { margin: evidence.settings.compare.margin, pairs, ranking },
            estimates,
            route,
            agree: self.people().to_vec(),
            history: state.zip(self.record()).map(|(state, (run, _))| nightly::history(evidence, state, &run)),
            earlier_baseline: state.and_then(|state| state.lost_baseline.clone()),
            findings,
            error: None,
        }
    }

    /// The estimates of the cells in use, for each field in which some slice has one.
    fn estimates(&self) -> Vec<SliceEstimate> {
        let (evidence, corrected) = (&*self.evidence, self.corrected());
        let cells = evidence.cells.all.par_iter().filter(|cell| cell.is_live() && has_mean(evidence, cell));
        let by_field = cells.flat_map_iter(|cell| match (&corrected[cell.id.index()], &evidence.settings.by[..]) {
            (Some(whole), _) if whole.labelled < FEWEST_LABELS => Vec::new(),
            (whole, []) => vec![Vec::from_iter(whole.clone())],
            _ => {
                let sliced =
                    SlicedCell::by_each_field(evidence, cell, &self.sections.trust[cell.id.index()], Terms::default());
                sliced.iter().filter(|sliced| sliced.slices() <= MOST_SLICES).map(SlicedCell::estimates).collect()
            }
        });
        by_field.filter(|slices| slices.iter().any(|slice| slice.estimate.value().is_some())).flatten_iter().collect()
    }

    /// A sentence for the next step of a run that fails, if a routing rule passes on a dimension where no reviewer does.
    fn use_of_failing(&self, verdict: Verdict) -> &'static str {
        let has_trusted = |dimension: &str| {
            let mut cells = self.sections.trust.iter();
            cells.any(|cell| cell.gated && cell.verdict == Verdict::Pass && cell.cell.dimension == dimension)
        };
        let mut passing = self.routes().iter().filter(|route| route.verdict == Verdict::Pass);
        match verdict == Verdict::Fail && passing.any(|route| !has_trusted(&route.dimension)) {
            true => " Some items can still be left to the reviewers: `quis route`.",
            false => "",
        }
    }
}
