//! How much a trait of the items, such as length, biases a reviewer beyond the way it biases people.
//!
//! Let the reviewer's rating be `slope × quality + excess × trait + noise`, where people measure quality with noise
//! of their own. `slope` cannot be identified, and when quality goes with the trait a wrong slope looks like bias.
//! It lies between the regression of reviewer on people (all noise is the reviewer's) and the inverse of that of
//! people on reviewer (all noise is theirs). Only an excess that holds at both ends counts.

use super::{
    Estimate, Group, Groups, Moments,
    distribution::{t_critical, t_tail},
};

/// The reviewer is taken to track quality at most this many times as closely as people do. Without a limit, one
/// that looks at the trait alone could pass for a perfect judge beside people who guess.
const MOST_SLOPE_RATIO: f64 = 1.5;

/// The fewest independent items that have to carry the contrast.
const FEWEST_ITEMS: f64 = 5.0;

#[derive(Debug, Clone, Copy)]
pub struct Observation {
    pub group: Group,
    pub feature: f64,
    pub reviewer: f64,
    pub human: f64,
}

/// Each figure is a change in rating for one unit of the trait.
#[derive(Debug, Clone)]
pub struct Excess {
    pub of_reviewer: f64,
    pub of_people: f64,
    /// The value takes both sides to be equally noisy. The bounds hold wherever the noise lies.
    pub estimate: Estimate,
    /// The excess nearest to zero that any slope gives.
    pub least: f64,
    /// Two-sided, at the slope that is kindest to the reviewer.
    pub p: f64,
}

/// The count; the sums of the feature (x), the reviewer's rating (s) and people's (t); and those of xx, xs, xt, ss, st, tt.
type ProductSums = [f64; 10];

struct Fit {
    of_reviewer: f64,
    of_people: f64,
    /// At the lowest, the even and the highest slope.
    excess: [f64; 3],
    /// The variance of each, if the noise were the same on every item.
    plain_variance: [f64; 3],
}

#[inline]
fn fit([n, x, s, t, xx, xs, xt, ss, st, tt]: ProductSums, intercept: bool) -> Option<Fit> {
    let centring = if intercept { 1.0 / n } else { 0.0 };
    let [xx, xs, xt] = [xx - x * x * centring, xs - x * s * centring, xt - x * t * centring];
    if xx < 1e-9 {
        return None;
    }
    let (of_reviewer, of_people) = (xs / xx, xt / xx);
    let ss = (ss - s * s * centring - of_reviewer * xs).max(0.0);
    let tt = (tt - t * t * centring - of_people * xt).max(0.0);
    let st = st - s * t * centring - of_reviewer * xt;
    let slopes = if tt < 1e-9 {
        // People's ratings follow from the trait alone, so only the plain difference can be taken.
        [0.0, 1.0, MOST_SLOPE_RATIO]
    } else {
        let (even, lowest) = ((ss / tt).sqrt(), st.max(0.0) / tt);
        [lowest, even, if even < MOST_SLOPE_RATIO * lowest { even * even / lowest } else { even * MOST_SLOPE_RATIO }]
    };
    // The slope is estimated too, which costs most where quality goes with the trait.
    let leverage = 1.0 / xx + if tt < 1e-9 { 0.0 } else { of_people * of_people / tt };
    Some(Fit {
        of_reviewer,
        of_people,
        excess: slopes.map(|slope| of_reviewer - slope * of_people),
        plain_variance: slopes
            .map(|slope| (ss - 2.0 * slope * st + slope * slope * tt) * leverage / (n - 3.0).max(1.0)),
    })
}

