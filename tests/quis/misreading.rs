//! A log that would be misread is named, with the setting that reads it.

use quis::{Report, Verdict, report::Kind};
use serde_json::{Value, json};

use crate::support::*;

fn grades(count: usize) -> Vec<&'static str> {
    ["good", "mixed", "bad"].into_iter().cycle().take(count).collect()
}

fn in_prose(labels: &[&str]) -> Vec<String> {
    labels.iter().zip(0..).map(|(label, n)| format!("Answer {n} seems {label} to me")).collect()
}

/// `values`, with every `every`th one replaced.
fn replaced<T: Clone>(values: &[T], every: usize, by: T) -> Vec<T> {
    values.iter().enumerate().map(|(at, value)| if at % every == 0 { by.clone() } else { value.clone() }).collect()
}

#[track_caller]
fn advice(report: &Report, code: &str) -> String {
    let found = finding(report, code).unwrap_or_else(|| panic!("no {code} in {:#?}", report.findings));
    format!("{} {}", found.message, found.fix)
}

#[test]
fn prose_blocks_the_run_on_any_scale_and_at_any_size() {
    for (said, gold) in [
        (in_prose(&truth(60)), human(&truth(60))),
        (in_prose(&grades(60)), human(&grades(60))),
        (in_prose(&grades(60)), human(&scores(60))),
        (in_prose(&grades(1500)), vec![]),
    ] {
        let report = assess(&judged("bot", &said), &gold, "");
        assert_eq!((report.verdict, report.findings[0].code.name()), (Verdict::Blocked, "prose_ratings"));
        assert!(advice(&report, "prose_ratings").contains("extract"));
    }
    let report = assess(&judged("bot", &grades(60)), &human(&in_prose(&grades(60))), "");
    assert!(advice(&report, "prose_ratings").contains("60 of 60 ratings of the gold"));
}

#[test]
fn a_few_sentences_among_labels_are_unanswered_and_no_labels() {
    let said = [in_prose(&grades(12)), grades(240).into_iter().map(String::from).collect()].concat();
    let report = assess(&judged("bot", &said), &human(&grades(252)), "");
    assert_eq!((report.verdict, report.dimensions[0].labels.len(), report.trust[0].n), (Verdict::Pass, 3, 240));
}

#[test]
fn long_labels_that_both_sides_use_are_no_prose() {
    let intents: Vec<_> = (0..60).map(|n| format!("asks about topic {}", n % 40)).collect();
    let report = assess(&judged("bot", &intents), &human(&intents), "");
    assert_eq!((finding(&report, "prose_ratings"), report.trust[0].n), (None, 60));
}

#[test]
fn a_typo_in_the_gold_is_named_and_pass_and_fail_stay_two_labels() {
    let gold = human(&replaced(&truth(200), 200, "pas"));
    for evals in [judged("bot", &truth(200)), judged("bot", &[1, 0].repeat(100))] {
        let report = assess(&evals, &gold, "");
        assert!(advice(&report, "gold_typo").contains("\"pas\" on overall (1 row)"));
        assert_eq!((report.dimensions[0].kind, report.trust[0].n), (Kind::PassFail, 199));
    }
}

#[test]
fn a_rare_label_among_several_is_named_and_still_counts() {
    let report = assess(&judged("bot", &grades(210)), &human(&replaced(&grades(210), 210, "harmful")), "");
    assert!(advice(&report, "gold_typo").contains("harmful"));
    assert_eq!(report.trust[0].n, 210);
}

#[test]
fn a_third_label_that_is_common_or_that_a_reviewer_uses_is_no_typo() {
    for (said, every) in [(truth(200), 50), (replaced(&truth(200), 199, "unsure"), 200)] {
        let report = assess(&judged("bot", &said), &human(&replaced(&truth(200), every, "unsure")), "");
        assert_eq!((finding(&report, "gold_typo"), report.dimensions[0].kind), (None, Kind::Labels));
    }
}

