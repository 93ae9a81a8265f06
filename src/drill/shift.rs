//! The fault of a new rubric version that moves all the ratings one way.

use super::{
    drill_run::{DrillRun, LevelWriter},
    fault::{Fault, Injection},
};
use crate::{
    ingest::{RoundAndTime, RowKind, UnpackedRow},
    ratings::Level,
    report::{Code, Kind},
    settings::{Settings, fold},
    words::count,
};

pub fn rubric_shift(run: &DrillRun) -> Injection {
    let ratings = run.ratings;
    let cell =
        run.target(|cell, _| ratings.scale(cell).levels() > 1).ok_or("a rating on a scale of two levels or more")?;
    let (scale, name, mut edit) = (ratings.scale(cell), ratings.name(cell), ratings.rows.edit());
    let mut version = format!("{}-drill", name.rubric_version);
    while edit.vocabulary.versions.find(&version).is_some() {
        version.push('x');
    }
    let (id, writer) = (edit.vocabulary.versions.intern(&version), LevelWriter::new(scale, &mut edit));
    let (top, usual, reviewer_ratings) =
        (scale.levels() as Level - 1, run.most_given(cell), run.reviewer_ratings(cell));
    let runs_high = reviewer_ratings.clone().map(|(_, level)| 2 * i64::from(level) - i64::from(top)).sum::<i64>() > 0;
    let (stride, mut turn) = (top.div_ceil(4), false);
    let mut shifted = |level: Level| match scale.kind {
        Kind::Scores if runs_high => level.saturating_sub(stride),
        Kind::Scores => (level + stride).min(top),
        _ if level != usual => level,
        _ => {
            turn = !turn;
            if turn { usual.checked_sub(1).unwrap_or(1) } else { usual }
        }
    };
    // Versions that are not declared go by their newest timestamp.
    let is_theirs = |row_kind: &RowKind| row_kind.is_review() && ratings.row_counts.reviewer(row_kind) == cell.reviewer;
    let newest = ratings
        .row_counts
        .row_kinds()
        .filter(|(_, row_kind, _)| is_theirs(row_kind))
        .filter_map(|(.., count)| count.newest)
        .max();
    edit.added.extend(reviewer_ratings.map(|(unpacked, level)| {
        let round_and_time = RoundAndTime::new(unpacked.round_and_time.round(), newest.map(|time| time + 1));
        writer.write(
            UnpackedRow { row_kind: RowKind { version: Some(id), ..unpacked.row_kind }, round_and_time, ..unpacked },
            shifted(level),
        )
    }));
    let items = edit.added.len() as u64;
    let how = match scale.kind {
        Kind::Scores => format!("{} by a quarter of the range", if runs_high { "lower" } else { "higher" }),
        _ => format!("with half of its {} gone to another label", scale.name(usual)),
    };
    let description = format!("{name} rated {} again under a new version, {how}.", count(items, "item"));
    let settings = with_version(&ratings.settings, &name.rubric_version, version);
    let fault = Fault::new(description, edit.finish(Some), &[Code::RubricDrift]).done_to(name.reviewer).under(settings);
    Ok(fault.through(if items < ratings.settings.trust.min_human { "trust.min_human" } else { "drift.margin" }))
}

/// Declares `new` as a careful user would, so that only its ratings can give it away.
pub fn with_version(settings: &Settings, old: &str, new: String) -> Settings {
    let mut settings = settings.clone();
    for table in settings.dimensions.values_mut() {
        let own = table.versions.iter().find(|(name, _)| fold(name) == fold(old)).map(|(_, own)| own.clone());
        table.versions.extend(own.map(|own| (new.clone(), own)));
    }
    if !settings.rubric.versions.is_empty() {
        settings.rubric.versions.push(new);
    }
    (settings.drift.from, settings.drift.to) = (None, None);
    settings
}
