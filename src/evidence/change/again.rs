//! A change in what a reviewer says of the same items, rated again on other days. It needs no gold.

use rayon::prelude::*;

use super::days::{MOST_LEVELS_WATCHED, Search};
use crate::{
    evidence::days::Days,
    ingest::{Id, ItemId, OptionalField},
    ratings::{
        Catalogue, CellId, CellRatings, DayNumber, Level, Ratings, ReviewBuffer, Scale,
        cell_ratings::{OfItem, of_item},
    },
    report::Kind,
    stats::{
        Moments, Weights,
        change::{Count, in_error_rate, in_repeats},
        reaches,
        significance::t_test_p_value,
    },
};

/// The mean move that matters, as a share of the range or of the items.
const MOVE: f64 = 0.05;

/// The move has to be this clear with items as the units, so that one borderline item cannot make a change.
const SIGNIFICANCE: f64 = 0.05;

/// The weight of a day as the start of more departures from the usual rating. It is tuned by simulation.
const ANY_DAY: f64 = 0.003;

/// Bounds the work of looking at earlier nights again, where a large set of items is rated every night.
const MOST_VALUES_REREAD: usize = 20_000_000;

/// One day's last rating of an item.
#[derive(Debug, Clone, Copy)]
pub struct DailyRating {
    pub item: ItemId,
    pub day: DayNumber,
    pub level: Level,
}

impl OfItem for DailyRating {
    fn item(&self) -> ItemId {
        self.item
    }
}

/// For each cell, by item and day, its ratings of the items that were rated on two days or more.
///
/// Only rows with the round, order and content of the item's last row count: the others are about other work.
pub fn daily_ratings(ratings: &Ratings) -> Vec<Vec<DailyRating>> {
    let (catalogue, by_cell): (&Catalogue, _) = (ratings, &ratings.by_cell);
    if catalogue.row_counts.row_kinds().all(|(_, kind, count)| !kind.is_review() || count.newest.is_none()) {
        return vec![Vec::new(); by_cell.len()];
    }
    let live = catalogue.cells.live();
    let mut items: Vec<_> = live.flat_map(|cell| &by_cell[cell.id.index()].repeats).map(|repeat| repeat.item).collect();
    items.par_sort_unstable();
    items.dedup();
    let of_items = |items: &[ItemId]| {
        let (mut reviews, mut found) = (ReviewBuffer::default(), Vec::<(CellId, DailyRating)>::new());
        for &item in items {
            for own in reviews.of_item(item, catalogue).chunk_by(|a, b| a.cell == b.cell) {
                let work = |at: usize| {
                    (
                        own[at].round,
                        own[at].order,
                        catalogue.rows.columns.optional(own[at].row, OptionalField::ContentHash),
                    )
                };
                let start = found.len();
                for review in (0..own.len()).filter(|&at| work(at) == work(own.len() - 1)).map(|at| own[at]) {
                    let (Some(day), Ok(level)) = (catalogue.day(review.row), review.reading) else { continue };
                    if found[start..].last().is_some_and(|(_, earlier)| earlier.day == day) {
                        found.pop();
                    }
                    found.push((review.cell, DailyRating { item, day, level }));
                }
                if found.len() < start + 2 {
                    found.truncate(start);
                }
            }
        }
        found
    };
    let mut daily_ratings = vec![Vec::new(); by_cell.len()];
    for (cell, daily) in items.par_chunks(256).map(of_items).collect::<Vec<_>>().into_iter().flatten() {
        daily_ratings[cell.index()].push(daily);
    }
    daily_ratings
}

/// The mean of `figure` over the human ratings of the item, if it has any.
pub fn against_gold(cell_ratings: &CellRatings, daily: &DailyRating, figure: impl Fn(Level) -> f64) -> Option<f64> {
    of_item(&cell_ratings.pairs, daily.item)
        .iter()
        .map(|pair| pair.weight * figure(pair.human_level))
        .reduce(|sum, next| sum + next)
}

