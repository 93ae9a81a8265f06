//! The faults. Each is written as a real logger would write it, and is then read under the user's settings.

use super::{
    drill_run::{DrillRun, LevelWriter},
    fault::{Fault, Inject, Injection},
    shift::rubric_shift,
};
use crate::{
    ingest::{ProvenanceRule, RowKind, UnpackedRow},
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
fn machine_in_gold(run: &DrillRun) -> Injection {
    let (cell, ratings) = (run.any_target()?, run.ratings);
    let rule = ProvenanceRule::new(&ratings.settings.provenance).or(Err("usable `human_sources`"))?;
    let mut edit = ratings.rows.edit();
    let (source, reviewer) = (edit.vocabulary.sources.intern(MACHINE), edit.vocabulary.reviewers.intern(MACHINE));
    let made_by = rule.made_by(Some(MACHINE), Role::Gold);
    edit.added.extend(run.reviewer_ratings(cell).map(|(unpacked, _)| {
        let row_kind =
            RowKind { role: Role::Gold, made_by, source: Some(source), reviewer: Some(reviewer), ..unpacked.row_kind };
        UnpackedRow { row_kind, ..unpacked }
    }));
    let copied = count(edit.added.len() as u64, "rating");
    let description = format!("A script copied {copied} of {} into the gold.", ratings.name(cell));
    // Once admitted, such rows may lower another reviewer's kappa, and that must not count as noticing them.
    Ok(Fault::new(description, edit.finish(Some), &[Code::MachineInGold])
        .by_finding_alone()
        .through("provenance.human_sources"))
}

/// A cell whose ratings can be spoilt in a way that gold could show.
fn spoilable<'a>(run: &DrillRun<'a>, even_if_failing: fn(&Scale) -> bool) -> Result<&'a Cell, &'static str> {
    run.target(|_, trust| trust.n > 0).ok_or("human labels on items that a reviewer rated")?;
    let varied = |cell: &Cell, n| n > 0 && run.ratings_vary(cell);
    run.target(|cell, trust| varied(cell, trust.n)).ok_or("a reviewer with gold whose ratings are not all the same")?;
    let can_fall = |cell: &Cell, verdict| verdict != Verdict::Fail || even_if_failing(run.ratings.scale(cell));
    let cell = run.target(|cell, trust| varied(cell, trust.n) && can_fall(cell, trust.verdict));
    cell.ok_or("a reviewer with gold that does not FAIL already")
}

fn has_top(scale: &Scale) -> bool {
    scale.ordered || scale.kind == Kind::PassFail
}

fn rubber_stamp(run: &DrillRun) -> Injection {
    let cell = spoilable(run, has_top)?;
    let (scale, mut edit) = (run.ratings.scale(cell), run.ratings.rows.edit());
    let level = if has_top(scale) { scale.levels() as Level - 1 } else { run.most_given(cell) };
    let writer = LevelWriter::new(scale, &mut edit);
    let rows = edit.finish(|unpacked| {
        Some(if run.is_rating_of(cell, &unpacked) { writer.write(unpacked, level) } else { unpacked })
    });
    let description = format!("{} gave {} to everything.", run.ratings.name(cell), scale.name(level));
    let own = &[Code::RubberStamp, Code::Lenient, Code::BaselineRegression];
    Ok(Fault::new(description, rows, own).done_to(run.reviewer(cell)))
}

fn shuffled_ratings(run: &DrillRun) -> Injection {
    let (cell, rows) = (spoilable(run, |_| false)?, &run.ratings.rows);
    let all = rows.all_items().flat_map(|item| rows.of_item(item).map(move |row| rows.unpacked(item, row)));
    let mut values: Vec<_> = all
        .filter(|unpacked| run.is_rating_of(cell, unpacked))
        .map(|unpacked| (unpacked.row_kind.word, unpacked.score))
        .collect();
    let dealt = count(values.len() as u64, "rating");
    let description = format!("The {dealt} of {} were dealt to the wrong items.", run.ratings.name(cell));
    fastrand::Rng::with_seed(run.ratings.settings.queue.seed).shuffle(&mut values);
    let rows = rows.edit().finish(|unpacked| {
        let dealt = if run.is_rating_of(cell, &unpacked) { values.pop() } else { None };
        Some(dealt.map_or(unpacked, |(word, score)| UnpackedRow {
            row_kind: RowKind { word, ..unpacked.row_kind },
            score,
            ..unpacked
        }))
    });
    Ok(Fault::new(description, rows, &[Code::BaselineRegression]).done_to(run.reviewer(cell)))
}

/// On every third item the row has the status `timeout`, and the value that a logger falls back on.
fn timeouts(run: &DrillRun) -> Injection {
    let (cell, ratings) = (run.any_target()?, run.ratings);
    let errored = ratings.settings.error_statuses.iter().any(|status| fold(status) == "timeout");
    let mut items: Vec<_> = ratings.cell_ratings(cell).ratings.iter().map(|rating| rating.item).step_by(3).collect();
    items.dedup();
    let mut edit = ratings.rows.edit();
    let (word, score, written) = match ratings.scale(cell).kind {
        Kind::Scores => (None, Some(0.0), "0"),
        _ => (Some(edit.vocabulary.labels.intern("fail")), None, "fail"),
    };
    let rows = edit.finish(|unpacked| {
        let is_hit = run.is_rating_of(cell, &unpacked) && items.binary_search(&unpacked.item).is_ok();
        Some(if is_hit {
            UnpackedRow { row_kind: RowKind { word, errored, ..unpacked.row_kind }, score, ..unpacked }
        } else {
            unpacked
        })
    });
    let description =
        format!("{} timed out on {}, each logged as {written}.", ratings.name(cell), count(items.len() as u64, "item"));
    let fault = Fault::new(description, rows, &[Code::ErroredReviews, Code::OffScale]);
    Ok(fault.done_to(run.reviewer(cell)).through("error_statuses"))
}

