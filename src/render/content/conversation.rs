//! Reads chat messages as the common model APIs and data sets write them.

use serde_json::Value;

use super::Content;

/// The keys for a message's speaker, and for what is said.
const SPEAKER: [&str; 2] = ["role", "from"];
const SAID: [&str; 3] = ["content", "value", "parts"];

/// The speaker and the content of each message, if `value` is a message or a list of them.
pub fn messages(value: &Value) -> Option<Vec<(String, Content)>> {
    let list = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
    list.iter().map(message).collect::<Option<Vec<_>>>().filter(|messages| !messages.is_empty())
}

fn message(message: &Value) -> Option<(String, Content)> {
    let speaker = SPEAKER.iter().find_map(|key| message[key].as_str())?;
    let said =
        SAID.iter().find_map(|key| message.get(key)).or_else(|| message.get("tool_calls").map(|_| &Value::Null))?;
    let mut parts = match said {
        Value::Null => Vec::new(),
        Value::Array(parts) => parts.iter().map(part).collect(),
        _ => vec![part(said)],
    };
    let calls = message["tool_calls"].as_array().into_iter().flatten().chain(message.get("function_call"));
    parts.extend(calls.filter(|call| !call.is_null()).map(tool_call));
    Some((speaker.to_owned(), Content::Fields(parts)))
}

/// A part of a message, under its heading. One of an unknown kind is shown as JSON, so that nothing is hidden.
fn part(part: &Value) -> (String, Content) {
    let image = part["image_url"]["url"].as_str().or(part["image_url"].as_str()).or(part["image"].as_str());
    match part["type"].as_str() {
        Some("tool_use" | "tool_call" | "function_call") => tool_call(part),
        Some("tool_result") => ("Result".into(), verbatim(&part["content"])),
        _ => match part.as_str().or(part["text"].as_str()).or(image) {
            Some(text) => (String::new(), Content::parse_nested(text)),
            None => (String::new(), verbatim(part)),
        },
    }
}

fn tool_call(call: &Value) -> (String, Content) {
    let function = call.get("function").filter(|function| function.is_object()).unwrap_or(call);
    let name = function["name"].as_str().or(function["function"].as_str()).unwrap_or("a tool");
    let arguments = ["arguments", "input", "args"].iter().find_map(|key| function.get(key));
    (format!("Calls {name}"), verbatim(arguments.unwrap_or(call)))
}

fn verbatim(value: &Value) -> Content {
    Content::Code(value.as_str().map_or_else(|| format!("{value:#}"), String::from))
}
