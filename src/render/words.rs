//! Figures and states in words, so that every renderer says the same thing.

use serde::Serialize;

pub use crate::words::{NO_FIGURE, figure, percent, rounded};
use crate::{
    report::{
        Comparison, ComparisonOutcome, ConfusedRatings, Convergence, Direction, Drift, History, HumanAgreement, Kind,
        LoopState, Queue, QueueState, RankedCell, Trust, Verdict, Window,
    },
    stats::Estimate,
};

/// Said wherever a build without Polars would otherwise point at `tables/`.
pub const NO_TABLES: Option<&str> =
    if cfg!(feature = "columnar") { None } else { Some("No tables/: this build lacks the columnar feature.") };

/// An enum's variant as `report.json` spells it.
pub fn code(variant: impl Serialize) -> String {
    match serde_json::to_value(variant) {
        Ok(serde_json::Value::String(name)) => name,
        _ => String::new(),
    }
}

pub fn capitalized(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A whole number with its thousands marked.
pub fn count(number: impl TryInto<u64>) -> String {
    crate::words::number(number.try_into().unwrap_or(u64::MAX))
}

/// A count and its noun, which has a regular plural.
pub fn counted(number: impl TryInto<u64>, noun: &str) -> String {
    crate::words::count(number.try_into().unwrap_or(u64::MAX), noun)
}

/// A figure to at most so many decimal places.
pub fn trimmed(value: f64, places: usize) -> String {
    let digits = rounded(value, places);
    if digits.contains('.') && !digits.contains('e') {
        digits.trim_end_matches('0').trim_end_matches('.').into()
    } else {
        digits
    }
}

/// Shows figures that are held to a threshold, with a place more where one would seem to be on it and is not.
pub fn beside(threshold: f64) -> impl Fn(f64) -> String + Copy {
    move |value| {
        let tells_apart = |&places: &usize| rounded(value, places) != rounded(threshold, places);

        rounded(value, (2..=4).find(tells_apart).unwrap_or(2))
    }
}

/// Shows a cell's kappa beside its own bar.
pub fn kappa_of(cell: &Trust) -> impl Fn(f64) -> String + Copy + use<> {
    beside(cell.required.min_kappa.unwrap_or(f64::NAN))
}

/// `27 of 30`, from counts that are fractions where ratings tie.
pub fn share(part: f64, whole: f64) -> String {
    format!("{} of {}", count(crate::words::whole(part)), count(crate::words::whole(whole)))
}

/// A figure that may be well under a hundredth, such as a variance on 0–1.
pub fn small(value: f64) -> String {
    trimmed(value, if value.abs() < 0.1 { 4 } else { 2 })
}

/// A change, with its sign.
pub fn signed(value: f64) -> String {
    let digits = figure(value);
    if value >= 0.005 { format!("+{digits}") } else { digits }
}

pub fn optional(value: Option<f64>, show: impl Fn(f64) -> String) -> String {
    value.map_or_else(|| NO_FIGURE.into(), show)
}

/// A figure with its bounds, or why there is none.
pub fn estimate(estimate: &Estimate, show: impl Fn(f64) -> String) -> String {
    match estimate {
        Estimate::Defined(it) => format!("{} ({} to {})", show(it.value), show(it.low), show(it.high)),
        Estimate::Undefined(undefined) => format!("undefined: {}", undefined.reason),
    }
}

/// An ISO 8601 instant, to the minute.
pub fn moment(instant: &str) -> String {
    instant.parse::<jiff::Timestamp>().map_or(instant.into(), |at| at.strftime("%Y-%m-%d %H:%M UTC").to_string())
}

/// A symbol for each verdict, so that colour is never the only signal.
pub fn mark(verdict: Verdict) -> char {
    match verdict {
        Verdict::Pass => '✓',
        Verdict::Fail => '✕',
        Verdict::Blocked => '?',
    }
}

/// Why a cell stays out of the run's verdict, if it does.
pub fn ungated(cell: &Trust) -> Option<&'static str> {
    (!cell.gated).then_some(if cell.current { "only shown" } else { "older version" })
}

/// A dimension or a version, unless it is the default one, which tells a reader nothing.
pub fn named(name: &str) -> Option<&str> {
    Some(name).filter(|name| !["overall", "unversioned"].contains(name))
}

/// A cell's name, with why it stays out of the run's verdict if it does.
pub fn cell(cell: &Trust) -> String {
    ungated(cell).map_or(cell.cell.to_string(), |why| format!("{} ({why})", cell.cell))
}

pub fn comparison(drift: &Drift) -> String {
    let dimension = named(&drift.dimension).map_or(String::new(), |name| format!(" · {name}"));
    format!("{}@{} → {}{dimension}", drift.reviewer, drift.from, drift.to)
}

/// What a change of rubric did, for people, and the verdict whose colour it takes. A move toward people is no fault.
pub fn drift_outcome(drift: &Drift) -> (String, Verdict) {
    match (drift.is_toward_people(), drift.direction) {
        (true, Direction::Better) => ("improved".into(), Verdict::Pass),
        (true, _) => ("may be better".into(), Verdict::Blocked),
        (false, _) => (code(drift.status), drift.status.verdict()),
    }
}

/// The two reviewers of a comparison, after its dimension.
pub fn pair(pair: &Comparison) -> String {
    let dimension = named(&pair.dimension).map_or(String::new(), |name| format!("{name} · "));
    format!("{dimension}{} → {}", pair.a, pair.b)
}

