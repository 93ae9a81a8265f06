//! Finds the kind of a row. Each distinct way of writing a kind is worked out once in a chunk.

use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::{
    layout::{first_slot, slots, slots_of_all},
    names::RowKindId,
    provenance::MadeBy,
    record::SlotRecord,
    row_kind::{Order, RowKind, SOURCE_OF_MARKS, Vocabulary},
    rules::ReadRules,
    spelling::{WrittenRating, with_places_swapped},
    value::{FieldValue, name_hash},
};
use crate::{
    report::Role,
    settings::{Asked, Field, PairwiseLabels, Sampling, fold},
};

/// The slots of `content`, or the path that it is mapped to, and of `artifact`. Beside a rating, `output` and
/// `response` may hold the reviewer's own reply, so a labeller is shown them only if the settings name them.
const SURE_CONTENT: u64 = first_slot(Field::Content) | first_slot(Field::Content) << 1;

/// The slots whose values decide the row kind.
const DECIDING: u64 =
    slots_of_all(&[Field::Reviewer, Field::Dimension, Field::RubricVersion, Field::Source, Field::Model])
        | slots_of_all(&[Field::Status, Field::IsError, Field::Order, Field::Sampling, Field::Retracted]);

/// One of a record's ratings.
pub struct RatingOfRecord<'r, 'a> {
    pub record: &'r SlotRecord<'a>,
    pub role: Role,
    /// The key that the rating stood under, if the record has one for each dimension.
    pub dimension: Option<FieldValue<'a>>,
    pub rating: &'r WrittenRating<'a>,
}

/// What tells row kinds apart, other than the values in their slots.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct KindFlags {
    filled: u64,
    role: Role,
    out_of: Option<u16>,
    asked: Option<Asked>,
    has_score: bool,
    has_word: bool,
    has_own_dimension: bool,
    holds_error: bool,
}

/// One way of writing a row kind.
struct CachedKind<'a> {
    flags: KindFlags,
    values: Box<[FieldValue<'a>]>,
    row_kind: RowKindId,
    /// The entry that came after this one last time. Loggers go round the same reviewers and dimensions in turn.
    successor: usize,
}

pub struct KindCache<'a> {
    rules: &'a ReadRules<'a>,
    is_wide: bool,
    entries: Vec<CachedKind<'a>>,
    /// The hash and the position of each entry.
    index: HashTable<(u64, usize)>,
    hasher: RandomState,
    last: usize,
}

impl<'a> RatingOfRecord<'_, 'a> {
    #[inline(always)]
    fn flags(&self) -> KindFlags {
        KindFlags {
            filled: self.record.slots.filled & (DECIDING | slots(Field::Content) | slots(Field::Evidence)),
            role: self.role,
            out_of: self.rating.out_of,
            asked: self.record.asked(),
            has_score: self.rating.score.is_some(),
            has_word: self.rating.word.is_some(),
            has_own_dimension: self.dimension.is_some(),
            holds_error: self.record.get(Field::Error).is_some_and(FieldValue::holds_error),
        }
    }

    fn values(&self) -> impl Iterator<Item = &FieldValue<'a>> {
        self.record.among(DECIDING).chain(&self.rating.word).chain(&self.dimension)
    }

    #[inline(always)]
    fn matches(&self, flags: KindFlags, cached: &CachedKind) -> bool {
        // Equal flags mean equally many values, so that none is left over on either side.
        let mut theirs = cached.values.iter();
        if cached.flags != flags {
            return false;
        }
        for (own, their) in self.record.among(DECIDING).zip(&mut theirs) {
            if !own.is_same(their) {
                return false;
            }
        }
        self.rating.word.iter().chain(&self.dimension).zip(theirs).all(|(own, their)| own.is_same(their))
    }
}

impl<'a> KindCache<'a> {
    pub fn new(rules: &'a ReadRules<'a>, is_wide: bool) -> Self {
        Self { rules, is_wide, entries: Vec::new(), index: HashTable::new(), hasher: RandomState::default(), last: 0 }
    }

    #[inline(always)]
    pub fn kind_of(&mut self, rating: &RatingOfRecord<'_, 'a>, vocabulary: &mut Vocabulary) -> RowKindId {
        let flags = rating.flags();
        self.last = match self.entries.get(self.last).map(|last| last.successor) {
            Some(guess) if rating.matches(flags, &self.entries[guess]) => guess,
            _ => self.look_up(rating, flags, vocabulary),
        };
        self.entries[self.last].row_kind
    }

