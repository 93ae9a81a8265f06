//! Can this reviewer be trusted? Gives each cell its figures and its verdict.

mod answered;
mod attempts;
pub mod disagreements;
mod doubts;
mod explanation;
mod figures;
mod mismatch;

mod rates;

mod verdict;

pub use attempts::bar;
use explanation::Explanation;
pub use explanation::{EVENLY_SPLIT, FIX_ERRORS, OUT_OF_REACH, is_within_reach};

use rayon::prelude::*;

use super::{
    Problem,
    bar::{Bar, accuracy},
    challenges::{self, Candidate},
    clock, exact, forecast,
};
use crate::{
    evidence::{Evidence, Scope},
    ratings::{Cell, FAIL, PASS, by_item},
    report::{Confusion, Day, Kappas, Kind, Reason, Targeted, Trust, Tuning, UnusedLabels, Verdict},
    settings::Rule,
    stats::{Weights, rare_share},
};

/// One entry for each cell, in the order of the cells, and the problems with their evidence.
pub fn assess(evidence: &Evidence) -> (Vec<Trust>, Vec<Problem>) {
    let (trust, doubts): (Vec<_>, Vec<_>) =
        evidence.cells.all.par_iter().map(|cell| assess_cell(evidence, cell)).unzip();
    (trust, doubts::merged(evidence, doubts.into_iter().flatten()))
}

fn assess_cell(evidence: &Evidence, cell: &Cell) -> (Trust, Vec<Problem>) {
    let (scale, current) = (evidence.scale(cell), evidence.current(cell));
    let bar = bar(evidence, cell);
    let proofs = exact::assess(evidence, cell, bar.error_share);
    let needs_proof = evidence.settings.trust.rule == Rule::Exact && bar.required.min_kappa.is_some();
    let by_proof = needs_proof.then_some(&proofs.deciding);
    let proof = by_proof.and_then(|proof| proof.as_ref().ok());

    // Labels or answers from after a selection ended may pass by themselves, where the earlier ones held them back.
    let sample = evidence.deciding(cell);
    let since = sample.with(evidence.selected(cell).since.iter().copied());
    let sample = if !since.is_empty() && !bar.passes(&sample) && bar.passes(&since) { since } else { sample };
    let account = evidence.label_account(cell);
    let decided =
        verdict::decide(&Candidate { evidence, cell, sample: &sample, bar: &bar, account: &account }, by_proof);

    let is_undecided = decided.reasons == [Reason::Inconclusive] && proof.is_none() && decided.cause.is_none();

    let drawn = sample.items().filter(|item| evidence.gold.is_drawn(item[0].item, cell.dimension)).count() as u64;
    let table = sample.table();
    let answered = by_item(&current.ratings).count() as u64;
    let items = answered + current.unanswered.len() as u64;
    let weighted = |weights| table.kappa(weights).filter(|_| scale.ordered || table.levels() <= 2);
    let recall = |level| sample.share(|human, said| (human == level).then_some(said == level), rare_share);
    let [caught, false_alarms] = bar.rates(&sample);
    let change = evidence.changes.get(&cell.id);
    let timeline = change.into_iter().flat_map(|change| &change.timeline);
    let labels: Vec<_> = sample.levels().iter().map(|&level| scale.names[level].to_string()).collect();

    let to_rate = account.unrated().take(if cell.is_live() { UnusedLabels::MOST_TO_RATE } else { 0 });
    let targeted = evidence.targeted(cell);
    let figures = Trust {
        cell: evidence.name(cell),
        current: cell.current,
        gated: cell.gated,
        verdict: decided.verdict,
        reasons: decided.reasons,
        challenges: decided.challenges.iter().map(challenges::for_report).collect(),
        kind: scale.kind,
        n: sample.count(),
        remembered: sample.items().filter(|item| evidence.rows.row_kind(item[0].row).remembered).count() as u64,
        unused: UnusedLabels {
            counts: account.unused.clone(),
            to_rate: to_rate.map(|missing| evidence.rows.items.name(missing.item).into()).collect(),
        },
        sampling: sample.design.picking,
        scope: Scope::of(evidence, cell).map(|scope| scope.to_string()),
        required: bar.required,
        caught,
        false_alarms,
        counts: bar.failures.as_ref().map(|failures| failures.count(&sample)),
        pass_marks: rates::pass_marks(evidence, cell, bar.failures.as_ref()),
        holds_for: (decided.verdict == Verdict::Pass && evidence.has_no_log(cell))
            .then(|| rates::holds_for(&bar, &sample))
            .flatten(),
        effective_n: (sample.groups().is_some() || drawn > 0 || sample.design_effect() > 1.0)
            .then(|| sample.count() as f64 / sample.design_effect()),
        drawn: (drawn > 0).then_some(drawn),
        items,
        answered: answered as f64 / items.max(1) as f64,
        coverage: (account.labelled > 0).then(|| account.covered as f64 / account.labelled as f64),
        labels_needed: decided.labels_needed,
        failures_needed: decided.forecast.failures,
        good_needed: decided.forecast.good,

        proof: proofs.deciding.clone().ok(),
        next_proof: proofs.next,
        on_threshold: is_undecided && forecast::is_on_threshold(&bar, &sample),
        kappa: proof.map_or_else(|| bar.kappa(&sample), |proof| proof.kappa.clone()),
        weights: sample.kappa_weights(),
        kappas: Kappas {
            unweighted: table.kappa(Weights::Unweighted),
            linear: weighted(Weights::Linear),
            quadratic: weighted(Weights::Quadratic),
        },
        ac1: table.ac1(),
        accuracy: accuracy(&sample),
        per_label: figures::per_label(&sample),
        confusion: Confusion { labels, counts: table.counts().rows().into_iter().map(|row| row.to_vec()).collect() },
        tpr: (scale.kind == Kind::PassFail).then(|| recall(PASS)),
        tnr: (scale.kind == Kind::PassFail).then(|| recall(FAIL)),
        scores: figures::on_scores(evidence, &sample),
        tuning: evidence.holdout.as_ref().map(|_| {
            let open = evidence.open(cell);
            Tuning { n: open.count(), kappa: Bar::new(evidence, cell).kappa(&open) }
        }),
        targeted: (!targeted.is_empty()).then(|| Targeted { n: targeted.count(), accuracy: accuracy(&targeted) }),
        changed_on: change.map(|change| clock::date(change.day)),
        timeline: timeline.map(|(&day, &(n, agreed))| Day { day: clock::date(day), n, agreed }).collect(),
        ..Trust::default()
    };
    let Explanation { why, next_step } = explanation::of_cell(evidence, cell, &figures, decided.cause);
    let doubts = doubts::of_cell(evidence, &sample, &figures, &decided.challenges);
    let blocked_by = verdict::blocked_by(evidence, cell, &figures);
    (Trust { blocked_by, why, next_step, ..figures }, doubts)
}