#[test]
fn a_failure_written_as_a_rating_is_named_with_the_setting_that_excludes_it() {
    let stars = [1, 2, 3, 4, 5].repeat(30);
    for (evals, gold, missing) in [
        (judged("bot", &replaced(&grades(150), 13, "whatever")), human(&grades(150)), "[\"whatever\"]"),
        (judged("bot", &replaced(&grades(150), 150, "PARSE_ERROR")), human(&grades(150)), "[\"PARSE_ERROR\"]"),
        (judged("bot", &replaced(&stars, 13, 0)), human(&stars), "[0]"),
        (judged("bot", &replaced(&stars, 4, -1)), human(&stars), "[-1]"),
    ] {
        let setting = format!("missing = {missing}");
        assert!(advice(&assess(&evals, &gold, ""), "failure_as_rating").contains(&setting), "{setting}");
        let mended = assess(&evals, &gold, &format!("[dimensions.overall]\n{setting}"));
        assert_eq!(finding(&mended, "failure_as_rating"), None);
        assert_close(mended.trust[0].kappa.value(), 1.0);
    }
}

#[test]
fn a_harsh_reviewer_s_zero_for_the_worst_work_is_a_rating() {
    let report = assess(&judged("bot", &[0, 2, 3, 4, 5].repeat(30)), &human(&[1, 2, 3, 4, 5].repeat(30)), "");
    assert_eq!(finding(&report, "failure_as_rating"), None);
}

#[test]
fn aliases_are_suggested_when_each_side_has_a_dimension_that_the_other_lacks() {
    let on = |dimension, rows| with(rows, json!({"dimension": dimension}));
    let evals = on("llm_correctness", judged("bot", &truth(60)));
    let unmatched = assess(&evals, &on("Correct?", human(&truth(60))), "");
    let suggestion = "`aliases = [\"llm_correctness\"]` under [dimensions.\"Correct?\"]";
    assert!(advice(&unmatched, "dimension_unreviewed").contains(suggestion));
    let extra = [on("llm_correctness", human(&truth(60))), on("tone", human(&truth(60)))].concat();
    assert!(!advice(&assess(&evals, &extra, ""), "dimension_unreviewed").contains("aliases"));
}

/// The rows with each four items under one id, and told apart by `key`.
fn keyed(mut rows: Vec<Value>, key: &str) -> Vec<Value> {
    for (at, row) in rows.iter_mut().enumerate() {
        (row["item"], row["topic"]) = (json!(at / 4), json!(at / 4 % 3));
        (row[key], row["again"]) = (json!(format!("s{}", at % 4)), json!(at % 4));
    }
    rows
}

#[test]
fn a_key_that_tells_repeated_ids_apart_on_both_sides_blocks_the_run_and_is_named() {
    for key in ["system", "model"] {
        let (evals, gold) = (keyed(judged("bot", &truth(200)), key), keyed(human(&truth(200)), key));
        let (report, setting) = (assess(&evals, &gold, ""), format!("item = [\"item\", \"{key}\"]"));
        assert!(
            report.verdict == Verdict::Blocked && advice(&report, "ambiguous_field").contains(&setting),
            "{report:?}"
        );
        assert_eq!(assess(&evals, &gold, &format!("fields.{setting}")).trust[0].n, 200);
        assert_eq!(finding(&assess(&evals, &gold, "fields.item = ['item']"), "ambiguous_field"), None);
    }
}

#[test]
fn that_key_is_found_in_a_pipe_too() {
    let [evals, gold] = [judged("bot", &truth(200)), human(&truth(200))].map(|rows| keyed(rows, "system"));
    let scratch = Scratch::project(&evals, &gold, "");
    let piped = std::fs::File::open(scratch.path("evals.jsonl")).unwrap();
    assert_eq!(Outcome::from(scratch.command(&["run", "--evals", "-"]).stdin(piped).output().unwrap()).code, 3);
    assert!(advice(&scratch.report(), "ambiguous_field").contains("\"system\"]"));
}

