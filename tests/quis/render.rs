//! The report folder, as the binary writes it.

use serde_json::json;

use crate::support::{Scratch, assess, files_in, flipped, human, judged, rows, scores, truth};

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
fn the_next_step_names_every_failing_reviewer_and_the_one_to_prefer() {
    let poor = |name| judged(name, &flipped(&truth(200), 3));
    let next_step = |good| assess(&[poor("x"), poor("y"), good].concat(), &human(&truth(200)), "").next_step;
    assert!(
        next_step(judged("z", &truth(200))).starts_with("Do not let x, y gate work alone. Rely on z, which passes")
    );
    assert!(next_step(judged("z", &flipped(&truth(200), 5))).contains("The closest to people is z, with kappa 0.60"));
}
