//! What the row parser relies on. What users see is tested through the command line.

use std::{fs, io::Write};

use super::*;

fn lines_of(name: &str, bytes: &[u8]) -> Vec<String> {
    let mut lines = Lines::open(&Source::memory(name, bytes), &Settings::default(), false).unwrap();
    io::read_to_string(&mut lines).unwrap().lines().map(String::from).collect()
}

#[test]
fn a_table_row_stays_on_its_line_whatever_ends_the_lines() {
    for end in ["\n", "\r\n", "\r"] {
        let table = ["Title", "", "item,note", "a,\"two", "lines\"", "", "b,", "c,1,2", "d"].join(end);
        let lines = lines_of("a.csv", table.as_bytes());
        assert!(lines[3].starts_with(r#"{"item":"a","note":"two"#), "{lines:?}");
        assert_eq!(lines[4..], ["", "", r#"{"item":"b"}"#, "null", "null"]);
    }
}

#[test]
fn a_mark_in_a_length_groups_thousands_unless_it_may_be_the_decimal_point() {
    let lengths = lines_of("a.csv", "item;length\na;1.200\na;1\u{a0}200\na;1,200\n".as_bytes());
    assert_eq!(lengths[1..], [r#"{"item":"a","length":"1200"}"#; 3]);
    assert_eq!(lines_of("a.csv", b"item,length\na,120.000\n")[1], r#"{"item":"a","length":120.000}"#);
}

#[test]
fn a_record_of_an_array_stays_on_its_line_and_keeps_its_digits() {
    let array = b"[\n {\"item\": 1180591620717411303425,\n  \"score\": NaN},\n {\"item\": \"NaN \\\" ]\"}\n]";
    assert_eq!(
        lines_of("a", array),
        ["", r#"{"item":1180591620717411303425,"score":null}"#, "", r#"{"item":"NaN \" ]"}"#]
    );
}

#[test]
fn a_row_with_a_list_in_it_is_not_taken_for_a_list_of_rows() {
    let row = r#"{"item":"a","results":[{"id":1}]}"#;
    assert_eq!(lines_of("a", row.as_bytes()), [row]);
    assert_eq!(lines_of("a", b"{\n\"item\": \"a\",\n\"results\": [{\"id\": 1}]}"), [row]);
    assert_eq!(lines_of("a", br#"{"results":[{"id":1}]}"#), [r#"{"id":1}"#]);
}

#[test]
fn only_a_file_read_as_it_is_is_verbatim_and_the_digest_is_of_the_raw_bytes() {
    let folder = tempfile::tempdir().unwrap();
    let row = b"{\"item\":1}\n";
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(row).unwrap();
    let files = [
        ("plain.jsonl", row.to_vec(), true),
        ("marked.jsonl", [b"\xef\xbb\xbf", &row[..]].concat(), false),
        ("packed.jsonl.gz", gzip.finish().unwrap(), false),
        ("table.csv", b"item,label\n1,pass\n".to_vec(), false),
    ];
    for (name, bytes, verbatim) in files {
        let path = folder.path().join(name);
        fs::write(&path, &bytes).unwrap();
        let lines = Lines::open(&find(&[path]).unwrap()[0], &Settings::default(), false).unwrap();
        assert_eq!(lines.verbatim.is_some(), verbatim, "{name}");
        assert_eq!(lines.finish().unwrap(), format!("xxh3:{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes)), "{name}");
    }
}
