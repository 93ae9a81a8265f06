//! Whether a report shows that a fault was noticed, and if it does not, which setting let the fault through.

use super::{
    drill_run::DrillRun,
    fault::{Fault, Proof},
};
use crate::{
    report::{Code, Reason, Report, Trust, Verdict},
    words::count,
};

fn is_worse(before: Verdict, after: Verdict) -> bool {
    matches!((before, after), (Verdict::Pass, Verdict::Blocked | Verdict::Fail) | (Verdict::Blocked, Verdict::Fail))
}

/// A sentence on what shows that the fault was noticed, if anything does.
///
/// Real data is seldom clean, so a finding that was there counts if it now says more, and a run that was failing
/// anyway is judged by the victim's own verdicts.
pub fn sign(fault: &Fault, before: &Report, after: &Report) -> Option<String> {
    if fault.proof == Proof::WithheldPass {
        let is_reason =
            |code: &&Code| fault.victim_cells(after).any(|cell| cell.reasons.contains(&Reason::Withheld(**code)));
        return fault.codes.iter().find(is_reason).map(|code| format!("Then its PASS was withheld, for {code}."));
    }
    let raised = |code: &Code| {
        let [old, new] = [before, after].map(|report| report.findings.iter().find(|finding| finding.code == *code));
        match (old, new?) {
            (None, _) => Some(format!("{code} was raised")),
            (Some(old), new) => (old.message != new.message).then(|| format!("{code} grew to include it")),
        }
    };
    let of_run = is_worse(before.verdict, after.verdict)
        .then(|| format!("the verdict went from {} to {}", before.verdict, after.verdict));
    let of_victim = |new: &Trust| {
        let same_names =
            |old: &&Trust| (&old.cell.reviewer, &old.cell.dimension) == (&new.cell.reviewer, &new.cell.dimension);
        let old =
            Verdict::of_all(before.trust.iter().filter(|old| old.gated).filter(same_names).map(|old| old.verdict));
        is_worse(old, new.verdict).then(|| format!("{} went from {old} to {}", new.cell, new.verdict))
    };
    let mut victims = fault.victim_cells(after).filter(|cell| cell.gated);
    let verdict = of_run.or_else(|| victims.find_map(of_victim)).filter(|_| fault.proof == Proof::FindingOrVerdict);
    let signs: Vec<_> = fault.codes.iter().find_map(raised).into_iter().chain(verdict).collect();
    (!signs.is_empty()).then(|| format!("Then {}.", signs.join(", and ")))
}

/// The setting that let a fault through, and a clause on why.
pub fn setting_at_fault(fault: &Fault, run: &DrillRun, after: &Report) -> (&'static str, String) {
    let own = fault.victim_cells(after);
    let trust = &run.ratings.settings.trust;
    match (fault.setting, own.max_by_key(|cell| (cell.gated, cell.verdict == Verdict::Pass, cell.n))) {
        (Some(setting), _) => (setting, String::new()),
        (None, None) => ("trust.required", String::new()),
        (None, Some(cell)) if run.is_retired(&cell.cell.reviewer) => ("trust.retired", String::new()),
        (None, Some(cell)) if !cell.gated => ("gate", format!(": it is off for {}", cell.cell.dimension)),
        (None, Some(cell)) if cell.reasons.contains(&Reason::TooFewHuman) => (
            "trust.min_human",
            format!(": it is {}, and {} has {} with gold", trust.min_human, cell.cell, count(cell.n, "item")),
        ),
        (None, Some(cell)) if cell.verdict == Verdict::Blocked => {
            ("trust.rule", format!(": under it the gold of {} is too little to show a FAIL, so label more", cell.cell))
        }
        (None, Some(cell)) => {
            ("trust.min_kappa", format!(": {} is still {} at {}", cell.cell, cell.verdict, trust.min_kappa))
        }
    }
}
