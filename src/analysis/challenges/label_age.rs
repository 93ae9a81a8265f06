//! A PASS that rests on labels older than `trust.max_label_age`.

use super::{Candidate, Objection, Outcome};
use crate::{analysis::clock, ratings::RatingPair, report::Code, words::of};

pub fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { evidence, cell, sample, .. } = candidate;
    let (Some(max_age), Some(now)) = (evidence.settings.max_label_age(), evidence.settings.present()) else {
        return Outcome::NotApplicable("no `trust.max_label_age` is set");
    };
    let max_age = max_age.as_micros().try_into().unwrap_or(i64::MAX);
    // A label from the future has a wrong clock, and would never expire.
    let allowed = now.as_microsecond().saturating_sub(max_age)..=evidence.horizon().unwrap_or(i64::MAX);
    let has_fresh_label = |pair: &RatingPair| {
        let labels = evidence.gold.on(pair.item, cell.dimension).iter().map(|vote| vote.row);
        let serving = labels.filter(|&label| evidence.could_serve(cell, pair.item, label, pair.row));
        serving.filter_map(|label| evidence.rows.columns.time(label)).any(|time| allowed.contains(&time))
    };
    let fresh = sample.only(|pairs| pairs.iter().any(has_fresh_label));
    let dated = of(fresh.count(), sample.count(), "label");
    let what = format!("{dated} are dated within the last {}", clock::span(max_age));
    if fresh.count() == sample.count() {
        return Outcome::Survived(what);
    }
    let way_out = "Label more with `quis label`. A label without a timestamp counts as too old.";
    candidate.retest(&fresh, "those alone", Objection::new(Code::LabelsOutdated, what).fixed_by(way_out))
}
