use quis::Verdict;

use super::*;

const ITEMS: usize = 1800;

/// A reviewer that is right on the `easy` items and guesses on the rest.
fn guessing(name: &str, truth: &[bool], easy: &[bool], random: &mut Rng) -> Vec<Value> {
    judged(
        name,
        &Vec::from_iter(truth.iter().zip(easy).map(|(&truth, &easy)| if easy { truth } else { random.bool() })),
    )
}

/// Three such reviewers, and labels on a third of the items.
fn panel(easy_share: f64) -> (Vec<Value>, Vec<Value>) {
    let mut random = Rng::with_seed(5);
    let [truth, easy] = [0.5, easy_share].map(|chance| coin_flips(ITEMS, chance, &mut random));
    (["x", "y", "z"].map(|name| guessing(name, &truth, &easy, &mut random)).concat(), human(&truth[..ITEMS / 3]))
}

/// The rule found for one such reviewer, whose rows `reveal` which items are easy.
fn rule_for(toml: &str, reveal: impl Fn(&mut Value, bool)) -> quis::report::Route {
    let mut random = Rng::with_seed(9);
    let [truth, easy] = [0.5, 0.4].map(|chance| coin_flips(ITEMS, chance, &mut random));
    let mut evals = guessing("j", &truth, &easy, &mut random);
    evals.iter_mut().zip(easy).for_each(|(row, easy)| reveal(row, easy));
    let route = assess(&evals, &human(&truth[..ITEMS / 3]), toml).route.remove(0);
    assert!(route.verdict == Verdict::Pass && (route.automated - 0.4).abs() < 0.03, "{route:?}");
    route
}

#[test]
fn reviewers_that_fail_alone_pass_where_they_agree_and_the_file_has_every_item() {
    let (evals, gold) = panel(0.45);
    let project = Scratch::project(&evals, &gold, "");
    assert_eq!(project.quis(&["run"]).code, 1);
    assert!(project.report().next_step.ends_with("left to the reviewers: `quis route`."));
    let outcome = project.quis(&["route", "--csv", "out/routes.csv"]);
    assert_eq!((outcome.code, outcome.json["route"][0]["rule"].as_str()), (0, Some("items on which x, y and z agree")));

    let agreed = |item: usize| {
        Some(&evals[item]["label"])
            .filter(|&label| [1, 2].iter().all(|other| evals[other * ITEMS + item]["label"] == *label))
    };
    let line = |item| {
        format!(
            "i{item},overall,{},quis route\n",
            agreed(item).map_or("", |label| if *label == true { "pass" } else { "fail" })
        )
    };
    assert_eq!(
        project.read("out/routes.csv"),
        format!("item,dimension,rating,source\n{}", String::from_iter((0..ITEMS).map(line)))
    );
    assert_close(
        outcome.json["route"][0]["automated"].as_f64(),
        (0..ITEMS).filter_map(agreed).count() as f64 / ITEMS as f64,
    );
    assert_eq!(project.quis(&["route", "--csv", "gold.jsonl"]).code, 2);
    assert_ne!(project.quis(&["route", "--min-accuracy", "0.95"]).code, 0);
}

#[test]
fn a_pinned_rule_is_checked_and_no_other() {
    let (evals, gold) = panel(0.45);
    let pin = assess(&evals, &gold, "").route[0].settings.clone().unwrap();
    let checked = |toml: &str| assess(&evals, &gold, toml).route.remove(0);
    let pinned = checked(&pin);
    assert!(pinned.pinned && pinned.rules_tried == 1 && pinned.verdict == Verdict::Pass, "{pinned:?}");
    assert_eq!(checked("route.rules.overall.reviewers = ['x']").verdict, Verdict::Fail);
    let unknown = checked("route.rules.overall.reviewers = ['w']");
    assert!(
        unknown.verdict == Verdict::Blocked && unknown.explanation.contains("Choose from: x, y, z."),
        "{unknown:?}"
    );
    assert!(quis::Settings::from_toml("[route.rules.overall]").and_then(quis::Settings::validate).is_err());
}

#[test]
fn confidence_a_margin_or_a_slice_can_be_the_rule() {
    let confident = rule_for("", |row, easy| row["confidence"] = json!(if easy { 0.95 } else { 0.6 }));
    assert_eq!(confident.conditions.unwrap().min_confidence, Some(0.95));
    let sliced = rule_for("by = ['kind']", |row, easy| row["kind"] = json!(if easy { "Easy" } else { "hard" }));
    assert_eq!(sliced.conditions.unwrap().slices["kind"], ["Easy"]);
    let scored = rule_for("[dimensions.overall]\nrange = [0, 10]\npass_mark = 5", |row, easy| {
        let side = if row["label"].take() == true { 1 } else { -1 };
        row["score"] = json!(5 + side * if easy { 4 } else { 1 });
    });
    assert_eq!(scored.conditions.unwrap().min_margin, Some(4.0));
}

#[test]
fn noise_gives_no_rule_even_under_the_point_rule() {
    let (mut evals, gold) = panel(0.0);
    let mut random = Rng::with_seed(6);
    evals.iter_mut().for_each(|row| row["confidence"] = random.f64().into());
    let route = assess(&evals, &gold, "[trust]\nrule = 'point'\nmin_kappa = 0.1").route.remove(0);
    assert!(route.verdict != Verdict::Pass && route.settings.is_none() && route.rules_tried > 20, "{route:?}");
}

#[test]
fn retries_earn_no_rule_whether_or_not_its_reviewer_would_pass_alone() {
    let (evals, gold) = retried_until_right("j");
    for toml in ["", "route.rules.overall.reviewers = ['j']"] {
        let route = assess(&evals, &gold, toml).route.remove(0);
        assert!(route.verdict == Verdict::Fail && route.explanation.contains("kappa is 0.33"), "{route:?}");
    }
    // The reviewer guesses on as many other labelled items, with a low confidence, and so fails alone.
    let renamed = |mut row: Value| {
        row["item"] = format!("other-{}", row["item"].as_str().unwrap()).into();
        row
    };
    let guesses = with(judged("j", &flipped(&truth(300), 1)), json!({"confidence": 0.1})).into_iter().map(renamed);
    let evals = [with(evals, json!({"confidence": 0.9})), guesses.collect()].concat();
    let report = assess(&evals, &[gold.clone(), gold.into_iter().map(renamed).collect()].concat(), "");
    let route = &report.route[0];
    assert_eq!((report.trust[0].verdict, route.verdict), (Verdict::Fail, Verdict::Fail));
}

#[test]
fn labels_are_not_asked_for_where_they_would_not_help() {
    let explanation = |said: &[&'static str], toml| {
        assess(&judged("j", said), &human(&truth(said.len())), toml).route.remove(0).explanation
    };
    let under_the_bar = explanation(&flipped(&truth(300), 20), "route.min_accuracy = 0.96");
    assert!(under_the_bar.contains("unlikely to bring a PASS"), "{under_the_bar}");
    let near_the_bar = explanation(&flipped(&truth(100), 7), "");
    assert!(near_the_bar.contains("many times these labels"), "{near_the_bar}");
    let all_labelled = explanation(&flipped(&truth(80), 10), "");
    assert!(all_labelled.contains("more items have to be rated first"), "{all_labelled}");
}
