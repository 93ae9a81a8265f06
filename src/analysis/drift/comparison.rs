//! The figures of one comparison, before it is given a status.

use crate::{
    evidence::{CrossTable, Evidence},
    ratings::{Cell, CellId, Level, PASS, ReviewerRating, Scale, cell_ratings::join},
    report::{Drift, Kind},
    stats::{
        Estimate, StandardError, Table,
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
        let (cells, rated) = ([old.id, new.id], [old, new].map(|cell| &ratings.cell_ratings(cell).ratings[..]));
        let shared = join(rated[0], rated[1]);
        let drift = Drift {
            reviewer: name.reviewer,
            dimension: name.dimension,
            from: ratings.rows.vocabulary.versions[old.version].to_string(),
            to: name.rubric_version,
            paired: shared.clone().count() as u64,
            margin: settings.drift.margin * if scale.kind == Kind::Scores { scale.range.width() } else { 1.0 },
            ..Drift::default()
        };
        if !scale.is_like(ratings.scale(old)) {
            return Self::incomparable(cells, drift, "their scales differ".into());
        }
        if drift.paired < settings.trust.min_human {
            let (shared, needed) = (words::count(drift.paired, "item"), settings.trust.min_human);
            return Self::incomparable(cells, drift, format!("they share {shared}, and {needed} are needed"));
        }

        let (crossed, groups) = (
            CrossTable::of_cells(ratings, scale, rated),
            ratings.groups.among(shared.clone().map(|(_, new)| new[0].item)),
        );
        let (label, candidates) = followed_label(scale, &crossed.table);
        let value = |rating: &ReviewerRating| {
            label.map_or_else(|| ratings.value_of(scale, rating), |label| u8::from(rating.level == label).into())
        };
        let mean = |item: &[ReviewerRating]| item.iter().map(|rating| rating.weight() * value(rating)).sum::<f64>();
        let changes: Vec<_> = shared.map(|(before, after)| mean(after) - mean(before)).collect();
        let step = if label.is_some() { 1.0 } else { scale.span() / (scale.levels() - 1).max(1) as f64 };
        let error = StandardError::of_mean(&changes, step, &groups).map(|error| error.largest_of(candidates));
        let most = if label.is_some() { 1.0 } else { scale.span() };
        let shift =
            StandardError::around(error, changes.iter().sum::<f64>() / changes.len() as f64).clamped(-most, most);
        let (table, effect) = (&crossed.table, groups.effect_on_mean(changes.iter().copied(), step));
        let p = match scale.kind {
            Kind::Scores => wilcoxon(changes, effect),
            Kind::PassFail => mcnemar(table.counts()[[0, 1]] / effect, table.counts()[[1, 0]] / effect),
            Kind::Labels => {
                stuart_maxwell(&table.without_unused_levels().scaled(1.0 / effect.max(crossed.design_effect)))
            }
        };
        let human_p = ratings.deciding(new).difference(&ratings.deciding(old)).ok().map(|it| it.p_value(1));
        let shift_label = label.map(|label| scale.name(label).to_string());
        let drift = Drift { shift, shift_label, p_adjusted: Some(p), kappa: crossed.kappa(0.05), ..drift };
        let repeats = [old, new].into_iter().flat_map(|cell| &ratings.cell_ratings(cell).repeats);
        let repeat_kappa =
            CrossTable::of_levels(ratings, scale, repeats.map(|it| (it.item, [it.earlier, it.later]))).kappa(0.05);
        Self { cells, drift, incomparable: None, human_p, repeat_kappa }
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
