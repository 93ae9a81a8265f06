//! What a person is shown of one text, in the terminal and in the browser alike.
//!
//! It is made from `Question`s and the person's own labels, so it holds nothing that a reviewer or anyone else said.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    Assignment, MemberId, TeamSession,
    candidates::{PairChoices, mentions_candidate},
    job::TeamTask,
};
use crate::{
    error::Result,
    labelling::{Choices, Question},
    render::content::Content,
    settings::PairwiseLabels,
};

const NO_CONTENT: &str = "No content was logged. Look the item up by its id.";

pub struct Screen {
    pub assignment: Assignment,
    pub round: Option<i32>,
    pub content: Content,
    /// The content before it was taken apart, unless it is shown whole or would give the order of a pair away.
    pub logged: Option<String>,
    pub questions: Vec<ShownQuestion>,
    /// The note that the person left with their answer or their skip.
    pub note: String,
    is_b_first: bool,
    /// What is added to a note, since it may speak of two candidates by their places.
    order_remark: &'static str,
}

#[derive(Serialize)]
pub struct ShownQuestion {
    pub dimension: String,
    pub rubric_versions: Vec<String>,
    pub criteria: Option<String>,
    /// Of two candidates, these name the places.
    pub choices: Choices,
    /// An answer may be a number, so no single key can be taken for the whole of it.
    pub is_typed: bool,
    /// The person's own answer, if they have given one.
    pub answer: Option<String>,
    #[serde(skip)]
    pair: Option<PairChoices>,
}

impl TeamSession {
    pub fn screen(&mut self, member: MemberId, assignment: &Assignment) -> Result<Screen> {
        let (job, positions) = self.locate(assignment)?;
        let tasks: Vec<_> = positions.iter().map(|&position| &self.jobs[job][position]).collect();
        let own = &self.members[member];
        let first = tasks[0].question();
        let whole = Content::parse(first.content.as_deref().unwrap_or(NO_CONTENT));

        // The order depends on nothing that a restart changes, and the questions that are left do not change it.
        let siblings = self.jobs[job].iter().filter(|task| task.shares_content_with(tasks[0])).map(TeamTask::question);
        let (compare, others): (Vec<_>, Vec<_>) = siblings.partition(|it| PairChoices::of(&it.choices).is_some());
        let lot =
            xxh3_64_with_seed(format!("{} {}", own.person, first.item).as_bytes(), self.ratings.settings.queue.seed);
        let is_reversed = lot.is_multiple_of(2);
        let keeps_names = others.iter().any(|question| needs_names(question));
        let side_by_side = whole.with_candidates(is_reversed, keeps_names).filter(|_| !compare.is_empty());
        // A log whose labels name places is taken to name its fields by place too.
        let names_places = self.ratings.settings.pairwise_labels == Some(PairwiseLabels::AsShown);
        let is_b_first = match side_by_side {
            Some(_) => is_reversed != (first.swapped && names_places),
            None => first.swapped,
        };
        let is_by_place = side_by_side.is_some() || (first.swapped && !compare.is_empty());
        let order_remark = match (is_by_place, is_b_first) {
            (false, _) => "",
            (true, false) => " (Shown first: a.)",
            (true, true) => " (Shown first: b.)",
        };

        let show = |task: &&TeamTask| {
            let question = task.question();
            let pair = PairChoices::of(&question.choices).filter(|_| is_by_place);
            let label = task.label_of(&own.person).map(|label| label.spelt());
            let by_place = pair.as_ref().zip(label.as_ref()).and_then(|(pair, it)| pair.answer_for(it, is_b_first));
            ShownQuestion {
                dimension: question.dimension.clone(),
                rubric_versions: question.rubric_versions.clone(),
                criteria: question.criteria.clone(),
                choices: match &pair {
                    Some(pair) => Choices { names: pair.shown(), range: None, assumed: false },
                    None => question.choices.clone(),
                },
                is_typed: pair.is_none() && question.choices.may_be_number(),
                answer: by_place.map(String::from).or(label),
                pair,
            }
        };
        let notes = tasks.iter().filter_map(|task| {
            let of_label = task.label_of(&own.person).map(|label| &label.note);
            of_label.or(own.skips.get(&task.key).map(|skip| &skip.note))
        });
        let note = notes.map(|note| note.trim_end_matches(order_remark)).find(|note| !note.is_empty());
        let is_taken_apart = side_by_side.is_none() && !matches!(whole, Content::Text(_));
        Ok(Screen {
            assignment: assignment.clone(),
            round: first.round,
            logged: first.content.clone().filter(|_| is_taken_apart),
            content: side_by_side.unwrap_or(whole),
            questions: tasks.iter().map(show).collect(),
            note: note.unwrap_or_default().into(),
            is_b_first,
            order_remark,
        })
    }
}

/// Whether a question that is no choice between the candidates can be answered only by someone who knows their names.
fn needs_names(question: &Question) -> bool {
    mentions_candidate(&question.dimension) || question.criteria.as_deref().is_some_and(mentions_candidate)
}

impl Screen {
    /// The answers with each place turned back into its candidate's label.
    pub fn labels_for(&self, answers: &[String]) -> Result<Vec<String>> {
        let label = |(position, answer): (usize, &String)| {
            let Some(ShownQuestion { pair: Some(pair), choices, .. }) = self.questions.get(position) else {
                return Ok(answer.clone());
            };
            pair.label_for(answer, self.is_b_first).map(String::from).ok_or_else(|| choices.refusal(answer))
        };
        answers.iter().enumerate().map(label).collect()
    }

    /// The note as it is saved.
    pub fn note_to_save(&self, note: &str) -> String {
        if note.trim().is_empty() { String::new() } else { format!("{}{}", note.trim(), self.order_remark) }
    }

    /// The person's answers in a few words, such as `8.5` or `helpful 4, policy fail`. `None` if they gave none.
    pub fn answers_in_words(&self) -> Option<String> {
        if let [only] = &self.questions[..] {
            return only.answer.clone();
        }
        let named = |question: &ShownQuestion| Some(format!("{} {}", question.dimension, question.answer.as_ref()?));
        let answers: Vec<_> = self.questions.iter().filter_map(named).collect();
        (!answers.is_empty()).then(|| answers.join(", "))
    }
}
