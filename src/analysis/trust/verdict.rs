//! The one place where a cell is given its verdict.

use super::mismatch;
use crate::{
    analysis::{
        challenges::{self, Candidate, ChallengeResult},
        forecast,
    },
    ratings::cell_ratings::by_item,
    report::{Proof, Reason, Verdict},
    stats::reaches,
    words,
};

/// The fewest items with one human label on which the share answered is held to `min_answered`.
const ITEMS_TO_JUDGE_A_LABEL: f64 = 10.0;

/// A cell's verdict, and what led to it.
#[derive(Default)]
pub struct CellVerdict {
    pub verdict: Verdict,
    pub reasons: Vec<Reason>,
    /// The explanation, if something other than the figures decided.
    pub cause: Option<String>,
    pub labels_needed: Option<u64>,
    pub challenges: Vec<ChallengeResult>,
}

/// A cell passes only if it rates on people's scale, its figures pass, it answers enough, and no challenge withholds it.
///
/// Under the exact rule, `proof` takes the place of the figures. It may hold sentences that say why there is none.
pub fn decide(candidate: &Candidate, proof: Option<&Result<Proof, String>>) -> CellVerdict {
    let (verdict, mut reasons) = match proof {
        None => candidate.paired.verdict(),
        Some(Ok(proof)) => candidate.paired.guarded(proof.verdict),
        Some(Err(_)) => (Verdict::Blocked, vec![Reason::NoDraw]),
    };
    if let Some(cause) = mismatch::find(candidate.ratings, candidate.cell, verdict) {
        reasons.retain(|reason| matches!(reason, Reason::TooFewHuman | Reason::OneClassGold));
        reasons.insert(0, Reason::ScaleMismatch);
        return CellVerdict { verdict: Verdict::Blocked, reasons, cause: Some(cause), ..CellVerdict::default() };
    }
    match verdict {
        Verdict::Fail => CellVerdict { verdict, reasons, ..CellVerdict::default() },
        Verdict::Blocked => {
            let challenges = Vec::from_iter(challenges::inherited_pass(candidate));
            reasons.extend(challenges.iter().map(|result| Reason::Withheld(result.code)));
            let labels_needed = match proof {
                Some(Err(_)) => None,
                Some(Ok(proof)) if proof.verdict == Verdict::Blocked => {
                    Some(proof.labels_needed.unwrap_or(forecast::MOST_LABELS_NEEDED))
                }
                _ => Some(candidate.ratings.labels_to_give(forecast_for(candidate))),
            };
            let cause = proof.and_then(|proof| proof.clone().err());
            CellVerdict { verdict, reasons, cause, labels_needed, challenges }
        }
        Verdict::Pass => match too_few_answers(candidate) {
            Some(cause) => CellVerdict {
                verdict: Verdict::Blocked,
                reasons: vec![Reason::TooManyErrors],
                cause: Some(cause),
                ..CellVerdict::default()
            },
            None => after_challenges(challenges::run(candidate)),
        },
    }
}

fn forecast_for(Candidate { ratings, cell, paired, .. }: &Candidate) -> u64 {
    match paired.items {
        0 => forecast::first_labels_needed(paired, &ratings.counts_by_level(cell)),
        _ => forecast::labels_needed(paired),
    }
}

fn after_challenges(challenges: Vec<ChallengeResult>) -> CellVerdict {
    let objections = || challenges.iter().filter_map(|result| Some((result.code, result.objection()?)));
    let Some((_, first)) = objections().next() else {
        return CellVerdict { verdict: Verdict::Pass, challenges, ..CellVerdict::default() };
    };
    let mut reasons: Vec<_> = objections().map(|(code, _)| Reason::Withheld(code)).collect();
    reasons.dedup();
    CellVerdict {
        verdict: Verdict::Blocked,
        reasons,
        cause: Some(format!("Its figures would pass, but {}. {}", first.what, first.way_out)),
        labels_needed: objections().filter_map(|(_, objection)| objection.labels_needed).max(),
        challenges,
    }
}

/// Says so if the reviewer answered too few of its items, of those with gold, or of those with one human label.
fn too_few_answers(Candidate { ratings, cell, scale, .. }: &Candidate) -> Option<String> {
    let current = ratings.current(cell);
    let mut answered = vec![0.0; scale.levels()];
    let weight = |item| ratings.gold.weight(item, cell.dimension);
    current.pairs.iter().for_each(|it| answered[usize::from(it.human_level)] += it.weight * weight(it.item));
    let mut asked = answered.clone();
    current.unanswered_gold.iter().for_each(|it| asked[usize::from(it.human_level)] += it.weight * weight(it.item));
    let rated = by_item(&current.ratings).count() as f64;
    let overall = [
        (rated, rated + current.unanswered as f64, String::new()),
        (answered.iter().sum(), asked.iter().sum(), " that people labelled".into()),
    ];
    let by_label = (0..scale.levels())
        .filter(|&level| reaches(asked[level], ITEMS_TO_JUDGE_A_LABEL))
        .map(|level| (answered[level], asked[level], format!(" that people rated {}", scale.names[level])));
    let min_answered = ratings.settings.trust.min_answered;
    let (answered, asked, which) =
        overall.into_iter().chain(by_label).find(|(answered, asked, _)| !reaches(answered / asked, min_answered))?;
    Some(format!(
        "It agrees where it answers, but it answered only {}{which}, and {} is required. Fix its errors and run it again.",
        words::of(words::whole(answered), words::whole(asked), "item"),
        words::percent(min_answered),
    ))
}
