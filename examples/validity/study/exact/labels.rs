//! How many labels the exact rule takes to decide, beside the nightly rule.

use quis::{Verdict, stats::betting::Claim};

use super::{
    super::{
        Size, by_scenario, each,
        looks::{Cell, schedule},
        scenario::{MAIN_SCENARIOS, Scenario},
        seeded,
        table::{Table, median_labels},
        world::World,
    },
    pool::{Pool, labels_to_prove},
};

/// The most labels that the median run may need to trust a true kappa of 0.9.
const TARGETS: [(&str, f64); 5] = [
    ("pass/fail, half pass", 35.0),
    ("80% pass", 52.0),
    ("95% pass", 135.0),
    ("four unordered labels", 23.0),
    ("1–5", 38.0),
];

/// Each true kappa, with the verdict that it deserves.
const CASES: [(f64, Verdict); 3] = [(0.9, Verdict::Pass), (0.75, Verdict::Pass), (0.3, Verdict::Fail)];

struct Plan {
    items: usize,
    pools: usize,
    runs_on_each: usize,
}

/// The labels that each run took under the nightly rule, and under the exact rule.
fn measure(scenario: &Scenario, (kappa, deserved): (f64, Verdict), plan: &Plan) -> [Vec<f64>; 2] {
    let (world, last) = (World::with_kappa(scenario, kappa), plan.items / 10);
    let mut rng = seeded(scenario, &format!("exact labels at {kappa}"));
    let claim = if deserved == Verdict::Pass { Claim::Over } else { Claim::Under };
    let (mut nightly, mut exact) = (Vec::new(), Vec::new());
    for _ in 0..plan.pools {
        let pool = Pool::new(&world, &world.sample(plan.items, &mut rng), 1);
        for _ in 0..plan.runs_on_each {
            exact.push(labels_to_prove(&pool.draw(rng.u64(..), last, |_| false), claim, scenario.min_kappa));
        }
        for _ in 0..plan.runs_on_each.div_ceil(2) {
            let (mut cell, mut source) = (Cell::new(scenario), world.items(&mut rng));
            let decides = |&labels: &usize| {
                cell.grow_to(labels, &mut source);
                cell.verdicts()[0] == deserved
            };
            nightly.push(schedule(scenario, last).find(decides).map_or(f64::INFINITY, |labels| labels as f64));
        }
    }
    [nightly, exact]
}

pub fn table(size: Size) -> Table {
    let plan = Plan { items: size.pick(20_000, 2000), pools: size.runs(10, 1), runs_on_each: size.pick(40, 5) };
    let independent = MAIN_SCENARIOS.into_iter().filter(|it| !it.is_grouped());
    let scenarios: Vec<_> = independent.map(|it| Scenario { nightly: size.pick(1, 50), ..it }).collect();
    let figures = each(&scenarios, |scenario| {
        let target = TARGETS.iter().find(|(name, _)| *name == scenario.name).map(|(_, most)| *most);
        let of_case = |case: (f64, Verdict)| {
            let ([nightly, exact], last) = (measure(scenario, case, &plan), plan.items / 10);
            [
                median_labels(nightly, last, None),
                median_labels(exact, last, target.filter(|_| case == CASES[0] && size != Size::Small)),
            ]
        };
        CASES.into_iter().flat_map(of_case).collect()
    });
    let runs = plan.pools * plan.runs_on_each;
    Table {
        name: "Labels under the exact rule",
        caption: format!(
            "These are the median labels until the right verdict, with a look after every label. They rest on {runs} draws \
             from {} pools of {} items, and on {} runs under `nightly`.",
            plan.pools,
            plan.items,
            runs / 2
        ),
        columns: vec![
            "Scenario",
            "PASS at 0.9: `nightly`",
            "`exact`",
            "PASS at 0.75: `nightly`",
            "`exact`",
            "FAIL at 0.3: `nightly`",
            "`exact`",
        ],
        rows: by_scenario(&scenarios, figures),
    }
}
