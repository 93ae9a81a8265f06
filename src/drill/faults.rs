//! The faults. Each is written as a real logger would write it, and is then read under the user's settings.

use super::{
    Fault, Inject, Injection,
    shift::rubric_shift,
    subject::{Pen, Subject},
};
use crate::{
    ingest::{Draft, ProvenanceRule, Shape},
    ratings::{Cell, Level, Scale},
    report::{Code, Kind, QueueState, Role, Verdict},
    settings::{Settings, fold},
    words::count,
};

pub const ALL: &[(&str, Inject)] = &[
    ("machine_in_gold", machine_in_gold),
    ("rubber_stamp", rubber_stamp),
    ("shuffled_ratings", shuffled_ratings),
    ("timeouts", timeouts),
    ("vanished_reviewer", vanished_reviewer),
    ("empty_input", empty_input),
    ("rubric_shift", rubric_shift),
    ("starved_queue", starved_queue),
    ("stale_input", stale_input),
    ("removed_labels", removed_labels),
    ("loosened_policy", loosened_policy),
];

const A_BASELINE: &str = "a baseline: pass --state, after `quis run` and `quis baseline accept`";
const MACHINE: &str = "drill-machine";

/// A script copies a reviewer's own ratings into the gold, under a source of its own.
fn machine_in_gold(subject: &Subject) -> Injection {
    let (cell, ratings) = (subject.any_target()?, subject.ratings);
    let rule = ProvenanceRule::new(&ratings.settings.provenance).or(Err("usable `human_sources`"))?;
    let mut edit = ratings.rows.edit();
    let (source, reviewer) = (edit.vocabulary.sources.intern(MACHINE), edit.vocabulary.reviewers.intern(MACHINE));
    let maker = rule.maker(Some(MACHINE), Role::Gold);
    edit.added.extend(subject.marks(cell).map(|(draft, _)| {
        let shape = Shape { role: Role::Gold, maker, source: Some(source), reviewer: Some(reviewer), ..draft.shape };
        Draft { shape, ..draft }
    }));
    let copied = count(edit.added.len() as u64, "rating");
    let description = format!("A script copied {copied} of {} into the gold.", ratings.name(cell));
    // Once admitted, such rows may lower another reviewer's kappa, which is not to have noticed them.
    Ok(Fault::new(description, edit.finish(Some), &[Code::MachineInGold])
        .by_finding_alone()
        .through("provenance.human_sources"))
}

/// A cell whose ratings can be spoilt in a way that gold could show.
fn spoilable<'a>(subject: &Subject<'a>, even_if_failing: fn(&Scale) -> bool) -> Result<&'a Cell, &'static str> {
    subject.target(|_, trust| trust.n > 0).ok_or("human labels on items that a reviewer rated")?;
    let varied = |cell: &Cell, n| n > 0 && subject.ratings_vary(cell);
    subject
        .target(|cell, trust| varied(cell, trust.n))
        .ok_or("a reviewer with gold whose ratings are not all the same")?;
    let can_fall = |cell: &Cell, verdict| verdict != Verdict::Fail || even_if_failing(subject.ratings.scale(cell));
    let cell = subject.target(|cell, trust| varied(cell, trust.n) && can_fall(cell, trust.verdict));
    cell.ok_or("a reviewer with gold that does not FAIL already")
}

fn has_top(scale: &Scale) -> bool {
    scale.ordered || scale.kind == Kind::PassFail
}

fn rubber_stamp(subject: &Subject) -> Injection {
    let cell = spoilable(subject, has_top)?;
    let (scale, mut edit) = (subject.ratings.scale(cell), subject.ratings.rows.edit());
    let level = if has_top(scale) { scale.levels() as Level - 1 } else { subject.most_given(cell) };
    let pen = Pen::new(scale, &mut edit);
    let rows =
        edit.finish(|draft| Some(if subject.is_rating_of(cell, &draft) { pen.write(draft, level) } else { draft }));
    let description = format!("{} gave {} to everything.", subject.ratings.name(cell), scale.name(level));
    let own = &[Code::RubberStamp, Code::Lenient, Code::BaselineRegression];
    Ok(Fault::new(description, rows, own).done_to(subject.reviewer(cell)))
}

fn shuffled_ratings(subject: &Subject) -> Injection {
    let (cell, rows) = (spoilable(subject, |_| false)?, subject.ratings.rows);
    let all = rows.all_items().flat_map(|item| rows.of_item(item).map(move |row| rows.draft(item, row)));
    let mut values: Vec<_> =
        all.filter(|draft| subject.is_rating_of(cell, draft)).map(|draft| (draft.shape.word, draft.score)).collect();
    let dealt = count(values.len() as u64, "rating");
    let description = format!("The {dealt} of {} were dealt to the wrong items.", subject.ratings.name(cell));
    fastrand::Rng::with_seed(subject.ratings.settings.queue.seed).shuffle(&mut values);
    let rows = rows.edit().finish(|draft| {
        let dealt = if subject.is_rating_of(cell, &draft) { values.pop() } else { None };
        Some(dealt.map_or(draft, |(word, score)| Draft { shape: Shape { word, ..draft.shape }, score, ..draft }))
    });
    Ok(Fault::new(description, rows, &[Code::BaselineRegression]).done_to(subject.reviewer(cell)))
}

