//! A blind spot that all the reviewers share.

use std::collections::{BTreeMap, BTreeSet};

use super::non_empty;
use crate::{
    analysis::{Sections, bar::Failures},
    evidence::Evidence,
    report::{Code, ErrorKind, Finding},
    words::{count, list, of},
};

const FEWEST_REVIEWERS: usize = 3;

pub fn unanimous_miss(evidence: &Evidence, _: &Sections) -> Option<Finding> {
    let (mut failed, mut missed, mut is_weighted) = (BTreeSet::new(), BTreeMap::new(), false);
    let cells: Vec<_> = evidence.cells.all.iter().filter(|cell| cell.is_live()).collect();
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
    let missed = non_empty(missed.into_values())?;
    // A share of labels that were not picked uniformly would mislead.
    let items = match is_weighted {
        true => count(missed.len() as u64, "item"),
        false => of(missed.len() as u64, failed.len() as u64, "item"),
    };
    let message = format!("Every reviewer, and at least three, passed {items} that people failed: {}.", list(&missed));
    Some(Code::UnanimousMiss.finding(message))
}
