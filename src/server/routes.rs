//! Decides who is asking, and what they get. Every path starts with a token.

use std::net::IpAddr;

use askama::Template;
use hyper::{
    Method, Response, StatusCode,
    header::{self, HeaderName, HeaderValue},
    http::{request::Parts, uri::Authority},
};

use super::{Server, labelling, lead, links::Holder};
use crate::{
    error::{Error, ErrorCode},
    render::{self, content::Images},
};

pub type Reply = Response<Vec<u8>>;

/// A page may load the server's own script, style and images, and nothing else.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; \
                      connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/// The report is one file with its script within it. The sandbox gives it no origin to act from.
const REPORT_POLICY: &str = "sandbox allow-scripts allow-modals; default-src 'none'; script-src 'unsafe-inline'; \
                             style-src 'unsafe-inline'; img-src data:; base-uri 'none'; frame-ancestors 'none'";

const HTML: &str = "text/html; charset=utf-8";
const SCRIPT: &str = "text/javascript; charset=utf-8";
const JSON: &str = "application/json";

/// A page that names no icon makes the browser ask for one without a token.
const ICON: &str =
    r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 2 2"><circle cx="1" cy="1" r="1" fill="#1f5fbb"/></svg>"##;

#[derive(Template)]
#[template(path = "label.html")]
struct LabelPage<'a> {
    name: &'a str,
}

/// A request that has shown a token.
pub struct Visit {
    method: Method,
    token: String,
    /// What follows the token and its slash.
    page: Option<String>,
    holder: Holder,
}

/// Decides from a request's head whether to let it in, or else says why not.
pub fn admit(server: &Server, request: &Parts) -> Result<Visit, &'static str> {
    if !is_from_own_page(server, request) {
        return Err("This address is not the server's own. Start quis serve with it as --url.");
    }
    let path = request.uri.path().trim_start_matches('/');
    let path = path.strip_prefix(server.address.prefix()).and_then(|rest| rest.strip_prefix('/')).unwrap_or(path);
    let (token, page) = path.split_once('/').map_or((path, None), |(token, page)| (token, Some(page)));
    let holder =
        server.links.holder_of(token).ok_or("This link does not work. Ask whoever runs quis for a new one.")?;
    Ok(Visit { method: request.method.clone(), token: token.into(), page: page.map(String::from), holder })
}

pub fn respond(server: &Server, visit: &Visit, body: &[u8]) -> Reply {
    let reply = match (&visit.method, visit.page.as_deref(), &visit.holder) {
        // A page names its script and its requests relative to itself, so its address has to end in a slash.
        (&Method::GET, None, _) => {
            Some(with_header(refusal(StatusCode::FOUND, ""), header::LOCATION, &format!("{}/", visit.token)))
        }
        (&Method::GET, Some("style.css"), _) => Some(found("text/css; charset=utf-8", render::SERVER_STYLE.concat())),
        (&Method::GET, Some("icon.svg"), _) => Some(found("image/svg+xml", ICON)),
        (method, Some(page), Holder::Labeller(name)) => for_labeller(server, name, method, page, body),
        (method, Some(page), Holder::Lead) => for_lead(server, method, page, body),
        _ => None,
    };
    reply.unwrap_or_else(|| refusal(StatusCode::NOT_FOUND, "There is no such page."))
}

