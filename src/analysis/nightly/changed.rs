//! The findings about a reviewer that changed, or changed its model, under the same name.

use std::collections::BTreeMap;

use crate::analysis::{bar::Failures, clock};
use crate::{
    evidence::{Evidence, change::Change},
    ingest::{Id, ModelId, RowId},
    ratings::{Cell, CellId},
    report::{Code, Finding, Trust, Verdict},
    state::{Alarm, Snapshot},
    words::{count, list, of, percent, whole},
};

/// The record of each change as tonight leaves it. `trust` is in the order of the cells.
///
/// A PASS on the labels since the change clears the alarm, but not on the night that raised it, so that each is heard.
pub fn alarms(evidence: &Evidence, trust: &[Trust]) -> Vec<(CellId, Alarm)> {
    let now = evidence.settings.present().unwrap_or_default();
    let alarm = |(&cell, change): (&CellId, &Change)| {
        let Trust { cell: name, verdict, .. } = &trust[cell.index()];
        let new = || Alarm {
            cell: name.clone(),
            day: change.day,
            rated_again: change.rated_again,
            raised: now,
            is_cleared: false,
        };
        let mut alarm = change.alarm.clone().unwrap_or_else(new);
        alarm.is_cleared |= *verdict == Verdict::Pass && alarm.raised < now;
        (cell, alarm)
    };
    evidence.changes.iter().map(alarm).collect()
}

pub fn reviewer_changed(evidence: &Evidence, trust: &[Trust]) -> Option<Finding> {
    let standing: Vec<_> = alarms(evidence, trust).into_iter().filter(|(_, alarm)| !alarm.is_cleared).collect();
    let case = |(cell, _): &(CellId, Alarm)| {
        let change = &evidence.changes[cell];
        let agreement = |days: std::ops::Range<i64>| {
            let (items, agreed) =
                change.timeline.range(days).fold((0, 0.0), |sum, (_, day)| (sum.0 + day.0, sum.1 + day.1));
            (items > 0).then(|| format!("{} of {}", percent(agreed / items as f64), count(items, "rating")))
        };
        let sides = agreement(change.previous.unwrap_or(i64::MIN)..change.day).zip(agreement(change.day..i64::MAX));
        let signs = [
            change.rated_again.map(|items| format!("it answers differently on {} rated again", count(items, "item"))),
            errors_that_moved(evidence, &evidence.cells[*cell], change).or_else(|| {
                sides.map(|(before, since)| format!("it agreed with people on {before} before, and on {since} since"))
            }),
        ];
        let signs = signs.into_iter().flatten().collect::<Vec<_>>().join(", and ");
        format!("{} on {} ({signs})", evidence.name(&evidence.cells[*cell]), clock::day(change.day))
    };
    let live = evidence.cells.all.iter().filter(|cell| cell.is_live()).count();
    (!standing.is_empty()).then(|| {
        let (share, cases) = (of(standing.len() as u64, live as u64, "check"), standing.iter().map(case));
        Code::ReviewerChanged
            .finding(format!("The reviewer changed in {share}: {}. Trust is decided on the items since.", list(cases)))
            .about(standing.iter().map(|(_, alarm)| alarm.cell.clone()))
    })
}

/// A clause on the kind of error whose rate moved most across the change, if the labels show both kinds on both sides.
fn errors_that_moved(evidence: &Evidence, cell: &Cell, change: &Change) -> Option<String> {
    let (failures, open) = (Failures::of(evidence, cell)?, evidence.ever_open(cell));
    let rates = |days: std::ops::Range<i64>| {
        let sample = open.only(|item| evidence.day(item[0].row).is_some_and(|day| days.contains(&day)));
        let counts = Some(failures.count(&sample)).filter(|counts| counts.failures > 0.0 && counts.good > 0.0)?;
        Some([(counts.caught, counts.failures), (counts.false_alarms, counts.good)])
    };
    let (before, since) = (rates(change.previous.unwrap_or(i64::MIN)..change.day)?, rates(change.day..i64::MAX)?);
    let moved = |kind: usize| (before[kind].0 / before[kind].1 - since[kind].0 / since[kind].1).abs();
    let (kind, verb, noun) = if moved(0) >= moved(1) { (0, "caught", "failure") } else { (1, "flagged", "good item") };
    let [before, since] = [before[kind], since[kind]].map(|(flagged, items)| of(whole(flagged), whole(items), noun));
    Some(format!("it {verb} {before} before, and {since} since"))
}

