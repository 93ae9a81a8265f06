//! Rows that are on the wrong side.

use crate::{
    analysis::Sections,
    ratings::Ratings,
    report::{Code, Exclusion, Finding, Role},
    words::{count, list, number, of},
};

pub fn machine_in_gold(ratings: &Ratings, Sections { gold, .. }: &Sections) -> Option<Finding> {
    let names = &ratings.rows.vocabulary.sources;
    let mut sources: Vec<_> = gold
        .by_source
        .iter()
        .filter(|(name, _)| names.find(name).is_some() && gold.human_sources.binary_search(name).is_err())
        .collect();
    sources.sort_by_key(|(_, rows)| std::cmp::Reverse(**rows));
    (gold.machine > 0).then(|| {
        let sources = list(sources.iter().map(|(name, rows)| format!("{name}: {}", number(**rows))));
        let message = format!(
            "{} have a source that is not a person ({sources}). They were left out, which leaves {}.",
            of(gold.machine, gold.rows, "gold row"),
            count(gold.human, "human row")
        );
        Code::MachineInGold.finding(message)
    })
}

pub fn gold_source_unknown(_: &Ratings, Sections { gold, .. }: &Sections) -> Option<Finding> {
    (gold.unknown > 0).then(|| {
        let message =
            format!("{} do not say who made them, and were left out.", of(gold.unknown, gold.rows, "gold row"));
        Code::GoldSourceUnknown.finding(message)
    })
}

pub fn human_in_evals(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let human = Some(ratings.account.total_excluded(Role::Evals, Exclusion::HumanSource)).filter(|&rows| rows > 0)?;
    let message = format!(
        "{} have a human source, and were left out.",
        of(human, ratings.account.total(Role::Evals, |input| input.rows), "eval row")
    );
    Some(Code::HumanInEvals.finding(message))
}
