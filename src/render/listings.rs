//! The files that a question writes for other programs: the routed items, and the disagreements.

use super::text::csv_cell;
use crate::report::{CellDisagreement, RoutedItem};

fn csv<'a, const N: usize>(heads: [&str; N], rows: impl Iterator<Item = [&'a str; N]>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(heads)?;
    for row in rows {
        writer.write_record(row.map(csv_cell).iter().map(|cell| cell.as_bytes()))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// Every judged item, with the rating that it may be given without a person.
pub fn routed_items_csv<'a>(items: impl Iterator<Item = RoutedItem<'a>>) -> csv::Result<Vec<u8>> {
    let rows = items.map(|it| [it.item, it.dimension, it.rating.unwrap_or_default(), RoutedItem::SOURCE]);
    csv(["item", "dimension", "rating", "source"], rows)
}

pub fn disagreements_csv(all: &[CellDisagreement]) -> csv::Result<Vec<u8>> {
    let heads = [
        "item",
        "reviewer",
        "dimension",
        "rubric_version",
        "kind",
        "reviewer_said",
        "humans_said",
        "content",
        "evidence",
        "human_evidence",
    ];
    let kinds = Vec::from_iter(all.iter().map(|it| super::words::code(it.disagreement.kind)));
    let rows = all.iter().zip(&kinds).map(|(CellDisagreement { cell, disagreement: it }, kind)| {
        let [content, evidence, human_evidence] =
            [&it.content, &it.evidence, &it.human_evidence].map(|text| text.as_deref().unwrap_or_default());
        let (reviewer, dimension, version) = (&*cell.reviewer, &*cell.dimension, &*cell.rubric_version);
        [
            &*it.item,
            reviewer,
            dimension,
            version,
            kind,
            &it.reviewer_said,
            &it.humans_said,
            content,
            evidence,
            human_evidence,
        ]
    });
    csv(heads, rows)
}

/// One line for each, with the keys of the command's JSON and the text letter for letter.
pub fn disagreements_jsonl(all: &[CellDisagreement]) -> serde_json::Result<Vec<u8>> {
    let lines: serde_json::Result<String> = all.iter().map(|it| Ok(serde_json::to_string(it)? + "\n")).collect();
    Ok(lines?.into_bytes())
}
