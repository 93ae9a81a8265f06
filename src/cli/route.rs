//! `quis route`.

use std::path::{Path, PathBuf};

use clap::Args;

use super::{
    failure::hold_off_interrupts,
    options::{self, Options},
    reply::{Reply, style},
};
use crate::{
    assessment::Assessment,
    error::{Error, Result},
    manifest::OutputKind,
    render::{routed, terminal},
    store,
};

/// Find the rule that leaves the most items to the reviewers, while those can be trusted
#[derive(Args)]
#[command(after_help = "Example:\n  quis route --csv routes.csv --min-accuracy 0.95")]
pub struct RouteCommand {
    /// Write every judged item with its rating, which is empty where a person has to look
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// The share of exact agreement with people that those items have to reach too
    #[arg(long, value_name = "SHARE")]
    min_accuracy: Option<f64>,
    #[command(flatten)]
    options: Options,
}

impl RouteCommand {
    pub fn run(self) -> Result<Reply> {
        let mut settings = self.options.settings()?;
        settings.route.min_accuracy = self.min_accuracy.or(settings.route.min_accuracy);
        let assessment = options::assess(&settings)?;
        let answer = assessment.route();
        let mut reply = Reply::of(&answer, &terminal::decisions::routes(&answer.section, style()));
        if let Some(path) = &self.csv {
            write_csv(path, &assessment)?;
            let name = path.display().to_string();
            reply = reply.saying(format!("Routes: {}\n", terminal::plain(&name))).with("csv", name);
        }
        Ok(reply.section("route", &answer.section).advisory(self.options.advisory))
    }
}

fn write_csv(path: &Path, assessment: &Assessment) -> Result<()> {
    let bytes = routed::csv(assessment.routed_items()).map_err(|cause| Error::writing(path, cause))?;
    let _writing = hold_off_interrupts();
    store::guard::write(path, &bytes, OutputKind::Answer, assessment.report())
}
