//! The CSV file of `quis route`: every judged item, with the rating that it may be given without a person.

use std::borrow::Cow;

use super::text::without_controls;
use crate::report::RoutedItem;

pub fn csv<'a>(items: impl Iterator<Item = RoutedItem<'a>>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["item", "dimension", "rating"])?;
    for RoutedItem { item, dimension, rating } in items {
        let cells = [item, dimension, rating.unwrap_or_default()].map(inert);
        writer.write_record(cells.iter().map(|cell| cell.as_bytes()))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// Puts an apostrophe before text that a spreadsheet would run. A negative number is left as it is.
fn inert(text: &str) -> Cow<'_, str> {
    let is_formula = text.starts_with(['=', '+', '-', '@', '\t', '\r']) && text.parse::<f64>().is_err();
    if is_formula { format!("'{}", without_controls(text)).into() } else { without_controls(text) }
}
