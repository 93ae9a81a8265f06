//! One cell's ratings, and their pairs with human labels. Every list is sorted by item, so two lists join in one pass.

use std::cmp::Ordering;

use super::Level;
use crate::{
    ingest::{ItemId, RowId},
    stats::{Square, Table},
};

/// The reviewer's rating of an item. An item that was shown in both orders has two.
#[derive(Debug, Clone, Copy)]
pub struct ReviewerRating {
    pub item: ItemId,
    pub row: RowId,
    pub level: Level,
    /// The item has a rating in the other order too, so this one weighs a half.
    pub halved: bool,
    /// The score lay between two levels and was rounded to `level`. The exact score has to be read from the row.
    pub rounded: bool,
}

/// A reviewer's rating beside a human one. An item has several where orders, ties or rounds share its weight.
#[derive(Debug, Clone, Copy)]
pub struct RatingPair {
    pub item: ItemId,
    /// The reviewer's row.
    pub row: RowId,
    /// A human row that gave `human_level`.
    pub gold_row: RowId,
    pub reviewer_level: Level,
    pub human_level: Level,
    /// The pair's share of its item. The pairs of an item add up to the weight of that item, which is usually 1.
    pub weight: f64,
}

/// An item whose last review holds no rating.
#[derive(Debug, Clone, Copy)]
pub struct NoAnswer {
    pub item: ItemId,
    /// The first of the reviews since it last had a rating, and the last of them.
    pub first_row: RowId,
    pub last_row: RowId,
}

/// A human rating of an item that the reviewer did not answer.
#[derive(Debug, Clone, Copy)]
pub struct Unanswered {
    pub item: ItemId,
    /// The reviewer's last row for the item.
    pub row: RowId,
    pub human_level: Level,
    /// The rating's share of its item, which is under 1 where labels tie.
    pub weight: f64,
}

/// The reviewer's last rating of an item beside its rating before, in the same round and order.
#[derive(Debug, Clone, Copy)]
pub struct Repeat {
    pub item: ItemId,
    pub earlier: Level,
    pub later: Level,
}

/// All that one cell said.
#[derive(Debug, Clone, Default)]
pub struct CellRatings {
    /// The reviewer's last rating of each item, whether or not people labelled it.
    pub ratings: Vec<ReviewerRating>,
    /// For the items that people labelled, the answers that a later row replaced, oldest first.
    pub replaced: Vec<ReviewerRating>,
    /// The items that have a row but no rating.
    pub unanswered: Vec<NoAnswer>,
    /// The pairs with labels that were drawn at random. Only these decide a verdict.
    pub pairs: Vec<RatingPair>,
    /// The pairs with labels on items that were picked on purpose.
    pub targeted: Vec<RatingPair>,
    /// The human labels on the items that have a row but no rating.
    pub unanswered_gold: Vec<Unanswered>,
    /// One entry for each item that was rated twice or more.
    pub repeats: Vec<Repeat>,
}

impl RatingPair {
    pub fn agrees(&self) -> bool {
        self.reviewer_level == self.human_level
    }

    /// Its row, its column and its weight in a confusion table.
    #[inline]
    pub fn square(&self) -> Square {
        (self.human_level.into(), self.reviewer_level.into(), self.weight)
    }
}

impl ReviewerRating {
    #[inline]
    pub fn weight(&self) -> f64 {
        if self.halved { 0.5 } else { 1.0 }
    }
}

/// An entry of a list that is sorted by item.
pub trait OfItem {
    fn item(&self) -> ItemId;
}

macro_rules! impl_of_item {
    ($($entry:ty),*) => {$(
        impl OfItem for $entry {
            #[inline(always)]
            fn item(&self) -> ItemId {
                self.item
            }
        }
    )*};
}
impl_of_item!(ReviewerRating, RatingPair, NoAnswer, Unanswered, Repeat);

/// The entries of each item in turn.
pub fn by_item<T: OfItem>(entries: &[T]) -> impl Iterator<Item = &[T]> + Clone {
    entries.chunk_by(|a, b| a.item() == b.item())
}

pub fn has_item<T: OfItem>(entries: &[T], item: ItemId) -> bool {
    entries.binary_search_by_key(&item, T::item).is_ok()
}

/// The entries of one item.
pub fn of_item<T: OfItem>(entries: &[T], item: ItemId) -> &[T] {
    let from_item = &entries[entries.partition_point(|entry| entry.item() < item)..];
    &from_item[..from_item.iter().take_while(|entry| entry.item() == item).count()]
}

/// The entries of each item that both lists have.
#[inline]
pub fn join<'a, A: OfItem, B: OfItem>(
    mut a: &'a [A],
    mut b: &'a [B],
) -> impl Iterator<Item = (&'a [A], &'a [B])> + Clone {
    std::iter::from_fn(move || {
        loop {
            match a.first()?.item().cmp(&b.first()?.item()) {
                Ordering::Less => a = skip_to(a, b[0].item()),
                Ordering::Greater => b = skip_to(b, a[0].item()),
                Ordering::Equal => return Some((take_item(&mut a), take_item(&mut b))),
            }
        }
    })
}

/// The entries from `item` on. The search doubles its stride, so that a short list joins a long one quickly.
#[inline]
fn skip_to<T: OfItem>(entries: &[T], item: ItemId) -> &[T] {
    let mut stride = 1;
    while entries.get(stride).is_some_and(|entry| entry.item() < item) {
        stride *= 2;
    }
    let passed = stride / 2 + 1;
    &entries[passed + entries[passed..stride.min(entries.len())].partition_point(|entry| entry.item() < item)..]
}

#[inline(always)]
fn take_item<'a, T: OfItem>(entries: &mut &'a [T]) -> &'a [T] {
    let count = 1 + entries[1..].iter().take_while(|entry| entry.item() == entries[0].item()).count();
    let own;
    (own, *entries) = entries.split_at(count);
    own
}

/// The confusion table of `pairs`, with people in rows and the reviewer in columns. Each pair counts by its weight.
pub fn confusion<'a>(levels: usize, pairs: impl IntoIterator<Item = &'a RatingPair>) -> Table {
    Table::of_squares(levels, pairs.into_iter().map(RatingPair::square))
}

/// Whether two cells' ratings of one item differ. Each has one rating, or two where it saw both orders.
#[inline]
pub fn differ(a: &[ReviewerRating], b: &[ReviewerRating]) -> bool {
    let [[a, b], [c, d]] = [a, b].map(|item| [item[0].level, item[item.len() - 1].level]);
    (a.min(b), a.max(b)) != (c.min(d), c.max(d))
}