    #[inline(never)]
    fn look_up(&mut self, rating: &RatingOfRecord<'_, 'a>, flags: KindFlags, vocabulary: &mut Vocabulary) -> usize {
        let mut state = self.hasher.build_hasher();
        flags.hash(&mut state);
        rating.values().for_each(|value| value.hash(&mut state));
        let hash = state.finish();
        let known = self.index.find(hash, |&(_, entry)| rating.matches(flags, &self.entries[entry]));
        let found = known.map(|&(_, entry)| entry).unwrap_or_else(|| {
            let row_kind = self.work_out(rating, flags, vocabulary);
            let (values, row_kind) = (rating.values().copied().collect(), vocabulary.intern(row_kind));
            self.entries.push(CachedKind { flags, values, row_kind, successor: 0 });
            self.index.insert_unique(hash, (hash, self.entries.len() - 1), |&(hash, _)| hash);
            self.entries.len() - 1
        });
        self.entries[self.last].successor = found;
        found
    }

    #[cold]
    fn work_out(&self, rating: &RatingOfRecord, flags: KindFlags, vocabulary: &mut Vocabulary) -> RowKind {
        let (record, rules) = (rating.record, self.rules);
        let text = |field| record.get(field).map(FieldValue::text);
        let is_true = |field| record.get(field).is_some_and(FieldValue::is_true);
        let source = text(Field::Source);
        let status = text(Field::Status).map(|status| fold(&status));
        // A reviewer's key of this name means something else, such as the model's temperature.
        let sampling = text(Field::Sampling).filter(|_| flags.role == Role::Gold);
        let sampling = sampling.map(|text| Sampling::parse(&text).unwrap_or(Sampling::Targeted));
        let did_not_run =
            is_true(Field::IsError) || status.as_ref().is_some_and(|status| rules.error_statuses.contains(status));
        let dimension = rating.dimension.or(record.get(Field::Dimension)).map(FieldValue::text);
        let declared = dimension.as_deref().and_then(|name| rules.aliases.get(&fold(name)).copied());
        let alias = declared.and(dimension.as_deref()).map(name_hash);
        let dimension = declared.or(dimension.as_deref());
        let word = rating.rating.word.map(FieldValue::text);
        let word =
            word.map(|word| if names_swapped_place(record, rules) { with_places_swapped(&word).into() } else { word });
        RowKind {
            role: flags.role,
            saw_review: self.is_wide && source.as_deref() == Some(SOURCE_OF_MARKS),
            // A wide table's human columns were vouched for by name, whatever `human_sources` says.
            made_by: match (self.is_wide, flags.role) {
                (true, Role::Gold) => MadeBy::Human,
                (true, _) => MadeBy::Machine,
                (false, role) => rules.provenance.made_by(source.as_deref(), role),
            },
            source: source.map(|name| vocabulary.sources.intern(&name)),
            reviewer: text(Field::Reviewer).map(|name| vocabulary.reviewers.intern(&name)),
            dimension: dimension.map(|name| vocabulary.dimensions.intern(name)),
            alias,
            version: text(Field::RubricVersion).map(|name| vocabulary.versions.intern(&name)),
            model: text(Field::Model).map(|name| vocabulary.models.intern(&name)),
            word: word.map(|word| vocabulary.labels.intern(&word)),
            order: record.get(Field::Order).and_then(order),
            out_of: flags.out_of,
            errored: flags.holds_error || did_not_run,
            error_text_only: flags.holds_error && !did_not_run,
            unfinished: matches!(status.as_deref(), Some("running" | "pending")),
            retracted: is_true(Field::Retracted),
            sampling: sampling.map(|sampling| vocabulary.intern_sampling(sampling)),
            asked: flags.asked,
            self_review: false,
            remembered: false,
            has_score: flags.has_score,
            has_content: record.slots.filled & SURE_CONTENT != 0,
            has_evidence: record.has(Field::Evidence),
        }
    }
}

/// Whether the record's label names the place where a candidate was shown, and the candidates were swapped.
#[inline(always)]
pub fn names_swapped_place(record: &SlotRecord, rules: &ReadRules) -> bool {
    record.has(Field::Order)
        && rules.settings.pairwise_labels == Some(PairwiseLabels::AsShown)
        && record.get(Field::Order).and_then(order) == Some(Order::Ba)
}

pub fn order(value: FieldValue) -> Option<Order> {
    match value {
        FieldValue::Text(text) if text.trim().eq_ignore_ascii_case("ab") => Some(Order::Ab),
        FieldValue::Text(text) if text.trim().eq_ignore_ascii_case("ba") => Some(Order::Ba),
        _ => None,
    }
}
