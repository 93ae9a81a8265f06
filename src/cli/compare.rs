//! `quis compare`.

use std::convert::Infallible;

use clap::Args;

use super::{
    options::{self, Options},
    reply::{self, Reply},
};
use crate::{
    error::{Error, Result},
    questions::CompareRequest,
    render::{
        document::{Page, Shown},
        markdown,
    },
};

/// Which of two reviewers or versions agrees better with people, or a ranking of all
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis compare skeptic@v1 skeptic@v2\n  quis compare judge@v1 judge@v2 sheet.csv --human-column expert\n  quis compare --dimension clarity"
)]
#[command(mut_arg("out", |out| out.value_name("FILE").help("Write the answer as a short Markdown comment, as for a pull request")))]
pub struct CompareCommand {
    /// The reviewer to match, as REVIEWER or REVIEWER@VERSION [default: rank all]
    a: Option<String>,
    /// The reviewer on trial. It passes if it is shown to be no worse
    b: Option<String>,
    /// Compare on this dimension only
    #[arg(long, value_name = "NAME")]
    dimension: Vec<String>,
    /// The difference in kappa that is too small to matter [default: 0.05]
    #[arg(long, value_name = "KAPPA")]
    margin: Option<f64>,
    /// How many broken, fixed and differing items to list, of each
    #[arg(long, value_name = "N", default_value_t = CompareRequest::default().limit)]
    limit: usize,
    #[command(flatten)]
    options: Options,
}

impl CompareCommand {
    pub fn run(mut self) -> Result<Reply> {
        let pair = match <[String; 2]>::try_from(self.options.take_names(self.a.into_iter().chain(self.b), 2)) {
            Ok(pair) => Some(pair),
            Err(names) if names.is_empty() => None,
            Err(names) => {
                let message = format!("{} is no file, and no second reviewer is named to compare it with", names[0]);
                return Err(Error::usage(message, "Name two reviewers, or none to rank them all."));
            }
        };
        // The report folder stays that of the settings, where the last report may name a baseline.
        let comment = self.options.out.take().map(|out| if out.is_dir() { out.join("compare.md") } else { out });
        let mut settings = self.options.settings()?;
        settings.compare.margin = self.margin.unwrap_or(settings.compare.margin);
        let request = CompareRequest { pair, dimensions: self.dimension, limit: self.limit };
        let assessment = options::assess(&settings)?;
        let answer = assessment.compare(&request);
        // People would take PASS for a verdict on the reviewers, which a ranking does not give.
        let (word, question) = match &request.pair {
            Some([a, b]) => ("PASS", format!("Is {b} as good as {a}?")),
            None => ("ranked", "Which reviewer agrees best with people?".into()),
        };
        let page = Page { question, ..reply::page(&answer, word, answer.section.section()) };
        let mut reply = Reply::showing(&answer, &page);
        if let Some(path) = comment {
            reply = reply.writing("comment", &path, Ok::<_, Infallible>(markdown::page(&page).into()), &assessment)?;
        }
        Ok(reply.advisory(self.options.advisory))
    }
}
