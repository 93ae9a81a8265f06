//! No figure takes the labels of a weighted draw for a uniform sample.

use super::*;

const MANY: usize = 10_000;

/// The reviewer fails one item in fifty, and is wrong on all of those and right on the rest.
///
/// Its true accuracy is 0.98, and people would pass all the work. A draw gives its fails 12% of the tickets, so labels
/// taken as uniform would put its accuracy near 0.88.
fn labelled_by_a_draw(rows_name_the_draw: bool) -> Scratch {
    let said: Vec<_> = (0..MANY).map(|item| if item % 50 == 0 { "fail" } else { "pass" }).collect();
    let project = Scratch::project(&with_content(judged("r", &said)), &[], "state = 'state'");
    open(&project);
    let mut served = queue(&project, 600);
    if !rows_name_the_draw {
        served = served.iter().map(|entry| json!({"item": entry["item"]})).collect();
        served.remove(3);
    }
    label(&project, &served, |_| "pass");
    project
}

#[test]
fn accuracy_and_the_confusion_table_weigh_the_labels_even_if_their_rows_have_lost_the_draw() {
    for rows_name_the_draw in [true, false] {
        let project = labelled_by_a_draw(rows_name_the_draw);
        project.quis(&["run"]);
        let report = project.report();
        let (cell, passed) = (&report.trust[0], &report.trust[0].confusion.counts[1]);
        for accuracy in [cell.accuracy.value().unwrap(), passed[1] / (passed[0] + passed[1])] {
            assert!((accuracy - 0.98).abs() < 0.015, "{accuracy}");
        }
        assert!(cell.drawn >= Some(599) && finding(&report, "weighted_labels").is_some());
    }
}

#[test]
fn the_audits_thin_the_labels_and_the_agreement_among_people_leaves_them_out() {
    let project = with_a_draw("");
    let served = queue(&project, 100);
    for person in ["sim-1", "sim-2"] {
        label(&project, &with(served.clone(), json!({"reviewer": person})), |item| truth(2)[item % 2]);
    }
    project.quis(&["run"]);
    let examined = project.report().audits.iter().map(|audit| audit.examined).max().unwrap();
    assert!((50..100).contains(&examined), "{examined}");
    let agree = project.quis(&["agree"]);
    assert!(agree.code == 3 && agree.stderr.contains("weighted draw"), "{agree:?}");
}
