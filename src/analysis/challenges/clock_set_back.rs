//! A run that is dated before an earlier one. Its rows may be fresh only because the present was moved back.

use jiff::SignedDuration;

use super::{Candidate, Objection, Outcome};
use crate::report::Code;

/// Runs that overlap, or that are on machines whose clocks differ, are recorded this far out of order.
const ALLOWED_SKEW: SignedDuration = SignedDuration::from_mins(10);

pub fn examine(candidate: &Candidate) -> Outcome {
    let latest = candidate.evidence.state.as_ref().and_then(|state| state.latest_as_of);
    // With a state folder but no earlier run, the outcome is `Survived` and not `NotApplicable`. Otherwise repeating
    // the first run would change its report.
    let Some(now) = candidate.evidence.state.as_ref().and(candidate.evidence.settings.present()) else {
        return Outcome::NotApplicable("there is no state folder, so no earlier run to compare with");
    };
    match latest.filter(|latest| latest.duration_since(now) > ALLOWED_SKEW) {
        Some(latest) => {
            let what = format!("this run is as of {now}, and one as of {latest} is already on record");
            Outcome::Withheld(Objection::new(Code::ClockSetBack, what))
        }
        None => Outcome::Survived("no run on record is dated later than this one".into()),
    }
}
