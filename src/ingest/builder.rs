//! The one row builder. It takes the records of any format, finds the rows in each, and decides whose side they are on.

use std::{io, path::Path};

use super::{
    batch::Batch,
    chunk::{ChunkArena, RawRecord, RecordPlace, RecordSink},
    input::{
        PathValue,
        errors::{check_fault, check_nested_expansion, on_line},
    },
    json::{self, JsonFault},
    layout::{RATER_FIELDS, first_slot, slots, slots_of_all},
    notes::{ReadProblem, excerpt, unreadable_line},
    plan::PlannedInput,
    raters::RaterCells,
    record::SlotRecord,
    row_writer::RowWriter,
    rules::ReadRules,
    value::FieldValue,
};
use crate::{
    error::Error,
    report::Role,
    settings::{Field, RATING_FIELDS, fold},
};

/// What a row counts as against the limit on expansion, on top of the values that it holds.
const ROW_WEIGHT: usize = 256;

/// The fields that describe a review. Where one record holds both sides, the person's rating does not share them.
const REVIEW_FIELDS: [Field; 9] = [
    Field::Reviewer,
    Field::RubricVersion,
    Field::Status,
    Field::IsError,
    Field::Error,
    Field::Evidence,
    Field::Confidence,
    Field::Model,
    Field::Cost,
];

/// What the builder has to know of a chunk, beyond its records.
#[derive(Clone, Copy, Default)]
pub struct ChunkFacts {
    /// The records are lines of a file that can be read again.
    pub is_verbatim: bool,
    /// The input is a wide table with no column of ids.
    pub lacks_ids: bool,
    /// How many records come before the chunk. It is counted only for an input that needs it.
    pub records_before: u64,
    pub size: usize,
}

pub struct RowBuilder<'a> {
    rules: &'a ReadRules<'a>,
    planned: &'a PlannedInput,
    arena: &'a ChunkArena,
    facts: ChunkFacts,
    writer: RowWriter<'a>,
    /// The record as the input's role reads it. For an input that holds both sides, that is as the evals do.
    own: SlotRecord<'a>,
    /// The same record as the gold reads it, in an input that holds both sides.
    gold: SlotRecord<'a>,
    has_fixed_values: bool,
    has_seen_raters: bool,
    /// The position of the next record in its input.
    record_number: u64,
    /// The size that the nested rows so far would have, if each were written out with all that it inherits.
    expanded: usize,
}

impl<'a> RowBuilder<'a> {
    pub fn new(rules: &'a ReadRules<'a>, planned: &'a PlannedInput, arena: &'a ChunkArena, facts: ChunkFacts) -> Self {
        let layouts = if planned.wide { &rules.wide_layouts } else { &rules.layouts };
        let own = SlotRecord::new(layouts.of(planned.role.unwrap_or(Role::Evals)));
        let gold = SlotRecord::new(layouts.of(Role::Gold));
        let has_constants = [&own, &gold].iter().any(|record| !record.layout.mapping.constants.is_empty());
        Self {
            rules,
            planned,
            arena,
            facts,
            writer: RowWriter::new(rules, arena, planned.wide, facts.is_verbatim),
            own,
            gold,
            has_fixed_values: has_constants || !planned.source.path_values.is_empty(),
            has_seen_raters: false,
            record_number: facts.records_before,
            expanded: 0,
        }
    }

    pub fn finish(self) -> Batch {
        let mut batch = self.writer.batch;
        for (role, record) in [(self.planned.role.unwrap_or(Role::Evals), &self.own), (Role::Gold, &self.gold)] {
            batch.slots_seen[role as usize] |= record.ever_named;
            batch.wide_columns.extend(record.raters_seen().map(String::from));
            batch.listed_keys_seen[role as usize].extend(record.listed_keys_seen().map(String::from));
        }
        batch
    }

