//! What one OPC role's review comes to, whether a report or a run folder holds it.

use serde_json::{Value, json};

/// How a verdict starts when the role could not do the review.
const UNFINISHED: [&str; 3] = ["BLOCKED", "INSUFFICIENT DATA", "NEED INPUT"];

const SEVERITIES: [&str; 3] = ["critical", "warning", "suggestion"];

pub struct RoleReview<'a> {
    /// Free text, such as `LGTM`, `FINDINGS [2]` or `BLOCKED [no access]`. It is empty if the role gave none.
    pub verdict: &'a str,
    /// Each finding's severity (`critical`, `warning` or `suggestion`), and what it says.
    pub findings: Vec<(&'a str, String)>,
}

impl RoleReview<'_> {
    /// The fields of the review's row. `passed` serves gold that has only pass and fail.
    pub fn fields(&self) -> Value {
        let findings: Vec<_> = self.findings.iter().map(|(severity, text)| format!("{severity}: {text}")).collect();
        let evidence = (!findings.is_empty()).then(|| findings.join("\n"));
        match self.label() {
            Ok(label) => json!({"label": label, "passed": label == "pass", "evidence": evidence}),
            Err(cause) => json!({"error": cause, "evidence": evidence}),
        }
    }

    /// What OPC's gate makes of the review, or why it is no review.
    fn label(&self) -> Result<&'static str, &str> {
        let verdict = self.verdict.trim_start_matches(|c: char| !c.is_alphabetic()).to_uppercase();
        let has_finding =
            |wanted: &str| self.findings.iter().any(|(severity, _)| severity.eq_ignore_ascii_case(wanted));
        let claims_findings =
            verdict.contains("FINDING") && !verdict.contains("NO FINDING") && !counts_none(self.verdict);
        let is_known = |severity: &str| SEVERITIES.iter().any(|known| severity.eq_ignore_ascii_case(known));
        if self.verdict.contains("BLOCKED") || UNFINISHED.iter().any(|start| verdict.starts_with(start)) {
            Err(self.verdict)
        } else if has_finding("critical") || verdict.starts_with("FAIL") {
            Ok("fail")
        } else if has_finding("warning") || verdict.starts_with("ITERATE") {
            Ok("iterate")
        } else if !self.findings.iter().all(|(severity, _)| is_known(severity)) {
            Err("a finding has a severity that OPC does not have")
        } else if verdict.is_empty() {
            Err("the review has no verdict")
        } else if claims_findings && self.findings.is_empty() {
            Err("the verdict counts findings, but none could be read")
        } else {
            Ok("pass")
        }
    }
}

/// Whether the first number in the verdict is 0.
fn counts_none(verdict: &str) -> bool {
    verdict.split(|c: char| !c.is_ascii_digit()).find(|digits| !digits.is_empty()) == Some("0")
}
