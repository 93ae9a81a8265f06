//! Labelled ids that no review has, but that one would have without its case or its leading zeros.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::{
    ingest::{Id, ItemId},
    ratings::Ratings,
    words::loose_id,
};

/// For each such labelled item, the reviewed item that it nearly matches.
pub struct NearIds(pub BTreeMap<ItemId, ItemId>);

impl NearIds {
    pub fn new(ratings: &Ratings) -> Self {
        let rows = &ratings.rows;

        let labelled = ratings.gold.votes().chunk_by(|a, b| a.item == b.item).map(|votes| votes[0].item);
        let loosely = |item| loose_id(rows.items.name(item));
        let orphans: HashMap<_, _> =
            labelled.filter(|&item| !rows.is_reviewed(item)).map(|item| (loosely(item), item)).collect();
        if orphans.is_empty() {
            return Self(BTreeMap::new());
        }
        let near = |item| Some((*orphans.get(&loosely(item)).filter(|_| rows.is_reviewed(item))?, item));
        Self(BTreeMap::from_iter(
            (0..rows.items.len()).into_par_iter().map(ItemId::at).filter_map(near).collect::<Vec<_>>(),
        ))
    }
}
