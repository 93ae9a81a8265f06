//! Would a vote of several reviewers beat the best single one, and at what cost?

use std::cmp::Reverse;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::{Answer, Question, Remark, items, remedy::MATTERS};
use crate::{
    analysis::current::CurrentRatings,
    ingest::{Id, OptionalField},
    ratings::{
        Cell, Level, Panel, RatingPair,
        cell_ratings::{by_item, join},
    },
    report::{Reason, Trust},
    stats::{
        Moments, Weights,
        gain::{Margins, Trial, gain},
    },
    words::{count, figure, list_of},
};

pub const AUDIT: Question = Question {
    name: "panel",
    title: "Would a panel beat the best single reviewer?",
    needs: "Three or more reviewers in use that rated the same 50 or more items with gold, and `cost` to price them.",
    ask: |ratings, trust| ratings.cells.panels.par_iter().filter_map(|panel| examine(ratings, panel, trust)).collect(),
    alarm: None,
};

/// The fewest items in each half.
const FEWEST_ITEMS: usize = 20;

/// Panels are made of the best few reviewers, so that hundreds cost little more than six.
const SHORTLIST: usize = 6;
const SIZES: [u32; 2] = [3, 5];

/// More items than this would not change which panel is chosen by enough to matter.
const MOST_ITEMS_TO_CHOOSE: usize = 1000;

/// The share of the best reviewer's items that another has to have rated to sit with it.
const OVERLAP: f64 = 0.8;

/// An item that the best reviewer rated.
struct Sitting<'a> {
    lot: u64,
    pairs: &'a [RatingPair],
    /// Each member's rating in each order. One that saw a single order gives it twice.
    votes: [Option<[Level; 2]>; SHORTLIST],
}

fn is_held_out(lot: u64) -> bool {
    lot % 2 == 1
}

fn examine(ratings: &CurrentRatings, panel: &Panel, trust: &[Trust]) -> Option<Answer> {
    let scale = &ratings.scales[panel.scale];
    let weights = scale.weights(ratings.settings.trust.weights);
    let members = shortlist(ratings, panel, trust, weights)?;
    let (held_out, mut fitting): (Vec<_>, Vec<_>) =
        sittings(ratings, &members).into_iter().partition(|it| is_held_out(it.lot));
    if held_out.len() < FEWEST_ITEMS {
        return None;
    }
    if fitting.len() > MOST_ITEMS_TO_CHOOSE {
        let last = fitting.select_nth_unstable_by_key(MOST_ITEMS_TO_CHOOSE, |it| it.lot).1.lot;
        fitting.retain(|it| it.lot <= last);
    }
    let merit = |&seats: &u32| {
        let parts = fitting.iter().flat_map(|it| it.rulings(seats, scale.ordered));
        let parts = parts.map(|(pair, ruling, weight)| (pair.human_level.into(), ruling.into(), weight));
        (Margins::of(scale.levels(), weights, parts).rank(), Reverse((seats.count_ones(), seats)))
    };
    let seats = (0..1u32 << members.len()).filter(|seats| SIZES.contains(&seats.count_ones())).max_by_key(merit)?;
    let trials = held_out.iter().flat_map(|it| {
        let group = items::group_of(ratings, it.pairs);
        it.rulings(seats, scale.ordered).map(move |(pair, ruling, weight)| {
            let (human, before, after) = (pair.human_level.into(), pair.reviewer_level.into(), ruling.into());
            Trial { item: pair.item.index(), group, human, before, after, weight }
        })
    });
    let found = gain(&trials.collect::<Vec<_>>(), scale.levels(), weights)?;

    let seated: Vec<_> = (0..members.len()).filter(|seat| seats >> seat & 1 == 1).map(|seat| members[seat]).collect();
    let name = |cell: &Cell| &*ratings.rows.vocabulary.reviewers[cell.reviewer];
    let names: Vec<_> = seated.iter().map(|cell| name(cell)).collect();
    let vote = format!("The {} of {}", if scale.ordered { "median" } else { "majority" }, list_of(5, &names));
    let costs = seated.iter().map(|cell| cost(ratings, cell)).sum::<Option<f64>>().zip(cost(ratings, members[0]));
    let price = match costs {
        Some((all, one)) => format!("It costs {} an item, against {}.", amount(all), amount(one)),
        None => format!("It takes {} reviews an item.", seated.len()),
    };
    let summary = format!(
        "{vote} has kappa {} on {}, where {}, the best alone on the other items, has {}. {price}",
        figure(found.after),
        count(found.items as u64, "held-out item"),
        name(members[0]),
        figure(found.before),
    );
    let mut answer = Answer::new(ratings, members[0], found.items, summary);
    answer.result.cell.reviewer = names.join(" + ");
    answer.measure("gain in kappa over the best single reviewer", found.estimate, Some(0.0));
    let remark = Remark::Remedy(format!("{vote} would do better, at a kappa of about {}.", figure(found.after)));
    answer.test(found.p, (found.after - found.before) / MATTERS, String::new(), remark);
    answer.measure("kappa of the panel", found.kappa, None);
    let examined = fitting.iter().chain(&held_out).flat_map(|it| it.votes).flatten().count() as u64;
    Some(Answer { examined, all_clear: "That is no clear gain.", ..answer })
}

