//! On which items do a reviewer and people differ?

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Answer, MOST_CHOICES};
use crate::{
    analysis::{decisions::names, trust::disagreements},
    assessment::Assessment,
    ingest::Id,
    ratings::{Cell, Slicer},
    report::{CellDisagreement, Disagreements, ErrorKind, Verdict},
    words,
};

/// Which disagreements to list. The default is all those of the reviewers in use.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct DisagreementsRequest {
    /// One reviewer, as `REVIEWER` for its current version or as `REVIEWER@VERSION`.
    pub reviewer: Option<String>,
    /// The dimensions. Empty means all.
    pub dimensions: Vec<String>,
    /// Only the missed failures, or only the false alarms.
    pub kind: Option<ErrorKind>,
    /// A field of the `by` setting and one of its values.
    pub slice: Option<(String, String)>,
    /// The most to list.
    pub limit: Option<usize>,
}

impl Assessment {
    /// The labelled items on which a reviewer and people differ, whole, with missed failures first.
    ///
    /// Held-out items are never among them. It is PASS if there were labels to look at, which says nothing of whether
    /// the reviewer can be trusted.
    pub fn disagreements(&self, request: &DisagreementsRequest) -> Answer<Disagreements> {
        match self.find_disagreements(request) {
            Ok(section) => self.answer(Verdict::Pass, self.count_disagreements(&section, request), section),
            Err(reason) => self.answer(Verdict::Blocked, reason, Disagreements::default()),
        }
    }

    fn find_disagreements(&self, request: &DisagreementsRequest) -> Result<Disagreements, String> {
        let evidence = &*self.evidence;
        let mut cells: Vec<&Cell> = match &request.reviewer {
            Some(name) => names::cells_named(evidence, name)?,
            None => evidence.cells.live().collect(),
        };
        if !request.dimensions.is_empty() {
            let dimensions = names::dimensions_named(evidence, &request.dimensions)?;
            cells.retain(|cell| dimensions.contains(&cell.dimension));
        }
        let mut labelled = Vec::new();
        for cell in &cells {
            labelled.extend(evidence.open(cell).items().map(|item| (item[0].item, item[0].row)));
        }
        if labelled.is_empty() {
            let held_out = if evidence.holdout.is_some() { ", apart from any that are held out" } else { "" };
            return Err(format!("No item has both a rating and a human label{held_out}."));
        }
        let mut found: Vec<_> = cells.par_iter().flat_map_iter(|cell| disagreements::find(evidence, cell)).collect();
        if let Some((field, value)) = &request.slice {
            let slicer =
                Slicer::named(evidence, field).ok_or(format!("The field {field} was not read. Add it to `by`."))?;
            let keys: BTreeSet<_> =
                labelled.iter().filter_map(|&(item, row)| slicer.key(evidence, item, row)).collect();
            let key = keys.iter().copied().find(|&key| slicer.is_named(evidence, key, value)).ok_or_else(|| {
                let choices: BTreeSet<_> = keys.iter().map(|&key| slicer.name(evidence, key)).collect();
                format!(
                    "No labelled item has {value} as its {field}. Choose from: {}.",
                    words::list_of(MOST_CHOICES, choices)
                )
            })?;
            labelled.retain(|&(item, row)| slicer.key(evidence, item, row) == Some(key));
            found.retain(|it| slicer.key(evidence, it.item, it.row) == Some(key));
        }
        if request.kind.is_some() {
            if cells.iter().all(|cell| self.analysis.trust[cell.id.index()].counts.is_none()) {
                return Err("No rating means a failure, so there are no kinds. Name those that do as `failure` under [dimensions].".into());
            }
            found.retain(|it| it.disagreement.kind == request.kind);
        }
        found.sort_by(|a, b| a.disagreement.order(&b.disagreement));
        let omitted = found.drain(request.limit.unwrap_or(usize::MAX).min(found.len())..).count();
        let read = |it: disagreements::Unread| CellDisagreement {
            cell: evidence.name(it.cell),
            disagreement: it.read(evidence, usize::MAX),
        };
        Ok(Disagreements {
            compared: labelled.len() as u64,
            disagreements: found.into_par_iter().map(read).collect(),
            disagreements_omitted: omitted as u64,
        })
    }

    fn count_disagreements(&self, section: &Disagreements, request: &DisagreementsRequest) -> String {
        let noun = |kind| match kind {
            Some(ErrorKind::Miss) => "missed failure",
            Some(ErrorKind::FalseAlarm) => "false alarm",
            None => "disagreement",
        };
        let listed = section.disagreements.len() as u64;
        let found = words::count(listed + section.disagreements_omitted, noun(request.kind));
        let kinds = section.disagreements.chunk_by(|a, b| a.disagreement.kind == b.disagreement.kind);
        let kinds = kinds.filter(|same| same[0].disagreement.kind.is_some() && request.kind.is_none());
        let kinds = Vec::from_iter(kinds.map(|same| words::count(same.len() as u64, noun(same[0].disagreement.kind))));
        let detail = match section.disagreements_omitted {
            0 if kinds.is_empty() => String::new(),
            0 => format!(": {}", kinds.join(" and ")),
            _ => format!(", with the first {} listed", words::number(listed)),
        };
        let held_out = if self.evidence.holdout.is_some() { " Held-out items stay hidden." } else { "" };
        let recheck =
            if listed > 0 { " If a label looks wrong, check them again blind: `quis label --recheck`." } else { "" };
        format!("{found} in {}{detail}.{held_out}{recheck}", words::count(section.compared, "labelled rating"))
    }
}
