//! Why reviewers go wrong, and what would help. An audit is one file and one line here. None changes a verdict.

mod bias;
mod items;
mod outcome;

use foldhash::HashSet;
use outcome::{AuditOutcome, Remark};
use rayon::prelude::*;

use super::Problem;
use crate::{
    evidence::Evidence,
    ingest::Id,
    ratings::Cell,
    report::{Audit, Code, Position, Trust, Verdict},
    stats::{Estimate, reaches},
};

/// Declares each file as a module, and lists its `AUDIT` in `AUDITS`.
macro_rules! audits {
    ($($file:ident,)*) => {
        $(mod $file;)*
        const AUDITS: &[AuditDefinition] = &[$($file::AUDIT),*];
    };
}

// The explanation of a failing cell takes its causes in this order.
audits! {
    human_ceiling,
    position,
    length,
    self_preference,
    self_consistency,
    slices,
    calibration,
    remedy,
}

/// The chance that an audit flags anything when nothing is wrong, shared among all its tests. It is half of the 5%
/// that is promised, since the tests are approximate.
const SIGNIFICANCE: f64 = 0.025;

/// The most causes that join an explanation.
const MOST_CAUSES: usize = 2;

/// How far under `min_kappa` the agreement of people, or of a reviewer with itself, has to be to matter.
const SHORTFALL: f64 = 0.05;

/// One audit.
struct AuditDefinition {
    /// The name under `audits[]`.
    name: &'static str,
    /// The question that the audit answers.
    title: &'static str,
    /// What the rows would need, for the report to say when the audit cannot run.
    needs: &'static str,
    /// Examines the cells. It is given one [`Trust`] for each cell, in the order of the cells.
    run: fn(&Evidence, &[Trust]) -> Vec<AuditOutcome>,
    /// The finding that it raises.
    raises: Option<Code>,
}

/// All that the audits found.
pub struct Audits {
    pub sections: Vec<Audit>,
    pub problems: Vec<Problem>,
    /// One entry for each cell, in the order of the cells.
    pub of_cells: Vec<TrustAdditions>,
}

/// What the audits add to one cell's entry under `trust`.
#[derive(Clone, Default)]
pub struct TrustAdditions {
    position: Option<Position>,
    remarks: Vec<Remark>,
}

impl TrustAdditions {
    /// The cell's entry with the audits' figures and, if the cell fails, with their remarks on why.
    pub fn added_to(&self, trust: Trust) -> Trust {
        let why = match trust.verdict {
            Verdict::Fail => explained(&trust.why, &self.remarks),
            Verdict::Pass | Verdict::Blocked => trust.why,
        };
        Trust { position: self.position.clone(), why, ..trust }
    }
}

/// Runs every audit. `trust` has one entry for each cell, in the order of the cells.
pub fn run(evidence: &Evidence, trust: &[Trust]) -> Audits {
    let outcomes: Vec<_> = AUDITS.par_iter().map(|audit| with_flags((audit.run)(evidence, trust))).collect();
    let mut found =
        Audits { sections: Vec::new(), problems: Vec::new(), of_cells: vec![TrustAdditions::default(); trust.len()] };
    for (audit, outcomes) in AUDITS.iter().zip(outcomes) {
        found.problems.extend(audit.raises.map(|code| problem(code, &outcomes, evidence)));
        let mut section = Audit { name: audit.name.into(), title: audit.title.into(), ..Audit::default() };
        for outcome in outcomes {
            let of_cell = &mut found.of_cells[outcome.cell.index()];
            let worst = outcome.flagged().max_by(|a, b| a.size.total_cmp(&b.size));
            of_cell.remarks.extend(worst.map(|test| test.remark.clone()));
            of_cell.position = outcome.position.or(of_cell.position.take());
            if !outcome.result.measures.is_empty() {
                section.examined += outcome.examined;
                section.results.push(outcome.result);
            }
        }
        section.needs = section.results.is_empty().then(|| audit.needs.into());
        found.sections.push(section);
    }
    found
}

/// Examines every cell, in parallel.
fn each_cell<T: IntoIterator<Item = AuditOutcome>>(
    evidence: &Evidence,
    examine: impl Fn(&Cell) -> T + Sync + Send,
) -> Vec<AuditOutcome> {
    evidence.cells.all.par_iter().flat_map_iter(examine).collect()
}

/// The p-value and size of a test that a kappa is under `min_kappa`. `bounded` gives it with bounds at a level. They give
/// no p-value, so it is 0 or 1 by the bound at the strictest level that an audit with a test for each cell could have.
fn shortfall(evidence: &Evidence, bounded: impl Fn(f64) -> Estimate) -> Option<(f64, f64)> {
    let (settings, kappa) =
        (&evidence.settings.trust, bounded(SIGNIFICANCE / evidence.cells.all.len() as f64).interval()?);
    Some((reaches(kappa.high, settings.min_kappa).into(), (settings.min_kappa - kappa.value) / SHORTFALL))
}

/// Flags what is beyond chance, by Bonferroni's rule over the whole audit, and is large enough to matter.
fn with_flags(mut outcomes: Vec<AuditOutcome>) -> Vec<AuditOutcome> {
    let tests: usize = outcomes.iter().map(|outcome| outcome.tests.len() + outcome.tests_not_shown).sum();
    outcomes.iter_mut().for_each(|outcome| outcome.settle(SIGNIFICANCE / tests.max(1) as f64));
    outcomes
}

fn problem(code: Code, outcomes: &[AuditOutcome], evidence: &Evidence) -> Problem {
    let live = outcomes.iter().filter(|outcome| evidence.cells[outcome.cell].is_live() && !outcome.tests.is_empty());
    let mut cases: Vec<_> =
        live.clone().flat_map(|outcome| outcome.flagged().map(|test| (outcome.cell, test))).collect();
    cases.sort_by(|a, b| b.1.size.total_cmp(&a.1.size));
    let flagged = cases.iter().map(|(cell, _)| *cell).collect::<HashSet<_>>().len() as u64;
    let tested = live.map(|outcome| outcome.cell).collect::<HashSet<_>>().len() as u64;
    let mut seen = HashSet::default();
    let distinct = cases.iter().filter(|(_, test)| seen.insert(&test.subject));
    let problem =
        Problem::counted(code, flagged, tested).naming(distinct.map(|(_, it)| format!("{} {}", it.subject, it.case)));
    Problem { cells: cases.iter().map(|(cell, _)| evidence.name(&evidence.cells[*cell])).collect(), ..problem }
}

/// A failing cell's explanation: any caveat about the gold, the verdict, the main causes, and one remedy.
fn explained(verdict: &str, remarks: &[Remark]) -> String {
    let (mut caveats, mut causes, mut remedies) = (Vec::new(), Vec::new(), Vec::new());
    for remark in remarks {
        match remark {
            Remark::Caveat(sentence) => caveats.push(sentence.as_str()),
            Remark::Cause(sentence) => causes.push(sentence.as_str()),
            Remark::Remedy(sentence) => remedies.push(sentence.as_str()),
        }
    }
    causes.truncate(MOST_CAUSES);
    remedies.truncate(1);
    [caveats, vec![verdict], causes, remedies].concat().join(" ")
}
