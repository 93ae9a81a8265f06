//! The state folder loses nothing, and is never silently started afresh.

use std::{fs, process::Stdio};

use serde_json::json;

use crate::{
    nights::{date, time},
    support::*,
};

fn project() -> Scratch {
    Scratch::project(&judged("skeptic", &truth(400)), &human(&truth(200)), "state = 'state'")
}

fn run(scratch: &Scratch, night: i64) -> Outcome {
    scratch.quis(&["run", "--as-of", &time(night, 0)])
}

/// With two nights on record, and the second accepted.
fn established() -> Scratch {
    let scratch = project();
    (0..2).for_each(|night| assert_eq!(run(&scratch, night).code, 0));
    assert_eq!(scratch.quis(&["baseline", "accept", "--reason", "first audit"]).code, 0);
    scratch
}

/// The nights on record after a run on `night`.
fn recorded_after(scratch: &Scratch, night: i64) -> Vec<String> {
    let outcome = run(scratch, night);
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    scratch.report().history.unwrap().runs.into_iter().map(|run| run.as_of).collect()
}

#[test]
fn the_same_run_makes_one_entry_and_the_same_bytes() {
    let scratch = established();
    run(&scratch, 2);
    let files = || ["state", "out"].map(|folder| files_in(&scratch.path(folder)));
    let first = files();
    scratch.quis(&["run", "--as-of", &time(2, 0), "--threads", "1"]);
    assert!(files() == first);
    scratch.quis(&["run", "--as-of", "2026-01-03T01:00:00+01:00", "--out", "elsewhere"]);
    assert_eq!(recorded_after(&scratch, 2).len(), 3);
    scratch.quis(&["run", "--as-of", &time(2, 0), "--min-kappa", "0.7"]);
    assert_eq!(recorded_after(&scratch, 2).len(), 4, "other settings make another entry");
}

#[test]
fn runs_at_once_all_leave_their_entry() {
    let scratch = project();
    let start = |night| {
        scratch
            .command(&["run", "--as-of", &time(night, 0)])
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .unwrap()
    };
    let children: Vec<_> = (0..8).map(start).collect();
    // A run that takes its turn after a later night's is BLOCKED, and is still recorded.
    children.into_iter().for_each(|mut child| assert!(matches!(child.wait().unwrap().code(), Some(0 | 3))));
    assert_eq!(recorded_after(&scratch, 8), Vec::from_iter((0..9).map(|night| time(night, 0))));
}

/// The system's limit on the size of a file stops a write part way: with a kill, or with an error as on a full disk.
#[cfg(unix)]
#[test]
fn a_run_that_is_killed_or_fails_in_the_middle_of_any_write_loses_nothing() {
    for (prelude, expected) in [("ulimit -c 0", None), ("trap '' XFSZ", Some(2))] {
        let scratch = established();
        let limited = |blocks: u32, command: &str| {
            let script = format!("{prelude}; ulimit -f {blocks}; exec \"$0\" {command}");
            let mut shell = std::process::Command::new("sh");
            shell.args(["-c", &script, env!("CARGO_BIN_EXE_quis")]).current_dir(scratch.path(""));
            shell.output().unwrap().status.code()
        };
        let history = scratch.read("state/history.jsonl");
        for blocks in 0..4 {
            assert_eq!(limited(blocks, &format!("run --as-of {} --out out-{blocks}", time(2, 0))), expected);
            assert_eq!(limited(blocks, "baseline accept --reason second"), expected);
            assert_eq!(scratch.read("state/history.jsonl"), history);
        }
        assert_eq!(recorded_after(&scratch, 20), [0, 1, 20].map(|night| time(night, 0)));
        assert_eq!(files_in(&scratch.path("state")).len(), 3, "what was left behind is cleared");
    }
}

#[test]
fn a_change_is_reported_by_the_first_run_whose_report_stands() {
    let scratch = established();
    scratch.write("gold.jsonl", lines(&human(&truth(210))));
    assert_eq!(scratch.quis(&["run", "--as-of", &time(2, 0), "--out", "quis.toml"]).code, 2);
    run(&scratch, 3);
    let changes = scratch.report().history.unwrap().since_last_run.unwrap().changes;
    assert!(changes.iter().any(|change| change.contains("gained 10")), "{changes:?}");
}

#[test]
fn a_deleted_state_folder_blocks_until_it_is_restored_or_a_baseline_is_accepted() {
    for restores in [true, false] {
        let scratch = established();
        run(&scratch, 2);
        fs::rename(scratch.path("state"), scratch.path("backup")).unwrap();
        assert_eq!(scratch.quis(&["trust", "skeptic"]).code, 3);
        assert_eq!(scratch.quis(&["run", "--evals", "absent.jsonl"]).code, 2);
        for night in [3, 4] {
            assert_eq!(run(&scratch, night).code, 3);
            assert!(finding(&scratch.report(), "baseline_missing").is_some());
        }
        if restores {
            fs::remove_dir_all(scratch.path("state")).unwrap();
            fs::rename(scratch.path("backup"), scratch.path("state")).unwrap();
        } else {
            scratch.quis(&["baseline", "accept", "--reason", "a new start"]);
        }
        assert_eq!(run(&scratch, 5).code, 0);
    }
}

