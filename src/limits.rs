//! The stated limits on input. Each is well above real use; docs/inputs.md lists them.

/// The most rows in one run, so that a row's number fits in 31 bits.
pub const ROWS: usize = 2_000_000_000;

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

/// How many times its own size an archive may expand to, once it is past [`EXPANSION_FLOOR`].
pub const EXPANSION_RATIO: u64 = 500;

/// The bytes that any archive may expand to.
pub const EXPANSION_FLOOR: u64 = 256 << 20;

/// The rows that Parquet or Arrow may hold for each byte, once it is past [`COLUMNAR_ROWS_FLOOR`].
#[cfg(feature = "columnar")]
pub const COLUMNAR_ROWS_PER_BYTE: u64 = 10;

/// The rows that any Parquet file or Arrow batch may hold.
#[cfg(feature = "columnar")]
pub const COLUMNAR_ROWS_FLOOR: u64 = 10_000_000;
