//! What a draw shows, in words that need no knowledge of tickets, odds or wealth.

use itertools::Itertools;

use crate::{
    report::{Proof, Trust, Verdict},
    settings::Rule,
    words::{count, figure, list, number, sentences},
};

/// What was proved and about which items, or else how far the draw has come and what to do next.
///
/// `rated_now` is how many items the cell has tonight, in the draw or not.
pub fn statement(proof: &Proof, min_kappa: f64, is_held_out: bool, rated_now: u64) -> String {
    let day = day(proof);
    let items = count(proof.items, if is_held_out { "held-out item" } else { "item" });
    let others = match rated_now.saturating_sub(proof.items) {
        0 => String::new(),
        others => format!(" It has rated {} more, which are not in the draw.", number(others)),
    };
    let mut labels = count(proof.labels, "drawn label");
    if proof.earlier_labels > 0 {
        labels += &format!(" and an earlier sample of {}", number(proof.earlier_labels));
    }
    let (threshold, chance) = (figure(min_kappa), number(proof.wealth_needed.round() as u64));
    let proved = |side: &str, other: &str| {
        format!(
            "It is proved, on {labels}, that its kappa is {side} {threshold} on the {items} frozen for the draw of {day}. A reviewer {other} would get this verdict at most 1 time in {chance}.{others}"
        )
    };
    match proof.verdict {
        Verdict::Pass => proved("over", "that is no better than that"),
        Verdict::Fail => proved("under", "that reaches it"),
        Verdict::Blocked => {
            sentences([format!("The draw of {day} has {labels}, and has not decided."), gaps(proof), next_step(proof)])
        }
    }
}

fn gaps(proof: &Proof) -> String {
    let [skipped, lost] = [count(proof.skipped, "skipped item"), count(proof.lost, "drawn item")];
    let cost = proof.skip_cost.map(|cost| format!(", and another would cost about {}", count(cost, "label")));
    let skips =
        format!("It has {skipped}, which count against it until someone answers them{}.", cost.unwrap_or_default());
    let lost = format!(
        "Nobody can label {lost}, which left the log or changed. Those count against it until they are put back."
    );
    sentences([(proof.skipped > 0).then_some(skips), (proof.lost > 0).then_some(lost)].into_iter().flatten())
}

fn next_step(proof: &Proof) -> String {
    let otherwise = "Use the nightly rule, or open a new draw once more items are rated.";
    match proof.labels_needed {
        _ if proof.skipped > 0 => "They are served first: quis label".into(),
        _ if proof.labels_left == 0 => format!("It has served all the labels that its pool allows. {otherwise}"),
        None if proof.lost > 0 => otherwise.into(),
        None => "No practical number of labels would decide: improve the reviewer, or reconsider `min_kappa`.".into(),
        Some(needed) if needed > proof.labels_left => {
            let [needed, left] = [needed, proof.labels_left].map(number);
            format!("It needs about {needed} more, and its pool allows only {left}. {otherwise}")
        }
        Some(needed) => format!("Label about {} more: quis label", number(needed)),
    }
}

/// The sentence that follows a verdict from one draw while a later one is undecided.
pub fn until_next(next: &Proof) -> String {
    format!("That stands until the next draw decides. {}", next.statement)
}

/// What follows the reason of a run that passes under the exact rule. It is empty for any other run.
pub fn of_run(verdict: Verdict, cells: &[Trust], rule: Rule) -> String {
    let passing = cells.iter().filter(|cell| cell.gated && (verdict, rule) == (Verdict::Pass, Rule::Exact));
    let each = " Each is proved for its items that were frozen for the draw of";
    let proved = match Vec::from_iter(passing.clone().filter_map(|cell| cell.proof.as_ref()))[..] {
        [] => String::new(),
        [only] => format!(" {}", only.statement),
        ref all => format!("{each} {}.", list(all.iter().map(|proof| day(proof)).sorted().dedup())),
    };
    let waiting = passing.filter_map(|cell| cell.next_proof.as_ref()).next();
    proved + &waiting.map_or(String::new(), |next| format!(" The draw of {} waits for labels: quis label", day(next)))
}

fn day(proof: &Proof) -> &str {
    proof.opened_at.split('T').next().unwrap_or_default()
}
