//! Who asks for items to label, and which items they want.

use std::collections::BTreeSet;

use crate::{
    analysis::sampler::{self, DimensionCells, Person, Pool},
    error::{Error, Result},
    ingest::ItemId,
    ratings::{Ratings, Slicer},
    words,
};

/// The most names that an error offers as choices.
const MOST_CHOICES: usize = 50;

/// Who asks for items to label, and which. The default is every unlabelled item that has content.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct LabelRequest {
    /// The person's name, which each label carries. A [`LabelSession`](crate::LabelSession) needs one.
    pub labeller: Option<String>,
    /// The source that each label carries. By default it is one that `human_sources` admits.
    pub source: Option<String>,
    /// Which items are handed out.
    pub pool: Pool,
    /// The dimensions to serve. Empty means all.
    pub dimensions: Vec<String>,
    /// A field of the `by` setting and one of its values, to serve only that slice.
    pub slice: Option<(String, String)>,
    /// Serve items that have no content too, for people who look them up elsewhere.
    pub ids_only: bool,
    /// Serve the uniform queue, even while a draw waits for labels.
    pub uniform: bool,
}

/// The one slice whose items are served.
pub struct ChosenSlice {
    slicer: Slicer,
    key: u64,
}

impl LabelRequest {
    pub(crate) fn chosen_dimensions(&self, ratings: &Ratings) -> Result<Vec<DimensionCells>> {
        let (names, mut all) = (&ratings.rows.vocabulary.dimensions, sampler::cells_by_dimension(ratings));
        let mut chosen = Vec::new();
        for name in &self.dimensions {
            let Some(id) = names.find(name).filter(|&id| all.iter().any(|rated| rated.dimension == id)) else {
                let choices = words::list_of(MOST_CHOICES, all.iter().map(|rated| &names[rated.dimension]));
                let message = format!("no reviewer rated the dimension {name:?}");
                return Err(Error::usage(message, format!("Choose from: {choices}.")));
            };
            chosen.push(id);
        }
        all.retain(|rated| chosen.is_empty() || chosen.contains(&rated.dimension));
        Ok(all)
    }

    pub(super) fn person(&self, ratings: &Ratings) -> Result<Person> {
        let Some(name) = &self.labeller else { return Ok(Person::Unnamed) };
        let names = &ratings.rows.vocabulary.reviewers;
        let Some(id) = names.find(name) else { return Ok(Person::New) };
        if ratings.cells.all.iter().any(|cell| cell.reviewer == id) {
            let message = format!("{:?} is a reviewer's name, and a reviewer is never its own gold", &names[id]);
            return Err(Error::usage(message, "Pass your own name as --as."));
        }
        Ok(Person::Known(id))
    }

    pub(super) fn chosen_slice(&self, ratings: &Ratings, dimensions: &[DimensionCells]) -> Result<Option<ChosenSlice>> {
        let Some((field, value)) = &self.slice else { return Ok(None) };
        let slicer = Slicer::named(ratings, field).ok_or_else(|| {
            Error::usage(format!("the field {field:?} was not read"), "Add it to `by` in the settings.")
        })?;
        let cells = dimensions.iter().flat_map(|dimension| &dimension.cells);
        let reviews = cells.flat_map(|cell| &ratings.cell_ratings(cell).ratings);
        let keys: BTreeSet<_> = reviews.filter_map(|rating| slicer.key(ratings, rating.item, rating.row)).collect();
        match keys.iter().find(|&&key| slicer.is_named(ratings, key, value)) {
            Some(&key) => Ok(Some(ChosenSlice { slicer, key })),
            None => {
                let names: BTreeSet<_> = keys.iter().map(|&key| slicer.name(ratings, key)).collect();
                let fix = format!("Choose from: {}.", words::list_of(MOST_CHOICES, names));
                Err(Error::usage(format!("no judged item has {value:?} as its {field}"), fix))
            }
        }
    }
}

impl ChosenSlice {
    /// Whether a current cell of the dimension rated the item in this slice.
    pub fn includes(&self, ratings: &Ratings, item: ItemId, dimension: &DimensionCells) -> bool {
        dimension.cells.iter().any(|cell| {
            let rated = &ratings.cell_ratings(cell).ratings;
            let place = rated.binary_search_by_key(&item, |rating| rating.item);
            place.is_ok_and(|place| self.slicer.key(ratings, item, rated[place].row) == Some(self.key))
        })
    }
}
