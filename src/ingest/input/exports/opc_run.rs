//! OPC's run folders, in which a file's path names its item, round and reviewer.
//!
//! ```text
//! SESSION/nodes/NODE/run_N/eval-ROLE.md                                  one role's review
//! SESSION/nodes/NODE/run_N/ext-design-intelligence/rubric-verdict.json   the round's score
//! ```

use std::path::{Path, PathBuf};

use serde_json::{Value, json};
use walkdir::WalkDir;

use super::{FileExport, opc_review::RoleReview, value::text_at};

const REVIEW: FileExport = FileExport { name: "opc", rows: review_rows };
const RUBRIC: FileExport = FileExport { name: "opc", rows: rubric_rows };

/// What marks a finding's line, and the severity that it stands for.
const MARKERS: [(&str, &str); 6] = [
    ("🔴", "critical"),
    ("🟡", "warning"),
    ("🔵", "suggestion"),
    ("[CRITICAL]", "critical"),
    ("[WARNING]", "warning"),
    ("[SUGGESTION]", "suggestion"),
];

/// What a role writes after a marker when it has no finding of that severity.
const NO_FINDING: [&str; 6] = ["", "none", "n/a", "na", "n.a", "nothing"];

/// What the path of a file in a run folder says.
struct RunFile {
    item: String,
    round: u64,
    /// The role, or the extension that wrote the rubric's score.
    reviewer: String,
    is_rubric: bool,
}

impl RunFile {
    fn at(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let is_rubric = name == "rubric-verdict.json";
        let role = if is_rubric { None } else { Some(role_of(name)?) };
        let folder = resolved(path.parent()?)?;
        let mut folders = folder.iter().rev().map(|name| name.to_string_lossy());
        let reviewer = match role {
            Some(role) => role.to_owned(),
            None => folders.next()?.strip_prefix("ext-")?.to_owned(),
        };
        let round = folders.next()?.strip_prefix("run_")?.parse().ok()?;
        let node = folders.next()?;
        folders.next().filter(|name| name == "nodes")?;
        // A session that is kept in its project is called `.harness`, so the project's name tells it from others.
        let session = folders.find(|name| name != ".harness")?;
        Some(Self { item: format!("{session}/{node}"), round, reviewer, is_rubric })
    }

    /// The file's row: what its path says, and then `fields`.
    fn row(self, mut fields: Value) -> Vec<Value> {
        fields["item"] = self.item.into();
        fields["round"] = self.round.into();
        fields["reviewer"] = self.reviewer.into();
        fields["source"] = "opc".into();
        vec![fields]
    }
}

/// The role whose review has this file name. `eval-extensions.md` is written by the harness and is no review.
fn role_of(file_name: &str) -> Option<&str> {
    match file_name {
        "eval.md" => Some("evaluator"),
        "eval-extensions.md" => None,
        _ => file_name.strip_prefix("eval-")?.strip_suffix(".md"),
    }
}

/// The folder's whole path, so that it gives the same names from wherever quis is run.
fn resolved(folder: &Path) -> Option<PathBuf> {
    let folder = Path::new(".").join(folder);
    folder.canonicalize().or_else(|_| std::path::absolute(&folder)).ok()
}

/// The reader for the file, if its path is that of a review or a rubric's score.
pub fn by_path(path: &Path) -> Option<&'static FileExport> {
    RunFile::at(path).map(|file| if file.is_rubric { &RUBRIC } else { &REVIEW })
}

/// The reviews and scores under a session's folder, or under one of its nodes or runs. The result is `None` for any
/// other folder. The other files of a session are OPC's own state, and hold no ratings.
pub fn files_of_run(folder: &Path) -> Option<Vec<PathBuf>> {
    let nodes = folder.join("nodes");
    let is_within_nodes = || resolved(folder).is_some_and(|path| path.iter().rev().take(3).any(|name| name == "nodes"));
    let top = if nodes.is_dir() { &nodes } else { is_within_nodes().then_some(folder)? };
    let mut files = Vec::new();
    for entry in WalkDir::new(top).follow_links(true).max_depth(4).sort_by_file_name() {
        match entry {
            Ok(entry) if by_path(entry.path()).is_some() => files.push(entry.into_path()),
            Ok(_) => {}
            // What cannot be listed is passed on as a file, so that reading it gives the error.
            Err(cause) => files.extend(cause.path().map(Path::to_owned)),
        }
    }
    files.iter().any(|file| by_path(file).is_some()).then_some(files)
}

