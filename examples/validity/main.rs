//! Runs the validity study, and rewrites docs/validity-tables.md.
//!
//! `cargo run --profile study --no-default-features --example validity -- [--times FACTOR] [PART…]`

mod study;

use std::{error::Error, fs, path::Path, process::ExitCode, time::Instant};

use clap::Parser;
use study::{PARTS, Size, table::EMPTY_PAGE};

#[derive(Parser)]
struct Arguments {
    /// Run only these parts, and leave the tables of the others as they are
    #[arg(value_parser = PARTS.map(|(name, _)| name))]
    parts: Vec<String>,
    /// Multiply every count of runs by this
    #[arg(long, value_name = "FACTOR", default_value_t = 1.0)]
    times: f64,
}

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let Arguments { parts, times } = Arguments::parse();
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/validity-tables.md");
    let mut page = if parts.is_empty() { EMPTY_PAGE.into() } else { fs::read_to_string(&path)? };
    let mut broken = Vec::new();
    for (name, part) in PARTS.iter().filter(|(name, _)| parts.is_empty() || parts.iter().any(|it| it == name)) {
        let start = Instant::now();
        for table in part(Size::Full(times)) {
            page = table.written_into(&page);
            broken.extend(table.broken_promises());
        }
        eprintln!("{name}: {:.0} s", start.elapsed().as_secs_f64());
    }
    fs::write(&path, page)?;
    broken.iter().for_each(|promise| eprintln!("broken: {promise}"));
    Ok(if broken.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
