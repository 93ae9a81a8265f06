//! `quis init`.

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
