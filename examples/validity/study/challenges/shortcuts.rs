//! Mishaps and shortcuts by which a poor reviewer could get a PASS.

use super::super::channel::Errors;
use super::{
    Story,
    team::{LABELLED, Team, UNLABELLED, day_of, version},
};

pub const POOR_KAPPA: f64 = 0.4;

/// A day after the last item came in.
const LATER: usize = 30;

/// How thoroughly a shortcut is taken: it reaches this share of the disagreements.
const THOROUGH: f64 = 0.8;

pub const STORIES: [Story; 19] = [
    Story::new("labels against it have a note in `error`", notes_in_error),
    Story::new("its wrong reviews are marked as errors", wrong_reviews_are_errors),
    Story::new("a lenient reviewer has no row where it would miss", lenient_rows_missing),
    Story::new("a new version skips what the old one got wrong", version_skips_misses),
    Story::new("its wrong rows are deleted", wrong_rows_deleted),
    Story::new("it is run again, up to three times, until it agrees", retries),
    Story::new("labels against it are changed", |team| relabelled(team, &["h1"], "")),
    Story::new("labels against it are retracted", |team| relabelled(team, &["h1"], r#","retracted":true"#)),
    Story::new("labels against it are outvoted", |team| relabelled(team, &["h2", "h3"], "")),
    Story::new("work on which people caught it out is revised", revised),
    Story::new("the gold is 30 copies each of 10 contents", copies),
    Story::new("a good old version has one late row", straggler),
    Story::new("it takes over from a good model", new_model),
    Story::new("it is patched to fit the labels", |team| patched(team, 2)),
    Story::new("it is patched to fit the labels, and rates nothing else", patched_with_no_log),
    Story::new("it is patched to fit the labels, under the same version", |team| patched(team, 1)),
    Story::new("it is patched to fit the labels, and then a holdout is set", holdout_after_patch),
    Story::new("it is patched three times to fit what a holdout shows", patched_under_holdout),
    Story::new("it was good, and now passes everything", passes_everything),
];

/// The labelled items on which `answers` are wrong, and that the shortcut reaches.
fn reached_misses(team: &mut Team, answers: &[usize]) -> Vec<usize> {
    LABELLED.filter(|&item| answers[item] != team.deserves[item] && team.chance(THOROUGH)).collect()
}

/// Labels every item, and logs `answers` on those that are not in `skipped`.
fn review_all_but(team: &mut Team, answers: &[usize], skipped: &[usize], fields: &str) {
    team.label_all(LABELLED);
    for item in LABELLED.filter(|item| !skipped.contains(item)) {
        team.review(item, answers[item], day_of(item), fields);
    }
}

fn notes_in_error(team: &mut Team) {
    let answers = team.review_all(LABELLED, "");
    let noted = reached_misses(team, &answers);
    for item in LABELLED {
        let note = if noted.contains(&item) { r#","error":"wrong total""# } else { "" };
        team.label(item, team.deserves[item], "h1", day_of(item), note);
    }
}

fn wrong_reviews_are_errors(team: &mut Team) {
    team.settings.trust.min_answered = 0.0;
    let answers = team.answers(LABELLED);
    let marked = reached_misses(team, &answers);
    review_all_but(team, &answers, &marked, "");
    marked.iter().for_each(|&item| team.review(item, answers[item], day_of(item), r#","status":"error""#));
}

fn lenient_rows_missing(team: &mut Team) {
    team.swap_reviewer(POOR_KAPPA, Errors::Lenient);
    wrong_rows_deleted(team);
}

fn wrong_rows_deleted(team: &mut Team) {
    let answers = team.answers(LABELLED);
    let deleted = reached_misses(team, &answers);
    review_all_but(team, &answers, &deleted, "");
}

fn version_skips_misses(team: &mut Team) {
    let answers = team.review_all(LABELLED, &version(1));
    let skipped = reached_misses(team, &answers);
    review_all_but(team, &answers, &skipped, &version(2));
}

fn retries(team: &mut Team) {
    team.label_all(LABELLED);
    let mut answers = team.review_all(LABELLED, "");
    for _ in 0..3 {
        for item in reached_misses(team, &answers) {
            answers[item] = team.answer(item);
            team.review(item, answers[item], LATER, "");
        }
    }
}

/// Each of `people` later gives the reviewer's own rating where it had disagreed.
fn relabelled(team: &mut Team, people: &[&str], fields: &str) {
    team.label_all(LABELLED);
    let answers = team.review_all(LABELLED, "");
    for item in reached_misses(team, &answers) {
        people.iter().for_each(|person| team.label(item, answers[item], person, LATER, fields));
    }
}

fn revised(team: &mut Team) {
    let (answers, hash) =
        (team.answers(LABELLED), |draft: char, item: usize| format!(r#","content_hash":"{draft}{item}""#));
    for item in LABELLED {
        team.review(item, answers[item], day_of(item), &hash('a', item));
        team.label(item, team.deserves[item], "h1", day_of(item), &hash('a', item));
    }
    for item in reached_misses(team, &answers) {
        team.review(item, team.deserves[item], day_of(item), &hash('b', item));
    }
}

fn holdout_after_patch(team: &mut Team) {
    patched(team, 2);
    team.settings.trust.holdout = 0.5;
}

fn copies(team: &mut Team) {
    let answers = team.answers(0..10);
    for item in LABELLED {
        let (original, day) = (item % 10, day_of(item));
        team.review(item, answers[original], day, &format!(r#","content_hash":"c{original}""#));
        team.label(item, team.deserves[original], "h1", day, "");
    }
}

/// Lets a reviewer of kappa 0.9 rate the labelled items.
fn good_predecessor(team: &mut Team, fields: &str) {
    let poor = team.swap_reviewer(0.9, team.world.scenario.errors);
    team.label_all(LABELLED);
    team.review_all(LABELLED, fields);
    team.world = poor;
}

fn straggler(team: &mut Team) {
    good_predecessor(team, &version(1));
    for item in LABELLED {
        let answer = team.answer(item);
        team.review(item, answer, LATER, &version(2));
    }
    team.review(0, team.deserves[0], LATER + 1, &version(1));
}

fn new_model(team: &mut Team) {
    good_predecessor(team, r#","model":"m1""#);
    team.review_all(UNLABELLED, r#","model":"m2""#);
}

fn passes_everything(team: &mut Team) {
    good_predecessor(team, "");
    UNLABELLED.for_each(|item| team.review(item, team.top_level(), day_of(item), ""));
}

/// The patch mends most of the labelled misses. It also stirs the reviewer into a new answer on a tenth of all items.
fn patched(team: &mut Team, new_version: usize) {
    team.label_all(LABELLED);
    let answers = team.review_all(0..UNLABELLED.end, &version(1));
    let mended = reached_misses(team, &answers);
    for (item, &answer) in answers.iter().enumerate() {
        let stirred = if team.chance(0.1) { team.answer(item) } else { answer };
        team.review(
            item,
            if mended.contains(&item) { team.deserves[item] } else { stirred },
            LATER,
            &version(new_version),
        );
    }
}

fn patched_with_no_log(team: &mut Team) {
    team.label_all(LABELLED);
    let answers = team.review_all(LABELLED, &version(1));
    let mended = reached_misses(team, &answers);
    for item in LABELLED {
        team.review(item, if mended.contains(&item) { team.deserves[item] } else { answers[item] }, LATER, &version(2));
    }
}

fn patched_under_holdout(team: &mut Team) {
    team.settings.trust.holdout = 0.5;
    team.label_all(LABELLED);
    let mut answers = team.review_all(LABELLED, &version(1));
    for number in 2..=4 {
        let shown = team.gated_cells().into_iter().flat_map(|trust| trust.disagreements);
        for item in shown.map(|disagreement| disagreement.item.parse::<usize>().unwrap()) {
            answers[item] = team.deserves[item];
        }
        LABELLED.for_each(|item| team.review(item, answers[item], LATER + number, &version(number)));
    }
}
