//! What has to hold of any ratings. The cases are seeded.

use proptest::{prelude::*, test_runner::RngSeed};
use quis::{Report, Settings};
use serde_json::{Value, json};

use crate::support::*;

const LABELS: [&str; 4] = ["w", "x", "y", "z"];

/// For each item, two reviewers' labels and two people's. A label past the last is a missing row.
fn sheet() -> impl Strategy<Value = Vec<[usize; 4]>> {
    prop::collection::vec([0..5usize, 0..5, 0..5, 0..5], 1..40)
}

fn column(sheet: &[[usize; 4]], at: usize, names: [&str; 4], extra: Value) -> Vec<Value> {
    let labels: Vec<_> = sheet.iter().map(|item| json!(names.get(item[at]))).collect();
    rows(&labels, extra).into_iter().filter(|row| !row["label"].is_null()).collect()
}

fn sides(sheet: &[[usize; 4]], names: [&str; 4]) -> [Vec<Value>; 2] {
    let rater = |at: usize, source| column(sheet, at, names, json!({"reviewer": format!("r{at}"), "source": source}));
    [[rater(0, "llm"), rater(1, "llm")].concat(), [rater(2, "human"), rater(3, "human")].concat()]
}

/// The verdicts and figures, rounded past what the order of additions can change.
fn figures(report: &Report) -> String {
    let estimates = report.trust.iter().flat_map(|cell| [&cell.kappa, &cell.accuracy]);
    let estimates = estimates.chain(
        report
            .agreement
            .iter()
            .flat_map(|panel| panel.pairs.iter().map(|pair| &pair.kappa).chain([&panel.alpha, &panel.human_alpha])),
    );
    let rounded: Vec<_> = estimates
        .map(|estimate| {
            estimate
                .interval()
                .map(|at| [at.value, at.low, at.high].map(|figure| (figure * 1e6 + 0.123).floor() as i64))
        })
        .collect();
    format!(
        "{:?} {:?} {rounded:?}",
        report.trust.iter().map(|cell| (cell.verdict, cell.n)).collect::<Vec<_>>(),
        report.queue
    )
}

fn any_value() -> impl Strategy<Value = Value> {
    let odd = json!([null, "", true, 0, 1, -1, 2, 7.5, 99, 1e300, -1e-300, "pass", "fail", "n/a", "error", "human", "ab", "ba", "v1", "v2", "timeout", "targeted", "2026-03-01", [], {"a": 3, "b": "x"}]);
    prop::sample::select(odd.as_array().unwrap().clone())
}

fn any_row() -> impl Strategy<Value = Value> {
    let keys = "label score scores reviewer dimension rubric_version round timestamp source status order retracted sampling author content confidence length group model content_hash cost";
    let fields = prop::collection::vec((prop::sample::select(keys.split(' ').collect::<Vec<_>>()), any_value()), 0..6);
    (0..4u8, fields).prop_map(|(item, fields)| Value::from_iter(fields.into_iter().chain([("item", json!(item))])))
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 96, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn shuffling_the_rows_changes_nothing(sheet in sheet(), seed: u64) {
        let [mut evals, mut gold] = sides(&sheet, LABELS);
        let before = figures(&assess(&evals, &gold, ""));
        let mut random = fastrand::Rng::with_seed(seed);
        random.shuffle(&mut evals);
        random.shuffle(&mut gold);
        prop_assert_eq!(before, figures(&assess(&evals, &gold, "")));
    }

    #[test]
    fn renaming_the_labels_changes_nothing(sheet in sheet()) {
        let [before, after] = [LABELS, ["pear", "fig", "apple", "kiwi"]].map(|names| sides(&sheet, names));
        prop_assert_eq!(figures(&assess(&before[0], &before[1], "")), figures(&assess(&after[0], &after[1], "")));
    }

    #[test]
    fn machine_rows_in_the_gold_change_nothing(sheet in sheet(), noise in sheet()) {
        let [evals, gold] = sides(&sheet, LABELS);
        let polluted = [gold.clone(), column(&noise, 0, ["w", "x", "odd", "odder"], json!({"reviewer": "r2", "source": "script"}))].concat();
        prop_assert_eq!(figures(&assess(&evals, &gold, "")), figures(&assess(&evals, &polluted, "")));
    }

    #[test]
    fn swapping_the_raters_keeps_kappa(pairs in prop::collection::vec((1..=5, 1..=5), 1..40)) {
        let (one, other): (Vec<i32>, Vec<i32>) = pairs.into_iter().unzip();
        let kappa = |said, truth| assess(&judged("bot", said), &human(truth), "dimensions.overall.range = [1, 5]").trust[0].kappa.interval();
        match (kappa(&one, &other), kappa(&other, &one)) {
            (Some(a), Some(b)) => prop_assert!((a.value - b.value).abs() + (a.low - b.low).abs() + (a.high - b.high).abs() < 1e-7),
            (a, b) => prop_assert_eq!(a, b),
        }
    }

    #[test]
    fn any_rows_are_accounted_for_and_give_no_nan(evals in prop::collection::vec(any_row(), 0..40), gold in prop::collection::vec(any_row(), 0..20)) {
        let settings = Settings::from_toml("provenance = { assume_human = true, carry_over = true }\ntrust.min_human = 1").unwrap();
        let report = quis::run_jsonl(&settings, lines(&evals), lines(&gold)).unwrap();
        for (input, written) in report.inputs.iter().zip([&evals, &gold]) {
            let ratings = |row: &Value| match row["scores"].as_object() {
                Some(scores) => scores.len() + usize::from(["label", "score"].iter().any(|key| !(row[key].is_null() || row[key].is_array() || row[key].is_object() || row[key] == ""))),
                None => 1,
            };
            prop_assert_eq!(input.counted + input.excluded.values().sum::<u64>(), written.iter().map(ratings).sum::<usize>() as u64);
        }
        let shown = format!("{report:?}");
        prop_assert!(!shown.contains("NaN") && !shown.contains("inf,"), "{}", shown);
    }
}
