//! The figures of one comparison, before it is given a status.

use crate::{
    ratings::{
        Cell, Level, Mark, Match, PASS, Ratings, Scale,
        sheet::{confusion, cross, join},
    },
    report::{Drift, Kind},
    stats::{
        Estimate, LeaveOut, Moments, Table, Weights,
        distribution::t_tail,
        jackknife,
        significance::{mcnemar, stuart_maxwell, wilcoxon},
    },
    words,
};

#[derive(Default)]
pub struct Evidence {
    /// Its `p_adjusted` is not adjusted yet.
    pub drift: Drift,
    pub incomparable: Option<String>,
    /// The p-value of the change in agreement with humans.
    pub human_p: Option<f64>,
    /// The reviewer against its own repeats, under either version.
    pub repeat_kappa: Estimate,
}

impl Evidence {
    pub fn gather(ratings: &Ratings, old: &Cell, new: &Cell) -> Self {
        let (name, scale, settings) = (ratings.name(new), ratings.scale(new), ratings.settings);
        let mut shared = Vec::new();
        join(&ratings.sheet(old).marks, &ratings.sheet(new).marks, |before, after| shared.push((before, after)));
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
            return Self::incomparable(drift, "their scales differ".into());
        }
        if drift.paired < settings.trust.min_human {
            let cause = format!(
                "they share {}, and {} are needed",
                words::count(drift.paired, "item"),
                settings.trust.min_human
            );
            return Self::incomparable(drift, cause);
        }

        let weights = scale.weights(settings.trust.weights);
        let (mut table, mut repeats) = (Table::new(scale.levels()), Table::new(scale.levels()));
        shared.iter().for_each(|(before, after)| cross(&mut table, before, after));
        for repeat in [old, new].iter().flat_map(|cell| &ratings.sheet(cell).repeats) {
            repeats.add(repeat.earlier.into(), repeat.later.into(), 1.0);
        }
        let label = followed_label(scale, &table);
        let value = |mark: &Mark| {
            label.map_or_else(
                || ratings.value(scale, mark.row, mark.level),
                |label| u8::from(mark.level == label).into(),
            )
        };
        let mean = |marks: &[Mark]| marks.iter().map(|mark| mark.weight() * value(mark)).sum::<f64>();
        let changes: Vec<_> = shared.iter().map(|(before, after)| mean(after) - mean(before)).collect();
        let shift = changes.iter().copied().collect::<Moments>().mean_interval().clamped(-scale.span(), scale.span());
        let p = match scale.kind {
            Kind::Scores => wilcoxon(changes),
            Kind::PassFail => mcnemar(table.counts()[[0, 1]], table.counts()[[1, 0]]),
            Kind::Labels => stuart_maxwell(&table.select(&table.used_levels())),
        };
        let (human_kappa_change, human_p) =
            human_kappa_change(&ratings.sheet(old).matches, &ratings.sheet(new).matches, scale, weights);
        let drift = Drift {
            shift,
            shift_label: label.map(|label| scale.name(label).to_string()),
            p_adjusted: Some(p),
            kappa: scale.trimmed(&table).kappa_bounds(weights, 0.05),
            human_kappa_change,
            ..drift
        };
        Self { drift, incomparable: None, human_p, repeat_kappa: scale.trimmed(&repeats).kappa_bounds(weights, 0.05) }
    }

    fn incomparable(drift: Drift, cause: String) -> Self {
        let none = Estimate::undefined(&cause);
        let drift = Drift { shift: none.clone(), kappa: none.clone(), human_kappa_change: none, ..drift };
        Self { drift, incomparable: Some(cause), ..Self::default() }
    }
}

/// Pass, or else the label whose share moved most. `None` on scores.
fn followed_label(scale: &Scale, table: &Table) -> Option<Level> {
    let moved = (table.column_totals() - table.row_totals()).mapv(f64::abs);
    let most = (0..moved.len()).reduce(|most, next| if moved[next] > moved[most] + 1e-9 { next } else { most });
    match scale.kind {
        Kind::Scores => None,
        Kind::PassFail => Some(PASS),
        Kind::Labels => scale
            .names
            .iter()
            .position(|name| crate::settings::fold_label(name) == "pass")
            .or(most)
            .map(|level| level as Level),
    }
}

/// New minus old kappa with the humans on the items that have gold under both, and its p-value.
fn human_kappa_change(old: &[Match], new: &[Match], scale: &Scale, weights: Weights) -> (Estimate, Option<f64>) {
    let mut shared = Vec::new();
    join(old, new, |before, after| shared.push([before, after]));
    let tables = [0, 1].map(|side| confusion(scale.levels(), shared.iter().flat_map(|item| item[side])));
    let [Some(before), Some(after)] = tables.each_ref().map(|table| table.kappa(weights)) else {
        return (Estimate::undefined("too little gold serves both versions"), None);
    };
    let without = tables.each_ref().map(|table| LeaveOut::new(table, weights));
    let change_without = |item: &[&[Match]; 2]| {
        let kappa = |side: usize| {
            without[side].kappa(item[side].iter().map(|pair| (pair.truth.into(), pair.said.into(), pair.weight())))
        };
        kappa(1).unwrap_or(0.0) - kappa(0).unwrap_or(0.0)
    };
    let left_out: Moments = shared.iter().map(change_without).collect();
    let freedom = left_out.count() - 1.0;
    let error =
        left_out.population_variance().map(|variance| (freedom * variance).sqrt()).filter(|&error| error > 1e-12);
    let p = match error {
        Some(error) => 2.0 * t_tail((after - before).abs() / error, freedom),
        // Every item tells the same story, so only their number can vouch for it.
        None if (after - before).abs() > 1e-9 => mcnemar(left_out.count(), 0.0),
        None => 1.0,
    };
    (jackknife(after - before, &left_out).clamped(-2.0, 2.0), Some(p))
}
