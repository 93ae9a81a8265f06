//! How often each interval holds the true figure.

use quis::{Report, settings::Rule, stats::Estimate};

use super::{
    Size, each,
    looks::Cell,
    rows::Rows,
    scenario::{MAIN_SCENARIOS, Scenario},
    seeded,
    table::{Figure, Rate, Row, Table, caption},
    world::{Item, World},
};

const SHORT_ON_AVERAGE: f64 = 0.02;
const SHORT_ANYWHERE: f64 = 0.05;

/// The true kappa, the labelled items, and the shift between the versions.
const CASES: [(f64, usize, f64); 4] = [(0.6, 30, 0.0), (0.9, 30, 0.05), (0.6, 100, 0.05), (0.9, 100, 0.0)];

/// The reviewer has rated this many items for each that has gold.
const JUDGED_PER_LABEL: usize = 3;

const INTERVALS: [&str; 14] = [
    "`kappa`, `nightly`",
    "`kappa`, `once`",
    "`accuracy`",
    "`tpr`",
    "`tnr`",
    "`corrected`",
    "`position.first`",
    "`position.consistent`",
    "`kappa` of a pair",
    "`alpha`",
    "`human_alpha`",
    "`shift`",
    "`kappa` of two versions",
    "`human_kappa_change`",
];

#[derive(Clone, Copy, Default)]
struct Coverage {
    held: Rate,
    /// Summed over the runs, since the nightly level varies.
    levels: f64,
}

impl Coverage {
    fn level(self) -> f64 {
        self.levels / self.held.runs as f64
    }

    fn short(self) -> f64 {
        self.level() - self.held.share().unwrap_or(1.0)
    }
}

/// Each of [`INTERVALS`] in one run, beside its true figure.
fn intervals(world: &World, report: &Report, items: &[Item], labelled: usize) -> [(Option<Estimate>, f64); 14] {
    let World { scenario, consensus: gold, reviewer, changed, .. } = world;
    let is_judge = |cell: &&quis::report::Trust| cell.cell.reviewer == "judge" && cell.current;
    let (trust, drift) = (report.trust.iter().find(is_judge).unwrap(), &report.drift[0]);
    let panel = report.agreement.iter().find(|panel| panel.rubric_version == "v2").unwrap();
    let kappa = world.true_kappa();
    let mut cell = Cell::new(scenario);
    cell.grow_to(labelled, &mut items.iter().cloned());
    let shift = match (0..scenario.levels())
        .find(|&it| drift.shift_label.as_ref().is_some_and(|name| name == scenario.label(it)))
    {
        Some(level) => world.shares.dot(&(reviewer - changed))[level],
        None => world.mean(reviewer) - world.mean(changed),
    };
    let position = trust.position.clone();
    [
        (Some(trust.kappa.clone()), kappa),
        (Some(cell.independent_table().kappa_bounds(trust.weights, 0.05)), kappa),
        (Some(trust.accuracy.clone()), world.accuracy()),
        (trust.tpr.clone(), world.recall(1)),
        (trust.tnr.clone(), world.recall(0)),
        (trust.corrected.clone(), world.by_people(items)),
        (position.clone().map(|it| it.first), 0.5),
        (position.map(|it| it.consistent), world.joint(reviewer, reviewer).diag().sum()),
        (Some(panel.pairs[0].kappa.clone()), world.kappa(reviewer, reviewer)),
        (Some(panel.alpha.clone()), world.alpha(reviewer)),
        (Some(panel.human_alpha.clone()), world.alpha(&world.human)),
        (Some(drift.shift.clone()), shift),
        (Some(drift.kappa.clone()), world.kappa(changed, reviewer)),
        (Some(drift.human_kappa_change.clone()), kappa - world.kappa(gold, changed)),
    ]
}

fn measure(scenario: &Scenario, (kappa, labelled, shift): (f64, usize, f64), runs: usize, found: &mut [Coverage; 14]) {
    let (world, settings) = (World::with_kappa(scenario, kappa).shifted(shift), scenario.settings());
    let mut rng = seeded(scenario, &format!("coverage {kappa} {labelled}"));
    assert_eq!(settings.trust.rule, Rule::Nightly);
    let judged = if scenario.has_mean() { JUDGED_PER_LABEL } else { 1 };
    for _ in 0..runs {
        let items = world.sample(judged * labelled, &mut rng);
        let report = Rows::new(scenario, &items[..labelled])
            .rated("judge", "v1", &items[..labelled], |item| item.changed)
            .rated("judge", "v2", &items, |item| item.said)
            .rated("peer", "v2", &items[..labelled], |item| item.peer)
            .run(&settings);
        for (coverage, (estimate, truth)) in found.iter_mut().zip(intervals(&world, &report, &items, labelled)) {
            if let Some(interval) = estimate.and_then(|it| it.interval()) {
                coverage.held.add(interval.low - 1e-9 <= truth && truth <= interval.high + 1e-9);
                coverage.levels += interval.level;
            }
        }
    }
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, cases) = (size.runs(1000, 6), size.pick(&CASES[..], &CASES[..2]));
    let found = each(&MAIN_SCENARIOS, |scenario| {
        let mut found = [Coverage::default(); 14];
        cases.iter().for_each(|&case| measure(scenario, case, runs / cases.len(), &mut found));
        found
    });
    let row = |(interval, name): (usize, &str)| {
        let all = MAIN_SCENARIOS.iter().zip(&found).map(|(scenario, found)| (scenario.name, found[interval]));
        // An interval that is nearly always withheld in a scenario says nothing of its coverage there.
        let all: Vec<_> = all.filter(|(_, coverage)| coverage.held.runs > runs / 4).collect();
        let (held, levels) = (all.iter().map(|it| it.1.held).sum(), all.iter().map(|it| it.1.levels).sum());
        let mean = Coverage { held, levels };
        let worst = all.iter().max_by(|a, b| a.1.short().total_cmp(&b.1.short()));
        let (scenario, worst) = worst.unwrap_or_else(|| panic!("no run gave {name}"));
        let figures = vec![
            Figure::text(format!("{:.1}%", 100.0 * mean.level())),
            mean.held.at_least(mean.level() - SHORT_ON_AVERAGE),
            worst.held.at_least(worst.level() - SHORT_ANYWHERE),
            Figure::text(scenario),
        ];
        Row { name: name.into(), figures }
    };
    vec![Table {
        name: "Coverage",
        caption: format!(
            "Each scenario mixes true kappas of 0.6 and 0.9, and 30 and 100 random labels. For the worst one, {}",
            caption(runs, 0.95)
        ),
        columns: vec!["Interval", "Level", "Average", "Worst", "Where"],
        rows: INTERVALS.into_iter().enumerate().map(row).collect(),
    }]
}
