//! A reviewer whose recent ratings are so unlike those of the labelled period that the labels no longer speak for it.
//!
//! Either the reviewer changed or the work did. Fresh labels settle that, and so does a steady canary: a fixed set of
//! items that is rated again every night.

use itertools::Itertools;

use super::{Candidate, Objection, Outcome};
use crate::{
    analysis::{bar::Bar, clock},
    evidence::days::{LevelCounts, UNDATED},
    ratings::DayNumber,
    report::Code,
    stats::{reaches, shift::Shift},
    words::{count, percent, whole},
};

/// Fewer recent ratings than this show nothing.
const FEWEST_RECENT: f64 = 30.0;

/// The z-score that a shift has to reach. It is high to allow for multiple testing: each run tries many days as the
/// start of the shift, and runs are repeated every night.
const CLEAR_Z: f64 = 4.0;

/// The fewest items that a canary can have, and how many of the last days its ratings have to come from.
const FEWEST_CANARY_ITEMS: f64 = 15.0;
const CANARY_DAYS: DayNumber = 3;

/// The ratings have collapsed to one value if the share of all other values fell below this fraction of what it was.
/// This catches a reviewer that starts to pass everything where failures are rare, which `trust.max_shift` would miss.
const COLLAPSE: f64 = 0.1;

/// The ratings from one day on, beside those of the labelled period.
struct RecentRatings {
    since: DayNumber,
    counts: LevelCounts,
    shift: Shift,
    is_rubber_stamp: bool,
}

pub fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { evidence, sample, bar, .. } = candidate;
    let by_day = evidence.ratings_by_day(candidate.cell);
    if by_day.keys().all(|&day| day == UNDATED) {
        return Outcome::NotApplicable("its ratings have no timestamps");
    }
    let Some(recent) = shifted_ratings(candidate) else {
        return Outcome::Survived("its recent ratings are like those of the period that most labels come from".into());
    };
    let ratings = format!("{} since {}", count(whole(recent.counts.sum()), "rating"), clock::date(recent.since));
    let moved =
        format!("{} of the {}", percent(recent.shift.size), if sample.scale().ordered { "range" } else { "items" });
    let what = format!("its {ratings} differ by {moved} from those of the period that most labels come from");
    if let Some(items) = steady_canary(candidate, &recent).map(|items| count(items, "item")) {
        return Outcome::Survived(format!("{what}, but it is steady on {items} rated again, so the work changed"));
    }
    // The full set of labels has already passed, so the fresh ones need no allowance for repeated testing.
    let bar = &Bar { error_share: 1.0, ..bar.for_one_look() };
    let fresh = sample.only(|item| evidence.day(item[item.len() - 1].row) >= Some(recent.since));
    let on = format!("the {} from since then", count(fresh.count(), "label"));
    Candidate { bar, ..*candidate }.retest(&fresh, &on, Objection::new(Code::LabelsOutdated, what))
}

/// The recent ratings, if they have moved by `trust.max_shift` or collapsed to one rating, and have not moved back.
///
/// The labelled period runs from the lower to the upper quartile of the labels. Each day after the median is tried as
/// the start of the recent ratings, and the day that shows the clearest shift is taken.
fn shifted_ratings(Candidate { evidence, cell, sample, .. }: &Candidate) -> Option<RecentRatings> {
    let (scale, by_day) = (sample.scale(), evidence.ratings_by_day(cell));
    let max_shift = evidence.settings.trust.max_shift;
    let days = sample.pairs().iter().map(|pair| evidence.day(pair.row).unwrap_or(UNDATED)).sorted().collect_vec();
    let [first, median, last] = [1, 2, 3].map(|quarters| days[(days.len() - 1) * quarters / 4]);
    let mut labelled_period = by_day.range(first..=last).fold(LevelCounts::zeros(scale.levels()), |sum, it| sum + it.1);
    let (mut counts, mut starts) = (LevelCounts::zeros(scale.levels()), Vec::new());
    for (&since, of_day) in by_day.range(median + 1..).rev() {
        counts += of_day;
        if since <= last {
            labelled_period -= of_day;
        }
        if counts.sum() >= FEWEST_RECENT {
            let shift = Shift::between(&labelled_period, &counts, scale.ordered);
            let is_rubber_stamp = max_shift < 1.0 && has_collapsed(&labelled_period, &counts);
            starts.push(RecentRatings { since, counts: counts.clone(), shift, is_rubber_stamp });
        }
    }
    starts.first().filter(|latest| latest.shift.size >= max_shift / 2.0 || latest.is_rubber_stamp)?;
    // A few days can exceed `max_shift` by chance. So for every start but the one with the highest z, the size less two
    // standard errors has to reach it.
    let clearest = starts.iter().map(|recent| recent.shift.z).fold(0.0, f64::max);
    let is_shifted = |recent: &RecentRatings| {
        let Shift { size, z } = recent.shift;
        let size_low = if z == clearest { size } else { size - 2.0 * size / z };
        z >= CLEAR_Z && (recent.is_rubber_stamp || reaches(size_low, max_shift))
    };
    starts.into_iter().filter(is_shifted).max_by(|a, b| a.shift.z.total_cmp(&b.shift.z))
}

fn has_collapsed(before: &LevelCounts, recent: &LevelCounts) -> bool {
    let commonest = (0..recent.len()).max_by(|&a, &b| recent[a].total_cmp(&recent[b])).unwrap_or(0);
    let share_of_others = |counts: &LevelCounts| 1.0 - counts[commonest] / counts.sum();
    share_of_others(recent) < COLLAPSE * share_of_others(before)
}

/// The size of the canary (the items rated both before the shift and in the last `CANARY_DAYS`), if it shows that the
/// work changed and the reviewer did not. Its ratings have to have moved by less than half the shift, and to differ
/// from the recent ratings by at least half of it.
fn steady_canary(Candidate { evidence, cell, .. }: &Candidate, recent: &RecentRatings) -> Option<u64> {
    let scale = evidence.scale(cell);
    let lately = recent.since.max(evidence.ratings_by_day(cell).last_key_value()?.0 + 1 - CANARY_DAYS);
    let (mut before, mut now) = (LevelCounts::zeros(scale.levels()), LevelCounts::zeros(scale.levels()));
    for item in evidence.repeated(cell).chunk_by(|a, b| a.item == b.item) {
        let earlier = &item[..item.partition_point(|rating| rating.day < recent.since)];
        let later = &item[item.partition_point(|rating| rating.day < lately)..];
        if !earlier.is_empty() && !later.is_empty() {
            earlier.iter().for_each(|rating| before[usize::from(rating.level)] += 1.0 / earlier.len() as f64);
            later.iter().for_each(|rating| now[usize::from(rating.level)] += 1.0 / later.len() as f64);
        }
    }
    let half = recent.shift.size / 2.0;
    let is_steady = reaches(now.sum(), FEWEST_CANARY_ITEMS)
        && Shift::between(&before, &now, scale.ordered).size < half
        && Shift::between(&now, &recent.counts, scale.ordered).size >= half;
    is_steady.then(|| whole(now.sum()))
}
