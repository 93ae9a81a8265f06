//! One file or folder a question. Each takes the evidence and returns its answer.

mod agreement;
mod audits;
mod bar;
mod challenges;
mod checks;
mod clock;
mod convergence;
pub mod decisions;
mod drift;
pub mod exact;
mod forecast;
mod inputs;

mod nightly;
mod problem;
pub mod queue;
mod report;
pub mod sampler;
pub mod trust;

use std::sync::{Arc, OnceLock};

use decisions::estimate::{SlicedCell, Terms, has_mean};
use nightly::RunRecord;
use problem::Problem;
use rayon::prelude::*;

use crate::{
    error::Result,
    evidence::Evidence,
    ingest::Id,
    ratings::{Cell, Ratings},
    report::{
        Agreement, Conclusion, Convergence, Drift, Finding, HumanAgreement, Route, Severity, SliceEstimate, Trust,
        Verdict,
    },
    settings::fold,
    words,
};

/// The evidence, each cell's verdict, and the findings that can block an answer. The rest is computed when it is asked.
///
/// A lazy part does parallel work, so it must not be asked for from within a parallel loop.
pub struct Analysis {
    pub evidence: Arc<Evidence>,
    /// One entry for each cell, in the order of the cells.
    pub trust: Vec<Trust>,
    /// Ranked, worst first.
    pub findings: Vec<Finding>,
    /// What a state would keep of this run, still without its verdict.
    record: Option<RunRecord>,
    lazy: LazyParts,
}

#[derive(Default)]
struct LazyParts {
    audits: OnceLock<audits::Audits>,
    versions: OnceLock<Vec<drift::Versions>>,
    people: OnceLock<Vec<HumanAgreement>>,
    reviewers: OnceLock<Vec<Agreement>>,
    routes: OnceLock<Vec<Route>>,
    all_findings: OnceLock<Vec<Finding>>,
}

impl Analysis {
    /// If tonight's settings differ from the baseline's, the rows are assessed under both.
    pub fn new(evidence: Arc<Evidence>) -> Result<Self> {
        let analysis = Self::under_own_settings(evidence)?;
        let findings = analysis.findings_with(analysis.against_agreed_policy()?);
        // The verdict under tonight's settings may have gathered all the findings before this last one.
        Ok(Self { findings, lazy: LazyParts { all_findings: OnceLock::new(), ..analysis.lazy }, ..analysis })
    }

    fn under_own_settings(evidence: Arc<Evidence>) -> Result<Self> {
        let (trust, doubts) = trust::assess(&evidence);
        let (of_the_night, record) = nightly::watch(&evidence, &trust)?;
        let findings = problem::findings([checks::run(&evidence, &trust), doubts, of_the_night].concat());
        Ok(Self { evidence, trust, findings, record, lazy: LazyParts::default() })
    }

    /// The problem, if something passes under tonight's settings and would not under the baseline's.
    fn against_agreed_policy(&self) -> Result<Option<Problem>> {
        let Evidence { all: ratings, state, .. } = &*self.evidence;
        let state = state.as_ref().filter(|_| self.trust.iter().any(nightly::figures_pass));
        let agreed = state.and_then(|state| Some((state, nightly::agreed_config(ratings, state.baseline.as_ref()?)?)));
        let Some((state, config)) = agreed else { return Ok(None) };
        let ratings = Arc::new(Ratings::new(&ratings.rows, &config, &state.draws)?);
        let agreed = Self::under_own_settings(Arc::new(Evidence::new(ratings, Some(state.clone()))))?;
        let [tonight, agreed] = [self, &agreed].map(|it| (it.verdict(), &it.trust[..]));
        Ok(nightly::passes_only_tonight(tonight, agreed))
    }

    /// The run's verdict. Only `fail_on` lets a finding that is no blocker bear on it.
    fn verdict(&self) -> Verdict {
        let fatal = self.evidence.settings.fatal_codes();
        let findings = if fatal.is_empty() { &self.findings } else { self.all_findings(None) };
        Conclusion::of_run(&Vec::from_iter(&self.trust), findings, fatal).verdict
    }

