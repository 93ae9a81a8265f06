//! One record, with its values sorted into the slots of its layout.

use std::borrow::Cow;

use super::{
    chunk::RawRecord,
    json::{JsonFault, JsonScanner},
    layout::{KeyUse, Layout, ListedKey, first_slot, slots},
    notes::excerpt,
    value::{BadId, FieldValue},
};
use crate::settings::{Asked, Field};

/// Stands between the parts of a compound id.
const ID_JOINER: char = '/';

/// The value of a key that the settings list, and the key as the record spells it.
#[derive(Clone, Copy)]
pub struct ExtraValue<'a> {
    pub key: FieldValue<'a>,
    pub value: FieldValue<'a>,
}

/// What a record holds. A row that is nested in a list starts from a copy of what holds it.
#[derive(Clone)]
pub struct SlotValues<'a> {
    values: [FieldValue<'a>; 64],
    /// The slots that hold something other than null or blank text.
    pub filled: u64,
    /// The slots that two keys gave different values, such as `Label` and `label`.
    pub contested: u64,
    /// `None` where the record lacks the key.
    pub extras: Vec<Option<ExtraValue<'a>>>,
}

/// A key of the line before. A logger repeats its keys, so comparing them is quicker than looking them up.
#[derive(Clone, Copy)]
struct ExpectedKey<'a> {
    /// All that was written from the end of the value before, up to and including the colon.
    written: &'a str,
    name: FieldValue<'a>,
    key_use: Option<&'a KeyUse>,
}

/// The record that was read last. It is reused from one record to the next.
pub struct SlotRecord<'a> {
    pub layout: &'a Layout,
    pub slots: SlotValues<'a>,
    /// The slots whose key any record so far has had, even as null.
    pub ever_named: u64,
    /// The same for each extra.
    extras_ever_named: Vec<bool>,
    expected: Vec<ExpectedKey<'a>>,
    /// A table's columns that are read, by their position.
    columns: Vec<(usize, &'a KeyUse)>,
}

