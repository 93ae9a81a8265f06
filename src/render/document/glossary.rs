//! The page's terms, for a reader who has none of them.

use super::{PageBlock, PageData, Section};
use crate::render::words;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let policy = &report.policy;
    let rule = format!(
        "A reviewer has to clear its bar on at least {} with human labels, and to answer {} of its items. {}",
        words::counted(policy.min_human, "item"),
        words::percent(policy.min_answered),
        policy.rule_note,
    );
    let terms = [
        (
            "Check",
            "A row of the first table: one reviewer, on one dimension, under one version of its prompt or rubric.",
        ),
        ("Verdict", "PASS: assessed, and good. FAIL: assessed, and not good. BLOCKED: cannot be assessed yet."),
        (
            "Kappa",
            "Agreement beyond chance. If people pass 90% of items, a reviewer that passes them all gives the same \
             rating 90% of the time, and its kappa is 0.",
        ),
        ("Range", "Where the true figure plausibly lies. More human labels make it narrower."),
        (
            "Only shown",
            "Older versions, retired reviewers and dimensions that the settings leave out do not decide the verdict.",
        ),
        (
            "Challenge",
            "A search for one way in which good figures can mislead, such as a reviewer that was run again until it \
             agreed. A PASS has to survive every challenge.",
        ),
        (&format!("Rule: {}", words::code(policy.rule)), &rule),
    ];
    let terms = PageBlock::facts(terms.iter().map(|&(term, meaning)| (term, Some(meaning.into()))));
    Some(Section::new("terms", "How to read this", [terms]))
}
