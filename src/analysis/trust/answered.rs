//! Whether a reviewer answers enough of its items, by `trust.min_answered`.

use super::explanation::{Explanation, FIX_ERRORS};
use crate::{
    evidence::Evidence,
    ratings::Cell,
    stats::{reaches, wilson},
    words::{of, percent, whole},
};

/// The fewest items with one human label on which the share answered is held to `min_answered`.
const ITEMS_TO_JUDGE_A_LABEL: f64 = 10.0;

/// A night with fewer items than this cannot show that earlier errors are over.
const ITEMS_TO_JUDGE_A_NIGHT: u64 = 30;

/// Says so if the latest night is clearly short of answers, whatever the reviewer's record.
pub fn bad_night(evidence: &Evidence, cell: &Cell) -> Option<Explanation> {
    let has_errors = cell.is_live() && !evidence.cell_ratings(cell).unanswered.is_empty();
    let night = has_errors.then(|| evidence.latest_night(cell))??;
    let (share, least) =
        (wilson(night.answered as f64, night.items as f64).interval()?, evidence.settings.trust.min_answered);
    (!reaches(share.high, least)).then(|| {
        let answered = of(night.answered, night.items, "item");
        let why = format!("In its latest 24 hours it answered only {answered}, and {} is required.", percent(least));
        Explanation::new(why, "Fix its errors.")
    })
}

/// Says so if the reviewer answered too few of its items, of those with gold, or of those with one human label.
pub fn too_few(evidence: &Evidence, cell: &Cell) -> Option<Explanation> {
    let (current, scale, least) = (evidence.current(cell), evidence.scale(cell), evidence.settings.trust.min_answered);
    if current.unanswered.is_empty() && current.unanswered_gold.is_empty() {
        return None;
    }
    let mut answered = vec![0.0; scale.levels()];
    evidence.as_logged(cell).pairs().iter().for_each(|it| answered[usize::from(it.human_level)] += it.weight);
    let mut asked = answered.clone();
    for label in &current.unanswered_gold {
        if evidence.may_decide(label.item) && !evidence.was_lost_to_outage(cell, label.item) {
            asked[usize::from(label.human_level)] += label.weight;
        }
    }
    let good_night =
        evidence.latest_night(cell).filter(|it| it.items >= ITEMS_TO_JUDGE_A_NIGHT && reaches(it.share(), least));
    let all = good_night.unwrap_or_else(|| evidence.answered(cell));
    let overall = [
        (all.answered as f64, all.items as f64, String::new()),
        (answered.iter().sum(), asked.iter().sum(), " that people labelled".into()),
    ];
    let by_label = (0..scale.levels())
        .filter(|&level| reaches(asked[level], ITEMS_TO_JUDGE_A_LABEL))
        .map(|level| (answered[level], asked[level], format!(" that people rated {}", scale.names[level])));
    let (answered, asked, which) =
        overall.into_iter().chain(by_label).find(|(answered, asked, _)| !reaches(answered / asked, least))?;
    let (share, least) = (of(whole(answered), whole(asked), "item"), percent(least));
    let why = format!("It agrees where it answers, but it answered only {share}{which}, and {least} is required.");
    Some(Explanation::new(why, FIX_ERRORS))
}
