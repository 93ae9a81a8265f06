//! What needs attention. On the report's page each finding stands under what it is about.

use super::{
    Badge, PageBlock, PageData, Section,
    block::{FindingCard, Link},
    cells,
    table::PARAGRAPH,
};
use crate::{
    render::{order, text},
    report::{Code, Finding},
};

const MOST_LINKED_CELLS: usize = 6;

pub(super) fn card(finding: &Finding) -> FindingCard {
    FindingCard {
        badge: Badge::severity(finding.severity),
        title: finding.code.meaning(),
        code: finding.code.name(),
        message: text::clip(&finding.message, PARAGRAPH),
        fix: text::clip(&finding.fix, PARAGRAPH),
        links: Vec::new(),
    }
}

/// The findings in one list.
pub fn section<'a>(findings: impl IntoIterator<Item = &'a Finding>) -> Section {
    Section::new("findings", "Findings", [PageBlock::findings(findings.into_iter().map(card).collect())])
}

/// Puts a finding about one cell in that cell's fold, and any other in the section that has its evidence. The first
/// section links to them all, and each cell to those that it shares with others.
pub(super) fn place(sections: &mut [Section], data: &PageData) {
    let mut index = Vec::new();
    // Each goes in ahead of the one before, so the worst ends up first.
    for finding in data.report.findings.iter().rev() {
        let link = || Link {
            badge: Some(Badge::severity(finding.severity)),
            title: finding.code.meaning().into(),
            target: finding.code.name().into(),
        };
        let to_cell = |cell: &_| {
            Some(Link { badge: None, target: cells::anchor(data, cell)?, title: text::clip(&format!("{cell}"), 100) })
        };
        let cells: Vec<Link> = finding.cells.iter().filter_map(to_cell).collect();
        let folds = sections.iter_mut().flat_map(|section| &mut section.collapsibles);
        let mut folds = Vec::from_iter(folds.filter(|fold| cells.iter().any(|cell| cell.target == fold.id)));
        if let ([fold], [_]) = (&mut folds[..], &finding.cells[..]) {
            fold.blocks.insert(0, PageBlock::Findings(vec![card(finding)]));
        } else {
            folds.into_iter().for_each(|fold| add_link(&mut fold.blocks, link()));
            let place = |id| sections.iter().position(|section| section.id == id);
            let place = place(section_of(finding.code)).or(place("cells")).unwrap_or(0);
            let card = FindingCard { links: order::head(&cells, MOST_LINKED_CELLS).to_vec(), ..card(finding) };
            sections[place].blocks.insert(0, PageBlock::Findings(vec![card]));
        }
        add_link(&mut index, link());
    }
    sections[0].blocks.extend(index);
}

/// Adds to the list of links among the blocks, or starts one.
fn add_link(blocks: &mut Vec<PageBlock>, link: Link) {
    match blocks.iter_mut().find_map(|block| if let PageBlock::Links(links) = block { Some(links) } else { None }) {
        Some(links) => links.insert(0, link),
        None => blocks.insert(0, PageBlock::Links(vec![link])),
    }
}

/// The id of the section that shows what a finding rests on.
fn section_of(code: Code) -> &'static str {
    use Code::*;
    match code {
        MalformedInput | MalformedRows | FieldNeverPresent | NoRatings | ProseRatings | AmbiguousField
        | UnreadableField | ErroredReviews | SelfReview | OffScale | WrongKind | HumanInEvals | NoOverlap
        | ScaleAssumed | RatingsReplaced | PassedOver | UnusedSetting | VersionUndeclared | FailureAsRating => "inputs",
        GoldSourceUnknown | MachineInGold | SuspectGold | GoldTypo | GoldUnused | ContentChanged | QueueStarved
        | QueueMismatch | QueueStalled => "gold",
        StaleInput | ReviewerVanished | PolicyLoosened | GoldChanged | BaselineRegression | RubricEdited
        | ModelChanged => "history",
        RubricDrift | RatingsUnstable | VersionsIncomparable | VersionOrderAssumed => "drift",
        HumansDisagree | PositionBias | LengthBias | SelfPreference | Overconfident | WeakSlice => "audits",
        RubricUnclear => "agreement",
        NeverConverges | BelowTarget | Converged => "loops",
        _ => "cells",
    }
}
