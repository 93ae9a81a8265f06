//! Figures on failures beyond the two rates: those at other pass marks, and the work for which a PASS holds.

use crate::{
    analysis::bar::{Bar, Failures},
    evidence::{Evidence, Sample},
    ratings::{Cell, Level},
    report::{Kind, PassMark},
    stats::reaches,
};

/// A reviewer that gives more distinct scores than this has its rates at so many of them, evenly spread.
const MOST_PASS_MARKS: usize = 20;

/// The shares of failures at which a PASS is tried again.
const SHARES_OF_FAILURES: [f64; 15] = [0.01, 0.02, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99];

/// The reviewer's score of a labelled item, beside people's level.
struct Scored {
    score: f64,
    human_level: Level,
    weight: f64,
}

/// Both rates at each mark. People's failures stay as they are, unless only a mark could say which scores fail.
pub fn pass_marks(evidence: &Evidence, cell: &Cell, failures: Option<&Failures>) -> Vec<PassMark> {
    let (scale, open) = (evidence.scale(cell), evidence.open(cell));
    let scored =
        |row, human_level, weight| Some(Scored { score: evidence.rows.columns.score(row)?, human_level, weight });
    let mut items = Vec::new();
    for (item, weight) in open.items().zip(open.item_weights(open.first_reading())) {
        items.extend(item.iter().filter_map(|pair| scored(pair.row, pair.human_level, weight * pair.weight)));
    }
    // Until a pass mark is set, scores beside people's pass and fail make no pairs. That is when the marks are wanted most.
    if open.is_empty() {
        let unpaired = evidence.current(cell).unanswered_gold.iter().filter(|it| evidence.open_name(it.item).is_some());
        let unpaired = unpaired.filter(|it| !evidence.rows.row_kind(it.row).errored);
        items.extend(unpaired.filter_map(|it| scored(it.row, it.human_level, it.weight)));
    }
    let is_binary = items.iter().all(|it| it.score == 0.0 || it.score == 1.0);
    if is_binary || (failures.is_none() && scale.kind != Kind::Scores) {
        return Vec::new();
    }
    let mut marks: Vec<_> = items.iter().map(|it| it.score).collect();
    marks.sort_unstable_by(f64::total_cmp);
    marks.dedup();
    let at_mark = |&mark: &f64| {
        let (mut flagged, mut all) = ([0.0; 2], [0.0; 2]);
        for item in &items {
            let by_mark = || !reaches(scale.values[usize::from(item.human_level)], mark);
            let class = usize::from(failures.map_or_else(by_mark, |failures| failures.has(item.human_level)));
            all[class] += item.weight;
            flagged[class] += item.weight * f64::from(!reaches(item.score, mark));
        }
        (!all.contains(&0.0)).then(|| PassMark { mark, caught: flagged[1] / all[1], false_alarms: flagged[0] / all[0] })
    };
    marks[1..].iter().step_by(marks.len().div_ceil(MOST_PASS_MARKS)).filter_map(at_mark).collect()
}

/// The least and the most of the work that may be failures, for a PASS on kappa that no log was there to weigh.
///
/// Kappa sinks as one class becomes rare. The sample is held to the bar again as if it had been picked by label from a
/// log with each share of failures, so the range allows for chance as the verdict does.
pub fn holds_for(bar: &Bar, sample: &Sample) -> Option<[f64; 2]> {
    let failures = bar.failures.as_ref().filter(|_| bar.required.min_kappa.is_some())?;
    let counts = failures.count(sample);
    let own = counts.failures / (counts.failures + counts.good);
    let holds = |share: &&f64| {
        // The supposed log is so large that its own chance plays no part.
        let mut log = vec![0.0; sample.scale().levels()];
        for pair in sample.pairs() {
            let weight = if failures.has(pair.human_level) { **share / own } else { (1.0 - **share) / (1.0 - own) };
            log[usize::from(pair.reviewer_level)] += 1e6 * weight * pair.weight;
        }
        bar.passes(&sample.as_picked_by_label(&log))
    };
    let (under, over) = SHARES_OF_FAILURES.split_at(SHARES_OF_FAILURES.partition_point(|&share| share < own));
    let [least, most] = [under.iter().rev().take_while(holds).last(), over.iter().take_while(holds).last()];
    (own > 0.0 && own < 1.0).then(|| [*least.unwrap_or(&own), *most.unwrap_or(&own)])
}
