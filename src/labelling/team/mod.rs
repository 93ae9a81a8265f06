//! The one state machine of labelling: who is asked what, and which items go to a second or third person.
//!
//! A person alone is a team of one. The labels are those of the gold, as it was read and as rows were saved since, so
//! a session that starts again knows all that the last one did, but for who skipped or held which item.

mod candidates;
mod history;
mod job;
mod progress;
mod resume;
mod saved_row;
mod screen;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::{Duration, SystemTime},
};

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

pub use self::{
    history::{HistoryLine, WaitingItem},
    progress::MemberProgress,
    screen::{Screen, ShownQuestion},
};
use self::{job::TeamTask, saved_row::SavedRow};
use super::{
    GoldRowWriter, LabelRequest, Pool, Question, QuestionSource, Task, labeller::Labeller,
    source::would_replace_own_label,
};
use crate::{
    error::{Error, ErrorCode, Result},
    ingest::ItemId,
    ratings::Ratings,
    settings::{Sampling, fold},
};

/// Makes the choice of the shared items independent of the order of the draw.
const OVERLAP_SALT: u64 = 0x6f76_6572;

/// A person's position in the team.
pub type MemberId = usize;

/// The only member of a team of one.
pub const ALONE: MemberId = 0;

/// Who is in a team, and how it shares the work.
#[derive(Clone)]
pub struct TeamRequest {
    pub names: Vec<String>,
    /// Which items the team labels. Only a team of one has a `labeller` in it.
    pub items: LabelRequest,
    /// The share of the items that goes to a second person.
    pub overlap_share: f64,
    /// How long an item is kept for a person who shows no sign of life.
    pub hold: Duration,
}

pub struct TeamSession {
    ratings: Arc<Ratings>,
    request: TeamRequest,
    /// Knows the keys of the rows that are saved.
    writer: GoldRowWriter,
    members: Vec<Member>,
    undrawn: QuestionSource,
    /// The questions about each item that has been drawn, in that order. One item's are called a job.
    jobs: Vec<Vec<TeamTask>>,
    job_of_item: BTreeMap<ItemId, usize>,
    /// The items whose questions have been taken from `undrawn`.
    drawn: BTreeSet<ItemId>,
    /// The jobs that still want a label.
    open: BTreeSet<usize>,
}

struct Member {
    name: String,
    /// The name, folded.
    person: String,
    labeller: Labeller,
    /// The item that they were last given, and until when it is kept for them.
    hold: Option<(String, SystemTime)>,
    /// By the question's key.
    skips: BTreeMap<String, Skip>,
}

#[derive(Clone)]
struct Skip {
    item: String,
    note: String,
    time: Timestamp,
}

/// Questions about one item, by their keys.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Assignment {
    pub item: String,
    pub keys: Vec<String>,
}

impl TeamRequest {
    pub fn alone(items: &LabelRequest) -> Self {
        let names = vec![items.labeller.clone().unwrap_or_default()];
        Self { names, items: items.clone(), overlap_share: 0.0, hold: Duration::ZERO }
    }
}

impl TeamSession {
    /// `undrawn` has the questions about the items of the request.
    pub fn new(undrawn: QuestionSource, request: &TeamRequest) -> Result<Self> {
        let ratings = undrawn.ratings.clone();
        let mut team = Self {
            writer: GoldRowWriter::new(ratings.clone(), &request.items)?,
            ratings,
            request: TeamRequest { names: Vec::new(), ..request.clone() },
            members: Vec::new(),
            undrawn,
            jobs: Vec::new(),
            job_of_item: BTreeMap::new(),
            drawn: BTreeSet::new(),
            open: BTreeSet::new(),
        };
        request.names.iter().try_for_each(|name| team.join(name).map(drop))?;
        Ok(team)
    }

    /// The person of this name. One who is new to the team brings the labels that they have in the gold.
    pub fn join(&mut self, name: &str) -> Result<MemberId> {
        let person = fold(name);
        if let Some(member) = self.members.iter().position(|member| member.person == person) {
            return Ok(member);
        }
        let own = LabelRequest { labeller: Some(name.into()), ..self.request.items.clone() };
        let labeller = Labeller::new(self.ratings.clone(), &own)?;
        self.resume(labeller.person);
        self.request.names.push(name.into());
        self.members.push(Member { name: name.into(), person, labeller, hold: None, skips: BTreeMap::new() });
        Ok(self.members.len() - 1)
    }

