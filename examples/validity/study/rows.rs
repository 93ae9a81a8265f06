//! Items as the JSON lines that a user would have, and a whole run of quis on them.

use std::fmt::Write;

use quis::{Assessment, DataSource, Dataset, Report, Settings};

use super::{
    scenario::{Scale, Scenario},
    world::{Item, Ratings},
};

pub struct Rows<'a> {
    scenario: &'a Scenario,
    evals: String,
    gold: String,
}

impl<'a> Rows<'a> {
    /// With the humans' votes on `labelled`.
    pub fn new(scenario: &'a Scenario, labelled: &[Item]) -> Self {
        let mut rows = Self { scenario, evals: String::new(), gold: String::new() };
        labelled.iter().enumerate().for_each(|item| rows.label(item, ""));
        rows
    }

    /// Adds the humans' votes on one item, with the fields of `facts`, each after a comma.
    pub fn label(&mut self, (id, item): (usize, &Item), facts: &str) {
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
            builder.evals(DataSource::bytes("evals", &self.evals)).gold(DataSource::bytes("gold", &self.gold));
        builder.build().unwrap()
    }

    pub fn assess(&self, settings: &Settings) -> Assessment {
        self.read(settings).assess().unwrap()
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
