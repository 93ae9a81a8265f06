//! Several people labelling from one draw: who is given which item, and which items go to a second or third person.

mod job;
mod progress;

use std::{
    collections::BTreeSet,
    sync::Arc,
    time::{Duration, SystemTime},
};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::job::{Job, Label, TeamTask};
pub use self::{job::MemberId, progress::MemberProgress};
use super::{
    LabelRequest, Question, QuestionSource, Task, choices::json_number, elsewhere::LabelledElsewhere,
    labeller::Labeller, source::would_replace_own_label,
};
use crate::{
    error::{Error, Result},
    ratings::{HumanRating, Ratings},
};

/// Makes the choice of the shared items independent of the order of the draw.
const OVERLAP_SALT: u64 = 0x6f76_6572;

/// Who is in a team, and how it shares the work.
pub struct TeamRequest {
    pub names: Vec<String>,
    /// Which items the team labels. Its `labeller` is not used.
    pub items: LabelRequest,
    /// The share of the items that goes to a second person.
    pub overlap_share: f64,
    /// How long an item is kept for a person who shows no sign of life.
    pub hold: Duration,
}

pub struct TeamSession {
    ratings: Arc<Ratings>,
    request: TeamRequest,
    members: Vec<Member>,
    undrawn: QuestionSource,
    /// Every item that has been drawn, in that order.
    jobs: Vec<Job>,
    /// The positions of the jobs that still want a label.
    open: BTreeSet<usize>,
    labelled_elsewhere: LabelledElsewhere,
}

struct Member {
    labeller: Labeller,
    at_hand: Option<Assignment>,
    past: Vec<Assignment>,
    /// Counts the changes of `at_hand`.
    turn: u64,
    /// The labels that stand, those of earlier sittings included.
    labelled: u64,
}

/// Some of a job's tasks, given to one person.
#[derive(Clone, Default)]
struct Assignment {
    job: usize,
    tasks: Vec<usize>,
    /// The person came back to it by an undo, so it is theirs to answer whoever else has it now.
    is_revisit: bool,
    note: String,
}

impl TeamSession {
    /// `undrawn` has the questions about the items of the request.
    pub fn new(undrawn: QuestionSource, request: TeamRequest) -> Result<Self> {
        let ratings = &undrawn.ratings.clone();
        let member = |name: &String| {
            let own = LabelRequest { labeller: Some(name.clone()), ..request.items.clone() };
            let labeller = Labeller::new(ratings.clone(), &own)?;
            let labelled = MemberProgress::of(ratings, name).labels;
            Ok(Member { labeller, at_hand: None, past: Vec::new(), turn: 0, labelled })
        };
        let mut team = Self {
            ratings: ratings.clone(),
            members: request.names.iter().map(member).collect::<Result<_>>()?,
            undrawn,
            request,
            jobs: Vec::new(),
            open: BTreeSet::new(),
            labelled_elsewhere: LabelledElsewhere::default(),
        };
        team.resume()?;
        Ok(team)
    }

    /// Finds in the gold the second and third opinions that an earlier session of this team still owes.
    fn resume(&mut self) -> Result<()> {
        let (ratings, people) =
            (&self.ratings, Vec::from_iter(self.members.iter().map(|member| member.labeller.person)));
        let was_labelled_by_team = |item, dimension| {
            ratings.gold.on(item, dimension).iter().any(|vote| people.iter().any(|person| person.is(vote.person)))
        };
        let mut labelled = QuestionSource::labelled(ratings.clone(), &self.request.items, was_labelled_by_team)?;
        while let Some(tasks) = labelled.next_item() {
            let mut job = Job::new(tasks.into_iter().map(|task| self.team_task(task)).collect());
            job.tasks.iter_mut().for_each(|shared| shared.labels = self.labels_in_gold(&shared.task));
            if job.labels_wanted() > 0 {
                self.add(job);
            }
        }
        Ok(())
    }

    fn labels_in_gold(&self, task: &Task) -> Vec<Label> {
        let (ratings, cell) = (&self.ratings, &self.ratings.cells[task.cell]);
        let votes = ratings.gold.on(task.item, task.dimension);
        let given = ratings.human_ratings(cell, votes, |vote| !vote.targeted && vote.round == task.question.round);
        let label = |given: &HumanRating| Label {
            member: self.members.iter().position(|member| member.labeller.person.is(given.person)),
            rating: match task.question.choices.are_scores() {
                true => json_number(given.value),
                false => ratings.scale(cell).name(given.level).as_ref().into(),
            },
        };
        given.iter().map(label).collect()
    }

