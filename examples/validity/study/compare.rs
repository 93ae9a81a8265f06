//! How often `compare` tells equal reviewers apart, passes a worse one, and finds a better one.

use quis::{Verdict, report::ComparisonOutcome};

use super::{
    Size, by_scenario, each,
    rows::Rows,
    scenario::{SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Row, Table, caption, pooled},
    world::World,
};

const FALSE_ALARMS: f64 = 0.05;
const OLD_KAPPA: f64 = 0.6;

/// With a new version of true kappa `new_kappa` and a peer as good as the old one: how often the new version is called
/// better or worse, how often it passes, and how often the ranking puts any two of the three in an order.
fn measure(scenario: &Scenario, new_kappa: f64, items: usize, runs: usize) -> [Rate; 3] {
    let world =
        World { changed: World::with_kappa(scenario, new_kappa).reviewer, ..World::with_kappa(scenario, OLD_KAPPA) };
    let (settings, mut rng) = (scenario.settings(), seeded(scenario, &format!("compare {new_kappa} {items}")));
    let mut rates = [Rate::default(); 3];
    for _ in 0..runs {
        let items = world.sample(items, &mut rng);
        let rows = Rows::new(scenario, &items).rated("judge", "v1", &items, |item| item.said);
        let rows = rows.rated("judge", "v2", &items, |item| item.changed).rated("peer", "v2", &items, |item| item.peer);
        let compare = rows.run(&settings).compare;
        let differs = |outcome| matches!(outcome, ComparisonOutcome::Better | ComparisonOutcome::Worse);
        rates[0].add(compare.pairs.iter().any(|pair| differs(pair.outcome)));
        rates[1].add(compare.pairs.iter().any(|pair| pair.verdict == Verdict::Pass));
        rates[2].add(compare.ranking.iter().any(|ranked| ranked.best_rank > 1));
    }
    rates
}

fn figures(rates: &[Rate; 5]) -> Vec<Figure> {
    rates[..4].iter().map(|rate| rate.at_most(FALSE_ALARMS)).chain([rates[4].shown()]).collect()
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, many) = size.pick((400, 200), (2, 60));
    let rates = each(&SCENARIOS, |scenario| {
        let [few, _, _] = measure(scenario, OLD_KAPPA, 30, runs);
        let [different, _, ranked] = measure(scenario, OLD_KAPPA, many, runs);
        let [_, worse_passes, _] = measure(scenario, OLD_KAPPA - 0.05, many, runs);
        [few, different, ranked, worse_passes, measure(scenario, 0.8, many, runs / 2)[1]]
    });
    let mut rows = by_scenario(&SCENARIOS, rates.iter().map(figures));
    rows.push(Row { name: "all".into(), figures: figures(&pooled(&rates)) });
    vec![Table {
        name: "compare",
        caption: format!("{} The last column has half the runs.", caption(runs, FALSE_ALARMS)),
        columns: vec![
            "Scenario",
            "Equal, called different: 30 items",
            "200 items",
            "Three equal, ranked apart",
            "Worse by the margin, passes",
            "Kappa 0.8, passes",
        ],
        rows,
    }]
}
