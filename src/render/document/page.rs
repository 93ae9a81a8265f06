//! One document: a verdict, its reason, the next step, and sections.

use super::{Badge, PageBlock, Section, findings, table::PARAGRAPH};
use crate::{
    render::{plots::Plot, text},
    report::{Finding, Severity},
};

pub struct Page {
    /// The question that the verdict answers.
    pub question: String,
    pub verdict: Badge,
    /// The verdict in a few words, if the question has a plain answer.
    pub answer: &'static str,
    /// It is empty if a section says it already.
    pub reason: String,
    pub next_step: String,
    pub as_of: Option<String>,
    pub sections: Vec<Section>,
}

impl Page {
    pub fn new(verdict: Badge, reason: &str, next_step: &str, sections: Vec<Section>) -> Self {
        let [reason, next_step] = [reason, next_step].map(|words| text::clip(words, PARAGRAPH));
        Self { question: String::new(), verdict, answer: "", reason, next_step, as_of: None, sections }
    }

    /// The answer to one question: its section, and the findings that block it.
    pub fn of_answer(verdict: Badge, reason: &str, findings: &[Finding], section: Option<Section>) -> Self {
        let blockers = findings.iter().filter(|finding| finding.severity == Severity::Blocker);
        let mut page =
            Self::new(verdict, reason, "", section.into_iter().chain([findings::section(blockers)]).collect());
        // Where there is one comparison or one rule, its explanation is the answer's reason.
        for collapsible in page.sections.iter_mut().flat_map(|section| &mut section.collapsibles) {
            collapsible.blocks.retain(|block| !matches!(block, PageBlock::Text(words) if *words == page.reason));
        }
        page.sections.iter_mut().for_each(|section| section.title = "");
        page
    }

    /// Passes each piece of advice through `complete`, which adds the user's own arguments to the commands in it.
    pub fn with_commands(mut self, complete: &dyn Fn(&str) -> String) -> Self {
        let blocks = self.sections.iter_mut().flat_map(|section| {
            section.blocks.iter_mut().chain(section.collapsibles.iter_mut().flat_map(|it| &mut it.blocks))
        });
        for advice in blocks.flat_map(PageBlock::advice).chain([&mut self.reason, &mut self.next_step]) {
            *advice = complete(advice);
        }
        self
    }

    pub fn plots(&self) -> impl Iterator<Item = &Plot> {
        let blocks = self
            .sections
            .iter()
            .flat_map(|it| it.blocks.iter().chain(it.collapsibles.iter().flat_map(|it| &it.blocks)));
        blocks.flat_map(|block| if let PageBlock::Plots(plots) = block { plots.as_slice() } else { &[] })
    }
}
