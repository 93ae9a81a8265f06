//! Keeps `compare` and `route` from passing a reviewer on labels that no longer speak for it.

use crate::{
    analysis::{
        bar::{Bar, Looks},
        challenges::{self, Candidate},
    },
    evidence::{Evidence, LabelAccount},
    ratings::Cell,
    report::{Code, Reason, Trust},
    words::shell_word,
};

/// How far a cell's kappa may drop, when a challenge recomputes it on a part of its labels, before the challenge objects.
const SLACK: f64 = 0.02;

/// Sentences that say why the cell's figures cannot be taken as earned, if a challenge shows that. Tuning counts only
/// `with_tuning`, since a comparison on the labels that were in view is still a regression test.
///
/// A cell that fails has never been challenged, and one that passes only against its own bar. So the challenges are put
/// again, against `needed_kappa` or a threshold that the cell only just reaches, whichever is lower.
pub fn objection(
    evidence: &Evidence,
    cell: &Cell,
    trust: &Trust,
    needed_kappa: f64,
    with_tuning: bool,
) -> Option<String> {
    let name = &trust.cell;
    let labels_no_longer_apply = [Code::ClockSetBack, Code::ModelChanged, Code::LabelsOutdated];
    if let Some(code) = labels_no_longer_apply.into_iter().find(|&code| trust.reasons.contains(&Reason::Withheld(code)))
    {
        return Some(format!("{name} has its PASS withheld ({code}). See: quis trust {}", shell_word(&name.reviewer)));
    }
    let sample = evidence.deciding(cell);
    let one_look = Bar { looks: Looks::One, ..Bar::new(evidence, cell) };
    let reached = one_look.kappa(&sample).interval()?.low;
    let bar = one_look.on_kappa(needed_kappa.min(reached - SLACK));
    let candidate = Candidate { evidence, cell, sample: &sample, bar: &bar, account: &LabelAccount::default() };
    let results = challenges::on_labels(&candidate, with_tuning);
    challenges::objections(&results)
        .next()
        .map(|it| format!("The figures of {name} are not earned: {}. {}", it.what, it.way_out))
}
