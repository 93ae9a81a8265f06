//! The stated limits on input. Each is well above real use; docs/inputs.md lists them.

/// The longest row, in bytes.
pub const ROW_BYTES: usize = 64 << 20;

/// The deepest nesting of objects and arrays in a row.
pub const NESTING: usize = 128;

/// The most distinct labels on one dimension. A confusion table has the square of this many cells.
pub const LABELS: usize = 1000;

/// The most levels on a range of scores.
pub const SCORE_LEVELS: usize = 256;

/// The most fields that one run can slice by.
pub const SLICE_FIELDS: usize = 8;
