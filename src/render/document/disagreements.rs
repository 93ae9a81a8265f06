//! The items on which a reviewer and people differ most.

use super::{PageBlock, PageTable, TableCell, block::DisagreementCard};
use crate::{
    render::{
        content::{Content, Images, Prose},
        order, text,
    },
    report::{Disagreement, Trust},
};

/// The most characters of an item's id or of a rating.
const NAME: usize = 100;

/// The bytes that the texts of all the cells may come to, so that the page stays small enough to mail.
const PAGE_TEXT_BYTES: usize = 400_000;

/// The page shows the disagreements of `cells` cells.
pub fn blocks(cell: &Trust, cells: usize) -> [Option<PageBlock>; 4] {
    let mut room = PAGE_TEXT_BYTES / cells;
    let (most, all) = (Trust::DISAGREEMENTS_SHOWN, &cell.disagreements);
    let shown = order::head(all, most);
    let has_text = shown.iter().any(|it| it.content.is_some() || it.evidence.is_some() || it.human_evidence.is_some());
    let heads =
        ["Item", "Reviewer said", "People said", "What was rated", "The reviewer's reasons", "People's reasons"];
    let list = |table| {
        if has_text {
            PageBlock::Disagreements(shown.iter().map(|it| card(it, &mut room)).collect(), table)
        } else {
            PageBlock::Table(table)
        }
    };
    let among = if cell.tuning.is_some() { " among the labels open to tuning" } else { "" };
    let no_content =
        "What was rated is not shown where no input has it. Log it as `content`, or pass a file of items as `--items`.";
    [
        PageBlock::text(format!("Where the reviewer and people differ{among}, worst first:"))
            .filter(|_| !all.is_empty()),
        PageTable::new(heads, shown.iter().map(row)).map(list),
        PageBlock::note(no_content).filter(|_| shown.iter().any(|it| it.content.is_none())),
        PageBlock::cut(most, all.len(), "disagreements", "tables/disagreements.csv"),
    ]
}

/// A text is shown whole if it fits in the `room` that the cell's worse disagreements have left.
fn card(it: &Disagreement, room: &mut usize) -> DisagreementCard {
    let mut html = |text: &Option<Box<str>>| {
        let text = text.as_deref()?;
        let Some(rest) = room.checked_sub(text.len()) else {
            return Some("<p>No room here: see report.json.</p>".into());
        };
        *room = rest;
        Some(Content::parse(text).to_html(Prose::AsLogged, Images::Named))
    };
    DisagreementCard {
        item: text::clip(&it.item, NAME),
        reviewer_said: text::clip(&it.reviewer_said, NAME),
        humans_said: text::clip(&it.humans_said, NAME),
        content: html(&it.content),
        evidence: html(&it.evidence),
        human_evidence: html(&it.human_evidence),
    }
}

fn row(it: &Disagreement) -> [TableCell; 6] {
    let start =
        |text: &Option<Box<str>>| TableCell::prose(&Content::parse(text.as_deref().unwrap_or_default()).to_text());
    [
        TableCell::name(&it.item),
        TableCell::name(&it.reviewer_said),
        TableCell::name(&it.humans_said),
        start(&it.content),
        start(&it.evidence),
        start(&it.human_evidence),
    ]
}
