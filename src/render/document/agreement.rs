//! The report's "Between reviewers" section: how well reviewers agree with one another, and people with one another.

use super::{PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::Agreement,
};

const MOST_PANELS: usize = 40;
const MOST_PLOTS: usize = 8;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let has_figures = |panel: &&Agreement| !panel.pairs.is_empty() || panel.human_alpha.value().is_some();
    let mut panels: Vec<_> = report.agreement.iter().filter(has_figures).collect();
    panels.sort_by_key(|panel| (panel.pairs.is_empty(), order::key(panel.alpha.value())));
    let row = |panel: &&Agreement| {
        let defined = panel.pairs.iter().filter_map(|pair| Some((pair, pair.kappa.value()?)));
        let least = defined.min_by_key(|(_, kappa)| order::key(Some(*kappa)));
        let least = least.map(|(pair, kappa)| format!("{} and {}: kappa {}", pair.a, pair.b, words::figure(kappa)));
        [
            TableCell::name(&words::rubric(&panel.dimension, &panel.rubric_version)),
            TableCell::estimate(&panel.alpha, words::figure),
            TableCell::estimate(&panel.human_alpha, words::figure),
            TableCell::count(panel.pairs.len() as u64),
            TableCell::prose(&least.unwrap_or_default()),
        ]
    };
    let lead = "Reviewers that disagree with one another point to an unclear rubric, unless one is known to be poor. \
                Their agreement earns no trust, \
                since they can be wrong together. Alpha reads like kappa, for a whole group.";
    let heads = ["Dimension", "Alpha among reviewers", "Alpha among people", "Pairs", "Furthest apart"];
    let matrix =
        |(number, panel): (usize, &&Agreement)| plots::comparison::agreement(panel, report.policy.min_kappa, number);
    let with_pairs = panels.iter().filter(|panel| !panel.pairs.is_empty()).count();
    let unpaired = panels.iter().map(|panel| panel.reviewers_unpaired).max().filter(|&most| most > 0);
    let unpaired =
        unpaired.map(|most| format!(" Pairs leave out the reviewers with the fewest ratings, up to {most} of them."));
    let blocks = [
        PageBlock::text(format!("{lead}{}", unpaired.unwrap_or_default())),
        PageBlock::table(heads, order::head(&panels, MOST_PANELS).iter().map(row)),
        PageBlock::cut(MOST_PANELS, panels.len(), "panels, lowest agreement first", "report.json"),
        PageBlock::plots((1..=MOST_PLOTS).zip(&panels).filter_map(matrix)),
        PageBlock::cut(MOST_PLOTS, with_pairs, "panels in the plots", "report.json"),
    ];
    (!panels.is_empty()).then(|| Section::new("agreement", "Between reviewers", blocks))
}
