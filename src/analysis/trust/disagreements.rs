//! The items on which a reviewer and people differ: missed failures first, then false alarms, and the furthest apart first.

use crate::{
    analysis::bar::Failures,
    evidence::{Evidence, item_error},
    ingest::{ItemId, RowId, excerpt},
    ratings::{Cell, RatingPair},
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
            content: evidence.has_content.then(|| evidence.rows.content(item, row)).flatten().map(cut),
            evidence: evidence.rows.texts(item, row).evidence.map(cut),
            human_evidence: (!notes.is_empty()).then(|| notes.join("\n\n")).map(cut),
            text_omitted: false,
            ..disagreement
        }
    }
}

/// How many disagreements may be shown.
pub fn count(evidence: &Evidence, cell: &Cell) -> u64 {
    evidence.open(cell).items().filter(|item| !item.iter().all(RatingPair::agrees)).count() as u64
}

/// Every disagreement that may be shown, in order.
pub fn find<'a>(evidence: &Evidence, cell: &'a Cell) -> Vec<Unread<'a>> {
    let (scale, failures) = (evidence.scale(cell), Failures::of(evidence, cell));

    let describe = |(name, pairs): (&str, &[RatingPair])| {
        let &RatingPair { item, row, .. } = pairs.iter().rfind(|pair| !pair.agrees())?;
        let disagreement = Disagreement {
            item: name.into(),
            kind: pairs.iter().filter_map(|pair| failures.as_ref()?.error(pair)).min(),
            reviewer_said: scale.names_of(pairs.iter().map(|pair| pair.reviewer_level)),
            humans_said: scale.names_of(pairs.iter().map(|pair| pair.human_level)),
            gap: item_error(scale, Weights::Linear, pairs),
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
