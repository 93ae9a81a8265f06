//! How often the exact rule ever gives a verdict on a reviewer that sits on the threshold.

use quis::stats::betting::{Claim, Evidence};

use super::{
    super::{
        Size, each,
        scenario::{MAIN_SCENARIOS, Scenario},
        seeded,
        table::{Rate, Row, Table, caption, pooled},
        world::World,
    },
    pool::{Pool, labels_to_prove},
};

const FALSE_VERDICTS: f64 = 0.05;
const EARLIER_LABELS: usize = 100;

const DRAWS: [&str; 4] = [
    "is for one reviewer",
    "is shared by three",
    "has skips on a third of the reviewer's errors",
    "follows 100 uniform labels",
];

/// False trust on each of [`DRAWS`], and then false FAIL.
///
/// The threshold is the pool's own kappa, which is near 0.6, so that both claims are just false.
fn measure(scenario: &Scenario, items: usize, pools: usize, runs_on_each: usize) -> [Rate; 8] {
    let (world, mut rng) = (World::with_kappa(scenario, scenario.min_kappa), seeded(scenario, "exact errors"));
    let (tickets, mut rates) = (items / 10, [Rate::default(); 8]);
    for _ in 0..pools {
        let items = world.sample(items, &mut rng);
        let [alone, shared] = [1, 3].map(|reviewers| Pool::new(&world, &items, reviewers));
        for _ in 0..runs_on_each {
            // Skipping only where the reviewer is wrong is what would flatter it most, if skips were dropped.
            let is_skipped = |item: usize| alone.disagrees[item] && item.is_multiple_of(3);
            let earlier = alone.sample(EARLIER_LABELS, &mut rng);
            let draws = [
                alone.draw(rng.u64(..), tickets, |_| false),
                shared.draw(rng.u64(..), tickets, |_| false),
                alone.draw(rng.u64(..), tickets, is_skipped),
                Evidence { earlier, ..alone.draw(rng.u64(..), tickets, |_| false) },
            ];
            let tests =
                [Claim::Over, Claim::Under].into_iter().flat_map(|claim| draws.iter().map(move |it| (claim, it)));
            for (rate, (claim, draw)) in rates.iter_mut().zip(tests) {
                rate.add(labels_to_prove(draw, claim, alone.kappa).is_finite());
            }
        }
    }
    rates
}

pub fn table(size: Size) -> Table {
    let (items, pools, runs_on_each) = (size.pick(10_000, 1000), size.pick(4, 1), size.runs(60, 10));
    let rates = each(&MAIN_SCENARIOS, |scenario| measure(scenario, items, pools, runs_on_each));
    let rates = pooled(&rates);
    let row = |(at, name): (usize, &str)| Row {
        name: name.into(),
        figures: [at, at + DRAWS.len()].map(|at| rates[at].at_most(FALSE_VERDICTS)).into(),
    };
    Table {
        name: "Errors of the exact rule",
        caption: format!(
            "The bar is the pool's own kappa, and a draw runs to {} labels. Over {} scenarios, {}",
            items / 10,
            MAIN_SCENARIOS.len(),
            caption(rates[0].runs, FALSE_VERDICTS)
        ),
        columns: vec!["The draw", "Ever PASS", "Ever FAIL"],
        rows: DRAWS.into_iter().enumerate().map(row).collect(),
    }
}