    fn team_task(&self, task: Task) -> TeamTask {
        let lot = xxh3_64_with_seed(task.question.item.as_bytes(), self.ratings.settings.queue.seed ^ OVERLAP_SALT);
        TeamTask { task, is_shared: (lot as f64) < self.request.overlap_share * u64::MAX as f64, labels: Vec::new() }
    }

    fn add(&mut self, job: Job) -> usize {
        self.open.insert(self.jobs.len());
        self.jobs.push(job);
        self.jobs.len() - 1
    }

    /// Gives the person an item, unless the one that they have is still theirs. Items that were drawn before come
    /// first, so that the labelled items stay a random sample.
    pub fn deal(&mut self, member: MemberId, now: SystemTime) {
        let is_still_theirs = |own: &&Assignment| {
            own.is_revisit || self.offer(own.job, member, now).is_some_and(|offer| offer.tasks == own.tasks)
        };
        if self.members[member].at_hand.as_ref().filter(is_still_theirs).is_none() {
            let mut offer = self.open.iter().find_map(|&job| self.offer(job, member, now));
            while offer.is_none()
                && let Some(tasks) = self.undrawn.next_item()
            {
                let job = self.add(Job::new(tasks.into_iter().map(|task| self.team_task(task)).collect()));
                offer = self.offer(job, member, now);
            }
            if offer.is_some() || self.members[member].at_hand.is_some() {
                self.hand_over(member, offer);
            }
        }
        self.keep(member, now);
    }

    /// The job's tasks that this person could answer now.
    fn offer(&self, job: usize, member: MemberId, now: SystemTime) -> Option<Assignment> {
        let (labeller, offered) = (&self.members[member].labeller, &self.jobs[job]);
        if offered.is_held_by_another(member, now) || offered.skipped_by.contains(&member) {
            return None;
        }
        let is_wanted = |&position: &usize| {
            let shared = &offered.tasks[position];
            let is_first = shared.labels.is_empty();
            shared.labels_wanted() > 0
                && shared.label_of(member).is_none()
                && !self.labelled_elsewhere.includes(&shared.task, &labeller.writer)
                && !(is_first && would_replace_own_label(&self.ratings, labeller.person, &shared.task))
        };
        let tasks: Vec<_> = (0..offered.tasks.len()).filter(is_wanted).collect();
        (!tasks.is_empty()).then(|| Assignment { job, tasks, ..Assignment::default() })
    }

    /// Puts `next` in the person's hand, and returns what was there.
    fn hand_over(&mut self, member: MemberId, next: Option<Assignment>) -> Option<Assignment> {
        self.members[member].turn += 1;
        let earlier = std::mem::replace(&mut self.members[member].at_hand, next)?;
        self.jobs[earlier.job].release(member);
        Some(earlier)
    }

    /// Keeps the person's item for them a while longer, unless it has gone to someone else.
    pub fn keep(&mut self, member: MemberId, now: SystemTime) {
        let Some(own) = &self.members[member].at_hand else { return };
        if !self.jobs[own.job].is_held_by_another(member, now) {
            self.jobs[own.job].holder = Some((member, now + self.request.hold));
        }
    }

    /// The questions that the person has at hand, all about one item.
    pub fn questions(&self, member: MemberId) -> Vec<&Question> {
        let own = self.members[member].at_hand.iter();
        own.flat_map(|own| own.tasks.iter().map(|&task| &self.jobs[own.job].tasks[task].task.question)).collect()
    }

    /// A number that changes whenever the person's questions do, so that an answer can say which it is for.
    pub fn turn(&self, member: MemberId) -> u64 {
        self.members[member].turn
    }

