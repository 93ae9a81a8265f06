//! A simulated log that grows night by night, and sixty nights of it.

use fastrand::Rng;
use quis::{
    Report, Verdict,
    report::{BlockedBy, Severity},
};
use serde_json::{Value, json};

use crate::support::*;

/// `hour` o'clock on the night that is `night` days after 2026-01-01.
pub fn time(night: i64, hour: i64) -> String {
    jiff::Timestamp::from_second(1_767_225_600 + night * 86_400 + hour * 3600).unwrap().to_string()
}

pub fn date(night: i64) -> String {
    time(night, 0)[..10].into()
}

pub fn serious(report: &Report) -> Vec<&'static str> {
    report.findings.iter().filter(|it| it.severity < Severity::Minor).map(|it| it.code.name()).collect()
}

pub struct Log {
    pub evals: Vec<Value>,
    pub gold: Vec<Value>,
    pub random: Rng,
}

impl Log {
    pub fn new(seed: u64) -> Self {
        Self { evals: Vec::new(), gold: Vec::new(), random: Rng::with_seed(seed) }
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.random.f64() < chance
    }

    pub fn label(&mut self, night: i64, item: &str, truth: bool) {
        self.gold.push(
            json!({"item": item, "reviewer": "h1", "source": "human", "label": truth, "timestamp": time(night, 2)}),
        );
    }

    /// A review that is right with chance `accuracy`.
    pub fn review(&mut self, night: i64, reviewer: &str, item: &str, truth: bool, accuracy: f64) -> &mut Value {
        let label = truth == self.chance(accuracy);
        self.evals.push(json!({"item": item, "reviewer": reviewer, "label": label, "timestamp": time(night, 1), "content": "A diff."}));
        self.evals.last_mut().unwrap()
    }

    /// New labelled items, of which `good` deserve a pass, and on which skeptic's accuracy depends on the truth.
    pub fn night(&mut self, night: i64, items: usize, good: f64, accuracy: impl Fn(bool) -> f64) {
        for number in 0..items {
            let (item, truth) = (format!("n{night}-{number}"), self.chance(good));
            self.label(night, &item, truth);
            self.review(night, "skeptic", &item, truth, accuracy(truth));
        }
    }

    pub fn assess(&self, toml: &str) -> Report {
        assess(&self.evals, &self.gold, toml)
    }
}

#[test]
fn sixty_nights_report_each_event_in_time_and_nothing_else() {
    const BASELINE: i64 = 9;
    const DEGRADES: i64 = 25;
    const NEW_RUBRIC: i64 = 40;
    const LOGGER_DIES: i64 = 56;

    let (scratch, mut log) = (Scratch::project(&[], &[], "state = 'state'\nmax_age = '36h'"), Log::new(4));
    let mut reports = Vec::new();
    for night in 0..60 {
        let version = if night < NEW_RUBRIC { "v1" } else { "v2" };
        for number in (0..20).filter(|_| night < LOGGER_DIES) {
            let (item, truth) = (format!("n{night}-{number}"), log.chance(0.5));
            log.label(night, &item, truth);
            log.review(night, "steady", &item, truth, 0.97)["rubric_version"] = version.into();
            let accuracy = if (DEGRADES..NEW_RUBRIC).contains(&night) { 0.55 } else { 0.97 };
            log.review(night, "shaky", &item, truth, accuracy)["rubric_version"] = version.into();
        }
        if night == NEW_RUBRIC {
            // The new rubric mends shaky, and is tried on the last week's items.
            let last_week = log.gold[log.gold.len() - 160..log.gold.len() - 20].to_vec();
            for row in last_week {
                let (item, truth) = (row["item"].as_str().unwrap(), row["label"] == true);
                log.review(night, "steady", item, truth, 0.97)["rubric_version"] = "v2".into();
                log.review(night, "shaky", item, truth, 0.97)["rubric_version"] = "v2".into();
            }
        }
        scratch.write("evals.jsonl", lines(&log.evals));
        scratch.write("gold.jsonl", lines(&log.gold));
        assert_ne!(scratch.quis(&["run", "--as-of", &time(night, 3)]).code, 2);
        reports.push(scratch.report());
        if night == BASELINE {
            assert_eq!(scratch.quis(&["baseline", "accept", "--reason", "first audit"]).code, 0);
        }
    }
    let nights_with =
        |code| -> Vec<_> { (0..60).filter(|&night| serious(&reports[night as usize]).contains(&code)).collect() };
    let verdict = |night: i64| reports[night as usize].verdict;

    assert_eq!((verdict(0), verdict(BASELINE)), (Verdict::Blocked, Verdict::Pass), "labels arrive");
    for night in 0..DEGRADES {
        assert_eq!(serious(&reports[night as usize]), [""; 0], "night {night} is quiet");
    }
    let changed = nights_with("reviewer_changed");
    assert!((DEGRADES..=DEGRADES + 2).contains(&changed[0]), "{changed:?}");
    assert_eq!(changed, Vec::from_iter(changed[0]..NEW_RUBRIC));
    let shaky = &reports[NEW_RUBRIC as usize - 1].trust[0];
    assert_eq!((shaky.changed_on.clone(), shaky.n), (Some(date(DEGRADES)), 300));
    assert!((DEGRADES + 3..NEW_RUBRIC).all(|night| verdict(night) == Verdict::Fail));
    assert_eq!(
        nights_with("baseline_regression").last(),
        Some(&(NEW_RUBRIC - 1)),
        "a bad night is never the new normal"
    );
    assert!((NEW_RUBRIC..60).all(|night| finding(&reports[night as usize], "rubric_drift").is_some()));
    // The mending was made with the old labels in view, so it waits for fresh ones.
    let waiting = nights_with("tuning_unchecked");
    assert_eq!(waiting, Vec::from_iter(NEW_RUBRIC..NEW_RUBRIC + waiting.len().clamp(1, 4) as i64));
    assert_eq!(reports[NEW_RUBRIC as usize].blocked_by, Some(BlockedBy::Labels));
    assert!((NEW_RUBRIC + waiting.len() as i64..=LOGGER_DIES).all(|night| verdict(night) == Verdict::Pass));
    assert_eq!(nights_with("stale_input"), Vec::from_iter(LOGGER_DIES + 1..60));
    assert_eq!(verdict(LOGGER_DIES + 1), Verdict::Blocked);

    let history = |night: i64| reports[night as usize].history.clone().unwrap();
    let changes = |night| history(night).since_last_run.unwrap().changes;
    assert_eq!((history(59).runs.len(), history(59).series[0].points.len()), (60, 20));
    assert_eq!(changes(LOGGER_DIES + 1), ["The verdict went from PASS to BLOCKED.", "The finding stale_input is new."]);
    assert_eq!(changes(20), ["The gold gained 20 human rows, and has 420."]);
    assert_eq!(changes(59), [""; 0]);
    assert!(scratch.path("out/plots/history-1.svg").exists());
}