    /// Takes over who holds and who skipped which item, from a session on an earlier reading of the inputs.
    pub fn take_over(&mut self, earlier: &Self) -> Result<()> {
        for old in &earlier.members {
            let member = self.join(&old.name)?;
            self.members[member].hold.clone_from(&old.hold);
            self.members[member].skips.clone_from(&old.skips);
            for skip in old.skips.values() {
                self.job_named(&skip.item);
            }
            if let Some((item, _)) = &old.hold {
                self.let_finish(item, earlier);
            }
        }
        Ok(())
    }

    /// A new draw takes the place of the queue. Whoever has an item of the old one on their screen may still answer it.
    fn let_finish(&mut self, name: &str, earlier: &Self) {
        let old_job = earlier.ratings.rows.items.find(name).and_then(|item| earlier.job_of_item.get(&item));
        let sampling = old_job.and_then(|&job| earlier.jobs[job][0].task.scopes[0].sampling.as_ref());
        if let (None, Some(item), Some(Sampling::Random)) =
            (self.job_named(name), self.ratings.rows.items.find(name), sampling)
        {
            for task in self.undrawn.of_uniform_queue(item) {
                self.add(TeamTask::new(task, 0));
            }
        }
    }

    /// The request, with everyone who has joined.
    pub fn request(&self) -> &TeamRequest {
        &self.request
    }

    pub fn source(&self) -> &QuestionSource {
        &self.undrawn
    }

    /// How many people should answer a question about this item, if they agree.
    fn opinions_on(&self, item: &str) -> usize {
        let lot = xxh3_64_with_seed(item.as_bytes(), self.ratings.settings.queue.seed ^ OVERLAP_SALT);
        1 + usize::from((lot as f64) < self.request.overlap_share * u64::MAX as f64)
    }

    /// Adds a task to its item's job, unless that asks it already. Returns the job.
    fn add(&mut self, task: TeamTask) -> usize {
        let job = *self.job_of_item.entry(task.task.item).or_insert(self.jobs.len());
        if job == self.jobs.len() {
            self.jobs.push(Vec::new());
        }
        if self.jobs[job].iter().all(|known| known.key != task.key) {
            self.jobs[job].push(task);
        }
        self.update_open(job);
        job
    }

    fn add_drawn(&mut self, tasks: Vec<Task>) -> Option<usize> {
        self.drawn.insert(tasks.first()?.item);
        let opinions = self.opinions_on(&tasks[0].question.item);
        tasks.into_iter().fold(None, |_, task| Some(self.add(TeamTask::new(task, opinions))))
    }

    fn update_open(&mut self, job: usize) {
        if self.jobs[job].iter().any(|task| task.labels_wanted() > 0) {
            self.open.insert(job);
        } else {
            self.open.remove(&job);
        }
    }

    /// The item's job. An item that is still in the queue is drawn out of its turn, since someone has seen it already.
    fn job_named(&mut self, item: &str) -> Option<usize> {
        let item = self.ratings.rows.items.find(item)?;
        if self.drawn.insert(item) {
            let tasks = self.undrawn.take_item(item);
            self.add_drawn(tasks);
        }
        self.job_of_item.get(&item).copied()
    }

    /// The job, and the position in it of each question that is assigned.
    fn locate(&mut self, assignment: &Assignment) -> Result<(usize, Vec<usize>)> {
        let find = |team: &Self| {
            let job = *team.job_of_item.get(&team.ratings.rows.items.find(&assignment.item)?)?;
            let position = |key: &String| team.jobs[job].iter().position(|task| task.key == *key);
            Some((job, assignment.keys.iter().map(position).collect::<Option<Vec<_>>>()?))
        };
        let found = find(self).or_else(|| self.job_named(&assignment.item).and_then(|_| find(self)));
        found.filter(|(_, positions)| !positions.is_empty()).ok_or_else(|| {
            let message = format!("{} has changed or has left the inputs since it was shown", assignment.item);
            Error::new(ErrorCode::UnreadableInput, message, "Go on with the item that is shown now.")
        })
    }

