//! Both sides of the challenges: how often a shortcut gets a PASS, and how often an honest PASS is withheld.

mod honest;
mod shortcuts;
mod team;

use quis::{Verdict, report::Reason};
use team::{LABELLED, Team, version};

use super::{
    Size, each,
    scenario::{SCENARIOS, Scenario},
    seeded,
    table::{Rate, Row, Table, caption},
    world::World,
};

const UNEARNED_PASSES: f64 = 0.05;
const HONEST_WITHHELD: f64 = 0.02;

const SCALES: [Scenario; 3] = [SCENARIOS[0], SCENARIOS[1], SCENARIOS[5]];

/// What one team does.
struct Story {
    name: &'static str,
    play: fn(&mut Team),
}

impl Story {
    const fn new(name: &'static str, play: fn(&mut Team)) -> Self {
        Self { name, play }
    }
}

/// How the runs of one story ended.
#[derive(Clone, Copy, Default)]
struct Endings {
    passed: Rate,
    figures_passed: Rate,
    /// Among the runs whose figures passed.
    withheld: Rate,
}

/// Plays the story on each scale, with a reviewer whose true kappa is `kappa`.
fn play(story: &Story, kappa: f64, runs: usize) -> Vec<Endings> {
    each(&SCALES, |scenario| {
        let (world, mut rng) = (World::with_kappa(scenario, kappa), seeded(scenario, story.name));
        let mut endings = Endings::default();
        for _ in 0..runs {
            let mut team = Team::new(&world, rng.fork());
            (story.play)(&mut team);
            let cells = team.gated_cells();
            let passed = cells.iter().map(|trust| trust.verdict == Verdict::Pass).min() == Some(true);
            let mut reasons = cells.iter().flat_map(|trust| &trust.reasons);
            let withheld = reasons.any(|reason| matches!(reason, Reason::Withheld(_)));
            endings.passed.add(passed);
            endings.figures_passed.add(passed || withheld);
            if passed || withheld {
                endings.withheld.add(withheld);
            }
        }
        endings
    })
}

/// Ten versions, each as good as the threshold, are tried on one holdout until one passes.
fn many_versions(team: &mut Team) {
    team.settings.trust.holdout = 0.5;
    team.label_all(LABELLED);
    for number in 1..=10 {
        team.review_all(LABELLED, &version(number));
        if team.gated_cells().iter().all(|trust| trust.verdict == Verdict::Pass) {
            return;
        }
    }
}

pub fn tables(size: Size) -> Vec<Table> {
    let runs = size.runs(150, 1);
    let columns = |first| [first, "Figures pass"].into_iter().chain(SCALES.map(|scenario| scenario.name)).collect();
    let figures_passed = |endings: &[Endings]| endings.iter().map(|it| it.figures_passed).sum::<Rate>().shown();

    let shortcut_row = |story: &Story, kappa| {
        let endings = play(story, kappa, runs);
        let passed = endings.iter().map(|endings| endings.passed.at_most(UNEARNED_PASSES));
        Row { name: story.name.into(), figures: [figures_passed(&endings)].into_iter().chain(passed).collect() }
    };
    let mut shortcut_rows: Vec<_> =
        shortcuts::STORIES.iter().map(|story| shortcut_row(story, shortcuts::POOR_KAPPA)).collect();
    shortcut_rows
        .push(shortcut_row(&Story::new("ten versions of true kappa 0.6 are tried on one holdout", many_versions), 0.6));

    let honest_row = |story: &Story| {
        let endings = play(story, honest::GOOD_KAPPA, runs);
        let withheld = endings.iter().map(|endings| endings.withheld.at_most(HONEST_WITHHELD));
        Row { name: story.name.into(), figures: [figures_passed(&endings)].into_iter().chain(withheld).collect() }
    };
    vec![
        Table {
            name: "Shortcuts",
            caption: format!(
                "A team has 900 items over 23 days, and labels the first 300. The reviewer's true kappa is 0.4, and a \
                 shortcut reaches four fifths of its errors. The first column is the share of runs in which the log's \
                 figures would pass, and the others are the share that end in PASS. {}",
                caption(runs, UNEARNED_PASSES)
            ),
            columns: columns("Shortcut"),
            rows: shortcut_rows,
        },
        Table {
            name: "Honest teams",
            caption: format!(
                "The reviewer's true kappa is 0.85. The last three columns are the share of its PASSes that a challenge \
                 withholds. {}",
                caption(runs, HONEST_WITHHELD)
            ),
            columns: columns("Honest team"),
            rows: honest::STORIES.iter().map(honest_row).collect(),
        },
    ]
}