pub fn outcome(outcome: ComparisonOutcome) -> String {
    code(outcome).replace('_', " ")
}

pub fn ranks(RankedCell { best_rank, worst_rank, .. }: &RankedCell) -> String {
    if best_rank == worst_rank { best_rank.to_string() } else { format!("{best_rank}-{worst_rank}") }
}

/// A cost to two digits, however small it is.
pub fn cost(cost: f64) -> String {
    trimmed(cost, (1.0 - cost.abs().log10().floor()).clamp(2.0, 8.0) as usize)
}

/// What the estimate for this kind of rating is.
pub fn estimated(kind: Kind) -> &'static str {
    if kind == Kind::Scores { "Mean score that people would give" } else { "Share that people would pass" }
}

/// Shows a mean of this kind of rating.
pub fn mean(kind: Kind) -> fn(f64) -> String {
    if kind == Kind::Scores { figure } else { percent }
}

/// The dimension and version that people labelled.
pub fn labelling(section: &HumanAgreement) -> String {
    rubric(&section.dimension, &section.rubric_version) + if section.current { "" } else { " (older version)" }
}

pub fn people(people: u64) -> String {
    match people {
        0 => "unnamed people".into(),
        1 => "1 named person".into(),
        _ => format!("{} people", count(people)),
    }
}

pub fn confused(ratings: &ConfusedRatings) -> String {
    format!("{} and {} ({})", ratings.a, ratings.b, counted(ratings.items, "item"))
}

/// A dimension and a version, less the default version.
pub fn rubric(dimension: &str, version: &str) -> String {
    named(version).map_or(dimension.into(), |version| format!("{dimension} · {version}"))
}

/// The same as [`code`], without allocating for each of many loops.
pub fn loop_state(state: LoopState) -> &'static str {
    match state {
        LoopState::Exhausted => "exhausted",
        LoopState::Open => "open",
        LoopState::Converged => "converged",
    }
}

/// A loop's state for people, and the verdict whose colour it takes.
pub fn loop_outcome(window: &Window) -> (&'static str, Verdict) {
    if window.below_target { ("too low", Verdict::Fail) } else { (loop_state(window.state), window.state.verdict()) }
}

pub fn loop_counts(section: &Convergence) -> [(LoopState, u64); 3] {
    [
        (LoopState::Converged, section.converged),
        (LoopState::Open, section.open),
        (LoopState::Exhausted, section.exhausted),
    ]
}

pub fn loops(section: &Convergence) -> String {
    if section.loops == 0 {
        return "No review loop: no item has scores in two or more rounds.".into();
    }
    let states = loop_counts(section).map(|(state, loops)| format!("{} {}", count(loops), loop_state(state)));
    format!("{}: {}.", counted(section.loops, "review loop"), states.join(", "))
}

/// What stopping at the first converged window would have done. It is empty if no loop shows that.
pub fn early_stop(section: &Convergence) -> String {
    let Some(it) = &section.early_stop else { return String::new() };
    format!(
        "Of the {} that went on after first settling, stopping there would have missed a later gain in {}, and saved {}.",
        counted(it.loops, "loop"),
        estimate(&it.missed_gains, percent),
        crate::words::of(it.rounds_saved, it.rounds, "round"),
    )
}

/// A loop's scores in order, or the last of them if there are many.
pub fn latest_scores(window: &Window) -> String {
    let skipped = window.scores.len().saturating_sub(8);
    let scores = window.scores[skipped..].iter().map(|&(_, score)| trimmed(score, 2));
    (skipped > 0).then(|| "…".into()).into_iter().chain(scores).collect::<Vec<_>>().join(", ")
}

pub fn since_last_run(history: &History) -> String {
    let Some(since) = &history.since_last_run else { return "This is the first run on record.".into() };
    let changes = match since.changes.len() {
        0 => "Nothing has changed".into(),
        changes => counted(changes, "change"),
    };
    format!("{changes} since the run of {}, whose verdict was {}.", moment(&since.as_of), since.verdict)
}

pub fn queue(queue: &Queue) -> String {
    let [judged, labelled, servable] = [queue.judged, queue.human_labelled, queue.servable].map(count);
    let progress = format!("People have labelled {labelled} of the {judged} judged items");
    match queue.state {
        QueueState::Empty => "The queue is empty: no reviewer has judged anything.".into(),
        QueueState::Done if queue.lists_items() => format!("{progress}, and these are for another look."),
        QueueState::Done => format!("The queue is done. {progress}."),
        QueueState::Starved => {
            format!(
                "The queue is starved: it has nothing to hand out. {progress}, and the rest have no content to show."
            )
        }
        QueueState::Open => format!("The queue is open. {progress}; {servable} more can be handed out."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rounding_hides_the_last_bit_and_the_sign_of_zero() {
        assert_eq!([0.125 - 1e-16, 0.125 + 1e-16, -1e-17, -0.5].map(figure), ["0.13", "0.13", "0.00", "-0.50"]);
        assert_eq!([100.0, 2.5, 1e300].map(|value| trimmed(value, 2)), ["100", "2.5", "1.00e300"]);
    }

    #[test]
    fn a_near_miss_does_not_look_like_the_threshold() {
        assert_eq!([0.58, 0.598, 0.5999, 0.6].map(beside(0.6)), ["0.58", "0.598", "0.5999", "0.60"]);
    }
}