    /// Writes the row that `self.own` holds. `read_gold` makes `self.gold` hold it too, and is called only if needed.
    #[inline(always)]
    fn write_row(&mut self, read_gold: impl FnOnce(&mut SlotRecord<'a>)) -> io::Result<()> {
        if self.has_fixed_values {
            add_fixed_values(&mut self.own, &self.planned.source.path_values);
        }
        if self.planned.wide && self.planned.role.is_some() {
            return self.write_raters();
        }
        if let Some(role) = self.planned.role {
            self.writer.write(&mut self.own, role);
            return Ok(());
        }
        let holds_both = self.rules.column_for_each_side && !self.own.has(Field::Source);
        if !self.planned.wide && !holds_both && !self.has_human_source() {
            self.writer.write(&mut self.own, Role::Evals);
            return Ok(());
        }
        read_gold(&mut self.gold);
        if self.has_fixed_values {
            add_fixed_values(&mut self.gold, &self.planned.source.path_values);
        }
        if self.planned.wide {
            return self.write_raters();
        }
        if holds_both {
            self.write_both_sides();
        } else {
            self.writer.write(&mut self.gold, Role::Gold);
        }
        Ok(())
    }

    fn has_human_source(&self) -> bool {
        self.own.get(Field::Source).is_some_and(|source| self.rules.provenance.is_human(&source.text()))
    }

    /// Writes a record that has a column for the review and another for the person's rating.
    fn write_both_sides(&mut self) {
        // Each side reads only the rating that is mapped for it, or one could take the other's under a usual key.
        for record in [&mut self.own, &mut self.gold] {
            let mapping = &record.layout.mapping;
            let unmapped = RATING_FIELDS.iter().filter(|&&field| !mapping.maps(field));
            record.remove(unmapped.fold(0, |all, &field| all | slots(field)));
        }
        self.writer.write(&mut self.own, Role::Evals);

        let (gold, settings) = (&mut self.gold, self.rules.settings);
        let has_column = gold.layout.score_columns.iter().any(|column| gold.extra(column.extra).is_some());
        if !has_column && gold.slots.filled & slots_of_all(&RATING_FIELDS) == 0 {
            return;
        }
        let shared = REVIEW_FIELDS.iter().filter(|&&field| !settings.fields.is_set_for_gold(field));
        gold.remove(shared.fold(0, |all, &field| all | slots(field)));
        // Name the rater after the gold column, so that a label repeated beside several reviews of an item counts as
        // one vote.
        if !gold.has(Field::Reviewer) {
            let column = RATING_FIELDS.iter().find_map(|field| gold.layout.mapping.paths.get(field));
            gold.set(Field::Reviewer, FieldValue::Text(column.map_or("gold", String::as_str)));
        }
        self.writer.write(gold, Role::Gold);
    }

    /// Writes a row for each rater's cell of a wide table that is not empty.
    fn write_raters(&mut self) -> io::Result<()> {
        if self.facts.lacks_ids {
            self.make_up_id()?;
        }
        // A review that failed takes nothing from the person's label beside it.
        let settings = self.rules.settings;
        if self.gold.slots.filled & slots_of_all(&[Field::IsError, Field::Error]) != 0 {
            let shared = [Field::IsError, Field::Error].into_iter().filter(|&it| !settings.fields.is_set_for_gold(it));
            shared.for_each(|field| self.gold.remove(slots(field)));
        }
        let cells = RaterCells { declared: &self.rules.declared_words, arena: self.arena };
        let gold = self.planned.role.is_none().then_some((Role::Gold, &mut self.gold));
        for (role, record) in [(self.planned.role.unwrap_or(Role::Evals), &mut self.own)].into_iter().chain(gold) {
            record.ever_named |= RATER_FIELDS.iter().fold(0, |all, &field| all | first_slot(field));
            cells.write(record, role, &mut self.writer);
        }
        Ok(())
    }

    /// Gives a wide table's row its index as an id, or else its number from 0, as pandas would.
    fn make_up_id(&mut self) -> io::Result<()> {
        if self.own.has(Field::Item) {
            // A mapped id may be nested or be a frame's index, and so be none of the first keys.
            if self.own.layout.mapping.maps(Field::Item) {
                return Ok(());
            }
            let error = Error::unreadable("this row has an id, and those above it have none", "Give every row an id.");
            return Err(on_line(self.writer.place.line, error));
        }
        let index = self.own.layout.index_columns.iter().find_map(|&column| self.own.slots.extras[column]);
        let id = index.map_or(FieldValue::Unsigned(self.record_number), |index| index.value);
        if id.is_blank() {
            return Ok(());
        }
        // The file's name keeps apart the rows of several files.
        let name = &self.planned.source.name;
        let is_alone = self.rules.settings.ratings.iter().all(|place| place == Path::new(name));
        let id = if is_alone { id.text() } else { format!("{name}:{}", id.text()).into() };
        let id = FieldValue::Text(self.arena.keep(id));
        self.own.set(Field::Item, id);
        self.gold.set(Field::Item, id);
        Ok(())
    }

    /// Collects a wide table's column names until every rater's has been seen, so that a wrong name can be refused.
    fn note_wide_columns(&mut self, names: impl IntoIterator<Item = String>) {
        let (settings, columns) = (self.rules.settings, &mut self.writer.batch.wide_columns);
        let known = columns.len();
        columns.extend(names);
        columns.extend(self.planned.source.path_values.iter().map(|value| value.name.clone()));
        if columns.len() > known && columns.len() < 10_000 {
            let mut raters = settings.rater_columns();
            self.has_seen_raters = raters.all(|rater| columns.iter().any(|column| fold(column) == fold(rater)));
        }
    }

    /// Reads a record whose rows lie in nested lists.
    fn read_nested(&mut self, record: RawRecord<'_, 'a>) -> io::Result<()> {
        self.own.clear();
        self.gold.clear();
        if let Err(fault) = self.read_level(0, record) {
            return self.refuse(record, fault);
        }
        // A gold row that stands alone, as those of `quis label` do, is read without the lists.
        let is_gold = self.planned.role.map_or_else(|| self.has_human_source(), |role| role == Role::Gold);
        if is_gold && self.own.slots.extras[self.own.layout.lists[0].extra].is_none() {
            return self.read_flat(record);
        }
        self.write_level(0)
    }

    fn read_level(&mut self, depth: usize, record: RawRecord<'_, 'a>) -> Result<(), JsonFault> {
        self.own.read_level(depth, record)?;
        if self.planned.role.is_none() { self.gold.read_level(depth, record) } else { Ok(()) }
    }

    /// Writes the rows under the level that has just been read.
    fn write_level(&mut self, depth: usize) -> io::Result<()> {
        let list = self.own.layout.lists.get(depth);
        let mut elements = Vec::new();
        match list.and_then(|list| self.own.extra(list.extra)) {
            Some(only) if only.is_object() || !only.is_container() => elements.push(only),
            Some(list) => list.children(|_, element| elements.push(element)),
            None => {}
        }
        // What holds an empty list is written too. It has no rating, so it counts as a review that was not given.
        let (Some(list), false) = (list, elements.is_empty()) else {
            if let Some(list) = list.filter(|_| self.own.item_id().is_err() && !self.has_fixed_values) {
                self.writer.note(ReadProblem::Malformed, || format!("it has no rows under `{}`", list.name));
                return Ok(());
            }
            return self.write_nested_row();
        };
        let holder = (self.own.slots.clone(), self.gold.slots.clone());
        for element in elements {
            self.own.slots.clone_from(&holder.0);
            self.gold.slots.clone_from(&holder.1);
            if self.read_level(depth + 1, RawRecord::Object(element)).is_ok() {
                self.write_level(depth + 1)?;
            } else {
                let why =
                    || format!("an element of `{}` is {}, where an object is needed", list.name, element.type_name());
                self.writer.note(ReadProblem::Malformed, why);
            }
        }
        Ok(())
    }

    fn write_nested_row(&mut self) -> io::Result<()> {
        let layout = self.own.layout;
        let listed = layout.item_parts.iter().chain(&layout.score_columns).chain(&layout.content_parts);
        let listed = listed.filter_map(|key| self.own.extra(key.extra));
        self.expanded += self.own.among(!0).copied().chain(listed).map(FieldValue::size).sum::<usize>();
        let rows_before = self.writer.batch.columns.len();
        self.write_row(|_| ())?;
        self.expanded += ROW_WEIGHT * (self.writer.batch.columns.len() - rows_before);
        check_nested_expansion(self.facts.size, self.expanded, self.writer.place.line)
    }

    #[inline(always)]
    fn read_flat(&mut self, record: RawRecord<'_, 'a>) -> io::Result<()> {
        match self.own.read(record) {
            // The record has just been read once, so reading it as gold cannot fail.
            Ok(()) => self.write_row(|gold| gold.read(record).unwrap_or_default()),
            Err(fault) => self.refuse(record, fault),
        }
    }

    /// Counts a record that is not an object as malformed. One that is past a limit stops the reading.
    #[cold]
    fn refuse(&mut self, record: RawRecord<'_, 'a>, fault: JsonFault) -> io::Result<()> {
        let line = self.writer.place.line;
        check_fault(fault, record, self.writer.place)?;
        let text = if let RawRecord::Json(text) = record { text.trim() } else { "" };
        let why = || match json::parse(text) {
            Ok(value) => format!("it is {}, where a JSON object with the row's fields is needed", value.type_name()),
            Err(_) if text.contains("}\r{") => "its rows end in a bare carriage return; save it with LF or CRLF".into(),
            Err(_) => format!("it is not a JSON object: {}", excerpt(text, 80)),
        };
        self.malformed(line, unreadable_line(text.as_bytes()), &why);
        Ok(())
    }
}

impl<'a> RecordSink<'a> for RowBuilder<'a> {
    fn header(&mut self, names: &'a [String]) -> Vec<bool> {
        let mut is_read = vec![false; names.len()];
        self.own.set_columns(names, &mut is_read);
        if self.planned.role.is_none() {
            self.gold.set_columns(names, &mut is_read);
        }
        if self.planned.wide {
            self.note_wide_columns(names.iter().cloned());
            self.has_seen_raters = true;
        }
        is_read
    }

