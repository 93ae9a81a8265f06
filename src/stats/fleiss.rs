//! Fleiss' kappa: agreement among any number of raters, on labels without an order.

use super::{Estimate, Groups, StandardError};

/// The sums over items from which Fleiss' kappa follows.
#[derive(Clone)]
struct FleissSums {
    items: f64,
    /// Each item adds the share of its pairs of raters that agree.
    agreement: f64,
    /// Each item adds, to each category, the share of its raters that chose it.
    shares: Vec<f64>,
    /// The sum of the squares of `shares`.
    squares: f64,
}

impl FleissSums {
    /// Adds an item whose categories are sorted. A `sign` of -1 takes it out again.
    fn add(&mut self, categories: &[usize], sign: f64) {
        let raters = categories.len() as f64;
        self.items += sign;
        for same in categories.chunk_by(|a, b| a == b) {
            let (count, share) = (same.len() as f64, &mut self.shares[same[0]]);
            self.agreement += sign * count * (count - 1.0) / (raters * (raters - 1.0));
            self.squares -= share.powi(2);
            *share += sign * count / raters;
            self.squares += share.powi(2);
        }
    }

    fn kappa(&self) -> Option<f64> {
        let chance = self.squares / self.items.powi(2);
        (chance < 1.0 - 1e-9).then(|| (self.agreement / self.items - chance) / (1.0 - chance))
    }

    /// Kappa with one item more or fewer.
    fn kappa_with(&mut self, categories: &[usize], sign: f64) -> f64 {
        self.add(categories, sign);
        let kappa = self.kappa();
        self.add(categories, -sign);
        kappa.unwrap_or(0.0)
    }
}

/// Fleiss' kappa, with a 95% interval by the jackknife.
///
/// Each item lists, in order, the categories that its two or more raters chose. Items may differ in their number of
/// raters, and then still weigh the same.
pub fn fleiss_kappa(categories: usize, items: &[Vec<usize>], groups: &Groups) -> Estimate {
    let mut sums = FleissSums { items: 0.0, agreement: 0.0, shares: vec![0.0; categories], squares: 0.0 };
    items.iter().for_each(|item| sums.add(item, 1.0));
    let Some(kappa) = sums.kappa() else {
        return Estimate::undefined(if items.is_empty() {
            "no item has two raters"
        } else {
            "every rating is the same"
        });
    };
    let left_out: Vec<_> = items.iter().map(|item| sums.kappa_with(item, -1.0)).collect();

    // A small sample may lack a disagreement, or an agreement on the rarest category.
    let mut used: Vec<_> = (0..categories).filter(|&category| sums.shares[category] > 1e-9).collect();
    used.sort_by(|&a, &b| sums.shares[a].total_cmp(&sums.shares[b]));
    let (rare, common) = (used[0], used[used.len() - 1]);
    let worst_influence = [[rare, common], [rare, rare]].map(|item| (sums.kappa_with(&item, 1.0) - kappa).abs());
    StandardError::around(StandardError::jackknife(&left_out, worst_influence, groups), kappa).clamped(-1.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    /// `fleiss_kappa` in statsmodels, on the same five items.
    #[test]
    fn it_matches_statsmodels() {
        let items = [[0, 0, 0, 1], [1, 1, 1, 1], [0, 2, 2, 2], [2, 2, 2, 2], [0, 0, 1, 2]].map(Vec::from);
        assert_close(fleiss_kappa(3, &items, &Groups::default()).value(), 0.444444444);
    }

    #[test]
    fn it_is_undefined_without_items_or_variety() {
        assert_eq!(fleiss_kappa(2, &[], &Groups::default()).value(), None);
        assert_eq!(fleiss_kappa(2, &[vec![1, 1], vec![1, 1]], &Groups::default()).value(), None);
    }
}
