//! `[fields]`: where each field of a row is found.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Field, Literal, fold, role::Role};

/// The fields that hold a rating.
pub(crate) const RATING_FIELDS: [Field; 3] = [Field::Label, Field::Score, Field::Scores];

/// A dotted path for each field that is not under one of its usual keys.
///
/// Lists, constants, `rows` and `extract` are set in TOML, as with [`Settings::from_toml`](super::Settings::from_toml).
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "WrittenFields", into = "WrittenFields")]
#[non_exhaustive]
pub struct Fields {
    /// Paths for gold alone.
    pub gold: BTreeMap<Field, String>,
    /// Paths for evals alone.
    pub evals: BTreeMap<Field, String>,
    /// Paths for the items files alone.
    pub items: BTreeMap<Field, String>,
    /// Paths for every input.
    pub all: BTreeMap<Field, String>,
    /// All that the tables say other than single paths, in the order of [`Fields::tables`].
    beyond_paths: Box<[Mapping; 4]>,
}

/// One table of `[fields]`, or all that applies to one role's inputs. No field is in two of its maps.
#[derive(Debug, Clone, Default, PartialEq)]
pub(crate) struct Mapping {
    pub paths: BTreeMap<Field, String>,
    /// The parts of a compound id or of the content, and the score columns.
    pub lists: BTreeMap<Field, Vec<String>>,
    /// The value that a field has in a row that lacks it.
    pub constants: BTreeMap<Field, String>,
    pub rows: Option<String>,
    pub extract: Option<String>,
}

/// What the label of a pairwise row names.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PairwiseLabels {
    /// The same candidate, in whichever order the two were shown.
    Candidate,
    /// The place where the winner was shown, so that `a` under the order `ba` is candidate b.
    AsShown,
}

impl Mapping {
    /// Every path, single or in a list.
    pub fn all_paths(&self) -> impl Iterator<Item = (Field, &str)> {
        let listed = self.lists.iter().flat_map(|(field, paths)| paths.iter().map(move |path| (field, path)));
        self.paths.iter().chain(listed).map(|(field, path)| (*field, path.as_str()))
    }

    /// Whether the field is read from paths of the user's, and not from its usual keys.
    pub fn maps(&self, field: Field) -> bool {
        self.paths.contains_key(&field) || self.lists.contains_key(&field)
    }

    /// The field's paths and its constant, in the form in which two mappings are compared.
    pub fn origin_of(&self, field: Field) -> (Vec<String>, Option<String>) {
        let paths = self.all_paths().filter(|(mapped, _)| *mapped == field).map(|(_, path)| fold(path));
        (paths.collect(), self.constants.get(&field).map(|value| fold(value)))
    }

    /// This mapping, with what `closer` says of a field in place of its own.
    fn overridden(mut self, closer: Self) -> Self {
        let keeps = |field: &Field| !closer.maps(*field) && !closer.constants.contains_key(field);
        self.paths.retain(|field, _| keeps(field));
        self.lists.retain(|field, _| keeps(field));
        self.constants.retain(|field, _| keeps(field));
        self.paths.extend(closer.paths);
        self.lists.extend(closer.lists);
        self.constants.extend(closer.constants);
        Self { rows: closer.rows.or(self.rows), extract: closer.extract.or(self.extract), ..self }
    }
}

