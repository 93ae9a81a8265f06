//! What should a person label next?

use std::{collections::BTreeMap, sync::Arc};

use super::Answer;
use crate::{
    analysis,
    assessment::Assessment,
    error::{Error, Result},
    ingest::DimensionId,
    labelling::{LabelRequest, LabelSession, OpenDraw, Pool, QuestionSource, Task},
    report::{Code, Finding, Queue, QueueItem, QueueState, Severity},
    words,
};

impl Assessment {
    /// The state of the queue, with its next `limit` items. It is PASS if the queue is open or done.
    ///
    /// Items can be served before any reviewer has rated them, from a data set that has no evals.
    ///
    /// # Errors
    ///
    /// If the request names a dimension or slice that no review has, or a labeller who is a reviewer.
    pub fn queue(&self, request: &LabelRequest, limit: usize) -> Result<Answer<Queue>> {
        let tasks = self.question_source(request)?.take(limit).collect();
        Ok(self.queue_with(request, Some(tasks)))
    }

    /// Starts one person's labelling. Under a blocker it has no questions.
    ///
    /// # Errors
    ///
    /// As for [`Assessment::queue`], and if the request names no labeller, or a source that does not mean a person.
    pub fn label(&self, request: &LabelRequest) -> Result<LabelSession> {
        LabelSession::new(self.question_source(request)?, request)
    }

    /// For each dimension, the most labels that any of its gated cells asks for. A labeller's screen does not revise
    /// it as labels come in, since a jump in it would give away what the reviewer said.
    pub(crate) fn labels_needed(&self) -> BTreeMap<DimensionId, u64> {
        let (mut needed, names) = (BTreeMap::new(), &self.evidence.rows.vocabulary.dimensions);
        for cell in self.analysis.trust.iter().filter(|cell| cell.gated) {
            let for_draw =
                cell.latest_proof().filter(|proof| proof.awaits_labels()).and_then(|proof| proof.labels_needed);
            if let Some((dimension, labels)) = names.find(&cell.cell.dimension).zip(for_draw.or(cell.labels_needed)) {
                needed.entry(dimension).and_modify(|most| *most = labels.max(*most)).or_insert(labels);
            }
        }
        needed
    }

    /// The findings that bear on labelling. That nothing has been rated is no fault where only items were given.
    fn labelling_findings(&self) -> impl Iterator<Item = &Finding> {
        let has_only_items = self.evidence.has_only_items();
        self.analysis.findings.iter().filter(move |finding| !(has_only_items && finding.code == Code::NoRatings))
    }

    /// A blocker casts doubt on what the items are, so under one nobody is asked to spend time on them.
    pub(crate) fn labelling_blocker(&self) -> Option<&Finding> {
        self.labelling_findings().find(|finding| finding.severity == Severity::Blocker)
    }

    /// The questions that `request` asks for. Under a [blocker](Self::labelling_blocker) there are none.
    pub(crate) fn question_source(&self, request: &LabelRequest) -> Result<QuestionSource> {
        let ratings = &self.evidence;
        if self.labelling_blocker().is_some() {
            return Ok(QuestionSource::empty(ratings.all.clone(), request.pool));
        }
        if !ratings.has_only_items() {
            let draw = OpenDraw::of(ratings, &self.analysis.trust);
            return QuestionSource::new(ratings.all.clone(), request, draw, |item| ratings.may_show(item));
        }
        if request.recheck || request.between.is_some() || request.pool == Pool::Disputed {
            let message = "these items are picked by what reviewers said, and no evals were named";
            return Err(Error::usage(message, "Pass the reviewers' log as --evals."));
        }
        QuestionSource::new(Arc::new(ratings.with_stand_in_reviews(&request.dimensions)?), request, None, |_| true)
    }

    /// The state of the queue as `request` sees it, listing `tasks`.
    pub(crate) fn queue_with(&self, request: &LabelRequest, tasks: Option<Vec<Task>>) -> Answer<Queue> {
        let has_only_items = self.evidence.has_only_items();
        let stand_in = has_only_items.then(|| self.evidence.with_stand_in_reviews(&request.dimensions).ok()).flatten();
        let counted =
            stand_in.map_or_else(|| analysis::queue::count(&self.evidence), |ratings| analysis::queue::count(&ratings));
        let listed = |Task { question, scopes, .. }| QueueItem {
            sampling: scopes[0].sampling.as_ref().map(ToString::to_string),
            quis_asked: scopes[0].asked.text(),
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
            items: tasks.map(|tasks| tasks.into_iter().map(listed).collect()),
            ..counted
        };
        let findings = self.labelling_findings().filter(|finding| !(serves_all && finding.code == Code::QueueStarved));
        let reason = state_in_words(&queue, if has_only_items { "item" } else { "judged item" });
        Answer::new(queue.state.verdict(), reason, queue, findings.cloned().collect())
    }
}

fn state_in_words(queue: &Queue, noun: &str) -> String {
    let waiting = words::of(queue.unlabelled, queue.judged, noun);
    match queue.state {
        QueueState::Empty => format!("There is no {noun} to label."),
        QueueState::Done if queue.lists_items() => format!("Every {noun} has a label, and these are for another look."),
        QueueState::Done => format!("The queue is done: a human label is missing for {waiting}."),
        QueueState::Starved => format!("A human label is missing for {waiting}, and none has content to show."),
        QueueState::Open => format!(
            "The queue is open: a human label is missing for {waiting}, and {} can be served.",
            words::number(queue.servable)
        ),
    }
}
