//! What it costs an honest team that a label with no review counts as a miss.

use quis::Verdict;

use super::{
    Size, each,
    rows::Rows,
    scenario::{SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Row, Table},
    world::World,
};

/// The labelled items that the reviewer never rated, beside those that it did.
const MISSING: [usize; 4] = [1, 2, 5, 10];

fn measure(scenario: &Scenario, rated: usize, runs: usize) -> Row {
    let (world, settings) = (World::with_kappa(scenario, 0.85), scenario.settings());
    let (mut rng, mut lost) = (seeded(scenario, &format!("missing {rated}")), [Rate::default(); MISSING.len()]);
    for _ in 0..runs {
        let items = world.sample(rated + MISSING[MISSING.len() - 1], &mut rng);
        let mut rows = Rows::new(scenario, &[]).rated("judge", "v1", &items[..rated], |item| item.said);
        let mut passes = |missing| rows.label_up_to(rated + missing, &items).cell(&settings).verdict == Verdict::Pass;
        if passes(0) {
            lost.iter_mut().zip(MISSING).for_each(|(lost, missing)| lost.add(!passes(missing)));
        }
    }
    let figures = [Figure::text(lost[0].runs)].into_iter().chain(lost.map(Rate::shown)).collect();
    Row { name: format!("{}, {rated} labels", scenario.name), figures }
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, cases) = (size.runs(300, 1), [(0, 100), (0, 300), (1, 100), (1, 300), (5, 100), (5, 300)]);
    vec![Table {
        name: "The cost of missing labels",
        caption: format!(
            "The reviewer's true kappa is 0.85, and by chance it has no review of some further labelled items. The \
             last four columns are the share of its PASSes that are withheld until it rates them. Each row has {runs} runs."
        ),
        columns: vec!["Scenario", "PASSes with none missing", "1 missing", "2", "5", "10"],
        rows: each(&cases, |&(scenario, rated)| measure(&SCENARIOS[scenario], rated, runs)),
    }]
}
