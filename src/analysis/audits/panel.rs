//! Would a vote of several reviewers beat the best single one, and at what cost?

use std::cmp::Reverse;

use rayon::prelude::*;
use smallvec::SmallVec;

use super::{AuditDefinition, AuditOutcome, Remark, items, remedy::MATTERS};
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

pub const AUDIT: AuditDefinition = AuditDefinition {
    name: "panel",
    title: "Would a panel beat the best single reviewer?",
    needs: "Three or more reviewers in use that rated the same 50 or more items with gold, and `cost` to price them.",
    run: |ratings, trust| ratings.cells.panels.par_iter().filter_map(|panel| examine(ratings, panel, trust)).collect(),
    raises: None,
};

/// The labelled items are split in two: one half to choose the panel, and one to test it. Each needs this many.
const FEWEST_ITEMS: usize = 20;

/// Only this many of the best reviewers are tried on panels, which bounds the search however many reviewers there are.
const SHORTLIST: usize = 6;
const SIZES: [u32; 2] = [3, 5];

/// More items than this would not change which panel is chosen by enough to matter.
const MOST_ITEMS_TO_CHOOSE: usize = 1000;

/// The share of the best reviewer's items that another has to have rated to be on a panel with it.
const OVERLAP: f64 = 0.8;

/// An item that the best reviewer rated.
struct PanelItem<'a> {
    split_key: u64,
    pairs: &'a [RatingPair],
    /// Each member's rating in each order. One that saw a single order gives it twice.
    votes: [Option<[Level; 2]>; SHORTLIST],
}

fn is_held_out(split_key: u64) -> bool {
    split_key % 2 == 1
}

fn examine(ratings: &CurrentRatings, panel: &Panel, trust: &[Trust]) -> Option<AuditOutcome> {
    let scale = &ratings.scales[panel.scale];
    let weights = scale.weights(ratings.settings.trust.weights);
    let members = shortlist(ratings, panel, trust, weights)?;
    let (held_out, mut fitting): (Vec<_>, Vec<_>) =
        panel_items(ratings, &members).into_iter().partition(|item| is_held_out(item.split_key));
    if held_out.len() < FEWEST_ITEMS {
        return None;
    }
    if fitting.len() > MOST_ITEMS_TO_CHOOSE {
        let last = fitting.select_nth_unstable_by_key(MOST_ITEMS_TO_CHOOSE, |item| item.split_key).1.split_key;
        fitting.retain(|item| item.split_key <= last);
    }
    let kappa_and_size = |&membership: &u32| {
        let parts = fitting.iter().flat_map(|item| item.voted_pairs(membership, scale.ordered));
        let parts = parts.map(|(pair, vote, weight)| (pair.human_level.into(), vote.into(), weight));
        (Margins::of(scale.levels(), weights, parts).rank(), Reverse((membership.count_ones(), membership)))
    };
    let membership = (0..1u32 << members.len())
        .filter(|membership| SIZES.contains(&membership.count_ones()))
        .max_by_key(kappa_and_size)?;
    let trials = held_out.iter().flat_map(|item| {
        let group = items::group_of(ratings, item.pairs);
        item.voted_pairs(membership, scale.ordered).map(move |(pair, vote, weight)| {
            let (human, before, after) = (pair.human_level.into(), pair.reviewer_level.into(), vote.into());
            Trial { item: pair.item.index(), group, human, before, after, weight }
        })
    });
    let found = gain(&trials.collect::<Vec<_>>(), scale.levels(), weights)?;

    let chosen: Vec<_> = (0..members.len())
        .filter(|position| membership >> position & 1 == 1)
        .map(|position| members[position])
        .collect();
    let name = |cell: &Cell| &*ratings.rows.vocabulary.reviewers[cell.reviewer];
    let names: Vec<_> = chosen.iter().map(|cell| name(cell)).collect();
    let vote = format!("The {} of {}", if scale.ordered { "median" } else { "majority" }, list_of(5, &names));
    let costs = chosen.iter().map(|cell| cost(ratings, cell)).sum::<Option<f64>>().zip(cost(ratings, members[0]));
    let price = match costs {
        Some((all, one)) => format!("It costs {} an item, against {}.", amount(all), amount(one)),
        None => format!("It takes {} reviews an item.", chosen.len()),
    };
    let summary = format!(
        "{vote} has kappa {} on {}, where {}, the best alone on the other items, has {}. {price}",
        figure(found.after),
        count(found.items as u64, "held-out item"),
        name(members[0]),
        figure(found.before),
    );
    let mut outcome = AuditOutcome::new(ratings, members[0], found.items, summary);
    outcome.result.cell.reviewer = names.join(" + ");
    outcome.measure("gain in kappa over the best single reviewer", found.estimate, Some(0.0));
    let remark = Remark::Remedy(format!("{vote} would do better, at a kappa of about {}.", figure(found.after)));
    outcome.test(found.p, (found.after - found.before) / MATTERS, String::new(), remark);
    outcome.measure("kappa of the panel", found.kappa, None);
    let examined = fitting.iter().chain(&held_out).flat_map(|item| item.votes).flatten().count() as u64;
    Some(AuditOutcome { examined, all_clear: "That is no clear gain.", ..outcome })
}

