//! Finds the inputs, and opens each as chunks of records.
//!
//! ```text
//! source → bytes (decompressed, decoded) → a format's chunks → an export's or a data frame's rows, if it is one
//! ```

mod bytes;
pub mod column_names;
pub mod errors;
mod export_chunk;
mod exports;
mod formats;
mod open;
mod own_output;
mod pandas_json;
mod path_values;
mod places;
mod request;
mod source;

#[cfg(fuzzing)]
pub use self::{
    formats::{
        arrow_messages, parquet_footer,
        table::splitter::{RowSplitter, end_of_whole_rows},
    },
    path_values::PathTemplate,
};
#[cfg(feature = "columnar")]
pub use formats::columnar::ArrowTable;
pub use open::{InputEnd, OpenInput};
pub use path_values::PathValue;
pub use places::find_inputs;
pub use request::ReadRequest;
pub use source::Source;
