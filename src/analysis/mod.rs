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
mod label_span;
mod nightly;
pub mod queue;
mod report;
pub mod sampler;
mod sections;
pub mod trust;

use std::sync::{Arc, OnceLock};

use decisions::estimate::{SlicedCell, Terms, has_mean};
use nightly::RunRecord;
use rayon::prelude::*;
use sections::Sections;

use crate::{
    error::Result,
    evidence::Evidence,
    ingest::Id,
    ratings::{Cell, Ratings},
    report::{Agreement, Conclusion, Drift, Finding, HumanAgreement, Route, Severity, SliceEstimate, Trust, Verdict},
    settings::fold,
    words,
};

/// The evidence, each cell's verdict, and the findings that can block an answer. The rest is computed when it is asked.
///
/// A lazy part does parallel work, so it must not be asked for from within a parallel loop.
pub struct Analysis {
    pub evidence: Arc<Evidence>,
    pub sections: Sections,
    /// Ranked, worst first.
    pub findings: Vec<Finding>,
    /// What a state would keep of this run, still without its verdict.
    record: Option<RunRecord>,
    audits: OnceLock<audits::Audits>,
    corrected: OnceLock<Vec<Option<SliceEstimate>>>,
    versions: OnceLock<Vec<drift::Versions>>,
    people: OnceLock<Vec<HumanAgreement>>,
    reviewers: OnceLock<Vec<Agreement>>,
    routes: OnceLock<Vec<Route>>,
}

impl Analysis {
    /// If tonight's settings differ from the baseline's, the rows are assessed under both.
    pub fn new(evidence: Arc<Evidence>) -> Result<Self> {
        let mut analysis = Self::under_own_settings(evidence)?;
        let loosened = analysis.against_agreed_policy()?;
        analysis.findings = Finding::ranked(analysis.findings.into_iter().chain(loosened).collect());
        Ok(analysis)
    }

    fn under_own_settings(evidence: Arc<Evidence>) -> Result<Self> {
        let sections = Sections::new(&evidence);
        let (nightly_findings, record) = nightly::watch(&evidence, &sections)?;
        let findings = [checks::run(&evidence, &sections), sections.challenges.clone(), nightly_findings];
        Ok(Self {
            findings: Finding::ranked(findings.concat()),
            evidence,
            sections,
            record,
            audits: OnceLock::new(),
            corrected: OnceLock::new(),
            versions: OnceLock::new(),
            people: OnceLock::new(),
            reviewers: OnceLock::new(),
            routes: OnceLock::new(),
        })
    }

    /// The finding, if something passes under tonight's settings and would not under the baseline's.
    fn against_agreed_policy(&self) -> Result<Option<Finding>> {
        let Evidence { all: ratings, state, .. } = &*self.evidence;
        let Some(state) = state.as_ref().filter(|_| self.sections.trust.iter().any(nightly::figures_pass)) else {
            return Ok(None);
        };
        let Some(config) = state.baseline.as_ref().and_then(|baseline| nightly::agreed_config(ratings, baseline))
        else {
            return Ok(None);
        };
        let ratings = Arc::new(Ratings::new(&ratings.rows, &config, &state.draws)?);
        let agreed = Self::under_own_settings(Arc::new(Evidence::new(ratings, Some(state.clone()))))?;
        let [tonight, agreed] = [self, &agreed].map(|it| (it.verdict(), &it.sections.trust[..]));
        Ok(nightly::passes_only_tonight(tonight, agreed))
    }

    /// The run's verdict. Only `fail_on` lets a finding that is no blocker bear on it.
    fn verdict(&self) -> Verdict {
        let fatal = self.evidence.settings.fatal_codes();
        let findings = if fatal.is_empty() { self.findings.clone() } else { self.all_findings() };
        Conclusion::of_run(&Vec::from_iter(&self.sections.trust), &findings, fatal).verdict
    }

