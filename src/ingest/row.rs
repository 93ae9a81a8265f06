//! A record, written as rows: one for each rating that it holds.

use super::{
    batch::{Batch, ParseRules},
    columns::{OptionalField, RoundAndTime},
    json::{Kind, Value, same_bytes},
    layout::{first_slot, keys_among, slice_slot, slots, slots_of_all},
    names::RowKindId,
    notes::{ReadProblem, excerpt},
    plan::PlannedInput,
    record::Record,
    shaper::{Rating, Shaper},
    time,
    value::{BadId, name_hash},
};
use crate::{
    report::Role,
    settings::{Field, fold_label},
};

const NUMBERS: [(Field, OptionalField); 5] = [
    (Field::Confidence, OptionalField::Confidence),
    (Field::Cost, OptionalField::Cost),
    (Field::Length, OptionalField::Length),
    (Field::LengthA, OptionalField::LengthA),
    (Field::LengthB, OptionalField::LengthB),
];

const NAMES: [(Field, OptionalField); 5] = [
    (Field::Author, OptionalField::Author),
    (Field::AuthorA, OptionalField::AuthorA),
    (Field::AuthorB, OptionalField::AuthorB),
    (Field::Group, OptionalField::Group),
    (Field::ContentHash, OptionalField::ContentHash),
];

const TEXTS: u64 = slots_of_all(&[Field::Content, Field::Evidence, Field::ContentHash]);

/// The slots of a row that has no details.
const PLAIN: u64 = first_slot(Field::Item)
    | slots_of_all(&[
        Field::Reviewer,
        Field::Label,
        Field::Score,
        Field::Scores,
        Field::Dimension,
        Field::RubricVersion,
    ])
    | slots_of_all(&[Field::Round, Field::Timestamp, Field::Source, Field::Status, Field::Model, Field::Order]);

pub struct RowWriter<'a> {
    pub batch: Batch,
    grammar: &'a ParseRules<'a>,
    shaper: Shaper<'a>,
    place: u64,
    /// Neighbouring rows mostly share these, which saves reading them again.
    last_item: Value<'a>,
    last_time: (&'a str, Option<i64>),
    details: Vec<(OptionalField, u64)>,
}

impl<'a> RowWriter<'a> {
    pub fn new(grammar: &'a ParseRules<'a>, planned: &'a PlannedInput) -> Self {
        Self {
            batch: Batch::default(),
            grammar,
            shaper: Shaper::new(grammar, planned),
            place: 0,
            last_item: Value::NULL,
            last_time: ("", None),
            details: Vec::new(),
        }
    }

    pub fn begin_line(&mut self, place: u64) {
        self.place = place;
        self.batch.lines += 1;
    }

    pub fn note(&mut self, problem: ReadProblem, example: impl FnOnce() -> String) {
        self.batch.notes.add(problem, self.batch.lines, example);
    }

    fn note_unreadable(&mut self, field: Field, value: Value) {
        self.note(ReadProblem::Unreadable(field), || excerpt(value.raw, 40));
    }

    pub fn write(&mut self, record: &Record<'a>, role: Role) {
        if let Err(cause) = self.begin_item(record) {
            return self.note(ReadProblem::Malformed, || cause);
        }
        self.details.clear();
        if record.filled & !PLAIN != 0 {
            self.read_details(record);
        }
        if role == Role::Items {
            let row_kind = self.shaper.of_item_facts(record, &mut self.batch.vocabulary);
            return self.push(row_kind, RoundAndTime::new(None, None), None);
        }
        for field in [Field::Label, Field::Score, Field::Source] {
            let filled = record.filled & slots(field);
            if filled & filled.wrapping_sub(1) != 0 || record.contested & filled != 0 {
                self.check_candidates(record, field);
            }
        }
        if let Some(order) = record.get(Field::Order).filter(|order| super::shaper::order(*order).is_none()) {
            self.note_unreadable(Field::Order, order);
        }
        let round_and_time = self.round_and_time(record);
        let rows_before = self.batch.columns.len();
        if let Some(scores) = record.get(Field::Scores) {
            self.write_scores(record, role, round_and_time, scores);
        }
        let own = Rating::new(record.get(Field::Label), record.get(Field::Score));
        if !own.is_empty() || self.batch.columns.len() == rows_before {
            let row_kind = self.shaper.of_rating(record, role, None, &own, &mut self.batch.vocabulary);
            self.push(row_kind, round_and_time, own.score);
        }
    }

    fn write_scores(&mut self, record: &Record<'a>, role: Role, round_and_time: RoundAndTime, scores: Value<'a>) {
        if scores.kind != Kind::Object {
            return self.note_unreadable(Field::Scores, scores);
        }
        scores.children(|dimension, value| {
            let rating = Rating::new(None, Some(value).filter(|value| !value.is_blank()));
            let row_kind = self.shaper.of_rating(record, role, dimension, &rating, &mut self.batch.vocabulary);
            self.push(row_kind, round_and_time, rating.score);
        });
    }

