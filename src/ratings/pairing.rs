//! Sets one cell's rating of one item beside the humans'.

use smallvec::SmallVec;

use super::{
    Catalogue, Cell, Ducked, Match,
    consensus::{Ballots, consensus, one_each},
    entry::{Entry, answers, in_round},
    gold::Vote,
};
use crate::ingest::Detail;

#[derive(Default)]
pub struct Pairing {
    pub matches: SmallVec<[Match; 2]>,
    /// Filled only when there is gold and no match.
    pub ducked: SmallVec<[Ducked; 2]>,
    /// Gold without a round was paired with the last of several.
    pub round_assumed: bool,
    /// A vote was left out because the item's content has changed since.
    pub outdated: bool,
}

impl Catalogue<'_> {
    /// `entries` are the cell's for one item, and `votes` the humans' on that item and dimension.
    pub(super) fn pair(&self, cell: &Cell, entries: &[Entry], votes: &[Vote], targeted: bool) -> Pairing {
        let (item, last_round) = (votes[0].item, entries[entries.len() - 1].round);
        let rows_for = |round: Option<i32>| {
            if round.is_none() || round == last_round { entries } else { in_round(entries, round) }
        };
        let mut pairing = Pairing::default();
        let admit = |vote: &Vote| {
            let eligible = vote.targeted == targeted && vote.person != Some(cell.reviewer);
            let Some(review) = rows_for(vote.round).last().filter(|_| eligible) else { return false };
            let labelled = self.rows.columns.detail(vote.row, Detail::ContentHash);
            let outdated = labelled.is_some()
                && self.rows.fact(item, review.row, Detail::ContentHash).is_some_and(|judged| Some(judged) != labelled);
            pairing.outdated |= outdated;
            !outdated
        };
        let mut ballots = self.ballots(cell, votes, admit);
        pairing.round_assumed = entries[0].round != last_round && ballots.iter().any(|ballot| ballot.round.is_none());
        ballots.sort_by_key(|ballot| ballot.round.or(last_round));

        let (mut answered_rounds, mut ducked_rounds) = (0, 0);
        for round in ballots.chunk_by(|a, b| a.round.or(last_round) == b.round.or(last_round)) {
            let mut round = Ballots::from_slice(round);
            if round.iter().any(|ballot| ballot.round != round[0].round) {
                one_each(&mut round);
            }
            let (truths, answers) =
                (consensus(self.scales[cell.scale].kind, &round), answers(rows_for(round[0].round)));
            *(if answers.is_empty() { &mut ducked_rounds } else { &mut answered_rounds }) += 1;
            for truth in &truths {
                let parts = (truths.len() * answers.len().max(1)) as u32;
                if answers.is_empty() {
                    pairing.ducked.push(Ducked { item, truth: truth.level, parts });
                }
                let matched = |answer: &&Entry| {
                    Some(Match {
                        item,
                        row: answer.row,
                        gold_row: truth.row,
                        said: answer.reading.ok()?,
                        truth: truth.level,
                        parts,
                    })
                };
                pairing.matches.extend(answers.iter().filter_map(matched));
            }
        }
        pairing.matches.iter_mut().for_each(|pair| pair.parts *= answered_rounds);
        pairing.ducked.iter_mut().for_each(|ducked| ducked.parts *= ducked_rounds);
        if answered_rounds > 0 {
            pairing.ducked.clear();
        }
        pairing
    }
}
