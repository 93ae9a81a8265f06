//! `quis serve`: labelling in a browser, as a team.

use std::{collections::BTreeSet, path::PathBuf, time::Duration};

use clap::Args;
use serde_json::json;

use super::{
    failure,
    label::{can_be_read_again, open_gold},
    options::{self, Options},
    queue::{self, ItemFlags},
    reply::Reply,
};
use crate::{
    error::{Error, Result},
    labelling::{
        Pool,
        team::{TeamRequest, TeamSession},
    },
    render::terminal::plain,
    report::Verdict,
    server::{Address, Links, Server},
    settings::fold,
};

/// The shortest and the longest time for which an item may be kept.
const HOLDS: std::ops::RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_secs(7 * 24 * 3600);

/// Label in a browser, alone or as a team
#[derive(Args)]
#[command(
    mut_arg("overlap", |flag| flag.hide(true)),
    after_help = "Examples:\n  quis serve --as ana --as ben --overlap-share 0.1\n  quis serve --as ana --url https://labels.example.org --links links.json"
)]
pub struct ServeCommand {
    /// A person who labels. Each gets a private link
    #[arg(long = "as", required = true, value_name = "NAME", value_parser = queue::name)]
    names: Vec<String>,
    /// The JSONL file to append to [default: the one that gold names]
    #[arg(long, value_name = "FILE")]
    to: Option<PathBuf>,
    /// The share of the items that goes to a second person
    #[arg(long, value_name = "SHARE", default_value_t = 0.0, value_parser = share)]
    overlap_share: f64,
    /// How long an item is kept for a person who has walked away
    #[arg(long, value_name = "SPAN", default_value = "10m", value_parser = hold)]
    hold: Duration,
    /// The folder that items' images are in
    #[arg(long, value_name = "DIR")]
    images: Option<PathBuf>,
    /// The address to listen on
    #[arg(long, default_value = "127.0.0.1", help_heading = "Server")]
    host: String,
    /// The port to listen on, or 0 for any that is free
    #[arg(long, default_value_t = 7847, help_heading = "Server")]
    port: u16,
    /// The address that people open, if a proxy stands in front
    #[arg(long, help_heading = "Server")]
    url: Option<String>,
    /// Keep the links in this file, so that they outlast a restart
    #[arg(long, value_name = "FILE", help_heading = "Server")]
    links: Option<PathBuf>,
    #[command(flatten)]
    selection: ItemFlags,
    #[command(flatten)]
    options: Options,
}

fn share(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|share| (0.0..=1.0).contains(share)).ok_or("a share is from 0 to 1")
}

fn hold(text: &str) -> Result<Duration, &'static str> {
    humantime::parse_duration(text)
        .ok()
        .filter(|span| HOLDS.contains(span))
        .ok_or("write a span from 1s to 7d, such as 10m")
}

impl ServeCommand {
    pub fn run(self) -> Result<Reply> {
        let items = self.selection.request(None);
        if items.pool == Pool::Overlap {
            return Err(Error::usage(
                "a team shares its items as it goes",
                "Pass --overlap-share in the place of --overlap.",
            ));
        }
        if self.names.iter().map(|name| fold(name)).collect::<BTreeSet<_>>().len() < self.names.len() {
            return Err(Error::usage("two people have the same name", "Give each --as a name of its own."));
        }
        let address = Address::bind(&self.host, self.port, self.url.as_deref())?;
        let mut settings = self.selection.settings(&self.options)?;
        let (gold, mut notices) = open_gold(self.to.as_deref(), &mut settings)?;
        let assessment = options::assess(&settings)?;
        if !can_be_read_again(&settings) {
            return Err(Error::usage(
                "the lead's page has to read the inputs again",
                "Save what is piped in to a file.",
            ));
        }
        if assessment.report().blocker().is_some() {
            return Ok(queue::reply(&assessment.queue_with(&items, None), "").advisory(self.options.advisory));
        }
        let request =
            TeamRequest { names: self.names.clone(), items, overlap_share: self.overlap_share, hold: self.hold };
        let team = TeamSession::new(assessment.question_source(&request.items)?, request)?;
        if team.left() == 0 {
            notices += "Nothing is left to label. `quis queue` says why.\n";
        }
        if address.is_exposed() {
            notices +=
                "The links travel unencrypted. Beyond a network that you trust, put TLS in front: see docs/serve.md.\n";
        }

        let (selection, options, gold_inputs) = (self.selection, self.options, settings.gold);
        // The settings are made anew each time, since they hold the present.
        let assess =
            move || options::assess(&crate::Settings { gold: gold_inputs.clone(), ..selection.settings(&options)? });
        let server =
            Server::new(address, Links::new(&self.names, self.links)?, (team, gold), self.images, Box::new(assess))?;
        failure::deliver_early(announcement(&server, &notices));
        Err(server.run())
    }
}

fn announcement(server: &Server, notices: &str) -> Reply {
    let (lead, people) = server.links();
    let width = people.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let listed: String =
        people.iter().map(|(name, url)| format!("  {:width$}  {}\n", plain(name), plain(url))).collect();
    let links: Vec<_> = people.iter().map(|(name, url)| json!({"name": name, "url": url})).collect();
    Reply::new(Verdict::Pass, "The server is listening.").with("serve", json!({"url": lead, "links": links})).saying(format!(
        "{notices}Your page, with progress and verdicts:\n  {}\nSend each person their own link:\n{listed}Press Ctrl-C to stop.\n",
        plain(&lead)
    ))
}