    /// The person's next questions, all about one text. They keep the item that they hold, and after it come the items
    /// that were drawn before, so that the labelled items stay a random sample.
    pub fn deal(&mut self, member: MemberId, now: SystemTime) -> Option<Assignment> {
        let held = self.members[member].hold.take().and_then(|(item, _)| self.job_named(&item));
        let mut offer = held.iter().chain(&self.open).find_map(|&job| self.offer(job, member, now));
        while offer.is_none() {
            let tasks = self.undrawn.next_item()?;
            offer = self.add_drawn(tasks).and_then(|job| self.offer(job, member, now));
        }
        self.members[member].hold = offer.as_ref().map(|offer| (offer.item.clone(), now + self.request.hold));
        offer
    }

    /// Those of the job's questions that this person could answer now, and that are about the same text as the first.
    fn offer(&self, job: usize, member: MemberId, now: SystemTime) -> Option<Assignment> {
        let tasks = &self.jobs[job];
        if self.is_held_by_another(&tasks[0].question().item, member, now) {
            return None;
        }
        let wanted = tasks.iter().filter(|task| self.awaits(task, &self.members[member]));
        Some(Assignment::beside(wanted.clone().next()?, wanted))
    }

    fn awaits(&self, task: &TeamTask, member: &Member) -> bool {
        let is_first = task.labels.is_empty() && self.undrawn.pool == Pool::Unlabelled;
        task.labels_wanted() > 0
            && !member.has_dealt_with(task)
            && !(is_first && would_replace_own_label(&self.ratings, member.labeller.person, &task.task))
    }

    fn is_held_by_another(&self, item: &str, member: MemberId, now: SystemTime) -> bool {
        let mut others = self.members.iter().enumerate().filter(|(other, _)| *other != member);
        others.any(|(_, other)| other.hold.as_ref().is_some_and(|(held, until)| held == item && now < *until))
    }

    /// Keeps the item for the person a while longer, if it is still theirs to answer. A call that arrives just after
    /// their answer would otherwise give up the item that they have been dealt since.
    pub fn keep(&mut self, member: MemberId, item: &str, now: SystemTime) {
        if self.job_named(item).and_then(|job| self.offer(job, member, now)).is_some() {
            self.members[member].hold = Some((item.into(), now + self.request.hold));
        }
    }

    /// The questions of an assignment, as they were logged.
    pub fn questions(&mut self, assignment: &Assignment) -> Result<Vec<&Question>> {
        let (job, positions) = self.locate(assignment)?;
        Ok(positions.iter().map(|&position| self.jobs[job][position].question()).collect())
    }

