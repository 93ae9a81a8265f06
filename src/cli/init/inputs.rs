//! The user's files, each with the mapping that it seems to need, judged beside the others.

use std::path::{Path, PathBuf};

use super::{
    columns::{Column, SampledColumns},
    hints::Hint,
    paths,
    proposal::Proposal,
};
use crate::{
    error::Result,
    ingest::{
        input::{Source, find_inputs},
        survey,
    },
    settings::{Field, Settings},
    words::loose_id,
};

const RECORDS_SAMPLED: usize = 2000;

/// Two columns are taken for the two sides' ids only if they share this many values.
const FEWEST_SHARED_IDS: usize = 5;

/// One file, folder, glob or template.
pub struct SurveyedInput {
    pub place: PathBuf,
    /// The columns of each set of rows in its first file.
    sets: Vec<SampledColumns>,
    pub proposal: Proposal,
    /// Its name or its keys suggest that it is meant as gold. That never makes a row human.
    pub seems_gold: bool,
    pub is_export: bool,
    /// Another input holds the reviews.
    pub is_beside_reviews: bool,
    sources: Vec<Source>,
}

/// `settings` say how files are decoded.
pub fn propose(places: &[PathBuf], settings: &Settings) -> Result<Vec<SurveyedInput>> {
    let mut inputs = places.iter().map(|place| SurveyedInput::at(place, settings)).collect::<Result<Vec<_>>>()?;
    let is_alone = inputs.len() == 1;
    inputs.iter_mut().for_each(|input| input.seems_gold &= !is_alone || !input.has_judge_s_column());
    let needs_gold = !inputs.iter().any(|input| input.seems_gold);
    for input in inputs.iter_mut().filter(|input| !input.is_export) {
        input.proposal = Proposal::of(&input.sets, input.seems_gold, needs_gold);
    }
    if let Some(gold) = inputs.iter().position(|input| input.seems_gold) {
        for review in (0..inputs.len()).filter(|&at| inputs[at].holds_reviews()).collect::<Vec<_>>() {
            match_sides(&mut inputs, review, gold);
            inputs[gold].is_beside_reviews = true;
        }
    }
    name_by_path(&mut inputs, settings)?;
    Ok(inputs)
}

impl SurveyedInput {
    fn at(place: &Path, settings: &Settings) -> Result<Self> {
        let sources = find_inputs(&[place.into()], settings)?;
        let sample = survey::sample(&sources[0], settings, RECORDS_SAMPLED)?;
        let (is_export, sets) = (sample.is_export, SampledColumns::of_sample(sample));
        let is_from_people = |column: &Column| column.distinct().iter().eq(["human"]);
        let has_people_s_key = |column: &Column| {
            column.names_raters() && (Hint::HUMAN.fits(&column.path) || column.path.contains("worker"))
        };
        let seems_gold = is_named_gold(place)
            || sets
                .iter()
                .all(|set| set.with_field(Field::Source).any(is_from_people) || set.all.iter().any(has_people_s_key));
        Ok(Self {
            place: place.into(),
            sets,
            proposal: Proposal::default(),
            seems_gold,
            is_export,
            is_beside_reviews: false,
            sources,
        })
    }

    /// The columns of the rows that the proposal reads.
    pub fn columns(&self) -> &SampledColumns {
        self.sets.iter().find(|set| set.rows == self.proposal.mapping.rows).unwrap_or(&self.sets[0])
    }

    pub fn is_named_gold(&self) -> bool {
        is_named_gold(&self.place)
    }

    pub fn has_rating(&self) -> bool {
        self.proposal.maps_rating() || self.columns().usual_ratings().any(Column::is_at_top)
    }

    fn has_judge_s_column(&self) -> bool {
        self.sets.len() > 1
            || self.columns().all.iter().any(|column| column.may_hold_ratings() && Hint::JUDGE.fits(&column.path))
    }

    fn holds_reviews(&self) -> bool {
        !self.seems_gold && !self.is_export && self.has_rating()
    }

    /// The column that the field is read from.
    pub fn column_of(&self, field: Field) -> Option<&Column> {
        let mut usual = field
            .candidates()
            .iter()
            .filter_map(|key| self.columns().with_field(field).find(|column| column.path.eq_ignore_ascii_case(key)));
        self.proposal.mapping.paths.get(&field).map_or_else(|| usual.next(), |path| self.columns().named(path))
    }

    fn has(&self, field: Field) -> bool {
        self.column_of(field).is_some() || self.sources[0].path_values.iter().any(|value| value.name == field.name())
    }

