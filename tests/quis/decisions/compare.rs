use quis::report::Direction;

use super::*;

fn pair(outcome: &Outcome) -> &Value {
    &outcome.json["compare"]["pairs"][0]
}

/// `cohen_kappa_score` in scikit-learn with linear weights, for B less that for A.
#[test]
fn the_difference_matches_scikit_learn() {
    let evals = [judged("a", &moved_scores(3, 1)), judged("b", &moved_scores(7, 2))].concat();
    let outcome = Scratch::project(&evals, &human(&true_scores()), "").quis(&["compare", "a", "b"]);
    assert_close(pair(&outcome)["difference"]["value"].as_f64(), 0.10320781);
}

/// `precision_recall_fscore_support` in scikit-learn.
#[test]
fn the_figures_for_each_label_match_scikit_learn() {
    let words = |scores: Vec<usize>| Vec::from_iter(scores.iter().map(|score| ["v", "w", "x", "y", "z"][score - 1]));
    let report = assess(&judged("j", &words(moved_scores(7, 2))), &human(&words(true_scores())), "");
    let label = report.trust[0].per_label.iter().find(|it| it.label == "w").unwrap();
    assert_close(label.support, 24.0);
    for (figure, expected) in [(&label.precision, 0.84), (&label.recall, 0.875), (&label.f1, 0.857142857)] {
        let found = figure.interval().unwrap();
        assert_close(found.value, expected);
        assert!(found.low < expected - 0.1 && expected + 0.05 < found.high, "{found:?}");
    }
}

#[test]
fn the_exit_code_says_whether_b_is_no_worse() {
    let truth = truth(400);
    let evals = [
        judged("poor", &flipped(&truth, 3)),
        judged("good", &flipped(&truth, 25)),
        judged("copy", &flipped(&truth, 25)),
    ];
    let project = Scratch::project(&evals.concat(), &human(&truth[..300]), "");
    for (a, b, code, outcome) in
        [("poor", "good", 0, "better"), ("good", "poor", 1, "worse"), ("good", "copy", 0, "equivalent")]
    {
        let found = project.quis(&["compare", a, b]);
        assert_eq!((found.code, pair(&found)["outcome"].as_str()), (code, Some(outcome)));
    }
    // Of the multiples of 3 and of 25, those of 75 are wrong under both.
    let better = project.quis(&["compare", "poor", "good", "--limit", "2"]);
    assert_eq!(["fixed", "broken", "differing"].map(|key| pair(&better)[key].as_u64()), [Some(96), Some(8), Some(34)]);
    assert!(
        better.stderr.contains("New misses: 4 (i25, i125") && better.stderr.contains("Fixed: 96 (i3, i9"),
        "{}",
        better.stderr
    );
}

#[test]
fn few_labels_decide_nothing_and_an_unknown_name_lists_the_choices() {
    let truth = truth(40);
    let project = Scratch::project(
        &[judged("x", &flipped(&truth, 5)), judged("y", &flipped(&truth, 7))].concat(),
        &human(&truth),
        "",
    );
    let undecided = project.quis(&["compare", "x", "y"]);
    assert!(undecided.code == 3 && pair(&undecided)["labels_needed"].as_u64() > Some(40), "{undecided:?}");
    let unknown = project.quis(&["compare", "x", "z@v1"]);
    assert!(unknown.code == 3 && unknown.stderr.contains("Choose from: x, y."), "{unknown:?}");
    assert_eq!([project.quis(&["compare", "x", "X"]).code, project.quis(&["compare", "x"]).code], [3, 2]);
}

#[test]
fn a_dimension_that_b_left_out_or_items_that_it_failed_on_block() {
    let (truth, on) = (truth(200), |dimension| json!({"dimension": dimension}));
    let gold = [with(human(&truth), on("tone")), with(human(&truth), on("safety"))].concat();
    let old = [with(judged("old", &truth), on("tone")), with(judged("old", &truth), on("safety"))].concat();
    let mut new = with(judged("new", &truth), on("tone"));
    let project = Scratch::project(&[old.clone(), new.clone()].concat(), &gold, "");
    assert_eq!(
        [&[][..], &["--dimension", "tone"]]
            .map(|flags| project.quis(&[&["compare", "old", "new"], flags].concat()).code),
        [3, 0]
    );

    new[150..].iter_mut().for_each(|row| row["status"] = "timeout".into());
    let outcome =
        Scratch::project(&[old, new].concat(), &gold, "").quis(&["compare", "old", "new", "--dimension", "tone"]);
    assert!(outcome.code == 3 && outcome.stderr.contains("answered only 75%"), "{outcome:?}");
}

#[test]
fn retries_until_right_do_not_win_a_comparison_or_a_rank() {
    let (retried, gold) = retried_until_right("retried");
    let others = [judged("x", &flipped(&truth(600), 9)), judged("y", &flipped(&truth(600), 11))];
    let project = Scratch::project(&[retried, others.concat()].concat(), &gold, "");
    let outcome = project.quis(&["compare", "x", "retried"]);
    assert_eq!((outcome.code, pair(&outcome)["outcome"].as_str()), (1, Some("worse")));
    let ranking = project.quis(&["compare"]).json;
    assert!(ranking["compare"]["ranking"].as_array().unwrap().iter().all(|it| it["reviewer"] != "retried"));
}

#[test]
fn ranks_overlap_where_the_labels_cannot_tell() {
    let truth = truth(200);
    let rated = |(name, every, cost)| with(judged(name, &flipped(&truth, every)), json!({"cost": cost}));
    let report = assess(&[("z", 3, 0.25), ("x", 25, 2.0), ("y", 23, 1.0)].map(rated).concat(), &human(&truth), "");
    let ranks: Vec<_> =
        report.compare.ranking.iter().map(|it| (&*it.cell.reviewer, it.best_rank, it.worst_rank, it.cost)).collect();
    assert_eq!(ranks, [("x", 1, 2, Some(2.0)), ("y", 1, 2, Some(1.0)), ("z", 3, 3, Some(0.25))]);
}

#[test]
fn drift_leads_with_its_direction() {
    let truth = truth(300);
    let rated = |(version, every)| with(judged("j", &flipped(&truth, every)), json!({"rubric_version": version}));
    let evals = [("v1", 3), ("v2", 25), ("v3", 25), ("v4", 3)].map(rated).concat();
    let drift = assess(&evals, &human(&truth), "").drift;
    assert_eq!(
        Vec::from_iter(drift.iter().map(|it| it.direction)),
        [Direction::Better, Direction::Same, Direction::Worse]
    );
    assert!(drift[0].explanation.starts_with("The new version agrees with people better."));
    assert_eq!(assess(&evals, &[], "").drift[0].direction, Direction::Unknown);
}

#[test]
fn a_version_that_was_patched_to_fit_the_labels_is_not_better() {
    let truth = truth(600);
    let (poor, version) = (flipped(&truth, 3), |name| json!({"rubric_version": name}));
    let patched = [&truth[..200], &poor[200..]].concat();
    let evals = [with(judged("j", &poor), version("v1")), with(judged("j", &patched), version("v2"))].concat();
    assert_eq!(assess(&evals, &human(&truth[..200]), "").drift[0].direction, Direction::Same);
    let outcome = Scratch::project(&evals, &human(&truth[..200]), "").quis(&["compare", "j@v1", "j@v2"]);
    assert_close(pair(&outcome)["difference"]["value"].as_f64(), 0.0);
}
