//! The lead's page: the report's verdict and next step, each person's progress, and what waits for someone.

use std::time::SystemTime;

use askama::Template;
use jiff::Timestamp;

use super::{Server, live::Standing};
use crate::{
    error::{Error, ErrorCode, Result},
    labelling::team::{MemberProgress, WaitingItem},
    render::{self, Badge, text},
    report::{Report, Trust},
    words::{NO_FIGURE, count, figure, number, percent},
};

const MOST_ROWS: usize = 100;

#[derive(Template)]
#[template(path = "lead.html")]
struct LeadPage<'a> {
    report: &'a Report,
    verdict: Badge,
    /// When the inputs were read, in ISO 8601.
    time: String,
    /// The report's own sentence on how many items have a label.
    queue: Option<String>,
    stop: Option<Error>,
    people: Vec<PersonRow>,
    waiting: Vec<WaitingItem>,
    more_waiting: usize,
    checks: Vec<CheckRow>,
    more_checks: usize,
}

struct PersonRow {
    name: String,
    link: String,
    labels: String,
    agreement: String,
}

struct CheckRow {
    verdict: Badge,
    name: String,
    kappa: String,
    labels: String,
    explanation: String,
}

/// Calls `show` with the report that `quis run` would write now. If an input cannot be read, that says so.
fn with_report<T>(server: &Server, show: impl FnOnce(&Report, &Standing) -> T) -> T {
    let standing = server.session.standing(SystemTime::now());
    match &standing.assessment {
        Ok(assessment) => show(assessment.report(), &standing),
        Err(error) => show(&Report::of_error(error), &standing),
    }
}

pub fn report(server: &Server) -> Result<String> {
    with_report(server, |report, _| render::page(report))
}

pub fn page(server: &Server) -> Result<String> {
    with_report(server, |report, standing| {
        let (desk, stop) = server.session.inspect();
        let mut waiting = desk.team.waiting();
        let ratings = desk.team.source().ratings.clone();
        drop(desk);
        let more_waiting = waiting.len().saturating_sub(MOST_ROWS);
        waiting.truncate(MOST_ROWS);
        let person = |(name, token): (String, String)| {
            let link = server.address.link(&token);
            // The last reading that worked lacks the labels given since, which would seem to be lost.
            if stop.is_some() {
                return PersonRow { name, link, labels: NO_FIGURE.into(), agreement: NO_FIGURE.into() };
            }
            let MemberProgress { labels, compared, agreed } = MemberProgress::of(&ratings, &name);
            let agreement = match compared {
                0 => "No item shared yet".into(),
                _ => format!("{} of {}", percent(agreed as f64 / compared as f64), count(compared, "comparison")),
            };
            PersonRow { name, link, labels: number(labels), agreement }
        };
        let gated = report.trust.iter().filter(|cell| cell.gated);
        let page = LeadPage {
            report,
            verdict: Badge::verdict(report.verdict),
            time: format!("{:.0}", Timestamp::try_from(standing.time).unwrap_or_default()),
            queue: (report.queue.judged > 0).then(|| render::queue_in_words(&report.queue)),
            stop: stop.clone(),
            people: server.links.read()?.into_iter().flat_map(|tokens| tokens.people).map(person).collect(),
            waiting,
            more_waiting,
            checks: gated.clone().take(MOST_ROWS).map(check_row).collect(),
            more_checks: gated.count().saturating_sub(MOST_ROWS),
        };
        page.render().map_err(|cause| Error::new(ErrorCode::Internal, cause, "Report this as a bug."))
    })
}

fn check_row(cell: &Trust) -> CheckRow {
    CheckRow {
        verdict: Badge::verdict(cell.verdict),
        name: text::clip(&cell.cell.to_string(), 200),
        kappa: cell.kappa.value().map_or(NO_FIGURE.into(), figure),
        labels: number(cell.n),
        explanation: text::clip(&cell.explanation, 600),
    }
}

/// Gives a person a link, unless they have one.
pub fn add_person(server: &Server, name: &str) -> Result<()> {
    let name = (server.parse_name)(name).map_err(|rule| Error::usage(rule, "Type another name."))?;
    server.session.inspect().0.team.join(&name)?;
    server.links.add(&[name]).map(drop)
}
