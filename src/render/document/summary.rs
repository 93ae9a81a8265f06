//! A run in half a screen. Each thing is said once, and the report has the rest.

use std::collections::BTreeSet;

use super::{Badge, Collapsible, Page, PageBlock, Section, findings, overview};
use crate::{
    render::{order, words},
    report::{Code, Finding, Reason, Report, Severity, Trust, Verdict},
    words::{list_of, sentences},
};

/// Up to this many reviewers in use each get the reason for their verdict.
const MOST_EXPLAINED: usize = 4;
const MOST_MAJOR_FINDINGS: usize = 3;
const MOST_CHANGES: usize = 3;

/// The findings that only say in other words what the table's counts show.
const IN_THE_COUNTS: [Code; 5] =
    [Code::RubberStamp, Code::Lenient, Code::Harsh, Code::RubricDrift, Code::RatingsUnstable];

impl Page {
    pub fn summary(report: &Report) -> Self {
        let is_few = report.trust.iter().filter(|cell| cell.current).count() <= MOST_EXPLAINED;
        let is_explained = |cell: &Trust| cell.current && is_few;
        let words = |cell: &Trust| match is_explained(cell) {
            true => sentences([&since_last_version(report, cell), &cell.why]),
            false => String::new(),
        };
        let is_said = |finding: &&Finding| {
            let says_it =
                |cell: &Trust| is_explained(cell) && cell.reasons.first() == Some(&Reason::Withheld(finding.code));
            finding.severity != Severity::Blocker && report.trust.iter().any(says_it)
        };
        let findings = Vec::from_iter(report.findings.iter().filter(|finding| !is_said(finding)));
        let sections = vec![overview::lines(&report.trust, words), news(report), worst_of(&findings, report)];
        let reason = match report.blocker() {
            Some(_) if report.verdict == Verdict::Blocked => "No verdict can be given.".into(),
            _ if report.rests_on_one_cell() => String::new(),
            _ => reason(report),
        };
        Self::new(Badge::verdict(report.verdict), &reason, &report.next_step, sections)
    }
}

/// The run's reason, to stand beside a table that names every reviewer.
pub(super) fn reason(report: &Report) -> String {
    if !report.rests_on_cells() {
        return report.reason.clone();
    }
    let outcomes =
        [(Verdict::Pass, "met the bar"), (Verdict::Fail, "fell short"), (Verdict::Blocked, "cannot be decided yet")];
    let counted = outcomes.into_iter().filter_map(|(verdict, outcome)| {
        let cells = report.gated().filter(|cell| cell.verdict == verdict).count();
        (cells > 0).then(|| format!("{} {outcome}", words::count(cells)))
    });
    let mut counted = Vec::from_iter(counted);
    let last = counted.pop().unwrap_or_default();
    let (cells, reviewers) =
        (report.gated().count(), BTreeSet::from_iter(report.gated().map(|cell| &cell.cell.reviewer)).len());
    let subject = match cells == reviewers {
        true => words::counted(cells, "reviewer"),
        false => format!("{} of a reviewer and a dimension", words::counted(cells, "pairing")),
    };
    let others = if counted.is_empty() { String::new() } else { counted.join(", ") + " and " };
    format!("Of {subject}, {others}{last}.")
}

/// What the cell fixed and broke, beside the version before it.
fn since_last_version(report: &Report, cell: &Trust) -> String {
    let name = cell.cell.versioned();
    let pair = report.compare.pairs.iter().find(|it| it.b == name && it.dimension == cell.cell.dimension && it.n > 0);
    pair.map_or(String::new(), |pair| {
        format!(
            "Since {}, it fixed {} and broke {}.",
            pair.a,
            words::counted(pair.fixed, "item"),
            words::count(pair.broken)
        )
    })
}

/// The other sections, where they have something to say.
fn news(report: &Report) -> Section {
    let loops = (report.convergence.loops > 0)
        .then(|| Collapsible::line(Badge::plain("Loops"), &words::loops(&report.convergence), []));
    let history = report.history.as_ref().map(|history| {
        let changes = history.since_last_run.iter().flat_map(|since| order::head(&since.changes, MOST_CHANGES));
        Collapsible::line(Badge::plain("History"), &words::since_last_run(history), [PageBlock::list(changes)])
    });
    Section::of_lines(loops.into_iter().chain(history))
}

/// Every blocker and the first few major findings, and the codes of the rest. No fix repeats the run's next step.
fn worst_of(findings: &[&Finding], Report { next_step, trust, .. }: &Report) -> Section {
    let is_in_the_table = |finding: &Finding| {
        IN_THE_COUNTS.contains(&finding.code)
            && trust.iter().all(|cell| cell.n > 0 || !finding.cells.contains(&cell.cell))
    };
    let mut major = 0;
    let (shown, rest): (Vec<&Finding>, Vec<_>) = findings.iter().copied().partition(|finding| {
        let is_major = finding.severity == Severity::Major && !is_in_the_table(finding);
        major += usize::from(is_major);
        finding.severity == Severity::Blocker || (is_major && major <= MOST_MAJOR_FINDINGS)
    });
    let mut cards = Vec::from_iter(shown.iter().map(|finding| findings::card(finding)));
    cards.iter_mut().filter(|card| next_step.contains(&card.fix)).for_each(|card| card.fix.clear());
    let codes = list_of(usize::MAX, rest.iter().map(|finding| finding.code));
    let noun = if shown.is_empty() { "finding" } else { "more finding" };
    let rest = PageBlock::note(format!("The report has {}: {codes}.", words::counted(rest.len(), noun)))
        .filter(|_| !rest.is_empty());
    Section::new("findings", "Findings", [PageBlock::findings(cards), rest])
}
