//! Did a change of rubric move a reviewer?

use foldhash::HashMap;
use rayon::prelude::*;

use super::decisions::compare;
use crate::{
    evidence::{CrossTable, Evidence},
    ratings::{Cell, CellId, Level, PASS, Ratings, ReviewerRating, Scale, join},
    report::{Comparison, ComparisonOutcome, Direction, Drift, DriftStatus, Kind, Trust},
    settings::fold_label,
    stats::{Estimate, Statistic, TOLERANCE, Table, false_discovery::benjamini_hochberg, reaches, sort_key},
    words,
};

const SIGNIFICANCE: f64 = 0.05;

/// The change in kappa with the humans that matters.
const HUMAN_KAPPA_MARGIN: f64 = 0.1;

/// Two versions, as `drift` gives them and as `compare` does.
pub struct Versions {
    pub drift: Drift,
    pub comparison: Comparison,
    /// The old version's cell and the new one's.
    pub cells: [CellId; 2],
    /// The p-value of the change in agreement with people.
    human_p: Option<f64>,
}

/// `trust` is in the order of the cells.
pub fn measure(ratings: &Evidence, trust: &[Trust]) -> Vec<Versions> {
    let mut pairs = versions_to_compare(ratings);
    pairs.sort_by_cached_key(|(_, new)| ratings.rows.vocabulary.reviewers.folded(new.reviewer));
    let mut all: Vec<_> = pairs.par_iter().map(|&(old, new)| gather(ratings, trust, old, new)).collect();
    // Both the shift in ratings and the change in agreement with people can give `drifted`, so their p-values are
    // adjusted together. Adjusting them apart would double the false alarms.
    let places: Vec<_> = all.iter_mut().flat_map(|it| [&mut it.drift.p_adjusted, &mut it.human_p]).flatten().collect();
    let adjusted = benjamini_hochberg(&Vec::from_iter(places.iter().map(|p| **p)));
    places.into_iter().zip(adjusted).for_each(|(place, p)| *place = p);
    for versions in &mut all {
        let (direction, lead) = match versions.comparison.outcome {
            ComparisonOutcome::Better => (Direction::Better, "The new version agrees with people better."),
            ComparisonOutcome::Worse => (Direction::Worse, "The new version agrees with people less well."),
            ComparisonOutcome::Equivalent => {
                (Direction::Same, "The new version agrees with people as well as the old.")
            }
            _ => (Direction::Unknown, "It is not known whether the new version is better."),
        };
        let (status, what_moved) = status(ratings, versions);
        versions.drift =
            Drift { status, direction, explanation: format!("{lead} {what_moved}"), ..versions.drift.clone() };
    }
    all
}

fn versions_to_compare(ratings: &Ratings) -> Vec<(&Cell, &Cell)> {
    let (cells, settings) = (&ratings.cells, &ratings.settings.drift);
    let (Some(from), Some(to)) = (&settings.from, &settings.to) else {
        // A change of version stops being news once the log has nothing from before it.
        let previous = |cell: &Cell| cell.previous.map(|id| &cells[id]);
        let logged_before = |cell| std::iter::successors(previous(cell), |it| previous(it)).find(|old| old.is_logged);
        let logged = cells.all.iter().filter(|cell| cell.is_logged);
        return logged.filter_map(|cell| Some((logged_before(cell)?, cell))).collect();
    };
    let under = |name: &str| {
        let version = ratings.rows.vocabulary.versions.find(name);
        cells.all.iter().filter(move |cell| Some(cell.version) == version)
    };
    let older: HashMap<_, _> = under(from).map(|cell| ((cell.reviewer, cell.dimension), cell)).collect();
    under(to).filter_map(|cell| Some((*older.get(&(cell.reviewer, cell.dimension))?, cell))).collect()
}

