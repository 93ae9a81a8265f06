mod feeds;
mod fixture;
mod pages;
#[cfg(feature = "columnar")]
mod tables;
mod terminal;

use super::{Rendered, folder};
use crate::report::Report;

/// Markup, a formula, an escape sequence, a change of direction and a character that XML forbids.
const HOSTILE: &str = "=1+1<script>x()</script>\"'&|[a](//b)\\\n# \u{1b}[2J\u{202e}\u{0}";

struct Folder(Vec<Rendered>);

impl Folder {
    fn of(report: &Report) -> Self {
        Self(folder(report).unwrap())
    }

    /// The pages and plots alone, which is quicker for a huge report.
    fn pages(report: &Report) -> Self {
        Self(super::for_people(&super::Page::of(report)).unwrap())
    }

    fn bytes(&self, path: &str) -> &[u8] {
        &self.0.iter().find(|file| file.path == path).unwrap_or_else(|| panic!("no {path}")).bytes
    }

    fn text(&self, path: &str) -> &str {
        str::from_utf8(self.bytes(path)).unwrap()
    }

    fn paths(&self, suffix: &str) -> Vec<&str> {
        self.0.iter().map(|file| file.path.as_str()).filter(|path| path.ends_with(suffix)).collect()
    }
}

fn is_inert(text: &str) -> bool {
    !text.contains(['\u{1b}', '\u{202e}', '\u{0}'])
}

#[test]
fn the_json_comes_last_and_reads_back() {
    let files = Folder::of(&fixture::report("judge", 3));
    assert_eq!(files.paths("").last(), Some(&"report.json"));
    let read: Report = serde_json::from_slice(files.bytes("report.json")).unwrap();
    assert_eq!(read.trust[1].cell.reviewer, "judge1");
}

#[test]
fn the_bytes_do_not_depend_on_the_thread_count() {
    let report = fixture::report("judge", 101);
    let [one, many] = [1, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| Folder::of(&report))
    });
    assert_eq!(one.paths(""), many.paths(""));
    for path in one.paths("") {
        assert!(one.bytes(path) == many.bytes(path), "{path}");
    }
}

#[test]
fn a_build_says_whether_it_left_the_tables_out() {
    let report = fixture::report("judge", 3);
    let files = Folder::of(&report);
    let left_out = !cfg!(feature = "columnar");
    assert_eq!(files.paths(".csv").is_empty(), left_out);
    for text in [files.text("report.md"), files.text("report.html")] {
        assert_eq!(text.contains("lacks the columnar feature"), left_out);
    }
    assert_eq!(files.text("report.md").contains("All are in tables/loops.csv"), !left_out);
}
