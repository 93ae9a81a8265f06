//! The CSV file of `quis route`: every judged item, with the rating that it may be given without a person.

use super::text::csv_cell;
use crate::report::RoutedItem;

pub fn csv<'a>(items: impl Iterator<Item = RoutedItem<'a>>) -> csv::Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record(["item", "dimension", "rating", "source"])?;
    for RoutedItem { item, dimension, rating } in items {
        let cells = [item, dimension, rating.unwrap_or_default(), RoutedItem::SOURCE].map(csv_cell);
        writer.write_record(cells.iter().map(|cell| cell.as_bytes()))?;
    }
    writer.into_inner().map_err(|error| error.into_error().into())
}
