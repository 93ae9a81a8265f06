//! One command on a sheet, given only whose labels are people's. Every label here is simulated.

mod advice;
mod beside;
#[cfg(unix)]
mod commands;
mod published;
mod second_looks;
mod shapes;
mod split;

use std::collections::BTreeMap;

use quis::Report;

use crate::support::*;

const ROWS: usize = 120;

type Cells = Vec<String>;

fn each(cell: impl Fn(usize) -> String) -> Cells {
    (0..ROWS).map(cell).collect()
}

fn cycle(values: &[&str]) -> Cells {
    each(|row| values[row % values.len()].into())
}

fn text(topic: &str) -> Cells {
    each(|row| format!("Some {topic} that is written for row {row}."))
}

fn ids() -> Cells {
    each(|row| format!("q{row}"))
}

/// Ratings drawn evenly from `scale`.
fn drawn(scale: &[&str], seed: u64) -> Cells {
    let mut random = fastrand::Rng::with_seed(seed);
    (0..ROWS).map(|_| scale[random.usize(..scale.len())].into()).collect()
}

/// `truth`, with about a fifth of it replaced by the ratings of other rows.
fn noisy(truth: &Cells, seed: u64) -> Cells {
    let mut random = fastrand::Rng::with_seed(1000 + seed);
    truth.iter().map(|own| if random.u8(..5) == 0 { &truth[random.usize(..ROWS)] } else { own }.clone()).collect()
}

fn respelt(cells: &Cells, spellings: &[(&str, &str)]) -> Cells {
    let spell = |cell: &String| spellings.iter().find(|(old, _)| old == cell).map_or(cell.as_str(), |it| it.1).into();
    cells.iter().map(spell).collect()
}

fn equal(one: &Cells, other: &Cells, [no, yes]: [&str; 2]) -> Cells {
    each(|row| if one[row] == other[row] { yes } else { no }.into())
}

fn csv(columns: &[(&str, &Cells)]) -> String {
    let line = |cells: Vec<&str>| Vec::from_iter(cells.iter().map(|cell| format!("\"{cell}\""))).join(",") + "\n";
    let rows = (0..columns[0].1.len()).map(|row| line(columns.iter().map(|(_, cells)| cells[row].as_str()).collect()));
    line(columns.iter().map(|(name, _)| *name).collect()) + &String::from_iter(rows)
}

/// The number of pairs and Cohen's kappa, from its definition: linear weights for numbers, and none for words.
fn expected(said: &Cells, truth: &Cells) -> (u64, String) {
    let pairs: Vec<_> = said.iter().zip(truth).filter(|(one, other)| !one.is_empty() && !other.is_empty()).collect();
    let distance = |one: &String, other: &String| match (one.parse::<f64>(), other.parse::<f64>()) {
        (Ok(one), Ok(other)) => (one - other).abs(),
        _ => f64::from(one != other),
    };
    let observed: f64 = pairs.iter().map(|(one, other)| distance(one, other)).sum();
    let by_chance: f64 = pairs.iter().flat_map(|(one, _)| pairs.iter().map(|(_, other)| distance(one, other))).sum();
    (pairs.len() as u64, format!("{:.6}", 1.0 - observed * pairs.len() as f64 / by_chance))
}

/// Runs quis with `arguments` on the files, and gives the report and what people read.
#[track_caller]
fn run_on(files: &[(&str, String)], arguments: &[&str]) -> (Report, String) {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, text)| drop(scratch.write(name, text)));
    let outcome = scratch.quis(&[&["run", "--out", "out"], arguments].concat());
    assert_ne!(outcome.code, 2, "{}", outcome.stderr);
    (scratch.report(), outcome.stderr)
}

#[track_caller]
fn run_sheet(columns: &[(&str, &Cells)], people: &[&str]) -> (Report, String) {
    let flags = people.iter().flat_map(|name| ["--human-column", name]);
    run_on(&[("sheet.csv", csv(columns))], &Vec::from_iter(["sheet.csv"].into_iter().chain(flags)))
}

/// Requires no blocker and exactly these cells, each named `reviewer[@version][/dimension]`, with the figures of its
/// two columns.
#[track_caller]
fn assert_cells((report, said): &(Report, String), cells: &[(&str, &Cells, &Cells)]) {
    let found = report.trust.iter().map(|trust| {
        let name = format!("{}@{}/{}", trust.cell.reviewer, trust.cell.rubric_version, trust.cell.dimension);
        let kappa = format!("{:.6}", trust.kappa.value().unwrap_or(f64::NAN));
        (name.replace("@unversioned", "").replace("/overall", ""), (trust.n, kappa))
    });
    let wanted = cells.iter().map(|(name, reviews, truth)| (name.to_string(), expected(reviews, truth)));
    assert_eq!(BTreeMap::from_iter(found), BTreeMap::from_iter(wanted), "{said}");
    assert!(report.findings.iter().all(|finding| finding.severity != quis::report::Severity::Blocker), "{said}");
    assert!(finding(report, "column_unread").is_none(), "{said}");
}

/// People's verdicts, and a judge's.
fn verdicts() -> (Cells, Cells) {
    let truth = drawn(&["pass", "fail"], 1);
    (noisy(&truth, 1), truth)
}

const STARS: [&str; 5] = ["1", "2", "3", "4", "5"];
