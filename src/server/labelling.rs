//! What a labeller's page asks for, and what it is told. A request that is sent twice takes effect once.

use std::{collections::HashMap, time::SystemTime};

use hyper::StatusCode;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{
    links::random_token,
    screen::{ItemScreen, ShownQuestion},
};
use crate::{
    error::{ErrorCode, Result},
    labelling::team::{MemberId, TeamSession},
    render::content::Images,
    store::gold::GoldFile,
};

/// A request from the page. It has no name in it, since the token decides who is asking.
#[derive(Clone, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PageRequest {
    action: ActionKind,
    /// The ticket and the item of the screen on which the person acted.
    #[serde(default)]
    ticket: String,
    #[serde(default)]
    item: String,
    #[serde(default)]
    answers: Vec<String>,
    #[serde(default)]
    note: String,
}

#[derive(Clone, Copy, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
enum ActionKind {
    /// Show the item at hand, or the next one.
    Show,
    /// The person is still at work on their item.
    Keep,
    Answer,
    Skip,
    Undo,
}

#[derive(Serialize)]
pub struct PageResponse {
    /// What became of the request, for the person to read.
    message: String,
    /// `None` if the page should stay as it is.
    screen: Option<PageState>,
}

#[derive(Serialize)]
struct PageState {
    ticket: String,
    /// `None` when nothing is left for this person.
    item: Option<String>,
    questions: Vec<ShownQuestion>,
    note: String,
    labelled: u64,
    left: u64,
    can_undo: bool,
    /// What the page says of skipping. It is empty unless a draw is served.
    advice: String,
}

pub struct LabellingApi {
    pub team: TeamSession,
    gold: GoldFile,
    images: Images,
    /// Decides the order of candidates, and tells the tickets given since the server started from older ones.
    secret: String,
    /// Each person's last request that took effect.
    last_done: HashMap<MemberId, PageRequest>,
}

impl LabellingApi {
    pub fn new(team: TeamSession, gold: GoldFile, serves_images: bool) -> Result<Self> {
        let images = if serves_images { Images::Served } else { Images::Named };
        Ok(Self { team, gold, images, secret: random_token()?, last_done: HashMap::new() })
    }

    pub fn act(&mut self, member: MemberId, action: PageRequest) -> (StatusCode, PageResponse) {
        let (now, is_repeat) = (SystemTime::now(), self.last_done.get(&member) == Some(&action));
        let (status, message) = match action.action {
            ActionKind::Keep => {
                self.team.keep(member, now);
                return (StatusCode::OK, PageResponse { message: String::new(), screen: None });
            }
            ActionKind::Show => (StatusCode::OK, ""),
            kind if is_repeat => (StatusCode::OK, kind.confirmation()),
            _ if action.ticket != self.ticket(member) => (StatusCode::CONFLICT, self.why_out_of_date(member, &action)),
            kind => match self.carry_out(member, action, now) {
                Ok(()) => (StatusCode::OK, kind.confirmation()),
                Err(error) => {
                    let (status, fix) = match error.code {
                        ErrorCode::WriteFailed => {
                            (StatusCode::INSUFFICIENT_STORAGE, "Tell whoever runs quis, then try again.")
                        }
                        _ => (StatusCode::UNPROCESSABLE_ENTITY, error.fix.as_str()),
                    };
                    return (
                        status,
                        PageResponse { message: format!("Not saved: {}. {fix}", error.message), screen: None },
                    );
                }
            },
        };
        // Appending nothing finds what others have added. If that fails, so will the next label, which says why.
        let _ = self.gold.append("");
        self.team.pass_over(&self.gold.take_rows_of_others());
        self.team.deal(member, now);
        (status, PageResponse { message: message.into(), screen: Some(self.screen(member)) })
    }

    fn carry_out(&mut self, member: MemberId, action: PageRequest, now: SystemTime) -> Result<()> {
        match action.action {
            ActionKind::Answer => {
                let screen = self.item_screen(member);
                let remark = screen.order_remark().filter(|_| !action.note.trim().is_empty()).unwrap_or_default();
                let (ratings, note) = (screen.ratings(&action.answers), format!("{}{remark}", action.note.trim()));
                self.team.answer(member, &ratings, &note, now, |rows| self.gold.append(rows))?;
            }
            ActionKind::Undo => self.team.undo(member, now, |rows| self.gold.append(rows))?,
            ActionKind::Skip => self.team.skip(member),
            ActionKind::Show | ActionKind::Keep => {}
        }
        self.last_done.insert(member, action);
        Ok(())
    }

    fn why_out_of_date(&self, member: MemberId, action: &PageRequest) -> &'static str {
        let is_since_start = action.ticket.starts_with(&self.start_id());
        match action.action {
            ActionKind::Answer if is_since_start => {
                "Not saved: that item had been dealt with already, perhaps in another tab. This is your item now."
            }
            ActionKind::Answer if self.team.had_labelled(member, &action.item) => {
                "quis was restarted. A label of yours on that item was saved before then, and was left as it is."
            }
            ActionKind::Answer => "Not saved: quis was restarted. Please answer the item that is shown now.",
            _ => "Nothing was changed, since the page was out of date. This is your item now.",
        }
    }

    fn start_id(&self) -> String {
        format!("{:016x}", xxh3_64(self.secret.as_bytes()))
    }

    /// Names the person's screen as it stands.
    fn ticket(&self, member: MemberId) -> String {
        format!("{}-{}", self.start_id(), self.team.turn(member))
    }

    /// The order of the candidates is random, and stays the same when a person sees an item again.
    fn item_screen(&self, member: MemberId) -> ItemScreen<'_> {
        let questions = self.team.questions(member);
        let item = questions.first().map_or("", |question| &question.item);
        let reversed = xxh3_64(format!("{} {member} {item}", self.secret).as_bytes()).is_multiple_of(2);
        ItemScreen::new(questions, reversed)
    }

    fn screen(&self, member: MemberId) -> PageState {
        let (team, shown) = (&self.team, self.item_screen(member));
        PageState {
            ticket: self.ticket(member),
            item: team.questions(member).first().map(|question| question.item.clone()),
            questions: shown.shown(self.images),
            note: team.note(member).trim_end_matches(&shown.order_remark().unwrap_or_default()).into(),
            labelled: team.labelled(member),
            left: team.left(),
            can_undo: team.can_undo(member),
            advice: team.advice().unwrap_or_default(),
        }
    }
}

impl ActionKind {
    fn confirmation(self) -> &'static str {
        match self {
            Self::Answer => "Saved.",
            Self::Skip => "Skipped.",
            Self::Undo => "Undone.",
            Self::Show | Self::Keep => "",
        }
    }
}
