//! Takes content that is JSON apart. Numbers stay as they were written, and no member is left out.

mod conversation;
mod members;

use serde::de::IgnoredAny;

use self::members::{Members, elements, is_text};
use super::Content;
use crate::ingest::{FieldValue, json};

impl Content {
    /// A JSON object or list is taken apart, and anything else is text.
    pub fn parse(text: &str) -> Self {
        container(text).map_or_else(|| Self::Text(text.into()), of_value)
    }
}

/// The scanner reads Python's `NaN` as null, so only strict JSON is taken apart.
fn container(text: &str) -> Option<FieldValue<'_>> {
    json::parse(text).ok().filter(|value| value.is_container() && serde_json::from_str::<IgnoredAny>(text).is_ok())
}

fn of_value(value: FieldValue) -> Content {
    if is_text(value) {
        return of_text(&value.text());
    }
    if let Some(messages) = conversation::messages(value) {
        return Content::Conversation(messages);
    }
    let members = Members::of(value);
    if !members.0.is_empty() {
        return of_members(members);
    }
    let elements = elements(value);
    if !value.is_object() && elements.iter().any(|&element| is_text(element) || element.is_object()) {
        let numbered = elements.into_iter().zip(1..).map(|(element, number)| (number.to_string(), of_value(element)));
        return Content::Fields(numbered.collect());
    }
    Content::Text(if value == FieldValue::Null { "null".into() } else { value.text().into() })
}

/// A table holds a conversation as a string of JSON. Other JSON within a field may be the very answer to grade.
fn of_text(text: &str) -> Content {
    let Some(value) = container(text) else { return Content::Text(text.into()) };
    conversation::messages(value).map_or_else(|| Content::Code(text.into()), Content::Conversation)
}

fn of_members(mut members: Members) -> Content {
    let image = take_image(&mut members).map(|address| (String::new(), Content::Text(address)));
    let fields = members.0.into_iter().map(|(name, value)| (name, of_value(value)));
    Content::Fields(image.into_iter().chain(fields).collect())
}

/// The address of an image that is given as a media type and its bytes, as Anthropic and Google give it.
fn take_image(members: &mut Members) -> Option<String> {
    members.get("data").filter(|&data| is_text(data))?;
    let is_image = |value: FieldValue| value.text().starts_with("image/");
    let media_type = members.take_if(&["media_type", "mime_type", "mimeType"], is_image)?;
    members.take_if(&["type"], |kind| kind.text() == "base64");
    Some(format!("data:{};base64,{}", media_type.text(), members.take_text(&["data"])?))
}
