//! CSV and TSV, as spreadsheets and data frames save them.

mod cell;
mod framing;
mod header;

use std::io::{self, Read};

use csv::ByteRecord;

use self::{cell::Cells, framing::Framing};
use crate::{
    ingest::input::{bytes::Bytes, damaged, not_utf8, on_line, records::Records},
    settings::Settings,
};

/// The delimiter, if the text looks like a table.
pub fn delimiter(head: &[u8], settings: &Settings) -> Option<u8> {
    header::find(head, settings).map(|header| header.delimiter)
}

fn parser<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    csv::ReaderBuilder::new().delimiter(delimiter).has_headers(false).flexible(true).from_reader(text)
}

pub fn read(bytes: &mut Bytes, records: &mut Records) -> io::Result<()> {
    let header = header::find(bytes.head(), records.settings).unwrap_or_default();
    let mut rows =
        Rows { parser: parser(Framing::new(bytes, header.delimiter), header.delimiter), row: ByteRecord::new() };
    let mut line = 0;
    for _ in 0..=header.rows_above {
        let Some(next) = rows.advance()? else { return Ok(()) };
        line = next;
    }
    let titles: Vec<String> = rows.cells(line)?.into_iter().map(String::from).collect();
    let names = header::names(&titles, records.settings).map_err(|error| on_line(line, error))?;
    records.columns(names.iter().map(String::as_str))?;

    let mut cells = Cells::new(&names, header.delimiter, records.settings);
    let mut record = Vec::new();
    while let Some(line) = rows.advance()? {
        let row = rows.cells(line)?;
        // Files that were joined end to end repeat their header.
        if row.iter().all(|cell| cell.trim().is_empty()) || row == titles {
            continue;
        }
        let too_many = row.iter().skip(names.len()).any(|cell| !cell.trim().is_empty());
        let cut_off = row.len() < names.len() && rows.parser.get_ref().ended_within_row();
        if too_many || cut_off {
            records.malformed(line)?;
        } else {
            cells.write_object(&row, &mut record).map_err(|error| on_line(line, error))?;
            records.push(line, &record)?;
        }
    }
    Ok(())
}

struct Rows<R> {
    parser: csv::Reader<Framing<R>>,
    row: ByteRecord,
}

impl<R: Read> Rows<R> {
    /// Moves to the next row, and returns the line that it starts on.
    fn advance(&mut self) -> io::Result<Option<u64>> {
        match self.parser.read_byte_record(&mut self.row).map_err(csv::Error::into_kind) {
            Ok(found) => Ok(found.then(|| self.parser.get_mut().next_start())),
            Err(csv::ErrorKind::Io(cause)) => Err(cause),
            Err(cause) => Err(damaged("table", format!("{cause:?}"))),
        }
    }

    fn cells(&self, line: u64) -> io::Result<Vec<&str>> {
        let text = |cell| str::from_utf8(cell).map(|cell| cell.trim_start_matches('\u{feff}'));
        self.row.iter().map(text).collect::<Result<_, _>>().map_err(|_| not_utf8(line))
    }
}
