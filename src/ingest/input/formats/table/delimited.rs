//! CSV and TSV.

use std::{
    io,
    sync::{Arc, LazyLock},
};

use regex::bytes::Regex;

use super::{
    cell::{CellKind, CellReader},
    header::{self, Header},
    splitter::{RowSplitter, end_of_whole_rows, line_breaks},
    summary::{self, CaptionColumns},
};
use crate::{
    ingest::{
        bytewise::same_bytes,
        chunk::{Chunk, ChunkArena, Chunks, RawRecord, RecordPlace, RecordSink},
        input::{
            bytes::InputBytes,
            errors::{not_utf8, on_line},
            formats::blocks::{BlockReader, TextBlock},
            request::ReadRequest,
        },
        notes::ReadProblem,
        value::FieldValue,
    },
    settings::Settings,
};

/// The delimiter, if the text looks like a table.
pub fn delimiter(head: &[u8], settings: &Settings) -> Option<u8> {
    header::find(head, settings).map(|header| header.delimiter)
}

/// What all the chunks of one table share.
struct TableColumns {
    delimiter: u8,
    /// The header's cells as they are written. Files that were joined end to end repeat them.
    titles: Vec<String>,
    names: Vec<String>,
    kinds: Vec<CellKind>,
    captions: CaptionColumns,
}

pub fn open(bytes: InputBytes, request: ReadRequest) -> io::Result<Chunks> {
    let header = header::find(bytes.head(), request.settings).unwrap_or_default();
    let mut blocks = BlockReader::new(bytes);
    let mut next_block = move || blocks.next_block(|text| end_of_whole_rows(text, header.delimiter));
    let (mut rows_above, mut lines_above) = (header.rows_above, 0);
    let (columns, first_block, start) = loop {
        let Some(block) = next_block()? else { return Ok(Box::new(std::iter::empty())) };
        let arena = ChunkArena::default();
        let mut splitter = RowSplitter::new(as_text(block.bytes(), lines_above)?, header.delimiter, &arena);
        splitter.lines = lines_above;
        let columns = read_header(&mut splitter, &mut rows_above, header, request.settings)?;
        let start = splitter.position;
        lines_above = splitter.lines;
        if let Some(columns) = columns {
            break (Arc::new(columns), block, start);
        }
    };

    let mut decimal_commas = header.delimiter == b';';
    let later_blocks = std::iter::from_fn(move || next_block().transpose()).map(|block| Ok((block?, 0, 0)));
    let all_blocks = std::iter::once(Ok((first_block, start, lines_above))).chain(later_blocks);
    Ok(Box::new(all_blocks.map(move |block: io::Result<_>| {
        let (block, start, lines_above) = block?;
        let chunk = TableChunk { columns: columns.clone(), block, start, lines_above, decimal_commas };
        decimal_commas = decimal_commas || chunk.shows_decimal_commas();
        Ok(Box::new(chunk) as _)
    })))
}

/// Passes over `rows_above` rows, and reads the next as the header. `None` if the text ends first.
fn read_header(
    splitter: &mut RowSplitter,
    rows_above: &mut usize,
    header: Header,
    settings: &Settings,
) -> io::Result<Option<TableColumns>> {
    let mut cells = Vec::new();
    while let Some(line) = splitter.next_row(&mut cells)? {
        if cells == [""] {
            continue;
        }
        if *rows_above > 0 {
            *rows_above -= 1;
            continue;
        }
        let titles: Vec<String> = cells.iter().map(|cell| cell.trim_start_matches('\u{feff}').into()).collect();
        let row_names = header.has_row_names.then(String::new);
        let all_titles: Vec<_> = row_names.into_iter().chain(titles.iter().cloned()).collect();
        let names = header::names(&all_titles, settings).map_err(|error| on_line(line, error))?;
        let kinds = names.iter().map(|name| CellKind::of(name, settings)).collect();
        let captions = CaptionColumns::new(&names, settings);
        return Ok(Some(TableColumns { delimiter: header.delimiter, titles, names, kinds, captions }));
    }
    Ok(None)
}

