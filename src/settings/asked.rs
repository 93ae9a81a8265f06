//! What a person was asked, as a digest that a gold row can hold.

use std::{collections::BTreeSet, fmt, num::NonZeroU32};

use xxhash_rust::xxh3::xxh3_64;

use super::{DimensionSettings, fold, fold_label};

/// The declared criteria and scale of a question. Each is a digest, or `None` if it was not declared.
///
/// Gold rows store the digests, so the way in which they are made must never change.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Asked {
    criteria: Option<NonZeroU32>,
    scale: Option<NonZeroU32>,
}

impl Asked {
    /// The key under which a gold row has the version of its format. Only rows that quis wrote have it.
    pub const FORMAT_KEY: &str = "quis_format";
    /// The key under which a gold row has the digest.
    pub const KEY: &str = "quis_asked";

    /// Case, spacing and the order of labels do not change a question. Nor do `pass_mark`, `step`, `missing` and
    /// `synonyms`, which say how an answer is read.
    pub fn of(declared: &DimensionSettings) -> Self {
        let digest = |text: String| NonZeroU32::new(xxh3_64(text.as_bytes()) as u32 | 1).filter(|_| !text.is_empty());
        let criteria = fold(declared.criteria.as_deref().unwrap_or_default());
        let labels: BTreeSet<_> =
            declared.labels.iter().flatten().map(|label| fold_label(&label.to_string())).collect();
        let scale = match declared.range {
            Some([low, high]) => format!("{low} to {high}"),
            // Pass or fail is what a person is asked when nothing is declared.
            None if labels.iter().eq(["fail", "pass"]) => String::new(),
            None => Vec::from_iter(labels).join("\n"),
        };
        Self { criteria: digest(Vec::from_iter(criteria.split_whitespace()).join(" ")), scale: digest(scale) }
    }

    /// Reads what [`fmt::Display`] writes. Other text is taken for a question that no settings declare.
    pub fn parse(text: &str) -> Self {
        let part = |digits| u32::from_str_radix(digits, 16).ok().map(NonZeroU32::new);
        let parts = text.trim().strip_prefix('q').and_then(|rest| rest.split_once('-'));
        let parsed = parts.and_then(|(criteria, scale)| Some(Self { criteria: part(criteria)?, scale: part(scale)? }));
        // Every real digest is odd.
        parsed.unwrap_or(Self { criteria: NonZeroU32::new(2), scale: None })
    }

    /// The digest as a row holds it, or `None` if nothing was declared.
    pub fn text(self) -> Option<String> {
        (self != Self::default()).then(|| self.to_string())
    }

    /// What was not declared when a person was asked is taken to be what has been `declared` for their question since.
    pub fn or(self, declared: Self) -> Self {
        Self { criteria: self.criteria.or(declared.criteria), scale: self.scale.or(declared.scale) }
    }

    pub fn has_scale_of(self, other: Self) -> bool {
        self.scale == other.scale
    }
}

/// The first letter keeps a spreadsheet from reading it as a number.
impl fmt::Display for Asked {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [criteria, scale] = [self.criteria, self.scale].map(|part| part.map_or(0, NonZeroU32::get));
        write!(f, "q{criteria:x}-{scale:x}")
    }
}