    /// The columns that could be the id, with their values. The one that is read so far comes first.
    fn possible_ids(&self) -> Vec<(String, std::collections::BTreeSet<String>)> {
        let may_be_id = |column: &&Column| {
            let is_measure = Hint::MEASURE.fits(&column.path) && !Hint::ID.fits(&column.path);
            column.field.is_none_or(|field| field == Field::Item) && !column.may_hold_ratings() && !is_measure
        };
        let columns = self.column_of(Field::Item).into_iter().chain(self.columns().all.iter().filter(may_be_id));
        columns.map(|column| (column.path.clone(), column.distinct().iter().map(|id| loose_id(id)).collect())).collect()
    }

    fn read_item_from(&mut self, path: &str) {
        if self.column_of(Field::Item).is_none_or(|column| column.path != path) {
            self.proposal.mapping.paths.insert(Field::Item, path.into());
        }
    }
}

fn is_named_gold(place: &Path) -> bool {
    let name = place.file_name().unwrap_or_default().to_string_lossy();
    Hint::HUMAN.fits(&name) || (name.to_lowercase().starts_with("labels") && !Hint::JUDGE.fits(&name))
}

/// If the two sides' ids have no value in common, takes for ids the columns that have most.
fn match_sides(inputs: &mut [SurveyedInput], review: usize, gold: usize) {
    let (of_reviews, of_gold) = (inputs[review].possible_ids(), inputs[gold].possible_ids());
    let pairs = of_reviews
        .iter()
        .flat_map(|one| of_gold.iter().map(move |other| (one.1.intersection(&other.1).count(), &one.0, &other.0)));
    let pairs: Vec<_> = pairs.collect();
    let has_ids = [review, gold].iter().all(|&side| inputs[side].has(Field::Item));
    let so_far = pairs.first().filter(|_| has_ids).map_or(0, |(shared, ..)| *shared);
    let best = pairs
        .iter()
        .rev()
        .max_by_key(|(shared, ..)| *shared)
        .filter(|(shared, ..)| so_far == 0 && *shared >= FEWEST_SHARED_IDS);
    // A category has few values beside its rows, and so is no id.
    if let Some((_, one, other)) = best.filter(|(shared, _, other)| {
        inputs[gold].columns().named(other).is_some_and(|ids| 20 * shared >= ids.values.len())
    }) {
        inputs[review].read_item_from(one);
        inputs[gold].read_item_from(other);
    }
    // A `model` that people's rows do not have is no part of the item, so it is the reviewer.
    let models = inputs[review]
        .column_of(Field::Model)
        .filter(|column| column.distinct().len() > 1)
        .map(|column| column.path.clone());
    if let Some(path) = models.filter(|_| !inputs[review].has(Field::Reviewer) && !inputs[gold].has(Field::Model)) {
        inputs[review].proposal.mapping.paths.insert(Field::Reviewer, path);
    }
}

/// Puts one template in the place of several files of reviews, if their paths say what their rows do not.
fn name_by_path(inputs: &mut Vec<SurveyedInput>, settings: &Settings) -> Result<()> {
    let logs: Vec<_> = inputs.iter().filter(|input| input.holds_reviews() && !input.proposal.is_wide()).collect();
    let sources: Vec<_> = logs.iter().flat_map(|input| &input.sources).collect();
    let ([first, ..], [_, .., last]) = (&logs[..], &sources[..]) else { return Ok(()) };
    let fields = [Field::Item, Field::RubricVersion, Field::Reviewer, Field::Dimension];
    let mut absent: Vec<_> = fields.into_iter().filter(|&field| logs.iter().all(|input| !input.has(field))).collect();
    // Files that hold different items are parts of one log, whatever they are called.
    if let Some(ids) = first.column_of(Field::Item) {
        let other = SurveyedInput::at(Path::new(&last.name), settings)?;
        let shares_items = other
            .sets
            .iter()
            .filter_map(|set| set.named(&ids.path))
            .any(|theirs| !theirs.distinct().is_disjoint(&ids.distinct()));
        absent.retain(|_| shares_items);
    }
    let files: Vec<_> = sources.iter().map(|source| Path::new(&source.name)).collect();
    let Some(template) = paths::template(&files, &absent).map(PathBuf::from) else { return Ok(()) };
    let matched = find_inputs(std::slice::from_ref(&template), settings).unwrap_or_default();
    if matched.len() == files.len() && logs.iter().all(|input| input.proposal.mapping == first.proposal.mapping) {
        let places: Vec<_> = logs.iter().map(|input| input.place.clone()).collect();
        inputs.retain(|input| input.place == places[0] || !places.contains(&input.place));
        for input in inputs.iter_mut().filter(|input| input.place == places[0]) {
            (input.place, input.sources) = (template.clone(), matched.clone());
        }
    }
    Ok(())
}
