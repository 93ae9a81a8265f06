//! The findings about a reviewer that changed, or changed its model, under the same name.

use std::{collections::BTreeMap, iter::repeat, ops::Range};

use itertools::Itertools;

use crate::{
    analysis::{Problem, bar::Failures, clock},
    evidence::{Evidence, change::Change},
    ingest::{Id, ModelId, time::day_of},
    ratings::{Cell, CellId, RowCount},
    report::{Code, Trust, Verdict},
    state::{Alarm, Snapshot},
    words::{count, list, percent},
};

/// The record of each change as tonight leaves it. `trust` is in the order of the cells.
///
/// A PASS on the labels since the change clears the alarm, but not on the night that raised it, so that each is heard.
pub fn alarms(evidence: &Evidence, trust: &[Trust]) -> Vec<(CellId, Alarm)> {
    let now = evidence.settings.present().unwrap_or_default();
    let alarm = |(&cell, change): (&CellId, &Change)| {
        let (Trust { cell: name, verdict, .. }, &Change { day, rated_again, .. }) = (&trust[cell.index()], change);
        let new = || Alarm { cell: name.clone(), day, rated_again, raised: now, is_cleared: false };
        let mut alarm = change.alarm.clone().unwrap_or_else(new);
        alarm.is_cleared |= *verdict == Verdict::Pass && alarm.raised < now;
        (cell, alarm)
    };
    evidence.changes.iter().map(alarm).collect()
}

pub fn reviewer_changed(evidence: &Evidence, trust: &[Trust]) -> Problem {
    let standing = alarms(evidence, trust).into_iter().filter(|(_, alarm)| !alarm.is_cleared);
    let case = |(ref cell, _): (CellId, Alarm)| {
        let change = &evidence.changes[cell];
        let sides = [change.previous.unwrap_or(i64::MIN)..change.day, change.day..i64::MAX];
        let [before, since] = sides.clone().map(|days| {
            let (items, agreed) =
                change.timeline.range(days).fold((0, 0.0), |sum, (_, it)| (sum.0 + it.0, sum.1 + it.1));
            (items > 0).then(|| format!("{} of {}", percent(agreed / items as f64), count(items, "rating")))
        });
        let again = change.rated_again.map(|it| format!("it answers differently on {} rated again", count(it, "item")));
        let agreement = before
            .zip(since)
            .map(|(before, since)| format!("it agreed with people on {before} before, and on {since} since"));
        let on_labels = errors_across(evidence, &evidence.cells[*cell], sides).or(agreement);
        let signs = again.into_iter().chain(on_labels).join("; ");
        (evidence.name(&evidence.cells[*cell]), format!("on {} ({signs})", clock::date(change.day)))
    };
    Problem::in_cells(Code::ReviewerChanged, standing.map(case), evidence.cells.live().count())
}

/// A clause on both kinds of error, if the labels show both on both sides of the change.
fn errors_across(evidence: &Evidence, cell: &Cell, sides: [Range<i64>; 2]) -> Option<String> {
    let (failures, open) = (Failures::of(evidence, cell)?, evidence.ever_open(cell));
    let [before, since] = sides.map(|days| {
        let sample = open.only(|item| evidence.day(item[0].row).is_some_and(|day| days.contains(&day)));
        Some(failures.count(&sample)).filter(|counts| counts.failures > 0.0 && counts.good > 0.0)
    });
    Some(format!("before, it {}; since, it {}", before?, since?))
}

/// Several models among the rows, or else a model that the earlier of two `runs`, tonight's and the baseline, did not have.
pub fn model_changed(evidence: &Evidence, runs: Option<(&Snapshot, &Snapshot)>) -> Problem {
    let mut cases = within_rows(evidence);
    if let Some((now, earlier)) = runs {
        let before = earlier.current_versions();
        for cell in now.cells.iter().filter(|cell| cell.gated && !cell.models.is_empty()) {
            let mut olds = before.get(&cell.reviewer_dimension()).into_iter().flatten();
            if let Some(old) = olds.find(|old| !old.models.is_empty() && !cell.shares_a_model(old)) {
                let case = format!("{} in the run of {}, now {}", list(&old.models), earlier.as_of, list(&cell.models));
                cases.entry(cell.name.reviewer.clone()).or_insert(case);
            }
        }
    }
    let reviewers = evidence.cells.all.iter().filter(|cell| !cell.retired).unique_by(|cell| cell.reviewer).count();
    let cells = evidence.cells.live().map(|cell| evidence.name(cell)).filter(|cell| cases.contains_key(&cell.reviewer));
    let named = cases.iter().map(|(reviewer, models)| format!("{reviewer} ({models})"));
    Problem { cells: cells.collect(), ..Problem::listed(Code::ModelChanged, named, reviewers) }
}

/// The models of each reviewer that uses several. One that uses a different model for each dimension has not changed.
fn within_rows(evidence: &Evidence) -> BTreeMap<String, String> {
    let names = &evidence.rows.vocabulary;
    let mut lines = BTreeMap::<_, BTreeMap<ModelId, RowCount>>::new();
    let kinds = evidence.cells.all.iter().filter(|cell| !cell.retired).flat_map(|it| repeat(it).zip(&it.row_kinds));
    for (cell, &id) in kinds {
        let kind = &names.row_kinds()[id.index()];
        let Some(model) = kind.model.filter(|_| kind.has_value() && !kind.remembered) else { continue };
        let models = lines.entry((cell.reviewer, cell.dimension)).or_default();
        models.entry(model).or_default().add(evidence.row_counts.of(id));
    }
    let mut cases = BTreeMap::new();
    for ((reviewer, _), models) in lines.into_iter().filter(|(_, models)| models.len() > 1) {
        let models = models.into_iter().sorted_by_key(|(_, rows)| rows.oldest).collect_vec();
        // Without a reviewer's name, `model` may be whatever was under test, unless one gave way to the next.
        let in_turn =
            models.array_windows().all(|[(_, old), (_, new)]| old.newest.is_some() && old.newest < new.oldest);
        let usage = |(model, rows): &(ModelId, RowCount)| {
            let from = rows.oldest.map(|time| format!(" from {}", clock::date(day_of(time)))).unwrap_or_default();
            format!("{} in {}{from}", names.models[*model], count(rows.rows, "row"))
        };
        if reviewer != evidence.rows.unnamed.reviewer || in_turn {
            cases.entry(names.reviewers[reviewer].to_string()).or_insert_with(|| list(models.iter().map(usage)));
        }
    }
    cases
}
