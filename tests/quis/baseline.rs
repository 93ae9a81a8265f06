//! Baselines move only by a recorded decision, and every later run is held to them.

use quis::{Report, Settings, Verdict};
use serde_json::{Value, json};

use crate::{
    nights::{serious, time},
    support::*,
};

const NOTHING: [&str; 0] = [];

fn cell(reviewer: &str, dimension: &str) -> Vec<Value> {
    with(judged(reviewer, &truth(100)), json!({"dimension": dimension, "timestamp": time(0, 0), "model": "m1"}))
}

fn evals() -> Vec<Value> {
    [cell("skeptic", "facts"), cell("skeptic", "tone"), cell("speedy", "facts")].concat()
}

fn gold() -> Vec<Value> {
    ["facts", "tone"].map(|dimension| with(human(&truth(100)), json!({"dimension": dimension}))).concat()
}

/// A project whose first run, under `toml`, is the baseline.
fn accepted(toml: &str) -> Scratch {
    let scratch = Scratch::project(&evals(), &gold(), &format!("state = 'state'\nas_of = '{}'\n{toml}", time(0, 1)));
    assert_eq!(scratch.quis(&["run"]).code, 0);
    assert_eq!(scratch.quis(&["baseline", "accept", "--reason", "first audit", "--by", "the team"]).code, 0);
    scratch
}

fn later(scratch: &Scratch, evals: &[Value], gold: &[Value], toml: &str) -> Report {
    let mut settings = Settings::from_toml(toml).unwrap();
    (settings.state, settings.as_of) = (Some(scratch.path("state")), settings.as_of.or(Some(time(1, 0))));
    quis::run_jsonl(&settings, lines(evals), lines(gold)).unwrap()
}

#[test]
fn accepting_needs_a_reason_and_a_run_and_is_shown_with_earlier_decisions() {
    let empty = Scratch::new();
    assert_eq!(empty.quis(&["baseline", "accept", "--state", "s", "--reason", "x"]).code, 2);
    assert_eq!(empty.quis(&["baseline", "show", "--state", "s"]).code, 3);
    assert_eq!(empty.quis(&["baseline", "show"]).code, 2);
    assert!(!empty.path("s").exists());

    let scratch = accepted("");
    assert_eq!(scratch.quis(&["baseline", "accept"]).code, 2);
    assert_eq!(scratch.quis(&["baseline", "accept", "--reason", " "]).code, 2);
    assert_eq!(scratch.quis(&["run", "--min-kappa", "0.5"]).code, 3);
    assert_eq!(scratch.quis(&["run", "--min-kappa", "0.5", "--as-of", &time(1, 0)]).code, 3, "it does not wear off");
    scratch.quis(&["baseline", "accept", "--reason", "agreed", "--as-of", &time(1, 5)]);
    assert_eq!(scratch.quis(&["run", "--min-kappa", "0.5"]).code, 0);
    let shown = scratch.quis(&["baseline", "show", "--state", "state"]).json;
    assert_eq!((&shown["baseline"]["reason"], &shown["baseline"]["at"]), (&json!("agreed"), &json!(time(1, 5))));
    assert_eq!(
        (&shown["decisions"][0]["reason"], &shown["decisions"][0]["by"]),
        (&json!("first audit"), &json!("the team"))
    );
}

#[test]
fn a_blocker_of_the_baseline_reaches_every_command_and_only_run_records() {
    let scratch = accepted("");
    let before = files_in(&scratch.path("state"));
    for command in [&["trust", "skeptic"][..], &["drift"], &["converge"], &["queue"]] {
        let outcome = scratch.quis(&[command, &["--min-kappa", "0.1"]].concat());
        assert_eq!((outcome.code, &outcome.json["findings"][0]["code"]), (3, &json!("policy_loosened")), "{command:?}");
    }
    assert_eq!(files_in(&scratch.path("state")), before);
}

