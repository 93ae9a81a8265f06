//! Which of two cells is right more often on the items where they differ. Those on which they agree say nothing of that
//! (Sawade, Landwehr and Scheffer, 2012), so the test is that of a rate against a bar of a half.

use super::changed_items::change;
use crate::{
    analysis::bar::Bar,
    evidence::{Evidence, SharedItem},
    ratings::Cell,
    report::{HeadToHead, ItemChange, Verdict},
    stats::{Share, fewest},
};

/// A forecast is drawn toward a second cell that is right on this share, as if by so many labels.
const USUAL_SHARE: f64 = 0.75;
const USUAL_WEIGHT: f64 = 4.0;

/// The labels that were served with `--between`.
pub struct Contest {
    pub figures: HeadToHead,
    /// The second's share of the items on which one of the two is nearer to people.
    decisive: Option<Share>,
    /// Its share of all the items, with the bounds that decide.
    pub least_share_right: f64,
}

impl Contest {
    /// `None` without such labels.
    pub fn of(evidence: &Evidence, second: &Cell, items: &[SharedItem], bar: &Bar) -> Option<Self> {
        let changes: Vec<_> = items.iter().map(|item| change(evidence.scale(second), item)).collect();
        let share = |is_trial: fn(Option<ItemChange>) -> bool| {
            let counts = changes.iter().map(|&it| [it == Some(ItemChange::Fixed), is_trial(it)].map(f64::from));
            Share::of_items(&evidence.groups.among(items.iter().map(|item| item[1][0].item)), counts)
        };
        let bounded = |share: Option<Share>| share.map(|it| it.bounded_by(|won, all| bar.rate_bounds(won, all)));
        let counted = |kind| changes.iter().filter(|&&it| it == Some(kind)).count() as u64;
        let decisive = share(|it| it.is_some());
        let figures = HeadToHead {
            n: items.len() as u64,
            a_right: counted(ItemChange::Broken),
            b_right: counted(ItemChange::Fixed),
            b_share: bounded(decisive).unwrap_or_default(),
        };
        Some(Self { figures, decisive, least_share_right: bounded(share(|_| true))?.interval()?.low })
    }

    /// PASS if the second is shown to be right more often, and FAIL if the first is.
    pub fn verdict(&self, bar: &Bar) -> Verdict {
        bar.holds(&self.figures.b_share, 0.5)
    }
}

/// About how many more labels on items where the two differ would show which is right more often. `None` if
/// that is more than the `differing` items that are left.
pub fn labels_needed(contest: Option<&Contest>, bar: &Bar, differing: u64) -> Option<u64> {
    let [won, all] = Share::counts(contest.and_then(|it| it.decisive));
    let usual = if 2.0 * won >= all { USUAL_SHARE } else { 1.0 - USUAL_SHARE };
    let planned = (won + USUAL_WEIGHT * usual) / (all + USUAL_WEIGHT);
    let decides = |more: f64| bar.holds(&bar.rate_bounds(won + planned * more, all + more), 0.5) != Verdict::Blocked;
    Some(fewest(differing + 1, |more| decides(more as f64)).next_multiple_of(5)).filter(|&labels| labels <= differing)
}
