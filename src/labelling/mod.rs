//! What a person is asked next, and the gold rows that an answer becomes. It knows nothing of keys, screens or files.

mod choices;
mod gold_row;
mod labeller;
mod open_draw;
mod question;
mod request;
mod session;
mod source;
pub mod team;
pub mod worksheet;

pub use choices::Choices;
pub use gold_row::GoldRowWriter;
pub use open_draw::OpenDraw;
pub use question::{Question, Task, Ticket};
pub use request::LabelRequest;
pub use session::LabelSession;
pub use source::QuestionSource;

pub use crate::analysis::sampler::Pool;
