//! The table of verdicts.

use unicode_width::UnicodeWidthStr;

use super::screen::{Screen, Tone, shorten};
use crate::{
    render::{order, words},
    report::{Trust, Verdict},
    stats::Interval,
};

/// Lists up to `most` cells, and explains the first `explained` of them.
pub fn list(screen: &mut Screen, cells: &[&Trust], min_kappa: f64, most: usize, explained: usize) {
    let shown = order::head(cells, most);
    if shown.is_empty() {
        return;
    }
    let name = |cell: &Trust| match words::ungated(cell) {
        Some(why) => format!("{} ({why})", cell.cell),
        None => cell.cell.to_string(),
    };
    let has_bars = screen.room() >= 60;
    let figures = figures(shown, min_kappa, has_bars);
    let room = screen.room().saturating_sub(2 + figures.iter().map(|it| it.width()).max().unwrap_or(0));
    let names: Vec<_> = shown.iter().map(|cell| shorten(&name(cell), room)).collect();
    let column = names.iter().map(|name| name.width()).max().unwrap_or(0);

    let needs = words::figure(min_kappa);
    let mark = if has_bars { " (┼)" } else { "" };
    screen.detail(&format!("Kappa is agreement with people: 0 is chance, and {needs}{mark} is needed."));
    for (place, ((cell, name), figures)) in shown.iter().zip(names).zip(figures).enumerate() {
        let line = format!("{name}{}  {figures}", " ".repeat(column - name.width()));
        screen.row(&cell.verdict.to_string(), Tone::Of(cell.verdict), &line);
        if place < explained && (cell.verdict != Verdict::Pass || cells.len() <= explained) {
            screen.detail(&cell.explanation);
        }
    }
    let rest = words::tally(cells[shown.len()..].iter().copied()).into_iter().filter(|(_, cells)| *cells > 0);
    let rest: Vec<_> = rest.map(|(verdict, cells)| format!("{} {verdict}", words::count(cells))).collect();
    screen.more(cells.len(), most, &rest.join(", "));
}

/// Each cell's kappa and bounds, padded so that the bars line up.
fn figures(cells: &[&Trust], min_kappa: f64, has_bars: bool) -> Vec<String> {
    let widest = |part: fn(Interval) -> f64| {
        cells.iter().filter_map(|cell| Some(words::figure(part(cell.kappa.interval()?)).len())).max().unwrap_or(0)
    };
    let (values, lows, highs) = (widest(|it| it.value), widest(|it| it.low), widest(|it| it.high));
    let line = |cell: &&Trust| {
        let Some(kappa) = cell.kappa.interval() else { return "no kappa".into() };
        let [value, low, high] = [kappa.value, kappa.low, kappa.high].map(words::figure);
        match has_bars {
            true => format!("kappa {value:>values$} [{low:>lows$} {} {high:>highs$}]", bar(kappa, min_kappa)),
            false => format!("kappa {value:>values$}"),
        }
    };
    cells.iter().map(line).collect()
}

/// Kappa from 0 to 1: heavy between the bounds, a dot at the estimate and a cross at the threshold.
fn bar(kappa: Interval, min_kappa: f64) -> String {
    const STEPS: usize = 10;
    let step = |value: f64| (value.clamp(0.0, 1.0) * STEPS as f64 + 1e-9).round() as usize;
    let (threshold, bounds) = (step(min_kappa), step(kappa.low)..=step(kappa.high));
    let glyph = |at| match (at == threshold, bounds.contains(&at)) {
        _ if at == step(kappa.value) => '●',
        (true, true) => '┿',
        (true, false) => '┼',
        (false, true) => '━',
        (false, false) => '┄',
    };
    (0..=STEPS).map(glyph).collect()
}
