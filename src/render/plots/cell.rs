//! The plots of one cell.

use super::{
    Plot,
    axis::{Axes, AxisRange},
    bars::{self, ShareBar},
    canvas::Heading,
    grid::{Heatmap, HeatmapSquare, MOST_ROWS},
    lines::{self, LinePlot},
    palette::Colour,
};
use crate::{
    render::{order, words},
    report::{Confusion, Kind, Trust},
};

/// Fewer than a grid can hold, since names need more room than scores.
const MOST_LABELS: usize = 9;

/// The plots that the cell has data for. `number` names their files.
pub fn all(cell: &Trust, number: usize) -> Vec<Plot> {
    let mut plots = Vec::new();
    if cell.confusion.counts.iter().flatten().any(|&count| count > 0.0) {
        let table = SmallTable::of(&cell.confusion, cell.kind);
        plots.push(confusion(cell, &table, format!("cell-{number}-confusion")));
        let name = format!("cell-{number}-against-people");
        plots.push(match &table.scores {
            Some(scores) => scatter(cell, &table, scores, name),
            None => usage(cell, &cell.confusion, name),
        });
    }
    plots.extend(daily(cell, format!("cell-{number}-by-day")));
    plots
}

/// A confusion table with few enough levels to draw.
struct SmallTable {
    names: Vec<String>,
    counts: Vec<Vec<f64>>,
    /// The score in the middle of each level, if the levels are scores.
    scores: Option<Vec<f64>>,
}

impl SmallTable {
    fn of(table: &Confusion, kind: Kind) -> Self {
        let levels = table.labels.len();
        let scores: Option<Vec<f64>> =
            table.labels.iter().map(|label| label.parse().ok().filter(|_| kind == Kind::Scores)).collect();
        let Some(scores) = scores else { return Self::commonest(table, MOST_LABELS) };
        let width = levels.div_ceil(MOST_ROWS);
        let name =
            |bin: &[String]| if let [first, .., last] = bin { format!("{first}–{last}") } else { bin.concat() };
        let middles = scores.chunks(width).map(|bin| bin[0].midpoint(bin[bin.len() - 1])).collect();
        Self::merged(table, table.labels.chunks(width).map(name).collect(), Some(middles), |level| level / width)
    }

    /// The labels used most, in their own order, and then all the others as one.
    fn commonest(table: &Confusion, most: usize) -> Self {
        let levels = table.labels.len();
        if levels <= most {
            return Self::merged(table, table.labels.clone(), None, |level| level);
        }
        let [people, reviewer] = margins(&table.counts);
        let mut kept: Vec<_> = (0..people.len().min(levels)).collect();
        kept.sort_by_key(|&level| order::key(Some(-people[level] - reviewer[level])));
        kept.truncate(most - 1);
        kept.sort_unstable();
        let others = format!("{} others", words::count(levels - kept.len()));
        let names = kept.iter().map(|&level| table.labels[level].clone()).chain([others]).collect();
        Self::merged(table, names, None, |level| kept.binary_search(&level).unwrap_or(kept.len()))
    }

    fn merged(table: &Confusion, names: Vec<String>, scores: Option<Vec<f64>>, bin: impl Fn(usize) -> usize) -> Self {
        let bins: Vec<_> = (0..table.labels.len()).map(bin).collect();
        let mut counts = vec![vec![0.0; names.len()]; names.len()];
        for (row, &human) in table.counts.iter().zip(&bins) {
            for (count, &reviewer) in row.iter().zip(&bins) {
                counts[human][reviewer] += count;
            }
        }
        Self { names, counts, scores }
    }

    fn largest(&self) -> f64 {
        self.counts.iter().flatten().copied().fold(0.0, f64::max)
    }
}

/// How often people, and the reviewer, used each level.
fn margins(counts: &[Vec<f64>]) -> [Vec<f64>; 2] {
    let mut reviewer = vec![0.0; counts.len()];
    for row in counts {
        reviewer.iter_mut().zip(row).for_each(|(total, count)| *total += count);
    }
    [counts.iter().map(|row| row.iter().sum()).collect(), reviewer]
}

