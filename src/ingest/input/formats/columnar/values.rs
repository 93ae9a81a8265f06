//! The one converter from Arrow's column types to field values.

use std::{cell::Cell, io, rc::Rc};

use arrow::{
    array::{Array, ArrayAccessor, ArrayRef, AsArray},
    datatypes::{self as types, DataType, Field, TimeUnit},
    util::display::{ArrayFormatter, FormatOptions},
};
use serde_json::{Map, Value};

use crate::ingest::{chunk::ChunkArena, input::errors::check_expansion, value::FieldValue};

/// The key and the value of the metadata that marks a VARIANT column.
pub const VARIANT_EXTENSION: (&str, &str) = ("ARROW:extension:name", "arrow.parquet.variant");

/// What each value inside a list or a struct is charged beside its text, for the memory that holds it.
const NESTED_VALUE_BYTES: usize = 32;

pub fn is_variant(column: &Field) -> bool {
    column.metadata().get(VARIANT_EXTENSION.0).is_some_and(|name| name == VARIANT_EXTENSION.1)
}

/// Reads the values of one column.
pub trait ColumnReader<'a> {
    fn value(&self, row: usize) -> FieldValue<'a>;

    /// Writes the values from row `start` on to every `stride`th place of `block`, with no dynamic call for each.
    fn fill(&self, start: usize, block: &mut [FieldValue<'a>], stride: usize) {
        for (row, place) in (start..).zip(block.iter_mut().step_by(stride)) {
            *place = self.value(row);
        }
    }
}

impl<'a, F: Fn(usize) -> FieldValue<'a>> ColumnReader<'a> for F {
    #[inline(always)]
    fn value(&self, row: usize) -> FieldValue<'a> {
        self(row)
    }
}

pub type BoxedReader<'a> = Box<dyn ColumnReader<'a> + 'a>;

/// Makes the readers of one chunk's columns.
#[derive(Clone)]
pub struct Converter<'a> {
    arena: &'a ChunkArena,
    chunk_size: usize,
    /// The bytes of the lists and structs that have been built. A list of dictionary keys can multiply a long text.
    built: Rc<Cell<usize>>,
}

impl<'a> Converter<'a> {
    pub fn new(arena: &'a ChunkArena, chunk_size: usize) -> Self {
        Self { arena, chunk_size, built: Rc::default() }
    }

    /// Fails if the values so far are past the limit, in which case some of them were cut short.
    pub fn check_expansion(&self) -> io::Result<()> {
        check_expansion(self.chunk_size as u64, self.built.get() as u64)
    }

