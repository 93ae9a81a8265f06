//! How far the ratings of one set of items are from those of another.

use ndarray::Array1;

use super::change::two_sample_z;

/// The distance between two distributions over the levels of a scale.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Shift {
    /// On an ordered scale, the earth mover's distance as a share of the range. Otherwise the total variation distance,
    /// which is the share of the items that would have to change label.
    pub size: f64,
    /// The largest two-sample z of the share of any one label, or on an ordered scale of the share up to any level.
    pub z: f64,
}

impl Shift {
    /// `first` and `second` count the items at each level. Without items on both sides there is no shift.
    pub fn between(first: &Array1<f64>, second: &Array1<f64>, ordered: bool) -> Self {
        let (first_total, second_total) = (first.sum(), second.sum());
        if first_total <= 0.0 || second_total <= 0.0 {
            return Self::default();
        }
        let (mut shift, mut counts) = (Self::default(), (0.0, 0.0));
        for (&in_first, &in_second) in first.iter().zip(second) {
            counts = if ordered { (counts.0 + in_first, counts.1 + in_second) } else { (in_first, in_second) };
            let difference = (counts.0 / first_total - counts.1 / second_total).abs();

            shift.size += difference / if ordered { (first.len() - 1).max(1) as f64 } else { 2.0 };
            shift.z =
                shift.z.max(two_sample_z([counts.0, first_total], [counts.1, second_total]).map_or(0.0, f64::abs));
        }
        shift
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;
    use crate::stats::assert_close;

    /// By hand: the pooled share is 0.65, so z is 0.3 / sqrt(0.65 * 0.35 * 0.02).
    #[test]
    fn on_two_labels_it_is_the_difference_of_the_shares() {
        let shift = Shift::between(&array![50.0, 50.0], &array![20.0, 80.0], false);
        assert_close(shift.size, 0.3);
        assert_close(shift.z, 4.4474959);
    }

    /// Scores spread evenly over 1 to 5 are on average 1.2 from 3, which is 0.3 of the range.
    #[test]
    fn scores_that_collapse_to_their_mean_have_moved() {
        assert_close(Shift::between(&Array1::from_elem(5, 20.0), &array![0.0, 0.0, 70.0, 0.0, 0.0], true).size, 0.3);
    }
}
