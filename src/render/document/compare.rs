//! Which reviewer, and which version of one, agrees best with people.

use super::{Badge, Collapsible, PageBlock, PageData, Section, Shown, TableCell};
use crate::{
    render::{order, plots, words},
    report::{ChangedItem, ComparedSide, Comparison, Comparisons, ErrorKind, ItemChange, RankedCell},
    stats::Estimate,
    words::list_of,
};

const MOST_RANKED: usize = 60;
const MOST_PAIRS: usize = 24;
const MOST_PLOTS: usize = 4;
/// The most items that are named on one line.
const MOST_ITEMS: usize = 8;

impl Shown for Comparisons {
    fn section(&self) -> Option<Section> {
        let Self { ranking, pairs, .. } = self;
        let row = |ranked: &RankedCell| {
            [
                TableCell::badge(Badge::verdict(ranked.verdict)),
                TableCell::name(words::named(&ranked.cell.dimension).unwrap_or_default()),
                TableCell::name(&words::ranks(ranked)),
                TableCell::name(&ranked.cell.versioned()),
                TableCell::estimate(&ranked.kappa, words::figure),
                TableCell::count(ranked.n),
                TableCell::cost(ranked.cost),
            ]
        };
        let heads = ["Verdict", "Dimension", "Rank", "Reviewer", "Kappa", "Items", "Cost an item"];
        // The reviewers of a dimension take turns with those of the others, so that a cut list has the best of each.
        let ranked = order::taking_turns(ranking.iter(), MOST_RANKED, |ranked| &ranked.cell.dimension);
        let blocks = [
            PageBlock::table(heads, ranked.into_iter().map(row)),
            PageBlock::cut(MOST_RANKED, ranking.len(), "rows, with the best of each dimension", "the JSON"),
            PageBlock::cut(MOST_PAIRS, pairs.len(), "comparisons", "the JSON"),
        ];
        let collapsibles = order::head(pairs, MOST_PAIRS).iter().zip(1..).map(collapsible).collect();
        (!ranking.is_empty() || !pairs.is_empty())
            .then(|| Section { collapsibles, ..Section::new("compare", "Which is better", blocks) })
    }
}

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let Comparisons { ranking, pairs, margin } = &report.compare;
    let lead = "Reviewers are ranked by their agreement with people, each two on the items that both rated. Ranks that \
                cannot be told apart overlap. Coming first does not earn trust.";
    let dimensions = ranking.chunk_by(|a, b| a.cell.dimension == b.cell.dimension).zip(1..);
    let costs = dimensions
        .filter_map(|(cells, number)| plots::decisions::kappa_against_cost(cells, report.policy.min_kappa, number));
    let plots = PageBlock::plots(costs.take(MOST_PLOTS).chain(plots::decisions::differences(pairs, *margin)));
    let mut section = report.compare.section()?.on_the_page(if ranking.is_empty() { "" } else { lead }, [plots]);
    for (collapsible, pair) in section.collapsibles.iter_mut().zip(pairs) {
        collapsible.blocks.extend(changed_items(pair).into_iter().flatten());
    }
    Some(section)
}

fn collapsible((pair, number): (&Comparison, usize)) -> Collapsible {
    let side = |(name, side): (&String, &ComparedSide)| {
        let rate = |counts: Option<(f64, f64)>, rate: &Option<Estimate>| {
            let Some(((part, whole), share)) = counts.zip(rate.as_ref().map(Estimate::value)) else {
                return TableCell::default();
            };
            TableCell::shown(
                format!("{} ({})", words::share(part, whole), words::optional(share, words::percent)),
                share,
            )
        };
        let caught = rate(side.counts.map(|it| (it.caught, it.failures)), &side.caught);
        let false_alarms = rate(side.counts.map(|it| (it.false_alarms, it.good)), &side.false_alarms);
        [TableCell::name(name), caught, false_alarms, TableCell::cost(side.cost)]
    };
    let has_figures = pair.n > 0 && pair.sides.iter().any(|side| side.counts.is_some() || side.cost.is_some());
    let sides = [&pair.a, &pair.b].into_iter().zip(&pair.sides).filter(|_| has_figures).map(side);
    let blocks = [
        PageBlock::text(&pair.explanation),
        PageBlock::table(["Reviewer", "Failures caught", "False alarms", "Cost an item"], sides),
        PageBlock::list(changes(pair)),
    ];
    let difference = pair
        .difference
        .value()
        .map(|_| format!("kappa changes by {}", words::estimate(&pair.difference, words::signed)));
    let badge = Some(Badge::like(pair.verdict, words::outcome(pair.outcome)));
    let collapsible =
        Collapsible::new(format!("compare-{number}"), &words::pair(pair), difference.unwrap_or_default(), blocks);
    Collapsible { badge, ..collapsible }
}

/// A line for each kind of change, with the first few of its items that may be shown.
fn changes(pair: &Comparison) -> impl Iterator<Item = String> {
    let other_breaks = pair.new_misses.is_none().then_some(pair.broken);
    let kinds = [
        ("New misses", pair.new_misses, ItemChange::Broken, Some(ErrorKind::Miss)),
        ("New false alarms", pair.new_false_alarms, ItemChange::Broken, Some(ErrorKind::FalseAlarm)),
        ("Broken", other_breaks, ItemChange::Broken, None),
        ("Fixed", Some(pair.fixed), ItemChange::Fixed, None),
        ("Unlabelled, and rated differently", Some(pair.differing), ItemChange::Differs, None),
    ];
    kinds.into_iter().filter_map(|(name, count, change, error)| {
        let count = count.filter(|&count| count > 0)?;
        let items = pair.items.iter().filter(|it| it.change == change && error.is_none_or(|_| it.error == error));
        let items = Vec::from_iter(items.take(MOST_ITEMS).map(|it| &it.item));
        let more = if (items.len() as u64) < count { ", …" } else { "" };
        let named = if items.is_empty() { String::new() } else { format!(" ({}{more})", list_of(MOST_ITEMS, items)) };
        Some(format!("{name}: {}{named}", words::count(count)))
    })
}

fn changed_items(pair: &Comparison) -> [Option<PageBlock>; 2] {
    let row = |it: &ChangedItem| {
        [&it.item, &words::code(it.change), &it.a_said, &it.b_said, it.humans_said.as_deref().unwrap_or_default()]
            .map(TableCell::name)
    };
    let heads = ["Item", "Change", "Old version said", "New version said", "People said"];
    let (shown, all) = (pair.items.len(), pair.items.len() + pair.items_omitted as usize);
    let [a, b] = [&pair.a, &pair.b].map(|name| crate::words::shell_word(name));
    let command = format!("`quis compare {a} {b} --limit {all}`");
    [
        PageBlock::table(heads, pair.items.iter().map(row)),
        PageBlock::cut(shown, all, "items on which they differ", &command),
    ]
}