/// The rows of one model, under one reviewer and dimension.
#[derive(Clone, Copy, Default)]
struct ModelUsage {
    rows: u64,
    first: Option<i64>,
    last: Option<i64>,
}

/// Several models among the rows, or else a model that the `earlier` run did not have.
pub fn model_changed(evidence: &Evidence, now: Option<&Snapshot>, earlier: Option<&Snapshot>) -> Option<Finding> {
    let mut cases = within_rows(evidence);
    if let (Some(now), Some(earlier)) = (now, earlier) {
        let before = earlier.current_versions();
        for cell in now.cells.iter().filter(|cell| cell.gated && !cell.models.is_empty()) {
            let old = before.get(&cell.reviewer_dimension()).into_iter().flatten().filter(|old| !old.models.is_empty());
            if let Some(old) = old.into_iter().find(|old| !cell.shares_a_model(old)) {
                let (new, was, then) = (list(&cell.models), list(&old.models), &earlier.as_of);
                let case = format!("{} ({was} in the run of {then}, now {new})", cell.name.reviewer);
                cases.entry(cell.name.reviewer.clone()).or_insert(case);
            }
        }
    }
    let reviewers: std::collections::BTreeSet<_> =
        evidence.cells.all.iter().filter(|cell| !cell.retired).map(|cell| cell.reviewer).collect();
    (!cases.is_empty()).then(|| {
        let share = of(cases.len() as u64, reviewers.len() as u64, "reviewer");
        let cells = evidence.cells.all.iter().filter(|cell| cell.is_live()).map(|cell| evidence.name(cell));
        Code::ModelChanged
            .finding(format!("The model changed under the name of {share}: {}.", list(cases.values())))
            .about(cells.filter(|cell| cases.contains_key(&cell.reviewer)))
    })
}

/// The models that each reviewer uses. A reviewer that uses a different model for each dimension has not changed.
fn within_rows(evidence: &Evidence) -> BTreeMap<String, String> {
    let (rows, names) = (&evidence.rows, &evidence.rows.vocabulary);
    let mut lines = BTreeMap::<_, BTreeMap<ModelId, Vec<_>>>::new();
    for cell in evidence.cells.all.iter().filter(|cell| !cell.retired) {
        for (id, row_kind) in cell.row_kinds.iter().map(|&id| (id, &names.row_kinds()[id.index()])) {
            if let Some(model) = row_kind.model.filter(|_| row_kind.has_value() && !row_kind.remembered) {
                lines.entry((cell.reviewer, cell.dimension)).or_default().entry(model).or_default().push(id);
            }
        }
    }
    lines.retain(|_, models| models.len() > 1);
    let mut of_row_kind = vec![ModelUsage::default(); names.row_kinds().len()];
    for row in (0..if lines.is_empty() { 0 } else { rows.columns.len() }).map(RowId::at) {
        let (usage, time) =
            (&mut of_row_kind[rows.columns.row_kind_id(row).index()], rows.columns.round_and_time(row).time());
        *usage = usage.with(ModelUsage { rows: 1, first: time, last: time });
    }
    let mut cases = BTreeMap::new();
    for ((reviewer, _), models) in lines {
        let total = |row_kinds: Vec<_>| {
            row_kinds.into_iter().map(|id| of_row_kind[Id::index(id)]).fold(ModelUsage::default(), ModelUsage::with)
        };
        let mut usages: Vec<_> = models.into_iter().map(|(model, row_kinds)| (model, total(row_kinds))).collect();
        usages.sort_by_key(|(_, usage)| usage.first);
        // Without a reviewer's name, `model` may be whatever was under test, unless one gave way to the next.
        let in_turn = usages.windows(2).all(|pair| pair[0].1.last.is_some() && pair[0].1.last < pair[1].1.first);
        if reviewer != rows.unnamed.reviewer || in_turn {
            let usage = |(model, usage): &(ModelId, ModelUsage)| {
                let from = usage.first.map(|time| format!(" from {}", clock::date(time))).unwrap_or_default();
                format!("{} in {}{from}", names.models[*model], count(usage.rows, "row"))
            };
            let name = names.reviewers[reviewer].to_string();
            cases.entry(name.clone()).or_insert_with(|| format!("{name} ({})", list(usages.iter().map(usage))));
        }
    }
    cases
}

impl ModelUsage {
    fn with(self, other: Self) -> Self {
        let first = self.first.into_iter().chain(other.first).min();
        Self { rows: self.rows + other.rows, first, last: self.last.max(other.last) }
    }
}
