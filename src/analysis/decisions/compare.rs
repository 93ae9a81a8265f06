//! Does one reviewer agree with people better than another, on the labelled items that both rated?

use rayon::prelude::*;

use super::{
    challenger::Challenger,
    changed_items::{ChangedItems, SharedItem, change},
    names,
};
use crate::{
    analysis::{
        current::CurrentRatings,
        forecast::MOST_LABELS_NEEDED,
        groups,
        paired::{PairedItems, TrustRule},
    },
    ratings::{Cell, cell_ratings::join},
    report::{Comparison, ComparisonOutcome, Direction, ItemChange, Verdict},
    settings::Rule,
    stats::{Estimate, Interval, Spread, TOLERANCE, reaches},
    words::{self, count, figure},
};

/// How many broken, fixed and differing items a run's report lists for each comparison.
const ITEMS_IN_A_REPORT: usize = 10;

/// The labels to plan for while there is no difference to go by.
const FIRST_BATCH: u64 = 50;

/// The difference in kappa between two cells, before any allowance for other comparisons.
pub struct KappaGap<'a> {
    shared: Vec<SharedItem<'a>>,
    /// The second's kappa minus the first's and its standard error, or why there is none.
    pub difference: Result<(f64, Spread), String>,
}

impl<'a> KappaGap<'a> {
    pub fn between(ratings: &'a CurrentRatings, [a, b]: [&Cell; 2]) -> Self {
        let mut shared = Vec::new();
        join(ratings.deciding_pairs(a), ratings.deciding_pairs(b), |a, b| shared.push([a, b]));
        Self { difference: Self::measure(ratings, [a, b], &shared), shared }
    }

    fn measure(ratings: &CurrentRatings, [a, b]: [&Cell; 2], shared: &[SharedItem]) -> Result<(f64, Spread), String> {
        let (scale, settings) = (ratings.scale(b), &ratings.settings.trust);
        if !scale.is_like(ratings.scale(a)) {
            return Err("their scales differ".into());
        }
        let groups = groups::of(ratings, shared.iter().map(|[_, b]| b[0].item));
        let independent = groups.count().unwrap_or(shared.len()) as u64;
        if independent < settings.min_human.max(2) {
            let unit = if groups.count().is_some() { "labelled group" } else { "labelled item" };
            return Err(format!("they share {}", count(independent, unit)));
        }
        let first_label = shared[0][1][0].human_level;
        let one_class = "people gave every item the same rating";
        if shared.iter().flat_map(|[_, b]| *b).all(|pair| pair.human_level == first_label) {
            return Err(one_class.into());
        }
        groups::kappa_gap(ratings, b, shared)
            .and_then(|(difference, error)| Some((difference, error?)))
            .ok_or_else(|| one_class.into())
    }
}

/// What a difference says of the second thing beside the first, and whether the second is shown to be no worse.
pub fn conclude(difference: &Estimate, margin: f64) -> (ComparisonOutcome, Verdict) {
    let Some(Interval { low, high, .. }) = difference.interval() else { return Default::default() };
    match (reaches(low, -margin), reaches(margin, high)) {
        (true, true) => (ComparisonOutcome::Equivalent, Verdict::Pass),
        (true, false) if low > 0.0 => (ComparisonOutcome::Better, Verdict::Pass),
        (true, false) => (ComparisonOutcome::Inconclusive, Verdict::Pass),
        (false, _) if high < 0.0 => (ComparisonOutcome::Worse, Verdict::Fail),
        (false, _) => (ComparisonOutcome::Inconclusive, Verdict::Blocked),
    }
}

/// Whether the second of two versions agrees with people better than the first.
pub fn direction(challenger: &Challenger, cells: [&Cell; 2]) -> Direction {
    match ComparedCells::new(challenger, cells, 1).outcome {
        ComparisonOutcome::Better => Direction::Better,
        ComparisonOutcome::Worse => Direction::Worse,
        ComparisonOutcome::Equivalent => Direction::Same,
        ComparisonOutcome::Inconclusive => Direction::Unknown,
    }
}