/// The best reviewer on the fitting half, then the best of those that rated most of its items.
fn shortlist<'a>(
    ratings: &'a CurrentRatings,
    panel: &Panel,
    trust: &[Trust],
    weights: Weights,
) -> Option<Vec<&'a Cell>> {
    let labelled = |cell: &Cell| trust[cell.id.index()].n;
    let may_sit = |cell: &&Cell| cell.is_live() && !trust[cell.id.index()].reasons.contains(&Reason::ScaleMismatch);
    let mut cells: Vec<_> = ratings.cells.of_panel(panel).iter().filter(may_sit).collect();
    // One that was lucky on a handful of items must not become the reviewer to beat.
    cells.sort_by_key(|cell| Reverse(labelled(cell)));
    let enough = (labelled(cells.get(2)?) / 2).max(2 * FEWEST_ITEMS as u64);
    cells.retain(|cell| labelled(cell) >= enough);
    let rank = |cell: &&'a Cell| {
        let fitting = by_item(&ratings.current(cell).pairs).filter(|item| !is_held_out(items::lot(ratings, item)));
        let fitting: Vec<_> = fitting.collect();
        let parts = fitting
            .iter()
            .copied()
            .flatten()
            .map(|pair| (pair.human_level.into(), pair.reviewer_level.into(), pair.weight()));
        let kappa = Margins::of(ratings.scale(cell).levels(), weights, parts).rank()?;
        (fitting.len() >= FEWEST_ITEMS).then_some((kappa, *cell))
    };
    let mut ranked: Vec<_> = cells.par_iter().filter_map(rank).collect();
    ranked.sort_by_key(|(kappa, cell)| (Reverse(*kappa), cell.id));
    let best = ranked.first()?.1;
    let overlaps = |cell: &&Cell| {
        let mut shared = 0.0;
        join(&ratings.current(best).pairs, &ratings.current(cell).pairs, |_, _| shared += 1.0);
        shared >= OVERLAP * labelled(best) as f64
    };
    Some(ranked.into_iter().map(|(_, cell)| cell).filter(overlaps).take(SHORTLIST).collect())
}

fn sittings<'a>(ratings: &'a CurrentRatings, members: &[&Cell]) -> Vec<Sitting<'a>> {
    let pairs = &ratings.current(members[0]).pairs;
    let open = |item| Sitting {
        lot: items::lot(ratings, item),
        pairs: items::last_round(ratings, item),
        votes: [None; SHORTLIST],
    };
    let mut sittings: Vec<_> = by_item(pairs).map(open).collect();
    for (seat, member) in members.iter().enumerate() {
        let mut rest = sittings.iter_mut();
        join(pairs, &ratings.current(member).pairs, |_, own| {
            let own = items::last_round(ratings, own);
            if let Some(sitting) = rest.find(|sitting| sitting.pairs[0].item == own[0].item) {
                sitting.votes[seat] = Some([own[0].reviewer_level, own[own.len() - 1].reviewer_level]);
            }
        });
    }
    sittings
}

impl Sitting<'_> {
    /// Each of the best reviewer's matches, with the panel's ruling and the match's share of the item.
    fn rulings(&self, seats: u32, ordered: bool) -> impl Iterator<Item = (&RatingPair, Level, f64)> {
        let (ruling, share) = (self.ruling(seats, ordered), 1.0 / self.pairs.len() as f64);
        self.pairs.iter().map(move |pair| (pair, ruling.unwrap_or(pair.reviewer_level), share))
    }

    /// The median or the most common rating. A tie goes to the better reviewer. `None` if no member rated the item.
    fn ruling(&self, seats: u32, ordered: bool) -> Option<Level> {
        let seated = self.votes.iter().enumerate().filter(|(seat, _)| seats >> seat & 1 == 1);
        let votes: SmallVec<[Level; 2 * SHORTLIST]> = seated.filter_map(|(_, votes)| *votes).flatten().collect();
        let dissent = |&level: &Level| -> u32 {
            votes.iter().map(|&vote| if ordered { vote.abs_diff(level).into() } else { u32::from(vote != level) }).sum()
        };
        votes.iter().copied().min_by_key(dissent)
    }
}

/// The mean `cost` of the reviewer's ratings of an item with gold, both orders together.
fn cost(ratings: &CurrentRatings, cell: &Cell) -> Option<f64> {
    let (columns, cell_ratings, mut costs) = (&ratings.rows.columns, ratings.current(cell), Moments::default());
    if columns.any(OptionalField::Cost) {
        join(&cell_ratings.pairs, &cell_ratings.ratings, |_, reviewer_ratings| {
            let cost = reviewer_ratings
                .iter()
                .map(|rating| columns.optional(rating.row, OptionalField::Cost).map(OptionalField::number));
            cost.sum::<Option<f64>>().into_iter().for_each(|cost| costs.add(cost));
        });
    }
    costs.mean()
}

/// Three significant figures, since a cost may be a fraction of a cent or thousands of tokens.
fn amount(cost: f64) -> String {
    let decimals = if cost > 0.0 { (2.0 - cost.log10().floor()).clamp(0.0, 12.0) } else { 0.0 };
    format!("{cost:.*}", decimals as usize)
}
