//! A PASS that rests on a person who saw a reviewer's rating, and only marked whether they agreed with it.

use super::{Candidate, ChallengeResult, Objection, Outcome};
use crate::{
    ratings::{RatingPair, Vote},
    report::Code,
    words::{of, shell_word},
};

/// `None` unless some of the cell's labels are such marks, and nobody has vouched for them.
pub fn examine(Candidate { evidence, cell, sample, bar, .. }: &Candidate) -> Option<ChallengeResult> {
    if evidence.settings.provenance.assume_blind {
        return None;
    }
    let mark_on = |item: &[RatingPair]| {
        let is_mark = |vote: &&Vote| evidence.rows.row_kind(vote.row).saw_review;
        evidence.gold.on(item[0].item, cell.dimension).iter().find(is_mark).copied()
    };
    let person = sample.items().find_map(mark_on)?.person.map(|person| &*evidence.rows.vocabulary.reviewers[person]);
    let blind = sample.only(|item| mark_on(item).is_none());
    let marks = of(sample.count() - blind.count(), sample.count(), "label");
    let what = format!("{marks} only agree or disagree with a rating that the person saw");
    let outcome = if bar.passes(&blind) {
        Outcome::Survived(format!("{what}, and it passes on the blind ones alone"))
    } else {
        // A recheck never serves a held-out item.
        let name = person.map(|name| format!(" --as {}", shell_word(name))).unwrap_or_default();
        let command =
            if evidence.holdout.is_some() { "quis label".into() } else { format!("quis label --recheck{name}") };
        let way_out = format!(
            "Label blind, with `{command}`. If seeing the rating did not sway the person, pass --set provenance.assume_blind=true."
        );
        Outcome::Withheld(Objection::new(Code::LabelsNotBlind, what).fixed_by(way_out))
    };
    Some((Code::LabelsNotBlind.name(), outcome))
}
