//! Freezes tonight's rated items as the pool of a new draw.

use foldhash::HashSet;
use itertools::Itertools;
use jiff::Timestamp;
use rayon::prelude::*;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{ITEMS_PER_LABEL, attempts, earlier, good_kappa, pool_ratings};
use crate::{
    analysis::sampler::ItemsWithContent,
    evidence::Evidence,
    ingest::ItemId,
    limits,
    ratings::Cell,
    report::Verdict,
    state::{Draw, DrawCell, DrawPool, FrozenRatings, PoolRating},
    stats::betting::{RatedPool, odds_of},
    words::{count, list, number, of},
};

/// Up to this many items with earlier labels are always kept in a pool that is a sample of the log. They are a uniform
/// sample themselves, so keeping them favours no kind of item.
const MOST_KEPT: usize = 500;

/// A new draw, and sentences that its user should read.
pub struct Opened {
    pub draw: Draw,
    pub notices: Vec<String>,
}

/// One cell's part in the draw that is being opened.
struct CellInPool<'a> {
    cell: &'a Cell,
    ratings: Vec<PoolRating>,
    earlier: Result<Vec<ItemId>, &'static str>,
}

/// Makes a draw, or gives sentences that say why it would be of no use.
///
/// With `ids_only`, items without content are in the pool too. Unless `counts_earlier`, no earlier label counts.
pub fn open(
    evidence: &Evidence,
    earlier_draws: &[Draw],
    (opened_at, seed): (Timestamp, u64),
    ids_only: bool,
    counts_earlier: bool,
) -> Result<Opened, String> {
    let content = ItemsWithContent::new(evidence);
    let is_servable = |item| ids_only || content.includes(item);
    let live: Vec<_> = evidence.cells.live().collect();
    let earlier_of =
        |cell: &&Cell| if counts_earlier { earlier::labels(evidence, cell, is_servable) } else { Ok(Vec::new()) };
    let earlier: Vec<_> = live.par_iter().map(earlier_of).collect();
    let kept: HashSet<_> = earlier.iter().flatten().flatten().copied().collect();
    let (items, [servable, rated]) = choose_pool(evidence, &live, is_servable, &kept, seed);
    if items.is_empty() {
        let advice = "Log it as `content`, or pass --ids-only if people can look items up.";
        return Err(format!("No rated item has content to show. {advice}"));
    }

    let in_pool = |(&cell, earlier): (&&'_ Cell, _)| {
        let rated = items.iter().enumerate().filter_map(|(at, &item)| pool_ratings::tonight(evidence, cell, at, item));
        CellInPool { cell: &evidence.cells[cell.id], ratings: rated.collect(), earlier }
    };
    let cells: Vec<_> = live.iter().zip(earlier).map(in_pool).filter(|it| !it.ratings.is_empty()).collect();
    let odds = mean_odds(evidence, &cells, items.len());
    let independent = evidence.groups.among(items.iter().copied()).count().unwrap_or(items.len());
    let (most_tickets, lost_draws) = (independent as u64 / ITEMS_PER_LABEL, evidence.gold.lost_draws());

    let min_kappa = evidence.settings.trust.min_kappa;
    let standing = |it: &CellInPool| {
        let name = evidence.name(it.cell);
        let wealth_needed = attempts::wealth_needed(earlier_draws.iter(), lost_draws, &name, min_kappa);
        DrawCell { name, is_frozen: true, verdict: Verdict::Blocked, min_kappa, labels: 0, wealth_needed }
    };
    let standings: Vec<_> = cells.iter().map(standing).collect();
    let gated = cells.iter().zip(&standings).filter(|(it, _)| it.cell.gated);
    let plans =
        gated.map(|(it, standing)| (it.planned_tickets(evidence, &odds, standing.wealth_needed), &standing.name));
    let (fitting, too_large): (Vec<_>, Vec<_>) = plans.partition(|(tickets, _)| *tickets <= most_tickets);
    let groups = (independent < items.len()).then(|| format!(" in {}", count(independent as u64, "group")));
    let pool = count(items.len() as u64, "item") + &groups.unwrap_or_default();
    let size = format!("The pool has {pool}, which allows {}", count(most_tickets, "label"));
    let Some((most, _)) = fitting.iter().max() else {
        let needed = too_large.iter().min().map_or(0, |(tickets, _)| *tickets);
        return Err(format!(
            "{size}, and even a good reviewer would need about {}. Use the nightly rule, or wait for about {}.",
            number(needed),
            count((needed * ITEMS_PER_LABEL * items.len() as u64).div_ceil(independent as u64), "rated item")
        ));
    };

    let mut notices = vec![match most {
        0 => format!("{size}. The earlier labels may already be enough."),
        _ => format!("{size}. A good reviewer will need about {}.", number(*most)),
    }];
    if servable > items.len() {
        notices.push(format!("Its items are a random sample of {}.", number(servable as u64)));
    }
    if rated > servable {
        let share = of((rated - servable) as u64, rated as u64, "rated item");
        notices.push(format!("It leaves out {share} for lack of content, and will prove nothing about those."));
    }
    if !too_large.is_empty() {
        notices.push(format!("It is probably too small for: {}.", list(too_large.iter().map(|(_, name)| name))));
    }
    notices.extend(on_earlier_labels(evidence, &cells));
    let harder =
        standings.iter().filter(|it| it.wealth_needed > attempts::FIRST_ATTEMPT).map(|it| &it.name).collect_vec();
    if !harder.is_empty() {
        notices.push(format!("An earlier draw did not end in a PASS, so this one asks more of: {}.", list(harder)));
    }

    let names = items.iter().map(|&item| evidence.rows.items.name(item).to_owned()).collect();
    let split_key = |&item: &ItemId| evidence.groups.split_key(&evidence.rows, item);
    let has_groups = items.iter().any(|&item| evidence.groups.of(item).is_some());
    let split_keys = items.iter().filter(|_| has_groups).map(split_key).collect();
    let frozen: Vec<_> = cells.iter().map(|it| it.frozen(evidence, &items)).collect();
    let draw = Draw {
        id: format!("draw-{:08x}", xxh3_64(&seed.to_le_bytes()) >> 32),
        opened_at,
        seed,
        most_tickets,
        lost_draws,
        cells: standings,
        pool: DrawPool { items: names, odds, split_keys }.into(),
        ratings: Some(frozen.into()),
    };
    Ok(Opened { draw, notices })
}

