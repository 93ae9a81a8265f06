//! Works out the settings that inputs need from their first records. `run`, `init` and Python all ask here.
//!
//! ```text
//! each input's sample → table → a sheet (a column for each rater) or a log (one side's ratings) → settings
//! ```
//!
//! What the user has set is never changed, and nothing here vouches that a person made a label.

mod column;
mod hints;
mod ids;
mod log;
mod naming;
mod paths;
mod pattern;
mod people;
mod reviewers;
mod shapes;
mod shared;
mod sheet;
mod sides;
mod surveyed;
mod table;
mod together;
mod unread;
mod vocabulary;

use std::path::PathBuf;

use serde::Serialize;

use self::surveyed::Surveyed;
pub use self::unread::{UnreadColumn, unread_columns};
use super::input::{Source, find_inputs};
use crate::{
    error::Result,
    settings::{Fields, Settings},
};

/// The most names in one line about a reading.
const NAMES_SHOWN: usize = 12;

/// The setting that names an input.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Evals,
    Gold,
    Ratings,
    Items,
}

/// One file, folder, glob, template or data frame.
#[derive(Clone)]
pub struct Input {
    /// `None` for data in memory.
    pub place: Option<PathBuf>,
    pub sources: Vec<Source>,
    /// `None` if the user did not say.
    pub kind: Option<Kind>,
}

/// When inputs that were named by their kind are looked into. One of no stated kind always is, and so is a sheet whose
/// people are named and whose reviewers are not.
#[derive(Clone, Copy, PartialEq)]
pub enum Occasion {
    Always,
    /// Only if one of them lacks the usual keys, and so could not be read as it stands.
    WithoutSettings,
    /// Never, since a settings file is enforced.
    WithSettings,
}

/// How the inputs are to be read.
pub struct Reading {
    pub settings: Settings,
    /// Each has its kind.
    pub inputs: Vec<Input>,
    /// The same in a few lines for people.
    pub lines: Vec<String>,
    /// The columns that seem to be people's, if nobody has vouched for any.
    pub likely_people: Vec<String>,
}

impl Kind {
    pub const ALL: [Self; 4] = [Self::Evals, Self::Gold, Self::Ratings, Self::Items];

    pub fn places(self, settings: &mut Settings) -> &mut Vec<PathBuf> {
        match self {
            Self::Evals => &mut settings.evals,
            Self::Gold => &mut settings.gold,
            Self::Ratings => &mut settings.ratings,
            Self::Items => &mut settings.items,
        }
    }
}

impl Occasion {
    /// Whether the inputs have to be opened to decide.
    pub fn may_apply(self, has_unsorted_inputs: bool, settings: &Settings) -> bool {
        let says_how = settings.fields != Fields::default() || !settings.judge_columns.is_empty();
        self.is_certain(has_unsorted_inputs, settings) || (self == Self::WithoutSettings && !says_how)
    }

    fn is_certain(self, has_unsorted_inputs: bool, settings: &Settings) -> bool {
        let lacks_reviewers = !settings.human_columns.is_empty() && settings.judge_columns.is_empty();
        self == Self::Always || has_unsorted_inputs || lacks_reviewers
    }
}

/// The reading of `files` and of the inputs that the settings name, which its settings name in turn.
pub fn of_places(files: &[PathBuf], settings: &Settings, occasion: Occasion) -> Result<Option<Reading>> {
    if !occasion.may_apply(!files.is_empty(), settings) {
        return Ok(None);
    }
    let mut settings = settings.clone();
    let mut inputs = Vec::new();
    for place in files {
        let sources = find_inputs(std::slice::from_ref(place), &settings)?;
        inputs.push(Input { place: Some(place.clone()), sources, kind: None });
    }
    for kind in Kind::ALL {
        for place in std::mem::take(kind.places(&mut settings)) {
            // A file that labels will go to need not exist yet, and any other fault is for the real reading to report.
            let sources = find_inputs(std::slice::from_ref(&place), &settings).unwrap_or_default();
            inputs.push(Input { place: Some(place), sources, kind: Some(kind) });
        }
    }
    let Some(mut reading) = of_inputs(inputs, &settings, occasion)? else { return Ok(None) };
    for Input { place, kind, .. } in &reading.inputs {
        kind.unwrap_or(Kind::Evals).places(&mut reading.settings).extend(place.clone());
    }
    Ok(Some(reading))
}

/// `None` if the inputs are to be read as the settings stand.
pub fn of_inputs(inputs: Vec<Input>, settings: &Settings, occasion: Occasion) -> Result<Option<Reading>> {
    let has_unsorted_inputs = inputs.iter().any(|input| input.kind.is_none());
    let is_certain = occasion.is_certain(has_unsorted_inputs, settings);
    let is_plain = |input: &Input| surveyed::is_plain(input, settings);
    if !occasion.may_apply(has_unsorted_inputs, settings) || (!is_certain && inputs.iter().all(is_plain)) {
        return Ok(None);
    }
    let surveyed: Vec<_> = inputs.into_iter().map(|input| Surveyed::of(input, settings)).collect::<Result<_>>()?;
    let reading = together::read(surveyed, settings)?;
    Ok(Some(reading).filter(|reading| is_certain || reading.settings != *settings))
}
