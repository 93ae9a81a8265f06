//! One person's sitting: the question at hand, what they have answered, and the way back.

use std::collections::{BTreeMap, BTreeSet};

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::{Form, Question, Questions, choices::json_number, question::Subject, row::FORMAT_KEY};
use crate::{
    analysis::sampler::Pool,
    error::Result,
    ingest::DimensionId,
    settings::{Field, fold},
    store::gold::GoldFile,
};

/// A question that has been left behind, with its answer unless it was skipped.
struct Step<'a> {
    question: Question<'a>,
    rating: Option<Value>,
    note: String,
}

pub struct Sitting<'a> {
    pub form: Form<'a>,
    pub questions: Questions<'a>,
    pub file: GoldFile,
    /// The labels given and not undone.
    pub given: BTreeMap<DimensionId, u64>,
    pub skipped: u64,
    /// It goes with the next label.
    pub note: String,
    /// The question at hand is last. Those before it were stepped back from.
    ahead: Vec<Question<'a>>,
    behind: Vec<Step<'a>>,
    /// The items, each with its dimension, that others have labelled since the files were read.
    taken: BTreeSet<(String, String)>,
    last_stamp: Timestamp,
}

impl<'a> Sitting<'a> {
    pub fn new(form: Form<'a>, mut questions: Questions<'a>, file: GoldFile) -> Self {
        Self {
            ahead: questions.next().into_iter().collect(),
            form,
            questions,
            file,
            given: BTreeMap::new(),
            skipped: 0,
            note: String::new(),
            behind: Vec::new(),
            taken: BTreeSet::new(),
            last_stamp: Timestamp::MIN,
        }
    }

    pub fn question(&self) -> Option<&Question<'a>> {
        self.ahead.last()
    }

    pub fn left(&self) -> u64 {
        self.ahead.len() as u64 + self.questions.left()
    }

    pub fn labelled(&self) -> u64 {
        self.given.values().sum()
    }

    /// Saves `rating`, and only then moves on. Without one, the question is skipped.
    pub fn answer(&mut self, rating: Option<Value>, now: Timestamp) -> Result<()> {
        let Some(question) = self.question().cloned() else { return Ok(()) };
        if rating.is_some() {
            let time = self.stamp(&question, now);
            let line = |subject| self.line(&question, subject, rating.as_ref(), &self.note, &time);
            self.save(&question.subjects.iter().map(line).collect::<String>())?;
            *self.given.entry(question.dimension).or_default() += 1;
        } else {
            self.skipped += 1;
        }
        self.ahead.pop();
        self.behind.push(Step { question, rating, note: std::mem::take(&mut self.note) });
        while self.ahead.is_empty()
            && let Some(next) = self.questions.next()
        {
            let [(_, item), (_, dimension), ..] = self.form.heading(next.item, next.dimension, &next.subjects[0]);
            if !self.taken.contains(&unit(&item, &dimension)) {
                self.ahead.push(next);
            }
        }
        Ok(())
    }

    /// Goes back one question, and withdraws its label. Returns whether there was one to go back to.
    pub fn undo(&mut self, now: Timestamp) -> Result<bool> {
        let Some(step) = self.behind.last() else { return Ok(false) };
        let question = step.question.clone();
        if step.rating.is_some() {
            let time = self.stamp(&question, now);
            let retractions = question.subjects.iter().map(|subject| self.line(&question, subject, None, "", &time));
            let bystanders = self.bystanders(&question);
            let restated =
                bystanders.iter().map(|(subject, rating)| self.line(&question, subject, Some(rating), "", &time));
            self.save(&retractions.chain(restated).collect::<String>())?;
            *self.given.entry(question.dimension).or_default() -= 1;
        } else {
            self.skipped -= 1;
        }
        self.note = self.behind.pop().map(|step| step.note).unwrap_or_default();
        self.ahead.push(question);
        Ok(true)
    }

    /// The person's other labels that a retraction would take with it: one that lacks a version or round matches
    /// any, and none tells a targeted label from a random one.
    fn bystanders(&self, question: &Question) -> Vec<(Subject, Value)> {
        let (ratings, rows) = (self.form.ratings, &self.form.ratings.rows);
        let votes = ratings.gold.on(question.item, question.dimension).iter();
        let on_file = votes.filter(|vote| self.questions.person.is(vote.person)).map(|vote| {
            let word = rows.row_kind(vote.row).word.map(|word| Value::from(&*rows.vocabulary.labels[word]));
            let score = rows.columns.score(vote.row).map(json_number);
            let content_hash = rows.texts(vote.item, vote.row).content_hash;
            let subject = Subject { version: vote.version, round: vote.round, content_hash, targeted: vote.targeted };
            (subject, if question.choices.are_scores() { score.or(word) } else { word.or(score) })
        });
        let earlier = self.behind[..self.behind.len() - 1].iter();
        let alike =
            earlier.filter(|step| (step.question.item, step.question.dimension) == (question.item, question.dimension));
        let just_given =
            alike.flat_map(|step| step.question.subjects.iter().map(|subject| (subject.clone(), step.rating.clone())));
        let is_withdrawn = |other: &Subject| {
            question.subjects.iter().any(|own| {
                (own.version.is_none() || own.version == other.version)
                    && (own.round.is_none() || own.round == other.round)
            })
        };
        on_file
            .chain(just_given)
            .filter_map(|(subject, rating)| Some((subject, rating?)))
            .filter(|(subject, _)| is_withdrawn(subject))
            .collect()
    }

    /// A person's rows are ordered by time, so a clock that is behind must not put a row before their earlier ones.
    fn stamp(&mut self, question: &Question, now: Timestamp) -> String {
        let rows = &self.form.ratings.rows;
        let own = rows.of_item(question.item).filter(|&row| self.questions.person.is(rows.row_kind(row).reviewer));
        let times = own.filter_map(|row| Timestamp::from_microsecond(rows.columns.round_and_time(row).time()?).ok());
        let after = times.filter_map(|time| time.checked_add(SignedDuration::from_millis(1)).ok());
        self.last_stamp = after.fold(now.max(self.last_stamp), Timestamp::max);
        format!("{:.3}", self.last_stamp)
    }

    fn line(&self, question: &Question, subject: &Subject, rating: Option<&Value>, note: &str, time: &str) -> String {
        self.form.line(self.form.heading(question.item, question.dimension, subject), rating, note, time)
    }

    /// Appends `lines`, and takes note of what other sittings have appended meanwhile.
    fn save(&mut self, lines: &str) -> Result<()> {
        let news = self.file.append(lines)?;
        let rows = news.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
        for row in rows.filter(|row| row.get(FORMAT_KEY).is_some() && self.questions.pool != Pool::Overlap) {
            let field = |field| &row[self.form.key(field)];
            let unit = unit(field(Field::Item), field(Field::Dimension));
            if !field(Field::Retracted).is_null() {
                self.taken.remove(&unit);
            } else if field(Field::Sampling).is_null() || self.questions.pool == Pool::Disputed {
                self.taken.insert(unit);
            }
        }
        Ok(())
    }
}

fn unit(item: &Value, dimension: &Value) -> (String, String) {
    (item.as_str().unwrap_or_default().into(), fold(dimension.as_str().unwrap_or_default()))
}
