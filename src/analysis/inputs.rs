//! Who wrote the gold, and the scale that each dimension was read on.

use crate::{
    ingest::MadeBy,
    ratings::{Panel, Ratings},
    report::{Dimension, Gold, Kind, Role},
};

const NO_SOURCE: &str = "(no source)";

pub fn gold(ratings: &Ratings) -> Gold {
    let mut gold = Gold::default();
    for (_, row_kind, count) in ratings.row_counts.row_kinds().filter(|(_, row_kind, _)| row_kind.role == Role::Gold) {
        let source = row_kind.source.map_or(NO_SOURCE, |source| &ratings.rows.vocabulary.sources[source]);
        gold.rows += count.rows;
        *gold.by_source.entry(source.into()).or_default() += count.rows;
        match row_kind.made_by {
            MadeBy::Human => {
                gold.human += count.rows;
                gold.human_sources.push(source.into());
            }
            MadeBy::Machine => gold.machine += count.rows,
            MadeBy::Unknown => gold.unknown += count.rows,
        }
    }
    gold.human_sources.sort();
    gold.human_sources.dedup();
    gold
}

/// One entry a dimension, or one a version where its versions differ.
pub fn dimensions(ratings: &Ratings) -> Vec<Dimension> {
    let of_dimension = |panels: &[Panel]| {
        let mut entries: Vec<_> = panels.iter().map(|panel| describe(ratings, panel)).collect();
        if entries.iter().all(|entry| *entry == entries[0]) {
            entries.truncate(1);
        } else {
            for (entry, panel) in entries.iter_mut().zip(panels) {
                entry.rubric_version = Some(ratings.rows.vocabulary.versions[panel.version].to_string());
            }
        }
        entries
    };
    ratings.cells.panels.chunk_by(|a, b| a.dimension == b.dimension).flat_map(of_dimension).collect()
}

fn describe(ratings: &Ratings, panel: &Panel) -> Dimension {
    let (names, scale) = (&ratings.rows.vocabulary, &ratings.scales[panel.scale]);
    let declared = ratings.settings.dimension(&names.dimensions[panel.dimension], Some(&names.versions[panel.version]));
    let range = Some(scale.range).filter(|_| scale.kind == Kind::Scores || scale.has_scores || !scale.range_assumed);
    Dimension {
        name: names.dimensions[panel.dimension].to_string(),
        rubric_version: None,
        kind: scale.kind,
        criteria: declared.criteria,
        range: range.map(|range| [range.low, range.high]),
        step: range.map(|range| range.step),
        labels: scale.names.iter().filter(|_| scale.kind != Kind::Scores).map(ToString::to_string).collect(),
        ordered: scale.ordered,
        pass_mark: scale.pass_mark,
        assumed: range.is_some() && scale.range_assumed,
        gate: declared.gate != Some(false),
    }
}
