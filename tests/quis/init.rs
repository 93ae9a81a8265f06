//! `quis init`.

use quis::Settings;
use serde_json::json;

use crate::support::*;

#[test]
fn its_settings_take_nested_logs_to_a_verdict() {
    let scratch = Scratch::new();
    let nested = |row: &serde_json::Value| json!({"meta": {"task_id": row["item"], "judge": "bot\n[evil]"}, "result": {"pass": row["label"]}});
    scratch.write("log.jsonl", lines(&judged("bot", &truth(60)).iter().map(nested).collect::<Vec<_>>()));
    scratch.write("labels.jsonl", lines(&human(&truth(60))));
    scratch.write("facts.jsonl", lines(&[json!({"item": "i0", "content": "a diff"})]));
    let outcome = scratch.quis(&["init", "log.jsonl", "labels.jsonl", "facts.jsonl"]);
    assert_eq!([0, 1, 2].map(|file| outcome.json["files"][file]["role"].as_str().unwrap()), ["evals", "gold", "items"]);
    assert!(outcome.stderr.contains("meta.task_id") && outcome.stderr.contains("sources: human"), "{}", outcome.stderr);
    assert_eq!(scratch.quis(&["run"]).code, 0);
}

#[test]
fn it_never_vouches_for_a_source() {
    let scratch = Scratch::new();
    scratch.write("evals.jsonl", lines(&judged("bot", &truth(60))));
    scratch.write(
        "human-gold.jsonl",
        lines(&[rows(&truth(60), json!({})), rows(&truth(60), json!({"source": "expert"}))].concat()),
    );
    scratch.quis(&["init", "evals.jsonl", "human-gold.jsonl"]);
    assert!(scratch.read("quis.toml").contains("expert"));
    assert_eq!(
        (scratch.quis(&["run", "--out", "out"]).code, scratch.report().gold.rows, scratch.report().gold.human),
        (3, 120, 0)
    );
}

#[test]
fn it_overwrites_only_when_asked() {
    let scratch = Scratch::project(&judged("bot", &truth(6)), &[], "# mine");
    assert_eq!(scratch.quis(&["init", "evals.jsonl"]).code, 2);
    assert!(scratch.read("quis.toml").contains("# mine"));
    assert_eq!(scratch.quis(&["init", "evals.jsonl", "--force"]).code, 0);
    assert!(!scratch.read("quis.toml").contains("# mine"));
}

#[test]
fn it_offers_the_columns_of_a_wide_table() {
    let scratch = Scratch::new();
    scratch.write("sheet.csv", "id,first pass,llm\n1,pass,fail\n");
    scratch.quis(&["init", "sheet.csv"]);
    let written = scratch.read("quis.toml");
    assert!(
        written.contains("ratings = [\"sheet.csv\"]") && written.contains("[\"first pass\", \"llm\"]"),
        "{written}"
    );
}

#[test]
fn it_asks_for_coverage_and_holds_labels_out_once_there_are_several_versions() {
    let under = |version| with(judged("bot", &truth(60)), json!({"rubric_version": version}));
    for (evals, holdout) in [(under("v1"), 0.0), ([under("v1"), under("v2")].concat(), 0.5)] {
        let scratch = Scratch::project(&evals, &human(&truth(60)), "");
        scratch.quis(&["init", "evals.jsonl", "gold.jsonl", "--force"]);
        let trust = Settings::from_toml(&scratch.read("quis.toml")).unwrap().trust;
        assert_eq!((trust.min_coverage, trust.holdout), (0.9, holdout));
    }
}

#[test]
fn the_stricter_settings_are_comments_that_work_once_they_are_switched_on() {
    let scratch = Scratch::project(&judged("bot", &truth(60)), &human(&truth(60)), "");
    scratch.quis(&["init", "evals.jsonl", "gold.jsonl", "--force"]);
    let stricter = |text: &str| {
        let settings = Settings::from_toml(text).unwrap();
        [settings.require_baseline, settings.trust.max_label_age.is_some(), settings.convergence.target.is_some()]
    };
    let written = scratch.read("quis.toml");
    let switched_on =
        ["require_baseline", "max_shift", "max_label_age", "target"].iter().fold(written.clone(), |text, key| {
            assert!(text.contains(&format!("# {key} = ")), "{key}");
            text.replace(&format!("# {key} = "), &format!("{key} = "))
        });
    assert_eq!((stricter(&written), stricter(&switched_on)), ([false; 3], [true; 3]));
}
