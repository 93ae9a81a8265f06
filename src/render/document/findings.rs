//! What needs attention.

use super::{
    Badge, PageBlock, PageData, Section,
    block::{FindingCard, PARAGRAPH},
};
use crate::{
    render::{order, text, words},
    report::{Code, Finding},
};

const MOST_FINDINGS: usize = 60;
const MOST_LINKED_CHECKS: usize = 3;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let notice = |finding: &Finding| FindingCard {
        badge: Badge::severity(finding.severity),
        title: finding.code.meaning(),
        code: finding.code.name(),
        message: text::clip(&finding.message, PARAGRAPH),
        fix: text::clip(&finding.fix, PARAGRAPH),
        links: Vec::new(),
    };
    let list = if report.findings.is_empty() {
        let rows: u64 = report.inputs.iter().map(|input| input.rows).sum();
        PageBlock::text(format!("None, in {} read.", words::counted(rows, "row")))
    } else {
        Some(PageBlock::Findings(order::head(&report.findings, MOST_FINDINGS).iter().map(notice).collect()))
    };
    let cut = PageBlock::cut(MOST_FINDINGS, report.findings.len(), "findings, worst first", "report.json");
    Some(Section::new("findings", "Findings", [list, cut]))
}

/// Links each finding to the section with its evidence, and to the checks that its message names.
pub(super) fn link(sections: &mut [Section], findings: &[Finding]) {
    let links_of = |finding: &Finding| {
        let own = sections.iter().filter(|section| section.id == section_of(finding.code));
        let checks = sections.iter().filter(|section| section.id == "cells").flat_map(|section| &section.collapsibles);
        let named = checks.filter(|check| names(&finding.message, &check.title)).take(MOST_LINKED_CHECKS);
        let own = own.map(|section| (section.id.to_owned(), section.title.to_owned()));
        Vec::from_iter(named.map(|check| (check.id.clone(), check.title.clone())).chain(own))
    };
    let links: Vec<_> = order::head(findings, MOST_FINDINGS).iter().map(links_of).collect();
    if let Some(PageBlock::Findings(cards)) = sections.first_mut().and_then(|section| section.blocks.first_mut()) {
        cards.iter_mut().zip(links).for_each(|(card, links)| card.links = links);
    }
}

/// Whether the message has the name, and not as a part of a longer one.
fn names(message: &str, name: &str) -> bool {
    let continues = |letter: char| letter.is_alphanumeric() || "-_/".contains(letter);
    message.match_indices(name).any(|(at, _)| {
        let after = &message[at + name.len()..];
        !message[..at].ends_with(continues) && !after.starts_with(continues) && !after.starts_with(" · ")
    })
}

/// The id of the section that shows what a finding rests on.
fn section_of(code: Code) -> &'static str {
    use Code::*;
    match code {
        MalformedInput | MalformedRows | FieldNeverPresent | NoRatings | ProseRatings | AmbiguousField
        | UnreadableField | ErroredReviews | SelfReview | OffScale | WrongKind | HumanInEvals | NoOverlap
        | ScaleAssumed | RatingsReplaced => "inputs",
        GoldSourceUnknown | MachineInGold | SuspectGold | GoldTypo | GoldUnused | ContentChanged | QueueStarved
        | QueueMismatch | QueueStalled => "gold",
        StaleInput | ReviewerVanished | PolicyLoosened | GoldChanged | BaselineRegression | RubricEdited
        | ModelChanged => "history",
        RubricDrift | RatingsUnstable | VersionsIncomparable | VersionOrderAssumed => "drift",
        HumansDisagree | PositionBias | LengthBias | SelfPreference | Overconfident | WeakSlice => "audits",
        RubricUnclear => "agreement",
        NeverConverges | BelowTarget | Converged => "loops",
        _ => "reviewers",
    }
}
