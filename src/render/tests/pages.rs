use std::collections::HashSet;

use pulldown_cmark::{Event, Options, Parser, Tag};

use super::{Folder, HOSTILE, fixture, is_inert};
use crate::report::{Code, Disagreement, Kind, Measure, Report, Verdict};

/// The lines of text in a plot, which has to be well-formed.
fn words_in(svg: &str) -> Vec<String> {
    let plot = roxmltree::Document::parse(svg).unwrap();
    plot.descendants().filter(|node| node.has_tag_name("text")).filter_map(|node| Some(node.text()?.into())).collect()
}

#[test]
fn every_kind_of_plot_is_a_file_and_is_on_both_pages() {
    let files = Folder::pages(&fixture::report("judge", 3));
    let plots = files.paths(".svg");
    for name in ["kappa", "cell-1-confusion", "cell-1-against-people", "cell-1-by-day", "agreement-1", "drift-1"]
        .into_iter()
        .chain(["convergence", "loop-converged", "gold", "history-1", "audit-1-1"])
    {
        let path = format!("plots/{name}.svg");
        assert!(words_in(files.text(&path)).len() > 4, "{path}");
        assert_eq!(files.text(&path).matches("font-size").count(), 1, "{path}");
        assert!(files.text("report.md").contains(&format!("]({path})")), "{path}");
    }
    assert_eq!(files.text("report.html").matches("<svg class=\"plot\"").count(), plots.len());
    assert_eq!(plots.iter().collect::<HashSet<_>>().len(), plots.len());
}