    #[inline(always)]
    fn push(&mut self, row_kind: RowKindId, round_and_time: RoundAndTime, score: Option<f64>) {
        self.batch.columns.push(row_kind, round_and_time, score);
        for &(detail, value) in &self.details {
            self.batch.columns.add_optional(detail, value);
        }
    }

    /// Starts a run of rows if the item differs from the last, or says why the record has no item.
    #[inline(always)]
    fn begin_item(&mut self, record: &Record<'a>) -> Result<(), String> {
        let item = record
            .get(Field::Item)
            .ok_or_else(|| format!("it has no item (looked under {})", record.sought(Field::Item)))?;
        if item.kind != self.last_item.kind || !same_bytes(item.raw.as_bytes(), self.last_item.raw.as_bytes()) {
            let id = item.id().map_err(|fault| match fault {
                BadId::NotScalar => "its item is a list or an object, not an id".to_owned(),
                BadId::LostDigits => {
                    format!("its item, {}, was rounded as a number; save ids as text", excerpt(item.raw, 40))
                }
            })?;
            self.batch.run_items.push(&id);
            self.batch.run_starts.push(self.batch.columns.len() as u32);
            self.last_item = item;
        }
        Ok(())
    }

    #[cold]
    fn check_candidates(&mut self, record: &Record<'a>, field: Field) {
        let meaning = |value: Value| match (value.number(), fold_label(&value.text())) {
            (Some(0.0), _) => "fail".to_owned(),
            (Some(1.0), _) => "pass".to_owned(),
            (number, word) => number.map_or(word, |number| number.to_string()),
        };
        let mut meanings = record.among(slots(field)).filter(|value| value.is_scalar()).map(meaning);
        let first = meanings.next();
        if record.contested & slots(field) != 0 {
            self.note(ReadProblem::Ambiguous(field), || format!("the key `{}` is there twice", field.name()));
        } else if meanings.any(|other| Some(other) != first) {
            let pairs = keys_among(field, record.filled).zip(record.among(slots(field)));
            let shown = pairs.map(|(key, value)| format!("`{key}` is {}", excerpt(value.raw, 30)));
            self.note(ReadProblem::Ambiguous(field), || shown.collect::<Vec<_>>().join(" and "));
        }
    }

    #[inline(always)]
    fn round_and_time(&mut self, record: &Record<'a>) -> RoundAndTime {
        let (round, time) = (record.get(Field::Round), record.get(Field::Timestamp));
        let whole = |number: f64| Some(number as i32).filter(|&round| f64::from(round) == number && round > i32::MIN);
        let mut round_and_time =
            RoundAndTime::new(round.and_then(|round| whole(round.number()?)), time.and_then(|time| self.time(time)));
        for (field, value, read) in [
            (Field::Round, round, round_and_time.round().is_some()),
            (Field::Timestamp, time, round_and_time.time().is_some()),
        ] {
            if let Some(value) = value.filter(|_| !read) {
                self.note_unreadable(field, value);
                round_and_time.in_doubt = true;
            }
        }
        round_and_time
    }

    #[inline(always)]
    fn time(&mut self, value: Value<'a>) -> Option<i64> {
        if !same_bytes(value.raw.as_bytes(), self.last_time.0.as_bytes()) {
            self.last_time = (value.raw, time::parse(&value.text(), self.grammar.settings.date_order));
        }
        self.last_time.1
    }

    fn read_details(&mut self, record: &Record<'a>) {
        for (field, detail) in NUMBERS {
            let Some(value) = record.get(field) else { continue };
            let most = if field == Field::Confidence { 1.0 } else { 1e15 };
            match value.number().filter(|number| (0.0..=most).contains(number)) {
                Some(number) => self.details.push((detail, OptionalField::bits(number))),
                None => self.note_unreadable(field, value),
            }
        }
        for (field, detail) in NAMES {
            self.details.extend(record.get(field).map(|value| (detail, name_hash(&value.text()))));
        }
        for index in 0..self.grammar.settings.by.len() {
            let Some(name) = record.among(slice_slot(index)).next().map(Value::text) else { continue };
            let hash = name_hash(&name);
            self.batch.slice_names.entry(hash).or_insert_with(|| excerpt(name.trim(), 80));
            self.details.push((OptionalField::Slice(index), hash));
        }
        if record.filled & first_slot(Field::Item) == 0 {
            let passed_over = record.among(slots(Field::Item)).skip(1).map(|id| name_hash(id.raw));
            self.details.extend(
                passed_over.reduce(|all, id| all.rotate_left(7) ^ id).map(|ids| (OptionalField::OtherIds, ids)),
            );
        }
        if record.filled & TEXTS != 0 {
            self.details.push((OptionalField::Place, self.place + 1));
        }
    }
}
