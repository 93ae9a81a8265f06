//! The doubts about each cell's evidence that come of giving it a verdict.

use itertools::Itertools;

use crate::{
    analysis::{
        Problem,
        challenges::{ChallengeResult, Objection, objections, selected::picking_doubt},
    },
    evidence::{Evidence, Sample},
    report::{Code, Trust, Verdict},
};

/// A doubt has one of these messages, whatever its code.
const WITHHELD: &str = "A PASS was withheld from {share}: {cases}.";
const SELECTED: &str = "The evidence was selected in {share}: {cases}.";

/// The objections that withheld the PASS of a cell in use, or else the selection that its figures allow for.
pub fn of_cell(evidence: &Evidence, sample: &Sample, trust: &Trust, challenges: &[ChallengeResult]) -> Vec<Problem> {
    let problem = |it: Objection, says, is_minor| {
        let problem = Problem::in_cells(it.code, [(trust.cell.clone(), format!("({})", it.what))], 0);
        Problem { severity: it.severity, says: ("check", says), fix: it.way_out, ..problem }.minor_if(is_minor)
    };
    let withheld = objections(challenges);
    let taken_out = evidence.selected(sample.cell).found.iter();
    let taken_out =
        taken_out.map(|it| Objection::new(it.code, format!("{}, so its figures rest on {}", it.what, it.instead)));
    let others =
        taken_out.chain(picking_doubt(sample)).filter(|it| withheld.clone().all(|other| other.code != it.code));
    // What was taken out holds up no verdict, while an open question about the picking may.
    let is_open = |code| trust.verdict == Verdict::Blocked && code == Code::UnrepresentativeGold;
    let others = others.map(|it| problem(it.clone(), SELECTED, !is_open(it.code)));
    let all = withheld.clone().map(|it| problem(it.clone(), WITHHELD, false)).chain(others);
    all.filter(|_| sample.cell.is_live()).collect()
}

/// One problem for each code and message, with the severity and the fix of its worst case.
pub fn merged(evidence: &Evidence, doubts: impl Iterator<Item = Problem>) -> Vec<Problem> {
    let key = |it: &Problem| (it.code, it.says.1 != WITHHELD, it.severity);
    let merge = |alike: &[Problem]| {
        let cells = alike.iter().flat_map(|it| it.cells.clone()).dedup().collect_vec();
        let (count, examined) = (cells.len() as u64, Some(evidence.cells.live().count() as u64));
        Problem { count, examined, cells, ..alike[0].clone() }.naming(alike.iter().flat_map(|it| &it.cases))
    };
    doubts.sorted_by_key(key).collect_vec().chunk_by(|a, b| (a.code, a.says) == (b.code, b.says)).map(merge).collect()
}
