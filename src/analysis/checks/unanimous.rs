//! A blind spot that all the reviewers share.

use std::collections::{BTreeMap, BTreeSet};

use super::non_empty;
use crate::{
    analysis::{Sections, current::CurrentRatings},
    ratings::{Cell, FAIL, PASS, cell_ratings::by_item},
    report::{Code, Finding, Kind},
    words::{count, list, of},
};

const FEWEST_REVIEWERS: usize = 3;

pub fn unanimous_miss(ratings: &CurrentRatings, _: &Sections) -> Option<Finding> {
    let (mut failed, mut missed) = (BTreeSet::new(), BTreeSet::new());
    let is_pass_fail = |cell: &&Cell| cell.is_live() && ratings.scale(cell).kind == Kind::PassFail;
    let cells: Vec<_> = ratings.cells.all.iter().filter(is_pass_fail).collect();
    for cells in cells.chunk_by(|a, b| a.dimension == b.dimension) {
        // The reviewers that passed each item that people failed, until one does not.
        let mut passers = BTreeMap::new();
        for cell in cells {
            for item in by_item(&ratings.cell_ratings(cell).pairs)
                .filter(|item| item.iter().all(|pair| pair.human_level == FAIL))
            {
                let so_far = passers.entry(item[0].item).or_insert(Some(BTreeSet::new()));
                match so_far {
                    Some(reviewers) if item.iter().all(|pair| pair.reviewer_level == PASS) => {
                        reviewers.insert(cell.reviewer);
                    }
                    _ => *so_far = None,
                }
            }
        }
        missed.extend(
            passers
                .iter()
                .filter(|(_, reviewers)| reviewers.as_ref().is_some_and(|all| all.len() >= FEWEST_REVIEWERS))
                .map(|(item, _)| *item),
        );
        failed.extend(passers.into_keys().filter(|&item| ratings.may_show(item)));
    }
    let missed =
        non_empty(missed.into_iter().filter(|&item| ratings.may_show(item)).map(|item| ratings.rows.items.name(item)))?;
    // A draw favours rare ratings, so a share of its labels would mislead.
    let items = match cells.iter().any(|cell| ratings.gold.is_weighted(cell.dimension)) {
        true => count(missed.len() as u64, "item"),
        false => of(missed.len() as u64, failed.len() as u64, "item"),
    };
    let message = format!("Every reviewer, and at least three, passed {items} that people failed: {}.", list(&missed));
    Some(Code::UnanimousMiss.finding(message))
}
