//! How often the interval of `estimate` holds what people would have said of a slice.

use quis::EstimateRequest;

use super::{
    Size, by_scenario, each,
    rows::Rows,
    scenario::{SCENARIOS, Scale, Scenario},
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
    let by_people = |item: &Item| world.by_people(item);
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
            let Some(interval) = found.estimate.interval() else { continue };
            let own: Vec<_> =
                items.iter().filter(|item| found.slice["slice"] == Some(slice_of(item).to_string())).collect();
            let truth = own.iter().copied().map(by_people).sum::<f64>() / own.len() as f64;
            held.add(interval.low - 1e-9 <= truth && truth <= interval.high + 1e-9);
        }
    }
    [held, holds_zero]
}

pub fn tables(size: Size) -> Vec<Table> {
    let runs = size.pick(200, 1);
    let has_mean = |scenario: &Scenario| matches!(scenario.scale, Scale::PassFail | Scale::Scores);
    let scenarios: Vec<_> = SCENARIOS.into_iter().filter(has_mean).chain(RARE_FAILURES).collect();
    let rates = each(&scenarios, |scenario| {
        let [small, few, many] = CASES.map(|case| measure(scenario, case, runs));
        [small[0], few[0], many[0], [small[1], few[1], many[1]].into_iter().sum()]
    });
    // Where the labels come from few groups, nearly every estimate is withheld, and the rest say nothing of coverage.
    let figure = |held: Rate| if held.runs < runs { Figure::text("–") } else { held.at_least(COVERAGE) };
    let mut rows = by_scenario(&scenarios, rates.iter().map(|rates| rates.map(figure).into()));
    rows.push(Row { name: "all".into(), figures: pooled(&rates).map(figure).into() });
    vec![Table {
        name: "estimate",
        caption: format!(
            "Each slice that has an estimate counts as a run. At most {}",
            caption(runs * SLICES as usize, 0.95)
        ),
        columns: vec!["Scenario", "14 labels of 30 items", "20 of 250", "80 of 250", "A difference, over all three"],
        rows,
    }]
}
