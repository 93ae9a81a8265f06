//! Which reviewer, and which version of one, agrees best with people.

use super::{Badge, Collapsible, PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::{ChangedItem, Comparison, RankedCell},
};

const MOST_RANKED: usize = 60;
const MOST_PAIRS: usize = 24;
const MOST_PLOTS: usize = 4;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let (ranking, pairs) = (&report.compare.ranking, &report.compare.pairs);
    let row = |ranked: &RankedCell| {
        [
            TableCell::name(words::named(&ranked.cell.dimension).unwrap_or_default()),
            TableCell::name(&words::ranks(ranked)),
            TableCell::name(&ranked.cell.versioned()),
            TableCell::estimate(&ranked.kappa, words::figure),
            TableCell::count(ranked.n),
            ranked.cost.map_or_else(TableCell::default, |cost| TableCell::figure(Some(cost), words::cost)),
            TableCell::badge(Badge::verdict(ranked.verdict)),
        ]
    };
    let lead = "Reviewers are ranked by their agreement with people, each two on the items that both rated. Ranks that \
                cannot be told apart overlap. Coming first does not earn trust.";
    let heads = ["Dimension", "Rank", "Reviewer", "Kappa (range)", "Items", "Cost an item", "Verdict"];
    let dimensions = ranking.chunk_by(|a, b| a.cell.dimension == b.cell.dimension).zip(1..);
    let costs = dimensions
        .filter_map(|(cells, number)| plots::decisions::kappa_against_cost(cells, report.policy.min_kappa, number));
    let blocks = [
        PageBlock::text(lead).filter(|_| !ranking.is_empty()),
        PageBlock::table(heads, order::head(ranking, MOST_RANKED).iter().map(row)),
        PageBlock::cut(MOST_RANKED, ranking.len(), "ranked checks", "report.json"),
        PageBlock::plots(costs.take(MOST_PLOTS).chain(plots::decisions::differences(pairs, report.compare.margin))),
        PageBlock::cut(MOST_PAIRS, pairs.len(), "comparisons of versions", "report.json"),
    ];
    let collapsibles = order::head(pairs, MOST_PAIRS).iter().zip(1..).map(collapsible).collect();
    (!ranking.is_empty() || !pairs.is_empty())
        .then(|| Section { collapsibles, ..Section::new("compare", "Which is better", blocks) })
}

fn collapsible((pair, number): (&Comparison, usize)) -> Collapsible {
    let row = |it: &ChangedItem| {
        [&it.item, &words::code(it.change), &it.a_said, &it.b_said, it.humans_said.as_deref().unwrap_or_default()]
            .map(TableCell::name)
    };
    let (shown, all) = (pair.items.len(), pair.items.len() + pair.items_omitted as usize);
    let blocks = [
        PageBlock::text(&pair.explanation),
        PageBlock::table(
            ["Item", "Change", "Old version said", "New version said", "People said"],
            pair.items.iter().map(row),
        ),
        PageBlock::cut(
            shown,
            all,
            "items on which they differ",
            &format!("quis compare {} {} --limit {all}", pair.a, pair.b),
        ),
    ];
    let hint = format!("kappa {}", words::estimate(&pair.difference, words::signed));
    let badge = Some(Badge::like(pair.verdict, words::outcome(pair.outcome)));
    Collapsible { badge, ..Collapsible::new(format!("compare-{number}"), &words::pair(pair), hint, blocks) }
}
