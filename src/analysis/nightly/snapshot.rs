//! Tonight's run, in the form in which it is remembered.

use std::collections::BTreeSet;

use xxhash_rust::xxh3::xxh3_128;

use crate::{
    analysis::inputs,
    error::{Error, Result},
    evidence::fingerprints,
    ingest::Id,
    ratings::{Cell, Panel, Ratings},
    report::{Kind, Trust, Verdict},
    settings::Settings,
    state::{CellFigures, CellState, RubricState, Run, Snapshot, settings_digest},
};

/// Tonight's run, as the state would keep it.
pub type RunRecord = (Run, Snapshot);

/// `silent` is in the order of the cells, or empty. The verdict and the findings are not known yet.
pub fn take(ratings: &Ratings, trust: &[Trust], silent: &[bool]) -> Result<RunRecord> {
    let as_of =
        ratings.settings.present().ok_or_else(|| Error::settings("a history needs the present", "Set as_of."))?;
    let settings = with_places_of(&ratings.settings, &Settings::default());
    let written = settings.to_toml()?;
    let digests: Vec<_> = ratings.account.inputs.iter().map(|input| (input.role, &input.digest)).collect();
    let id = format!("{:032x}", xxh3_128(serde_json::json!([digests, written, as_of]).to_string().as_bytes()));

    let cell = |(cell, trust)| cell_state(ratings, cell, trust, silent);
    let cells: Vec<_> = ratings.cells.all.iter().zip(trust).filter(|(cell, _)| cell.is_logged).map(cell).collect();
    let figures = |CellState { name, verdict, n, kappa, .. }: &CellState| {
        // Round to four decimals: that is enough for the plots, and keeps the history file small.
        let kappa = kappa.map(|kappa| kappa.map(|figure| (figure * 1e4).round() / 1e4));
        CellFigures(name.reviewer.clone(), name.dimension.clone(), name.rubric_version.clone(), *verdict, *n, kappa)
    };
    let run = Run {
        id: id.clone(),
        as_of,
        verdict: Verdict::Blocked,
        settings: settings_digest(&settings),
        human_rows: inputs::gold(ratings).human,
        findings: Vec::new(),
        cells: cells.iter().filter(|cell| cell.gated).map(figures).collect(),
    };
    let logged =
        ratings.cells.panels.iter().filter(|panel| ratings.cells.of_panel(panel).iter().any(|cell| cell.is_logged));
    let rubrics = logged.map(|panel| rubric_state(ratings, panel)).collect();
    let gold = fingerprints::of_gold(&ratings.rows);
    Ok((run, Snapshot { id, as_of, verdict: Verdict::Blocked, settings, cells, rubrics, gold, ratings: Vec::new() }))
}

/// Where the files lie, and what time it is, are no part of what was agreed.
pub fn with_places_of(settings: &Settings, other: &Settings) -> Settings {
    let Settings { evals, gold, ratings, items, out, state, as_of, .. } = other.clone();
    Settings { evals, gold, ratings, items, out, state, as_of, ..settings.clone() }
}

fn cell_state(ratings: &Ratings, cell: &Cell, trust: &Trust, silent: &[bool]) -> CellState {
    let logged = ratings.kinds(cell).filter(|kind| !kind.remembered && kind.has_value());
    let models: BTreeSet<_> =
        logged.clone().filter_map(|kind| Some(&ratings.rows.vocabulary.models[kind.model?])).collect();
    CellState {
        name: trust.cell.clone(),
        current: cell.current,
        gated: cell.gated,
        active: logged.count() > 0
            && !ratings.cell_ratings(cell).ratings.is_empty()
            && silent.get(cell.id.index()) != Some(&true),
        verdict: trust.verdict,
        n: trust.n,
        kappa: trust.kappa.interval().map(|kappa| [kappa.value, kappa.low, kappa.high]),
        weights: trust.weights,
        models: models.into_iter().map(ToString::to_string).collect(),
    }
}

fn rubric_state(ratings: &Ratings, panel: &Panel) -> RubricState {
    let (names, scale) = (&ratings.rows.vocabulary, &ratings.scales[panel.scale]);
    RubricState {
        dimension: names.dimensions[panel.dimension].to_string(),
        rubric_version: names.versions[panel.version].to_string(),
        kind: scale.kind,
        range: (scale.kind == Kind::Scores).then_some([scale.range.low, scale.range.high, scale.range.step]),
    }
}
