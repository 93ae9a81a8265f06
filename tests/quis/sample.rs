//! The sample, its story and its committed report.

#[path = "../../examples/sample/story.rs"]
mod story;

use std::path::{Path, PathBuf};

use quis::{
    Verdict,
    report::{DriftStatus, LoopState},
};

use crate::support::{Scratch, files_in, finding, repository};

#[test]
fn the_sample_is_what_its_generator_makes() {
    for (name, text) in story::files() {
        let committed = std::fs::read_to_string(repository().join("data").join(name)).unwrap();
        assert!(committed == text, "data/{name} is out of date: cargo run --example sample");
    }
}

#[test]
fn the_demo_tells_its_story_and_exits_zero() {
    let scratch = Scratch::new();
    assert_eq!(scratch.quis(&["demo", "--out", "out"]).code, 0);
    let report = scratch.report();
    let verdict = |name| report.trust.iter().find(|cell| cell.cell.reviewer == name).unwrap().verdict;
    assert_eq!(["skeptic", "speedy", "newcomer"].map(verdict), [Verdict::Pass, Verdict::Fail, Verdict::Blocked]);
    assert_eq!(report.drift[0].status, DriftStatus::Drifted);
    let states: Vec<_> = report.convergence.windows.iter().map(|window| window.state).collect();
    assert_eq!(states, [LoopState::Exhausted, LoopState::Open, LoopState::Converged]);
    assert!(finding(&report, "rubber_stamp").is_some() && finding(&report, "machine_in_gold").is_some());
}

/// Figures at full precision may differ in the last digit between machines, so the rounded files are compared.
#[test]
fn the_committed_report_is_current() {
    let scratch = Scratch::new();
    scratch.quis(&["demo", "--out", "out"]);
    let rounded = |folder: &Path| -> Vec<(PathBuf, Vec<u8>)> {
        let is_rounded = |path: &PathBuf| {
            path.extension()
                .is_some_and(|kind| kind == "svg" || (cfg!(feature = "columnar") && (kind == "md" || kind == "html")))
        };
        files_in(folder).into_iter().filter(|(path, _)| is_rounded(path)).collect()
    };
    let fresh = rounded(&scratch.path("out"));
    assert!(!fresh.is_empty());
    assert!(
        fresh == rounded(&repository().join("reports/sample")),
        "reports/sample is out of date: cargo run -- demo --out reports/sample"
    );
}
