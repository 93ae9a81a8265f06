//! What should a person label next, and what should the reviewers rate again every night?

use std::collections::BTreeMap;

use super::Answer;
use crate::{
    analysis::sampler::canary,
    assessment::Assessment,
    error::Result,
    ingest::DimensionId,
    labelling::{LabelRequest, LabelSession, OpenDraw, Question, QuestionSource, sampling},
    report::{Code, Queue, QueueItem, QueueState, Verdict},
    words,
};

impl Assessment {
    /// The state of the queue, with its next `limit` items. It is PASS if the queue is open or done.
    ///
    /// # Errors
    ///
    /// If the request names a dimension or slice that no review has, or a labeller who is a reviewer.
    pub fn queue(&self, request: &LabelRequest, limit: usize) -> Result<Answer<Queue>> {
        let questions = self.question_source(request)?.take(limit).map(|task| task.question);
        Ok(self.queue_with(request, Some(questions.collect())))
    }

    /// Starts one person's labelling. Under a blocker it has no questions.
    ///
    /// # Errors
    ///
    /// As for [`Assessment::queue`], and if the request names no labeller, or a source that does not mean a person.
    pub fn label(&self, request: &LabelRequest) -> Result<LabelSession> {
        LabelSession::new(self.question_source(request)?, request)
    }

    /// A fixed set of `size` items to have rated again every night. It stays the same as the log grows.
    ///
    /// Of the request, only `dimensions` and `ids_only` apply. It is BLOCKED if no item can be listed.
    ///
    /// # Errors
    ///
    /// If the request names a dimension that no review has.
    pub fn canary(&self, request: &LabelRequest, size: usize) -> Result<Answer<Queue>> {
        let (ratings, rows) = (&*self.ratings, &self.ratings.rows);
        let mut chosen = Vec::new();
        if self.report().blocker().is_none() {
            chosen = canary::choose(ratings, &request.chosen_dimensions(ratings)?, !request.ids_only, size);
        }
        let mut items = Vec::new();
        for canary in &chosen {
            items.extend(canary.reviews.iter().map(|&(dimension, review)| QueueItem {
                item: rows.items.name(canary.item).into(),
                dimension: rows.vocabulary.dimensions[dimension].to_string(),
                content: if request.ids_only { None } else { rows.content(canary.item, review) },
                ..QueueItem::default()
            }));
        }
        let (verdict, reason) = if chosen.is_empty() {
            let lacking = if request.ids_only { "" } else { " that has content" };
            (Verdict::Blocked, format!("There is no judged item{lacking} to make a canary of."))
        } else {
            let set = words::count(chosen.len() as u64, "item");
            let shortage = if chosen.len() < size { ", which is all that there are so far" } else { "" };
            let advice = "Have each reviewer rate them again every night, and log those ratings with their timestamps.";
            (Verdict::Pass, format!("The canary is {set}{shortage}. {advice}"))
        };
        Ok(self.answer(verdict, reason, Queue { items: Some(items), ..self.report().queue.clone() }))
    }

    /// For each dimension, the most labels that any of its gated cells asks for. A labeller's screen does not revise
    /// it as labels come in, since a jump in it would give away what the reviewer said.
    pub(crate) fn labels_needed(&self) -> BTreeMap<DimensionId, u64> {
        let (mut needed, names) = (BTreeMap::new(), &self.ratings.rows.vocabulary.dimensions);
        for cell in self.report().trust.iter().filter(|cell| cell.gated) {
            let for_draw =
                cell.latest_proof().filter(|proof| proof.awaits_labels()).and_then(|proof| proof.labels_needed);
            if let Some((dimension, labels)) = names.find(&cell.cell.dimension).zip(for_draw.or(cell.labels_needed)) {
                needed.entry(dimension).and_modify(|most| *most = labels.max(*most)).or_insert(labels);
            }
        }
        needed
    }

    /// A blocker casts doubt on what the items are, so under one nobody is asked to spend time on them.
    pub(crate) fn question_source(&self, request: &LabelRequest) -> Result<QuestionSource> {
        match self.report().blocker() {
            Some(_) => Ok(QuestionSource::empty(self.ratings.all.clone(), request.pool)),
            None => QuestionSource::new(
                self.ratings.all.clone(),
                request,
                OpenDraw::of(&self.ratings, &self.report().trust),
            ),
        }
    }

    /// The state of the queue as `request` sees it, listing `questions`.
    pub(crate) fn queue_with(&self, request: &LabelRequest, questions: Option<Vec<Question>>) -> Answer<Queue> {
        let counted = &self.report().queue;
        let listed = |question: Question| QueueItem {
            sampling: sampling(question.targeted, &question).map(String::from),
            ticket: question.ticket.as_ref().map(|ticket| ticket.number),
            draw: question.ticket.map(|ticket| ticket.draw),
            item: question.item,
            dimension: question.dimension,
            content: question.content.filter(|_| !request.ids_only),
            round: question.round,
        };
        // Someone who looks items up elsewhere can be served every unlabelled one, so the queue does not starve them.
        let serves_all = request.ids_only && counted.unlabelled > 0;
        let queue = Queue {
            state: if serves_all { QueueState::Open } else { counted.state },
            servable: if serves_all { counted.unlabelled } else { counted.servable },
            items: questions.map(|questions| questions.into_iter().map(listed).collect()),
            ..counted.clone()
        };
        let findings = self.report().findings.iter();
        let findings = findings.filter(|finding| !(serves_all && finding.code == Code::QueueStarved));
        Answer::new(queue.state.verdict(), state_in_words(&queue), queue, findings.cloned().collect())
    }
}

fn state_in_words(queue: &Queue) -> String {
    let waiting = words::of(queue.unlabelled, queue.judged, "judged item");
    match queue.state {
        QueueState::Empty => "Nothing has been judged.".into(),
        QueueState::Done => format!("The queue is done: a human label is missing for {waiting}."),
        QueueState::Starved => format!("A human label is missing for {waiting}, and none has content to show."),
        QueueState::Open => format!(
            "The queue is open: a human label is missing for {waiting}, and {} can be served.",
            words::number(queue.servable)
        ),
    }
}