/// The servable items that any of `cells` rated, sorted by id and cut to the limit on a pool. Beside them is how many
/// items are servable, and how many are rated.
fn choose_pool(
    evidence: &Evidence,
    cells: &[&Cell],
    is_servable: impl Fn(ItemId) -> bool,
    kept: &HashSet<ItemId>,
    seed: u64,
) -> (Vec<ItemId>, [usize; 2]) {
    let names = &evidence.rows.items;
    let rated =
        cells.iter().map(|cell| evidence.current(cell).ratings.iter().map(|it| it.item)).kmerge().dedup().collect_vec();
    let lot = |item: ItemId| match kept.len() <= MOST_KEPT && kept.contains(&item) {
        true => (0, item),
        false => (xxh3_64_with_seed(names.name(item).as_bytes(), seed), item),
    };
    let lots = rated.iter().copied().filter(|&item| is_servable(item)).map(lot).sorted_unstable().collect_vec();
    let items = lots.iter().take(limits::DRAW_ITEMS).map(|(_, item)| *item).sorted_by_key(|&item| names.name(item));
    (items.collect(), [lots.len(), rated.len()])
}

/// For each item, the mean of the odds that suit each cell. A cell gives 1 to an item that it has not rated.
fn mean_odds(evidence: &Evidence, cells: &[CellInPool], items: usize) -> Vec<f64> {
    let mut odds = vec![1.0; items];
    for it in cells {
        let (scale, rated) = (evidence.scale(it.cell), it.ratings.iter().map(|rating| rating.levels));
        let own = odds_of(scale.levels(), scale.weights(evidence.settings.trust.weights), rated);
        it.ratings.iter().zip(own).for_each(|(rating, own)| odds[rating.position] += (own - 1.0) / cells.len() as f64);
    }
    odds
}

impl CellInPool<'_> {
    /// About how many tickets the draw has to serve before a good reviewer passes.
    fn planned_tickets(&self, evidence: &Evidence, odds: &[f64], wealth_needed: f64) -> u64 {
        let (scale, settings) = (evidence.scale(self.cell), &evidence.settings.trust);
        let entries = pool_ratings::entries(&self.ratings, odds);
        let pool = RatedPool::new(scale.levels(), scale.weights(settings.weights), &entries);
        let earlier = self.earlier.iter().flatten().filter(|&&item| evidence.may_decide(item)).count() as u64;
        let labels = pool.planned_labels(good_kappa(settings.min_kappa), settings.min_kappa, wealth_needed, earlier);
        let labels = labels.unwrap_or(limits::DRAW_ITEMS as u64);
        let own_share = entries.iter().map(|entry| entry.odds).sum::<f64>() / odds.len() as f64;
        (evidence.labels_to_give(labels) as f64 / own_share).round() as u64
    }

    fn frozen(&self, evidence: &Evidence, items: &[ItemId]) -> FrozenRatings {
        let earlier = self.earlier.as_deref().unwrap_or_default();
        let positions = (0..).zip(items).filter(|(_, item)| earlier.binary_search(item).is_ok());
        let scale = evidence.scale(self.cell).names.iter().map(ToString::to_string).collect();
        FrozenRatings::new(scale, &self.ratings, positions.map(|(position, _)| position).collect())
    }
}

/// A sentence for the cells whose earlier labels count, and one for each reason that those of others do not.
fn on_earlier_labels(evidence: &Evidence, cells: &[CellInPool]) -> Vec<String> {
    let with_labels = cells.iter().filter(|it| !it.earlier.as_ref().is_ok_and(Vec::is_empty));
    let by_reason = with_labels.map(|it| (it.earlier.as_ref().err(), evidence.name(it.cell))).into_group_map();
    let sentence = |(reason, names): (Option<&&str>, Vec<_>)| match (reason, list(names)) {
        (None, names) => format!("The earlier labels count, as a random sample of these items, for: {names}."),
        (Some(why), names) => {
            format!("The earlier labels count only where the draw lands on them, since {why}, for: {names}.")
        }
    };
    by_reason.into_iter().sorted().map(sentence).collect()
}
