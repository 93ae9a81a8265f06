//! A PASS counts only under the policy that was agreed, and only from the run that ended last.

use std::{io::Write, process::Stdio};

use serde_json::json;

use crate::{nights::time, support::*};

fn trusted(toml: &str) -> Scratch {
    Scratch::project(&judged("j", &truth(100)), &human(&truth(100)), &format!("state = 'state'\n{toml}"))
}

fn accept(scratch: &Scratch) {
    assert_eq!(scratch.quis(&["baseline", "accept", "--reason", "first audit"]).code, 0);
}

#[test]
fn a_setting_that_is_on_no_list_is_caught_by_the_verdict_that_it_changes() {
    let evals = judged("j", &[2, 3, 8, 9, 8, 9].repeat(30));
    let scratch = Scratch::project(&evals, &human(&scores(180)), "state = 'state'\ndimensions.overall.pass_mark = 7");
    assert_eq!(scratch.quis(&["run"]).code, 1);
    accept(&scratch);
    let is_loosened = |setting| {
        scratch.quis(&["run", "--set", setting]);
        finding(&scratch.report(), "policy_loosened").is_some()
    };
    assert!(is_loosened("dimensions.overall.pass_mark=4"));
    assert!(!is_loosened("trust.min_human=500"), "a stricter rule turns FAIL into BLOCKED, and is no loosening");
}

#[test]
fn a_run_that_is_dated_back_gets_no_pass_until_a_baseline_is_accepted() {
    let scratch = trusted("");
    let run = |night| scratch.quis(&["run", "--as-of", &time(night, 0)]).code;
    assert_eq!([run(1), run(4000), run(2)], [0, 0, 3]);
    assert!(finding(&scratch.report(), "clock_set_back").is_some());
    accept(&scratch);
    assert_eq!([run(2), run(3)], [0, 0]);
}

#[test]
fn a_required_baseline_notices_a_deleted_state_folder() {
    let scratch = trusted("require_baseline = true");
    assert_eq!(scratch.quis(&["run"]).code, 3);
    accept(&scratch);
    assert_eq!(scratch.quis(&["run"]).code, 0);
    std::fs::remove_dir_all(scratch.path("state")).unwrap();
    assert_eq!(scratch.quis(&["run"]).code, 3);
    assert!(finding(&scratch.report(), "baseline_missing").is_some());
}

#[test]
fn a_killed_run_leaves_no_pass_standing() {
    let scratch = trusted("");
    assert_eq!(scratch.quis(&["run"]).code, 0);
    let mut command = scratch.command(&["run", "--evals", "-"]);
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    // This is more than a pipe holds, so the run has begun to read once it is written.
    child.stdin.as_mut().unwrap().write_all(lines(&judged("j", &truth(20_000))).as_bytes()).unwrap();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(scratch.report().verdict, quis::Verdict::Blocked);
    assert!(!scratch.read("out/metrics.prom").contains("quis_verdict{verdict=\"PASS\"} 1"));
}

#[test]
fn a_loop_that_settles_under_the_target_fails_and_names_an_untrusted_reviewer() {
    let loops = [review_loop("low", &[2.0; 3]), review_loop("high", &[9.0; 3])].concat();
    let scratch = Scratch::project(&with(loops, json!({"reviewer": "j"})), &[], "convergence.target = 6");
    let [low, high] = ["low", "high"].map(|item| scratch.quis(&["converge", "--item", item]));
    assert_eq!([low.code, high.code], [1, 0]);
    assert!(high.json["reason"].as_str().unwrap().contains("not trusted"));
}

#[test]
fn a_narrowed_scale_is_a_loosening_even_where_a_challenge_withholds_the_pass() {
    let (evals, gold) = (judged("j", &["a", "b", "a"].repeat(60)), human(&["a", "b", "c"].repeat(60)));
    let scratch = Scratch::project(&evals, &gold, "state = 'state'\ndimensions.overall.labels = ['a', 'b', 'c']");
    assert_eq!(scratch.quis(&["run"]).code, 3);
    accept(&scratch);
    scratch.quis(&["run", "--set", "dimensions.overall.labels=['a', 'b']"]);
    assert!(finding(&scratch.report(), "policy_loosened").is_some());
}

#[test]
fn a_loop_s_target_is_the_pass_mark_and_settling_is_not_called_a_pass() {
    for (score, scale, code) in [(1.0, "range = [1, 10]", 1), (1.0, "", 1), (6.0, "", 1), (8.0, "", 0)] {
        let toml = format!("[dimensions.overall]\npass_mark = 7\n{scale}");
        let outcome = Scratch::project(&review_loop("x", &[score; 3]), &[], &toml).quis(&["converge"]);
        assert_eq!(outcome.code, code, "{score} {scale}");
        assert_eq!(outcome.stderr.contains("\nsettled "), code == 0);
        assert!(!outcome.stderr.contains("PASS"), "{}", outcome.stderr);
    }
}
