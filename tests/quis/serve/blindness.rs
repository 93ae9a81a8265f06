//! A labeller sees the item, and nothing that a reviewer said.

use super::*;

#[test]
fn a_labeller_is_sent_nothing_that_a_reviewer_said() {
    let sent = |verdicts: &[&str]| {
        let evals = with(judged("the-reviewer", verdicts), json!({"content": "Some work", "evidence": "its-reasons"}));
        let project = Scratch::project(&evals, &[], "");
        let server = Server::start(&project, &[]);
        let next = server.act("ana", "answer", &server.show("ana"), &["pass"]).1;
        format!("{next}{}", server.get(&server.path("ana")).body)
    };
    let as_rated = sent(&truth(6));
    assert_eq!(as_rated, sent(&flipped(&truth(6), 1)));
    assert!(as_rated.contains("Some work") && !as_rated.contains("the-reviewer") && !as_rated.contains("its-reasons"));
}
