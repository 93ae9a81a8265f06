//! The settings for a table with a column for each rater.

use super::{
    NAMES_SHOWN,
    column::Column,
    hints::{self, Hint},
    ids,
    naming::{self, Rater},
    pattern, reviewers,
    table::Table,
};
use crate::{
    error::{Error, Result},
    ingest::Split,
    settings::{Field, Literal, Mapping, Settings},
    words::{list, list_of, shell_word},
};

/// If people's labels are the same on this many repeats of an id, the repeats are about one item.
const TELLING_REPEATS: usize = 10;

pub struct Sheet<'t> {
    pub table: &'t Table,
    pub raters: Vec<Rater<'t>>,
    pub mapping: Mapping,
    /// The columns on people's scale that are not read, each with the reason.
    passed_over: Vec<(&'t Column, &'static str)>,
    /// The columns that are not what their usual key means.
    misleading: Vec<&'t Column>,
}

impl<'t> Sheet<'t> {
    /// `people` are the columns that hold people's labels, or seem to. `elsewhere` has the dimensions of the reviews in
    /// other inputs, if there are any.
    pub fn of(table: &'t Table, people: &[&'t Column], elsewhere: Option<&[String]>, given: &Settings) -> Result<Self> {
        let mut found = reviewers::on_scale(table, people);
        let mut mapping = Mapping { rows: table.rows.clone(), ..Mapping::default() };
        let is_other = |column: &&Column| people.iter().all(|person| person.path != column.path);
        if !given.judge_columns.is_empty() {
            found.reviewers = given.judge_columns.iter().filter_map(|name| table.named(name)).collect();
            found.passed_over.clear();
        } else if elsewhere.is_none() {
            reviewers::add_other_scales(table, people, &mut found);
            if found.reviewers.is_empty() {
                let prose = table.filled().filter(is_other).filter(|it| Hint::JUDGE.fits(&it.path) && it.is_prose());
                let patterns: Vec<_> = prose.filter_map(|column| Some((column, pattern::for_prose(column)?))).collect();
                mapping.extract = patterns.first().map(|(_, pattern)| pattern.clone());
                found.reviewers = patterns.into_iter().map(|(column, _)| column).collect();
            }
        }
        let is_ignored = |column: &Column| given.ignored_columns.iter().any(|name| column.is(name));
        found.reviewers.retain(|column| !is_ignored(column));
        found.passed_over.retain(|(column, _)| !is_ignored(column));
        let (raters, unmatched) = naming::raters(people, &found.reviewers, elsewhere.unwrap_or_default());
        let mut sheet = Self { table, raters, mapping, passed_over: found.passed_over, misleading: Vec::new() };
        for column in unmatched {
            match given.judge_columns.is_empty() {
                true => sheet.passed_over.push((column, "no person rated that dimension")),
                false => sheet.raters.push(Rater { column, is_person: false, settings: Default::default() }),
            }
        }
        let reasons: Vec<_> = sheet.unread().filter(|column| column.holds_reasons()).collect();
        naming::assign_reasons(&mut sheet.raters, &reasons);
        sheet.find_marked()?;
        sheet.mapping.name_content(sheet.unread());
        sheet.find_misleading();
        sheet.find_item();
        Ok(sheet)
    }

    pub fn side(&self, of_people: bool) -> impl Iterator<Item = &Rater<'t>> {
        self.raters.iter().filter(move |rater| rater.is_person == of_people)
    }

    /// The columns of one side that hold ratings, as marks do not.
    pub fn ratings(&self, of_people: bool) -> Vec<&'t Column> {
        self.side(of_people).filter(|rater| rater.settings.agrees_with.is_none()).map(|rater| rater.column).collect()
    }

    /// The columns that have been given no meaning so far, though they may have one by their usual key.
    fn unread(&self) -> std::vec::IntoIter<&'t Column> {
        let is_read = |column: &Column| {
            let of_rater = |rater: &Rater| {
                let beside = [&rater.settings.evidence, &rater.settings.named_by];
                column.path == rater.column.path || beside.into_iter().flatten().any(|name| *name == column.path)
            };
            self.raters.iter().any(of_rater) || self.mapping.all_paths().any(|(_, path)| path == column.path)
        };
        Vec::from_iter(self.table.filled().filter(|column| !is_read(column))).into_iter()
    }

    /// Pairs each column of `agree` and `disagree` with the reviewer that it is about.
    fn find_marked(&mut self) -> Result<()> {
        if self.side(false).any(|reviewer| reviewer.column.is_mostly(|label| label.contains("agree"))) {
            return Ok(());
        }
        for at in 0..self.raters.len() {
            let person = &self.raters[at];
            if !person.is_person || !person.column.holds_marks() {
                continue;
            }
            let is_marked = |reviewer: &&Rater| reviewer.settings.dimension == person.settings.dimension;
            let marked: Vec<_> = self.side(false).filter(is_marked).map(|reviewer| reviewer.column).collect();
            let what = format!("`{}` only agrees or disagrees with a rating", person.column.path);
            match marked[..] {
                [] => {}
                [only] if only.holds_verdicts() || (only.labels().count() == 2 && !only.is_numeric()) => {
                    self.raters[at].settings.agrees_with = Some(only.path.clone());
                }
                [only] => {
                    let message = format!("{what}, and `{}` has more than two, so the right one is unknown", only.path);
                    return Err(Error::unreadable(
                        message,
                        "Have the person write their own rating, and name that column.",
                    ));
                }
                _ => {
                    let message = format!("{what}, which may be any of {}", list(marked.iter().map(|it| &it.path)));
                    let fix = format!(
                        "Name the one that the person saw, as with --judge-column {}.",
                        shell_word(&marked[0].path)
                    );
                    return Err(Error::usage(message, fix));
                }
            }
        }
        Ok(())
    }

    /// Finds the id, and what tells apart the rows that repeat it: a part of the id, the rater, or the version.
    fn find_item(&mut self) {
        let table = self.table;
        let is_name = |column: &&Column| {
            let is_short = !column.is_prose() && !column.may_hold_ratings() && !Hint::CONTENT.fits(&column.path);
            // A correction may have been added below the row that it corrects.
            is_short && column.field.is_none() && 3 * column.distinct().len() >= 2 * table.length
        };
        let first = || self.unread().next().filter(|column| column.path == table.columns[0].path).filter(is_name);
        let Some(id) = ids::likely(table).or_else(first) else { return self.group_copies() };
        if table.usual(Field::Item).is_none() {
            self.mapping.paths.insert(Field::Item, id.path.clone());
        }
        let dimension = self.unread().find(|column| column.names_dimensions());
        if let Some(column) = dimension.filter(|_| table.usual(Field::Dimension).is_none()) {
            self.mapping.paths.insert(Field::Dimension, column.path.clone());
        }
        let mut key = vec![id];
        key.extend(dimension);
        key.extend([Field::RubricVersion, Field::Order].into_iter().filter_map(|field| table.usual(field)));
        key.extend(table.usual(Field::Round).filter(|column| column.is_numeric()));
        for column in self.unread().filter(|column| column.names_raters() && column.labels().count() > 1) {
            let names_people = !Hint::JUDGE.fits(&column.path);
            if self.name_by(column, names_people) {
                key.push(column);
            }
        }
        let is_judged = |column: &&Column| self.passed_over.iter().all(|(other, _)| other.path != column.path);
        let free: Vec<_> =
            self.unread().filter(|it| it.path != id.path && !it.holds_reasons()).filter(is_judged).collect();
        let content = self.content();
        let mut parts = ids::parts(table, &key, &free);
        for part in parts.clone() {
            let others: Vec<_> = key.iter().chain(&parts).copied().filter(|other| other.path != part.path).collect();
            let is_version = part.is_mostly(|name| hints::split_version(name).1.is_some())
                || hints::words(&part.path).contains(&"version".into());
            let is_retry = Hint::MEASURE.fits(&part.path);
            let is_telling = is_version || is_retry || ids::repeats(table, &others) >= TELLING_REPEATS;
            if !is_telling || ids::differ_within(table, &others, &[&content[..], &self.ratings(true)].concat()) {
                continue;
            }
            parts.retain(|other| other.path != part.path);
            key.push(part);
            if is_version {
                self.mapping.paths.insert(Field::RubricVersion, part.path.clone());
            } else if !is_retry {
                self.name_by(part, false);
            }
        }
        key.extend(&parts);
        if table.rows.is_none() && ids::differ_within(table, &key, &content) {
            // The id names a question, say, and each row has another answer to it.
            self.mapping.paths.remove(&Field::Item);
            self.misleading.extend(table.with_field(Field::Item).filter(|column| column.is_at_top()));
            self.mapping.paths.extend(table.usual(Field::Group).is_none().then(|| (Field::Group, id.path.clone())));
        } else if !parts.is_empty() {
            self.mapping.paths.remove(&Field::Item);
            self.mapping.lists.insert(Field::Item, [id].iter().chain(&parts).map(|it| it.path.clone()).collect());
        }
    }

    /// Without an id each row is an item, and rows with the same text must not count as independent ones.
    fn group_copies(&mut self) {
        let content = self.content();
        let fullest = content.iter().max_by_key(|column| column.distinct().len()).filter(|column| column.is_prose());
        let Some(text) = fullest.filter(|text| text.distinct().len() < text.values().count()) else { return };
        if self.table.usual(Field::Group).is_none() {
            self.mapping.paths.insert(Field::Group, text.path.clone());
            // A key that is mapped loses its usual meaning.
            if !self.mapping.maps(Field::Content) {
                self.mapping.paths.insert(Field::Content, text.path.clone());
            }
        }
    }

    fn content(&self) -> Vec<&'t Column> {
        let mapped = self.mapping.all_paths().filter(|(field, _)| *field == Field::Content);
        mapped.filter_map(|(_, path)| self.table.named(path)).chain(self.table.usual(Field::Content)).collect()
    }

    /// Lets `column` name the rater of each row, if that side has one rater.
    fn name_by(&mut self, column: &Column, of_people: bool) -> bool {
        let mut names: Vec<_> = self.side(of_people).map(|rater| rater.name().to_owned()).collect();
        names.dedup();
        let side = self.raters.iter_mut().filter(|rater| rater.is_person == of_people && names.len() == 1);
        side.for_each(|rater| rater.settings.named_by = Some(column.path.clone()));
        names.len() == 1
    }

    fn find_misleading(&mut self) {
        let misleads = |column: &&Column| match column.field.filter(|_| column.is_at_top()) {
            // Beside a column for each reviewer, a `model` that varies did the work.
            Some(Field::Model) => column.distinct().len() > 1,
            Some(Field::Round | Field::Confidence | Field::Length | Field::Cost) => !column.is_numeric(),
            Some(Field::Order) => !column.is_mostly(|order| matches!(order, "ab" | "ba")),
            Some(Field::Status) => column.holds_verdicts(),
            _ => false,
        };
        self.misleading = self.unread().filter(misleads).collect();
    }

    /// Adds what is not set already. People's columns are written only if the user `has_vouched` for them.
    pub fn write(&self, has_vouched: bool, settings: &mut Settings) {
        for rater in self.raters.iter().filter(|rater| has_vouched || !rater.is_person) {
            let name = &rater.column.path;
            let side = if rater.is_person { &mut settings.human_columns } else { &mut settings.judge_columns };
            if !side.iter().any(|known| rater.column.is(known)) {
                side.push(name.clone());
            }
            if rater.settings != Default::default() && settings.column(name).is_none() {
                settings.columns.insert(name.clone(), rater.settings.clone());
            }
            // A disagreement with one of two words stands for the other, so the two have to be known.
            let marked = rater.settings.agrees_with.as_ref().and_then(|marked| self.table.named(marked));
            if let Some(marked) = marked.filter(|marked| !marked.holds_verdicts()) {
                let dimension = rater.settings.dimension.as_deref().unwrap_or("*");
                let labels = || marked.labels().map(|label| Literal::Text(label.into())).collect();
                settings.dimensions.entry(dimension.into()).or_default().labels.get_or_insert_with(labels);
            }
        }
        for column in &self.misleading {
            if !settings.ignored_columns.iter().any(|known| column.is(known)) {
                settings.ignored_columns.push(column.path.clone());
            }
        }
    }

    /// A few lines that say how the table is read. `split` names the column that may hold the user's own holdout.
    pub fn describe(&self, has_vouched: bool, split: &str) -> Vec<String> {
        let describe = |rater: &Rater| {
            let settings = &rater.settings;
            let named = settings.named_by.as_ref().map(|column| format!("named by {column}"));
            let details = [
                named.or(settings.reviewer.clone()),
                settings.rubric_version.clone(),
                settings.dimension.as_ref().map(|dimension| format!("on {dimension}")),
                settings.votes.then(|| "lists of votes".into()),
                settings.agrees_with.as_ref().map(|column| format!("agrees or disagrees with {column}")),
                settings.evidence.as_ref().map(|column| format!("reasons in {column}")),
            ];
            match Vec::from_iter(details.into_iter().flatten()).join(", ") {
                details if details.is_empty() => rater.column.path.clone(),
                details => format!("{} ({details})", rater.column.path),
            }
        };
        let people = if has_vouched { "people" } else { "may be people" };
        let mut lines = vec![
            format!("{people}: {}", list_of(NAMES_SHOWN, self.side(true).map(describe))),
            format!("reviewers: {}", list_of(NAMES_SHOWN, self.side(false).map(describe))),
        ];

        let is_id = |it: &Column| self.misleading.iter().all(|other| other.path != it.path);
        let is_numbered = !self.mapping.maps(Field::Item) && !self.table.usual(Field::Item).is_some_and(is_id);
        lines.extend(is_numbered.then(|| "no column tells the items apart, so each row is one".into()));
        let sides = self.table.named(split).map(Column::distinct).unwrap_or_default();
        let has_side = |side| sides.iter().any(|name| Split::named(name) == Some(side));
        if has_side(Split::Tuning) && has_side(Split::Test) {
            lines.push(format!("holdout: the test rows in {split} decide, and their disagreements stay hidden"));
        }
        if !self.passed_over.is_empty() {
            let each = self.passed_over.iter().map(|(column, why)| format!("{} ({why})", column.path));
            lines.push(format!("passed over: {}. --judge-column names the reviewers", list_of(NAMES_SHOWN, each)));
        }
        let is_copy = |column: &&Column| self.ratings(true).iter().any(|person| reviewers::is_copy(column, person));
        let copies = self.ratings(false).into_iter().filter(is_copy);
        lines.extend(
            copies.map(|it| format!("{} equals people's labels in every row. Check that it is not a copy", it.path)),
        );
        lines
    }
}
