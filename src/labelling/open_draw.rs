//! The draw that labelling serves while a verdict waits for it.

use std::collections::BTreeSet;

use crate::{ingest::DimensionId, ratings::Ratings, report::Trust, words::count};

/// The last draw, as far as a labeller needs to know it.
pub struct OpenDraw {
    /// The dimensions on which a gated cell waits for its labels.
    pub dimensions: BTreeSet<DimensionId>,
    skipped: u64,
    skip_cost: Option<u64>,
}

impl OpenDraw {
    /// `None` unless the last draw could still decide a gated cell.
    pub fn of(ratings: &Ratings, cells: &[Trust]) -> Option<Self> {
        let (id, names) = (&ratings.draws.last()?.stored.id, &ratings.rows.vocabulary.dimensions);
        let proofs = cells.iter().filter(|cell| cell.gated).filter_map(|cell| Some((cell, cell.latest_proof()?)));
        let waiting = proofs.filter(|(_, proof)| proof.draw == *id && proof.awaits_labels());
        Some(Self {
            skipped: waiting.clone().map(|(_, proof)| proof.skipped).max()?,
            skip_cost: waiting.clone().filter_map(|(_, proof)| proof.skip_cost).max(),
            dimensions: waiting.filter_map(|(cell, _)| names.find(&cell.cell.dimension)).collect(),
        })
    }

    /// How many skipped items were open when the labels were read.
    pub fn skipped(&self) -> u64 {
        self.skipped
    }

    /// What a screen says of skipping, when `open` items are skipped and unanswered.
    ///
    /// The cost is that of an average item, since a particular item's would hint at its rating.
    pub fn advice(&self, open: u64) -> String {
        let cost = self.skip_cost.map_or("more labels".into(), |cost| format!("about {}", count(cost, "more label")));
        let in_all = self.skip_cost.map(|cost| format!(", at a cost of about {}", count(open * cost, "label")));
        let so_far = match open {
            0 => String::new(),
            _ => format!(" Still unanswered: {}{}.", count(open, "skipped item"), in_all.unwrap_or_default()),
        };
        format!("If unsure, give your best guess. A skip costs {cost}, until someone answers it.{so_far}")
    }
}
