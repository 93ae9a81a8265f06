//! How often `route` certifies a rule when none is over the threshold, and how often it finds one that is.

use fastrand::Rng;
use quis::{Verdict, settings::Rule};

use super::{
    Size, by_scenario,
    channel::{self, Channel, solve},
    each,
    rows::Rows,
    scenario::{MAIN_SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Row, Table, caption, pooled},
    world::{Item, Ratings, World},
};

const FALSE_TRUST: f64 = 0.05;

/// The ratings of three reviewers. Each gives the same in both orders and in every repeat, so those rules gain nothing.
type Panel = [fn(&Item) -> Ratings; 3];

const COPIES: Panel = [|item| [item.said[0]; 2]; 3];
const INDEPENDENT: Panel = [|item| [item.said[0]; 2], |item| [item.peer[0]; 2], |item| [item.changed[0]; 2]];

/// Three reviewers that err independently, and have this true kappa on the items on which they all agree.
fn unanimous_at(scenario: &Scenario, kappa: f64) -> World {
    let world = World::with_kappa(scenario, scenario.min_kappa);
    let reviewer = |amount| scenario.errors.channel(&world.shares, amount);
    let when_unanimous = |reviewer: Channel| {
        let joint = world.joint(&world.consensus, &reviewer.powi(3));
        channel::kappa(&(&joint / joint.sum()), world.kappa_power())
    };
    let reviewer = reviewer(solve(-kappa, |amount| -when_unanimous(reviewer(amount))));
    World { changed: reviewer.clone(), reviewer, ..world }
}

/// How often a rule passes. Each reviewer's confidence and each item's area are noise, for the search to be misled by.
fn passes(world: &World, panel: Panel, rule: Rule, items: usize, runs: usize) -> Rate {
    let scenario = &world.scenario;
    let (mut settings, mut rng, mut rate) =
        (scenario.settings(), seeded(scenario, &format!("route {items}")), Rate::default());
    (settings.trust.rule, settings.by) = (rule, vec!["area".into()]);
    for _ in 0..runs {
        let items = world.sample(items, &mut rng);
        let mut rows = Rows::new(scenario, &items);
        for (ratings, number) in panel.into_iter().zip(1..) {
            let noise = |item: &Item, _| {
                format!(r#","area":"a{}","confidence":{:.2}"#, item.luck % 5, Rng::with_seed(item.luck ^ number).f64())
            };
            rows = rows.rated_with(&format!("r{number}"), "v1", &items, ratings, noise);
        }
        rate.add(rows.assess(&settings).route().section[0].verdict == Verdict::Pass);
    }
    rate
}

fn figures(rates: &[Rate; 4]) -> Vec<Figure> {
    rates[..3].iter().map(|rate| rate.at_most(FALSE_TRUST)).chain([rates[3].shown()]).collect()
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, [few, many]) = (size.runs(200, 2), size.pick([60, 300], [30, 60]));
    let rates = each(&MAIN_SCENARIOS, |scenario| {
        let (alone, together) =
            (World::with_kappa(scenario, scenario.min_kappa), unanimous_at(scenario, scenario.min_kappa));
        [
            passes(&alone, COPIES, Rule::Once, few, runs),
            passes(&alone, COPIES, Rule::Once, many, runs),
            passes(&together, INDEPENDENT, Rule::Once, many, runs),
            passes(&unanimous_at(scenario, 0.9), INDEPENDENT, Rule::Nightly, many, runs / 2),
        ]
    });
    let mut rows = by_scenario(&MAIN_SCENARIOS, rates.iter().map(figures));
    rows.push(Row { name: "all".into(), figures: figures(&pooled(&rates)) });
    vec![Table {
        name: "Routing",
        caption: format!(
            "Each figure is the share of runs in which `route` passes a rule over three reviewers, with a confidence and a \
             field that are noise. The first three columns are under `once`, which passes most easily, and the last two \
             have {many} labels. {} The last column has half the runs.",
            caption(runs, FALSE_TRUST)
        ),
        columns: vec![
            "Scenario",
            "Every rule on the bar: 60 items",
            "300 items",
            "The best rule on it",
            "The best rule at 0.9",
        ],
        rows,
    }]
}
