//! Runs the validity study, and rewrites the tables of docs/validity.md.
//!
//! `cargo run --profile study --no-default-features --example validity [PART…]`

mod study;

use std::{error::Error, fs, path::Path, process::ExitCode, time::Instant};

use study::{PARTS, Size};

fn main() -> Result<ExitCode, Box<dyn Error>> {
    let (wanted, names): (Vec<_>, _) = (std::env::args().skip(1).collect(), PARTS.map(|(name, _)| name));
    if let Some(unknown) = wanted.iter().find(|name| !names.contains(&name.as_str())) {
        return Err(format!("The study has no part {unknown}. Choose from {}.", names.join(", ")).into());
    }
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/validity.md");
    let mut broken = Vec::new();
    for (name, part) in PARTS.iter().filter(|(name, _)| wanted.is_empty() || wanted.iter().any(|it| it == name)) {
        let start = Instant::now();
        for table in part(Size::Full) {
            fs::write(&path, table.written_into(&fs::read_to_string(&path)?)?)?;
            broken.extend(table.broken_promises());
        }
        eprintln!("{name}: {:.0} s", start.elapsed().as_secs_f64());
    }
    broken.iter().for_each(|promise| eprintln!("broken: {promise}"));
    Ok(if broken.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
