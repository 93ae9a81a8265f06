//! A comparison in words: the outcome, what changed, and the next step.

use crate::{
    analysis::trust::{OUT_OF_REACH, is_within_reach},
    report::{Comparison, ComparisonOutcome, Verdict},
    stats::Estimate,
    words::{count, figure, number, shell_word},
};

/// What kept the second cell from the outcome that the figures alone would give.
pub enum Hindrance {
    /// It misses more failures than the first.
    MoreMisses,
    /// Sentences that say why its figures do not stand.
    Objection(String),
}

pub fn of(comparison: &Comparison, hindrance: Option<&Hindrance>, margin: f64, is_held_out: bool) -> String {
    let Comparison { a, b, outcome, verdict, .. } = comparison;
    let margin = figure(margin);
    let meaning = match (hindrance, outcome, &comparison.difference) {
        (Some(Hindrance::Objection(why)), ..) => return format!("{b} cannot yet be compared with {a}. {why}"),
        (Some(Hindrance::MoreMisses), ..) => format!("{b} misses more failures than {a}"),
        (_, ComparisonOutcome::Better, _) => format!("{b} agrees with people better than {a}"),
        (_, ComparisonOutcome::Worse, _) => format!("{b} agrees with people less well than {a}"),
        (_, ComparisonOutcome::Equivalent, _) => format!("{b} is as good as {a}, to within {margin} in kappa"),
        (_, ComparisonOutcome::NoWorse, _) => format!("{b} is no worse than {a}, and may be better"),
        (.., Estimate::Undefined(undefined)) if comparison.head_to_head.is_none() => {
            format!("{b} cannot be compared with {a}: {}", undefined.reason)
        }
        _ => format!("The labels cannot yet tell {b} from {a}"),
    };
    let mut sentences = vec![format!("{meaning}.")];
    if comparison.n > 0 && comparison.difference.value().is_some() {
        let items = count(comparison.n, if is_held_out { "held-out item" } else { "labelled item" });
        let [fixed, broken] = [comparison.fixed, comparison.broken].map(number);
        sentences.push(format!("Of {items}, it fixed {fixed} and broke {broken}."));
    }
    if let Some(contest) = &comparison.head_to_head {
        let [items, b_right, a_right] = [count(contest.n, "item"), number(contest.b_right), number(contest.a_right)];
        sentences.push(format!("Of {items} on which they differ, it is right on {b_right} and {a} on {a_right}."));
    }
    if let (Some(new @ 1..), Some(mended)) = (comparison.new_misses, comparison.mended_misses.map(number)) {
        let new = count(new, "failure");
        sentences.push(format!("It misses {new} that {a} caught, and catches {mended} that {a} missed."));
    }
    let is_in_view = comparison.in_view && *verdict == Verdict::Pass && comparison.fixed > comparison.broken;
    sentences
        .extend(is_in_view.then(|| {
            format!("That gain is on labels that were in view when {b} was written, and may not carry over.")
        }));
    if let Some(margin) = comparison.margin_supported.map(figure) {
        sentences.push(format!("The labels do show that it is no worse by more than {margin} in kappa."));
    }
    let label_between = format!("quis label --between {} {}", shell_word(a), shell_word(b));
    sentences.extend(match (comparison.labels_needed_between, comparison.labels_needed) {
        _ if hindrance.is_some() => {
            Some("If that is a trade that you want, state a bar that it meets, with --min-caught.".into())
        }
        (Some(between), uniform) if uniform.is_none_or(|uniform| between < uniform) => {
            Some(format!("Label about {} of the items on which they differ: {label_between}", number(between)))
        }
        (_, Some(needed)) if !is_within_reach(needed, comparison.n) => Some(OUT_OF_REACH.into()),
        (_, uniform) => {
            uniform.map(|needed| format!("Label about {} more that both rated: quis label", number(needed)))
        }
    });
    sentences.join(" ")
}
