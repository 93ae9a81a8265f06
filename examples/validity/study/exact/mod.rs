//! The exact rule: how many labels it needs, how often it errs, and whether its labels mislead anything else.

mod errors;
mod labels;
pub mod pool;
pub mod whole_runs;

use super::{Size, table::Table};

pub fn tables(size: Size) -> Vec<Table> {
    vec![labels::table(size), errors::table(size), whole_runs::table(size)]
}
