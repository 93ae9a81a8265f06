//! Tells a reviewer that waits for its first labels from one that something has happened to.

use crate::{
    evidence::Evidence,
    ratings::Cell,
    report::{BlockedBy, Code, Reason, Trust, Verdict},
};

/// What a BLOCKED cell is blocked by. Trust that was lost is a fault, even if labels could restore it.
pub fn blocked_by(evidence: &Evidence, cell: &Cell, trust: &Trust) -> Option<BlockedBy> {
    let wants_labels = |reason: &Reason| {
        use Reason::{Inconclusive, OneClassGold, TooFewHuman, Withheld};
        matches!(reason, TooFewHuman | OneClassGold | Inconclusive | Withheld(Code::TuningUnchecked))
    };

    let has_passed = || evidence.state.as_ref().is_some_and(|state| state.has_passed(&trust.cell));
    (trust.verdict == Verdict::Blocked).then(|| {
        let is_waiting = trust.reasons.iter().all(wants_labels)
            && !trust.on_threshold
            && !evidence.has_changed(cell)
            && !has_passed();
        if is_waiting { BlockedBy::Labels } else { BlockedBy::Fault }
    })
}
