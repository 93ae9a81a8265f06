//! Labelled ids that no review has, but that one would have without its case or its leading zeros.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::{
    ingest::{Id, ItemId},
    ratings::Ratings,
    words::loose_id,
};

/// For each such labelled item, the reviewed item that it nearly matches.
pub fn near_ids(ratings: &Ratings) -> BTreeMap<ItemId, ItemId> {
    let rows = &ratings.rows;
    let loosely = |item| loose_id(rows.items.name(item));
    let orphans = ratings.gold.votes().iter().map(|vote| vote.item).filter(|&item| !rows.is_reviewed(item));
    let orphans: foldhash::HashMap<_, _> = orphans.map(|item| (loosely(item), item)).collect();
    let near = |item| Some((*orphans.get(&loosely(item)).filter(|_| rows.is_reviewed(item))?, item));
    let searched = if orphans.is_empty() { 0 } else { rows.items.len() };
    (0..searched).into_par_iter().map(ItemId::at).filter_map(near).collect()
}