fn confusion(cell: &Trust, table: &SmallTable, name: String) -> Plot {
    let caption = if table.names.len() < cell.confusion.labels.len() {
        format!("Items by rating, with {} levels merged to fit.", words::count(cell.confusion.labels.len()))
    } else {
        "Items by rating. On the diagonal, the two sides agree.".into()
    };
    let heading = Heading::new(name, format!("Who said what: {}", cell.cell), caption);
    let (largest, roomy) = (table.largest(), table.names.len() <= 5);
    Heatmap { heading, names: &table.names, down: "People said", across: "The reviewer said" }.draw(
        |human, reviewer| {
            let count = table.counts[human][reviewer];
            let colour = if human == reviewer { Colour::ACCENT } else { Colour::UNSURE };
            (roomy || human == reviewer || count > 0.0).then(|| HeatmapSquare {
                annotation: short_count(count, roomy),
                colour,
                strength: count / largest,
            })
        },
    )
}

/// A count that fits its square.
fn short_count(count: f64, roomy: bool) -> String {
    match count {
        0.0 => "0".into(),
        ..0.05 => "<0.1".into(),
        ..10.0 => words::trimmed(count, 1),
        ..10_000.0 if roomy => words::trimmed(count, 1),
        ..999.5 => words::trimmed(count, 0),
        ..999_500.0 => words::trimmed(count / 1e3, 0) + "k",
        _ => words::trimmed(count / 1e6, 0) + "M",
    }
}

fn scatter(cell: &Trust, table: &SmallTable, scores: &[f64], name: String) -> Plot {
    const HEIGHT: i32 = 340;
    let caption = "Larger dots hold more items. Above the line, the reviewer is kinder.";
    Heading::new(name, format!("Against people: {}", cell.cell), caption).draw(HEIGHT, |canvas| {
        let mut scale = AxisRange::holding(scores.iter().copied());
        // Room for the dots at the ends of the range.
        let pad = (scale.high - scale.low) / 16.0;
        (scale.low, scale.high) = (scale.low - pad, scale.high + pad);
        let axes = Axes::draw(canvas, HEIGHT, (&scale, "People's score"), (&scale, "The reviewer's score"));
        canvas.line([scale.low, scale.high].map(|end| axes.pixel((end, end))), Colour::MUTED, 1);
        let largest = table.largest();
        for (row, &human) in table.counts.iter().zip(scores) {
            for (count, &reviewer) in row.iter().zip(scores).filter(|(count, _)| **count > 0.0) {
                let radius = (12.0 * (count / largest).sqrt()).round().max(2.0) as i32;
                canvas.dot(axes.pixel((human, reviewer)), radius, Colour::ACCENT, 0.65);
            }
        }
    })
}

fn usage(cell: &Trust, table: &Confusion, name: String) -> Plot {
    let table = SmallTable::commonest(table, 6);
    let [people, reviewer] = margins(&table.counts);
    let total: f64 = people.iter().sum();
    let bar = |name: &str, who: &str, count: f64, colour| {
        let share = count / total;
        ShareBar { name: name.into(), share, annotation: format!("{} {who}", words::percent(share)), colour }
    };
    let pair = |(level, name): (usize, &String)| {
        [bar(name, "people", people[level], Colour::MUTED), bar("", "reviewer", reviewer[level], Colour::ACCENT)]
    };
    let bars: Vec<_> = table.names.iter().enumerate().flat_map(pair).collect();
    let heading = Heading::new(name, format!("Against people: {}", cell.cell), "How often each side gave each label.");
    bars::draw(heading, "Share of the items", &bars)
}

fn daily(cell: &Trust, name: String) -> Option<Plot> {
    let changed_on = cell.changed_on.as_ref()?;
    let days = cell.timeline.iter().filter(|day| day.n > 0);
    let points: Vec<_> =
        days.filter_map(|day| Some((lines::day_number(&day.day)?, day.agreed / day.n as f64))).collect();
    let caption = format!("The upright line is {changed_on}, when the reviewer changed.");
    (!points.is_empty()).then(|| {
        LinePlot {
            heading: Heading::new(name, format!("Day by day: {}", cell.cell), caption),
            x: (lines::calendar(points.iter().map(|point| point.0)), "Day (UTC)"),
            y: (AxisRange::shares(), "Same as people"),
            points,
            colour: Colour::ACCENT,
            band: Vec::new(),
            y_marker: None,
            x_marker: lines::day_number(changed_on),
        }
        .draw()
    })
}
