//! How often the interval of `estimate` holds what people would have said of a slice.

use quis::{EstimateRequest, report::SliceEstimate};

use super::{
    Size, by_scenario, each,
    gates::misses,
    rows::Rows,
    scenario::{MAIN_SCENARIOS, SCENARIOS, Scale, Scenario},
    seeded,
    table::{Figure, Rate, Row, Table, caption, pooled},
    world::{Item, World},
};

const COVERAGE: f64 = 0.93;
const SLICES: u64 = 4;

/// The judged and the labelled items of a slice, on average.
const CASES: [(usize, usize); 3] = [(30, 14), (250, 20), (250, 80)];

/// Where most slices' labels hold no failure at all, or only a few low scores.
const RARE_FAILURES: [Scenario; 2] = [
    Scenario { name: "99% pass", odds: &[1.0, 99.0], ..SCENARIOS[0] },
    Scenario { name: "1–5, nearly all 5", scale: Scale::Scores, odds: &[3.0, 1.0, 1.0, 5.0, 90.0], ..SCENARIOS[0] },
];

/// Copies share their luck, and so their slice.
fn slice_of(item: &Item) -> u64 {
    item.luck % SLICES
}

/// The reviewer rates every other slice too low, so that an offset from one slice would be wrong for the next.
///
/// Gives how often a slice's interval holds, and how often that of a difference holds zero, since the work is alike.
fn measure(scenario: &Scenario, (judged, labelled): (usize, usize), runs: usize) -> [Rate; 2] {
    let (world, mut settings) = (World::with_kappa(scenario, 0.6).shifted(0.15), scenario.settings());
    let (mut rng, mut held) = (seeded(scenario, &format!("estimate {judged} {labelled}")), Rate::default());
    settings.by = vec!["slice".into()];
    let (mut request, mut holds_zero) = (EstimateRequest::default(), Rate::default());
    request.versus = Some(["0".into(), "1".into()]);
    for _ in 0..runs {
        let items = world.sample(judged * SLICES as usize, &mut rng);
        let ratings = |item: &Item| if slice_of(item).is_multiple_of(2) { item.said } else { item.changed };
        let rows = Rows::new(scenario, &items[..labelled * SLICES as usize]);
        let rows = rows.rated_with("judge", "v1", &items, ratings, |item, _| format!(r#","slice":{}"#, slice_of(item)));
        let section = rows.assess(&settings).estimate(&request).section;
        for difference in section.differences.iter().filter_map(|it| it.difference.interval()) {
            holds_zero.add(difference.low <= 0.0 && 0.0 <= difference.high);
        }
        for found in section.estimates {
            count(&mut held, &found, &world, &items, slice_of);
        }
    }
    [held, holds_zero]
}

/// Notes whether the slice's interval holds, if it has one.
fn count(held: &mut Rate, found: &SliceEstimate, world: &World, items: &[Item], slice_of: fn(&Item) -> u64) {
    if found.estimate.value().is_some() {
        let slice: u64 = found.slice["slice"].as_ref().unwrap().parse().unwrap();
        let truth = world.by_people(items.iter().filter(|item| slice_of(item) == slice));
        held.add(misses(&found.estimate, truth) == [false; 2]);
    }
}

/// How often an interval holds under `assume_stable`, when a good reviewer errs alike on slices of unequal work.
fn when_stable(scenario: &Scenario, runs: usize) -> Rate {
    let (world, mut settings) = (World::with_kappa(scenario, 0.85), scenario.settings());
    let (mut rng, mut request, mut held) = (seeded(scenario, "stable"), EstimateRequest::default(), Rate::default());
    settings.by = vec!["slice".into()];
    request.assume_stable = true;
    // The first slice gets twice its share of the worst work.
    let slice_of: fn(&Item) -> u64 = |item| item.luck % if item.deserves == 0 { SLICES + 1 } else { SLICES } % SLICES;
    for _ in 0..runs {
        let items = world.sample(1000, &mut rng);
        let slice = |item: &Item, _| format!(r#","slice":{}"#, slice_of(item));
        let rows = Rows::new(scenario, &items[..200]).rated_with("judge", "v1", &items, |item| item.said, slice);
        let estimates = rows.assess(&settings).estimate(&request).section.estimates;
        estimates.iter().for_each(|found| count(&mut held, found, &world, &items, slice_of));
    }
    held
}

pub fn tables(size: Size) -> Vec<Table> {
    let runs = size.runs(250, 1);
    let scenarios: Vec<_> = MAIN_SCENARIOS.into_iter().filter(Scenario::has_mean).chain(RARE_FAILURES).collect();
    let rates = each(&scenarios, |scenario| {
        let [small, few, many] = CASES.map(|case| measure(scenario, case, runs));
        [small[0], few[0], many[0], [small[1], few[1], many[1]].into_iter().sum(), when_stable(scenario, runs)]
    });
    // Where the labels come from few groups, nearly every estimate is withheld, and the rest say nothing of coverage.
    let figure = |held: Rate| if held.runs < runs { Figure::text("–") } else { held.at_least(COVERAGE) };
    let mut rows = by_scenario(&scenarios, rates.iter().map(|rates| rates.map(figure).into()));
    rows.push(Row { name: "all".into(), figures: pooled(&rates).map(figure).into() });
    vec![Table {
        name: "Estimates by slice",
        caption: format!(
            "Each figure is the share of intervals that hold people's mean. There are four slices, and the reviewer rates two \
             of them too low, except in the last column. Each slice that has an estimate counts as a run, and at most {}",
            caption(runs * SLICES as usize, 0.95)
        ),
        columns: vec![
            "Scenario",
            "14 labels of 30 items",
            "20 of 250",
            "80 of 250",
            "`--versus`, over all three",
            "`--assume-stable`, 50 of 250",
        ],
        rows,
    }]
}
