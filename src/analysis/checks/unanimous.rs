//! A blind spot that all the reviewers share.

use std::collections::{BTreeMap, BTreeSet};

use crate::{
    analysis::{Problem, bar::Failures},
    evidence::Evidence,
    report::{Code, ErrorKind, Trust},
};

const FEWEST_REVIEWERS: usize = 3;

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let (mut failed, mut missed, mut is_weighted) = (BTreeSet::new(), BTreeMap::new(), false);
    let cells: Vec<_> = evidence.cells.live().collect();
    for cells in cells.chunk_by(|a, b| a.dimension == b.dimension).filter(|cells| cells.len() >= FEWEST_REVIEWERS) {
        // The reviewers that passed each item that people failed, until one does not.
        let mut passers = BTreeMap::new();
        for (cell, failures) in cells.iter().filter_map(|cell| Some((cell, Failures::of(evidence, cell)?))) {
            let open = evidence.open(cell);
            is_weighted |= open.is_weighted();
            for (name, item) in open.named().filter(|(_, item)| item.iter().all(|pair| failures.has(pair.human_level)))
            {
                let so_far = passers.entry((item[0].item, name)).or_insert(Some(BTreeSet::new()));
                match so_far {
                    Some(reviewers) if item.iter().all(|pair| failures.error(pair) == Some(ErrorKind::Miss)) => {
                        reviewers.insert(cell.reviewer);
                    }
                    _ => *so_far = None,
                }
            }
        }
        let by_all =
            passers.iter().filter(|(_, reviewers)| reviewers.as_ref().is_some_and(|all| all.len() >= FEWEST_REVIEWERS));
        missed.extend(by_all.map(|(item, _)| *item));
        failed.extend(passers.into_keys());
    }
    // A share of labels that were not picked uniformly would mislead.
    let examined = (!is_weighted).then_some(failed.len() as u64);
    vec![Problem::counted(Code::UnanimousMiss, missed.len() as u64, examined).naming(missed.values())]
}
