//! Review loops that should stop.

use super::non_empty;
use crate::{
    analysis::Sections,
    ratings::Ratings,
    report::{Code, Convergence, Finding, LoopState},
    words::{list, of},
};

fn items(section: &Convergence, state: LoopState) -> String {
    let mut items: Vec<_> =
        section.windows.iter().filter(|window| window.state == state).map(|window| &*window.item).collect();
    items.dedup();
    list(items)
}

pub fn never_converges(ratings: &Ratings, Sections { convergence, .. }: &Sections) -> Option<Finding> {
    (convergence.exhausted > 0).then(|| {
        let (share, rounds) =
            (of(convergence.exhausted, convergence.loops, "review loop"), ratings.settings.convergence.max_rounds);
        let message = format!(
            "After {rounds} rounds the score still moves in {share}: {}.",
            items(convergence, LoopState::Exhausted)
        );
        Code::NeverConverges.finding(message)
    })
}

pub fn converged(_: &Ratings, Sections { convergence, .. }: &Sections) -> Option<Finding> {
    (convergence.converged > 0).then(|| {
        let message = format!(
            "The score has stopped moving in {}: {}.",
            of(convergence.converged, convergence.loops, "review loop"),
            items(convergence, LoopState::Converged)
        );
        Code::Converged.finding(message)
    })
}

pub fn below_target(_: &Ratings, Sections { convergence, .. }: &Sections) -> Option<Finding> {
    let low = convergence.windows.iter().filter(|window| window.below_target);
    let low = non_empty(low.filter_map(|window| Some(format!("{} (under {})", window.item, window.target?))))?;
    let share = of(low.len() as u64, convergence.loops, "review loop");
    Some(Code::BelowTarget.finding(format!("The score settled under the target in {share}: {}.", list(low))))
}
