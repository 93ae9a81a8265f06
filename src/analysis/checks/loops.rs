//! Review loops that should stop.

use crate::{
    ratings::Ratings,
    report::{Code, Convergence, Finding, LoopState, Report},
    words::{list, of},
};

fn items(section: &Convergence, state: LoopState) -> String {
    let mut items: Vec<_> =
        section.windows.iter().filter(|window| window.state == state).map(|window| &*window.item).collect();
    items.dedup();
    list(items)
}

pub fn never_converges(ratings: &Ratings, Report { convergence, .. }: &Report) -> Option<Finding> {
    (convergence.exhausted > 0).then(|| {
        let (share, rounds) =
            (of(convergence.exhausted, convergence.loops, "review loop"), ratings.settings.convergence.max_rounds);
        let message = format!(
            "After {rounds} rounds the score still moves in {share}: {}.",
            items(convergence, LoopState::Exhausted)
        );
        Finding::new(
            Code::NeverConverges,
            message,
            "Stop those loops and look at the checks, not the work: reviewers may be asking for opposite things.",
        )
    })
}

pub fn converged(_: &Ratings, Report { convergence, .. }: &Report) -> Option<Finding> {
    (convergence.converged > 0).then(|| {
        let message = format!("The score has stopped moving in {}: {}.", of(convergence.converged, convergence.loops, "review loop"), items(convergence, LoopState::Converged));
        Finding::new(Code::Converged, message, "More rounds will tell you little. A settled score is not a good one: compare it with the loop's best round.")
    })
}
