//! How many of a cell's ratings are at each level of its scale, day by day.

use std::collections::BTreeMap;

use ndarray::Array1;

use crate::ratings::{Cell, CellRatings, DayNumber, Ratings, ReviewerRating};

/// The day of a rating without a timestamp, which is taken to be older than those that have one.
pub const UNDATED: DayNumber = DayNumber::MIN;

/// How many ratings there are at each level of the scale.
pub type LevelCounts = Array1<f64>;

pub type RatingsByDay = BTreeMap<DayNumber, LevelCounts>;

/// Counts `own`, which are some of the cell's ratings.
pub fn count(ratings: &Ratings, cell: &Cell, own: &CellRatings) -> RatingsByDay {
    let (levels, mut by_day) = (ratings.scale(cell).levels(), foldhash::HashMap::default());
    // Neighbouring ratings are mostly from one day, so each day's counts are looked up once for a run of them.
    let is_same_day = |a: &ReviewerRating, b: &ReviewerRating| ratings.day_of(a) == ratings.day_of(b);
    for of_day in own.ratings.chunk_by(is_same_day) {
        let counts = by_day.entry(ratings.day_of(&of_day[0]).unwrap_or(UNDATED)).or_insert_with(|| vec![0.0; levels]);
        of_day.iter().for_each(|rating| counts[usize::from(rating.level)] += rating.weight());
    }
    by_day.into_iter().map(|(day, counts)| (day, counts.into())).collect()
}
