//! The pieces that a page is made of. Their constructors bound the length of users' text.

use super::{
    badge::Badge,
    table::{PARAGRAPH, PageTable, SENTENCE, TableCell},
};
use crate::render::{
    content::{Content, Images, Prose},
    plots::Plot,
    text, words,
};

/// A part of the report that a command shows by itself.
pub trait Shown {
    /// `None` if it has nothing to say.
    fn section(&self) -> Option<Section>;
}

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

    /// A section of nothing but [`Collapsible::line`]s.
    pub fn of_lines(lines: impl IntoIterator<Item = Collapsible>) -> Self {
        Self { collapsibles: lines.into_iter().collect(), ..Self::new("", "", []) }
    }

    /// The section with what only the report's page has room for: a lead, and further blocks such as plots.
    pub fn on_the_page(mut self, lead: &str, further: impl IntoIterator<Item = Option<PageBlock>>) -> Self {
        self.blocks =
            PageBlock::text(lead).into_iter().chain(self.blocks).chain(further.into_iter().flatten()).collect();
        self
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

    /// A line with a word in the margin, for a terminal.
    pub fn line(badge: Badge, line: &str, blocks: impl IntoIterator<Item = Option<PageBlock>>) -> Self {
        Self { badge: Some(badge), ..Self::new(String::new(), line, String::new(), blocks) }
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
    /// Lines to be copied, which are never wrapped.
    Code(Vec<String>),
    Findings(Vec<FindingCard>),
    /// The way to findings that stand elsewhere on the page.
    Links(Vec<Link>),
    Table(PageTable),
    /// Each whole, and a table of the first lines of the first few, for a page that cannot fold.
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

    pub fn findings(cards: Vec<FindingCard>) -> Option<Self> {
        (!cards.is_empty()).then_some(Self::Findings(cards))
    }

    pub fn plots(plots: impl IntoIterator<Item = Plot>) -> Option<Self> {
        let plots: Vec<_> = plots.into_iter().collect();
        (!plots.is_empty()).then_some(Self::Plots(plots))
    }

    /// A table of the rows, less any column that is empty throughout.
    pub fn table<const N: usize>(heads: [&str; N], rows: impl IntoIterator<Item = [TableCell; N]>) -> Option<Self> {
        PageTable::new(heads, rows).map(Self::Table)
    }

    /// The parts of the block that may advise a command.
    pub fn advice(&mut self) -> Vec<&mut String> {
        match self {
            Self::Text(words) | Self::Note(words) => vec![words],
            Self::Findings(cards) => cards.iter_mut().map(|card| &mut card.fix).collect(),
            Self::Table(table) => table.advice().collect(),
            _ => Vec::new(),
        }
    }
}

/// A finding, as it is shown.
pub struct FindingCard {
    pub badge: Badge,
    pub title: &'static str,
    pub code: &'static str,
    pub message: String,
    pub fix: String,
    /// The cells that it is about, if it does not stand under one.
    pub links: Vec<Link>,
}

#[derive(Clone)]
pub struct Link {
    pub badge: Option<Badge>,
    pub title: String,
    /// The id of a part of the page.
    pub target: String,
}

/// One disagreement, which a reader can open to read whole.
pub struct DisagreementCard {
    pub badge: Badge,
    pub item: String,
    /// What each side said, in a sentence.
    pub said: String,
    /// These three are as they were logged.
    pub content: Option<Box<str>>,
    pub evidence: Option<Box<str>>,
    pub human_evidence: Option<Box<str>>,
}

impl DisagreementCard {
    pub fn has_text(&self) -> bool {
        self.content.is_some() || self.evidence.is_some() || self.human_evidence.is_some()
    }

    /// One of the three texts as HTML, in which what users wrote is escaped.
    pub fn html(logged: &str) -> String {
        Content::parse(logged).to_html(Prose::AsLogged, Images::Named)
    }

    pub fn text(logged: &str) -> String {
        Content::parse(logged).to_text()
    }
}
