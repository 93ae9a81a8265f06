//! The ways in which a team picks the items to label.

use fastrand::Rng;
use quis::Settings;

use super::super::{
    rows::Rows,
    world::{Item, World},
};

/// The items in the reviewer's log.
pub const LOG: usize = 2000;

#[derive(Clone, Copy, PartialEq)]
pub enum Pick {
    Random,
    /// As many items of each rating.
    ByRating,
    /// As many items of each label.
    ByLabel,
    /// As many items of each rating that a second reviewer gave.
    ByPeer,
    /// Three labels in four are served for a slice that holds few of the reviewer's errors.
    Slice,
    /// A failure is this many times as likely to be picked as a good item.
    Leaning(f64),
}

#[derive(Clone, Copy)]
pub struct Way {
    pub name: &'static str,
    pub pick: Pick,
    /// The value of `provenance.sampling`.
    pub declared: Option<&'static str>,
}

pub const WAYS: [Way; 9] = [
    Way { name: "at random", pick: Pick::Random, declared: None },
    Way { name: "`by_rating`", pick: Pick::ByRating, declared: Some("by_rating") },
    Way { name: "`by_label`", pick: Pick::ByLabel, declared: Some("by_label") },
    Way { name: "by another reviewer's rating", pick: Pick::ByPeer, declared: Some("by_rating:peer") },
    Way { name: "mostly for a slice", pick: Pick::Slice, declared: None },
    Way { name: "by rating, undeclared", pick: Pick::ByRating, declared: None },
    Way { name: "by label, undeclared", pick: Pick::ByLabel, declared: None },
    Way { name: "failures 1.5 times as often, undeclared", pick: Pick::Leaning(1.5), declared: None },
    Way { name: "failures twice as often, undeclared", pick: Pick::Leaning(2.0), declared: None },
];

fn is_easy(item: &Item) -> bool {
    item.luck % 10 < if item.said[0] == item.deserves { 4 } else { 1 }
}

/// A log, and the order in which its items are labelled.
pub struct Picked<'a> {
    pub items: Vec<Item>,
    rows: Rows<'a>,
    /// Each item's id, and the fields that its label carries.
    order: Vec<(usize, &'static str)>,
    labelled: usize,
}

impl<'a> Picked<'a> {
    pub fn new(world: &'a World, pick: Pick, rng: &mut Rng) -> Self {
        let items = world.sample(LOG, rng);
        let area = |item: &Item, _| match pick {
            Pick::Slice => format!(r#","area":"{}""#, if is_easy(item) { "easy" } else { "hard" }),
            _ => String::new(),
        };
        let rows = Rows::new(&world.scenario, &[]).rated_with("judge", "v1", &items, |item| item.said, area);
        let rows = if pick == Pick::ByPeer { rows.rated("peer", "v1", &items, |item| item.peer) } else { rows };
        let plainly = |ids: Vec<usize>| ids.into_iter().map(|id| (id, "")).collect();
        let order = match pick {
            Pick::Random => plainly((0..LOG).collect()),
            Pick::ByRating => plainly(in_turn(&items, |item| item.said[0])),
            Pick::ByLabel => plainly(in_turn(&items, |item| item.deserves)),
            Pick::ByPeer => plainly(in_turn(&items, |item| item.peer[0])),
            Pick::Leaning(odds) => {
                plainly((0..LOG).filter(|&id| items[id].deserves == 0 || rng.f64() * odds < 1.0).collect())
            }
            Pick::Slice => {
                let (mut uniform, mut easy) = (0..LOG / 4, (LOG / 4..LOG).filter(|&id| is_easy(&items[id])));
                let serve = |turn: usize| match turn % 4 {
                    0 => Some((uniform.next()?, r#","sampling":"random""#)),
                    _ => Some((easy.next()?, r#","sampling":"slice:area=easy""#)),
                };
                (0..).map_while(serve).collect()
            }
        };
        Self { items, rows, order, labelled: 0 }
    }

    /// The rows once people have given so many labels.
    pub fn with_labels(&mut self, labels: usize) -> &Rows<'a> {
        for &(id, fields) in &self.order[self.labelled..labels] {
            self.rows.label((id, &self.items[id]), fields);
        }
        self.labelled = labels;
        &self.rows
    }
}

/// The first item of each stratum, then the second of each, and so on.
fn in_turn(items: &[Item], stratum: fn(&Item) -> usize) -> Vec<usize> {
    let mut seen = [0; 10];
    let turn = |item| {
        seen[stratum(item)] += 1;
        seen[stratum(item)]
    };
    let mut turns: Vec<_> = items.iter().map(turn).zip(0..).collect();
    turns.sort_unstable();
    turns.into_iter().map(|(_, id)| id).collect()
}

impl Way {
    pub fn settings(&self, world: &World) -> Settings {
        let mut settings = world.scenario.settings();
        settings.provenance.sampling = self.declared.map(String::from);
        settings.by.extend((self.pick == Pick::Slice).then(|| "area".into()));
        settings
    }
}
