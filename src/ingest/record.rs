//! One line, with its values sorted into slots.

use super::{
    json::{Fault, Kind, Scanner, Value},
    layout::{Key, Layout, slots},
};
use crate::settings::Field;

/// The line last read. It is reused from line to line.
pub struct Record<'a> {
    layout: &'a Layout,
    values: [Value<'a>; 64],
    /// The slots that hold something other than null or blank text.
    pub filled: u64,
    /// The slots that two keys gave different values, such as `Label` and `label`.
    pub contested: u64,
    /// The slots whose key any line so far has had, even as null.
    pub ever_named: u64,
    /// The keys of the line before, as written. A logger repeats them, so comparing beats looking up.
    expected: Vec<(&'a str, Option<&'a Key>)>,
}

impl<'a> Record<'a> {
    pub fn new(layout: &'a Layout) -> Self {
        Self { layout, values: [Value::NULL; 64], filled: 0, contested: 0, ever_named: 0, expected: Vec::new() }
    }

    pub fn read(&mut self, line: &'a str) -> Result<(), Fault> {
        (self.filled, self.contested) = (0, 0);
        let mut scanner = Scanner::new(line);
        scanner.expect(b'{')?;
        if scanner.eat(b'}') {
            return scanner.expect_end();
        }
        for position in 0.. {
            let key = match self.expected.get(position) {
                Some(&(written, key)) if scanner.eat_literal(written) => key,
                _ => self.unexpected_key(&mut scanner, position)?,
            };
            let value = scanner.value(1)?;
            if let Some(key) = key {
                self.store(key, value);
            }
            if !scanner.eat(b',') {
                break;
            }
        }
        scanner.expect(b'}')?;
        scanner.expect_end()
    }

    #[cold]
    fn unexpected_key(&mut self, scanner: &mut Scanner<'a>, position: usize) -> Result<Option<&'a Key>, Fault> {
        let (name, written) = scanner.key()?;
        let key = self.layout.root.find(&name.text());
        match self.expected.get_mut(position) {
            Some(expected) => *expected = (written, key),
            None => self.expected.push((written, key)),
        }
        Ok(key)
    }

    #[inline(always)]
    fn store(&mut self, key: &Key, value: Value<'a>) {
        self.ever_named |= key.slots;
        if key.slots.is_power_of_two() && key.slots & self.filled == 0 && value.is_scalar() && !value.is_blank() {
            self.values[key.slots.trailing_zeros() as usize % 64] = value;
            self.filled |= key.slots;
        } else {
            self.store_unusual(key, value);
        }
    }

    #[inline(never)]
    fn store_unusual(&mut self, key: &Key, value: Value<'a>) {
        if value.is_blank() {
            return;
        }
        for slot in each_slot(key.slots) {
            let before = std::mem::replace(&mut self.values[slot], value);
            self.contested |= u64::from(self.filled & (1 << slot) != 0 && before != value) << slot;
        }
        self.filled |= key.slots;
        if matches!(value.kind, Kind::Object | Kind::Array) && !key.inner.is_empty() {
            let mut position = 0;
            value.children(|name, child| {
                let name = name.map_or_else(|| position.to_string().into(), Value::text);
                position += 1;
                if let Some(inner) = key.find(&name) {
                    self.store(inner, child);
                }
            });
        }
    }

    /// The values in the filled ones of `slots`, in order.
    #[inline(always)]
    pub fn among(&self, slots: u64) -> impl Iterator<Item = Value<'a>> {
        each_slot(self.filled & slots).map(|slot| self.values[slot % 64])
    }

    /// The value of the field's first filled candidate.
    #[inline(always)]
    pub fn get(&self, field: Field) -> Option<Value<'a>> {
        self.among(slots(field)).next()
    }

    #[inline(always)]
    pub fn has(&self, field: Field) -> bool {
        self.filled & slots(field) != 0
    }

    /// Where the field was looked for, for a message.
    pub fn sought(&self, field: Field) -> String {
        self.layout.mapped.get(&field).cloned().unwrap_or_else(|| field.candidates().join(", "))
    }
}

#[inline(always)]
fn each_slot(mut slots: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let slot = (slots != 0).then(|| slots.trailing_zeros() as usize)?;
        slots &= slots - 1;
        Some(slot)
    })
}