    /// The worst finding that leaves nothing to be believed.
    pub fn blocker(&self) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.severity == Severity::Blocker)
    }

    fn audits(&self) -> &audits::Audits {
        self.audits.get_or_init(|| audits::run(&self.evidence, &self.sections.trust))
    }

    /// For each cell that has a mean, the estimate for all its items.
    fn corrected(&self) -> &[Option<SliceEstimate>] {
        let of_cell = |(cell, trust): (&Cell, &Trust)| {
            let sliced = has_mean(&self.evidence, cell)
                .then(|| SlicedCell::new(&self.evidence, cell, trust, None, Terms::default()));
            sliced?.estimates().pop()
        };
        self.corrected
            .get_or_init(|| self.evidence.cells.all.par_iter().zip(&self.sections.trust).map(of_cell).collect())
    }

    /// The cells that pass `is_wanted`, by reviewer and dimension, with what the audits and the estimates add to each.
    pub fn cells(&self, is_wanted: impl Fn(&Trust) -> bool + Sync) -> Vec<Trust> {
        let (audits, corrected) = (self.audits(), self.corrected());
        let finished = |(cell, trust): (&Cell, &Trust)| {
            let trust = audits.of_cells[cell.id.index()].added_to(trust.clone());
            let corrected = corrected[cell.id.index()].as_ref().map(|whole| whole.estimate.clone());
            let disagreements = trust::disagreements::for_report(&self.evidence, cell);
            let disagreements_omitted = disagreements.len().saturating_sub(Trust::DISAGREEMENTS_SHOWN) as u64;
            let explanation = words::sentences([&trust.conduct(), &trust.why, &trust.next_step]);
            Trust { corrected, explanation, disagreements, disagreements_omitted, ..trust }
        };
        let wanted = self.evidence.cells.all.par_iter().zip(&self.sections.trust).filter(|(_, trust)| is_wanted(trust));
        let mut cells: Vec<_> = wanted.map(finished).collect();
        cells.sort_by_cached_key(|cell| (fold(&cell.cell.reviewer), fold(&cell.cell.dimension)));
        cells
    }

    fn versions(&self) -> &[drift::Versions] {
        self.versions.get_or_init(|| drift::measure(&self.evidence, &self.sections.trust))
    }

    pub fn drift(&self) -> Vec<Drift> {
        self.versions().iter().map(|versions| versions.drift.clone()).collect()
    }

    /// How far people agree among themselves.
    pub fn people(&self) -> &[HumanAgreement] {
        self.people.get_or_init(|| decisions::agree::measure(&self.evidence))
    }

    /// How far the reviewers agree among themselves.
    fn reviewers(&self) -> &[Agreement] {
        self.reviewers.get_or_init(|| agreement::measure(&self.evidence, self.people()))
    }

    pub fn routes(&self) -> &[Route] {
        self.routes.get_or_init(|| decisions::route::find(&self.evidence, &self.sections.trust))
    }

    /// The findings that can block, and those on why reviewers go wrong.
    pub fn findings_on_trust(&self) -> Vec<Finding> {
        Finding::ranked([&self.findings[..], &self.audits().findings].concat())
    }

    /// The findings that can block, and those on changes of version.
    pub fn findings_on_drift(&self) -> Vec<Finding> {
        Finding::ranked([self.findings.clone(), checks::comparisons::of_versions(&self.drift())].concat())
    }

    fn all_findings(&self) -> Vec<Finding> {
        let unclear = checks::comparisons::rubric_unclear(&self.evidence, &self.sections, self.reviewers());
        let of_versions = checks::comparisons::of_versions(&self.drift());
        Finding::ranked(self.findings_on_trust().into_iter().chain(of_versions).chain(unclear).collect())
    }

    /// What a state would keep of this run, if there is one.
    pub fn record(&self) -> Option<RunRecord> {
        Some(nightly::concluded(self.record.clone()?, self.verdict(), &self.all_findings()))
    }
}
