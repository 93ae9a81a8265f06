//! One cell's work, day by day. The state fills in the days that have left the log.

use std::collections::BTreeMap;

use super::Evidence;
use crate::{
    ratings::{Cell, DayNumber, Ratings, ReviewerRating, by_item},
    state::{CellDays, StoredDay},
};

/// A day is an outage if at least this many items, and this share of them, got no rating. Errors on nearly everything
/// cannot have picked out the hard items.
const FEWEST_IN_OUTAGE: u64 = 10;
const OUTAGE_SHARE: f64 = 0.9;

/// The day of a rating without a timestamp, which is taken to be older than those that have one.
pub const UNDATED: DayNumber = DayNumber::MIN;

/// How many ratings there are at each level of the scale.
pub type LevelCounts = ndarray::Array1<f64>;
pub type RatingsByDay = BTreeMap<DayNumber, LevelCounts>;

/// Counts `own`, which are some of the cell's ratings.
pub fn count(ratings: &Ratings, cell: &Cell, own: &[ReviewerRating]) -> RatingsByDay {
    let (levels, mut by_day) = (ratings.scale(cell).levels(), foldhash::HashMap::default());
    // Neighbouring ratings are mostly from one day, so each day's counts are looked up once for a run of them.
    for of_day in own.chunk_by(|a, b| ratings.day_of(a) == ratings.day_of(b)) {
        let counts = by_day.entry(ratings.day_of(&of_day[0]).unwrap_or(UNDATED)).or_insert_with(|| vec![0.0; levels]);
        of_day.iter().for_each(|rating| counts[usize::from(rating.level)] += rating.weight());
    }
    by_day.into_iter().map(|(day, counts)| (day, counts.into())).collect()
}

/// One day's items. Those that are rated again on other days, as a canary is, are left out.
#[derive(Clone)]
pub struct DayCounts {
    pub levels: LevelCounts,
    /// The items that have had no rating since they were first tried on this day.
    pub errors: u64,
}

impl DayCounts {
    fn items(&self) -> f64 {
        self.levels.sum() + self.errors as f64
    }
}

pub struct Days {
    pub counts: BTreeMap<DayNumber, DayCounts>,
    /// The first day on which the log itself has a rating, if the state has anything from before.
    log_began: Option<DayNumber>,
}

impl Days {
    /// `by_day` counts all the cell's ratings.
    pub fn new(ratings: &Evidence, cell: &Cell, by_day: &RatingsByDay, stored: Option<&CellDays>) -> Self {
        let (own, scale) = (ratings.cell_ratings(cell), ratings.scale(cell));
        let empty = || DayCounts { levels: LevelCounts::zeros(scale.levels()), errors: 0 };
        let dated = by_day.range(UNDATED + 1..).map(|(&day, it)| (day, DayCounts { levels: it.clone(), errors: 0 }));
        let mut counts = BTreeMap::from_iter(dated);
        for last in by_item(ratings.repeated(cell)).filter_map(<[_]>::last) {
            if let Some(items) = counts.get_mut(&last.day).map(|day| &mut day.levels[usize::from(last.level)]) {
                *items = (*items - 1.0).max(0.0);
            }
        }
        for day in own.unanswered.iter().filter_map(|it| ratings.day(it.first_row)) {
            counts.entry(day).or_insert_with(empty).errors += 1;
        }

        let Some(stored) = stored else { return Self { counts, log_began: None } };
        let mut log_began = DayNumber::MAX;
        for rating in &own.ratings {
            let day = ratings.day_of(rating).filter(|&day| day < log_began);
            log_began = day.filter(|_| !ratings.rows.row_kind(rating.row).remembered).unwrap_or(log_began);
        }
        let level = |name: &String| scale.names.iter().position(|own| **own == **name);
        let levels: Vec<_> = stored.levels.iter().map(level).collect();
        for StoredDay(day, items, errors) in stored.days.iter().filter(|stored| stored.0 <= log_began) {
            let mut then = DayCounts { errors: *errors, ..empty() };
            for (level, items) in items.iter().filter_map(|&(at, items)| Some((levels[at]?, items))) {
                then.levels[level] = items;
            }
            // The log's own first day may be whole, or cut short.
            if counts.get(day).is_none_or(|now| now.items() < then.items()) {
                counts.insert(*day, then);
            }
        }
        Self { counts, log_began: Some(log_began) }
    }

    /// Whether the day is from before the log begins.
    pub fn has_left_the_log(&self, day: Option<DayNumber>) -> bool {
        day.is_some() && day < self.log_began
    }

    /// Gives the days of `by_day` that have left the log the counts that they had then.
    pub fn fill_in(&self, by_day: &mut RatingsByDay) {
        let first = by_day.keys().copied().find(|&day| day != UNDATED).unwrap_or(DayNumber::MAX);
        for (&day, then) in self.counts.range(first..).take_while(|(day, _)| Some(**day) <= self.log_began) {
            if by_day.get(&day).map_or(0.0, |now| now.sum()) < then.levels.sum() {
                by_day.insert(day, then.levels.clone());
            }
        }
    }

    /// Whether the reviewer was down on that day, and has answered since.
    pub fn is_past_outage(&self, day: DayNumber) -> bool {
        let is_outage = |it: &DayCounts| it.errors >= FEWEST_IN_OUTAGE && it.errors as f64 >= OUTAGE_SHARE * it.items();
        let has_ended = || self.counts.range(day + 1..).any(|(_, later)| later.levels.sum() > 0.0 && !is_outage(later));
        self.counts.get(&day).is_some_and(is_outage) && has_ended()
    }

    pub fn to_stored(&self, ratings: &Ratings, cell: &Cell) -> CellDays {
        let stored = |(&day, counts): (&DayNumber, &DayCounts)| {
            let used = counts.levels.iter().copied().enumerate().filter(|(_, items)| *items > 0.0);
            StoredDay(day, used.collect(), counts.errors)
        };
        CellDays {
            cell: ratings.name(cell),
            levels: ratings.scale(cell).names.iter().map(ToString::to_string).collect(),
            days: self.counts.iter().map(stored).collect(),
        }
    }
}