impl Fields {
    /// The name and the content of the general table, and then those of each role's.
    pub(crate) fn tables(&self) -> [(&'static str, Mapping); 4] {
        let table = |position: usize, paths: &BTreeMap<Field, String>| {
            self.beyond_paths[position].clone().overridden(Mapping { paths: paths.clone(), ..Mapping::default() })
        };
        [
            ("fields", table(0, &self.all)),
            ("fields.evals", table(1, &self.evals)),
            ("fields.gold", table(2, &self.gold)),
            ("fields.items", table(3, &self.items)),
        ]
    }

    /// The general table under the role's own.
    pub(crate) fn for_role(&self, role: Role) -> Mapping {
        let [all, evals, gold, items] = self.tables().map(|(_, mapping)| mapping);
        all.overridden(match role {
            Role::Evals => evals,
            Role::Gold => gold,
            Role::Items => items,
        })
    }

    /// Adds what `inferred` has for the evals, the gold and the items, wherever nothing is set for that role. What the
    /// evals and the gold have in common is said once.
    pub(crate) fn fill(&mut self, inferred: [Mapping; 3]) {
        let [mut all, mut evals, mut gold, mut items] = self.tables().map(|(_, mapping)| mapping);
        let has_items = inferred[2] != Mapping::default();
        let roles = [(Role::Evals, &mut evals), (Role::Gold, &mut gold), (Role::Items, &mut items)];
        for ((role, own), mut inferred) in roles.into_iter().zip(inferred) {
            let set = self.for_role(role);
            let has_rating = RATING_FIELDS.iter().any(|&field| set.maps(field));
            let is_free = |field: &Field| {
                let is_set = set.maps(*field) || set.constants.contains_key(field);
                !(is_set || (has_rating && RATING_FIELDS.contains(field)))
            };
            inferred.paths.retain(|field, _| is_free(field));
            inferred.lists.retain(|field, _| is_free(field));
            inferred.rows = inferred.rows.filter(|_| set.rows.is_none() && !has_rating);
            inferred.extract = inferred.extract.filter(|_| set.extract.is_none());
            if set.rows.is_none() || role == Role::Items {
                *own = inferred.overridden(std::mem::take(own));
            }
        }
        if !has_items {
            all.paths.extend(evals.paths.extract_if(.., |field, path| gold.paths.get(field) == Some(path)));
            all.lists.extend(evals.lists.extract_if(.., |field, paths| gold.lists.get(field) == Some(paths)));
            gold.paths.retain(|field, path| all.paths.get(field) != Some(path));
            gold.lists.retain(|field, paths| all.lists.get(field) != Some(paths));
        }
        let [all, evals, gold, items] = [all, evals, gold, items].map(WrittenTable::from);
        *self = WrittenFields { gold, evals, items, all }.into();
    }

    /// Every path of every field, whichever input it is for.
    pub(crate) fn mappings(&self) -> impl Iterator<Item = (Field, &str)> {
        let single = [&self.all, &self.evals, &self.gold, &self.items].into_iter().flatten();
        single.map(|(field, path)| (*field, path.as_str())).chain(self.beyond_paths.iter().flat_map(Mapping::all_paths))
    }

    /// Every value of `rows`, whichever input it is for.
    pub(crate) fn row_paths(&self) -> impl Iterator<Item = &str> {
        self.beyond_paths.iter().filter_map(|mapping| mapping.rows.as_deref())
    }

    pub(crate) fn lists_score_column(&self, column: &str) -> bool {
        let mut listed = self.beyond_paths.iter().filter_map(|mapping| mapping.lists.get(&Field::Scores)).flatten();
        listed.any(|path| fold(path) == fold(column))
    }

    /// Whether `[fields.gold]` itself says where the field is.
    pub(crate) fn is_set_for_gold(&self, field: Field) -> bool {
        let own = &self.beyond_paths[2];
        self.gold.contains_key(&field) || own.maps(field) || own.constants.contains_key(&field)
    }

    /// Whether the evals and the gold take their ratings from different places, so that one record can hold both.
    pub(crate) fn has_column_for_each_side(&self) -> bool {
        let [evals, gold] = [Role::Evals, Role::Gold].map(|role| self.for_role(role));
        let columns = |mapping: &Mapping| RATING_FIELDS.map(|field| mapping.origin_of(field).0).concat();
        let (of_evals, of_gold) = (columns(&evals), columns(&gold));
        let are_apart =
            !of_evals.is_empty() && !of_gold.is_empty() && of_evals.iter().all(|path| !of_gold.contains(path));
        are_apart || evals.rows.as_deref().map(fold) != gold.rows.as_deref().map(fold)
    }
}

/// Where each field is found, as it is written in TOML.
#[derive(Serialize, Deserialize, JsonSchema)]
struct WrittenFields {
    /// The same keys, for gold alone.
    #[serde(default)]
    gold: WrittenTable,
    /// The same keys, for evals alone.
    #[serde(default)]
    evals: WrittenTable,
    /// The same keys, for the items files alone.
    #[serde(default)]
    items: WrittenTable,
    #[serde(flatten)]
    all: WrittenTable,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
struct WrittenTable {
    /// The lists that the rows are nested in, such as `samples[].reviews[]`. A row inherits from what holds it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rows: Option<String>,
    /// A regular expression whose first group takes the rating out of prose. No match is an unanswered review.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    extract: Option<String>,
    #[serde(flatten)]
    fields: BTreeMap<Field, WrittenOrigin>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged, deny_unknown_fields)]
#[serde(expecting = "a field has to be a path, a list of paths, or a constant such as { value = \"v2\" }")]
enum WrittenOrigin {
    Path(String),
    List(Vec<String>),
    Constant { value: Literal },
}

impl From<WrittenTable> for Mapping {
    fn from(table: WrittenTable) -> Self {
        let mut mapping = Self { rows: table.rows, extract: table.extract, ..Self::default() };
        for (field, origin) in table.fields {
            match origin {
                WrittenOrigin::Path(path) => drop(mapping.paths.insert(field, path)),
                WrittenOrigin::List(paths) => drop(mapping.lists.insert(field, paths)),
                WrittenOrigin::Constant { value } => drop(mapping.constants.insert(field, value.to_string())),
            }
        }
        mapping
    }
}

impl From<Mapping> for WrittenTable {
    fn from(mapping: Mapping) -> Self {
        let paths = mapping.paths.into_iter().map(|(field, path)| (field, WrittenOrigin::Path(path)));
        let lists = mapping.lists.into_iter().map(|(field, paths)| (field, WrittenOrigin::List(paths)));
        let constant = |(field, text)| (field, WrittenOrigin::Constant { value: Literal::Text(text) });
        let fields = paths.chain(lists).chain(mapping.constants.into_iter().map(constant)).collect();
        Self { rows: mapping.rows, extract: mapping.extract, fields }
    }
}

impl From<WrittenFields> for Fields {
    fn from(written: WrittenFields) -> Self {
        let mut tables = [written.all, written.evals, written.gold, written.items].map(Mapping::from);
        let [all, evals, gold, items] = tables.each_mut().map(|table| std::mem::take(&mut table.paths));
        Self { gold, evals, items, all, beyond_paths: Box::new(tables) }
    }
}

impl From<Fields> for WrittenFields {
    fn from(fields: Fields) -> Self {
        let [all, evals, gold, items] = fields.tables().map(|(_, mapping)| mapping.into());
        Self { gold, evals, items, all }
    }
}
