//! A reviewer that was patched to fit the labelled items, and so differs from a predecessor mainly on those.

use super::{Selection, predecessors::Predecessor, second_looks::SIGNIFICANCE};
use crate::{
    evidence::{Evidence, Sample},
    ratings::RatingPair,
    report::Code,
    stats::selection::{self, selection_p_value},
    words::{of, percent},
};

/// How many times as often a version has to differ on labelled items as on unlabelled ones.
const FAR_MORE: f64 = 1.5;

/// The selection, and the sample's pairs with only as much change from the predecessor as the other items show.
pub fn find<'a>(evidence: &'a Evidence, sample: &Sample<'a>) -> Option<(Selection, Vec<RatingPair>)> {
    let predecessors = (!sample.is_empty()).then(|| evidence.predecessors(sample.cell))?;
    let level = SIGNIFICANCE / predecessors.len() as f64;
    let examine = |old: Predecessor<'a>| {
        let by_old_rating = old.changes(evidence, sample);
        let on_labelled: selection::Selection = by_old_rating.iter().copied().sum();
        let carried_over = on_labelled.complement().chosen_share() / on_labelled.chosen_share();
        let is_tuned = on_labelled.complement().chosen >= Predecessor::FEWEST_UNLABELLED
            && carried_over * FAR_MORE <= 1.0
            && selection_p_value(by_old_rating) <= level;
        is_tuned.then_some((carried_over, on_labelled, old))
    };
    let (carried_over, on_labelled, old) =
        predecessors.into_iter().filter_map(examine).min_by(|a, b| a.0.total_cmp(&b.0))?;
    let labelled = of(on_labelled.chosen_with_trait, on_labelled.chosen, "labelled item");
    let others = percent(on_labelled.complement().chosen_share());
    let what = format!("it differs from {} on {labelled} and on {others} of the unlabelled ones", old.name);
    let scaled = |sample: &Sample, share: f64| {
        let pairs = sample.pairs().iter().map(|pair| RatingPair { weight: pair.weight * share, ..*pair });
        pairs.filter(|pair| pair.weight > 0.0).collect::<Vec<_>>()
    };
    let mut pairs = [scaled(sample, carried_over), scaled(&old.in_place_of(sample), 1.0 - carried_over)].concat();
    pairs.sort_by_key(|pair| pair.item);
    let instead = "only as much of that change as the unlabelled items show";
    Some((Selection { code: Code::TunedOnGold, what, instead }, pairs))
}