    fn record(&mut self, place: RecordPlace, record: RawRecord<'_, 'a>) -> io::Result<()> {
        self.writer.place = place;
        if self.planned.wide && !self.has_seen_raters {
            let mut names = Vec::new();
            record.members(|name, _| names.push(name.text().into_owned())).unwrap_or_default();
            self.note_wide_columns(names);
        }
        if self.own.layout.levels.is_empty() {
            self.read_flat(record)?;
        } else {
            self.read_nested(record)?;
        }
        self.record_number += 1;
        Ok(())
    }

    fn malformed(&mut self, line: u64, problem: ReadProblem, why: &dyn Fn() -> String) {
        self.writer.batch.junk_lines += 1;
        self.writer.batch.notes.add(problem, line, why);
    }

    fn passed_over(&mut self, line: u64, kind: &str) {
        self.writer.batch.notes.pass_over(kind, line);
    }

    fn blank(&mut self) {
        self.writer.batch.junk_lines += 1;
    }
}

/// Gives the record what its file's path says, and then the constants for the fields that it still lacks.
fn add_fixed_values<'a>(record: &mut SlotRecord<'a>, path_values: &'a [PathValue]) {
    let layout = record.layout;
    for PathValue { name, field, value } in path_values {
        let value = value.as_deref().map_or(FieldValue::Null, FieldValue::Text);
        if let Some(key_use) = layout.flat.find(name) {
            record.add_column(key_use, name, value);
        }
        // A pattern's field replaces the row's own, but a path never overrules a row that says who made it.
        if let Some(field) = field.filter(|&field| field != Field::Source || !record.has(field)) {
            record.set(field, value);
        }
    }
    for (&field, value) in &layout.mapping.constants {
        if !record.has(field) {
            record.set(field, FieldValue::Text(value));
        }
    }
}
