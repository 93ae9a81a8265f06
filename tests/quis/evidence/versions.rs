//! Which versions a label serves, and when it is only for development.

use super::*;

fn under(version: &str, said: &[&str]) -> Vec<Value> {
    with(judged("j", said), json!({"prompt_version": version, "content": "text"}))
}

#[test]
fn labels_on_which_an_earlier_version_did_not_pass_need_fresh_ones_beside_them() {
    let (poor, good) = (flipped(&truth(120), 3), flipped(&truth(240), 29));
    let report = |versions: [&str; 2], labels| {
        let evals = [under(versions[0], &poor), under(versions[1], &good[..labels])].concat();
        assess(&evals, &human(&truth(labels)), "")
    };
    assert_eq!(reasons(&report(["v1", "v2"], 120)), ["tuning_unchecked"]);
    assert_eq!(report(["v1", "v2"], 240).verdict, Verdict::Pass);

    let unordered = report(["brief", "careful"], 120);
    let careful = unordered.trust.iter().find(|cell| cell.cell.rubric_version == "careful").unwrap();
    assert_eq!(careful.verdict, Verdict::Pass);
}

#[test]
fn a_label_that_quis_wrote_serves_every_version_that_asks_the_same() {
    let evals = [under("v1", &truth(60)), under("v2", &truth(60))].concat();
    let labels_of_v2 = |extra, toml| cell(&assess(&evals, &with(human(&truth(60)), extra), toml)).n;
    let own = json!({"rubric_version": "v1", "quis_format": 1});
    let two_questions = "[dimensions.overall.versions]\nv1.criteria = 'Is it kind?'\nv2.criteria = 'Is it brief?'";
    assert_eq!(labels_of_v2(own.clone(), ""), 60);
    assert_eq!(labels_of_v2(own, two_questions), 0);
    assert_eq!(labels_of_v2(json!({"rubric_version": "v1"}), ""), 0);
}

#[test]
fn a_label_from_the_queue_ends_with_the_question_that_it_answered() {
    let (evals, asking) = (under("v1", &truth(60)), |criteria| format!("dimensions.overall.criteria = '{criteria}'"));
    let served = Scratch::project(&evals, &[], &asking("Is it kind?")).quis(&["queue", "--limit", "40"]).json;
    let gold = with(served["queue"]["items"].as_array().unwrap().clone(), json!({"source": "human", "label": "pass"}));
    let labels = |criteria| cell(&assess(&evals, &gold, &asking(criteria))).n;
    assert_eq!([labels("Is it  KIND?"), labels("Is it brief?")], [40, 0]);
}

#[test]
fn the_advice_names_every_version_to_run_and_is_enough() {
    let versions = [("v1", 2), ("v2", 3), ("v3", 5), ("v4", 59)];
    let on = |items| {
        let evals = versions.map(|(name, every)| under(name, &flipped(&truth(items), every))).concat();
        assess(&evals, &human(&truth(120)), "")
    };
    let advice = cell(&on(120)).explanation.clone();
    let (_, rest) = advice.split_once("run it and v1, v2, v3 on the same ").expect(&advice);
    let unlabelled: usize = rest.split(' ').next().unwrap().parse().unwrap();
    assert_eq!(on(120 + unlabelled).verdict, Verdict::Pass);
}
