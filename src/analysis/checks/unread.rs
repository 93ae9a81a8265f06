//! Columns of a wide table that look like a rater's, and are not read.

use super::non_empty;
use crate::{
    analysis::Sections,
    ratings::Ratings,
    report::{Code, Finding, Severity},
    words::{list, shell_word},
};

pub fn column_unread(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let columns = non_empty(&ratings.rows.unread_columns)?;
    let names = list(columns.iter().map(|column| format!("`{}`", column.name)));
    let input = &columns[0].input;
    if !columns[0].is_person_s {
        return Some(
            Code::ColumnUnread.finding(format!("In {input}, what looks like a reviewer is not read: {names}.")),
        );
    }
    let flags = Vec::from_iter(columns.iter().map(|column| format!("--human-column {}", shell_word(&column.name))));
    let message = format!("In {input}, no column is named as people's. The likely one is {names}.");
    let fix = format!("If people filled it in, add {} to the command, or list it in `human_columns`.", flags.join(" "));
    Some(Finding { severity: Severity::Blocker, ..Finding::new(Code::ColumnUnread, message, fix) })
}
