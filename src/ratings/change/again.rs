//! A change in what a reviewer says of the same items, rated again on other days. It needs no gold.

use rayon::prelude::*;

use super::{DayNumber, days_since};
use crate::{
    ingest::{Detail, Id, ItemId},
    ratings::{Catalogue, CellId, Level, Scale, Sheet, entry::Entries},
    report::Kind,
    stats::{Moments, change::in_repeats, reaches, significance::mean_is_zero},
};

/// The mean move that matters, as a share of the range or of the items.
const MOVE: f64 = 0.05;

/// The move has to be this clear with items as the units, so that one borderline item cannot make a change.
const SIGNIFICANCE: f64 = 0.05;

/// One day's last rating of an item.
#[derive(Debug, Clone, Copy)]
pub struct Look {
    pub item: ItemId,
    pub day: DayNumber,
    pub level: Level,
}

/// For each cell, by item and day, the looks at items that were rated on two days or more.
///
/// Only rows with the round, order and content of the item's last row count: the others are about other work.
pub fn looks(catalogue: &Catalogue, sheets: &[Sheet]) -> Vec<Vec<Look>> {
    let live = catalogue.cells.all.iter().filter(|cell| cell.is_live());
    let mut items: Vec<_> = live.flat_map(|cell| &sheets[cell.id.index()].repeats).map(|repeat| repeat.item).collect();
    items.par_sort_unstable();
    items.dedup();
    let of_items = |items: &[ItemId]| {
        let (mut entries, mut found) = (Entries::default(), Vec::<(CellId, Look)>::new());
        for &item in items {
            for own in entries.of_item(item, catalogue).chunk_by(|a, b| a.cell == b.cell) {
                let work = |at: usize| {
                    (own[at].round, own[at].order, catalogue.rows.columns.detail(own[at].row, Detail::ContentHash))
                };
                let start = found.len();
                for entry in (0..own.len()).filter(|&at| work(at) == work(own.len() - 1)).map(|at| own[at]) {
                    let (Some(day), Ok(level)) = (catalogue.day(entry.row), entry.reading) else { continue };
                    if found[start..].last().is_some_and(|(_, earlier)| earlier.day == day) {
                        found.pop();
                    }
                    found.push((entry.cell, Look { item, day, level }));
                }
                if found.len() < start + 2 {
                    found.truncate(start);
                }
            }
        }
        found
    };
    let mut looks = vec![Vec::new(); sheets.len()];
    for (cell, look) in items.par_chunks(256).map(of_items).collect::<Vec<_>>().into_iter().flatten() {
        looks[cell.index()].push(look);
    }
    looks
}

pub fn of(looks: &[Look], item: ItemId) -> &[Look] {
    &looks[looks.partition_point(|look| look.item < item)..looks.partition_point(|look| look.item <= item)]
}

/// The mean of `figure` over the human ratings of the item, if it has any.
pub fn against_gold(sheet: &Sheet, look: &Look, figure: impl Fn(Level) -> f64) -> Option<f64> {
    let from_item = &sheet.matches[sheet.matches.partition_point(|pair| pair.item < look.item)..];
    let own = from_item.iter().take_while(|pair| pair.item == look.item);
    own.map(|pair| pair.weight() * figure(pair.truth)).reduce(|sum, next| sum + next)
}

/// The day of a change after `since`, and how many items were rated on both sides of it.
pub fn change(
    looks: &[Look],
    sheet: &Sheet,
    scale: &Scale,
    since: DayNumber,
    ln_alarm: f64,
) -> Option<(DayNumber, u64)> {
    let days = days_since(since, looks.iter().map(|look| look.day));
    let top = scale.levels().saturating_sub(1).max(1) as f64;
    let has_order = scale.ordered || scale.kind == Kind::PassFail;
    let gap = |a: Level, b: Level| if has_order { f64::from(a.abs_diff(b)) / top } else { f64::from(a != b) };
    let (mut errors, mut ratings) = (Series::default(), Series::default());
    for item in looks.chunk_by(|a, b| a.item == b.item) {
        let item = &item[item.partition_point(|look| look.day < since)..];
        let period = |look: &Look| days.partition_point(|&day| day < look.day);
        let usual = (!has_order).then(|| most_common(item)).flatten().unwrap_or(0);
        ratings.add(item.iter().map(|look| (period(look), gap(look.level, usual))));
        let error = |look: &Look| Some((period(look), against_gold(sheet, look, |truth| gap(look.level, truth))?));
        errors.add(item.iter().map_while(error));
    }
    let test = |series: &Series| {
        let evidence = in_repeats(days.len(), series.items()).filter(|evidence| evidence.ln_e >= ln_alarm)?;
        Some((evidence, series.moved_across(evidence.split)?))
    };
    let (evidence, items) = [errors, ratings].iter().filter_map(test).max_by(|a, b| a.0.ln_e.total_cmp(&b.0.ln_e))?;
    Some((days[evidence.split], items))
}

fn most_common(looks: &[Look]) -> Option<Level> {
    let mut levels: Vec<_> = looks.iter().map(|look| look.level).collect();
    levels.sort_unstable();
    Some(levels.chunk_by(|a, b| a == b).max_by_key(|camp| camp.len())?[0])
}

/// For each item, a figure from 0 to 1 in each period in which it was rated.
#[derive(Default)]
struct Series {
    values: Vec<(usize, f64)>,
    items: Vec<std::ops::Range<usize>>,
}

impl Series {
    fn add(&mut self, values: impl Iterator<Item = (usize, f64)>) {
        let start = self.values.len();
        self.values.extend(values);
        self.items.extend(Some(start..self.values.len()).filter(|item| item.len() > 1));
    }

    fn items(&self) -> impl Iterator<Item = &[(usize, f64)]> {
        self.items.iter().map(|item| &self.values[item.clone()])
    }

    /// How many items span `split`, if they moved across it in a way that items do not move at other times.
    fn moved_across(&self, split: usize) -> Option<u64> {
        let mean = |values: &[(usize, f64)]| values.iter().map(|(_, value)| value).sum::<f64>() / values.len() as f64;
        let (mut across, mut elsewhere) = (Moments::default(), Moments::default());
        for item in self.items() {
            match item.split_at(item.partition_point(|&(period, _)| period < split)) {
                ([], _) | (_, []) => elsewhere.add(item[item.len() - 1].1 - item[0].1),
                (before, after) => across.add(mean(after) - mean(before)),
            }
        }
        let moved =
            across.mean().filter(|moved| reaches(moved.abs(), MOVE) && mean_is_zero(&across) <= SIGNIFICANCE)?;
        // Work that is revised and rated again moves the same way on any day.
        let is_routine =
            elsewhere.mean().is_some_and(|usual| usual / moved >= 0.5) && mean_is_zero(&elsewhere) <= SIGNIFICANCE;
        (!is_routine).then_some(across.count() as u64)
    }
}
