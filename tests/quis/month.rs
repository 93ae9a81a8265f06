//! A team that follows docs/nightly.md, on a log that rotates.

use std::{collections::BTreeMap, fs};

use fastrand::Rng;
use quis::report::MarkKind;
use serde_json::{Value, json};

use crate::{
    nights::{date, serious, time},
    support::*,
};

/// Night 4 is a Monday.
const FIRST_DAY: i64 = 4;
const DAYS_IN_THE_LOG: i64 = 7;

struct Team {
    scratch: Scratch,
    random: Rng,
    /// The next day to be worked.
    day: i64,
    is_good: BTreeMap<String, bool>,
    gold: Vec<Value>,
    reviewers: Vec<&'static str>,
    version: &'static str,
    missed: f64,
    is_down: bool,
    /// The items that are rated every day, and those that are rated once more.
    canary: Vec<String>,
    to_rate: Vec<String>,
}

/// The arguments of the first command on the page that has `word`, without its redirection.
fn from_the_manual(word: &str) -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/nightly.md")).unwrap();
    let line = page.lines().find(|line| line.starts_with("quis ") && line.contains(word)).unwrap();
    let line = line.split(" > ").next().unwrap().replace("'first audit'", "first");
    line.split(' ').skip(1).map(String::from).collect()
}

impl Team {
    /// After a week of labelling, and the first steps of the recipe.
    fn new(seed: u64) -> Self {
        let scratch = Scratch::new();
        scratch.write("quis.toml", "evals = ['logs']\ngold = ['gold.jsonl']\nout = 'out'\ntrust.min_coverage = 0.0");
        let mut team = Self {
            scratch,
            random: Rng::with_seed(seed),
            day: FIRST_DAY,
            is_good: BTreeMap::new(),
            gold: Vec::new(),
            reviewers: vec!["judge"],
            version: "v1",
            missed: 0.04,
            is_down: false,
            canary: Vec::new(),
            to_rate: Vec::new(),
        };
        (0..7).for_each(|_| team.work(30));
        assert_eq!([team.follow("quis run").code, team.follow("accept").code], [0, 0]);
        team
    }

    fn follow(&self, word: &str) -> Outcome {
        let (command, now) = (from_the_manual(word), time(self.day, 3));
        self.scratch.quis(&Vec::from_iter(command.iter().map(String::as_str).chain(["--as-of", &now])))
    }

    fn listed(&self, word: &str) -> Vec<String> {
        let outcome = self.follow(word);
        let items = outcome.json["queue"]["items"].as_array().unwrap();
        assert!(items.iter().all(|item| item.get("label").is_none()));
        items.iter().map(|item| item["item"].as_str().unwrap().into()).collect()
    }

    fn work(&mut self, labels: usize) {
        let (day, mut rows) = (self.day, Vec::new());
        let fresh: Vec<_> = (0..120).map(|number| format!("secret-id-{day}-{number}")).collect();
        self.is_good.extend(fresh.iter().map(|item| (item.clone(), self.random.f64() < 0.6)));
        for item in fresh.iter().chain(&self.canary).chain(&std::mem::take(&mut self.to_rate)) {
            for reviewer in &self.reviewers {
                let is_good = self.is_good[item];
                let label = is_good != (self.random.f64() < if is_good { 0.04 } else { self.missed });
                let status = if self.is_down { "timeout" } else { "ok" };
                rows.push(json!({"item": item, "reviewer": reviewer, "rubric_version": self.version, "label": label,
                    "status": status, "content": "secret-text", "timestamp": time(day, 12)}));
            }
        }
        for item in fresh.iter().take(if (day - FIRST_DAY) % 7 < 5 { labels } else { 0 }) {
            self.gold.push(
                json!({"item": item, "source": "human", "label": self.is_good[item], "timestamp": time(day, 18)}),
            );
        }
        self.scratch.write(&format!("logs/{day}.jsonl"), lines(&rows));
        self.scratch.write("gold.jsonl", lines(&self.gold));
        let _ = fs::remove_file(self.scratch.path(&format!("logs/{}.jsonl", day - DAYS_IN_THE_LOG)));
        self.day += 1;
    }

    /// The exit code, and what the run is blocked by.
    fn night(&mut self) -> (i32, Value) {
        self.work(10);
        let outcome = self.follow("--max-age");
        (outcome.code, outcome.json["blocked_by"].clone())
    }

    fn is_alarmed(&self) -> bool {
        finding(&self.scratch.report(), "reviewer_changed").is_some()
    }
}

const QUIET: (i32, Value) = (0, Value::Null);

