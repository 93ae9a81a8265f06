//! The items on which a reviewer and people differ: missed failures first, then false alarms, and the furthest apart first.

use std::{collections::BTreeSet, sync::Arc};

use crate::{
    analysis::bar::Failures,
    evidence::Evidence,
    ingest::{ItemId, RowId, excerpt},
    ratings::{Cell, Level, RatingPair, Scale},
    report::{Disagreement, Trust},
    stats::Weights,
};

/// The most characters of one text in a report, which is enough for a long conversation.
const CHARACTERS_IN_A_REPORT: usize = 20_000;

/// The bytes of text that a report holds. The cells share them equally, so that each cell's list stands alone.
const BYTES_IN_A_REPORT: usize = 32_000_000;

/// A disagreement whose text is still on the disk.
pub struct Unread<'a> {
    pub cell: &'a Cell,
    pub item: ItemId,
    /// The review that differs.
    pub row: RowId,
    pub disagreement: Disagreement,
}

impl Unread<'_> {
    /// The disagreement with its texts, each of at most so many characters.
    pub fn read(self, evidence: &Evidence, characters: usize) -> Disagreement {
        let Self { cell, item, row, disagreement } = self;
        let votes = evidence.gold.on(item, cell.dimension).iter();
        let notes: Vec<_> = votes.filter_map(|vote| evidence.rows.texts(item, vote.row).evidence).collect();
        let cut = |text: String| excerpt(&text, characters).into();
        Disagreement {
            content: evidence.rows.content(item, row).map(cut),
            evidence: evidence.rows.texts(item, row).evidence.map(cut),
            human_evidence: (!notes.is_empty()).then(|| notes.join("\n\n")).map(cut),
            text_omitted: false,
            ..disagreement
        }
    }
}

fn differs(pair: &RatingPair) -> bool {
    pair.reviewer_level != pair.human_level
}

/// How many disagreements may be shown.
pub fn count(evidence: &Evidence, cell: &Cell) -> u64 {
    evidence.open(cell).items().filter(|item| item.iter().any(differs)).count() as u64
}

/// Every disagreement that may be shown, in order.
pub fn find<'a>(evidence: &Evidence, cell: &'a Cell) -> Vec<Unread<'a>> {
    let (scale, failures) = (evidence.scale(cell), Failures::of(evidence, cell));
    let (weights, levels) = (scale.weights(Weights::Linear), scale.levels());
    let distance =
        |pair: &RatingPair| pair.weight * weights.distance(pair.human_level.into(), pair.reviewer_level.into(), levels);
    let describe = |(name, pairs): (&str, &[RatingPair])| {
        let &RatingPair { item, row, .. } = pairs.iter().rfind(|pair| differs(pair))?;
        let disagreement = Disagreement {
            item: name.into(),
            kind: pairs.iter().filter_map(|pair| failures.as_ref()?.error(pair)).min(),
            reviewer_said: names(scale, pairs, |pair| pair.reviewer_level),
            humans_said: names(scale, pairs, |pair| pair.human_level),
            gap: pairs.iter().map(distance).sum(),
            text_omitted: true,
            ..Disagreement::default()
        };
        Some(Unread { cell, item, row, disagreement })
    };
    let mut found: Vec<_> = evidence.open(cell).named().filter_map(describe).collect();
    found.sort_by(|a, b| a.disagreement.order(&b.disagreement));
    found
}

/// The cell's list in a report. The first few always have their text, and the others while there is room.
pub fn for_report(evidence: &Evidence, cell: &Cell) -> Vec<Disagreement> {
    let mut room = BYTES_IN_A_REPORT / evidence.cells.all.len();
    let with_text = |(rank, unread): (usize, Unread)| {
        if room == 0 && rank >= Trust::DISAGREEMENTS_SHOWN {
            return unread.disagreement;
        }
        let disagreement = unread.read(evidence, CHARACTERS_IN_A_REPORT);
        room = room.saturating_sub(disagreement.text_bytes());
        disagreement
    };
    find(evidence, cell).into_iter().enumerate().map(with_text).collect()
}

/// One side's rating, or the several that share the item.
fn names(scale: &Scale, pairs: &[RatingPair], side: fn(&RatingPair) -> Level) -> Arc<str> {
    if pairs.iter().all(|pair| side(pair) == side(&pairs[0])) {
        return scale.name(side(&pairs[0])).clone();
    }
    let levels: BTreeSet<_> = pairs.iter().map(side).collect();
    levels.into_iter().map(|level| &**scale.name(level)).collect::<Vec<_>>().join(Disagreement::SEVERAL).into()
}
