//! What people read on standard error.

mod cells;
pub mod decisions;
mod screen;

pub use self::screen::Style;
use self::screen::{MOST_LISTED, Screen, Tone};
use super::{order, text, words};
use crate::report::{Convergence, Drift, Finding, Queue, Report, Severity, Trust, Verdict};

/// Users' text with its control and bidirectional characters made visible.
pub fn plain(text: &str) -> String {
    text::visible(text).into()
}

/// The verdicts, the top findings and the next step. The run's verdict is last, where the eye ends up.
pub fn summary(report: &Report, style: Style) -> String {
    const MOST_CELLS: usize = 10;
    const MOST_EXPLAINED: usize = 3;
    const MOST_FINDINGS: usize = 3;

    let mut screen = Screen::new(style);
    cells::list(&mut screen, &order::cells(&report.trust), report.policy.min_kappa, MOST_CELLS, MOST_EXPLAINED);
    screen.gap();
    if !report.drift.is_empty() {
        let statuses = order::grouped(order::comparisons(&report.drift), |drift| words::code(drift.status));
        let statuses: Vec<_> =
            statuses.iter().map(|all| format!("{} {}", all.len(), words::code(all[0].status))).collect();
        let comparisons = words::counted(report.drift.len(), "comparison");
        screen.entry("Drift", Tone::Strong, &format!("{comparisons} of rubric versions: {}.", statuses.join(", ")));
    }
    let worth_routing =
        report.route.iter().filter(|route| route.verdict == Verdict::Pass && report.verdict != Verdict::Pass);
    let shares = worth_routing.map(|route| format!("{} of {}", words::percent(route.automated), route.dimension));
    let shares: Vec<_> = shares.collect();
    if !shares.is_empty() && report.blocker().is_none() {
        let shares = crate::words::list_of(2, shares);
        screen.entry("Route", Tone::Strong, &format!("`quis route` can automate {shares}."));
    }
    if report.convergence.loops > 0 {
        screen.entry("Loops", Tone::Strong, &words::loops(&report.convergence));
        screen.detail(&words::early_stop(&report.convergence));
    }
    screen.entry("Queue", Tone::Strong, &words::queue(&report.queue));
    if let Some(history) = &report.history {
        screen.entry("History", Tone::Strong, &words::since_last_run(history));
        for change in history.since_last_run.iter().flat_map(|since| order::head(&since.changes, MOST_FINDINGS)) {
            screen.detail(change);
        }
    }
    if let Some(note) = words::NO_TABLES {
        screen.entry("Tables", Tone::Strong, note);
    }
    screen.gap();
    list_findings(&mut screen, &report.findings.iter().collect::<Vec<_>>(), MOST_FINDINGS);
    screen.gap();
    screen.entry(&report.verdict.to_string(), Tone::Of(report.verdict), &report.reason);
    if !report.next_step.is_empty() {
        screen.entry("Next", Tone::Strong, &report.next_step);
    }
    screen.finish()
}

pub fn trust(cells: &[Trust], min_kappa: f64, style: Style) -> String {
    let mut screen = Screen::new(style);
    cells::list(&mut screen, &order::cells(cells), min_kappa, MOST_LISTED, MOST_LISTED);
    screen.finish()
}

pub fn drift(comparisons: &[Drift], style: Style) -> String {
    let mut screen = Screen::new(style).with_margin("incomparable".len());
    for drift in order::head(&order::comparisons(comparisons), MOST_LISTED) {
        let shift = drift.shift.value().map(|_| format!(": shift {}", words::estimate(&drift.shift, words::signed)));
        let line = words::comparison(drift) + &shift.unwrap_or_default();
        screen.entry(&words::code(drift.status), Tone::Of(drift.status.verdict()), &line);
        screen.detail(&drift.explanation);
    }
    screen.more(comparisons.len(), MOST_LISTED, "");
    screen.finish()
}

pub fn convergence(section: &Convergence, style: Style) -> String {
    let mut screen = Screen::new(style).with_margin("exhausted".len());
    for window in order::head(&section.windows, MOST_LISTED) {
        let rubric = words::rubric(&window.dimension, &window.rubric_version);
        let line = format!("{} · {rubric}: {}", window.item, words::latest_scores(window));
        let (word, verdict) = words::loop_outcome(window);
        screen.entry(word, Tone::Of(verdict), &line);
    }
    screen.more(section.windows.len(), MOST_LISTED, "");
    screen.entry("Loops", Tone::Strong, &words::loops(section));
    screen.detail(&words::early_stop(section));
    screen.finish()
}

pub fn queue(section: &Queue, style: Style) -> String {
    let mut screen = Screen::new(style);
    screen.entry("Queue", Tone::Of(section.state.verdict()), &words::queue(section));
    screen.finish() + &queue_items(section, style)
}

pub fn queue_items(section: &Queue, style: Style) -> String {
    let mut screen = Screen::new(style);
    let items = section.items.as_deref().unwrap_or_default();
    for item in order::head(items, MOST_LISTED) {
        screen.detail(&format!("{} · {}", item.item, item.dimension));
    }
    screen.more(items.len(), MOST_LISTED, "");
    screen.finish()
}

/// For each: a word in the margin, the verdict whose colour it takes, a line, and a quieter one.
pub fn entries(entries: impl Iterator<Item = (&'static str, Verdict, String, String)>, style: Style) -> String {
    let mut screen = Screen::new(style);
    for (word, verdict, line, detail) in entries {
        screen.entry(word, Tone::Of(verdict), &line);
        screen.detail(&detail);
    }
    screen.finish()
}

pub fn findings(findings: &[&Finding], style: Style) -> String {
    let mut screen = Screen::new(style);
    list_findings(&mut screen, findings, MOST_LISTED);
    screen.finish()
}

/// Blockers are always shown, since each stands between the user and a verdict.
fn list_findings(screen: &mut Screen, findings: &[&Finding], most: usize) {
    let blockers = findings.iter().filter(|finding| finding.severity == Severity::Blocker).count();
    let most = most.max(blockers.min(MOST_LISTED));
    for finding in order::head(findings, most) {
        let line = format!("{} [{}]", text::clip(&finding.message, 600), finding.code);
        screen.entry(&words::code(finding.severity), Tone::Severity(finding.severity), &line);
        screen.detail(&finding.fix);
    }
    let rest = order::grouped(findings.iter().skip(most), |finding| finding.code);
    let codes: Vec<_> = rest.iter().map(|findings| findings[0].code.name()).collect();
    screen.more(findings.len(), most, &codes.join(", "));
}
