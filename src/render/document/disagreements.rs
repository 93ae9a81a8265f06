//! The items on which a reviewer and people differ.

use super::{Badge, DisagreementCard, PageBlock, PageTable, Section, Shown, TableCell};
use crate::{
    render::{order, text, words},
    report::{CellName, Disagreement, Disagreements, ErrorKind, Severity, Trust, Verdict},
    words::shell_word,
};

/// The most characters of an item's id or of a rating.
const NAME: usize = 100;

/// The bytes that the disagreements of all the cells may come to, so that the page stays small enough to mail.
const PAGE_BYTES: usize = 5_000_000;

/// About what a disagreement takes on the page beside its text.
const MARKUP_BYTES: usize = 300;

/// The most that a terminal shows. A file takes them all.
const MOST_PRINTED: usize = 100;

fn bytes(disagreement: &Disagreement) -> usize {
    let Disagreement { item, reviewer_said, humans_said, .. } = disagreement;
    MARKUP_BYTES + item.len() + reviewer_said.len() + humans_said.len() + disagreement.text_bytes()
}

/// The bytes that each cell may take. What a cell with few disagreements leaves over goes to the others.
pub(super) fn room_for_each(cells: &[&Trust]) -> usize {
    let mut needs = Vec::from_iter(cells.iter().map(|cell| cell.disagreements.iter().map(bytes).sum::<usize>()));
    needs.sort_unstable();
    let mut left = PAGE_BYTES;
    for (served, need) in needs.iter().enumerate() {
        let share = left / (needs.len() - served);
        if *need > share {
            return share;
        }
        left -= need;
    }
    PAGE_BYTES
}

/// As many of the cell's disagreements as fit whole in `room` bytes.
pub(super) fn blocks(cell: &Trust, mut room: usize) -> [Option<PageBlock>; 5] {
    let all = &cell.disagreements;
    let fits =
        |it: &&Disagreement| !it.text_omitted && room.checked_sub(bytes(it)).inspect(|rest| room = *rest).is_some();
    let shown = Vec::from_iter(all.iter().take_while(fits));
    let among = if cell.tuning.is_some() { " among the labels open to tuning" } else { "" };
    let no_content =
        "What was rated is not shown where no input has it. Log it as `content`, or pass a file of items as `--items`.";
    let CellName { dimension, .. } = &cell.cell;
    let dimension = words::named(dimension).map_or(String::new(), |name| format!(" --dimension {}", shell_word(name)));
    let cut = format!(
        "Showing {} of {}, since the page holds {} MB of them. To read them all: `quis disagreements --reviewer {}{dimension}`.",
        words::count(shown.len()),
        words::counted(all.len(), "disagreement"),
        PAGE_BYTES / 1_000_000,
        shell_word(&cell.cell.versioned()),
    );
    [
        PageBlock::text(format!("It differs from people on {}{among}:", words::counted(all.len(), "item")))
            .filter(|_| !all.is_empty()),
        list(shown.iter().map(|it| card(it, None)).collect()),
        several(shown.iter().copied()),
        PageBlock::note(no_content).filter(|_| shown.iter().any(|it| it.content.is_none())),
        PageBlock::note(cut).filter(|_| shown.len() < all.len()),
    ]
}

impl Shown for Disagreements {
    fn section(&self) -> Option<Section> {
        let (all, shown) = (&self.disagreements, order::head(&self.disagreements, MOST_PRINTED));
        let cards = shown.iter().map(|it| card(&it.disagreement, Some(&it.cell)));
        let blocks = [
            list(cards.collect()),
            several(shown.iter().map(|it| &it.disagreement)),
            PageBlock::cut(MOST_PRINTED, all.len(), "disagreements", "the file that --csv or --jsonl writes"),
        ];
        Some(Section::new("disagreements", "Disagreements", blocks))
    }
}

/// Explains a rating such as `a / b`, if there is one.
fn several<'a>(mut shown: impl Iterator<Item = &'a Disagreement>) -> Option<PageBlock> {
    let has_several = |said: &str| said.contains(Disagreement::SEVERAL);
    shown.find(|it| has_several(&it.reviewer_said) || has_several(&it.humans_said))?;
    PageBlock::note(
        "Ratings such as \"a / b\" mean that people were tied, or that the reviewer gave both. On a pair of candidates, \
         its choice changed with the order in which they were shown.",
    )
}

fn card(it: &Disagreement, cell: Option<&CellName>) -> DisagreementCard {
    let [reviewer_said, humans_said] = [&it.reviewer_said, &it.humans_said].map(|said| text::clip(said, NAME));
    let reviewer = cell.map_or("The reviewer".into(), |cell| text::clip(&cell.to_string(), NAME));
    DisagreementCard {
        badge: match it.kind {
            Some(ErrorKind::Miss) => Badge::like(Verdict::Fail, "missed"),
            Some(ErrorKind::FalseAlarm) => Badge { word: "false alarm".into(), ..Badge::severity(Severity::Major) },
            None => Badge::plain("differs"),
        },
        item: text::clip(&it.item, NAME),
        said: format!("{reviewer} said {reviewer_said}, and people said {humans_said}."),
        content: it.content.clone(),
        evidence: it.evidence.clone(),
        human_evidence: it.human_evidence.clone(),
    }
}

fn list(cards: Vec<DisagreementCard>) -> Option<PageBlock> {
    let row = |card: &DisagreementCard| {
        let start = |text: &Option<Box<str>>| {
            TableCell::prose(&text.as_deref().map(DisagreementCard::text).unwrap_or_default())
        };
        let (kind, item) = (TableCell::badge(card.badge.clone()), TableCell::name(&card.item));
        [
            kind,
            item,
            TableCell::prose(&card.said),
            start(&card.content),
            start(&card.evidence),
            start(&card.human_evidence),
        ]
    };
    let heads = ["Kind", "Item", "Who said what", "What was rated", "The reviewer's reasons", "People's reasons"];
    let table = PageTable::new(heads, order::head(&cards, Trust::DISAGREEMENTS_SHOWN).iter().map(row))?;
    Some(PageBlock::Disagreements(cards, table))
}
