//! Pairwise labels that name the place where the winner was shown, and are read as naming the candidate, or the reverse.

use crate::{
    analysis::Problem,
    evidence::Evidence,
    ingest::{Order, with_places_swapped},
    ratings::{Cell, Level, by_item},
    report::{CellName, Code, Trust},
    settings::PairwiseLabels,
    stats::exact_share,
    words::of,
};

/// The chance that one candidate's labels turn over so often by chance.
const SIGNIFICANCE: f64 = 0.025;

/// How often a label was the same as another on its item, and how often its opposite, for each of the two candidates.
#[derive(Default)]
struct Turnover {
    kept: [u64; 2],
    turned: [u64; 2],
}

impl Turnover {
    fn of(opposites: &[Option<Level>], labels: impl Iterator<Item = (Level, Level)>) -> Self {
        let mut turnover = Self::default();
        for (reference, label) in labels {
            let Some(opposite) = opposites[usize::from(reference)] else { continue };
            let candidate = usize::from(reference < opposite);
            turnover.kept[candidate] += u64::from(label == reference);
            turnover.turned[candidate] += u64::from(label == opposite);
        }
        turnover
    }

    /// A reviewer that favours one place turns only one candidate's labels over, so both have to turn.
    fn is_reversed(&self) -> bool {
        let turns = |(&turned, &kept): (&u64, &u64)| {
            exact_share(turned as f64, (turned + kept) as f64, [SIGNIFICANCE; 2])
                .interval()
                .is_some_and(|it| it.low > 0.5)
        };
        self.turned.iter().zip(&self.kept).all(turns)
    }

    fn share(&self) -> String {
        let turned = self.turned.iter().sum();
        of(turned, turned + self.kept.iter().sum::<u64>(), "pair")
    }
}

pub fn check(evidence: &Evidence, _: &[Trust]) -> Vec<Problem> {
    let cases = evidence.cells.live().filter_map(|cell| reversal(evidence, cell));
    let problem = Problem::in_cells(Code::LabelsAsShown, cases, evidence.cells.live().count());
    let undo = "The labels seem to name the candidate already. Remove the setting `pairwise_labels`.";
    let is_set = evidence.settings.pairwise_labels == Some(PairwiseLabels::AsShown);
    vec![if is_set { problem.fixed_by(undo) } else { problem }]
}

fn reversal(evidence: &Evidence, cell: &Cell) -> Option<(CellName, String)> {
    let (rows, names, rated) = (&evidence.rows, &evidence.scale(cell).names, evidence.cell_ratings(cell));
    evidence.kinds(cell).find(|kind| kind.order == Some(Order::Ba))?;
    let opposite = |name: &str| {
        let swapped = Some(with_places_swapped(name)).filter(|swapped| !swapped.eq_ignore_ascii_case(name))?;
        names.iter().position(|other| other.eq_ignore_ascii_case(&swapped)).map(|level| level as Level)
    };
    let opposites: Vec<_> = names.iter().map(|name| opposite(name)).collect();

    let in_both_orders = by_item(&rated.ratings).filter_map(|item| {
        let under = |order| item.iter().find(|rating| rows.row_kind(rating.row).order == Some(order));
        Some((under(Order::Ab)?.level, under(Order::Ba)?.level))
    });
    let against_itself = Turnover::of(&opposites, in_both_orders);
    let against_people = |order| {
        let sample = evidence.ever(cell);
        let pairs = sample.pairs().iter().filter(|pair| rows.row_kind(pair.row).order == Some(order));
        Turnover::of(&opposites, pairs.map(|pair| (pair.human_level, pair.reviewer_level)))
    };
    let (name, swapped) = (evidence.name(cell), against_people(Order::Ba));
    if against_itself.is_reversed() {
        Some((name, format!("gives the opposite of its own label under `ab` on {}", against_itself.share())))
    } else {
        let is_only_swapped = swapped.is_reversed() && !against_people(Order::Ab).is_reversed();
        is_only_swapped.then(|| (name, format!("gives the opposite of people's label on {}", swapped.share())))
    }
}
