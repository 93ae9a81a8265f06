//! How far the people who label agree with one another.

use super::{Badge, Collapsible, PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::{HumanAgreement, Pair, SplitItem},
    stats::Estimate,
    words::list_of,
};

const MOST_DIMENSIONS: usize = 24;
const MOST_PAIRS: usize = 10;
const MOST_ITEMS: usize = 10;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let lead = "A reviewer can be checked only against people who agree with one another. Alpha reads like kappa, for \
                a whole group.";
    let blocks = [
        PageBlock::text(lead),
        PageBlock::plots(plots::decisions::alphas(&report.agree, report.policy.min_kappa)),
        PageBlock::cut(MOST_DIMENSIONS, report.agree.len(), "dimensions", "report.json"),
    ];
    let collapsibles = order::head(&report.agree, MOST_DIMENSIONS).iter().zip(1..).map(collapsible).collect();
    (!report.agree.is_empty()).then(|| Section { collapsibles, ..Section::new("people", "Between people", blocks) })
}

fn collapsible((section, number): (&HumanAgreement, usize)) -> Collapsible {
    let defined = |estimate: &Estimate| estimate.value().map(|_| words::estimate(estimate, words::figure));
    let confused = list_of(usize::MAX, section.confused.iter().map(words::confused));
    let facts = PageBlock::facts([
        ("Alpha, nominal", defined(&section.alpha.nominal)),
        ("Alpha, ordinal", defined(&section.alpha.ordinal)),
        ("Alpha, interval", defined(&section.alpha.interval)),
        ("Fleiss' kappa", defined(&section.fleiss)),
        ("Most confused", Some(confused).filter(|_| !section.confused.is_empty())),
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
    let blocks = [
        PageBlock::text(&section.explanation),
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
    ];
    let alpha = words::optional(section.alpha.deciding().value(), words::figure);
    let hint =
        format!("alpha {alpha} on {}, among {}", words::counted(section.items, "item"), words::people(section.raters));
    let badge = Some(Badge::verdict(section.verdict));
    Collapsible { badge, ..Collapsible::new(format!("people-{number}"), &words::labelling(section), hint, blocks) }
}
