//! The findings that come of giving the cells their verdicts.

use std::collections::BTreeSet;

use crate::{
    analysis::challenges::{ChallengeResult, Objection, selected::picking_doubt},
    evidence::{Evidence, Sample},
    ratings::Cell,
    report::{Code, Finding, Severity, Verdict},
    words,
};

/// A doubt about one cell's evidence.
pub struct Doubt {
    objection: Objection,
    /// It cost the cell a PASS.
    is_withheld: bool,
}

/// The objections that withheld a cell's PASS, or else the selection that its figures allow for.
pub fn doubts(evidence: &Evidence, sample: &Sample, verdict: Verdict, challenges: &[ChallengeResult]) -> Vec<Doubt> {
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

/// One finding for each code that was raised against a cell in use. `doubts` are in the order of the cells.
pub fn of_doubts(evidence: &Evidence, doubts: &[Vec<Doubt>]) -> Vec<Finding> {
    let live = || evidence.cells.all.iter().zip(doubts).filter(|(cell, _)| cell.is_live());
    let mut raised: Vec<_> = live().flat_map(|(cell, doubts)| doubts.iter().map(move |doubt| (cell, doubt))).collect();
    raised.sort_by_key(|(_, doubt)| (doubt.objection.code, !doubt.is_withheld, doubt.objection.severity));
    let finding = |cases: &[(&Cell, &Doubt)]| {
        let Doubt { objection: worst, is_withheld } = cases[0].1;
        let cells = cases.iter().map(|(cell, _)| cell.id).collect::<BTreeSet<_>>();
        let share = words::of(cells.len() as u64, live().count() as u64, "check");
        let lead = if *is_withheld { "A PASS was withheld from" } else { "The evidence was selected in" };
        let list = words::list(
            cases.iter().map(|(cell, doubt)| format!("{} ({})", evidence.name(cell), doubt.objection.what)),
        );
        let finding = Finding::new(worst.code, format!("{lead} {share}: {list}."), &worst.way_out);
        Finding { severity: worst.severity, ..finding }.about(cases.iter().map(|(cell, _)| evidence.name(cell)))
    };
    raised
        .chunk_by(|(_, a), (_, b)| (a.objection.code, a.is_withheld) == (b.objection.code, b.is_withheld))
        .map(finding)
        .collect()
}