/// Whether the folder is a session that is kept in its project. It is searched although its name hides it.
pub fn is_hidden_session(folder: &Path) -> bool {
    folder.ends_with(".harness") && files_of_run(folder).is_some()
}

fn rubric_rows(path: &Path, text: &str) -> Option<Vec<Value>> {
    let rubric = serde_json::from_str(text).ok().filter(Value::is_object)?;
    Some(RunFile::at(path)?.row(json!({
        "dimension": "rubric",
        "rubric_version": text_at(&rubric, &["version"]),
        "score": rubric["final"],
        "rubric_verdict": rubric["verdict"],
    })))
}

fn review_rows(path: &Path, text: &str) -> Option<Vec<Value>> {
    let mut review = RoleReview { verdict: "", findings: Vec::new() };
    let mut is_under_heading = false;
    for line in text.split(['\n', '\r']).map(str::trim).filter(|line| !line.is_empty()) {
        // As in OPC, the last verdict stands. It may be the line under a heading.
        let is_heading = line.trim_matches(['#', '*', ':', ' ']).eq_ignore_ascii_case("verdict");
        let is_verdict = std::mem::replace(&mut is_under_heading, is_heading) && !line.starts_with('#');
        match verdict_in(line).or(is_verdict.then_some(line)) {
            Some(verdict) => review.verdict = verdict,
            None => review.findings.extend(finding_in(line)),
        }
    }
    Some(RunFile::at(path)?.row(review.fields()))
}

fn verdict_in(line: &str) -> Option<&str> {
    const KEY: &str = "VERDICT:";
    let start = line.to_ascii_uppercase().find(KEY)? + KEY.len();
    Some(line[start..].trim_matches([' ', '\t', '*'])).filter(|verdict| !verdict.is_empty())
}

/// The severity and the text of the finding on the line. As in OPC, a marker counts anywhere but in a heading, in a
/// table, or in the fix or the reasoning of a finding.
fn finding_in(line: &str) -> Option<(&'static str, String)> {
    let upper = line.to_ascii_uppercase();
    let start = upper.trim_start_matches(['*', '-', ' ']);
    if ["#", "|", "→", "FIX:", "FIX**:", "REASONING:", "REASONING**:"].iter().any(|other| start.starts_with(other)) {
        return None;
    }
    let markers = MARKERS.iter().filter_map(|&(marker, severity)| Some((upper.find(marker)?, marker, severity)));
    let (at, marker, severity) = markers.min()?;
    // A line such as `No 🔴 issues` counts the findings, and is not one.
    let word_before = upper[..at].rsplit(|c: char| !c.is_alphanumeric()).find(|word| !word.is_empty());
    if matches!(word_before, Some("NO" | "ZERO" | "0" | "WITHOUT")) {
        return None;
    }
    // After a marker that ends its line, as in `Severity: 🔴`, the whole line is the finding.
    let rest =
        if at > 0 && upper.ends_with(marker) && word_before.is_some() { line } else { &line[at + marker.len()..] };
    let text = rest.trim_matches(|c: char| c.is_whitespace() || "*_`[]().-—\u{fe0f}".contains(c));
    // A line such as `🔴 Must fix:` heads a section. A finding has a dash before its issue, or a line number.
    let has_line_number = text.split(':').skip(1).any(|after| after.starts_with(|c: char| c.is_ascii_digit()));
    let is_heading = text.ends_with(':') && !text.contains('—') && !has_line_number;
    let is_filler = NO_FINDING.iter().any(|word| text.eq_ignore_ascii_case(word));
    (!is_heading && !is_filler).then(|| (severity, text.to_owned()))
}
