//! The names by which users pick cells: `REVIEWER` for its current version, or `REVIEWER@VERSION`.

use itertools::Itertools;

use crate::{
    ingest::DimensionId,
    ratings::{Cell, Ratings},
    words,
};

/// The most names that are offered as choices.
const MOST_CHOICES: usize = 50;

/// The reviewer's name alone if that picks the cell, so that a pinned rule follows the reviewer to its next version.
pub fn shortest(ratings: &Ratings, cell: &Cell) -> String {
    let reviewer = &ratings.rows.vocabulary.reviewers[cell.reviewer];
    let picks_it = cell_named(ratings, reviewer, cell.dimension).is_ok_and(|picked| picked.id == cell.id);
    if picks_it { reviewer.to_string() } else { ratings.name(cell).versioned() }
}

/// The cells that `name` picks, at most one for each dimension, or a sentence that says why it picks none.
pub fn cells_named<'a>(ratings: &'a Ratings, name: &str) -> Result<Vec<&'a Cell>, String> {
    named_among(ratings, name, &ratings.cells.all)
}

/// The cell of one dimension that `name` picks.
pub fn cell_named<'a>(ratings: &'a Ratings, name: &str, dimension: DimensionId) -> Result<&'a Cell, String> {
    named_among(ratings, name, ratings.cells.of_dimension(dimension)).map(|cells| cells[0])
}

fn named_among<'a>(ratings: &Ratings, name: &str, all: &'a [Cell]) -> Result<Vec<&'a Cell>, String> {
    let names = &ratings.rows.vocabulary;
    let reviewer = names.reviewers.find(name);
    let current: Vec<_> = all.iter().filter(|cell| cell.current && Some(cell.reviewer) == reviewer).collect();
    if current.windows(2).any(|two| two[0].dimension == two[1].dimension) {
        return Err(format!("{name} has several current versions. Choose from: {}.", choices(ratings, current)));
    }
    // A reviewer's own name may hold an `@`, so each one in turn is tried as the separator.
    let of_version = name.match_indices('@').map(|(at, _)| {
        let (reviewer, version) = (names.reviewers.find(&name[..at]), names.versions.find(&name[at + 1..]));
        all.iter().filter(|cell| (Some(cell.reviewer), Some(cell.version)) == (reviewer, version)).collect()
    });
    let found = std::iter::once(current).chain(of_version).find(|cells| !cells.is_empty());
    found.ok_or_else(|| format!("No row has the reviewer {name}. Choose from: {}.", choices(ratings, all)))
}

fn choices<'a>(ratings: &Ratings, cells: impl IntoIterator<Item = &'a Cell>) -> String {
    words::list_of(MOST_CHOICES, cells.into_iter().map(|cell| ratings.name(cell).versioned()).sorted().dedup())
}

/// The dimensions that `wanted` names, or if it is empty those that have no `gate = false`.
pub fn dimensions_named(ratings: &Ratings, wanted: &[String]) -> Result<Vec<DimensionId>, String> {
    let names = &ratings.rows.vocabulary;
    let mut rated = ratings.cells.panels.iter().map(|panel| panel.dimension).dedup().collect_vec();
    if wanted.is_empty() {
        rated.retain(|&dimension| ratings.settings.dimension(&names.dimensions[dimension], None).gate != Some(false));
        return Ok(rated);
    }
    let find = |name: &String| {
        names.dimensions.find(name).filter(|dimension| rated.contains(dimension)).ok_or_else(|| {
            let choices = words::list_of(MOST_CHOICES, rated.iter().map(|&dimension| &names.dimensions[dimension]));
            format!("No reviewer rated the dimension {name}. Choose from: {choices}.")
        })
    };
    wanted.iter().map(find).collect()
}
