//! How often a comparison of rubric versions says `drifted`.

use quis::report::DriftStatus;

use super::{
    Size, by_scenario, each,
    rows::Rows,
    scenario::MAIN_SCENARIOS,
    seeded,
    table::{Figure, Rate, Row, Table, caption, pooled},
    world::World,
};

const FALSE_ALARMS: f64 = 0.05;
const POWER: f64 = 0.9;
const THREE_MARGINS: f64 = 0.15;

/// How often quis says `drifted`.
fn drifted(world: &World, items: usize, runs: usize, purpose: &str) -> Rate {
    let (settings, mut rng) = (world.scenario.settings(), seeded(&world.scenario, &format!("{purpose} {items}")));
    let has_drifted = |_: &usize| {
        let sample = world.sample(items, &mut rng);
        let mut rows = Rows::of_two_versions(&world.scenario, &sample);
        rows.label_up_to(items, &sample).assess(&settings).drift().section[0].status == DriftStatus::Drifted
    };
    Rate { times: (0..runs).filter(has_drifted).count(), runs }
}

fn figures([few, many, shifted]: [Rate; 3], is_grouped: bool) -> Vec<Figure> {
    // In groups, 200 items are worth far fewer.
    vec![few.at_most(FALSE_ALARMS), many.at_most(FALSE_ALARMS), shifted.at_least(POWER).conceded_if(is_grouped)]
}

pub fn tables(size: Size) -> Vec<Table> {
    let runs = size.runs(600, 3);
    let rates = each(&MAIN_SCENARIOS, |scenario| {
        let noisy = World::with_kappa(scenario, 0.6);
        let shifted = World::with_error(scenario, 0.05).shifted(THREE_MARGINS);
        [
            drifted(&noisy, 30, runs, "noisy"),
            drifted(&noisy, 200, runs, "noisy"),
            drifted(&shifted, 200, runs / 3, "shifted"),
        ]
    });
    let by_rates = rates.iter().zip(MAIN_SCENARIOS).map(|(&rates, scenario)| figures(rates, scenario.is_grouped()));
    let mut rows = by_scenario(&MAIN_SCENARIOS, by_rates);
    rows.push(Row { name: "all".into(), figures: figures(pooled(&rates), false) });
    vec![Table {
        name: "Drift",
        caption: format!(
            "Each figure is the share of runs that say `drifted`, with a label on every item. {} The last column has a \
             third as many, on 200 items.",
            caption(runs, FALSE_ALARMS)
        ),
        columns: vec!["Scenario", "No change, kappa 0.6: 30 items", "200 items", "Three margins, 5% errors"],
        rows,
    }]
}
