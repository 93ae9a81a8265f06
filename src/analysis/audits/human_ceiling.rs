//! Does the reviewer agree with a person as well as another person does?

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{AuditDefinition, AuditOutcome, Remark, each_cell, items, shortfall};
use crate::{
    evidence::{Evidence, last_round},
    ingest::ReviewerId,
    ratings::{Cell, HumanRating, RatingPair, Scale},
    report::{Code, Kind, Trust},
    stats::{
        Groups, Table,
        annotators::{self, advantage},
        grouped::{Group, GroupedMean},
        wilson,
    },
    words::{count, figure, number},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "human_ceiling",
    title: "Does the reviewer agree with people as well as they agree with one another?",
    needs: "Labels by two or more people on each of 5 or more items.",
    run,
    raises: Some(Code::HumansDisagree),
};

const FEWEST_ITEMS: usize = 5;

/// How people agree with one another and with the reviewer, on the items that several people labelled.
struct AgreementTables {
    among_people: Table,
    with_reviewer: Table,
    /// Each item's group, and its share of agreeing pairs in each table.
    items: Vec<(Group, [f64; 2])>,
    advantages: BTreeMap<ReviewerId, Vec<(Group, f64)>>,
}

fn run(evidence: &Evidence, _: &[Trust]) -> Vec<AuditOutcome> {
    let shared = evidence.gold.votes().array_windows().filter(|[a, b]| (a.item, a.dimension) == (b.item, b.dimension));
    let dimensions: HashSet<_> = shared.map(|[vote, _]| vote.dimension).collect();
    each_cell(evidence, |cell| dimensions.contains(&cell.dimension).then(|| examine(evidence, cell)).flatten())
}

fn examine(evidence: &Evidence, cell: &Cell) -> Option<AuditOutcome> {
    let (scale, empty) = (evidence.scale(cell), Table::new(evidence.scale(cell).levels()));
    let mut tally = AgreementTables {
        among_people: empty.clone(),
        with_reviewer: empty,
        items: Vec::new(),
        advantages: BTreeMap::new(),
    };
    for item in evidence.diagnostic(cell).items().map(|item| last_round(evidence, item)) {
        let mut human_ratings = items::human_ratings(evidence, cell, item[0].item, item[0].row);
        if human_ratings.len() > 1 {
            human_ratings.sort_by_key(|human_rating| human_rating.level);
            tally.add(evidence, scale, item, &human_ratings);
        }
    }
    let items = Some(tally.items.len()).filter(|&items| items >= FEWEST_ITEMS)?;
    let groups = Groups::new(tally.items.iter().map(|(group, _)| *group));
    let [among_people, with_reviewer] = [(&tally.among_people, 0), (&tally.with_reviewer, 1)].map(|(table, at)| {
        let table = if scale.open_ended { &table.without_unused_levels() } else { table };
        table.scaled(1.0 / groups.effect_on_mean(tally.items.iter().map(|(_, agree)| agree[at]), 1.0))
    });
    let weights = scale.weights(evidence.settings.trust.weights);
    let [ceiling, own] = [&among_people, &with_reviewer].map(|table| table.kappa_bounds(weights, 0.025));
    let (wins, people) = tally.replaceable(evidence.settings.audits.epsilon);

    let on = count(items as u64, "item");
    let mut summary = match (ceiling.value().map(figure), own.value().map(figure)) {
        (Some(ceiling), Some(own)) => {
            format!("On {on}, its kappa with one person is {own}, and one person's with another is {ceiling}.")
        }
        _ => format!("On {on} everyone gave one and the same rating, so their agreement shows nothing."),
    };
    if people > 0 {
        let outcome = if 2 * wins >= people { "passes" } else { "fails" };
        let (wins, people) = (number(wins as u64), number(people as u64));
        summary += &format!(" It {outcome} the Alternative Annotator Test: it could stand in for {wins} of {people}.");
    }
    let mut outcome = AuditOutcome::new(evidence, cell, items, summary);
    outcome.measure("kappa with one person", own, ceiling.value());
    outcome.measure("kappa of one person with another", ceiling.clone(), None);
    if let Some(((p, size), kappa)) =
        shortfall(evidence, |tail| among_people.kappa_bounds(weights, tail)).zip(ceiling.value().map(figure))
    {
        let ambiguity = format!("People disagree among themselves here (kappa {kappa}), so settle the rubric first.");
        let case = format!("has kappa {kappa} between people on {on}");
        outcome.test(p, size, case, Remark::Caveat(ambiguity)).subject = outcome.result.cell.dimension.clone();
    }
    if people > 0 {
        outcome.measure("share of people that it could stand in for", wilson(wins as f64, people as f64), None);
    }
    Some(AuditOutcome { all_clear: "", ..outcome })
}

impl AgreementTables {
    /// Adds one item, which weighs 1 in each table. `human_ratings` have to be sorted by level, so that people who agree
    /// are counted together.
    fn add(&mut self, evidence: &Evidence, scale: &Scale, item: &[RatingPair], human_ratings: &[HumanRating]) {
        let (people, group) = (human_ratings.len() as f64, evidence.groups.of(item[0].item));
        let (level_groups, share) = (human_ratings.chunk_by(|a, b| a.level == b.level), 1.0 / item.len() as f64);
        let mut agree = [0.0; 2];
        for same_level in level_groups.clone() {
            let (level, size) = (same_level[0].level, same_level.len() as f64);
            for other in level_groups.clone() {
                let same = f64::from(other[0].level == level);
                let pairs = size * (other.len() as f64 - same) / (people * (people - 1.0));
                self.among_people.add(level.into(), other[0].level.into(), pairs);
                agree[0] += same * pairs;
            }
            for pair in item {
                self.with_reviewer.add(level.into(), pair.reviewer_level.into(), share * size / people);
                agree[1] += f64::from(pair.reviewer_level == level) * share * size / people;
            }
        }
        self.items.push((group, agree));

        let reviewer =
            share * item.iter().map(|pair| evidence.value(scale, pair.row, pair.reviewer_level)).sum::<f64>();
        let total: f64 = human_ratings.iter().map(|human_rating| human_rating.value).sum();
        for same_level in level_groups {
            let reviewer_agrees =
                share * item.iter().filter(|pair| pair.reviewer_level == same_level[0].level).count() as f64;
            for (human_rating, person) in
                same_level.iter().filter_map(|human_rating| Some((human_rating, human_rating.person?)))
            {
                let advantage = if scale.kind == Kind::Scores {
                    // Whoever is nearer to the others' mean has the lower root mean squared error.
                    let others = (total - human_rating.value) / (people - 1.0);
                    advantage((human_rating.value - others).abs(), (reviewer - others).abs())
                } else {
                    advantage(people - same_level.len() as f64, people - 1.0 - (agree[1] * people - reviewer_agrees))
                };
                self.advantages.entry(person).or_default().push((group, advantage));
            }
        }
    }

    /// How many people the reviewer could replace, of those with enough items to be tested.
    fn replaceable(&self, epsilon: f64) -> (usize, usize) {
        let means = self.advantages.values().filter_map(|items| GroupedMean::of(items.iter().copied()));
        let tested: Vec<_> = means.filter(|mean| mean.groups >= annotators::FEWEST_ITEMS).collect();
        (annotators::wins(&tested, epsilon), tested.len())
    }
}
