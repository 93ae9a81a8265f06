//! Have the review rounds stopped telling us anything?

use rayon::prelude::*;

use super::Problem;
use crate::{
    ratings::{Loop, Ratings},
    report::{Code, Convergence, LoopState, Window},
    settings::{ConvergenceSettings, Measure, Settings},
    stats::{Moments, reaches},
};

pub fn watch(ratings: &Ratings) -> Convergence {
    let mut windows: Vec<_> = ratings.loops.par_iter().map(|review_loop| window(ratings, review_loop)).collect();
    windows.sort_by_cached_key(|window| window.state);
    Convergence::of(windows)
}

fn window(ratings: &Ratings, review_loop: &Loop) -> Window {
    let (settings, scores) = (&ratings.settings.convergence, &review_loop.scores);
    let panel = &ratings.cells.panels[review_loop.panel];
    let scale = &ratings.scales[panel.scale];
    let target = settings.target.or(scale.pass_mark);
    let ninths = scale.range.width() / 9.0;
    let threshold =
        settings.threshold.unwrap_or(0.5 * if settings.measure == Measure::Range { ninths } else { ninths * ninths });
    let is_quiet = |movement: Option<f64>| movement.is_some_and(|movement| !reaches(movement, threshold));
    let variance = movement(scores, settings);
    let state = if is_quiet(variance) {
        LoopState::Converged
    } else if scores.len() >= settings.max_rounds {
        LoopState::Exhausted
    } else {
        LoopState::Open
    };
    let is_under = |target| {
        let last_rounds = &scores[scores.len() - settings.rounds..];
        !reaches(last_rounds.iter().map(|(_, score)| score).sum::<f64>() / settings.rounds as f64, target)
    };
    let settled_at = (0..scores.len()).find(|&last| is_quiet(movement(&scores[..=last], settings)));
    let clear_gain = if settings.measure == Measure::Range { threshold } else { threshold.sqrt() };
    Window {
        item: ratings.rows.items.name(review_loop.item).into(),
        dimension: ratings.rows.vocabulary.dimensions[panel.dimension].clone(),
        rubric_version: ratings.rows.vocabulary.versions[panel.version].clone(),
        state,
        below_target: state == LoopState::Converged && target.is_some_and(is_under),
        target,
        variance,
        threshold,
        converged_at: settled_at.map(|last| scores[last].0),
        missed_gain: settled_at.and_then(|last| later_gain(scores, last)).map(|gain| reaches(gain, clear_gain)),
        slope: slope(scores),
        spread: review_loop.spread,
        best_round: scores.iter().fold(scores[0], |best, next| if reaches(best.1, next.1) { best } else { *next }).0,
        scores: scores.clone(),
    }
}

/// The movement in the window that ends at the last of `scores`, if each of its rounds has one.
fn movement(scores: &[(i64, f64)], settings: &ConvergenceSettings) -> Option<f64> {
    let window = &scores[scores.len().checked_sub(settings.rounds)?..];
    if window[window.len() - 1].0 - window[0].0 >= settings.rounds as i64 {
        return None;
    }
    let values = window.iter().map(|(_, score)| *score);
    match settings.measure {
        Measure::SampleVariance => values.collect::<Moments>().sample_variance(),
        Measure::PopulationVariance => Some(values.collect::<Moments>().sum_of_squares() / window.len() as f64),
        Measure::Range => Some(values.clone().fold(f64::MIN, f64::max) - values.fold(f64::MAX, f64::min)),
    }
}

/// The best score after the position `last` less the best up to it, if there is a later one.
fn later_gain(scores: &[(i64, f64)], last: usize) -> Option<f64> {
    let best = |rounds: &[(i64, f64)]| rounds.iter().map(|(_, score)| *score).reduce(f64::max);
    Some(best(&scores[last + 1..])? - best(&scores[..=last])?)
}

fn slope(scores: &[(i64, f64)]) -> f64 {
    let middle = scores.iter().map(|(round, _)| *round as f64).sum::<f64>() / scores.len() as f64;
    let centred = scores.iter().map(|(round, score)| (*round as f64 - middle, score - scores[0].1));
    let (rise, run) =
        centred.fold((0.0, 0.0), |(rise, run), (round, score)| (rise + round * score, run + round * round));
    rise / run
}

/// The loops that should stop.
pub fn problems(settings: &Settings, section: &Convergence) -> [Problem; 3] {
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
