use unicode_width::UnicodeWidthStr;

use super::{HOSTILE, fixture, is_inert};
use crate::{
    render::terminal::{self, Style},
    report::{Code, Estimates, Finding, Report},
};

pub const PLAIN: Style = Style { colour: false, width: 80 };

fn every_view(report: &Report, style: Style) -> String {
    [
        terminal::summary(report, style),
        terminal::trust(&report.trust, 0.6, style),
        terminal::drift(&report.drift, style),
        terminal::convergence(&report.convergence, style),
        terminal::queue(&report.queue, style),
        terminal::decisions::compare(&report.compare, style),
        terminal::decisions::estimates(
            &Estimates { estimates: report.estimates.clone(), differences: Vec::new() },
            style,
        ),
        terminal::decisions::agree(&report.agree, style),
        terminal::findings(&report.findings.iter().collect::<Vec<_>>(), style),
    ]
    .concat()
}

#[test]
fn a_cell_shows_its_bounds_against_the_threshold_and_then_its_meaning() {
    let report = fixture::report("j", 3);
    let shown = terminal::trust(&report.trust[2..], 0.6, PLAIN);
    let lines: Vec<_> = shown.lines().skip(1).collect();
    assert_eq!(
        lines,
        ["BLOCKED  j2 · j · j  kappa 0.65 [0.53 ┄┄┄┄┄━┿●━┄┄ 0.78]", "         j matches people on 80 of 100 items."]
    );
}

#[test]
fn many_cells_do_not_flood_the_screen() {
    let summary = terminal::summary(&fixture::report("judge", 48), PLAIN);
    assert!(summary.lines().count() <= 30, "{summary}");
    assert!(summary.contains("… and 38 more: 12 FAIL, 13 BLOCKED, 13 PASS"), "{summary}");
    assert!(summary.ends_with("FAIL     judge does not agree with people.\nNext     judge needs a look.\n"));
}

#[test]
fn no_blocker_is_cut_from_the_summary() {
    let blocker = |number| Finding::new(Code::MalformedInput, format!("File {number} is broken."), "Mend it.");
    let report = Report { findings: (1..=6).map(blocker).collect(), ..Report::default() };
    assert!(terminal::summary(&report, PLAIN).contains("File 6 is broken."));
}

#[test]
fn no_line_is_wider_than_the_terminal() {
    let report = fixture::report(&"評価者".repeat(30), 3);
    for width in [40, 60, 69, 80, 120] {
        for line in every_view(&report, Style { width, ..PLAIN }).lines() {
            assert!(line.width() <= width, "{width}: {line}");
        }
    }
}

#[test]
fn users_text_cannot_drive_the_terminal_and_colour_is_asked_for() {
    let report = fixture::report(HOSTILE, 3);
    assert!(is_inert(&every_view(&report, PLAIN)));
    assert!(is_inert(&terminal::decisions::routes(&report.route, PLAIN)));
    let coloured = every_view(&report, Style { colour: true, ..PLAIN });
    assert!(coloured.contains("\x1b[1m\x1b[31mFAIL\x1b[0m") && !coloured.contains("\x1b[2J"));
}
