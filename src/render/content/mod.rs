//! An item's content as people read it: named fields, a conversation, two candidates, or text.
//!
//! The labelling page, the report, the terminal and the worksheet all show this one structure.

mod html;
mod markdown;
mod markup;
mod structure;
#[cfg(test)]
mod tests;
mod verbatim;

pub use self::{html::Prose, markup::Images};

/// What a person is shown of an item.
#[derive(Debug, Clone, PartialEq)]
pub enum Content {
    /// Text as it was logged. It may hold code, a diff or an image.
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
    /// The content with the fields of its two candidates side by side, or `None` if it has no such fields.
    ///
    /// Fields are a candidate's if their names differ only in a last `a` and `b`, or `1` and `2`. With `reversed` the
    /// second comes first. Unless it `keeps_names`, nothing tells which candidate is which.
    pub fn with_candidates(&self, reversed: bool, keeps_names: bool) -> Option<Self> {
        let Self::Fields(fields) = self else { return None };
        let has_partner = |(stem, side): &(String, usize)| {
            fields.iter().any(|(name, _)| candidate_of(name) == Some((stem.clone(), 1 - side)))
        };
        let (mut shared, mut sides) = (Vec::new(), [Vec::new(), Vec::new()]);
        for (name, part) in fields {
            match candidate_of(name).filter(has_partner) {
                Some((stem, side)) => sides[side].push((if keeps_names { name.clone() } else { stem }, part.clone())),
                None => shared.push((name.clone(), part.clone())),
            }
        }
        if sides[0].is_empty() {
            return None;
        }
        if reversed {
            sides.reverse();
        }
        let [first, second] = sides
            .map(|mut parts| if parts.len() == 1 && !keeps_names { parts.remove(0).1 } else { Self::Fields(parts) });
        shared
            .push((String::new(), Self::Pair([(CANDIDATES[0].into(), first), (CANDIDATES[1].into(), second)].into())));
        Some(Self::Fields(shared))
    }

    /// The last field or message, which is usually the one to grade.
    pub fn last_part(&self) -> &Self {
        match self {
            Self::Fields(parts) | Self::Conversation(parts) => parts.last().map_or(self, |(_, part)| part.last_part()),
            _ => self,
        }
    }

    /// The content as plain text, with each part under its name. Text is kept letter for letter, but for the bytes of an
    /// embedded image.
    pub fn to_text(&self) -> String {
        let parts = match self {
            Self::Text(text) => return verbatim::with_images_named(text),
            Self::Code(text) => return text.clone(),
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
