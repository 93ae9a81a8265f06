//! What the comparisons of reviewers and of versions say about the rubric.

use std::collections::BTreeSet;

use crate::{
    analysis::Problem,
    ratings::Ratings,
    report::{Agreement, CellName, Code, Drift, DriftStatus, Pair, Trust, Verdict},
    stats::reaches,
    words::figure,
};

/// `agreement` has one entry for each panel.
pub fn rubric_unclear(ratings: &Ratings, trust: &[Trust], agreement: &[Agreement]) -> Problem {
    let (settings, cells) = (&ratings.settings.trust, &ratings.cells);
    let in_use =
        agreement.iter().zip(&cells.panels).filter(|(_, it)| cells.of_panel(it).iter().any(|cell| cell.current));
    let pairs = in_use.flat_map(|(panel, _)| panel.pairs.iter().map(move |pair| (panel, pair)));
    let pairs = pairs.filter(|(_, pair)| pair.n >= settings.min_human);
    let kappas = pairs.filter_map(|(panel, pair)| Some((pair.kappa.value()?, panel, pair)));
    let is_low = |agreement: f64| !reaches(agreement, settings.min_kappa);
    let failing = trust.iter().filter(|trust| trust.verdict == Verdict::Fail).map(|trust| &trust.cell);
    let failing: BTreeSet<_> = failing.map(|cell| [&cell.reviewer, &cell.dimension, &cell.rubric_version]).collect();
    // A reviewer that is known to be poor explains the disagreement, unless people cannot agree either.
    let points_to_rubric = |panel: &Agreement, pair: &Pair| {
        let fails = |reviewer| failing.contains(&[reviewer, &panel.dimension, &panel.rubric_version]);
        panel.human_alpha.value().is_some_and(is_low) || !(fails(&pair.a) || fails(&pair.b))
    };
    let low = kappas.clone().filter(|(kappa, panel, pair)| is_low(*kappa) && points_to_rubric(panel, pair));
    let lowest = low.clone().min_by(|a, b| a.0.total_cmp(&b.0)).map(|(kappa, panel, pair)| {
        let (dimension, rubric_version) = (panel.dimension.clone(), panel.rubric_version.clone());
        let both = CellName { reviewer: format!("{} and {}", pair.a, pair.b), dimension, rubric_version };
        format!("{}, for {both}", figure(kappa))
    });
    let problem = Problem::counted(Code::RubricUnclear, low.count() as u64, kappas.count() as u64).naming(lowest);
    Problem { detail: settings.min_kappa.to_string(), ..problem }
}

/// Ratings that moved, that changed places, or that cannot be compared. That is minor if each move was toward people, or
/// has been followed by another.
pub fn of_versions(comparisons: &[Drift]) -> [Problem; 3] {
    let followed: BTreeSet<_> = comparisons.iter().map(|it| [&it.reviewer, &it.dimension, &it.from]).collect();
    let is_harmless = |it: &&Drift| it.is_toward_people() || followed.contains(&[&it.reviewer, &it.dimension, &it.to]);
    let name = |it: &Drift, rubric_version| CellName {
        reviewer: it.reviewer.clone(),
        dimension: it.dimension.clone(),
        rubric_version,
    };
    let with_status = |status, code| {
        let cases: Vec<_> = comparisons.iter().filter(|it| it.status == status).collect();
        let names = cases.iter().map(|it| name(it, format!("{} → {}", it.from, it.to)));
        Problem {
            detail: if let [only] = cases[..] { only.explanation.clone() } else { String::new() },
            cells: cases.iter().map(|it| name(it, it.to.clone())).collect(),
            ..Problem::listed(code, names, comparisons.len()).minor_if(cases.iter().all(is_harmless))
        }
    };
    [
        with_status(DriftStatus::Drifted, Code::RubricDrift),
        with_status(DriftStatus::Unstable, Code::RatingsUnstable),
        with_status(DriftStatus::Incomparable, Code::VersionsIncomparable),
    ]
}
