//! Any audit's measures against what they would be if nothing were wrong.

use super::{
    Plot,
    canvas::Heading,
    forest::{ForestPlot, ForestRow},
    palette::Colour,
};
use crate::{
    render::{order, words},
    report::{AuditResult, Measure},
};

const MOST_ROWS: usize = 16;

/// Measures that can share an axis.
pub struct MeasureGroup<'a> {
    title: String,
    axis: &'a str,
    /// Each with the name of its row.
    measures: Vec<(String, &'a Measure)>,
}

/// The main measure across cells, for each name that it has. But a result that holds several measures
/// to one expected value, as slices do, is a plot of its own.
pub fn comparable<'a>(results: &[&'a AuditResult]) -> Vec<MeasureGroup<'a>> {
    let is_family = |result: &AuditResult| match &result.measures[..] {
        [main, rest @ ..] => {
            rest.len() > 1 && main.expected.is_some() && rest.iter().all(|it| it.expected == main.expected)
        }
        [] => false,
    };
    let (families, others): (Vec<&AuditResult>, Vec<_>) = results.iter().partition(|result| is_family(result));
    let mains = others.into_iter().filter_map(|result| Some((result.cell.to_string(), result.measures.first()?)));
    let defined = mains.filter(|(_, measure)| measure.estimate.value().is_some());
    let across_cells = order::grouped(defined, |(_, measure)| &measure.name).into_iter().map(|measures| {
        let axis = &measures[0].1.name;
        MeasureGroup { title: words::capitalized(axis), axis, measures }
    });
    let within_cell = families.into_iter().map(|result| {
        let mut measures: Vec<_> = result.measures.iter().map(|measure| (measure.name.clone(), measure)).collect();
        measures.sort_by_key(|(_, measure)| !measure.flagged);
        MeasureGroup { title: result.cell.to_string(), axis: "Value of each measure", measures }
    });
    across_cells.chain(within_cell).collect()
}

impl MeasureGroup<'_> {
    pub fn draw(&self, name: String) -> Vec<Plot> {
        let row = |(name, measure): &(String, &Measure)| {
            let (flag, colour) = if measure.flagged { (" flagged", Colour::BAD) } else { ("", Colour::ACCENT) };
            ForestRow {
                name: name.clone(),
                annotation: words::optional(measure.estimate.value(), words::figure) + flag,
                interval: measure.estimate.interval(),
                thresholds: measure.expected.into_iter().collect(),
                colour,
            }
        };
        let caption = match self.measures.len() {
            all if all > MOST_ROWS => {
                format!("{MOST_ROWS} of {}, the flagged first. The mark is what is expected.", words::count(all))
            }
            _ if self.measures.iter().all(|(_, it)| it.expected.is_none()) => "The line is the plausible range.".into(),
            _ => "The upright mark is where it would be if nothing were wrong.".into(),
        };
        let rows = order::head(&self.measures, MOST_ROWS).iter().map(row).collect();
        ForestPlot {
            heading: Heading::new(name, &self.title, caption),
            axis: self.axis,
            good_range: None,
            span: &[],
            rows,
        }
        .draw()
    }
}
