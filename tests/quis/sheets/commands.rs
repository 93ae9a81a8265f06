//! Each command that a message gives is typed into a shell as it stands, and each setting that a fix names exists.

use quis::{Settings, report::Code};
use regex::Regex;

use super::*;

/// The commands in `said`: those in backticks, and those that end a line.
fn commands_in(said: &str) -> Vec<String> {
    let command = Regex::new(r"(?m)`(quis [^`]+)`|(?:: |  )(quis [a-z]+(?: .*)?)$").unwrap();
    let each = command.captures_iter(said).filter_map(|found| found.get(1).or(found.get(2)));
    each.map(|command| Vec::from_iter(command.as_str().split_whitespace()).join(" ")).collect()
}

fn shell(scratch: &Scratch, command: &str) -> Outcome {
    let binaries = std::path::Path::new(env!("CARGO_BIN_EXE_quis")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", command]).env("PATH", path).current_dir(scratch.path("")).output().unwrap().into()
}

/// `label` needs a terminal, so `queue` shows that the same arguments find the items.
#[track_caller]
fn assert_works(scratch: &Scratch, command: &str) {
    let mut outcome = shell(scratch, command);
    if command.starts_with("quis label") {
        assert!(outcome.stderr.contains("needs a terminal"), "{command}\n{}", outcome.stderr);
        outcome = shell(scratch, &command.replacen("label", "queue", 1).replace(" --to labels.jsonl", ""));
    }
    assert_ne!(outcome.code, 2, "{command}\n{}", outcome.stderr);
}

#[test]
fn the_commands_that_a_sheet_gets_work_as_typed_with_no_settings_file() {
    let (weak, truth) = (noisy(&noisy(&noisy(&verdicts().0, 2), 3), 4), verdicts().1);
    let (ids, answers, good) = (ids(), text("answer"), verdicts().0);
    let few = |labels: usize| each(|row| if row < labels { truth[row].clone() } else { String::new() });
    let marks = equal(&good, &truth, ["disagree", "agree"]);
    let mut typed = std::collections::BTreeSet::new();
    for labels in [&few(0), &few(25), &truth, &marks] {
        let scratch = Scratch::new();
        let old = [("my judge v1", &weak)];
        let columns = [("Case #", &ids), ("answer", &answers), ("Ana's label", labels), ("my judge v2", &good)];
        scratch.write("my sheet.csv", csv(&[&columns[..], &old[..usize::from(labels != &marks)]].concat()));
        let mut commands = std::collections::BTreeSet::new();
        for question in ["run", "run --rule exact", "compare", "estimate", "route", "agree", "queue --csv w.csv"] {
            let said = shell(&scratch, &format!("quis {question} 'my sheet.csv' --human-column \"Ana's label\""));
            assert_ne!(said.code, 2, "{question}: {}", said.stderr);
            commands.extend(commands_in(&said.stderr));
        }
        commands.iter().for_each(|command| assert_works(&scratch, command));
        typed.extend(commands.iter().map(|command| command.split(' ').nth(1).unwrap().to_owned()));
    }
    assert!(typed.contains("label") && typed.contains("draw"), "{typed:?}");
}

#[test]
fn the_commands_in_the_fixes_work_beside_a_settings_file() {
    let evals = crate::queue::with_content(judged("r", &truth(200)));
    let project = Scratch::project(&evals, &human(&truth(100)), "state = 'state'");
    project.quis(&["run"]);
    let commands = std::collections::BTreeSet::from_iter(Code::ALL.iter().flat_map(|code| commands_in(code.fix())));
    assert!(commands.len() > 5);
    commands.iter().for_each(|command| assert_works(&project, &command.replace("FILE", "evals.jsonl")));
}

#[test]
fn the_settings_in_the_fixes_exist_where_they_are_said_to() {
    let setting = Regex::new(r"`(\w+)(?: = [^`]+)?` (?:under|in) \[([\w.]+)\]|`(trust|provenance)\.(\w+)`").unwrap();
    let mut named = 0;
    for found in Code::ALL.iter().flat_map(|code| setting.captures_iter(code.fix())) {
        let [key, table] = [[1, 4], [2, 3]].map(|[one, other]| found.get(one).or(found.get(other)).unwrap().as_str());
        let table = if table == "dimensions" { "dimensions.any" } else { table };
        // No setting takes a date, so the error says whether the key or only its value is wrong.
        let refusal = Settings::from_toml(&format!("[{table}]\n{key} = 2026-01-01")).err().map(|error| error.message);
        assert!(!refusal.as_ref().is_some_and(|message| message.contains(&format!("`{key}`"))), "{refusal:?}");
        named += 1;
    }
    assert!(named > 10);
    assert!(Settings::from_toml("[trust]\nhold = 2026-01-01").unwrap_err().message.contains("`hold`"));
}
