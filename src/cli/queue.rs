use std::{
    fs, io,
    path::{Path, PathBuf},
};

use clap::Args;

use super::{
    answer::{Answer, style},
    failure::hold_off_interrupts,
    options::{self, Options},
};
use crate::{
    analysis::sampler::Pool,
    error::{Error, ErrorCode, Result},
    ingest,
    labelling::{Form, Question, Questions, Request, worksheet},
    ratings::Ratings,
    render::terminal::{self, plain},
    report::{Code, QueueItem, QueueState, Report, Role},
    settings::Settings,
    store, words,
};

const ITEMS_LISTED: usize = 20;
const ITEMS_IN_A_WORKSHEET: usize = 100;

/// What a person should label next
#[derive(Args)]
#[command(after_help = "Examples:\n  quis queue --limit 10\n  quis queue --csv labels/ana.csv --as ana")]
pub struct Queue {
    /// How many items to draw [default: 20, or 100 for a worksheet]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Write them as a worksheet. Filled in and saved, it is read as gold
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Separate the worksheet's cells with semicolons, for a spreadsheet that has decimal commas
    #[arg(long, requires = "csv")]
    semicolons: bool,
    /// Who will label them
    #[arg(long = "as", value_name = "NAME", value_parser = name)]
    name: Option<String>,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    options: Options,
}

/// The flags that `queue` and `label` share.
#[derive(Args)]
pub struct Selection {
    /// Serve only this dimension
    #[arg(long, value_name = "NAME")]
    dimension: Vec<String>,
    /// Serve items that have no content too, for people who look them up elsewhere
    #[arg(long)]
    ids_only: bool,
    /// Serve items that reviewers disagree on. Their labels are targeted, and stay out of the gate
    #[arg(long, conflicts_with = "overlap")]
    disputed: bool,
    /// Serve items that another person has labelled, to measure how well people agree
    #[arg(long)]
    overlap: bool,
    /// The source that the labels carry [default: one that human_sources admits]
    #[arg(long, value_name = "NAME", value_parser = name)]
    pub source: Option<String>,
}

/// A name is written to a worksheet as it is, so it must not look like a formula.
pub fn name(text: &str) -> Result<String, &'static str> {
    let is_name = text.trim().starts_with(char::is_alphanumeric) && plain(text) == text;
    is_name.then(|| text.trim().into()).ok_or("a name starts with a letter or digit, and has no control characters")
}

impl Selection {
    /// A blocker casts doubt on what the items are, so nobody is asked to spend time on them.
    pub fn questions<'a>(
        &self,
        ratings: &'a Ratings,
        report: &Report,
        name: Option<&str>,
    ) -> Result<Option<Questions<'a>>> {
        let pool = match (self.disputed, self.overlap) {
            (true, _) => Pool::Disputed,
            (_, true) => Pool::Overlap,
            _ => Pool::Unlabelled,
        };
        let request = Request { pool, name, dimensions: &self.dimension, needs_content: !self.ids_only };
        report.blocker().is_none().then(|| Questions::new(ratings, &request)).transpose()
    }

    /// The queue's state as an answer. `shown` comes before it.
    pub fn answer(&self, mut report: Report, shown: &str) -> Answer {
        if self.ids_only && report.queue.unlabelled > 0 {
            (report.queue.state, report.queue.servable) = (QueueState::Open, report.queue.unlabelled);
            report.findings.retain(|finding| finding.code != Code::QueueStarved);
        }
        let queue = &report.queue;
        let waiting = words::of(queue.unlabelled, queue.judged, "judged item");
        let reason = match queue.state {
            QueueState::Empty => "Nothing has been judged.".into(),
            QueueState::Done => format!("The queue is done: a human label is missing for {waiting}."),
            QueueState::Starved => format!("A human label is missing for {waiting}, and none has content to show."),
            QueueState::Open => format!(
                "The queue is open: a human label is missing for {waiting}, and {} can be served.",
                words::number(queue.servable)
            ),
        };
        let about_queue = [Code::QueueMismatch, Code::QueueStarved, Code::MachineInGold, Code::SuspectGold];
        let findings: Vec<_> = report.findings.iter().filter(|finding| about_queue.contains(&finding.code)).collect();
        let shown = format!("{shown}{}", terminal::findings(&findings, style()));
        Answer::focused(&report, queue.state.verdict(), reason, &shown).section("queue", queue)
    }

    /// Says why fewer were served than the count would suggest.
    pub fn shortfall(&self, questions: &Questions, served: bool) -> String {
        let withheld = format!(
            "Passed over {}: the content logged is not what was judged, or you have labelled another text of it.\n",
            words::count(questions.withheld, "item")
        );
        let lacking = if self.ids_only { "" } else { " and has content to show" };
        match questions.pool {
            _ if questions.withheld > 0 => withheld,
            _ if served => String::new(),
            Pool::Disputed => format!("Nothing to serve: no unlabelled item is disputed{lacking}.\n"),
            Pool::Overlap => format!("Nothing to serve: no item awaits a second opinion{lacking}.\n"),
            Pool::Unlabelled => format!("Nothing to serve: no item is unlabelled{lacking}.\n"),
        }
    }
}

