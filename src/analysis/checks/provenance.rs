//! Where the labels came from: rows that are on the wrong side, and labels from a weighted draw.

use crate::{
    analysis::{Problem, inputs},
    evidence::Evidence,
    report::{Code, Exclusion, Role, Trust},
    words::{count, largest_first},
};

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let (gold, votes, account) = (inputs::gold(evidence), &evidence.gold, &evidence.account);
    let is_machine =
        |name: &String| evidence.rows.vocabulary.sources.find(name).is_some() && !gold.human_sources.contains(name);
    let sources = gold.by_source.iter().filter(|(name, _)| is_machine(name)).map(|(name, &rows)| (&**name, rows));
    let machine = Problem::counted(Code::MachineInGold, gold.machine, gold.rows).naming(largest_first(sources));
    let by_people = account.total_excluded(Role::Evals, Exclusion::HumanSource);
    let labelled = votes.count_items(|_| true);
    vec![
        Problem { detail: count(gold.human, "human row"), ..machine },
        Problem::counted(Code::GoldSourceUnknown, gold.unknown, gold.rows),
        Problem::counted(Code::HumanInEvals, by_people, account.rows(Role::Evals)),
        Problem::counted(Code::DrawMissing, votes.count_items(|vote| votes.is_stray(vote)), labelled),
        Problem::counted(Code::WeightedLabels, votes.count_items(|vote| vote.drawn), labelled),
    ]
}
