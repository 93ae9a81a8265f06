//! OPC's reports and run folders.

use super::*;

#[test]
fn a_report_s_roles_are_judged_as_the_gate_judges_them() {
    assert_paired_with_one_failure(&report_with_gold(fixture("opc.jsonl"), GOLD, &[]), "opc", "mock-judge");
}

#[test]
fn a_warning_is_iterate_which_passed_turns_into_a_fail() {
    let export = edited("opc.jsonl", "critical", "warning");
    assert_paired(&report_with_gold(&export, &GOLD.replace("fail", "iterate"), &[]), "opc", "mock-judge");
    assert_paired(&report_with_gold(&export, GOLD, &["--set=fields.evals.label=passed"]), "opc", "mock-judge");
}

#[test]
fn each_review_in_a_run_folder_gets_the_gate_s_verdict() {
    let reviews = [
        ("pass", "# Review\nNo 🔴 issue was found.\n## VERDICT\nVERDICT: LGTM\n"),
        ("pass", "🔴 Must fix:\n- None.\n🟡 N/A\n🔵 a.js:1 — simulated\n  fix: not 🔴\nVERDICT: FINDINGS [1]\n"),
        ("pass", "### 🔴 Critical\n| 🔴 | 0 |\n**Verdict:** FINDINGS [0]\n"),
        ("iterate", "- [🟡] a.js:1 — simulated\r\nVERDICT: FINDINGS [1]\r\n"),
        ("fail", "**[critical]** a.js:2 — simulated\n🟡 a.js:3 — simulated\nVERDICT: FINDINGS [2]\n"),
        ("fail", "1. 🔴 a.js:2 — simulated\nVERDICT: FINDINGS [1]\n"),
        ("fail", "VERDICT: FAIL\n"),
        ("fail", "- **A1** 🔴 a.js:2 — simulated\nVERDICT: 1 finding\n"),
        ("iterate", "### The loop\n**Severity:** 🟡\nVERDICT: see above\n"),
        ("pass", "## Verdict\n\nLGTM\n"),
    ];
    let unfinished = ["VERDICT: BLOCKED [no access]\n", "# Review\nThe file ends he", "", "VERDICT: 2 findings\n"];
    let folder = Scratch::new();
    let mut gold = String::from("item,source,label\n");
    for (n, (label, text)) in reviews.into_iter().chain(unfinished.map(|text| ("pass", text))).enumerate() {
        folder.write(&format!("sessions/s{n}/nodes/review/run_1/eval-skeptic.md"), text);
        folder.write(&format!("sessions/s{n}/nodes/review/run_1/eval-extensions.md"), "VERDICT: LGTM\n");
        folder.write(&format!("sessions/s{n}/flow-state.json"), r#"{"id": "state"}"#);
        gold += &format!("s{n}/review,human,{label}\n");
    }
    folder.write("gold.csv", gold);
    let report = report_of(&folder, &["--evals", "sessions", "--gold", "gold.csv"]);
    assert_eq!(reviewers(&report), ["skeptic"]);
    let cell = &report["trust"][0];
    assert_eq!([&cell["n"], &cell["accuracy"]["value"]], [&json!(10), &json!(1.0)]);
    assert_eq!(cell["answered"], 10.0 / 14.0);
}

#[test]
fn converge_follows_the_rubric_s_score_from_round_to_round() {
    let folder = Scratch::new();
    let add_round = |round: u32, score: f64| {
        let run = format!("shop/.harness/nodes/review/run_{round}");
        let rubric = json!({"final": score, "verdict": "PASS", "version": "1.2"});
        folder.write(&format!("{run}/ext-design-intelligence/rubric-verdict.json"), format!("{rubric:#}"));
        folder.write(&format!("{run}/eval-skeptic.md"), "VERDICT: LGTM\n");
        folder.write(&format!("{run}/handshake.json"), r#"{"id": "review", "verdict": "PASS"}"#);
    };
    let converge = |place| folder.quis(&["converge", "--item", "shop/review", "--evals", place]).json;
    [(8, 2.0), (9, 4.1), (10, 4.2)].into_iter().for_each(|(round, score)| add_round(round, score));
    assert_eq!(converge("shop")["convergence"]["windows"][0]["state"], "open");
    add_round(11, 4.1);
    for place in ["shop", "shop/.harness", "shop/.harness/nodes/review"] {
        assert_eq!(converge(place)["verdict"], "PASS", "{place}");
    }
}
