//! A sheet with other files beside it.

use super::*;

#[test]
fn a_log_of_the_current_version_is_more_of_the_same_reviewer() {
    let (said, truth) = verdicts();
    let old = noisy(&truth, 2);
    let sheet = csv(&[("ticket", &ids()), ("lead", &truth), ("bot_prompt1", &old), ("bot_prompt2", &said)]);
    let log = csv(&[("ticket", &each(|row| format!("later{row}"))), ("bot_prompt2", &said)]);
    let found = run_on(&[("log.csv", log), ("sheet.csv", sheet)], &["log.csv", "sheet.csv", "--human-column", "lead"]);
    assert_cells(&found, &[("bot@prompt1", &old, &truth), ("bot@prompt2", &said, &truth)]);
    assert_eq!(found.0.queue.judged, 2 * ROWS as u64);
}

#[test]
fn a_worksheet_whose_rows_name_the_person_is_no_sheet() {
    let (said, truth) = verdicts();
    let sheet = csv(&[("ticket", &ids()), ("lead", &truth), ("bot", &said)]);
    let worksheet =
        csv(&[("ticket", &ids()), ("label", &truth), ("reviewer", &cycle(&["lead"])), ("source", &cycle(&["human"]))]);
    let files = [("sheet.csv", sheet), ("again.csv", worksheet)];
    let found = run_on(&files, &["sheet.csv", "--human-column", "lead", "--gold", "again.csv"]);
    assert_cells(&found, &[("bot", &said, &truth)]);
}

#[test]
fn text_that_is_not_shown_is_named() {
    let (said, truth) = verdicts();
    let (_, printed) =
        run_sheet(&[("id", &ids()), ("draft", &text("draft")), ("lead", &truth), ("bot", &said)], &["lead"]);
    assert!(printed.contains("--set fields.content=draft"), "{printed}");
}
