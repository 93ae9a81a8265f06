//! What a labeller is shown of a tool's record: the work, with all that the reviewer was given to judge it by.

use serde_json::{Map, Value};

use super::{
    RATING_WORDS,
    value::{members, text, unpacked},
};
use crate::{ingest::input::column_names::usual_field_of, settings::Field};

/// With the [`RATING_WORDS`], parts of the names under which people keep a reviewer's answer beside the work.
const REVIEW_WORDS: [&str; 9] =
    ["judge", "grade", "verdict", "label", "rationale", "reason", "explanation", "critique", "confidence"];

/// The `work` after each of its named `circumstances` that the record has. Without the work there is nothing to label.
pub fn work_in_context(circumstances: &[(&str, &Value)], work: &Value) -> Option<String> {
    let is_given =
        |value: &Value| !value.is_null() && *value != "" && value.as_array().is_none_or(|list| !list.is_empty());
    let given = circumstances.iter().filter(|(_, value)| is_given(value));
    let mut parts: Map<_, _> = given.map(|(name, value)| (name.to_string(), unpacked(value).into_owned())).collect();
    if parts.is_empty() || work.is_null() {
        return text(work);
    }
    parts.insert("output".into(), work.clone());
    Some(Value::from(parts).to_string())
}

/// The fields of a task in a labelling tool. The export does not say which of them its editor showed, so those that
/// may hold a reviewer's answer are left out.
pub fn task_fields(fields: &Value) -> Option<String> {
    let shown = members(fields).filter(|(name, value)| !value.is_null() && !may_hold_review(name));
    let shown: Map<_, _> = shown.map(|(name, value)| (name.clone(), value.clone())).collect();
    (!shown.is_empty()).then(|| Value::from(shown).to_string())
}

fn may_hold_review(name: &str) -> bool {
    let name = name.to_lowercase();
    RATING_WORDS.iter().chain(&REVIEW_WORDS).any(|word| name.contains(word))
        || matches!(usual_field_of(&name), Some(Field::Label | Field::Score | Field::Evidence))
}