/// On every third item the row has the status `timeout`, and the value that a logger falls back on.
fn timeouts(subject: &Subject) -> Injection {
    let (cell, ratings) = (subject.any_target()?, subject.ratings);
    let errored = ratings.settings.error_statuses.iter().any(|status| fold(status) == "timeout");
    let mut items: Vec<_> = ratings.sheet(cell).marks.iter().map(|mark| mark.item).step_by(3).collect();
    items.dedup();
    let mut edit = ratings.rows.edit();
    let (word, score, written) = match ratings.scale(cell).kind {
        Kind::Scores => (None, Some(0.0), "0"),
        _ => (Some(edit.vocabulary.labels.intern("fail")), None, "fail"),
    };
    let rows = edit.finish(|draft| {
        let is_hit = subject.is_rating_of(cell, &draft) && items.binary_search(&draft.item).is_ok();
        Some(if is_hit { Draft { shape: Shape { word, errored, ..draft.shape }, score, ..draft } } else { draft })
    });
    let description =
        format!("{} timed out on {}, each logged as {written}.", ratings.name(cell), count(items.len() as u64, "item"));
    let fault = Fault::new(description, rows, &[Code::ErroredReviews, Code::OffScale]);
    Ok(fault.done_to(subject.reviewer(cell)).through("error_statuses"))
}

fn vanished_reviewer(subject: &Subject) -> Injection {
    let ratings = subject.ratings;
    let of_baseline = subject.baseline.iter().flat_map(|run| &run.cells).filter(|cell| cell.current && cell.active);
    let expected = of_baseline.map(|cell| &cell.name.reviewer).chain(&ratings.settings.trust.required);
    let expected: foldhash::HashSet<_> = expected.map(|name| fold(name)).collect();
    let cell = subject
        .target(|cell, trust| !cell.retired && expected.contains(&fold(&trust.cell.reviewer)))
        .ok_or("a baseline (--state) or `trust.required`, to say which reviewers should be there")?;
    let is_theirs = |shape: &Shape| shape.is_review() && ratings.census.reviewer(shape) == cell.reviewer;
    let rows = ratings.rows.edit().finish(|draft| (!is_theirs(&draft.shape)).then_some(draft));
    let description = format!("Every row of {} was taken away.", subject.reviewer(cell));
    Ok(Fault::new(description, rows, &[Code::ReviewerVanished, Code::RequiredReviewerMissing])
        .through("trust.required"))
}

fn empty_input(subject: &Subject) -> Injection {
    subject.any_target()?;
    let rows = subject.ratings.rows.edit().finish(|draft| (draft.shape.role != Role::Evals).then_some(draft));
    Ok(Fault::new("The evals were emptied.", rows, &[Code::NoRatings]).through("evals"))
}

/// The logger stops recording what was rated. If all is labelled, some new work comes in too.
fn starved_queue(subject: &Subject) -> Injection {
    const NEW_ITEMS: usize = 10;

    let (cell, mut edit) = (subject.any_target()?, subject.ratings.rows.edit());
    let bare = |draft: Draft| Draft { shape: Shape { has_content: false, ..draft.shape }, ..draft };
    match subject.report.queue.state {
        QueueState::Starved => return Err("a queue that is not starved already: log `content`, or pass --items"),
        QueueState::Done => {
            for (number, (draft, _)) in subject.marks(cell).take(NEW_ITEMS).enumerate() {
                // Ids are trimmed when they are read, so no real one starts with a space.
                let item = edit.items.intern(&format!(" drill-{number}"));
                edit.added.push(bare(Draft { item, ..draft }));
            }
        }
        QueueState::Open | QueueState::Empty => {}
    }
    let rows = edit.finish(|draft| Some(bare(draft)));
    Ok(Fault::new("The items that wait for a label lost their content.", rows, &[Code::QueueStarved])
        .through("fields.content"))
}

fn stale_input(subject: &Subject) -> Injection {
    let settings = subject.ratings.settings;
    subject.any_target()?;
    let (Ok(Some(max_age)), Ok(Some(now))) = (settings.max_age(), settings.present()) else { return Err("--max-age") };
    if subject.report.findings.iter().any(|finding| finding.code == Code::StaleInput) {
        return Err("evals that are not stale already");
    }
    // The clock moves on instead of the rows back, by enough to pass rows that are a time zone ahead.
    let later = now.checked_add(max_age).and_then(|time| time.checked_add(jiff::SignedDuration::from_hours(25)));
    let later = later.or(Err("a `max_age` that can run out"))?;
    let fault = Fault::new(
        format!("The log stayed as it is until {later}."),
        subject.ratings.rows.clone(),
        &[Code::StaleInput],
    );
    Ok(fault.under(Settings { as_of: Some(later.to_string()), ..settings.clone() }).through("max_age"))
}

/// Only some of today's rows need be the baseline's, so all of them go.
fn removed_labels(subject: &Subject) -> Injection {
    if subject.baseline.ok_or(A_BASELINE)?.gold.is_empty() || subject.report.gold.human == 0 {
        return Err("a baseline with human labels");
    }
    let rows = subject.ratings.rows.edit().finish(|draft| (!draft.shape.is_human_gold()).then_some(draft));
    Ok(Fault::new("The human rows were deleted.", rows, &[Code::GoldChanged]).by_finding_alone().through("state"))
}

fn loosened_policy(subject: &Subject) -> Injection {
    let (baseline, mut settings) = (subject.baseline.ok_or(A_BASELINE)?, subject.ratings.settings.clone());
    subject.any_target()?;
    let lowest = Some(baseline.settings.trust.min_kappa.min(settings.trust.min_kappa)).filter(|&kappa| kappa > 0.0);
    settings.trust.min_kappa = lowest.ok_or("a `trust.min_kappa` above 0")? / 2.0;
    let description = format!("trust.min_kappa was lowered to {}.", settings.trust.min_kappa);
    Ok(Fault::new(description, subject.ratings.rows.clone(), &[Code::PolicyLoosened]).under(settings).through("state"))
}
