//! How each cell's labelled items were picked: as it is declared, or as far as the log can show.

mod design;
mod gap;

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use design::ItemWeights;
pub use design::{Design, MOST_UNREACHED, Reading};
use foldhash::HashMap;
pub use gap::stratum_name;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::Evidence;
use crate::{
    ingest::{Id, ItemId, RowId},
    ratings::{Cell, Slicer, by_item, confusion, of_item},
    report::Picking,
    settings::{Sampling, fold},
    stats::Side,
    words::{of, percent},
};

/// The z-score at which a gap counts. It is lower where the labels are split evenly, since guides advise that, and
/// higher where every row says that its item was drawn at random. The three are two-sided 1%, 20% and 0.01%.
const GAP_Z: f64 = 2.576;
const GAP_Z_IF_EVEN: f64 = 1.282;
const GAP_Z_IF_RANDOM: f64 = 3.891;

/// A split is suspiciously even if every class is within this many items of an equal share of at least `FEWEST_EVEN`.
const EVEN_WITHIN: f64 = 0.5;
const FEWEST_EVEN: f64 = 20.0;

/// What the settings and a cell's gold rows say of how its items were picked.
#[derive(Default)]
struct Declared<'a> {
    /// Set if any were picked by rating, with the reviewer if one is named.
    by_rating: Option<Option<&'a str>>,
    by_label: bool,
    /// Some label does not say.
    is_partly_unknown: bool,
    /// For each field, the keys of the slices that labels were served for.
    slices: BTreeMap<&'a str, BTreeSet<u64>>,
    /// The items whose own weights allow for how they were picked: those of a draw or of a slice.
    weighed: BTreeSet<ItemId>,
    /// A slice names a field that could not be read.
    unknown_field: Option<&'a str>,
}

impl<'a> Declared<'a> {
    fn of(evidence: &'a Evidence, cell: &Cell) -> Self {
        let mut declared = Self::default();
        for pair in &evidence.current(cell).pairs {
            if evidence.gold.is_drawn(pair.item, cell.dimension) {
                declared.weighed.insert(pair.item);
                continue;
            }
            match evidence.rows.sampling(pair.gold_row).or(evidence.settings.sampling()) {
                None => declared.is_partly_unknown = true,
                Some(Sampling::ByLabel) => declared.by_label = true,
                Some(Sampling::ByRating { reviewer }) => {
                    declared.by_rating = Some(reviewer.as_deref().or(declared.by_rating.flatten()));
                }
                Some(Sampling::Slice { field, .. }) => {
                    declared.weighed.insert(pair.item);
                    match Slicer::named(evidence, field).and_then(|it| it.key(evidence, pair.item, pair.row)) {
                        Some(key) => drop(declared.slices.entry(field).or_default().insert(key)),
                        None => declared.unknown_field = Some(field),
                    }
                }
                Some(_) => {}
            }
        }
        declared
    }
}

/// A cell's labels before they are given a design.
struct Picked<'a> {
    declared: Declared<'a>,
    uniform: Design,
    gap: Option<gap::Gap>,
}

/// One design for each cell, in the order of the cells.
pub fn designs(evidence: &Evidence) -> Vec<Design> {
    let examine = |cell| {
        let declared = Declared::of(evidence, cell);
        let uniform = Design::uniform(evidence.scale(cell), &evidence.counts_by_level(cell));
        let has_labels = !evidence.current(cell).pairs.is_empty();
        let gap = has_labels.then(|| gap::find(evidence, cell, &uniform, |item| declared.weighed.contains(&item)));
        Picked { declared, uniform, gap: gap.flatten() }
    };
    let picked: Vec<_> = evidence.cells.all.par_iter().map(examine).collect();
    evidence.cells.all.par_iter().map(|cell| design(evidence, cell, &picked)).collect()
}

fn design(evidence: &Evidence, cell: &Cell, picked: &[Picked]) -> Design {
    let Picked { declared, uniform, gap } = &picked[cell.id.index()];
    let picker = declared.by_rating.map(|name| picker(evidence, cell, name, picked));
    let even_side = declared.is_partly_unknown.then(|| even_side(evidence, cell)).flatten();
    let unexplained = gap.as_ref().filter(|gap| gap.z >= telling_z(evidence, declared, even_side.is_some()));
    // The first reading gives a figure its value, so it is the likelier one.
    let both: &[Side] =
        if even_side == Some(Side::Label) { &[Side::Label, Side::Rating] } else { &[Side::Rating, Side::Label] };
    let (picking, sides, gap): (_, &[Side], _) = match (picker, declared.by_label, unexplained) {
        (Some(_), true, _) => {
            (Picking::Either, both, Some("some labels were picked by rating, and some by label".into()))
        }
        (Some(Some(picker)), ..) if picker.id != cell.id => (Picking::ByRating, &[], None),
        (Some(_), ..) => (Picking::ByRating, &[Side::Rating], None),
        (None, true, _) => (Picking::ByLabel, &[Side::Label], None),
        (None, false, Some(gap)) => (Picking::Either, both, Some(gap.what.clone())),
        (None, false, None) if declared.slices.is_empty() => (Picking::Random, &[], None),
        (None, false, None) => (Picking::BySlice, &[], None),
    };
    let other_picker = picker.flatten().filter(|picker| picker.id != cell.id && sides.is_empty());
    let weights = item_weights(evidence, cell, declared, other_picker.map(|it| (it, &picked[it.id.index()].uniform)));

    let unreached = weights.as_ref().map_or(0, |weights| weights.unreached.len()) as u64;
    let rated = uniform.log.iter().sum::<f64>();

    let flaw = match (picker, declared.unknown_field) {
        (_, Some(field)) => Some(format!(
            "some labels are for a slice of {field}, and that field was not read from its rows, which --by {field} would do"
        )),
        (Some(None), _) => Some("the labels were picked by the rating of a reviewer that has no rows here".into()),
        (Some(Some(picker)), _) if evidence.has_no_log(picker) => Some(
            "the labels were picked by rating, and the evals lack the unlabelled items that they were picked from"
                .into(),
        ),
        _ if unreached as f64 > MOST_UNREACHED * rated => Some(format!(
            "no label stands for {} ({}), since the labels were picked from other parts of the log",
            of(unreached, rated as u64, "item"),
            percent(unreached as f64 / rated)
        )),
        _ => None,
    };
    let is_evenly_split = even_side.is_some() && picking == Picking::Random && !evidence.has_no_log(cell);
    Design { picking, sides, gap, is_evenly_split, weights: weights.map(Arc::new), flaw, ..uniform.clone() }
}

