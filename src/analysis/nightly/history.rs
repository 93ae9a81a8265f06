//! This run beside the earlier ones.

use foldhash::HashMap;

use crate::{
    evidence::Evidence,
    report::{Decision, History, Night, Point, Series, SinceLastRun},
    settings::fold,
    state::{CellFigures, Run, State},
    words::{count, figure, number},
};

/// The move in kappa that is worth a sentence.
const MOVE: f64 = 0.05;

/// The runs before `run`, and then `run`.
pub fn up_to<'a>(state: &'a State, run: &'a Run) -> Vec<&'a Run> {
    state.runs[..state.place_of(&run.id, run.as_of).start].iter().chain([run]).collect()
}

/// The report's history. It is the same whether or not `state` already holds `run`, so that a run made again gives the same report.
pub fn section(evidence: &Evidence, state: &State, run: &Run) -> History {
    let mut runs = up_to(state, run);
    let previous = runs.iter().nth_back(1).copied();
    runs.extend(&state.runs[state.place_of(&run.id, run.as_of).end..]);
    let night = |run: &&Run| Night { as_of: run.as_of.to_string(), verdict: run.verdict, human_rows: run.human_rows };
    History {
        runs: runs.iter().map(night).collect(),
        since_last_run: previous.map(|previous| SinceLastRun {
            as_of: previous.as_of.to_string(),
            verdict: previous.verdict,
            changes: changes(previous, run),
        }),
        baseline: state.decisions.last().map(|decision| Decision {
            by: decision.by.clone(),
            at: decision.at.to_string(),
            reason: decision.reason.clone(),
            run_as_of: decision.run_as_of.to_string(),
        }),
        series: series(&runs, run),
        months: super::month::months(evidence, state),
    }
}

fn key(cell: &CellFigures) -> [String; 3] {
    cell.names().map(fold)
}

/// The series of kappa over time, for each cell that is gated tonight.
fn series(runs: &[&Run], tonight: &Run) -> Vec<Series> {
    let mut series: Vec<_> =
        tonight.cells.iter().map(|cell| Series { cell: cell.cell(), points: Vec::new() }).collect();
    let places: HashMap<_, _> = tonight.cells.iter().enumerate().map(|(place, cell)| (key(cell), place)).collect();
    // Each spelling is folded once, not once a night.
    let mut spellings = HashMap::default();
    for (run, cell) in runs.iter().enumerate().flat_map(|(at, run)| run.cells.iter().map(move |cell| (at, cell))) {
        let place = *spellings.entry(cell.names()).or_insert_with(|| places.get(&key(cell)).copied());
        if let (Some(place), Some([kappa, low, high])) = (place, cell.kappa()) {
            series[place].points.push(Point { run, kappa, low, high });
        }
    }
    series.retain(|series| !series.points.is_empty());
    series
}

/// Sentences on what changed since the last run, the most important first.
fn changes(old: &Run, new: &Run) -> Vec<String> {
    let mut changes = Vec::new();
    if old.verdict != new.verdict {
        changes.push(format!("The verdict went from {} to {}.", old.verdict, new.verdict));
    }
    let only_in = |one: &Run, other: &Run| -> Vec<_> {
        one.findings.iter().filter(|code| !other.findings.contains(code)).cloned().collect()
    };
    changes.extend(only_in(new, old).iter().map(|code| format!("The finding {code} is new.")));
    let mut before: HashMap<_, _> = old.cells.iter().map(|cell| (key(cell), cell)).collect();
    changes.extend(new.cells.iter().filter_map(|cell| cell_change(before.remove(&key(cell)), cell)));
    let left = old.cells.iter().filter(|cell| before.contains_key(&key(cell)));
    changes.extend(left.map(|cell| format!("{} no longer counts toward the verdict.", cell.cell())));
    changes.extend(only_in(old, new).iter().map(|code| format!("The finding {code} has cleared.")));
    if old.settings != new.settings {
        changes.push("The settings changed.".into());
    }
    if old.human_rows != new.human_rows {
        let way = if new.human_rows > old.human_rows { "gained" } else { "lost" };
        let by = new.human_rows.abs_diff(old.human_rows);
        changes.push(format!("The gold {way} {}, and has {}.", count(by, "human row"), number(new.human_rows)));
    }
    changes
}

fn cell_change(old: Option<&CellFigures>, new: &CellFigures) -> Option<String> {
    let (name, items) = (new.cell(), count(new.n(), "item"));
    let Some(old) = old else { return Some(format!("{name} is new, and is {} on {items}.", new.verdict())) };
    let kappas = old.kappa().zip(new.kappa()).filter(|(was, is)| (was[0] - is[0]).abs() >= MOVE);
    let moved = kappas.map(|(was, is)| format!("from {} to {}", figure(was[0]), figure(is[0])));
    if old.verdict() == new.verdict() {
        return Some(format!("{name}: kappa went {}, on {items}.", moved?));
    }
    let kappa = moved.map(|moved| format!(", and its kappa {moved}")).unwrap_or_default();
    Some(format!("{name} went from {} to {}{kappa}, on {items}.", old.verdict(), new.verdict()))
}