/// Each version in use against the one before it, where they share labelled items.
pub fn with_previous_versions(challenger: &Challenger) -> Vec<Comparison> {
    let cells = &challenger.ratings.cells;
    let live = cells.all.par_iter().filter(|cell| cell.is_live());
    let compared = live.filter_map(|cell| Some(ComparedCells::new(challenger, [&cells[cell.previous?], cell], 1)));
    compared.filter(|it| it.gap.difference.is_ok()).map(|it| it.into_comparison(ITEMS_IN_A_REPORT)).collect()
}

/// B against A on each of `dimensions` that A rated, listing up to `limit` items of each kind.
pub fn named(
    challenger: &Challenger,
    [a, b]: [&str; 2],
    dimensions: &[String],
    limit: usize,
) -> Result<Vec<Comparison>, String> {
    let ratings = challenger.ratings;
    let (mut of_a, of_b) = (names::cells_named(ratings, a)?, names::cells_named(ratings, b)?);
    let dimensions = names::dimensions_named(ratings, dimensions)?;
    of_a.retain(|cell| dimensions.contains(&cell.dimension));
    if of_a.iter().any(|first| of_b.iter().any(|second| first.id == second.id)) {
        return Err(format!("{a} and {b} are the same reviewer under the same version."));
    }
    let compare = |&first: &&Cell| match of_b.iter().find(|second| second.dimension == first.dimension) {
        Some(second) => ComparedCells::new(challenger, [first, second], of_a.len()).into_comparison(limit),
        None => Comparison {
            dimension: ratings.name(first).dimension,
            a: names::with_version(ratings, first),
            b: b.into(),
            difference: Estimate::undefined(format!("{b} has not rated this dimension")),
            explanation: format!("{b} has not rated this dimension. Have it do so, or choose others with --dimension."),
            ..Comparison::default()
        },
    };
    Ok(of_a.par_iter().map(compare).collect())
}

/// Two cells, and the verdict on the second.
struct ComparedCells<'a> {
    ratings: &'a CurrentRatings,
    cells: [&'a Cell; 2],
    gap: KappaGap<'a>,
    difference: Estimate,
    outcome: ComparisonOutcome,
    verdict: Verdict,
    /// Why the second cell does not pass, if the difference alone says that it does.
    objection: Option<String>,
}

impl<'a> ComparedCells<'a> {
    /// The interval holds at once with those of all the `comparisons`, and of the versions tried on held-out labels.
    fn new(challenger: &Challenger<'a>, cells: [&'a Cell; 2], comparisons: usize) -> Self {
        let (ratings, gap) = (challenger.ratings, KappaGap::between(challenger.ratings, cells));
        let difference = match &gap.difference {
            Ok((value, error)) => {
                let intervals = (comparisons as f64 / challenger.error_share(cells[1])).round() as usize;
                Spread::around(Some(error.largest_of(intervals)), *value).clamped(-2.0, 2.0)
            }
            Err(cause) => Estimate::undefined(cause),
        };
        let by_difference = conclude(&difference, ratings.settings.compare.margin);
        let objection = match by_difference.1 {
            Verdict::Pass => objection(challenger, cells, gap.shared.len() as u64),
            Verdict::Fail | Verdict::Blocked => None,
        };
        let (outcome, verdict) = if objection.is_some() { Default::default() } else { by_difference };
        Self { ratings, cells, gap, difference, outcome, verdict, objection }
    }

    fn into_comparison(self, limit: usize) -> Comparison {
        let Self { ratings, cells, gap, difference, outcome, verdict, objection } = self;
        let (scale, margin) = (ratings.scale(cells[1]), ratings.settings.compare.margin);
        let is_comparable = scale.is_like(ratings.scale(cells[0]));
        let changed = if is_comparable { ChangedItems::of(ratings, cells, limit) } else { ChangedItems::default() };
        let counted =
            |kind| gap.shared.iter().filter(|item| is_comparable && change(scale, item) == Some(kind)).count();
        let awaits_labels = verdict == Verdict::Blocked && is_comparable && objection.is_none();
        let [a, b] = cells.map(|cell| names::with_version(ratings, cell));
        let figures = Comparison {
            dimension: ratings.name(cells[1]).dimension,
            a,
            b,
            n: gap.shared.len() as u64,
            outcome,
            verdict,
            explanation: String::new(),
            fixed: counted(ItemChange::Fixed) as u64,
            broken: counted(ItemChange::Broken) as u64,
            differing: changed.differing,
            labels_needed: awaits_labels
                .then(|| ratings.labels_to_give(labels_needed(&difference, gap.shared.len(), margin))),
            difference,
            items: changed.listed,
            items_omitted: changed.omitted,
        };
        let explanation = match objection {
            Some(objection) => {
                format!("{} looks no worse than {}, but that cannot stand. {objection}", figures.b, figures.a)
            }
            None => explanation(&figures, margin, ratings.holdout.is_some()),
        };
        Comparison { explanation, ..figures }
    }
}

