//! Runs the validity study, and rewrites the tables of docs/validity.md.
//!
//! `cargo run --profile study --no-default-features --example validity [PART… | real FOLDER…]`
//!
//! Each FOLDER holds the report of a run on real data, and is named after that data.

mod study;

use std::{error::Error, fs, path::Path, process::ExitCode, time::Instant};

use quis::Report;
use study::{PARTS, Size, table::Table};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<ExitCode> {
    let (wanted, names): (Vec<_>, _) = (std::env::args().skip(1).collect(), PARTS.map(|(name, _)| name));
    if let Some((_, folders)) = wanted.split_first().filter(|(first, _)| *first == "real") {
        let reports = folders.iter().map(|folder| read_report(Path::new(folder))).collect::<Result<Vec<_>>>()?;
        write_into_page(&study::exact::real::table(&reports))?;
        return Ok(ExitCode::SUCCESS);
    }
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("The study has no part {unknown}. Choose from {}.", names.join(", ")).into());
    }
    let mut broken = Vec::new();
    for (name, part) in PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        let start = Instant::now();
        for table in part(Size::Full) {
            write_into_page(&table)?;
            broken.extend(table.broken_promises());
        }
        eprintln!("{name}: {:.0} s", start.elapsed().as_secs_f64());
    }
    broken.iter().for_each(|promise| eprintln!("broken: {promise}"));
    Ok(if broken.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn read_report(folder: &Path) -> Result<(String, Report)> {
    let name = folder.file_name().unwrap_or_default().display().to_string();
    Ok((name, serde_json::from_slice(&fs::read(folder.join("report.json"))?)?))
}

fn write_into_page(table: &Table) -> Result<()> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/validity.md");
    Ok(fs::write(&path, table.written_into(&fs::read_to_string(&path)?)?)?)
}
