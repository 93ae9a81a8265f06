//! Labels that were not picked uniformly: whether the figures still speak for the log, and what the test for it costs.

mod way;

use quis::{Verdict, report::Picking, stats::Estimate};
use way::{LOG, Pick, Picked, WAYS, Way};

use super::{
    Size, each,
    gates::misses,
    scenario::{SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Row, Table, caption},
    world::World,
};

const FALSE_TRUST: f64 = 0.05;
const COVERAGE: f64 = 0.93;
const HONEST_LOST: f64 = 0.02;

/// The labels at which the intervals are measured, and those at which a team that keeps asking looks.
const LABELS: usize = 100;
const LOOKS: [usize; 5] = [40, 70, 100, 150, 250];

/// The widest that the interval of `estimate` may be on average, on random labels in the first two worlds.
const WIDEST: [f64; 2] = [0.085, 0.125];

fn worlds() -> [World; 4] {
    let work = |name, odds| Scenario { name, odds, ..SCENARIOS[0] };
    [
        World::with_rates(&work("90% good", &[1.0, 9.0]), 0.9, 0.05),
        World::with_rates(&work("70% good", &[3.0, 7.0]), 0.9, 0.1),
        World::with_rates(&work("97% good", &[3.0, 97.0]), 0.7, 0.02),
        World::with_kappa(&SCENARIOS[5], 0.7),
    ]
}

/// One way of picking in one world.
struct Case<'a> {
    world: &'a World,
    way: Way,
    widest: Option<f64>,
}

impl Case<'_> {
    fn row(&self, figures: impl IntoIterator<Item = Figure>) -> Row {
        // No test can see a mild imbalance, so those rows only say what it costs.
        let is_mild = matches!(self.way.pick, Pick::Leaning(_));
        let figures = figures.into_iter().map(|figure| figure.conceded_if(is_mild)).collect();
        Row { name: format!("{}, {}", self.world.scenario.name, self.way.name), figures }
    }

    fn intervals(&self, runs: usize) -> Row {
        let Self { world, way, widest } = self;
        let (settings, mut rng) = (way.settings(world), seeded(&world.scenario, &format!("intervals {}", way.name)));
        let (mut held, mut widths, mut noticed) = ([Rate::default(); 5], Vec::new(), Rate::default());
        for _ in 0..runs {
            let mut picked = Picked::new(world, way.pick, &mut rng);
            let cell = picked.with_labels(LABELS).cell(&settings);
            widths.extend(cell.corrected.as_ref().and_then(Estimate::interval).map(|it| it.high - it.low));
            noticed.add(cell.sampling == Picking::Either);
            let beside_the_truth = [
                (Some(cell.kappa), world.true_kappa()),
                (Some(cell.accuracy), world.accuracy()),
                (cell.caught, world.recall(0)),
                (cell.false_alarms, 1.0 - world.recall(1)),
                (cell.corrected, world.by_people(&picked.items)),
            ];
            for (held, (found, truth)) in held.iter_mut().zip(beside_the_truth) {
                found.iter().filter(|it| it.value().is_some()).for_each(|it| held.add(misses(it, truth) == [false; 2]));
            }
        }
        let mean_width = (!widths.is_empty()).then(|| widths.iter().sum::<f64>() / widths.len() as f64);
        let width = Figure::new(mean_width, |it| format!("{it:.3}"));
        let width = widest.map_or(width.clone(), |most| width.within(0.0..=most, most / 4.0 / (runs as f64).sqrt()));
        let given = Rate { times: widths.len(), runs };
        self.row(held.map(|it| it.at_least(COVERAGE)).into_iter().chain([given.shown(), width, noticed.shown()]))
    }

    /// All three bars are set on the truth at once. A verdict would need them all, so each is read from its own bound.
    fn false_trust(&self, looks: &[usize], runs: usize) -> Row {
        let Self { world, way, .. } = self;
        let (mut settings, mut rng) = (way.settings(world), seeded(&world.scenario, &format!("trust {}", way.name)));
        let [kappa, caught, false_alarms] = [world.true_kappa(), world.recall(0), 1.0 - world.recall(1)];
        settings.trust.min_kappa = kappa;
        if !world.is_scored() {
            settings.trust.min_caught = Some(caught);
            settings.trust.max_false_alarms = Some(false_alarms);
        }
        let mut trusted = [Rate::default(); 3];
        for _ in 0..runs {
            let (mut picked, mut ever) = (Picked::new(world, way.pick, &mut rng), [false; 3]);
            for &labels in looks {
                let cell = picked.with_labels(labels).cell(&settings);
                ever[0] |= misses(&cell.kappa, kappa)[0];
                ever[1] |= cell.caught.is_some_and(|it| misses(&it, caught)[0]);
                ever[2] |= cell.false_alarms.is_some_and(|it| misses(&it, false_alarms)[1]);
            }
            let bars = if world.is_scored() { 1 } else { 3 };
            trusted.iter_mut().zip(ever).take(bars).for_each(|(rate, ever)| rate.add(ever));
        }
        self.row(trusted.map(|rate| rate.at_most(FALSE_TRUST)))
    }
}

