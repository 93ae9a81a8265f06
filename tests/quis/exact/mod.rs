//! The exact rule, from `draw open` to a verdict, with the real binary. Every label here is simulated.
//!
//! The command takes no seed, so a draw whose tickets matter is opened by the library, and a failure can be repeated.

mod attempts;
mod changing_log;
mod earlier;
mod stored;
mod weights;

use quis::{
    Answer, Dataset, DrawRequest, Settings, Verdict,
    report::{DrawSummary, Trust},
};
use serde_json::{Value, json};

use crate::{queue::with_content, support::*};

const ITEMS: usize = 3000;

/// What the reviewer says. It fails one item in five.
pub fn rating(item: usize) -> &'static str {
    if item.is_multiple_of(5) { "fail" } else { "pass" }
}

fn opposite(item: usize) -> &'static str {
    if rating(item) == "pass" { "fail" } else { "pass" }
}

fn reviews(items: usize) -> Vec<Value> {
    with_content(judged("r", &Vec::from_iter((0..items).map(rating))))
}

/// A project with rated items, no labels, and an open draw.
pub fn with_a_draw(toml: &str) -> Scratch {
    let project = Scratch::project(&reviews(ITEMS), &[], &format!("state = 'state'\n{toml}"));
    open(&project);
    project
}

type Opened = Answer<Option<DrawSummary>>;

#[track_caller]
pub fn open_seeded(project: &Scratch, seed: u64) -> Opened {
    let (mut settings, mut request) = (Settings::from_file(project.path("quis.toml")).unwrap(), DrawRequest::default());
    settings.as_of.get_or_insert_with(|| format!("{:.0}", jiff::Timestamp::now()));
    request.seed = Some(seed);
    let opened = Dataset::read(&settings.validate().unwrap()).unwrap().open_draw(&request).unwrap();
    assert_eq!(opened.verdict, Verdict::Pass, "{}", opened.reason);
    opened
}

/// The seed follows the rows, so a later draw of the same project has another.
#[track_caller]
fn open(project: &Scratch) -> Opened {
    open_seeded(
        project,
        xxhash_rust::xxh3::xxh3_64((project.read("evals.jsonl") + &project.read("gold.jsonl")).as_bytes()),
    )
}

fn queue(project: &Scratch, limit: usize) -> Vec<Value> {
    serde_json::from_value(project.quis(&["queue", "--limit", &limit.to_string()]).json["queue"]["items"].take())
        .unwrap()
}

pub fn number(served: &Value) -> usize {
    served["item"].as_str().unwrap()[1..].parse().unwrap()
}

/// Adds gold rows that repeat all that the queue said of the items.
fn label(project: &Scratch, served: &[Value], by_people: impl Fn(usize) -> &'static str) {
    let row = |entry: &Value| with(vec![entry.clone()], json!({"label": by_people(number(entry)), "source": "human"}));
    let rows: Vec<_> = served.iter().flat_map(row).collect();
    project.write("gold.jsonl", project.read("gold.jsonl") + &lines(&rows));
}

/// The reviewer's last cell under the exact rule.
pub fn exact(project: &Scratch) -> Trust {
    project.quis(&["run", "--rule", "exact"]);
    project.report().trust.into_iter().find(|cell| cell.gated && cell.cell.reviewer == "r").unwrap()
}

#[test]
fn a_good_reviewer_goes_from_a_draw_to_a_pass_that_says_what_was_proved() {
    let project = with_a_draw("");
    label(&project, &queue(&project, 3), rating);
    assert_eq!(exact(&project).verdict, Verdict::Blocked);
    label(&project, &queue(&project, 77), rating);
    let outcome = project.quis(&["run", "--rule", "exact"]);
    let proof = project.report().trust.remove(0).proof.unwrap();
    assert_eq!((outcome.code, proof.items, proof.labels, proof.wealth_needed), (0, 3000, 80, 20.0));
    let said = format!("kappa is over 0.60 on the 3,000 items frozen for the draw of {}", &proof.opened_at[..10]);
    assert!(outcome.json["reason"].as_str().unwrap().contains(&said), "{outcome:?}");
    assert!(project.read("out/report.html").contains(&said));
    assert_eq!(project.quis(&["draw", "show"]).json["draws"][0]["cells"][0]["verdict"], "PASS");
    assert!(queue(&project, 1)[0]["draw"].is_null(), "once the draw has decided, the queue is uniform again");
}

