//! Every setting changes something, and none is accepted that cannot.

use quis::{ErrorCode, Report, Settings, Verdict, report::DriftStatus};
use serde_json::{Value, json};

use crate::support::*;

#[track_caller]
fn changes<T: PartialEq + std::fmt::Debug>(
    toml: &str,
    evals: &[Value],
    gold: &[Value],
    figure: impl Fn(&Report) -> T,
    expected: [T; 2],
) {
    assert_eq!(["", toml].map(|toml| figure(&assess(evals, gold, toml))), expected, "{toml}");
}

fn verdict(report: &Report) -> Verdict {
    report.verdict
}

#[test]
fn trust_settings_change_the_verdict() {
    use Verdict::*;
    let (good, gold) = (judged("bot", &flipped(&truth(200), 25)), human(&truth(200)));
    changes("trust.rule = 'once'", &judged("bot", &truth(16)), &gold[..16], verdict, [Blocked, Pass]);
    changes("trust.rule = 'point'", &judged("bot", &truth(5)), &gold[..5], verdict, [Blocked, Pass]);
    changes("trust.min_kappa = 0.999", &good, &gold, verdict, [Pass, Fail]);
    changes("trust.min_human = 201", &good, &gold, verdict, [Pass, Blocked]);
    changes(
        "trust.min_answered = 1",
        &[good.clone(), vec![json!({"item": "z", "error": "boom"})]].concat(),
        &gold,
        verdict,
        [Pass, Blocked],
    );
    changes("trust.required = ['other']", &good, &gold, verdict, [Pass, Blocked]);
    changes(
        "trust.retired = ['Stamp']",
        &[good.clone(), judged("stamp", &["pass"; 200])].concat(),
        &gold,
        verdict,
        [Fail, Pass],
    );
    changes("fail_on = ['queue_starved']", &good, &gold[..199], verdict, [Pass, Fail]);
    changes("error_statuses = ['sad']", &with(good, json!({"status": "sad"})), &gold, verdict, [Pass, Blocked]);
    let near: Vec<_> = scores(600).iter().map(|score| score + 1).collect();
    changes("trust.weights = 'unweighted'", &judged("bot", &near), &human(&scores(600)), verdict, [Pass, Fail]);
}

#[test]
fn provenance_settings_change_what_is_gold() {
    let (evals, n) =
        (with(judged("bot", &truth(9)), json!({"rubric_version": "v2"})), |report: &Report| report.trust[0].n);
    changes(
        "provenance.human_sources = ['Staff-*']",
        &evals,
        &rows(&truth(9), json!({"source": "staff-eu"})),
        n,
        [0, 9],
    );
    changes("provenance.assume_human = true", &evals, &rows(&truth(9), json!({})), n, [0, 9]);
    changes(
        "provenance.carry_over = true",
        &evals,
        &with(human(&truth(9)), json!({"rubric_version": "v1"})),
        n,
        [0, 9],
    );
    changes(
        "provenance.carry_over = true",
        &evals,
        &with(human(&truth(9)), json!({"rubric_version": "v3"})),
        n,
        [0, 0],
    );
    changes("fields.gold.label = 'ok'", &evals, &with(human(&[Value::Null]), json!({"ok": true})), n, [0, 1]);
}

#[test]
fn dimension_settings_change_the_scale() {
    let (n, accuracy) = (|report: &Report| report.trust[0].n, |report: &Report| report.trust[0].accuracy.value());
    let (evals, gold) = (judged("bot", &[0.0, 2.0, 4.6, 9.0]), human(&[1.0, 2.0, 5.0, 9.0]));
    changes("dimensions.'*'.range = [1, 5]", &evals, &gold, n, [4, 2]);
    changes("dimensions.Overall.missing = [0]", &evals, &gold, n, [4, 3]);
    changes("dimensions.overall.step = 0.5", &evals, &gold, accuracy, [Some(0.75), Some(0.5)]);
    changes("dimensions.overall.pass_mark = 7", &evals, &gold, accuracy, [Some(0.75), Some(1.0)]);
    changes("dimensions.overall.labels = [2, 9]", &evals, &gold, n, [4, 2]);
    changes("dimensions.overall.gate = false", &evals, &gold, |report| report.trust[0].gated, [true, false]);
    changes(
        "dimensions.overall.criteria = 'Why?'",
        &evals,
        &gold,
        |report| report.dimensions[0].criteria.is_some(),
        [false, true],
    );

    let (evals, gold) = (judged("bot", &["poor", "Great", "fair"]), human(&["poor", "good", "good"]));
    changes(
        "dimensions.overall.synonyms = { good = ['great'] }",
        &evals,
        &gold,
        accuracy,
        [Some(1.0 / 3.0), Some(2.0 / 3.0)],
    );
    let ordered = "[dimensions.overall]\nlabels = ['poor', 'fair', 'good']\nordered = true";
    changes(ordered, &evals, &gold, |report| report.trust[0].weights.name(), ["unweighted", "linear"]);
}