    /// The worst finding that leaves nothing to be believed.
    pub fn blocker(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.severity == Severity::Blocker)
    }

    fn audits(&self) -> &audits::Audits {
        self.lazy.audits.get_or_init(|| audits::run(&self.evidence, &self.trust))
    }

    /// The cells that pass `is_wanted`, by reviewer and dimension, with what the audits add to each. Beside each that has
    /// a mean is the estimate for all its items.
    pub fn cells(&self, is_wanted: impl Fn(&Trust) -> bool + Sync) -> Vec<(Trust, Option<SliceEstimate>)> {
        let (evidence, audits) = (&*self.evidence, self.audits());
        let finished = |(cell, trust): (&Cell, &Trust)| {
            let whole =
                has_mean(evidence, cell).then(|| SlicedCell::new(evidence, cell, trust, None, Terms::default()));
            let whole = whole.and_then(|whole| whole.estimates().pop());
            let notes = &audits.of_cells[cell.id.index()];
            let mut trust = Trust { position: notes.position.clone(), why: notes.why.clone(), ..trust.clone() };

            trust.corrected = whole.as_ref().map(|whole| whole.estimate.clone());
            trust.disagreements = trust::disagreements::for_report(evidence, cell);
            trust.disagreements_omitted = trust.disagreements.len().saturating_sub(Trust::DISAGREEMENTS_SHOWN) as u64;
            trust.explanation = words::sentences([&trust.conduct(), &trust.why, &trust.next_step]);
            (trust, whole)
        };
        let wanted = evidence.cells.all.par_iter().zip(&self.trust).filter(|(_, trust)| is_wanted(trust));
        let mut cells: Vec<_> = wanted.map(finished).collect();
        cells.sort_by_cached_key(|(trust, _)| (fold(&trust.cell.reviewer), fold(&trust.cell.dimension)));
        cells
    }

    fn versions(&self) -> &[drift::Versions] {
        self.lazy.versions.get_or_init(|| drift::measure(&self.evidence, &self.trust))
    }

    pub fn drift(&self) -> Vec<Drift> {
        self.versions().iter().map(|versions| versions.drift.clone()).collect()
    }

    /// How far people agree among themselves.
    pub fn people(&self) -> &[HumanAgreement] {
        self.lazy.people.get_or_init(|| decisions::agree::measure(&self.evidence))
    }

    /// How far the reviewers agree among themselves.
    fn reviewers(&self) -> &[Agreement] {
        self.lazy.reviewers.get_or_init(|| agreement::measure(&self.evidence, self.people()))
    }

    pub fn routes(&self) -> &[Route] {
        self.lazy.routes.get_or_init(|| decisions::route::find(&self.evidence, &self.trust))
    }

    /// It is not kept, since it has an entry for every loop of the log.
    pub fn convergence(&self) -> Convergence {
        convergence::watch(&self.evidence)
    }

    fn findings_with(&self, more: impl IntoIterator<Item = Problem>) -> Vec<Finding> {
        Finding::ranked([self.findings.clone(), problem::findings(more)].concat())
    }

    /// The findings that can block, and those on why reviewers go wrong.
    pub fn findings_on_trust(&self) -> Vec<Finding> {
        self.findings_with(self.audits().problems.clone())
    }

    /// The findings that can block, and those on changes of version.
    pub fn findings_on_drift(&self) -> Vec<Finding> {
        self.findings_with(checks::comparisons::of_versions(&self.drift()))
    }

    /// The findings that can block, and those on these loops.
    pub fn findings_on_loops(&self, loops: &Convergence) -> Vec<Finding> {
        self.findings_with(convergence::problems(&self.evidence.settings, loops))
    }

    /// A caller that has all the loops at hand passes them.
    fn all_findings(&self, loops: Option<&Convergence>) -> &Vec<Finding> {
        self.lazy.all_findings.get_or_init(|| {
            let of_loops = |loops: &_| convergence::problems(&self.evidence.settings, loops);
            let mut problems = self.audits().problems.clone();
            problems.extend(loops.map_or_else(|| of_loops(&self.convergence()), of_loops));
            problems.extend(checks::comparisons::of_versions(&self.drift()));
            problems.push(checks::comparisons::rubric_unclear(&self.evidence, &self.trust, self.reviewers()));
            self.findings_with(problems)
        })
    }

    /// What a state would keep of this run, if there is one.
    pub fn record(&self) -> Option<RunRecord> {
        Some(nightly::concluded(self.record.clone()?, self.verdict(), self.all_findings(None)))
    }
}
