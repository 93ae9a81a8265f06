//! Is anything still arriving? These checks need `max_age`.

use foldhash::{HashMap, HashSet};

use super::labelling_week::LabellingWeek;
use crate::{
    analysis::{Problem, clock},
    ingest::{Id, ReviewerId, RowId, RowKind},
    ratings::{Cell, Ratings},
    report::{Code, Trust},
    state::Run,
    words::{count, list, of},
};

pub struct Liveness<'a> {
    ratings: &'a Ratings,
    now: i64,
    /// A row from before this time is older than `max_age`.
    cutoff: i64,
    max_age: &'a str,
    /// For each kind of row, its newest timestamp that is not in the future.
    newest: Vec<Option<i64>>,
}

impl<'a> Liveness<'a> {
    pub fn new(ratings: &'a Ratings) -> Option<Self> {
        let (settings, columns) = (&ratings.settings, &ratings.rows.columns);
        let (Some(span), Some(max_age), Some(now)) = (settings.max_age(), &settings.max_age, settings.present()) else {
            return None;
        };
        let now = now.as_microsecond();
        let mut newest = vec![None; ratings.rows.vocabulary.row_kinds().len()];
        ratings.row_counts.row_kinds().for_each(|(id, _, count)| newest[id.index()] = count.newest);
        // One row from a wrong clock must not keep a dead log fresh.
        let horizon = ratings.horizon()?;
        if newest.iter().any(|&time| time > Some(horizon)) {
            newest.fill(None);
            for row in (0..columns.len()).map(RowId::at) {
                let newest = &mut newest[columns.row_kind_id(row).index()];
                *newest = columns.time(row).filter(|&time| time <= horizon).max(*newest);
            }
        }
        // What the state remembers does not show that anything arrives.
        for (id, ..) in ratings.row_counts.row_kinds().filter(|(_, row_kind, _)| row_kind.remembered) {
            newest[id.index()] = None;
        }
        let cutoff = now.saturating_sub(span.as_micros().try_into().unwrap_or(i64::MAX));
        Some(Self { ratings, now, cutoff, max_age: max_age.trim(), newest })
    }

    fn newest_of(&self, test: impl Fn(&RowKind) -> bool) -> Option<i64> {
        let row_kinds = self.ratings.row_counts.row_kinds().filter(|(_, row_kind, _)| test(row_kind));
        row_kinds.filter_map(|(id, ..)| self.newest[id.index()]).max()
    }

    fn newest_rating(&self, cell: &Cell) -> Option<i64> {
        let rated = cell.row_kinds.iter().filter(|id| self.ratings.rows.vocabulary.row_kinds()[id.index()].has_value());
        rated.filter_map(|id| self.newest[id.index()]).max()
    }

    fn ago(&self, time: i64) -> String {
        format!("{}, {} ago", clock::instant(time), clock::span(self.now - time))
    }

    /// For each cell, whether its newest rating is too old while other ratings are fresh.
    pub fn silent_cells(&self) -> Vec<bool> {
        let newest: Vec<_> = self.ratings.cells.all.iter().map(|cell| self.newest_rating(cell)).collect();
        let is_alive = newest.iter().any(|&time| time >= Some(self.cutoff));
        newest.iter().map(|time| is_alive && time.is_some_and(|time| time < self.cutoff)).collect()
    }

    /// The problem, if no rating is recent.
    ///
    /// A row that errored or is still running shows that the logger lives, and not that the reviewer does.
    pub fn stale_input(&self) -> Option<Problem> {
        let is_rating = |row_kind: &RowKind| row_kind.is_review() && row_kind.has_value() && !row_kind.remembered;
        let (row_counts, max_age) = (&self.ratings.row_counts, self.max_age);
        let rated = row_counts.count(is_rating);
        let is_dated = row_counts.row_kinds().any(|(_, row_kind, count)| is_rating(row_kind) && count.newest.is_some());
        let restart = "Check that the reviewers still run, and that their log still reaches the files in `evals`.";
        let (message, fix) = match self.newest_of(is_rating) {
            Some(newest) if newest >= self.cutoff => (self.silent_required()?, restart),
            Some(newest) => {
                let fresh = of(0, rated, "rating");
                (format!("{fresh} are from the last {max_age}. The newest is from {}.", self.ago(newest)), restart)
            }
            None if is_dated => {
                let (ratings, now) = (count(rated, "rating"), clock::instant(self.now));
                let message = format!("Of {ratings}, every one with a timestamp is dated after the present, {now}.");
                (message, "Correct the logger's clock, or --as-of.")
            }
            None => {
                let dated = of(0, rated, "rating");
                let message = format!("{dated} have a timestamp, so none can be shown to be from the last {max_age}.");
                (message, "Log a `timestamp` with each review, or name its key under [fields].")
            }
        };
        Some(Problem::described(Code::StaleInput, message).fixed_by(fix))
    }

