//! Finds the shape of a record. Each distinct way of writing one is understood once a block.

use foldhash::HashMap;

use super::{
    batch::ParseRules,
    json::{Kind, Value, same_bytes},
    layout::{slots, slots_of_all},
    names::RowKindId,
    plan::PlannedInput,
    provenance::MadeBy,
    record::Record,
    row_kind::{Order, RowKind, Vocabulary},
};
use crate::{
    report::Role,
    settings::{Field, fold},
};

/// The slots whose values make the shape.
const SPELT: u64 =
    slots_of_all(&[Field::Reviewer, Field::Dimension, Field::RubricVersion, Field::Source, Field::Model])
        | slots_of_all(&[Field::Status, Field::IsError, Field::Order, Field::Sampling, Field::Retracted]);

/// A rating as it was written. A label that is a number is a score, and a score that is a word is a label.
pub struct Rating<'a> {
    word: Option<Value<'a>>,
    pub score: Option<f64>,
}

impl<'a> Rating<'a> {
    #[inline(always)]
    pub fn new(label: Option<Value<'a>>, score: Option<Value<'a>>) -> Self {
        let mut rating = Self { word: None, score: None };
        for value in [score, label] {
            match value.filter(|value| value.is_scalar()).map(|value| (value, value.number())) {
                Some((_, Some(number))) => rating = Self { word: None, score: Some(number) },
                Some((word, None)) => rating.word = Some(word),
                None => {}
            }
        }
        rating
    }

    pub fn is_empty(&self) -> bool {
        self.word.is_none() && self.score.is_none()
    }
}

/// One way of writing a shape.
struct Spelling<'a> {
    traits: Traits,
    values: Box<[&'a str]>,
    row_kind: RowKindId,
    /// The spelling that came next last time. Loggers go round the same reviewers and dimensions.
    successor: usize,
}

/// What tells shapes apart, beside the text in their slots.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Traits {
    filled: u64,
    role: Role,
    has_score: bool,
    holds_error: bool,
}

pub struct Shaper<'a> {
    grammar: &'a ParseRules<'a>,
    planned: &'a PlannedInput,
    spellings: Vec<Spelling<'a>>,
    known: HashMap<(Traits, Box<[&'a str]>), usize>,
    last: usize,
}

impl<'a> Shaper<'a> {
    pub fn new(grammar: &'a ParseRules<'a>, planned: &'a PlannedInput) -> Self {
        Self { grammar, planned, spellings: Vec::new(), known: HashMap::default(), last: 0 }
    }

    pub fn of_item_facts(&self, record: &Record, vocabulary: &mut Vocabulary) -> RowKindId {
        vocabulary.intern(RowKind { role: Role::Items, has_content: record.has(Field::Content), ..RowKind::default() })
    }

    /// `dimension` is the key of a `scores` object, if the rating came from one.
    #[inline(always)]
    pub fn of_rating(
        &mut self,
        record: &Record<'a>,
        role: Role,
        dimension: Option<Value<'a>>,
        rating: &Rating<'a>,
        vocabulary: &mut Vocabulary,
    ) -> RowKindId {
        let traits = Traits {
            filled: record.filled & (SPELT | slots(Field::Content) | slots(Field::Evidence)),
            role,
            has_score: rating.score.is_some(),
            holds_error: record.get(Field::Error).is_some_and(Value::holds_error),
        };
        let extras = [rating.word, dimension].map(|value| value.map_or("", |value| value.raw));
        let is_it = |spelling: &Spelling| {
            let same = |(a, b): (&str, &&str)| same_bytes(a.as_bytes(), b.as_bytes());
            spelling.traits == traits
                && extras.into_iter().zip(&spelling.values).all(same)
                && record.among(SPELT).map(|value| value.raw).zip(&spelling.values[2..]).all(same)
        };
        let guess =
            self.spellings.get(self.last).map(|last| last.successor).filter(|&next| is_it(&self.spellings[next]));
        let found = guess.unwrap_or_else(|| {
            let values = extras.into_iter().chain(record.among(SPELT).map(|value| value.raw)).collect();
            let found = *self.known.entry((traits, values)).or_insert_with_key(|(_, values)| {
                let row_kind =
                    understand(self.grammar, self.planned, record, traits, [rating.word, dimension], vocabulary);
                self.spellings.push(Spelling {
                    traits,
                    values: values.clone(),
                    row_kind: vocabulary.intern(row_kind),
                    successor: 0,
                });
                self.spellings.len() - 1
            });
            self.spellings[self.last].successor = found;
            found
        });
        self.last = found;
        self.spellings[found].row_kind
    }
}

#[cold]
fn understand(
    grammar: &ParseRules,
    planned: &PlannedInput,
    record: &Record,
    traits: Traits,
    [word, dimension]: [Option<Value>; 2],
    vocabulary: &mut Vocabulary,
) -> RowKind {
    let text = |field| record.get(field).map(Value::text);
    let is_true = |field| record.get(field).is_some_and(Value::is_true);
    let source = text(Field::Source);
    let status = text(Field::Status).map(|status| fold(&status));
    let has_error_status = grammar.settings.error_statuses.iter().any(|error| Some(fold(error)) == status);
    let is_marked_errored = has_error_status || is_true(Field::IsError);
    RowKind {
        role: traits.role,
        made_by: match (planned.wide, traits.role) {
            (true, Role::Gold) => MadeBy::Human,
            (true, _) => MadeBy::Machine,
            (false, role) => grammar.provenance.made_by(source.as_deref(), role),
        },
        source: source.map(|name| vocabulary.sources.intern(&name)),
        reviewer: text(Field::Reviewer).map(|name| vocabulary.reviewers.intern(&name)),
        dimension: dimension.or(record.get(Field::Dimension)).map(|name| vocabulary.dimensions.intern(&name.text())),
        version: text(Field::RubricVersion).map(|name| vocabulary.versions.intern(&name)),
        model: text(Field::Model).map(|name| vocabulary.models.intern(&name)),
        word: word.map(|word| vocabulary.labels.intern(&word.text())),
        order: record.get(Field::Order).and_then(order),
        errored: traits.holds_error || is_marked_errored,
        error_text_only: traits.holds_error && !is_marked_errored,
        unfinished: matches!(status.as_deref(), Some("running" | "pending")),
        retracted: is_true(Field::Retracted),
        targeted: text(Field::Sampling).is_some_and(|sampling| fold(&sampling) == "targeted"),
        self_review: false,
        has_score: traits.has_score,
        has_content: record.has(Field::Content),
        has_evidence: record.has(Field::Evidence),
    }
}

pub fn order(value: Value) -> Option<Order> {
    let is = |name| value.kind == Kind::Text && value.raw.trim().eq_ignore_ascii_case(name);
    is("ab").then_some(Order::Ab).or(is("ba").then_some(Order::Ba))
}
