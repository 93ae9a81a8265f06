//! Excel and OpenDocument workbooks. One sheet is read, as a table whose cells have types.

mod archive;
mod sheet;

use std::{io, ops::Range, sync::Arc};

use calamine::{Data, ExcelDateTime};
use jiff::{civil::DateTime, tz::TimeZone};

use self::sheet::{SheetRow, UNCALCULATED, Workbook};
pub use self::{archive::names_a_part, sheet::XLS_MAGIC};
use super::table::{
    cell::{CellKind, CellReader},
    header,
    summary::{self, CaptionColumns},
};
use crate::{
    error::Error,
    ingest::{
        chunk::{Chunk, ChunkArena, Chunks, RawRecord, RecordPlace, RecordSink},
        input::{bytes::InputBytes, column_names, errors::on_line, request::ReadRequest},
        value::FieldValue,
    },
    settings::{Settings, fold},
    words,
};

const CHUNK_ROWS: usize = 4096;

/// A spreadsheet keeps 15 digits of a number, so a longer id has lost its end.
const LONGEST_EXACT_NUMBER: f64 = 1e15;

pub fn open(bytes: InputBytes, request: ReadRequest) -> io::Result<Chunks> {
    let mut workbook = Workbook::open(bytes.into_file()?)?;
    let (name, mut rows) = choose_sheet(&mut workbook, request)?;
    let header_row = find_header(&rows, request.settings);
    let Some(titles) = rows.get(header_row) else { return Ok(Box::new(std::iter::empty())) };
    let names = header::names(&texts(titles), request.settings).map_err(|error| on_line(titles.line, error))?;
    let kinds = names.iter().map(|name| CellKind::of(name, request.settings)).collect();
    let is_used = names.iter().map(|name| column_names::is_used(name, request.settings)).collect();
    let captions = CaptionColumns::new(&names, request.settings);
    workbook.fill_merged_cells(&name, &mut rows[header_row + 1..])?;
    let end = rows.len();
    let sheet = Arc::new(SheetTable { rows, header_row, names, kinds, is_used, captions });
    // A sheet with only a header still has a chunk, which gives the names of its columns.
    let starts = (header_row..end).step_by(CHUNK_ROWS);
    Ok(Box::new(starts.map(move |start| {
        Ok(Box::new(SheetChunk { sheet: sheet.clone(), rows: start..end.min(start + CHUNK_ROWS) }) as _)
    })))
}

/// The name and the rows of the sheet that is named, or else of the only visible sheet that has any, or that has ratings.
fn choose_sheet(workbook: &mut Workbook, request: ReadRequest) -> io::Result<(String, Vec<SheetRow>)> {
    let fix = "Name the sheet with --sheet, or after the path, as in labels.xlsx#Gold.";
    if let Some(wanted) = request.sheet {
        let names = workbook.sheet_names();
        let Some(name) = names.iter().find(|name| fold(name) == fold(wanted)) else {
            let message = format!("there is no sheet `{wanted}`. Its sheets are: {}", words::list_of(20, &names));
            return Err(Error::usage(message, fix).into());
        };
        return Ok((name.clone(), workbook.rows(name)?));
    }
    let mut sheets = Vec::new();
    for name in workbook.visible_sheet_names() {
        let rows = workbook.rows(&name)?;
        sheets.extend((!rows.is_empty()).then_some((name, rows)));
    }
    let has_ratings = |(_, rows): &(String, Vec<SheetRow>)| {
        let titles = texts(&rows[find_header(rows, request.settings)]);
        titles.iter().any(|title| column_names::holds_rating(title, request.settings))
    };
    if sheets.iter().any(has_ratings) {
        sheets.retain(has_ratings);
    }
    if sheets.len() > 1 {
        let names = words::list_of(20, sheets.iter().map(|(name, _)| name));
        return Err(Error::usage(format!("it has several sheets that may hold the ratings: {names}"), fix).into());
    }
    Ok(sheets.pop().unwrap_or_default())
}

fn texts(row: &SheetRow) -> Vec<String> {
    row.cells.iter().map(Data::to_string).collect()
}

fn find_header(rows: &[SheetRow], settings: &Settings) -> usize {
    let first_rows = &rows[..rows.len().min(header::ROWS_SEARCHED)];
    let width = first_rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
    let folded = |row| {
        let mut cells: Vec<_> = texts(row).iter().map(|text| fold(text)).collect();
        cells.resize(width, String::new());
        cells
    };
    let reading = (b',', first_rows.iter().map(folded).collect());
    header::choose(&[reading], settings).unwrap_or_default().rows_above
}