fn for_labeller(server: &Server, name: &str, method: &Method, page: &str, body: &[u8]) -> Option<Reply> {
    Some(match (method, page) {
        (&Method::GET, "") => found(HTML, LabelPage { name }.render().ok()?),
        (&Method::GET, "label.js") => found(SCRIPT, include_str!("../render/templates/label.js")),
        (&Method::GET, "questions.js") => found(SCRIPT, include_str!("../render/templates/questions.js")),
        (&Method::GET, "dom.js") => found(SCRIPT, include_str!("../render/templates/dom.js")),
        (&Method::GET, _) => {
            let (media_type, bytes) = server.images.as_ref()?.read(page.strip_prefix("image/")?)?;
            found(media_type, bytes)
        }
        (&Method::POST, "act") => match serde_json::from_slice(body) {
            Ok(request) => {
                let images = if server.images.is_some() { Images::Served } else { Images::Named };
                let (status, outcome) = labelling::act(&server.session, name, &request, images);
                reply(status, JSON, serde_json::to_vec(&outcome).ok()?)
            }
            Err(cause) => refusal(StatusCode::BAD_REQUEST, &format!("The request is not understood: {cause}.")),
        },
        _ => return None,
    })
}

fn for_lead(server: &Server, method: &Method, page: &str, body: &[u8]) -> Option<Reply> {
    let name = || serde_json::from_slice::<String>(body).ok();
    let reply = match (method, page) {
        (&Method::GET, "") => lead::page(server).map(|page| found(HTML, page)),
        (&Method::GET, "lead.js") => Ok(found(SCRIPT, include_str!("../render/templates/lead.js"))),
        (&Method::GET, "report") => lead::report(server)
            .map(|page| with_header(found(HTML, page), header::CONTENT_SECURITY_POLICY, REPORT_POLICY)),
        (&Method::POST, "add") => lead::add_person(server, &name()?).map(|()| found(JSON, "{}")),
        (&Method::POST, "withdraw") => server.links.withdraw(&name()?).map(|_| found(JSON, "{}")),
        _ => return None,
    };
    Some(reply.unwrap_or_else(|error: Error| {
        let status = match error.code {
            ErrorCode::Usage => StatusCode::UNPROCESSABLE_ENTITY,
            _ => StatusCode::INTERNAL_SERVER_ERROR,
        };
        refusal(status, &format!("{error}. {}", error.fix))
    }))
}

/// Whether the request is for this server, and was not made by another site's page.
///
/// Another site can point a name of its own at this machine, but not an IP address or `localhost`. Its pages can
/// post forms here, but those carry its origin and cannot be JSON.
fn is_from_own_page(server: &Server, request: &Parts) -> bool {
    let header = |name| request.headers.get(name).map(|value| value.to_str().unwrap_or_default().to_lowercase());
    let Some(host) = header(header::HOST).and_then(|host| host.parse::<Authority>().ok()) else { return false };
    let public = &server.address.origin;
    let is_own_host = public.split_once("://").is_some_and(|(_, own)| host == own)
        || host.host() == "localhost"
        || host.host().trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    let is_own_origin =
        header(header::ORIGIN).is_none_or(|origin| origin == *public || origin == format!("http://{host}"));
    let is_json = header(header::CONTENT_TYPE).is_some_and(|media_type| media_type.starts_with(JSON));
    is_own_host && is_own_origin && (request.method == Method::GET || is_json)
}

fn found(media_type: &str, body: impl Into<Vec<u8>>) -> Reply {
    reply(StatusCode::OK, media_type, body.into())
}

pub fn refusal(status: StatusCode, why: &str) -> Reply {
    reply(status, "text/plain; charset=utf-8", why.into())
}

fn reply(status: StatusCode, media_type: &str, body: Vec<u8>) -> Reply {
    let mut reply = Response::new(body);
    *reply.status_mut() = status;
    let headers = [
        (header::CONTENT_TYPE, media_type),
        (header::CONTENT_SECURITY_POLICY, POLICY),
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::REFERRER_POLICY, "same-origin"),
        (header::CACHE_CONTROL, "no-store"),
        (HeaderName::from_static("cross-origin-resource-policy"), "same-origin"),
    ];
    headers.into_iter().fold(reply, |reply, (name, value)| with_header(reply, name, value))
}

fn with_header(mut reply: Reply, name: HeaderName, value: &str) -> Reply {
    if let Ok(value) = HeaderValue::from_str(value) {
        reply.headers_mut().insert(name, value);
    }
    reply
}
