//! The last month of each reviewer that counts, day by day and across its versions.

use std::{collections::BTreeMap, iter::successors, ops::RangeInclusive};

use itertools::Itertools;

use crate::{
    analysis::{
        bar::{Bar, Failures},
        clock,
    },
    evidence::Evidence,
    ingest::time::day_of,
    ratings::{Cell, DayNumber, Level},
    report::{ErrorCounts, Mark, MarkKind, Month, MonthDay},
    state::State,
};

type Span = RangeInclusive<DayNumber>;

const DAYS: DayNumber = 31;

/// The share of good work is not estimated from fewer labelled failures or good items than this, nor where the catch
/// is less than this far above the false alarms, since the correction divides by that gap.
const FEWEST_OF_A_CLASS: f64 = 10.0;
const SMALLEST_GAP: f64 = 0.3;

/// One entry for each gated cell that has dated rows in the month up to the present.
pub fn months(evidence: &Evidence, state: &State) -> Vec<Month> {
    let today = evidence.settings.present().map_or(0, |now| day_of(now.as_microsecond()));
    let gated = evidence.cells.all.iter().filter(|cell| cell.gated);
    let months = gated.map(|cell| month(evidence, state, cell, today - DAYS..=today));
    months.filter(|month| !month.days.is_empty()).collect()
}

fn month(evidence: &Evidence, state: &State, cell: &Cell, span: Span) -> Month {
    let mut days = BTreeMap::<DayNumber, MonthDay>::new();
    let mut marks = Vec::new();
    let versions = successors(Some(cell), |cell| Some(&evidence.cells[cell.previous?])).collect_vec();
    for version in versions.into_iter().rev() {
        add_version(&mut days, evidence, version, span.clone());
        let name = evidence.name(version);
        let began = evidence.days(version).counts.keys().next().filter(|_| version.previous.is_some());
        marks.extend(began.map(|&day| (day, MarkKind::Version, name.rubric_version.clone())));
        let recorded = state.alarms.iter().filter(|alarm| alarm.cell.is_same(&name)).map(|alarm| alarm.day);
        let changes = recorded.chain(evidence.changes.get(&version.id).map(|change| change.day));
        marks.extend(changes.map(|day| (day, MarkKind::Alarm, "changed".into())));
    }
    let accepted = state.decisions.iter().map(|decision| day_of(decision.run_as_of.as_microsecond()));
    marks.extend(accepted.map(|day| (day, MarkKind::Baseline, "baseline".into())));
    let marks = marks.into_iter().filter(|(day, ..)| span.contains(day)).sorted().dedup();
    let has_ratings = !days.is_empty();
    for vote in evidence.gold.votes_by_item(cell.dimension).flatten().filter(|_| has_ratings) {
        if let Some(day) = evidence.day(vote.row).filter(|day| span.contains(day)) {
            days.entry(day).or_default().labels += 1;
        }
    }
    Month {
        cell: evidence.name(cell),
        days: days.into_iter().map(|(day, counts)| MonthDay { day: clock::date(day), ..counts }).collect(),
        marks: marks.map(|(day, kind, name)| Mark { day: clock::date(day), kind, name }).collect(),
    }
}

fn add_version(days: &mut BTreeMap<DayNumber, MonthDay>, evidence: &Evidence, cell: &Cell, span: Span) {
    let work = evidence.days(cell).counts.range(span.clone());
    for (&day, counts) in work.clone() {
        let entry = days.entry(day).or_default();
        entry.ratings += counts.levels.sum().round() as u64;
        entry.errors += counts.errors;
    }
    let Some(failures) = Failures::of(evidence, cell).filter(|_| work.clone().next().is_some()) else { return };
    let rates = rates_between_changes(evidence, cell);
    for (day, counts) in work.filter(|(_, counts)| counts.levels.sum() > 0.0) {
        let flagged = counts.levels.iter().zip(0..).filter(|&(_, level): &(_, Level)| failures.has(level));
        let flagged = flagged.map(|(items, _)| items).sum::<f64>() / counts.levels.sum();
        // Rogan and Gladen's correction.
        let corrected =
            |[caught, false_alarms]: [f64; 2]| ((caught - flagged) / (caught - false_alarms)).clamp(0.0, 1.0);
        let entry = days.entry(*day).or_default();
        entry.reviewer_pass_rate = Some(1.0 - flagged);
        entry.people_pass_rate = rates.range(..=day).next_back().and_then(|(_, rates)| rates.map(corrected));
    }
    let open = evidence.ever_open(cell);
    let dated =
        open.pairs().iter().filter_map(|&it| Some((evidence.day(it.row).filter(|day| span.contains(day))?, it)));
    for (day, pairs) in dated.into_group_map() {
        days.entry(day).or_default().counts = Some(failures.count(&open.with(pairs)));
    }
}

/// The catch and the false alarms from each change on, under the day of that change.
fn rates_between_changes(evidence: &Evidence, cell: &Cell) -> BTreeMap<DayNumber, Option<[f64; 2]>> {
    let changes = evidence.changes.get(&cell.id).into_iter().flat_map(|it| it.previous.into_iter().chain([it.day]));
    let bounds: Vec<_> = [DayNumber::MIN].into_iter().chain(changes).chain([DayNumber::MAX]).collect();
    let (bar, ever) = (Bar::new(evidence, cell), evidence.ever(cell));
    let rates = |start, end| {
        let sample = ever.only(|item| (start..end).contains(&evidence.day(item[0].row).unwrap_or(DayNumber::MIN)));
        let ErrorCounts { failures, good, .. } = bar.failures.as_ref()?.count(&sample);
        let [caught, flagged] = bar.rates(&sample).map(|rate| rate?.value());
        (failures.min(good) >= FEWEST_OF_A_CLASS && caught? - flagged? >= SMALLEST_GAP).then_some([caught?, flagged?])
    };
    bounds.windows(2).map(|ends| (ends[0], rates(ends[0], ends[1]))).collect()
}
