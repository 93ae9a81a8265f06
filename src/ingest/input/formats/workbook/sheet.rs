//! Loads a workbook's sheets with calamine, within the limit on expansion.

use std::{
    fs::File,
    io::{self, BufRead, BufReader, Seek},
};

use calamine::{Data, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};

use super::archive::{self, WHAT, ZippedFormat};
use crate::ingest::input::errors::{check_expansion, damaged};

/// How an `.xls` file starts.
pub const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// A row that is not empty, from the first column to its last filled cell.
pub struct SheetRow {
    /// Its number, as a spreadsheet shows it.
    pub line: u64,
    pub cells: Vec<Data>,
}

pub struct Workbook {
    sheets: Sheets<BufReader<File>>,
    packed: u64,
    /// The memory that the cells loaded so far take.
    expanded: u64,
}

impl Workbook {
    pub fn open(file: File) -> io::Result<Self> {
        let (packed, mut file) = (file.metadata()?.len(), BufReader::new(file));
        let zipped =
            if file.fill_buf()?.starts_with(XLS_MAGIC) { None } else { Some(archive::check(&mut file, packed)?) };
        file.rewind()?;
        let sheets = match zipped {
            None => Xls::new(file).map(Sheets::Xls).map_err(|cause| damaged(WHAT, cause)),
            Some(ZippedFormat::Xlsx) => Xlsx::new(file).map(Sheets::Xlsx).map_err(|cause| damaged(WHAT, cause)),
            Some(ZippedFormat::Ods) => Ods::new(file).map(Sheets::Ods).map_err(|cause| damaged(WHAT, cause)),
        };
        Ok(Self { sheets: sheets?, packed, expanded: 0 })
    }

    pub fn sheet_names(&self) -> Vec<String> {
        self.sheets.sheet_names()
    }

    pub fn visible_sheet_names(&self) -> Vec<String> {
        let sheets = self.sheets.sheets_metadata().iter();
        let visible =
            sheets.filter(|sheet| sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet);
        visible.map(|sheet| sheet.name.clone()).collect()
    }

    pub fn rows(&mut self, name: &str) -> io::Result<Vec<SheetRow>> {
        let mut rows: Vec<SheetRow> = Vec::new();
        let mut add = |(row, column): (u32, u32), cell: Data| {
            let text = if let Data::String(text) = &cell { text.as_str() } else { "-" };
            if cell == Data::Empty || text.trim().is_empty() {
                return Ok(());
            }
            let (line, column) = (u64::from(row) + 1, column as usize);
            if rows.last().is_none_or(|last| last.line != line) {
                rows.push(SheetRow { line, cells: Vec::new() });
            }
            let last = rows.len() - 1;
            let cells = &mut rows[last].cells;
            let added = (column + 1).saturating_sub(cells.len());
            self.expanded += (added * size_of::<Data>() + text.len()) as u64;
            check_expansion(self.packed, self.expanded)?;
            cells.resize(cells.len() + added, Data::Empty);
            cells[column] = cell;
            io::Result::Ok(())
        };
        // A cell at a time, one stray cell in the far corner of a sheet does not cost the whole rectangle.
        if let Sheets::Xlsx(workbook) = &mut self.sheets {
            let mut cells = workbook.worksheet_cells_reader(name).map_err(|cause| damaged(WHAT, cause))?;
            while let Some(cell) = cells.next_cell().map_err(|cause| damaged(WHAT, cause))? {
                add(cell.get_position(), cell.get_value().clone().into())?;
            }
        } else {
            let range = self.sheets.worksheet_range(name).map_err(|cause| damaged(WHAT, cause))?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, cell) in range.used_cells() {
                add((top + row as u32, left + column as u32), cell.clone())?;
            }
        }
        Ok(rows)
    }
}
