//! One file a question. Each takes the ratings and returns its section of the report.

mod agreement;
mod audits;
mod challenges;
mod change;
mod checks;
mod clock;
mod convergence;
pub mod coverage;
pub mod current;
pub mod decisions;
mod drift;
pub mod exact;
mod fingerprints;
mod forecast;
mod groups;
mod inputs;
mod label_span;
mod nightly;
mod paired;
mod per_label;
pub mod queue;
pub mod sampler;
mod sections;
pub mod trust;

use std::sync::Arc;

use current::CurrentRatings;
use decisions::{Challenger, DecisionSections};
use sections::Sections;

use crate::{
    error::Result,
    ratings::Ratings,
    report::{Conclusion, Finding, Report, SCHEMA_VERSION, Trust, Verdict},
    settings::fold,
    state::State,
};

/// The finished parts of a report, under one set of settings.
struct ReportParts {
    sections: Sections,
    audits: audits::Audits,
    /// Ranked, worst first.
    findings: Vec<Finding>,
    record: Option<nightly::RunRecord>,
}

impl ReportParts {
    fn new(ratings: &CurrentRatings, state: Option<&State>) -> Result<Self> {
        let sections = Sections::new(ratings, state);
        let audits = audits::run(ratings, &sections.trust);
        let (nightly_findings, record) = nightly::watch(ratings, &sections, state)?;
        let findings =
            [checks::run(ratings, &sections), sections.challenges.clone(), audits.findings.clone(), nightly_findings];
        Ok(Self { findings: Finding::ranked(findings.concat()), sections, audits, record })
    }

    fn verdicts(&self, ratings: &Ratings) -> (Verdict, &[Trust]) {
        let cells = &self.sections.trust;
        (Conclusion::of_run(&Vec::from_iter(cells), &self.findings, ratings.settings.fatal_codes()).verdict, cells)
    }

    /// Assesses the rows again under the baseline's settings, if those differ and something passes under tonight's.
    fn against_agreed_policy(&self, ratings: &Ratings, state: Option<&State>) -> Result<Option<Finding>> {
        let passes = self.sections.trust.iter().any(nightly::figures_pass);
        let baseline = state.and_then(|state| state.baseline.as_ref()).filter(|_| passes);
        let Some(config) = baseline.and_then(|baseline| nightly::agreed_config(ratings, baseline)) else {
            return Ok(None);
        };
        let agreed = CurrentRatings::new(Arc::new(Ratings::new(
            &ratings.rows,
            &config,
            state.map_or(&[], |state| &state.draws),
        )?));
        Ok(nightly::passes_only_tonight(self.verdicts(ratings), Self::new(&agreed, state)?.verdicts(&agreed)))
    }
}

/// Builds the report. With a `state`, it also returns what the state would keep of this run.
pub fn analyse(ratings: &CurrentRatings, state: Option<&State>) -> Result<(Report, Option<nightly::RunRecord>)> {
    let parts = ReportParts::new(ratings, state)?;
    let loosened = parts.against_agreed_policy(ratings, state)?;
    let ReportParts { sections, audits, findings, record } = parts;
    let findings = Finding::ranked(findings.into_iter().chain(loosened).collect());

    let challenger = Challenger::new(ratings, &sections.trust, &sections.panel_gold, state);
    let decisions = DecisionSections::new(&challenger, &sections.trust);

    let finished = |((trust, audits), cell)| {
        let trust = audits::TrustAdditions::added_to(audits, trust);
        // The preface goes first, since an explanation may end in a command to copy.
        Trust { explanation: trust::preface(ratings, cell) + &trust.explanation, ..trust }
    };
    let mut trust: Vec<_> =
        sections.trust.into_iter().zip(audits.of_cells).zip(&ratings.cells.all).map(finished).collect();
    trust.sort_by_cached_key(|cell| (fold(&cell.cell.reviewer), fold(&cell.cell.dimension)));
    let Conclusion { verdict, reason, next_step } =
        Conclusion::of_run(&Vec::from_iter(&trust), &findings, ratings.settings.fatal_codes());
    let reason = reason + &exact::explanation::of_run(verdict, &trust, ratings.settings.trust.rule);
    let next_step = next_step + &decisions.use_of_failing(verdict, &trust);
    let record = record.map(|record| nightly::concluded(record, verdict, &findings));
    let report = Report {
        schema_version: SCHEMA_VERSION,
        verdict,
        reason,
        next_step,
        as_of: ratings.settings.as_of.clone(),
        policy: sections.policy,
        inputs: ratings.account.inputs.clone(),
        gold: sections.gold,
        dimensions: sections.dimensions,
        trust,
        agreement: sections.agreement,
        drift: sections.drift,
        convergence: sections.convergence,
        queue: sections.queue,
        audits: audits.sections,
        compare: decisions.compare,
        estimates: decisions.estimates,
        route: decisions.route,
        agree: decisions.agree,
        history: state.zip(record.as_ref()).map(|(state, (run, _))| nightly::history(state, run)),
        earlier_baseline: state.and_then(|state| state.lost_baseline.clone()),
        findings,
        error: None,
    };
    Ok((report, record))
}
