//! Rows, packed: twelve bytes each, and eight more for each optional field that any row has.

use super::names::{Id, RowId, RowKindId};
use crate::limits;

/// A row's round and time, in the order that decides which row is last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoundAndTime {
    round: i32,
    time: i64,
    /// The round or the time was there but could not be read.
    pub in_doubt: bool,
}

impl RoundAndTime {
    pub fn new(round: Option<i32>, time: Option<i64>) -> Self {
        Self { round: round.unwrap_or(i32::MIN), time: time.unwrap_or(i64::MIN), in_doubt: false }
    }

    #[inline]
    pub fn round(self) -> Option<i32> {
        (self.round != i32::MIN).then_some(self.round)
    }

    /// Microseconds since 1970.
    #[inline]
    pub fn time(self) -> Option<i64> {
        (self.time != i64::MIN).then_some(self.time)
    }
}

/// What only some logs record. Numbers are stored as their bits, and names as their hashes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OptionalField {
    Confidence,
    Cost,
    Length,
    LengthA,
    LengthB,
    Author,
    AuthorA,
    AuthorB,
    Group,
    ContentHash,
    Draw,
    /// A [`Split`](super::Split).
    Split,
    /// A hash of the row's other keys that could have been its item's id.
    OtherIds,
    /// Where the row's text can be found again, if it has text that may be shown. It is the offset plus one.
    Place,
    /// The value of a field in `by`.
    Slice(usize),
}

impl OptionalField {
    const COUNT: usize = 14 + limits::SLICE_FIELDS;

    pub fn all() -> impl Iterator<Item = Self> {
        use OptionalField::*;
        let fixed: [_; Self::COUNT - limits::SLICE_FIELDS] = [
            Confidence,
            Cost,
            Length,
            LengthA,
            LengthB,
            Author,
            AuthorA,
            AuthorB,
            Group,
            ContentHash,
            Draw,
            Split,
            OtherIds,
            Place,
        ];
        fixed.into_iter().chain((0..limits::SLICE_FIELDS).map(Slice))
    }

    fn index(self) -> usize {
        match self {
            Self::Confidence => 0,
            Self::Cost => 1,
            Self::Length => 2,
            Self::LengthA => 3,
            Self::LengthB => 4,
            Self::Author => 5,
            Self::AuthorA => 6,
            Self::AuthorB => 7,
            Self::Group => 8,
            Self::ContentHash => 9,
            Self::OtherIds => 10,
            Self::Place => 11,
            Self::Draw => 12,
            Self::Split => 13,
            Self::Slice(field) => 14 + field,
        }
    }

    /// Inverted, so that only a NaN would be stored as the 0 that means "absent".
    pub fn bits(number: f64) -> u64 {
        !number.to_bits()
    }

    pub fn number(bits: u64) -> f64 {
        f64::from_bits(!bits)
    }
}

/// One optional field, stored from the first row that has it to the last. A row without it holds 0.
#[derive(Debug, Clone, Default)]
struct OptionalColumn {
    first_row: usize,
    values: Vec<u64>,
}

impl OptionalColumn {
    fn extend(&mut self, row: usize, values: &[u64]) {
        if self.values.is_empty() {
            self.first_row = row;
        }
        self.values.resize(row - self.first_row, 0);
        self.values.extend_from_slice(values);
    }
}

#[derive(Debug, Clone, Copy)]
struct PackedRow {
    row_kind: RowKindId,
    /// A position in `rounds_and_times`, which neighbouring rows often share.
    round_and_time: u32,
    /// Most scores are whole thousandths, and are stored as their distance above `-SMALL`. Any other score is
    /// `LONG` plus its position in `long_scores`.
    score: u32,
}

const LONG: u32 = 1 << 31;
const NO_SCORE: u32 = LONG - 1;
const SMALL: i32 = 1_000_000_000;

/// Rows in the order read. Nothing here knows which item a row is about.
#[derive(Debug, Clone, Default)]
pub struct RowColumns {
    rows: Vec<PackedRow>,
    rounds_and_times: Vec<RoundAndTime>,
    long_scores: Vec<f64>,
    optional_fields: [OptionalColumn; OptionalField::COUNT],
}

impl RowColumns {
    pub fn len(&self) -> usize {
        self.rows.len()
    }

