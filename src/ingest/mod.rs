//! Bytes to rows, with an account of every row.
//!
//! Any input becomes JSON lines, which are cut into blocks, parsed in parallel and merged in order.

mod batch;
mod blocks;
mod columns;
mod edit;
pub mod input;
pub(crate) mod json;
mod layout;
mod names;
mod notes;
mod plan;
mod provenance;
mod record;
mod row;
mod row_kind;
mod rows;
mod shaper;
pub mod survey;
mod texts;
pub mod time;
mod value;

use std::sync::Arc;

use batch::{Batch, ParseRules};
use blocks::{Block, Blocks, End, Spares};
pub use columns::{OptionalField, RoundAndTime};
pub use edit::{Edit, UnpackedRow};
use layout::Layouts;
pub(crate) use names::ids;
pub use names::{DimensionId, Id, ItemId, LabelId, ModelId, ReviewerId, RowId, RowKindId, VersionId};
pub use notes::{ReadProblem, TORN_MARK, excerpt};
pub use plan::{PlannedInput, plan};
pub use provenance::{MadeBy, ProvenanceRule};
pub use row_kind::{Order, RowKind};
use rows::Run;
pub use rows::{InputRead, Rows};
use texts::Spool;
pub use value::name_hash;

use crate::{
    error::{Error, Result},
    limits, ordered,
    settings::Settings,
};

/// How far the reading has come.
#[derive(Debug, Clone, Copy)]
pub struct Progress {
    /// The position in the plan of the input being read.
    pub input: usize,
    /// Its bytes read so far, if they are the file's own.
    pub bytes: Option<u64>,
    pub rows: usize,
}

/// Reads the planned inputs.
pub fn read(plan: &[PlannedInput], settings: &Settings, progress: &(dyn Fn(Progress) + Sync)) -> Result<Rows> {
    let (layouts, spool, spares) = (Layouts::new(settings), Arc::new(Spool::default()), Spares::default());
    let grammar = ParseRules { settings, layouts: &layouts, provenance: ProvenanceRule::new(&settings.provenance)? };
    let parse = |block: Result<Block>| {
        let mut block = block?;
        let batch = Batch::parse(&block, &plan[block.input], &grammar)?;
        if !block.verbatim && batch.columns.any(OptionalField::Place) {
            spool.keep(block.place, block.bytes())?;
        }
        let parsed = Parsed { batch, place: block.place, verbatim: block.verbatim, end: block.end.take() };
        spares.give(block);
        Ok(parsed)
    };
    let mut merger = Merger { rows: Rows::new(layouts.clone(), spool.clone()), runs: Vec::new(), open: None, lines: 0 };
    ordered::for_each(Blocks::new(plan, settings, &spares), parse, |parsed: Result<Parsed>| {
        let (planned, lines_before) = (&plan[merger.rows.inputs.len()], merger.lines);
        let locate = |error: Error| {
            let line = error.line.map(|line| line + lines_before);
            error.at(&planned.source.name, line)
        };
        parsed.and_then(|parsed| merger.merge(parsed, planned)).map(progress).map_err(locate)
    })?;
    merger.rows.finish(&merger.runs);
    Ok(merger.rows)
}

struct Parsed {
    batch: Batch,
    place: u64,
    verbatim: bool,
    end: Option<End>,
}

struct Merger {
    rows: Rows,
    runs: Vec<Run>,
    /// The input being read, and its lines so far.
    open: Option<InputRead>,
    lines: u64,
}

impl Merger {
    fn merge(&mut self, Parsed { batch, place, verbatim, end }: Parsed, planned: &PlannedInput) -> Result<Progress> {
        let rows = &mut self.rows;
        let first_row = rows.columns.len();
        if first_row + batch.columns.len() > limits::ROWS {
            return Err(Error::limit(
                format!("there are over {} rows", limits::ROWS),
                "Split the run, for example by dimension.",
            ));
        }
        for (run, start) in batch.run_starts.iter().enumerate() {
            self.runs.push(Run { item: rows.items.intern(batch.run_items.get(run)), start: first_row as u32 + start });
        }
        rows.columns.append(&batch.columns, &rows.vocabulary.adopt(&batch.vocabulary));
        for (hash, name) in batch.slice_names {
            rows.slice_names.entry(hash).or_insert(name);
        }
        rows.named = std::array::from_fn(|role| rows.named[role] | batch.named[role]);

        let mut input = self.open.take().unwrap_or_else(|| InputRead {
            name: planned.source.name.clone(),
            role: planned.role,
            rows: first_row..first_row,
            place,
            ..InputRead::default()
        });
        input.rows.end = rows.columns.len();
        input.notes.append(batch.notes, self.lines);
        self.lines += batch.lines;
        let progress =
            Progress { input: rows.inputs.len(), bytes: verbatim.then_some(place - input.place), rows: input.rows.end };
        match end {
            Some(End { format, digest, verbatim }) => {
                rows.inputs.push(InputRead { format, digest, verbatim, ..input });
                self.lines = 0;
            }
            None => self.open = Some(input),
        }
        Ok(progress)
    }
}
