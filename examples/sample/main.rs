//! Writes the simulated sample in data/. Run it from the repository: `cargo run --example sample`.

mod afternoon;
mod story;

fn main() -> std::io::Result<()> {
    let mut files = story::files().into_iter().chain(afternoon::files());
    files.try_for_each(|(name, text)| std::fs::write(format!("data/{name}"), text))
}
