//! Each cell's figures, plots and disagreements.

use rayon::prelude::*;

use super::{Badge, Collapsible, PageBlock, PageData, Section, TableCell, disagreements};
use crate::{
    render::{
        order, plots,
        words::{self, estimate, figure, percent},
    },
    report::{Challenge, ChallengeOutcome, LabelFigures, Trust, Verdict},
};

/// The most cells that are drawn.
pub const MOST_CELLS: usize = 50;
/// Up to this many cells are open from the start.
const FEW_CELLS: usize = 2;
const MOST_LABELS: usize = 12;

/// The id of the collapsible for the cell at this place, if it has one.
pub fn anchor(place: usize) -> Option<String> {
    (place < MOST_CELLS).then(|| format!("cell-{}", place + 1))
}

pub(super) fn section(PageData { report, cells }: &PageData) -> Option<Section> {
    let show_kappa = words::beside(report.policy.min_kappa);
    let collapsible = |(place, cell): (usize, &&Trust)| {
        let kappa = cell.kappa.value().map_or("no kappa".into(), |kappa| format!("kappa {}", show_kappa(kappa)));
        let aside = words::ungated(cell).map_or(String::new(), |why| format!("; {why}"));
        let hint = format!("{kappa} on {}{aside}", words::counted(cell.n, "item"));
        let figures = [
            PageBlock::text(&cell.explanation),
            PageBlock::text(words::held_out(cell).unwrap_or_default()),
            facts(cell, show_kappa),
            PageBlock::plots(plots::cell::all(cell, place + 1)),
            fractions(cell),
            per_label(cell),
            PageBlock::cut(MOST_LABELS, cell.per_label.len(), "labels, the commonest first", "report.json"),
        ];
        let blocks =
            figures.into_iter().chain(challenges(cell)).chain(disagreements::blocks(cell, cells.len().min(MOST_CELLS)));
        let collapsible = Collapsible::new(anchor(place)?, &cell.cell.to_string(), hint, blocks);
        Some(Collapsible { badge: Some(Badge::verdict(cell.verdict)), open: cells.len() <= FEW_CELLS, ..collapsible })
    };
    let collapsibles: Vec<_> = order::head(cells, MOST_CELLS).par_iter().enumerate().filter_map(collapsible).collect();
    let cut =
        PageBlock::cut(MOST_CELLS, cells.len(), "checks, with those that decide the verdict first", "report.json");
    (!collapsibles.is_empty()).then(|| Section { collapsibles, ..Section::new("cells", "Each check", [cut]) })
}

fn facts(cell: &Trust, show_kappa: impl Fn(f64) -> String) -> Option<PageBlock> {
    let share = |share: Option<_>| share.map(|share| estimate(share, percent));
    let (scores, position) = (&cell.scores, cell.position.as_ref());
    let correlations = [("Pearson", scores.pearson), ("Spearman", scores.spearman), ("Kendall", scores.kendall)];
    let correlations: Vec<_> =
        correlations.iter().filter_map(|(by, r)| Some(format!("{by} {}", figure((*r)?)))).collect();
    let targeted =
        |it: &crate::report::Targeted| format!("{} of {}", estimate(&it.accuracy, percent), words::count(it.n));
    PageBlock::facts([
        (format!("Kappa, {}", cell.weights.name()).as_str(), Some(estimate(&cell.kappa, &show_kappa))),
        ("Kappa on the labels open to tuning", cell.tuning.as_ref().map(|it| estimate(&it.kappa, &show_kappa))),
        ("Same rating as people", share(Some(&cell.accuracy))),
        ("Passes what people pass", share(cell.tpr.as_ref())),
        ("Fails what people fail", share(cell.tnr.as_ref())),
        ("Mean score minus people's", scores.bias.map(words::signed)),
        ("Mean distance from people's", scores.mae.map(figure)),
        ("Correlation", Some(correlations.join(", ")).filter(|list| !list.is_empty())),
        ("Answered", Some(format!("{} of {}", percent(cell.answered), words::counted(cell.items, "item")))),
        ("Share of the labelled items that it reviewed", cell.coverage.map(percent)),
        ("Worth as independent items", cell.effective_n.map(|n| words::trimmed(n, 0))),
        ("More labels needed", cell.labels_needed.map(|labels| format!("about {}", words::count(labels)))),
        ("Labels from a weighted draw", cell.drawn.map(words::count)),
        (
            "More labels needed by the exact rule",
            cell.labels_needed_with_draw.map(|labels| format!("about {}", words::count(labels))),
        ),
        (
            "Its draw",
            cell.latest_proof()
                .filter(|proof| !cell.explanation.contains(&proof.statement))
                .map(|proof| proof.statement.clone()),
        ),
        ("Same rating on targeted gold", cell.targeted.as_ref().map(targeted)),
        ("Chose the one shown first", share(position.map(|it| &it.first))),
        ("Same answer in both orders", share(position.map(|it| &it.consistent))),
        (words::estimated(cell.kind), cell.corrected.as_ref().map(|it| estimate(it, words::mean(cell.kind)))),
        ("Changed on", cell.changed_on.as_ref().map(|day| format!("{day}; the figures are for the items since"))),
    ])
}

