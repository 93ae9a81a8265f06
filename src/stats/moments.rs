//! Running mean and variance, by Welford's method: sums of squares lose them on large values.

use super::{Estimate, distribution::t_critical};

#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    count: f64,
    mean: f64,
    squares: f64,
}

impl Moments {
    #[inline]
    pub fn add(&mut self, value: f64) {
        self.add_many(value, 1.0);
    }

    #[inline]
    pub fn add_many(&mut self, value: f64, times: f64) {
        self.count += times;
        let departure = value - self.mean;
        self.mean += departure * (times / self.count);
        self.squares += times * departure * (value - self.mean);
    }

    /// The same mean and spread, on `factor` times the values.
    pub fn scaled(&self, factor: f64) -> Self {
        Self { count: self.count * factor, squares: self.squares * factor, ..*self }
    }

    pub fn count(&self) -> f64 {
        self.count
    }

    pub fn mean(&self) -> Option<f64> {
        (self.count > 0.0).then_some(self.mean)
    }

    pub fn sample_variance(&self) -> Option<f64> {
        (self.count > 1.0).then(|| self.squares.max(0.0) / (self.count - 1.0))
    }

    pub fn population_variance(&self) -> Option<f64> {
        (self.count > 0.0).then(|| self.squares.max(0.0) / self.count)
    }

    /// The mean with its 95% t interval.
    pub fn mean_interval(&self) -> Estimate {
        let Some(variance) = self.sample_variance() else { return Estimate::undefined("fewer than two items") };
        let reach = t_critical(0.025, self.count - 1.0) * (variance / self.count).sqrt();
        Estimate::new(self.mean, self.mean - reach, self.mean + reach, 0.95)
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn variance_matches_nist_numacc4() {
        let values = std::iter::once(10_000_000.2).chain([10_000_000.1, 10_000_000.3].repeat(500));
        assert_close(values.collect::<Moments>().sample_variance(), 0.01);
    }

    #[test]
    fn the_t_interval_matches_scipy() {
        let mean = [2.0, 9.0, 4.0, 4.5, 7.0].into_iter().collect::<Moments>().mean_interval().interval().unwrap();
        assert_close(mean.low, 1.910916841);
        assert_close(mean.high, 8.689083159);
    }
}
