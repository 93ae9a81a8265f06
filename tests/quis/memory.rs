//! What the state remembers of the reviews that have left the log.

use quis::{Verdict, report::Trust};
use serde_json::{Value, json};

use crate::{nights::time, support::*};

/// The cells of a run on `evals`.
fn run(scratch: &Scratch, evals: &[Value]) -> Vec<Trust> {
    scratch.write("evals.jsonl", lines(evals));
    assert_ne!(scratch.quis(&["run", "--as-of", &time(9, 0)]).code, 2);
    scratch.report().trust
}

fn project(gold: &[Value]) -> Scratch {
    Scratch::project(&[], gold, "state = 'state'\nby = ['area']")
}

#[test]
fn deleting_reviews_changes_no_figure_in_any_command() {
    let said: Vec<_> =
        scores(240).iter().zip(0..).map(|(&score, at)| f64::from(score) + f64::from(at % 4) / 3.0).collect();
    let of_item = |(mut row, at): (Value, usize)| {
        (row["group"], row["area"]) = (json!(at / 3), json!(["north", "south"][at % 2]));
        row
    };
    let undated: Vec<_> = judged("skeptic", &said).into_iter().zip(0..).map(of_item).collect();
    for evals in [with(undated.clone(), json!({"timestamp": time(1, 0)})), undated] {
        let scratch = project(&human(&scores(120)));
        let whole = run(&scratch, &evals).remove(0);
        let ask = |command: &[&str], section: &str| scratch.quis(command).json[section].clone();
        let answers = || [ask(&["estimate"], "estimates"), ask(&["trust", "skeptic"], "trust")[0]["kappa"].clone()];
        let before = answers();
        let rest = run(&scratch, &evals[90..]).remove(0);
        assert_eq!((rest.n, rest.remembered, whole.remembered), (120, 90, 0));
        assert_eq!((rest.verdict, &rest.confusion), (whole.verdict, &whole.confusion));
        assert_close(rest.effective_n, whole.effective_n.unwrap());
        let after = answers();
        assert_close(after[1]["low"].as_f64(), before[1]["low"].as_f64().unwrap());
        assert_eq!([&after[0][1]["slice"], &after[0][1]["labelled"]], [&json!({"area": "south"}), &json!(60)]);
    }
}

#[test]
fn a_night_without_an_input_forgets_nothing() {
    let (scratch, evals) = (project(&human(&truth(100))), judged("skeptic", &truth(200)));
    run(&scratch, &evals);
    assert!(run(&scratch, &[]).is_empty(), "a reviewer that is gone stays gone");
    scratch.write("gold.jsonl", "");
    run(&scratch, &evals[100..]);
    scratch.write("gold.jsonl", lines(&human(&truth(100))));
    assert_eq!(run(&scratch, &evals[100..])[0].n, 100);
}

#[test]
fn a_corrected_log_corrects_the_memory() {
    let scratch = project(&human(&truth(100)));
    let dated = |said: &[&str]| with(judged("skeptic", said), json!({"timestamp": time(1, 0)}));
    assert_eq!(run(&scratch, &dated(&flipped(&truth(200), 1)))[0].verdict, Verdict::Fail);
    assert_eq!(run(&scratch, &dated(&truth(200)))[0].verdict, Verdict::Pass);
    assert_eq!(run(&scratch, &dated(&truth(200))[100..])[0].verdict, Verdict::Pass);
}

#[test]
fn a_version_that_has_left_the_log_is_never_current_and_still_shows_tuning() {
    let scratch = project(&human(&truth(100)));
    let version = |name: &str, said: &[&str]| with(judged("skeptic", said), json!({"rubric_version": name}));
    run(&scratch, &version("v1", &flipped(&truth(100), 3)));
    let tuned = run(&scratch, &version("v2", &truth(100)));
    assert_eq!(json!(tuned[1].reasons), json!(["tuning_unchecked"]));
    let rolled_back = run(&scratch, &version("v1", &flipped(&truth(100), 3)));
    assert_eq!(Vec::from_iter(rolled_back.iter().map(|cell| cell.current)), [true, false]);
}

#[test]
fn trust_that_was_lost_is_not_waiting() {
    let (scratch, evals) = (project(&human(&truth(60))), judged("skeptic", &truth(60)));
    let waits = |gold: usize| {
        scratch.write("gold.jsonl", lines(&human(&truth(gold))));
        run(&scratch, &evals);
        let outcome = scratch.quis(&["trust", "skeptic", "--allow-waiting"]);
        (outcome.code, outcome.json["blocked_by"].clone())
    };
    assert_eq!([8, 60, 8].map(waits), [(0, json!("labels")), (0, Value::Null), (3, json!("fault"))]);
    for command in [&["trust", "nobody"][..], &["run", "--evals", "absent.jsonl"], &["drift"]] {
        assert_eq!(scratch.quis(command).json["blocked_by"], "fault");
    }
    let scratch = Scratch::project(&judged("skeptic", &truth(200)), &human(&truth(8)), "");
    assert_eq!(scratch.quis(&["estimate"]).json["blocked_by"], "labels");
}

#[test]
fn a_new_model_inherits_nothing_from_the_remembered_reviews_of_the_old_one() {
    let scratch = project(&human(&truth(100)));
    let by =
        |model: &str, night| with(judged("skeptic", &truth(300)), json!({"model": model, "timestamp": time(night, 0)}));
    assert_eq!(run(&scratch, &by("old", 1)[..200])[0].verdict, Verdict::Pass);
    let cell = run(&scratch, &by("new", 8)[200..]).remove(0);
    assert_eq!((cell.n, json!(cell.blocked_by)), (0, json!("fault")));
    assert!(finding(&scratch.report(), "model_changed").is_some());
}
