use super::{Folder, HOSTILE, fixture, is_inert};
use crate::{
    report::{Code, Finding, Report},
    stats::Estimate,
};

/// Each test case's suite and the element inside it, after a check of every declared count.
fn outcomes(report: &Report) -> Vec<String> {
    let files = Folder::of(report);
    let xml = roxmltree::Document::parse(files.text("junit.xml")).unwrap();
    for suite in xml.descendants().filter(|node| node.has_attribute("tests")) {
        for (total, tag) in [("tests", "testcase"), ("failures", "failure"), ("errors", "error")] {
            let found = suite.descendants().filter(|node| node.has_tag_name(tag)).count();
            assert_eq!(suite.attribute(total), Some(found.to_string().as_str()));
        }
    }
    let outcome = |case: roxmltree::Node| {
        format!("{} {}", case.attribute("classname").unwrap(), case.first_element_child().unwrap().tag_name().name())
    };
    xml.descendants().filter(|node| node.has_tag_name("testcase")).map(outcome).collect()
}

#[test]
fn only_a_gated_pass_looks_like_a_pass_in_junit() {
    let mut report = fixture::report(HOSTILE, 5);
    (report.trust[3].gated, report.trust[4].gated) = (false, false);
    report.findings.insert(0, Finding::new(Code::StaleInput, "Too old.", "Run again."));
    let cells = ["system-out", "failure", "error", "skipped", "skipped"].map(|it| format!("quis.trust {it}"));
    let outcomes = outcomes(&report);
    assert_eq!(outcomes[0], "quis.run failure");
    assert_eq!(outcomes[1..6], cells);
    assert_eq!(outcomes[6..], ["quis.findings error", "quis.findings skipped"]);
}

#[test]
fn a_junit_failure_has_its_explanation_in_the_body() {
    let report = fixture::report("j", 3);
    let files = Folder::of(&report);
    let xml = roxmltree::Document::parse(files.text("junit.xml")).unwrap();
    for (tag, cell) in [("failure", &report.trust[1]), ("error", &report.trust[2])] {
        let mut bodies = xml.descendants().filter(|node| node.has_tag_name(tag)).filter_map(|node| node.text());
        assert!(bodies.any(|body| body.ends_with(&cell.explanation)), "{tag}");
    }
}

#[test]
fn a_run_with_nothing_in_it_is_an_error_in_junit() {
    assert_eq!(outcomes(&Report::default()), ["quis.run error"]);
}

#[test]
fn metrics_hold_the_verdict_the_cells_the_findings_and_the_queue() {
    let files = Folder::of(&fixture::report("j", 3));
    let lines: Vec<_> = files.text("metrics.prom").lines().collect();
    for sample in [
        r#"quis_verdict{verdict="FAIL"} 1"#,
        r#"quis_verdict{verdict="PASS"} 0"#,
        r#"quis_cell_kappa_low{reviewer="j0",dimension="j",rubric_version="j",gated="true"} 0.725"#,
        r#"quis_finding{code="rubber_stamp",severity="major"} 1"#,
        r#"quis_input_rows{role="evals",outcome="errored"} 90"#,
        "quis_queue_servable 15",
        "quis_as_of_timestamp_seconds 1742436000",
    ] {
        assert!(lines.contains(&sample), "{sample}");
    }
}

#[test]
fn an_undefined_metric_is_absent() {
    let mut report = Report { as_of: None, ..fixture::report("j", 1) };
    report.trust[0].kappa = Estimate::undefined("one class");
    let files = Folder::of(&report);
    for absent in ["quis_cell_kappa", "quis_cell_labels_needed", "quis_as_of", "NaN"] {
        assert!(!files.text("metrics.prom").contains(absent), "{absent}");
    }
}

#[test]
fn users_text_cannot_start_or_repeat_a_metric() {
    let mut report = fixture::report(HOSTILE, 3);
    (report.trust[0].cell.reviewer, report.trust[1].cell.reviewer) = ("a\n".into(), r"a\n".into());
    let files = Folder::of(&report);
    let metrics = files.text("metrics.prom");
    assert!(is_inert(metrics) && metrics.contains(r#"</script>\"'&|[a](//b)\\\\n#"#));
    assert!(
        metrics.lines().all(|line| ["quis_", "# HELP quis_", "# TYPE quis_"].iter().any(|it| line.starts_with(it)))
    );
    assert_eq!(metrics.matches(r#"quis_cell_kappa{reviewer="a\\n""#).count(), 1);
}
