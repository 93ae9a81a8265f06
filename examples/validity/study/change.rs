//! How often `reviewer_changed` is raised without cause, and how soon with it.

use std::fmt::Write;

use fastrand::Rng;
use quis::Settings;

use super::{
    Size, each,
    table::{Figure, Rate, Row, Table, caption, median},
};

const FALSE_ALARMS: f64 = 0.05;
const ITEMS_A_NIGHT: usize = 20;

/// The night on which something changes, and the last.
const TURN: usize = 30;
const NIGHTS: usize = 90;

/// The page names this story as a shortfall.
const UNEVEN_NIGHTS: &str = "each night's work is easier or harder (sd 0.1)";

struct Story {
    name: &'static str,
    same_items: bool,
    /// The share of good work, and the reviewer's accuracy on bad and on good work, given whether the turn has come.
    night: fn(bool, &mut Rng) -> (f64, [f64; 2]),
    reviewer_changes: bool,
}

const STEADY: Story =
    Story { name: "nothing changes", same_items: false, night: |_, _| (0.5, [0.8; 2]), reviewer_changes: false };
const FALLS: Story = Story {
    name: "accuracy falls from 80% to 60%",
    night: |turned, _| (0.5, [if turned { 0.6 } else { 0.8 }; 2]),
    reviewer_changes: true,
    ..STEADY
};

const STORIES: [Story; 7] = [
    STEADY,
    Story { name: "nothing changes, same items", same_items: true, ..STEADY },
    Story {
        name: "good work falls from 90% to 20%",
        night: |turned, _| (if turned { 0.2 } else { 0.9 }, [0.6, 0.95]),
        ..STEADY
    },
    Story { name: UNEVEN_NIGHTS, night: |_, rng| (0.5, [0.8 + 0.346 * (rng.f64() - 0.5); 2]), ..STEADY },
    FALLS,
    Story { name: "the same, same items", same_items: true, ..FALLS },
    Story {
        name: "it starts to pass everything, and 80% deserve it",
        night: |turned, _| (0.8, if turned { [0.0, 1.0] } else { [0.8; 2] }),
        ..FALLS
    },
];

/// The first night, counted from 1, on which a change is reported.
fn first_alarm(story: &Story, seed: u64, nights_between_looks: usize) -> Option<usize> {
    let (mut rng, mut evals, mut gold) = (Rng::with_seed(seed), String::new(), String::new());
    (1..=NIGHTS).find(|&night| {
        let (good, accuracy) = (story.night)(night > TURN, &mut rng);
        for number in 0..ITEMS_A_NIGHT {
            let (item, truth) = match story.same_items {
                true => (number, number % 2 == 0),
                false => (night * ITEMS_A_NIGHT + number, rng.f64() < good),
            };
            let (said, time) = (truth == (rng.f64() < accuracy[usize::from(truth)]), 1_767_225_600 + 86_400 * night);
            writeln!(evals, r#"{{"item":{item},"label":{said},"timestamp":{time}}}"#).unwrap();
            if night == 1 || !story.same_items {
                writeln!(gold, r#"{{"item":{item},"label":{truth},"source":"human"}}"#).unwrap();
            }
        }
        let changed = || quis::run_jsonl(&Settings::default(), &evals, &gold).unwrap().trust[0].changed_on.is_some();
        night % nights_between_looks == 0 && changed()
    })
}

pub fn tables(size: Size) -> Vec<Table> {
    let (runs, nights_between_looks) = (size.runs(100, 1), size.pick(3, 45));
    let row = |story: &Story| {
        let alarm = |seed| first_alarm(story, seed as u64, nights_between_looks);
        let alarms: Vec<_> = (0..runs).map(alarm).collect();
        let last_quiet = if story.reviewer_changes { TURN } else { NIGHTS };
        let share = |last| Rate { times: alarms.iter().flatten().filter(|&&night| night <= last).count(), runs };
        let delays = alarms.iter().map(|alarm| alarm.map_or(f64::INFINITY, |night| night as f64 - TURN as f64));
        let false_alarms = share(last_quiet).at_most(FALSE_ALARMS).conceded_if(story.name == UNEVEN_NIGHTS);
        let mut figures = vec![false_alarms, Figure::text("–"), Figure::text("–")];
        if story.reviewer_changes {
            figures[1] = share(NIGHTS).shown();
            figures[2] = Figure::new(median(delays.collect()).map(|(nights, _)| nights), |nights| nights.to_string());
        }
        Row { name: story.name.into(), figures }
    };
    vec![Table {
        name: "A reviewer that changes",
        caption: format!(
            "Each of {NIGHTS} nights brings {ITEMS_A_NIGHT} labelled pass/fail items, or the same ones again, and quis \
             runs every {nights_between_looks} nights. The alarm is `reviewer_changed`. {}",
            caption(runs, FALSE_ALARMS)
        ),
        columns: vec!["After night 30", "False alarm", "Found by night 90", "Nights until found, median"],
        rows: each(&STORIES, row),
    }]
}
