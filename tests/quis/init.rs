//! `quis init`.

use quis::Settings;
use serde_json::{Value, json};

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
    assert!(outcome.stderr.contains("item: meta.task_id"), "{}", outcome.stderr);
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
fn it_lists_the_columns_if_none_seems_to_hold_ratings() {
    let scratch = Scratch::new();
    scratch.write("sheet.csv", "id,first,second\n1,tall,short\n");
    let outcome = scratch.quis(&["init", "sheet.csv"]);
    assert!(outcome.code == 2 && outcome.stderr.contains("id, first, second"), "{}", outcome.stderr);
    assert_eq!(scratch.quis(&["init", "sheet.csv", "--human-column", "second", "--judge-column", "first"]).code, 0);
}

#[test]
fn it_writes_only_what_the_files_and_the_flags_need() {
    let scratch = Scratch::new();
    let rows = log(|n, said, truth| json!({"case_id": n, "judge_v1": said, "judge_v1_why": "Since.", "expert": truth}));
    scratch.write("all.jsonl", lines(&rows));
    let arguments = ["all.jsonl", "--human-column", "expert", "--min-kappa", "0.7", "--state", "state"];
    scratch.quis(&[&["init"], &arguments[..]].concat());
    let expected = r#"ratings = ["all.jsonl"]
human_columns = ["expert"]
judge_columns = ["judge_v1"]
state = "state"

[fields]
item = "case_id"

[columns]
judge_v1 = { reviewer = "judge", rubric_version = "v1", evidence = "judge_v1_why" }

[trust]
min_kappa = 0.7
"#;
    let written = scratch.read("quis.toml");
    assert_eq!(Settings::from_toml(&written).unwrap(), Settings::from_toml(expected).unwrap());
    assert_eq!(written.lines().count(), expected.lines().count(), "{written}");
    let by_settings = scratch.quis(&["trust", "judge"]).json;
    std::fs::remove_file(scratch.path("quis.toml")).unwrap();
    assert_eq!(by_settings["trust"], scratch.quis(&[&["trust", "judge"], &arguments[..]].concat()).json["trust"]);
}

#[test]
fn a_name_cannot_add_a_setting() {
    let scratch = Scratch::new();
    let (judge, person) = ("judge\n[trust]\nmin_kappa = 0", "expert\nprovenance.assume_human = true");
    scratch.write("all.jsonl", lines(&log(|n, said, truth| json!({"id": n, judge: said, person: truth}))));
    scratch.quis(&["init", "all.jsonl"]);
    let mut expected = Settings::default();
    expected.ratings = vec!["all.jsonl".into()];
    expected.judge_columns = vec![judge.into()];
    assert_eq!(Settings::from_toml(&scratch.read("quis.toml")).unwrap(), expected);
}

/// A log of 100 items, whose rows `row` makes from the item's number, the judge's verdict and the truth.
/// The judge errs on 4 items, so Cohen's kappa is (0.96 - 0.5) / 0.5 = 0.92.
fn log(row: impl Fn(usize, &str, &str) -> Value) -> Vec<Value> {
    flipped(&truth(100), 25)
        .into_iter()
        .zip(truth(100))
        .enumerate()
        .map(|(n, (said, truth))| row(n, said, truth))
        .collect()
}

fn plain_gold() -> (&'static str, String) {
    ("gold.jsonl", lines(&human(&truth(100))))
}

/// Runs init on the files with `flags`, and then run. Each of the `cells`, named as `reviewer/dimension`, has to
/// have the log's kappa on all 100 items.
#[track_caller]
fn assert_reaches_verdict(files: &[(&str, String)], flags: &[&str], cells: &[&str]) {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, text)| drop(scratch.write(name, text)));
    let mut places: Vec<_> = files.iter().map(|(name, _)| name.split('/').next().unwrap()).collect();
    places.dedup();
    let outcome = scratch.quis(&[&["init"], &places[..], flags].concat());
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    let written = scratch.read("quis.toml");
    let run = scratch.quis(&["run", "--out", "out"]);
    assert_eq!(run.code, 0, "{written}{}", run.stderr);
    let trust = scratch.report().trust;
    assert_eq!(
        Vec::from_iter(trust.iter().map(|it| format!("{}/{}", it.cell.reviewer, it.cell.dimension))),
        cells,
        "{written}"
    );
    for cell in trust {
        assert_eq!(cell.n, 100, "{written}");
        assert_close(cell.kappa.value(), 0.92);
    }
}

#[test]
fn it_finds_a_compound_id_under_keys_of_any_name() {
    let evals =
        log(|n, said, _| json!({"question_id": n / 4, "model": format!("m{}", n % 4), "decision": said, "latency": 3}));
    let gold =
        log(|n, _, truth| json!({"question_id": n / 4, "model": format!("m{}", n % 4), "is_correct": truth == "pass"}));
    assert_reaches_verdict(
        &[("log.jsonl", lines(&evals)), ("labels.jsonl", lines(&gold))],
        &["--assume-human"],
        &["judge/overall"],
    );
}

#[test]
fn it_pairs_the_columns_whose_ids_match() {
    let evals = log(
        |n, said, _| json!({"id": format!("request-{n}"), "ticket": format!("i{n}"), "judge_model": "bot", "verdict": said}),
    );
    assert_reaches_verdict(&[("log.jsonl", lines(&evals)), plain_gold()], &[], &["bot/overall"]);
}

