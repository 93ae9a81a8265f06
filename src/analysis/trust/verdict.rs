//! The one place where a cell is given its verdict.

use itertools::Itertools;

use super::{answered, explanation::Explanation, mismatch};
use crate::{
    analysis::{
        bar::{Bar, Looks, SampleVerdict},
        challenges::{self, Candidate, ChallengeResult, selected, tuning::Development},
        forecast::Forecast,
    },
    evidence::{Evidence, MOST_LABELS_NEEDED},
    ratings::Cell,
    report::{BlockedBy, Code, Proof, Reason, Trust, Verdict},
};

/// A cell's verdict, and what led to it.
#[derive(Default)]
pub struct CellVerdict {
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
    /// The explanation, if something other than the figures decided.
    pub cause: Option<Explanation>,
    pub labels_needed: Option<u64>,
    pub forecast: Forecast,
    pub challenges: Vec<ChallengeResult>,
}

/// A cell passes only if it rates on people's scale, its figures pass, it answers enough, and no challenge withholds it.
///
/// Under the exact rule, `proof` takes the place of the figures. It may hold sentences that say why there is none.
pub fn decide(candidate: &Candidate, proof: Option<&Result<Proof, String>>) -> CellVerdict {
    let Candidate { evidence, cell, sample, bar, .. } = *candidate;
    let SampleVerdict { verdict, mut reasons } = match proof {
        None => bar.judge(sample),
        Some(Ok(proof)) => bar.judge_with(sample, Some(proof.verdict)),
        Some(Err(_)) => SampleVerdict { verdict: Verdict::Blocked, reasons: vec![Reason::NoDraw] },
    };
    if let Some(cause) = mismatch::find(evidence, cell, verdict).or_else(|| mismatch::of_failure(evidence, cell, bar)) {
        reasons.retain(|reason| matches!(reason, Reason::TooFewHuman | Reason::OneClassGold));
        reasons.insert(0, Reason::ScaleMismatch);
        return CellVerdict { verdict: Verdict::Blocked, reasons, cause: Some(cause), ..CellVerdict::default() };
    }
    // The challenges ask whether a cell would pass on other evidence, which no draw has frozen. They come after the
    // proof has allowed for looking again and again, so they take one look.
    let bar = &if matches!(proof, Some(Ok(_))) { bar.for_one_look() } else { bar.clone() };
    let candidate = &Candidate { bar, ..*candidate };
    let too_few = || (verdict == Verdict::Pass).then(|| answered::too_few(evidence, cell))?;
    if let Some(cause) = answered::bad_night(evidence, cell).filter(|_| verdict != Verdict::Fail).or_else(too_few) {
        return CellVerdict { reasons: vec![Reason::TooManyErrors], cause: Some(cause), ..CellVerdict::default() };
    }
    let is_selected = !evidence.selected(cell).found.is_empty();
    if verdict == Verdict::Pass {
        // A proof takes the labels and ratings as they were logged, so its PASS has to hold without the selection too.
        let needs_selection = proof.is_some() && is_selected && !bar.passes(sample);
        let results = if needs_selection { selected::results(candidate, false) } else { challenges::run(candidate) };
        return after_challenges(results);
    }

    // A team that sees its own sheet pass is owed the reason that quis does not. Selection also keeps a cell from
    // failing, since the later labels or answers may be the right ones.
    let doubt = selected::picking_doubt(sample).filter(|_| verdict == Verdict::Blocked);
    let as_logged = (is_selected || doubt.is_some()).then(|| bar.judge(&evidence.as_logged(cell).unweighted()).verdict);
    match (verdict, as_logged) {
        (_, Some(Verdict::Pass)) if !matches!(proof, Some(Err(_))) => {
            after_challenges(selected::results(candidate, false))
        }
        (Verdict::Fail, None | Some(Verdict::Fail)) => CellVerdict { verdict, reasons, ..CellVerdict::default() },
        (Verdict::Fail, _) => undecided(candidate, vec![Reason::Inconclusive], proof),
        _ => {
            let undecided = undecided(candidate, reasons, proof);
            let asked = doubt.filter(|_| undecided.reasons.first() == Some(&Reason::Inconclusive));
            let cause = asked
                .map(|doubt| Explanation::new(format!("It cannot be decided, since {}.", doubt.what), doubt.way_out));
            CellVerdict { cause: undecided.cause.or(cause), ..undecided }
        }
    }
}

fn undecided(candidate: &Candidate, mut reasons: Vec<Reason>, proof: Option<&Result<Proof, String>>) -> CellVerdict {
    let Candidate { evidence, cell, sample, bar, .. } = *candidate;
    let challenges = Vec::from_iter(challenges::inherited_pass(candidate));
    reasons.extend(challenges::objections(&challenges).map(|it| Reason::Withheld(it.code)));
    // A version that is heading for a PASS on labels that were in view will have to earn it on fresh ones.
    let leans_to_pass = Bar { looks: Looks::Point, ..bar.clone() }.passes(sample);
    let development = leans_to_pass.then(|| Development::of(evidence, sample, bar)).flatten();
    let deciding = development.as_ref().map_or(sample, |development| &development.fresh);
    let forecast = Forecast::like(bar, deciding, sample, &evidence.counts_by_level(cell));
    let labels_needed = match proof {
        Some(Err(_)) => None,
        Some(Ok(proof)) if proof.verdict == Verdict::Blocked => Some(proof.labels_needed.unwrap_or(MOST_LABELS_NEEDED)),
        _ => Some(evidence.labels_to_give(forecast.labels)),
    };
    let [failures, good] = [forecast.failures, forecast.good].map(|items| Some(evidence.labels_to_give(items?)));
    let cause = proof.and_then(|proof| proof.as_ref().err()).map(|why_none| Explanation::new("", why_none));
    let forecast = Forecast { failures, good, ..forecast };
    CellVerdict { verdict: Verdict::Blocked, reasons, cause, labels_needed, forecast, challenges }
}

fn after_challenges(challenges: Vec<ChallengeResult>) -> CellVerdict {
    let objections = || challenges::objections(&challenges);
    let Some(first) = objections().next() else {
        return CellVerdict { verdict: Verdict::Pass, challenges, ..CellVerdict::default() };
    };
    CellVerdict {
        reasons: objections().map(|objection| Reason::Withheld(objection.code)).dedup().collect(),
        cause: Some(Explanation::new(format!("Its figures would pass, but {}.", first.what), &first.way_out)),
        labels_needed: objections().filter_map(|objection| objection.labels_needed).max(),
        challenges,
        ..CellVerdict::default()
    }
}

/// What a BLOCKED cell is blocked by. Trust that was lost is a fault, even if labels could restore it.
pub fn blocked_by(evidence: &Evidence, cell: &Cell, trust: &Trust) -> Option<BlockedBy> {
    use Reason::{Inconclusive, OneClassGold, TooFewHuman, Withheld};
    let for_labels = [TooFewHuman, OneClassGold, Inconclusive, Withheld(Code::TuningUnchecked)];
    let wants_labels = trust.reasons.iter().all(|reason| for_labels.contains(reason)) && !trust.on_threshold;
    let was_lost =
        || evidence.has_changed(cell) || evidence.state.as_ref().is_some_and(|it| it.has_passed(&trust.cell));
    (trust.verdict == Verdict::Blocked)
        .then(|| if wants_labels && !was_lost() { BlockedBy::Labels } else { BlockedBy::Fault })
}
