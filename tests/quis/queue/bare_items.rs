//! Labelling before there is a reviewer. Every label here is simulated.

use std::time::SystemTime;

use quis::{DataSource, Dataset, Error, LabelRequest, Question, Settings, Verdict};
use serde_json::{Value, json};

use crate::support::*;

fn items(count: usize) -> Vec<Value> {
    (0..count).map(|at| json!({"item": format!("i{at}"), "content": format!("The text of i{at}.")})).collect()
}

/// Answers up to `most` questions about 60 items with `answer`. Returns the questions and the gold with their rows.
fn label(toml: &str, mut gold: String, most: usize, answer: fn(usize) -> &'static str) -> (Vec<Question>, String) {
    let config = Settings::from_toml(toml).unwrap().validate().unwrap();
    let inputs = Dataset::builder(&config).items(DataSource::bytes("items.jsonl", lines(&items(60))));
    let data = inputs.gold(DataSource::bytes("gold.jsonl", &gold)).build().unwrap();
    let mut request = LabelRequest::default();
    request.labeller = Some("sim".into());
    let mut session = data.assess().unwrap().label(&request).unwrap();
    let mut asked = Vec::new();
    while let Some(question) = session.question().filter(|_| asked.len() < most).cloned() {
        let save = |rows: &str| {
            gold.push_str(rows);
            Ok::<_, Error>(())
        };
        let rating = answer(question.item[1..].parse().unwrap());
        session.answer(question.number, rating, "", SystemTime::now(), save).unwrap();
        asked.push(question);
    }
    (asked, gold)
}

#[test]
fn labels_on_items_alone_serve_the_reviewer_that_comes_later() {
    let answer = |at| ["pass", "fail"][at % 2];
    let (first, gold) = label("", String::new(), 25, answer);
    assert_eq!(first[0].choices.names, ["pass", "fail"]);
    assert_eq!(first[0].content, Some(format!("The text of {}.", first[0].item)));
    let (rest, gold) = label("", gold, usize::MAX, answer);
    assert_eq!(rest.len(), 35);

    let evals = with(judged("later", &truth(60)), json!({"dimension": "helpful", "prompt_version": "v1"}));
    let report = assess(&evals, &[gold.trim().into()], "");
    assert_eq!((report.verdict, report.trust[0].n), (Verdict::Pass, 60));
}

#[test]
fn declared_dimensions_are_asked_on_their_own_scales() {
    let toml =
        "[dimensions.clarity]\nrange = [1, 5]\ncriteria = 'Is it clear?'\n[dimensions.tone]\nlabels = ['1', 'rude']";
    let (asked, gold) = label(toml, String::new(), 2, |_| "1");
    assert_eq!((asked[0].choices.range, asked[0].criteria.as_deref()), (Some([1.0, 5.0]), Some("Is it clear?")));
    assert_eq!((&asked[1].item, &asked[1].choices.names), (&asked[0].item, &vec!["1".to_owned(), "rude".into()]));
    assert_eq!(label(toml, gold, usize::MAX, |_| "1").0.len(), 118);
}

#[test]
fn the_queue_and_a_worksheet_need_only_items() {
    let folder = Scratch::new();
    let traces = with(items(5), json!({"content": null, "output": "The work"}));
    folder.write("traces.jsonl", lines(&traces));
    let outcome = folder.quis(&["queue", "--items=traces.jsonl", "--csv=ana.csv", "--as=ana"]);
    assert_eq!((outcome.code, &outcome.json["queue"]["items"][4]["content"]), (0, &json!("The work")), "{outcome:?}");
    assert_eq!(folder.read("ana.csv").matches("The work").count(), 5);
    let run = folder.quis(&["run", "--items=traces.jsonl"]);
    assert_eq!(run.json["verdict"], "BLOCKED", "{run:?}");
}
