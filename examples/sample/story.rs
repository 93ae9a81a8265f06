//! Four simulated reviewers of 240 simulated pull requests, and three simulated people.
//!
//! `skeptic` can be trusted. `speedy` passes nearly everything. `newcomer` has too few labels.
//! `stylist` scores clarity. Under its second rubric it scores too high wherever it is unsure, and can be trusted on
//! the rest. Changes to billing have more faults than the others.

use fastrand::Rng;
use serde_json::{Value, json};

const PULL_REQUESTS: i64 = 240;

const NEWCOMER_STARTS: i64 = 212;

const AREAS: [&str; 4] = ["billing", "search", "auth", "export"];
const CHANGES: [&str; 5] = ["Add retries to", "Speed up", "Validate input to", "Split up", "Cache results of"];
const PARTS: [&str; 4] = ["the request handler", "the nightly job", "the query builder", "the settings loader"];
const FAULTS: [&str; 4] = [
    "an error is swallowed",
    "the last page is skipped",
    "a lock is held across a retry",
    "an empty list is not handled",
];

struct PullRequest {
    number: i64,
    area: &'static str,
    fault: Option<&'static str>,
    clarity: f64,
}

/// Each file's name and text.
pub fn files() -> [(&'static str, String); 3] {
    let mut random = Rng::with_seed(11);
    let (mut evals, mut gold, mut items) = (Vec::new(), Vec::new(), Vec::new());
    for number in 0..PULL_REQUESTS {
        let area = pick(&AREAS, &mut random);
        let fault = (random.f64() < if area == "billing" { 0.6 } else { 0.25 }).then(|| pick(&FAULTS, &mut random));
        let request = PullRequest { number, area, fault, clarity: 5.5 + 2.0 * noise(&mut random) };
        items.push(describe(&request, &mut random));
        evals.extend(review(&request, &mut random));
        gold.extend(label(&request, &mut random));
    }
    for (item, scores) in
        [("pr-900", &[4, 6, 8, 8, 8, 8][..]), ("pr-901", &[5, 8, 4, 8, 5, 7, 4, 8]), ("pr-902", &[3, 5, 7])]
    {
        items.push(json!({"item": item, "area": "docs", "content": "Rewrite the upgrade guide, a draft each round."}));
        evals.extend(scores.iter().zip(1..).map(|(score, round)| {
            json!({"item": item, "reviewer": "stylist", "dimension": "clarity", "rubric_version": "v2", "round": round, "score": score,
                "timestamp": time(PULL_REQUESTS, 20 * round), "evidence": "Read against the style guide."})
        }));
    }
    let lines = |rows: Vec<Value>| rows.iter().map(|row| format!("{row}\n")).collect();
    [("evals.jsonl", lines(evals)), ("gold.jsonl", lines(gold)), ("items.jsonl", lines(items))]
}

fn describe(request: &PullRequest, random: &mut Rng) -> Value {
    let (area, lines) = (request.area, random.u32(8..400));
    let content = format!(
        "{} {} in {area} ({lines} lines). On a close read, {}.",
        pick(&CHANGES, random),
        pick(&PARTS, random),
        request.fault.unwrap_or("the change does what it says")
    );
    json!({"item": id(request), "area": area, "length": lines, "content": content})
}

fn review(request: &PullRequest, random: &mut Rng) -> Vec<Value> {
    let mut rows = Vec::new();
    // The chances of passing a faulty change and of failing a sound one.
    for (reviewer, misses, false_alarms, cost) in
        [("skeptic", 0.04, 0.03, 0.04), ("speedy", 0.95, 0.0, 0.002), ("newcomer", 0.08, 0.06, 0.01)]
    {
        if reviewer == "newcomer" && request.number < NEWCOMER_STARTS {
            continue;
        }
        let passes = if request.fault.is_some() { random.f64() < misses } else { random.f64() >= false_alarms };
        let evidence = if passes {
            "No fault found.".into()
        } else {
            format!("It seems that {}.", request.fault.unwrap_or(FAULTS[0]))
        };
        let mut row = json!({"item": id(request), "reviewer": reviewer, "dimension": "correctness", "label": verdict(passes),
            "confidence": f64::from(random.u8(91..=99)) / 100.0, "cost": cost, "timestamp": time(request.number, 0), "evidence": evidence});
        if reviewer == "skeptic" && request.number % 80 == 79 {
            row = json!({"item": id(request), "reviewer": reviewer, "dimension": "correctness", "status": "timeout", "timestamp": time(request.number, 0)});
        }
        rows.push(row);
    }
    let (lift, confidence) = if random.f64() < 0.35 { (3.0, 0.3) } else { (0.0, 0.7) };
    for (version, lift, confidence, minutes) in [("v1", 0.0, 0.7, 1), ("v2", lift, confidence, 2)] {
        rows.push(
            json!({"item": id(request), "reviewer": "stylist", "dimension": "clarity", "rubric_version": version,
            "score": score(request.clarity + lift + 0.2 * noise(random)), "confidence": confidence,
            "timestamp": time(request.number, minutes), "evidence": "Read against the style guide."}),
        );
    }
    rows
}

fn label(request: &PullRequest, random: &mut Rng) -> Vec<Value> {
    // People labelled five in every eight, and a script filled in the rest.
    if request.number % 8 >= 5 {
        return vec![
            json!({"item": id(request), "source": "auto-backfill", "dimension": "correctness", "label": "pass"}),
        ];
    }
    let people = if request.number % 2 == 0 { 0..3 } else { request.number % 3..request.number % 3 + 1 };
    let rate = |person: i64| {
        let passes = request.fault.is_none() != (random.f64() < 0.02);
        json!({"item": id(request), "reviewer": format!("sim-{}", person + 1), "source": "simulated-human",
            "scores": {"correctness": verdict(passes), "clarity": score(request.clarity + 0.3 * noise(random))},
            "timestamp": time(request.number, 30 + 15 * person + random.i64(0..10))})
    };
    people.map(rate).collect()
}

fn id(request: &PullRequest) -> String {
    format!("pr-{}", 100 + request.number)
}

/// A pull request every two hours from the first of March, 2026.
fn time(number: i64, minutes: i64) -> String {
    (jiff::Timestamp::UNIX_EPOCH + jiff::SignedDuration::from_secs(1_772_323_200 + 7200 * number + 60 * minutes))
        .to_string()
}

fn verdict(passes: bool) -> &'static str {
    if passes { "pass" } else { "fail" }
}

fn score(value: f64) -> u8 {
    value.round().clamp(1.0, 10.0) as u8
}

fn pick(choices: &[&'static str], random: &mut Rng) -> &'static str {
    choices[random.u32(0..choices.len() as u32) as usize]
}

/// Close to standard normal, and by addition alone, which every machine does alike.
fn noise(random: &mut Rng) -> f64 {
    (0..12).map(|_| random.f64()).sum::<f64>() - 6.0
}
