//! Labels that were not blind, and the recheck that mends them.

use quis::Verdict;
use serde_json::{Value, json};

use super::*;

fn opposite(label: &str) -> String {
    if label == "pass" { "fail" } else { "pass" }.into()
}

/// `cells` with the rows that `is_wrong` picks turned over.
fn wrong_on(cells: &Cells, is_wrong: impl Fn(usize) -> bool) -> Cells {
    each(|row| if is_wrong(row) { opposite(&cells[row]) } else { cells[row].clone() })
}

/// A folder whose sheet has the ratings `said` and the column `expert`.
fn sheet_of(said: &Cells, expert: &Cells) -> Scratch {
    let scratch = Scratch::new();
    scratch
        .write("sheet.csv", csv(&[("case", &ids()), ("answer", &text("answer")), ("judge", said), ("expert", expert)]));
    scratch
}

/// Runs quis on the sheet and the other files that `more` names.
fn verdict(scratch: &Scratch, more: &[&str]) -> (Verdict, Report) {
    let outcome = scratch.quis(&[&["run", "sheet.csv"], more, &["--human-column", "expert", "--out", "out"]].concat());
    assert_ne!(outcome.code, 2, "{}", outcome.stderr);
    (scratch.report().verdict, scratch.report())
}

/// Writes the worksheet of a recheck to again.csv, and fills in the rows that `answer` has a label for. Gives their number.
fn recheck(scratch: &Scratch, answer: impl Fn(usize) -> Option<String>) -> usize {
    let name = "again.csv";
    let flags = ["--human-column", "expert", "--recheck", "--csv", name, "--limit", "1000"];
    let served = scratch.quis(&[&["queue", "sheet.csv"][..], &flags].concat());
    assert!(served.json["worksheet"].is_string(), "{}", served.stderr);
    let written = scratch.read(name);
    let mut reader = ::csv::Reader::from_reader(written.as_bytes());
    let titles = reader.headers().unwrap().clone();
    assert!(!titles.iter().any(|title| title == "judge" || title == "expert"), "{titles:?}");
    let column = titles.iter().position(|title| title == "label").unwrap();
    let mut writer = ::csv::Writer::from_path(scratch.path(name)).unwrap();
    writer.write_record(&titles).unwrap();
    let mut answered = 0;
    for record in reader.records() {
        let mut cells = Vec::from_iter(record.unwrap().iter().map(String::from));
        cells[column] = answer(cells[0][1..].parse().unwrap()).unwrap_or_default();
        answered += usize::from(!cells[column].is_empty());
        writer.write_record(&cells).unwrap();
    }
    answered
}

#[test]
fn marks_show_the_figures_and_pass_only_on_blind_labels_or_the_user_s_word() {
    let truth = verdicts().1;
    let said = wrong_on(&truth, |row| row % 40 == 0);
    let scratch = sheet_of(&said, &equal(&said, &truth, ["disagree", "agree"]));
    let (blocked, report) = verdict(&scratch, &[]);
    assert_cells(&(report.clone(), String::new()), &[("judge", &said, &truth)]);
    assert!(blocked == Verdict::Blocked && finding(&report, "labels_not_blind").is_some(), "{}", report.reason);
    assert_eq!(verdict(&scratch, &["--set", "provenance.assume_blind=true"]).0, Verdict::Pass);
    recheck(&scratch, |row| Some(truth[row].clone()));
    assert_eq!(verdict(&scratch, &["again.csv"]).0, Verdict::Pass);
}

#[test]
fn an_honest_recheck_earns_the_pass_that_corrections_alone_do_not() {
    let truth = verdicts().1;
    let said = wrong_on(&truth, |row| row % 60 == 1);
    let first = wrong_on(&truth, |row| row % 7 == 0);
    let scratch = sheet_of(&said, &first);
    assert_eq!(verdict(&scratch, &[]).0, Verdict::Blocked);

    let corrected = sheet_of(&said, &first);
    let correction = |row: usize| format!("q{row},{},{},{}\n", text("answer")[row], said[row], truth[row]);
    corrected
        .write("sheet.csv", corrected.read("sheet.csv") + &String::from_iter((0..ROWS).step_by(7).map(correction)));
    let (blocked, report) = verdict(&corrected, &[]);
    assert!(blocked == Verdict::Blocked && report.trust[0].explanation.contains("--recheck"), "{}", report.reason);

    for scratch in [scratch, corrected] {
        let answered = recheck(&scratch, |row| Some(truth[row].clone()));
        assert!(answered < 80, "{answered}");
        let (passed, report) = verdict(&scratch, &["again.csv"]);
        assert_eq!(passed, Verdict::Pass, "{}", report.trust[0].explanation);
    }
}

#[test]
fn a_recheck_of_the_disagreements_alone_earns_nothing() {
    let truth = verdicts().1;
    let first = wrong_on(&truth, |row| row % 6 == 0);
    let scratch = sheet_of(&truth, &first);
    recheck(&scratch, |row| (row % 6 == 0).then(|| truth[row].clone()));
    let (blocked, report) = verdict(&scratch, &["again.csv"]);
    assert!(blocked == Verdict::Blocked && finding(&report, "selective_relabelling").is_some(), "{}", report.reason);
}

fn second_look(row: usize, label: &str) -> Value {
    json!({"item": format!("i{row}"), "reviewer": "h1", "source": "human", "label": label, "sampling": "recheck"})
}

#[test]
fn the_agreements_that_had_no_second_look_change_as_often_as_those_that_had() {
    // 20 disagreements are all corrected. Of the 90 agreements on each rating, 30 get a second look, and 3 of those change.
    let said = truth(200);
    let first = [&flipped(&said[..20], 1), &said[20..]].concat();
    let looks = (0..80).map(|row| second_look(row, &if row >= 74 { opposite(said[row]) } else { said[row].into() }));
    let report = assess(&judged("bot", &said), &[human(&first), looks.collect()].concat(), "");
    // Wilson's upper bound for 3 of 30 at z = 1: (0.1 + 1/60 + sqrt(0.1 * 0.9 / 30 + 1/3600)) / (1 + 1/30) = 0.168308.
    assert!((report.trust[0].accuracy.value().unwrap() - (1.0 - (6.0 + 120.0 * 0.168_308) / 200.0)).abs() < 1e-5);
}

#[test]
fn noise_in_the_labels_does_not_let_a_recheck_pass_a_reviewer_that_is_under_the_bar() {
    // Each look differs from the reviewer with a chance of 0.21 by itself, so kappa is 0.58 on either look.
    let said = truth(300);
    let passes = (0..60).filter(|&seed| {
        let mut random = fastrand::Rng::with_seed(seed);
        let look = |random: &mut fastrand::Rng, row: usize| {
            if random.f64() < 0.21 { opposite(said[row]) } else { said[row].into() }
        };
        let first = Vec::from_iter((0..300).map(|row| look(&mut random, row)));
        let served = Vec::from_iter((0..300).filter(|&row| first[row] != said[row] || random.u8(..3) == 0));
        let looks = served.into_iter().map(|row| second_look(row, &look(&mut random, row)));
        assess(&judged("bot", &said), &[human(&first), looks.collect()].concat(), "").verdict == Verdict::Pass
    });
    assert!(passes.count() <= 3);
}
