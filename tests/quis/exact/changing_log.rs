//! The log moves on while a draw is open: work is revised, old rows are dropped, and ratings are replaced.

use super::*;

/// A first round, in which the reviewer is right.
fn first_round() -> Vec<Value> {
    with(reviews(ITEMS), json!({"round": 1}))
}

/// Both rounds. The work that failed has been mended, and passes.
fn mended() -> String {
    let failed = first_round().into_iter().filter(|row| row["label"] == "fail").collect();
    lines(&[first_round(), with(failed, json!({"round": 2, "label": "pass", "content": "Mended."}))].concat())
}

#[test]
fn the_frozen_round_is_served_and_proved_after_the_work_is_revised() {
    let project = Scratch::project(&first_round(), &[], "state = 'state'");
    open(&project);
    project.write("evals.jsonl", mended());
    let served = queue(&project, 80);
    assert!(served.iter().all(|entry| entry["round"] == 1 && entry["content"] != "Mended."));
    label(&project, &served, rating);
    assert_eq!(exact(&project).proof.unwrap().verdict, Verdict::Pass);
}

#[test]
fn a_label_on_one_round_is_never_held_against_the_rating_of_another() {
    let project = Scratch::project(&first_round(), &[], "state = 'state'");
    label(&project, &queue(&project, 1500), rating);
    project.write("evals.jsonl", mended());
    open(&project);
    label(&project, &queue(&project, 100), |_| "pass");
    let proof = exact(&project).proof.unwrap();
    assert_eq!((proof.earlier_labels, proof.kappa.value(), proof.verdict), (0, Some(1.0), Verdict::Pass));
}

#[test]
fn labels_still_count_once_their_reviews_have_left_the_log() {
    let project = with_a_draw("");
    label(&project, &queue(&project, 80), rating);
    project.write("evals.jsonl", lines(&reviews(ITEMS)[ITEMS / 3..]));
    let cell = exact(&project);
    assert_eq!((cell.verdict, cell.proof.unwrap().labels), (Verdict::Pass, 80));
}

#[test]
fn deleting_the_items_that_it_got_wrong_gains_nothing_with_or_without_a_holdout() {
    for toml in ["", "trust.holdout = 0.5"] {
        let project = with_a_draw(toml);
        let is_kept = |row: &Value| !number(row).is_multiple_of(3);
        label(&project, &Vec::from_iter(queue(&project, 250).into_iter().filter(is_kept)), rating);
        project.write("evals.jsonl", lines(&Vec::from_iter(reviews(ITEMS).into_iter().filter(is_kept))));
        let cell = exact(&project);
        assert!(cell.verdict == Verdict::Blocked && cell.explanation.contains("left the log"), "{}", cell.explanation);
    }
}

#[test]
fn ratings_that_were_changed_after_the_draw_void_it() {
    let project = with_a_draw("");
    label(&project, &queue(&project, 80), opposite);
    project.write("evals.jsonl", lines(&judged("r", &Vec::from_iter((0..ITEMS).map(opposite)))));
    let cell = exact(&project);
    assert!(cell.verdict == Verdict::Blocked && cell.explanation.contains("no longer those that the draw froze"));
}

#[test]
fn items_without_content_are_named_as_left_out() {
    let evals = [reviews(1000), judged("r", &Vec::from_iter((0..ITEMS).map(rating))).split_off(1000)].concat();
    let project = Scratch::project(&evals, &[], "state = 'state'");
    assert!(open(&project).reason.contains("leaves out 2,000 of 3,000"));
    label(&project, &queue(&project, 70), rating);
    assert!(exact(&project).explanation.contains("2,000 more, which are not in the draw"));
}
