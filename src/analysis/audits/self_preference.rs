//! Does the reviewer favour its own work?

use foldhash::HashMap;

use super::{
    Alarm, Answer, Question, each_cell, items,
    sway::{self, Wording},
};
use crate::{
    ingest::{Detail, Id, ItemId, RowId, name_hash},
    ratings::{Cell, Match, Ratings, consensus, sheet::by_item},
    report::{Code, Trust},
    stats::{Moments, excess::Observation},
};

pub const AUDIT: Question = Question {
    name: "self_preference",
    title: "Does the reviewer favour its own work?",
    needs: "`author`, or `author_a` and `author_b` for pairs, spelt as the reviewer is, and gold on its own work and on that of others.",
    ask,
    alarm: Some(Alarm {
        code: Code::SelfPreference,
        lead: "The reviewer favours its own work more than people do",
        fix: "Have a different model review that author's work, and keep the author's name out of the prompt.",
    }),
};

const WORDING: Wording = Wording {
    measure: "favour for its own work",
    sides: ["its own items", "the others"],
    candidate: "its own candidate",
    remarks: ["It favours its own work: have a different model review that.", "It is harder on its own work."],
    either_way: false,
};

fn ask(ratings: &Ratings, _: &[Trust]) -> Vec<Answer> {
    let own = self_reviews(ratings);
    each_cell(ratings, |cell| of_pairs(ratings, cell).or_else(|| of_single(ratings, cell, &own[cell.id.index()])))
}

fn of_pairs(ratings: &Ratings, cell: &Cell) -> Option<Answer> {
    let (rows, sides) = (ratings.rows, [Detail::AuthorA, Detail::AuthorB]);
    let reviewer = Some(name_hash(&rows.vocabulary.reviewers[cell.reviewer]));
    let own = |pair: &Match| {
        let [a, b] = sides.map(|side| rows.fact(pair.item, pair.row, side));
        a.or(b).map(|_| f64::from(a == reviewer) - f64::from(b == reviewer))
    };
    sides.iter().any(|&side| rows.columns.any(side)).then(|| sway::of_pairs(ratings, cell, own, &WORDING))?
}

/// For each cell, its reviewer's rows on its own items that have gold: by item, the last row last.
fn self_reviews(ratings: &Ratings) -> Vec<Vec<(ItemId, RowId)>> {
    let (rows, census, mut own) = (ratings.rows, &ratings.census, vec![Vec::new(); ratings.cells.all.len()]);
    if census.count(|shape| shape.self_review) == 0 {
        return own;
    }
    let cells: HashMap<_, _> =
        ratings.cells.all.iter().map(|cell| ((cell.reviewer, cell.dimension, cell.version), cell.id)).collect();
    for item in ratings.gold.votes().chunk_by(|a, b| a.item == b.item).map(|votes| votes[0].item) {
        let mut reviews: Vec<_> = rows.of_item(item).filter(|&row| rows.shape(row).self_review).collect();
        reviews.sort_by_key(|&row| rows.columns.moment(row));
        for row in reviews {
            let shape = rows.shape(row);
            if let Some(cell) = cells.get(&(census.reviewer(shape), census.dimension(shape), census.version(shape))) {
                own[cell.index()].push((item, row));
            }
        }
    }
    own
}

fn of_single(ratings: &Ratings, cell: &Cell, own: &[(ItemId, RowId)]) -> Option<Answer> {
    if own.is_empty() || !sway::has_direction(ratings.scale(cell)) {
        return None;
    }
    let of_others = by_item(&ratings.standing_sheet(cell).matches).map(|item| {
        let (said, truth) = ratings.values(cell, item);
        Observation { group: items::group_of(ratings, item), feature: 0.0, said, truth }
    });
    let last_rows = own.chunk_by(|a, b| a.0 == b.0).filter_map(<[_]>::last);
    let seen: Vec<_> =
        last_rows.filter_map(|&(item, row)| observe(ratings, cell, item, row)).chain(of_others).collect();
    sway::of_single(ratings, cell, &seen, &WORDING)
}

/// A self-review beside the humans' consensus on the same round.
fn observe(ratings: &Ratings, cell: &Cell, item: ItemId, row: RowId) -> Option<Observation> {
    let (columns, scale) = (&ratings.rows.columns, ratings.scale(cell));
    let level = scale.read(ratings.cells.route(columns.shape_id(row))?.reader, columns.score(row)).ok()?;
    let ballots = items::ballots(ratings, cell, item, row);
    let truth = consensus(scale.kind, &ballots).iter().map(|ballot| ballot.value).collect::<Moments>().mean()?;
    let group = items::group(ratings, item, row).or_else(|| columns.detail(ballots[0].row, Detail::Group));
    Some(Observation { group, feature: 1.0, said: ratings.value(scale, row, level), truth })
}
