//! Whole months of the nightly job in docs/nightly.md, on a log that rotates, with no hand on the settings.

use std::{collections::VecDeque, fmt::Write, path::Path};

use fastrand::Rng;
use quis::{Assessment, Config, DataSource, Dataset, LabelRequest, Settings, Verdict, report::Code};

use super::{
    Size, each,
    table::{Figure, Rate, Row, Table, median},
};

/// Monday 2026-01-05.
const FIRST_DAY: i64 = 1_767_571_200;
const DAY: i64 = 86_400;

const ITEMS_A_WEEKDAY: usize = 300;
const LABELS_A_WEEKDAY: usize = 10;
const DAYS_IN_THE_LOG: usize = 14;
const CANARY: usize = 50;

/// The team labels for three weeks before the month, and accepts the last run of those.
const DAYS_BEFORE: usize = 21;
const NIGHTS: usize = 30;

const CAUGHT: f64 = 0.94;
const CAUGHT_AFTER_THE_FALL: f64 = 0.6;
const FALSE_ALARMS: f64 = 0.05;

#[derive(Clone, Copy)]
struct Story {
    has_canary: bool,
    /// The catch falls on some day. Otherwise the prompt is changed on it, and the product takes a step on another.
    falls: bool,
    seed: u64,
}

/// The team's files, and the world behind them.
struct Team<'a> {
    rng: Rng,
    state: &'a Path,
    log: VecDeque<String>,
    gold: String,
    /// Whether each item is good. Its id is its position.
    is_good: Vec<bool>,
    canary: Vec<usize>,
    version: u32,
    caught: f64,
}