    fn silent_required(&self) -> Option<String> {
        let (required, names) = (&self.ratings.settings.trust.required, &self.ratings.rows.vocabulary.reviewers);
        let mut newest = HashMap::<ReviewerId, Option<i64>>::default();
        for cell in &self.ratings.cells.all {
            let time = newest.entry(cell.reviewer).or_default();
            *time = self.newest_rating(cell).max(*time);
        }
        let silent = |name: &String| {
            let time = newest.get(&names.find(name)?)?.filter(|&time| time < self.cutoff)?;
            Some(format!("{name} (last at {})", self.ago(time)))
        };
        let cases: Vec<_> = required.iter().filter_map(silent).collect();
        let share = of(cases.len() as u64, required.len() as u64, "required reviewer");
        (!cases.is_empty()).then(|| format!("{share} gave no rating in the last {}: {}.", self.max_age, list(cases)))
    }

    /// Unfinished rows that nothing followed, and that cannot be shown to be recent.
    pub fn orphaned_reviews(&self) -> Option<Problem> {
        let (ratings, rows) = (self.ratings, &self.ratings.rows);
        let is_unfinished = |row_kind: &RowKind| row_kind.is_review() && row_kind.unfinished;
        let unfinished = Some(ratings.row_counts.count(is_unfinished)).filter(|&rows| rows > 0)?;
        let mut orphans = Vec::new();
        for item in rows.all_items().filter(|&item| rows.of_item(item).any(|row| is_unfinished(rows.row_kind(row)))) {
            let (mut own, mut followed) = (Vec::from_iter(rows.of_item(item)), HashSet::default());
            own.sort_by_key(|&row| rows.columns.round_and_time(row));
            for row in own.into_iter().rev() {
                let Some(placement) = ratings.cells.placement(rows.columns.row_kind_id(row)) else { continue };
                let is_last = placement.cells.iter().all(|cell| !followed.contains(cell));
                followed.extend(placement.cells.iter().copied());
                let matters = placement.cells.iter().any(|&cell| !ratings.cells[cell].retired);
                let (kind, is_old) = (rows.row_kind(row), rows.columns.time(row) < Some(self.cutoff));
                if kind.unfinished && is_last && matters && is_old {
                    let reviewer = &rows.vocabulary.reviewers[ratings.row_counts.reviewer(kind)];
                    orphans.push(format!("{} by {reviewer}", rows.items.name(item)));
                }
            }
        }
        Some(Problem {
            detail: self.max_age.into(),
            ..Problem::listed(Code::OrphanedReviews, orphans, unfinished as usize)
        })
    }

    /// `runs` are those up to this one. They date the arrival of gold that has no timestamps, or misleading ones.
    pub fn queue_stalled(&self, trust: &[Trust], runs: &[&Run]) -> Option<Problem> {
        let gated = trust.iter().filter(|cell| cell.gated);
        let waiting =
            Some(gated.clone().filter(|cell| cell.labels_needed.is_some()).count()).filter(|&cells| cells > 0)?;
        let grew = runs.windows(2).filter(|pair| pair[1].human_rows > pair[0].human_rows);
        let grew: Vec<_> = grew.map(|pair| pair[1].as_of.as_microsecond()).collect();
        let last = self.newest_of(RowKind::is_human_gold).max(grew.last().copied());
        let columns = &self.ratings.rows.columns;
        let dated = self.ratings.gold.votes().iter().filter_map(|vote| columns.time(vote.row));
        let week = LabellingWeek::of(dated.filter(|&time| time <= self.now));
        let is_too_old = |time: i64| week.time_between(time, self.now) > self.now - self.cutoff;
        let human_rows = self.ratings.row_counts.count(RowKind::is_human_gold);
        let human = count(human_rows, "human row");
        let sign = match last {
            Some(last) if !is_too_old(last) => return None,
            Some(last) => format!("The last of {human} came at {}", self.ago(last)),
            None if human_rows == 0 => "There are 0 human rows".into(),
            None => {
                let first = runs.first().map(|run| run.as_of.as_microsecond()).filter(|&first| is_too_old(first))?;
                format!("The {human} have not grown since {}", self.ago(first))
            }
        };
        let detail = format!("{} of the days on which people label. {sign}", self.max_age);
        Some(Problem { detail, ..Problem::counted(Code::QueueStalled, waiting as u64, gated.count() as u64) })
    }
}
