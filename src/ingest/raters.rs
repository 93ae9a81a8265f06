//! The raters' columns of a wide table, each of whose cells is a row.

use super::{
    chunk::ChunkArena,
    layout::{RaterColumn, slots},
    record::SlotRecord,
    row_kind::SOURCE_OF_MARKS,
    row_writer::RowWriter,
    spelling::{DeclaredWords, Spellings, agreement_mark, likely_verdict},
    value::FieldValue,
};
use crate::{
    report::Role,
    settings::{Field, fold_label},
};

/// What the cells of one chunk are read with.
#[derive(Clone, Copy)]
pub struct RaterCells<'a> {
    pub declared: &'a DeclaredWords,
    pub arena: &'a ChunkArena,
}

impl<'a> RaterCells<'a> {
    /// Writes a row for each of the role's cells in `record` that is not empty.
    pub fn write(self, record: &mut SlotRecord<'a>, role: Role, writer: &mut RowWriter<'a>) {
        let shared_fields = [Field::Dimension, Field::RubricVersion, Field::Evidence];
        let shared = shared_fields.map(|field| record.get(field));
        for rater in &record.layout.raters {
            let Some(cell) = record.slots.extras[rater.rating].filter(|cell| !cell.value.is_blank()) else { continue };
            let source = if role == Role::Gold { "human" } else { "judge" };
            record.set(Field::Source, FieldValue::Text(if rater.marked.is_some() { SOURCE_OF_MARKS } else { source }));
            let own = [
                rater.settings.dimension.as_deref().map(FieldValue::Text),
                rater.settings.rubric_version.as_deref().map(FieldValue::Text),
                rater.evidence.and_then(|extra| record.extra(extra)),
            ];
            for ((field, own), shared) in shared_fields.into_iter().zip(own).zip(shared) {
                match own.or(shared) {
                    Some(value) => record.set(field, value),
                    None => record.remove(slots(field)),
                }
            }
            if let Some(votes) = self.votes(rater, cell.value) {
                votes.children(|voter, vote| {
                    // Votes under one name would replace each other, and each unnamed gold row is a person of its own.
                    record.remove(slots(Field::Reviewer));
                    voter.into_iter().for_each(|voter| record.set(Field::Reviewer, voter));
                    record.set(Field::Label, vote);
                    writer.write(record, role);
                });
                continue;
            }
            let rating = match rater.marked {
                Some(marked) => record.extra(marked).and_then(|review| self.implied(rater, cell.value, review)),
                None => Some(cell.value),
            };
            let Some(rating) = rating else { continue };
            // A key within an object, such as `label` in `gpt.label`, may not tell two raters apart.
            let column = if rater.name.contains('.') { FieldValue::Text(&rater.name) } else { cell.key };
            let named = rater.named_by.and_then(|extra| record.extra(extra));
            let name = named.or(rater.settings.reviewer.as_deref().map(FieldValue::Text)).unwrap_or(column);
            record.set(Field::Reviewer, name);
            record.set(Field::Label, rating);
            writer.write(record, role);
        }
    }

    fn votes(self, rater: &RaterColumn, cell: FieldValue<'a>) -> Option<FieldValue<'a>> {
        match cell {
            _ if !rater.settings.votes => None,
            _ if cell.is_container() => Some(cell),
            _ => self.arena.container_in(self.arena.keep(cell.text())),
        }
    }

    /// The person's own rating, given the mark that they put beside `review`. A mark that implies none stays as it is,
    /// so that it is reported, and a disagreement is never dropped in silence.
    fn implied(self, rater: &'a RaterColumn, mark: FieldValue<'a>, review: FieldValue<'a>) -> Option<FieldValue<'a>> {
        let Some(agrees) = agreement_mark(&mark.text()) else { return Some(mark) };
        if agrees {
            return Some(review);
        }
        let rating = Spellings { declared: self.declared, arena: self.arena }.read(review);
        let opposite = match (rating.word.map(|word| fold_label(&word.text())), &rater.labels[..]) {
            (Some(word), [one, other] | [other, one]) if fold_label(one) == word => Some(FieldValue::Text(other)),
            (Some(word), _) => {
                likely_verdict(&word).map(|verdict| FieldValue::Text(if verdict == "pass" { "fail" } else { "pass" }))
            }
            (None, _) => rating.score.filter(|&it| it == 0.0 || it == 1.0).map(|score| FieldValue::Float(1.0 - score)),
        };
        opposite.or(Some(mark))
    }
}
