//! Inputs to rows, with an account of every row.
//!
//! ```text
//! plan → input (a format's chunks of typed records) → builder (a batch of rows for each chunk) → merge → Rows
//! ```
//!
//! Chunks are built in parallel and merged in order.

mod append;
mod batch;
mod builder;
mod bytewise;
mod chunk;
mod columns;
mod edit;
mod extract;
pub mod infer;
pub mod input;
pub(crate) mod json;
mod kind_cache;
mod layout;
mod merge;
mod names;
mod notes;
mod plan;
mod provenance;
mod raters;
mod read;
mod record;
pub mod repeated_ids;
mod row_kind;
mod row_writer;
mod rows;
mod rules;
mod spelling;
mod split;
pub mod survey;
mod text_store;
mod texts;
pub mod time;
mod value;

pub use append::AddedRow;
#[cfg(fuzzing)]
pub use chunk::ChunkArena;
pub use columns::{OptionalField, RoundAndTime};
pub use edit::{Edit, UnpackedRow};
pub use merge::Progress;
pub(crate) use names::ids;
pub use names::{DimensionId, Id, ItemId, LabelId, ModelId, ReviewerId, RowId, RowKindId, VersionId};
pub use notes::{ReadProblem, TORN_MARK, excerpt};
pub use plan::{NamedSources, PlannedInput, arrange, plan};
pub use provenance::{MadeBy, ProvenanceRule};
pub use read::{read_more, read_rows};
pub use row_kind::{Order, RowKind};
pub use rows::{InputRead, Rows};
pub use spelling::{is_phrase, likely_verdict, with_places_swapped};
pub use split::Split;
pub use value::{FieldValue, name_hash};