#[test]
fn that_key_is_found_by_its_values_if_the_two_sides_name_it_differently() {
    let report = assess(&keyed(judged("bot", &truth(200)), "system"), &keyed(human(&truth(200)), "Prompt"), "");
    let advice = advice(&report, "ambiguous_field");
    assert!(advice.contains(r#""system"]` under [fields.evals]"#) && advice.contains(r#""Prompt"]"#), "{advice}");
}

#[test]
fn repeats_of_one_item_are_not_split() {
    let same_each_time = ["pass", "fail"].map(|label| [label; 4]).concat().repeat(25);
    let runs = assess(&keyed(judged("bot", &same_each_time), "run"), &keyed(human(&same_each_time), "run"), "");
    let mut unshared = with(keyed(human(&truth(200)), "sitting"), json!({"again": null}));
    unshared.iter_mut().enumerate().for_each(|(at, row)| row["sitting"] = json!(format!("day {}", at % 4)));
    let retries = assess(&keyed(judged("bot", &truth(200)), "attempt"), &unshared, "");
    assert_eq!([finding(&runs, "ambiguous_field"), finding(&retries, "ambiguous_field")], [None, None]);
}

#[test]
fn labels_that_name_the_place_shown_are_told_from_a_liking_for_one_place() {
    let shown = |order, labels: [&str; 2]| with(judged("bot", &labels.repeat(30)), json!({"order": order}));
    let (gold, as_shown) = (human(&["a", "b"].repeat(30)), "pairwise_labels = 'as_shown'");
    let by_place = [shown("ab", ["a", "b"]), shown("ba", ["b", "a"])].concat();
    assert!(advice(&assess(&by_place, &[], ""), "labels_as_shown").contains("60 of 60 pairs"));
    assert!(
        advice(&assess(&[&by_place[..30], &by_place[90..]].concat(), &gold, ""), "labels_as_shown")
            .contains("people's")
    );
    assert_eq!(finding(&assess(&by_place, &gold, as_shown), "labels_as_shown"), None);

    let by_candidate = [shown("ab", ["a", "b"]), shown("ba", ["a", "b"])].concat();
    assert!(advice(&assess(&by_candidate, &gold, as_shown), "labels_as_shown").contains("Remove"));
    let always_first = [shown("ab", ["a", "a"]), shown("ba", ["b", "b"])].concat();
    assert_eq!(finding(&assess(&always_first, &gold, ""), "labels_as_shown"), None);
}

#[test]
fn another_spelling_of_pass_and_fail_blocks_with_the_setting_that_reads_it() {
    let ticks: Vec<_> = (0..200).map(|item| [["Y", "yes"], ["N", "no"]][item % 2][item / 2 % 2]).collect();
    let cell = |toml| assess(&judged("j", &truth(200)), &human(&ticks), toml).trust.remove(0);
    let (blocked, setting) = (cell(""), r#"synonyms = { fail = ["N"], pass = ["Y"] }"#);
    assert!(blocked.verdict == Verdict::Blocked && blocked.explanation.contains(setting), "{}", blocked.explanation);
    assert_eq!(cell(&format!("[dimensions.overall]\n{setting}")).verdict, Verdict::Pass);
}

#[test]
fn a_few_sentences_that_are_repeated_point_to_extract_and_so_does_a_pattern_that_finds_nothing() {
    let said = Vec::from_iter(truth(60).iter().map(|label| format!("All in all I would {label} it")));
    for toml in ["", "fields.evals.extract = 'Verdict: (\\w+)'"] {
        let report = assess(&judged("j", &said), &human(&truth(60)), toml);
        assert!(report.trust[0].explanation.contains("`extract`"), "{}", report.trust[0].explanation);
        assert_eq!(finding(&report, "failure_as_rating"), None);
    }
}

#[test]
fn ids_that_lost_their_zeros_are_the_headline() {
    let row = |id: &str| vec![json!({"item": id, "label": "pass"})];
    let report = assess(&row("007"), &with(row("7"), json!({"source": "human"})), "");
    assert!(report.reason.contains("\"007\"") && report.next_step.contains("leading zeros"), "{}", report.next_step);
}

/// The exit code of a run on `files`, in the order given, with `flag` before them.
fn run_on(flag: &str, files: &[(&str, &[Value])]) -> (i32, quis::Report) {
    let scratch = Scratch::project(&judged("bot", &truth(100)), &human(&truth(100)), "");
    files.iter().for_each(|(name, rows)| drop(scratch.write(name, lines(rows))));
    let arguments: Vec<_> = ["run", flag].into_iter().chain(files.iter().map(|(name, _)| *name)).collect();
    (scratch.quis(&arguments).code, scratch.report())
}

#[test]
fn the_order_in_which_files_are_named_decides_nothing() {
    let (right, wrong) = (truth(100), flipped(&truth(100), 2));
    let withdrawn = with(human(&right[..50]), json!({"retracted": true}));
    for (flag, a, b) in [
        ("--gold", human(&right), human(&wrong)),
        ("--gold", human(&right), withdrawn),
        ("--gold", with(human(&right), json!({"timestamp": "2026-03-01"})), human(&wrong)),
        ("--evals", judged("bot", &right), judged("bot", &wrong)),
    ] {
        for files in [[("a.jsonl", &a[..]), ("b.jsonl", &b)], [("b.jsonl", &b), ("a.jsonl", &a)]] {
            let (code, report) = run_on(flag, &files);
            let message = &finding(&report, "ambiguous_field").unwrap().message;
            assert!(code == 3 && message.contains("50 of") && message.contains("a.jsonl"), "{message}");
        }
    }
}

#[test]
fn a_correction_counts_where_the_data_gives_its_order() {
    let (right, wrong) = (truth(100), flipped(&truth(100), 2));
    let on = |day, labels| with(human(labels), json!({"timestamp": day}));
    let (late, early) = (on("2026-03-02", &right), on("2026-03-01", &wrong));
    let colleague = with(human(&right), json!({"reviewer": "h2"}));
    let appended = [human(&wrong), human(&right)].concat();
    let (first, second) = (judged("bot", &wrong), judged("bot", &right));
    for (flag, files) in [
        ("--gold", vec![("a.jsonl", &appended[..])]),
        ("--gold", vec![("a.jsonl", &appended), ("copy.jsonl", &appended)]),
        ("--gold", vec![("a.jsonl", &late), ("b.jsonl", &early), ("c.jsonl", &colleague)]),
        ("--evals", vec![("03-01.jsonl", &first), ("03-02.jsonl", &second)]),
        ("--evals", vec![("log.jsonl.1", &first), ("log.jsonl", &second)]),
    ] {
        let (code, report) = run_on(flag, &files);
        // A reviewer that failed on these labels and was then run again may have been tuned to them.
        let expected = if flag == "--gold" { 0 } else { 3 };
        assert_eq!((code, report.trust[0].accuracy.value()), (expected, Some(1.0)), "{}", files[0].0);
        assert!(finding(&report, "ratings_replaced").is_some());
    }
    let (_, report) = run_on("--gold", &[("a.jsonl", &appended)]);
    let message = &finding(&report, "ratings_replaced").unwrap().message;
    assert!(message.contains("100 of 200 human labels (50 by a different rating)"), "{message}");
}

#[test]
fn aliases_do_not_merge_two_ratings_of_one_item() {
    let under = |name, labels: &[&str]| with(judged("bot", labels), json!({"dimension": name}));
    let (gold, toml) = (with(human(&truth(100)), json!({"dimension": "tone"})), "dimensions.tone.aliases = ['x', 'y']");
    let merged = [under("x", &flipped(&truth(100), 2)), under("y", &truth(100))].concat();
    assert!(finding(&assess(&merged, &gold, toml), "ambiguous_field").unwrap().message.contains("`aliases`"));
    let renamed = [&under("x", &truth(100))[..50], &under("y", &truth(100))[50..]].concat();
    assert_eq!(assess(&renamed, &gold, toml).verdict, quis::Verdict::Pass);
}
