//! A second look that `--recheck` served takes the place of the first label, however that one was filed.

use super::{Vote, row_counts::RowCounts};
use crate::{
    ingest::{RowId, Rows},
    settings::Sampling,
};

pub fn is_recheck(rows: &Rows, row: RowId) -> bool {
    rows.sampling(row) == Some(&Sampling::Recheck)
}

/// Moves the second looks that lead one item's sorted rows to their end. A spreadsheet has no times, so the order in
/// which files were read may have put them there.
pub fn put_after_first_labels(human_rows: &mut [RowId], rows: &Rows) {
    let leading = human_rows.iter().take_while(|&&row| is_recheck(rows, row)).count();
    human_rows.rotate_left(leading);
}

/// Drops from one item's `votes` each first label that differs from its second look in the version or the name.
///
/// A first label is taken to be the same person's if it is the only one, and either of the two has no name.
pub fn drop_first_labels(votes: &mut Vec<Vote>, human_rows: &[RowId], rows: &Rows, row_counts: &RowCounts) {
    let looks: Vec<_> = votes.iter().filter(|vote| is_recheck(rows, vote.row)).copied().collect();
    let position = |row| human_rows.iter().position(|&other| other == row);
    for look in looks {
        let is_first = |vote: &Vote| {
            (vote.dimension, vote.round, vote.targeted) == (look.dimension, look.round, false)
                && (look.version.is_none() || look.version == vote.version)
                && !is_recheck(rows, vote.row)
                && position(vote.row) < position(look.row)
        };
        let has_own_first = look.person.is_some()
            && human_rows.iter().any(|&row| {
                let kind = rows.row_kind(row);
                (kind.reviewer, row_counts.dimension(kind)) == (look.person, look.dimension) && !is_recheck(rows, row)
            });
        if has_own_first {
            votes.retain(|vote| !(is_first(vote) && vote.person == look.person));
        } else if votes.iter().filter(|vote| is_first(vote)).count() == 1 {
            votes.retain(|vote| !(is_first(vote) && (vote.person.is_none() || look.person.is_none())));
        }
    }
}
