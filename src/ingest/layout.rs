//! Which keys of a row hold which field.
//!
//! Each candidate key of each field has a slot, and a set of slots is the bits of a `u64`.

use std::collections::BTreeMap;

use foldhash::HashMap;

use crate::{
    limits,
    report::Role,
    settings::{Field, Settings, fold},
};

/// The first slot of each field, and last that of the slices.
const FIRST_SLOT: [usize; Field::ALL.len() + 1] = {
    let mut first = [0; Field::ALL.len() + 1];
    let mut field = 0;
    while field < Field::ALL.len() {
        first[field + 1] = first[field] + Field::ALL[field].candidates().len();
        field += 1;
    }
    assert!(first[field] + limits::SLICE_FIELDS <= 64);
    first
};

/// The slots of all of a field's candidates.
#[inline(always)]
pub const fn slots(field: Field) -> u64 {
    (1 << FIRST_SLOT[field as usize + 1]) - first_slot(field)
}

/// The slot of a field's own name, or of its mapped path.
#[inline(always)]
pub const fn first_slot(field: Field) -> u64 {
    1 << FIRST_SLOT[field as usize]
}

pub const fn slots_of_all(fields: &[Field]) -> u64 {
    match fields {
        [] => 0,
        [field, rest @ ..] => slots(*field) | slots_of_all(rest),
    }
}

/// The slot of the `index`th field in `by`.
pub const fn slice_slot(index: usize) -> u64 {
    1 << (FIRST_SLOT[Field::ALL.len()] + index)
}

/// The candidates of `field` whose slots are among `filled`.
pub fn keys_among(field: Field, filled: u64) -> impl Iterator<Item = &'static str> {
    field
        .candidates()
        .iter()
        .enumerate()
        .filter(move |(rank, _)| filled & (first_slot(field) << rank) != 0)
        .map(|(_, key)| *key)
}

/// A key: the slots that its value fills, and the keys inside it that matter.
#[derive(Debug, Clone, Default)]
pub struct Key {
    pub slots: u64,
    pub inner: HashMap<String, Key>,
}

impl Key {
    pub fn find(&self, name: &str) -> Option<&Self> {
        self.inner.get(&fold(name))
    }

    /// A dotted path also matches a key with dots in it, which is how a table flattens an object.
    fn add(&mut self, path: &str, slot: u64) {
        self.inner.entry(fold(path)).or_default().slots |= slot;
        if let Some((outer, inner)) = path.split_once('.') {
            self.inner.entry(fold(outer)).or_default().add(inner, slot);
        }
    }
}

/// The keys that matter in one role's rows.
#[derive(Debug, Clone)]
pub struct Layout {
    pub root: Key,
    pub mapped: BTreeMap<Field, String>,
}

impl Layout {
    pub fn new(settings: &Settings, role: Role) -> Self {
        let fields = &settings.fields;
        let own = match role {
            Role::Evals => &fields.evals,
            Role::Gold => &fields.gold,
            Role::Items => &fields.items,
        };
        let mapped: BTreeMap<_, _> = fields.all.clone().into_iter().chain(own.clone()).collect();
        let claimed = |key: &str| mapped.values().any(|path| fold(path) == key);
        let mut root = Key::default();
        for &field in Field::ALL {
            let mut slot = first_slot(field);
            if let Some(path) = mapped.get(&field) {
                root.add(path, slot);
                // An items file is rarely written by the logger whose layout the general mapping describes.
                if role != Role::Items || own.contains_key(&field) {
                    continue;
                }
                slot = next_slot(field, slot);
            }
            for key in field.candidates() {
                if !claimed(key) {
                    root.add(key, slot);
                }
                slot = next_slot(field, slot);
            }
        }
        for (index, path) in settings.by.iter().enumerate() {
            root.add(path, slice_slot(index));
        }
        Self { root, mapped }
    }
}

fn next_slot(field: Field, slot: u64) -> u64 {
    if slots(field) & (slot << 1) == 0 { slot } else { slot << 1 }
}

/// The layout of each role.
#[derive(Debug, Clone)]
pub struct Layouts([Layout; 3]);

impl Layouts {
    pub fn new(settings: &Settings) -> Self {
        Self([Role::Evals, Role::Gold, Role::Items].map(|role| Layout::new(settings, role)))
    }

    pub fn of(&self, role: Role) -> &Layout {
        &self.0[role as usize]
    }
}
