//! What pass rate or mean score would people have given all the judged items?

use super::{AuditDefinition, AuditOutcome, TrustFigure, each_cell, items};
use crate::{
    analysis::{
        current::CurrentRatings,
        groups,
        label_span::{self, LabelGap},
    },
    ratings::{Cell, Level, RatingPair, ReviewerRating, cell_ratings::by_item},
    report::Kind,
    stats::{
        Estimate, Moments,
        prediction::{Labelled, corrected_mean, normalise},
    },
    words::{count, figure, percent, whole},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "corrected",
    title: "What would people have said of all the items?",
    needs: "Pass/fail ratings or scores, and gold drawn at random on 10 or more independent items that span the judged ones.",
    run: |ratings, _| each_cell(ratings, |cell| examine(ratings, cell)),
    raises: None,
};

fn examine(ratings: &CurrentRatings, cell: &Cell) -> Option<AuditOutcome> {
    let (scale, cell_ratings) = (ratings.scale(cell), ratings.cell_ratings(cell));
    let (name, ends, step, show): (_, _, _, fn(f64) -> String) = match scale.kind {
        Kind::PassFail => ("corrected pass rate", [0.0, 1.0], 1.0, percent),
        Kind::Scores => ("corrected mean score", [scale.range.low, scale.range.high], scale.range.step, figure),
        _ => return None,
    };
    // The estimate is corrected by the human labels, so the reviewer's rounded score will do as the prediction. The raw
    // score would have to be read from its row.
    let predicted = |level: Level| ends[0] + step * f64::from(level);
    let label = |item: &[RatingPair]| Labelled {
        group: items::group_of(ratings, item),
        reviewer: items::mean(item, |pair| predicted(pair.reviewer_level)),
        human: items::mean(item, |pair| ratings.value(scale, pair.gold_row, pair.human_level)),
        weight: ratings.gold.weight(item[0].item, cell.dimension),
    };
    let mut labelled: Vec<_> = by_item(&cell_ratings.pairs).map(label).collect();
    let judged = moments(if labelled.is_empty() { &[] } else { &cell_ratings.ratings }, scale.levels(), predicted);
    normalise(&mut labelled, judged.count());
    let estimate = if labelled.is_empty() && !cell_ratings.targeted.is_empty() {
        Estimate::undefined("all of its gold is targeted, and a correction needs gold drawn at random")
    } else {
        let estimate = corrected_mean(&labelled, &judged, ends, scale.kind == Kind::PassFail);
        let gap = estimate.value().and_then(|_| label_gap(ratings, cell));
        gap.map_or(estimate, |gap| Estimate::undefined(gap.reason))
    };
    let mut outcome = AuditOutcome::new(ratings, cell, whole(judged.count()) as usize, String::new());
    if let Some((found, own)) = estimate.interval().zip(judged.mean()) {
        let (verb, would) = if scale.kind == Kind::PassFail { ("passed", "pass") } else { ("averaged", "average") };
        outcome.result.summary = format!(
            "It {verb} {} on {}. Going by {}, people would {would} {} ({} to {}).",
            show(own),
            count(outcome.result.n, "item"),
            count(labelled.len() as u64, "label"),
            show(found.value),
            show(found.low),
            show(found.high),
        );
        outcome.measure(name, estimate.clone(), None).n = labelled.len() as u64;
    }
    Some(AuditOutcome { figure: Some(TrustFigure::Corrected(estimate)), ..outcome })
}

/// How the cell's labels fall short of its judged items, in time or in a field of `by`.
fn label_gap(ratings: &CurrentRatings, cell: &Cell) -> Option<LabelGap> {
    let cell_ratings = ratings.cell_ratings(cell);
    let judged: Vec<_> = label_span::thinned(&cell_ratings.ratings).map(|rating| (rating.item, rating.row)).collect();
    let labelled: Vec<_> = by_item(&cell_ratings.pairs).map(|item| (item[0].item, item[0].row)).collect();
    let independent = groups::of_pairs(ratings, &cell_ratings.pairs).count().unwrap_or(labelled.len());
    label_span::find(ratings, &judged, &labelled, independent, true)
}

/// Every run makes this pass over all the ratings, so it does nothing but count.
fn moments(reviewer_ratings: &[ReviewerRating], levels: usize, value: impl Fn(Level) -> f64) -> Moments {
    // Each level has four counters that are used in turn, so that the CPU need not finish one increment before the
    // next. They count half-items.
    let mut halves = vec![[0u64; 4]; levels];
    for (at, rating) in reviewer_ratings.iter().enumerate() {
        halves[usize::from(rating.level)][at % 4] += 2 - u64::from(rating.halved);
    }
    let mut moments = Moments::default();
    for (halves, level) in halves.iter().map(|lanes| lanes.iter().sum::<u64>()).zip(0..).filter(|(it, _)| *it > 0) {
        moments.add_many(value(level), halves as f64 / 2.0);
    }
    moments
}
