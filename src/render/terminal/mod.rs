//! The document as people read it on standard error. It has no plots, and nothing is folded away.

mod screen;
mod table;

use self::screen::Screen;
pub use self::screen::Style;
use super::{
    document::{Badge, DisagreementCard, Page, PageBlock, Section},
    text,
};

/// Users' text with its control and bidirectional characters made visible.
pub fn plain(text: &str) -> String {
    text::visible(text).into()
}

/// The sections, and then the verdict and the next step, where the eye ends up.
pub fn page(page: &Page, style: Style) -> String {
    let mut screen = Screen::new(style, page.sections.iter().flat_map(badges).chain([&page.verdict]));
    for section in &page.sections {
        draw_section(&mut screen, section);
    }
    if !page.reason.is_empty() {
        screen.gap();
        screen.entry(&page.verdict, &page.reason);
    }
    screen.entry(&Badge::plain("Next"), &page.next_step);
    screen.finish()
}

/// The words that the section puts in the margin.
fn badges(section: &Section) -> Vec<&Badge> {
    let mut badges = Vec::from_iter(section.collapsibles.iter().filter_map(|it| it.badge.as_ref()));
    for block in &section.blocks {
        match block {
            PageBlock::Table(table) => badges.extend(table.rows.iter().filter_map(|row| row[0].badge.as_ref())),
            PageBlock::Disagreements(cards, _) => badges.extend(cards.iter().map(|card| &card.badge)),
            _ => {}
        }
    }
    badges
}

fn draw_section(screen: &mut Screen, section: &Section) {
    for block in &section.blocks {
        if matches!(block, PageBlock::Table(_)) {
            screen.gap();
        }
        draw_block(screen, block);
    }
    for collapsible in &section.collapsibles {
        let colon = if collapsible.hint.is_empty() { "" } else { ": " };
        let line = format!("{}{colon}{}", collapsible.title, collapsible.hint);
        screen.entry(collapsible.badge.as_ref().unwrap_or(&Badge::plain("")), &line);
        collapsible.blocks.iter().for_each(|block| draw_block(screen, block));
    }
}

fn draw_block(screen: &mut Screen, block: &PageBlock) {
    match block {
        PageBlock::Text(words) => screen.prose(words),
        PageBlock::Note(words) => screen.note(words),
        PageBlock::List(items) => items.iter().for_each(|item| screen.prose(item)),
        PageBlock::Facts(facts) => facts.iter().for_each(|(name, value)| screen.prose(&format!("{name}: {value}"))),
        PageBlock::Code(lines) => lines.iter().for_each(|line| screen.row(None, line)),
        PageBlock::Table(table) => table::draw(screen, table),
        PageBlock::Findings(cards) => {
            for card in cards {
                screen.entry(&card.badge, &format!("{} [{}]", card.message, card.code));
                screen.note(&card.fix);
            }
        }
        PageBlock::Disagreements(cards, _) => cards.iter().for_each(|card| disagreement(screen, card)),
        PageBlock::Links(_) | PageBlock::Plots(_) => {}
    }
}

fn disagreement(screen: &mut Screen, card: &DisagreementCard) {
    screen.entry(&card.badge, &format!("{}: {}", card.item, card.said));
    let parts = [("", &card.content), ("Its reasons: ", &card.evidence), ("People's reasons: ", &card.human_evidence)];
    for (lead, text) in parts {
        if let Some(text) = text {
            screen.quote(&format!("{lead}{}", DisagreementCard::text(text)));
        }
    }
    if card.has_text() {
        screen.gap();
    }
}
