//! `quis label`, driven by its keys. Every label here is simulated.

mod session;
mod terminal;

use quis::{Report, Verdict};
use serde_json::{Value, json};
use terminal::Terminal;

use crate::{queue::with_content, support::*};

const DELETE: &str = "\x1b[3~";

fn report(project: &Scratch) -> Report {
    project.quis(&["run"]);
    project.report()
}

fn gold(project: &Scratch) -> Vec<Value> {
    project.read("gold.jsonl").lines().filter_map(|line| serde_json::from_str(line).ok()).collect()
}

/// The ids in the order drawn.
fn draw(project: &Scratch) -> Vec<String> {
    let items = project.quis(&["queue", "--limit", "100"]).json["queue"]["items"].take();
    items.as_array().unwrap().iter().map(|entry| entry["item"].as_str().unwrap().into()).collect()
}

/// Types `keys` and quits. Returns all that was printed.
#[track_caller]
fn sit(project: &Scratch, flags: &[&str], keys: &str) -> String {
    let (code, printed) = Terminal::open(project, "sim", flags).press(&format!("{keys}q")).ends();
    assert_eq!(code, 0, "{printed}");
    printed
}

fn small_project(toml: &str) -> Scratch {
    Scratch::project(&with_content(judged("r", &truth(6))), &[], toml)
}

