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
    scratch.write("sheet.csv", "id,first,second\n1,tall,short\n");
    scratch.quis(&["init", "sheet.csv"]);
    let written = scratch.read("quis.toml");
    assert!(written.contains("ratings = [\"sheet.csv\"]") && written.contains("[\"first\", \"second\"]"), "{written}");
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

/// Runs init on the files, switches on the suggestions that start with one of `edits`, and requires each of the
/// `cells`, named as `reviewer/dimension`, to have the log's kappa on all 100 items.
#[track_caller]
fn assert_reaches_verdict(files: &[(&str, String)], edits: &[&str], cells: &[&str]) {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, text)| drop(scratch.write(name, text)));
    let mut places: Vec<_> = files.iter().map(|(name, _)| name.split('/').next().unwrap()).collect();
    places.dedup();
    let outcome = scratch.quis(&[&["init"], &places[..]].concat());
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
    let edited = edits
        .iter()
        .fold(scratch.read("quis.toml"), |text, key| text.replace(&format!("# {key} ="), &format!("{key} =")));
    scratch.write("quis.toml", &edited);
    let run = scratch.quis(&["run", "--out", "out"]);
    assert_eq!(run.code, 0, "{edited}{}", run.stderr);
    let trust = scratch.report().trust;
    assert_eq!(
        Vec::from_iter(trust.iter().map(|it| format!("{}/{}", it.cell.reviewer, it.cell.dimension))),
        cells,
        "{edited}"
    );
    for cell in trust {
        assert_eq!(cell.n, 100, "{edited}");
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
        &["assume_human"],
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
    assert_reaches_verdict(&[("all.jsonl", lines(&pair))], &["assume_human"], &["judge/overall"]);
    let wide = log(|n, said, truth| json!({"id": n, "gpt_4": said, "claude": said, "expert": truth}));
    assert_reaches_verdict(&[("all.jsonl", lines(&wide))], &["human_columns"], &["claude/overall", "gpt_4/overall"]);
    let scratch = Scratch::new();
    scratch.write("all.jsonl", lines(&pair));
    scratch.quis(&["init", "all.jsonl"]);
    assert_eq!(scratch.quis(&["run"]).code, 3);
}

#[test]
fn it_sees_that_labels_name_the_place_shown() {
    let place = |verdict: &str, winner| if verdict == winner { "a" } else { "b" };
    let shown = |order, winner| log(|n, said, _| json!({"id": n, "order": order, "label": place(said, winner)}));
    let gold = log(|n, _, truth| json!({"id": n, "source": "human", "label": place(truth, "pass")}));
    let evals = [shown("ab", "pass"), shown("ba", "fail")].concat();
    assert_reaches_verdict(&[("log.jsonl", lines(&evals)), ("gold.jsonl", lines(&gold))], &[], &["judge/overall"]);
}

#[test]
fn it_shows_rows_as_they_would_be_read_and_doubts_perfect_agreement() {
    let scratch = Scratch::project(&judged("bot", &["**Pass**", "Fail."].repeat(30)), &human(&truth(60)), "");
    let outcome = scratch.quis(&["init", "evals.jsonl", "gold.jsonl", "--force"]);
    let first = json!({"role": "evals", "item": "i0", "reviewer": "bot", "dimension": "overall", "rubric_version": null, "rating": "Pass"});
    assert_eq!(outcome.json["rows"][0], first);
    assert!(outcome.stderr.contains("evals  i1    bot") && outcome.stderr.contains("not a copy"), "{}", outcome.stderr);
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
    assert_reaches_verdict(&files, &["assume_human"], &["terse/Faithful?", "terse/Helpful?", "wordy/Faithful?"]);
}