#[test]
fn each_looser_setting_blocks_and_is_named() {
    const BASE: &str = "max_age = '2d'\nfail_on = ['harsh']\ntrust.required = ['skeptic']\n";
    let scratch = accepted(BASE);
    let loosened = |toml: &str| finding(&later(&scratch, &evals(), &gold(), toml), "policy_loosened").cloned();
    let added = [
        ("trust.min_kappa = 0.5", "min_kappa went from 0.6 to 0.5"),
        ("trust.min_human = 4", "min_human"),
        ("trust.min_answered = 0.5", "min_answered"),
        ("trust.rule = 'once'", "rule went from nightly to once"),
        ("trust.weights = 'quadratic'", "weights"),
        ("trust.retired = ['Speedy']", "retired"),
        ("provenance.human_sources = ['human', 'llm']", "human_sources went from"),
        ("provenance.assume_human = true", "assume_human"),
        ("provenance.carry_over = true", "carry_over"),
        ("dimensions.tone.gate = false", "gate was turned off for tone"),
        ("dimensions.'*'.gate = false", "gate was turned off for facts, tone"),
        ("dimensions.tone.missing = [0, nan]", "missing"),
        ("error_statuses = ['error']", "error_statuses"),
        ("drift.margin = 0.2", "margin"),
        ("convergence.threshold = 9.0", "threshold"),
        ("convergence.rounds = 2", "rounds"),
        ("fields.gold.source = 'source'", "source"),
    ];
    let replaced = [
        ("'2d'", "'3d'", "max_age"),
        ("max_age", "#", "max_age"),
        ("'harsh'", "", "fail_on"),
        ("'skeptic'", "", "required"),
    ];
    let cases = added.map(|(line, named)| (format!("{BASE}{line}"), named));
    for (toml, named) in cases.into_iter().chain(replaced.map(|(old, new, named)| (BASE.replace(old, new), named))) {
        let found = loosened(&toml).unwrap_or_else(|| panic!("{toml}"));
        let cases = [" went from ", " was turned off ", " was changed ", " was lowered", " has another path "];
        let cases: usize = cases.iter().map(|verb| found.message.matches(verb).count()).sum();
        assert!(found.message.contains(named) && cases == 1, "{toml}: {found:?}");
    }
    let stricter =
        "trust.min_kappa = 0.7\ntrust.min_human = 9\ntrust.weights = 'unweighted'\ndrift.margin = 0.01\nqueue.seed = 3";
    assert_eq!(loosened(&(BASE.replace("2d", "36h") + stricter)), None);
}

#[test]
fn a_reviewer_or_a_gated_dimension_may_not_vanish_but_a_reviewer_may_retire() {
    let scratch = accepted("");
    let vanished =
        |evals: &[Value]| finding(&later(&scratch, evals, &gold(), ""), "reviewer_vanished").unwrap().message.clone();
    let (without_speedy, without_tone) =
        (&evals()[..200], [cell("skeptic", "facts"), cell("speedy", "facts")].concat());
    assert!(vanished(without_speedy).contains("the reviewer speedy is gone"));
    assert!(vanished(&without_tone).contains("no reviewer rates tone"));
    assert!(vanished(&evals()[100..]).contains("skeptic no longer rates facts"));
    assert!(
        vanished(&[without_speedy, &with(cell("speedy", "facts"), json!({"status": "error"}))].concat())
            .contains("speedy")
    );
    assert_eq!(later(&scratch, without_speedy, &gold(), "trust.retired = ['speedy']").verdict, Verdict::Pass);
    assert_eq!(later(&scratch, &with(evals(), json!({"rubric_version": "v2"})), &gold(), "").verdict, Verdict::Pass);
}

#[test]
fn old_rows_do_not_hide_that_one_reviewer_has_stopped() {
    let scratch = accepted("max_age = '36h'");
    let evals = [with(evals()[..200].to_vec(), json!({"timestamp": time(9, 0)})), cell("speedy", "facts")].concat();
    let toml = format!("max_age = '36h'\nas_of = '{}'\n", time(9, 1));
    assert_eq!(serious(&later(&scratch, &evals, &gold(), &toml)), ["reviewer_vanished"]);
    assert_eq!(serious(&later(&scratch, &evals, &gold(), &(toml + "trust.retired = ['speedy']"))), NOTHING);
}

