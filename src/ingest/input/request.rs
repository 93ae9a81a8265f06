//! What a format's reader is told about the input that it opens.

use crate::settings::{Settings, fold};

#[derive(Clone, Copy)]
pub struct ReadRequest<'a> {
    pub settings: &'a Settings,
    /// The path of the first list in `fields.rows`, if that setting applies to this input.
    pub outer_list: Option<&'a str>,
    /// The sheet to read, if the input is a workbook.
    pub sheet: Option<&'a str>,
}

impl<'a> ReadRequest<'a> {
    /// A request for the input's records as they are, before any of them is split into nested rows.
    pub fn new(settings: &'a Settings) -> Self {
        Self { settings, outer_list: None, sheet: settings.sheet.as_deref() }
    }

    /// Whether `fields.rows` leads through `key` at the top of a record. The record must then be kept whole, since
    /// its rows inherit from it.
    pub fn has_rows_under(&self, key: &str) -> bool {
        let first_key = |path: &str| fold(path.split('.').next().unwrap_or_default());
        self.outer_list.is_some_and(|list| first_key(list) == first_key(key))
    }
}
