//! Which keys of a row hold which field.
//!
//! Each candidate key of each field has a slot, and a set of slots is the bits of a `u64`. Keys that the settings
//! list, such as the parts of a compound id, can be any number, so their values are kept apart as numbered extras.

use foldhash::HashMap;

use crate::{
    limits,
    report::Role,
    settings::{Asked, ColumnSettings, Field, Mapping, RATING_FIELDS, Settings, fold},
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

/// The fields that a rater's column settles in a wide table. No other column may speak for them.
pub const RATER_FIELDS: [Field; 5] = [Field::Reviewer, Field::Source, Field::Label, Field::Score, Field::Scores];

/// What pandas calls its index: in CSV, in Parquet and Arrow, and after `reset_index`.
pub const INDEX_COLUMNS: [&str; 3] = ["unnamed: 0", "__index_level_0__", "index"];

/// What is done with the value under one key, and with the keys inside it.
#[derive(Debug, Clone, Default)]
pub struct KeyUse {
    pub slots: u64,
    pub extras: Vec<usize>,
    pub inner: HashMap<String, KeyUse>,
}

impl KeyUse {
    pub fn find(&self, name: &str) -> Option<&Self> {
        let is_folded = |byte: u8| byte.is_ascii_lowercase() || byte == b'_';
        if name.bytes().all(is_folded) { self.inner.get(name) } else { self.inner.get(&fold(name)) }
    }

    /// A dotted path also matches a key with dots in it, which is how a table flattens an object.
    fn add(&mut self, path: &str, target: Destination) {
        let whole = self.inner.entry(fold(path)).or_default();
        match target {
            Destination::Slot(slot) => whole.slots |= slot,
            Destination::Extra(extra) if whole.extras.contains(&extra) => {}
            Destination::Extra(extra) => whole.extras.push(extra),
        }
        if let Some((outer, inner)) = path.split_once('.') {
            self.inner.entry(fold(outer)).or_default().add(inner, target);
        }
    }
}

#[derive(Clone, Copy)]
enum Destination {
    Slot(u64),
    Extra(usize),
}

/// A key that the settings list, and the extra that takes its value.
#[derive(Debug, Clone)]
pub struct ListedKey {
    pub path: String,
    /// What it is called in rows and messages.
    pub name: String,
    pub extra: usize,
}

/// One rater's column, and the extras that hold it and the columns that go with it.
#[derive(Debug, Clone)]
pub struct RaterColumn {
    pub name: String,
    pub settings: ColumnSettings,
    pub rating: usize,
    pub named_by: Option<usize>,
    pub evidence: Option<usize>,
    /// The extra of the reviewer's column that a person marked.
    pub marked: Option<usize>,
    /// The labels that are declared for its dimension.
    pub labels: Vec<String>,
}

/// The keys that matter in one role's records.
#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub mapping: Mapping,
    /// The keys of a record that is a row itself.
    pub flat: KeyUse,
    /// With `fields.rows`, the keys of the record, and then those of the elements of each list. Otherwise empty.
    pub levels: Vec<KeyUse>,
    /// The list that leads from each level to the next.
    pub lists: Vec<ListedKey>,
    pub item_parts: Vec<ListedKey>,
    pub content_parts: Vec<ListedKey>,
    /// Each is named as its dimension.
    pub score_columns: Vec<ListedKey>,
    /// In a wide table, this role's raters, and the extras of the columns that may be an index.
    pub raters: Vec<RaterColumn>,
    pub index_columns: Vec<usize>,
    /// The rating field, if any, that is a list with a vote from each person.
    pub votes: Option<Field>,
    /// In gold, the extras of the keys that mark a row as written by quis, and that say what the person was asked.
    pub own_keys: Option<[usize; 2]>,
    /// The extra of the field that `trust.split` names.
    pub split: Option<usize>,
    pub extra_count: usize,
}

