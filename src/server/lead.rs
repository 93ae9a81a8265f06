//! The lead's page: each person's progress, and the verdicts as they stand.

use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::{Duration, Instant},
};

use askama::Template;

use super::{Assess, Server, locked};
use crate::{
    assessment::Assessment,
    error::{Error, ErrorCode, Result},
    labelling::team::MemberProgress,
    render::{Badge, text},
    report::{Report, Trust},
    words::{NO_FIGURE, count, figure, number, percent},
};

/// The evals may grow too, so an assessment is not kept for longer than this.
const FRESH_FOR: Duration = Duration::from_secs(60);

const MOST_CHECKS: usize = 100;

/// The assessment of the inputs as they are now. Labellers never wait for it.
pub struct Standing {
    assess: Assess,
    gold: PathBuf,
    /// The last assessment, when it began, and the length that the gold file had then.
    last: Mutex<Option<(Arc<Assessment>, Instant, u64)>>,
}

impl Standing {
    pub fn new(assess: Assess, gold: PathBuf) -> Self {
        Self { assess, gold, last: Mutex::default() }
    }

    pub fn now(&self) -> Result<Arc<Assessment>> {
        let mut last = locked(&self.last);
        let (began, length) = (Instant::now(), self.gold.metadata().map_or(0, |file| file.len()));
        // The old rows are let go first, so that memory does not hold both.
        last.take_if(|(_, then, length_then)| *length_then != length || then.elapsed() > FRESH_FOR);
        match &*last {
            Some((assessment, ..)) => Ok(assessment.clone()),
            None => Ok(last.insert((Arc::new((self.assess)()?), began, length)).0.clone()),
        }
    }
}

#[derive(Template)]
#[template(path = "lead.html")]
struct LeadPage<'a> {
    report: &'a Report,
    verdict: Badge,
    remaining: String,
    people: Vec<PersonRow>,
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
    needed: String,
}

pub fn page(server: &Server) -> Result<String> {
    let assessment = server.standing.now()?;
    let report = assessment.report();
    let person = |(name, link): (String, String)| {
        let MemberProgress { labels, compared, agreed } = MemberProgress::of(&assessment.ratings, &name);
        let agreement = match compared {
            0 => "No item shared yet".into(),
            _ => format!("{} of {}", percent(agreed as f64 / compared as f64), count(compared, "comparison")),
        };
        PersonRow { name, link, labels: number(labels), agreement }
    };
    let check = |cell: &Trust| CheckRow {
        verdict: Badge::verdict(cell.verdict),
        name: text::clip(&cell.cell.to_string(), 200),
        kappa: cell.kappa.value().map_or(NO_FIGURE.into(), figure),
        labels: number(cell.n),
        needed: cell.labels_needed.map_or(NO_FIGURE.into(), |labels| format!("about {}", number(labels))),
    };
    let gated = report.trust.iter().filter(|cell| cell.gated);
    let left = count(locked(&server.labelling).team.left(), "label");
    let remaining = match assessment.labels_needed().values().sum() {
        0 => format!("No verdict waits for more labels. The queue has room for {left}."),
        needed => {
            format!("The open verdicts need about {}. The queue has room for {left}.", count(needed, "more label"))
        }
    };
    let page = LeadPage {
        report,
        verdict: Badge::verdict(report.verdict),
        remaining,
        people: server.links().1.into_iter().map(person).collect(),
        checks: gated.clone().take(MOST_CHECKS).map(check).collect(),
        more_checks: gated.count().saturating_sub(MOST_CHECKS),
    };
    page.render().map_err(|cause| Error::new(ErrorCode::Internal, cause, "Report this as a bug."))
}
