//! `quis serve`: the labelling page for each person, and the lead's page.
//!
//! ```text
//! http (connections and their limits) → routes (host, origin, token) → labelling | lead | images
//! labelling, lead → live (the session and its files)
//! ```

mod home;
mod http;
mod images;
mod labelling;
mod lead;
mod links;
pub mod live;
mod routes;

use std::{
    net::{IpAddr, TcpListener},
    sync::Arc,
};

use hyper::Uri;

use self::live::LiveSession;
pub use self::{home::Home, images::ImageFolder, links::Links};
use crate::error::{Error, Result};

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

    /// The path of `--url`, which a proxy may or may not take off a request.
    fn prefix(&self) -> &str {
        self.base.splitn(4, '/').nth(3).unwrap_or_default()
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
    pub address: Address,
    pub links: Links,
    pub session: Arc<LiveSession>,
    pub images: Option<ImageFolder>,
    /// Checks a name that the lead types, as `--as` is checked.
    pub parse_name: fn(&str) -> Result<String, &'static str>,
}

impl Server {
    /// Answers requests until the process ends. It returns only if it cannot start.
    pub fn run(self) -> Error {
        let Err(cause) = http::serve(self);
        Error::usage(format!("cannot serve: {cause}"), "Check the limits on open files and threads.")
    }
}
