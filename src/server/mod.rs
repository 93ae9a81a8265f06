//! `quis serve`: the labelling page for each person, and the lead's page.
//!
//! ```text
//! http (connections and their limits) → routes (host, origin, token) → labelling | lead | images
//! ```

mod http;
mod images;
mod labelling;
mod lead;
mod links;
mod routes;
mod screen;

use std::{
    net::{IpAddr, TcpListener},
    path::PathBuf,
    sync::{Mutex, MutexGuard, PoisonError},
};

use hyper::Uri;

pub use self::links::Links;
use self::{images::ImageFolder, labelling::LabellingApi, lead::Standing};
use crate::{
    assessment::Assessment,
    error::{Error, Result},
    labelling::team::TeamSession,
    store::gold::GoldFile,
};

/// Reads the inputs again, and assesses them.
pub type Assess = Box<dyn Fn() -> Result<Assessment> + Send + Sync>;

/// Where the server listens, and where people reach it.
pub struct Address {
    listener: TcpListener,
    /// The scheme and the host of every link, such as `https://labels.example.org`.
    origin: String,
    /// The origin, and the path under which a proxy passes requests on.
    base: String,
}

impl Address {
    /// Listens on `host`. `public` is the address that people use, if it is another.
    pub fn bind(host: &str, port: u16, public: Option<&str>) -> Result<Self> {
        let address = host.parse::<IpAddr>().ok();
        if public.is_none() && address.is_some_and(|address| address.is_unspecified()) {
            let fix = "Pass the address that people will open as --url, or this machine's own name as --host.";
            return Err(Error::usage(format!("a link cannot lead to {host}"), fix));
        }
        let refusal = |cause| {
            Error::usage(
                format!("cannot listen on {host}, port {port}: {cause}"),
                "Choose another --port, or 0 for any.",
            )
        };
        let listener = TcpListener::bind((host, port)).map_err(refusal)?;
        let port = listener.local_addr().map_err(refusal)?.port();
        let base = match (public, address) {
            (Some(public), _) => public.trim_end_matches('/').to_owned(),
            (None, Some(IpAddr::V6(address))) => format!("http://[{address}]:{port}"),
            (None, _) => format!("http://{host}:{port}"),
        };
        let origin = origin_of(&base).ok_or_else(|| {
            Error::usage(format!("{base:?} is no web address"), "Write --url as https://labels.example.org.")
        })?;
        Ok(Self { listener, origin, base })
    }

    /// Whether tokens would cross a network unencrypted.
    pub fn is_exposed(&self) -> bool {
        let is_loopback = self.listener.local_addr().is_ok_and(|address| address.ip().is_loopback());
        !is_loopback && self.origin.starts_with("http:")
    }

    pub fn link(&self, token: &str) -> String {
        format!("{}/{token}/", self.base)
    }
}

/// The origin as a browser writes it: in lower case, and without a default port.
fn origin_of(url: &str) -> Option<String> {
    let url: Uri = url.to_lowercase().parse().ok()?;
    let (scheme, authority) = (url.scheme_str()?, url.authority()?.as_str());
    let default_port = [("http", ":80"), ("https", ":443")].into_iter().find(|(known, _)| *known == scheme)?.1;
    Some(format!("{scheme}://{}", authority.trim_end_matches(default_port)))
}

pub struct Server {
    address: Address,
    links: Mutex<Links>,
    labelling: Mutex<LabellingApi>,
    standing: Standing,
    images: Option<ImageFolder>,
}

impl Server {
    pub fn new(
        address: Address,
        links: Links,
        (team, gold): (TeamSession, GoldFile),
        images: Option<PathBuf>,
        assess: Assess,
    ) -> Result<Self> {
        let images = images.as_deref().map(ImageFolder::open).transpose()?;
        let standing = Standing::new(assess, gold.path.clone());
        let labelling = LabellingApi::new(team, gold, images.is_some())?;
        Ok(Self { address, links: links.into(), labelling: labelling.into(), standing, images })
    }

    /// The lead's link, and each person's name and link.
    pub fn links(&self) -> (String, Vec<(String, String)>) {
        let links = locked(&self.links);
        let of_people = links.people().map(|(name, token)| (name.to_owned(), self.address.link(token)));
        (self.address.link(links.lead()), of_people.collect())
    }

    /// Answers requests until the process ends. It returns only if it cannot start.
    pub fn run(self) -> Error {
        let Err(cause) = http::serve(self);
        Error::usage(format!("cannot serve: {cause}"), "Check the limits on open files and threads.")
    }
}

/// A request that panicked has saved all of its rows or none, so the others can go on.
fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
