//! How often an unbiased reviewer gets a finding of bias.

use fastrand::Rng;

use super::{
    Size, by_scenario,
    channel::Errors,
    each,
    rows::Rows,
    scenario::{MAIN_SCENARIOS, Scale, Scenario},
    seeded,
    table::{Rate, Row, Table, caption, pooled},
    world::{Item, World},
};

const FALSE_ALARMS: f64 = 0.05;

/// The true kappa and the labelled items, taken in turn.
const CASES: [(f64, usize); 4] = [(0.6, 30), (0.6, 200), (0.85, 30), (0.85, 100)];

const FINDINGS: [&[&str]; 5] = [
    &["lenient", "harsh", "rubber_stamp"],
    &["position_bias"],
    &["length_bias"],
    &["self_preference"],
    &["overconfident"],
];

/// Better work is longer, and more often the reviewer's own. The reviewer heeds neither, and its confidence is exact.
fn facts(world: &World, confidence: &[f64], item: &Item, said: usize) -> String {
    let (mut luck, merit) = (Rng::with_seed(item.luck), item.deserves as f64 / (world.scenario.levels() - 1) as f64);
    let mut work = |side: &str, merit: f64| {
        let length = (100.0 * (1.0 + merit + 2.0 * luck.f64())) as u32;
        let author = if luck.f64() < 0.2 + 0.2 * merit { "judge" } else { "other" };
        format!(r#","length{side}":{length},"author{side}":"{author}""#)
    };
    let work = if world.scenario.scale == Scale::Pairs {
        work("_a", 1.0 - merit) + &work("_b", merit)
    } else {
        work("", merit)
    };
    format!(r#"{work},"confidence":{:.4}"#, confidence[said])
}

/// The rate of each of [`FINDINGS`] where its audit ran, and last of any.
fn measure(scenario: &Scenario, runs: usize, cases: &[(f64, usize)]) -> [Rate; 6] {
    let (settings, mut rng, mut rates) = (scenario.settings(), seeded(scenario, "bias"), [Rate::default(); 6]);
    let has_direction = scenario.has_mean();
    let is_pairs = scenario.scale == Scale::Pairs;
    let can_sway = has_direction || is_pairs;
    let applies = [has_direction && scenario.errors != Errors::Lenient, is_pairs, can_sway, can_sway, true];
    for &(kappa, items) in cases {
        let world = World::with_kappa(scenario, kappa);
        let joint = world.joint(&world.consensus, &world.reviewer);
        let confidence: Vec<_> = (0..scenario.levels()).map(|it| joint[[it, it]] / joint.column(it).sum()).collect();
        for _ in 0..runs / cases.len() {
            let (items, facts) =
                (world.sample(items, &mut rng), |it: &Item, said| facts(&world, &confidence, it, said));
            let rows = Rows::new(scenario, &items).rated_with("judge", "v1", &items, |it| it.said, facts);
            let answer = rows.assess(&settings).trust("judge");
            let found = FINDINGS.map(|codes| answer.findings.iter().any(|it| codes.contains(&it.code.name())));
            let counted = || (0..FINDINGS.len()).filter(|&finding| applies[finding]);
            counted().for_each(|finding| rates[finding].add(found[finding]));
            rates[FINDINGS.len()].add(counted().any(|finding| found[finding]));
        }
    }
    rates
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, cases) = (size.runs(600, 8), size.pick(&CASES[..], &CASES[2..]));
    let rates = each(&MAIN_SCENARIOS, |scenario| measure(scenario, runs, cases));
    let figures = |rates: &[Rate; 6]| rates.map(|rate| rate.at_most(FALSE_ALARMS)).into();
    let mut rows = by_scenario(&MAIN_SCENARIOS, rates.iter().map(figures));
    rows.push(Row { name: "all".into(), figures: figures(&pooled(&rates)) });
    vec![Table {
        name: "Bias findings",
        caption: format!(
            "Each figure is the share of runs in which a reviewer without that bias gets the finding, over true kappas \
             of 0.6 and 0.85 and 30 to 200 items. Better work is longer, and more often the reviewer's own. {}",
            caption(runs, FALSE_ALARMS)
        ),
        columns: vec!["Scenario", "Lean", "Position", "Length", "Self-preference", "Overconfidence", "Any"],
        rows,
    }]
}