#[test]
fn from_blocked_to_a_verdict_with_a_withdrawal_a_kill_and_a_restart() {
    let evals =
        with(with_content(judged("skeptic", &truth(60))), json!({"evidence": "a secret", "rubric_version": "v2"}));
    let project = Scratch::project(&evals, &[], "[dimensions.overall]\ncriteria = 'Is it right?'");
    assert_eq!(report(&project).verdict, Verdict::Blocked);
    let order = draw(&project);
    let key = |id: &str, honest| if (id[1..].parse::<usize>().unwrap() % 2 == 0) == honest { "p" } else { "f" };
    let answer = |terminal: &mut Terminal, ids: &[String]| {
        for id in ids {
            terminal.sees(&format!("The text of {id}."));
            terminal.press(key(id, true)).sees(&format!(" for {id}."));
        }
    };

    let mut first = Terminal::open(&project, "sim", &[]);
    let screen = first.sees("[q] quit");
    assert!(["Is it right?", "[p] pass", "0 of about"].iter().all(|text| screen.contains(text)), "{screen}");
    first.press(&format!("{}u|{DELETE}", key(&order[0], false))).sees("Withdrew");
    answer(&mut first, &order[1..4]);
    let (_, printed) = first.signal("KILL").ends();
    assert!(!printed.contains("secret") && !printed.contains("skeptic"));
    let before = project.read("gold.jsonl");
    assert_eq!(
        (gold(&project).len(), &gold(&project)[1]["retracted"], report(&project).trust[0].n),
        (5, &json!(true), 3)
    );

    let mut by_another = human(&truth(60));
    by_another.retain(|row| order[20..].iter().any(|id| row["item"] == *id));
    project.write("gold.jsonl", before.clone() + &lines(&by_another));
    let mut second = Terminal::open(&project, "sim", &[]);
    answer(&mut second, &[order[0].clone(), order[4].clone()]);
    let (code, printed) = second.press("q").ends();
    assert!(code == 0 && printed.contains(r#""run_verdict":"PASS""#) && second.is_restored(), "{printed}");
    let after = report(&project);
    assert_eq!((after.verdict, after.trust[0].n, after.trust[0].kappa.value()), (Verdict::Pass, 45, Some(1.0)));
    assert!(project.read("gold.jsonl").starts_with(&before));
}

#[test]
fn a_row_says_what_was_shown_and_rows_of_format_1_are_still_read() {
    let evals = [
        json!({"item": "007", "dimension": "clarity", "rubric_version": "v2", "round": 3, "score": 8, "content": "x", "content_hash": "9f2c"}),
    ];
    let project = Scratch::project(&evals, &[], "");
    sit(&project, &[], &format!("4\ru|{DELETE}untoo terse\r|7\r"));
    let written = gold(&project);
    assert!(written.iter().all(|row| row["timestamp"].as_str().unwrap().parse::<jiff::Timestamp>().is_ok()));
    assert_close(report(&project).trust[0].scores.bias, 1.0);

    std::fs::copy(repository().join("tests/fixtures/labelling/gold-1.jsonl"), project.path("gold.jsonl")).unwrap();
    let keys = ["item", "dimension", "reviewer", "source", "round", "content_hash", "score", "retracted", "note"];
    let said = |rows: Vec<Value>| Vec::from_iter(rows.iter().map(|row| keys.map(|key| row[key].clone())));
    assert_eq!(said(written), said(gold(&project)));
    assert_close(report(&project).trust[0].scores.bias, 1.0);
}

#[test]
fn no_key_answers_an_item_that_was_not_seen() {
    let project = small_project("");
    let order = draw(&project);
    let mut terminal = Terminal::open(&project, "sim", &[]);
    terminal.press("pp\rfs").sees(&format!("Saved pass for {}. A key came too soon", order[0]));
    terminal.press("q").ends();
    assert_eq!(gold(&project).len(), 1);
}

#[test]
fn any_label_can_be_changed_after_a_restart_and_the_others_stand() {
    let project = small_project("");
    let order = draw(&project);
    sit(&project, &[], "nunsure\rp|p|p");
    let mut terminal = Terminal::open(&project, "sim", &[]);
    terminal.press("\t").sees(&format!("{}  pass  The text of", order[0]));
    assert!(terminal.press("jj\r").sees("Your label is pass").contains("Note: unsure"));
    terminal.press("f").sees(&format!("The text of {}.", order[3]));
    terminal.press("q").ends();
    let rows = gold(&project);
    assert_eq!((rows.len(), report(&project).trust[0].n), (4, 3));
    assert_eq!([&rows[3]["item"], &rows[3]["label"], &rows[3]["note"]], [&order[0], "fail", "unsure"]);
}

#[test]
fn the_screen_follows_a_log_that_is_written_again() {
    let project = small_project("");
    let order = draw(&project);
    let mut terminal = Terminal::open(&project, "sim", &[]);
    terminal.sees("[q] quit");
    project.write("evals.jsonl", lines(&with(with_content(judged("r", &truth(6))), json!({"exported": "again"}))));
    terminal.press("p|p").sees(&format!("The text of {}.", order[2]));
}

#[test]
fn items_alone_are_labelled_pass_or_fail() {
    let folder = Scratch::new();
    folder.write("traces.jsonl", lines(&["a", "b", "c"].map(|item| json!({"item": item, "content": "Some work"}))));
    sit(&folder, &["--items=traces.jsonl"], "p");
    sit(&folder, &["--items=traces.jsonl"], "f");
    let rows = gold(&folder);
    assert_eq!([&rows[0]["label"], &rows[1]["label"]], ["pass", "fail"]);
    assert_ne!(rows[0]["item"], rows[1]["item"]);
}

#[test]
fn without_a_terminal_nothing_is_written() {
    let project = small_project("");
    let before = files_in(&project.path(""));
    let outcome = project.quis(&["label", "--as", "sim", "--to", "new.jsonl"]);
    assert!(outcome.code == 2 && outcome.stderr.contains("needs a terminal"), "{outcome:?}");
    assert_eq!(files_in(&project.path("")), before);
}

#[test]
fn the_terminal_is_restored_on_every_exit() {
    let project = small_project("");
    for signal in ["INT", "TERM", "HUP", ""] {
        let mut terminal = Terminal::open(&project, "sim", &[]);
        terminal.sees("[q] quit");
        assert!(!terminal.is_restored());
        if signal.is_empty() { terminal.press("\x03") } else { terminal.signal(signal) }.ends();
        assert!(terminal.is_restored(), "{signal}");
    }
}

#[test]
fn content_scrolls_and_stays_text_and_a_paste_is_no_label() {
    let content = format!("\x1b]0;title\x07\x1b[2J{}\nThe end", "\nline".repeat(100));
    let project = Scratch::project(&[json!({"item": "a", "label": "pass", "content": content})], &[], "");
    let mut terminal = Terminal::open(&project, "sim", &[]);
    assert!(!terminal.sees(r"\u{1b}]0;title\u{7}\u{1b}[2J").contains("The end"));
    terminal.press("\x1b[200~pfpf\x1b[201~\x1b[F").sees("The end");
    terminal.press("q").ends();
    assert_eq!(project.read("gold.jsonl"), "");
}

#[test]
fn torn_lines_lose_no_label_and_never_block() {
    let project = small_project("");
    project.write("gold.jsonl", r#"{"item":"i0","source":"human","label":"pass"}"#);
    for torn in [&b""[..], br#"{"item":"i1","sou"#, b"{\"note\":\"\xc3", b"{"] {
        project.write("gold.jsonl", [&std::fs::read(project.path("gold.jsonl")).unwrap(), torn].concat());
        sit(&project, &[], "p");
    }
    let report = report(&project);
    assert_eq!((report.trust[0].n, finding(&report, "malformed_input")), (5, None));
    assert_eq!((report.inputs[1].rows, report.inputs[1].counted), (8, 5));
}

#[test]
fn two_people_at_once_lose_nothing_and_pass_over_what_the_other_did() {
    let project = small_project("");
    let order = draw(&project);
    let [mut one, mut two] = ["sim-1", "sim-2"].map(|name| Terminal::open(&project, name, &[]));
    two.sees("[q] quit");
    one.press("p|f|p").sees(&format!(" for {}.", order[2]));
    two.press("f").sees(&format!("The text of {}.", order[3]));
    two.press("fq").ends();
    one.press("q").ends();
    assert_eq!((gold(&project).len(), report(&project).trust[0].n), (5, 4));
}

#[test]
fn every_scale_can_be_answered() {
    let many: Vec<_> = "spam scam unsafe quiet news a b c d e f g".split(' ').collect();
    let cases = [
        (json!(5), "range = [1, 10]".to_owned(), "10\r", json!(10)),
        (json!(5), "range = [0, 10]".into(), "0\r", json!(0)),
        (json!(5), "range = [1, 10]".into(), "\r8,5\r", json!(8.5)),
        (json!(0.5), "range = [0, 1]".into(), "0.7\r", json!(0.7)),
        (json!(0.5), "range = [0, 1]".into(), "1\r", json!(1)),
        (json!(50), "range = [0, 100]".into(), "850\r\x7f\r", json!(85)),
        (json!(8), "range = [1, 10]\npass_mark = 7".into(), "f", json!("fail")),
        (json!("fair"), "labels = ['poor', 'fair', 'fine']".into(), "3", json!("fine")),
        (json!("spam"), format!("labels = {many:?}"), "\runs\r", json!("unsafe")),
        (json!("good"), String::new(), "/bad\r", json!("bad")),
    ];
    for (said, scale, keys, expected) in cases {
        let project =
            Scratch::project(&with_content(judged("r", &[said])), &[], &format!("[dimensions.overall]\n{scale}"));
        sit(&project, &[], keys);
        let value = if expected.is_number() { "score" } else { "label" };
        assert_eq!((&gold(&project)[0][value], report(&project).trust[0].n), (&expected, 1), "{scale}");
    }
}

#[test]
fn a_first_label_that_changes_an_assumed_scale_is_pointed_out() {
    let project = Scratch::project(&with_content(judged("r", &scores(6))), &[], "");
    let (_, printed) = Terminal::open(&project, "sim", &[]).press("1\rq").ends();
    assert!(printed.contains("Declare its `range`"), "{printed}");
}

#[test]
fn labels_are_gold_under_the_users_own_settings() {
    for toml in [
        "[provenance]\nhuman_sources = ['staff-*']",
        "[provenance]\nhuman_sources = []\nassume_human = true",
        "[fields.gold]\nitem = 'meta.task'\nscore = 'meta.grade'\nsource = 'kind'\nevidence = 'why'\nretracted = 'gone'",
        "[fields.gold]\nreviewer = 'who'\nsource = 'who'\n[provenance]\nhuman_sources = ['sim']",
        "[fields.gold]\nitem = 'label'",
    ] {
        let project = small_project(toml);
        sit(&project, &[], &format!("p|f|pu|{DELETE}"));
        let report = report(&project);
        assert_eq!((report.trust[0].n, finding(&report, "field_never_present")), (2, None), "{toml}");
    }
}

#[test]
fn gold_that_names_no_dimension_is_not_orphaned() {
    let evals = with(with_content(judged("r", &truth(6))), json!({"dimension": "safety"}));
    let project = Scratch::project(&evals, &human(&truth(2)), "");
    sit(&project, &[], "p");
    assert_eq!(report(&project).trust[0].n, 3);
}

#[test]
fn each_current_version_is_served_and_a_withdrawal_spares_the_others() {
    let under = |reviewer, version| with(with_content(judged(reviewer, &truth(1))), json!({"rubric_version": version}));
    let evals = [under("a", "v1"), under("b", "v2"), under("c", "unversioned")].concat();
    let served = |project: &Scratch| report(project).trust.iter().map(|cell| cell.n).collect::<Vec<_>>();
    let alike = Scratch::project(&evals, &[], "");
    sit(&alike, &[], "p");
    assert_eq!((served(&alike), gold(&alike).len()), (vec![1, 1, 1], 1));
    let reworded = Scratch::project(&evals, &[], "[dimensions.overall.versions.v1]\ncriteria = 'Old wording'");
    sit(&reworded, &[], &format!("p|fu|{DELETE}"));
    assert_eq!(served(&reworded), [1, 0, 0]);
}

#[test]
fn disputed_labels_stay_out_of_the_gate_and_second_opinions_join_the_first() {
    let evals = with_content([judged("a", &truth(4)), judged("b", &flipped(&truth(4), 3))].concat());
    let project = Scratch::project(&with(evals, json!({"rubric_version": "v2"})), &human(&truth(2)), "");
    sit(&project, &["--disputed"], "f");
    sit(&project, &["--overlap"], "p|p");
    let report = report(&project);
    assert_eq!((report.trust[0].n, report.trust[0].targeted.as_ref().unwrap().n), (2, 1));
    // On i1 the two people tie, so it weighs a half for each.
    assert_close(report.trust[0].accuracy.value(), 0.75);
}

#[test]
fn only_plain_jsonl_is_appended_to() {
    let project = small_project("");
    let row = lines(&human(&truth(1)));
    project.write("table.csv", "item,source,label\ni0,human,pass\n");
    project.write("folder/old.jsonl", &row);
    project.write("packed.jsonl", zstd::encode_all(row.as_bytes(), 1).unwrap());
    project
        .write("utf16.jsonl", format!("\u{feff}{row}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    let before = files_in(&project.path(""));
    let as_gold = ["table.csv", "folder", "folder/*.jsonl", "packed.jsonl", "utf16.jsonl"].map(|name| ["--gold", name]);
    for flags in as_gold.into_iter().chain([["--to", "evals.jsonl"], ["--to", "new.csv"]]) {
        let (code, printed) = Terminal::open(&project, "sim", &flags).ends();
        assert!(code == 2 && printed.contains("--to"), "{printed}");
    }
    assert_eq!(files_in(&project.path("")), before);

    let warning = "Add it to `gold`";
    assert!(!sit(&project, &["--gold", "folder", "--to", "folder/sim.jsonl"], "p").contains(warning));
    assert!(sit(&project, &["--to", "aside.jsonl"], "p").contains(warning));
    sit(&project, &["--gold", "new/gold.jsonl"], "p");
    assert_eq!(project.read("new/gold.jsonl").lines().count(), 1);
    sit(&project, &["--ratings", "evals.jsonl", "--to", "evals.jsonl"], "p");
    project.quis(&["run", "--ratings", "evals.jsonl"]);
    assert_eq!(project.report().trust[0].n, 1);
}

#[test]
fn the_screen_of_a_draw_asks_for_a_best_guess_and_its_rows_name_the_draw() {
    let project = crate::exact::with_a_draw("");
    let mut terminal = Terminal::open(&project, "sim", &[]);
    terminal.sees("give your best guess");
    terminal.press("s").sees("1 skipped item");
    terminal.press("pq").ends();
    let row = &gold(&project)[0];
    assert_eq!((&row["sampling"], &row["quis_format"]), (&json!("weighted"), &json!(3)));
    assert!(row["draw"].is_string() && row["ticket"].as_u64() > Some(1) && row["odds"].is_number());
    assert_eq!(crate::exact::exact(&project).proof.unwrap().skipped, 1);
}

#[test]
fn a_sheet_is_labelled_and_rechecked_with_no_name_and_no_settings() {
    let rows =
        |label: &str| format!("qid,answer,judge,expert\nq0,Some first text,pass,{label}\nq1,Some more text,pass,\n");
    let sheet = ["sheet.csv", "--human-column", "expert"];
    for (flags, name, pairs, accuracy) in [(&["--recheck"][..], "expert", 1, 1.0), (&[], "sim-login", 2, 0.5)] {
        let scratch = Scratch::new();
        scratch.write("sheet.csv", rows("fail"));
        let (code, printed) = Terminal::of(&scratch, &[&["label"], &sheet[..], flags].concat()).press("pq").ends();
        assert_eq!((code, &gold(&scratch)[0]["reviewer"]), (0, &json!(name)), "{printed}");
        scratch.quis(&[&["run", "gold.jsonl", "--out", "out"], &sheet[..]].concat());
        let cell = scratch.report().trust.remove(0);
        assert_eq!((cell.n, cell.accuracy.value()), (pairs, Some(accuracy)), "{printed}");
    }
}

#[test]
fn the_label_command_that_a_run_suggests_works_where_the_gold_is_a_table() {
    let scratch = Scratch::new();
    scratch.write("evals.jsonl", lines(&with_content(judged("r", &truth(60)))));
    scratch.write("people.csv", "item,label,source\ni0,pass,human\n");
    let said = scratch.quis(&["run", "evals.jsonl", "people.csv"]).stderr;
    let found = regex::Regex::new(r"quis (label [^`\n]+)").unwrap().captures(&said).expect(&said);
    let (code, printed) = Terminal::of(&scratch, &Vec::from_iter(found[1].split(' '))).press("pq").ends();
    assert_eq!((code, scratch.read("labels.jsonl").lines().count()), (0, 1), "{printed}");
}
