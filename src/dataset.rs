//! The rows of a run, owned together with the settings that they were read under.

use std::{path::PathBuf, sync::Arc};

use crate::{
    error::Result,
    ingest::{
        self, NamedSources, PlannedInput, Progress, Rows,
        infer::{self, Input, Kind, Occasion},
        input::{Source, find_inputs},
    },
    limits,
    report::Role,
    settings::{Config, Sampling, Settings},
};

/// Evals, gold and facts about items, read once and ready to be assessed. It is cheap to clone.
///
/// ```
/// use quis::{Dataset, DataSource, Settings};
///
/// let config = Settings::default().validate()?;
/// let evals = DataSource::bytes("evals.csv", "item,label\n1,pass\n2,fail\n");
/// let mut data = Dataset::builder(&config).evals(evals).build()?;
/// assert_eq!(data.assess()?.report().gold.human, 0);
///
/// data.append_gold(DataSource::bytes("labels", r#"{"item": 1, "source": "human", "label": "pass"}"#))?;
/// assert_eq!(data.assess()?.report().gold.human, 1);
/// # Ok::<(), quis::Error>(())
/// ```
#[derive(Clone)]
pub struct Dataset {
    pub(crate) rows: Arc<Rows>,
    pub(crate) config: Config,
}

impl Dataset {
    /// Reads the inputs that `config` names.
    ///
    /// # Errors
    ///
    /// If an input cannot be read or is past a limit.
    pub fn read(config: &Config) -> Result<Self> {
        Self::read_planned(&ingest::plan(config)?, config, &|_| ())
    }

    /// Starts a data set whose inputs may be given in place of those that `config` names.
    pub fn builder(config: &Config) -> DatasetBuilder {
        let none = Vec::new;
        DatasetBuilder { config: config.clone(), evals: none(), ratings: none(), gold: none(), items: none() }
    }

    /// Adds gold, as if it had been the last of the gold inputs. No file is changed, and neither is any clone of
    /// the data set or any assessment of it.
    ///
    /// # Errors
    ///
    /// If the input cannot be read or is past a limit. The data set is then as it was.
    pub fn append_gold(&mut self, input: DataSource) -> Result<()> {
        let sources = sources_of(vec![input], &self.config)?;
        let plan: Vec<_> = sources.into_iter().map(|source| PlannedInput::new(source, Role::Gold)).collect();
        self.rows = Arc::new(ingest::read_more(Rows::clone(&self.rows), &plan, &self.config)?);
        Ok(())
    }

    pub(crate) fn read_planned(
        plan: &[PlannedInput],
        config: &Config,
        progress: &(dyn Fn(Progress) + Sync),
    ) -> Result<Self> {
        let mut settings = config.with_scope_fields();
        let mut rows = ingest::read_rows(plan, &settings, progress)?;
        // Labels that were served for a slice are weighed by its share of the log, and only the gold names its field.
        for sampling in rows.vocabulary.samplings() {
            if let Sampling::Slice { field, .. } = sampling {
                settings.slice_by(field);
            }
        }
        settings.by.truncate(limits::SLICE_FIELDS);
        if settings.by != rows.slice_fields && plan.iter().all(|planned| planned.source.can_be_read_again()) {
            drop(rows);
            rows = ingest::read_rows(plan, &settings, progress)?;
        }
        rows.missing_id_parts = ingest::repeated_ids::find(plan, config, &rows)?;
        rows.unread_columns = infer::unread_columns(plan, config);
        Ok(Self { rows: Arc::new(rows), config: config.clone() })
    }
}

/// Collects the inputs of a [`Dataset`]. As on the command line, the inputs given here take the place of those that
/// the settings name for the same role, and evals and ratings take each other's place.
#[must_use]
pub struct DatasetBuilder {
    config: Config,
    evals: Vec<DataSource>,
    ratings: Vec<DataSource>,
    gold: Vec<DataSource>,
    items: Vec<DataSource>,
}

impl DatasetBuilder {
    /// Adds what reviewers said.
    pub fn evals(mut self, input: DataSource) -> Self {
        self.evals.push(input);
        self
    }

    /// Adds an input that holds both sides.
    pub fn ratings(mut self, input: DataSource) -> Self {
        self.ratings.push(input);
        self
    }

    /// Adds what people said.
    pub fn gold(mut self, input: DataSource) -> Self {
        self.gold.push(input);
        self
    }

    /// Adds facts about items.
    pub fn items(mut self, input: DataSource) -> Self {
        self.items.push(input);
        self
    }

