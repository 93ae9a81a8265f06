//! Items as the JSON lines that a user would have, and a whole run of quis on them.

use std::fmt::Write;

use quis::{Assessment, DataSource, Dataset, Report, Settings, report::Trust};

use super::{
    scenario::{Scale, Scenario},
    world::{Item, Ratings},
};

pub struct Rows<'a> {
    scenario: &'a Scenario,
    evals: String,
    gold: String,
    labelled: usize,
}

impl<'a> Rows<'a> {
    /// With the humans' votes on `labelled`.
    pub fn new(scenario: &'a Scenario, labelled: &[Item]) -> Self {
        let mut rows = Self { scenario, evals: String::new(), gold: String::new(), labelled: 0 };
        rows.label_up_to(labelled.len(), labelled);
        rows
    }

    /// With no votes, and the ratings of `judge@v1` and of `judge@v2`, which is the changed one.
    pub fn of_two_versions(scenario: &'a Scenario, items: &[Item]) -> Self {
        let old = Self::new(scenario, &[]).rated("judge", "v1", items, |item| item.said);
        old.rated("judge", "v2", items, |item| item.changed)
    }

    /// Adds votes on the next of `items`, until so many have them.
    pub fn label_up_to(&mut self, labels: usize, items: &[Item]) -> &Self {
        self.label_all(self.labelled..labels, items, "");
        self
    }

    pub fn label_all(&mut self, ids: impl IntoIterator<Item = usize>, items: &[Item], facts: &str) {
        ids.into_iter().for_each(|id| self.label((id, &items[id]), facts));
    }

    /// Adds the humans' votes on one item, with the fields of `facts`, each after a comma.
    pub fn label(&mut self, (id, item): (usize, &Item), facts: &str) {
        self.labelled += 1;
        for (human, &vote) in item.votes.iter().enumerate() {
            let rest = format_args!(r#""reviewer":"h{human}","source":"human"{facts}"#);
            line(&mut self.gold, self.scenario, (id, item), vote, rest);
        }
    }

    /// Adds a reviewer's ratings of `items`.
    pub fn rated(self, reviewer: &str, version: &str, items: &[Item], ratings: fn(&Item) -> Ratings) -> Self {
        self.rated_with(reviewer, version, items, ratings, |_, _| String::new())
    }

    /// The same, with the fields that `facts` gives for an item and its rating, each after a comma.
    pub fn rated_with(
        mut self,
        reviewer: &str,
        version: &str,
        items: &[Item],
        ratings: fn(&Item) -> Ratings,
        facts: impl Fn(&Item, usize) -> String,
    ) -> Self {
        for (id, item) in items.iter().enumerate() {
            let [last, other] = ratings(item);
            let rows: &[_] = match self.scenario.scale {
                Scale::Pairs => &[(other, r#","order":"ba""#), (last, r#","order":"ab""#)],
                _ if self.scenario.repeats => &[(other, ""), (other, ""), (last, "")],
                _ => &[(last, "")],
            };
            for &(level, order) in rows {
                let facts = facts(item, level);
                let rest = format_args!(r#""reviewer":"{reviewer}","rubric_version":"{version}"{order}{facts}"#);
                line(&mut self.evals, self.scenario, (id, item), level, rest);
            }
        }
        self
    }

    pub fn read(&self, settings: &Settings) -> Dataset {
        let builder = Dataset::builder(&settings.clone().validate().unwrap());
        let builder =
            if self.evals.is_empty() { builder } else { builder.evals(DataSource::bytes("evals", &self.evals)) };
        let builder = builder.gold(DataSource::bytes("gold", &self.gold));
        builder.build().unwrap()
    }

    pub fn assess(&self, settings: &Settings) -> Assessment {
        self.read(settings).assess().unwrap()
    }

    /// The first cell of the reviewer `judge`.
    pub fn cell(&self, settings: &Settings) -> Trust {
        self.assess(settings).trust("judge").section.remove(0)
    }

    pub fn run(&self, settings: &Settings) -> Report {
        self.assess(settings).into_report()
    }
}

fn line(text: &mut String, scenario: &Scenario, (id, item): (usize, &Item), level: usize, rest: std::fmt::Arguments) {
    write!(text, r#"{{"item":"i{id}",{rest}"#).unwrap();
    if scenario.is_grouped() {
        write!(text, r#","group":"g{}""#, item.group).unwrap();
    }
    match scenario.scale {
        Scale::Scores => writeln!(text, r#","score":{}}}"#, level + 1),
        _ => writeln!(text, r#","label":"{}"}}"#, scenario.label(level)),
    }
    .unwrap();
}
