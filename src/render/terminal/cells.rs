//! The table of verdicts.

use unicode_width::UnicodeWidthStr;

use super::screen::{Screen, Tone, shorten};
use crate::{
    render::{order, words},
    report::{Trust, Verdict},
    stats::Interval,
};

/// Lists up to `most` of the ordered cells, and explains up to `explained` of them.
pub fn list(screen: &mut Screen, cells: &[&Trust], min_kappa: f64, most: usize, explained: usize) {
    let turns = in_turns(cells);
    let mut places = order::head(&turns, most).to_vec();
    places.sort_unstable();
    let shown: Vec<_> = places.iter().map(|&place| cells[place]).collect();
    let needs_words = |place: &&usize| cells[**place].verdict != Verdict::Pass || cells.len() <= explained;
    let explained: Vec<_> = turns.iter().filter(needs_words).take(explained).collect();
    if shown.is_empty() {
        return;
    }

    let has_bars = screen.room() >= 60;
    let figures = figures(&shown, min_kappa, has_bars);
    let room = screen.room().saturating_sub(2 + figures.iter().map(|it| it.width()).max().unwrap_or(0));
    let names: Vec<_> = shown.iter().map(|cell| shorten(&words::cell(cell), room)).collect();
    let column = names.iter().map(|name| name.width()).max().unwrap_or(0);

    let needs = words::figure(min_kappa);
    let mark = if has_bars { " (┼)" } else { "" };
    screen.detail(&format!("Kappa is agreement with people: 0 is chance, and {needs}{mark} is needed."));
    for ((place, name), figures) in places.iter().zip(names).zip(figures) {
        let cell = cells[*place];
        let line = format!("{name}{}  {figures}", " ".repeat(column - name.width()));
        screen.row(&cell.verdict.to_string(), Tone::Of(cell.verdict), &line);
        if explained.contains(&place) {
            screen.detail(&cell.explanation);
            screen.detail(&words::grounds(cell).unwrap_or_default());
        }
    }
    let rest = words::tally(turns[shown.len()..].iter().map(|&place| cells[place]))
        .into_iter()
        .filter(|(_, cells)| *cells > 0);
    let rest: Vec<_> = rest.map(|(verdict, cells)| format!("{} {verdict}", words::count(cells))).collect();
    screen.more(cells.len(), most, &rest.join(", "));
}

/// The cells' places with the verdicts taking turns, so that a cut list still has some of each.
fn in_turns(cells: &[&Trust]) -> Vec<usize> {
    let groups = order::grouped(0..cells.len(), |&place| (cells[place].gated, cells[place].verdict));
    let mut turns: Vec<_> = groups.into_iter().flat_map(|group| group.into_iter().enumerate()).collect();
    turns.sort_by_key(|&(turn, place)| (!cells[place].gated, turn, place));
    turns.into_iter().map(|(_, place)| place).collect()
}

/// Each cell's kappa and bounds, padded so that the bars line up.
fn figures(cells: &[&Trust], min_kappa: f64, has_bars: bool) -> Vec<String> {
    let show = words::beside(min_kappa);
    let widest = |part: fn(Interval) -> f64| {
        cells.iter().filter_map(|cell| Some(show(part(cell.kappa.interval()?)).len())).max().unwrap_or(0)
    };
    let (values, lows, highs) = (widest(|it| it.value), widest(|it| it.low), widest(|it| it.high));
    let line = |cell: &&Trust| {
        let Some(kappa) = cell.kappa.interval() else { return "no kappa".into() };
        let [value, low, high] = [kappa.value, kappa.low, kappa.high].map(show);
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
        (true, true) if (kappa.low..=kappa.high).contains(&min_kappa) => '┿',
        (true, _) => '┼',
        (false, true) => '━',
        (false, false) => '┄',
    };
    (0..=STEPS).map(glyph).collect()
}
