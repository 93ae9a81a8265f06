//! Each shape of sheet, and each command.

use serde_json::{Value, json};

use super::*;

#[test]
fn a_column_on_people_s_scale_is_a_reviewer_and_a_flag_is_listed_instead() {
    let (said, truth) = verdicts();
    let (small, flag) = (noisy(&said, 2), drawn(&["true", "false"], 3));
    let columns = [("id", &ids()), ("judge", &said), ("small", &small), ("escalated", &flag), ("expert", &truth)];
    let run = run_sheet(&[&columns[..], &[("cache_hit", &flag), ("turns", &drawn(&STARS, 4))]].concat(), &["expert"]);
    assert_cells(&run, &[("judge", &said, &truth), ("small", &small, &truth)]);
    assert!(run.1.contains("escalated (") && run.1.contains("cache_hit (") && !run.1.contains("turns"), "{}", run.1);
}

#[test]
fn no_column_made_from_people_s_labels_is_a_reviewer() {
    let truth = drawn(&["0", "1"], 1);
    let (said, second) = (noisy(&truth, 1), noisy(&truth, 2));
    let right = equal(&said, &truth, ["0", "1"]);
    let columns = [("llm", &said), ("rater1", &truth), ("rater2", &second), ("correct", &right), ("final", &truth)];
    assert_cells(&run_sheet(&columns, &["rater1"]), &[("llm", &said, &truth)]);
}

#[test]
fn versions_are_one_reviewer_and_each_keeps_its_own_reasons() {
    let (old, truth) = verdicts();
    let new = noisy(&truth, 7);
    let (ids, answers, notes, first, second) = (ids(), text("answer"), text("note"), text("OLD"), text("NEW"));
    let columns = [("id", &ids), ("answer", &answers), ("expert", &truth), ("comment", &notes), ("judge_label", &old)];
    let more = [("judge_reason", &first), ("judge_label_v2", &new), ("judge_v2_reason", &second)];
    let run = run_sheet(&[&columns[..], &more].concat(), &["expert"]);
    assert_cells(&run, &[("judge", &old, &truth), ("judge@v2", &new, &truth)]);
    for (trust, reason) in run.0.trust.iter().zip(["OLD", "NEW"]) {
        let shown = serde_json::to_value(&trust.disagreements[0]).unwrap();
        let has = |key: &str, word| shown[key].as_str().is_some_and(|text| text.contains(word));
        assert!(has("evidence", reason) && has("human_evidence", "note") && has("content", "answer"), "{shown}");
    }
}

#[test]
fn each_dimension_has_its_own_people_and_one_word_names_them_all() {
    let (tone, depth) = (drawn(&STARS, 1), drawn(&STARS, 2));
    let said = [noisy(&tone, 1), noisy(&depth, 2), noisy(&tone, 3), drawn(&STARS, 4)];
    let people = [("Expert tone", &tone), ("Expert depth", &depth)];
    let reviewers =
        [("gpt-4.1_tone", &said[0]), ("gpt-4.1_depth", &said[1]), ("toneSmall", &said[2]), ("gpt-4.1_wit", &said[3])];
    let run = run_sheet(&[&people[..], &reviewers].concat(), &["expert"]);
    let cells =
        [("gpt-4.1/tone", &said[0], &tone), ("gpt-4.1/depth", &said[1], &depth), ("Small/tone", &said[2], &tone)];
    assert_cells(&run, &cells);
    assert!(run.1.contains("gpt-4.1_wit (no person rated"), "{}", run.1);
}

#[test]
fn each_side_has_its_own_words_and_an_unsure_person_gives_no_label() {
    let (said, truth) = verdicts();
    let sure = |other: &str| each(|row| if row % 10 == 3 { other.into() } else { truth[row].clone() });
    let written = respelt(&sure("Unsure"), &[("pass", "Correct"), ("fail", "incorrect")]);
    let run = run_sheet(&[("judge", &respelt(&said, &[("pass", "Y"), ("fail", "N")])), ("me", &written)], &["me"]);
    assert_cells(&run, &[("judge", &said, &sure(""))]);
    assert!(run.1.contains("\"unsure\" (12 labels)"), "{}", run.1);
}

#[test]
fn a_middle_step_or_a_word_that_both_sides_use_stays_a_label() {
    for scale in [["good", "ok", "bad"], ["pass", "unsure", "fail"]] {
        let truth = drawn(&scale, 1);
        let said = noisy(&truth, 1);
        assert_cells(&run_sheet(&[("judge", &said), ("human", &truth)], &["human"]), &[("judge", &said, &truth)]);
    }
}

#[test]
fn marks_of_agreement_give_the_person_s_own_ratings() {
    let scales = [["pass", "fail"], ["1", "0"], ["safe", "unsafe"], ["correct", "incorrect"]];
    let marks = [("human", ["disagree", "agree"]), ("agrees_with_judge", ["no", "yes"])];
    for (scale, (name, words)) in scales.into_iter().flat_map(|scale| marks.map(|marks| (scale, marks))) {
        let truth = drawn(&scale, 1);
        let said = noisy(&truth, 1);
        let run = run_sheet(&[("id", &ids()), ("judge", &said), (name, &equal(&said, &truth, words))], &[name]);
        assert_cells(&run, &[("judge", &said, &truth)]);
    }
}

