//! Why reviewers go wrong, and what would help. An audit is one file, and one entry of `AUDITS`. None changes a verdict.

mod bias;
mod calibration;
mod human_ceiling;
mod length;
mod position;
mod remedy;
mod self_consistency;
mod self_preference;
mod slices;
mod subject;

use itertools::Itertools;
use rayon::prelude::*;
use subject::{AuditOutcome, Subject};

use super::Problem;
use crate::{
    evidence::{CrossTable, Evidence},
    ingest::Id,
    report::{Audit, Code, Position, Trust, Verdict},
    stats::reaches,
    words::sentences,
};

/// The explanation of a failing cell takes its remarks in this order.
const AUDITS: [AuditDefinition; 8] = [
    human_ceiling::AUDIT,
    position::AUDIT,
    length::AUDIT,
    self_preference::AUDIT,
    self_consistency::AUDIT,
    slices::AUDIT,
    calibration::AUDIT,
    remedy::AUDIT,
];

/// The chance that an audit flags anything when nothing is wrong, shared among all its tests. It is half of the 5%
/// that is promised, since the tests are approximate.
const SIGNIFICANCE: f64 = 0.025;
/// How far under `min_kappa` the agreement of people, or of a reviewer with itself, has to be to matter.
const SHORTFALL: f64 = 0.05;
/// The most measures that a result lists. All are tested.
const MOST_MEASURES: usize = 50;
/// The most remarks that join an explanation.
const MOST_REMARKS: u8 = 3;

/// One audit.
struct AuditDefinition {
    /// The name under `audits[]`.
    name: &'static str,
    /// The question that the audit answers.
    title: &'static str,
    /// What the rows would need, for the report to say when the audit cannot run.
    needs: &'static str,
    /// The end of a summary when there are tests and none is flagged.
    all_clear: &'static str,
    run: fn(&Subject) -> Vec<AuditOutcome>,
    /// The finding that it raises.
    raises: Option<Code>,
}

/// All that the audits found.
pub struct Audits {
    pub sections: Vec<Audit>,
    pub problems: Vec<Problem>,
    /// One entry for each cell, in the order of the cells.
    pub of_cells: Vec<CellNotes>,
}

/// What the audits change in one cell's entry under `trust`.
pub struct CellNotes {
    pub position: Option<Position>,
    /// The reason for its verdict, with their remarks if it fails.
    pub why: String,
    remarks: u8,
}

/// Runs every audit. `trust` has one entry for each cell, in the order of the cells.
pub fn run(evidence: &Evidence, trust: &[Trust]) -> Audits {
    let subject = |(cell, trust)| Subject {
        evidence,
        cell,
        scale: evidence.scale(cell),
        trust,
        sample: evidence.diagnostic(cell),
    };
    let subjects: Vec<_> = evidence.cells.all.par_iter().zip(trust).map(subject).collect();
    let of_cells = trust.iter().map(|it| CellNotes { position: None, why: it.why.clone(), remarks: 0 }).collect();
    let mut found = Audits { of_cells, sections: Vec::new(), problems: Vec::new() };
    for audit in AUDITS {
        let mut outcomes: Vec<_> = subjects.par_iter().flat_map_iter(audit.run).collect();
        flag(&mut outcomes);
        found.problems.extend(audit.raises.map(|code| problem(code, &outcomes, evidence)));
        let mut section = Audit { name: audit.name.into(), title: audit.title.into(), ..Audit::default() };
        for mut outcome in outcomes {
            let remark = outcome.worst().map(|test| test.remark.clone());
            let ending = remark.as_deref().unwrap_or(if outcome.tests.is_empty() { "" } else { audit.all_clear });
            outcome.result.summary = sentences([&outcome.result.summary, ending]);
            outcome.result.measures.truncate(MOST_MEASURES);
            let (notes, verdict) = (&mut found.of_cells[outcome.cell.index()], trust[outcome.cell.index()].verdict);
            notes.position = outcome.position.or(notes.position.take());
            if let Some(remark) = remark.filter(|_| verdict == Verdict::Fail && notes.remarks < MOST_REMARKS) {
                // A doubt about the gold comes before the reviewer is blamed.
                let is_caveat = audit.raises == Some(Code::HumansDisagree);
                notes.why = sentences(if is_caveat { [&remark, &notes.why] } else { [&notes.why, &remark] });
                notes.remarks += 1;
            }
            section.examined += outcome.examined;
            section.results.push(outcome.result);
        }
        section.needs = section.results.is_empty().then(|| audit.needs.into());
        found.sections.push(section);
    }
    found
}

/// The p-value and size of a test that a kappa is under `min_kappa`. Its bounds give no p-value, so that is 0 or 1 by the
/// bound at the strictest level that an audit with a test for each cell could have.
fn shortfall(evidence: &Evidence, crossed: &CrossTable) -> Option<(f64, f64)> {
    let kappa = crossed.kappa(SIGNIFICANCE / evidence.cells.all.len() as f64).interval()?;
    let least = evidence.settings.trust.min_kappa;
    Some((reaches(kappa.high, least).into(), (least - kappa.value) / SHORTFALL))
}

/// Flags what is beyond chance, by Bonferroni's rule over the whole audit, and is large enough to matter.
fn flag(outcomes: &mut [AuditOutcome]) {
    let level = SIGNIFICANCE / outcomes.iter().map(|outcome| outcome.tests.len()).sum::<usize>() as f64;
    for AuditOutcome { tests, result, .. } in outcomes {
        tests
            .iter()
            .for_each(|test| result.measures[test.measure].flagged = test.p <= level && reaches(test.size, 1.0));
    }
}

fn problem(code: Code, outcomes: &[AuditOutcome], evidence: &Evidence) -> Problem {
    let tested = outcomes.iter().filter(|outcome| evidence.cells[outcome.cell].is_live() && !outcome.tests.is_empty());
    let flagged = tested.clone().filter_map(|outcome| Some((&outcome.result.cell, outcome.worst()?)));
    let flagged = flagged.sorted_by(|a, b| b.1.size.total_cmp(&a.1.size)).unique_by(|(cell, _)| *cell).collect_vec();
    let cases = flagged.iter().unique_by(|(_, it)| &it.about).map(|(_, it)| format!("{} {}", it.about, it.case));
    let examined = tested.map(|outcome| outcome.cell).dedup().count();
    let cells = flagged.iter().map(|&(cell, _)| cell.clone()).collect();
    Problem { cells, ..Problem::counted(code, flagged.len() as u64, examined as u64).naming(cases) }
}
