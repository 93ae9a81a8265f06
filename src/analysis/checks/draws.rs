//! Labels that came from a weighted draw.

use crate::{
    analysis::Sections,
    ratings::Ratings,
    report::{Code, Finding},
    words::of,
};

pub fn draw_missing(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let (strays, labelled) =
        (ratings.gold.count_items(|vote| ratings.gold.is_stray(vote)), ratings.gold.count_items(|_| true));
    (strays > 0).then(|| {
        let share = of(strays, labelled, "labelled item");
        Code::DrawMissing.finding(format!(
            "The labels on {share} are from a draw that the state does not have, so they were set aside."
        ))
    })
}

pub fn weighted_labels(ratings: &Ratings, _: &Sections) -> Option<Finding> {
    let (drawn, labelled) = (ratings.gold.count_items(|vote| vote.drawn), ratings.gold.count_items(|_| true));
    (drawn > 0).then(|| {
        Code::WeightedLabels.finding(format!(
            "The labels on {} are from a weighted draw. Every figure on a reviewer weighs them, and the agreement among people leaves them out.",
            of(drawn, labelled, "labelled item")
        ))
    })
}