/// `None` if the trait varies on too few independent items. Without an `intercept`, zero has to be neutral for the
/// trait and for both ratings.
pub fn excess(observations: &[Observation], intercept: bool) -> Option<Excess> {
    // Measuring from the first item keeps the sums of squares accurate on any scale.
    let origin = if intercept { observations.first()?.human } else { 0.0 };
    let groups = Groups::new(observations.iter().map(|it| it.group)).totals(observations.iter().map(|it| {
        let (x, s, t) = (it.feature, it.reviewer - origin, it.human - origin);
        [1.0, x, s, t, x * x, x * s, x * t, s * s, s * t, t * t]
    }));
    let all = groups.iter().fold([0.0; 10], |all: ProductSums, group| std::array::from_fn(|at| all[at] + group[at]));
    let whole = fit(all, intercept)?;

    let centre = if intercept { all[1] / all[0] } else { 0.0 };
    let (mut left_out, mut leverage, mut leverage_squares) = ([Moments::default(); 2], 0.0, 0.0);
    for group in &groups {
        let rest = fit(std::array::from_fn(|at| all[at] - group[at]), intercept)?;
        left_out[0].add(rest.excess[0], 1.0);
        left_out[1].add(rest.excess[2], 1.0);
        let own = group[4] - 2.0 * centre * group[1] + centre * centre * group[0];
        leverage += own;
        leverage_squares += own * own;
    }
    let carriers = Some(leverage * leverage / leverage_squares).filter(|&items| items >= FEWEST_ITEMS - 1e-9)?;
    let degrees_of_freedom = (carriers - 1.0).min(groups.len() as f64 - 3.0);
    let ends = [(0, left_out[0]), (2, left_out[1])].map(|(end, values)| {
        let jackknife = values.sum_of_squares() * (1.0 - 1.0 / values.count);
        // Ratings that never differ show no noise, yet the next item might.
        let floor = (whole.of_reviewer / carriers).powi(2);
        (whole.excess[end], jackknife.max(whole.plain_variance[end]).max(floor).max(1e-18).sqrt())
    });
    let critical = t_critical(0.025, degrees_of_freedom);
    let [low, high] = [-1.0, 1.0].map(|side| ends.map(|(value, error)| value + side * critical * error));
    let least = 0f64.clamp(ends[0].0.min(ends[1].0), ends[0].0.max(ends[1].0));
    let weakest = ends.map(|(value, error)| value.abs() / error).into_iter().fold(f64::MAX, f64::min);
    Some(Excess {
        of_reviewer: whole.of_reviewer,
        of_people: whole.of_people,
        estimate: Estimate::new(whole.excess[1], low[0].min(low[1]), high[0].max(high[1]), 0.95),
        least,
        p: if least == 0.0 { 1.0 } else { 2.0 * t_tail(weakest, degrees_of_freedom) },
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Pass/fail items, of which `shares` are good: of those without the trait, and of those with it.
    fn simulate(random: &mut fastrand::Rng, shares: [f64; 2], errors: [f64; 2], favour: f64) -> Excess {
        let [reviewer_errs, people_err] = errors;
        let observe = |item: u32| {
            let has_trait = item.is_multiple_of(2);
            let good = random.f64() < shares[usize::from(has_trait)];
            let reviewer = (good != (random.f64() < reviewer_errs)) || (has_trait && random.f64() < favour);
            let reviewer = reviewer && (has_trait || random.f64() >= favour);
            let human = good != (random.f64() < people_err);
            Observation { group: None, feature: has_trait.into(), reviewer: reviewer.into(), human: human.into() }
        };
        excess(&(0..600).map(observe).collect::<Vec<_>>(), true).unwrap()
    }

    #[test]
    fn noise_on_either_side_is_not_bias() {
        let mut random = fastrand::Rng::with_seed(1);
        for (reviewer_errs, people_err) in [(0.3, 0.0), (0.0, 0.12), (0.15, 0.15), (0.05, 0.0)] {
            let mut p_value = || simulate(&mut random, [0.25, 0.85], [reviewer_errs, people_err], 0.0).p;
            let alarms = (0..200).filter(|_| p_value() < 0.05).count();
            assert!(alarms <= 16, "{alarms} of 200 at {reviewer_errs} and {people_err}");
        }
    }

    #[test]
    fn favour_is_found_though_quality_goes_the_same_way() {
        let found = simulate(&mut fastrand::Rng::with_seed(2), [0.4, 0.7], [0.1, 0.05], 0.5);
        assert!(found.p < 1e-4 && found.least > 0.2, "{found:?}");
    }
}
