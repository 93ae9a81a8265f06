//! A PASS that rests on labels older than `trust.max_label_age`.

use super::{Candidate, Objection, Outcome};
use crate::{analysis::clock, report::Code, words::of};

pub fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { evidence, cell, sample, bar, .. } = candidate;
    let (Some(max_age), Some(now)) = (evidence.settings.max_label_age(), evidence.settings.present()) else {
        return Outcome::NotApplicable("no `trust.max_label_age` is set");
    };
    let max_age = max_age.as_micros().try_into().unwrap_or(i64::MAX);
    // A label from the future has a wrong clock, and would never expire. A day allows for a missing time zone.
    let allowed = now.as_microsecond().saturating_sub(max_age)..=now.as_microsecond() + clock::MICROS_PER_DAY;
    let has_fresh_label = |item| {
        let votes = evidence.gold.on(item, cell.dimension).iter().filter(|vote| !vote.targeted);
        votes
            .filter_map(|vote| evidence.rows.columns.round_and_time(vote.row).time())
            .any(|time| allowed.contains(&time))
    };
    let fresh = sample.only(|item| has_fresh_label(item[0].item));
    let dated =
        format!("{} are dated within the last {}", of(fresh.count(), sample.count(), "label"), clock::span(max_age));
    if fresh.count() == sample.count() || bar.passes(&fresh) {
        return Outcome::Survived(format!("{dated}, and it passes on those alone"));
    }
    let objection = Objection {
        way_out: "Label more with `quis label`. A label without a timestamp counts as too old.".into(),
        ..Objection::new(Code::LabelsOutdated, format!("{dated}, and it does not pass on those alone"))
    };
    Outcome::Withheld(objection.needing(candidate.labels_needed(bar, &fresh)))
}
