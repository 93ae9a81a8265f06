//! A simulated team: its work, its people, its reviewer, and the two logs that they write.

use std::{fmt::Write, ops::Range};

use fastrand::Rng;
use quis::{DataSource, Dataset, Settings, report::Trust};

use super::super::{
    channel::{Errors, draw},
    scenario::{Scale, Scenario},
    world::World,
};

/// The items are numbered, and people label those in this range unless a story says otherwise.
pub const LABELLED: Range<usize> = 0..300;
pub const UNLABELLED: Range<usize> = 300..900;

/// Forty items come in each day.
pub fn day_of(item: usize) -> usize {
    item / 40
}

pub struct Team {
    pub world: World,
    pub rng: Rng,
    /// The level that each item deserves.
    pub deserves: Vec<usize>,
    pub settings: Settings,
    evals: String,
    gold: String,
    /// Every row is a second later than the one before, so that the rows of a day have an order.
    rows_written: usize,
}

impl Team {
    pub fn new(world: &World, mut rng: Rng) -> Self {
        let deserves = (0..UNLABELLED.end).map(|_| draw(&world.shares, &mut rng)).collect();
        let settings = world.scenario.settings();
        Self {
            world: world.clone(),
            rng,
            deserves,
            settings,
            evals: String::new(),
            gold: String::new(),
            rows_written: 0,
        }
    }

    pub fn chance(&mut self, chance: f64) -> bool {
        self.rng.f64() < chance
    }

    pub fn top_level(&self) -> usize {
        self.world.scenario.levels() - 1
    }

    /// Puts a reviewer of another quality in the place of the team's, and returns the one that it had.
    pub fn swap_reviewer(&mut self, kappa: f64, errors: Errors) -> World {
        let world = World::with_kappa(&Scenario { errors, ..self.world.scenario }, kappa);
        std::mem::replace(&mut self.world, world)
    }

    /// A new answer of the reviewer, independent of its earlier ones.
    pub fn answer(&mut self, item: usize) -> usize {
        draw(self.world.reviewer.row(self.deserves[item]), &mut self.rng)
    }

    pub fn answers(&mut self, items: Range<usize>) -> Vec<usize> {
        items.map(|item| self.answer(item)).collect()
    }

    /// What a person says who picks another level by mistake with the chance `slips`.
    pub fn opinion(&mut self, item: usize, slips: f64) -> usize {
        let levels = self.world.scenario.levels();
        let offset = if self.chance(slips) { self.rng.usize(1..levels) } else { 0 };
        (self.deserves[item] + offset) % levels
    }

    /// Logs a review. `fields` are more members of the row, each after a comma.
    pub fn review(&mut self, item: usize, level: usize, day: usize, fields: &str) {
        let reviewer = if fields.contains(r#""reviewer""#) { "" } else { r#","reviewer":"judge""# };
        let row = self.row(item, level, day);
        writeln!(self.evals, "{{{row}{reviewer}{fields}}}").unwrap();
    }

    /// Logs a new answer on each item, on the day that the item came in, and returns the answers.
    pub fn review_all(&mut self, items: Range<usize>, fields: &str) -> Vec<usize> {
        let answers = self.answers(items.clone());
        items.zip(&answers).for_each(|(item, &level)| self.review(item, level, day_of(item), fields));
        answers
    }

    pub fn label(&mut self, item: usize, level: usize, person: &str, day: usize, fields: &str) {
        let row = self.row(item, level, day);
        writeln!(self.gold, r#"{{{row},"reviewer":"{person}","source":"human"{fields}}}"#).unwrap();
    }

    /// One person gives each item the label that it deserves.
    pub fn label_all(&mut self, items: Range<usize>) {
        items.for_each(|item| self.label(item, self.deserves[item], "h1", day_of(item), ""));
    }

    fn row(&mut self, item: usize, level: usize, day: usize) -> String {
        self.rows_written += 1;
        let time = 1_767_225_600 + 86_400 * day + self.rows_written;
        let rating = match self.world.scenario.scale {
            Scale::Scores => format!(r#""score":{}"#, level + 1),
            _ => format!(r#""label":"{}""#, self.world.scenario.label(level)),
        };
        format!(r#""item":{item},"timestamp":{time},{rating}"#)
    }

    /// The cells that the reviewer under study is gated on.
    pub fn gated_cells(&self) -> Vec<Trust> {
        let data = Dataset::builder(&self.settings.clone().validate().unwrap());
        let data = data.evals(DataSource::bytes("evals", &self.evals)).gold(DataSource::bytes("gold", &self.gold));
        let cells = data.build().unwrap().assess().unwrap().trust("judge").section;
        cells.into_iter().filter(|cell| cell.gated).collect()
    }
}

pub fn version(number: usize) -> String {
    format!(r#","rubric_version":"v{number}""#)
}
