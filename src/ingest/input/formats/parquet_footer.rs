//! Measures how deep a Parquet file's schema is nested, before the `parquet` crate recurses through it.
//!
//! The footer is a `FileMetaData` in Thrift's compact protocol. Its field 2 lists the schema's nodes depth first, and
//! field 5 of each node is its number of children.

use std::io::{self, Read, Seek, SeekFrom};

use crate::{error::Error, ingest::input::errors::damaged, limits};

pub const WHAT: &str = "Parquet file";

const SCHEMA_FIELD: i64 = 2;
const CHILDREN_FIELD: i64 = 5;

/// Thrift's codes for its types.
const TRUE: u8 = 1;
const FALSE: u8 = 2;
const BYTE: u8 = 3;
const I16: u8 = 4;
const I32: u8 = 5;
const I64: u8 = 6;
const DOUBLE: u8 = 7;
const BINARY: u8 = 8;
const LIST: u8 = 9;
const SET: u8 = 10;
const STRUCT: u8 = 12;

pub fn check_schema_depth(file: &mut (impl Read + Seek)) -> io::Result<()> {
    let no_footer = |_| damaged(WHAT, "it has no footer");
    let (mut tail, mut footer) = ([0; 8], Vec::new());
    file.seek(SeekFrom::End(-8)).and_then(|_| file.read_exact(&mut tail)).map_err(no_footer)?;
    let [length @ .., b'P', b'A', b'R', b'1'] = tail else { return Err(damaged(WHAT, "it has no footer")) };
    let length = u32::from_le_bytes(length);
    file.seek(SeekFrom::End(-8 - i64::from(length))).map_err(no_footer)?;
    file.take(length.into()).read_to_end(&mut footer)?;
    match Thrift(&footer).schema_depth() {
        None => Err(damaged(WHAT, "its footer cannot be read")),
        Some(..=limits::SCHEMA_NESTING) => Ok(()),
        Some(_) => {
            let message = format!("its schema is nested deeper than the limit of {} levels", limits::SCHEMA_NESTING);
            Err(Error::limit(message, "Leave the deep column out.").into())
        }
    }
}

/// The bytes that have yet to be read. Each method returns `None` if they are not valid.
struct Thrift<'a>(&'a [u8]);

impl Thrift<'_> {
    fn schema_depth(&mut self) -> Option<usize> {
        let mut deepest = 0;
        self.fields(|this, id, kind| {
            if id != SCHEMA_FIELD {
                return this.skip(kind, 0);
            }
            // For each group above the next node, how many of its children have yet to come.
            let mut open_groups: Vec<i64> = Vec::new();
            let (nodes, _) = (kind == LIST).then(|| this.list_header())??;
            for _ in 0..nodes {
                let children = this.children_of_node()?;
                if let Some(siblings) = open_groups.last_mut() {
                    *siblings -= 1;
                }
                open_groups.push(children);
                deepest = deepest.max(open_groups.len());
                while open_groups.pop_if(|children| *children <= 0).is_some() {}
            }
            Some(())
        })?;
        Some(deepest)
    }

    fn children_of_node(&mut self) -> Option<i64> {
        let mut children = 0;
        self.fields(|this, id, kind| match (id, kind) {
            // The crate keeps the low 32 bits of the count, so the same must be done here.
            (CHILDREN_FIELD, I32) => this.integer().map(|count| children = i64::from(count as i32)),
            (CHILDREN_FIELD, _) => None,
            _ => this.skip(kind, 0),
        })?;
        Some(children)
    }

    /// Calls `read` with the id and the type of each field of a struct. It has to take the field's value.
    fn fields(&mut self, mut read: impl FnMut(&mut Self, i64, u8) -> Option<()>) -> Option<()> {
        let mut id = 0i64;
        while let header = self.byte()?
            && header & 0xf != 0
        {
            id = if header >> 4 == 0 { i64::from(self.integer()? as i16) } else { id + i64::from(header >> 4) };
            read(self, id, header & 0xf)?;
        }
        Some(())
    }

    fn skip(&mut self, kind: u8, depth: usize) -> Option<()> {
        match kind {
            _ if depth > limits::SCHEMA_NESTING => None,
            // A field's header holds its truth value.
            TRUE | FALSE => Some(()),
            BYTE => self.advance(1),
            I16 | I32 | I64 => self.varint().map(drop),
            DOUBLE => self.advance(8),
            BINARY => self.varint().and_then(|length| self.advance(length)),
            LIST | SET => {
                let (count, element) = self.list_header()?;
                let element = if matches!(element, TRUE | FALSE) { BYTE } else { element };
                (0..count).try_for_each(|_| self.skip(element, depth + 1))
            }
            STRUCT => self.fields(|this, _, kind| this.skip(kind, depth + 1)),
            _ => None,
        }
    }

    /// The number of a list's elements, and their type.
    fn list_header(&mut self) -> Option<(u64, u8)> {
        let header = self.byte()?;
        let count = if header >> 4 == 0xf { self.varint()? } else { u64::from(header >> 4) };
        Some((count, header & 0xf))
    }

    fn integer(&mut self) -> Option<i64> {
        self.varint().map(|zigzag| (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64))
    }

    fn varint(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = self.byte()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    fn byte(&mut self) -> Option<u8> {
        self.0.split_off_first().copied()
    }

    fn advance(&mut self, count: u64) -> Option<()> {
        self.0.split_off(..usize::try_from(count).ok()?).map(drop)
    }
}
