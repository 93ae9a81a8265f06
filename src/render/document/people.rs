//! How far the people who label agree with one another.

use super::{Badge, Collapsible, PageBlock, PageData, Section, Shown, TableCell};
use crate::{
    render::{order, plots, words},
    report::{HumanAgreement, Pair, SplitItem},
    stats::Estimate,
    words::list_of,
};

const MOST_DIMENSIONS: usize = 24;
const MOST_PAIRS: usize = 10;
/// The most items to discuss that are named at once. The page has a table of more.
const MOST_NAMED: usize = 3;
const MOST_ITEMS: usize = 10;

impl Shown for Vec<HumanAgreement> {
    fn section(&self) -> Option<Section> {
        let collapsibles = order::head(self, MOST_DIMENSIONS).iter().zip(1..).map(collapsible).collect();
        let cut = PageBlock::cut(MOST_DIMENSIONS, self.len(), "dimensions", "the JSON");
        (!self.is_empty()).then(|| Section { collapsibles, ..Section::new("people", "Between people", [cut]) })
    }
}

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let lead = "A reviewer can be checked only against people who agree with one another. Alpha reads like kappa, for \
                a whole group.";
    let plots = PageBlock::plots(plots::decisions::alphas(&report.agree, report.policy.min_kappa));
    let mut section = report.agree.section()?.on_the_page(lead, [plots]);
    for (collapsible, people) in section.collapsibles.iter_mut().zip(&report.agree) {
        collapsible.blocks.retain(|block| !matches!(block, PageBlock::List(_)));
        collapsible.blocks.extend(details(people).into_iter().flatten());
    }
    Some(section)
}

fn collapsible((section, number): (&HumanAgreement, usize)) -> Collapsible {
    let confused = format!("Most confused: {}.", list_of(usize::MAX, section.confused.iter().map(words::confused)));
    let discuss =
        order::head(&section.discuss, MOST_NAMED).iter().map(|it| format!("Discuss {}: {}", it.item, it.ratings));
    let blocks = [
        PageBlock::text(&section.explanation),
        PageBlock::text(confused).filter(|_| !section.confused.is_empty()),
        PageBlock::list(discuss),
    ];
    let alpha = words::estimate(section.alpha.deciding(), words::figure);
    let hint =
        format!("alpha {alpha} on {}, among {}", words::counted(section.items, "item"), words::people(section.raters));
    let badge = Some(Badge::verdict(section.verdict));
    Collapsible { badge, ..Collapsible::new(format!("people-{number}"), &words::labelling(section), hint, blocks) }
}

fn details(section: &HumanAgreement) -> [Option<PageBlock>; 4] {
    let defined = |estimate: &Estimate| estimate.value().map(|_| words::estimate(estimate, words::figure));
    let facts = PageBlock::facts([
        ("Alpha, nominal", defined(&section.alpha.nominal)),
        ("Alpha, ordinal", defined(&section.alpha.ordinal)),
        ("Alpha, interval", defined(&section.alpha.interval)),
        ("Fleiss' kappa", defined(&section.fleiss)),
    ]);
    let mut pairs: Vec<_> = section.pairs.iter().filter(|pair| pair.kappa.value().is_some()).collect();
    pairs.sort_by_key(|pair| order::key(pair.kappa.value()));
    let pair_row = |pair: &&Pair| {
        [
            TableCell::name(&pair.a),
            TableCell::name(&pair.b),
            TableCell::estimate(&pair.kappa, words::figure),
            TableCell::count(pair.n),
        ]
    };
    let item_row = |it: &SplitItem| {
        [
            TableCell::name(&it.item),
            TableCell::prose(&it.ratings),
            TableCell::prose(it.content.as_deref().unwrap_or_default()),
        ]
    };
    [
        facts,
        PageBlock::table(
            ["One person", "The other", "Kappa (range)", "Items"],
            order::head(&pairs, MOST_PAIRS).iter().map(pair_row),
        ),
        PageBlock::cut(MOST_PAIRS, pairs.len(), "pairs of people, lowest agreement first", "report.json"),
        PageBlock::table(
            ["Item to discuss", "Who said what", "What was rated"],
            order::head(&section.discuss, MOST_ITEMS).iter().map(item_row),
        ),
    ]
}
