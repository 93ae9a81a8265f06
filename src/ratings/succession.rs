//! Decides which cells are current. A version stays current until a later one has really taken over from it.

use std::{cell::OnceCell, cmp::Ordering};

use foldhash::HashMap;

use super::{
    cell::{Cell, CellId},
    recency::{Recency, RecentUse},
    versions::{OrderBasis, VersionOrder},
};
use crate::ingest::{Id, ItemId, RowId, Rows};

/// Fewer ratings than this are stragglers: they neither bring a version into use nor keep it there.
pub const FEWEST_IN_USE: u64 = 10;

/// Sets `previous` and `current` on every cell.
pub fn settle(cells: &mut [Cell], rows: &Rows, order: &VersionOrder, recency: &Recency) {
    let index = ItemIndex { rows, by_row_kind: OnceCell::new() };
    let mut by_reviewer_and_dimension = HashMap::<_, Vec<CellId>>::default();
    cells
        .iter()
        .for_each(|cell| by_reviewer_and_dimension.entry((cell.reviewer, cell.dimension)).or_default().push(cell.id));
    for ((reviewer, _), mut versions) in by_reviewer_and_dimension {
        let compare =
            |a: CellId, b: CellId| order.compare(Some(reviewer), cells[a.index()].version, cells[b.index()].version);
        versions.sort_by(|&a, &b| compare(a, b).0);
        // Where some names give no order, the numbers in the others may not be one either.
        let has_no_order = versions.windows(2).any(|step| compare(step[0], step[1]).1 == OrderBasis::Alphabet);
        let weakest = if has_no_order { OrderBasis::Timestamps } else { OrderBasis::Numbers };
        let uses: Vec<_> =
            versions.iter().map(|id| (&cells[id.index()], recency.of(&cells[id.index()].row_kinds))).collect();
        let is_superseded = |position: usize| {
            uses[position + 1..].iter().rev().filter(|later| later.0.is_logged).any(|later| {
                let basis = compare(later.0.id, versions[position]).1;
                let by_name = order.compare(None, later.0.version, uses[position].0.version);
                let is_return = basis == OrderBasis::Timestamps && by_name == (Ordering::Less, OrderBasis::Numbers);
                basis <= weakest
                    && has_taken_over(&index, later, &uses[position], basis)
                    && !(is_return && is_comparison_run(&index, later.0, uses[position].0))
            })
        };
        let superseded: Vec<_> = (0..versions.len()).map(is_superseded).collect();
        for (position, id) in versions.iter().enumerate() {
            cells[id.index()].previous = position.checked_sub(1).map(|before| versions[before]);
            cells[id.index()].current = !superseded[position] && cells[id.index()].is_logged;
        }
    }
}

/// Finds the items that a cell rated. Searching the whole log for each pair of versions would be slow where there are many.
struct ItemIndex<'a> {
    rows: &'a Rows,
    /// Built on first use, since only a log in which an old version came back needs it.
    by_row_kind: OnceCell<Vec<Vec<ItemId>>>,
}

impl ItemIndex<'_> {
    /// Each item that any of the cells rated, once.
    fn items_of(&self, cells: &[&Cell]) -> Vec<ItemId> {
        let rows = self.rows;
        let by_row_kind = self.by_row_kind.get_or_init(|| {
            let mut by_row_kind = vec![Vec::new(); rows.vocabulary.row_kinds().len()];
            for item in rows.all_items() {
                rows.of_item(item).for_each(|row| by_row_kind[rows.columns.row_kind_id(row).index()].push(item));
            }
            by_row_kind
        });
        let row_kinds = cells.iter().flat_map(|cell| &cell.row_kinds);
        let mut items: Vec<_> = row_kinds.flat_map(|row_kind| &by_row_kind[row_kind.index()]).copied().collect();
        items.sort();
        items.dedup();
        items
    }
}

/// Whether the later version has more than a few ratings, and the earlier one is no longer in use beside or after it.
fn has_taken_over(
    index: &ItemIndex,
    (later_cell, later): &(&Cell, RecentUse),
    (earlier_cell, earlier): &(&Cell, RecentUse),
    basis: OrderBasis,
) -> bool {
    if later.ratings < FEWEST_IN_USE.min(earlier.ratings.div_ceil(2)) {
        return false;
    }
    let is_in_use_after = |time: i64| earlier.times.iter().filter(|&&own| own > time).count() as u64 >= FEWEST_IN_USE;
    if basis == OrderBasis::Timestamps {
        return !later.since().is_some_and(is_in_use_after);
    }
    // The order is known, so an old version may have been run again only for comparison. New work shows a rollback.
    let Some(&end) = later.times.first().filter(|&&end| is_in_use_after(end)) else { return true };
    let rows = index.rows;
    let is_in = |cell: &Cell, row: RowId| cell.row_kinds.contains(&rows.columns.row_kind_id(row));
    let is_new_work = |item: &ItemId| {
        let is_late = |row: RowId| rows.columns.time(row) > Some(end) && is_in(earlier_cell, row);
        rows.of_item(*item).any(is_late) && !rows.of_item(*item).any(|row| is_in(later_cell, row))
    };
    index.items_of(&[earlier_cell]).into_iter().filter(is_new_work).nth(FEWEST_IN_USE as usize - 1).is_none()
}

/// Whether an old version that has the newest rows was only run again for comparison, and is no rollback. It then has
/// rated no work since the new version's, and has left some of that version's work unrated.
fn is_comparison_run(index: &ItemIndex, old: &Cell, new: &Cell) -> bool {
    let rows = index.rows;
    let first_rated = |cell: &Cell, item| {
        let own = rows.of_item(item).filter(|&row| cell.row_kinds.contains(&rows.columns.row_kind_id(row)));
        own.map(|row| rows.columns.time(row)).min()
    };
    let (mut new_began, mut only_new, mut only_old) = (None, 0, Vec::new());
    for item in index.items_of(&[old, new]) {
        let (under_old, under_new) = (first_rated(old, item), first_rated(new, item));
        new_began = new_began.into_iter().chain(under_new.flatten()).min();
        only_new += u64::from(under_old.is_none() && under_new.is_some());
        only_old.extend(under_old.filter(|_| under_new.is_none()));
    }
    let new_work = only_old.into_iter().filter(|&time| time > new_began).count() as u64;
    only_new >= FEWEST_IN_USE && new_work < FEWEST_IN_USE
}
