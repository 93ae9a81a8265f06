//! `quis serve`: labelling in a browser, as a team.

use std::{
    collections::BTreeSet,
    io::{self, Write},
    path::PathBuf,
    sync::Arc,
    time::Duration,
};

use clap::Args;
use serde_json::json;

use super::{
    failure,
    label::session::{follow_in_background, open_gold, start_session},
    options::Options,
    queue::{self, ItemFlags},
    reply::Reply,
};
use crate::{
    error::{Error, Result},
    labelling::{Pool, team::TeamRequest},
    render::{terminal::plain, text::for_build_log},
    report::Verdict,
    server::{Address, Home, ImageFolder, Links, Server},
    settings::{duration_of, fold},
};

/// The shortest and the longest time for which an item may be kept.
const HOLDS: std::ops::RangeInclusive<Duration> = Duration::from_secs(1)..=Duration::from_secs(7 * 24 * 3600);

/// Label in a browser, alone or as a team
#[derive(Args)]
#[command(
    mut_arg("overlap", |flag| flag.hide(true)),
    after_help = "Examples:\n  quis serve --as ana --as ben --overlap-share 0.1\n  quis serve --as ana --url https://labels.example.org"
)]
pub struct ServeCommand {
    /// A person who labels. Each gets a private link, and keeps it at the next start
    #[arg(long = "as", value_name = "NAME", value_parser = queue::name)]
    names: Vec<String>,
    /// The JSONL file to append to [default: the one that gold names, or gold.jsonl]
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
    /// The file that keeps the links [default: in .quis-serve, beside the gold]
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
    duration_of(text).filter(|span| HOLDS.contains(span)).ok_or("write a span from 1s to 7d, such as 10m")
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
        let images = self.images.as_deref().map(ImageFolder::open).transpose()?;
        let (gold, mut notices) = open_gold(self.to.as_deref(), &self.selection.settings(&self.options)?)?;
        let home = Home::claim(&gold)?;
        let address = Address::bind(&self.host, self.port, self.url.as_deref())?;
        let links = Links(self.links.unwrap_or_else(|| home.links.clone()));
        let request =
            TeamRequest { names: self.names.clone(), items, overlap_share: self.overlap_share, hold: self.hold };

        let advisory = self.options.advisory;
        let (session, assessment) = start_session(self.selection.into(), self.options, &gold, &request)?;
        if session.has_pipe() {
            return Err(Error::usage("the server has to read its inputs again", "Save what is piped in to a file."));
        }
        if session.inspect().1.is_some() {
            return Ok(queue::reply(&assessment.queue_with(&request.items, None), "").advisory(advisory));
        }
        drop(assessment);
        if !request.names.is_empty() && session.inspect().0.team.left() == 0 {
            notices += "Nothing is left to label. `quis queue` says why.\n";
        }
        if address.is_exposed() {
            notices +=
                "The links travel unencrypted. Beyond a network that you trust, put TLS in front: see docs/serve.md.\n";
        }

        // The links are written last, so that a start that fails changes none.
        let tokens = links.add(&self.names)?;
        for name in tokens.people.keys() {
            // Someone from an earlier start may have a reviewer's name by now. Their own page tells them so.
            let _ = session.inspect().0.team.join(name);
        }
        let mut people: Vec<_> = tokens.people.into_iter().map(|(name, token)| (name, address.link(&token))).collect();
        people.sort_by_key(|(name, _)| self.names.iter().take_while(|given| fold(given) != fold(name)).count());
        failure::deliver_early(announcement(&address.link(&tokens.lead), &people, &notices));
        let session = Arc::new(session);
        follow_in_background(&session, tell_of_stop);
        Err(Server { address, links, session, images, parse_name: queue::name }.run())
    }
}

fn tell_of_stop(stop: Option<&Error>) {
    let line =
        stop.map_or("Labelling goes on.".into(), |error| format!("Labelling has stopped: {error}. {}", error.fix));
    // The server has to go on even if nobody reads its standard error any longer.
    let _ = writeln!(io::stderr(), "{}", for_build_log(&plain(&line)));
}

fn announcement(lead: &str, people: &[(String, String)], notices: &str) -> Reply {
    let width = people.iter().map(|(name, _)| name.chars().count()).max().unwrap_or(0);
    let listed: String =
        people.iter().map(|(name, url)| format!("  {:width$}  {}\n", plain(name), plain(url))).collect();
    let invitation = if people.is_empty() { "Add people there." } else { "Send each person their own link:" };
    let links: Vec<_> = people.iter().map(|(name, url)| json!({"name": name, "url": url})).collect();
    Reply::new(Verdict::Pass, "The server is listening.").with("serve", json!({"url": lead, "links": links})).saying(
        format!(
            "{notices}Your page, with progress and verdicts:\n  {}\n{invitation}\n{listed}Press Ctrl-C to stop.\n",
            plain(lead)
        ),
    )
}
