//! A change in what a reviewer says of the same items, rated again on other days. It needs no gold.

use itertools::Itertools;
use rayon::prelude::*;

use super::{CellTimeline, MOST_LEVELS_WATCHED};
use crate::{
    ingest::{Id, ItemId, OptionalField},
    ratings::{CellId, DayNumber, Level, OfItem, Ratings, ReviewBuffer, by_item},
    stats::{
        Statistic, Weights,
        change::{Count, in_error_rate, in_repeats},
        reaches,
    },
};

/// The mean move that matters, as a share of the range or of the items.
const MOVE: f64 = 0.05;

/// The move has to be this clear with items as the units, so that one borderline item cannot make a change.
const SIGNIFICANCE: f64 = 0.05;
const FEWEST_ITEMS: f64 = 6.0;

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
    let mut daily_ratings = vec![Vec::new(); ratings.by_cell.len()];
    if ratings.row_counts.row_kinds().all(|(_, kind, count)| !kind.is_review() || count.newest.is_none()) {
        return daily_ratings;
    }
    let repeats = ratings.cells.live().flat_map(|cell| &ratings.cell_ratings(cell).repeats);
    let items = repeats.map(|repeat| repeat.item).sorted().dedup().collect_vec();
    let content = |row| ratings.rows.columns.optional(row, OptionalField::ContentHash);
    let of_items = |items: &[ItemId]| {
        let (mut reviews, mut found) = (ReviewBuffer::default(), Vec::<(CellId, DailyRating)>::new());
        for &item in items {
            for own in reviews.of_item(item, ratings).chunk_by(|a, b| a.cell == b.cell) {
                let work = |at: usize| (own[at].round, own[at].order, content(own[at].row));
                let start = found.len();
                for review in (0..own.len()).filter(|&at| work(at) == work(own.len() - 1)).map(|at| own[at]) {
                    let (Some(day), Ok(level)) = (ratings.day(review.row), review.reading) else { continue };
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
    for (cell, daily) in items.par_chunks(256).map(of_items).collect::<Vec<_>>().into_iter().flatten() {
        daily_ratings[cell.index()].push(daily);
    }
    daily_ratings
}

impl CellTimeline<'_> {
    /// The day of a change, and how many items were rated on both sides of it.
    pub(super) fn change_on_same_items(&self, since: DayNumber) -> Option<(DayNumber, u64)> {
        let days = super::days_since(since, self.again.iter().map(|daily| daily.day));
        let period = |daily: &DailyRating| days.partition_point(|&day| day < daily.day);

        let gap = |a, b| self.scale.distance(Weights::Linear, a, b);
        let (mut errors, mut ratings) = (ItemSeries::default(), ItemSeries::default());
        let mut departures = vec![vec![[0.0; 2]; days.len()]; self.levels_watched()];
        for item in by_item(self.again) {
            // An item may have been picked from among others for its first rating, and its later ones regress to the mean.
            let is_picked = self.work.counts.get(&item[0].day).is_some_and(|day| day.levels.sum() > 0.0);
            let item = item.iter().skip(is_picked.into()).filter(|daily| daily.day >= since);
            count_departures(&mut departures, item.clone().map(|daily| (period(daily), daily.level.into())));
            let commonest = || item.clone().map(|daily| daily.level).sorted().dedup_with_count().max();
            let usual = (!self.scale.has_direction()).then(commonest).flatten().map_or(0, |(_, level)| level);
            ratings.push(item.clone().map(|daily| (period(daily), gap(daily.level, usual))).collect());
            let error = |it| Some((period(it), self.against_gold(it, |label| gap(it.level, label))?));
            errors.push(item.map_while(error).collect());
        }
        let strongest = |periods| {
            let moves = [&errors, &ratings].map(|series| (in_repeats(periods, up_to(series, periods)), series));
            let weight = |_, rose| if rose { ANY_DAY * 2.0 / self.levels_watched() as f64 } else { 0.0 };
            let departed = departures.iter().map(|it| (in_error_rate(&it[..periods], weight), &ratings));
            let alarms = moves.into_iter().chain(departed).filter_map(|(evidence, series)| {
                let evidence = evidence.filter(|evidence| evidence.ln_e >= self.ln_alarm)?;
                Some((evidence, moved_across(series, evidence.split, periods)?))
            });
            alarms.max_by(|a, b| a.0.ln_e.total_cmp(&b.0.ln_e))
        };
        let earlier_nights = self.earlier_nights.min(MOST_VALUES_REREAD / self.again.len().max(1));
        let (evidence, items) = super::latest_alarm(days.len(), earlier_nights, strongest)?;
        Some((days[evidence.split], items))
    }
}

/// Adds one item to the counts, by its usual level so far and by period, of the ratings that differ from that level.
///
/// A reviewer that stops catching failures moves only the items that it used to fail, and the others would dilute that.
fn count_departures(departures: &mut [Vec<Count>], ratings: impl Iterator<Item = (usize, usize)>) {
    let (mut given, mut usual) = ([0; MOST_LEVELS_WATCHED], None::<usize>);
    for (period, level) in ratings.take(if departures.is_empty() { 0 } else { usize::MAX }) {
        if let Some(usual) = usual {
            let [times, trials] = &mut departures[usual][period];
            *times += f64::from(level != usual);
            *trials += 1.0;
        }
        given[level] += 1;
        usual = usual.filter(|&usual| given[usual] >= given[level]).or(Some(level));
    }
}

/// For each item, a figure from 0 to 1 in each period in which it was rated.
type ItemSeries = Vec<Vec<(usize, f64)>>;

/// Each item's figures in the first `periods` periods, if it has two or more there.
fn up_to(series: &ItemSeries, periods: usize) -> impl Iterator<Item = &[(usize, f64)]> {
    series.iter().map(move |item| &item[..item.partition_point(|it| it.0 < periods)]).filter(|item| item.len() > 1)
}

/// How many items span `split`, if they moved across it in a way that items do not move at other times.
fn moved_across(series: &ItemSeries, split: usize, periods: usize) -> Option<u64> {
    let mean = |values: &[(usize, f64)]| values.iter().map(|(_, value)| value).sum::<f64>() / values.len() as f64;
    let before_split = |item: &[(usize, f64)]| item.partition_point(|&(period, _)| period < split);
    let spans = |item: &&[(usize, f64)]| (1..item.len()).contains(&before_split(item));
    let sides = up_to(series, periods).filter(spans).map(|item| item.split_at(before_split(item)));
    let across = Statistic::mean(sides.map(|(before, after)| (None, mean(after) - mean(before))), MOVE)?;
    // Work that is revised and rated again moves the same way on any day. That is judged on all the days, since
    // later ones can show that an early move was routine.
    let others = up_to(series, usize::MAX).filter(|item| !spans(item));
    let usual = Statistic::mean(others.map(|item| (None, item[item.len() - 1].1 - item[0].1)), MOVE);
    let is_routine = usual.is_some_and(|it| it.value / across.value >= 0.5 && it.p_value() <= SIGNIFICANCE);
    let has_moved =
        reaches(across.value.abs(), MOVE) && across.p_value() <= SIGNIFICANCE && across.items >= FEWEST_ITEMS;
    (has_moved && !is_routine).then_some(across.items as u64)
}
