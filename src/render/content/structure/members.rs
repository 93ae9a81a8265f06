//! The members of a JSON object, from which a reader takes those that it understands, so that the rest can be shown.

use crate::ingest::FieldValue;

/// In the order logged, and with every key that is repeated.
pub struct Members<'a>(pub Vec<(String, FieldValue<'a>)>);

impl<'a> Members<'a> {
    /// A value that is no object has no members.
    pub fn of(value: FieldValue<'a>) -> Self {
        let mut members = Vec::new();
        value.children(|key, child| members.extend(key.map(|key| (key.text().into_owned(), child))));
        Self(members)
    }

    pub fn get(&self, key: &str) -> Option<FieldValue<'a>> {
        self.0.iter().find(|(own, _)| own == key).map(|(_, value)| *value)
    }

    /// Removes the member under the first of `keys` whose value passes `test`.
    pub fn take_if(&mut self, keys: &[&str], test: impl Fn(FieldValue) -> bool) -> Option<FieldValue<'a>> {
        let position_of = |key: &&str| self.0.iter().position(|(own, value)| own == key && test(*value));
        let position = keys.iter().find_map(position_of)?;
        Some(self.0.remove(position).1)
    }

    /// Removes the member under the first of `keys` that is not null.
    pub fn take(&mut self, keys: &[&str]) -> Option<FieldValue<'a>> {
        self.take_if(keys, |value| value != FieldValue::Null)
    }

    pub fn take_text(&mut self, keys: &[&str]) -> Option<String> {
        self.take_if(keys, is_text).map(|value| value.text().into_owned())
    }
}

pub fn is_text(value: FieldValue) -> bool {
    matches!(value, FieldValue::Text(_) | FieldValue::EscapedText(_))
}

/// The elements of a list, or else the value itself.
pub fn elements(value: FieldValue) -> Vec<FieldValue> {
    if value.is_object() || !value.is_container() {
        return vec![value];
    }
    let mut elements = Vec::new();
    value.children(|_, element| elements.push(element));
    elements
}
