//! Kappa on two lists of labels, with no rows, items or provenance around them.

use std::collections::BTreeSet;

use foldhash::HashMap;

use crate::{
    error::{Error, Result},
    limits,
    settings::fold_label,
    stats::{Estimate, Table, Weights},
    words,
};

/// How often each of one rater's labels stands beside each of the other's.
pub struct PairCounts {
    /// Each rater's labels, as they were written. A blank one is missing.
    pub labels: [Vec<String>; 2],
    /// A row for each of the first rater's labels, with a column for each of the second's.
    pub counts: Vec<u64>,
}

impl PairCounts {
    /// Kappa with bounds that cover it together at `level`, and the number of pairs that have both labels.
    ///
    /// `scale` lists the labels in order. Without it, weights take every whole number from the least to the greatest,
    /// so that a level which nobody used still counts toward distances.
    pub fn kappa(&self, scale: Option<&[String]>, weights: Weights, level: f64) -> Result<(Estimate, u64)> {
        if !(level > 0.0 && level < 1.0) {
            return Err(Error::usage(format!("level is {level}"), "Give a share between 0 and 1, such as 0.95."));
        }
        let has_flags = self.labels.iter().flatten().chain(scale.into_iter().flatten()).any(|label| is_flag(label));
        let names = |labels: &[String]| Vec::from_iter(labels.iter().map(|label| name(label, has_flags)));
        let [rows, columns] = [&self.labels[0], &self.labels[1]].map(|labels| names(labels));
        let squares = rows.iter().flat_map(|row| columns.iter().map(move |column| (row, column)));
        let pairs: Vec<_> = squares
            .zip(&self.counts)
            .filter(|&(_, &count)| count > 0)
            .filter_map(|((row, column), &count)| Some((row.as_deref()?, column.as_deref()?, count)))
            .collect();
        let scale = match scale {
            Some(scale) => names(scale).into_iter().flatten().collect(),
            None => inferred_scale(pairs.iter().flat_map(|&(row, column, _)| [row, column]).collect(), weights)?,
        };
        if scale.len() > limits::LABELS {
            return Err(too_many_labels());
        }
        let levels: HashMap<_, _> = scale.iter().map(String::as_str).zip(0..).collect();
        if levels.len() < scale.len() {
            return Err(Error::usage("`labels` names one label twice", "List each label once, in order."));
        }
        let level_of = |label| {
            levels.get(label).copied().ok_or_else(|| {
                let fix = format!("Add it to `labels`, which has: {}.", words::list(&scale));
                Error::usage(format!("the label {label:?} is not on the scale"), fix)
            })
        };
        let mut table = Table::new(scale.len());
        for &(row, column, count) in &pairs {
            table.add(level_of(row)?, level_of(column)?, count as f64);
        }
        Ok((table.kappa_bounds(weights, (1.0 - level) / 2.0), pairs.iter().map(|&(.., count)| count).sum()))
    }
}

/// The error for labels that are past [`limits::LABELS`].
pub fn too_many_labels() -> Error {
    let message = format!("the scale has more than the limit of {} labels", words::number(limits::LABELS as u64));
    Error::limit(message, "Kappa compares categories. Round scores to a few levels first.")
}

fn is_flag(label: &str) -> bool {
    matches!(fold_label(label).as_str(), "pass" | "fail")
}

/// The form in which a label is compared, or `None` if it is missing. Beside pass and fail, 1 and 0 mean those.
fn name(label: &str, has_flags: bool) -> Option<String> {
    let folded = fold_label(label);
    match folded.parse::<f64>() {
        Ok(number) if !number.is_finite() => None,
        Ok(0.0) => Some(if has_flags { "fail" } else { "0" }.into()),
        Ok(1.0) if has_flags => Some("pass".into()),
        // A long whole number has more digits than a float keeps.
        Ok(number) => Some(folded.parse::<i128>().map_or_else(|_| number.to_string(), |whole| whole.to_string())),
        Err(_) => Some(folded).filter(|folded| !folded.is_empty()),
    }
}

fn inferred_scale(used: BTreeSet<&str>, weights: Weights) -> Result<Vec<String>> {
    // Two labels have only one distance between them, so their order does not matter.
    if weights == Weights::Unweighted || used.len() <= 2 {
        return Ok(used.into_iter().map(String::from).collect());
    }
    let whole = |label: &&str| {
        label.parse::<i64>().map_err(|_| {
            let message = format!("{} weights need an order, and {label:?} is not a whole number", weights.name());
            Error::usage(message, "Pass `labels`, with every label from the lowest to the highest.")
        })
    };
    let numbers = used.iter().map(whole).collect::<Result<BTreeSet<_>>>()?;
    let range = numbers.first().zip(numbers.last()).into_iter().flat_map(|(&least, &greatest)| least..=greatest);
    Ok(range.take(limits::LABELS + 1).map(|number| number.to_string()).collect())
}