    #[inline(always)]
    pub fn push(&mut self, row_kind: RowKindId, round_and_time: RoundAndTime, score: Option<f64>) {
        if self.rounds_and_times.last() != Some(&round_and_time) {
            self.rounds_and_times.push(round_and_time);
        }
        let score = self.pack(score);
        self.rows.push(PackedRow { row_kind, round_and_time: self.rounds_and_times.len() as u32 - 1, score });
    }

    #[inline]
    fn pack(&mut self, score: Option<f64>) -> u32 {
        let Some(score) = score else { return NO_SCORE };
        // A whole score needs no division to show that it survives packing.
        if f64::from(score as i16) == score {
            return (i32::from(score as i16) * 1000 + SMALL) as u32;
        }
        let thousandths = (score * 1000.0 + 0.5f64.copysign(score)) as i32;
        if (-SMALL..SMALL).contains(&thousandths) && f64::from(thousandths) / 1000.0 == score {
            return (thousandths + SMALL) as u32;
        }
        self.long_scores.push(score);
        LONG | (self.long_scores.len() as u32 - 1)
    }

    /// Gives an optional field to the row that was pushed last.
    pub fn add_optional(&mut self, field: OptionalField, value: u64) {
        self.optional_fields[field.index()].extend(self.rows.len() - 1, &[value]);
    }

    /// Adds `offset` to each row's place, once it is known where the rows' text has been stored.
    pub fn move_places(&mut self, offset: u64) {
        let places = self.optional_fields[OptionalField::Place.index()].values.iter_mut();
        places.filter(|place| **place != 0).for_each(|place| *place += offset);
    }

    /// Appends the rows of `other`. `row_kinds` gives the id that each of its row kinds has here.
    pub fn append(&mut self, other: &Self, row_kinds: &[RowKindId]) {
        for (column, more) in
            self.optional_fields.iter_mut().zip(&other.optional_fields).filter(|(_, more)| !more.values.is_empty())
        {
            column.extend(self.rows.len() + more.first_row, &more.values);
        }
        let (rounds_and_times, long_scores) = (self.rounds_and_times.len() as u32, self.long_scores.len() as u32);
        self.rows.extend(other.rows.iter().map(|row| PackedRow {
            row_kind: row_kinds[row.row_kind.index()],
            round_and_time: row.round_and_time + rounds_and_times,
            score: row.score + if row.score >= LONG { long_scores } else { 0 },
        }));
        self.rounds_and_times.extend_from_slice(&other.rounds_and_times);
        self.long_scores.extend_from_slice(&other.long_scores);
    }

    #[inline(always)]
    pub fn row_kind_id(&self, row: RowId) -> RowKindId {
        self.rows[row.index()].row_kind
    }

    pub fn set_row_kind(&mut self, row: RowId, row_kind: RowKindId) {
        self.rows[row.index()].row_kind = row_kind;
    }

    #[inline(always)]
    pub fn round_and_time(&self, row: RowId) -> RoundAndTime {
        self.rounds_and_times[self.rows[row.index()].round_and_time as usize]
    }

    /// In microseconds since 1970.
    #[inline(always)]
    pub fn time(&self, row: RowId) -> Option<i64> {
        self.round_and_time(row).time()
    }

    #[inline(always)]
    pub fn round(&self, row: RowId) -> Option<i32> {
        self.round_and_time(row).round()
    }

    #[inline(always)]
    pub fn score(&self, row: RowId) -> Option<f64> {
        match self.rows[row.index()].score {
            NO_SCORE => None,
            packed @ LONG.. => Some(self.long_scores[(packed - LONG) as usize]),
            packed => Some(f64::from(packed as i32 - SMALL) / 1000.0),
        }
    }

    /// The row's own value of an optional field.
    #[inline]
    pub fn optional(&self, row: RowId, field: OptionalField) -> Option<u64> {
        let column = &self.optional_fields[field.index()];
        column.values.get(row.index().wrapping_sub(column.first_row)).copied().filter(|&value| value != 0)
    }

    /// Whether any row has the field.
    #[inline]
    pub fn any(&self, field: OptionalField) -> bool {
        !self.optional_fields[field.index()].values.is_empty()
    }
}
