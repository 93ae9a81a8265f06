//! quis replaces only what it wrote and nobody has changed since, and never an input.

use std::{
    fs,
    time::{Duration, SystemTime},
};

use quis::Verdict;
use serde_json::json;

use crate::support::*;

fn project() -> Scratch {
    let evals = with(judged("bot", &truth(120)), json!({"content": "Some work"}));
    Scratch::project(&evals, &human(&truth(100)), "state = 'state'")
}

fn append(scratch: &Scratch, name: &str, text: &str) {
    scratch.write(name, scratch.read(name) + text);
}

/// Each command ends in the flag that names its output.
const WRITERS: [&str; 13] = [
    "route --csv",
    "disagreements --csv",
    "disagreements --jsonl",
    "compare --out",
    "queue --csv",
    "init evals.jsonl gold.jsonl --config",
    "init evals.jsonl gold.jsonl --force --config",
    "run --out",
    "demo --out",
    "run --out elsewhere --state",
    "draw open --state",
    "serve --as ana --port 0 --to labels.jsonl --links",
    // These links are refused too, so that no server is left waiting if the labels' file is not.
    "serve --as ana --port 0 --links state --to",
];

#[test]
fn no_flag_that_names_an_output_harms_a_user_s_file() {
    let scratch = project();
    for command in ["run --out kept", "queue --csv filled.csv", "queue --csv misfilled.csv", "route --csv routes.csv"] {
        scratch.quis(&Vec::from_iter(command.split(' ')));
    }
    scratch.write("filled.csv", scratch.read("filled.csv").replacen("\"\"", "\"pass\"", 1));
    scratch.write("misfilled.csv", scratch.read("misfilled.csv").replacen("Some work", "pass", 1));
    append(&scratch, "routes.csv", "i0,overall,fail,\n");
    scratch.write("notes.csv", "item,thought\ni0,hm\n");
    scratch.write("pyproject.toml", "[project]\nname = 'mine'\n");
    scratch.write("sheet.xlsx", b"PK\x03\x04\xff");
    let files = "evals.jsonl gold.jsonl filled.csv misfilled.csv routes.csv notes.csv pyproject.toml sheet.xlsx \
                 state/history.jsonl kept/report.md kept/.quis-files quis.toml";
    for file in files.split_whitespace() {
        // Replacing a settings file is what --force is for, and adding to the gold is what --to is for.
        let is_meant = |writer: &str| match file {
            "quis.toml" => writer.contains("--force"),
            "gold.jsonl" => writer.ends_with("--to"),
            _ => false,
        };
        for writer in WRITERS.iter().filter(|writer| !is_meant(writer)) {
            let before = fs::read(scratch.path(file)).unwrap();
            let outcome = scratch.quis(&Vec::from_iter(writer.split(' ').chain([file])));
            assert!(outcome.code == 2 && outcome.stderr.contains(file), "{writer} {file}: {}", outcome.stderr);
            assert!(fs::read(scratch.path(file)).unwrap() == before, "{writer} {file}");
        }
    }
}

