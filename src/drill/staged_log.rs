//! A made-up log on one of the user's own scales, in which a shortcut can be played.
//!
//! A challenge meets only a reviewer whose figures would pass, and the user's data need not hold one. So these drills put
//! a log of their own in the place of the user's rows, and keep the user's settings.

use std::ops::Range;

use super::drill_run::{DrillRun, LevelWriter};
use crate::{
    ingest::{Edit, Id, OptionalField, RoundAndTime, RowKind, Rows, UnpackedRow, name_hash, time::MICROS_PER_DAY},
    ratings::{Cell, Level},
};

/// The reviewer that plays the shortcut.
pub const STAGED_REVIEWER: &str = "drill-reviewer";

/// How many labels decide the staged reviewer's verdict, unless `trust.min_human` asks for more.
const DECIDING_LABELS: u64 = 400;
const MOST_ITEMS: f64 = 20_000.0;

/// The present of a run that has none: the start of 2026, in microseconds.
const DEFAULT_PRESENT: i64 = 1_767_225_600_000_000;

pub struct StagedLog<'a> {
    pub edit: Edit<'a>,
    /// The user's cell, whose dimension, version and scale the log borrows.
    pub cell: &'a Cell,
    /// The numbers of the items that people label. Any other number makes an unlabelled item.
    pub labelled: Range<usize>,
    /// Gives every row a `content_hash` that differs from day to day, as if each item were revised daily.
    pub content_changes_daily: bool,
    writer: LevelWriter,
    top_level: Level,
    review: UnpackedRow,
    label: UnpackedRow,
    now: i64,
}

impl<'a> StagedLog<'a> {
    pub fn new(run: &DrillRun<'a>) -> Result<Self, &'static str> {
        let (ratings, settings) = (run.ratings, &run.ratings.settings);
        let suits = |cell: &Cell| !ratings.cell_ratings(cell).pairs.is_empty() && ratings.scale(cell).levels() > 1;
        let cell = run.target(|cell, _| suits(cell)).ok_or("a human label on an item that a reviewer rated")?;
        let (scale, pair, mut edit) = (ratings.scale(cell), ratings.cell_ratings(cell).pairs[0], ratings.rows.edit());
        let [review, label] = [pair.row, pair.gold_row].map(|row| ratings.rows.unpacked(pair.item, row));
        let reviewer = Some(edit.vocabulary.reviewers.intern(STAGED_REVIEWER));
        let held_out = if settings.trust.holdout > 0.0 { settings.trust.holdout } else { 1.0 };
        let labels = DECIDING_LABELS.max(settings.trust.min_human.saturating_mul(4)) as f64 / held_out;
        Ok(Self {
            cell,
            labelled: 0..labels.min(MOST_ITEMS) as usize,
            content_changes_daily: false,
            writer: LevelWriter::new(scale, &mut edit),
            top_level: scale.levels() as Level - 1,
            review: UnpackedRow {
                row_kind: RowKind { reviewer, model: None, order: None, ..review.row_kind },
                ..review
            },
            label: UnpackedRow { row_kind: RowKind { version: None, sampling: None, ..label.row_kind }, ..label },
            now: settings.present().map_or(DEFAULT_PRESENT, |now| now.as_microsecond()),
            edit,
        })
    }

    /// Adds a review of `item`, and returns its kind so that a drill can change it.
    pub fn review(&mut self, item: usize, is_right: bool, days_ago: i64) -> &mut RowKind {
        self.add(self.review, item, is_right, days_ago)
    }

    /// Adds a person's label, and returns its kind so that a drill can change it.
    pub fn label(&mut self, item: usize, is_right: bool, days_ago: i64) -> &mut RowKind {
        self.add(self.label, item, is_right, days_ago)
    }

    /// Gives every labelled item the label that it deserves.
    pub fn label_all(&mut self, days_ago: i64) {
        for item in self.labelled.clone() {
            self.label(item, true, days_ago);
        }
    }

    /// Even items deserve the top of the scale and odd ones the bottom. A wrong rating is the other end.
    fn add(&mut self, template: UnpackedRow, number: usize, is_right: bool, days_ago: i64) -> &mut RowKind {
        let level = if number.is_multiple_of(2) == is_right { self.top_level } else { 0 };
        // Ids are trimmed when they are read, so no real one starts with a space.
        let item = self.edit.items.intern(&format!(" drill-{number}"));
        let round_and_time =
            RoundAndTime::new(None, Some(self.now.saturating_sub(days_ago.saturating_mul(MICROS_PER_DAY))));
        let row_kind = RowKind { has_content: false, has_evidence: false, ..template.row_kind };
        let row = self.writer.write(UnpackedRow { item, row_kind, round_and_time, ..template }, level);
        &mut self.edit.added.push_mut(row).row_kind
    }

    /// The staged rows alone. They lose the optional fields of the rows that they were made from, such as the group.
    pub fn finish(self) -> Rows {
        let content_hash = |row: &UnpackedRow, field, _| {
            let time = row
                .round_and_time
                .time()
                .filter(|_| self.content_changes_daily && field == OptionalField::ContentHash)?;
            Some(name_hash(&format!("{} at {time}", row.item.index())))
        };
        self.edit.finish_with_fields(|_| None, &Vec::from_iter(OptionalField::all()), content_hash)
    }
}

/// Whether the poor reviewer gets an item right. It does so for half of each label, so its kappa is 0.
pub fn gets_right(item: usize) -> bool {
    item % 4 < 2
}
