//! The labels that each rule would have needed on real data whose every item is labelled.

use std::collections::BTreeSet;

use fastrand::Rng;
use quis::{
    Report,
    report::Trust,
    stats::{
        self,
        betting::{self, Claim, Evidence, Observation, PoolEntry, RatedPool},
        nightly_alpha,
    },
};
use rayon::prelude::*;

use super::{
    super::{
        channel,
        table::{Figure, Rate, Row, Table, median, median_labels},
    },
    pool::labels_to_prove,
};

const THRESHOLD: f64 = 0.6;
const RUNS: u64 = 200;
const LAST: usize = 2000;

/// The fewest labels on which any rule decides.
const FEWEST: usize = 5;

/// For each run on the cell's confusion table, the labels until the right verdict: by `nightly`, and by `exact`.
fn measure(cell: &Trust) -> Vec<[f64; 2]> {
    let (levels, counts) = (cell.confusion.labels.len(), cell.confusion.counts.concat());
    let ratings = counts.iter().enumerate().map(|(place, &copies)| ([place % levels; 2], copies));
    let odds = betting::odds_of(levels, cell.weights, ratings.clone());
    let entries: Vec<_> =
        ratings.zip(odds).map(|((rating, copies), odds)| PoolEntry { rating, odds, copies }).collect();
    let (pool, chances) =
        (RatedPool::new(levels, cell.weights, &entries), Vec::from_iter(entries.iter().map(|it| it.odds * it.copies)));
    let shares: Vec<_> = counts.iter().map(|count| count / pool.size()).collect();
    let claim = if cell.kappa.value() > Some(THRESHOLD) { Claim::Over } else { Claim::Under };

    let run = |seed| {
        let (mut table, mut rng, mut classes) = (stats::Table::new(levels), Rng::with_seed(seed), BTreeSet::new());
        let decides = |&labels: &usize| {
            let place = channel::draw(&shares, &mut rng);
            table.add(place / levels, place % levels, 1.0);
            classes.insert(place / levels);
            let bounds = table.kappa_bounds(cell.weights, nightly_alpha(labels as f64)).interval();
            let bounds = bounds.filter(|_| labels >= FEWEST && classes.len() > 1);
            bounds.is_some_and(|it| if claim == Claim::Over { it.low >= THRESHOLD } else { it.high < THRESHOLD })
        };
        let nightly = (1..=LAST).find(decides).map_or(f64::INFINITY, |labels| labels as f64);
        let observe = |entry: usize| Observation { entry, label: [(entry / levels, 1.0)][..].into() };
        let tickets = betting::tickets(&chances, rng.u64(..)).take(LAST).map(observe).collect();
        let exact = labels_to_prove(&Evidence { pool: &pool, earlier: Vec::new(), tickets }, claim, THRESHOLD);
        [nightly, exact.max(FEWEST as f64)]
    };
    (0..RUNS).into_par_iter().map(run).collect()
}

/// One row for `cells`: how many they are, the labels that a draw allows, and what the middle cell needs.
fn row(name: String, cells: &[&Trust]) -> Row {
    let (mut medians, mut in_time) = ([Vec::new(), Vec::new()], Rate::default());
    for cell in cells {
        let runs = measure(cell);
        runs.iter().for_each(|[_, exact]| in_time.add(*exact <= (cell.n / 10) as f64));
        for (rule, medians) in medians.iter_mut().enumerate() {
            medians.extend(median(runs.iter().map(|run| run[rule]).collect()).map(|(labels, _)| labels));
        }
    }
    let allowed = cells.iter().map(|cell| (cell.n / 10) as f64).collect();
    let [nightly, exact, allowed] =
        [medians[0].clone(), medians[1].clone(), allowed].map(|it| median_labels(it, LAST, None));
    Row { name, figures: vec![Figure::text(cells.len()), nightly, exact, allowed, in_time.shown()] }
}

/// `reports` are those of whole runs on the data sets, each with its name.
pub fn table(reports: &[(String, Report)]) -> Table {
    let mut rows = Vec::new();
    for (name, report) in reports {
        let cells = report.trust.iter().filter(|cell| cell.current && cell.kappa.value().is_some());
        let (over, under): (Vec<_>, Vec<_>) = cells.partition(|cell| cell.kappa.value() > Some(THRESHOLD));
        let sides = [("over", over), ("under", under)].into_iter().filter(|(_, cells)| !cells.is_empty());
        rows.extend(sides.map(|(side, cells)| row(format!("{name}, {side} {THRESHOLD}"), &cells)));
    }
    Table {
        name: "real labels",
        caption: format!("The labels are the median over the cells of each cell's median over {RUNS} runs."),
        columns: vec!["Data set", "Cells", "`nightly`", "`exact`", "A draw allows", "`exact` decides within that"],
        rows,
    }
}
