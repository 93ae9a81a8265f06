//! Reads chat messages as the common model APIs and data sets write them.
//!
//! Each reader takes the members that it understands, and the rest are shown under their own keys.

use std::collections::BTreeMap;

use super::{
    Content,
    members::{Members, elements, is_text},
    of_value,
};
use crate::ingest::FieldValue;

type Part = (String, Content);

/// The keys of which a message with a `role` has at least one.
const SAID: [&str; 5] = ["content", "parts", "tool_calls", "function_call", "refusal"];

/// The keys under which a result names the call that it answers.
const CALL_ID: [&str; 3] = ["tool_call_id", "tool_use_id", "call_id"];

/// The speaker and the content of each message, if `value` is a message or a list that has some.
pub fn messages(value: FieldValue) -> Option<Vec<Part>> {
    let list = elements(value);
    if !list.iter().any(|&element| is_message(&Members::of(element))) {
        return None;
    }
    let mut reader = Reader::default();
    Some(list.into_iter().map(|element| reader.message(element)).collect())
}

fn is_message(members: &Members) -> bool {
    let has = |speaker: &str, said: &[&str]| {
        members.get(speaker).is_some_and(is_text) && said.iter().any(|key| members.get(key).is_some())
    };
    has("role", &SAID) || has("from", &["value"])
}

#[derive(Default)]
struct Reader {
    /// The tool of each call so far, by the call's id.
    tools: BTreeMap<String, String>,
}

impl Reader {
    fn message(&mut self, message: FieldValue) -> Part {
        let mut members = Members::of(message);
        if !is_message(&members) {
            // OpenAI's Responses API lists calls and their results between the messages.
            return (String::new(), Content::Fields(vec![self.part(message)]));
        }
        let speaker = members.take_text(&["role", "from"]).unwrap_or_default();
        members.take_if(&["type"], |kind| kind.text() == "message");
        if speaker == "tool" {
            return (speaker, Content::Fields(vec![self.result(members)]));
        }
        let said = members.take(&["content", "value", "parts"]);
        let mut parts = self.parts(said);
        for call in members.take(&["tool_calls", "function_call"]).into_iter().flat_map(elements) {
            parts.push(if call.is_object() { self.call(Members::of(call)) } else { self.part(call) });
        }
        (speaker, with_rest(parts, members))
    }

    fn parts(&mut self, said: Option<FieldValue>) -> Vec<Part> {
        said.into_iter().flat_map(elements).map(|part| self.part(part)).collect()
    }

    fn part(&mut self, part: FieldValue) -> Part {
        let mut members = Members::of(part);
        let kind = members.take_text(&["type"]).unwrap_or_default();
        match kind.as_str() {
            "tool_use" | "tool_call" | "function_call" => self.call(members),
            "tool_result" | "function_call_output" => self.result(members),
            "" | "text" | "input_text" | "output_text" if let Some(text) = members.take(&["text"]) => {
                (String::new(), with_rest(vec![(String::new(), of_value(text))], members))
            }
            "" => (String::new(), of_value(part)),
            // A refusal, a thought or an image is under the key that its type names.
            _ => {
                let body = members.take(&[&kind]).map(|body| (String::new(), of_value(body)));
                (kind, with_rest(body.into_iter().collect(), members))
            }
        }
    }

    fn call(&mut self, mut members: Members) -> Part {
        members.take_if(&["type"], |kind| kind.text() == "function");
        if let Some(function) = members.take_if(&["function"], |function| function.is_object()) {
            members.0.extend(Members::of(function).0);
        }
        let tool = members.take_text(&["name", "function"]).unwrap_or_else(|| "a tool".into());
        let id = members.take_text(&["call_id", "id"]);
        self.tools.extend(id.clone().map(|id| (id, tool.clone())));
        let arguments = members.take(&["arguments", "input", "args"]);
        let arguments = arguments.map(|arguments| (String::new(), Content::Code(arguments.text().into())));
        (heading("Calls", &tool, id), with_rest(arguments.into_iter().collect(), members))
    }

    fn result(&mut self, mut members: Members) -> Part {
        let id = members.take_text(&CALL_ID);
        let called = id.as_ref().and_then(|id| self.tools.get(id).cloned());
        let tool = members.take_text(&["name", "function"]).or(called).unwrap_or_else(|| "a tool".into());
        let has_failed = members.get("is_error") == Some(FieldValue::Flag(true))
            || members.get("status").is_some_and(|status| status.text() == "error")
            || members.get("error").is_some_and(|error| !error.is_blank() && error != FieldValue::Flag(false));
        let parts = self.parts(members.take(&["content", "output"]));
        (heading(if has_failed { "Error from" } else { "Result of" }, &tool, id), with_rest(parts, members))
    }
}

fn heading(what: &str, tool: &str, id: Option<String>) -> String {
    id.map_or_else(|| format!("{what} {tool}"), |id| format!("{what} {tool} ({id})"))
}

/// `parts`, and then each member that nobody took. APIs pad a message with nulls and empty lists, which say nothing.
fn with_rest(mut parts: Vec<Part>, members: Members) -> Content {
    let rest = members.0.into_iter().filter(|(_, value)| !matches!(value, FieldValue::Null | FieldValue::Json("[]")));
    parts.extend(rest.map(|(name, value)| (name, of_value(value))));
    Content::Fields(parts)
}
