//! The pieces that a page is made of. Their constructors bound the length of users' text.

use super::{
    badge::Badge,
    table::{PageTable, SENTENCE, TableCell},
};
use crate::render::{plots::Plot, text, words};

/// The most characters in a paragraph.
pub const PARAGRAPH: usize = 1200;

pub struct Section {
    pub id: &'static str,
    pub title: &'static str,
    pub blocks: Vec<PageBlock>,
    /// Parts that a reader opens one at a time. They follow the blocks.
    pub collapsibles: Vec<Collapsible>,
}

impl Section {
    pub fn new(id: &'static str, title: &'static str, blocks: impl IntoIterator<Item = Option<PageBlock>>) -> Self {
        Self { id, title, blocks: blocks.into_iter().flatten().collect(), collapsibles: Vec::new() }
    }
}

/// A part of a section that shows only its title until the reader opens it.
pub struct Collapsible {
    pub id: String,
    pub badge: Option<Badge>,
    pub title: String,
    /// What shows beside the title while it is closed.
    pub hint: String,
    pub open: bool,
    pub blocks: Vec<PageBlock>,
}

impl Collapsible {
    pub fn new(id: String, title: &str, hint: String, blocks: impl IntoIterator<Item = Option<PageBlock>>) -> Self {
        let (title, blocks) = (text::clip(title, SENTENCE), blocks.into_iter().flatten().collect());
        Self { id, badge: None, title, hint, open: false, blocks }
    }
}

/// The constructors give `None` for a block with nothing in it.
pub enum PageBlock {
    Text(String),
    /// An aside, such as what was cut.
    Note(String),
    List(Vec<String>),
    /// Names with their values.
    Facts(Vec<(String, String)>),
    Findings(Vec<FindingCard>),
    Table(PageTable),
    /// Each whole, and the same as a table of their first lines, for a page that cannot fold.
    Disagreements(Vec<DisagreementCard>, PageTable),
    Plots(Vec<Plot>),
}

impl PageBlock {
    pub fn text(words: impl AsRef<str>) -> Option<Self> {
        Some(text::clip(words.as_ref(), PARAGRAPH)).filter(|words| !words.is_empty()).map(Self::Text)
    }

    pub fn note(words: impl AsRef<str>) -> Option<Self> {
        Some(Self::Note(text::clip(words.as_ref(), PARAGRAPH)))
    }

    /// Says that a list was cut, if it was, and where the whole of it is.
    pub fn cut(most: usize, all: usize, things: &str, whole: &str) -> Option<Self> {
        let rest = match words::NO_TABLES {
            Some(note) if whole.starts_with("tables/") => note.into(),
            _ => format!("All are in {whole}."),
        };
        (all > most)
            .then(|| Self::Note(format!("Showing {} of {} {things}. {rest}", words::count(most), words::count(all))))
    }

    pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>) -> Option<Self> {
        let items: Vec<_> = items.into_iter().map(|item| text::clip(item.as_ref(), PARAGRAPH)).collect();
        (!items.is_empty()).then_some(Self::List(items))
    }

    pub fn facts<'a>(facts: impl IntoIterator<Item = (&'a str, Option<String>)>) -> Option<Self> {
        let known = |(name, value): (&str, Option<String>)| Some((name.into(), text::clip(&value?, PARAGRAPH)));
        Some(Self::Facts(facts.into_iter().filter_map(known).collect()))
    }

    pub fn plots(plots: impl IntoIterator<Item = Plot>) -> Option<Self> {
        let plots: Vec<_> = plots.into_iter().collect();
        (!plots.is_empty()).then_some(Self::Plots(plots))
    }

    /// A table of the rows, less any column that is empty throughout.
    pub fn table<const N: usize>(
        heads: [&'static str; N],
        rows: impl IntoIterator<Item = [TableCell; N]>,
    ) -> Option<Self> {
        PageTable::new(heads, rows).map(Self::Table)
    }
}

/// A finding, as it is shown.
pub struct FindingCard {
    pub badge: Badge,
    pub title: &'static str,
    pub code: &'static str,
    pub message: String,
    pub fix: String,
    /// The id and the title of each part of the page that has its evidence.
    pub links: Vec<(String, String)>,
}

/// One disagreement, which a reader can open to read whole.
pub struct DisagreementCard {
    pub item: String,
    pub reviewer_said: String,
    pub humans_said: String,
    /// These three are HTML, in which the users' text is escaped.
    pub content: Option<String>,
    pub evidence: Option<String>,
    pub human_evidence: Option<String>,
}
