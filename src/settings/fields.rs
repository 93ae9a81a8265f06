//! The fields of a row, and their usual keys.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

macro_rules! fields {
    ($($variant:ident $meaning:literal [$name:literal $(, $alias:literal)*],)*) => {
        /// A field of a row that quis reads.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum Field {
            $(#[doc = $meaning] #[serde(rename = $name)] $variant,)*
        }

        impl Field {
            pub(crate) const ALL: &[Self] = &[$(Self::$variant),*];

            /// The keys that the field is read from, in order. The first is its own name.
            pub(crate) const fn candidates(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &[$name $(, $alias)*],)* }
            }
        }
    };
}

fields! {
    Item "what was rated" ["item", "item_id", "correlation_id", "task_id", "trace_id", "id"],
    Reviewer "who rated it" ["reviewer", "judge", "grader", "annotator", "rater"],
    Label "the rating, as a category" ["label", "verdict", "pass"],
    Score "the rating, as a number" ["score", "rating", "reward"],
    Scores "an object with a rating for each dimension" ["scores"],
    Dimension "the aspect that was rated" ["dimension", "criterion", "metric"],
    RubricVersion "the rubric that it was rated by" ["rubric_version", "prompt_version"],
    Round "the step of a review loop" ["round", "iteration"],
    Timestamp "when it was rated" ["timestamp", "ts", "created_at"],
    Source "who made the row" ["source", "annotator_kind"],
    Status "whether the review ran" ["status"],
    IsError "true if the review did not run" ["is_error"],
    Error "not empty if the review did not run" ["error"],
    Author "who made the item" ["author"],
    Content "what a person needs to see to grade the item" ["content", "artifact", "output", "response"],
    Evidence "what the reviewer cited" ["evidence", "rationale", "reasoning", "explanation"],
    Order "the order in which two candidates were shown" ["order"],
    Sampling "How the item was picked: `random`, `by_rating`, `by_label`, `targeted`, or what `quis queue` says" ["sampling"],
    Retracted "true withdraws that person's earlier label" ["retracted"],
    Confidence "how likely the reviewer thinks it is right" ["confidence"],
    Length "the length of the item" ["length"],
    Group "items that are not independent share one" ["group"],
    Model "the model behind the reviewer" ["model"],
    ContentHash "a digest of what was rated" ["content_hash"],
    Cost "what the review cost" ["cost"],
    AuthorA "who made candidate a" ["author_a"],
    AuthorB "who made candidate b" ["author_b"],
    LengthA "the length of candidate a" ["length_a"],
    LengthB "the length of candidate b" ["length_b"],
    Draw "the draw that served the item to a person" ["draw"],
}

impl Field {
    pub(crate) fn name(self) -> &'static str {
        self.candidates()[0]
    }
}
