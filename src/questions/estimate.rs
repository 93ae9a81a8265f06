//! How good is the work, as people would have rated it?

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Answer, MOST_CHOICES};
use crate::{
    analysis::decisions::{
        estimate::{SlicedCell, Terms, has_mean},
        names,
    },
    analysis::trust::EVENLY_SPLIT,
    assessment::Assessment,
    ingest::Id,
    ratings::Cell,
    report::{ComparisonOutcome, Estimates, SliceDifference, SliceEstimate, Verdict},
    settings::parse_present,
    stats::{Estimate, reaches},
    words,
};

/// What to estimate. The slices are those of the `by` setting.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct EstimateRequest {
    /// The one reviewer whose ratings are corrected, as `REVIEWER` or `REVIEWER@VERSION`. By default, each in use.
    pub reviewer: Option<String>,
    /// The dimensions. Empty means all that have no `gate = false`.
    pub dimensions: Vec<String>,
    /// Two slices to compare, A and B.
    pub versus: Option<[String; 2]>,
    /// The pass rate or mean score that every slice has to reach.
    pub at_least: Option<f64>,
    /// Take a trusted reviewer to err on every slice as it does on all its labelled items. A slice then needs no labels
    /// of its own, and has no estimate if those that it has contradict this.
    pub assume_stable: bool,
    /// Only the items that were rated from this time on, in ISO 8601.
    pub since: Option<String>,
}

impl Assessment {
    /// The pass rate or mean score that people would have given all the judged items of each slice.
    ///
    /// With `versus` it is PASS if B is shown to be no worse than A, and FAIL if it is worse. With `at_least` it is PASS
    /// if every lower bound reaches that, and FAIL if an upper bound is under it. With neither it is PASS if every slice
    /// has an estimate.
    pub fn estimate(&self, request: &EstimateRequest) -> Answer<Estimates> {
        match self.estimates(request) {
            Ok(section) => {
                let (verdict, reason) = conclude(&section, request);
                let evidence = &self.analysis.evidence;
                let is_even = |cell: &Cell| cell.is_live() && evidence.design(cell).is_evenly_split;
                let question = if evidence.cells.all.iter().any(is_even) { EVENLY_SPLIT } else { "" };
                self.answer(verdict, words::sentences([question, &reason]), section).or_waiting()
            }
            Err(reason) => self.answer(Verdict::Blocked, reason, Estimates::default()),
        }
    }

    fn estimates(&self, request: &EstimateRequest) -> Result<Estimates, String> {
        let ratings = &*self.evidence;
        let dimensions = names::dimensions_named(ratings, &request.dimensions)?;
        let mut cells: Vec<&Cell> = match &request.reviewer {
            Some(name) => names::cells_named(ratings, name)?,
            None => ratings.cells.live().collect(),
        };
        cells.retain(|cell| dimensions.contains(&cell.dimension) && has_mean(ratings, cell));
        let since = request.since.as_deref().map(|since| {
            let time = parse_present(since)
                .map_err(|_| format!("{since:?} is no time. Give one in ISO 8601, such as 2026-03-01."));
            time.map(|time| time.as_microsecond())
        });
        let terms = Terms { assume_stable: request.assume_stable, since: since.transpose()? };
        let sliced: Vec<_> = cells
            .par_iter()
            .flat_map_iter(|cell| {
                SlicedCell::by_each_field(ratings, cell, &self.analysis.trust[cell.id.index()], terms)
            })
            .collect();
        let estimates: Vec<_> = sliced.iter().flat_map(SlicedCell::estimates).collect();
        if estimates.is_empty() {
            let period =
                request.since.as_ref().map_or(String::new(), |since| format!(" that are dated {since} or later"));
            return Err(format!(
                "There is nothing to estimate: no reviewer in use has given pass/fail ratings or scores{period}."
            ));
        }
        let values =
            || estimates.iter().flat_map(|it| &it.slice).filter_map(|(field, value)| Some((field, value.as_ref()?)));
        if let Some(field) = ratings.settings.by.iter().find(|&field| values().all(|(own, _)| own != field)) {
            return Err(format!(
                "No judged item has the field {field}. Log it with the reviews, or supply it with --items."
            ));
        }
        let Some([a, b]) = &request.versus else { return Ok(Estimates { estimates, differences: Vec::new() }) };
        let differences: Vec<_> = sliced.par_iter().filter_map(|sliced| sliced.difference([a, b])).collect();
        if differences.is_empty() {
            let choices = words::list_of(MOST_CHOICES, values().map(|(_, value)| value).collect::<BTreeSet<_>>());
            return Err(format!(
                "No slice is called {a} or {b}. Name their field with --by. The slices are: {choices}."
            ));
        }
        Ok(Estimates { estimates, differences })
    }
}

