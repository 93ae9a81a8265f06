//! `compare`, `estimate`, `route` and `agree`.

mod agree;
mod compare;
mod estimate;
mod head_to_head;
mod headline;
mod route;

use fastrand::Rng;
use quis::Report;
use serde_json::{Value, json};

use crate::support::*;

/// Scores from 1 to 5 for 120 items, on which the figures of other packages were computed.
fn true_scores() -> Vec<usize> {
    (0..120).map(|item| item * 7 % 5 + 1).collect()
}

/// [`true_scores`], with every `every`th one moved `step` levels round the scale.
fn moved_scores(every: usize, step: usize) -> Vec<usize> {
    let moved = |(item, score): (usize, usize)| if item % every == 0 { (score - 1 + step) % 5 + 1 } else { score };
    true_scores().into_iter().enumerate().map(moved).collect()
}

fn coin_flips(items: usize, chance: f64, random: &mut Rng) -> Vec<bool> {
    (0..items).map(|_| random.f64() < chance).collect()
}

/// A reviewer that is wrong on a third of 600 items, and was then run again on the labelled 300 wherever it was wrong.
fn retried_until_right(reviewer: &str) -> (Vec<Value>, Vec<Value>) {
    let (truth, on_day) = (truth(600), |day| json!({"timestamp": format!("2026-03-0{day}T00:00:00Z")}));
    let second_answers = judged(reviewer, &truth[..300]).into_iter().step_by(3).collect();
    let evals = [with(judged(reviewer, &flipped(&truth, 3)), on_day(1)), with(second_answers, on_day(1))];
    (evals.concat(), human(&truth[..300]))
}

#[test]
fn a_run_has_every_section_and_keeps_its_verdict() {
    let truth = truth(300);
    let evals = [("v1", 3), ("v2", 4)]
        .map(|(version, every)| with(judged("j", &flipped(&truth, every)), json!({"rubric_version": version})));
    let gold = [human(&truth[..200]), with(human(&truth[..200]), json!({"reviewer": "h2"}))].concat();
    let Report { verdict, compare, estimates, route, agree, .. } =
        assess(&evals.concat(), &gold, "trust.rule = 'once'");
    assert_eq!(
        (compare.pairs.len(), compare.ranking.len(), estimates.len(), route.len(), agree.len()),
        (1, 2, 1, 1, 1)
    );
    assert_eq!((verdict, agree[0].verdict), (quis::Verdict::Blocked, quis::Verdict::Pass));
}

#[test]
fn a_blocker_blocks_each_command() {
    let truth = truth(200);
    let evals = [judged("x", &truth), judged("y", &truth)].concat();
    let gold = [human(&truth), with(human(&truth), json!({"reviewer": "h2"}))].concat();
    let commands: [&[&str]; 4] = [&["compare", "x", "y"], &["estimate"], &["route", "--csv", "routes.csv"], &["agree"]];
    for (toml, code) in [("", 0), ("trust.required = ['absent']", 3)] {
        let project = Scratch::project(&evals, &gold, toml);
        assert_eq!(commands.map(|command| project.quis(command).code), [code; 4]);
        assert_eq!(project.read("routes.csv").contains("pass"), code == 0);
    }
}

#[test]
fn no_command_shows_a_held_out_item() {
    let truth = truth(200);
    let evals = [judged("wrong", &flipped(&truth, 1)), judged("right", &truth)].concat();
    let gold = [
        human(&truth),
        with(human(&truth), json!({"reviewer": "h2"})),
        with(human(&flipped(&truth, 1)), json!({"reviewer": "h3"})),
    ];
    let project = Scratch::project(&evals, &gold.concat(), "trust.holdout = 0.5");
    let compared = project.quis(&["compare", "wrong", "right", "--limit", "500"]).json;
    let items = |list: &Value| Vec::from_iter(list.as_array().unwrap().iter().map(|it| it["item"].clone()));
    let pair = &compared["compare"]["pairs"][0];
    let (held_out, open) = (pair["n"].as_u64().unwrap(), items(&pair["items"]));
    assert!((80..120).contains(&held_out) && pair["fixed"] == held_out, "{pair}");
    assert_eq!(open.len() as u64, 200 - held_out);
    let discussed = items(&project.quis(&["agree"]).json["agree"][0]["discuss"]);
    assert!(!discussed.is_empty() && discussed.iter().all(|item| open.contains(item)));
    // A slice for each item would give away its label.
    let estimates = project.quis(&["estimate", "--by", "item", "--reviewer", "wrong"]).json["estimates"].clone();
    assert_eq!(estimates.as_array().unwrap().iter().filter(|it| it["estimate"]["value"].is_null()).count(), 200);
}
