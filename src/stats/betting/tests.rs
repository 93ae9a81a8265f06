//! The expected figures are those of an independent NumPy version of the method, on a pool of 1,000 with seed 1.

use super::{Claim::*, *};
use crate::stats::Weights;

/// `counts` items have each rating in turn. People agree with the reviewer, except on the `changed` tickets.
struct Example {
    counts: &'static [usize],
    weights: Weights,
    tickets: usize,
    changed: &'static [(usize, &'static [(usize, f64)])],
    earlier: &'static [usize],
}

impl Example {
    fn check<T>(&self, check: impl Fn(&Evidence) -> T) -> T {
        let levels: Vec<_> = self.counts.iter().enumerate().flat_map(|(level, &count)| vec![level; count]).collect();
        let odds = odds_of(self.counts.len(), self.weights, levels.iter().map(|&level| [level; 2]));
        let entry = |(&level, &odds): (&usize, &f64)| PoolEntry { rating: [level; 2], odds };
        let pool =
            RatedPool::new(self.counts.len(), self.weights, &Vec::from_iter(levels.iter().zip(&odds).map(entry)));
        let drawn: Vec<_> = tickets(&odds, 1).take(self.tickets).collect();
        let observe = |&entry: &usize| {
            let changed = self.changed.iter().find(|(ticket, _)| drawn[ticket - 1] == entry);
            Observation { entry, label: changed.map_or(&[(levels[entry], 1.0)][..], |(_, label)| label).into() }
        };
        let [earlier, tickets] = [self.earlier, &drawn].map(|entries| entries.iter().map(observe).collect());
        check(&Evidence { pool: &pool, earlier, tickets })
    }

    /// For each claim: the log of its wealth, whether it is proved, its bound, and the labels needed.
    fn gives(&self, expected: [(f64, bool, f64, Option<u64>); 2]) {
        self.check(|evidence| {
            for (claim, (log_wealth, is_proved, bound, needed)) in [Over, Under].into_iter().zip(expected) {
                let found = evidence.log_wealth(claim, 0.6);
                assert!((found - log_wealth).abs() < 1e-6, "{found} is not {log_wealth}");
                assert_eq!((evidence.proves(claim, 0.6, 20.0), evidence.bound(claim, 20.0)), (is_proved, bound));
                assert_eq!(evidence.labels_needed(claim, 0.6, 20.0, 0.0), needed);
            }
        });
    }
}

const BALANCED: Example =
    Example { counts: &[500, 500], weights: Weights::Unweighted, tickets: 31, changed: &[], earlier: &[] };

#[test]
fn the_tickets_follow_the_odds_and_the_seed() {
    let odds = odds_of(2, Weights::Unweighted, (0..1000).map(|item| [usize::from(item >= 50); 2]));
    assert!((odds[0] - 3.73211).abs() < 1e-6 && (odds[999] - 0.856205).abs() < 1e-6, "{:?}", [odds[0], odds[999]]);
    assert_eq!(Vec::from_iter(tickets(&odds, 1).take(6)), [493, 703, 966, 351, 350, 723]);
    assert_eq!(odds_of(2, Weights::Unweighted, [[1, 1]; 3].into_iter()), [1.0; 3]);
}

#[test]
fn one_disagreement_in_thirty_one_passes() {
    Example { changed: &[(3, &[(0, 1.0)])], ..BALANCED }
        .gives([(3.064031, true, 0.6, Some(0)), (-4.432946, false, 1.0, None)]);
}

#[test]
fn a_skip_counts_as_the_worst_case_and_a_tie_by_its_shares() {
    Example { counts: &[50, 950], tickets: 20, changed: &[(2, &[]), (5, &[(0, 0.5), (1, 0.5)])], ..BALANCED }
        .gives([(-0.651467, false, -0.05, Some(980)), (-1.278191, false, 1.0, None)]);
}

#[test]
fn earlier_labels_count_on_an_ordered_scale() {
    const LOW: &[(usize, f64)] = &[(0, 1.0)];
    const MIDDLE: &[(usize, f64)] = &[(1, 1.0)];
    const HIGH: &[(usize, f64)] = &[(2, 1.0)];
    let changed = &[(1, HIGH), (2, LOW), (3, LOW), (4, HIGH), (6, MIDDLE), (7, MIDDLE)];
    Example { counts: &[200, 500, 300], weights: Weights::Linear, tickets: 7, changed, earlier: &[0, 300, 600, 900] }
        .gives([(-1.606310, false, -0.57, None), (3.659064, true, 0.56, Some(0))]);
}

#[test]
fn a_gap_cancels_no_verdict_that_came_just_before_it() {
    let passes = |example: Example| example.check(|evidence| evidence.proves(Over, 0.6, 20.0));
    assert!(passes(Example { changed: &[(24, &[]), (25, &[]), (26, &[])], ..BALANCED }));
    assert!(!passes(Example { changed: &[(6, &[]), (7, &[]), (8, &[])], ..BALANCED }));
}
