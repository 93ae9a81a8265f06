//! `junit.xml`. FAIL is a failure and BLOCKED is an error, so that neither can look like a pass.

use askama::Template;

use super::{text, words};
use crate::report::{Finding, Report, Severity, Trust, Verdict};

#[derive(Template)]
#[template(path = "junit.xml")]
struct Results {
    suites: Vec<Suite>,
}

struct Suite {
    name: &'static str,
    cases: Vec<Case>,
}

struct Case {
    name: String,
    /// The child element of `<testcase>`: `failure`, `error` or `skipped`. `None` for a pass.
    outcome: Option<&'static str>,
    /// The explanation. It is both an attribute and the element's body, since GitLab shows only the body.
    message: String,
}

impl Suite {
    fn count(&self, outcome: &str) -> usize {
        self.cases.iter().filter(|case| case.outcome == Some(outcome)).count()
    }
}

impl Results {
    fn tests(&self) -> usize {
        self.suites.iter().map(|suite| suite.cases.len()).sum()
    }

    fn count(&self, outcome: &str) -> usize {
        self.suites.iter().map(|suite| suite.count(outcome)).sum()
    }
}

pub fn results(report: &Report) -> askama::Result<String> {
    let message = format!("{}: {} {}", report.verdict, report.reason, report.next_step);
    let mut suites = vec![
        Suite { name: "run", cases: vec![Case { name: "verdict".into(), outcome: outcome(report.verdict), message }] },
        Suite { name: "trust", cases: report.trust.iter().map(cell).collect() },
        Suite { name: "findings", cases: report.findings.iter().map(finding).collect() },
    ];
    suites.retain(|suite| !suite.cases.is_empty());
    Results { suites }.render()
}

fn outcome(verdict: Verdict) -> Option<&'static str> {
    match verdict {
        Verdict::Pass => None,
        Verdict::Fail => Some("failure"),
        Verdict::Blocked => Some("error"),
    }
}

fn cell(trust: &Trust) -> Case {
    let name = [&trust.cell.reviewer, &trust.cell.dimension, &trust.cell.rubric_version];
    let why_ungated = words::ungated(trust).map_or(String::new(), |why| format!(" ({why})"));
    Case {
        name: name.map(|part| text::clip(part, 200)).join(" · "),
        outcome: if trust.gated { outcome(trust.verdict) } else { Some("skipped") },
        message: format!("{}{why_ungated}: {}", trust.verdict, trust.explanation),
    }
}

fn finding(finding: &Finding) -> Case {
    Case {
        name: finding.code.name().into(),
        outcome: Some(if finding.severity == Severity::Blocker { "error" } else { "skipped" }),
        message: format!("{}: {} {}", words::code(finding.severity), finding.message, finding.fix),
    }
}