/// The day of a change, and how many items were rated on both sides of it.
pub fn change(
    daily_ratings: &[DailyRating],
    cell_ratings: &CellRatings,
    scale: &Scale,
    work: &Days,
    search: Search,
) -> Option<(DayNumber, u64)> {
    let days = search.days(daily_ratings.iter().map(|daily| daily.day));

    let has_order = scale.ordered || scale.kind == Kind::PassFail;
    let gap = |a, b| scale.distance(Weights::Linear, a, b);
    let (mut errors, mut ratings) = (ItemSeries::default(), ItemSeries::default());
    let watched = if scale.levels() <= MOST_LEVELS_WATCHED { scale.levels() } else { 0 };
    let mut departures = vec![vec![[0.0; 2]; days.len()]; watched];
    for item in daily_ratings.chunk_by(|a, b| a.item == b.item) {
        // An item may have been picked from among others for its first rating, and its later ones regress to the mean.
        let is_picked = work.counts.get(&item[0].day).is_some_and(|day| day.levels.sum() > 0.0);
        let item = &item[usize::from(is_picked)..];
        let item = &item[item.partition_point(|daily| daily.day < search.since)..];
        let period = |daily: &DailyRating| days.partition_point(|&day| day < daily.day);
        count_departures(&mut departures, item.iter().map(|daily| (period(daily), daily.level)));
        let usual = (!has_order).then(|| most_common(item)).flatten().unwrap_or(0);
        ratings.add(item.iter().map(|daily| (period(daily), gap(daily.level, usual))));
        let error = |daily: &DailyRating| {
            Some((period(daily), against_gold(cell_ratings, daily, |human_level| gap(daily.level, human_level))?))
        };
        errors.add(item.iter().map_while(error));
    }
    let strongest = |periods| {
        let moves = [&errors, &ratings].map(|series| (in_repeats(periods, series.items(periods)), series));
        let weight = |_, rose| if rose { ANY_DAY * 2.0 / watched as f64 } else { 0.0 };
        let departed = departures.iter().map(|counts| (in_error_rate(&counts[..periods], weight), &ratings));
        let alarms = moves.into_iter().chain(departed).filter_map(|(evidence, series)| {
            let evidence = evidence.filter(|evidence| evidence.ln_e >= search.ln_alarm)?;
            Some((evidence, series.moved_across(evidence.split, periods)?))
        });
        alarms.max_by(|a, b| a.0.ln_e.total_cmp(&b.0.ln_e))
    };
    let earlier_nights = search.earlier_nights.min(MOST_VALUES_REREAD / ratings.values.len().max(1));
    let (evidence, items) = Search { earlier_nights, ..search }.latest_alarm(days.len(), strongest)?;
    Some((days[evidence.split], items))
}

/// Adds one item to the counts, by its usual level so far and by period, of the ratings that differ from that level.
///
/// A reviewer that stops catching failures moves only the items that it used to fail, and the others would dilute that.
fn count_departures(departures: &mut [Vec<Count>], ratings: impl Iterator<Item = (usize, Level)>) {
    let (mut given, mut usual) = ([0; MOST_LEVELS_WATCHED], None::<usize>);
    for (period, level) in ratings.take(if departures.is_empty() { 0 } else { usize::MAX }) {
        let level = usize::from(level);
        if let Some(usual) = usual {
            let [times, trials] = &mut departures[usual][period];
            *times += f64::from(level != usual);
            *trials += 1.0;
        }
        given[level] += 1;
        usual = usual.filter(|&usual| given[usual] >= given[level]).or(Some(level));
    }
}

fn most_common(daily_ratings: &[DailyRating]) -> Option<Level> {
    let mut levels: Vec<_> = daily_ratings.iter().map(|daily| daily.level).collect();
    levels.sort_unstable();
    Some(levels.chunk_by(|a, b| a == b).max_by_key(|same_level| same_level.len())?[0])
}

/// For each item, a figure from 0 to 1 in each period in which it was rated.
#[derive(Default)]
struct ItemSeries {
    values: Vec<(usize, f64)>,
    items: Vec<std::ops::Range<usize>>,
}

impl ItemSeries {
    fn add(&mut self, values: impl Iterator<Item = (usize, f64)>) {
        let start = self.values.len();
        self.values.extend(values);
        self.items.extend(Some(start..self.values.len()).filter(|item| item.len() > 1));
    }

    /// Each item's figures in the first `periods` periods, if it has two or more there.
    fn items(&self, periods: usize) -> impl Iterator<Item = &[(usize, f64)]> {
        let items = self.items.iter().map(|item| &self.values[item.clone()]);
        items
            .map(move |values| &values[..values.partition_point(|&(period, _)| period < periods)])
            .filter(|values| values.len() > 1)
    }

    /// How many items span `split`, if they moved across it in a way that items do not move at other times.
    fn moved_across(&self, split: usize, periods: usize) -> Option<u64> {
        let mean = |values: &[(usize, f64)]| values.iter().map(|(_, value)| value).sum::<f64>() / values.len() as f64;
        let (mut across, mut elsewhere) = (Moments::default(), Moments::default());
        let before_split = |item: &[(usize, f64)]| item.partition_point(|&(period, _)| period < split);
        for item in self.items(periods) {
            let (before, after) = item.split_at(before_split(item));
            if !before.is_empty() && !after.is_empty() {
                across.add(mean(after) - mean(before));
            }
        }
        // How items usually move is judged on all the days, since later ones can show that an early move was routine.
        for item in self.items(usize::MAX).filter(|item| [0, item.len()].contains(&before_split(item))) {
            elsewhere.add(item[item.len() - 1].1 - item[0].1);
        }
        let moved =
            across.mean().filter(|moved| reaches(moved.abs(), MOVE) && t_test_p_value(&across) <= SIGNIFICANCE)?;
        // Work that is revised and rated again moves the same way on any day.
        let is_routine =
            elsewhere.mean().is_some_and(|usual| usual / moved >= 0.5) && t_test_p_value(&elsewhere) <= SIGNIFICANCE;
        (!is_routine).then_some(across.count() as u64)
    }
}
