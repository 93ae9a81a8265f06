//! Takes the census that the readers of some exports need, over all the inputs of a run.

use std::{
    io,
    sync::{Arc, Mutex, PoisonError},
};

use foldhash::HashMap;

use super::{exports::Census, open::OpenInput, request::ReadRequest, source::Source};
use crate::settings::Settings;

/// A tool's census is taken when its first file is opened, so a run without such a file pays nothing.
pub struct LookAhead<'a> {
    sources: Vec<&'a Source>,
    settings: &'a Settings,
    by_tool: Mutex<HashMap<&'static str, Arc<Census>>>,
}

impl<'a> LookAhead<'a> {
    pub fn new(sources: impl IntoIterator<Item = &'a Source>, settings: &'a Settings) -> Self {
        Self { sources: sources.into_iter().collect(), settings, by_tool: Mutex::default() }
    }

    /// Opens one of the sources, ready to be read.
    pub fn open(&self, source: &Source, request: ReadRequest) -> io::Result<OpenInput> {
        let mut input = OpenInput::open(source, request)?;
        let Some(mut file) = input.export.clone().filter(|file| file.export.needs_census) else { return Ok(input) };
        let mut by_tool = self.by_tool.lock().unwrap_or_else(PoisonError::into_inner);
        let census = by_tool.entry(input.format).or_insert_with(|| Arc::new(self.census_of(input.format)));
        file.census = census.clone();
        input.export = Some(file);
        Ok(input)
    }

    /// An input that cannot be read is left for the real reading to report.
    fn census_of(&self, tool: &str) -> Census {
        let mut census = Census::default();
        for source in &self.sources {
            if let Ok(input) = OpenInput::open(source, ReadRequest::new(self.settings))
                && input.format == tool
            {
                drop(input.count_into(&mut census));
            }
        }
        census
    }
}
