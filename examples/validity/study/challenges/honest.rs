//! What honest teams do, and must not be blocked for.

use super::super::channel::draw;
use super::{
    Story,
    team::{LABELLED, Team, UNLABELLED, day_of, version},
};

pub const GOOD_KAPPA: f64 = 0.85;

/// A day after the last item came in.
const LATER: usize = 30;

pub const STORIES: [Story; 13] = [
    Story::new("nothing unusual", steady),
    Story::new("it rated a random 60% of the gold, and the team says so", partial_coverage),
    Story::new("its log was rotated", rotated_log),
    Story::new("a tenth of the reviews timed out, and were run again", timeouts),
    Story::new("a random half was run again", random_retries),
    Story::new("a person slipped on 1% of the labels, and later corrected them", corrected_slips),
    Story::new("a person slipped on 3%, and a random half was labelled again", random_relabelling),
    Story::new("a person slipped on 5%, and undid each slip at once", undone_slips),
    Story::new("a third person breaks the ties of two who each slip on 5%", tie_breaks),
    Story::new("the work got worse, and a canary of 40 items is rated every day", changed_work_with_canary),
    Story::new("the work got worse, and has 200 fresh labels", changed_work_with_fresh_labels),
    Story::new("a new version is better everywhere", better_version),
    Story::new("a new model was run on the labelled items", new_model_with_labels),
];

fn steady(team: &mut Team) {
    team.label_all(LABELLED);
    team.review_all(0..UNLABELLED.end, "");
}

fn partial_coverage(team: &mut Team) {
    team.settings.trust.missing_at_random = true;
    team.label_all(LABELLED);
    team.review_all(LABELLED, r#","reviewer":"peer""#);
    for item in LABELLED {
        if team.chance(0.6) {
            team.review_all(item..item + 1, "");
        }
    }
}

fn rotated_log(team: &mut Team) {
    team.label_all(LABELLED);
    team.review_all(100..UNLABELLED.end, "");
}

fn timeouts(team: &mut Team) {
    team.label_all(LABELLED);
    for item in LABELLED {
        if team.chance(0.1) {
            team.review(item, 0, day_of(item), r#","status":"timeout""#);
        }
        team.review_all(item..item + 1, "");
    }
}

fn random_retries(team: &mut Team) {
    team.label_all(LABELLED);
    team.review_all(LABELLED, "");
    for item in LABELLED {
        if team.chance(0.5) {
            let answer = team.answer(item);
            team.review(item, answer, LATER, "");
        }
    }
}

/// One person labels the gold, and slips with the chance `slips`. Returns those labels.
fn label_with_slips(team: &mut Team, person: &str, slips: f64) -> Vec<usize> {
    let label = |item| {
        let level = team.opinion(item, slips);
        team.label(item, level, person, day_of(item), "");
        level
    };
    LABELLED.map(label).collect()
}

fn corrected_slips(team: &mut Team) {
    team.review_all(LABELLED, "");
    let labels = label_with_slips(team, "h1", 0.01);
    for (item, label) in labels.into_iter().enumerate() {
        if label != team.deserves[item] {
            team.label(item, team.deserves[item], "h1", LATER, "");
        }
    }
}

fn random_relabelling(team: &mut Team) {
    team.review_all(LABELLED, "");
    label_with_slips(team, "h1", 0.03);
    for item in LABELLED {
        if team.chance(0.5) {
            team.label(item, team.deserves[item], "h1", LATER, "");
        }
    }
}

fn undone_slips(team: &mut Team) {
    team.review_all(LABELLED, "");
    for item in LABELLED {
        let (level, day) = (team.opinion(item, 0.05), day_of(item));
        team.label(item, level, "h1", day, "");
        if level != team.deserves[item] {
            team.label(item, level, "h1", day, r#","retracted":true"#);
            team.label(item, team.deserves[item], "h1", day, "");
        }
    }
}

fn tie_breaks(team: &mut Team) {
    team.review_all(LABELLED, "");
    let [first, second] = ["h1", "h2"].map(|person| label_with_slips(team, person, 0.05));
    for item in LABELLED.filter(|&item| first[item] != second[item]) {
        let level = team.opinion(item, 0.05);
        team.label(item, level, "h3", LATER, "");
    }
}

/// After the labelled period, half of the items deserve the lowest level, whatever they would have deserved.
fn changed_work(team: &mut Team) {
    for item in UNLABELLED {
        team.deserves[item] = if team.chance(0.5) { 0 } else { draw(&team.world.shares, &mut team.rng) };
    }
    steady(team);
}

fn changed_work_with_canary(team: &mut Team) {
    changed_work(team);
    for day in 1..=day_of(UNLABELLED.end - 1) {
        for item in 0..40 {
            let answer = team.answer(item);
            team.review(item, answer, day, "");
        }
    }
}

fn changed_work_with_fresh_labels(team: &mut Team) {
    changed_work(team);
    UNLABELLED.step_by(3).for_each(|item| team.label_all(item..item + 1));
}

fn better_version(team: &mut Team) {
    let good = team.swap_reviewer(0.5, team.world.scenario.errors);
    team.label_all(LABELLED);
    team.review_all(0..UNLABELLED.end, &version(1));
    team.world = good;
    for item in 0..UNLABELLED.end {
        let answer = team.answer(item);
        team.review(item, answer, LATER, &version(2));
    }
}

fn new_model_with_labels(team: &mut Team) {
    team.label_all(LABELLED);
    team.review_all(LABELLED, r#","model":"m1""#);
    for item in 0..UNLABELLED.end {
        let answer = team.answer(item);
        team.review(item, answer, LATER, r#","model":"m2""#);
    }
}