#[test]
fn a_folder_with_another_tool_s_file_of_the_same_name_is_left_alone() {
    let scratch = project();
    for name in ["report.json", "report.md", "junit.xml", "plots/kappa.svg"] {
        scratch.write(&format!("theirs/{name}"), r#"{"schema_version": 2, "verdict": "PASS"}"#);
        let before = files_in(&scratch.path("theirs"));
        for command in ["run", "demo"] {
            assert_eq!(scratch.quis(&[command, "--out", "theirs"]).code, 2, "{name}");
            assert!(files_in(&scratch.path("theirs")) == before, "{name}");
        }
        fs::remove_dir_all(scratch.path("theirs")).unwrap();
    }
}

#[test]
fn its_own_files_are_replaced_whatever_their_line_ends() {
    let scratch = project();
    for labels in [100, 5] {
        scratch.write("gold.jsonl", lines(&human(&truth(labels))));
        assert_ne!(scratch.quis(&["route", "--csv", "out/routes.csv"]).code, 2);
        assert_ne!(scratch.quis(&["run"]).code, 2);
        assert_eq!(scratch.read("out/routes.csv").contains("pass"), labels == 100);
        for name in ["out/routes.csv", "out/report.md", "out/report.json", "out/.quis-files"] {
            scratch.write(name, scratch.read(name).replace('\n', "\r\n"));
        }
    }
    assert!(!scratch.path("out/report.json.edited-1").exists());
}

#[test]
fn an_edited_file_of_the_report_is_kept_and_its_pass_does_not_stand() {
    let scratch = project();
    scratch.quis(&["run"]);
    ["out/report.md", "out/metrics.prom"].iter().for_each(|name| append(&scratch, name, "# mine"));
    for _ in 0..2 {
        let outcome = scratch.quis(&["run"]);
        assert!(outcome.code == 2 && outcome.stderr.contains("report.md: it has been changed"), "{}", outcome.stderr);
        assert_eq!(scratch.report().verdict, Verdict::Blocked);
    }
    assert!(!scratch.read("out/metrics.prom").contains("quis_verdict{verdict=\"PASS\"} 1"));
    assert!(["out/report.md", "out/metrics.prom.edited-1"].iter().all(|name| scratch.read(name).ends_with("# mine")));
    fs::rename(scratch.path("out/report.md"), scratch.path("mine.md")).unwrap();
    assert_eq!(scratch.quis(&["run"]).code, 0);
}

/// The fixture was written by 0.2.0, and is never regenerated.
fn with_released_report() -> Scratch {
    let scratch = project();
    for (name, bytes) in files_in(&repository().join("tests/fixtures/report-v1/out")) {
        scratch.write(&format!("out/{}", name.display()), bytes);
    }
    scratch
}

#[test]
fn a_report_without_digests_is_adopted_even_without_its_manifest() {
    for has_manifest in [true, false] {
        let scratch = with_released_report();
        if !has_manifest {
            fs::remove_file(scratch.path("out/.quis-files")).unwrap();
        }
        assert_eq!(scratch.quis(&["run"]).code, 0);
        assert_eq!(scratch.report().trust[0].n, 100);
    }
}

#[test]
fn adoption_spares_an_input_and_a_file_that_was_edited_later() {
    let scratch = with_released_report();
    let labels = "item,label,source\ni110,pass,human\n";
    append(&scratch, "out/.quis-files", "tables/disagreements.csv\n");
    scratch.write("out/tables/disagreements.csv", labels);
    scratch.quis(&["run", "--nope"]);
    scratch.quis(&["run", "--gold", "gold.jsonl", "out/tables/disagreements.csv"]);
    assert_eq!(scratch.read("out/tables/disagreements.csv"), labels);

    let scratch = with_released_report();
    let edited = fs::File::create(scratch.path("out/report.md")).unwrap();
    std::io::Write::write_all(&mut &edited, b"mine").unwrap();
    edited.set_modified(SystemTime::now() + Duration::from_secs(3600)).unwrap();
    assert_eq!((scratch.quis(&["run"]).code, &*scratch.read("out/report.md")), (2, "mine"));
}

#[test]
fn the_routes_are_never_ratings_even_when_copied_and_filled_in() {
    let scratch = project();
    scratch.write("logs/evals.jsonl", scratch.read("evals.jsonl"));
    scratch.quis(&["route", "--csv", "logs/routes.csv"]);
    let edited = scratch.read("logs/routes.csv").replacen("pass", "fail", 1);
    scratch.write("logs/copy.csv", &edited);
    assert_eq!(scratch.quis(&["run", "--evals", "logs"]).code, 0);
    assert_eq!(scratch.report().inputs.len(), 2);
    for (flag, output) in
        [("--evals", "logs/routes.csv"), ("--gold", "logs/copy.csv"), ("--gold", "state/history.jsonl")]
    {
        assert!(scratch.quis(&["run", flag, output]).stderr.contains("an output of quis"), "{output}");
    }
    scratch.write("saved.tsv", edited.replace(',', "\t"));
    scratch.quis(&["run", "--assume-human", "--gold", "gold.jsonl", "saved.tsv"]);
    assert_eq!(scratch.report().gold.human, 100);
}
