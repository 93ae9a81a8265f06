//! Is anything still arriving?

use quis::{ErrorCode, Report, Settings, Verdict};
use serde_json::{Value, json};

use crate::{nights::time, support::*};

/// At noon on night 10, so that the limit is midnight at the start of night 9.
const TONIGHT: &str = "max_age = '36h'\nas_of = '2026-01-11T12:00:00Z'\n";

fn at(rows: Vec<Value>, night: i64, hour: i64) -> Vec<Value> {
    with(rows, json!({"timestamp": time(night, hour)}))
}

fn tonight(evals: &[Value]) -> Report {
    assess(evals, &human(&truth(60)), TONIGHT)
}

#[test]
fn evals_are_stale_only_past_the_limit() {
    let evals = judged("skeptic", &truth(60));
    assert_eq!(tonight(&at(evals.clone(), 9, 0)).verdict, Verdict::Pass);
    let late = tonight(&at(evals.clone(), 8, 23));
    assert_eq!(late.verdict, Verdict::Blocked);
    assert!(finding(&late, "stale_input").unwrap().message.contains("37 hours ago"));
    assert!(finding(&tonight(&evals), "stale_input").unwrap().message.starts_with("0 of 60 ratings have a timestamp"));
}

#[test]
fn neither_an_error_nor_a_wrong_clock_keeps_a_dead_log_fresh() {
    for extra in [json!({"status": "error", "timestamp": time(10, 0)}), json!({"timestamp": "2099-01-01"})] {
        let evals = [at(judged("skeptic", &truth(60)), 2, 0), with(judged("skeptic", &truth(1)), extra)].concat();
        assert!(finding(&tonight(&evals), "stale_input").unwrap().message.contains("2026-01-03"));
    }
}

#[test]
fn a_required_reviewer_has_to_be_fresh_itself() {
    let evals = [at(judged("skeptic", &truth(60)), 2, 0), at(judged("speedy", &truth(60)), 10, 0)].concat();
    assert_eq!(tonight(&evals).verdict, Verdict::Pass);
    let report = assess(&evals, &human(&truth(60)), &format!("{TONIGHT}trust.required = ['skeptic']"));
    assert!(finding(&report, "stale_input").unwrap().message.contains("skeptic"));
}

#[test]
fn an_orphan_is_an_old_unfinished_review_that_nothing_followed() {
    let row = |item, status, night| json!({"item": item, "reviewer": "skeptic", "status": status, "timestamp": time(night, 0)});
    let unfinished = vec![row("i0", "running", 2), row("lost", "Pending", 2), row("young", "running", 10)];
    let report = tonight(&[at(judged("skeptic", &truth(60)), 10, 0), unfinished].concat());
    let message = &finding(&report, "orphaned_reviews").unwrap().message;
    assert!(message.starts_with("1 of 3 unfinished reviews") && message.ends_with(": lost by skeptic."), "{message}");
}

#[test]
fn the_queue_is_stalled_when_labels_are_needed_and_none_is_recent() {
    let evals = at(judged("skeptic", &truth(60)), 10, 0);
    let is_stalled = |gold: Vec<Value>| finding(&assess(&evals, &gold, TONIGHT), "queue_stalled").is_some();
    assert!(is_stalled(at(human(&truth(8)), 3, 0)));
    assert!(is_stalled(Vec::new()));
    assert!(!is_stalled(at(human(&truth(8)), 10, 0)));
    assert!(!is_stalled(at(human(&truth(60)), 3, 0)), "none is needed");
}

#[test]
fn the_history_dates_gold_that_has_no_timestamps() {
    let scratch = Scratch::project(&[], &[], "state = 'state'\nmax_age = '36h'");
    let stalled = [(0, 6), (1, 6), (2, 6), (3, 8), (4, 8), (5, 8), (6, 8)].map(|(night, labels)| {
        scratch.write("evals.jsonl", lines(&at(judged("skeptic", &truth(60)), night, 0)));
        scratch.write("gold.jsonl", lines(&human(&truth(labels))));
        scratch.quis(&["run", "--as-of", &time(night, 1)]);
        finding(&scratch.report(), "queue_stalled").is_some()
    });
    // Nights 2 and 3 are a weekend.
    assert_eq!(stalled, [false, false, true, false, false, false, true]);
}

#[test]
fn a_library_caller_has_to_give_a_present_that_can_be_read() {
    for (toml, expected) in [
        ("max_age = '36h'", "max_age is set, but as_of is not"),
        ("state = 'state'", "state is set, but as_of is not"),
        ("as_of = 'last night'", "as_of is \"last night\", which is not a time"),
    ] {
        let error = quis::run_jsonl(&Settings::from_toml(toml).unwrap(), "", "").unwrap_err();
        assert_eq!((error.code, error.message.as_str()), (ErrorCode::Settings, expected));
    }
}

#[test]
fn silence_is_no_stall_on_the_weekdays_on_which_nobody_ever_labels() {
    let mondays = |nights: [i64; 3]| {
        let gold = human(&truth(6));
        gold.chunks(2).zip(nights).flat_map(|(rows, night)| at(rows.to_vec(), night, 10)).collect::<Vec<_>>()
    };
    let is_stalled = |night| {
        let toml = format!("max_age = '36h'\nas_of = '{}'", time(night, 3));
        let report = assess(&at(judged("skeptic", &truth(60)), night, 0), &mondays([4, 11, 18]), &toml);
        finding(&report, "queue_stalled").is_some()
    };
    assert_eq!([22, 25, 26].map(is_stalled), [false, false, true]);
}
