//! A comparison in words: the outcome, what changed, and the next step.

use crate::{
    analysis::trust::is_within_reach,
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
    let meaning = match (hindrance, outcome, &comparison.difference) {
        (Some(Hindrance::Objection(objection)), ..) => {
            return format!("{b} cannot yet be compared with {a}. {objection}");
        }
        (Some(Hindrance::MoreMisses), ..) => format!("{b} misses more failures than {a}"),
        (_, ComparisonOutcome::Better, _) => format!("{b} agrees with people better than {a}"),
        (_, ComparisonOutcome::Worse, _) => format!("{b} agrees with people less well than {a}"),
        (_, ComparisonOutcome::Equivalent, _) => {
            format!("{b} is as good as {a}, to within {} in kappa", figure(margin))
        }
        (_, ComparisonOutcome::NoWorse, _) => format!("{b} is no worse than {a}, and may be better"),
        (.., Estimate::Undefined(undefined)) if comparison.head_to_head.is_none() => {
            format!("{b} cannot be compared with {a}: {}", undefined.reason)
        }
        _ => format!("The labels cannot yet tell {b} from {a}"),
    };
    let mut sentences = vec![format!("{meaning}.")];
    if comparison.n > 0 && comparison.difference.value().is_some() {
        let items = count(comparison.n, if is_held_out { "held-out item" } else { "labelled item" });
        sentences.push(format!(
            "Of {items}, it fixed {} and broke {}.",
            number(comparison.fixed),
            number(comparison.broken)
        ));
    }
    if let Some(contest) = &comparison.head_to_head {
        let [b_right, a_right] = [contest.b_right, contest.a_right].map(number);
        sentences.push(format!(
            "Of {} on which they differ, it is right on {b_right} and {a} on {a_right}.",
            count(contest.n, "item")
        ));
    }
    if let Some((new, mended)) = comparison.new_misses.zip(comparison.mended_misses).filter(|&(new, _)| new > 0) {
        sentences.push(format!(
            "It misses {} that {a} caught, and catches {} that {a} missed.",
            count(new, "failure"),
            number(mended)
        ));
    }
    if comparison.in_view && *verdict == Verdict::Pass && comparison.fixed > comparison.broken {
        sentences
            .push(format!("That gain is on labels that were in view when {b} was written, and may not carry over."));
    }
    match (hindrance, verdict) {
        (Some(Hindrance::MoreMisses), _) => {
            sentences.push("If that is a trade that you want, state a bar that it meets, with --min-caught.".into())
        }
        (_, Verdict::Blocked) => sentences.extend(next_step(comparison)),
        _ => {}
    }
    sentences.join(" ")
}

fn next_step(comparison: &Comparison) -> Vec<String> {
    let supported = comparison
        .margin_supported
        .map(|margin| format!("The labels do show that it is no worse by more than {} in kappa.", figure(margin)));
    let step = match (comparison.labels_needed_between, comparison.labels_needed) {
        (Some(between), uniform) if uniform.is_none_or(|uniform| between < uniform) => Some(format!(
            "Label about {} of the items on which they differ: quis label --between {} {}",
            number(between),
            shell_word(&comparison.a),
            shell_word(&comparison.b)
        )),
        (_, Some(needed)) if !is_within_reach(needed, comparison.n) => {
            Some("It would take many times these labels to decide.".into())
        }
        (_, uniform) => {
            uniform.map(|needed| format!("Label about {} more that both rated: quis label", number(needed)))
        }
    };
    supported.into_iter().chain(step).collect()
}
