//! `quis drill`.

use serde_json::{Value, json};

use crate::{nights::time, support::*};

const STRICT: &str = "[trust]\nmin_coverage = 0.8\nmax_label_age = '30d'";

fn project<T: Clone + Into<Value>>(values: &[T], labelled: usize, toml: &str) -> Scratch {
    let evals = ["skeptic", "speedy"]
        .map(|name| with(judged(name, values), json!({"content": "A diff.", "timestamp": time(0, 0)})));
    Scratch::project(&evals.concat(), &human(&values[..labelled]), toml)
}

fn with_outcome<'a>(answer: &'a Outcome, outcome: &str) -> Vec<&'a str> {
    let drills = answer.json["drills"].as_array().unwrap().iter();
    drills.filter(|drill| drill["outcome"] == outcome).map(|drill| drill["name"].as_str().unwrap()).collect()
}

fn drill<'a>(answer: &'a Outcome, name: &str) -> &'a Value {
    answer.json["drills"].as_array().unwrap().iter().find(|drill| drill["name"] == name).unwrap()
}

#[test]
fn every_kind_of_rating_has_its_faults_caught() {
    let words: Vec<_> = ["red", "green", "blue"].into_iter().cycle().take(150).collect();
    for scratch in [project(&truth(150), 120, ""), project(&scores(150), 150, ""), project(&words, 120, "")] {
        let answer = scratch.quis(&["drill"]);
        assert_eq!((answer.code, with_outcome(&answer, "caught").len()), (0, 18), "{}", answer.stderr);
        assert_eq!(
            with_outcome(&answer, "not_applicable"),
            [
                "vanished_reviewer",
                "stale_input",
                "removed_labels",
                "loosened_policy",
                "low_coverage",
                "label_age",
                "clock_set_back"
            ]
        );
        assert!(drill(&answer, "vanished_reviewer")["explanation"].as_str().unwrap().contains("baseline"));
        assert!(drill(&answer, "rubric_shift")["explanation"].as_str().unwrap().contains("rubric_drift was raised"));
    }
}

#[test]
fn with_a_baseline_and_an_age_all_apply_and_nothing_is_written() {
    let scratch =
        project(&truth(150), 120, &format!("state = 'state'\nmax_age = '36h'\nas_of = '{}'\n{STRICT}", time(0, 5)));
    scratch.quis(&["run"]);
    scratch.quis(&["baseline", "accept", "--reason", "first audit"]);
    scratch.quis(&["run"]);
    let before = files_in(&scratch.path(""));
    let answer = scratch.quis(&["drill"]);
    assert_eq!((answer.code, with_outcome(&answer, "caught").len()), (0, 25), "{}", answer.stderr);
    assert_eq!(scratch.quis(&["drill", "--threads", "1"]).json, answer.json);
    assert_eq!(scratch.quis(&["drill", "--bad-flag"]).code, 2);
    assert!(files_in(&scratch.path("")) == before);
}

#[test]
fn a_miss_names_the_setting_that_let_it_through() {
    let lax = "[trust]\nrule = 'point'\nmin_kappa = 0.1";
    for (toml, labelled, missed, setting) in [
        ("provenance.human_sources = ['*']".to_owned(), 120, "machine_in_gold", "provenance.human_sources"),
        (format!("error_statuses = []\n{lax}"), 120, "timeouts", "error_statuses"),
        (format!("drift.margin = 0.9\n{lax}"), 4, "rubric_shift", "drift.margin"),
        ("trust.max_shift = 1".to_owned(), 120, "labels_outdated", "trust.max_shift"),
        (String::new(), 3, "shuffled_ratings", "trust.min_human"),
    ] {
        let answer = project(&truth(150), labelled, &toml).quis(&["drill"]);
        let drill = drill(&answer, missed);
        assert_eq!(
            (answer.code, &drill["outcome"], &drill["setting"]),
            (1, &json!("missed"), &json!(setting)),
            "{}",
            answer.stderr
        );
    }
}

#[test]
fn data_that_allows_no_drill_is_blocked() {
    let answer = Scratch::project(&[], &[], "").quis(&["drill"]);
    assert_eq!((answer.code, with_outcome(&answer, "not_applicable").len()), (3, 25));
}

#[test]
fn every_challenge_has_a_drill_and_a_holdout_does_not_hide_them() {
    let scratch = project(&truth(150), 120, "trust.holdout = 0.5");
    scratch.quis(&["run"]);
    let answer = scratch.quis(&["drill"]);
    let needs_more = ["label_age", "clock_set_back", "tuning_unchecked"];
    let challenges = scratch.report().trust.remove(0).challenges;
    assert!(!challenges.is_empty());
    for challenge in challenges {
        let expected = if needs_more.contains(&challenge.name.as_str()) { "not_applicable" } else { "caught" };
        assert_eq!(drill(&answer, &challenge.name)["outcome"], expected, "{}", challenge.name);
    }
}
