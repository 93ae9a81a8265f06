//! How often `estimate`, `compare`, `agree` and the bar on rates ever err, when a team labels more and asks again.

use fastrand::Rng;
use quis::{EstimateRequest, Verdict, stats::Estimate};

use super::{
    Size, by_scenario, each,
    rates::old_and_new,
    rows::Rows,
    scenario::{MAIN_SCENARIOS, Scale, Scenario},
    seeded,
    table::{Rate, Row, Table, caption, pooled},
    world::{Item, World},
};

const FALSE_VERDICTS: f64 = 0.05;
const KAPPA: f64 = 0.6;
const LOOKS: [usize; 11] = [20, 30, 40, 50, 65, 80, 100, 130, 160, 200, 300];

/// The items that the reviewer has rated, for `estimate`.
const LOG: usize = 1000;

/// One team's looks. It gives whether any of them was a false PASS, and whether any was a false FAIL.
type Gate = fn(&World, &[usize], &mut Rng) -> Option<[bool; 2]>;

const GATES: [Gate; 5] = [at_least, versus, compare, agree, caught];

/// Whether the bounds clear the truth from above and from below, which a bar on the truth would turn into a verdict.
pub fn misses(bounds: &Estimate, truth: f64) -> [bool; 2] {
    bounds.interval().map_or([false; 2], |it| [it.low > truth + 1e-9, it.high < truth - 1e-9])
}

fn ever(looks: &[usize], mut look: impl FnMut(usize) -> [bool; 2]) -> Option<[bool; 2]> {
    looks.iter().map(|&labels| look(labels)).reduce(|a, b| [a[0] | b[0], a[1] | b[1]])
}

fn log_with_a_mean(world: &World, rng: &mut Rng) -> Option<Vec<Item>> {
    world.scenario.has_mean().then(|| world.sample(LOG, rng))
}

fn at_least(world: &World, looks: &[usize], rng: &mut Rng) -> Option<[bool; 2]> {
    let (items, settings) = (log_with_a_mean(world, rng)?, world.scenario.settings());
    let mut rows = Rows::new(&world.scenario, &[]).rated("judge", "v1", &items, |item| item.said);
    ever(looks, |labels| {
        let section = rows.label_up_to(labels, &items).assess(&settings).estimate(&EstimateRequest::default()).section;
        misses(&section.estimates[0].bounds, world.by_people(&items))
    })
}

/// The two slices hold the same kind of work, so the true difference is zero.
fn versus(world: &World, looks: &[usize], rng: &mut Rng) -> Option<[bool; 2]> {
    let (items, mut settings) = (log_with_a_mean(world, rng)?, world.scenario.settings());
    let mut request = EstimateRequest::default();
    settings.by = vec!["slice".into()];
    request.versus = Some(["0".into(), "1".into()]);
    let slice = |item: &Item, _| format!(r#","slice":{}"#, item.luck % 2);
    let mut rows = Rows::new(&world.scenario, &[]).rated_with("judge", "v1", &items, |item| item.said, slice);
    ever(looks, |labels| {
        let section = rows.label_up_to(labels, &items).assess(&settings).estimate(&request).section;
        misses(&section.differences[0].bounds, 0.0)
    })
}

/// The versions are equal and the margin is next to nothing, so a PASS and a FAIL are both just false.
fn compare(world: &World, looks: &[usize], rng: &mut Rng) -> Option<[bool; 2]> {
    let (items, mut settings) = (world.sample(*looks.last()?, rng), world.scenario.settings());
    settings.compare.margin = 1e-6;
    let mut rows = Rows::of_two_versions(&world.scenario, &items);
    ever(looks, |labels| {
        let verdict = rows.label_up_to(labels, &items).assess(&settings).compare(&old_and_new()).verdict;
        [verdict == Verdict::Pass, verdict == Verdict::Fail]
    })
}

fn agree(world: &World, looks: &[usize], rng: &mut Rng) -> Option<[bool; 2]> {
    let mut settings = (world.scenario.humans > 1).then(|| world.scenario.settings())?;
    settings.trust.min_kappa = world.alpha(&world.human);
    let (items, mut rows) = (world.sample(*looks.last()?, rng), Rows::new(&world.scenario, &[]));
    ever(looks, |labels| {
        let verdict = rows.label_up_to(labels, &items).assess(&settings).agree().section[0].verdict;
        [verdict == Verdict::Pass, verdict == Verdict::Fail]
    })
}

/// The proof of the bar on rates does not cover groups or ties between people, so they are simulated here.
fn caught(world: &World, looks: &[usize], rng: &mut Rng) -> Option<[bool; 2]> {
    let mut settings = (world.scenario.scale == Scale::PassFail).then(|| world.scenario.settings())?;
    settings.trust.min_caught = Some(world.recall(0));
    settings.trust.max_false_alarms = Some(0.5);
    let items = world.sample(*looks.last()?, rng);
    ever(looks, |labels| {
        let rows = Rows::new(&world.scenario, &items[..labels]).rated("judge", "v1", &items[..labels], |it| it.said);
        let verdict = rows.cell(&settings).verdict;
        [verdict == Verdict::Pass, verdict == Verdict::Fail]
    })
}

fn measure(scenario: &Scenario, looks: &[usize], runs: usize) -> [Rate; 2 * GATES.len()] {
    let (world, mut rng) = (World::with_kappa(scenario, KAPPA), seeded(scenario, "gates"));
    let mut rates = [Rate::default(); 2 * GATES.len()];
    for (gate, rates) in GATES.iter().zip(rates.chunks_mut(2)) {
        for errors in (0..runs).filter_map(|_| gate(&world, looks, &mut rng)) {
            rates.iter_mut().zip(errors).for_each(|(rate, error)| rate.add(error));
        }
    }
    rates
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, looks) = (size.runs(200, 1), size.pick(&LOOKS[..], &LOOKS[3..5]));
    let rates = each(&MAIN_SCENARIOS, |scenario| measure(scenario, looks, runs));
    let figures = |rates: &[Rate; 10]| rates.map(|rate| rate.at_most(FALSE_VERDICTS)).into();
    let mut rows = by_scenario(&MAIN_SCENARIOS, rates.iter().map(figures));
    rows.push(Row { name: "all".into(), figures: figures(&pooled(&rates)) });
    let gates = ["`--at-least`: PASS", "`--versus`: PASS", "`compare`: PASS", "`agree`: PASS", "`min_caught`: PASS"];
    vec![Table {
        name: "Asking again",
        caption: format!(
            "The truth is exactly on each gate's bar, and the team asks at {} counts of labels from 20 to 300. Each \
             figure is the share of teams that ever get that verdict. {}",
            looks.len(),
            caption(runs, FALSE_VERDICTS)
        ),
        columns: ["Scenario"].into_iter().chain(gates.into_iter().flat_map(|gate| [gate, "FAIL"])).collect(),
        rows,
    }]
}