    /// Answers all of the person's questions, and passes the gold rows to `save`. After an error nothing has changed.
    ///
    /// An answer counts even if the item has gone to someone else meanwhile, since a person's work is never dropped.
    pub fn answer(
        &mut self,
        member: MemberId,
        typed: &[String],
        note: &str,
        now: SystemTime,
        save: impl FnOnce(&str) -> Result<()>,
    ) -> Result<()> {
        let Member { labeller, at_hand, labelled, .. } = &mut self.members[member];
        let Some(own) = at_hand.as_mut().filter(|own| own.tasks.len() == typed.len()) else {
            return Err(Error::usage("the answers do not match the questions", "Answer each question once."));
        };
        let (job, mut rows, mut ratings) = (&mut self.jobs[own.job], String::new(), Vec::new());
        for (&task, typed) in own.tasks.iter().zip(typed) {
            let rating = labeller.rating(&job.tasks[task].task, typed)?;
            rows += &labeller.label_rows(&job.tasks[task].task, &rating, note, now)?;
            ratings.push(rating);
        }
        save(&rows)?;
        for (&task, rating) in own.tasks.iter().zip(ratings) {
            job.tasks[task].labels.push(Label { member: Some(member), rating });
        }
        *labelled += typed.len() as u64;
        own.note = note.into();
        if job.labels_wanted() == 0 {
            self.open.remove(&own.job);
        } else {
            self.open.insert(own.job);
        }
        self.move_on(member);
        Ok(())
    }

    /// Leaves the person's item to the others.
    pub fn skip(&mut self, member: MemberId) {
        if let Some(own) = &self.members[member].at_hand {
            self.jobs[own.job].skipped_by.push(member);
            self.move_on(member);
        }
    }

    fn move_on(&mut self, member: MemberId) {
        let done = self.hand_over(member, None);
        self.members[member].past.extend(done);
    }

    /// Goes back one item. If it was answered, the rows that withdraw its labels are passed to `save` first.
    pub fn undo(&mut self, member: MemberId, now: SystemTime, save: impl FnOnce(&str) -> Result<()>) -> Result<()> {
        let Member { labeller, past, labelled, .. } = &mut self.members[member];
        let Some((last, earlier)) = past.split_last() else { return Ok(()) };
        let answers = |own: &Assignment| {
            let tasks = own.tasks.iter().map(|&task| &self.jobs[own.job].tasks[task]);
            Vec::from_iter(tasks.filter_map(|shared| Some((&shared.task, shared.label_of(member)?))))
        };
        let (withdrawn, mut rows) = (answers(last), String::new());
        for (task, _) in &withdrawn {
            rows += &labeller.retraction_rows(task, earlier.iter().flat_map(answers), now)?;
        }
        if !rows.is_empty() {
            save(&rows)?;
        }
        *labelled -= withdrawn.len() as u64;
        let job = &mut self.jobs[last.job];
        job.skipped_by.retain(|&other| other != member);
        last.tasks.iter().for_each(|&task| job.tasks[task].labels.retain(|label| label.member != Some(member)));
        self.open.insert(last.job);
        let revisit = past.pop().map(|last| Assignment { is_revisit: true, ..last });
        self.hand_over(member, revisit);
        Ok(())
    }

    /// Takes note of gold rows that other programs have saved, so that the team is not asked about the same items.
    pub fn pass_over(&mut self, rows: &str) {
        let pool = self.request.items.pool;
        self.members.iter().take(1).for_each(|any| self.labelled_elsewhere.note(rows, &any.labeller.writer, pool));
    }

    /// The note that went with the item at hand, if the person has come back to it.
    pub fn note(&self, member: MemberId) -> &str {
        self.members[member].at_hand.as_ref().map_or("", |own| &own.note)
    }

    pub fn can_undo(&self, member: MemberId) -> bool {
        !self.members[member].past.is_empty()
    }

    pub fn labelled(&self, member: MemberId) -> u64 {
        self.members[member].labelled
    }

    /// Whether the gold held a label of this person's on the item when the session began.
    pub fn had_labelled(&self, member: MemberId, item: &str) -> bool {
        let person = self.members[member].labeller.person;
        let mut own = self.ratings.gold.votes().iter().filter(|vote| person.is(vote.person));
        own.any(|vote| self.ratings.rows.items.name(vote.item) == item)
    }

    /// While a draw is served: what a screen says of skipping.
    pub fn advice(&self) -> Option<String> {
        let draw = self.undrawn.draw.as_ref()?;
        let is_skipped = |job: &Job| !job.skipped_by.is_empty() && job.tasks.iter().any(|task| task.labels.is_empty());
        Some(draw.advice(self.open.iter().filter(|&&job| is_skipped(&self.jobs[job])).count() as u64))
    }

    /// About how many labels the team could still give.
    pub fn left(&self) -> u64 {
        let drawn: usize = self.open.iter().map(|&job| self.jobs[job].labels_wanted()).sum();
        let undrawn = self.undrawn.left() as f64 * (1.0 + self.request.overlap_share);
        drawn as u64 + undrawn as u64
    }
}