impl Queue {
    pub fn run(self) -> Result<Answer> {
        let settings = self.options.settings()?;
        let mut so_far = settings.clone();
        so_far.gold.retain(|path| path.exists() || !self.csv.as_ref().is_some_and(|csv| is_same_place(csv, path)));
        let assessment = options::assess(&so_far)?;
        let ratings = assessment.ratings.clone();
        let (rows, mut report) = (&ratings.rows, assessment.into_report());
        let Some(mut questions) = self.selection.questions(&ratings, &report, self.name.as_deref())? else {
            report.queue.items = Some(Vec::new());
            return Ok(self.selection.answer(report, "").advisory(self.options.advisory));
        };
        let limit = self.limit.unwrap_or(if self.csv.is_some() { ITEMS_IN_A_WORKSHEET } else { ITEMS_LISTED });
        let drawn: Vec<_> = questions.by_ref().take(limit).collect();
        let mut said = self.selection.shortfall(&questions, !drawn.is_empty() || limit == 0);
        let worksheet = self.csv.as_deref().filter(|_| !drawn.is_empty());
        if let Some(path) = worksheet {
            said += &self.write_worksheet(path, &ratings, &drawn, &settings)?;
        }
        let listed = |question: Question| QueueItem {
            item: rows.items.name(question.item).into(),
            dimension: rows.vocabulary.dimensions[question.dimension].to_string(),
            content: question.content.filter(|_| !self.selection.ids_only),
            round: question.subjects[0].round,
            sampling: question.subjects[0].targeted.then(|| "targeted".into()),
        };
        report.queue.items = Some(drawn.into_iter().map(listed).collect());
        let shown = terminal::queue(&report.queue, style()) + &said;
        let answer = self.selection.answer(report, &shown).advisory(self.options.advisory);
        Ok(worksheet.into_iter().fold(answer, |answer, path| answer.with("worksheet", path.display().to_string())))
    }

    fn write_worksheet(
        &self,
        path: &Path,
        ratings: &Ratings,
        drawn: &[Question],
        settings: &Settings,
    ) -> Result<String> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            return Err(Error::usage("a worksheet is read back by its extension", "End its name in .csv.")
                .at(path.display(), None));
        }
        let form = Form::new(ratings, self.name.as_deref(), self.selection.source.as_deref())?;
        let bytes = worksheet::write(&form, drawn, if self.semicolons { b';' } else { b',' });
        let bytes = bytes.map_err(|cause| Error::writing(path, cause))?;
        match fs::read(path) {
            Ok(old) if !worksheet::is_blank(&form, &old) => {
                let message = "it holds labels or other work, and will not be replaced";
                let fix = "Keep it among the gold, and give the new worksheet another name.";
                return Err(Error::new(ErrorCode::WriteFailed, message, fix).at(path.display(), None));
            }
            Err(cause) if cause.kind() != io::ErrorKind::NotFound => return Err(Error::writing(path, cause)),
            _ => {}
        }
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).map_err(|cause| Error::writing(folder, cause))?;
        let writing = hold_off_interrupts();
        store::write_whole(path, &bytes)?;
        drop(writing);
        let (name, column) = (plain(&path.display().to_string()), plain(form.key(crate::settings::Field::Label)));
        let mut said = format!(
            "Wrote {} to {name}. Fill in `{column}` from the top, and save it as CSV in UTF-8.\n",
            words::count(drawn.len() as u64, "item")
        );
        if !is_read_as_gold(path, settings) {
            said += &not_gold(path);
        }
        Ok(said)
    }
}

pub fn is_same_place(a: &Path, b: &Path) -> bool {
    let place = |path: &Path| path.canonicalize().or_else(|_| std::path::absolute(path)).ok();
    place(a) == place(b)
}

/// Whether the settings lead to `path`, which has to exist, as gold or as both sides.
pub fn is_read_as_gold(path: &Path, settings: &Settings) -> bool {
    let plan = ingest::plan(settings).unwrap_or_default();
    let mut gold = plan.iter().filter(|planned| planned.role.is_none_or(|role| role == Role::Gold));
    gold.any(|planned| is_same_place(&planned.source.identity(), path))
}

pub fn not_gold(path: &Path) -> String {
    let name = plain(&path.display().to_string());
    format!("{name} is not among the gold inputs. Add it to `gold` or --gold, or its labels will not count.\n")
}
