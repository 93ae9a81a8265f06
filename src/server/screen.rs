//! What a labeller's page is sent of one item. It is made from `Question`s alone, which hold nothing that a reviewer said.

use serde::Serialize;

use crate::{
    labelling::Question,
    render::{
        content::{CANDIDATES, Content, Images, Prose, candidate_of},
        text::without_controls,
    },
};

#[derive(Serialize)]
pub struct ShownQuestion {
    dimension: String,
    criteria: Option<String>,
    /// `None` if it is that of the question before.
    content: Option<ShownContent>,
    choices: Vec<String>,
    range: Option<[f64; 2]>,
    /// A label that is not among the choices may be typed.
    takes_other: bool,
}

#[derive(Serialize)]
struct ShownContent {
    html: String,
    text: String,
}

/// One item's questions, with its candidates, if it has two, in the order chosen for one person.
pub struct ItemScreen<'a> {
    questions: Vec<&'a Question>,
    /// `None` unless every question is a choice between two candidates, and its content has a field for each.
    reversed: Option<bool>,
}

impl<'a> ItemScreen<'a> {
    pub fn new(questions: Vec<&'a Question>, reversed: bool) -> Self {
        // Content that was logged with the candidates swapped may name them by their places, so it is left as it is.
        let is_pair = |question: &&Question| {
            !question.swapped
                && candidate_labels(question).is_some()
                && content_of(question).with_candidates(false, false).is_some()
        };
        Self { reversed: questions.iter().all(is_pair).then_some(reversed), questions }
    }

    pub fn shown(&self, images: Images) -> Vec<ShownQuestion> {
        let show = |(at, question): (usize, &&Question)| {
            let is_new = at == 0 || self.questions[at - 1].content != question.content;
            let labels = self.labels_in_order(question);
            // The candidates come first and by their places, so that the order of the choices gives nothing away.
            let others = question
                .choices
                .names
                .iter()
                .filter(|name| labels.is_none_or(|labels| !labels.contains(&name.as_str())));
            ShownQuestion {
                dimension: without_controls(&question.dimension).into(),
                criteria: question.criteria.clone(),
                content: is_new.then(|| self.content(question, images)),
                choices: labels.into_iter().flat_map(|_| CANDIDATES.map(String::from)).chain(others.cloned()).collect(),
                range: question.choices.range,
                takes_other: question.choices.assumed && question.choices.range.is_none() && labels.is_none(),
            }
        };
        self.questions.iter().enumerate().map(show).collect()
    }

    fn content(&self, question: &Question, images: Images) -> ShownContent {
        let whole = content_of(question);
        let content = self.reversed.and_then(|reversed| whole.with_candidates(reversed, false)).unwrap_or(whole);
        let order = if question.swapped { "<p class=\"note\">Candidate b comes first.</p>" } else { "" };
        let text = without_controls(&content.to_text().replace("\r\n", "\n")).into();
        ShownContent { html: order.to_owned() + &content.to_html(Prose::AsLogged, images), text }
    }

    /// The labels of the candidate shown first and of the one shown second.
    fn labels_in_order<'q>(&self, question: &'q Question) -> Option<[&'q str; 2]> {
        let [a, b] = candidate_labels(question)?;
        Some(if self.reversed? { [b, a] } else { [a, b] })
    }

    /// The answers with each place turned back into its candidate's label.
    pub fn ratings(&self, answers: &[String]) -> Vec<String> {
        let rating = |(at, answer): (usize, &String)| {
            let labels = self.questions.get(at).and_then(|question| self.labels_in_order(question));
            let place = CANDIDATES.iter().position(|place| place == answer);
            labels.zip(place).map_or_else(|| answer.clone(), |(labels, place)| labels[place].into())
        };
        answers.iter().enumerate().map(rating).collect()
    }

    /// What is added to a note, since it may speak of the candidates by their places.
    pub fn order_remark(&self) -> Option<String> {
        Some(format!(" (Shown first: {}.)", self.labels_in_order(self.questions.first()?)?[0]))
    }
}

fn content_of(question: &Question) -> Content {
    Content::parse(question.content.as_deref().unwrap_or("No content was logged. Look the item up by its id."))
}

/// The two labels that name the candidates, such as `a` and `b`, if no other label names one.
fn candidate_labels(question: &Question) -> Option<[&str; 2]> {
    let labels = question.choices.names.iter().filter(|_| question.choices.range.is_none());
    let mut named: Vec<_> = labels.filter_map(|label| Some((candidate_of(label)?, label.as_str()))).collect();
    named.sort();
    let has_third = question.choices.names.iter().any(|label| {
        label.ends_with(['c', 'C', '3']) && label.len() == named.first().map_or(0, |(_, first)| first.len())
    });
    match &named[..] {
        [((stem, 0), a), ((other_stem, 1), b)] if stem == other_stem && !has_third => Some([a, b]),
        _ => None,
    }
}
