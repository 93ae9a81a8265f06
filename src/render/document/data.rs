//! What every section of a page is written from.

use crate::report::{Report, Trust};

pub struct PageData<'a> {
    pub report: &'a Report,
    /// By dimension, and the best first.
    pub cells: Vec<&'a Trust>,
    /// Those that the page has room for. A cell's place here names its anchor and its plots.
    pub shown: Vec<&'a Trust>,
}
