//! Whether a sample is spread over time, or over some categories, as the items that it was drawn from are.

/// The chance of calling a random sample uneven.
const FALSE_ALARMS: f64 = 0.001;

/// The most by which the share of `sample` up to any value differs from that of `all`. Both are sorted.
pub fn largest_gap<T: Ord>(sample: &[T], all: &[T]) -> f64 {
    let gap = |value: &T| {
        let up_to = |values: &[T]| values.partition_point(|other| other <= value) as f64 / values.len() as f64;
        (up_to(sample) - up_to(all)).abs()
    };
    sample.iter().chain(all).map(gap).fold(0.0, f64::max)
}

/// The gap in shares that a random sample of so many independent items all but never exceeds.
///
/// With two `categories` it bounds [`largest_gap`] (Dvoretzky, Kiefer and Wolfowitz). With more, it bounds the total
/// share by which some categories fall short (Bretagnolle, Huber and Carol).
pub fn gap_by_chance(items: f64, categories: usize) -> f64 {
    ((categories as f64 * 2f64.ln() - FALSE_ALARMS.ln()) / (2.0 * items)).sqrt()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    /// The statistic of SciPy's `ks_2samp`.
    #[test]
    fn the_gap_is_that_of_kolmogorov_and_smirnov() {
        assert_close(largest_gap(&[1, 2, 2, 6], &[1, 2, 3, 4, 5, 6, 7, 8]), 0.5);
    }
}
