//! Exit codes, JSON on every path, and the report folder.

use std::process::Stdio;

use serde_json::json;

use crate::support::*;

fn passing() -> Scratch {
    Scratch::project(&judged("bot", &truth(100)), &human(&truth(100)), "")
}

#[test]
fn each_command_answers_with_its_exit_code() {
    let under =
        |version: &str, labels: &[&'static str]| with(judged("good", labels), json!({"rubric_version": version}));
    let loops = with(
        [
            review_loop("quiet", &[7.0; 3]),
            review_loop("young", &[3.0, 7.0]),
            review_loop("spins", &[3.0, 8.0].repeat(4)),
        ]
        .concat(),
        json!({"dimension": "style"}),
    );
    let evals = [
        under("v1", &flipped(&truth(200), 1)),
        under("v2", &truth(200)),
        under("v3", &truth(200)),
        judged("bad", &["pass"; 200]),
        loops,
    ]
    .concat();
    let scratch = Scratch::project(&evals, &human(&truth(200)), "");
    for (arguments, code, section) in [
        ("run", 1, "report"),
        ("run --advisory", 0, "report"),
        ("run --set trust.retired=bad", 3, "report"),
        ("run --set trust.retired=bad --set dimensions.style.gate=false", 0, "report"),
        ("trust GOOD", 0, "trust"),
        ("trust bad", 1, "trust"),
        ("trust nobody", 3, "trust"),
        ("trust good --min-human 500", 3, "trust"),
        ("trust good --set trust.required=absent", 3, "trust"),
        ("drift", 1, "drift"),
        ("drift --from v2 --to v3", 0, "drift"),
        ("drift --from v2 --to v9", 3, "drift"),
        ("converge", 1, "convergence"),
        ("converge --item quiet", 0, "convergence"),
        ("converge --item young", 3, "convergence"),
        ("converge --item nothing", 3, "convergence"),
        ("queue", 3, "queue"),
    ] {
        let outcome = scratch.quis(&arguments.split(' ').collect::<Vec<_>>());
        assert!(outcome.code == code && !outcome.json[section].is_null(), "{arguments}: {outcome:?}");
    }
    assert!(scratch.quis(&["trust", "nobody"]).json["reason"].as_str().unwrap().contains("bad, good, judge"));
    assert_eq!(passing().quis(&["queue"]).code, 0);
}

#[test]
fn a_run_that_cannot_finish_is_exit_two_and_withdraws_the_last_pass() {
    for (arguments, code) in [
        ("run --nope", "usage"),
        ("run --evals gone.jsonl", "unreadable_input"),
        ("run --min-kappa 7", "settings"),
        ("run --set trust.min_kapa=1", "settings"),
        ("run --config gone.toml --out=out", "unreadable_input"),
        ("run --gold evals.jsonl --assume-human", "usage"),
    ] {
        let scratch = passing();
        scratch.write("out/notes.txt", "mine");
        assert_eq!(scratch.quis(&["run"]).code, 0);
        let outcome = scratch.quis(&arguments.split(' ').collect::<Vec<_>>());
        assert_eq!((outcome.code, &outcome.json["error"]["code"]), (2, &json!(code)), "{arguments}");
        assert_eq!(
            (scratch.report().verdict, &*scratch.read("out/notes.txt")),
            (quis::Verdict::Blocked, "mine"),
            "{arguments}"
        );
        assert!(!scratch.read("out/report.md").contains("# PASS"));
    }
}

#[test]
fn a_fault_in_the_settings_names_the_file_and_line_and_still_withdraws() {
    let scratch = passing();
    scratch.quis(&["run"]);
    scratch.write("quis.toml", scratch.read("quis.toml") + "[trust\n");
    let error = &scratch.quis(&["run"]).json["error"];
    assert_eq!((&error["file"], &error["line"]), (&json!("quis.toml"), &json!(4)));
    assert!(scratch.report().error.is_some());
}

#[test]
fn a_failed_write_leaves_no_pass() {
    let scratch = passing();
    scratch.quis(&["run"]);
    std::fs::create_dir(scratch.path("out/.report.html.quis-draft")).unwrap();
    let outcome = scratch.quis(&["run"]);
    assert_eq!((outcome.code, &outcome.json["error"]["code"]), (2, &json!("write_failed")));
    assert!(!scratch.path("out/report.json").exists() && !scratch.path("out/report.html").exists());
}

#[test]
fn only_its_own_files_are_replaced_or_removed() {
    let scratch = Scratch::project(&review_loop("x", &[7.0; 3]), &[], "");
    scratch.write("out/plots/mine.svg", "mine");
    scratch.quis(&["run"]);
    let before = files_in(&scratch.path("out"));
    scratch.write("evals.jsonl", "");
    scratch.quis(&["run"]);
    let after = files_in(&scratch.path("out"));
    assert!(after.len() < before.len() && scratch.read("out/plots/mine.svg") == "mine");

    scratch.write("other/report.md", "mine");
    assert_eq!((scratch.quis(&["run", "--out", "other"]).code, &*scratch.read("other/report.md")), (2, "mine"));
}

#[test]
fn the_folder_is_the_same_bytes_at_any_thread_count() {
    let rated = |reviewer: usize| {
        with(
            judged(&format!("r{}", reviewer % 4), &flipped(&truth(3000), reviewer + 3)),
            json!({"rubric_version": reviewer / 4}),
        )
    };
    let scratch = Scratch::project(&(0..8).flat_map(rated).collect::<Vec<_>>(), &human(&truth(500)), "");
    let [one, many] = ["1", "5"].map(|threads| {
        scratch.quis(&["run", "--threads", threads]);
        files_in(&scratch.path("out"))
    });
    assert!(one == many);
}

#[test]
fn a_closed_pipe_does_not_change_the_exit_code() {
    let scratch = Scratch::project(&judged("stamp", &["pass"; 100]), &human(&truth(100)), "");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    assert_eq!(
        scratch.command(&["run"]).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code(),
        Some(1)
    );
}

#[cfg(unix)]
#[test]
fn an_interrupt_answers_in_json_and_leaves_no_pass_or_partial_file() {
    use std::io::Write;
    let scratch = passing();
    scratch.quis(&["run"]);
    let mut child = scratch
        .command(&["run", "--evals", "-"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    // More than a pipe holds, so once this returns quis is reading, and its handler is in place.
    let mut input = child.stdin.take().unwrap();
    input.write_all(lines(&judged("bot", &truth(20_000))).as_bytes()).unwrap();
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let outcome = Outcome::from(child.wait_with_output().unwrap());
    assert_eq!(
        (outcome.code, &outcome.json["error"]["code"], scratch.report().verdict),
        (130, &json!("interrupted"), quis::Verdict::Blocked)
    );
    assert!(files_in(&scratch.path("out")).keys().all(|path| !path.to_string_lossy().contains("draft")));
}

#[test]
fn a_log_gets_no_progress_bar_or_colour() {
    assert!(!passing().quis(&["run"]).stderr.contains(['\u{1b}', '\r']));
}

#[test]
fn paths_in_the_settings_are_relative_to_their_file() {
    let (project, elsewhere) = (passing(), Scratch::new());
    assert_eq!(elsewhere.quis(&["run", "--config", project.path("quis.toml").to_str().unwrap()]).code, 0);
    assert_eq!(project.report().verdict, quis::Verdict::Pass);
}

#[test]
fn one_file_can_hold_both_sides_and_items_can_name_the_author() {
    let scratch = Scratch::new();
    scratch.write("all.jsonl", lines(&[judged("bot", &truth(100)), human(&truth(100))].concat()));
    scratch.write("items.jsonl", lines(&[json!({"item": "i0", "author": "BOT"})]));
    assert_eq!(scratch.quis(&["run", "--ratings", "all.jsonl", "--items", "items.jsonl", "--out", "out"]).code, 0);
    let report = scratch.report();
    assert_eq!(
        (report.inputs.iter().map(|input| input.counted).collect::<Vec<_>>(), report.gold.machine),
        (vec![99, 100, 1], 0)
    );
}

#[test]
fn completions_and_the_man_page_know_the_commands_and_flags() {
    for arguments in [&["completions", "bash"][..], &["completions", "zsh"], &["completions", "fish"], &["man"]] {
        let text =
            String::from_utf8(Scratch::new().command(arguments).output().unwrap().stdout).unwrap().replace("\\-", "-");
        assert!(text.contains("converge") && text.contains("min-kappa"), "{arguments:?}");
    }
}

#[test]
fn real_reports_and_settings_fit_their_schemas() {
    let scratch = Scratch::project(&[], &[], "");
    let validator = |of| jsonschema::validator_for(&scratch.quis(&["schema", of]).json).unwrap();
    let (report, settings) = (validator("report"), validator("settings"));
    let sample = repository().join("data/quis.toml");
    for arguments in [
        &["run"][..],
        &["run", "--nope"],
        &["run", "--config", sample.to_str().unwrap(), "--out", "out", "--state", "state"],
    ] {
        scratch.quis(arguments);
        let mut written: serde_json::Value = serde_json::from_str(&scratch.read("out/report.json")).unwrap();
        report.validate(&written).unwrap();
        written["verdict"] = json!("FINE");
        assert!(!report.is_valid(&written));
    }
    settings.validate(&toml::from_str(&std::fs::read_to_string(sample).unwrap()).unwrap()).unwrap();
    assert!(
        settings.is_valid(&json!({"fields": {"item": "a", "gold": {"label": "b"}}}))
            && !settings.is_valid(&json!({"trust": {"min_kapa": 1}}))
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_answer_that_cannot_be_printed_is_exit_two() {
    let full_disk = std::fs::File::options().write(true).open("/dev/full").unwrap();
    let output = passing().command(&["drift", "--advisory"]).stdout(full_disk).output().unwrap();
    assert_eq!(output.status.code(), Some(2));
    assert!(String::from_utf8_lossy(&output.stderr).contains("standard output: cannot write"));
}
