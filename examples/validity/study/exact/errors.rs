//! How often the exact rule ever gives a verdict on a reviewer that sits on the threshold.

use quis::stats::betting::{Claim, Evidence};

use super::{
    super::{
        Size, by_scenario, each,
        scenario::{MAIN_SCENARIOS, Scenario},
        seeded,
        table::{Figure, Rate, Row, Table, caption, pooled},
        world::World,
    },
    pool::{Pool, labels_to_prove},
};

const FALSE_VERDICTS: f64 = 0.05;
const EARLIER_LABELS: usize = 100;

/// False trust and then false FAIL, each alone, on a shared draw, with skips and with earlier labels.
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

fn figures(rates: &[Rate; 8]) -> Vec<Figure> {
    rates.iter().map(|rate| rate.at_most(FALSE_VERDICTS)).collect()
}

pub fn table(size: Size) -> Table {
    let (items, pools, runs_on_each) = (size.pick(10_000, 1000), size.pick(4, 1), size.runs(100, 10));
    let rates = each(&MAIN_SCENARIOS, |scenario| measure(scenario, items, pools, runs_on_each));
    let mut rows = by_scenario(&MAIN_SCENARIOS, rates.iter().map(figures));
    rows.push(Row { name: "all".into(), figures: figures(&pooled(&rates)) });
    Table {
        name: "Errors of the exact rule",
        caption: format!(
            "The bar is the pool's own kappa, and a draw runs to {} labels. Three reviewers have a say in a shared draw. \
             With skips, people skip a third of the items that the reviewer got wrong. Earlier adds {EARLIER_LABELS} \
             uniform labels. {}",
            items / 10,
            caption(pools * runs_on_each, FALSE_VERDICTS)
        ),
        columns: vec![
            "Scenario",
            "Trusted: alone",
            "shared",
            "skips",
            "earlier",
            "Failed: alone",
            "shared",
            "skips",
            "earlier",
        ],
        rows,
    }
}
