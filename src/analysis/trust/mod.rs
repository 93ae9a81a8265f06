//! Can this reviewer be trusted?

mod disagreements;
mod explanation;
mod forecast;
mod mismatch;
pub mod rule;
mod scores;

use rayon::prelude::*;
use rule::TrustRule;
pub use rule::policy;

use super::groups;
use crate::{
    ratings::{
        Cell, CellRatings, FAIL, PASS, RatingPair, Ratings,
        cell_ratings::{by_item, confusion},
    },
    report::{Confusion, Kappas, Kind, Reason, Targeted, Trust, Verdict},
    stats::{Table, Weights, reaches},
    words,
};

/// The fewest items with one human label on which the share answered is held to `min_answered`.
const ITEMS_TO_JUDGE_A_LABEL: f64 = 10.0;

/// One entry a cell, in the cells' order.
pub fn assess(ratings: &Ratings) -> Vec<Trust> {
    ratings.cells.all.par_iter().map(|cell| assess_cell(ratings, cell)).collect()
}

fn assess_cell(ratings: &Ratings, cell: &Cell) -> Trust {
    let (scale, cell_ratings, settings) =
        (ratings.scale(cell), ratings.ratings_since_change(cell), &ratings.settings.trust);
    let whole_table = confusion(scale.levels(), &cell_ratings.pairs);
    let table = scale.trimmed(&whole_table);
    let (weights, groups) = (scale.weights(settings.weights), groups::of_pairs(ratings, &cell_ratings.pairs));
    let items = by_item(&cell_ratings.pairs).map(groups::parts);
    let rule = TrustRule { settings, weights, design_effect: groups.effect_on_kappa(&whole_table, weights, items) };
    let n = by_item(&cell_ratings.pairs).count() as u64;
    let answered = by_item(&cell_ratings.ratings).count() as u64;
    let items = answered + cell_ratings.unanswered;
    let weighted = |weights| table.kappa(weights).filter(|_| scale.ordered || table.levels() <= 2);
    let recall = |level| {
        (scale.kind == Kind::PassFail).then(|| {
            let found = |pair: &RatingPair| (pair.human_level == level).then_some(pair.reviewer_level == level);
            groups::share(&groups, &cell_ratings.pairs, table.recall(usize::from(level)), found)
        })
    };
    let (disagreements, disagreements_omitted) = disagreements::list(ratings, cell);
    let mut trust = Trust {
        cell: ratings.name(cell),
        current: cell.current,
        gated: cell.gated,
        kind: scale.kind,
        n,
        effective_n: groups.count().map(|_| n as f64 / rule.design_effect),
        items,
        answered: answered as f64 / items.max(1) as f64,
        kappa: rule.kappa(&table),
        weights: rule.weights,
        kappas: Kappas {
            unweighted: table.kappa(Weights::Unweighted),
            linear: weighted(Weights::Linear),
            quadratic: weighted(Weights::Quadratic),
        },
        ac1: table.ac1(),
        accuracy: groups::share(&groups, &cell_ratings.pairs, table.accuracy(), |pair| {
            Some(pair.reviewer_level == pair.human_level)
        }),
        confusion: Confusion {
            labels: scale.levels_kept(&whole_table).into_iter().map(|level| scale.names[level].to_string()).collect(),
            counts: table.counts().rows().into_iter().map(|row| row.to_vec()).collect(),
        },
        tpr: recall(PASS),
        tnr: recall(FAIL),
        scores: scores::figures(ratings, cell),
        targeted: (!cell_ratings.targeted.is_empty()).then(|| {
            let table = confusion(scale.levels(), &cell_ratings.targeted);
            Targeted { n: words::whole(table.total()), accuracy: table.accuracy() }
        }),
        disagreements,
        disagreements_omitted,
        ..Trust::default()
    };

    (trust.verdict, trust.reasons) = verdict(&trust, &table, &rule, scale.ordered);
    let mut cause = mismatch::find(ratings, cell, trust.verdict);
    if cause.is_some() {
        trust.verdict = Verdict::Blocked;
        trust.reasons.retain(|reason| matches!(reason, Reason::TooFewHuman | Reason::OneClassGold));
        trust.reasons.insert(0, Reason::ScaleMismatch);
    } else if trust.verdict == Verdict::Pass {
        cause = too_few_answers(ratings, cell, &whole_table, trust.items);
        if cause.is_some() {
            (trust.verdict, trust.reasons) = (Verdict::Blocked, vec![Reason::TooManyErrors]);
        }
    } else if trust.verdict == Verdict::Blocked {
        trust.labels_needed = Some(forecast::labels_needed(&rule, &table));
    }
    trust.explanation = cause.unwrap_or_else(|| explanation::of_verdict(&trust, &table, settings));
    trust
}

/// What the paired items alone say.
fn verdict(trust: &Trust, table: &Table, rule: &TrustRule, ordered: bool) -> (Verdict, Vec<Reason>) {
    let too_few = !reaches(trust.effective_n.unwrap_or(trust.n as f64), rule.settings.min_human as f64);
    let one_class = rule::human_classes(table) == 1;
    let clearly_inaccurate =
        trust.accuracy.interval().is_some_and(|accuracy| !reaches(accuracy.high, rule.settings.min_kappa));
    match (too_few, one_class) {
        (true, true) => (Verdict::Blocked, vec![Reason::TooFewHuman, Reason::OneClassGold]),
        (true, false) => (Verdict::Blocked, vec![Reason::TooFewHuman]),
        (false, true) if !ordered && clearly_inaccurate => (Verdict::Fail, vec![Reason::LowAccuracy]),
        (false, true) => (Verdict::Blocked, vec![Reason::OneClassGold]),
        (false, false) => match rule.verdict(&trust.kappa) {
            Verdict::Pass => (Verdict::Pass, Vec::new()),
            Verdict::Fail => (Verdict::Fail, vec![Reason::LowKappa]),
            Verdict::Blocked => (Verdict::Blocked, vec![Reason::Inconclusive]),
        },
    }
}

/// Says so if the reviewer ducked too many of its items, of those with gold, or of those with one human label.
fn too_few_answers(ratings: &Ratings, cell: &Cell, table: &Table, items: u64) -> Option<String> {
    let (CellRatings { unanswered_gold, unanswered, .. }, scale) =
        (ratings.ratings_since_change(cell), ratings.scale(cell));
    let answered = table.row_totals();
    let mut asked = answered.clone();
    unanswered_gold.iter().for_each(|item| asked[usize::from(item.human_level)] += 1.0 / f64::from(item.parts));
    let overall = [
        ((items - unanswered) as f64, items as f64, String::new()),
        (answered.sum(), asked.sum(), " that people labelled".into()),
    ];
    let by_label = (0..scale.levels())
        .filter(|&level| reaches(asked[level], ITEMS_TO_JUDGE_A_LABEL))
        .map(|level| (answered[level], asked[level], format!(" that people rated {}", scale.names[level])));
    let min_answered = ratings.settings.trust.min_answered;
    let (answered, asked, which) =
        overall.into_iter().chain(by_label).find(|(answered, asked, _)| !reaches(answered / asked, min_answered))?;
    Some(format!(
        "It agrees where it answers, but it answered only {}{which}, and {} is required. Fix its errors and run it again.",
        words::of(words::whole(answered), words::whole(asked), "item"),
        words::percent(min_answered),
    ))
}
