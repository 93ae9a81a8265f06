//! `quis queue`, and the flags that it shares with `quis label` and `quis serve`.

use std::path::{Path, PathBuf};

use clap::{ArgAction, Args};

use super::{
    failure::hold_off_interrupts,
    options::{self, Options},
    reply::{self, Reply},
};
use crate::{
    analysis::sampler::{self, Person},
    error::{Error, Result},
    ingest,
    labelling::{GoldRowWriter, LabelRequest, Pool, QuestionSource, Task, worksheet},
    manifest::OutputKind,
    questions,
    render::{
        document::{PageBlock, Section, Shown, findings},
        terminal::plain,
    },
    report::{Code, Finding, Queue, QueueState, Report, Role, Severity},
    settings::{Field, Rule, Settings},
    store, words,
};

const ITEMS_LISTED: usize = 20;
const ITEMS_IN_A_WORKSHEET: usize = 100;

/// What a person should label next
#[derive(Args)]
#[command(
    after_help = "Examples:\n  quis queue --limit 10\n  quis queue --csv labels/ana.csv --as ana\n  quis queue --between judge@v1 judge@v2\n  quis queue --canary 50"
)]
pub struct QueueCommand {
    /// How many items to draw [default: 20, or 100 for a worksheet]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Write them as a worksheet. Filled in and saved, it is read as gold
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Separate the worksheet's cells with semicolons, for a spreadsheet that has decimal commas
    #[arg(long, requires = "csv")]
    semicolons: bool,
    /// List a fixed set of N items for the reviewers to rate again every night, instead of items to label
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    #[arg(conflicts_with_all = ["limit", "csv", "name", "disputed", "overlap", "slice", "source", "between", "recheck"])]
    canary: Option<u32>,
    /// List the labelled items, without their labels, for a new prompt or reviewer to rate
    #[arg(long, conflicts_with = "canary")]
    #[arg(conflicts_with_all = ["limit", "csv", "name", "disputed", "overlap", "slice", "source", "between", "recheck"])]
    labelled: bool,
    /// Who will label them
    #[arg(long = "as", value_name = "NAME", value_parser = name)]
    name: Option<String>,
    #[command(flatten)]
    selection: ItemFlags,
    #[command(flatten)]
    options: Options,
}

/// The flags that `queue`, `label` and `serve` share.
#[derive(Args)]
pub struct ItemFlags {
    /// Serve only this dimension
    #[arg(long, value_name = "NAME")]
    dimension: Vec<String>,
    /// Serve only the items that have this value in this field, such as release=2.1
    #[arg(long, value_name = "FIELD=VALUE", value_parser = slice)]
    slice: Option<(String, String)>,
    /// Serve items that have no content too, for people who look them up elsewhere
    #[arg(long)]
    ids_only: bool,
    /// Serve items that reviewers disagree on. Their labels are targeted, and stay out of the gate
    #[arg(long, conflicts_with = "overlap")]
    disputed: bool,
    /// Serve items that another person has labelled, to measure how well people agree
    #[arg(long)]
    overlap: bool,
    /// Serve only the unlabelled items on which two reviewers or versions differ, for `quis compare A B`
    #[arg(long, num_args = 2, value_names = ["A", "B"], action = ArgAction::Set)]
    #[arg(conflicts_with_all = ["slice", "disputed", "overlap", "recheck"])]
    between: Vec<String>,
    /// Serve labelled items again, blind: the disagreements, mixed with a random sample of the agreements
    #[arg(long, conflicts_with_all = ["slice", "disputed", "overlap"])]
    recheck: bool,
    /// Serve the uniform queue, even while a draw waits for labels
    #[arg(long)]
    uniform: bool,
    /// The source that the labels carry [default: one that human_sources admits]
    #[arg(long, value_name = "NAME", value_parser = name)]
    source: Option<String>,
}