fn as_text(bytes: &[u8], lines_above: u64) -> io::Result<&str> {
    let fault = |valid: usize| not_utf8(lines_above + line_breaks(&bytes[..valid]) + 1);
    simdutf8::compat::from_utf8(bytes).map_err(|cause| fault(cause.valid_up_to()))
}

struct TableChunk {
    columns: Arc<TableColumns>,
    block: TextBlock,
    /// The bytes and the lines that come before the rows. Only the block with the header has any.
    start: usize,
    lines_above: u64,
    /// The table has shown, before this chunk, that its commas are decimal.
    decimal_commas: bool,
}

impl TableChunk {
    /// Whether a number in this chunk has a decimal comma. The chunks after it depend on that, so it is found out as
    /// the chunk is cut, and only a chunk with a comma between two digits is parsed for it.
    fn shows_decimal_commas(&self) -> bool {
        struct Discard;

        impl<'a> RecordSink<'a> for Discard {
            fn record(&mut self, _: RecordPlace, _: RawRecord<'_, 'a>) -> io::Result<()> {
                Ok(())
            }
        }

        static QUOTED: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r#"(?-u)"\s*-?\d+,\d+\s*""#).expect("it is valid"));
        static BARE: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"(?-u),\d").expect("it is valid"));
        let pattern = if self.columns.delimiter == b',' { &QUOTED } else { &BARE };
        let arena = ChunkArena::default();
        let mut reader = CellReader { arena: &arena, decimal_commas: false };
        pattern.is_match(self.block.bytes()) && self.read(&mut reader, &mut Discard).is_ok() && reader.decimal_commas
    }

    fn read<'a>(&'a self, reader: &mut CellReader<'a>, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let TableColumns { delimiter, names, kinds, .. } = &*self.columns;
        let text = as_text(&self.block.bytes()[self.start..], self.lines_above)?;
        let mut splitter = RowSplitter::new(text, *delimiter, reader.arena);
        splitter.lines = self.lines_above;
        let is_read = sink.header(names);
        let read_columns: Vec<_> = kinds.iter().copied().enumerate().filter(|&(column, _)| is_read[column]).collect();
        let (mut cells, mut values) = (Vec::new(), vec![FieldValue::Null; names.len()]);
        while let Some(line) = splitter.next_row(&mut cells)? {
            let is_empty = |cell: &&str| FieldValue::Text(cell).is_blank();
            if cells.iter().all(is_empty) || self.is_header(&cells) {
                sink.blank();
                continue;
            }
            if self.columns.captions.is_summary(&cells) {
                sink.passed_over(line, summary::KIND);
                continue;
            }
            if cells.len() != names.len() {
                let is_cut_off = cells.len() < names.len() && splitter.ended_within_row;
                if is_cut_off || !cells.iter().skip(names.len()).all(is_empty) {
                    let why = || format!("it has {} cells, and the header has {}", cells.len(), names.len());
                    sink.malformed(line, ReadProblem::Malformed, &why);
                    continue;
                }
                cells.resize(names.len(), "");
            }
            for &(column, kind) in &read_columns {
                values[column] = reader.value(cells[column], kind).map_err(|error| on_line(line, *error))?;
            }
            sink.record(RecordPlace::on_line(line), RawRecord::Cells { names, values: &values })?;
        }
        Ok(splitter.lines)
    }

    #[inline(always)]
    fn is_header(&self, cells: &[&str]) -> bool {
        let is_title = |(cell, title): (&&str, &String)| {
            same_bytes(cell.strip_prefix('\u{feff}').unwrap_or(cell).as_bytes(), title.as_bytes())
        };
        cells.len() == self.columns.titles.len() && cells.iter().zip(&self.columns.titles).all(is_title)
    }
}

impl Chunk for TableChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        self.read(&mut CellReader { arena, decimal_commas: self.decimal_commas }, sink)
    }

    fn size(&self) -> usize {
        self.block.bytes().len()
    }
}
