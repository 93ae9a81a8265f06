//! Sets one cell's rating of one item beside the humans'.

use smallvec::SmallVec;

use super::{
    Catalogue, Cell, RatingPair, Unanswered,
    consensus::{HumanRatings, consensus, one_each},
    gold::Vote,
    reviews::{Review, answers, in_round},
};
use crate::ingest::OptionalField;

#[derive(Default)]
pub struct Pairing {
    pub pairs: SmallVec<[RatingPair; 2]>,
    /// Filled only when there is gold and no match.
    pub unanswered_gold: SmallVec<[Unanswered; 2]>,
    /// Gold without a round was paired with the last of several.
    pub round_assumed: bool,
    /// A vote was left out because the item's content has changed since.
    pub outdated: bool,
}

impl Catalogue {
    /// `entries` are the cell's for one item, and `votes` the humans' on that item and dimension.
    pub(super) fn pair(&self, cell: &Cell, entries: &[Review], votes: &[Vote], targeted: bool) -> Pairing {
        let (item, last_round) = (votes[0].item, entries[entries.len() - 1].round);
        let rows_for = |round: Option<i32>| {
            if round.is_none() || round == last_round { entries } else { in_round(entries, round) }
        };
        let mut pairing = Pairing::default();
        let admit = |vote: &Vote| {
            let eligible = vote.targeted == targeted && vote.person != Some(cell.reviewer);
            let Some(review) = rows_for(vote.round).last().filter(|_| eligible) else { return false };
            let labelled = self.rows.columns.optional(vote.row, OptionalField::ContentHash);
            let outdated = labelled.is_some()
                && self
                    .rows
                    .fact(item, review.row, OptionalField::ContentHash)
                    .is_some_and(|judged| Some(judged) != labelled);
            pairing.outdated |= outdated;
            !outdated
        };
        let mut human_ratings = self.human_ratings(cell, votes, admit);
        pairing.round_assumed =
            entries[0].round != last_round && human_ratings.iter().any(|human_rating| human_rating.round.is_none());
        human_ratings.sort_by_key(|human_rating| human_rating.round.or(last_round));

        let (mut answered_rounds, mut unanswered_rounds) = (0, 0);
        for round in human_ratings.chunk_by(|a, b| a.round.or(last_round) == b.round.or(last_round)) {
            let mut round = HumanRatings::from_slice(round);
            if round.iter().any(|human_rating| human_rating.round != round[0].round) {
                one_each(&mut round);
            }
            let (human_levels, answers) =
                (consensus(self.scales[cell.scale].kind, &round), answers(rows_for(round[0].round)));
            *(if answers.is_empty() { &mut unanswered_rounds } else { &mut answered_rounds }) += 1;
            for human_level in &human_levels {
                // This is the number of parts that share the round, until it is inverted below.
                let weight = (human_levels.len() * answers.len().max(1)) as f64;
                if let Some(last) = rows_for(round[0].round).last().filter(|_| answers.is_empty()) {
                    pairing.unanswered_gold.push(Unanswered {
                        item,
                        row: last.row,
                        human_level: human_level.level,
                        weight,
                    });
                }
                let matched = |answer: &&Review| {
                    Some(RatingPair {
                        item,
                        row: answer.row,
                        gold_row: human_level.row,
                        reviewer_level: answer.reading.ok()?,
                        human_level: human_level.level,
                        weight,
                    })
                };
                pairing.pairs.extend(answers.iter().filter_map(matched));
            }
        }
        pairing.pairs.iter_mut().for_each(|pair| pair.weight = 1.0 / (pair.weight * f64::from(answered_rounds)));
        pairing
            .unanswered_gold
            .iter_mut()
            .for_each(|label| label.weight = 1.0 / (label.weight * f64::from(unanswered_rounds)));
        if answered_rounds > 0 {
            pairing.unanswered_gold.clear();
        }
        pairing
    }
}
