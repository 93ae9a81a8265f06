//! Each finding is raised by its cause, and by nothing in clean data.

use quis::{Verdict, report::Severity};
use serde_json::{Value, json};

use crate::support::*;

/// The finding's code, words that its message has to hold, the evals, the gold and the settings.
type Case = (&'static str, &'static str, Vec<Value>, Vec<Value>, &'static str);

fn cases() -> Vec<Case> {
    let (good, gold) = (|| judged("bot", &truth(100)), || human(&truth(100)));
    let and = |rows: Vec<Value>, more: &[Value]| [&rows, more].concat();
    let under = |version: &str, rows| with(rows, json!({"rubric_version": version}));
    let shifted = |by: i32| judged("bot", &Vec::from_iter(scores(60).iter().map(|score| score + by)));
    let keyed = |trace| json!({"task_id": "i0", "trace_id": trace, "reviewer": "bot", "label": "pass"});
    let dated = |label, day| json!({"item": "i0", "reviewer": "bot", "label": label, "timestamp": day});
    let three = ["x", "y", "z"].map(|name| judged(name, &[&["pass"; 2], &truth(98)[..]].concat())).concat();
    let mostly_passes: Vec<_> =
        good().into_iter().enumerate().filter(|(at, _)| at % 2 == 0 || *at < 30).map(|(_, row)| row).collect();
    vec![
        ("no_ratings", "0 rows", vec![], gold(), ""),
        (
            "ambiguous_field",
            "`label` is pass and `verdict` is fail",
            with(good(), json!({"verdict": "fail"})),
            gold(),
            "",
        ),
        ("ambiguous_field", "twice", with(good(), json!({"Label": "fail"})), gold(), ""),
        ("ambiguous_field", "trace_id", and(good(), &[keyed("a"), keyed("b")]), gold(), ""),
        (
            "ambiguous_field",
            "model",
            [rows(&truth(9), json!({"model": "s"})), rows(&truth(9), json!({"model": "l"}))].concat(),
            gold(),
            "",
        ),
        ("ambiguous_field", "timestamp", vec![dated("pass", "03/04/2026"), dated("fail", "04/03/2026")], gold(), ""),
        ("required_reviewer_missing", "1 of 1", good(), gold(), "trust.required = ['other']"),
        (
            "required_reviewer_missing",
            "under v2",
            and(under("v1", good()), &under("v2", judged("x", &truth(9)))),
            gold(),
            "trust.required = ['bot']\nrubric.versions = ['v1', 'v2']",
        ),
        ("malformed_input", "2 of 102 rows", and(good(), &[json!("[1]"), json!("oops")]), gold(), ""),
        ("field_never_present", "meta.who", good(), gold(), "fields.author = 'meta.who'"),
        ("version_undeclared", "v3: 100", under("v3", good()), gold(), "rubric.versions = ['v1']"),
        ("machine_in_gold", "3 of 103", good(), and(gold(), &rows(&truth(3), json!({"source": "llm"}))), ""),
        ("gold_source_unknown", "3 of 103", good(), and(gold(), &rows(&truth(3), json!({}))), ""),
        ("human_in_evals", "3 of 103", and(good(), &human(&truth(3))), gold(), ""),
        ("self_review", "100 of 200", and(good(), &with(good(), json!({"author": "bot"}))), gold(), ""),
        ("errored_reviews", "1 of 101", and(good(), &[json!({"item": "z", "is_error": true})]), gold(), ""),
        ("off_scale", "maybe from bot", and(good(), &judged("bot", &["maybe"])), gold(), ""),
        ("wrong_kind", "#DIV/0! from bot", and(shifted(0), &judged("bot", &["#DIV/0!"])), human(&scores(60)), ""),
        ("no_overlap", "\"other\"", good(), with(human(&["pass"]), json!({"item": "other"})), ""),
        ("dimension_unreviewed", "tone", good(), and(gold(), &with(gold(), json!({"dimension": "tone"}))), ""),
        ("uneven_coverage", "35 labels", mostly_passes, gold(), ""),
        ("rubric_unclear", "1 of 1 pair", and(good(), &judged("x", &flipped(&truth(100), 3))), vec![], ""),
        ("rubric_drift", "rose by 1.00", and(under("v1", shifted(0)), &under("v2", shifted(1))), vec![], ""),
        (
            "ratings_unstable",
            "1 of 1",
            and(under("v1", good()), &under("v2", judged("bot", &flipped(&truth(100), 1)))),
            vec![],
            "",
        ),
        (
            "versions_incomparable",
            "share 2 items",
            and(under("v1", good()), &under("v2", judged("bot", &truth(2)))),
            vec![],
            "",
        ),
        ("rubber_stamp", "50 of 50", judged("bot", &["pass"; 100]), gold(), ""),
        ("lenient", "by 1.0 on 60", shifted(1), human(&scores(60)), ""),
        ("harsh", "by 1.0 on 60", shifted(-1), human(&scores(60)), ""),
        ("never_converges", "1 of 1", review_loop("x", &[3.0, 8.0].repeat(4)), vec![], ""),
        ("unanimous_miss", "1 of 50", three, gold(), ""),
        ("queue_starved", "98 of 100", good(), human(&truth(2)), ""),
        (
            "content_changed",
            "100 of 100",
            with(good(), json!({"content_hash": "new"})),
            with(gold(), json!({"content_hash": "old"})),
            "",
        ),
        ("gold_unused", "100 of 100", under("v2", good()), under("v1", gold()), ""),
        ("scale_assumed", "from 1 to 10", shifted(0), vec![], ""),
        ("version_order_assumed", "v1 before v2", and(under("v1", good()), &under("v2", good())), gold(), ""),
        ("round_assumed", "1 of 1", review_loop("i0", &[3.0, 8.0]), human(&[8]), ""),
        ("malformed_rows", "line 101", and(good(), &[json!("{\"item\":")]), gold(), ""),
        ("unreadable_field", "`confidence` in 100", with(good(), json!({"confidence": 85})), gold(), ""),
        (
            "missing_evidence",
            "bot on 100 of 100",
            and(good(), &with(judged("x", &truth(100)), json!({"evidence": "line 4"}))),
            gold(),
            "",
        ),
        ("unused_setting", "the dimension tone", good(), gold(), "dimensions.tone.gate = false"),
        ("unused_setting", "the retired reviewer x", good(), gold(), "trust.retired = ['x']"),
        ("converged", "1 of 1", review_loop("x", &[7.0; 3]), vec![], ""),
        (
            "reviewer_behind",
            "bot@v1 (not v2)",
            [under("v1", good()), under("v1", judged("x", &truth(9))), under("v2", judged("x", &truth(9)))].concat(),
            gold(),
            "",
        ),
    ]
}

#[test]
fn each_cause_raises_its_finding_once_with_its_count() {
    for (code, words, evals, gold, toml) in cases() {
        let report = assess(&evals, &gold, toml);
        let raised: Vec<_> = report.findings.iter().filter(|finding| finding.code.name() == code).collect();
        assert!(
            raised.len() == 1 && raised[0].message.contains(words),
            "{code} with {words:?}: {:#?}",
            report.findings
        );
        assert!(raised[0].severity != Severity::Blocker || report.verdict == Verdict::Blocked, "{code}");
        assert!(report.findings.is_sorted_by_key(|finding| finding.severity));
    }
}

#[test]
fn clean_data_raises_nothing() {
    let report = assess(&judged("bot", &flipped(&truth(200), 25)), &human(&truth(200)), "");
    assert_eq!((report.verdict, report.findings), (Verdict::Pass, vec![]));
}

#[test]
fn a_starved_queue_is_minor_when_no_verdict_waits_for_it() {
    let severity = |labels| {
        finding(&assess(&judged("bot", &truth(200)), &human(&truth(labels)), ""), "queue_starved").unwrap().severity
    };
    assert_eq!([severity(10), severity(100)], [Severity::Major, Severity::Minor]);
}

#[test]
fn chance_alone_rarely_raises_a_finding_about_habits() {
    let mut random = fastrand::Rng::with_seed(3);
    let mut raised = 0;
    for _ in 0..200 {
        let people: Vec<_> = (0..60).map(|_| random.bool()).collect();
        let said: Vec<_> = people.iter().map(|&passes| passes != (random.f64() < 0.25)).collect();
        let evals: Vec<_> = judged("bot", &said).into_iter().filter(|_| random.f64() < 0.7).collect();
        let report = assess(&evals, &human(&people), "");
        raised += ["rubber_stamp", "lenient", "harsh", "uneven_coverage"]
            .iter()
            .filter(|code| finding(&report, code).is_some())
            .count();
    }
    assert!(raised <= 6, "{raised} findings in 200 runs");
}

#[test]
fn reviewers_that_number_their_own_prompts_are_not_behind_one_another() {
    let under = |reviewer, version| with(judged(reviewer, &truth(20)), json!({"rubric_version": version}));
    let evals = [under("x", "v1"), under("y", "v6"), under("y", "v7")].concat();
    assert_eq!(finding(&assess(&evals, &[], ""), "reviewer_behind"), None);
    assert!(finding(&assess(&evals, &[], "rubric.versions = ['v1', 'v6', 'v7']"), "reviewer_behind").is_some());
}
