//! Writes a record as rows: one for each rating that it holds.

use super::{
    batch::Batch,
    chunk::{ChunkArena, RecordPlace},
    columns::{OptionalField, RoundAndTime},
    extract::Extractor,
    kind_cache::{KindCache, RatingOfRecord, names_swapped_place, order},
    layout::{first_slot, keys_among, slice_slot, slots, slots_of_all},
    names::RowKindId,
    notes::{ReadProblem, excerpt},
    record::SlotRecord,
    row_kind::RowKind,
    rules::ReadRules,
    spelling::{Spellings, WrittenRating},
    split::Split,
    text_store::{self, TEXT_FIELDS},
    time,
    value::{FieldValue, name_hash},
};
use crate::{
    report::Role,
    settings::{Field, Sampling, fold_label},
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

/// The slots of a row that has no optional field.
const REQUIRED_OR_IN_KIND: u64 = first_slot(Field::Item)
    | slots_of_all(&[Field::Reviewer, Field::Label, Field::Score, Field::Scores, Field::Dimension])
    | slots_of_all(&[Field::RubricVersion, Field::Round, Field::Timestamp, Field::Source, Field::Status])
    | slots_of_all(&[Field::Model, Field::Order]);

pub struct RowWriter<'a> {
    pub batch: Batch,
    /// Where the record being written is.
    pub place: RecordPlace,
    rules: &'a ReadRules<'a>,
    arena: &'a ChunkArena,
    kinds: KindCache<'a>,
    /// For the evals and for the gold.
    extractors: [Option<Extractor<'a>>; 2],
    /// The rows' text can be read from the input again, so only its offset is kept.
    is_verbatim: bool,
    /// Neighbouring rows mostly share their item, time and text, so the last of each is kept for comparing.
    last_item: Vec<FieldValue<'a>>,
    last_time: (FieldValue<'a>, Option<i64>),
    last_texts: ([Option<FieldValue<'a>>; 3], u64),
    optional_fields: Vec<(OptionalField, u64)>,
}

impl<'a> RowWriter<'a> {
    pub fn new(rules: &'a ReadRules<'a>, arena: &'a ChunkArena, is_wide: bool, is_verbatim: bool) -> Self {
        Self {
            batch: Batch::default(),
            place: RecordPlace::on_line(0),
            rules,
            arena,
            kinds: KindCache::new(rules, is_wide),
            extractors: rules.patterns.each_ref().map(|pattern| pattern.as_ref().map(Extractor::new)),
            is_verbatim,
            last_item: Vec::new(),
            last_time: (FieldValue::Null, None),
            last_texts: ([None; 3], 0),
            optional_fields: Vec::new(),
        }
    }

    pub fn note(&mut self, problem: ReadProblem, example: impl FnOnce() -> String) {
        self.batch.notes.add(problem, self.place.line, example);
    }

    fn note_unreadable(&mut self, field: Field, value: FieldValue) {
        self.note(ReadProblem::Unreadable(field), || excerpt(&value.as_written(), 40));
    }

    pub fn write(&mut self, record: &mut SlotRecord<'a>, role: Role) {
        if !self.is_last_item(record) && !self.begin_item(record) {
            return;
        }
        self.optional_fields.clear();
        if record.slots.filled & !REQUIRED_OR_IN_KIND != 0 {
            self.read_optional_fields(record);
            // Only people are served by a draw, so a reviewer's key of that name means something else.
            let draw = record.get(Field::Draw).filter(|_| role == Role::Gold);
            self.optional_fields.extend(draw.map(|name| (OptionalField::Draw, name_hash(&name.text()))));
            let sampling = record.get(Field::Sampling).filter(|_| role == Role::Gold);
            if let Some(unknown) = sampling.filter(|value| Sampling::parse(&value.text()).is_none()) {
                self.note_unreadable(Field::Sampling, unknown);
            }
        }
        if let Some(name) = record.layout.split.and_then(|extra| record.extra(extra)) {
            self.optional_fields.extend(Split::named(&name.text()).map(|side| (OptionalField::Split, side as u64)));
        }
        if role == Role::Items {
            let row_kind = RowKind { role, has_content: record.has(Field::Content), ..RowKind::default() };
            let row_kind = self.batch.vocabulary.intern(row_kind);
            return self.push(row_kind, RoundAndTime::new(None, None), None);
        }
        for field in [Field::Label, Field::Score, Field::Source] {
            let filled = record.slots.filled & slots(field);
            let has_several_keys = filled & filled.wrapping_sub(1) != 0;
            if has_several_keys || record.slots.contested & filled != 0 {
                self.check_candidates(record, field);
            }
        }
        if let Some(value) = record.get(Field::Order).filter(|value| order(*value).is_none()) {
            self.note_unreadable(Field::Order, value);
        }
        let when = self.round_and_time(record);
        let rows_before = self.batch.columns.len();
        if record.has(Field::Scores) || !record.layout.score_columns.is_empty() {
            self.write_scores(record, role, when);
        }
        if let Some(field) = record.layout.votes {
            self.write_votes(record, role, when, field);
        }
        let rating = &self.own_rating(record, role);
        if !rating.is_empty() || self.batch.columns.len() == rows_before {
            self.write_rating(RatingOfRecord { record, role, dimension: None, rating }, when);
        }
    }

    /// Writes a row for each dimension, from an object of scores or from a column for each.
    fn write_scores(&mut self, record: &mut SlotRecord<'a>, role: Role, when: RoundAndTime) {
        let mut scores = Vec::new();
        match record.get(Field::Scores) {
            Some(object) if object.is_object() => object.children(|dimension, value| scores.push((dimension, value))),
            Some(other) => self.note_unreadable(Field::Scores, other),
            None => {}
        }
        for column in &record.layout.score_columns {
            let Some(cell) = record.slots.extras[column.extra] else { continue };
            scores.push((Some(FieldValue::Text(&column.name)), cell.value));
            record.ever_named |= first_slot(Field::Scores);
        }
        for (dimension, value) in scores {
            let rating = &self.rating_in(value, role);
            self.write_rating(RatingOfRecord { record, role, dimension, rating }, when);
        }
    }

    /// Writes a row for each vote in a list, or in an object whose keys name the voters.
    fn write_votes(&mut self, record: &mut SlotRecord<'a>, role: Role, when: RoundAndTime, field: Field) {
        let Some(list) = record.get(field).filter(|list| list.is_container()) else { return };
        record.remove(slots(field));
        // Votes under one name would replace each other, and each unnamed gold row is a person of its own.
        if role == Role::Gold {
            record.remove(slots(Field::Reviewer));
        }
        list.children(|voter, vote| {
            if let Some(voter) = voter {
                record.set(Field::Reviewer, voter);
            }
            let rating = &self.rating_in(vote, role);
            self.write_rating(RatingOfRecord { record, role, dimension: None, rating }, when);
        });
    }

    /// The rating in the record's label and score. A list or an object counts only if nothing plainer stands beside it.
    #[inline(always)]
    fn own_rating(&mut self, record: &SlotRecord<'a>, role: Role) -> WrittenRating<'a> {
        // A lone number is by far the commonest case, and is read in place.
        let filled = record.slots.filled & (slots(Field::Score) | slots(Field::Label));
        if filled.is_power_of_two()
            && let Some(score) = record.among(filled).next().and_then(|only| only.number())
        {
            return WrittenRating::of_score(score);
        }
        match (record.get(Field::Score), record.get(Field::Label)) {
            (None, None) => WrittenRating::default(),
            (Some(only), None) | (None, Some(only)) => self.rating_in(only, role),
            (Some(plain), Some(container)) | (Some(container), Some(plain)) if container.is_container() => {
                self.rating_in(plain, role)
            }
            (Some(score), Some(label)) => self.rating_in(score, role).under(self.rating_in(label, role)),
        }
    }

    #[inline(always)]
    fn rating_in(&mut self, value: FieldValue<'a>, role: Role) -> WrittenRating<'a> {
        let spellings = Spellings { declared: &self.rules.declared_words, arena: self.arena };
        let value = match (&mut self.extractors[usize::from(role == Role::Gold)], value) {
            (Some(extractor), FieldValue::Text(_) | FieldValue::EscapedText(_)) if value.number().is_none() => {
                match extractor.rating_in(self.arena.keep(value.text())) {
                    Some(rating) => FieldValue::Text(rating),
                    // Gold that the `fields.extract` pattern does not match is read as it is, since people write just
                    // the label.
                    None if role == Role::Gold => value,
                    None => FieldValue::Null,
                }
            }
            _ => value,
        };
        spellings.read(value)
    }

    #[inline(always)]
    fn write_rating(&mut self, rating: RatingOfRecord<'_, 'a>, when: RoundAndTime) {
        let row_kind = self.kinds.kind_of(&rating, &mut self.batch.vocabulary);
        let mut score = rating.rating.score;
        // Places may be numbered 1 and 2. A number beside a word is something else, such as a margin.
        if names_swapped_place(rating.record, self.rules) && rating.rating.word.is_none() {
            score = score.map(|place| if place == 1.0 || place == 2.0 { 3.0 - place } else { place });
        }
        self.push(row_kind, when, score);
    }

    #[inline(always)]
    fn push(&mut self, row_kind: RowKindId, when: RoundAndTime, score: Option<f64>) {
        self.batch.columns.push(row_kind, when, score);
        for &(field, value) in &self.optional_fields {
            self.batch.columns.add_optional(field, value);
        }
    }

    /// The values that the record's id is made from.
    fn item_values(record: &SlotRecord<'a>) -> impl Iterator<Item = FieldValue<'a>> {
        let parts = record.layout.item_parts.iter().map(|part| record.extra(part.extra));
        [record.get(Field::Item)].into_iter().chain(parts).map(|value| value.unwrap_or(FieldValue::Null))
    }

    #[inline(always)]
    fn is_last_item(&self, record: &SlotRecord<'a>) -> bool {
        match (&self.last_item[..], record.layout.item_parts.len()) {
            ([last], 0) => record.among(slots(Field::Item)).next().is_some_and(|item| item.is_same(last)),
            (last, parts) => {
                last.len() == parts + 1 && Self::item_values(record).zip(last).all(|(value, last)| value.is_same(last))
            }
        }
    }

    /// Starts a run of rows about the record's item. If it has none, notes why and returns false.
    fn begin_item(&mut self, record: &mut SlotRecord<'a>) -> bool {
        match record.item_id() {
            Ok(id) => {
                self.batch.run_items.push(&id);
                self.batch.run_starts.push(self.batch.columns.len() as u32);
                self.last_item.clear();
                self.last_item.extend(Self::item_values(record));
                true
            }
            Err(cause) => {
                self.batch.junk_lines += u64::from(record.slots.filled == 0);
                self.note(ReadProblem::Malformed, || cause);
                false
            }
        }
    }

    /// Notes a record in which two keys for the field disagree.
    #[cold]
    fn check_candidates(&mut self, record: &SlotRecord<'a>, field: Field) {
        let meaning = |value: &FieldValue| match (value.number(), fold_label(&value.text())) {
            (Some(0.0), _) => "fail".to_owned(),
            (Some(1.0), _) => "pass".to_owned(),
            (number, word) => number.map_or(word, |number| number.to_string()),
        };
        let mut meanings = record.among(slots(field)).filter(|value| !value.is_container()).map(meaning);
        let first = meanings.next();
        if record.slots.contested & slots(field) != 0 {
            self.note(ReadProblem::Ambiguous(field), || format!("the key `{}` is there twice", field.name()));
        } else if meanings.any(|other| Some(other) != first) {
            let pairs = keys_among(field, record.slots.filled).zip(record.among(slots(field)));
            let shown = pairs.map(|(key, value)| format!("`{key}` is {}", excerpt(&value.as_written(), 30)));
            self.note(ReadProblem::Ambiguous(field), || shown.collect::<Vec<_>>().join(" and "));
        }
    }

    #[inline(always)]
    fn round_and_time(&mut self, record: &SlotRecord<'a>) -> RoundAndTime {
        let whole = |number: f64| Some(number as i32).filter(|&round| f64::from(round) == number && round > i32::MIN);
        let (mut round, mut time, mut in_doubt) = (None, None, false);
        if let Some(value) = record.among(slots(Field::Round)).next() {
            round = value.number().and_then(whole);
            if round.is_none() {
                self.note_unreadable(Field::Round, *value);
                in_doubt = true;
            }
        }
        if let Some(value) = record.among(slots(Field::Timestamp)).next() {
            time = self.time(value);
            if time.is_none() {
                self.note_unreadable(Field::Timestamp, *value);
                in_doubt = true;
            }
        }
        let mut when = RoundAndTime::new(round, time);
        when.in_doubt = in_doubt;
        when
    }

    #[inline(always)]
    fn time(&mut self, value: &FieldValue<'a>) -> Option<i64> {
        if let FieldValue::Instant(micros) = *value {
            return time::is_plausible(micros).then_some(micros);
        }
        if !value.is_same(&self.last_time.0) {
            self.last_time = (*value, time::parse(&value.text(), self.rules.settings.date_order));
        }
        self.last_time.1
    }

    fn read_optional_fields(&mut self, record: &SlotRecord<'a>) {
        for (field, optional) in NUMBERS {
            let Some(value) = record.get(field) else { continue };
            let (most, number) = match field {
                Field::Confidence => (1.0, value.number().or_else(|| share_of_percentage(value))),
                _ => (1e15, value.number()),
            };
            match number.filter(|number| (0.0..=most).contains(number)) {
                Some(number) => self.optional_fields.push((optional, OptionalField::bits(number))),
                None => self.note_unreadable(field, value),
            }
        }
        for (field, optional) in NAMES {
            self.optional_fields.extend(record.get(field).map(|value| (optional, name_hash(&value.text()))));
        }
        for index in 0..self.rules.settings.by.len() {
            let Some(name) = record.among(slice_slot(index)).next().map(|value| value.text()) else { continue };
            let hash = name_hash(&name);
            self.batch.slice_names.entry(hash).or_insert_with(|| excerpt(name.trim(), 80));
            self.optional_fields.push((OptionalField::Slice(index), hash));
        }
        if record.slots.filled & first_slot(Field::Item) == 0 {
            let passed_over = record.among(slots(Field::Item)).skip(1).map(|id| name_hash(&id.as_written()));
            let combined = passed_over.reduce(|all, id| all.rotate_left(7) ^ id);
            self.optional_fields.extend(combined.map(|ids| (OptionalField::OtherIds, ids)));
        }
        if record.slots.filled & slots_of_all(&TEXT_FIELDS) != 0 {
            let offset = if self.is_verbatim { self.place.offset } else { self.store_texts(record) };
            self.optional_fields.push((OptionalField::Place, offset + 1));
        }
    }

    /// Copies the record's text into the batch, unless the row before had the same. Returns where it starts.
    fn store_texts(&mut self, record: &SlotRecord<'a>) -> u64 {
        let [content, evidence, content_hash] = TEXT_FIELDS.map(|field| record.get(field));
        let joined = record.joined_content().map(|joined| FieldValue::Text(self.arena.text(&joined)));
        let texts = [joined.or(content), evidence, content_hash];
        if texts != self.last_texts.0 {
            self.last_texts = (texts, self.batch.texts.len() as u64);
            text_store::encode(texts, &mut self.batch.texts);
        }
        self.last_texts.1
    }
}

/// 0.7 for `70%`.
fn share_of_percentage(value: FieldValue) -> Option<f64> {
    Some(FieldValue::Text(value.text().trim().strip_suffix('%')?).number()? / 100.0)
}
