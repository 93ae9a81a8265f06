//! OPC's reports: one document for a run, with a review from each role.

use serde_json::{Value, json};

use super::{
    BASE, Export, RowSink, Surroundings,
    opc_review::RoleReview,
    value::{elements, has_all, text_at},
};

pub const EXPORT: Export = Export { name: "opc", yields_to_settings: true, recognises, add_rows, ..BASE };

fn recognises(report: &Value, _: &Value) -> bool {
    has_all(report, &["task", "mode"]) && report["agents"].is_array()
}

fn add_rows(report: &Value, _: Surroundings, rows: &mut RowSink) -> Option<()> {
    let run = json!({
        "item": text_at(report, &["task"])?,
        "source": "opc",
        "timestamp": report["timestamp"],
        "mode": report["mode"],
    });
    let agents = report["agents"].as_array()?;
    if agents.is_empty() {
        return rows.add(&[&run]);
    }
    agents.iter().try_for_each(|agent| {
        let mut review = RoleReview { verdict: agent["verdict"].as_str().unwrap_or_default(), findings: Vec::new() };
        // A finding that the coordinator dismissed counts too, since it is the role that is being judged.
        for finding in elements(&agent["findings"]) {
            review.findings.push((finding["severity"].as_str().unwrap_or("suggestion"), describe(finding)));
        }
        rows.add(&[&run, &json!({"reviewer": agent["role"]}), &review.fields()])
    })
}

fn describe(finding: &Value) -> String {
    let place: Vec<_> = ["file", "line"].iter().filter_map(|key| text_at(finding, &[key])).collect();
    format!("{} {}", place.join(":"), finding["issue"].as_str().unwrap_or_default()).trim().to_owned()
}
