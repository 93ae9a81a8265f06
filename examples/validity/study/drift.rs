//! How often a comparison of rubric versions says `drifted`.

use quis::report::DriftStatus;

use super::{
    Size, by_scenario, each,
    rows::Rows,
    scenario::SCENARIOS,
    seeded,
    table::{Figure, Rate, Row, Table, caption, pooled},
    world::World,
};

const FALSE_ALARMS: f64 = 0.05;
const POWER: f64 = 0.9;
const THREE_MARGINS: f64 = 0.15;

/// How often quis says `drifted`, and how often the shift is beyond the margin, which is the point rule of drift.
fn drifted(world: &World, items: usize, runs: usize, purpose: &str) -> [Rate; 2] {
    let (settings, mut rng) = (world.scenario.settings(), seeded(&world.scenario, &format!("{purpose} {items}")));
    let mut rates = [Rate::default(); 2];
    for _ in 0..runs {
        let items = world.sample(items, &mut rng);
        let rows = Rows::new(&world.scenario, &items).rated("judge", "v1", &items, |item| item.said);
        let drift = rows.rated("judge", "v2", &items, |item| item.changed).run(&settings).drift.remove(0);
        rates[0].add(drift.status == DriftStatus::Drifted);
        rates[1].add(drift.shift.value().is_some_and(|shift| shift.abs() > drift.margin + 1e-9));
    }
    rates
}

fn figures([few, by_point, many, careful, shifted]: [Rate; 5], is_grouped: bool) -> Vec<Figure> {
    let [few, many, careful] = [few, many, careful].map(|rate| rate.at_most(FALSE_ALARMS));
    // In groups, 200 items are worth far fewer.
    vec![few, by_point.shown(), many, careful, shifted.at_least(POWER).conceded_if(is_grouped)]
}

pub fn tables(size: Size) -> Vec<Table> {
    let [null_runs, fewer_runs] = size.pick([600, 200], [8, 3]);
    let rates = each(&SCENARIOS, |scenario| {
        let (noisy, careful) = (World::with_kappa(scenario, 0.6), World::with_error(scenario, 0.05));
        let [few, by_point] = drifted(&noisy, 30, null_runs, "noisy");
        let many = drifted(&noisy, 200, size.pick(null_runs, fewer_runs), "noisy")[0];
        let unchanged = drifted(&careful, 200, fewer_runs, "careful")[0];
        [few, by_point, many, unchanged, drifted(&careful.shifted(THREE_MARGINS), 200, fewer_runs, "shifted")[0]]
    });
    let mut rows = by_scenario(&SCENARIOS, rates.iter().zip(SCENARIOS).map(|(&it, of)| figures(it, of.is_grouped())));
    rows.push(Row { name: "all".into(), figures: figures(pooled(&rates), false) });
    vec![Table {
        name: "drift",
        caption: format!("At kappa 0.6, {} At 5% errors, {}", caption(null_runs, 0.05), caption(fewer_runs, 0.9)),
        columns: vec![
            "Scenario",
            "No change, kappa 0.6: 30 items",
            "by the point rule",
            "200 items",
            "No change, 5% errors",
            "Three margins, 5% errors",
        ],
        rows,
    }]
}