    /// `None` if the column's type cannot be read.
    pub fn column(&self, array: &'a ArrayRef) -> Option<BoxedReader<'a>> {
        let arena = self.arena;
        macro_rules! primitive {
            ($kind:ident, $convert:expr) => {
                each(array.as_primitive::<types::$kind>(), $convert)
            };
        }
        let integer = |number: i64| FieldValue::Integer(number);
        let binary = move |bytes| binary_as_text(bytes, arena);
        Some(match array.data_type() {
            DataType::Null => Box::new(|_| FieldValue::Null),
            DataType::Boolean => each(array.as_boolean(), FieldValue::Flag),
            DataType::Int8 => primitive!(Int8Type, move |number| integer(number.into())),
            DataType::Int16 => primitive!(Int16Type, move |number| integer(number.into())),
            DataType::Int32 => primitive!(Int32Type, move |number| integer(number.into())),
            DataType::Int64 => primitive!(Int64Type, integer),
            DataType::UInt8 => primitive!(UInt8Type, move |number| integer(number.into())),
            DataType::UInt16 => primitive!(UInt16Type, move |number| integer(number.into())),
            DataType::UInt32 => primitive!(UInt32Type, move |number| integer(number.into())),
            DataType::UInt64 => primitive!(UInt64Type, FieldValue::Unsigned),
            DataType::Float16 => primitive!(Float16Type, |number| as_typed(number.to_f32())),
            DataType::Float32 => primitive!(Float32Type, as_typed),
            DataType::Float64 => primitive!(Float64Type, FieldValue::float),
            DataType::Utf8 => each(array.as_string::<i32>(), FieldValue::Text),
            DataType::LargeUtf8 => each(array.as_string::<i64>(), FieldValue::Text),
            DataType::Utf8View => each(array.as_string_view(), FieldValue::Text),
            DataType::Binary => each(array.as_binary::<i32>(), binary),
            DataType::LargeBinary => each(array.as_binary::<i64>(), binary),
            DataType::BinaryView => each(array.as_binary_view(), binary),
            DataType::FixedSizeBinary(_) => each(array.as_fixed_size_binary(), binary),
            DataType::Timestamp(TimeUnit::Second, _) => {
                primitive!(TimestampSecondType, |seconds: i64| FieldValue::Instant(seconds.saturating_mul(1_000_000)))
            }
            DataType::Timestamp(TimeUnit::Millisecond, _) => {
                primitive!(TimestampMillisecondType, |millis: i64| FieldValue::Instant(millis.saturating_mul(1000)))
            }
            DataType::Timestamp(TimeUnit::Microsecond, _) => primitive!(TimestampMicrosecondType, FieldValue::Instant),
            DataType::Timestamp(TimeUnit::Nanosecond, _) => {
                primitive!(TimestampNanosecondType, |nanos: i64| FieldValue::Instant(nanos / 1000))
            }
            // As digits, the id 7.00 is the id 7.
            DataType::Decimal32(..) | DataType::Decimal64(..) | DataType::Decimal128(..) | DataType::Decimal256(..) => {
                self.formatted(array, FieldValue::Digits)?
            }
            DataType::Dictionary(..) => self.dictionary(array)?,
            DataType::Struct(_) => self.structs(array)?,
            DataType::List(_) => {
                let lists = array.as_list::<i32>();
                let offsets = lists.value_offsets();
                self.lists(array, None, lists.values(), |row| offsets[row] as usize..offsets[row + 1] as usize)?
            }
            DataType::LargeList(_) => {
                let lists = array.as_list::<i64>();
                let offsets = lists.value_offsets();
                self.lists(array, None, lists.values(), |row| offsets[row] as usize..offsets[row + 1] as usize)?
            }
            &DataType::FixedSizeList(_, length) => {
                let (values, length) = (array.as_fixed_size_list().values(), length as usize);
                self.lists(array, None, values, move |row| row * length..(row + 1) * length)?
            }
            DataType::Map(..) => {
                let maps = array.as_map();
                let offsets = maps.value_offsets();
                let span = |row: usize| offsets[row] as usize..offsets[row + 1] as usize;
                self.lists(array, Some(maps.keys()), maps.values(), span)?
            }
            DataType::Union(..) | DataType::Interval(_) | DataType::ListView(_) | DataType::LargeListView(_) => {
                return None;
            }
            _ => self.formatted(array, FieldValue::Text)?,
        })
    }

    /// Reads text that holds an object or a list as that, as in a CSV. Parquet's JSON type is such text.
    pub fn parsing_json(&self, texts: BoxedReader<'a>) -> BoxedReader<'a> {
        let arena = self.arena;
        Box::new(move |row| match texts.value(row) {
            FieldValue::Text(text) if let Some(container) = arena.container_in(text.trim()) => container,
            other => other,
        })
    }

    /// Dates, times of day and other rare types are read as the text that Arrow prints for them.
    fn formatted(&self, array: &'a ArrayRef, wrap: fn(&'a str) -> FieldValue<'a>) -> Option<BoxedReader<'a>> {
        let (formatter, arena) = (ArrayFormatter::try_new(array, &FormatOptions::new()).ok()?, self.arena);
        Some(Box::new(move |row| match formatter.value(row).try_to_string() {
            Ok(text) if !text.is_empty() => wrap(arena.text(&text)),
            _ => FieldValue::Null,
        }))
    }

    /// Each entry of a dictionary is converted once, unless there are more entries than rows.
    fn dictionary(&self, array: &'a ArrayRef) -> Option<BoxedReader<'a>> {
        let dictionary = array.as_any_dictionary();
        let (entries, count) = (self.column(dictionary.values())?, dictionary.values().len());
        if count == 0 {
            return Some(Box::new(|_| FieldValue::Null));
        }
        let (keys, nulls) = (dictionary.normalized_keys(), array.nulls());
        let key = move |row: usize| nulls.is_none_or(|nulls| nulls.is_valid(row)).then(|| keys[row]);
        if count > array.len() {
            return Some(Box::new(move |row| key(row).map_or(FieldValue::Null, |key| entries.value(key))));
        }
        let converted: Vec<_> = (0..count).map(|key| entries.value(key)).collect();
        Some(Box::new(move |row| key(row).map_or(FieldValue::Null, |key| converted[key])))
    }

    fn structs(&self, array: &'a ArrayRef) -> Option<BoxedReader<'a>> {
        let (structs, this) = (array.as_struct(), self.clone());
        let members = structs.fields().iter().zip(structs.columns()).filter(|(field, _)| !is_variant(field));
        let members: Vec<_> = members.filter_map(|(field, array)| Some((field.name(), self.column(array)?))).collect();
        Some(Box::new(move |row| {
            if array.is_null(row) {
                return FieldValue::Null;
            }
            let object = members.iter().map_while(|(name, member)| Some(((*name).clone(), this.nested(member, row)?)));
            this.arena.tree(object.collect::<Map<_, _>>().into())
        }))
    }

    /// Lists, or maps if they have `keys`. `span` gives the positions of a row's elements.
    fn lists(
        &self,
        array: &'a ArrayRef,
        keys: Option<&'a ArrayRef>,
        elements: &'a ArrayRef,
        span: impl Fn(usize) -> std::ops::Range<usize> + 'a,
    ) -> Option<BoxedReader<'a>> {
        let keys = if let Some(keys) = keys { Some(self.column(keys)?) } else { None };
        let (elements, this) = (self.column(elements)?, self.clone());
        Some(Box::new(move |row| {
            if array.is_null(row) {
                return FieldValue::Null;
            }
            let values = span(row).map_while(|position| this.nested(&elements, position));
            this.arena.tree(match &keys {
                Some(keys) => span(row).map(|position| keys.value(position).text().into_owned()).zip(values).collect(),
                None => values.collect(),
            })
        }))
    }

    /// A value inside a list or a struct, or `None` once the limit has been passed.
    fn nested(&self, reader: &BoxedReader<'a>, position: usize) -> Option<Value> {
        let value = reader.value(position);
        self.built.set(self.built.get() + NESTED_VALUE_BYTES + value.size());
        self.check_expansion().ok().map(|()| value.to_tree())
    }
}

/// Reads a column whose values convert one by one.
fn each<'a, A>(array: A, convert: impl Fn(A::Item) -> FieldValue<'a> + 'a) -> BoxedReader<'a>
where
    A: ArrayAccessor + 'a,
{
    if array.null_count() == 0 {
        return Box::new(move |row| convert(array.value(row)));
    }
    Box::new(move |row| if array.is_null(row) { FieldValue::Null } else { convert(array.value(row)) })
}

/// The names of a `ClassLabel` column, in which -1 means that there is no label.
pub fn class_labels<'a>(numbers: BoxedReader<'a>, names: &'a [String]) -> BoxedReader<'a> {
    Box::new(move |row| match numbers.value(row) {
        FieldValue::Integer(..0) => FieldValue::Null,
        FieldValue::Integer(class) if let Some(name) = names.get(class as usize) => FieldValue::Text(name),
        other => other,
    })
}

/// The number that was typed: 0.1, and not the 0.10000000149 that a 32-bit float holds for it.
fn as_typed<'a>(number: f32) -> FieldValue<'a> {
    let is_exact = (number * 4.0).fract() == 0.0;
    FieldValue::float(if is_exact { number.into() } else { number.to_string().parse().unwrap_or(f64::NAN) })
}

/// Bytes as the text that they hold, else as a UUID if they are as long as one, else in hexadecimal.
fn binary_as_text<'a>(bytes: &'a [u8], arena: &'a ChunkArena) -> FieldValue<'a> {
    if let Some(text) = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')) {
        return FieldValue::Text(text);
    }
    let dash = |index| if bytes.len() == 16 && matches!(index, 4 | 6 | 8 | 10) { "-" } else { "" };
    let digits: String = bytes.iter().enumerate().map(|(index, byte)| format!("{}{byte:02x}", dash(index))).collect();
    FieldValue::Text(arena.text(&digits))
}
