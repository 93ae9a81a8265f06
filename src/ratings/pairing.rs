//! Pairs one cell's rating of one item with the people's label.

use smallvec::SmallVec;

use super::{
    Catalogue, Cell, RatingPair, Unanswered,
    consensus::{HumanRatings, consensus, keep_last_per_person},
    gold::Vote,
    reviews::{Review, answers, in_round},
};

/// How one item's reviews and labels were paired.
#[derive(Default)]
pub struct Pairing {
    pub pairs: SmallVec<[RatingPair; 2]>,
    /// The labels, if the reviewer answered in none of the rounds that they are about.
    pub unanswered_gold: SmallVec<[Unanswered; 2]>,
    /// A label without a round was paired with the last of several.
    pub round_assumed: bool,
    /// A vote was left out because the item's content has changed since it was given.
    pub outdated: bool,
}

impl Catalogue {
    /// Pairs the cell's `reviews` of one item with those `votes` on it that are `targeted`, or with those that are not.
    ///
    /// The item weighs 1. Its labelled rounds share that equally, as do tied labels and both orders within a round.
    pub(super) fn pair(&self, cell: &Cell, reviews: &[Review], votes: &[Vote], targeted: bool) -> Pairing {
        let (item, last_round) = (votes[0].item, reviews[reviews.len() - 1].round);
        let reviews_for = |round: Option<i32>| {
            if round.is_none() || round == last_round { reviews } else { in_round(reviews, round) }
        };
        let mut pairing = Pairing::default();
        let admit = |vote: &Vote| {
            let is_eligible = vote.targeted == targeted && vote.person != Some(cell.reviewer);
            let Some(review) = reviews_for(vote.round).last().filter(|_| is_eligible) else { return false };
            let is_outdated = self.saw_other_content(item, vote.row, review.row);
            pairing.outdated |= is_outdated;
            !is_outdated
        };
        let mut human_ratings = self.human_ratings(cell, votes, admit);
        let has_several_rounds = reviews[0].round != last_round;
        pairing.round_assumed = has_several_rounds && human_ratings.iter().any(|rating| rating.round.is_none());
        human_ratings.sort_by_key(|rating| rating.round.or(last_round));

        let rounds = human_ratings.chunk_by(|a, b| a.round.or(last_round) == b.round.or(last_round));
        let answered_rounds = rounds.clone().filter(|round| !answers(reviews_for(round[0].round)).is_empty()).count();
        for of_round in rounds.clone() {
            let reviews = reviews_for(of_round[0].round);
            let mut of_round = HumanRatings::from_slice(of_round);
            if of_round.iter().any(|rating| rating.round != of_round[0].round) {
                keep_last_per_person(&mut of_round);
            }
            let (labels, answers) = (consensus(self.scale(cell).kind, &of_round), answers(reviews));
            for label in &labels {
                let (gold_row, human_level) = (label.row, label.level);
                if let Some(last) = reviews.last().filter(|_| answered_rounds == 0) {
                    let weight = 1.0 / (labels.len() * rounds.clone().count()) as f64;
                    pairing.unanswered_gold.push(Unanswered { item, row: last.row, human_level, weight });
                }
                for answer in &answers {
                    let Ok(reviewer_level) = answer.reading else { continue };
                    let weight = 1.0 / (labels.len() * answers.len() * answered_rounds) as f64;
                    pairing.pairs.push(RatingPair {
                        item,
                        row: answer.row,
                        gold_row,
                        reviewer_level,
                        human_level,
                        weight,
                    });
                }
            }
        }
        pairing
    }
}
