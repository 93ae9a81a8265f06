//! Who asks for items to label, and which items they want.

use std::collections::BTreeSet;

use crate::{
    analysis::{
        decisions::names,
        sampler::{self, DimensionCells, Person, Picking, Pool},
    },
    error::{Error, Result},
    ingest::ItemId,
    ratings::{Cell, Ratings, Slicer},
    settings::Sampling,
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
    /// Two reviewers or versions, named as `compare` takes them, to serve only the unlabelled items on which they differ.
    pub between: Option<(String, String)>,
    /// Serve labelled items for a blind second look: the disagreements, mixed with a random sample of the agreements.
    pub recheck: bool,
}

/// The one slice whose items are served.
pub struct ChosenSlice {
    slicer: Slicer,
    key: u64,
}

impl LabelRequest {
    /// A label records one way in which its item was picked, so `between` and `recheck` go with no other.
    pub(super) fn picking(&self) -> Result<Picking> {
        Ok(match (self.pool, &self.slice, &self.between, self.recheck) {
            (Pool::Unlabelled, _, None, false) => Picking::Unlabelled,
            (Pool::Disputed, _, None, false) => Picking::Disputed,
            (Pool::Overlap, _, None, false) => Picking::Overlap,
            (Pool::Unlabelled, None, Some(_), false) => Picking::Between,
            (Pool::Unlabelled, None, None, true) => Picking::Recheck,
            _ => {
                let fix = "Ask for `between` or `recheck` alone, with no `slice` or `pool`.";
                return Err(Error::usage("the items cannot be picked in two ways at once", fix));
            }
        })
    }

    /// What a label on one of the `served` dimension's items says of how that was picked, unless a draw served it.
    /// A second opinion has none of its own, since its item was picked when it was first labelled.
    pub(super) fn sampling(&self, picking: Picking, ratings: &Ratings, served: &DimensionCells) -> Option<Sampling> {
        let name = |side: usize| ratings.name(&served.cells[side]).versioned();
        Some(match (picking, self.slice.clone()) {
            (Picking::Unlabelled, None) => Sampling::Random,
            (Picking::Unlabelled, Some((field, value))) => Sampling::Slice { field, value },
            (Picking::Disputed, _) => Sampling::Targeted,
            (Picking::Between, _) => Sampling::Between { a: name(0), b: name(1) },
            (Picking::Recheck, _) => Sampling::Recheck,
            (Picking::Overlap, _) => return None,
        })
    }

    pub(crate) fn chosen_dimensions(&self, ratings: &Ratings) -> Result<Vec<DimensionCells>> {
        let names = &ratings.rows.vocabulary.dimensions;
        let mut all = match &self.between {
            Some((a, b)) => head_to_head(ratings, a, b)?,
            None => sampler::cells_by_dimension(ratings),
        };
        let mut chosen = Vec::new();
        for name in &self.dimensions {
            let Some(id) = names.find(name).filter(|&id| all.iter().any(|rated| rated.dimension == id)) else {
                let choices = words::list_of(MOST_CHOICES, all.iter().map(|rated| &names[rated.dimension]));
                let who = if self.between.is_some() { "the two have not both" } else { "no reviewer" };
                let message = format!("{who} rated the dimension {name:?}");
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

/// The two cells that the names pick, on each dimension that both rated on one scale.
fn head_to_head(ratings: &Ratings, a: &str, b: &str) -> Result<Vec<DimensionCells>> {
    let refusal = |fix: String| Error::usage(format!("no item can be served between {a} and {b}"), fix);
    let (of_a, of_b) =
        (names::cells_named(ratings, a).map_err(refusal)?, names::cells_named(ratings, b).map_err(refusal)?);
    let with_rival = |first: &Cell| {
        let second = *of_b.iter().find(|second| second.dimension == first.dimension && second.id != first.id)?;
        let cells = vec![first.clone(), second.clone()];
        ratings
            .scale(first)
            .is_like(ratings.scale(second))
            .then_some(DimensionCells { dimension: first.dimension, cells })
    };
    let shared: Vec<_> = of_a.into_iter().filter_map(with_rival).collect();
    if shared.is_empty() {
        return Err(refusal(
            "Name two different reviewers or versions that rated one dimension on the same scale.".into(),
        ));
    }
    Ok(shared)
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
