//! Builds the report from the answers to all the questions. Nothing in the analysis reads it back.

use rayon::prelude::*;

use super::{
    Analysis,
    decisions::{
        estimate::{FEWEST_LABELS, SlicedCell, Terms},
        ranking,
    },
    exact, inputs, nightly, queue,
};
use crate::report::{BlockedBy, Comparisons, Conclusion, Policy, Report, SCHEMA_VERSION, SliceEstimate, Verdict};

/// A report leaves out a field with more values than this. `quis estimate` lists them all.
const MOST_SLICES: usize = 100;

impl Analysis {
    pub fn report(&self) -> Report {
        let evidence = &*self.evidence;
        rayon::join(|| self.reviewers(), || self.versions());
        let ((cells, convergence), (route, ranking)) = rayon::join(
            || (self.cells(|_| true), self.convergence()),
            || (self.routes().to_vec(), ranking::rank(evidence, &self.trust)),
        );
        let (trust, wholes): (Vec<_>, Vec<_>) = cells.into_iter().unzip();
        let findings = self.all_findings(Some(&convergence)).clone();
        let Conclusion { verdict, reason, next_step } =
            Conclusion::of_run(&Vec::from_iter(&trust), &findings, evidence.settings.fatal_codes());
        let compared =
            self.versions().iter().filter(|it| evidence.cells[it.cells[1]].is_live()).map(|it| &it.comparison);
        let pairs = compared.filter(|it| it.bounds.value().is_some() || it.head_to_head.is_some()).cloned().collect();
        let state = evidence.state.as_ref();
        Report {
            schema_version: SCHEMA_VERSION,
            verdict,
            blocked_by: (verdict == Verdict::Blocked).then(|| BlockedBy::of_cells(&trust, &findings)),
            reason: reason + &exact::explanation::of_run(verdict, &trust, evidence.settings.trust.rule),
            next_step: next_step + self.use_of_failing(verdict),
            as_of: evidence.settings.as_of.clone(),
            policy: Policy::of(&evidence.settings),
            inputs: evidence.account.inputs.clone(),
            gold: inputs::gold(evidence),
            dimensions: inputs::dimensions(evidence),
            trust,
            agreement: self.reviewers().to_vec(),
            drift: self.drift(),
            convergence,
            queue: queue::count(evidence),
            audits: self.audits().sections.clone(),
            compare: Comparisons { margin: evidence.settings.compare.margin, pairs, ranking },
            estimates: self.estimates(wholes.into_iter().flatten()),
            route,
            agree: self.people().to_vec(),
            history: state.zip(self.record()).map(|(state, (run, _))| nightly::history(evidence, state, &run)),
            earlier_baseline: state.and_then(|state| state.lost_baseline.clone()),
            findings,
            error: None,
        }
    }

    /// The estimates of the cells in use, for each field in which some slice has one.
    ///
    /// `wholes` are those for all the items of each cell.
    fn estimates(&self, wholes: impl Iterator<Item = SliceEstimate>) -> Vec<SliceEstimate> {
        let evidence = &*self.evidence;
        let wholes: foldhash::HashMap<_, _> = wholes.map(|whole| (whole.cell.clone(), whole)).collect();
        let cells = evidence.cells.all.par_iter().zip(&self.trust).filter(|(cell, _)| cell.is_live());
        let by_field = cells.flat_map_iter(|(cell, trust)| {
            match wholes.get(&trust.cell).filter(|it| it.labelled >= FEWEST_LABELS) {
                None => Vec::new(),
                Some(whole) if evidence.settings.by.is_empty() => vec![vec![whole.clone()]],
                Some(_) => {
                    let sliced = SlicedCell::by_each_field(evidence, cell, trust, Terms::default());
                    sliced.iter().filter(|sliced| sliced.slices() <= MOST_SLICES).map(SlicedCell::estimates).collect()
                }
            }
        });
        by_field.filter(|slices| slices.iter().any(|slice| slice.estimate.value().is_some())).flatten_iter().collect()
    }

    /// A sentence for the next step of a run that fails, if a routing rule passes on a dimension where no reviewer does.
    fn use_of_failing(&self, verdict: Verdict) -> &'static str {
        let trusted = self.trust.iter().filter(|cell| cell.gated && cell.verdict == Verdict::Pass);
        let has_trusted = |dimension: &str| trusted.clone().any(|it| it.cell.dimension == dimension);
        let mut passing = self.routes().iter().filter(|route| route.verdict == Verdict::Pass);
        match verdict == Verdict::Fail && passing.any(|route| !has_trusted(&route.dimension)) {
            true => " Some items can still be left to the reviewers: `quis route`.",
            false => "",
        }
    }
}
