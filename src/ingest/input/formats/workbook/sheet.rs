//! Loads a workbook's sheets with calamine, within the limit on expansion.

use std::{
    collections::HashSet,
    fs::File,
    io::{self, BufRead, BufReader, Seek},
};

use calamine::{CellErrorType, Data, DataRef, Dimensions, Ods, Reader, SheetType, SheetVisible, Sheets, Xls, Xlsx};

use super::archive::{self, WHAT, ZippedFormat};
use crate::ingest::input::errors::{check_expansion, damaged};

/// How an `.xls` file starts.
pub const XLS_MAGIC: &[u8] = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1";

/// Stands for a formula that was never calculated. A spreadsheet shows this error while it waits for a value.
pub const UNCALCULATED: Data = Data::Error(CellErrorType::GettingData);

/// A row that is not empty, from the first column to its last filled cell.
pub struct SheetRow {
    /// Its number, as a spreadsheet shows it.
    pub line: u64,
    pub cells: Vec<Data>,
}

pub struct Workbook {
    sheets: Sheets<BufReader<File>>,
    /// `None` for an `.xls` file.
    zipped: Option<ZippedFormat>,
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
        let sheets = match &zipped {
            None => Xls::new(file).map(Sheets::Xls).map_err(|cause| damaged(WHAT, cause)),
            Some(ZippedFormat::Xlsx { .. }) => Xlsx::new(file).map(Sheets::Xlsx).map_err(|cause| damaged(WHAT, cause)),
            Some(ZippedFormat::Ods { .. }) => Ods::new(file).map(Sheets::Ods).map_err(|cause| damaged(WHAT, cause)),
        };
        Ok(Self { sheets: sheets?, zipped, packed, expanded: 0 })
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
            let is_uncalculated = matches!(self.zipped, Some(ZippedFormat::Xlsx { is_uncalculated: true }));
            let mut zeros = Vec::new();
            let mut calculated_columns = HashSet::new();
            while let Some(cell) = cells.next_cell_with_formula_metadata().map_err(|cause| damaged(WHAT, cause))? {
                match (&cell.formula, &cell.value) {
                    (None, _) => {}
                    (Some(_), DataRef::Empty) => {
                        add(cell.pos, UNCALCULATED)?;
                        continue;
                    }
                    (Some(_), DataRef::Float(0.0) | DataRef::Int(0)) if is_uncalculated => zeros.push(cell.pos),
                    (Some(_), _) => drop(calculated_columns.insert(cell.pos.1)),
                }
                add(cell.pos, cell.value.into())?;
            }
            // A writer that cannot calculate saves 0 for every formula, unless it is given the values.
            for (row, column) in zeros.into_iter().filter(|(_, column)| !calculated_columns.contains(column)) {
                let position = position_of(&rows, row);
                if let Some(cell) = rows.get_mut(position).and_then(|row| row.cells.get_mut(column as usize)) {
                    *cell = UNCALCULATED;
                }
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

    /// Gives each cell of a merged range the value that the range shows, which is saved only in its first.
    pub fn fill_merged_cells(&mut self, name: &str, rows: &mut [SheetRow]) -> io::Result<()> {
        for Dimensions { start, end } in self.merged_ranges(name)? {
            let (top, left) = (position_of(rows, start.0), start.1 as usize);
            let Some(first) = rows.get(top).filter(|row| row.line == u64::from(start.0) + 1) else { continue };
            let Some(value) = first.cells.get(left).cloned() else { continue };
            // A range that starts its row and runs across is a caption, and not a value for each column.
            let is_caption = first.cells[..left].iter().all(|cell| *cell == Data::Empty);
            let right = if is_caption { left } else { left.max(end.1 as usize) };
            let size = size_of::<Data>() + value.to_string().len();
            for row in rows[top..].iter_mut().take_while(|row| row.line <= u64::from(end.0) + 1) {
                let cells = right + 1 - left.min(row.cells.len());
                self.expanded = self.expanded.saturating_add(cells.saturating_mul(size) as u64);
                check_expansion(self.packed, self.expanded)?;
                row.cells.resize(row.cells.len().max(right + 1), Data::Empty);
                row.cells[left..=right].fill(value.clone());
            }
        }
        Ok(())
    }

    fn merged_ranges(&mut self, name: &str) -> io::Result<Vec<Dimensions>> {
        let position = self.sheet_names().iter().position(|sheet| sheet == name);
        match (&mut self.sheets, &self.zipped) {
            (Sheets::Xlsx(sheets), _) => sheets.merge_cells_by_sheet_name(name).map_err(|cause| damaged(WHAT, cause)),
            (Sheets::Xls(sheets), _) => sheets.merge_cells_by_sheet_name(name).map_err(|cause| damaged(WHAT, cause)),
            (_, Some(ZippedFormat::Ods { merged })) => {
                Ok(position.and_then(|at| merged.get(at)).cloned().unwrap_or_default())
            }
            _ => Ok(Vec::new()),
        }
    }
}

/// Where the row with this index, counted from 0, is or would be.
fn position_of(rows: &[SheetRow], index: u32) -> usize {
    rows.partition_point(|row| row.line <= u64::from(index))
}