/// The figures of one comparison. Its `p_adjusted` is not adjusted yet, and it has no status.
fn gather(ratings: &Evidence, trust: &[Trust], old: &Cell, new: &Cell) -> Versions {
    let (name, scale, settings) = (ratings.name(new), ratings.scale(new), &ratings.settings);
    let rated = [old, new].map(|cell| &ratings.cell_ratings(cell).ratings[..]);
    let comparison = compare::of_versions(ratings, trust, [old, new]);
    let mut drift = Drift {
        reviewer: name.reviewer,
        dimension: name.dimension,
        from: ratings.name(old).rubric_version,
        to: name.rubric_version,
        paired: join(rated[0], rated[1]).count() as u64,
        margin: settings.drift.margin * if scale.kind == Kind::Scores { scale.range.width() } else { 1.0 },
        human_kappa_change: comparison.difference.clone(),
        ..Drift::default()
    };
    let (is_like, fewest) = (scale.is_like(ratings.scale(old)), settings.trust.min_human.max(2));
    if !is_like || drift.paired < fewest {
        let too_few = format!("they share {}, and {fewest} are needed", words::count(drift.paired, "item"));
        drift.shift = Estimate::undefined(if is_like { &too_few } else { "their scales differ" });
        drift.kappa = drift.shift.clone();
        return Versions { drift, comparison, cells: [old.id, new.id], human_p: None };
    }

    let crossed = CrossTable::of_cells(ratings, scale, rated);
    let (label, candidates) = followed_label(scale, &crossed.table);
    let value =
        |it: &ReviewerRating| label.map_or_else(|| ratings.value_of(scale, it), |label| (it.level == label).into());
    let mean = |item: &[ReviewerRating]| item.iter().map(|rating| rating.weight() * value(rating)).sum::<f64>();
    let changes = join(rated[0], rated[1]).map(|(old, new)| (ratings.groups.of(new[0].item), mean(new) - mean(old)));
    let (step, most) = if label.is_some() { (1.0, 1.0) } else { (scale.range.step, scale.span()) };
    let shift = Statistic::mean(changes, step).map(|shift| shift.largest_of(candidates));
    drift.shift = shift.map(|shift| shift.bounds(0.025).clamped(-most, most)).unwrap_or_default();
    drift.shift_label = label.map(|label| scale.name(label).to_string());
    // Ratings move in whole steps, so one step is taken off the total, as in McNemar's test with Yates's correction.
    let correction = step / drift.paired as f64;
    drift.p_adjusted = shift.map(|it| (2.0 * it.tails(correction)[0].min(it.tails(-correction)[1])).min(1.0));
    drift.kappa = crossed.kappa(0.05);
    let human_p = ratings.deciding(new).difference(&ratings.deciding(old)).ok().map(|it| it.p_value());
    Versions { drift, comparison, cells: [old.id, new.id], human_p }
}

/// The label whose share is tracked between versions: `pass` if there is one, else the one that moved most. Also how
/// many labels it was picked from. On a scale of scores there is none.
fn followed_label(scale: &Scale, table: &Table) -> (Option<Level>, usize) {
    match (scale.kind, scale.names.iter().position(|name| fold_label(name) == "pass")) {
        (Kind::Scores, _) => (None, 1),
        (Kind::PassFail, _) => (Some(PASS), 1),
        (Kind::Labels, Some(pass)) => (Some(pass as Level), 1),
        (Kind::Labels, None) => {
            let (moved, used) = (table.column_totals() - table.row_totals(), table.used_levels().len());
            let most = (0..moved.len()).min_by_key(|&level| -sort_key(moved[level].abs()));
            // Of two labels, each moves as much as the other.
            (most.map(|level| level as Level), if used > 2 { used } else { 1 })
        }
    }
}

fn status(ratings: &Ratings, Versions { drift, cells, human_p, .. }: &Versions) -> (DriftStatus, String) {
    if let Estimate::Undefined(cause) = &drift.shift {
        return (DriftStatus::Incomparable, format!("The versions cannot be compared: {}.", cause.reason));
    }
    let moved = |change: &Estimate, margin: f64, p: Option<f64>| {
        change.value().filter(|change| change.abs() > margin + TOLERANCE && p.is_some_and(|p| p <= SIGNIFICANCE))
    };
    let (shared, min_kappa) = (words::count(drift.paired, "shared item"), ratings.settings.trust.min_kappa);
    let direction = |change: f64| if change > 0.0 { "rose" } else { "fell" };
    if let Some(shift) = moved(&drift.shift, drift.margin, drift.p_adjusted) {
        let what = match &drift.shift_label {
            Some(label) => format!("The share of {label} {} by {:.0} points", direction(shift), 100.0 * shift.abs()),
            None => format!("Scores {} by {} on average", direction(shift), words::figure(shift.abs())),
        };
        return (DriftStatus::Drifted, format!("{what}, on {shared}."));
    }
    if let Some(change) = moved(&drift.human_kappa_change, HUMAN_KAPPA_MARGIN, *human_p) {
        let (way, by) = (direction(change), words::figure(change.abs()));
        return (DriftStatus::Drifted, format!("Agreement with people {way} by {by} in kappa."));
    }
    let is_inside =
        drift.shift.interval().is_some_and(|it| reaches(it.low, -drift.margin) && reaches(drift.margin, it.high));
    let agreement = format!("versions agree at kappa {}", words::figure(drift.kappa.value().unwrap_or(0.0)));
    let repeats = cells.iter().flat_map(|&cell| &ratings.cell_ratings(&ratings.cells[cell]).repeats);
    let with_itself =
        || CrossTable::of_repeats(ratings, ratings.scale(&ratings.cells[cells[1]]), repeats.clone()).kappa(0.05);
    match (drift.kappa.interval(), repeats.clone().next().and_then(|_| with_itself().interval())) {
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
