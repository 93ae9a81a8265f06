//! One block of lines, parsed into rows.

use foldhash::HashMap;

use super::{
    blocks::Block,
    columns::Columns,
    json::Fault,
    layout::Layouts,
    names::Strings,
    notes::{Notes, ReadProblem, TORN_MARK, excerpt},
    plan::PlannedInput,
    provenance::ProvenanceRule,
    record::Record,
    row::RowWriter,
    row_kind::Vocabulary,
};
use crate::{
    error::{Error, Result},
    limits,
    report::Role,
    settings::{Field, Settings},
};

/// The rules that every block is parsed by.
pub struct ParseRules<'a> {
    pub settings: &'a Settings,
    pub layouts: &'a Layouts,
    pub provenance: ProvenanceRule,
}

impl ParseRules<'_> {
    /// A wide table's human columns were vouched for by name, whatever `human_sources` says.
    fn is_gold(&self, planned: &PlannedInput, record: &Record) -> bool {
        record.get(Field::Source).is_some_and(|source| {
            if planned.wide { source.raw == "human" } else { self.provenance.is_human(&source.text()) }
        })
    }
}

/// A block's rows, with names and ids that mean something only within it.
#[derive(Default)]
pub struct Batch {
    pub columns: Columns,
    pub vocabulary: Vocabulary,
    /// The id of each run of rows about one item, and the run's first row.
    pub run_items: Strings,
    pub run_starts: Vec<u32>,
    pub slice_names: HashMap<u64, String>,
    pub notes: Notes,
    /// By role, the slots whose key any line had.
    pub named: [u64; 3],
    pub lines: u64,
}

impl Batch {
    pub fn parse(block: &Block, planned: &PlannedInput, grammar: &ParseRules) -> Result<Self> {
        let bytes = block.bytes();
        let whole = simdutf8::basic::from_utf8(bytes).ok();
        let role = planned.role.unwrap_or(Role::Evals);
        let mut record = Record::new(grammar.layouts.of(role));
        let mut gold_record = Record::new(grammar.layouts.of(Role::Gold));
        let mut writer = RowWriter::new(grammar, planned);
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', bytes).chain((bytes.last() != Some(&b'\n')).then_some(bytes.len())) {
            let span = std::mem::replace(&mut start, end + 1)..end;
            writer.begin_line(block.place + span.start as u64);
            let line =
                whole.map_or_else(|| str::from_utf8(&bytes[span.clone()]).ok(), |text| Some(&text[span.clone()]));
            let Some(line) = line else {
                writer.note(unreadable(&bytes[span]), || "it is not UTF-8 text; save the file as UTF-8".into());
                continue;
            };
            let line = without_mark(line);
            match record.read(line) {
                Ok(())
                    if planned.role.is_none()
                        && grammar.is_gold(planned, &record)
                        && gold_record.read(line).is_ok() =>
                {
                    writer.write(&gold_record, Role::Gold);
                }
                Ok(()) => writer.write(&record, role),
                Err(Fault::Syntax) if line.trim().is_empty() => {}
                Err(Fault::Syntax) => writer.note(unreadable(line.as_bytes()), || {
                    format!("it is not a JSON object: {}", excerpt(line.trim(), 80))
                }),
                Err(Fault::TooDeep) => return Err(too_deep(writer.batch.lines)),
            }
        }
        let mut batch = writer.batch;
        batch.named[role as usize] |= record.ever_named;
        batch.named[Role::Gold as usize] |= gold_record.ever_named;
        Ok(batch)
    }
}

/// Files that were joined keep a byte order mark at the start of each part.
pub fn without_mark(line: &str) -> &str {
    line.strip_prefix('\u{feff}').unwrap_or(line)
}

fn unreadable(line: &[u8]) -> ReadProblem {
    if line.trim_ascii_end().ends_with(TORN_MARK.as_bytes()) { ReadProblem::Torn } else { ReadProblem::Malformed }
}

fn too_deep(line: u64) -> Error {
    let message = format!("a row is nested deeper than the limit of {} levels", limits::NESTING);
    Error { line: Some(line), ..Error::limit(message, "Leave the deep field out of the log.") }
}