/// Says so if B left many of A's labelled items unanswered, which may be the hard ones, or its kappa was not earned.
fn objection(challenger: &Challenger, [a, b]: [&Cell; 2], answered: u64) -> Option<String> {
    let (ratings, mut asked) = (challenger.ratings, answered);
    join(ratings.deciding_pairs(a), &ratings.current(b).unanswered_gold, |_, _| asked += 1);
    let required = ratings.settings.trust.min_answered;
    if !reaches(answered as f64 / asked as f64, required) {
        let (share, required) = (words::of(answered, asked, "labelled item"), words::percent(required));
        return Some(format!("It answered only {share}, and {required} is required. Fix its errors and run it again."));
    }
    let one_look = TrustRule { rule: Rule::Once, ..TrustRule::new(ratings, a) };
    let to_match = PairedItems::new(ratings, a, one_look, ratings.deciding_pairs(a)).kappa.interval();
    challenger.objection(b, to_match.map_or(1.0, |kappa| kappa.low))
}

/// The interval narrows with the root of the labels, until it clears zero or the margin.
fn labels_needed(difference: &Estimate, have: usize, margin: f64) -> u64 {
    let Some(Interval { value, low, high, .. }) = difference.interval() else { return FIRST_BATCH };
    let distance = (value + margin).max(-value).max(TOLERANCE);
    let total = have as f64 * ((high - low) / 2.0 / distance).powi(2);
    (total - have as f64).ceil().max(1.0) as u64
}

fn explanation(comparison: &Comparison, margin: f64, is_held_out: bool) -> String {
    let Comparison { a, b, n, fixed, broken, .. } = comparison;
    let more = match comparison.labels_needed {
        None => String::new(),
        Some(MOST_LABELS_NEEDED..) => " No practical number of labels would decide.".into(),
        Some(needed) => format!(" Label about {} more that both rated: quis label", words::number(needed)),
    };
    if let Estimate::Undefined(undefined) = &comparison.difference {
        return format!("{b} cannot be compared with {a}: {}.{more}", undefined.reason);
    }
    let meaning = match (comparison.outcome, comparison.verdict) {
        (ComparisonOutcome::Better, _) => format!("{b} agrees with people better than {a}"),
        (ComparisonOutcome::Worse, _) => format!("{b} agrees with people less well than {a}"),
        (ComparisonOutcome::Equivalent, _) => format!("{b} is as good as {a}, to within {} in kappa", figure(margin)),
        (_, Verdict::Pass) => format!("{b} is no worse than {a}, and may be better"),
        _ => format!("The labels cannot yet tell {b} from {a}"),
    };
    let [fixed, broken] = [*fixed, *broken].map(words::number);
    let items = count(*n, if is_held_out { "held-out item" } else { "labelled item" });
    format!("{meaning}. Of {items}, it fixed {fixed} and broke {broken}.{more}")
}
