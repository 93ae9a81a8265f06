//! The report folder, as the binary writes it.

use quis::report::Severity;
use serde_json::json;

use crate::support::{Scratch, assess, files_in, finding, flipped, human, judged, rows, scores, truth, with};

#[test]
fn every_file_gives_the_same_verdict() {
    let labels = truth(120);
    let scratch =
        Scratch::project(&[judged("good", &labels), judged("bad", &flipped(&labels, 2))].concat(), &human(&labels), "");
    let outcome = scratch.quis(&["run"]);
    assert_eq!(outcome.code, 1);
    assert!(
        outcome.stderr.contains("FAIL     bad ") && outcome.stderr.contains("PASS     good "),
        "{}",
        outcome.stderr
    );
    assert!(!outcome.stderr.contains('\x1b'), "a pipe gets no colour");
    for (file, words) in [
        ("report.html", "<title>FAIL"),
        ("report.md", "**FAIL.**"),
        ("plots/kappa.svg", "1.00 PASS"),
        ("junit.xml", r#"tests="2" failures="1""#),
        ("metrics.prom", "quis_verdict{verdict=\"FAIL\"} 1\n"),
    ] {
        assert!(scratch.read(&format!("out/{file}")).contains(words), "{file}");
    }
}

#[test]
fn names_from_the_rows_stay_text() {
    let name = "=1+1<script>x()</script>\u{1b}[2J";
    let names = json!({"reviewer": name, "dimension": name, "rubric_version": name, "content": name});
    let gold = rows(&truth(40), json!({"source": "human", "dimension": name}));
    let scratch = Scratch::project(&rows(&flipped(&truth(40), 5), names), &gold, "");
    assert!(!scratch.quis(&["run"]).stderr.contains('\x1b'));
    for (path, bytes) in files_in(&scratch.path("out")) {
        let text = String::from_utf8_lossy(&bytes);
        match path.extension().and_then(|extension| extension.to_str()) {
            Some("svg" | "xml") => {
                let xml = roxmltree::Document::parse(&text).unwrap();
                assert!(!xml.descendants().any(|node| node.has_tag_name("script")), "{path:?}");
            }
            Some("html" | "md") => assert!(text.contains("=1+1") && !text.contains("<script>x()"), "{path:?}"),
            Some("csv") => assert!(!text.split([',', '\n', '"']).any(|field| field.starts_with('=')), "{path:?}"),
            _ => {}
        }
    }
}

#[test]
fn the_page_links_only_to_files_that_were_written() {
    let scratch = Scratch::new();
    scratch.quis(&["demo", "--out", "out"]);
    let page = scratch.read("out/report.md");
    let linked: Vec<_> = page.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)).collect();
    assert_eq!(linked.len(), files_in(&scratch.path("out/plots")).len());
    assert!(linked.iter().all(|path| scratch.path("out").join(path).is_file()), "{linked:?}");
}

#[test]
fn scores_at_the_ends_of_the_numbers_can_be_drawn() {
    for unit in [1e-300, 1e-9, 1e15, 1e300] {
        let values: Vec<_> = scores(60).into_iter().map(|score| f64::from(score) * unit).collect();
        let evals = [rows(&values, json!({"round": 1})), rows(&values[1..], json!({"round": 2}))].concat();
        let toml = format!("[dimensions.overall]\nrange = [0, {:e}]\nstep = {unit:e}", unit * 10.0);
        let scratch = Scratch::project(&evals, &human(&values), &toml);
        let outcome = scratch.quis(&["run"]);
        assert_eq!(outcome.code, 1, "{unit}: {}", outcome.stderr);
        assert!(!scratch.read("out/report.md").contains("NaN"), "{unit}");
    }
}

#[test]
fn the_next_step_names_the_reviewer_to_prefer_and_never_contradicts_itself() {
    let next_step = |cells: &[(&str, &str, usize)]| {
        let on = |rows, dimension| with(rows, json!({"dimension": dimension}));
        let cell = |&(reviewer, dimension, every)| on(judged(reviewer, &flipped(&truth(200), every)), dimension);
        let gold = ["tone", "facts"].map(|dimension| on(human(&truth(200)), dimension)).concat();
        assess(&Vec::from_iter(cells.iter().flat_map(cell)), &gold, "").next_step
    };
    let crossed = next_step(&[("x", "tone", 200), ("y", "tone", 3), ("x", "facts", 2), ("y", "facts", 200)]);
    assert!(crossed.starts_with("Rely on x · tone; y · facts. y · tone falls short."), "{crossed}");
    let poor = next_step(&[("x", "facts", 2), ("y", "facts", 3), ("x", "tone", 2), ("y", "tone", 5)]);
    assert!(poor.starts_with("The closest to people is y · tone."), "{poor}");
}

#[test]
fn every_file_has_the_failures_caught_and_the_false_alarms() {
    // Every third item is wrong, which is 20 of the 60 failures and 20 of the 60 good items.
    let scratch = Scratch::project(&judged("j", &flipped(&truth(120), 3)), &human(&truth(120)), "");
    assert!(scratch.quis(&["run"]).stderr.contains("40 of 60      20 of 60"));
    for (file, words) in [
        ("report.html", ">40 of 60<"),
        ("report.md", "| 40 of 60 | 20 of 60 |"),
        ("junit.xml", "caught 40 of 60 failures, and flagged 20 of 60 good items"),
        (
            "metrics.prom",
            "quis_cell_false_alarms{reviewer=\"j\",dimension=\"overall\",rubric_version=\"unversioned\",gated=\"true\"} 20\n",
        ),
    ] {
        assert!(scratch.read(&format!("out/{file}")).contains(words), "{file}");
    }
}

#[test]
fn a_better_version_is_not_shown_as_a_fault() {
    let version = |name, labels: &[&str]| with(judged("j", labels), json!({"rubric_version": name}));
    let scratch = Scratch::project(
        &[version("v1", &flipped(&truth(200), 4)), version("v2", &truth(200))].concat(),
        &human(&truth(200)),
        "",
    );
    scratch.quis(&["run"]);
    assert!(scratch.read("out/report.md").contains(r"| **improved** | j\@v1 → v2 |"));
    assert_eq!(finding(&scratch.report(), "rubric_drift").unwrap().severity, Severity::Minor);
}

#[test]
fn a_comparison_is_written_as_a_short_comment() {
    let evals = [judged("old", &truth(200)), judged("@new", &flipped(&truth(200), 5))].concat();
    let scratch = Scratch::project(&evals, &human(&truth(200)), "");
    assert_eq!(scratch.quis(&["compare", "old", "@new", "--out", "comment.md"]).code, 1);
    let comment = scratch.read("comment.md");
    for words in ["**FAIL.**", "| \\@new | 80 of 100 (80%) | 20 of 100 (20%) |", "- New misses: 20 (i5, i15,"] {
        assert!(comment.contains(words) && comment.lines().count() < 25, "{comment}");
    }
}