#[test]
fn an_older_version_may_not_become_current_again() {
    let version = |name| with(cell("skeptic", "facts"), json!({"rubric_version": name}));
    let (both, gold) = ([version("v1"), version("v2")].concat(), &gold()[..100]);
    let scratch = Scratch::project(&both, gold, "state = 'state'\nrubric.versions = ['v1', 'v2']");
    scratch.quis(&["run"]);
    scratch.quis(&["baseline", "accept", "--reason", "v2"]);
    let codes =
        |evals: &[Value], versions| serious(&later(&scratch, evals, gold, &format!("rubric.versions = {versions}")));
    assert_eq!(codes(&version("v1"), "['v1', 'v2']"), ["reviewer_vanished"]);
    assert_eq!(codes(&both, "['v2', 'v1']"), ["policy_loosened"]);
    assert_eq!(codes(&[version("v2"), version("v3")].concat(), "['v2', 'v3']"), NOTHING);
}

#[test]
fn gold_may_grow_move_and_change_format_but_not_be_edited() {
    let scratch = accepted("");
    let changed =
        |gold: &[Value]| finding(&later(&scratch, &evals(), gold, ""), "gold_changed").map(|it| it.message.clone());
    let appended = [
        json!({"item": "i0", "reviewer": "h1", "source": "human", "dimension": "tone", "label": "fail"}),
        json!({"item": "i1", "reviewer": "h1", "source": "human", "retracted": true}),
    ];
    assert_eq!(changed(&[&gold()[..], &appended].concat()), None);
    assert_eq!(changed(&gold().into_iter().rev().collect::<Vec<_>>()), None);
    let csv_row = |row: &Value| {
        format!(
            "{},H1,Human,{},{}\n",
            row["item"],
            row["dimension"],
            if row["label"] == "pass" { "TRUE" } else { "FALSE" }
        )
    };
    scratch.write(
        "gold.csv",
        "id,annotator,source,criterion,verdict\n".to_owned() + &gold().iter().map(csv_row).collect::<String>(),
    );
    assert_eq!(scratch.quis(&["run", "--gold", "gold.csv"]).code, 0);

    for (field, value) in
        [("label", "pass"), ("reviewer", "h2"), ("source", "llm"), ("sampling", "targeted"), ("item", "i8")]
    {
        let mut gold = gold();
        gold[7][field] = value.into();
        assert_eq!(
            changed(&gold).unwrap(),
            "Since the baseline, 1 of 200 human rows have been edited or removed, on i7."
        );
    }
    assert!(changed(&gold()[3..]).unwrap().contains("3 of 200"));
}

#[test]
fn a_rubric_may_change_only_with_its_version() {
    let scratch = accepted("dimensions.tone.criteria = 'Is it kind?'");
    let codes = |evals: &[Value], toml| serious(&later(&scratch, evals, &gold(), toml));
    assert_eq!(codes(&evals(), "dimensions.tone.criteria = 'Is it curt?'"), ["rubric_edited"]);
    assert_eq!(codes(&evals(), "dimensions.tone = {criteria = 'Is it kind?', pass_mark = 3}"), ["rubric_edited"]);
    assert_eq!(codes(&evals(), "dimensions.tone.criteria = ' Is it  kind? '"), NOTHING);
    assert_eq!(
        codes(&with(evals(), json!({"rubric_version": "v2"})), "dimensions.tone.criteria = 'Is it curt?'"),
        NOTHING
    );
}

#[test]
fn a_clear_fall_is_a_regression_and_a_slip_is_not() {
    let scratch = accepted("");
    let regressed = |every| {
        let speedy = with(judged("speedy", &flipped(&truth(100), every)), json!({"dimension": "facts"}));
        finding(&later(&scratch, &[&evals()[..200], &speedy].concat(), &gold(), ""), "baseline_regression").cloned()
    };
    assert!(regressed(5).unwrap().message.contains("speedy · facts from 1.00 to 0.60"));
    assert_eq!(regressed(33), None);
}

#[test]
fn a_model_that_differs_from_the_baselines_is_reported() {
    assert_eq!(serious(&later(&accepted(""), &with(evals(), json!({"model": "m2"})), &gold(), "")), ["model_changed"]);
}
