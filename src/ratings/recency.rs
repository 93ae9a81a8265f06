//! When each rubric version was last in real use, judged so that a few late rows decide nothing.

use std::{cmp::Reverse, collections::BinaryHeap};

use foldhash::HashSet;

use super::row_counts::RowCounts;
use crate::ingest::{Id, RowId, RowKindId, Rows};

/// How many of a version's newest ratings show when it was last in use.
const RECENT_RATINGS: usize = 50;

/// The number of ratings and the times of the newest ones, for each kind of row.
pub struct Recency {
    ratings: Vec<u64>,
    newest: Vec<Vec<i64>>,
}

/// The same for some kinds of row together, such as those of one cell.
pub struct RecentUse {
    pub ratings: u64,
    /// Newest first.
    pub times: Vec<i64>,
}

impl Recency {
    pub fn new(rows: &Rows, row_counts: &RowCounts) -> Self {
        let kinds = rows.vocabulary.row_kinds().len();
        let (mut ratings, mut versions, mut is_dated) = (vec![0; kinds], HashSet::default(), false);
        for (id, kind, count) in row_counts.row_kinds().filter(|(_, kind, _)| kind.is_review() && !kind.self_review) {
            ratings[id.index()] = if kind.has_value() { count.rows } else { 0 };
            versions.insert(row_counts.version(kind));
            is_dated |= count.newest.is_some();
        }
        let mut newest = vec![BinaryHeap::new(); kinds];
        // A log is mostly in order of time, so reading it backwards fills each heap at once and then leaves it alone.
        let rows_to_scan = if is_dated && versions.len() > 1 { rows.columns.len() } else { 0 };
        let mut cutoffs: Vec<_> = ratings.iter().map(|&count| if count > 0 { i64::MIN } else { i64::MAX }).collect();
        for row in (0..rows_to_scan).rev().map(RowId::at) {
            let kind = rows.columns.row_kind_id(row).index();
            let Some(time) = rows.columns.time(row).filter(|&time| time > cutoffs[kind]) else {
                continue;
            };
            newest[kind].push(Reverse(time));
            if newest[kind].len() > RECENT_RATINGS {
                cutoffs[kind] = newest[kind].pop().map_or(i64::MIN, |Reverse(oldest)| oldest);
            }
        }
        let times = |heap: BinaryHeap<Reverse<i64>>| heap.into_iter().map(|Reverse(time)| time).collect();
        Self { ratings, newest: newest.into_iter().map(times).collect() }
    }

    pub fn of(&self, kinds: &[RowKindId]) -> RecentUse {
        let mut times: Vec<_> = kinds.iter().flat_map(|kind| &self.newest[kind.index()]).copied().collect();
        times.sort_unstable_by_key(|&time| Reverse(time));
        times.truncate(RECENT_RATINGS);
        RecentUse { ratings: kinds.iter().map(|kind| self.ratings[kind.index()]).sum(), times }
    }
}

impl RecentUse {
    /// The time of the oldest of the recent ratings, which are the newest fifty or else the newer half.
    pub fn since(&self) -> Option<i64> {
        let recent = self.times.len().min(self.ratings.div_ceil(2) as usize);
        self.times[..recent].last().copied()
    }
}
