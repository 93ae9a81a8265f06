//! Does the reviewer agree with a person as well as another person does?

use itertools::{Itertools, iproduct};

use super::{AuditDefinition, AuditOutcome, Subject, shortfall};
use crate::{
    evidence::{CrossTable, last_round},
    ratings::{HumanRating, HumanRatings, Level, RatingPair},
    report::{Code, Kind},
    stats::{Square, Statistic, TOLERANCE, false_discovery::benjamini_yekutieli, wilson},
    words::{count, figure, number},
};

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "human_ceiling",
    title: "Does the reviewer agree with people as well as they agree with one another?",
    needs: "Labels by two or more people on each of 5 or more items.",
    all_clear: "",
    run: |subject| Vec::from_iter(examine(subject)),
    raises: Some(Code::HumansDisagree),
};

const FEWEST_ITEMS: usize = 5;
/// The fewest items on which the reviewer is tested against one person.
const FEWEST_OF_A_PERSON: f64 = 30.0;

/// An item that several people labelled.
struct SharedItem<'a> {
    /// The reviewer's ratings, which weigh the same.
    pairs: &'a [RatingPair],
    votes: HumanRatings,
    /// The votes for each level, so that a crowd costs no more than the levels that it uses.
    counts: Vec<(usize, Level)>,
}

fn examine(subject @ &Subject { evidence, cell, scale, .. }: &Subject) -> Option<AuditOutcome> {
    let shared = |pairs| {
        let pairs = last_round(evidence, pairs);
        let RatingPair { item, row, .. } = pairs[0];
        let votes = evidence.last_votes(cell, item, |vote| evidence.could_serve(cell, item, vote.row, row));
        let counts = votes.iter().map(|vote| vote.level).sorted().dedup_with_count().collect();
        (votes.len() > 1).then_some(SharedItem { pairs, votes, counts })
    };
    let with_several = subject.sample.items().filter(|item| evidence.gold.on(item[0].item, cell.dimension).len() > 1);
    let items = Some(with_several.filter_map(shared).collect_vec()).filter(|items| items.len() >= FEWEST_ITEMS)?;
    let [among_people, with_reviewer] = [SharedItem::among_people, SharedItem::with_reviewer].map(|squares| {
        CrossTable::new(evidence, scale, items.iter().map(|it| (it.pairs[0].item, squares(it).into_iter())))
    });
    let [ceiling, own] = [&among_people, &with_reviewer].map(|crossed| crossed.kappa(0.025));

    let on = count(items.len() as u64, "item");
    let summary = match ceiling.value().map(figure).zip(own.value().map(figure)) {
        Some((ceiling, own)) => {
            format!("On {on}, its kappa with one person is {own}, and one person's with another is {ceiling}.")
        }
        None => format!("On {on} everyone gave one and the same rating, so their agreement shows nothing."),
    };
    let mut outcome = subject.outcome(items.len(), summary);
    outcome.measure("kappa with one person", own, ceiling.value());
    outcome.measure("kappa of one person with another", ceiling.clone(), None);
    if let Some(((p, size), kappa)) = shortfall(evidence, &among_people).zip(ceiling.value().map(figure)) {
        let remark = format!("People disagree among themselves here (kappa {kappa}), so settle the rubric first.");
        let case = format!("has kappa {kappa} between people on {on}");
        outcome.test(p, size, case, remark).about = subject.trust.cell.dimension.clone();
    }
    if let (wins, people @ 1..) = replaceable(subject, &items) {
        outcome.measure("share of people that it could stand in for", wilson(wins as f64, people as f64), None);
        let result = if 2 * wins >= people { "passes" } else { "fails" };
        let share = format!("{} of {}", number(wins), number(people));
        outcome.result.summary +=
            &format!(" It {result} the Alternative Annotator Test: it could stand in for {share}.");
    }
    Some(outcome)
}

/// The Alternative Annotator Test (Calderon, Reichart and Dror, 2025): how many people have a mean advantage over the
/// reviewer that is clearly under `epsilon`, and how many have enough items to be tested.
fn replaceable(subject: &Subject, items: &[SharedItem]) -> (u64, u64) {
    let votes = items.iter().flat_map(|item| item.votes.iter().map(move |vote| (item, vote)));
    let advantages =
        votes.filter_map(|(it, vote)| Some((vote.person?, (subject.group(it.pairs), it.advantage(subject, vote)))));
    let means = advantages.into_group_map().into_values().filter_map(|own| Statistic::mean(own, 1.0));
    let epsilon = subject.evidence.settings.audits.epsilon;
    let p_values =
        means.filter(|mean| mean.items >= FEWEST_OF_A_PERSON).map(|mean| mean.tails(epsilon)[1]).collect_vec();
    (benjamini_yekutieli(&p_values).into_iter().filter(|&p| p <= 0.05).count() as u64, p_values.len() as u64)
}

impl SharedItem<'_> {
    /// Every two people, who weigh 1 in all.
    fn among_people(&self) -> Vec<Square> {
        let all = (self.votes.len() * (self.votes.len() - 1)) as f64;
        let square = |(&(m, a), &(n, b)): (&(usize, Level), &(usize, Level))| {
            (a.into(), b.into(), (m * (n - usize::from(a == b))) as f64 / all)
        };
        iproduct!(&self.counts, &self.counts).map(square).collect()
    }

    fn with_reviewer(&self) -> Vec<Square> {
        let all = (self.votes.len() * self.pairs.len()) as f64;
        iproduct!(&self.counts, self.pairs)
            .map(|(&(n, a), it)| (a.into(), it.reviewer_level.into(), n as f64 / all))
            .collect()
    }

    /// 1 if the person is nearer to the others than the reviewer is, -1 if the reviewer is nearer, and 0 on a tie.
    fn advantage(&self, &Subject { evidence, scale, .. }: &Subject, own: &HumanRating) -> f64 {
        let mean = |of: &dyn Fn(&RatingPair) -> f64| self.pairs.iter().map(of).sum::<f64>() / self.pairs.len() as f64;
        let lead = if scale.kind == Kind::Scores {
            // Whoever is nearer to the others' mean has the lower root mean squared error.
            let others =
                (self.votes.iter().map(|it| it.value).sum::<f64>() - own.value) / (self.votes.len() - 1) as f64;
            (mean(&|it| evidence.value(scale, it.row, it.reviewer_level)) - others).abs() - (own.value - others).abs()
        } else {
            let votes_for = |level| self.counts.iter().find(|it| it.1 == level).map_or(0.0, |it| it.0 as f64);
            let others_for = |level| votes_for(level) - f64::from(level == own.level);
            others_for(own.level) - mean(&|it| others_for(it.reviewer_level))
        };
        if lead.abs() < TOLERANCE { 0.0 } else { lead.signum() }
    }
}
