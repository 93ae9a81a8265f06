//! The stated limits on input. Each is well above real use. docs/inputs.md gives the common ones, and links here for the rest.

/// The most rows in one run, so that a row's number fits in 31 bits.
pub const ROWS: usize = 2_000_000_000;

/// The longest row, in bytes.
pub const ROW_BYTES: usize = 64 << 20;

/// The deepest nesting of objects and arrays in a row.
pub const NESTING: usize = 128;

/// The most distinct labels on one dimension. A confusion table has the square of this many cells.
pub const LABELS: usize = 1000;

/// The most reviewers of one dimension and version that are compared two by two, since the pairs grow with the square.
pub const REVIEWERS_IN_PAIRS: usize = 300;

/// The most items in the pool of a draw. A larger log gives a random sample of its items, which keeps the state small.
pub const DRAW_ITEMS: usize = 50_000;

/// The most levels on a range of scores.
pub const SCORE_LEVELS: usize = 256;

/// The most fields that one run can slice by.
pub const SLICE_FIELDS: usize = 8;

/// How many times its own size an archive may expand to, once it is past [`EXPANSION_FLOOR`].
pub const EXPANSION_RATIO: u64 = 500;

/// The bytes that any archive may expand to.
pub const EXPANSION_FLOOR: u64 = 256 << 20;

/// The rows that Parquet or Arrow may hold for each byte, once it is past [`COLUMNAR_ROWS_FLOOR`].
#[cfg(any(feature = "columnar", fuzzing))]
pub const COLUMNAR_ROWS_PER_BYTE: u64 = 10;

/// The rows that any Parquet or Arrow input may hold.
#[cfg(any(feature = "columnar", fuzzing))]
pub const COLUMNAR_ROWS_FLOOR: u64 = 10_000_000;

/// The deepest nesting of a Parquet schema, in which each list takes two levels.
#[cfg(any(feature = "columnar", fuzzing))]
pub const SCHEMA_NESTING: usize = 64;

/// The lines of one input that may be blank or hold no row. It is above the million empty rows of a spreadsheet.
pub const JUNK_LINES: u64 = 2_000_000;

/// The lines that may be blank or hold no row for each row, once there are over [`JUNK_LINES`].
pub const JUNK_LINES_PER_ROW: u64 = 1000;

/// The most characters and classes in `fields.extract`, with its counted repeats written out. The time that a
/// pattern can take for each byte of text grows with this number.
pub const PATTERN_SIZE: u64 = 500;
