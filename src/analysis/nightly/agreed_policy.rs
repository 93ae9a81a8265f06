//! Tonight's rows under the baseline's settings. This catches a loosening that no list of settings foresaw.

use std::collections::{BTreeMap, BTreeSet};

use super::snapshot::with_places_of;
use crate::{
    analysis::Problem,
    ratings::Ratings,
    report::{Code, Reason, Requirement, Trust, Verdict},
    settings::{Config, DimensionSettings, Settings, fold},
    state::Snapshot,
    words::{list, of},
};

/// The baseline's settings, ready for tonight's rows. `None` if they would decide nothing differently.
///
/// Tonight's settings stay wherever a change is routine, or where the rows would have to be read again. The list of
/// looser settings watches those.
pub fn agreed_config(ratings: &Ratings, baseline: &Snapshot) -> Option<Config> {
    let (agreed, tonight) = (&baseline.settings, ratings.settings.to_settings());
    let names = ratings.cells.all.iter().map(|cell| ratings.name(cell));
    let mut bars =
        names.flat_map(|it| [agreed, &tonight].map(|of| Requirement::of(of, &it.dimension, &it.rubric_version)));
    let has_rates = bars.any(|bar| bar.has_rates());
    let with_tonights_inputs = |settings: &Settings, dimensions| {
        let Settings { fields, by, rubric, trust, .. } = tonight.clone();
        let mut settings = Settings { fields, by, rubric, dimensions, ..with_places_of(settings, &tonight) };
        (settings.trust.required, settings.trust.retired) = (trust.required, trust.retired);
        // Without a bar on rates it changes nothing whether `min_kappa` was given, and every older baseline has it.
        settings.trust.gives_min_kappa &= has_rates;
        settings
    };
    let known: BTreeSet<_> =
        baseline.rubrics.iter().map(|rubric| (fold(&rubric.dimension), fold(&rubric.rubric_version))).collect();
    // A dimension or a version that is new since the baseline has no agreed scale, and keeps tonight's.
    let is_known = |dimension: &str, version: &str| known.contains(&(fold(dimension), fold(version)));
    let scales = dimensions(ratings, |dimension, version| if is_known(dimension, version) { agreed } else { &tonight });
    let settings = with_tonights_inputs(agreed, scales);
    (settings != with_tonights_inputs(&tonight, dimensions(ratings, |_, _| &tonight)))
        .then(|| settings.validate().ok())?
}

/// A table for each dimension and version in the rows, with what holds for it in the settings that `source` picks.
fn dimensions<'a>(
    ratings: &Ratings,
    source: impl Fn(&str, &str) -> &'a Settings,
) -> BTreeMap<String, DimensionSettings> {
    let (names, mut tables) = (&ratings.rows.vocabulary, BTreeMap::<String, DimensionSettings>::new());
    for panel in &ratings.cells.panels {
        let (dimension, version) = (&names.dimensions[panel.dimension], &names.versions[panel.version]);
        let declared = source(dimension, version).dimension(dimension, Some(version));
        tables.entry(dimension.to_string()).or_default().versions.insert(version.to_string(), declared);
    }
    tables
}

/// Whether a gated cell's figures pass, even if a challenge withholds the PASS.
pub fn figures_pass(trust: &Trust) -> bool {
    let is_withheld = matches!(trust.reasons.first(), Some(Reason::Withheld(_)));
    trust.gated && (trust.verdict == Verdict::Pass || is_withheld)
}

/// The problem, if the run or a gated cell passes under tonight's settings and not under the baseline's.
///
/// A move from FAIL to BLOCKED for want of evidence does not count, since a stricter rule causes that too.
pub fn passes_only_tonight(tonight: (Verdict, &[Trust]), agreed: (Verdict, &[Trust])) -> Option<Problem> {
    let as_agreed: BTreeMap<_, _> = agreed.1.iter().map(|trust| (&trust.cell, trust)).collect();
    let passing: Vec<_> = tonight.1.iter().filter(|trust| figures_pass(trust)).collect();
    let worse = |trust: &&Trust| {
        let before = as_agreed.get(&trust.cell)?;
        let is_better =
            if trust.verdict == Verdict::Pass { before.verdict != Verdict::Pass } else { !figures_pass(before) };
        is_better.then(|| format!("{} would be {}", trust.cell, before.verdict))
    };
    let cells: Vec<_> = passing.iter().filter_map(worse).collect();
    let what = if !cells.is_empty() {
        format!("{} would not pass: {}", of(cells.len() as u64, passing.len() as u64, "passing check"), list(cells))
    } else if tonight.0 == Verdict::Pass && agreed.0 != Verdict::Pass {
        format!("the run would be {}", agreed.0)
    } else {
        return None;
    };
    Some(Problem::described(Code::PolicyLoosened, format!("Under the baseline's settings, {what}.")))
}