/// The share of the PASSes on random labels that a team loses by not declaring them random.
fn lost_to_the_test(scenario: &Scenario, labels: usize, runs: usize) -> Row {
    let (world, mut rng) = (World::with_kappa(scenario, 0.85), seeded(scenario, &format!("lost {labels}")));
    let [undeclared, declared] = [None, Some("random")].map(|declared| Way { declared, ..WAYS[0] }.settings(&world));
    let [mut noticed, mut lost] = [Rate::default(); 2];
    for _ in 0..runs {
        let mut picked = Picked::new(&world, Pick::Random, &mut rng);
        let rows = picked.with_labels(labels);
        let cell = rows.cell(&undeclared);
        let (has_gap, passes) = (cell.sampling == Picking::Either, cell.verdict == Verdict::Pass);
        noticed.add(has_gap);
        if passes || has_gap && rows.cell(&declared).verdict == Verdict::Pass {
            lost.add(!passes);
        }
    }
    let figures = vec![noticed.shown(), Figure::text(lost.runs), lost.at_most(HONEST_LOST)];
    Row { name: format!("{}, {labels} labels", scenario.name), figures }
}

pub fn tables(size: Size) -> Vec<Table> {
    let (worlds, mut cases) = (worlds(), Vec::new());
    for (at, world) in worlds.iter().enumerate().take(size.pick(usize::MAX, 1)) {
        let ways = if at < WIDEST.len() { &WAYS[..] } else { &WAYS[..3] };
        let widest = |way: &Way| WIDEST.get(at).copied().filter(|_| way.pick == Pick::Random);
        cases.extend(ways.iter().map(|way| Case { world, way: *way, widest: widest(way) }));
    }
    let honest = [(0, 50), (0, 100), (1, 100), (3, 300), (5, 60)];
    let (runs, fewer, looks) = (size.runs(600, 2), size.runs(300, 1), size.pick(&LOOKS[..], &LOOKS[2..3]));
    vec![
        Table {
            name: "Intervals on picked labels",
            caption: format!(
                "The log has {LOG} items and {LABELS} labels. The reviewer catches 90%, 90% and 70% of the failures in \
                 the three pass/fail worlds, and flags 5%, 10% and 2% of the good work. On 1–5 its kappa is 0.7. The \
                 first five columns are the share of intervals that hold the truth. {}",
                caption(runs, 0.95)
            ),
            columns: vec![
                "Work and picking",
                "Kappa",
                "Accuracy",
                "Caught",
                "False alarms",
                "`estimate`",
                "is given",
                "its width",
                "A gap is seen",
            ],
            rows: each(&cases, |case| case.intervals(runs)),
        },
        Table {
            name: "False trust on picked labels",
            caption: format!(
                "In the same worlds each bar is set on the truth. A figure is the share of teams whose bound ever \
                 clears it, over {} looks from 40 to 250 labels. {}",
                looks.len(),
                caption(fewer, FALSE_TRUST)
            ),
            columns: vec!["Work and picking", "`min_kappa`", "`min_caught`", "`max_false_alarms`"],
            rows: each(&cases, |case| case.false_trust(looks, fewer)),
        },
        Table {
            name: "The cost of the test for picking",
            caption: format!(
                "The labels are random but undeclared, and the reviewer's true kappa is 0.85. Each row has {runs} runs."
            ),
            columns: vec!["Scenario", "A gap is seen", "PASSes if declared", "Lost"],
            rows: each(&honest, |&(scenario, labels)| lost_to_the_test(&SCENARIOS[scenario], labels, runs)),
        },
    ]
}
