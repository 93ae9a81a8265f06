//! Running mean and variance. Values are summed as departures from the first, which keeps large ones exact.

#[derive(Debug, Clone, Copy, Default)]
pub struct Moments {
    origin: Option<f64>,
    pub count: f64,
    sum: f64,
    squares: f64,
}

impl Moments {
    /// A negative `weight` takes the value out again.
    #[inline]
    pub fn add(&mut self, value: f64, weight: f64) {
        let departure = value - *self.origin.get_or_insert(value);
        self.count += weight;
        self.sum += weight * departure;
        self.squares += weight * departure * departure;
    }

    pub fn mean(&self) -> Option<f64> {
        Some(self.origin? + self.sum / self.count)
    }

    /// The sum of the squared departures from the mean.
    pub fn sum_of_squares(&self) -> f64 {
        (self.squares - self.sum * self.sum / self.count).max(0.0)
    }

    pub fn sample_variance(&self) -> Option<f64> {
        (self.count > 1.0).then(|| self.sum_of_squares() / (self.count - 1.0))
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value, 1.0));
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
