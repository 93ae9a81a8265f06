//! The doubts about each cell's evidence that come of giving it a verdict.

use crate::{
    analysis::{
        Problem,
        challenges::{ChallengeResult, Objection, selected::picking_doubt},
    },
    evidence::{Evidence, Sample},
    ratings::Cell,
    report::{Code, Severity, Verdict},
};

/// A doubt has one of these messages, whatever its code.
const WITHHELD: &str = "A PASS was withheld from {share}: {cases}.";
const SELECTED: &str = "The evidence was selected in {share}: {cases}.";

/// A doubt about one cell's evidence.
pub struct Doubt {
    objection: Objection,
    /// It cost the cell a PASS.
    is_withheld: bool,
}

/// The objections that withheld a cell's PASS, or else the selection that its figures allow for.
pub fn of_cell(evidence: &Evidence, sample: &Sample, verdict: Verdict, challenges: &[ChallengeResult]) -> Vec<Doubt> {
    let withheld = challenges.iter().filter_map(ChallengeResult::objection).cloned();
    let mut doubts: Vec<_> = withheld.map(|objection| Doubt { objection, is_withheld: true }).collect();
    let taken_out = evidence.selected(sample.cell).found.iter();
    let taken_out =
        taken_out.map(|it| Objection::new(it.code, format!("{}, so its figures rest on {}", it.what, it.instead)));
    for objection in taken_out.chain(picking_doubt(sample)) {
        if doubts.iter().all(|doubt| doubt.objection.code != objection.code) {
            // What was taken out holds up no verdict, while an open question about the picking may.
            let is_open = verdict == Verdict::Blocked && objection.code == Code::UnrepresentativeGold;
            let severity = if is_open { objection.severity } else { Severity::Minor };
            doubts.push(Doubt { objection: Objection { severity, ..objection }, is_withheld: false });
        }
    }
    doubts
}

/// One problem for each code that was raised against a cell in use. `doubts` are in the order of the cells.
pub fn problems(evidence: &Evidence, doubts: &[Vec<Doubt>]) -> Vec<Problem> {
    let live = || evidence.cells.all.iter().zip(doubts).filter(|(cell, _)| cell.is_live());
    let mut raised: Vec<_> = live().flat_map(|(cell, doubts)| doubts.iter().map(move |doubt| (cell, doubt))).collect();
    raised.sort_by_key(|(_, doubt)| (doubt.objection.code, !doubt.is_withheld, doubt.objection.severity));
    let problem = |cases: &[(&Cell, &Doubt)]| {
        let Doubt { objection: Objection { code, severity, way_out, .. }, is_withheld } = cases[0].1;
        let named = cases.iter().map(|(cell, doubt)| (evidence.name(cell), format!("({})", doubt.objection.what)));
        let mut problem = Problem::in_cells(*code, named, live().count()).fixed_by(way_out);
        problem.cells.dedup();
        let says = if *is_withheld { WITHHELD } else { SELECTED };
        Problem { severity: *severity, count: problem.cells.len() as u64, says: ("check", says), ..problem }
    };
    raised
        .chunk_by(|(_, a), (_, b)| (a.objection.code, a.is_withheld) == (b.objection.code, b.is_withheld))
        .map(problem)
        .collect()
}
