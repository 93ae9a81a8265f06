//! From the sampler's draw to questions for a person, and from the answers to gold rows.

mod choices;
mod question;
mod row;
mod sitting;
pub mod worksheet;

pub use choices::Choices;
pub use question::{Question, Questions, Request};
pub use row::Form;
pub use sitting::Sitting;
