//! The report as people read it: what is said, in what order, and where it is cut.
//! The HTML and Markdown pages both render this one text.

mod agreement;
mod audits;
mod badge;
mod block;
mod cells;
mod compare;
mod data;
mod disagreements;
mod drift;
mod estimates;
mod findings;
mod glossary;
mod history;
mod loops;
mod people;
mod reviewers;
mod route;
mod sources;
mod table;

use rayon::prelude::*;

pub use badge::Badge;
pub use block::{Collapsible, PageBlock, Section};
use data::PageData;
pub use table::{PageTable, TableCell};

use super::{order, plots::Plot, text, words};
use crate::report::{Report, Verdict};

/// The sections in the order of the page. One with nothing to say gives `None`.
const SECTIONS: [fn(&PageData) -> Option<Section>; 15] = [
    findings::section,
    reviewers::section,
    history::section,
    cells::section,
    compare::section,
    drift::section,
    route::section,
    estimates::section,
    agreement::section,
    people::section,
    loops::section,
    audits::section,
    sources::gold,
    sources::inputs,
    glossary::section,
];

pub struct Page {
    pub verdict: Badge,
    /// The verdict as an answer to the page's question.
    pub answer: &'static str,
    pub reason: String,
    pub next_step: String,
    pub as_of: Option<String>,
    /// The cells behind the verdict: each verdict, and how many have it, in words.
    pub tally: Vec<(Badge, String)>,
    pub sections: Vec<Section>,
}

impl Page {
    pub const QUESTION: &str = "Can the AI reviewers be trusted?";

    pub fn of(report: &Report) -> Self {
        let subject = PageData { report, cells: order::cells(&report.trust) };
        let tally = words::tally(report.trust.iter().filter(|cell| cell.gated));
        let gated: usize = tally.iter().map(|(_, cells)| cells).sum();
        let share = |(verdict, cells)| {
            let meaning = match verdict {
                Verdict::Pass => "met the bar",
                Verdict::Fail => "fell short",
                Verdict::Blocked => "undecided",
            };
            (
                Badge::verdict(verdict),
                format!("{} of {} {meaning}", words::count(cells), words::counted(gated, "check")),
            )
        };
        let trusted = tally.iter().find(|(verdict, _)| *verdict == Verdict::Pass).map_or(0, |(_, cells)| *cells);
        let is_mixed = (1..gated).contains(&trusted) && report.blocker().is_none();
        let mut sections: Vec<_> = SECTIONS.par_iter().filter_map(|section| section(&subject)).collect();
        findings::link(&mut sections, &report.findings);
        Self {
            verdict: Badge::verdict(report.verdict),
            answer: match report.verdict {
                Verdict::Pass => "Yes: they agree with people.",
                Verdict::Fail if is_mixed => "Some can, but not all.",
                Verdict::Blocked if is_mixed => "Some can. For the rest, we cannot tell yet.",
                Verdict::Fail => "Not as things stand.",
                Verdict::Blocked => "We cannot tell yet.",
            },
            reason: text::clip(&report.reason, block::PARAGRAPH),
            next_step: text::clip(&report.next_step, block::PARAGRAPH),
            as_of: report.as_of.as_deref().map(words::moment),
            tally: tally.into_iter().filter(|(_, cells)| *cells > 0).map(share).collect(),
            sections,
        }
    }

    /// Every plot on the page.
    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        let blocks = self
            .sections
            .iter()
            .flat_map(|it| it.blocks.iter().chain(it.collapsibles.iter().flat_map(|it| &it.blocks)));
        blocks.flat_map(|block| if let PageBlock::Plots(plots) = block { plots.as_slice() } else { &[] })
    }
}
