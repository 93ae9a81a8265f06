//! What `quis queue` draws.

mod bare_items;
mod picking;

use std::collections::BTreeSet;

use serde_json::{Value, json};

use crate::support::*;

/// `rows`, each with content that names its item.
pub fn with_content(mut rows: Vec<Value>) -> Vec<Value> {
    rows.iter_mut().for_each(|row| row["content"] = format!("The text of {}.", row["item"].as_str().unwrap()).into());
    rows
}

fn listed(project: &Scratch, flags: &[&str]) -> Vec<Value> {
    let outcome = project.quis(&[&["queue", "--limit", "1000"], flags].concat());
    outcome.json["queue"]["items"].as_array().unwrap_or_else(|| panic!("{outcome:?}")).clone()
}

fn drawn(project: &Scratch, flags: &[&str]) -> Vec<String> {
    listed(project, flags).iter().map(|entry| entry["item"].as_str().unwrap().into()).collect()
}

/// The number in a listed item's id.
fn number(entry: &Value) -> usize {
    entry["item"].as_str().unwrap()[1..].parse().unwrap()
}

fn ids(numbers: impl IntoIterator<Item = usize>) -> BTreeSet<String> {
    numbers.into_iter().map(|number| format!("i{number}")).collect()
}

#[test]
fn machine_rows_retire_nothing() {
    let labels = truth(85);
    let machine = rows(&labels, json!({"source": "auto"})).split_off(2);
    let project = Scratch::project(&with_content(judged("r", &labels)), &[human(&labels[..2]), machine].concat(), "");
    let pool = drawn(&project, &[]);
    assert_eq!((pool.len(), BTreeSet::from_iter(pool)), (83, ids(2..85)));
    project.quis(&["run"]);
    let report = project.report();
    assert_eq!((report.gold.human, report.queue.human_labelled, report.trust[0].n), (2, 2, 2));
    assert_eq!(finding(&report, "queue_mismatch"), None);
}

#[test]
fn the_draw_depends_on_the_seed_and_not_on_rows_answers_or_labels() {
    let evals = with_content(judged("r", &truth(60)));
    let order = drawn(&Scratch::project(&evals, &[], ""), &[]);
    let mut turned = with_content(judged("other", &flipped(&truth(60), 3)));
    turned.reverse();
    assert_eq!(drawn(&Scratch::project(&turned, &[], ""), &[]), order);
    let rest: Vec<_> = order.iter().filter(|id| !ids(0..20).contains(*id)).cloned().collect();
    assert_eq!(drawn(&Scratch::project(&evals, &human(&truth(20)), ""), &[]), rest);
    assert_ne!(drawn(&Scratch::project(&evals, &[], "[queue]\nseed = 1"), &[]), order);
}

#[test]
fn the_head_of_the_draw_is_spread_over_the_log() {
    let order = drawn(&Scratch::project(&with_content(judged("r", &truth(1000))), &[], ""), &[]);
    let first_half = ids(0..500);
    let early = order[..200].iter().filter(|id| first_half.contains(*id)).count();
    // Hypergeometric, with mean 100 and standard deviation 6.3.
    assert!((80..=120).contains(&early), "{early}");
}

#[test]
fn an_item_comes_with_its_content_and_nothing_that_a_reviewer_said() {
    let evals = with(with_content(judged("r", &["pass"])), json!({"evidence": "a secret"}));
    let outcome = Scratch::project(&evals, &[], "").quis(&["queue"]);
    assert_eq!(
        outcome.json["queue"]["items"],
        json!([{"item": "i0", "dimension": "overall", "content": "The text of i0.", "sampling": "random"}])
    );
    assert!(!format!("{outcome:?}").contains("secret"));
}

