//! How often equals are told apart at one look, among reviewers and among people, and how often a real gain passes.

use quis::{CompareRequest, Verdict};

use super::{
    Size, by_scenario, each,
    rates::old_and_new,
    rows::Rows,
    scenario::{MAIN_SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Table, caption},
    world::World,
};

const FALSE_ALARMS: f64 = 0.05;

fn measure(scenario: &Scenario, items: usize, runs: usize) -> Vec<Figure> {
    let world = World { changed: World::with_kappa(scenario, 0.8).reviewer, ..World::with_kappa(scenario, 0.6) };
    let (settings, mut rng) = (scenario.settings(), seeded(scenario, "ranking"));
    let [mut ranked_apart, mut outlier, mut gain_passes] = [Rate::default(); 3];
    for _ in 0..runs {
        let items = world.sample(items, &mut rng);
        let rows = Rows::new(scenario, &items).rated("a", "v1", &items, |it| it.said);
        let rows = rows.rated("b", "v1", &items, |it| it.peer).rated("c", "v1", &items, |it| it.third);
        let equals = rows.assess(&settings);
        ranked_apart.add(equals.compare(&CompareRequest::default()).section.ranking.iter().any(|it| it.best_rank > 1));
        equals.agree().section.iter().for_each(|people| outlier.add(!people.outliers.is_empty()));

        let mut versions = Rows::of_two_versions(scenario, &items);
        let verdict = versions.label_up_to(items.len(), &items).assess(&settings).compare(&old_and_new()).verdict;
        gain_passes.add(verdict == Verdict::Pass);
    }
    vec![ranked_apart.at_most(FALSE_ALARMS), outlier.at_most(FALSE_ALARMS), gain_passes.shown()]
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, items) = (size.runs(500, 1), size.pick(200, 60));
    vec![Table {
        name: "Telling reviewers apart",
        caption: format!("There is one look, at {items} random labels. {}", caption(runs, FALSE_ALARMS)),
        columns: vec![
            "Scenario",
            "Three equal reviewers are ranked apart",
            "One of equal people is an outlier",
            "Kappa 0.8 passes against 0.6",
        ],
        rows: by_scenario(&MAIN_SCENARIOS, each(&MAIN_SCENARIOS, |scenario| measure(scenario, items, runs))),
    }]
}
