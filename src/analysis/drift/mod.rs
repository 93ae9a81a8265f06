//! Did a change of rubric move a reviewer?

mod comparison;

use comparison::VersionComparison;
use foldhash::HashMap;
use rayon::prelude::*;

use super::decisions::compare;
use crate::{
    evidence::Evidence,
    ratings::{Cell, Ratings},
    report::{Comparison, ComparisonOutcome, Direction, Drift, DriftStatus, Trust},
    settings::Settings,
    stats::{Estimate, TOLERANCE, reaches, significance::benjamini_hochberg},
    words,
};

const SIGNIFICANCE: f64 = 0.05;

/// The change in kappa with the humans that matters.
const HUMAN_KAPPA_MARGIN: f64 = 0.1;

/// Two versions, as `drift` gives them and as `compare` does.
pub struct Versions {
    pub drift: Drift,
    pub comparison: Comparison,
    /// The newer of the two is in use.
    pub is_live: bool,
}

/// `trust` is in the order of the cells.
pub fn measure(ratings: &Evidence, trust: &[Trust]) -> Vec<Versions> {
    let mut pairs = versions_to_compare(ratings);
    let name = |cell: &Cell| ratings.rows.vocabulary.reviewers.folded(cell.reviewer);
    pairs.sort_by_cached_key(|(_, new)| name(new));
    let mut comparisons: Vec<_> =
        pairs.par_iter().map(|(old, new)| VersionComparison::gather(ratings, old, new)).collect();
    // Both the shift in ratings and the change in agreement with people can give `drifted`, so their p-values are
    // adjusted together. Adjusting them apart would double the false alarms.
    adjust(comparisons.iter_mut().flat_map(|comparison| [&mut comparison.drift.p_adjusted, &mut comparison.human_p]));
    let concluded = |mut comparison: VersionComparison| {
        let compared = compare::of_versions(ratings, trust, comparison.cells.map(|cell| &ratings.cells[cell]));
        comparison.drift.human_kappa_change = compared.difference.clone();
        let (direction, lead) = match compared.outcome {
            ComparisonOutcome::Better => (Direction::Better, "The new version agrees with people better."),
            ComparisonOutcome::Worse => (Direction::Worse, "The new version agrees with people less well."),
            ComparisonOutcome::Equivalent => {
                (Direction::Same, "The new version agrees with people as well as the old.")
            }
            _ => (Direction::Unknown, "It is not known whether the new version is better."),
        };
        let (status, what_moved) = status(&comparison, &ratings.settings);
        let is_live = ratings.cells[comparison.cells[1]].is_live();
        let drift = Drift { status, direction, explanation: format!("{lead} {what_moved}"), ..comparison.drift };
        Versions { drift, comparison: compared, is_live }
    };
    comparisons.into_par_iter().map(concluded).collect()
}

fn versions_to_compare(ratings: &Ratings) -> Vec<(&Cell, &Cell)> {
    let (cells, settings) = (&ratings.cells, &ratings.settings.drift);
    let (Some(from), Some(to)) = (&settings.from, &settings.to) else {
        // A change of version stops being news once the log has nothing from before it.
        let previous = |cell: &Cell| cell.previous.map(|id| &cells[id]);
        let logged_before =
            |cell| std::iter::successors(previous(cell), |cell| previous(cell)).find(|old| old.is_logged);
        return cells
            .all
            .iter()
            .filter(|cell| cell.is_logged)
            .filter_map(|cell| Some((logged_before(cell)?, cell)))
            .collect();
    };
    let under = |name: &str| {
        let version = ratings.rows.vocabulary.versions.find(name);
        cells.all.iter().filter(move |cell| Some(cell.version) == version)
    };
    let older: HashMap<_, _> = under(from).map(|cell| ((cell.reviewer, cell.dimension), cell)).collect();
    under(to).filter_map(|cell| Some((*older.get(&(cell.reviewer, cell.dimension))?, cell))).collect()
}

fn adjust<'a>(p_values: impl Iterator<Item = &'a mut Option<f64>>) {
    let places: Vec<_> = p_values.flatten().collect();
    let adjusted = benjamini_hochberg(&places.iter().map(|p| **p).collect::<Vec<_>>());
    places.into_iter().zip(adjusted).for_each(|(place, p)| *place = p);
}

fn status(comparison: &VersionComparison, settings: &Settings) -> (DriftStatus, String) {
    let drift = &comparison.drift;
    if let Some(cause) = &comparison.incomparable {
        return (DriftStatus::Incomparable, format!("The versions cannot be compared: {cause}."));
    }
    let moved = |change: &Estimate, margin: f64, p: Option<f64>| {
        change.value().filter(|change| change.abs() > margin + TOLERANCE && p.is_some_and(|p| p <= SIGNIFICANCE))
    };
    let (shared, min_kappa) = (words::count(drift.paired, "shared item"), settings.trust.min_kappa);
    let direction = |change: f64| if change > 0.0 { "rose" } else { "fell" };
    if let Some(shift) = moved(&drift.shift, drift.margin, drift.p_adjusted) {
        let what = match &drift.shift_label {
            Some(label) => format!("The share of {label} {} by {:.0} points", direction(shift), 100.0 * shift.abs()),
            None => format!("Scores {} by {} on average", direction(shift), words::figure(shift.abs())),
        };
        return (DriftStatus::Drifted, format!("{what}, on {shared}."));
    }
    if let Some(change) = moved(&drift.human_kappa_change, HUMAN_KAPPA_MARGIN, comparison.human_p) {
        let (way, by) = (direction(change), words::figure(change.abs()));
        return (DriftStatus::Drifted, format!("Agreement with people {way} by {by} in kappa."));
    }
    let is_inside =
        drift.shift.interval().is_some_and(|it| reaches(it.low, -drift.margin) && reaches(drift.margin, it.high));
    let agreement = format!("versions agree at kappa {}", words::figure(drift.kappa.value().unwrap_or(0.0)));
    match (drift.kappa.interval(), comparison.repeat_kappa.interval()) {
        (Some(kappa), Some(own)) if kappa.high < own.low => {
            let own = words::figure(own.value);
            (DriftStatus::Drifted, format!("The {agreement}, clearly under the reviewer's {own} with itself."))
        }
        (Some(kappa), _) if !reaches(kappa.high, min_kappa) => {
            (DriftStatus::Unstable, format!("The level held but items changed places: the {agreement} on {shared}."))
        }
        (Some(kappa), _) if is_inside && reaches(kappa.low, min_kappa) => {
            (DriftStatus::Stable, format!("The ratings stayed as they were, on {shared}."))
        }
        _ => {
            let unknown =
                format!("The {shared} cannot show whether the ratings stayed. Rate more under both versions.");
            (DriftStatus::Inconclusive, unknown)
        }
    }
}