struct SheetTable {
    rows: Vec<SheetRow>,
    header_row: usize,
    names: Vec<String>,
    kinds: Vec<CellKind>,
    /// Whether the settings or the usual keys give each column a meaning.
    is_used: Vec<bool>,
    captions: CaptionColumns,
}

struct SheetChunk {
    sheet: Arc<SheetTable>,
    rows: Range<usize>,
}

impl Chunk for SheetChunk {
    fn records<'a>(&'a self, arena: &'a ChunkArena, sink: &mut dyn RecordSink<'a>) -> io::Result<u64> {
        let SheetTable { rows, header_row, names, kinds, is_used, captions } = &*self.sheet;
        let is_read = sink.header(names);
        let mut reader = CellReader { arena, decimal_commas: false };
        let mut values = vec![FieldValue::Null; names.len()];
        for row in rows[self.rows.clone()].iter().filter(|row| row.cells != rows[*header_row].cells) {
            let words: Vec<_> = row.cells.iter().map(as_word_or_figure).collect();
            if captions.is_summary(&words) {
                sink.passed_over(row.line, summary::KIND);
                continue;
            }
            values.fill(FieldValue::Null);
            // Cells to the right of the header are notes in the margin.
            for (column, cell) in row.cells.iter().enumerate().take(names.len()).filter(|(column, _)| is_read[*column])
            {
                if *cell == UNCALCULATED && is_used[column] {
                    let message = format!("`{}` is a formula that has never been calculated", names[column]);
                    let fix = "Open the workbook in a spreadsheet, recalculate it and save it, or write the values.";
                    return Err(on_line(row.line, Error::unreadable(message, fix)));
                }
                values[column] =
                    cell_value(cell, kinds[column], &mut reader).map_err(|error| on_line(row.line, *error))?;
            }
            if row.cells.iter().take(names.len()).any(|cell| *cell != Data::Empty) {
                sink.record(RecordPlace::on_line(row.line), RawRecord::Cells { names, values: &values })?;
            }
        }
        // The lines are the sheet's own row numbers.
        Ok(0)
    }

    fn size(&self) -> usize {
        self.rows.len() * self.sheet.names.len() * size_of::<Data>()
    }
}

/// A cell's text. Any other value is a figure, and which one does not matter.
fn as_word_or_figure(cell: &Data) -> &str {
    match cell {
        Data::String(text) => text,
        Data::Empty => "",
        _ => "0",
    }
}

fn cell_value<'a>(cell: &'a Data, kind: CellKind, reader: &mut CellReader<'a>) -> Result<FieldValue<'a>, Box<Error>> {
    Ok(match *cell {
        Data::String(ref text) | Data::DateTimeIso(ref text) | Data::DurationIso(ref text) => {
            reader.value(text, kind)?
        }
        Data::Int(number) => FieldValue::Integer(number),
        // This is how a spreadsheet shows such a number, and how an id that was rounded is known.
        Data::Float(number) if number.abs() >= LONGEST_EXACT_NUMBER => {
            FieldValue::Text(reader.arena.text(&format!("{number:.14E}").replace('E', "E+")))
        }
        Data::Float(number) if number.fract() == 0.0 => FieldValue::Integer(number as i64),
        Data::Float(number) => FieldValue::float(number),
        Data::Bool(flag) => FieldValue::Flag(flag),
        Data::DateTime(time) => instant(time).unwrap_or(FieldValue::float(time.as_f64())),
        Data::Error(_) | Data::Empty => FieldValue::Null,
    })
}

/// A workbook's times have no zone, and are taken as UTC.
fn instant(time: ExcelDateTime) -> Option<FieldValue<'static>> {
    const LAST_DAY: f64 = 2_958_465.0;
    let is_date = time.is_datetime() && (1.0..LAST_DAY).contains(&time.as_f64());
    let (year, month, day, hour, minute, second, milli) = is_date.then(|| time.to_ymd_hms_milli())?;
    let nanos = i32::from(milli) * 1_000_000;
    let civil =
        DateTime::new(year as i16, month as i8, day as i8, hour as i8, minute as i8, second as i8, nanos).ok()?;
    Some(FieldValue::Instant(TimeZone::UTC.to_timestamp(civil).ok()?.as_microsecond()))
}