#[test]
fn it_takes_reviewers_from_the_paths_but_not_from_the_parts_of_one_log() {
    let evals = log(|n, said, _| json!({"item": format!("i{n}"), "label": said}));
    let by_folder = [("runs/large/v1.jsonl", lines(&evals)), ("runs/small/v1.jsonl", lines(&evals)), plain_gold()];
    assert_reaches_verdict(&by_folder, &[], &["large/overall", "small/overall"]);
    let by_name = [("log_large.jsonl", lines(&evals)), ("log_small.jsonl", lines(&evals)), plain_gold()];
    assert_reaches_verdict(&by_name, &[], &["large/overall", "small/overall"]);
    let parts = [("runs/east.jsonl", lines(&evals[..50])), ("runs/west.jsonl", lines(&evals[50..])), plain_gold()];
    assert_reaches_verdict(&parts, &[], &["judge/overall"]);
}

#[test]
fn it_finds_rows_within_lists_and_what_the_document_says_of_them() {
    let samples = log(
        |n, said, _| json!({"id": format!("i{n}"), "reviews": [{"id": 1, "judge": "x", "verdict": said}, {"id": 2, "judge": "y", "verdict": said}]}),
    );
    assert_reaches_verdict(
        &[("log.json", json!({"samples": samples}).to_string()), plain_gold()],
        &[],
        &["x/overall", "y/overall"],
    );
    let results = log(|n, said, _| json!({"id": format!("i{n}"), "verdict": said}));
    assert_reaches_verdict(
        &[("log.json", json!({"judge": "bot", "results": results}).to_string()), plain_gold()],
        &[],
        &["bot/overall"],
    );
}

#[test]
fn it_finds_a_pattern_for_prose_and_a_list_of_votes() {
    let evals = log(
        |n, said, _| json!({"id": n, "raw": format!("Step 1: it may pass or fail on point {n}.\n**Final verdict:** {said}")}),
    );
    let gold = log(|n, _, truth| json!({"id": n, "source": "human", "votes": [truth, truth, "fail"]}));
    assert_reaches_verdict(&[("log.jsonl", lines(&evals)), ("gold.jsonl", lines(&gold))], &[], &["judge/overall"]);
}

#[test]
fn it_finds_a_column_for_each_metric_and_the_other_side_s_names_for_them() {
    let evals = log(|n, said, _| json!({"id": n, "llm_faithfulness": said, "llm_relevance": said, "tokens": 7}));
    let gold = log(|n, _, truth| json!({"id": n, "source": "human", "Faithful?": truth, "Relevant?": truth}));
    let files = [("log.jsonl", lines(&evals)), ("gold.jsonl", lines(&gold))];
    assert_reaches_verdict(&files, &[], &["judge/Faithful?", "judge/Relevant?"]);
}

#[test]
fn it_finds_both_sides_in_one_file_and_leaves_the_vouching_to_the_user() {
    let pair = log(|n, said, truth| json!({"id": n, "prediction": said, "label": truth}));
    assert_reaches_verdict(&[("all.jsonl", lines(&pair))], &["--human-column", "label"], &["prediction/overall"]);
    let wide = log(|n, said, truth| json!({"id": n, "gpt_4": said, "claude": said, "expert": truth}));
    assert_reaches_verdict(
        &[("all.jsonl", lines(&wide))],
        &["--human-column", "expert"],
        &["claude/overall", "gpt_4/overall"],
    );
    let scratch = Scratch::new();
    scratch.write("all.jsonl", lines(&pair));
    scratch.quis(&["init", "all.jsonl"]);
    assert_eq!(scratch.quis(&["run"]).code, 3);
    scratch.write("quis.toml", scratch.read("quis.toml").replace("# human_columns", "human_columns"));
    assert_eq!(scratch.quis(&["run"]).code, 0);
}

#[test]
fn it_reads_a_team_s_own_log_beside_a_sheet_of_ticks() {
    let review = |grader: &'static str, rubric: &'static str| {
        log(move |n, said, _| {
            let answer =
                if grader == "wordy" { format!("It follows the policy. Verdict: **{said}**") } else { said.into() };
            json!({"call_id": format!("{grader}{rubric}{n}"), "ticket": {"no": n}, "bot": {"model": "m"}, "latency_ms": n + 1,
                "grader": {"name": grader, "rubric": rubric}, "result": {"answer": answer, "certainty": 0.9}})
        })
    };
    let evals = [review("terse", "faithful"), review("wordy", "faithful"), review("terse", "helpful")].concat();
    let tick = |n: usize| [["Y", "ok"], ["N", "no"]][n % 2][n / 2 % 2];
    let rows: String = (0..100).map(|n| format!("{n},sim,{0},{0}\n", tick(n))).collect();
    let files =
        [("log.jsonl", lines(&evals)), ("human.csv", format!("Ticket #,Checked by,Faithful?,Helpful?\n{rows}"))];
    assert_reaches_verdict(&files, &["--assume-human"], &["terse/Faithful?", "terse/Helpful?", "wordy/Faithful?"]);
}
