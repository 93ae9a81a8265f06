//! The files that a command writes beside its answer.

use std::{fmt::Display, path::Path};

use super::{failure::hold_off_interrupts, reply::Reply};
use crate::{
    assessment::Assessment,
    error::{Error, Result},
    manifest::OutputKind,
    render::terminal::plain,
    store,
};

impl Reply {
    /// Writes the file unless `store::guard` refuses, prints its path, and adds that to the JSON reply under `key`.
    pub fn writing(
        self,
        key: &str,
        path: &Path,
        bytes: Result<Vec<u8>, impl Display>,
        assessment: &Assessment,
    ) -> Result<Self> {
        let (bytes, report) = (bytes.map_err(|cause| Error::writing(path, cause))?, assessment.report());
        let _writing = hold_off_interrupts();
        store::guard::write(path, &bytes, OutputKind::Answer, report)?;
        let name = path.display().to_string();
        Ok(self.saying(format!("Wrote {}\n", plain(&name))).with(key, name))
    }
}
