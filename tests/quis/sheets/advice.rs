//! Advice about reading is followed to the letter here, and has to mend what it was given for.

use quis::Verdict;

use super::*;

/// The words after `quis` in the line of `said` that starts with `lead`. Only names are ever quoted there.
fn command_after(said: &str, lead: &str) -> Vec<String> {
    let line = said.lines().find_map(|line| line.strip_prefix(lead)).unwrap_or_else(|| panic!("{said}"));
    let pieces = line.strip_prefix("quis ").unwrap().split('\'').enumerate();
    let words = |(at, piece): (usize, &str)| match at % 2 {
        0 => piece.split_whitespace().map(String::from).collect(),
        _ => vec![piece.to_owned()],
    };
    pieces.flat_map(words).collect()
}

/// The setting in `advice`, which reads "`key = value` under [table]", as TOML.
fn setting_in(advice: &str) -> String {
    let found = regex::Regex::new(r"`([^`]+ = [^`]+)` under (\[[^\]]+\])").unwrap();
    let found = found.captures(advice).unwrap_or_else(|| panic!("{advice}"));
    format!("{}\n{}\n", &found[2], &found[1])
}

#[test]
fn with_no_word_on_people_it_gives_the_command_and_vouches_for_nobody() {
    let (said, truth) = verdicts();
    for [reviewer, person] in [["judge", "Domain expert"], ["prediction", "label"], ["first", "second"]] {
        let scratch = Scratch::new();
        scratch.write("my sheet.csv", csv(&[("id", &ids()), (reviewer, &said), (person, &truth)]));
        let blocked = scratch.quis(&["run", "my sheet.csv", "--out", "out"]);
        assert_eq!((blocked.code, scratch.report().gold.human), (3, 0), "{}", blocked.stderr);
        assert!(scratch.report().next_step.contains("--human-column"), "{}", blocked.stderr);
        let command = command_after(&blocked.stderr, "If people filled that in: ");
        let outcome = scratch.quis(&Vec::from_iter(command.iter().map(String::as_str)));
        assert_cells(&(scratch.report(), outcome.stderr), &[(reviewer, &said, &truth)]);
    }
}

#[test]
fn a_misspelt_column_gets_the_right_name() {
    let (said, truth) = verdicts();
    let scratch = Scratch::new();
    scratch.write("sheet.csv", csv(&[("id", &ids()), ("judge", &said), ("expert", &truth)]));
    let outcome = scratch.quis(&["run", "sheet.csv", "--human-column", "exprt"]);
    assert_eq!(outcome.json["error"]["fix"], "Name one of them, as with --human-column expert.");
}

#[test]
fn a_later_column_that_looks_like_a_reviewer_is_named_and_each_way_out_works() {
    let (old, truth) = verdicts();
    let (new, ids, flag) = (noisy(&truth, 2), ids(), drawn(&["true", "false"], 3));
    let columns = [("id", &ids), ("cache_hit", &flag), ("expert", &truth), ("judge_v1", &old), ("judge_v2", &new)];
    let scratch = Scratch::new();
    scratch.write("sheet.csv", csv(&columns[..4]));
    scratch.quis(&["init", "sheet.csv", "--human-column", "expert", "--out", "out"]);
    let written = scratch.read("quis.toml");
    let run = |settings: &str| {
        scratch.write("quis.toml", settings);
        let said = scratch.quis(&["run"]).stderr;
        (scratch.report(), said)
    };
    assert_cells(&run(&written), &[("judge@v1", &old, &truth)]);

    scratch.write("sheet.csv", csv(&columns));
    assert!(finding(&run(&written).0, "column_unread").unwrap().message.contains("`judge_v2`"));
    let unlisted = written.replace("judge_columns = [\"judge_v1\"]\n", "");
    assert_cells(&run(&unlisted), &[("judge@v1", &old, &truth), ("judge@v2", &new, &truth)]);
    assert_cells(&run(&format!("ignored_columns = ['judge_v2']\n{written}")), &[("judge@v1", &old, &truth)]);
}

#[test]
fn a_spelling_difference_gets_synonyms_and_never_the_advice_to_drop_a_verdict() {
    let (said, truth) = verdicts();
    let rows =
        |cells: &Cells, spellings| Vec::from_iter(respelt(cells, spellings).into_iter().map(serde_json::Value::from));
    let same: &[(&str, &str)] = &[];
    for (of_judge, of_people) in [
        (same, &[("pass", "correct"), ("fail", "incorrect")][..]),
        (&[("pass", "good"), ("fail", "bad")], &[("pass", "accept"), ("fail", "reject")]),
        (same, &[("pass", "ok")]),
    ] {
        let (evals, gold) = (judged("bot", &rows(&said, of_judge)), human(&rows(&truth, of_people)));
        let report = assess(&evals, &gold, "");
        assert!(finding(&report, "failure_as_rating").is_none(), "{:?}", report.findings);
        let mended = assess(&evals, &gold, &setting_in(&report.trust[0].explanation));
        assert_cells(&(mended, String::new()), &[("bot", &said, &truth)]);
    }
    // These words say nothing of which is which, and none of them stands for a review that failed.
    let gold = human(&rows(&truth, &[("pass", "grounded"), ("fail", "invented")]));
    assert!(finding(&assess(&judged("bot", &said), &gold, ""), "failure_as_rating").is_none());
}

#[test]
fn a_placeholder_for_a_failed_review_is_mended_by_its_advice() {
    let truth = drawn(&["rude", "dull", "fine"], 1);
    let said = |failure: &str| each(|row| if row % 10 == 0 { failure.into() } else { truth[row].clone() });
    let (evals, gold) = (judged("bot", &said("PARSE_ERROR")), human(&truth));
    let advice = finding(&assess(&evals, &gold, ""), "failure_as_rating").unwrap().fix.clone();
    assert_cells(&(assess(&evals, &gold, &setting_in(&advice)), advice), &[("bot", &said(""), &truth)]);
}

#[test]
fn marks_that_could_be_about_two_reviewers_get_the_flag_that_settles_it() {
    let (said, truth) = verdicts();
    let marks = equal(&said, &truth, ["disagree", "agree"]);
    let files = [("sheet.csv", csv(&[("judge a", &said), ("judge b", &noisy(&truth, 2)), ("me", &marks)]))];
    let scratch = Scratch::new();
    scratch.write("sheet.csv", &files[0].1);
    let refused = scratch.quis(&["run", "sheet.csv", "--human-column", "me"]);
    assert!(refused.stderr.contains("--judge-column 'judge a'"), "{}", refused.stderr);
    let (report, _) = run_on(&files, &["sheet.csv", "--human-column", "me", "--judge-column", "judge a"]);
    assert_eq!((report.trust[0].n, format!("{:.6}", report.trust[0].kappa.value().unwrap())), expected(&said, &truth));
}

#[test]
fn naming_only_the_last_version_does_not_hide_that_it_was_tuned() {
    let scratch = Scratch::new();
    scratch.write("tuned.csv", std::fs::read(repository().join("data/tutorial/tuned.csv")).unwrap());
    let only = |column| {
        scratch.quis(&["run", "tuned.csv", "--human-column", "expert", "--judge-column", column, "--out", "out"]);
        scratch.report()
    };
    let last = only("judge_v4");
    assert_eq!(last.verdict, Verdict::Blocked);
    assert!(finding(&last, "column_unread").unwrap().message.contains("earlier versions are not read"));
    assert_eq!(only("judge_v1").verdict, Verdict::Fail);
}
