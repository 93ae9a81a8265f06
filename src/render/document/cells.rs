//! Each cell's figures, plots and disagreements.

use rayon::prelude::*;

use super::{Badge, Collapsible, PageBlock, PageData, Section, TableCell, disagreements};
use crate::{
    render::{
        order, plots,
        words::{self, estimate, figure, percent},
    },
    report::{CellName, Challenge, ChallengeOutcome, Kind, LabelFigures, PassMark, Trust, Verdict},
};

/// The most cells that have a row and a fold, and the most of those that have plots.
pub const MOST_CELLS: usize = 500;
pub const MOST_PLOTTED: usize = 50;
/// Up to this many cells in use are open from the start.
const FEW_CELLS: usize = 2;
const MOST_LABELS: usize = 12;

/// The id of the cell's fold, if it has one.
pub fn anchor(data: &PageData, cell: &CellName) -> Option<String> {
    Some(format!("cell-{}", data.shown.iter().position(|shown| shown.cell == *cell)? + 1))
}

pub(super) fn section(PageData { report, cells, shown }: &PageData) -> Option<Section> {
    let (plotted, room) = (order::in_turns(shown, MOST_PLOTTED), disagreements::room_for_each(shown));
    let is_few = cells.iter().filter(|cell| cell.current).count() <= FEW_CELLS;
    let collapsible = |(place, cell): (usize, &&Trust)| {
        let has_plots = plotted.iter().any(|other| other.cell == cell.cell);
        let figures = [
            PageBlock::text(&cell.explanation).filter(|_| !(cell.gated && report.rests_on_one_cell())),
            PageBlock::plots(if has_plots { plots::cell::all(cell, place + 1) } else { Vec::new() }),
            fractions(cell).filter(|_| has_plots),
            facts(cell, words::kappa_of(cell)),
            per_label(cell).filter(|_| cell.kind != Kind::PassFail),
            PageBlock::cut(MOST_LABELS, cell.per_label.len(), "labels, the commonest first", "report.json"),
        ];
        let blocks = figures
            .into_iter()
            .chain(pass_marks(cell))
            .chain(challenges(cell))
            .chain(disagreements::blocks(cell, room));
        let findings = report.findings.iter().filter(|finding| finding.cells.contains(&cell.cell)).count();
        let hints = [
            words::ungated(cell).map(String::from),
            Some(words::counted(cell.disagreements.len(), "disagreement")).filter(|_| cell.n > 0),
            Some(words::counted(findings, "finding")).filter(|_| findings > 0),
        ];
        let hint = Vec::from_iter(hints.into_iter().flatten()).join(", ");
        let collapsible = Collapsible::new(format!("cell-{}", place + 1), &cell.cell.to_string(), hint, blocks);
        Collapsible { badge: Some(Badge::verdict(cell.verdict)), open: is_few && cell.current, ..collapsible }
    };
    let collapsibles: Vec<_> = shown.par_iter().enumerate().map(collapsible).collect();
    let blocks = [
        PageBlock::plots(plots::comparison::kappa(&plotted)),
        PageBlock::cut(MOST_PLOTTED, cells.len(), "rows in the plots, with the best of each verdict", "report.json"),
    ];
    (!collapsibles.is_empty()).then(|| Section { collapsibles, ..Section::new("cells", "Each reviewer", blocks) })
}

/// What it would catch and flag at each pass mark, if it gives scores.
fn pass_marks(cell: &Trust) -> [Option<PageBlock>; 2] {
    let row = |it: &PassMark| {
        let [caught, false_alarms] = [it.caught, it.false_alarms].map(|share| TableCell::figure(Some(share), percent));
        [TableCell::figure(Some(it.mark), |mark| words::trimmed(mark, 4)), caught, false_alarms]
    };
    let whose =
        if cell.kind == Kind::Scores && cell.counts.is_none() { "its scores and people's" } else { "its scores" };
    let lead = format!("If {whose} under a pass mark were taken for failures, it would catch and flag these shares:");
    [
        PageBlock::text(lead).filter(|_| !cell.pass_marks.is_empty()),
        PageBlock::table(["Pass mark", "Failures caught", "False alarms"], cell.pass_marks.iter().map(row)),
    ]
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
        ("Failures caught", share(cell.caught.as_ref())),
        ("False alarms", share(cell.false_alarms.as_ref())),
        ("Labels used", Some(words::share(cell.n as f64, cell.labelled() as f64))),
        ("Labels taken as picked", Some(cell.sampling.meaning().into()).filter(|_| cell.n > 0 && cell.drawn.is_none())),
        ("Scope", cell.scope.clone()),
        ("Mean score minus people's", scores.bias.map(words::signed)),
        ("Mean distance from people's", scores.mae.map(figure)),
        ("Correlation", Some(correlations.join(", ")).filter(|list| !list.is_empty())),
        ("Answered", Some(format!("{} of {}", percent(cell.answered), words::counted(cell.items, "item")))),
        ("Worth as independent items", cell.effective_n.map(|n| words::trimmed(n, 0))),
        ("Labels from a weighted draw", cell.drawn.map(words::count)),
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

/// What was tried against the cell's PASS, where the data held something to examine.
fn challenges(cell: &Trust) -> [Option<PageBlock>; 2] {
    let row = |challenge: &Challenge| {
        let verdict = if challenge.outcome == ChallengeOutcome::Survived { Verdict::Pass } else { Verdict::Blocked };
        [
            TableCell::badge(Badge::like(verdict, words::code(challenge.outcome))),
            TableCell::name(&challenge.name.replace('_', " ")),
            TableCell::prose(&challenge.explanation),
        ]
    };
    let tried = cell.challenges.iter().filter(|challenge| challenge.outcome != ChallengeOutcome::NotApplicable);
    let lead = "Its figures are good enough to pass, so quis looked for ways in which they might flatter it.";
    [
        PageBlock::text(if tried.clone().next().is_none() { "" } else { lead }),
        PageBlock::table(["Outcome", "Challenge", "What was found"], tried.map(row)),
    ]
}

/// Explains the parts of items in the counts, if there are any.
fn fractions(cell: &Trust) -> Option<PageBlock> {
    let has_fraction = cell.confusion.counts.iter().flatten().any(|count| (count - count.round()).abs() > 1e-6);
    if cell.is_weighed() {
        return PageBlock::note(
            "Some items were likelier than others to be labelled, so the plots weigh them to stand for all.",
        );
    }
    let why = "Some counts are not whole. An item counts once, so it is shared out where people were tied, or where the \
               reviewer rated it in both orders or in several rounds.";
    PageBlock::note(why).filter(|_| has_fraction)
}
