//! Measures a zipped workbook before calamine opens it, since calamine expands whatever it is given.

use std::io::{self, BufRead, BufReader, Read, Seek};

use calamine::Dimensions;
use quick_xml::events::{BytesStart, Event};
use zip::ZipArchive;

use crate::{
    ingest::input::errors::{check_expansion, damaged},
    limits,
};

pub const WHAT: &str = "workbook";

/// The memory that one cell takes, besides its text.
const CELL_BYTES: u64 = size_of::<calamine::Data>() as u64;

pub enum ZippedFormat {
    /// `is_uncalculated` is set if its writer left the formulas for a spreadsheet to calculate.
    Xlsx { is_uncalculated: bool },
    /// The merged cells of each sheet, which calamine does not give for this format.
    Ods { merged: Vec<Vec<Dimensions>> },
}

/// Whether the start of a zip archive names a member that only a workbook has.
pub fn names_a_part(head: &[u8]) -> bool {
    let parts = ["[Content_Types].xml", "xl/workbook.xml", "xl/worksheets/", "opendocument.spreadsheet"];
    parts.iter().any(|part| memchr::memmem::find(head, part.as_bytes()).is_some())
}

/// Holds the archive, which is `packed` bytes long, to the limit on expansion, and says which format it is in.
pub fn check(file: &mut (impl Read + Seek), packed: u64) -> io::Result<ZippedFormat> {
    let mut zip = ZipArchive::new(file).map_err(|cause| damaged(WHAT, cause))?;
    let mut expanded = 0u64;
    for index in 0..zip.len() {
        let member = zip.by_index(index).map_err(|cause| damaged(WHAT, cause))?;
        let stated = member.size();
        expanded = expanded.saturating_add(stated);
        check_expansion(packed, expanded)?;
        // Reading to the end verifies the checksum, and shows whether the stated size is a lie.
        if io::copy(&mut member.take(stated + 1), &mut io::sink()).map_err(|cause| damaged(WHAT, cause))? > stated {
            return Err(damaged(WHAT, "a part of it is longer than it states"));
        }
    }
    if let Ok(content) = zip.by_name("content.xml") {
        return check_repeats(BufReader::new(content), packed).map(|merged| ZippedFormat::Ods { merged });
    }
    let is_uncalculated = zip.by_name("xl/workbook.xml").is_ok_and(|part| asks_for_calculation(BufReader::new(part)));
    Ok(ZippedFormat::Xlsx { is_uncalculated })
}

fn asks_for_calculation(workbook: impl BufRead) -> bool {
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(workbook), Vec::new());
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer) {
            Ok(Event::Start(tag) | Event::Empty(tag)) if tag.local_name().as_ref() == "calcPr" => {
                let flag = tag.try_get_attribute("fullCalcOnLoad").ok().flatten();
                return flag.is_some_and(|flag| matches!(&*flag.value, "1" | "true"));
            }
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// The size of one OpenDocument sheet so far, with its repeats written out.
#[derive(Default)]
struct SheetExtent {
    /// The rows up to the end of the current one, and the columns up to the end of the current cell.
    rows: u64,
    columns: u64,
    /// How often the current row and the current cell are repeated.
    row_repeats: u64,
    cell_repeats: u64,
    /// The last row and the last column that hold a value.
    filled_rows: u64,
    filled_columns: u64,
    text_bytes: u64,
}

impl SheetExtent {
    fn add_text(&mut self, bytes: u64) {
        let copies = self.row_repeats.saturating_mul(self.cell_repeats);
        self.text_bytes = self.text_bytes.saturating_add(bytes.saturating_mul(copies));
        (self.filled_rows, self.filled_columns) = (self.rows, self.filled_columns.max(self.columns));
    }

    fn memory(&self) -> u64 {
        self.filled_rows.saturating_mul(self.filled_columns).saturating_mul(CELL_BYTES).saturating_add(self.text_bytes)
    }
}

/// An OpenDocument sheet can repeat a row or a cell a million times in one attribute. The empty ones that end every
/// sheet cost nothing, so only those up to the last value are counted. Returns each sheet's merged cells.
fn check_repeats(content: impl BufRead, packed: u64) -> io::Result<Vec<Vec<Dimensions>>> {
    let mut merged: Vec<Vec<Dimensions>> = Vec::new();
    let (mut xml, mut buffer) = (quick_xml::Reader::from_reader(content), Vec::new());
    let (mut earlier_sheets, mut sheet) = (0u64, SheetExtent::default());
    loop {
        buffer.clear();
        match xml.read_event_into(&mut buffer).map_err(|cause| damaged(WHAT, cause))? {
            Event::Eof => return Ok(merged),
            Event::Start(tag) | Event::Empty(tag) => match tag.local_name().as_ref() {
                "table" => {
                    earlier_sheets = earlier_sheets.saturating_add(std::mem::take(&mut sheet).memory());
                    merged.push(Vec::new());
                }
                "table-row" => {
                    (sheet.row_repeats, sheet.columns) = (count_in(&tag, "table:number-rows-repeated"), 0);
                    sheet.rows += sheet.row_repeats;
                }
                "table-cell" | "covered-table-cell" => {
                    sheet.cell_repeats = count_in(&tag, "table:number-columns-repeated");
                    let start = (sheet.rows.saturating_sub(sheet.row_repeats) as u32, sheet.columns as u32);
                    let last = |first: u32, span| first.saturating_add(count_in(&tag, span).saturating_sub(1) as u32);
                    let end =
                        (last(start.0, "table:number-rows-spanned"), last(start.1, "table:number-columns-spanned"));
                    if let Some(of_sheet) = merged.last_mut().filter(|_| end != start) {
                        of_sheet.push(Dimensions { start, end });
                    }
                    sheet.columns += sheet.cell_repeats;
                    let holds_value = |key: &str| key.starts_with("office:") || key == "table:formula";
                    if tag.attributes().flatten().any(|attribute| holds_value(attribute.key.as_ref())) {
                        sheet.add_text(tag.len() as u64);
                    }
                }
                "s" => sheet.add_text(count_in(&tag, "text:c")),
                _ => {}
            },
            Event::Text(text) if !text.trim_ascii().is_empty() => sheet.add_text(text.len() as u64),
            _ => {}
        }
        check_expansion(packed, earlier_sheets.saturating_add(sheet.memory()))?;
    }
}

/// The count in an attribute, which is 1 if it is absent. It is capped, so that sums of counts cannot overflow.
fn count_in(tag: &BytesStart, attribute: &str) -> u64 {
    let count = || tag.try_get_attribute(attribute).ok()??.value.parse::<u64>().ok();
    count().unwrap_or(1).min(limits::EXPANSION_FLOOR)
}
