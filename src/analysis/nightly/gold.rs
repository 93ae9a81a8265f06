//! Reports human labels that were edited or removed since the baseline (the last accepted run). New labels are allowed.

use foldhash::HashSet;

use crate::{
    evidence::fingerprints::item_hash,
    ingest::Rows,
    report::{Code, Finding},
    state::{Fingerprint, Snapshot},
    words::{list, of},
};

pub fn gold_changed(base: &Snapshot, now: &Snapshot, rows: &Rows) -> Option<Finding> {
    // Both lists are sorted, so one merging pass finds the baseline's rows that are gone.
    let mut present = now.gold.iter().peekable();
    let is_lost = |row: &&Fingerprint| {
        while present.next_if(|other| other < row).is_some() {}
        present.next_if_eq(row).is_none()
    };
    // The top 32 bits of a fingerprint are the hash of its item, as `item_bits` gives it.
    let lost: Vec<_> = base.gold.iter().filter(is_lost).map(|row| row >> 32).collect();
    let items: HashSet<_> = lost.iter().collect();
    (!lost.is_empty()).then(|| {
        let touched: Vec<_> = rows.all_items().filter(|&item| items.contains(&item_hash(rows, item))).collect();
        let names = list(touched.iter().map(|&item| rows.items.name(item)));
        let place = if touched.is_empty() { "on items that no row now has".into() } else { format!("on {names}") };
        let share = of(lost.len() as u64, base.gold.len() as u64, "human row");
        Code::GoldChanged.finding(format!("Since the baseline, {share} have been edited or removed, {place}."))
    })
}