impl<'a> SlotRecord<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        let extras = vec![None; layout.extra_count];
        let slots = SlotValues { values: [FieldValue::Null; 64], filled: 0, contested: 0, extras };
        let extras_ever_named = vec![false; layout.extra_count];
        Self { layout, slots, ever_named: 0, extras_ever_named, expected: Vec::new(), columns: Vec::new() }
    }

    /// Looks up a table's columns once, and marks in `is_read` those that matter.
    pub fn set_columns(&mut self, names: &[String], is_read: &mut [bool]) {
        let flat = &self.layout.flat;
        self.columns = names.iter().enumerate().filter_map(|(index, name)| Some((index, flat.find(name)?))).collect();
        for (name, is_read) in names.iter().zip(is_read) {
            *is_read |= self.layout.levels.first().unwrap_or(flat).find(name).or(flat.find(name)).is_some();
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        (self.slots.filled, self.slots.contested) = (0, 0);
        self.slots.extras.fill(None);
    }

    /// Reads a record that is a row itself.
    #[inline(always)]
    pub fn read(&mut self, record: RawRecord<'_, 'a>) -> Result<(), JsonFault> {
        self.clear();
        match record {
            RawRecord::Json(line) => self.read_line(line),
            RawRecord::Cells { names, values } => {
                self.read_cells(names, values);
                Ok(())
            }
            RawRecord::Object(_) => self.read_members(&self.layout.flat, record),
        }
    }

    /// Reads one level of nested rows over what is already held. A field that the level has replaces the inherited one.
    pub fn read_level(&mut self, depth: usize, record: RawRecord<'_, 'a>) -> Result<(), JsonFault> {
        let mut inherited = std::mem::take(&mut self.slots.filled);
        self.read_members(&self.layout.levels[depth], record)?;
        // The item's keys keep their ranks across levels, so that a review's own `id` does not hide its sample's `item`.
        for &field in Field::ALL.iter().filter(|&&field| field != Field::Item && self.has(field)) {
            inherited &= !slots(field);
        }
        self.slots.filled |= inherited;
        Ok(())
    }

    fn read_members(&mut self, keys: &KeyUse, record: RawRecord<'_, 'a>) -> Result<(), JsonFault> {
        record.members(|name, value| {
            if let Some(key_use) = keys.find(&name.text()) {
                self.store(key_use, &name, value);
            }
        })
    }

    fn read_cells(&mut self, names: &'a [String], values: &[FieldValue<'a>]) {
        for position in 0..self.columns.len() {
            let (index, key_use) = self.columns[position];
            // A column that is empty throughout counts as never named, as a key that no line has does.
            if !matches!(values[index], FieldValue::Null) || !key_use.extras.is_empty() {
                self.store_made(key_use, &FieldValue::Text(&names[index]), || values[index]);
            }
        }
    }

    fn read_line(&mut self, line: &'a str) -> Result<(), JsonFault> {
        let mut scanner = JsonScanner::new(line);
        let mut expected = std::mem::take(&mut self.expected);
        let outcome = self.read_keys(&mut scanner, &mut expected);
        self.expected = expected;
        outcome
    }

    #[inline(always)]
    fn read_keys(
        &mut self,
        scanner: &mut JsonScanner<'a>,
        expected: &mut Vec<ExpectedKey<'a>>,
    ) -> Result<(), JsonFault> {
        let mut position = 0;
        loop {
            while let Some(key) = expected.get(position)
                && scanner.eat_literal(key.written)
            {
                scanner.skip_space();
                if let Some(text) = scanner.plain_text() {
                    self.store_under(key, || FieldValue::Text(text));
                } else if let Some(digits) = scanner.plain_digits() {
                    self.store_under(key, || FieldValue::Digits(digits));
                } else {
                    let value = scanner.value(1)?;
                    self.store_under(key, || value);
                }
                position += 1;
            }
            if position > 0 && scanner.eat(b'}') {
                return scanner.expect_end();
            }
            let mut ahead = scanner.clone();
            let Some((name, written)) = ahead.next_key(position == 0)? else { return ahead.expect_end() };
            let key = ExpectedKey { written, name, key_use: self.layout.flat.find(&name.text()) };
            match expected.get_mut(position) {
                Some(outdated) => *outdated = key,
                None => expected.push(key),
            }
        }
    }

    #[inline(always)]
    fn store_under(&mut self, key: &ExpectedKey<'a>, value: impl Fn() -> FieldValue<'a>) {
        if let Some(key_use) = key.key_use {
            self.store_made(key_use, &key.name, value);
        }
    }

    #[inline(always)]
    fn store(&mut self, key_use: &KeyUse, name: &FieldValue<'a>, value: FieldValue<'a>) {
        self.store_made(key_use, name, || value);
    }

    /// Each branch makes the value where it is needed, since copying one that was just made stalls the processor.
    #[inline(always)]
    fn store_made(&mut self, key_use: &KeyUse, name: &FieldValue<'a>, value: impl Fn() -> FieldValue<'a>) {
        self.ever_named |= key_use.slots;
        let has_one_free_slot = key_use.slots.is_power_of_two() && key_use.slots & self.slots.filled == 0;
        if has_one_free_slot && key_use.extras.is_empty() && !value().is_container() && !value().is_blank() {
            self.slots.values[key_use.slots.trailing_zeros() as usize % 64] = value();
            self.slots.filled |= key_use.slots;
        } else {
            self.store_unusual(key_use, *name, value());
        }
    }

    #[inline(never)]
    fn store_unusual(&mut self, key_use: &KeyUse, name: FieldValue<'a>, value: FieldValue<'a>) {
        for &extra in &key_use.extras {
            self.slots.extras[extra] = Some(ExtraValue { key: name, value });
            self.extras_ever_named[extra] = true;
        }
        if value.is_blank() {
            return;
        }
        for slot in each_slot(key_use.slots) {
            let before = std::mem::replace(&mut self.slots.values[slot], value);
            if self.slots.filled & (1 << slot) != 0 && before != value {
                self.slots.contested |= 1 << slot;
            }
        }
        self.slots.filled |= key_use.slots;
        if !key_use.inner.is_empty() {
            let mut position = 0;
            value.children(|name, child| {
                let name = name.unwrap_or(FieldValue::Integer(position));
                position += 1;
                if let Some(inner) = key_use.find(&name.text()) {
                    self.store(inner, &name, child);
                }
            });
        }
    }

    /// Gives the record a column that it lacks, as a partition's folder does.
    pub fn add_column(&mut self, key_use: &KeyUse, name: &'a str, value: FieldValue<'a>) {
        let has_extra = key_use.extras.iter().any(|&extra| self.slots.extras[extra].is_some());
        if self.slots.filled & key_use.slots == 0 && !has_extra {
            self.store(key_use, &FieldValue::Text(name), value);
        }
    }

    /// Gives a field a value, in place of any that it has.
    pub fn set(&mut self, field: Field, value: FieldValue<'a>) {
        self.remove(slots(field));
        self.slots.values[first_slot(field).trailing_zeros() as usize] = value;
        self.slots.filled |= first_slot(field);
        self.ever_named |= first_slot(field);
    }

    pub fn remove(&mut self, slots: u64) {
        self.slots.filled &= !slots;
        self.slots.contested &= !slots;
    }

    /// The values in the filled ones of `slots`, in order.
    #[inline(always)]
    pub fn among(&self, slots: u64) -> impl Iterator<Item = &FieldValue<'a>> {
        each_slot(self.slots.filled & slots).map(|slot| &self.slots.values[slot % 64])
    }

    /// The value of the field's first filled candidate.
    #[inline(always)]
    pub fn get(&self, field: Field) -> Option<FieldValue<'a>> {
        self.among(slots(field)).next().copied()
    }

    #[inline(always)]
    pub fn has(&self, field: Field) -> bool {
        self.slots.filled & slots(field) != 0
    }

    /// The value of a listed key, unless it is absent or blank.
    #[inline]
    pub fn extra(&self, extra: usize) -> Option<FieldValue<'a>> {
        self.slots.extras[extra].map(|extra| extra.value).filter(|value| !value.is_blank())
    }

    /// What was declared when the person was asked, if this is a gold row that came from quis.
    #[inline(always)]
    pub fn asked(&self) -> Option<Asked> {
        let [format, digest] = self.layout.own_keys?.map(|extra| self.extra(extra));
        digest.map(|digest| Asked::parse(&digest.text())).or(format.map(|_| Asked::default()))
    }

    /// With a list in `fields.content`, the parts that the record has, as one JSON object.
    pub fn joined_content(&self) -> Option<String> {
        let member = |part: &ListedKey| {
            let json = match self.extra(part.extra)? {
                // A parsed tree would round long numbers, and a person has to see them as they were logged.
                FieldValue::Json(written) | FieldValue::Digits(written) => written.into(),
                value => value.to_tree().to_string(),
            };
            Some(format!("{}:{json}", serde_json::Value::from(part.name.as_str())))
        };
        let members: Vec<_> = self.layout.content_parts.iter().filter_map(member).collect();
        (!members.is_empty()).then(|| format!("{{{}}}", members.join(",")))
    }

    /// The paths of the score columns and of the parts of the id that any record so far has had.
    pub fn listed_keys_seen(&self) -> impl Iterator<Item = &str> {
        let listed = self.layout.item_parts.iter().chain(&self.layout.score_columns);
        listed.filter(|key| self.extras_ever_named[key.extra]).map(|key| key.path.as_str())
    }

    /// The raters' columns that any record so far has had.
    pub fn raters_seen(&self) -> impl Iterator<Item = &str> {
        let seen = self.layout.raters.iter().filter(|rater| self.extras_ever_named[rater.rating]);
        seen.map(|rater| rater.name.as_str())
    }

    /// The id of the record's item, or why it has none.
    pub fn item_id(&self) -> Result<Cow<'a, str>, String> {
        let parts = &self.layout.item_parts;
        // A row that `quis label` wrote has the joined id under `item`, and none of the other parts.
        let is_joined = || {
            let mut others = parts.iter().filter(|part| part.name != Field::Item.name());
            self.has(Field::Item) && others.all(|part| self.extra(part.extra).is_none())
        };
        if parts.is_empty() || is_joined() {
            let missing = || format!("it has no item (looked under {})", self.layout.sought(Field::Item));
            return as_id(self.get(Field::Item).ok_or_else(missing)?);
        }
        let mut joined = String::new();
        for part in parts {
            let missing = || format!("it has no `{}`, which is part of its item's id", part.name);
            let text = as_id(self.extra(part.extra).ok_or_else(missing)?)?;
            // Without the escapes, `a/b` with `c` would be the same id as `a` with `b/c`.
            if text.contains([ID_JOINER, '\\']) {
                joined.push_str(&text.replace('\\', "\\\\").replace(ID_JOINER, "\\/"));
            } else {
                joined.push_str(&text);
            }
            joined.push(ID_JOINER);
        }
        joined.pop();
        Ok(joined.into())
    }
}

fn as_id(value: FieldValue<'_>) -> Result<Cow<'_, str>, String> {
    value.id().map_err(|fault| match fault {
        BadId::NotScalar => "its item is a list or an object, not an id".to_owned(),
        BadId::LostDigits => {
            format!("its item, {}, was rounded as a number; save ids as text", excerpt(&value.as_written(), 40))
        }
    })
}

#[inline(always)]
fn each_slot(mut slots: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (slots != 0).then(|| slots.trailing_zeros() as usize)?;
        slots &= slots - 1;
        Some(slot)
    })
}
