//! An item's content as people read it: named fields, a conversation, two candidates, or text.
//!
//! The labelling page, the report, the terminal and the worksheet all show this one structure.

mod conversation;
mod html;
mod markdown;
mod markup;

use serde_json::{Map, Value};

pub use self::markup::Images;

/// What a person is shown of an item.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// Prose, Markdown, a diff, or the path of an image.
    Text(String),
    /// Text to be shown letter for letter, such as a tool's arguments.
    Code(String),
    /// Parts with their names, such as a question and its answer. A part with no heading has an empty name.
    Fields(Vec<(String, Content)>),
    /// Messages, each with its speaker.
    Conversation(Vec<(String, Content)>),
    /// Two candidates in the order shown, each with its heading.
    Pair(Box<[(String, Content); 2]>),
}

/// The ways in which a name ends to say that it is the first or the second candidate's.
const CANDIDATE_ENDINGS: [[&str; 2]; 2] = [["a", "b"], ["1", "2"]];

/// The headings of two candidates whose own names are kept from the reader.
pub const CANDIDATES: [&str; 2] = ["First", "Second"];

impl Content {
    /// JSON is taken apart, and anything else is text.
    pub fn parse(text: &str) -> Self {
        match serde_json::from_str(text) {
            Ok(value @ (Value::Object(_) | Value::Array(_))) => Self::of_value(&value),
            _ => Self::Text(text.into()),
        }
    }

    fn of_value(value: &Value) -> Self {
        match value {
            Value::String(text) => Self::parse_nested(text),
            _ if let Some(messages) = conversation::messages(value) => Self::Conversation(messages),
            Value::Object(members) if !members.is_empty() => Self::of_members(members),
            Value::Array(elements) if elements.iter().any(|element| element.is_string() || element.is_object()) => {
                Self::Fields(
                    elements.iter().zip(1..).map(|(element, n)| (n.to_string(), Self::of_value(element))).collect(),
                )
            }
            other => Self::Text(other.to_string()),
        }
    }

    /// A table holds a conversation as a string of JSON. Other JSON within a field may be the very answer to grade.
    fn parse_nested(text: &str) -> Self {
        let Ok(value @ (Value::Object(_) | Value::Array(_))) = serde_json::from_str(text) else {
            return Self::Text(text.into());
        };
        conversation::messages(&value).map_or_else(|| Self::Code(text.into()), Self::Conversation)
    }

    fn of_members(members: &Map<String, Value>) -> Self {
        Self::Fields(members.iter().map(|(name, value)| (name.clone(), Self::of_value(value))).collect())
    }

    /// The content with the fields of its two candidates side by side, or `None` if it has no such fields.
    ///
    /// Fields are a candidate's if their names differ only in a last `a` and `b`, or `1` and `2`. The headings do not
    /// tell which candidate is which, and with `reversed` the second comes first.
    pub fn with_candidates(&self, reversed: bool) -> Option<Self> {
        let Self::Fields(fields) = self else { return None };
        let has_partner = |(stem, side): &(String, usize)| {
            fields.iter().any(|(name, _)| candidate_of(name) == Some((stem.clone(), 1 - side)))
        };
        let (mut shared, mut sides) = (Vec::new(), [Vec::new(), Vec::new()]);
        for (name, part) in fields {
            match candidate_of(name).filter(has_partner) {
                Some((stem, side)) => sides[side].push((stem, part.clone())),
                None => shared.push((name.clone(), part.clone())),
            }
        }
        if sides[0].is_empty() {
            return None;
        }
        if reversed {
            sides.reverse();
        }
        let [first, second] =
            sides.map(|mut parts| if parts.len() == 1 { parts.remove(0).1 } else { Self::Fields(parts) });
        shared
            .push((String::new(), Self::Pair([(CANDIDATES[0].into(), first), (CANDIDATES[1].into(), second)].into())));
        Some(Self::Fields(shared))
    }

    /// The content as plain text, with each part under its name. Text is kept letter for letter.
    pub fn to_text(&self) -> String {
        let parts = match self {
            Self::Text(text) | Self::Code(text) => return text.clone(),
            Self::Fields(parts) | Self::Conversation(parts) => &parts[..],
            Self::Pair(parts) => &parts[..],
        };
        let headed = |(name, part): &(String, Self)| {
            if name.is_empty() { part.to_text() } else { format!("{name}:\n{}", part.to_text()) }
        };
        parts.iter().map(headed).collect::<Vec<_>>().join("\n\n")
    }
}

/// For a name such as `response_b` or `Answer 1`, what comes before its ending, and its candidate: 0 or 1.
pub fn candidate_of(name: &str) -> Option<(String, usize)> {
    let name = name.trim().to_lowercase();
    let mut endings = CANDIDATE_ENDINGS.iter().flat_map(|endings| endings.iter().enumerate());
    endings.find_map(|(side, ending)| {
        let stem = name.strip_suffix(ending)?;
        // The `a` of `data` belongs to the word, and the 1 of `step11` to the number.
        let continues =
            |last: char| if ending.contains(char::is_alphabetic) { last.is_alphanumeric() } else { last.is_numeric() };
        (!stem.ends_with(continues)).then(|| (stem.trim_end_matches([' ', '_', '-']).to_owned(), side))
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fields_and_messages_are_shown_under_their_names() {
        let call = json!({"function": {"name": "weather", "arguments": "{\"city\": \"Oslo\"}"}});
        let chat =
            json!([{"role": "user", "content": "Rain?"}, {"role": "assistant", "content": null, "tool_calls": [call]}]);
        let shown = Content::parse(&json!({"topic": "weather", "chat": chat}).to_string()).to_text();
        assert_eq!(shown, "topic:\nweather\n\nchat:\nuser:\nRain?\n\nassistant:\nCalls weather:\n{\"city\": \"Oslo\"}");
    }

    #[test]
    fn candidates_lose_the_names_that_would_give_their_order_away() {
        let content = Content::parse(r#"{"data": "Q", "answer_a": "one", "answer_b": "two", "step1": "x"}"#);
        assert_eq!(
            content.with_candidates(true).unwrap().to_text(),
            "data:\nQ\n\nstep1:\nx\n\nFirst:\ntwo\n\nSecond:\none"
        );
        assert_eq!(Content::parse(r#"{"data": "Q", "datb": "R"}"#).with_candidates(false), None);
    }
}
