//! Correlations of paired values. Each is `None` if a side is constant.

use super::Moments;

pub fn pearson(pairs: &[(f64, f64)]) -> Option<f64> {
    let [x, y] = [Moments::from_iter(pairs.iter().map(|it| it.0)), Moments::from_iter(pairs.iter().map(|it| it.1))];
    let (x_mean, y_mean, scale) = (x.mean()?, y.mean()?, (x.sum_of_squares() * y.sum_of_squares()).sqrt());
    (scale > 0.0)
        .then(|| (pairs.iter().map(|(x, y)| (x - x_mean) * (y - y_mean)).sum::<f64>() / scale).clamp(-1.0, 1.0))
}

pub fn spearman(pairs: &[(f64, f64)]) -> Option<f64> {
    let x_rank = mid_rank_among(pairs.iter().map(|pair| pair.0).collect());
    let y_rank = mid_rank_among(pairs.iter().map(|pair| pair.1).collect());
    pearson(&Vec::from_iter(pairs.iter().map(|&(x, y)| (x_rank(x), y_rank(y)))))
}

/// Gives a value's mid-rank among `values`, from 0: how many are under it, and half of those that equal it.
pub fn mid_rank_among(mut values: Vec<f64>) -> impl Fn(f64) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    move |value| (values.partition_point(|&it| it < value) + values.partition_point(|&it| it <= value)) as f64 / 2.0
}

/// Kendall's tau-b.
pub fn kendall(pairs: &[(f64, f64)]) -> Option<f64> {
    let (x, y): (Vec<_>, Vec<_>) = pairs.iter().copied().unzip();
    pearson(pairs).and(kendalls::tau_b_with_comparator(&x, &y, f64::total_cmp).ok()).map(|(tau, _)| tau)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stats::assert_close;

    #[test]
    fn correlations_with_ties_match_scipy() {
        let pairs: Vec<_> = (0..40).map(|i| (f64::from(i % 7), f64::from(i % 7 + i * i % 5) / 2.0)).collect();
        assert_close(pearson(&pairs), 0.771582439);
        assert_close(spearman(&pairs), 0.764322011);
        assert_close(kendall(&pairs), 0.643454914);
    }

    #[test]
    fn a_constant_side_has_no_correlation() {
        let pairs = [(0.1, 1.0), (0.1, 2.0), (0.1, 3.0)];
        assert_eq!([pearson(&pairs), spearman(&pairs), kendall(&pairs)], [None; 3]);
    }
}
