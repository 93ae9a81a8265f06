use unicode_width::UnicodeWidthStr;

use super::{HOSTILE, fixture, is_inert};
use crate::{
    render::{
        document::{Badge, Page, Shown},
        terminal::{self, Style},
    },
    report::{CellDisagreement, Code, Disagreements, Estimates, Finding, Report, Verdict},
};

const PLAIN: Style = Style { colour: false, width: 80 };

fn summary(report: &Report) -> String {
    terminal::page(&Page::summary(report), PLAIN)
}

fn every_view(report: &Report, style: Style) -> String {
    let of_cell = |disagreement| CellDisagreement { cell: report.trust[0].cell.clone(), disagreement };
    let disagreements = report.trust[0].disagreements.iter().cloned().map(of_cell).collect();
    let sections: [&dyn Shown; 8] = [
        &report.trust,
        &Disagreements { disagreements, ..Disagreements::default() },
        &report.drift,
        &report.convergence,
        &report.compare,
        &Estimates { estimates: report.estimates.clone(), differences: Vec::new() },
        &report.agree,
        &report.route,
    ];
    let answer =
        |shown: &dyn Shown| Page::of_answer(Badge::verdict(report.verdict), &report.reason, &[], shown.section());
    sections.map(answer).iter().chain([&Page::summary(report)]).map(|page| terminal::page(page, style)).collect()
}

#[test]
fn many_cells_do_not_flood_the_screen_and_each_verdict_is_among_those_shown() {
    let summary = summary(&fixture::report("judge", 48));
    assert!(summary.lines().count() <= 30, "{summary}");
    assert!(
        ["\nPASS ", "\nBLOCKED ", "\nFAIL ", "Showing 14 of 48"].iter().all(|it| summary.contains(it)),
        "{summary}"
    );
    assert!(summary.ends_with("yet.\nNext     judge needs a look.\n"), "{summary}");
}

#[test]
fn no_blocker_is_cut_from_the_summary() {
    let blocker = |number| Finding::new(Code::MalformedInput, format!("File {number} is broken."), "Mend it.");
    let report = Report { findings: (1..=6).map(blocker).collect(), ..Report::default() };
    assert!(summary(&report).contains("File 6 is broken."));
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    let mut report = fixture::report(&"評価者".repeat(30), 3);
    // The lines that pin a rule are to be copied, and are never wrapped.
    report.route.iter_mut().for_each(|route| route.pinned = true);
    for width in [40, 60, 69, 80, 120] {
        for line in every_view(&report, Style { width, ..PLAIN }).lines() {
            assert!(line.width() <= width, "{width}: {line}");
        }
    }
}

#[test]
fn a_command_is_never_wrapped() {
    let command = "quis disagreements --reviewer 'a judge with a long name' --dimension helpfulness";
    for advice in ["Read them: `COMMAND`. Then label more.", "Run `COMMAND`, and label more.", "Read them: COMMAND"] {
        let page = Page::new(Badge::verdict(Verdict::Fail), "", &advice.replace("COMMAND", command), Vec::new());
        for width in 40..=120 {
            let shown = terminal::page(&page, Style { width, ..PLAIN });
            assert!(shown.contains(command) && shown.contains("more.") == advice.contains("more."), "{shown}");
        }
    }
}

#[test]
fn users_text_cannot_drive_the_terminal_and_colour_is_asked_for() {
    let report = fixture::report(HOSTILE, 3);
    assert!(is_inert(&every_view(&report, PLAIN)));
    let coloured = every_view(&report, Style { colour: true, ..PLAIN });
    assert!(coloured.contains("\x1b[1m\x1b[31mFAIL\x1b[0m") && !coloured.contains("\x1b[2J"));
}
