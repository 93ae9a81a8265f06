//! How the items that people labelled were picked.

use std::fmt;

use super::fold;

/// The value of a gold row's `sampling`, or of `provenance.sampling`. Names keep the case that they were written in.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Sampling {
    /// Uniformly from all the items.
    Random,
    /// At random within each rating that a reviewer gave.
    ByRating { reviewer: Option<String> },
    /// At random within each label that people gave.
    ByLabel,
    /// Uniformly from the items that have this value in this field.
    Slice { field: String, value: String },
    /// Uniformly from the items on which two reviewers, or two versions, differ.
    Between { a: String, b: String },
    /// For a blind second look at an item that already had a label.
    Recheck,
    /// On purpose, so that the labels stand for no other items.
    Targeted,
    /// By a weighted draw, whose odds are in the state.
    Weighted,
}

/// How a comma within a reviewer's name is written, since a plain one parts the two names.
const COMMA: &str = "%2C";

impl Sampling {
    /// The values that a user may declare, for a message.
    pub const DECLARABLE: &str = "`random`, `by_rating`, `by_rating:REVIEWER` or `by_label`";

    /// Reads the spelling that [`fmt::Display`] writes.
    pub fn parse(text: &str) -> Option<Self> {
        let name = |text: &str| Some(text.trim().to_owned()).filter(|name| !name.is_empty());
        let (kind, detail) = text.split_once(':').map_or((text, None), |(kind, detail)| (kind, Some(detail)));
        Some(match (fold(kind).replace(['-', ' '], "_").as_str(), detail) {
            ("random" | "uniform", None) => Self::Random,
            ("by_rating", None) => Self::ByRating { reviewer: None },
            ("by_rating", Some(reviewer)) => Self::ByRating { reviewer: Some(name(reviewer)?) },
            ("by_label", None) => Self::ByLabel,
            ("slice", Some(condition)) => {
                let (field, value) = condition.split_once('=')?;
                Self::Slice { field: name(field)?, value: name(value)? }
            }
            ("between", Some(names)) => {
                let (a, b) = names.split_once(',')?;
                Self::Between { a: name(&a.replace(COMMA, ","))?, b: name(&b.replace(COMMA, ","))? }
            }
            ("recheck", None) => Self::Recheck,
            ("targeted", None) => Self::Targeted,
            ("weighted", None) => Self::Weighted,
            _ => return None,
        })
    }

    /// Whether `provenance.sampling` may say this of all the labels.
    pub fn is_declarable(&self) -> bool {
        matches!(self, Self::Random | Self::ByRating { .. } | Self::ByLabel)
    }

    /// Whether the labels cannot be weighed to stand for all the items.
    pub fn is_targeted(&self) -> bool {
        matches!(self, Self::Targeted | Self::Between { .. })
    }
}

impl fmt::Display for Sampling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Random => f.write_str("random"),
            Self::ByRating { reviewer: None } => f.write_str("by_rating"),
            Self::ByRating { reviewer: Some(reviewer) } => write!(f, "by_rating:{reviewer}"),
            Self::ByLabel => f.write_str("by_label"),
            Self::Slice { field, value } => write!(f, "slice:{field}={value}"),
            Self::Between { a, b } => write!(f, "between:{},{}", a.replace(',', COMMA), b.replace(',', COMMA)),
            Self::Recheck => f.write_str("recheck"),
            Self::Targeted => f.write_str("targeted"),
            Self::Weighted => f.write_str("weighted"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Sampling;

    #[test]
    fn each_spelling_reads_back_as_it_was_written() {
        let with_names = ["by_rating:Judge@v2", "slice:url=http://a/?b=c", "between:judge@v1,judge@v2"];
        let plain = ["random", "by_rating", "by_label", "recheck", "targeted", "weighted"];
        for text in plain.into_iter().chain(with_names) {
            assert_eq!(Sampling::parse(text).unwrap().to_string(), text);
        }
        assert_eq!(Sampling::parse(" By Label "), Some(Sampling::ByLabel));
        for text in ["", "stratified", "random:1", "slice:area", "slice:=easy", "between:judge", "by_rating:"] {
            assert_eq!(Sampling::parse(text), None, "{text}");
        }
    }
}