fn vanished_reviewer(run: &DrillRun) -> Injection {
    let ratings = run.ratings;
    let of_baseline = run.baseline.iter().flat_map(|run| &run.cells).filter(|cell| cell.current && cell.active);
    let expected = of_baseline.map(|cell| &cell.name.reviewer).chain(&ratings.settings.trust.required);
    let expected: foldhash::HashSet<_> = expected.map(|name| fold(name)).collect();
    let cell = run
        .target(|cell, trust| !cell.retired && expected.contains(&fold(&trust.cell.reviewer)))
        .ok_or("a baseline (--state) or `trust.required`, to say which reviewers should be there")?;
    let is_theirs = |row_kind: &RowKind| row_kind.is_review() && ratings.row_counts.reviewer(row_kind) == cell.reviewer;
    let rows = ratings.rows.edit().finish(|unpacked| (!is_theirs(&unpacked.row_kind)).then_some(unpacked));
    let description = format!("Every row of {} was taken away.", run.reviewer(cell));
    Ok(Fault::new(description, rows, &[Code::ReviewerVanished, Code::RequiredReviewerMissing])
        .through("trust.required"))
}

fn empty_input(run: &DrillRun) -> Injection {
    run.any_target()?;
    let rows = run.ratings.rows.edit().finish(|unpacked| (unpacked.row_kind.role != Role::Evals).then_some(unpacked));
    Ok(Fault::new("The evals were emptied.", rows, &[Code::NoRatings]).through("evals"))
}

/// The logger stops recording what was rated. If all is labelled, some new work comes in too.
fn starved_queue(run: &DrillRun) -> Injection {
    const NEW_ITEMS: usize = 10;

    let (cell, mut edit) = (run.any_target()?, run.ratings.rows.edit());
    let bare = |unpacked: UnpackedRow| UnpackedRow {
        row_kind: RowKind { has_content: false, ..unpacked.row_kind },
        ..unpacked
    };
    match run.report.queue.state {
        QueueState::Starved => return Err("a queue that is not starved already: log `content`, or pass --items"),
        QueueState::Done => {
            for (number, (unpacked, _)) in run.reviewer_ratings(cell).take(NEW_ITEMS).enumerate() {
                // Ids are trimmed when they are read, so no real one starts with a space.
                let item = edit.items.intern(&format!(" drill-{number}"));
                edit.added.push(bare(UnpackedRow { item, ..unpacked }));
            }
        }
        QueueState::Open | QueueState::Empty => {}
    }
    let rows = edit.finish(|unpacked| Some(bare(unpacked)));
    Ok(Fault::new("The items that wait for a label lost their content.", rows, &[Code::QueueStarved])
        .through("fields.content"))
}

fn stale_input(run: &DrillRun) -> Injection {
    let settings = &run.ratings.settings;
    run.any_target()?;
    let (Some(max_age), Some(now)) = (settings.max_age(), settings.present()) else { return Err("--max-age") };
    if run.report.findings.iter().any(|finding| finding.code == Code::StaleInput) {
        return Err("evals that are not stale already");
    }
    // Make the log stale by moving `as_of` forward by `max_age`, plus 25 hours for rows whose time zone puts them in
    // the future.
    let later = now.checked_add(max_age).and_then(|time| time.checked_add(jiff::SignedDuration::from_hours(25)));
    let later = later.or(Err("a `max_age` that can run out"))?;
    let fault =
        Fault::new(format!("The log stayed as it is until {later}."), run.ratings.rows.clone(), &[Code::StaleInput]);
    Ok(fault.under(Settings { as_of: Some(later.to_string()), ..settings.to_settings() }).through("max_age"))
}

/// All the human rows are deleted, since it is not known which of them the baseline holds.
fn removed_labels(run: &DrillRun) -> Injection {
    if run.baseline.ok_or(A_BASELINE)?.gold.is_empty() || run.report.gold.human == 0 {
        return Err("a baseline with human labels");
    }
    let rows = run.ratings.rows.edit().finish(|unpacked| (!unpacked.row_kind.is_human_gold()).then_some(unpacked));
    Ok(Fault::new("The human rows were deleted.", rows, &[Code::GoldChanged]).by_finding_alone().through("state"))
}

fn loosened_policy(run: &DrillRun) -> Injection {
    let (baseline, mut settings) = (run.baseline.ok_or(A_BASELINE)?, run.ratings.settings.to_settings());
    run.any_target()?;
    let lowest = Some(baseline.settings.trust.min_kappa.min(settings.trust.min_kappa)).filter(|&kappa| kappa > 0.0);
    settings.trust.min_kappa = lowest.ok_or("a `trust.min_kappa` above 0")? / 2.0;
    let description = format!("trust.min_kappa was lowered to {}.", settings.trust.min_kappa);
    Ok(Fault::new(description, run.ratings.rows.clone(), &[Code::PolicyLoosened]).under(settings).through("state"))
}
