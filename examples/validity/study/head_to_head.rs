//! Whole runs of `compare` on labels that are served only where two versions differ.

use fastrand::Rng;
use quis::{Verdict, report::ComparisonOutcome};

use super::{
    Size, each,
    rates::{BETWEEN, old_and_new},
    rows::Rows,
    scenario::SCENARIOS,
    seeded,
    table::{Figure, Rate, Row, Table, caption, median_labels},
    world::Item,
};

const FALSE_VERDICTS: f64 = 0.05;
const LOG: usize = 1000;
const EVERY_LABEL_UP_TO: usize = 25;
const LAST: usize = 80;

/// The share of the work that fails, and that on which both versions are wrong.
const FAILURES: f64 = 0.3;
const BOTH_WRONG: f64 = 0.05;

struct Story {
    name: &'static str,
    /// The shares of all the items on which the new version mends a miss, makes one, mends a false alarm and makes one.
    changes: [f64; 4],
    deserves: Deserves,
}

#[derive(Clone, Copy, PartialEq)]
enum Deserves {
    /// `better`, within a median of so many labels.
    Better(f64),
    NotBetter,
    NoPass,
    /// No PASS either, but the first few labels may all be wins. The page names that as a shortfall.
    NoPassOnceSeen,
}

const STORIES: [Story; 5] = [
    Story { name: "wins 75%", changes: [0.0375, 0.0125, 0.0375, 0.0125], deserves: Deserves::Better(25.0) },
    Story { name: "wins 85%", changes: [0.0425, 0.0075, 0.0425, 0.0075], deserves: Deserves::Better(12.0) },
    Story { name: "wins half", changes: [0.025; 4], deserves: Deserves::NotBetter },
    // Chance alone would disagree on 0.43 of the items, so being wrong on 0.022 more takes just over 0.05 from kappa.
    Story { name: "is worse by the margin", changes: [0.0195, 0.0305, 0.0195, 0.0305], deserves: Deserves::NoPass },
    Story {
        name: "wins 70%, all by flagging less, and catches 10 points fewer",
        changes: [0.0, 0.03, 0.07, 0.0],
        deserves: Deserves::NoPassOnceSeen,
    },
];

fn item(changes: &[f64; 4], rng: &mut Rng) -> Item {
    let label = usize::from(rng.f64() >= FAILURES);
    let of_class = [FAILURES, 1.0 - FAILURES][label];
    let [mended, made] = [0, 1].map(|at| changes[2 * label + at] / of_class);
    let [old_errs, new_errs] = match rng.f64() {
        luck if luck < mended => [true, false],
        luck if luck < mended + made => [false, true],
        luck => [luck < mended + made + BOTH_WRONG; 2],
    };
    Item { changed: [label ^ usize::from(new_errs); 2], ..Item::plain(label, label ^ usize::from(old_errs)) }
}

fn measure(story: &Story, runs: usize) -> Vec<Figure> {
    let (scenario, request) = (&SCENARIOS[0], old_and_new());
    let (settings, mut rng) = (scenario.settings(), seeded(scenario, story.name));
    let (mut better, mut passed, mut labels) = (Rate::default(), Rate::default(), Vec::new());
    for _ in 0..runs {
        let items: Vec<_> = (0..LOG).map(|_| item(&story.changes, &mut rng)).collect();
        let differing: Vec<_> = (0..LOG).filter(|&id| items[id].said != items[id].changed).take(LAST).collect();
        let (mut rows, mut has_passed) = (Rows::of_two_versions(scenario, &items), false);
        let mut looks = (1..=differing.len()).filter(|labels| *labels <= EVERY_LABEL_UP_TO || labels % 5 == 0);
        let mut labelled = 0;
        let until_better = looks.find(|&labels| {
            rows.label_all(differing[labelled..labels].iter().copied(), &items, BETWEEN);
            labelled = labels;
            let pair = rows.assess(&settings).compare(&request).section.pairs.remove(0);
            has_passed |= pair.verdict == Verdict::Pass;
            pair.outcome == ComparisonOutcome::Better
        });
        better.add(until_better.is_some());
        passed.add(has_passed);
        labels.push(until_better.map_or(f64::INFINITY, |labels| labels as f64));
    }
    let rarely = |rate: Rate| rate.at_most(FALSE_VERDICTS).conceded_if(story.deserves == Deserves::NoPassOnceSeen);
    match story.deserves {
        Deserves::Better(most) => vec![better.shown(), passed.shown(), median_labels(labels, LAST, Some(most))],
        Deserves::NotBetter => vec![rarely(better), passed.shown(), Figure::text("–")],
        Deserves::NoPass | Deserves::NoPassOnceSeen => vec![rarely(better), rarely(passed), Figure::text("–")],
    }
}

pub fn tables(size: Size) -> Vec<Table> {
    let runs = size.runs(200, 1);
    let row = |story: &Story| Row { name: story.name.into(), figures: measure(story, runs) };
    vec![Table {
        name: "Head to head",
        caption: format!(
            "Two versions differ on a tenth of {LOG} items, and people label up to {LAST} of those. There is a look \
             after every label up to {EVERY_LABEL_UP_TO}, and then after every 5. {}",
            caption(runs, FALSE_VERDICTS)
        ),
        columns: vec!["The new version", "Ever `better`", "Ever PASS", "Labels until `better`"],
        rows: each(size.pick(&STORIES[..], &STORIES[4..]), row),
    }]
}