#[test]
fn lists_side_by_side_are_columns() {
    let truth = drawn(&STARS, 1);
    let said = noisy(&truth, 1);
    let document = json!({"run": 3, "range": [1, 5], "scores_by": {"judge-4.1": said}, "human_scores": truth});
    let by_index =
        |cells: &Cells| Value::from_iter(cells.iter().enumerate().map(|(at, it)| (at.to_string(), it.clone())));
    let frame = json!({"scores_by.judge-4.1": by_index(&said), "human_scores": by_index(&truth)});
    for text in [format!("{document:#}"), document.to_string(), frame.to_string()] {
        let run = run_on(&[("all.json", text)], &["all.json", "--human-column", "human_scores"]);
        assert_cells(&run, &[("scores_by.judge-4.1", &said, &truth)]);
    }
}

#[test]
fn rows_that_repeat_an_item_name_the_reviewer_the_version_or_the_person() {
    let half = |cells: Cells| each(|row| cells[row / 2].clone());
    let truth = half(verdicts().1);
    let said = noisy(&truth, 1);
    let of = |side: usize| each(|row| if row % 2 == side { said[row].clone() } else { String::new() });
    for (column, values, cells) in
        [("judge_model", ["big", "small"], ["big", "small"]), ("prompt", ["v1", "v2"], ["judge@v1", "judge@v2"])]
    {
        let columns = [("id", &half(ids())), (column, &cycle(&values)), ("judge", &said), ("human", &truth)];
        assert_cells(&run_sheet(&columns, &["human"]), &[(cells[0], &of(0), &truth), (cells[1], &of(1), &truth)]);
    }
    let rows = [("id", &half(ids())), ("rater", &cycle(&["sim", "bot"])), ("label", &said)];
    let next = |side: usize| Vec::from_iter(said.iter().skip(side).step_by(2).cloned());
    assert_cells(&run_sheet(&rows, &["sim"]), &[("bot", &next(1), &next(0))]);
}

#[test]
fn the_two_sides_may_be_in_two_sheets() {
    let (said, truth) = verdicts();
    let other = noisy(&truth, 5);
    let reviews = csv(&[("case", &ids()), ("gpt4", &said), ("claude", &other)]);
    let files = [("run.csv", reviews), ("checked.csv", csv(&[("Case #", &ids()), ("expert", &truth)]))];
    let run = run_on(&files, &["run.csv", "checked.csv", "--human-column", "expert"]);
    assert_cells(&run, &[("gpt4", &said, &truth), ("claude", &other, &truth)]);

    // The reviews have a column of the same name, which no person filled in.
    let sheet = |labels| csv(&[("id", &ids()), ("label", labels)]);
    let files = [("run.csv", sheet(&said)), ("human.csv", sheet(&truth))];
    assert_cells(&run_on(&files, &["run.csv", "human.csv", "--human-column", "label"]), &[("judge", &said, &truth)]);
}

#[test]
fn two_sheets_with_a_column_for_each_dimension_need_no_settings() {
    // People's two scores always add up to 6, as counts of votes would.
    let tone = drawn(&STARS, 1);
    let depth = respelt(&tone, &[("1", "5"), ("2", "4"), ("4", "2"), ("5", "1")]);
    let said = [noisy(&tone, 1), noisy(&depth, 2)];
    let flag = drawn(&["1", "0"], 3);
    let reviews = csv(&[("essay", &ids()), ("Tone", &said[0]), ("Depth", &said[1]), ("redone", &flag)]);
    let files = [("a.csv", reviews), ("b.csv", csv(&[("essay", &ids()), ("Tone", &tone), ("Depth", &depth)]))];
    let run = run_on(&files, &["--evals", "a.csv", "--gold", "b.csv", "--assume-human"]);
    assert_cells(&run, &[("judge/Tone", &said[0], &tone), ("judge/Depth", &said[1], &depth)]);
}

#[test]
fn a_few_labels_far_down_a_long_sheet_show_people_s_words() {
    let (said, truth) = verdicts();
    let padded = |filler: &Cells, cells: &Cells| [[&filler[..]; 25].concat(), cells.clone()].concat();
    let written = respelt(&truth, &[("pass", "good"), ("fail", "bad")]);
    let run = run_sheet(&[("judge", &padded(&said, &said)), ("expert", &padded(&cycle(&[""]), &written))], &["expert"]);
    assert_cells(&run, &[("judge", &said, &truth)]);
}

#[test]
fn a_review_that_failed_leaves_the_label_beside_it() {
    let (said, truth) = verdicts();
    let on_failure = |text: &str, other: &Cells| each(|row| if row < 30 { text.into() } else { other[row].clone() });
    let columns = [("judge", &on_failure("", &said)), ("error", &on_failure("timeout", &cycle(&[""]))), ("me", &truth)];
    assert_eq!(run_sheet(&columns, &["me"]).0.trust[0].coverage, Some(0.75));
}

