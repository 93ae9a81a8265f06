//! The design effect: how many correlated items it takes to be worth one independent item.

use foldhash::HashMap;

use super::{Square, Table, Weights};

/// The key of an item's group. `None` is a group of its own.
pub type Group = Option<u64>;

/// Which of some items belong together. The default is items that are all independent.
#[derive(Debug, Clone, Default)]
pub struct Groups {
    /// Each item's group, numbered as first seen. Empty if no two items share one.
    of_item: Vec<u32>,
    count: usize,
}

impl Groups {
    /// From the key of each item's group.
    pub fn new(keys: impl Iterator<Item = Group>) -> Self {
        let (mut numbers, mut count) = (HashMap::default(), 0);
        let number = |key: Group| {
            let number = key.map_or(count, |key| *numbers.entry(key).or_insert(count));
            count += u32::from(number == count);
            number
        };
        let of_item: Vec<_> = keys.map(number).collect();
        if of_item.len() == count as usize { Self::default() } else { Self { of_item, count: count as usize } }
    }

    /// The number of groups, if any two items share one.
    pub fn count(&self) -> Option<usize> {
        (self.count > 0).then_some(self.count)
    }

    /// The sums of each group's figures. `items` are in the order of the keys.
    pub fn totals<const N: usize>(&self, items: impl Iterator<Item = [f64; N]>) -> Vec<[f64; N]> {
        if self.count == 0 {
            return items.collect();
        }
        let mut totals = vec![[0.0; N]; self.count];
        for (&group, figures) in self.of_item.iter().zip(items) {
            totals[group as usize].iter_mut().zip(figures).for_each(|(sum, figure)| *sum += figure);
        }
        totals
    }

    /// How many times the groups multiply the variance of a figure: from 1 to the size-weighted mean group size.
    ///
    /// `items` gives each item's weight in the figure and its influence on it, in the order of the keys. With no
    /// disagreements both variances are zero. One pseudo-group of items with the `worst_influence` makes the design
    /// effect the group size in that case.
    pub fn design_effect(&self, items: impl Iterator<Item = (f64, f64)>, worst_influence: f64) -> f64 {
        if self.count == 0 {
            return 1.0;
        }
        let totals = self.totals(items.map(|(weight, it)| [weight, weight * weight, it, it * it]));
        let sum = |figure: fn(&[f64; 4]) -> f64| totals.iter().map(figure).sum::<f64>();
        let mean_group_size = (sum(|group| group[0].powi(2)) / sum(|group| group[1])).max(1.0);
        // The cluster-robust variance sums the squares of the groups' total influences (Liang and Zeger, 1986).
        let clustered = sum(|group| group[2].powi(2)) + (mean_group_size * worst_influence).powi(2);
        let independent = sum(|group| group[3]) + mean_group_size * worst_influence.powi(2);
        if independent > 0.0 { (clustered / independent).clamp(1.0, mean_group_size) } else { mean_group_size }
    }

    /// The design effect on the kappa of `table`. `items` gives each item's squares in it.
    pub fn effect_on_kappa(
        &self,
        table: &Table,
        weights: Weights,
        items: impl Iterator<Item = impl Iterator<Item = Square>>,
    ) -> f64 {
        let Some(influences) = self.count().and_then(|_| table.kappa_influence(weights)) else {
            return self.design_effect(items.map(|_| (1.0, 0.0)), 0.0);
        };
        let worst = influences.fold(0.0, |worst: f64, &influence| worst.min(influence));
        let influence = |(row, column, weight): Square| weight * influences[[row, column]];
        self.design_effect(items.map(|parts| (1.0, parts.map(influence).sum())), worst)
    }

    /// The design effect on the mean of `values`, one an item, where a value could differ by `step`.
    pub fn effect_on_mean(&self, values: impl Iterator<Item = f64> + Clone, step: f64) -> f64 {
        if self.count == 0 {
            return 1.0;
        }
        let mean = values.clone().sum::<f64>() / self.of_item.len() as f64;
        let furthest = values.clone().fold(step, |most, value| most.max((value - mean).abs()));
        self.design_effect(values.map(|value| (1.0, value - mean)), furthest)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    fn in_groups_of(size: u64, items: u64) -> Groups {
        Groups::new((0..items).map(|item| Some(item / size)))
    }

    /// Kish's 1 + (m - 1) * correlation, at a correlation of 1.
    #[test]
    fn copies_have_the_size_of_their_group_as_design_effect() {
        assert_close(in_groups_of(4, 40).effect_on_mean((0..40).map(|item| f64::from(item / 4)), 1.0), 4.0);
        assert_close(in_groups_of(4, 40).effect_on_mean([7.0; 40].into_iter(), 1.0), 4.0);
    }

    #[test]
    fn groups_that_explain_nothing_cost_nothing() {
        assert_close(in_groups_of(4, 400).effect_on_mean((0..400).map(|item| f64::from(item % 2)), 1.0), 1.0);
    }

    #[test]
    fn items_without_a_group_stand_alone() {
        assert_eq!(Groups::new([None, Some(3), None, Some(4)].into_iter()).count(), None);
        let groups = Groups::new([None, Some(3), None, Some(3)].into_iter());
        assert_eq!(groups.count(), Some(3));
        assert_close(groups.effect_on_mean([0.0; 4].into_iter(), 1.0), (1.0 + 4.0 + 1.0) / 4.0);
    }
}