fn telling_z(evidence: &Evidence, declared: &Declared, is_even: bool) -> f64 {
    match (evidence.settings.sampling(), declared.is_partly_unknown) {
        (Some(Sampling::Random), _) => f64::INFINITY,
        (_, false) => GAP_Z_IF_RANDOM,
        _ if is_even => GAP_Z_IF_EVEN,
        _ => GAP_Z,
    }
}

/// The side on which the cell's labelled items are split evenly among the levels, if they are on either.
fn even_side(evidence: &Evidence, cell: &Cell) -> Option<Side> {
    let is_even = |classes: &ndarray::Array1<f64>| {
        let used: Vec<_> = classes.iter().copied().filter(|&items| items > 0.0).collect();
        let total: f64 = used.iter().sum();
        let is_equal_share = |items: &f64| (items - total / used.len() as f64).abs() <= EVEN_WITHIN;
        used.len() > 1 && total >= FEWEST_EVEN && used.iter().all(is_equal_share)
    };
    let table = confusion(evidence.scale(cell).levels(), &evidence.current(cell).pairs);
    let sides = [(Side::Label, table.row_totals()), (Side::Rating, table.column_totals())];
    sides.into_iter().find(|(_, totals)| is_even(totals)).map(|(side, _)| side)
}

/// The cell whose ratings the items were picked by: of those that `name` may mean, the one with the widest gap. Any
/// other reviewer shows the gap only as far as it agrees with that one.
fn picker<'a>(evidence: &'a Evidence, cell: &'a Cell, name: Option<&str>, picked: &[Picked]) -> Option<&'a Cell> {
    let is_named = |other: &&Cell| {
        let own = evidence.name(other);
        name.is_none_or(|name| [fold(&own.reviewer), fold(&own.versioned())].contains(&fold(name)))
    };
    let gap = |other: &Cell| picked[other.id.index()].gap.as_ref().map_or(0.0, |gap| gap.z);
    let by_gap = |a: &&Cell, b: &&Cell| gap(a).total_cmp(&gap(b)).then((a.id == cell.id).cmp(&(b.id == cell.id)));
    evidence.cells.of_dimension(cell.dimension).iter().filter(is_named).max_by(by_gap)
}

/// The weights of a draw, post-stratified by the slices that labels were served for and by another reviewer's rating.
fn item_weights(
    evidence: &Evidence,
    cell: &Cell,
    declared: &Declared,
    picker: Option<(&Cell, &Design)>,
) -> Option<ItemWeights> {
    let own = evidence.cell_ratings(cell);
    let of_draw = |item| evidence.gold.weight(item, cell.dimension);
    if declared.slices.is_empty() && picker.is_none() {
        let of_item =
            || evidence.gold.votes_by_item(cell.dimension).map(|it| (it[0].item, of_draw(it[0].item))).collect();
        let weights = || ItemWeights { of_item: of_item(), of_others: 1.0, unreached: Vec::new() };
        return evidence.gold.is_weighted(cell.dimension).then(weights);
    }
    let slicers: Vec<_> = declared.slices.iter().map(|(field, keys)| (Slicer::named(evidence, field), keys)).collect();
    let stratum = |item: ItemId, row: RowId| -> SmallVec<[Option<u64>; 2]> {
        let in_slices =
            slicers.iter().map(|(it, keys)| it.as_ref()?.key(evidence, item, row).filter(|key| keys.contains(key)));
        let by_rating = picker.map(|(picker, design)| {
            let rating = of_item(&evidence.cell_ratings(picker).ratings, item).first()?;
            Some(design.strata[usize::from(rating.level)] as u64)
        });
        in_slices.chain(by_rating).collect()
    };
    // Where another reviewer's ratings were picked from, its log says how large each stratum is.
    let log = &evidence.current(picker.map_or(cell, |(picker, _)| picker)).ratings;
    let mut strata = HashMap::<_, [f64; 2]>::default();
    by_item(log).for_each(|item| strata.entry(stratum(item[0].item, item[0].row)).or_default()[0] += 1.0);
    for item in by_item(&evidence.current(cell).pairs) {
        strata.entry(stratum(item[0].item, item[0].row)).or_default()[1] += of_draw(item[0].item);
    }
    let weight = |item, row| match strata.get(&stratum(item, row)) {
        Some(&[rated, labelled]) if labelled > 0.0 => Some(of_draw(item) * (rated / labelled).max(1.0)),
        _ => None,
    };
    let weighed = by_item(&own.pairs).filter_map(|item| Some((item[0].item, weight(item[0].item, item[0].row)?)));
    let of_item: HashMap<_, _> = weighed.collect();
    let unreached = by_item(log).filter(|item| weight(item[0].item, item[0].row).is_none()).map(|item| item[0].item);
    let of_others = of_item.values().copied().fold(1.0, f64::max);
    Some(ItemWeights { of_others, of_item, unreached: unreached.collect() })
}
