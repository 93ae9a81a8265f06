//! The figures of one comparison, before it is given a status.

use std::iter::once;

use crate::{
    evidence::{Evidence, groups},
    ratings::{
        Cell, CellId, Level, PASS, Ratings, Repeat, ReviewerRating, Scale,
        cell_ratings::{cross, join},
    },
    report::{Drift, Kind},
    stats::{
        Estimate, Moments, StandardError, Table, Weights,
        significance::{mcnemar, stuart_maxwell, wilcoxon},
    },
    words,
};

pub struct VersionComparison {
    /// The old version's cell and the new one's.
    pub cells: [CellId; 2],
    /// Its `p_adjusted` is not adjusted yet.
    pub drift: Drift,
    pub incomparable: Option<String>,
    /// The p-value of the change in agreement with humans.
    pub human_p: Option<f64>,
    /// The reviewer against its own repeats, under either version.
    pub repeat_kappa: Estimate,
}

impl VersionComparison {
    pub fn gather(ratings: &Evidence, old: &Cell, new: &Cell) -> Self {
        let (name, scale, settings) = (ratings.name(new), ratings.scale(new), &ratings.settings);
        let (cells, mut shared) = ([old.id, new.id], Vec::new());
        join(&ratings.cell_ratings(old).ratings, &ratings.cell_ratings(new).ratings, |before, after| {
            shared.push((before, after))
        });
        let drift = Drift {
            reviewer: name.reviewer,
            dimension: name.dimension,
            from: ratings.rows.vocabulary.versions[old.version].to_string(),
            to: name.rubric_version,
            paired: shared.len() as u64,
            margin: settings.drift.margin * if scale.kind == Kind::Scores { scale.range.width() } else { 1.0 },
            ..Drift::default()
        };
        if !scale.is_like(ratings.scale(old)) {
            return Self::incomparable(cells, drift, "their scales differ".into());
        }
        if drift.paired < settings.trust.min_human {
            let cause = format!(
                "they share {}, and {} are needed",
                words::count(drift.paired, "item"),
                settings.trust.min_human
            );
            return Self::incomparable(cells, drift, cause);
        }

        let weights = scale.weights(settings.trust.weights);
        let mut table = Table::new(scale.levels());
        shared.iter().for_each(|(before, after)| cross(&mut table, before, after));
        let groups = groups::of(ratings, shared.iter().map(|(_, new)| new[0].item));
        let kappa_effect = groups::effect_between(ratings, [old, new], &table);
        let (label, candidates) = followed_label(scale, &table);
        let value = |rating: &ReviewerRating| {
            label.map_or_else(|| ratings.value_of(scale, rating), |label| u8::from(rating.level == label).into())
        };
        let mean = |reviewer_ratings: &[ReviewerRating]| {
            reviewer_ratings.iter().map(|rating| rating.weight() * value(rating)).sum::<f64>()
        };
        let changes: Vec<_> = shared.iter().map(|(before, after)| mean(after) - mean(before)).collect();
        let step = if label.is_some() { 1.0 } else { scale.span() / (scale.levels() - 1).max(1) as f64 };
        let (moments, effect) =
            (changes.iter().copied().collect::<Moments>(), groups.effect_on_mean(changes.iter().copied(), step));
        let error = StandardError::of_mean(&moments, step).map(|error| error.grouped(effect).largest_of(candidates));
        let most = if label.is_some() { 1.0 } else { scale.span() };
        let shift = StandardError::around(error, moments.mean().unwrap_or(0.0)).clamped(-most, most);
        let p = match scale.kind {
            Kind::Scores => wilcoxon(changes, effect),
            Kind::PassFail => mcnemar(table.counts()[[0, 1]] / effect, table.counts()[[1, 0]] / effect),
            Kind::Labels => stuart_maxwell(&table.select(&table.used_levels()).scaled(1.0 / effect.max(kappa_effect))),
        };
        let human_p = ratings.deciding(new).difference(&ratings.deciding(old)).ok().map(|it| it.p_value(1));
        let drift = Drift {
            shift,
            shift_label: label.map(|label| scale.name(label).to_string()),
            p_adjusted: Some(p),
            kappa: scale.trimmed(&table).scaled(1.0 / kappa_effect).kappa_bounds(weights, 0.05),
            ..drift
        };
        Self { cells, drift, incomparable: None, human_p, repeat_kappa: repeat_kappa(ratings, [old, new], weights) }
    }

    fn incomparable(cells: [CellId; 2], drift: Drift, cause: String) -> Self {
        let none = Estimate::undefined(&cause);
        let drift = Drift { shift: none.clone(), kappa: none, ..drift };
        Self { cells, drift, incomparable: Some(cause), human_p: None, repeat_kappa: Estimate::default() }
    }
}

/// The label whose share is tracked between versions: `pass` if there is one, else the one that moved most. Also how
/// many labels it was picked from. On a scale of scores there is none.
fn followed_label(scale: &Scale, table: &Table) -> (Option<Level>, usize) {
    let pass = scale.names.iter().position(|name| crate::settings::fold_label(name) == "pass");
    match (scale.kind, pass) {
        (Kind::Scores, _) => (None, 1),
        (Kind::PassFail, _) => (Some(PASS), 1),
        (Kind::Labels, Some(pass)) => (Some(pass as Level), 1),
        (Kind::Labels, None) => {
            let (moved, used) =
                ((table.column_totals() - table.row_totals()).mapv(f64::abs), table.used_levels().len());
            let most = (0..moved.len()).reduce(|most, next| if moved[next] > moved[most] + 1e-9 { next } else { most });
            // Of two labels, each moves as much as the other.
            (most.map(|level| level as Level), if used > 2 { used } else { 1 })
        }
    }
}

/// A cell's rating of each item against its rating before, under both versions.
fn repeat_kappa(ratings: &Ratings, cells: [&Cell; 2], weights: Weights) -> Estimate {
    let scale = ratings.scale(cells[1]);
    let (mut table, mut repeated) = (Table::new(scale.levels()), Vec::new());
    for cell_ratings in cells.map(|cell| ratings.cell_ratings(cell)) {
        join(&cell_ratings.repeats, &cell_ratings.ratings, |repeat, reviewer_ratings| {
            repeated.push((repeat[0], reviewer_ratings[0].row))
        });
    }
    let part = |(repeat, _): &(Repeat, _)| (usize::from(repeat.earlier), usize::from(repeat.later), 1.0);
    repeated.iter().map(part).for_each(|(earlier, later, weight)| table.add(earlier, later, weight));
    let groups = groups::of(ratings, repeated.iter().map(|(repeat, _)| repeat.item));
    let effect = groups.effect_on_kappa(&table, weights, repeated.iter().map(|entry| once(part(entry))));
    scale.trimmed(&table).scaled(1.0 / effect).kappa_bounds(weights, 0.05)
}
