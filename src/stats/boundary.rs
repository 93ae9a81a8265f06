//! The level of each look, for rules that look again as labels arrive.

use super::{Table, Weights, distribution::normal_tail};

/// The lower boundary on kappa at first, in standard errors. It is tuned by simulation: see docs/validity.md.
const EARLY_Z: f64 = 2.05;

/// It rises to that of [`nightly_alpha`] between these numbers of disagreements, as expected of a reviewer on the threshold.
const EARLY_SPAN: [f64; 2] = [5.0, 20.0];

/// The one-sided level of each look under the nightly rule, which falls as `items` grow.
///
/// It is a normal-mixture boundary for 5% over all looks, valid asymptotically.
pub fn nightly_alpha(items: f64) -> f64 {
    normal_tail(nightly_z(items))
}

fn nightly_z(items: f64) -> f64 {
    let items = items.max(1.0);
    (2.0 * (1.0 + 10.0 / items) * (1.0 + (1.0 + items / 10.0).sqrt() / 0.1).ln()).sqrt()
}

impl Table {
    /// The level of the lower bound on kappa under the nightly rule, which spends most of its 5% on the first looks.
    ///
    /// The boundary moves with the number of disagreements expected at kappa = `min_kappa`, and not with the number of
    /// items, so it suits both balanced and unbalanced labels.
    #[doc(hidden)]
    pub fn early_alpha(&self, weights: Weights, min_kappa: f64) -> f64 {
        let [start, end] = EARLY_SPAN;
        let expected = (self.chance_disagreements(weights) * (1.0 - min_kappa)).clamp(start, end);
        let risen = (expected / start).ln() / (end / start).ln();
        normal_tail(EARLY_Z + risen * (nightly_z(self.total()) - EARLY_Z))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    /// SciPy's ndtr(-2.05) is 0.020182215.
    #[test]
    fn the_early_level_starts_loose_and_ends_as_the_nightly_one() {
        let level = |each| Table::of([[each, 0], [0, each]]).early_alpha(Weights::Linear, 0.6);
        assert_close(level(10), 0.020182215);
        assert!(nightly_alpha(50.0) < level(25) && level(25) < level(10));
        assert_close(level(50), nightly_alpha(100.0));
        assert_close(Table::new(2).early_alpha(Weights::Linear, 0.6), 0.020182215);
    }
}
