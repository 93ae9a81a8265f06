//! Reports human labels that were edited or removed since the baseline (the last accepted run). New labels are allowed.

use foldhash::HashSet;

use crate::{
    analysis::Problem,
    evidence::fingerprints::item_hash,
    ingest::Rows,
    report::Code,
    state::{Fingerprint, Snapshot},
};

pub fn gold_changed(base: &Snapshot, now: &Snapshot, rows: &Rows) -> Problem {
    // Both lists are sorted, so one merging pass finds the baseline's rows that are gone.
    let mut present = now.gold.iter().peekable();
    let is_lost = |row: &&Fingerprint| {
        while present.next_if(|other| other < row).is_some() {}
        present.next_if_eq(row).is_none()
    };
    // The top 32 bits of a fingerprint are the hash of its item, as `item_hash` gives it.
    let lost: Vec<_> = base.gold.iter().filter(is_lost).map(|row| row >> 32).collect();
    let items: HashSet<_> = lost.iter().collect();
    let touched =
        rows.all_items().take_while(|_| !lost.is_empty()).filter(|&item| items.contains(&item_hash(rows, item)));
    let mut names: Vec<_> = touched.map(|item| rows.items.name(item)).collect();
    names.extend(names.is_empty().then_some("items that no row now has"));
    Problem::counted(Code::GoldChanged, lost.len() as u64, base.gold.len() as u64).naming(names)
}