    /// Sorts `unsorted` inputs by their kind, and adds the settings that the inputs need. Returns a few lines that say
    /// how they will be read, unless the settings say that already.
    pub(crate) fn infer(mut self, unsorted: Vec<DataSource>, occasion: Occasion) -> Result<(Self, Vec<String>)> {
        if !occasion.may_apply(!unsorted.is_empty(), &self.config) {
            return Ok((self, Vec::new()));
        }
        let mut settings = self.config.to_settings();
        let has_reviews = !unsorted.is_empty() || !self.evals.is_empty() || !self.ratings.is_empty();
        let mut inputs: Vec<_> = unsorted.into_iter().map(|input| (input, None)).collect();
        for kind in Kind::ALL {
            let named = std::mem::take(kind.places(&mut settings)).into_iter().map(DataSource::path);
            let given = self.of_kind(kind);
            let is_replaced = !given.is_empty() || (has_reviews && matches!(kind, Kind::Evals | Kind::Ratings));
            inputs.extend(given.iter().cloned().chain(named.filter(|_| !is_replaced)).map(|input| (input, Some(kind))));
        }
        let survey = |(input, kind): (DataSource, _)| {
            let place = if let DataSourceKind::Place(place) = &input.0 { Some(place.clone()) } else { None };
            Ok(Input { place, sources: sources_of(vec![input], &settings)?, kind })
        };
        let inputs = inputs.into_iter().map(survey).collect::<Result<_>>()?;
        let Some(mut reading) = infer::of_inputs(inputs, &settings, occasion)? else { return Ok((self, Vec::new())) };
        Kind::ALL.into_iter().for_each(|kind| self.of_kind(kind).clear());
        for Input { place, sources, kind } in reading.inputs {
            let kind = kind.unwrap_or(Kind::Evals);
            kind.places(&mut reading.settings).extend(place.clone());
            match place {
                Some(place) => self.of_kind(kind).push(DataSource::path(place)),
                None => self.of_kind(kind).extend(sources.into_iter().map(DataSourceKind::InMemory).map(DataSource)),
            }
        }
        self.config = reading.settings.validate()?;
        Ok((self, reading.lines))
    }

    fn of_kind(&mut self, kind: Kind) -> &mut Vec<DataSource> {
        match kind {
            Kind::Evals => &mut self.evals,
            Kind::Gold => &mut self.gold,
            Kind::Ratings => &mut self.ratings,
            Kind::Items => &mut self.items,
        }
    }

    /// Reads the inputs. Gold alone will do for questions about the people who made it.
    ///
    /// # Errors
    ///
    /// If an input cannot be read or is past a limit.
    pub fn build(self) -> Result<Dataset> {
        let config = &self.config;
        let has_reviews = !self.evals.is_empty() || !self.ratings.is_empty();
        let (has_gold, has_items) = (!self.gold.is_empty(), !self.items.is_empty());
        let find = |is_given: bool, given: Vec<DataSource>, named: &[PathBuf]| {
            if is_given { sources_of(given, config) } else { find_inputs(named, config) }
        };
        let sources = NamedSources {
            evals: find(has_reviews, self.evals, &config.evals)?,
            ratings: find(has_reviews, self.ratings, &config.ratings)?,
            gold: find(has_gold, self.gold, &config.gold)?,
            items: find(has_items, self.items, &config.items)?,
        };
        Dataset::read_planned(&ingest::arrange(sources, config)?, config, &|_| ())
    }
}

/// One input of a [`Dataset`]. It is cheap to clone, and a clone is the same input: given as both evals and gold, it
/// is read as a file that holds both sides.
#[derive(Debug, Clone)]
pub struct DataSource(DataSourceKind);

#[derive(Debug, Clone)]
enum DataSourceKind {
    Place(PathBuf),
    InMemory(Source),
}

impl DataSource {
    /// A file, a folder, a glob or a path template.
    pub fn path(path: impl Into<PathBuf>) -> Self {
        Self(DataSourceKind::Place(path.into()))
    }

    /// The content of a file in any format. Reports call it `name`, whose extension may say what the format is.
    pub fn bytes(name: &str, bytes: impl AsRef<[u8]>) -> Self {
        Self(DataSourceKind::InMemory(Source::memory(name, bytes.as_ref())))
    }

    /// Arrow batches, by the [C stream interface](https://arrow.apache.org/docs/format/CStreamInterface.html).
    /// The stream is read to its end and released before this returns. Its batches are kept, and are not copied.
    ///
    /// # Errors
    ///
    /// If the stream has been released already, or its producer reports an error.
    ///
    /// # Safety
    ///
    /// `stream` has to point to a valid `ArrowArrayStream` whose batches are valid Arrow data, may be read and
    /// released on any thread, and do not change while they are held.
    #[cfg(feature = "columnar")]
    pub unsafe fn arrow_stream(name: &str, stream: *mut std::ffi::c_void) -> Result<Self> {
        use crate::{error::Error, ingest::input::ArrowTable};

        // SAFETY: the caller vouches for the stream.
        let batches = unsafe { arrow::ffi_stream::RecordBatchStreamReader::from_raw(stream.cast()) };
        let table = batches.map_err(std::io::Error::other).and_then(ArrowTable::collect);
        Ok(Self(DataSourceKind::InMemory(Source::arrow(name, table.map_err(|cause| Error::reading(name, cause))?))))
    }
}

fn sources_of(inputs: Vec<DataSource>, settings: &Settings) -> Result<Vec<Source>> {
    let mut sources = Vec::new();
    for DataSource(input) in inputs {
        match input {
            DataSourceKind::Place(place) => sources.extend(find_inputs(&[place], settings)?),
            DataSourceKind::InMemory(source) => sources.push(source),
        }
    }
    Ok(sources)
}
