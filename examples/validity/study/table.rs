//! Measured figures, the promises that they are held to, and their place in the page.

use std::ops::RangeInclusive;

/// A figure further than this many Monte Carlo errors outside its promise did not get there by chance.
const BEYOND_CHANCE: f64 = 3.0;

/// The generated page, before it has any table.
pub const EMPTY_PAGE: &str = "# Validity tables

The [validity study](validity.md) writes this page, so do not edit it. A figure in **bold** is outside its promise.
";

#[derive(Clone, Default)]
pub struct Figure {
    text: String,
    /// What it measured, and the standard error that it would have on the edge of its promise.
    value: Option<f64>,
    promise: Option<(RangeInclusive<f64>, f64)>,
    /// The page publishes it as a shortfall.
    conceded: bool,
}

/// How often something happened.
#[derive(Clone, Copy, Default)]
pub struct Rate {
    pub times: usize,
    pub runs: usize,
}

impl Rate {
    pub fn add(&mut self, happened: bool) {
        (self.times, self.runs) = (self.times + usize::from(happened), self.runs + 1);
    }

    pub fn share(self) -> Option<f64> {
        (self.runs > 0).then(|| self.times as f64 / self.runs as f64)
    }

    pub fn shown(self) -> Figure {
        Figure::new(self.share(), |share| format!("{:.1}%", 100.0 * share))
    }

    pub fn at_most(self, limit: f64) -> Figure {
        self.shown().within(0.0..=limit, self.error_at(limit))
    }

    pub fn at_least(self, limit: f64) -> Figure {
        self.shown().within(limit..=1.0, self.error_at(limit))
    }

    /// The last term allows for the skew of a small count.
    fn error_at(self, share: f64) -> f64 {
        (share * (1.0 - share) / self.runs as f64).sqrt() + 0.5 / self.runs as f64
    }
}

impl std::iter::Sum for Rate {
    fn sum<I: Iterator<Item = Self>>(rates: I) -> Self {
        rates.fold(Self::default(), |sum, rate| Self { times: sum.times + rate.times, runs: sum.runs + rate.runs })
    }
}

/// The median of some values, and its standard error from the order statistics around it.
pub fn median(mut values: Vec<f64>) -> Option<(f64, f64)> {
    values.sort_by(f64::total_cmp);
    let (last, reach) = (values.len().checked_sub(1)?, (values.len() as f64).sqrt().ceil() as usize);
    let (below, above) = (values[(last / 2).saturating_sub(reach)], values[last.min(last / 2 + reach)]);
    Some((values[last / 2], (above - below) / 4.0))
}

/// The median of some runs' labels, of which there were at most `last`. It is held to `target`, if there is one.
pub fn median_labels(labels: Vec<f64>, last: usize, target: Option<f64>) -> Figure {
    let (labels, error) = median(labels).unwrap();
    let figure = Figure::new(Some(labels), |it| if it.is_finite() { it.to_string() } else { format!("over {last}") });
    target.map_or(figure.clone(), |most| figure.within(0.0..=most, error.min(most / 10.0)))
}

impl Figure {
    pub fn new(value: Option<f64>, show: impl Fn(f64) -> String) -> Self {
        Self { text: value.map_or("–".into(), show), value, ..Self::default() }
    }

    pub fn text(text: impl ToString) -> Self {
        Self { text: text.to_string(), ..Self::default() }
    }

    pub fn within(self, range: RangeInclusive<f64>, error: f64) -> Self {
        Self { promise: Some((range, error)), ..self }
    }

    pub fn conceded_if(self, conceded: bool) -> Self {
        Self { conceded, ..self }
    }

    fn misses_by(&self, errors: f64) -> bool {
        self.value.zip(self.promise.as_ref()).is_some_and(|(value, (range, error))| {
            (range.start() - value).max(value - range.end()) > errors * error + 1e-12
        })
    }
}

pub struct Row {
    pub name: String,
    pub figures: Vec<Figure>,
}

pub struct Table {
    /// Its heading in the page.
    pub name: &'static str,
    pub caption: String,
    /// The first is that of the rows' names.
    pub columns: Vec<&'static str>,
    pub rows: Vec<Row>,
}

impl Table {
    /// The figures that miss their promise beyond chance, other than published shortfalls.
    pub fn broken_promises(&self) -> Vec<String> {
        let figures =
            self.rows.iter().flat_map(|row| row.figures.iter().zip(&self.columns[1..]).map(move |it| (row, it)));
        figures
            .filter(|(_, (figure, _))| !figure.conceded && figure.misses_by(BEYOND_CHANCE))
            .map(|(row, (figure, column))| format!("{}, {}, {column}: {}", self.name, row.name, figure.text))
            .collect()
    }

    /// `page`, with this table in place of the one that it had, or else at its end.
    pub fn written_into(&self, page: &str) -> String {
        let heading = format!("\n## {}\n", self.name);
        let (before, rest) = page.split_once(&heading).unwrap_or((page, ""));
        let after = rest.find("\n## ").map_or("", |next| &rest[next..]);
        let mut text = format!("| {} |\n|---|{}\n", self.columns.join(" | "), "--:|".repeat(self.columns.len() - 1));
        for row in &self.rows {
            let show = |it: &Figure| if it.misses_by(0.0) { format!("**{}**", it.text) } else { it.text.clone() };
            text += &format!("| {} | {} |\n", row.name, row.figures.iter().map(show).collect::<Vec<_>>().join(" | "));
        }
        format!("{before}{heading}\n{}\n\n{text}{after}", self.caption)
    }
}

/// A last row that pools each column's runs over the scenarios.
pub fn pooled<const COLUMNS: usize>(rates: &[[Rate; COLUMNS]]) -> [Rate; COLUMNS] {
    std::array::from_fn(|column| rates.iter().map(|row| row[column]).sum())
}

/// The runs behind a figure, and the Monte Carlo error that they give it at `share`.
pub fn caption(runs: usize, share: f64) -> String {
    let error = 100.0 * (share * (1.0 - share) / runs as f64).sqrt();
    format!("{runs} runs a figure give a standard error of {error:.1} points at {:.0}%.", 100.0 * share)
}