impl Layout {
    pub fn new(settings: &Settings, role: Role, wide: bool) -> Self {
        let mut layout = Self { mapping: settings.fields.for_role(role), ..Self::default() };
        layout.add_lists();
        // In a wide table, the columns that the settings name lose their usual meaning.
        let taken = settings.rater_columns().chain(settings.side_columns());
        let taken: Vec<_> = taken.filter(|_| wide).map(|name| fold(name)).collect();
        for &field in Field::ALL.iter().filter(|field| !wide || !RATER_FIELDS.contains(field)) {
            // An items file is rarely written by the logger whose layout the general mapping describes.
            let keeps_usual_keys = role == Role::Items && !settings.fields.items.contains_key(&field);
            layout.add_field(field, keeps_usual_keys, &taken);
        }
        // `quis label` and `quis serve` save a person's reasons under this key.
        let is_note_free = !layout.is_claimed("note") && !taken.iter().any(|name| name == "note");
        if role == Role::Gold && !layout.mapping.maps(Field::Evidence) && is_note_free {
            layout.add("note", Destination::Slot(first_slot(Field::Evidence)), false);
        }
        layout.own_keys =
            (role == Role::Gold).then(|| [Asked::FORMAT_KEY, Asked::KEY].map(|key| layout.add_extra(key, true)));
        for (index, path) in settings.by.iter().enumerate() {
            // In a wide table, `table_source` names the table's own `source` column.
            let unprefixed = path.strip_prefix("table_").filter(|_| wide);
            for path in [path.as_str()].into_iter().chain(unprefixed) {
                layout.add(path, Destination::Slot(slice_slot(index)), true);
            }
        }
        let split = Some(&settings.trust.split).filter(|path| !path.is_empty() && !taken.contains(&fold(path)));
        layout.split = split.map(|path| layout.add_extra(path, true));
        if wide {
            let own = if role == Role::Gold { &settings.human_columns } else { &settings.judge_columns };
            let own: std::collections::BTreeMap<_, _> = own.iter().map(|name| (fold(name), name)).collect();
            layout.raters = own.into_values().map(|name| layout.add_rater(name, settings)).collect();
            layout.index_columns = INDEX_COLUMNS.iter().map(|name| layout.add_extra(name, true)).collect();
        }
        layout
    }

    fn add_rater(&mut self, name: &str, settings: &Settings) -> RaterColumn {
        let column = settings.column(name).cloned().unwrap_or_default();
        let labels = settings.dimension(column.dimension.as_deref().unwrap_or("overall"), None).labels;
        let mut beside = |path: &Option<String>| path.as_deref().map(|path| self.add_extra(path, true));
        RaterColumn {
            name: name.into(),
            named_by: beside(&column.named_by),
            evidence: beside(&column.evidence),
            marked: beside(&column.agrees_with),
            rating: self.add_extra(name, false),
            labels: labels.iter().flatten().map(ToString::to_string).collect(),
            settings: column,
        }
    }

    fn add_lists(&mut self) {
        let Some(rows) = self.mapping.rows.clone() else { return };
        let names = rows.split("[]").map(|name| name.trim().trim_start_matches('.')).filter(|name| !name.is_empty());
        for name in names {
            let mut level = KeyUse::default();
            level.add(name, Destination::Extra(self.extra_count));
            self.levels.push(level);
            self.lists.push(ListedKey { path: name.into(), name: name.into(), extra: self.extra_count });
            self.extra_count += 1;
        }
        if !self.lists.is_empty() {
            self.levels.push(KeyUse::default());
        }
    }