#[test]
fn files_with_the_usual_keys_are_read_with_no_word_about_it() {
    let files = [("e.jsonl", lines(&judged("bot", &truth(60)))), ("g.jsonl", lines(&human(&truth(60))))];
    let (by_flags, said) = run_on(&files, &["--evals", "e.jsonl", "--gold", "g.jsonl"]);
    assert!(!said.contains("Read e.jsonl"), "{said}");
    let (by_place, said) = run_on(&files, &["g.jsonl", "e.jsonl"]);
    assert!(said.contains("Read e.jsonl as reviews") && said.contains("Read g.jsonl as people's labels"), "{said}");
    assert_eq!(json!(by_flags.trust), json!(by_place.trust));
}

#[test]
fn every_command_takes_a_sheet_before_or_after_its_own_names() {
    let (old, truth) = verdicts();
    let scratch = Scratch::new();
    let people = [("id", &ids()), ("answer", &text("answer")), ("rater1", &truth), ("rater2", &noisy(&truth, 9))];
    scratch.write("s.csv", csv(&[&people[..], &[("judge_v1", &old), ("judge_v2", &noisy(&truth, 2))]].concat()));
    for (command, section) in [
        ("trust judge s.csv", "trust"),
        ("trust s.csv judge", "trust"),
        ("compare judge@v1 judge@v2 s.csv", "compare"),
        ("compare s.csv judge@v1 judge@v2", "compare"),
        ("compare s.csv", "compare"),
        ("agree s.csv", "agree"),
        ("drift s.csv", "drift"),
        ("estimate s.csv", "estimates"),
        ("route s.csv", "route"),
        ("queue s.csv", "queue"),
    ] {
        let outcome = scratch.quis(&Vec::from_iter(command.split(' ').chain(["--human-column", "rater"])));
        let found = &outcome.json[section];
        assert!(found.is_object() || !found[0].is_null(), "{command}: {}", outcome.stderr);
    }
    for command in ["trust s.csv", "compare judge s.csv"] {
        assert_eq!(scratch.quis(&Vec::from_iter(command.split(' '))).json["error"]["code"], "usage", "{command}");
    }
}

#[test]
fn a_shape_that_is_not_read_is_named() {
    let items: String = (1..=20).map(|item| format!(",q{item}")).collect();
    let transposed = |cell: &str| format!("rater{items}\njudge{0}\nexpert{0}\n", cell.repeat(10));
    let (said, truth) = verdicts();
    let passes = drawn(&["0", "1", "2", "3"], 1);
    let fails = each(|row| (3 - passes[row].parse::<u8>().unwrap()).to_string());
    let headless =
        |first: &str, one, other| format!("{first}\n{}", csv(&[("q", &ids()), (one, &said), (other, &truth)]));
    for (text, person, shape) in [
        (transposed(",pass,fail"), "expert", "raters in rows"),
        (transposed(",4,2"), "expert", "raters in rows"),
        (csv(&[("id", &ids()), ("judge", &said), ("n_pass", &passes), ("n_fail", &fails)]), "n_pass", "vote counts"),
        (csv(&[("id", &ids()), ("cat", &passes), ("dog", &fails)]), "cat", "vote counts"),
        (headless("q,pass,fail", "pass", "pass"), "expert", "no header"),
        (headless("q,pass,pass", "pass", "pass"), "expert", "no header"),
    ] {
        let scratch = Scratch::new();
        scratch.write("sheet.csv", text);
        for flags in [&[][..], &["--human-column", person]] {
            let outcome = scratch.quis(&[&["run", "sheet.csv"], flags].concat());
            assert!(outcome.code == 2 && outcome.stderr.contains(shape), "{shape} {flags:?}: {}", outcome.stderr);
        }
    }
}

#[test]
fn rows_that_were_pasted_again_are_no_more_evidence() {
    let (said, truth) = verdicts();
    let interval = |copies: usize| {
        let [answers, said, truth] = [&text("answer"), &said, &truth].map(|cells| vec![&cells[..30]; copies].concat());
        let report = run_sheet(&[("response", &answers), ("judge", &said), ("me", &truth)], &["me"]).0;
        report.trust[0].kappa.interval().map(|kappa| kappa.high - kappa.low).unwrap()
    };
    // Nine independent copies would narrow it to a third.
    assert!(interval(9) > 0.7 * interval(1));
}

/// The Python package takes this way.
#[test]
fn rows_in_memory_are_read_as_a_file_is() {
    let (said, truth) = verdicts();
    let row = |row: usize| json!({"judge": said[row], "cache_hit": row.is_multiple_of(3), "expert": truth[row]});
    let rows = quis::DataSource::bytes("<data>.jsonl", lines(&Vec::from_iter((0..ROWS).map(row))));
    let config = quis::Settings::from_toml("human_columns = ['expert']").unwrap().validate().unwrap();
    let (builder, reading) = quis::embed::infer(quis::Dataset::builder(&config), vec![rows], false).unwrap();
    assert!(reading.contains("passed over: cache_hit"), "{reading}");
    let report = builder.build().unwrap().assess().unwrap().report().clone();
    assert_cells(&(report, reading), &[("judge", &said, &truth)]);
}
