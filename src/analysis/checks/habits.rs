//! Reviewers that rate higher than people (lenient) or lower (harsh), that give nearly everything one high rating (a
//! rubber stamp), or that cite nothing in a log where others do.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::{
    analysis::{Problem, bar::Failures},
    evidence::{Evidence, Sample},
    ingest::Id,
    ratings::{Cell, Level, PASS, Ratings},
    report::{Code, Kind, Trust},
    stats::{Statistic, reaches, wilson},
    words::{count, of, percent, whole},
};

/// A reviewer can be a rubber stamp only if it gives the same rating to at least this share of the labelled items.
const SAME_RATING_SHARE: f64 = 0.9;

/// The smallest mean gap between reviewer and people that is reported: a share of the scale's range, or of the items on
/// pass/fail.
const SMALLEST_GAP: f64 = 0.1;

/// The significance level of the test for a gap, divided among the cells (Bonferroni).
const SIGNIFICANCE: f64 = 0.01;

/// The share of a reviewer's ratings that may go without evidence.
const TOLERATED: f64 = 0.1;

pub fn check(evidence: &Evidence, trust: &[Trust]) -> Vec<Problem> {
    let has_pairs = |cell: &&Cell| trust[cell.id.index()].n > 0 && rises_with_quality(evidence, cell);
    let cells: Vec<_> = evidence.cells.live().filter(has_pairs).collect();
    let habit = |cell: &&Cell| {
        let sample = evidence.diagnostic(cell);
        let stamp = rubber_stamp(&sample).map(|what| (Code::RubberStamp, 0.0, what));
        Some((evidence.name(cell), stamp.or_else(|| lean(evidence, &sample, cells.len()))?))
    };
    let mut habits: Vec<_> = cells.par_iter().filter_map(habit).collect();
    habits.sort_by(|(_, (_, a, _)), (_, (_, b, _))| b.total_cmp(a));
    let with_code = |code| {
        let cases = habits.iter().filter(|(_, (own, ..))| *own == code);
        Problem::in_cells(code, cases.map(|(cell, (.., what))| (cell.clone(), what.clone())), cells.len())
    };
    vec![with_code(Code::RubberStamp), with_code(Code::Lenient), with_code(Code::Harsh), missing_evidence(evidence)]
}

/// Whether a higher rating is better work. It is not where `failure` names the top of the scale.
fn rises_with_quality(evidence: &Evidence, cell: &Cell) -> bool {
    let scale = evidence.scale(cell);
    let is_reversed = || Failures::of(evidence, cell).is_some_and(|failures| failures.has(scale.levels() as Level - 1));
    scale.has_direction() && !is_reversed()
}

/// Says so if the cell gives one high rating to nearly everything, including most of what people rated lower.
fn rubber_stamp(sample: &Sample) -> Option<String> {
    let scale = sample.scale();
    let table = Some(sample.table()).filter(|table| table.levels() == scale.levels())?;
    let given = table.column_totals() / table.total();
    let level = (scale.levels() / 2..scale.levels()).find(|&level| reaches(given[level], SAME_RATING_SHARE))?;
    let [stamped, lower] =
        [table.counts().column(level), table.row_totals().view()].map(|it| whole(it.iter().take(level).sum()));
    let (gave, people_did) = match scale.kind {
        Kind::PassFail if level == usize::from(PASS) => ("passed".into(), "failed"),
        _ => (format!("gave {} to", scale.names[level]), "rated lower"),
    };
    let share = sample.share(|human, said| (usize::from(human) < level).then_some(usize::from(said) == level), wilson);
    (share.interval()?.low > 0.5).then(|| format!("{gave} {} that people {people_did}", of(stamped, lower, "item")))
}

/// The way in which the cell leans, as one of so many `cells`, with the gap as a share of the scale and in words.
fn lean(evidence: &Evidence, sample: &Sample, cells: usize) -> Option<(Code, f64, String)> {
    let gaps = sample.items().map(|item| {
        let (reviewer, human) = evidence.values(sample.cell, item);
        (evidence.groups.of(item[0].item), reviewer - human)
    });
    let scale = sample.scale();
    let gap = Statistic::mean(gaps, scale.span() / (scale.levels() - 1) as f64)?;
    let (code, size) = (if gap.value > 0.0 { Code::Lenient } else { Code::Harsh }, gap.value.abs() / scale.span());
    let by = if scale.kind == Kind::PassFail {
        format!("{} of", percent(size))
    } else {
        format!("{:.1} on", gap.value.abs())
    };
    (reaches(size, SMALLEST_GAP) && gap.p_value() * cells as f64 <= SIGNIFICANCE)
        .then(|| (code, size, format!("by {by} {}", count(sample.count(), "item"))))
}

fn missing_evidence(ratings: &Ratings) -> Problem {
    let (rows, mut reviewers) = (&ratings.rows, BTreeMap::<_, ([u64; 2], Vec<_>)>::new());
    let is_cited = ratings.row_counts.count(|kind| kind.is_review() && kind.has_evidence) > 0;
    for cell in ratings.cells.live().filter(|_| is_cited) {
        let ([bare, all], cells) = reviewers.entry(&rows.vocabulary.reviewers[cell.reviewer]).or_default();
        let own = &ratings.cell_ratings(cell).ratings;
        *bare += own.iter().filter(|rating| !rows.row_kind(rating.row).has_evidence).count() as u64;
        *all += own.len() as u64;
        cells.push(ratings.name(cell));
    }
    let examined = reviewers.len();
    reviewers.retain(|_, ([bare, all], _)| {
        wilson(*bare as f64, *all as f64).interval().is_some_and(|it| it.low > TOLERATED)
    });
    let cases = reviewers.iter().map(|(name, &([bare, all], _))| format!("{name} on {}", of(bare, all, "rating")));
    let cells = reviewers.values().flat_map(|(_, cells)| cells.clone()).collect();
    Problem { cells, ..Problem::listed(Code::MissingEvidence, cases, examined) }
}
