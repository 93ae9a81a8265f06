//! What needs attention.

use super::{
    Badge, PageBlock, PageData, Section,
    block::{FindingCard, PARAGRAPH},
};
use crate::{
    render::{order, text, words},
    report::Finding,
};

const MOST_FINDINGS: usize = 60;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let notice = |finding: &Finding| FindingCard {
        badge: Badge::severity(finding.severity),
        title: finding.code.meaning(),
        code: finding.code.name(),
        message: text::clip(&finding.message, PARAGRAPH),
        fix: text::clip(&finding.fix, PARAGRAPH),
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