#[test]
fn content_is_that_of_the_round_that_is_asked_about() {
    let evals = [
        json!({"item": "both", "reviewer": "a", "round": 1, "score": 3, "content": "draft"}),
        json!({"item": "both", "reviewer": "a", "round": 2, "score": 8}),
        json!({"item": "both", "reviewer": "b", "round": 2, "score": 8, "content": "final"}),
        json!({"item": "first", "reviewer": "a", "round": 1, "score": 3, "content": "draft"}),
        json!({"item": "first", "reviewer": "a", "round": 2, "score": 8}),
    ];
    let outcome = Scratch::project(&evals, &[], "").quis(&["queue"]);
    let items = outcome.json["queue"]["items"].as_array().unwrap();
    let asked: BTreeSet<_> =
        items.iter().map(|entry| format!("{} {} {}", entry["item"], entry["round"], entry["content"])).collect();
    assert_eq!(Vec::from_iter(asked), [r#""both" 2 "final""#, r#""first" 1 "draft""#]);
}

#[test]
fn ids_only_opens_a_starved_queue() {
    let project = Scratch::project(&judged("r", &truth(6)), &[], "");
    assert_eq!((project.quis(&["queue"]).code, drawn(&project, &[]).len()), (3, 0));
    assert_eq!(project.quis(&["queue", "--ids-only"]).code, 0);
    assert_eq!(BTreeSet::from_iter(drawn(&project, &["--ids-only"])), ids(0..6));
}

#[test]
fn disputes_are_served_widest_first_until_someone_settles_them() {
    let evals = with_content([judged("a", &[5, 5, 5, 5, 5]), judged("b", &[5, 6, 10, 2, 9])].concat());
    let settled = json!({"item": "i4", "source": "human", "score": 7, "sampling": "targeted"});
    let project = Scratch::project(&evals, &[settled], "");
    assert_eq!(drawn(&project, &["--disputed"]), ["i2", "i3", "i1"]);
    assert_eq!(project.quis(&["queue", "--disputed"]).json["queue"]["items"][0]["sampling"], "targeted");
    assert_eq!(BTreeSet::from_iter(drawn(&project, &[])), ids(0..5));
}

#[test]
fn overlap_serves_what_others_have_labelled() {
    let gold = [human(&truth(4)), with(human(&truth(1)), json!({"reviewer": "h2"}))].concat();
    let project = Scratch::project(&with_content(judged("r", &truth(9))), &gold, "");
    let served = |flags: &[&str]| BTreeSet::from_iter(drawn(&project, &[&["--overlap"], flags].concat()));
    assert_eq!([served(&[]), served(&["--as", "H2"]), served(&["--as", "h3"])], [ids(1..4), ids(1..4), ids(0..4)]);
    assert_eq!(served(&["--as", "h1"]), ids(0..0));
}

#[test]
fn a_reviewers_name_and_an_unknown_dimension_are_refused() {
    let project = Scratch::project(&with_content(judged("skeptic", &truth(3))), &[], "");
    for (flags, said) in [(["--as", "Skeptic"], "a reviewer's name"), (["--dimension", "tone"], "Choose from: overall")]
    {
        let outcome = project.quis(&[&["queue"], &flags[..]].concat());
        assert!(outcome.code == 2 && outcome.stderr.contains(said), "{outcome:?}");
    }
}

#[test]
fn people_read_open_where_scripts_read_pass() {
    let outcome = Scratch::project(&with_content(judged("r", &truth(3))), &[], "").quis(&["queue"]);
    assert_eq!(outcome.json["verdict"], "PASS");
    assert!(outcome.stderr.contains("\nopen     The queue is open") && !outcome.stderr.contains("PASS"), "{outcome:?}");
}

/// Reviews of the items numbered `items`, on a day of March 2026.
fn on_day(day: usize, items: impl IntoIterator<Item = usize>) -> Vec<Value> {
    let timestamp = format!("2026-03-{day:02}T02:00:00Z");
    let review = |item| json!({"item": format!("i{item}"), "label": "pass", "timestamp": timestamp});
    with_content(items.into_iter().map(review).collect())
}

#[test]
fn a_slice_is_served_alone_by_a_field_or_by_the_calendar() {
    let evals = [with(on_day(1, 0..4), json!({"release": "Old"})), with(on_day(2, 4..9), json!({"release": "new"}))];
    let project = Scratch::project(&evals.concat(), &[], "");
    let served = |slice| BTreeSet::from_iter(drawn(&project, &["--slice", slice]));
    assert_eq!(served("release=old"), ids(0..4));
    // 1 March 2026 is a Sunday, the last day of ISO week 9.
    assert_eq!(
        [served("week=2026-W10"), served("day=2026-03-01"), served("month=2026-03")],
        [4..9, 0..4, 0..9].map(ids)
    );
    let unknown = project.quis(&["queue", "--slice", "release=next"]);
    assert!(unknown.code == 2 && unknown.stderr.contains("Choose from: Old, new."), "{unknown:?}");
}

fn canary(evals: &[Value]) -> BTreeSet<usize> {
    let outcome = Scratch::project(evals, &[], "").quis(&["queue", "--canary", "5"]);
    let listed = |entry: &Value| {
        assert_eq!(Vec::from_iter(entry.as_object().unwrap().keys()), ["item", "dimension", "content"]);
        number(entry)
    };
    outcome.json["queue"]["items"].as_array().unwrap().iter().map(listed).collect()
}

#[test]
fn the_canary_stays_the_same_as_the_log_grows_and_is_rotated() {
    let mut nights = vec![on_day(1, 0..40)];
    let first = canary(&nights[0]);
    assert!(first.len() == 5 && first != BTreeSet::from_iter(0..5), "{first:?}");
    for day in 2..=5 {
        nights.push([on_day(day, 40 * day..40 * day + 40), on_day(day, first.clone())].concat());
        assert_eq!(canary(&nights.concat()), first, "day {day}");
    }
    assert_eq!(canary(&nights[2..].concat()), first);
}

#[test]
fn the_canary_has_its_share_of_the_rare_rating_and_keeps_it_when_that_is_rated_otherwise() {
    let night = [on_day(1, 0..97), with(on_day(1, 97..100), json!({"label": "fail"}))].concat();
    let first = canary(&night);
    assert!((2..=3).contains(&first.range(97..).count()), "{first:?}");
    assert_eq!(canary(&[night, on_day(2, first.clone())].concat()), first);
}

#[test]
fn a_canary_needs_content_unless_ids_are_enough() {
    let project = Scratch::project(&judged("r", &truth(9)), &[], "");
    assert_eq!(project.quis(&["queue", "--canary", "5"]).code, 3);
    let by_id = project.quis(&["queue", "--canary", "5", "--ids-only"]);
    assert_eq!((by_id.code, by_id.json["queue"]["items"].as_array().unwrap().len()), (0, 5));
}
