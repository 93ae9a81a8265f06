//! Counts two raters' pairs of labels, for the library's kappa.

use pyo3::prelude::*;
use quis::{embed::PairCounts, stats::Weights};
use serde_json::json;

use crate::{
    error::{catching_panics, exception, usage},
    labels::Labels,
};

/// The estimate as JSON, and the number of pairs that have both labels.
#[pyfunction]
pub fn kappa(
    py: Python<'_>,
    a: &Labels,
    b: &Labels,
    scale: Option<Vec<String>>,
    weights: &str,
    level: f64,
) -> PyResult<(String, u64)> {
    if a.codes.len() != b.codes.len() {
        let message = format!("the first rater has {} labels, and the second {}", a.codes.len(), b.codes.len());
        return Err(usage(
            message,
            "Give both a label for each item, in the same order, with None where there is none.",
        ));
    }
    let weights: Weights = serde_json::from_value(weights.into())
        .map_err(|_| usage(format!("weights is {weights:?}"), "Choose from: unweighted, linear, quadratic."))?;
    let estimate = || count(a, b).kappa(scale.as_deref(), weights, level);
    let (estimate, pairs) = catching_panics(|| py.detach(estimate).map_err(exception))?;
    Ok((json!(estimate).to_string(), pairs))
}

fn count(a: &Labels, b: &Labels) -> PairCounts {
    let columns = b.texts.len();
    let mut counts = vec![0; a.texts.len() * columns];
    for (&row, &column) in a.codes.iter().zip(&b.codes) {
        counts[usize::from(row) * columns + usize::from(column)] += 1;
    }
    PairCounts { labels: [a.texts.clone(), b.texts.clone()], counts }
}
