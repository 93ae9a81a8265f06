//! Running mean and variance, by Welford's method: sums of squares lose them on large values.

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

    /// Adds many values without a division for each. They are summed as departures from the first, which keeps them exact.
    pub fn add_all(&mut self, mut values: impl Iterator<Item = f64>) {
        let Some(first) = values.next() else { return };
        let add = |[count, sum, squares]: [f64; 3], value: f64| {
            [count + 1.0, sum + (value - first), squares + (value - first).powi(2)]
        };
        let [count, sum, squares] = values.fold([1.0, 0.0, 0.0], add);
        self.add_many(first + sum / count, count);
        self.squares += squares - sum * sum / count;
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
}