#[test]
fn version_and_date_settings_change_the_order() {
    let under = |version, lift| {
        with(
            judged("bot", &Vec::from_iter(scores(120).iter().map(|score| score + lift))),
            json!({"rubric_version": version}),
        )
    };
    let evals = [under("v1", 0), under("v2", 1), under("v3", 1)].concat();
    let current = |report: &Report| report.trust.iter().find(|cell| cell.current).unwrap().cell.rubric_version.clone();
    changes("rubric.versions = ['v3', 'v2', 'v1']", &evals, &[], current, ["v3", "v1"].map(String::from));
    changes("drift = { from = 'v1', to = 'v3' }", &evals, &[], |report| report.drift.len(), [2, 1]);
    changes("drift.margin = 0.2", &evals, &[], |report| report.drift[0].status == DriftStatus::Drifted, [true, false]);
    let dated =
        [with(under("a", 0), json!({"ts": "01/02/2026"})), with(under("b", 0), json!({"ts": "02/01/2026"}))].concat();
    changes("date_order = 'month_first'", &dated, &[], current, ["a", "b"].map(String::from));
}

#[test]
fn convergence_settings_change_the_state() {
    let counts = |report: &Report| (report.convergence.converged, report.convergence.exhausted);
    let (rising, swinging) = (review_loop("x", &[7.0, 7.5, 8.0]), review_loop("x", &[6.0, 7.0, 7.5]));
    changes("convergence.rounds = 4", &rising, &[], counts, [(1, 0), (0, 0)]);
    changes("convergence.threshold = 0.25", &rising, &[], counts, [(1, 0), (0, 0)]);
    changes("convergence.measure = 'range'", &rising, &[], counts, [(1, 0), (0, 0)]);
    changes("convergence.measure = 'population_variance'", &swinging, &[], counts, [(0, 0), (1, 0)]);
    changes("convergence.max_rounds = 3", &swinging, &[], counts, [(0, 0), (0, 1)]);
}

#[test]
fn unknown_and_impossible_settings_are_refused_by_name() {
    for (toml, named) in [
        ("colour = 1", "colour"),
        ("[trust]\nmin_kapa = 0.9", "min_kapa"),
        ("fields.itme = 'x'", "itme"),
        ("fields.gold.itme = 'x'", "itme"),
        ("dimensions.x.rnage = [1, 5]", "rnage"),
        ("trust.min_kappa = nan", "trust.min_kappa"),
        ("trust.min_human = 0", "trust.min_human"),
        ("dimensions.x.range = [5, 1]", "dimensions.x.range"),
        ("dimensions.x = { range = [1, 5], pass_mark = 7 }", "pass_mark"),
        ("dimensions.x = { range = [0, 1], step = 1e-9 }", "step"),
        ("dimensions.x.labels = ['yes', 'pass']", "labels"),
        ("dimensions.x.ordered = true", "ordered"),
        ("convergence.rounds = 1", "convergence.rounds"),
        ("fail_on = ['gloom']", "gloom"),
        ("max_age = 'soon'", "max_age"),
        ("provenance.human_sources = ['[']", "human_sources"),
    ] {
        let error = Settings::from_toml(toml).and_then(|settings| quis::run_jsonl(&settings, "", "")).unwrap_err();
        assert!(error.code == ErrorCode::Settings && error.message.contains(named), "{toml}: {error}");
    }
}
