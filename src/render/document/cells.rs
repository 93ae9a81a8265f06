//! Each cell's figures, plots and disagreements.

use rayon::prelude::*;

use super::{Badge, Block, Entry, Fold, Section, Subject};
use crate::{
    render::{
        order, plots,
        words::{self, estimate, figure, percent},
    },
    report::{Disagreement, Kind, Trust},
};

/// The most cells that are drawn.
pub const MOST_CELLS: usize = 50;
/// Up to this many cells are open from the start.
const FEW_CELLS: usize = 2;

/// The id of the fold for the cell at this place, if it has one.
pub fn anchor(place: usize) -> Option<String> {
    (place < MOST_CELLS).then(|| format!("cell-{}", place + 1))
}

pub(super) fn section(Subject { report, cells }: &Subject) -> Option<Section> {
    let show_kappa = words::beside(report.policy.min_kappa);
    let fold = |(place, cell): (usize, &&Trust)| {
        let kappa = cell.kappa.value().map_or("no kappa".into(), |kappa| format!("kappa {}", show_kappa(kappa)));
        let aside = words::ungated(cell).map_or(String::new(), |why| format!("; {why}"));
        let hint = format!("{kappa} on {}{aside}", words::counted(cell.n, "item"));
        let blocks =
            [Block::text(&cell.explanation), facts(cell, show_kappa), Block::plots(plots::cell::all(cell, place + 1))];
        let fold =
            Fold::new(anchor(place)?, &cell.cell.to_string(), hint, blocks.into_iter().chain(disagreements(cell)));
        Some(Fold { badge: Some(Badge::verdict(cell.verdict)), open: cells.len() <= FEW_CELLS, ..fold })
    };
    let folds: Vec<_> = order::head(cells, MOST_CELLS).par_iter().enumerate().filter_map(fold).collect();
    let cut = Block::cut(MOST_CELLS, cells.len(), "checks, gated and worst first", "report.json");
    (!folds.is_empty()).then(|| Section { folds, ..Section::new("cells", "Each check", [cut]) })
}

fn facts(cell: &Trust, show_kappa: impl Fn(f64) -> String) -> Option<Block> {
    let share = |share: Option<_>| share.map(|share| estimate(share, percent));
    let (scores, position) = (&cell.scores, cell.position.as_ref());
    let correlations = [("Pearson", scores.pearson), ("Spearman", scores.spearman), ("Kendall", scores.kendall)];
    let correlations: Vec<_> =
        correlations.iter().filter_map(|(by, r)| Some(format!("{by} {}", figure((*r)?)))).collect();
    let (corrected, show): (_, fn(f64) -> String) = match cell.kind {
        Kind::Scores => ("Mean score that people would give", figure),
        _ => ("Share that people would pass", percent),
    };
    let targeted =
        |it: &crate::report::Targeted| format!("{} of {}", estimate(&it.accuracy, percent), words::count(it.n));
    Block::facts([
        (format!("Kappa, {}", cell.weights.name()).as_str(), Some(estimate(&cell.kappa, show_kappa))),
        ("Same rating as people", share(Some(&cell.accuracy))),
        ("Passes what people pass", share(cell.tpr.as_ref())),
        ("Fails what people fail", share(cell.tnr.as_ref())),
        ("Mean score minus people's", scores.bias.map(words::signed)),
        ("Mean distance from people's", scores.mae.map(figure)),
        ("Correlation", Some(correlations.join(", ")).filter(|list| !list.is_empty())),
        ("Answered", Some(format!("{} of {}", percent(cell.answered), words::counted(cell.items, "item")))),
        ("Worth as independent items", cell.effective_n.map(|n| words::trimmed(n, 0))),
        ("More labels needed", cell.labels_needed.map(|labels| format!("about {}", words::count(labels)))),
        ("Same rating on targeted gold", cell.targeted.as_ref().map(targeted)),
        ("Chose the one shown first", share(position.map(|it| &it.first))),
        ("Same answer in both orders", share(position.map(|it| &it.consistent))),
        (corrected, cell.corrected.as_ref().map(|it| estimate(it, show))),
        ("Changed on", cell.changed_on.as_ref().map(|day| format!("{day}; the figures are for the items since"))),
    ])
}

fn disagreements(cell: &Trust) -> [Option<Block>; 3] {
    let row = |it: &Disagreement| {
        [
            Entry::name(&it.item),
            Entry::name(&it.reviewer_said),
            Entry::name(&it.humans_said),
            Entry::prose(it.content.as_deref().unwrap_or_default()),
            Entry::prose(it.evidence.as_deref().unwrap_or_default()),
        ]
    };
    let (most, all) = (Trust::DISAGREEMENTS_SHOWN, &cell.disagreements);
    let heads = ["Item", "Reviewer said", "People said", "What was rated", "The reviewer's evidence"];
    [
        Block::text(if all.is_empty() { "" } else { "Where the reviewer and people differ, worst first:" }),
        Block::table(heads, order::head(all, most).iter().map(row)),
        Block::cut(most, all.len(), "disagreements", "tables/disagreements.csv"),
    ]
}
