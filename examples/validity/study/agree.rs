//! How often `agree` decides when people's true alpha is on the threshold.

use quis::Verdict;

use super::{
    Size, by_scenario, each,
    rows::Rows,
    scenario::{SCENARIOS, Scenario},
    seeded,
    table::{Rate, Table, caption},
    world::World,
};

const FALSE_ALARMS: f64 = 0.05;

/// How often it says PASS, how often FAIL, and how often it names one of the people, who are all alike.
fn measure(scenario: &Scenario, items: usize, runs: usize) -> [Rate; 3] {
    let (world, mut settings) = (World::with_kappa(scenario, 0.6), scenario.settings());
    let (mut rng, mut rates) = (seeded(scenario, &format!("agree {items}")), [Rate::default(); 3]);
    settings.trust.min_kappa = world.alpha(&world.human);
    for _ in 0..runs {
        let section = Rows::new(scenario, &world.sample(items, &mut rng)).run(&settings).agree.remove(0);
        rates[0].add(section.verdict == Verdict::Pass);
        rates[1].add(section.verdict == Verdict::Fail);
        rates[2].add(!section.outliers.is_empty());
    }
    rates
}

pub fn tables(size: Size) -> Vec<Table> {
    let runs = size.pick(1000, 10);
    let scenarios: Vec<_> = SCENARIOS.into_iter().filter(|scenario| scenario.humans > 1).collect();
    let figures = each(&scenarios, |scenario| {
        [30, 200]
            .into_iter()
            .flat_map(|items| measure(scenario, items, runs))
            .map(|rate| rate.at_most(FALSE_ALARMS))
            .collect()
    });
    vec![Table {
        name: "agree",
        caption: caption(runs, FALSE_ALARMS),
        columns: vec!["Scenario", "30 items: PASS", "FAIL", "An outlier", "200 items: PASS", "FAIL", "An outlier"],
        rows: by_scenario(&scenarios, figures),
    }]
}
