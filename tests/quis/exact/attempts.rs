//! A draw that went badly makes the next one harder, and cannot be thrown away.

use super::*;

fn wealth_needed(opened: &Opened) -> f64 {
    opened.section.as_ref().unwrap().cells[0].wealth_needed
}

/// The v-th further attempt needs 20·v(v+1), which is 40 and then 120.
#[test]
fn each_further_attempt_needs_more_until_one_passes() {
    let project = with_a_draw("");
    assert_eq!(project.quis(&["draw", "open"]).code, 3, "a draw that has no label is not given up by accident");
    assert_eq!(project.quis(&["draw", "open", "--abandon"]).json["draw"]["cells"][0]["wealth_needed"], 40.0);
    label(&project, &queue(&project, 2), opposite);
    assert_eq!(wealth_needed(&open(&project)), 120.0);
    label(&project, &queue(&project, 100), rating);
    assert_eq!(wealth_needed(&open(&project)), 20.0);
    assert_eq!(project.quis(&["draw", "show"]).json["draws"].as_array().unwrap().len(), 4);

    let cell = exact(&project);
    let verdicts = [cell.proof, cell.next_proof].map(|proof| proof.unwrap().verdict);
    assert_eq!((cell.verdict, verdicts), (Verdict::Pass, [Verdict::Pass, Verdict::Blocked]));
}

#[test]
fn a_new_name_for_the_reviewer_is_no_fresh_start() {
    let project = with_a_draw("");
    project.write("evals.jsonl", lines(&with(reviews(ITEMS), json!({"reviewer": "renamed"}))));
    assert_eq!(wealth_needed(&open(&project)), 40.0);
}

#[test]
fn labels_whose_draw_is_gone_are_set_aside_and_it_counts_as_an_attempt() {
    let project = with_a_draw("");
    label(&project, &queue(&project, 80), rating);
    std::fs::remove_dir_all(project.path("state")).unwrap();
    assert_eq!(project.quis(&["run"]).code, 3);
    let report = project.report();
    assert!(report.trust[0].n == 0 && finding(&report, "draw_missing").is_some());
    assert_eq!(wealth_needed(&open(&project)), 40.0);
}

#[test]
fn skips_do_not_keep_an_old_pass_alive_beside_a_new_draw_that_looks_poor() {
    let project = with_a_draw("");
    label(&project, &queue(&project, 60), rating);
    open(&project);
    let answered: Vec<_> = queue(&project, 120).into_iter().step_by(2).collect();
    label(&project, &answered, |item| truth(2)[item % 2]);
    assert_ne!(exact(&project).verdict, Verdict::Pass);
}
