//! Whether some items were chosen for a trait: the exact test of Cochran, Mantel and Haenszel's tables.

use statrs::function::factorial::ln_binomial;

use super::distribution::normal_tail;

/// Above this variance the normal approximation is close enough, and much quicker.
const LARGE_VARIANCE: f64 = 400.0;

/// Items counted by whether they have a trait and whether they were chosen.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Selection {
    pub items: u64,
    pub with_trait: u64,
    pub chosen: u64,
    pub chosen_with_trait: u64,
}

impl Selection {
    pub fn add(&mut self, has_trait: bool, is_chosen: bool) {
        self.items += 1;
        self.with_trait += u64::from(has_trait);
        self.chosen += u64::from(is_chosen);
        self.chosen_with_trait += u64::from(has_trait && is_chosen);
    }

    /// From how many of the chosen items have the trait and how many there are, and the same of the others.
    pub fn of([chosen_with_trait, chosen]: [u64; 2], [others_with_trait, others]: [u64; 2]) -> Self {
        Self { items: chosen + others, with_trait: chosen_with_trait + others_with_trait, chosen, chosen_with_trait }
    }

    /// The same items, with those that were passed over taken as the chosen ones.
    pub fn complement(self) -> Self {
        Self { chosen: self.items - self.chosen, chosen_with_trait: self.with_trait - self.chosen_with_trait, ..self }
    }

    /// The share of the chosen items that have the trait.
    pub fn chosen_share(&self) -> f64 {
        self.chosen_with_trait as f64 / self.chosen as f64
    }

    /// Whether the choice could have gone another way: some items were chosen and some not, and only some have the trait.
    pub fn is_informative(&self) -> bool {
        (1..self.items).contains(&self.chosen) && (1..self.items).contains(&self.with_trait)
    }

    /// The mean and the variance of `chosen_with_trait` under a random choice.
    fn moments(&self) -> (f64, f64) {
        let (items, chosen, share) =
            (self.items as f64, self.chosen as f64, self.with_trait as f64 / self.items as f64);
        (chosen * share, chosen * share * (1.0 - share) * (items - chosen) / (items - 1.0))
    }

    /// The hypergeometric chances of each likely `chosen_with_trait`, and the lowest of those counts.
    fn chances(&self) -> (u64, Vec<f64>) {
        let (mean, variance) = self.moments();
        let (half_width, without_trait) = (10.0 * variance.sqrt() + 10.0, self.items - self.with_trait);
        let lowest = self.chosen.saturating_sub(without_trait).max((mean - half_width) as u64);
        let highest = self.chosen.min(self.with_trait).min((mean + half_width) as u64);
        let ln_ways = |count| ln_binomial(self.with_trait, count) + ln_binomial(without_trait, self.chosen - count);
        let ln_all_ways = ln_binomial(self.items, self.chosen);
        (lowest, (lowest..=highest).map(|count| (ln_ways(count) - ln_all_ways).exp()).collect())
    }
}

impl std::iter::Sum for Selection {
    fn sum<I: Iterator<Item = Self>>(strata: I) -> Self {
        strata.fold(Self::default(), |sum, next| Self {
            items: sum.items + next.items,
            with_trait: sum.with_trait + next.with_trait,
            chosen: sum.chosen + next.chosen,
            chosen_with_trait: sum.chosen_with_trait + next.chosen_with_trait,
        })
    }
}

/// The chance that a random choice within each stratum would take at least as many items with the trait.
///
/// On one stratum it is Fisher's exact test, one-sided. A p-value that is far from significant is only approximated.
pub fn selection_p_value(strata: impl IntoIterator<Item = Selection>) -> f64 {
    let strata: Vec<_> = strata.into_iter().filter(Selection::is_informative).collect();
    let seen: u64 = strata.iter().map(|stratum| stratum.chosen_with_trait).sum();
    let (mean, variance) =
        strata.iter().map(Selection::moments).fold((0.0, 0.0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
    let is_unremarkable = variance > 1.0 && (seen as f64) < mean + variance.sqrt();
    if variance > LARGE_VARIANCE || is_unremarkable {
        return normal_tail((seen as f64 - 0.5 - mean) / variance.sqrt());
    }
    let (mut lowest, mut chances) = (0, vec![1.0]);
    for (own_lowest, own) in strata.iter().map(Selection::chances) {
        let mut summed = vec![0.0; chances.len() + own.len() - 1];
        for (offset, chance) in own.iter().enumerate() {
            summed[offset..].iter_mut().zip(&chances).for_each(|(sum, earlier)| *sum += chance * earlier);
        }
        (lowest, chances) = (lowest + own_lowest, summed);
    }
    chances.iter().skip(seen.saturating_sub(lowest) as usize).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    const TEA: Selection = Selection { items: 8, with_trait: 4, chosen: 4, chosen_with_trait: 3 };

    /// In Fisher's tea-tasting experiment, 17 of the 70 choices get three or more cups right.
    #[test]
    fn one_stratum_is_fishers_exact_test() {
        assert_close(selection_p_value([TEA]), 17.0 / 70.0);
        assert_close(selection_p_value([TEA.complement()]), 69.0 / 70.0);
    }

    /// The ways to get 0 to 4 cups right are 1, 16, 36, 16 and 1, so two tastings reach six in 328 + 32 + 1 ways.
    #[test]
    fn strata_add_up_and_one_without_a_choice_adds_nothing() {
        let all_chosen = Selection { items: 9, with_trait: 5, chosen: 9, chosen_with_trait: 5 };
        assert_close(selection_p_value([TEA, all_chosen, TEA]), 361.0 / 4900.0);
        assert_close(selection_p_value([all_chosen]), 1.0);
    }

    /// Both sides of the switch to the normal curve are one standard deviation above the mean, where it leaves 15.9%.
    #[test]
    fn large_counts_agree_with_the_normal_curve() {
        for (items, deviation) in [(5776, 19), (7056, 21)] {
            let half = items / 2;
            let stratum = Selection { items, with_trait: half, chosen: half, chosen_with_trait: half / 2 + deviation };
            assert!((selection_p_value([stratum]) - 0.165).abs() < 0.003);
        }
    }
}
