//! Excel and OpenDocument workbooks, written here as the XML that they are made of.

use std::io::{Cursor, Write};

use serde_json::{Value, json};
use zip::write::SimpleFileOptions;

use crate::{
    formats::{refusal, report_of},
    support::{Scratch, repository},
};

fn zipped(parts: &[(String, String)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in parts {
        zip.start_file(name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

/// A workbook with a sheet for each name and array of rows.
fn xlsx(sheets: &[(&str, &Value)]) -> Vec<u8> {
    zipped(&xlsx_parts(sheets))
}

/// A workbook of one sheet, with each of `edits` made to its XML.
fn edited_xlsx(rows: &Value, edits: &[(&str, &str)]) -> Vec<u8> {
    let mut parts = xlsx_parts(&[("Gold", rows)]);
    for (from, to) in edits {
        let (_, xml) = parts.iter_mut().find(|(_, xml)| xml.contains(from)).unwrap();
        *xml = xml.replace(from, to);
    }
    zipped(&parts)
}

fn xlsx_parts(sheets: &[(&str, &Value)]) -> Vec<(String, String)> {
    let cell = |(value, column): (&Value, char), line| match value.as_str() {
        Some(text) => format!(r#"<c r="{column}{line}" t="inlineStr"><is><t>{text}</t></is></c>"#),
        None => format!(r#"<c r="{column}{line}"><v>{value}</v></c>"#),
    };
    let row = |(cells, line): (&Value, usize)| {
        let cells: String = cells.as_array().unwrap().iter().zip('A'..).map(|value| cell(value, line)).collect();
        format!(r#"<row r="{line}">{cells}</row>"#)
    };
    let office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    let link =
        |id, kind, target: &str| format!(r#"<Relationship Id="r{id}" Type="{office}/{kind}" Target="{target}"/>"#);
    let (mut parts, mut names, mut links) = (Vec::new(), String::new(), String::new());
    for (id, (name, rows)) in sheets.iter().enumerate() {
        let rows: String = rows.as_array().unwrap().iter().zip(1..).map(row).collect();
        parts
            .push((format!("xl/worksheets/{id}.xml"), format!("<worksheet><sheetData>{rows}</sheetData></worksheet>")));
        names += &format!(r#"<sheet name="{name}" sheetId="{id}" r:id="r{id}"/>"#);
        links += &link(id, "worksheet", &format!("worksheets/{id}.xml"));
    }
    let relationships = |links| format!("<Relationships>{links}</Relationships>");
    parts.push(("_rels/.rels".into(), relationships(link(0, "officeDocument", "xl/workbook.xml"))));
    parts.push(("xl/_rels/workbook.xml.rels".into(), relationships(links)));
    parts.push((
        "xl/workbook.xml".into(),
        format!(r#"<workbook xmlns:r="{office}"><sheets>{names}</sheets></workbook>"#),
    ));
    parts
}

fn ods(rows: &str) -> Vec<u8> {
    let content = format!(
        r#"<office:document-content><table:table table:name="Gold">{rows}</table:table></office:document-content>"#
    );
    zipped(&[
        ("mimetype".into(), "application/vnd.oasis.opendocument.spreadsheet".into()),
        ("META-INF/manifest.xml".into(), "<manifest:manifest></manifest:manifest>".into()),
        ("content.xml".into(), content),
    ])
}

fn ods_cell(text: &str, repeats: u32) -> String {
    let attributes = format!(r#"office:value-type="string" table:number-columns-repeated="{repeats}""#);
    format!("<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>")
}

fn gold() -> Value {
    json!([
        ["Labels, March"],
        [],
        ["Item", "Source", "Score"],
        [7, "human", 4],
        ["007", "human", "2,5"],
        [8, "human", "NA"]
    ])
}

/// The mean error of a judge that gave 5 to the items `7` and `007`. Against 4 and 2.5, that is 1.75.
fn mean_error(workbook: Vec<u8>, flags: &[&str]) -> Value {
    let folder = Scratch::new();
    folder.write("evals.csv", "item,score\n7,5\n007,5\n8,5\n");
    folder.write(flags[0].split('#').next().unwrap(), workbook);
    report_of(&folder, &[&["--evals", "evals.csv", "--gold"], flags].concat())["trust"][0]["mae"].take()
}

#[test]
fn each_kind_of_workbook_is_read_under_its_title() {
    assert_eq!(mean_error(xlsx(&[("Notes", &json!([["Read me"]])), ("Gold", &gold())]), &["gold.xlsx"]), 1.75);
    assert_eq!(mean_error(xlsx(&[("Gold", &gold())]), &["no-extension"]), 1.75);
    // The same cells, saved by xlwt.
    assert_eq!(mean_error(std::fs::read(repository().join("tests/fixtures/gold.xls")).unwrap(), &["gold.xls"]), 1.75);

    let row = |cells: [&str; 3]| {
        format!("<table:table-row>{}</table:table-row>", cells.map(|text| ods_cell(text, 1)).concat())
    };
    let rows = [["item", "source", "score"], ["7", "human", "4"], ["007", "human", "2.5"]].map(row).concat();
    let empty_cells = r#"<table:table-cell table:number-columns-repeated="1024"/>"#;
    let empty_rows =
        format!(r#"<table:table-row table:number-rows-repeated="1048570">{empty_cells}</table:table-row>"#);
    assert_eq!(mean_error(ods(&(rows + &empty_rows)), &["gold.ods"]), 1.75);
}

#[test]
fn one_of_several_sheets_with_ratings_has_to_be_named() {
    let workbook = xlsx(&[("Draft", &json!([["item", "score"], [7, 1]])), ("Final", &gold())]);
    assert_eq!(mean_error(workbook.clone(), &["gold.xlsx", "--sheet", "final"]), 1.75);
    assert_eq!(mean_error(workbook.clone(), &["gold.xlsx#Final", "--sheet", "Draft"]), 1.75);
    let folder = Scratch::new();
    folder.write("gold.xlsx", workbook);
    for place in ["gold.xlsx", "gold.xlsx#Other"] {
        let error = refusal(&folder, &["--evals", place]);
        assert!(error["message"].as_str().unwrap().contains("Draft, Final"), "{error}");
    }
}

#[test]
fn an_id_that_a_spreadsheet_has_rounded_is_malformed() {
    let folder = Scratch::new();
    folder.write("a.xlsx", xlsx(&[("A", &json!([["item", "score"], [1_234_567_890_123_450u64, 1], [7, 1]]))]));
    assert_eq!(report_of(&folder, &["--evals", "a.xlsx"])["inputs"][0]["excluded"], json!({"malformed": 1}));
}

#[test]
fn a_workbook_that_expands_without_bound_is_refused() {
    let repeated =
        format!(r#"<table:table-row table:number-rows-repeated="9000">{}</table:table-row>"#, ods_cell("x", 9000));
    // The directory of a zip archive states each member's size, 24 bytes into its entry.
    let mut overstated = xlsx(&[("Gold", &gold())]);
    let entry = overstated.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    overstated[entry + 24..][..4].copy_from_slice(&(1u32 << 30).to_le_bytes());
    for (name, bytes) in [("a.ods", ods(&repeated)), ("a.xlsx", overstated)] {
        let folder = Scratch::new();
        folder.write(name, bytes);
        assert_eq!(refusal(&folder, &["--evals", name])["code"], "limit_exceeded", "{name}");
    }
}

#[test]
fn a_merged_cell_holds_for_all_its_rows_and_a_total_is_no_rating() {
    let rows = json!([["item", "source", "score"], [7, "human", 4], ["007", "", 2.5], ["Total", "", 6.5]]);
    let merged = r#"</sheetData><mergeCells><mergeCell ref="B2:B3"/></mergeCells>"#;
    assert_eq!(mean_error(edited_xlsx(&rows, &[("</sheetData>", merged)]), &["gold.xlsx"]), 1.75);

    let row = |cells: [String; 3]| format!("<table:table-row>{}</table:table-row>", cells.concat());
    let cell = |text| ods_cell(text, 1);
    let spanning = cell("human").replace("office:value-type", r#"table:number-rows-spanned="2" office:value-type"#);
    let rows = [
        ["item", "source", "score"].map(cell),
        [cell("7"), spanning, cell("4")],
        [cell("007"), "<table:covered-table-cell/>".into(), cell("2.5")],
    ];
    assert_eq!(mean_error(ods(&rows.map(row).concat()), &["gold.ods"]), 1.75);

    let folder = Scratch::new();
    folder.write("a.xlsx", xlsx(&[("A", &json!([["item", "score"], [7, 1], ["Total", 1]]))]));
    assert_eq!(report_of(&folder, &["--evals", "a.xlsx"])["inputs"][0]["rows"], 1);
}

#[test]
fn a_formula_that_was_never_calculated_is_refused_if_it_is_needed() {
    let rows =
        json!([["item", "source", "score", "spare"], [7, "human", 4, 9], ["007", "human", 2.5, 9], [8, "human", 3]]);
    let on_load = ("</sheets>", r#"</sheets><calcPr fullCalcOnLoad="1"/>"#);
    for edits in [&[("<v>4</v>", "<f>2+2</f><v></v>")][..], &[("<v>4</v>", "<f>2+2</f><v>0</v>"), on_load]] {
        let folder = Scratch::new();
        folder.write("a.xlsx", edited_xlsx(&rows, edits));
        let error = refusal(&folder, &["--evals", "a.xlsx"]);
        assert_eq!(error["message"], "a.xlsx, line 2: `score` is a formula that has never been calculated");
    }
    let empty_text = ("><v>3</v>", r#" t="str"><f>""</f><v></v>"#);
    let calculated = [("<v>4</v>", "<f>2+2</f><v>4</v>"), ("<v>9</v>", "<f>3*3</f>"), empty_text, on_load];
    assert_eq!(mean_error(edited_xlsx(&rows, &calculated), &["gold.xlsx"]), 1.75);
}
