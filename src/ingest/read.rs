//! Reads the planned inputs: one thread at a time cuts a chunk, any thread builds its rows, and the batches are
//! merged in order, so that nothing depends on the number of threads.

use std::{io, sync::Arc};

use super::{
    builder::{ChunkFacts, RowBuilder},
    chunk::{Chunk, ChunkArena, count_records},
    input::{InputEnd, LookAhead, OpenInput, ReadRequest, column_names, errors::catching_panics},
    merge::{BuiltChunk, Merger, Progress},
    plan::PlannedInput,
    rows::Rows,
    rules::ReadRules,
    text_store::TextStore,
};
use crate::{error::Result, ordered, report::Role, settings::Settings};

/// One step in the reading of an input.
enum ReadStep<T> {
    Chunk(T),
    End(InputEnd),
}

/// Reads the planned inputs into new rows.
pub fn read_rows(plan: &[PlannedInput], settings: &Settings, progress: &(dyn Fn(Progress) + Sync)) -> Result<Rows> {
    let rules = ReadRules::new(settings)?;
    let mut rows = Rows::new(rules.layouts.clone(), Arc::default());
    rows.slice_fields.clone_from(&settings.by);
    read_into(Merger::new(rows, Vec::new()), plan, &rules, progress)
}

/// Reads more inputs into rows that were read under the same settings.
pub fn read_more(rows: Rows, plan: &[PlannedInput], settings: &Settings) -> Result<Rows> {
    let runs = rows.runs();
    let settings = Settings { by: rows.slice_fields.clone(), ..settings.clone() };
    read_into(Merger::new(rows, runs), plan, &ReadRules::new(&settings)?, &|_| ())
}

fn read_into(
    mut merger: Merger,
    plan: &[PlannedInput],
    rules: &ReadRules,
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<Rows> {
    let text_store = merger.text_store();
    let look_ahead = &LookAhead::new(plan.iter().map(|planned| &planned.source), rules.settings);
    let jobs = plan.iter().enumerate().flat_map(|(position, planned)| {
        let mut cutter =
            ChunkCutter { planned, rules, look_ahead, state: CutterState::Unopened, facts: ChunkFacts::default() };
        std::iter::from_fn(move || Some((position, cutter.next_step().transpose()?)))
    });
    // Nothing after an error is opened, since standard input or a pipe could keep the error waiting.
    let mut has_failed = false;
    let jobs = jobs.take_while(move |(_, step)| !std::mem::replace(&mut has_failed, step.is_err()));
    let build = |(position, step): (usize, io::Result<ReadStep<CutChunk>>)| {
        let built = step.and_then(|step| match step {
            ReadStep::Chunk(cut) => {
                catching_panics(|| build_rows(&cut, &plan[position], rules, &text_store)).map(ReadStep::Chunk)
            }
            ReadStep::End(end) => Ok(ReadStep::End(end)),
        });
        (position, built)
    };
    ordered::for_each(jobs, build, |(position, built)| {
        let planned = &plan[position];
        let merged = built.and_then(|built| match built {
            ReadStep::Chunk(built) => merger.add(built, position).map(progress),
            ReadStep::End(end) => merger.end_input(planned, end, rules.settings),
        });
        merged.map_err(|cause| merger.locate(cause, &planned.source.name))
    })?;
    merger.check_raters(plan, rules.settings)?;
    Ok(merger.finish())
}

struct CutChunk {
    chunk: Box<dyn Chunk>,
    facts: ChunkFacts,
    /// How many of the input's own bytes had been read when the chunk was cut. `None` if it has no bytes.
    bytes_read: Option<u64>,
}

enum CutterState {
    Unopened,
    Open(Box<OpenInput>),
    Done,
}

/// Opens one input when its turn comes, and cuts it into chunks.
struct ChunkCutter<'a> {
    planned: &'a PlannedInput,
    rules: &'a ReadRules<'a>,
    look_ahead: &'a LookAhead<'a>,
    state: CutterState,
    facts: ChunkFacts,
}

impl ChunkCutter<'_> {
    fn next_step(&mut self) -> io::Result<Option<ReadStep<CutChunk>>> {
        let mut input = match std::mem::replace(&mut self.state, CutterState::Done) {
            CutterState::Unopened => Box::new(self.open()?),
            CutterState::Open(input) => input,
            CutterState::Done => return Ok(None),
        };
        let Some(chunk) = input.next_chunk()? else { return Ok(Some(ReadStep::End(input.finish()?))) };
        let facts = ChunkFacts { size: chunk.size(), ..self.facts };
        if facts.lacks_ids {
            self.facts.records_before += count_records(&*chunk);
        }
        let bytes_read = input.bytes_read();
        self.state = CutterState::Open(input);
        Ok(Some(ReadStep::Chunk(CutChunk { chunk, facts, bytes_read })))
    }

    fn open(&mut self) -> io::Result<OpenInput> {
        let (planned, settings) = (self.planned, self.rules.settings);
        let layout = self.rules.layouts.of(planned.role.unwrap_or(Role::Evals));
        let outer_list = layout.lists.first().map(|list| list.name.as_str());
        let mut input =
            self.look_ahead.open(&planned.source, ReadRequest { outer_list, ..ReadRequest::new(settings) })?;
        // A row's text is found again by reading its line alone, which works only if that line is the whole row.
        if planned.wide || outer_list.is_some() || !planned.source.path_values.is_empty() {
            input.verbatim = None;
        }
        self.facts.is_verbatim = input.verbatim.is_some();
        let mut columns = input.first_keys.iter().chain(planned.source.path_values.iter().map(|value| &value.name));
        self.facts.lacks_ids =
            planned.wide && outer_list.is_none() && !columns.any(|column| column_names::is_item(column, settings));
        Ok(input)
    }
}

fn build_rows(cut: &CutChunk, planned: &PlannedInput, rules: &ReadRules, store: &TextStore) -> io::Result<BuiltChunk> {
    let arena = ChunkArena::default();
    let mut builder = RowBuilder::new(rules, planned, &arena, cut.facts);
    let lines = cut.chunk.records(&arena, &mut builder)?;
    let mut batch = builder.finish();
    if !batch.texts.is_empty() {
        let offset = store.append(&std::mem::take(&mut batch.texts))?;
        batch.columns.move_places(offset);
    }
    Ok(BuiltChunk { batch, lines, bytes_read: cut.bytes_read })
}
