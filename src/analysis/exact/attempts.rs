//! Makes each draw harder to pass than one that went badly before it, so that trying again and again gains nothing.

use itertools::Itertools;

use crate::{
    report::{CellName, Verdict},
    settings::fold,
    state::Draw,
    stats::reaches,
};

/// The wealth that gives a 5% chance of a wrong verdict.
pub const FIRST_ATTEMPT: f64 = 20.0;

/// The wealth that a cell needs on a draw. `earlier` are the draws before that one, oldest first.
///
/// The v-th further attempt since a PASS needs v(v+1) times as much, so all of them together add at most another 5%.
/// A draw that the gold names and the state has lost counts as one that went badly.
pub fn wealth_needed<'a>(
    earlier: impl DoubleEndedIterator<Item = &'a Draw>,
    lost_draws: u64,
    cell: &CellName,
    min_kappa: f64,
) -> f64 {
    let mut tried = earlier.rev().filter_map(|draw| Some((draw, has_passed(draw, cell, min_kappa)?))).peekable();
    let further = tried.peeking_take_while(|(_, has_passed)| !has_passed).count() as u64;
    let lost_before = tried.next().map_or(0, |(passed, _)| passed.lost_draws);
    let further = further + lost_draws.saturating_sub(lost_before);
    FIRST_ATTEMPT * (further * (further + 1)).max(1) as f64
}

/// Whether the reviewer passed on the draw under any version, or `None` if the draw lacks the dimension.
///
/// A reviewer that the draw lacks may be another under a new name, so it takes the best result of the others.
fn has_passed(draw: &Draw, cell: &CellName, min_kappa: f64) -> Option<bool> {
    let mut cells: Vec<_> = draw.cells.iter().filter(|it| fold(&it.name.dimension) == fold(&cell.dimension)).collect();
    if cells.iter().any(|it| fold(&it.name.reviewer) == fold(&cell.reviewer)) {
        cells.retain(|it| fold(&it.name.reviewer) == fold(&cell.reviewer));
    }
    cells.iter().map(|it| it.verdict == Verdict::Pass && reaches(it.min_kappa, min_kappa)).max()
}