/// The worst of what was asked, and the reason of each part that is as bad.
fn conclude(section: &Estimates, request: &EstimateRequest) -> (Verdict, String) {
    let mut parts = Vec::new();
    if request.versus.is_some() {
        parts.push(of_differences(&section.differences));
    }
    if request.versus.is_none() || request.at_least.is_some() {
        parts.push(of_estimates(&section.estimates, request.at_least));
    }
    let verdict = Verdict::of_all(parts.iter().map(|(verdict, _)| *verdict));
    let reasons: Vec<_> = parts.into_iter().filter(|part| part.0 == verdict).map(|(_, reason)| reason).collect();
    let is_assumed = section.estimates.iter().any(|it| it.assumes_stable && it.estimate.value().is_some());
    let assumption = if is_assumed { "This assumes that the reviewer errs alike on every slice. " } else { "" };
    (verdict, format!("{assumption}{}", reasons.join(" ")))
}

fn of_differences(differences: &[SliceDifference]) -> (Verdict, String) {
    let verdict = Verdict::of_all(differences.iter().map(|it| it.verdict));
    let deciding: Vec<_> = differences.iter().filter(|it| it.verdict == verdict).collect();
    let (SliceDifference { a, b, difference, .. }, cells) =
        (deciding[0], words::list(deciding.iter().map(|it| &it.cell)));
    let reason = match (verdict, difference) {
        (Verdict::Pass, _) => format!("People would rate {b} no worse than {a}, going by: {cells}."),
        (Verdict::Fail, _) => format!("People would rate {b} worse than {a}, going by: {cells}."),
        (_, Estimate::Undefined(undefined)) => {
            format!("{} cannot compare them: {}.", deciding[0].cell, undefined.reason)
        }
        (_, Estimate::Defined(_)) => {
            format!("The labels cannot yet show that {b} is as good as {a}, going by: {cells}. Label more of both.")
        }
    };
    let better: Vec<_> = differences.iter().filter(|it| it.outcome == ComparisonOutcome::Better).collect();
    match better[..] {
        [] => (verdict, reason),
        _ => (verdict, format!("{b} is better, going by: {}. {reason}", words::list(better.iter().map(|it| &it.cell)))),
    }
}

fn of_estimates(estimates: &[SliceEstimate], at_least: Option<f64>) -> (Verdict, String) {
    let verdict_of = |it: &SliceEstimate| match (it.bounds.interval(), at_least) {
        (None, _) => Verdict::Blocked,
        (Some(found), Some(bar)) if !reaches(found.high, bar) => Verdict::Fail,
        (Some(found), Some(bar)) if !reaches(found.low, bar) => Verdict::Blocked,
        (Some(_), _) => Verdict::Pass,
    };
    let verdict = Verdict::of_all(estimates.iter().map(verdict_of));
    let deciding: Vec<_> = estimates.iter().filter(|it| verdict_of(it) == verdict).collect();
    let share = words::of(deciding.len() as u64, estimates.len() as u64, "estimate");
    let names = words::list(deciding.iter().map(|it| it.name()));
    let undefined = deciding.iter().find_map(|it| match &it.estimate {
        Estimate::Undefined(undefined) => Some((it, &undefined.reason)),
        Estimate::Defined(_) => None,
    });
    let reason = match (verdict, at_least, undefined) {
        (_, _, Some((it, cause))) if it.labels_needed.is_none() => {
            format!("{} has no estimate, since {cause}.", it.name())
        }
        (_, _, Some((it, cause))) => {
            let lacking = deciding.iter().filter(|it| it.estimate.value().is_none()).count() as u64;
            let slice = it.slice.iter().find_map(|(field, value)| {
                Some(format!(" --slice {}", words::shell_word(&format!("{field}={}", value.as_ref()?))))
            });
            let share = words::of(lacking, estimates.len() as u64, "estimate");
            format!(
                "Labels are lacking for {share}. For {}, {cause}: quis label{}",
                it.name(),
                slice.unwrap_or_default()
            )
        }
        (Verdict::Pass, Some(bar), _) => format!("People's figure would reach {bar} in {share}."),
        (Verdict::Fail, Some(bar), _) => format!("People's figure would be under {bar} in {share}: {names}."),
        (_, Some(bar), _) => format!("The labels cannot yet show which side of {bar} it is on in {share}: {names}."),
        (_, None, _) => format!(
            "There are enough labels for {share}. No bar was set, so this says nothing of whether the work is good."
        ),
    };
    (verdict, reason)
}