/// A name is written to a worksheet as it is, so it must not look like a formula.
pub fn name(text: &str) -> Result<String, &'static str> {
    let is_name = text.trim().starts_with(char::is_alphanumeric) && plain(text) == text;
    is_name.then(|| text.trim().into()).ok_or("a name starts with a letter or digit, and has no control characters")
}

pub fn slice(text: &str) -> Result<(String, String), &'static str> {
    let (field, value) = text.split_once('=').ok_or("a slice is a field and a value, such as release=2.1")?;
    Ok((field.trim().into(), value.trim().into()))
}

impl ItemFlags {
    /// The settings, with the field of `--slice` among those that are read.
    pub fn settings(&self, options: &Options) -> Result<Settings> {
        let mut settings = options.settings()?;
        if let Some((field, _)) = &self.slice {
            settings.slice_by(field);
        }
        Ok(settings)
    }

    pub fn request(&self, labeller: Option<String>) -> LabelRequest {
        let pool = match (self.disputed, self.overlap) {
            (true, _) => Pool::Disputed,
            (_, true) => Pool::Overlap,
            _ => Pool::Unlabelled,
        };
        LabelRequest {
            labeller,
            source: self.source.clone(),
            pool,
            dimensions: self.dimension.clone(),
            slice: self.slice.clone(),
            ids_only: self.ids_only,
            uniform: self.uniform,
            between: self.between.first().cloned().zip(self.between.last().cloned()),
            recheck: self.recheck,
        }
    }

    /// Says why fewer items were served than the count would suggest.
    pub fn shortfall(&self, source: &QuestionSource, served: bool) -> String {
        let passed_over = format!(
            "Passed over {}: the content logged is not what was judged, or you have labelled another text of it.\n",
            words::count(source.passed_over, "item")
        );
        let within = if self.slice.is_some() { " in this slice" } else { "" };
        let lacking = if self.ids_only { "" } else { " and has content to show" };
        let has_named_labels = source.ratings.gold.votes().iter().any(|vote| vote.person.is_some());
        match source.pool {
            _ if self.recheck && served && has_named_labels && matches!(source.person, Person::New) => {
                "No label has your name, so yours will be second opinions. To replace the first labels, pass their name as --as.\n".into()
            }
            _ if source.passed_over > 0 => passed_over,
            _ if served => String::new(),
            _ if self.recheck => format!("Nothing to serve: no labelled item awaits a second look{lacking}.\n"),
            _ if !self.between.is_empty() => {
                format!("Nothing to serve: no item on which the two differ is unlabelled{lacking}.\n")
            }
            Pool::Disputed => format!("Nothing to serve: no unlabelled item{within} is disputed{lacking}.\n"),
            Pool::Overlap => format!("Nothing to serve: no item{within} awaits a second opinion{lacking}.\n"),
            Pool::Unlabelled => format!("Nothing to serve: no item{within} is unlabelled{lacking}.\n"),
        }
    }
}

/// What a command says of the queue's state. `notices` are lines that have been made plain.
pub fn reply(answer: &questions::Answer<Queue>, notices: &str) -> Reply {
    // People would take PASS for a verdict on the reviewers, which may have no labels at all.
    let word = if answer.section.state == QueueState::Done { "done" } else { "open" };
    let mut page = reply::page(answer, word, answer.section.section());
    let about_queue = [Code::QueueMismatch, Code::QueueStarved, Code::MachineInGold, Code::SuspectGold];
    let is_shown = |it: &&Finding| about_queue.contains(&it.code) && it.severity != Severity::Blocker;
    page.sections.push(findings::section(answer.findings.iter().filter(is_shown)));
    page.sections.push(Section::new(
        "notices",
        "",
        [Some(PageBlock::Code(notices.lines().map(String::from).collect()))],
    ));
    Reply::showing(answer, &page)
}

impl QueueCommand {
    pub fn run(self) -> Result<Reply> {
        let reply = match self.canary {
            Some(size) => self.list_canary(size as usize),
            None if self.labelled => self.list_labelled(),
            None => self.draw(),
        };
        Ok(reply?.advisory(self.options.advisory))
    }

