//! Finds the inputs, and opens each as chunks of records.
//!
//! ```text
//! source → bytes (decompressed, decoded) → a format's chunks → a data frame's rows → an export's rows
//! ```

mod bytes;
pub mod column_names;
pub mod errors;
mod export_chunk;
mod exports;
mod file_as_opened;
mod formats;
mod look_ahead;
mod open;
mod own_output;
mod pandas_json;
mod path_values;
mod pipe;
mod places;
mod request;
mod rotation;
mod source;

#[cfg(fuzzing)]
pub use self::{
    formats::{
        arrow_messages, parquet_footer,
        table::splitter::{RowSplitter, end_of_whole_rows},
    },
    path_values::PathTemplate,
};
pub use file_as_opened::FileAsOpened;
#[cfg(feature = "columnar")]
pub use formats::columnar::ArrowTable;
pub use look_ahead::LookAhead;
pub use open::{InputEnd, OpenInput};
pub use path_values::PathValue;
pub use places::find_inputs;
pub use request::ReadRequest;
pub use source::Source;
