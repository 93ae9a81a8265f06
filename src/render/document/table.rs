//! Tables on a page.

use super::badge::Badge;
use crate::{
    render::{text, words},
    stats::Estimate,
};

/// The most characters in a sentence within a table.
pub const SENTENCE: usize = 300;
/// The most characters in a paragraph.
pub const PARAGRAPH: usize = 1200;
/// The most characters in a name.
const NAME: usize = 100;
/// The longest word of a name, in bytes, that is never broken across lines.
const WHOLE_WORD: usize = 20;

const ADVICE: &str = "prose advice";

pub struct PageTable {
    pub columns: Vec<PageColumn>,
    pub rows: Vec<Vec<TableCell>>,
    /// Whether the page offers a filter for it.
    pub filtered: bool,
}

pub struct PageColumn {
    pub head: String,
    pub numeric: bool,
}

impl PageTable {
    pub fn new<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [TableCell; N]>) -> Option<Self> {
        let rows: Vec<_> = rows.into_iter().collect();
        let used: [bool; N] = std::array::from_fn(|at| rows.iter().any(|row| !row[at].is_empty()));
        let column = |at: usize| PageColumn {
            head: text::clip(heads[at], NAME),
            numeric: rows.iter().any(|row| row[at].kind == "figure"),
        };
        let columns: Vec<_> = (0..N).filter(|&at| used[at]).map(column).collect();
        let kept =
            |row: [TableCell; N]| row.into_iter().zip(used).filter_map(|(it, used)| used.then_some(it)).collect();
        (!columns.is_empty()).then(|| Self { columns, rows: rows.into_iter().map(kept).collect(), filtered: false })
    }

    pub fn advice(&mut self) -> impl Iterator<Item = &mut String> {
        self.rows.iter_mut().flatten().filter(|entry| entry.kind == ADVICE).map(|entry| &mut entry.text)
    }
}

/// What stands in one row and column.
#[derive(Default)]
pub struct TableCell {
    pub text: String,
    /// The CSS class that styles it: a name, a figure or prose.
    pub kind: &'static str,
    pub badge: Option<Badge>,
    /// The id of the collapsible that it leads to.
    pub link: Option<String>,
    /// The number that it sorts by.
    pub value: Option<String>,
    pub meter: Option<Meter>,
}

/// A small picture of a figure between 0 and 1. Each place is in hundredths.
pub struct Meter {
    pub low: u8,
    pub value: u8,
    pub high: u8,
    /// What the figure is held to, if anything.
    pub bar: Option<u8>,
}

impl TableCell {
    pub fn name(name: &str) -> Self {
        let text = text::clip(name, NAME);
        let kind = if text.split(' ').all(|word| word.len() <= WHOLE_WORD) { "name" } else { "name long" };
        Self { text, kind, ..Self::default() }
    }

    /// Running text, on one line.
    pub fn prose(prose: &str) -> Self {
        let words: Vec<_> = prose.split_whitespace().take(SENTENCE).collect();
        Self { text: text::clip(&words.join(" "), SENTENCE), kind: "prose", ..Self::default() }
    }

    /// Quis's own sentences, which may end in a command and so are never cut short.
    pub fn advice(words: &str) -> Self {
        Self { text: text::clip(words, PARAGRAPH), kind: ADVICE, ..Self::default() }
    }

    pub fn cost(cost: Option<f64>) -> Self {
        cost.map_or_else(Self::default, |cost| Self::figure(Some(cost), words::cost))
    }

    pub fn badge(badge: Badge) -> Self {
        Self { badge: Some(badge), kind: "state", ..Self::default() }
    }

    pub fn count(count: u64) -> Self {
        Self::shown(words::count(count), Some(count as f64))
    }

    pub fn figure(value: Option<f64>, show: impl Fn(f64) -> String) -> Self {
        Self::shown(words::optional(value, show), value)
    }

    /// A figure with its bounds. A table has no room for why there is none.
    pub fn estimate(estimate: &Estimate, show: impl Fn(f64) -> String) -> Self {
        match estimate.value() {
            None => Self::figure(None, show),
            value => Self::shown(words::estimate(estimate, show), value),
        }
    }

    /// A figure that is in words already, and the number that it sorts by.
    pub fn shown(text: String, value: Option<f64>) -> Self {
        Self { text, kind: "figure", value: value.map(|value| words::trimmed(value, 6)), ..Self::default() }
    }

    pub fn with_meter(self, estimate: &Estimate, bar: Option<f64>) -> Self {
        let place = |figure: f64| (100.0 * figure.clamp(0.0, 1.0) + 1e-9).round() as u8;
        let meter = estimate.interval().map(|it| Meter {
            low: place(it.low),
            value: place(it.value),
            high: place(it.high),
            bar: bar.map(place),
        });
        Self { meter, ..self }
    }

    pub fn is_prose(&self) -> bool {
        self.kind.starts_with("prose")
    }

    fn is_empty(&self) -> bool {
        self.text.is_empty() && self.badge.is_none()
    }
}
