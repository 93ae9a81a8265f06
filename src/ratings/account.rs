//! Every row is counted, or excluded for a named reason.

use std::collections::BTreeMap;

use super::Catalogue;
use crate::{
    ingest::{Id, InputRead, MadeBy, ReadProblem, RowId, RowKindId},
    report::{Exclusion, Input, Role},
};

/// How many rows of each input count, and why the others do not.
pub struct Account {
    /// One entry for each file and role.
    pub inputs: Vec<Input>,
    /// For each kind of row and reason for exclusion, the number of rows and the first of them.
    pub excluded: BTreeMap<(RowKindId, Exclusion), (u64, RowId)>,
}

impl Account {
    pub fn new(catalogue: &Catalogue) -> Self {
        let mut account = Self { inputs: Vec::new(), excluded: BTreeMap::new() };
        catalogue.rows.inputs.iter().filter(|input| input.was_given()).for_each(|input| account.add(input, catalogue));
        account.inputs.sort_by_key(|input| input.role as usize);
        account
    }

    fn add(&mut self, read: &InputRead, catalogue: &Catalogue) {
        let mut by_role = [Role::Evals, Role::Gold, Role::Items].map(|role| Input {
            path: read.name.clone(),
            role,
            format: read.format.into(),
            digest: read.digest.clone(),
            ..Input::default()
        });
        for row in read.rows.clone().map(RowId::at) {
            let input = &mut by_role[catalogue.rows.row_kind(row).role as usize];
            let Some(reason) = catalogue.exclusion(row) else {
                input.counted += 1;
                continue;
            };
            *input.excluded.entry(reason).or_default() += 1;
            self.excluded.entry((catalogue.rows.columns.row_kind_id(row), reason)).or_insert((0, row)).0 += 1;
        }
        // A wide table has no role of its own, since it holds both sides. Its unreadable lines count against the evals.
        let excluded = &mut by_role[read.role.unwrap_or(Role::Evals) as usize].excluded;
        for problem in [ReadProblem::Malformed, ReadProblem::Torn] {
            if let Some(note) = read.notes.get(problem) {
                *excluded.entry(Exclusion::Malformed).or_default() += note.count;
            }
        }
        let has_role = |input: &Input| read.role.map_or(input.role != Role::Items, |role| role == input.role);
        for input in by_role.into_iter().filter(has_role) {
            self.inputs.push(Input { rows: input.counted + input.excluded.values().sum::<u64>(), ..input });
        }
    }

    /// How many rows of one kind are excluded for `reason`.
    pub fn of_row_kind(&self, row_kind: RowKindId, reason: Exclusion) -> u64 {
        self.excluded.get(&(row_kind, reason)).map_or(0, |(count, _)| *count)
    }

    /// The sum of `figure` over the inputs in `role`.
    pub fn total(&self, role: Role, figure: impl Fn(&Input) -> u64) -> u64 {
        self.inputs.iter().filter(|input| input.role == role).map(figure).sum()
    }

    pub fn rows(&self, role: Role) -> u64 {
        self.total(role, |input| input.rows)
    }

    pub fn total_excluded(&self, role: Role, reason: Exclusion) -> u64 {
        self.total(role, |input| input.excluded.get(&reason).copied().unwrap_or(0))
    }
}

impl Catalogue {
    /// Why the row is excluded, or `None` if it counts. Of several reasons, the first in [`Exclusion`] is given.
    #[inline(always)]
    pub fn exclusion(&self, row: RowId) -> Option<Exclusion> {
        let (row_kind, score) = (self.rows.row_kind(row), self.rows.columns.score(row));
        if let Some(placement) = self.cells.placement(self.rows.columns.row_kind_id(row)) {
            let own = self.scales[placement.scale].read(placement.reader, score).err();
            return if row_kind.self_review {
                Some(own.map_or(Exclusion::SelfReview, |own| own.min(Exclusion::SelfReview)))
            } else {
                own
            };
        }
        match (row_kind.role, row_kind.made_by) {
            (Role::Items, _) => None,
            (Role::Gold, MadeBy::Human) => self.scales.read(row_kind, score, &self.row_counts)?.err(),
            (Role::Gold, _) => Some(Exclusion::NotHuman),
            (Role::Evals, _) => Some(Exclusion::HumanSource),
        }
    }
}
