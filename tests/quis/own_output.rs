//! What quis writes does not come back to harm a later run.

use crate::support::*;

#[test]
fn its_reports_and_history_among_the_logs_are_not_read_as_logs() {
    let scratch = Scratch::project(&[], &human(&truth(60)), "");
    scratch.write("logs/tables/report.json", lines(&judged("bot", &truth(60))));
    for (evals, out) in [("logs", "logs/monday"), ("logs", "logs"), ("logs", "out"), ("logs/**/*.json*", "out")] {
        assert_eq!(scratch.quis(&["run", "--evals", evals, "--out", out, "--state", "logs/state"]).code, 0, "{out}");
        let _ = std::fs::remove_file(scratch.path("logs/monday/.quis-files"));
    }
    assert_eq!(scratch.report().inputs.len(), 2);
}

#[test]
fn history_survives_a_checkout_that_changes_line_ends() {
    let scratch = Scratch::project(&judged("bot", &truth(60)), &human(&truth(60)), "state = 'state'");
    scratch.quis(&["run", "--as-of=2026-03-01"]);
    scratch.write("state/history.jsonl", scratch.read("state/history.jsonl").replace('\n', "\r\n"));
    assert_eq!(scratch.quis(&["run", "--as-of=2026-03-02"]).code, 0);
    assert_eq!(scratch.read("state/history.jsonl").matches("{\"run\"").count(), 2);
}

#[test]
fn rows_that_end_in_a_bare_carriage_return_are_named_as_such() {
    let report = assess(&[lines(&judged("bot", &truth(9))).replace('\n', "\r").into()], &[], "");
    assert!(finding(&report, "malformed_rows").unwrap().message.contains("bare carriage return"));
}

#[test]
fn a_line_that_is_no_row_is_described_in_words() {
    let evals = [judged("bot", &truth(9)), vec!["null".into()]].concat();
    let report = assess(&evals, &[], "");
    assert!(
        finding(&report, "malformed_rows")
            .unwrap()
            .message
            .contains("where a JSON object with the row's fields is needed")
    );
}