impl Team<'_> {
    /// Each rating is drawn afresh, so the reviewer is no steadier on the canary than it is accurate.
    fn rate(&mut self, item: usize, time: i64) {
        let flags = self.rng.f64() < if self.is_good[item] { FALSE_ALARMS } else { self.caught };
        let (today, version) = (self.log.back_mut().unwrap(), self.version);
        writeln!(today, r#"{{"item":{item},"label":{},"rubric_version":"v{version}","timestamp":{time}}}"#, !flags)
            .unwrap();
    }

    fn work(&mut self, day: usize, good_share: f64) {
        self.log.push_back(String::new());
        self.log.drain(..self.log.len().saturating_sub(DAYS_IN_THE_LOG));
        let (start, is_weekday, first) = (FIRST_DAY + DAY * day as i64, day % 7 < 5, self.is_good.len());
        for number in 0..if is_weekday { ITEMS_A_WEEKDAY } else { ITEMS_A_WEEKDAY / 3 } {
            self.is_good.push(self.rng.f64() < good_share);
            self.rate(first + number, start + 200 * number as i64);
        }
        for item in self.canary.clone() {
            self.rate(item, start + 80_000);
        }
        for item in (first..).take(if is_weekday { LABELS_A_WEEKDAY } else { 0 }) {
            let (label, time) = (self.is_good[item], start + 70_000 + 90 * (item - first) as i64);
            writeln!(self.gold, r#"{{"item":{item},"label":{label},"source":"human","timestamp":{time}}}"#).unwrap();
        }
    }

    /// The settings of the run at three in the morning after `day`.
    fn config(&self, day: usize) -> Config {
        let mut settings = Settings::default();
        settings.state = Some(self.state.into());
        settings.max_age = Some("36h".into());
        settings.as_of =
            Some(jiff::Timestamp::from_second(FIRST_DAY + DAY * (day as i64 + 1) + 3 * 3600).unwrap().to_string());
        settings.validate().unwrap()
    }

    fn assess(&self, day: usize) -> Assessment {
        let evals = DataSource::bytes("log.jsonl", self.log.iter().map(String::as_str).collect::<String>());
        let data = Dataset::builder(&self.config(day)).evals(evals).gold(DataSource::bytes("gold.jsonl", &self.gold));
        data.build().unwrap().assess().unwrap()
    }

    fn listed(list: quis::Answer<quis::report::Queue>) -> Vec<usize> {
        list.section.items.unwrap().iter().map(|listed| listed.item.parse().unwrap()).collect()
    }
}

/// How one night ended.
struct Night {
    passes: bool,
    is_alarmed: bool,
}

/// The nights of the month, and the position among them of the first after the event.
fn month(story: &Story, nights: usize) -> (Vec<Night>, usize) {
    let folder = tempfile::tempdir().unwrap();
    let mut rng = Rng::with_seed(story.seed);
    let [event, step] = [rng.usize(nights / 10..nights * 6 / 10), rng.usize(nights / 10..nights * 8 / 10)];
    let mut team = Team {
        rng,
        state: folder.path(),
        log: VecDeque::new(),
        gold: String::new(),
        is_good: Vec::new(),
        canary: Vec::new(),
        version: 1,
        caught: CAUGHT,
    };
    let mut ids_only = LabelRequest::default();
    ids_only.ids_only = true;
    for day in 0..DAYS_BEFORE {
        team.work(day, 0.65);
        if day % 7 == 6 {
            let run = team.assess(day);
            run.record().unwrap();
            if story.has_canary && team.canary.is_empty() {
                team.canary = Team::listed(run.canary(&ids_only, CANARY).unwrap());
            }
        }
    }
    quis::embed::accept_baseline(&team.config(DAYS_BEFORE - 1), "first audit", Some("the study".into()), "").unwrap();

    let run_night = |night: usize| {
        let day = DAYS_BEFORE + night;
        let mut labelled = Vec::new();
        if night == event && story.falls {
            team.caught = CAUGHT_AFTER_THE_FALL;
        } else if night == event {
            labelled = Team::listed(team.assess(day - 1).labelled(&ids_only).unwrap());
            team.version += 1;
        }
        let stepped = if night >= step && !story.falls { 0.1 } else { 0.0 };
        team.work(day, 0.65 + 0.05 * night as f64 / NIGHTS as f64 + stepped);
        labelled.into_iter().for_each(|item| team.rate(item, FIRST_DAY + DAY * day as i64));
        let run = team.assess(day);
        run.record().unwrap();
        let answer = run.trust("judge");
        let is_alarmed = answer.findings.iter().any(|finding| finding.code == Code::ReviewerChanged);
        Night { passes: answer.verdict == Verdict::Pass, is_alarmed }
    };
    ((0..nights).map(run_night).collect(), event)
}

pub fn tables(size: Size) -> Vec<Table> {
    let (months, nights) = (size.runs(200, 1), size.pick(NIGHTS, 10));
    let simulate = |has_canary: bool, falls: bool| {
        let kind = u64::from(has_canary) << 32 | u64::from(falls) << 33;
        let stories: Vec<_> =
            (0..months as u64).map(|number| Story { has_canary, falls, seed: kind | number }).collect();
        each(&stories, |story| month(story, nights))
    };
    let row = |(name, has_canary): (&str, bool)| {
        let (mut not_passed, mut alarmed) = (Rate::default(), Rate::default());
        for (nights, _) in simulate(has_canary, false) {
            nights.iter().for_each(|night| not_passed.add(!night.passes));
            alarmed.add(nights.iter().any(|night| night.is_alarmed));
        }
        let (mut ended, mut named, mut delays) = ([Rate::default(); 2], Rate::default(), Vec::new());
        for (nights, event) in simulate(has_canary, true) {
            let last_pass = nights[event..].iter().rposition(|night| night.passes);
            let delay = last_pass.map_or(1, |night| night + 2);
            ended.iter_mut().zip([2, 7]).for_each(|(rate, most)| rate.add(delay <= most));
            named.add(nights[nights.len() - 1].is_alarmed);
            delays.push(delay as f64);
        }
        // The nights of one month are far from independent, so their error is taken as that of the months.
        let error = (0.03 * 0.97 / months as f64).sqrt() + 0.5 / months as f64;
        let figures = vec![
            not_passed.shown().within(0.0..=0.03, error),
            alarmed.at_most(0.05),
            if has_canary { ended[0].at_least(0.9) } else { ended[0].shown() },
            ended[1].at_least(0.7),
            Figure::new(median(delays).map(|(nights, _)| nights), |nights| nights.to_string()),
            named.shown(),
        ];
        Row { name: name.into(), figures }
    };
    vec![Table {
        name: "Whole months",
        caption: format!(
            "The [nightly recipe](nightly.md), with 300 items and 10 labels a weekday and a log of 14 days. Each row has \
             {months} healthy months, in which good work rises from 65% slowly and by a step of 10 points and the prompt \
             changes, and {months} in which the catch falls from 94% to 60%."
        ),
        columns: vec![
            "The team has",
            "Healthy nights not PASS",
            "Healthy months with `reviewer_changed`",
            "PASS ended for good within 2 nights",
            "within 7",
            "Nights, median",
            "Named on the last night",
        ],
        rows: [("labels alone", false), ("a canary of 50", true)].map(row).into(),
    }]
}
