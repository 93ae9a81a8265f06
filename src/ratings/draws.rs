//! The stored draws, with their items found among tonight's rows.

use foldhash::HashMap;

use super::item_groups::key_of_name;
use crate::{
    ingest::{ItemId, Rows, name_hash},
    report::CellName,
    state::Draw,
    stats::betting,
};

pub struct PlacedDraw {
    pub stored: Draw,
    /// The hash that a gold row's `draw` has if it names this one.
    pub name_hash: u64,
    /// Each item of the pool, unless no row has it any longer.
    pub items: Vec<Option<ItemId>>,
    /// For each ticket that may count, the position of its item in the pool.
    pub tickets: Vec<usize>,
    positions: HashMap<ItemId, usize>,
    first_tickets: HashMap<ItemId, u64>,
}

impl PlacedDraw {
    pub fn new(stored: &Draw, rows: &Rows) -> Self {
        let pool = &stored.pool.content;
        let items: Vec<_> = pool.items.iter().map(|name| rows.items.find(name)).collect();
        let tickets: Vec<_> = betting::tickets(&pool.odds, stored.seed).take(stored.most_tickets as usize).collect();
        let positions = items.iter().enumerate().filter_map(|(position, item)| Some(((*item)?, position))).collect();
        // Going backwards leaves each item with the first of its tickets.
        let numbered = tickets.iter().enumerate().rev();
        let first_tickets = numbered.filter_map(|(at, &position)| Some((items[position]?, at as u64 + 1))).collect();
        Self { stored: stored.clone(), name_hash: name_hash(&stored.id), items, tickets, positions, first_tickets }
    }

    /// The number, from 1, of the ticket for which the item is served.
    pub fn first_ticket(&self, item: ItemId) -> Option<u64> {
        self.first_tickets.get(&item).copied()
    }

    /// The key by which a holdout takes or leaves the item at `position`.
    pub fn split_key(&self, position: usize) -> u64 {
        let pool = &self.stored.pool.content;
        pool.split_keys.get(position).copied().unwrap_or_else(|| key_of_name(&pool.items[position]))
    }

    /// The round of the item in which the cell gave the rating that was frozen.
    pub fn frozen_round(&self, cell: &CellName, item: ItemId) -> Option<i32> {
        let position = *self.positions.get(&item)?;
        self.stored.ratings_of(cell)?.ratings().find(|rating| rating.position == position)?.work.round
    }

    /// The item's odds, if it is in the pool.
    pub fn odds(&self, item: ItemId) -> Option<f64> {
        Some(self.stored.pool.content.odds[*self.positions.get(&item)?])
    }
}
