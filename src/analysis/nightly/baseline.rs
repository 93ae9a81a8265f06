//! The reviewers and the labels of the baseline have to be there still, and the reviewers as good as they were.

use std::collections::{BTreeMap, BTreeSet};

use itertools::Itertools;

use crate::{
    analysis::Problem,
    evidence::fingerprints::item_hash,
    ingest::Rows,
    report::{Code, Requirement},
    settings::{Settings, fold},
    state::{CellState, Fingerprint, Snapshot, State},
    stats::reaches,
    words::{count, figure},
};

/// The fall in kappa that matters.
const FALL: f64 = 0.05;

pub fn is_retired(settings: &Settings, reviewer: &str) -> bool {
    settings.trust.retired.iter().any(|name| fold(name) == fold(reviewer))
}

pub fn is_gated(settings: &Settings, dimension: &str, version: &str) -> bool {
    settings.dimension(dimension, Some(version)).gate != Some(false)
}

pub fn baseline_missing(settings: &Settings, state: Option<&State>) -> Option<Problem> {
    let message = match state {
        Some(State { lost_baseline: Some(lost), .. }) => format!(
            "The last report in {} was held to the baseline that {} accepted at {}, and the state folder has no baseline.",
            settings.out.display(),
            lost.by,
            lost.at
        ),
        _ if !settings.require_baseline => return None,
        Some(State { baseline: Some(_), .. }) => return None,
        Some(state) => format!(
            "`require_baseline` is set, and the state folder has {} on record and no baseline.",
            count(state.runs.len() as u64, "run")
        ),
        None => "`require_baseline` is set, and no state folder was named. Pass --state DIR.".into(),
    };
    Some(Problem::described(Code::BaselineMissing, message))
}

/// A gate that was turned off is `policy_loosened`, whether or not its dimension is still rated.
pub fn reviewer_vanished(base: &Snapshot, now: &Snapshot) -> Problem {
    let rating: BTreeSet<_> = now.cells.iter().filter(|cell| cell.active).map(CellState::reviewer_dimension).collect();
    let (reviewers, dimensions): (BTreeSet<_>, BTreeSet<_>) = rating.iter().map(|it| (&it.0, &it.1)).unzip();
    let (current, reverted) = (now.current_versions(), now.revived_since(base));
    let reverted: BTreeMap<_, _> = reverted.into_iter().map(|cell| (cell.reviewer_dimension(), cell)).collect();
    let is_expected =
        |cell: &&CellState| cell.current && cell.active && !is_retired(&base.settings, &cell.name.reviewer);
    let expected = base.cells.iter().filter(is_expected).collect_vec();
    let case = |cell: &&CellState| {
        let (name, reviewer_dimension) = (&cell.name, cell.reviewer_dimension());
        let retired = is_retired(&now.settings, &name.reviewer);
        let gated = cell.gated && is_gated(&now.settings, &name.dimension, &name.rubric_version);
        let how = if current.contains_key(&reviewer_dimension) { "has stopped giving ratings" } else { "is gone" };
        if !retired && !reviewers.contains(&reviewer_dimension.0) {
            Some(format!("the reviewer {} {how}", name.reviewer))
        } else if gated && !dimensions.contains(&reviewer_dimension.1) {
            Some(format!("no reviewer rates {}", name.dimension))
        } else if retired || !gated {
            None
        } else if !rating.contains(&reviewer_dimension) {
            Some(format!("{} no longer rates {}", name.reviewer, name.dimension))
        } else {
            let older =
                reverted.get(&reviewer_dimension).filter(|_| !now.cells.iter().any(|it| it.name.is_same(name)))?;
            Some(format!("{name} is gone, which leaves the older {}", older.name.rubric_version))
        }
    };
    let cases = expected.iter().filter_map(case).sorted().collect_vec();
    Problem::counted(Code::ReviewerVanished, cases.len() as u64, expected.len() as u64).naming(cases.iter().dedup())
}

/// A cell is compared with its own version at the baseline, or else with the version that was then current.
pub fn baseline_regression(base: &Snapshot, now: &Snapshot) -> Problem {
    let before = base.current_versions();
    let with_old = |cell: &CellState| {
        let olds = before.get(&cell.reviewer_dimension())?;
        let old = olds.iter().find(|old| old.has_version_of(cell)).or(olds.last())?;
        (old.weights == cell.weights).then_some((old.kappa?, cell.kappa?))
    };
    // Kappa sinks as the work improves, which is no regression for a reviewer that is held to its two rates.
    let is_held_to_kappa = |CellState { name, .. }: &&CellState| {
        Requirement::of(&now.settings, &name.dimension, &name.rubric_version).min_kappa.is_some()
    };
    let gated = now.cells.iter().filter(|cell| cell.gated).filter(is_held_to_kappa);
    let compared = gated.filter_map(|cell| Some((cell, with_old(cell)?)));
    let cases = compared.clone().filter_map(|(cell, ([was, was_low, _], [is, _, is_high]))| {
        // The lower bound of the difference, from the bounds of its two terms (Zou and Donner's method).
        let has_fallen = was - is > f64::hypot(was - was_low, is_high - is) && reaches(was - is, FALL);
        let fall = format!("from {} to {} on {}", figure(was), figure(is), count(cell.n, "item"));
        has_fallen.then(|| (cell.name.clone(), fall))
    });
    Problem::in_cells(Code::BaselineRegression, cases, compared.count())
}

/// Human labels that were edited or removed since the baseline. New ones are allowed.
pub fn gold_changed(base: &Snapshot, now: &Snapshot, rows: &Rows) -> Problem {
    // Both lists are sorted, so one merging pass finds the baseline's rows that are gone.
    let mut present = now.gold.iter().peekable();
    let is_lost = |row: &&Fingerprint| {
        while present.next_if(|other| other < row).is_some() {}
        present.next_if_eq(row).is_none()
    };
    // The top 32 bits of a fingerprint are the hash of its item, as `item_hash` gives it.
    let lost: Vec<_> = base.gold.iter().filter(is_lost).map(|row| row >> 32).collect();
    let items: BTreeSet<_> = lost.iter().collect();
    let touched =
        rows.all_items().take_while(|_| !lost.is_empty()).filter(|&item| items.contains(&item_hash(rows, item)));
    let mut names: Vec<_> = touched.map(|item| rows.items.name(item)).collect();
    names.extend(names.is_empty().then_some("items that no row now has"));
    Problem::counted(Code::GoldChanged, lost.len() as u64, base.gold.len() as u64).naming(names)
}