/// Precision, recall and F1 for the labels that people used most.
fn per_label(cell: &Trust) -> Option<PageBlock> {
    let mut labels: Vec<_> = cell.per_label.iter().collect();
    labels.sort_by_key(|it| order::key(Some(-it.support)));
    let row = |it: &&LabelFigures| {
        let [precision, recall, f1] =
            [&it.precision, &it.recall, &it.f1].map(|share| TableCell::estimate(share, percent));
        [
            TableCell::name(&it.label),
            TableCell::figure(Some(it.support), |items| words::trimmed(items, 1)),
            precision,
            recall,
            f1,
        ]
    };
    let heads = ["Label", "Items, by people", "Precision (range)", "Recall (range)", "F1 (range)"];
    PageBlock::table(heads, order::head(&labels, MOST_LABELS).iter().map(row))
}

/// What was tried against the cell's PASS. Challenges that had nothing to examine are only named.
fn challenges(cell: &Trust) -> [Option<PageBlock>; 3] {
    let row = |challenge: &Challenge| {
        let verdict = if challenge.outcome == ChallengeOutcome::Survived { Verdict::Pass } else { Verdict::Blocked };
        [
            TableCell::badge(Badge::like(verdict, words::code(challenge.outcome))),
            TableCell::name(&challenge.name.replace('_', " ")),
            TableCell::prose(&challenge.explanation),
        ]
    };
    let tried = cell.challenges.iter().filter(|challenge| challenge.outcome != ChallengeOutcome::NotApplicable);
    let idle =
        words::challenges(cell, ChallengeOutcome::NotApplicable).collect::<Vec<_>>().join(", ").replace('_', " ");
    let lead = "Its figures are good enough to pass, so quis looked for ways in which they might flatter it.";
    [
        PageBlock::text(if cell.challenges.is_empty() { "" } else { lead }),
        PageBlock::table(["Outcome", "Challenge", "What was found"], tried.map(row)),
        PageBlock::note(format!("The data held nothing to examine for: {idle}.")).filter(|_| !idle.is_empty()),
    ]
}

/// Explains the parts of items in the counts, if there are any.
fn fractions(cell: &Trust) -> Option<PageBlock> {
    let has_fraction = cell.confusion.counts.iter().flatten().any(|count| (count - count.round()).abs() > 1e-6);
    if cell.drawn.is_some() {
        return PageBlock::note(
            "A draw served rare ratings more often, so the counts are weighted to stand for all the items.",
        );
    }
    let why = "Some counts are not whole. An item counts once, so it is shared out where people were tied, or where the \
               reviewer rated it in both orders or in several rounds.";
    PageBlock::note(why).filter(|_| has_fraction)
}