/// The best reviewer on the fitting half, then the best of those that rated most of its items.
fn shortlist<'a>(
    ratings: &'a CurrentRatings,
    panel: &Panel,
    trust: &[Trust],
    weights: Weights,
) -> Option<Vec<&'a Cell>> {
    let labelled = |cell: &Cell| trust[cell.id.index()].n;
    let is_eligible = |cell: &&Cell| cell.is_live() && !trust[cell.id.index()].reasons.contains(&Reason::ScaleMismatch);
    let mut cells: Vec<_> = ratings.cells.of_panel(panel).iter().filter(is_eligible).collect();
    // A reviewer that was lucky on a handful of items must not become the reviewer to beat.
    cells.sort_by_key(|cell| Reverse(labelled(cell)));
    let enough = (labelled(cells.get(2)?) / 2).max(2 * FEWEST_ITEMS as u64);
    cells.retain(|cell| labelled(cell) >= enough);
    let rank = |cell: &&'a Cell| {
        let fitting = by_item(ratings.uniform_pairs(cell)).filter(|item| !is_held_out(items::split_key(ratings, item)));
        let fitting: Vec<_> = fitting.collect();
        let parts = fitting
            .iter()
            .copied()
            .flatten()
            .map(|pair| (pair.human_level.into(), pair.reviewer_level.into(), pair.weight));
        let kappa = Margins::of(ratings.scale(cell).levels(), weights, parts).rank()?;
        (fitting.len() >= FEWEST_ITEMS).then_some((kappa, *cell))
    };
    let mut ranked: Vec<_> = cells.par_iter().filter_map(rank).collect();
    ranked.sort_by_key(|(kappa, cell)| (Reverse(*kappa), cell.id));
    let best = ranked.first()?.1;
    let overlaps = |cell: &&Cell| {
        let mut shared = 0.0;
        join(ratings.uniform_pairs(best), ratings.uniform_pairs(cell), |_, _| shared += 1.0);
        shared >= OVERLAP * labelled(best) as f64
    };
    Some(ranked.into_iter().map(|(_, cell)| cell).filter(overlaps).take(SHORTLIST).collect())
}

fn panel_items<'a>(ratings: &'a CurrentRatings, members: &[&Cell]) -> Vec<PanelItem<'a>> {
    let pairs = ratings.uniform_pairs(members[0]);
    let open = |item| PanelItem {
        split_key: items::split_key(ratings, item),
        pairs: items::last_round(ratings, item),
        votes: [None; SHORTLIST],
    };
    let mut panel_items: Vec<_> = by_item(pairs).map(open).collect();
    for (position, member) in members.iter().enumerate() {
        let mut rest = panel_items.iter_mut();
        join(pairs, ratings.uniform_pairs(member), |_, own| {
            let own = items::last_round(ratings, own);
            if let Some(item) = rest.find(|item| item.pairs[0].item == own[0].item) {
                item.votes[position] = Some([own[0].reviewer_level, own[own.len() - 1].reviewer_level]);
            }
        });
    }
    panel_items
}

impl PanelItem<'_> {
    /// Each of the best reviewer's pairs, with the panel's rating and the pair's share of the item.
    ///
    /// `membership` has a bit set for each shortlisted reviewer that is on the panel.
    fn voted_pairs(&self, membership: u32, ordered: bool) -> impl Iterator<Item = (&RatingPair, Level, f64)> {
        let (vote, share) = (self.vote(membership, ordered), 1.0 / self.pairs.len() as f64);
        self.pairs.iter().map(move |pair| (pair, vote.unwrap_or(pair.reviewer_level), share))
    }

    /// The panel's rating: the median, or the most common label. A tie goes to the better reviewer. `None` if no member rated the item.
    fn vote(&self, membership: u32, ordered: bool) -> Option<Level> {
        let chosen = self.votes.iter().enumerate().filter(|(position, _)| membership >> position & 1 == 1);
        let votes: SmallVec<[Level; 2 * SHORTLIST]> = chosen.filter_map(|(_, votes)| *votes).flatten().collect();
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
        join(ratings.uniform_pairs(cell), &cell_ratings.ratings, |_, reviewer_ratings| {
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
