//! Can this reviewer be trusted? Gives each cell its figures and its verdict.

mod attempts;
mod disagreements;
mod explanation;
mod mismatch;
mod policy;
mod scores;
pub mod synonyms;
mod verdict;

pub use attempts::error_share;
pub use explanation::preface;
pub use policy::policy;
use rayon::prelude::*;

use super::{
    challenges::{self, Candidate, ChallengeResult},
    clock,
    coverage::PanelGold,
    current::CurrentRatings,
    exact, forecast,
    paired::{PairedItems, TrustRule},
    per_label,
};
use crate::{
    ratings::{
        Cell, FAIL, PASS,
        cell_ratings::{by_item, confusion},
    },
    report::{Confusion, Day, Finding, Kappas, Kind, Reason, Targeted, Trust, Tuning},
    settings::Rule,
    state::State,
    stats::Weights,
    words,
};

/// One entry for each cell, in the order of the cells, and the findings of the challenges.
pub fn assess(ratings: &CurrentRatings, gold: &[PanelGold], state: Option<&State>) -> (Vec<Trust>, Vec<Finding>) {
    let of_cell = |cell: &Cell| assess_cell(ratings, cell, &gold[cell.panel], state);
    let (trust, results): (Vec<_>, Vec<_>) = ratings.cells.all.par_iter().map(of_cell).unzip();
    (trust, challenges::findings(ratings, &results))
}

fn assess_cell(
    ratings: &CurrentRatings,
    cell: &Cell,
    gold: &PanelGold,
    state: Option<&State>,
) -> (Trust, Vec<ChallengeResult>) {
    let (scale, current, pairs) = (ratings.scale(cell), ratings.current(cell), ratings.deciding_pairs(cell));
    let rule = TrustRule { error_share: error_share(ratings, cell, state), ..TrustRule::new(ratings, cell) };
    let proofs = exact::assess(ratings, cell, rule.error_share);
    let by_proof = (rule.settings.rule == Rule::Exact).then_some(&proofs.deciding);
    let proof = by_proof.and_then(|proof| proof.as_ref().ok());
    // The challenges ask whether a cell would pass on other evidence, which no draw has frozen. They come after the
    // proof has allowed for looking again and again, so they take one look.
    let rule = if proof.is_some() { TrustRule { rule: Rule::Once, ..rule } } else { rule };
    let paired = PairedItems::new(ratings, cell, rule, pairs);
    let decided = verdict::decide(&Candidate::new(ratings, cell, &paired, gold, state), by_proof);

    let is_undecided = decided.reasons == [Reason::Inconclusive] && proof.is_none();
    let awaits_labels = decided.labels_needed.filter(|_| decided.cause.is_none() && by_proof.is_none());
    let drawn = by_item(pairs).filter(|item| ratings.gold.is_drawn(item[0].item, cell.dimension)).count() as u64;
    let table = &paired.table;
    let answered = by_item(&current.ratings).count() as u64;
    let items = answered + current.unanswered;
    let weighted = |weights| table.kappa(weights).filter(|_| scale.ordered || table.levels() <= 2);
    let recall = |level| (scale.kind == Kind::PassFail).then(|| paired.recall(ratings, cell, pairs, level));
    let (disagreements, disagreements_omitted) = disagreements::list(ratings, cell);
    let change = ratings.changes.get(&cell.id);
    let labels: Vec<_> =
        scale.levels_kept(&paired.full_table).into_iter().map(|level| scale.names[level].to_string()).collect();
    let has_labels = scale.kind != Kind::Scores && paired.items > 0;
    let figures = Trust {
        cell: ratings.name(cell),
        current: cell.current,
        gated: cell.gated,
        verdict: decided.verdict,
        reasons: decided.reasons,
        challenges: decided.challenges.iter().map(ChallengeResult::for_report).collect(),
        kind: scale.kind,
        n: paired.items,
        effective_n: (paired.groups.count().is_some() || drawn > 0).then(|| paired.items as f64 / paired.design_effect),
        drawn: (drawn > 0).then_some(drawn),
        items,
        answered: answered as f64 / items.max(1) as f64,
        coverage: gold.coverage(ratings.cell_ratings(cell)),
        labels_needed: decided.labels_needed,
        labels_needed_with_draw: awaits_labels
            .and_then(|needed| exact::labels_with_a_draw(ratings, cell, &paired, needed)),
        proof: proofs.deciding.clone().ok(),
        next_proof: proofs.next,
        on_threshold: is_undecided && forecast::is_on_threshold(&paired),
        kappa: proof.map_or(&paired.kappa, |proof| &proof.kappa).clone(),
        weights: rule.weights,
        kappas: Kappas {
            unweighted: table.kappa(Weights::Unweighted),
            linear: weighted(Weights::Linear),
            quadratic: weighted(Weights::Quadratic),
        },
        ac1: table.ac1(),
        accuracy: paired.accuracy.clone(),
        per_label: if has_labels { per_label::figures(table, &labels, paired.design_effect) } else { Vec::new() },
        confusion: Confusion { labels, counts: table.counts().rows().into_iter().map(|row| row.to_vec()).collect() },
        tpr: recall(PASS),
        tnr: recall(FAIL),
        scores: scores::figures(ratings, cell),
        tuning: ratings.holdout.as_ref().map(|_| {
            let open = PairedItems::new(ratings, cell, TrustRule::new(ratings, cell), ratings.tuning_pairs(cell));
            Tuning { n: open.items, kappa: open.kappa }
        }),
        targeted: (!current.targeted.is_empty()).then(|| {
            let table = confusion(scale.levels(), &current.targeted);
            Targeted { n: words::whole(table.total()), accuracy: table.accuracy() }
        }),
        changed_on: change.map(|change| clock::day(change.day)),
        timeline: change
            .into_iter()
            .flat_map(|change| &change.timeline)
            .map(|(&day, &(n, agreed))| Day { day: clock::day(day), n, agreed })
            .collect(),
        disagreements,
        disagreements_omitted,
        ..Trust::default()
    };
    let explanation = decided.cause.unwrap_or_else(|| explanation::of_verdict(&figures, table, &ratings.settings));
    (Trust { explanation, ..figures }, decided.challenges)
}
