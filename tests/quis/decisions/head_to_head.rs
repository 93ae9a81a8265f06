//! `compare` on the errors of each kind, on unlabelled items, and on labels where the two differ.

use super::*;

/// For each kind of item: how many there are, people's label, and the ratings of `old` and of `new`.
type Kinds<'a> = &'a [(usize, [bool; 3])];

const BOTH_RIGHT: [(usize, [bool; 3]); 2] = [(600, [true; 3]), (300, [false; 3])];

fn log(kinds: Kinds) -> (Vec<Value>, Vec<bool>) {
    let mut items: Vec<_> = BOTH_RIGHT.iter().chain(kinds).flat_map(|&(count, kind)| vec![kind; count]).collect();
    Rng::with_seed(5).shuffle(&mut items);
    let [truth, old, new] = [0, 1, 2].map(|side| Vec::from_iter(items.iter().map(|item| item[side])));
    (with([judged("old", &old), judged("new", &new)].concat(), json!({"content": "text"})), truth)
}

/// A project with labels on the first `labels` items that `--between` serves.
fn contested(kinds: Kinds, labels: &str, toml: &str) -> Scratch {
    let (evals, truth) = log(kinds);
    let project = Scratch::project(&evals, &[], toml);
    let served = project.quis(&["queue", "--between", "old", "new", "--limit", labels]).json;
    let label = |item: &Value| {
        let number: usize = item["item"].as_str().unwrap()[1..].parse().unwrap();
        with(vec![item.clone()], json!({"source": "human", "label": truth[number]}))
    };
    project.write(
        "gold.jsonl",
        lines(&Vec::from_iter(served["queue"]["items"].as_array().unwrap().iter().flat_map(label))),
    );
    project
}

fn compared(project: &Scratch) -> (i32, Value) {
    let outcome = project.quis(&["compare", "old", "new"]);
    (outcome.code, outcome.json["compare"]["pairs"][0].clone())
}

/// The likelihood ratio against a half is (2^(n + 1) − 1) / (n + 1) for n wins of n, which is 18.1 at 6 and 31.9 at 7.
#[test]
fn seven_wins_of_seven_show_the_better_one_and_earn_no_trust() {
    let mended: Kinds = &[(100, [false, true, false])];
    let (code, undecided) = compared(&contested(mended, "6", ""));
    assert!(code == 3 && undecided["labels_needed_between"].is_u64(), "{undecided}");
    let project = contested(mended, "7", "");
    let (code, pair) = compared(&project);
    assert_eq!((code, &pair["outcome"], &pair["head_to_head"]["b_right"]), (0, &json!("better"), &json!(7)));
    assert_eq!(project.quis(&["trust", "new"]).json["trust"][0]["n"], 0);
}

#[test]
fn being_right_more_often_is_not_better_at_the_price_of_misses() {
    let lenient: Kinds = &[(170, [true, false, true]), (30, [false, false, true])];
    let (code, pair) = compared(&contested(lenient, "200", ""));
    assert_eq!((code, &pair["new_misses"], &pair["mended_false_alarms"]), (1, &json!(30), &json!(170)));
}

#[test]
fn more_misses_pass_only_under_a_bar_that_is_met() {
    let (evals, truth) = log(&[(60, [true, false, true]), (20, [false, false, true])]);
    let code = |toml| compared(&Scratch::project(&evals, &human(&truth), toml)).0;
    assert_eq!([code(""), code("trust.min_caught = 0.85"), code("trust.min_caught = 0.99")], [1, 0, 1]);
}

#[test]
fn the_unlabelled_items_decide_between_near_copies() {
    let (evals, truth) = log(&[(1, [true, true, false])]);
    let evals_of = |items: usize| keep(evals.clone(), |row| row % truth.len() < items);
    let with_log = |items| compared(&Scratch::project(&evals_of(items), &human(&truth[..40]), ""));
    assert_eq!(with_log(truth.len()).0, 0);
    let (code, pair) = with_log(40);
    assert!(code == 3 && pair["margin_supported"].as_f64() > Some(0.05), "{pair}");
}
