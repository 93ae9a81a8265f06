//! What people read: what is said, in what order, and where it is cut.
//!
//! HTML, Markdown, a notebook and the terminal all draw this one document. A question's command shows its section as
//! [`Shown`] gives it, and the report's page adds a lead and plots to the same section.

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
pub mod findings;
mod glossary;
mod history;
mod loops;
mod overview;
mod page;
mod people;
mod route;
mod sources;
mod summary;
mod table;

use rayon::prelude::*;

pub use badge::Badge;
pub use block::{Collapsible, DisagreementCard, PageBlock, Section, Shown};
use data::PageData;
pub use page::Page;
pub use table::{PARAGRAPH, PageTable, TableCell};

use super::{order, plots, words};
use crate::report::{Report, Verdict};

/// The sections in the order of the page. One with nothing to say gives `None`.
const SECTIONS: &[fn(&PageData) -> Option<Section>] = &[
    overview::section,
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

impl Page {
    /// The whole report. Its first section is the table of every reviewer.
    pub fn of(report: &Report) -> Self {
        let cells = order::cells(&report.trust);
        let data = PageData { report, shown: order::in_turns(&cells, cells::MOST_CELLS), cells };
        let mut sections: Vec<_> = SECTIONS.par_iter().filter_map(|section| section(&data)).collect();
        findings::place(&mut sections, &data);
        let is_mixed = report.blocker().is_none() && report.gated().any(|cell| cell.verdict == Verdict::Pass);
        let is_one = report.gated().count() == 1;
        let reason = match report.gated().next() {
            Some(only) if report.rests_on_one_cell() => crate::words::sentences([&only.conduct(), &only.why]),
            _ => summary::reason(report),
        };
        Self {
            question: format!("Can the AI reviewer{} be trusted?", if is_one { "" } else { "s" }),
            answer: match report.verdict {
                Verdict::Pass if is_one => "Yes: it agrees with people.",
                Verdict::Pass => "Yes: they agree with people.",
                Verdict::Fail if is_mixed && report.rests_on_cells() => "Some can, but not all.",
                Verdict::Blocked if is_mixed => "Some can. For the rest, we cannot tell yet.",
                Verdict::Fail => "Not as things stand.",
                Verdict::Blocked => "We cannot tell yet.",
            },
            as_of: report.as_of.as_deref().map(words::moment),
            ..Self::new(Badge::verdict(report.verdict), &reason, &report.next_step, sections)
        }
    }

    /// The same for a notebook, which shows only a few sections. The first has the plot, and the last has every finding.
    pub fn for_notebook(report: &Report) -> Self {
        let mut page = Self::of(report);
        let plots = plots::comparison::kappa(&order::in_turns(&order::cells(&report.trust), cells::MOST_PLOTTED));
        page.sections[0].blocks.extend(PageBlock::plots(plots));
        page.sections.push(findings::section(&report.findings));
        page
    }
}