#[test]
fn users_text_stays_text_on_pages_and_in_plots() {
    let files = Folder::pages(&fixture::report(HOSTILE, 3));
    let (html, markdown) = (files.text("report.html"), files.text("report.md"));
    assert!(is_inert(html) && is_inert(markdown));
    assert_eq!(html.matches("<script").count(), 1);
    assert!(markdown.contains(r#"=1+1\<script\>x()\</script\>"'\&\|\[a\](//b)\\\\n\# "#));
    for event in Parser::new_ext(markdown, Options::ENABLE_TABLES) {
        assert!(!matches!(event, Event::Html(_) | Event::InlineHtml(_) | Event::Start(Tag::Link { .. })), "{event:?}");
    }
    assert!(!markdown.contains("\n# "));
    for path in files.paths(".svg") {
        let svg = files.text(path);
        assert!(is_inert(svg) && !svg.contains("<script") && !words_in(svg).is_empty(), "{path}");
    }
}

#[test]
fn markdown_makes_no_list_or_link_of_users_text() {
    let mut report = fixture::report("judge", 2);
    report.trust[0].explanation = "1. see https://example.com".into();
    report.trust[1].explanation = "    - _a_ min_kappa".into();
    let files = Folder::pages(&report);
    assert!(files.text("report.md").contains("\n1\\. see https\\://example.com\n"));
    assert!(files.text("report.md").contains("\n\\- \\_a\\_ min_kappa\n"));
}

#[test]
fn a_huge_report_keeps_the_best_of_each_verdict_and_says_what_it_cut() {
    let mut report = fixture::report("judge", 1000);
    report.trust[0] = fixture::cell("wide", 0, Verdict::Pass, 1000);
    report.trust[3].gated = false;
    let files = Folder::pages(&report);
    assert!(files.paths(".svg").len() < 200);
    for page in ["report.html", "report.md"].map(|path| files.text(path)) {
        assert!(page.len() < 10_000_000, "{}", page.len());
        for cut in ["500 of 1,000 rows", "12 of 100,000 loops", "30 of 10,000 inputs"] {
            assert!(page.contains(&format!("Showing {cut}")), "{cut}");
        }
    }
    let drawn = [files.text("plots/kappa.svg"), files.text("plots/kappa-continued.svg")].concat();
    assert!(["0.85 PASS", "0.65 BLOCKED", "0.20 FAIL"].iter().all(|verdict| drawn.matches(verdict).count() >= 16));
    assert!(drawn.contains("judge6@") && !drawn.contains("judge3@"));
    assert!(words_in(files.text("plots/cell-1-confusion.svg")).contains(&"I: 992 others".into()));
}

#[test]
fn a_cell_with_few_disagreements_leaves_its_room_to_the_others() {
    let mut report = fixture::report("judge", 2);
    let long = Disagreement { content: Some("x".repeat(19_000).into()), ..report.trust[0].disagreements[0].clone() };
    report.trust[0].disagreements = vec![long.clone(); 200];
    assert!(!Folder::pages(&report).text("report.html").contains("since the page holds"));
    report.trust[0].disagreements = vec![long; 400];
    let files = Folder::pages(&report);
    let page = files.text("report.html");
    assert!(page.contains("of 400 disagreements, since the page holds 5 MB") && page.len() < 5_500_000);
}

#[test]
fn a_finding_stands_under_the_cell_that_it_names_and_not_under_one_that_it_mentions() {
    let mut report = fixture::report("judge", 3);
    let mentions = format!("{} is worse than it.", report.trust[0].cell);
    report.findings = vec![crate::report::Finding {
        cells: vec![report.trust[1].cell.clone()],
        ..crate::report::Finding::new(Code::Lenient, mentions, "")
    }];
    let files = Folder::pages(&report);
    let (before, _) = files.text("report.html").split_once("id=\"lenient\"").unwrap();
    assert!(before.rsplit_once("<h3>").unwrap().1.starts_with("judge1@") && before.contains("href=\"#lenient\""));
}

#[test]
fn the_longest_names_and_fullest_tables_keep_the_page_under_fifteen_megabytes() {
    let word = "long name & more ".repeat(40);
    let mut report = fixture::report(&word, 520);
    for (number, cell) in report.trust.iter_mut().enumerate() {
        *cell = fixture::cell(&word, number, Verdict::Fail, 11);
        (cell.kind, cell.confusion.labels) = (Kind::Scores, (0..11).map(|score| score.to_string()).collect());
    }
    report.audits = vec![report.audits[0].clone(); 10];
    let bytes = Folder::pages(&report).bytes("report.html").len();
    assert!(bytes < 15_000_000, "{bytes}");
}

#[test]
fn many_scores_are_binned_and_no_item_is_lost() {
    let mut report = fixture::report("judge", 1);
    let cell = &mut report.trust[0];
    (cell.kind, cell.confusion.labels) = (Kind::Scores, (0..=100).map(|score| score.to_string()).collect());
    cell.confusion.counts = vec![vec![0.0; 101]; 101];
    (cell.confusion.counts[10][100], cell.confusion.counts[19][100]) = (300.0, 21.0);
    let words = words_in(Folder::pages(&report).text("plots/cell-1-confusion.svg"));
    assert!(words.contains(&"321".into()) && words.iter().any(|word| word.ends_with("10–19")), "{words:?}");
}

#[test]
fn an_undefined_figure_is_never_shown_as_zero() {
    let mut report = Report { trust: vec![Default::default()], ..Report::default() };
    report.trust[0].cell.reviewer = "judge".into();
    let files = Folder::pages(&report);
    let page = files.text("report.md");
    assert!(page.contains("**BLOCKED.**") && page.contains("undefined: no items") && page.contains("| – | – |"));
    assert!(!page.contains("NaN") && !files.text("plots/kappa.svg").contains("<circle"));
}

#[test]
fn audits_and_history_say_what_they_found_and_what_they_lack() {
    let files = Folder::pages(&fixture::report("judge", 3));
    for words in [
        "### 1 flagged: Does the order matter?",
        "| 0.80 (0.68 to 0.93) | 0.50 | 100 | **flagged** |",
        "| Does length matter? | 0 | a length field |",
        "1 change since the run of 2025-03-19 02:00 UTC, whose verdict was PASS.",
    ] {
        assert!(files.text("report.md").contains(words), "{words}");
    }
}

#[test]
fn measures_held_to_one_value_are_plotted_together() {
    let mut report = fixture::report("judge", 1);
    let measures = &mut report.audits[0].results[0].measures;
    *measures = ["maths", "code", "prose"].map(|name| Measure { name: name.into(), ..measures[0].clone() }).into();
    let words = words_in(Folder::pages(&report).text("plots/audit-1-1.svg"));
    assert!(["maths", "code", "prose"].iter().all(|name| words.contains(&name.to_string())), "{words:?}");
}

#[test]
fn a_command_in_advice_is_set_as_code() {
    let mut report = fixture::report("judge", 1);
    report.next_step = "Run `quis trust <b>` now.".into();
    report.findings[0].fix = "Rename `<b>```".into();
    let files = Folder::pages(&report);
    assert!(files.text("report.html").contains("Run <code>quis trust &#60;b&#62;</code> now."));
    assert!(files.text("report.md").contains("Run `quis trust <b>` now."));
    assert!(files.text("report.md").contains(r"Rename \`\<b\>\`\`\`"));
}

#[test]
fn a_pass_says_what_was_tried_against_it() {
    let page = Folder::pages(&fixture::report("judge", 1)).text("report.md").to_owned();
    assert!(page.contains("| **survived** | uneven coverage | judge held. |") && !page.contains("tuned on gold"));
}
