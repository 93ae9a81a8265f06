//! What every section of a page is written from.

use crate::report::{Report, Trust};

pub struct PageData<'a> {
    pub report: &'a Report,
    /// Gated and worst first. A cell's place here names its anchor and its plots.
    pub cells: Vec<&'a Trust>,
}
