//! Finds where a cell's pairs were selected with the labels in view, and takes that out before any figure sees them.

mod predecessors;
mod recheck;
mod relabelling;
mod retries;
mod second_looks;

pub use predecessors::Predecessor;
pub use second_looks::SIGNIFICANCE;

use super::Evidence;
use crate::{
    ratings::{Cell, RatingPair, has_item},
    report::Code,
};

/// One way in which the pairs were selected beyond chance.
pub struct Selection {
    /// The finding that names it.
    pub code: Code,
    /// A clause that says what was found, with its counts.
    pub what: String,
    /// What the figures rest on instead, such as "its first answers".
    pub instead: &'static str,
}

/// What was found of selection in one cell.
#[derive(Default)]
pub struct Selected {
    pub found: Vec<Selection>,
    /// The kinds of selection that were looked for and not found, each with a clause that says so.
    pub ruled_out: Vec<(Code, String)>,
    /// All the pairs that the cell ever had, without its selective second looks. `None` if there were none.
    pub(super) first_looks: Option<Vec<RatingPair>>,
    /// The deciding pairs without any selection. `None` if they are as they were logged.
    pub(super) deciding: Option<Vec<RatingPair>>,
    /// The deciding pairs from after the selective second looks ended, which are a fair sample by themselves.
    pub since: Vec<RatingPair>,
}

impl Selected {
    pub(super) fn of(evidence: &Evidence, cell: &Cell) -> Self {
        let mut selected = Self::default();
        let current = evidence.current(cell);
        let is_current = |pair: &&RatingPair| has_item(&current.ratings, pair.item);
        let deciding = |pairs: &[RatingPair]| {
            let pairs: Vec<_> = pairs.iter().filter(is_current).copied().collect();
            evidence.only_deciding(cell, &pairs).into_owned()
        };
        for second_looks in [retries::find, relabelling::find] {
            let pairs = selected.first_looks.as_deref().unwrap_or(&evidence.cell_ratings(cell).pairs);
            let Some(looks) = second_looks(evidence, cell, pairs) else { continue };
            let code = looks.code();
            let rechecked = (code == Code::SelectiveRelabelling).then(|| recheck::weigh(evidence, cell, pairs));
            match rechecked.flatten().map_or_else(|| looks.examine(), Ok) {
                Err(clause) => selected.ruled_out.push((code, clause)),
                // Corrections to the labels that are open to tuning leave a holdout as it was.
                Ok(fair) if deciding(&fair.pairs).is_empty() => {
                    selected.ruled_out.push((code, "no item that decides was looked at again".into()));
                }
                Ok(fair) => {
                    let all = evidence.sample(cell, pairs.into()).replacing(&fair.pairs);
                    selected.deciding = Some(deciding(all.pairs()));
                    selected.first_looks = Some(all.pairs().to_vec());
                    selected.since = if selected.found.is_empty() { deciding(&fair.since) } else { Vec::new() };
                    selected.found.push(fair.selection);
                }
            }
        }
        let sample = evidence.without(cell, &selected);
        if let Some((selection, pairs)) = predecessors::tuning(evidence, &sample) {
            selected.found.push(selection);
            selected.deciding = Some(pairs);
            selected.since.clear();
        }
        selected
    }

    /// Whether this kind of selection was found.
    pub fn has(&self, code: Code) -> bool {
        self.found.iter().any(|selection| selection.code == code)
    }
}
