//! The fault of a new rubric version that moves all the ratings one way.

use super::{
    Fault, Injection,
    subject::{Pen, Subject},
};
use crate::{
    ingest::{Draft, Moment, Shape},
    ratings::Level,
    report::{Code, Kind},
    settings::{Settings, fold},
    words::count,
};

pub fn rubric_shift(subject: &Subject) -> Injection {
    let ratings = subject.ratings;
    let cell = subject
        .target(|cell, _| ratings.scale(cell).levels() > 1)
        .ok_or("a rating on a scale of two levels or more")?;
    let (scale, name, mut edit) = (ratings.scale(cell), ratings.name(cell), ratings.rows.edit());
    let mut version = format!("{}-drill", name.rubric_version);
    while edit.vocabulary.versions.find(&version).is_some() {
        version.push('x');
    }
    let (id, pen) = (edit.vocabulary.versions.intern(&version), Pen::new(scale, &mut edit));
    let (top, usual, marks) = (scale.levels() as Level - 1, subject.most_given(cell), subject.marks(cell));
    let runs_high = marks.clone().map(|(_, level)| 2 * i64::from(level) - i64::from(top)).sum::<i64>() > 0;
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
    let is_theirs = |shape: &Shape| shape.is_review() && ratings.census.reviewer(shape) == cell.reviewer;
    let newest =
        ratings.census.shapes().filter(|(_, shape, _)| is_theirs(shape)).filter_map(|(.., count)| count.newest).max();
    edit.added.extend(marks.map(|(draft, level)| {
        let moment = Moment::new(draft.moment.round(), newest.map(|time| time + 1));
        pen.write(Draft { shape: Shape { version: Some(id), ..draft.shape }, moment, ..draft }, shifted(level))
    }));
    let items = edit.added.len() as u64;
    let how = match scale.kind {
        Kind::Scores => format!("{} by a quarter of the range", if runs_high { "lower" } else { "higher" }),
        _ => format!("with half of its {} gone to another label", scale.name(usual)),
    };
    let description = format!("{name} rated {} again under a new version, {how}.", count(items, "item"));
    let settings = with_version(ratings.settings, &name.rubric_version, version);
    let fault = Fault::new(description, edit.finish(Some), &[Code::RubricDrift]).done_to(name.reviewer).under(settings);
    Ok(fault.through(if items < ratings.settings.trust.min_human { "trust.min_human" } else { "drift.margin" }))
}

/// Declares `new` as a careful user would, so that only its ratings can give it away.
fn with_version(settings: &Settings, old: &str, new: String) -> Settings {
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
