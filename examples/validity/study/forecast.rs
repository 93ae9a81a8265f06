//! `labels_needed` against the labels that it then took.

use quis::{Verdict, settings::Rule};

use super::{
    Size, by_scenario, each,
    looks::{Cell, schedule, whole_run},
    scenario::{MAIN_SCENARIOS, Scenario},
    seeded,
    table::{Figure, Table, median},
    world::World,
};

/// The true kappa, and the labels at hand when the forecast is made.
const CASES: [(f64, usize); 8] =
    [(0.3, 10), (0.3, 30), (0.5, 100), (0.7, 100), (0.75, 10), (0.75, 30), (0.9, 10), (0.9, 30)];

/// Fewer undecided runs than this give no median worth showing.
const FEWEST_RUNS: usize = 8;

/// The logarithm of forecast over fact, for each run that is undecided at `have` labels. Both are cut at `last`.
fn misses(scenario: &Scenario, (kappa, have): (f64, usize), runs: usize, last: usize) -> Vec<f64> {
    let (world, mut rng) = (World::with_kappa(scenario, kappa), seeded(scenario, &format!("forecast {kappa} {have}")));
    let miss = |_| {
        let (mut cell, mut source) = (Cell::new(scenario), world.items(&mut rng));
        cell.grow_to(have, &mut source);
        let forecast = whole_run(scenario, &cell.items, Rule::Nightly).labels_needed? as usize;
        let decided = schedule(scenario, last).filter(|&labels| labels > have).find(|&labels| {
            cell.grow_to(labels, &mut source);
            cell.verdicts()[0] != Verdict::Blocked
        });
        Some((forecast.min(last - have) as f64 / (decided.unwrap_or(last) - have) as f64).ln())
    };
    (0..runs).filter_map(miss).collect()
}

fn figure(misses: Vec<f64>) -> Figure {
    let Some((miss, error)) = Some(misses).filter(|it| it.len() >= FEWEST_RUNS).and_then(median) else {
        return Figure::text("–");
    };
    Figure::new(Some(miss), |miss| format!("{:.2}", miss.exp())).within(0.5f64.ln()..=2f64.ln(), error)
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, last) = (size.runs(100, 1), size.pick(5000, 1000));
    let figures = each(&MAIN_SCENARIOS, |scenario| {
        let cases = CASES.map(|case| misses(scenario, case, runs, last));
        // A few labels cannot tell these reviewers apart, so only the forecast for all of them can be promised.
        [figure(cases.concat())].into_iter().chain(cases.map(|case| figure(case).conceded_if(true))).collect()
    });
    vec![Table {
        name: "Labels needed",
        caption: format!(
            "Each figure is the median of `labels_needed` over the labels that it then took, both cut at {last}. A column is a \
             true kappa and the labels at hand, with {runs} runs, less those decided by then."
        ),
        columns: vec![
            "Scenario", "All", "0.3, 10", "0.3, 30", "0.5, 100", "0.7, 100", "0.75, 10", "0.75, 30", "0.9, 10",
            "0.9, 30",
        ],
        rows: by_scenario(&MAIN_SCENARIOS, figures),
    }]
}