#[test]
fn a_poor_reviewer_goes_from_a_draw_to_a_fail() {
    let project = with_a_draw("");
    label(&project, &queue(&project, 100), |item| if item % 2 == 0 { "pass" } else { "fail" });
    let outcome = project.quis(&["run", "--rule", "exact"]);
    assert_eq!(outcome.code, 1, "{outcome:?}");
    assert!(project.report().trust[0].explanation.contains("that its kappa is under 0.60"));
}

#[test]
fn a_worksheet_carries_the_draw_and_nothing_that_gives_a_rating_away() {
    let project = with_a_draw("");
    let outcome = project.quis(&["queue", "--csv", "w.csv", "--limit", "80"]);
    assert!(outcome.stderr.contains("give your best guess"), "{outcome:?}");
    let keys = outcome.json["queue"]["items"][0].as_object().unwrap().keys();
    assert_eq!(Vec::from_iter(keys), ["item", "dimension", "content", "sampling", "draw", "ticket"]);
    let sheet = project.read("w.csv");
    assert!(!sheet.contains("odds"));
    let fill = |line: &str| match line.strip_prefix("\"i").and_then(|rest| rest.split('"').next()?.parse().ok()) {
        Some(item) => line.replacen("fail\",\"\"", &format!("fail\",\"{}\"", rating(item)), 1) + "\n",
        None => format!("{line}\n"),
    };
    project.write("w.csv", sheet.lines().map(fill).collect::<String>());
    assert_eq!(project.quis(&["run", "--rule", "exact", "--gold", "w.csv"]).code, 0);
    assert_eq!(project.report().trust[0].proof.as_ref().unwrap().labels, 80);
}

#[test]
fn without_a_draw_or_on_a_small_pool_it_says_so() {
    let project = Scratch::project(&reviews(150), &human(&Vec::from_iter((0..3).map(rating))), "state = 'state'");
    assert!(exact(&project).explanation.contains("quis draw open"));
    let declined = project.quis(&["draw", "open"]);
    assert!(declined.code == 3 && declined.stderr.contains("allows 15 labels"), "{declined:?}");
    assert_eq!(project.quis(&["draw", "show"]).json["draws"], json!([]));
}

#[test]
fn skips_count_against_the_reviewer_and_are_served_first() {
    let project = with_a_draw("");
    let (skipped, answered): (Vec<_>, Vec<_>) =
        queue(&project, 100).chunks(2).map(|it| (it[0].clone(), it[1].clone())).unzip();
    label(&project, &answered, rating);
    let cell = exact(&project);
    assert!(cell.verdict == Verdict::Blocked && cell.explanation.contains("50 skipped items"), "{}", cell.explanation);
    assert_eq!(queue(&project, 50), skipped);
    label(&project, &skipped, rating);
    assert_eq!(exact(&project).verdict, Verdict::Pass);
}

#[test]
fn a_challenge_withholds_a_proved_pass() {
    let project = with_a_draw("");
    label(&project, &queue(&project, 80), rating);
    assert_eq!(exact(&project).verdict, Verdict::Pass);
    let passes_all = judged("r", &["pass"; 2 * ITEMS]).split_off(ITEMS);
    let later = with(passes_all, json!({"timestamp": "2026-01-05T00:00:00Z"}));
    project.write("evals.jsonl", project.read("evals.jsonl") + &lines(&later));
    let cell = exact(&project);
    assert_eq!((cell.proof.unwrap().verdict, json!(cell.reasons)), (Verdict::Pass, json!(["labels_outdated"])));
}

#[test]
fn a_later_version_is_proved_on_the_same_draw_only_by_held_out_labels() {
    for (toml, expected) in [("", Verdict::Blocked), ("trust.holdout = 0.5", Verdict::Pass)] {
        let version = |name| lines(&with(reviews(ITEMS), json!({"rubric_version": name})));
        let project = Scratch::project(&[], &[], &format!("state = 'state'\n{toml}"));
        project.write("evals.jsonl", version("v1"));
        open(&project);
        label(&project, &queue(&project, 200), rating);
        project.write("evals.jsonl", version("v1") + &version("v2"));
        let cell = exact(&project);
        assert_eq!((&*cell.cell.rubric_version, cell.verdict), ("v2", expected), "{}", cell.explanation);
        if let Some(proof) = cell.proof {
            assert!(proof.items < 2000 && proof.labels < 150 && proof.wealth_needed > 20.0, "{proof:?}");
        }
    }
}

#[test]
fn the_drills_are_caught_under_the_exact_rule() {
    let project = with_a_draw("trust.rule = 'exact'");
    label(&project, &queue(&project, 200), rating);
    let outcome = project.quis(&["drill"]);
    assert_eq!(outcome.code, 0, "{}", outcome.stderr);
}
