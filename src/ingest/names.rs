//! Ids, and the tables that intern them.

use std::{hash::BuildHasher, marker::PhantomData, sync::Arc};

use foldhash::{HashMap, fast::RandomState};
use hashbrown::HashTable;

use crate::settings::{fold, fold_label};

/// A position in one particular table.
pub trait Id: Copy {
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($name:ident),*) => {$(
        #[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(u32);

        impl $crate::ingest::Id for $name {
            #[inline(always)]
            fn at(index: usize) -> Self {
                Self(index as u32)
            }

            #[inline(always)]
            fn index(self) -> usize {
                self.0 as usize
            }
        }
    )*};
}
pub(crate) use ids;

ids!(RowId, RowKindId, ItemId, ReviewerId, DimensionId, VersionId, LabelId, SourceId, ModelId, SamplingId);

/// Names that are compared without case and shown as first spelt.
#[derive(Debug, Clone)]
pub struct Names<I> {
    ids: HashMap<String, I>,
    spellings: Vec<Arc<str>>,
    fold: fn(&str) -> String,
    kind: PhantomData<I>,
}

impl<I> Default for Names<I> {
    fn default() -> Self {
        Self { ids: HashMap::default(), spellings: Vec::new(), fold, kind: PhantomData }
    }
}

impl Names<LabelId> {
    pub fn of_labels() -> Self {
        Self { fold: fold_label, ..Self::default() }
    }
}

impl<I: Id> Names<I> {
    pub fn intern(&mut self, name: &str) -> I {
        *self.ids.entry((self.fold)(name)).or_insert_with(|| {
            self.spellings.push(name.trim().into());
            I::at(self.spellings.len() - 1)
        })
    }

    pub fn find(&self, name: &str) -> Option<I> {
        self.ids.get(&(self.fold)(name)).copied()
    }

    /// The form in which the name is compared and sorted.
    pub fn folded(&self, id: I) -> String {
        (self.fold)(&self[id])
    }

    pub fn spellings(&self) -> &[Arc<str>] {
        &self.spellings
    }

    pub fn all(&self) -> impl Iterator<Item = (I, &str)> {
        self.spellings.iter().enumerate().map(|(index, name)| (I::at(index), &**name))
    }

    /// Interns all of `other`, and returns the id that each of its names has here.
    pub fn adopt(&mut self, other: &Self) -> Vec<I> {
        other.spellings.iter().map(|name| self.intern(name)).collect()
    }
}

impl<I: Id> std::ops::Index<I> for Names<I> {
    type Output = Arc<str>;

    fn index(&self, id: I) -> &Arc<str> {
        &self.spellings[id.index()]
    }
}

/// Many short strings in one allocation.
#[derive(Debug, Clone, Default)]
pub struct Strings {
    text: String,
    ends: Vec<usize>,
}

impl Strings {
    pub fn push(&mut self, text: &str) {
        self.text.push_str(text);
        self.ends.push(self.text.len());
    }

    #[inline]
    pub fn get(&self, index: usize) -> &str {
        &self.text[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }
}

/// Item ids, which keep their case and every digit.
#[derive(Debug, Clone, Default)]
pub struct Items {
    names: Strings,
    index: HashTable<ItemId>,
    hasher: RandomState,
}

impl Items {
    pub fn intern(&mut self, name: &str) -> ItemId {
        let Self { names, index, hasher } = self;
        let same = |id: &ItemId| names.get(id.index()) == name;
        let entry = index.entry(hasher.hash_one(name), same, |id| hasher.hash_one(names.get(id.index())));
        *entry
            .or_insert_with(|| {
                names.push(name);
                ItemId::at(names.len() - 1)
            })
            .get()
    }

    pub fn find(&self, name: &str) -> Option<ItemId> {
        self.index.find(self.hasher.hash_one(name), |id| self.name(*id) == name).copied()
    }

    pub fn name(&self, id: ItemId) -> &str {
        self.names.get(id.index())
    }

    pub fn len(&self) -> usize {
        self.names.len()
    }
}
