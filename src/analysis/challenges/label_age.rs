//! A PASS that rests on labels older than `trust.max_label_age`.

use super::{
    candidate::Candidate,
    challenge::{ChallengeDefinition, Objection, Outcome},
};
use crate::{
    analysis::{clock, forecast},
    ratings::cell_ratings::by_item,
    report::Code,
    words::of,
};

pub const CHALLENGE: ChallengeDefinition =
    ChallengeDefinition { name: "label_age", code: Code::LabelsOutdated, examine };

fn examine(candidate: &Candidate) -> Outcome {
    let Candidate { ratings, cell, pairs, paired, .. } = candidate;
    let (Some(max_age), Some(now)) = (ratings.settings.max_label_age(), ratings.settings.present()) else {
        return Outcome::NotApplicable("no `trust.max_label_age` is set");
    };
    let max_age = max_age.as_micros().try_into().unwrap_or(i64::MAX);
    // A label from the future has a wrong clock, and would never expire. A day allows for a missing time zone.
    let allowed = now.as_microsecond().saturating_sub(max_age)..=now.as_microsecond() + clock::MICROS_PER_DAY;
    let has_fresh_label = |item| {
        let votes = ratings.gold.on(item, cell.dimension).iter().filter(|vote| !vote.targeted);
        votes
            .filter_map(|vote| ratings.rows.columns.round_and_time(vote.row).time())
            .any(|time| allowed.contains(&time))
    };
    let fresh = by_item(pairs).filter(|item| has_fresh_label(item[0].item)).flatten().copied();
    let fresh = candidate.assessed_by(paired.rule, fresh);
    let dated =
        format!("{} are dated within the last {}", of(fresh.items, paired.items, "label"), clock::span(max_age));
    if fresh.items == paired.items || fresh.passes() {
        return Outcome::Survived(format!("{dated}, and it passes on those alone"));
    }
    let objection = Objection {
        way_out: "Label more with `quis label`. A label without a timestamp counts as too old.".into(),
        ..Objection::new(CHALLENGE.code, format!("{dated}, and it does not pass on those alone"))
    };
    Outcome::Withheld(objection.needing(candidate.ratings.labels_to_give(forecast::labels_needed(&fresh))))
}
