//! Review loops that should stop.

use crate::{
    analysis::Problem,
    report::{Code, Convergence, LoopState},
    settings::Settings,
};

pub fn check(settings: &Settings, section: &Convergence) -> [Problem; 3] {
    let in_state = |code, state, loops| {
        let mut items = Vec::from_iter(section.windows.iter().filter(|it| it.state == state).map(|it| &*it.item));
        items.dedup();
        Problem::counted(code, loops, section.loops).naming(items)
    };
    let exhausted = in_state(Code::NeverConverges, LoopState::Exhausted, section.exhausted);
    let low = section.windows.iter().filter(|window| window.below_target);
    let low = low.filter_map(|window| Some(format!("{} (under {})", window.item, window.target?)));
    [
        Problem { detail: settings.convergence.max_rounds.to_string(), ..exhausted },
        in_state(Code::Converged, LoopState::Converged, section.converged),
        Problem::listed(Code::BelowTarget, low, section.windows.len()),
    ]
}
