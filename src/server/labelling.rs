//! What a labeller's page asks for, and what it is told.
//!
//! A request names the questions that it is about, so one that is sent twice, late or after a restart does the same.

use std::time::SystemTime;

use hyper::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::live::{Desk, LiveSession};
use crate::{
    error::{Error, ErrorCode, Result},
    labelling::team::{Assignment, HistoryLine, MemberId, Screen, ShownQuestion},
    render::{
        content::{Images, Prose},
        text::without_controls,
    },
};

/// The reason may quote a reviewer, so only the lead is told it.
const STOPPED: &str = "Labelling has stopped, since quis cannot use its files. Tell the lead, whose page says why.";

/// A request from the page. It has no name in it, since the token decides who is asking.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageRequest {
    action: Action,
    #[serde(default)]
    assignment: Assignment,
    #[serde(default)]
    answers: Vec<String>,
    #[serde(default)]
    note: String,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    /// Show the item at hand, or the next one.
    Show,
    /// The person is still at work on their item.
    Keep,
    Answer,
    Skip,
    Withdraw,
    /// List the person's labels and skips.
    List,
    /// Show one of those.
    Open,
}

#[derive(Default, Serialize)]
pub struct PageResponse {
    /// What became of the request, for the person to read.
    message: String,
    /// `None` if the page should stay as it is.
    screen: Option<PageState>,
    #[serde(skip_serializing_if = "Option::is_none")]
    history: Option<Vec<HistoryLine>>,
}

#[derive(Serialize)]
struct PageState {
    /// `None` when nothing is left for this person.
    item: Option<PageItem>,
    /// What "Back" opens.
    before: Option<Assignment>,
    labelled: u64,
    left: u64,
    /// What the page says of skipping. It is empty unless a draw is served.
    advice: String,
}

#[derive(Serialize)]
struct PageItem {
    assignment: Assignment,
    round: Option<i32>,
    html: String,
    markdown: String,
    logged: Option<String>,
    questions: Vec<ShownQuestion>,
    note: String,
}

pub fn act(session: &LiveSession, name: &str, request: &PageRequest, images: Images) -> (StatusCode, PageResponse) {
    let now = SystemTime::now();
    let failure = if matches!(request.action, Action::Answer | Action::Withdraw) { "Not saved: " } else { "" };
    let Ok(mut desk) = session.desk(now) else {
        let message = format!("{failure}{STOPPED}");
        return (StatusCode::SERVICE_UNAVAILABLE, PageResponse { message, ..PageResponse::default() });
    };
    let refusal = |error: Error| format!("{failure}{}. {}", error.message, error.fix);
    let mut page = match desk.team.join(name) {
        Ok(member) => Page { desk: &mut desk, member, images, now },
        Err(error) => {
            return (StatusCode::FORBIDDEN, PageResponse { message: refusal(error), ..PageResponse::default() });
        }
    };
    match page.carry_out(request) {
        Ok(response) => (StatusCode::OK, response),
        // The questions are gone, so trying again would be of no use.
        Err(error) if error.code == ErrorCode::UnreadableInput => {
            let next = page.next(String::new()).unwrap_or_default();
            (StatusCode::CONFLICT, PageResponse { message: refusal(error), ..next })
        }
        Err(error) if error.code == ErrorCode::WriteFailed => {
            let message = refusal(Error { fix: "Tell whoever runs quis, then try again.".into(), ..error });
            (StatusCode::INSUFFICIENT_STORAGE, PageResponse { message, ..PageResponse::default() })
        }
        Err(error) => {
            (StatusCode::UNPROCESSABLE_ENTITY, PageResponse { message: refusal(error), ..PageResponse::default() })
        }
    }
}

/// One person's page, for the length of a request.
struct Page<'a> {
    desk: &'a mut Desk,
    member: MemberId,
    images: Images,
    now: SystemTime,
}

impl Page<'_> {
    fn carry_out(&mut self, request: &PageRequest) -> Result<PageResponse> {
        let PageRequest { action, assignment, answers, note } = request;
        let message = match action {
            Action::Show => String::new(),
            Action::Answer => self.desk.answer(self.member, assignment, answers, note, self.now)?,
            Action::Skip => self.desk.skip(self.member, assignment, note, self.now),
            Action::Withdraw => self.desk.withdraw(self.member, assignment, note, self.now)?,
            Action::Keep => {
                self.desk.team.keep(self.member, &assignment.item, self.now);
                return Ok(PageResponse::default());
            }
            Action::List => {
                let history = Some(self.desk.team.history_lines(self.member)?);
                return Ok(PageResponse { history, ..PageResponse::default() });
            }
            Action::Open => {
                let screen = self.desk.team.screen(self.member, assignment)?;
                return Ok(self.showing(Some(screen), String::new()));
            }
        };
        self.next(message)
    }

    fn next(&mut self, message: String) -> Result<PageResponse> {
        let screen = self.desk.next(self.member, self.now)?;
        Ok(self.showing(screen, message))
    }

    fn showing(&self, screen: Option<Screen>, message: String) -> PageResponse {
        let team = &self.desk.team;
        let before = team.before(self.member, screen.as_ref().map(|screen| &screen.assignment));
        let item = screen.map(|screen| PageItem {
            assignment: screen.assignment,
            round: screen.round,
            html: screen.content.to_html(Prose::AsLogged, self.images),
            markdown: screen.content.to_html(Prose::Markdown, self.images),
            logged: screen.logged.map(|logged| without_controls(&logged).into()),
            questions: screen.questions,
            note: screen.note,
        });
        let state = PageState {
            item,
            before,
            labelled: team.labelled_since(self.member, Timestamp::MIN).values().sum(),
            left: team.left(),
            advice: team.advice().unwrap_or_default(),
        };
        PageResponse { message, screen: Some(state), history: None }
    }
}
