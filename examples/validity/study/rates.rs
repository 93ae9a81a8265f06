//! The bar on rates and the head-to-head, whose verdicts depend on counts alone. Whole runs find the counts at which
//! quis decides, and the chance of reaching those is summed exactly, so these figures have no Monte Carlo error.

use quis::{CompareRequest, Settings, Verdict, report::ComparisonOutcome};

use super::{
    Size, each,
    rows::Rows,
    scenario::SCENARIOS,
    table::{Figure, Row, Table},
    world::Item,
};

/// The items of the class that is not on trial. The reviewer is right on them all, which is enough for its lax bar.
const OTHER_ITEMS: usize = 10;
const LAX_BAR: f64 = 0.5;

const FAIL: usize = 0;
const PASS: usize = 1;

/// A verdict that enough successes among some trials bring about.
struct Claim {
    name: &'static str,
    /// The chance of a success at which the claim is just false.
    bar: f64,
    /// Whether quis says so on this many successes and trials.
    is_made: fn(usize, usize) -> bool,
    /// Chances of a success, each with its name and the median trials by a NumPy and SciPy simulation of the test.
    cases: &'static [(&'static str, f64, f64)],
}

const CLAIMS: [Claim; 5] = [
    Claim {
        name: "PASS at `min_caught` 0.8",
        bar: 0.8,
        is_made: |caught, failures| verdict(FAIL, 0.8, caught, failures) == Verdict::Pass,
        cases: &[("catches 100%", 1.0, 20.0), ("catches 95%", 0.95, 31.0), ("catches 90%", 0.9, 81.0)],
    },
    Claim {
        name: "PASS at `min_caught` 0.9",
        bar: 0.9,
        is_made: |caught, failures| verdict(FAIL, 0.9, caught, failures) == Verdict::Pass,
        cases: &[("catches 100%", 1.0, 43.0), ("catches 97%", 0.97, 85.0)],
    },
    Claim {
        name: "PASS at `max_false_alarms` 0.1",
        bar: 0.9,
        is_made: |passed, good| verdict(PASS, 0.9, passed, good) == Verdict::Pass,
        cases: &[("flags 3%", 0.97, 85.0)],
    },
    Claim {
        name: "FAIL at `min_caught` 0.8",
        bar: 0.2,
        is_made: |missed, failures| verdict(FAIL, 0.8, failures - missed, failures) == Verdict::Fail,
        cases: &[("catches 60%", 0.4, 37.0)],
    },
    Claim {
        name: "`better`, head to head",
        bar: 0.5,
        is_made: is_better,
        cases: &[("wins 75%", 0.75, 23.0), ("wins 85%", 0.85, 11.0)],
    },
];

/// The verdict on a reviewer that is `right` on so many of the `items` that people put in `class`.
fn verdict(class: usize, bar: f64, right: usize, items: usize) -> Verdict {
    let on_trial = (0..items).map(|at| Item::plain(class, if at < right { class } else { 1 - class }));
    let items: Vec<_> = on_trial.chain(vec![Item::plain(1 - class, 1 - class); OTHER_ITEMS]).collect();
    let [least_caught, least_passed] = if class == FAIL { [bar, LAX_BAR] } else { [LAX_BAR, bar] };
    let mut settings = Settings::default();
    settings.trust.min_caught = Some(least_caught);
    settings.trust.max_false_alarms = Some(1.0 - least_passed);
    Rows::new(&SCENARIOS[0], &items).rated("judge", "v1", &items, |item| item.said).cell(&settings).verdict
}

/// Whether the new version is called better, when it catches `won` of the `failures` on which the two differ.
fn is_better(won: usize, failures: usize) -> bool {
    let contested = |at| Item { changed: [usize::from(at >= won); 2], ..Item::plain(FAIL, usize::from(at < won)) };
    let items: Vec<_> = (0..failures).map(contested).chain(vec![Item::plain(PASS, PASS); OTHER_ITEMS]).collect();
    let mut rows = Rows::of_two_versions(&SCENARIOS[0], &items);
    rows.label_all(0..failures, &items, BETWEEN);
    let answer = rows.assess(&Settings::default()).compare(&old_and_new());
    answer.section.pairs[0].outcome == ComparisonOutcome::Better
}

/// The field that quis puts on a label that it served between the two versions.
pub const BETWEEN: &str = r#","sampling":"between:judge@v1,judge@v2""#;

pub fn old_and_new() -> CompareRequest {
    let mut request = CompareRequest::default();
    request.pair = Some(["judge@v1".into(), "judge@v2".into()]);
    request
}

/// The fewest successes that make the claim after 1, 2, … trials. It never falls, so the search goes on from the last.
fn boundary(claim: &Claim, last: usize) -> Vec<usize> {
    let mut fewest = 1;
    let next = |trials| {
        while fewest <= trials && !(claim.is_made)(fewest, trials) {
            fewest += 1;
        }
        fewest
    };
    (1..=last).map(next).collect()
}

/// The chance that the claim has been made by each trial, if a success has this `chance`.
pub fn chances_by_trial(boundary: &[usize], chance: f64) -> Vec<f64> {
    let mut undecided = vec![1.0];
    let after_trial = |&fewest: &usize| {
        let (failing, succeeding) = (undecided.iter().chain(&[0.0]), [0.0].iter().chain(&undecided));
        undecided = failing.zip(succeeding).map(|(a, b)| a * (1.0 - chance) + b * chance).take(fewest).collect();
        1.0 - undecided.iter().sum::<f64>()
    };
    boundary.iter().map(after_trial).collect()
}

pub fn tables(size: Size) -> Vec<Table> {
    let last = size.pick(1000, 25);
    let boundaries = each(&CLAIMS, |claim| boundary(claim, last));
    let (mut errors, mut labels) = (Vec::new(), Vec::new());
    for (claim, boundary) in CLAIMS.iter().zip(&boundaries) {
        let ever = Figure::new(chances_by_trial(boundary, claim.bar).pop(), |it| format!("{:.1}%", 100.0 * it));
        // Either rate can bring a FAIL, so each has half of the 5%.
        let most = if claim.name.starts_with("FAIL") { 0.025 } else { 0.05 };
        errors.push(Row { name: claim.name.into(), figures: vec![ever.within(0.0..=most, 0.0)] });
        for &(case, chance, expected) in claim.cases {
            let median = chances_by_trial(boundary, chance).iter().position(|&made| made >= 0.5);
            let median = Figure::new(median.map(|at| at as f64 + 1.0), |it| it.to_string());
            let figures = vec![median.within(0.9 * expected..=1.1 * expected, 0.0), Figure::text(expected)];
            labels.push(Row { name: format!("{}: {case}", claim.name), figures });
        }
    }
    vec![
        Table {
            name: "The bar on rates",
            caption: format!(
                "The reviewer is exactly on the bar, and there is a look after each of {last} labels of the class on \
                 trial. The chances are summed exactly, over the counts at which whole runs decide."
            ),
            columns: vec!["Verdict", "Ever given"],
            rows: errors,
        },
        Table {
            name: "Labels for a bar on rates",
            caption:
                "These are the median labels of the class on trial, or head to head of the items on which the two \
                      differ. The last column is from an independent simulation of the test, in NumPy and SciPy."
                    .into(),
            columns: vec!["Verdict and reviewer", "Labels", "Expected"],
            rows: labels,
        },
    ]
}