    fn add_field(&mut self, field: Field, keeps_usual_keys: bool, taken: &[String]) {
        // What holds the rows may have a verdict of its own, which must not stand in for a review that failed.
        let is_inherited = !RATING_FIELDS.contains(&field);
        let mut slot = first_slot(field);
        if let Some(paths) = self.mapping.lists.get(&field).cloned() {
            let listed = paths.iter().map(|path| ListedKey {
                path: path.clone(),
                name: path.clone(),
                extra: self.add_extra(path, is_inherited),
            });
            let listed = listed.collect();
            if field == Field::Item {
                self.item_parts = listed;
                // `quis label` writes the joined id under this key.
                self.flat.add(field.name(), Destination::Slot(slot));
            } else if field == Field::Content {
                self.content_parts = listed;
                // The slot is filled if any part is there.
                paths.iter().for_each(|path| self.add(path, Destination::Slot(slot), is_inherited));
            } else {
                self.score_columns = named_as_dimensions(listed);
            }
            return;
        }
        if let Some(path) = self.mapping.paths.get(&field).cloned() {
            if let Some(list) = path.strip_suffix("[]") {
                self.votes = Some(field);
                self.add(list, Destination::Slot(slot), is_inherited);
            }
            self.add(&path, Destination::Slot(slot), is_inherited);
            if !keeps_usual_keys {
                return;
            }
            slot = next_slot(field, slot);
        }
        for key in field.candidates() {
            if !self.is_claimed(key) && !taken.iter().any(|name| name == key) {
                self.add(key, Destination::Slot(slot), is_inherited);
            }
            slot = next_slot(field, slot);
        }
    }

    /// Whether the settings give the key a meaning, which takes the place of its usual one.
    /// A part of a compound id keeps its usual meaning too, except `model`, which then names what was rated.
    fn is_claimed(&self, key: &str) -> bool {
        let is_key = |path: &str| fold(path.trim_end_matches("[]")) == key;
        self.mapping.all_paths().any(|(field, path)| {
            let is_part = field == Field::Item && self.mapping.lists.contains_key(&field);
            is_key(path) && (!is_part || key == Field::Model.name())
        })
    }

    fn add_extra(&mut self, path: &str, is_inherited: bool) -> usize {
        self.add(path, Destination::Extra(self.extra_count), is_inherited);
        self.extra_count += 1;
        self.extra_count - 1
    }

    /// A path that starts with the lists, such as `samples[].id`, is looked for on that one level. Any other is
    /// looked for in the row and, if it is inherited, in all that holds the row.
    fn add(&mut self, path: &str, target: Destination, is_inherited: bool) {
        self.flat.add(path, target);
        let (mut depth, mut rest) = (0, path);
        while let Some((list, inner)) = rest.split_once("[].")
            && self.lists.get(depth).is_some_and(|own| fold(&own.name) == fold(list))
        {
            (depth, rest) = (depth + 1, inner);
        }
        let levels = match (depth, is_inherited) {
            (0, true) => 0..self.levels.len(),
            (0, false) => self.lists.len()..self.levels.len(),
            _ => depth..depth + 1,
        };
        self.levels[levels].iter_mut().for_each(|level| level.add(rest, target));
    }

    /// Where the field is looked for, for a message.
    pub fn sought(&self, field: Field) -> String {
        self.mapping.paths.get(&field).cloned().unwrap_or_else(|| field.candidates().join(", "))
    }
}

/// A column's dimension is the last key of its path, or the whole path if two columns would share that key.
fn named_as_dimensions(mut columns: Vec<ListedKey>) -> Vec<ListedKey> {
    let last_key = |column: &ListedKey| column.name.rsplit('.').next().unwrap_or_default().to_owned();
    let distinct: std::collections::BTreeSet<_> = columns.iter().map(|column| fold(&last_key(column))).collect();
    if distinct.len() == columns.len() {
        columns.iter_mut().for_each(|column| column.name = last_key(column));
    }
    columns
}

fn next_slot(field: Field, slot: u64) -> u64 {
    if slots(field) & (slot << 1) == 0 { slot } else { slot << 1 }
}

/// The layout of each role.
#[derive(Debug, Clone)]
pub struct Layouts([Layout; 3]);

impl Layouts {
    pub fn new(settings: &Settings, wide: bool) -> Self {
        Self([Role::Evals, Role::Gold, Role::Items].map(|role| Layout::new(settings, role, wide)))
    }

    pub fn of(&self, role: Role) -> &Layout {
        &self.0[role as usize]
    }
}