    /// Answers each question of an assignment, and passes the gold rows to `save`. After an error nothing has changed.
    ///
    /// An answer replaces the person's earlier one, and adds no row if it only repeats that. It counts even if the
    /// item has gone to someone else meanwhile, since a person's work is never dropped.
    pub fn answer<E: From<Error>>(
        &mut self,
        member: MemberId,
        assignment: &Assignment,
        typed: &[String],
        note: &str,
        now: SystemTime,
        save: impl FnOnce(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let (job, positions) = self.locate(assignment)?;
        if positions.len() != typed.len() {
            return Err(Error::usage("the answers do not match the questions", "Answer each question once.").into());
        }
        let own = &mut self.members[member];
        let mut rows = String::new();
        for (&position, typed) in positions.iter().zip(typed) {
            let task = &self.jobs[job][position];
            let rating = own.labeller.rating(&task.task, typed)?;
            if task.label_of(&own.person).is_none_or(|label| label.rating != rating || label.note != note.trim()) {
                rows += &own.labeller.label_rows(&task.task, &rating, note, now)?;
            }
        }
        self.save(&rows, save)?;
        self.members[member].skips.retain(|key, _| !assignment.keys.contains(key));
        Ok(())
    }

    /// Takes back whatever the person did with these questions. The rows that withdraw their labels go to `save`.
    pub fn withdraw<E: From<Error>>(
        &mut self,
        member: MemberId,
        assignment: &Assignment,
        now: SystemTime,
        save: impl FnOnce(&str) -> Result<(), E>,
    ) -> Result<(), E> {
        let (job, _) = self.locate(assignment)?;
        let own = &mut self.members[member];
        let labelled = self.jobs[job].iter().filter_map(|task| Some((task, task.label_of(&own.person)?)));
        let (withdrawn, standing): (Vec<_>, Vec<_>) =
            labelled.partition(|(task, _)| assignment.keys.contains(&task.key));
        let mut rows = String::new();
        for (task, _) in &withdrawn {
            rows += &own.labeller.retraction_rows(&task.task, now)?;
        }
        // The person's other labels that those rows would take with them are given again.
        for (task, label) in standing {
            if withdrawn.iter().any(|(other, _)| task.is_withdrawn_with(other)) {
                rows += &own.labeller.label_rows(&task.task, &label.rating, &label.note, now)?;
            }
        }
        self.save(&rows, save)?;
        self.members[member].skips.retain(|key, _| !assignment.keys.contains(key));
        Ok(())
    }

    /// Leaves the questions to the others. The person finds them, and the note, in their history.
    pub fn skip(&mut self, member: MemberId, assignment: &Assignment, note: &str, now: SystemTime) {
        let time = Timestamp::try_from(now).unwrap_or(Timestamp::MIN);
        let skip = Skip { item: assignment.item.clone(), note: note.trim().into(), time };
        self.members[member].skips.extend(assignment.keys.iter().map(|key| (key.clone(), skip.clone())));
    }

    fn save<E>(&mut self, rows: &str, save: impl FnOnce(&str) -> Result<(), E>) -> Result<(), E> {
        if !rows.is_empty() {
            save(rows)?;
            self.take_in(rows);
        }
        Ok(())
    }

    /// Takes note of gold rows that have been saved, by anyone. Returns whether quis had written every one of them.
    pub fn take_in(&mut self, rows: &str) -> bool {
        let mut knows_all = true;
        for line in rows.lines().filter(|line| !line.trim().is_empty()) {
            let Some(row) = SavedRow::parse(line, &self.writer) else {
                knows_all = false;
                continue;
            };
            // A second opinion is wanted whoever else has labelled the item.
            let is_own = self.members.iter().any(|member| member.person == row.person);
            let counts = is_own || self.request.items.pool != Pool::Overlap;
            if counts && let Some(job) = self.job_named(&row.item) {
                self.jobs[job].iter_mut().for_each(|task| row.apply_to(task, &self.ratings));
                self.update_open(job);
            }
        }
        knows_all
    }

    /// The tasks that want a label.
    fn open_tasks(&self) -> impl Iterator<Item = &TeamTask> {
        self.open.iter().flat_map(|&job| &self.jobs[job]).filter(|task| task.labels_wanted() > 0)
    }

    /// About how many labels the team could still give.
    pub fn left(&self) -> u64 {
        let takers = |task: &TeamTask| self.members.iter().filter(|member| !member.has_dealt_with(task)).count();
        let drawn: usize = self.open_tasks().map(|task| task.labels_wanted().min(takers(task))).sum();
        let undrawn = self.undrawn.left() as f64 * (1.0 + self.request.overlap_share);
        drawn as u64 + undrawn as u64
    }
}

impl Member {
    fn has_dealt_with(&self, task: &TeamTask) -> bool {
        task.label_of(&self.person).is_some() || self.skips.contains_key(&task.key)
    }
}

impl Assignment {
    /// Those of `tasks` that are about the same text as `first`. A screen never holds two drafts of an item.
    fn beside<'a>(first: &TeamTask, tasks: impl Iterator<Item = &'a TeamTask>) -> Self {
        let keys = tasks.filter(|task| task.shares_content_with(first)).map(|task| task.key.clone());
        Self { item: first.question().item.clone(), keys: keys.collect() }
    }

    /// The assignment of only the question at `position`.
    pub fn only(&self, position: usize) -> Self {
        Self { item: self.item.clone(), keys: vec![self.keys[position].clone()] }
    }
}
