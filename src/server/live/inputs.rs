//! All that a reading of the inputs depends on.

use std::path::{Path, PathBuf};

use walkdir::WalkDir;

use super::mark::FileMark;
use crate::{
    error::{Error, Result},
    ingest,
    settings::Settings,
};

#[derive(PartialEq)]
pub struct Inputs {
    /// They lack `as_of`, which may differ each time.
    pub settings: Settings,
    /// The files of the inputs and of the state, but for the one that labels are appended to.
    files: Vec<PathBuf>,
    pub has_pipe: bool,
}

impl Inputs {
    pub fn of(settings: &Settings, gold: &Path) -> Result<Self> {
        let plan = ingest::plan(settings)?;
        let gold = gold.canonicalize().map_err(|cause| Error::reading(gold.display(), cause))?;
        let sources = plan.iter().map(|planned| planned.source.identity());
        let state = settings.state.iter().flat_map(|folder| WalkDir::new(folder).sort_by_file_name()).flatten();
        let files = sources.chain(state.map(walkdir::DirEntry::into_path)).filter(|file| *file != gold);
        Ok(Self {
            settings: Settings { as_of: None, ..settings.clone() },
            files: files.collect(),
            has_pipe: plan.iter().any(|planned| !planned.source.can_be_read_again()),
        })
    }

    pub fn marks(&self) -> Vec<FileMark> {
        self.files.iter().map(|file| FileMark::at_end_of(file)).collect()
    }
}