#[test]
fn the_recipe_stays_quiet_through_rotation_weekends_and_a_new_prompt() {
    let mut team = Team::new(1);
    team.canary = team.listed("--canary");
    for night in 0..18 {
        if night == 9 {
            (team.to_rate, team.version) = (team.listed("--labelled"), "v2");
            assert_eq!(team.to_rate.len(), team.gold.len());
        }
        assert_eq!(team.night(), QUIET, "night {night}");
        assert_eq!(serious(&team.scratch.report()), [""; 0], "night {night}");
    }
    let report = team.scratch.report();
    let standings: Vec<_> = report.trust.iter().map(|cell| (cell.current, cell.n)).collect();
    assert_eq!(standings, [(false, 220), (true, team.gold.len() as u64)]);
    assert_eq!(report.inputs.len() as i64, DAYS_IN_THE_LOG + 1, "the state is no input");

    let month = &report.history.unwrap().months[0];
    let marks: Vec<_> = month.marks.iter().map(|mark| (mark.kind, mark.day.clone())).collect();
    assert_eq!(marks, [(MarkKind::Baseline, date(FIRST_DAY + 7)), (MarkKind::Version, date(FIRST_DAY + 16))]);
    let rotated = &month.days[1];
    assert_eq!((month.days.len(), rotated.ratings, rotated.labels), (25, 120, 30));
    let mean = month.days.iter().map(|day| day.people_pass_rate.unwrap()).sum::<f64>() / 25.0;
    assert!((mean - 0.6).abs() < 0.05, "{mean}");

    let stored = files_in(&team.scratch.path("state"));
    let (_, memory) = stored.iter().find(|(name, _)| name.to_str().unwrap().starts_with("memory-")).unwrap();
    let memory = String::from_utf8(zstd::decode_all(&memory[16..]).unwrap()).unwrap();
    assert!(memory.contains("judge") && !memory.contains("secret"));
}

#[test]
fn an_outage_blocks_its_own_nights_though_people_label_through_it() {
    let mut team = Team::new(2);
    let nights = [true, true, true, false, false].map(|is_down| {
        team.is_down = is_down;
        team.night()
    });
    let fault = (3, json!("fault"));
    assert_eq!(nights, [fault.clone(), fault.clone(), fault, QUIET, QUIET]);
    assert_eq!(serious(&team.scratch.report()), [""; 0]);
    assert!((0..7).all(|_| team.night() == QUIET), "nor once it has left the log");
    assert_eq!(json!(team.scratch.report().trust[0].unused.counts), json!({"outage": 30}));
}

#[test]
fn an_alarm_stands_until_fresh_labels_clear_the_reviewer() {
    let mut team = Team::new(3);
    team.canary = team.listed("--canary");
    assert!((0..4).all(|_| team.night() == QUIET));
    team.missed = 0.6;
    team.night();
    for night in 1..10 {
        assert!(team.night().0 != 0 && team.is_alarmed(), "night {night}");
        assert_eq!(team.scratch.report().trust[0].changed_on, Some(date(FIRST_DAY + 11)));
    }
    team.missed = 0.0;
    while team.night() != QUIET {
        assert!(team.is_alarmed() && team.day < 45);
    }
    assert_eq!((team.night(), team.is_alarmed()), (QUIET, false));
}

#[test]
fn labels_alone_date_a_change_and_a_baseline_ends_the_alarm_without_giving_the_pass_back() {
    let mut team = Team::new(4);
    team.missed = 0.6;
    let nights: Vec<_> = (0..9).map(|_| team.night().0).collect();
    assert!(!nights[4..].contains(&0) && team.is_alarmed(), "{nights:?}");
    let message = finding(&team.scratch.report(), "reviewer_changed").unwrap().message.clone();
    assert!(message.contains("before, it caught") && message.contains("since, it caught"), "{message}");
    team.follow("accept");
    assert!(team.night().0 != 0 && !team.is_alarmed());
    assert_eq!(team.scratch.report().trust[0].changed_on, Some(date(FIRST_DAY + 7)));
}

#[test]
fn a_newcomer_waits_over_a_weekend_but_not_through_errors_or_a_stall() {
    let mut team = Team::new(5);
    (0..4).for_each(|_| team.work(10));
    team.reviewers.push("newcomer");
    let waiting = (0, json!("labels"));
    assert_eq!([team.night(), team.night(), team.night()], [waiting.clone(), waiting.clone(), waiting]);
    assert!(team.scratch.read("out/metrics.prom").contains("quis_blocked_by{cause=\"labels\"} 1"));
    assert_eq!(team.follow("quis run").code, 3, "without the flag");
    team.is_down = true;
    team.work(0);
    assert_eq!(team.follow("--max-age").json["blocked_by"], "fault");
    team.is_down = false;
    team.work(0);
    assert_eq!((team.follow("--max-age").code, serious(&team.scratch.report())), (3, vec!["queue_stalled"]));
}
