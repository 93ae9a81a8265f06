//! What `compare`, `estimate`, `route` and `agree` show.

use super::screen::{MOST_LISTED, Screen, Style, Tone};
use crate::{
    render::{order, text, words},
    report::{
        Comparison, Comparisons, Estimates, HumanAgreement, ItemChange, RankedCell, Route, SliceEstimate, Verdict,
    },
    stats::Estimate,
    words::list_of,
};

/// The most slices or ranked cells that are listed.
const MOST_ROWS: usize = 60;
/// The most items that are named on one line.
const MOST_ITEMS: usize = 8;

pub fn compare(section: &Comparisons, style: Style) -> String {
    let mut screen = Screen::new(style);
    if !section.pairs.is_empty() {
        screen = screen.with_margin("inconclusive".len());
    }
    for pair in order::head(&section.pairs, MOST_LISTED) {
        comparison(&mut screen, pair, section.pairs.len() > 1);
    }
    screen.more(section.pairs.len(), MOST_LISTED, "");
    for cells in order::head(&section.ranking, MOST_ROWS).chunk_by(|a, b| a.cell.dimension == b.cell.dimension) {
        screen.gap();
        ranking(&mut screen, cells);
    }
    screen.more(section.ranking.len(), MOST_ROWS, "");
    screen.finish()
}

/// The explanation is left out where the answer's reason, which follows, would repeat it.
fn comparison(screen: &mut Screen, pair: &Comparison, is_explained: bool) {
    let kappa =
        pair.difference.value().map(|_| format!(": kappa {}", words::estimate(&pair.difference, words::signed)));
    screen.entry(
        &words::outcome(pair.outcome),
        Tone::Of(pair.verdict),
        &(words::pair(pair) + &kappa.unwrap_or_default()),
    );
    if is_explained {
        screen.detail(&pair.explanation);
    }
    let differing = format!("Differs on {}", words::counted(pair.differing, "unlabelled item"));
    for (change, lead) in
        [(ItemChange::Broken, "Broke"), (ItemChange::Fixed, "Fixed"), (ItemChange::Differs, &differing)]
    {
        let items: Vec<_> = pair.items.iter().filter(|it| it.change == change).map(|it| &*it.item).collect();
        if !items.is_empty() {
            let more = if items.len() > MOST_ITEMS { ", …" } else { "" };
            screen.detail(&format!("{lead}: {}{more}", order::head(&items, MOST_ITEMS).join(", ")));
        }
    }
}

fn ranking(screen: &mut Screen, cells: &[RankedCell]) {
    screen.entry(
        "Rank",
        Tone::Strong,
        &format!("{}. Ranks that cannot be told apart overlap.", cells[0].cell.dimension),
    );
    let row = |ranked: &RankedCell| {
        let cost = ranked.cost.map(|cost| format!("  cost {}", words::cost(cost)));
        let figures = format!(
            "kappa {}  {}{}",
            words::estimate(&ranked.kappa, words::figure),
            ranked.verdict,
            cost.unwrap_or_default()
        );
        (words::ranks(ranked), Tone::Of(ranked.verdict), ranked.cell.versioned(), figures)
    };
    screen.columns(cells.iter().map(row).collect());
}

pub fn estimates(section: &Estimates, style: Style) -> String {
    let mut screen = Screen::new(style);
    for slices in order::head(&section.estimates, MOST_ROWS).chunk_by(|a, b| a.cell == b.cell) {
        screen.gap();
        screen.entry(
            "Work",
            Tone::Strong,
            &format!("{}, going by {}", words::estimated(slices[0].kind), slices[0].cell),
        );
        screen.columns(slices.iter().map(slice_row).collect());
    }
    screen.more(section.estimates.len(), MOST_ROWS, "");
    let mut differences = Screen::new(style).with_margin("inconclusive".len());
    for it in order::head(&section.differences, MOST_LISTED) {
        let line = format!("{} · {} → {}: {}", it.cell, it.a, it.b, words::estimate(&it.difference, words::signed));
        differences.entry(&words::outcome(it.outcome), Tone::Of(it.verdict), &line);
    }
    differences.more(section.differences.len(), MOST_LISTED, "");
    if !section.differences.is_empty() {
        screen.gap();
    }
    screen.finish() + &differences.finish()
}

fn slice_row(slice: &SliceEstimate) -> (String, Tone, String, String) {
    let show = words::mean(slice.kind);
    let (word, figure) = match (&slice.estimate, slice.labels_needed) {
        (Estimate::Defined(_), _) => ("", words::estimate(&slice.estimate, show)),
        (_, Some(needed)) => ("BLOCKED", format!("needs {}", words::counted(needed, "more label"))),
        (_, None) => ("BLOCKED", words::NO_FIGURE.into()),
    };
    let (labelled, judged) = (words::count(slice.labelled), words::count(slice.judged));
    let figures = format!("{figure}  reviewer said {}  labelled {labelled} of {judged}", show(slice.raw));
    (word.into(), Tone::Of(Verdict::Blocked), slice.slice_name().unwrap_or("all items".into()), figures)
}

pub fn routes(routes: &[Route], style: Style) -> String {
    let mut screen = Screen::new(style);
    let shown = order::head(routes, MOST_LISTED);
    for route in shown {
        screen.entry(
            &route.verdict.to_string(),
            Tone::Of(route.verdict),
            &format!("{}: {}", route.dimension, words::routing_rule(route)),
        );
        if route.rule.is_some() {
            let missed = route.missed_failures.as_ref().filter(|share| share.value().is_some());
            let figures = [
                Some(format!("{} of {}", words::percent(route.automated), words::counted(route.judged, "item"))),
                Some(format!("kappa {}", words::estimate(&route.kappa, words::figure))),
                missed.map(|share| format!("{} of failures missed", words::estimate(share, words::percent))),
                route.cost.map(|cost| format!("cost {} an item", words::cost(cost))),
            ];
            screen.detail(&figures.into_iter().flatten().collect::<Vec<_>>().join("; "));
        }
        if routes.len() > 1 {
            screen.detail(&route.explanation);
        }
    }
    screen.more(routes.len(), MOST_LISTED, "");
    let pins: Vec<_> = shown.iter().filter(|route| !route.pinned).filter_map(|route| route.settings.as_ref()).collect();
    if !pins.is_empty() {
        screen.gap();
        screen.entry(
            "Pin",
            Tone::Strong,
            "With these lines in quis.toml, later runs check the same rule and no other:",
        );
        // The lines are to be copied, so they are not wrapped.
        pins.iter().flat_map(|pin| pin.lines()).for_each(|line| screen.row("", Tone::Faint, &text::visible(line)));
    }
    screen.finish()
}

pub fn agree(sections: &[HumanAgreement], style: Style) -> String {
    let mut screen = Screen::new(style);
    for section in order::head(sections, MOST_LISTED) {
        let (name, alpha) = (words::labelling(section), words::estimate(section.alpha.deciding(), words::figure));
        let line = format!("{name}: alpha {alpha}, among {}", words::people(section.raters));
        screen.entry(&section.verdict.to_string(), Tone::Of(section.verdict), &line);
        if sections.len() > 1 {
            screen.detail(&section.explanation);
        }
        if !section.confused.is_empty() {
            screen.detail(&format!("Most confused: {}.", list_of(3, section.confused.iter().map(words::confused))));
        }
        for split in order::head(&section.discuss, 3) {
            screen.detail(&format!("Discuss {}: {}", split.item, split.ratings));
        }
    }
    screen.more(sections.len(), MOST_LISTED, "");
    screen.finish()
}