#[test]
fn any_file_that_is_cut_edited_or_gone_is_an_error_and_stays_as_it_is() {
    let scratch = established();
    for (name, whole) in files_in(&scratch.path("state")) {
        let path = scratch.path("state").join(&name);
        let last_line = whole[..whole.len() - 1].iter().rposition(|&byte| byte == b'\n').unwrap_or(20);
        let mut edited = whole.clone();
        edited[whole.len() / 2] ^= 1;
        for damage in [Some(&whole[..=last_line]), Some(&edited), Some(&[]), None] {
            damage.map_or_else(|| fs::remove_file(&path), |bytes| fs::write(&path, bytes)).unwrap();
            for outcome in [run(&scratch, 5), scratch.quis(&["trust", "skeptic"]), scratch.quis(&["baseline", "show"])]
            {
                assert_eq!((outcome.code, &outcome.json["error"]["code"]), (2, &json!("damaged_state")));
                assert!(outcome.stderr.contains(name.to_str().unwrap()), "{}", outcome.stderr);
            }
            assert_eq!(fs::read(&path).ok().as_deref(), damage);
        }
        fs::write(&path, whole).unwrap();
    }
    scratch
        .write("state/history.jsonl", scratch.read("state/history.jsonl").replace("\"version\":4", "\"version\":99"));
    assert!(run(&scratch, 5).stderr.contains("Upgrade quis"));
}

/// Each fixture was written by the first release of its version. None is ever regenerated.
fn copy_of(fixture: &str) -> Scratch {
    let scratch = Scratch::new();
    for (name, bytes) in files_in(&repository().join("tests/fixtures").join(fixture)) {
        scratch.write(name.to_str().unwrap(), bytes);
    }
    scratch
}

#[test]
fn every_version_opens_and_its_baseline_still_holds() {
    for fixture in ["state-v1", "state-v2"] {
        let scratch = copy_of(fixture);
        assert_eq!(recorded_after(&scratch, 3), [0, 1, 2, 3].map(|night| time(night, 0)));
        let history = scratch.report().history.unwrap();
        assert_eq!((history.baseline.unwrap().reason, history.series[0].points.len()), ("first audit".into(), 4));
        scratch.write("gold.jsonl", scratch.read("gold.jsonl").split_once('\n').unwrap().1);
        scratch.quis(&["run", "--min-kappa", "0.1"]);
        assert_eq!(crate::nights::serious(&scratch.report()), ["policy_loosened", "gold_changed"]);
    }
}

#[test]
fn the_fingerprinted_ratings_of_earlier_versions_become_reviews() {
    for fixture in ["state-v2", "state-v3"] {
        let whole = copy_of(fixture);
        whole.quis(&["run"]);
        let (whole, scratch) = (whole.report().trust.remove(0), copy_of(fixture));
        let evals = scratch.read("evals.jsonl");
        scratch.write("evals.jsonl", evals.lines().step_by(2).collect::<Vec<_>>().join("\n"));
        for command in [&["baseline", "accept", "--reason", "again"][..], &["run"]].repeat(2) {
            scratch.quis(command);
        }
        let cell = scratch.report().trust.remove(0);
        assert!(cell.remembered > 0 && cell.confusion == whole.confusion, "{fixture}: {cell:?}");
    }
}

#[test]
fn version_4_keeps_its_reviews_its_days_and_its_alarm() {
    let scratch = copy_of("state-v4");
    scratch.quis(&["run", "--as-of", &time(6, 3)]);
    let report = scratch.report();
    let cell = &report.trust[0];
    assert_eq!((cell.changed_on.clone(), cell.n, cell.remembered), (Some(date(3)), 60, 40));
    assert!(finding(&report, "reviewer_changed").is_some());
    assert_eq!(Vec::from_iter(report.history.unwrap().months[0].days.iter().map(|day| day.ratings)), [40; 6]);
}

#[test]
fn a_baseline_with_the_rule_early_is_one_with_the_rule_nightly() {
    let scratch = copy_of("state-v2");
    let history = scratch.read("state/history.jsonl");
    let body = history.split_once('\n').unwrap().1.replace(r#"rule = \"nightly\""#, r#"rule = \"early\""#);
    assert!(body.contains("early"));
    let digest = format!("{:016x}", xxhash_rust::xxh3::xxh3_64(body.as_bytes()));
    scratch.write(
        "state/history.jsonl",
        format!("{}\n{body}", json!({"format": "quis-state", "version": 2, "digest": digest})),
    );
    assert_eq!(run(&scratch, 3).code, 0);
    assert_eq!(scratch.report().history.unwrap().since_last_run.unwrap().changes, [""; 0]);
    assert!(!scratch.read("state/history.jsonl").contains("early"));
}