    fn list_canary(&self, size: usize) -> Result<Reply> {
        let answer = options::assess(&self.options.settings()?)?.canary(&self.selection.request(None), size)?;
        Ok(Reply::headed(&answer, "canary"))
    }

    fn list_labelled(&self) -> Result<Reply> {
        let answer = options::assess(&self.options.settings()?)?.labelled(&self.selection.request(None))?;
        Ok(Reply::headed(&answer, "labelled"))
    }

    fn draw(&self) -> Result<Reply> {
        let settings = self.selection.settings(&self.options)?;
        // The worksheet may be named as gold before it exists.
        let mut so_far = settings.clone();
        so_far.gold.retain(|path| path.exists() || !self.csv.as_ref().is_some_and(|csv| is_same_place(csv, path)));
        let (assessment, request) = (options::assess(&so_far)?, self.selection.request(self.name.clone()));
        if assessment.labelling_blocker().is_some() {
            return Ok(reply(&assessment.queue(&request, 0)?, ""));
        }

        let limit = self.limit.unwrap_or(if self.csv.is_some() { ITEMS_IN_A_WORKSHEET } else { ITEMS_LISTED });
        let mut source = assessment.question_source(&request)?;
        let tasks: Vec<_> = source.by_ref().take(limit).collect();
        let mut notices = self.selection.shortfall(&source, !tasks.is_empty() || limit == 0);
        if sampler::cells_by_dimension(&source.ratings).len() > 1 {
            notices += "The counts cover every dimension, and take an item once for each.\n";
        }
        if let Some(draw) = &source.draw {
            notices += &format!(
                "These items are from the open draw, so label them in order. {}\n",
                draw.advice(draw.skipped())
            );
        }
        if settings.trust.rule == Rule::Exact && source.ratings.draws.is_empty() {
            notices += "The exact rule needs a draw, and fewer labels if that comes first: quis draw open\n";
        }
        let worksheet = self.csv.as_deref().filter(|_| !tasks.is_empty());
        if let Some(path) = worksheet {
            let gold = GoldRowWriter::new(source.ratings, &request)?;
            notices += &self.write_worksheet(path, &gold, &tasks, assessment.report())?;
            if !is_read_as_gold(path, &settings) {
                notices += &not_gold(path, &settings);
            }
        }
        let answer = assessment.queue_with(&request, Some(tasks));
        let reply = reply(&answer, &notices);
        Ok(match worksheet {
            Some(path) => reply.with("worksheet", path.display().to_string()),
            None => reply,
        })
    }

    /// Writes the worksheet, and says what to do with it.
    fn write_worksheet(&self, path: &Path, gold: &GoldRowWriter, tasks: &[Task], report: &Report) -> Result<String> {
        if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("csv")) {
            return Err(Error::usage("a worksheet is read back by its extension", "End its name in .csv.")
                .at(path.display(), None));
        }
        let bytes = worksheet::write(gold, tasks, if self.semicolons { b';' } else { b',' });
        let bytes = bytes.map_err(|cause| Error::writing(path, cause))?;
        let writing = hold_off_interrupts();
        store::guard::write(path, &bytes, OutputKind::Form, report)?;
        drop(writing);
        let (name, column) = (plain(&path.display().to_string()), plain(gold.key(Field::Label)));
        let items = words::count(tasks.len() as u64, "item");
        Ok(format!("Wrote {items} to {name}. Fill in `{column}` from the top, and save it as CSV in UTF-8.\n"))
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

/// Warns that the labels in `path` will not be read.
pub fn not_gold(path: &Path, settings: &Settings) -> String {
    let name = plain(&path.display().to_string());
    // The flag would take the place of any gold that the settings name.
    let remedy = match settings.gold.is_empty() {
        true => format!("Its labels count only where it is named: quis run --gold {}", words::shell_word(&name)),
        false => "Add it to `gold` or --gold, or its labels will not count.".into(),
    };
    format!("{name} is not among the gold inputs. {remedy}\n")
}
