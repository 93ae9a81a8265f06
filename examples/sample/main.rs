//! Writes the simulated sample in data/. Run it from the repository: `cargo run --example sample`.

mod story;

fn main() -> std::io::Result<()> {
    story::files().iter().try_for_each(|(name, text)| std::fs::write(format!("data/{name}"), text))
}
