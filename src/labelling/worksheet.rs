//! Questions as a table that goes through a spreadsheet program and comes back as gold.

use serde_json::Value;

use super::{
    gold_row::{FORMAT, FORMAT_KEY, GoldRowWriter},
    question::Task,
};
use crate::{
    ingest::excerpt,
    render::{terminal::plain, text::csv_cell},
    settings::{Asked, Field},
};

/// Without this mark, Excel reads the file in a local code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";
/// Excel holds 32,767 UTF-16 units a cell, and spills the rest into new rows.
const LONGEST_CELL: usize = 32_000;

/// How the names of months start in the main European languages. A spreadsheet reads `mar-3` as a date.
const MONTHS: &str = "jan gen ene feb fev fév mar mär maa mrz mrt apr abr avr may mai mag mei maj jun jui giu jul lug \
                      aug ago aoû sep set oct okt ott out nov dec dez dic déc";
/// Truth values and currencies, which a spreadsheet rewrites too.
const VALUES: &str =
    "true false wahr falsch vrai faux verdadero verdadeiro vero falso waar onwaar r kr fr rs chf eur usd gbp";

/// A worksheet with one row for each gold row that the tasks call for.
pub fn write(gold: &GoldRowWriter, tasks: &[Task], delimiter: u8) -> csv::Result<Vec<u8>> {
    let mut table: Vec<Vec<(String, String)>> = Vec::new();
    for task @ Task { question, .. } in tasks {
        for scope in &task.scopes {
            let cell = |(field, value): (Field, Value)| {
                let text = match (field, value) {
                    (_, Value::Null) => String::new(),
                    (Field::Reviewer | Field::Source | Field::Sampling, Value::String(name)) => name,
                    (_, Value::String(id)) => guarded(id),
                    (_, number) => number.to_string(),
                };
                (gold.key(field).to_owned(), text)
            };
            let [item, dimension, person, rest @ ..] = gold.leading_fields(task, scope).map(cell);
            let order = if question.swapped { "(Candidate b comes first.)\n" } else { "" };
            let shown = |name, text: &str| (gold.spare_key(name), prose(text));
            let mut row = vec![
                item,
                dimension,
                shown("content", &format!("{order}{}", question.content_as_text().unwrap_or_default())),
                shown("criteria", question.criteria.as_deref().unwrap_or_default()),
                shown("scale", &question.choices.describe()),
                (gold.key(Field::Label).into(), String::new()),
                shown("note", ""),
                person,
            ];
            let ticket = question.ticket.as_ref().map(|ticket| ticket.number.to_string()).unwrap_or_default();
            let asked = scope.asked.text().unwrap_or_default();
            let last = [
                (gold.spare_key("ticket"), ticket),
                (Asked::KEY.into(), asked),
                (FORMAT_KEY.into(), FORMAT.to_string()),
            ];
            row.extend(rest.into_iter().chain(last));
            table.push(row);
        }
    }
    let titles: Vec<_> = table.first().into_iter().flatten().map(|(title, _)| title).collect();
    let to_fill = [gold.key(Field::Label), &gold.spare_key("note"), gold.key(Field::Reviewer)].map(String::from);
    let is_used = |column: usize| to_fill.contains(titles[column]) || table.iter().any(|row| !row[column].1.is_empty());
    let mut columns: Vec<usize> = Vec::new();
    for column in (0..titles.len()).filter(|&column| is_used(column)) {
        // Two fields may be mapped to one key.
        match columns.iter_mut().find(|earlier| titles[**earlier] == titles[column]) {
            Some(earlier) if table[0][*earlier].1.is_empty() => *earlier = column,
            Some(_) => {}
            None => columns.push(column),
        }
    }
    // Quotes keep a cell whole in a program that expects the other delimiter.
    let mut builder = csv::WriterBuilder::new();
    let mut writer =
        builder.delimiter(delimiter).quote_style(csv::QuoteStyle::Always).from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(columns.iter().map(|&column| titles[column]))?;
    table.iter().try_for_each(|row| writer.write_record(columns.iter().map(|&column| &row[column].1)))?;
    writer.into_inner().map_err(|error| error.into_error().into())
}

/// An apostrophe keeps a spreadsheet from reading an id as a formula, number or date. The reader of tables drops it.
fn guarded(id: String) -> String {
    let word: String = id.chars().take_while(|c| c.is_alphabetic()).flat_map(char::to_lowercase).collect();
    let may_be_date = id.contains(|c: char| c.is_numeric()) && MONTHS.split(' ').any(|month| word.starts_with(month));
    if word.is_empty() || may_be_date || VALUES.split(' ').any(|value| value == word) { format!("'{id}") } else { id }
}

/// Text for people to read, cut to fit a spreadsheet's cell.
fn prose(text: &str) -> String {
    let lines: Vec<_> = excerpt(text, LONGEST_CELL).lines().map(|line| plain(&line.replace('\t', "    "))).collect();
    let mut cell = lines.join("\n");
    if cell.encode_utf16().count() > LONGEST_CELL {
        let mut units = 0;
        cell.retain(|c| {
            units += c.len_utf16();
            units <= LONGEST_CELL
        });
        cell.push_str("\n(Cut here to fit a cell. `quis label` shows all of it.)");
    }
    // Prose is never read back, so it is guarded only where it could be taken for a formula or a lone value.
    match cell.split_whitespace().take(3).count() {
        1 | 2 => guarded(cell),
        _ => csv_cell(&cell).into(),
    }
}
