//! The sample, its story and its committed report.

#[path = "../../examples/sample/afternoon.rs"]
mod afternoon;
#[path = "../../examples/sample/story.rs"]
mod story;

use std::path::Path;

use quis::{
    Verdict,
    report::{ComparisonOutcome, DriftStatus, LoopState},
};

use crate::support::{Scratch, files_in, finding, repository};

#[test]
fn the_sample_is_what_its_generator_makes() {
    for (name, text) in story::files().into_iter().chain(afternoon::files()) {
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

#[test]
fn the_sample_shows_each_decision() {
    let scratch = Scratch::new();
    scratch.quis(&["demo", "--out", "out"]);
    let report = scratch.report();
    assert_eq!(report.compare.pairs[0].outcome, ComparisonOutcome::Worse);
    assert!(report.compare.ranking.iter().any(|ranked| ranked.cost.is_some()));
    let by_speedy = report.estimates.iter().filter(|it| it.cell.reviewer == "speedy");
    assert_eq!(by_speedy.filter(|it| it.estimate.interval().unwrap().high < it.raw).count(), 4);
    assert!(report.route.iter().all(|route| route.verdict == Verdict::Pass) && report.route[0].automated < 0.8);
    assert_eq!(Vec::from_iter(report.agree.iter().map(|it| it.verdict)), [Verdict::Pass; 2]);
}

#[test]
fn the_committed_report_is_current() {
    let scratch = Scratch::new();
    scratch.quis(&["demo", "--out", "out"]);
    let [made, committed] = [scratch.path("out"), repository().join("reports/sample")].map(|folder| {
        // Full-precision figures may differ in their last digit between systems, and the pages name the tables.
        let kinds: &[_] = if cfg!(feature = "columnar") { &["svg", "md", "html"] } else { &["svg"] };
        let is_compared = |path: &Path| kinds.iter().any(|kind| path.extension() == Some(kind.as_ref()));
        Vec::from_iter(files_in(&folder).into_iter().filter(|(path, _)| is_compared(path)))
    });
    assert!(
        made.len() > 5 && made == committed,
        "reports/sample is out of date: cargo run -- demo --out reports/sample"
    );
}
