//! Rows and columns that could not be read, or could be read in two ways.

use std::collections::{BTreeMap, BTreeSet};

use itertools::chain;

use crate::{
    analysis::Problem,
    evidence::Evidence,
    ingest::{InputRead, ReadProblem},
    ratings::{Ambiguity, Ratings},
    report::{Code, Role, Severity, Trust, Verdict},
    settings::{Field, Sampling},
    words::{count, list, number, of, sentences, shell_word},
};

pub fn check(evidence: &Evidence, trust: &[Trust]) -> Vec<Problem> {
    let checks = [passed_over, ratings_replaced, unreadable_field].map(|check| check(evidence));
    let malformed = [Code::MalformedInput, Code::MalformedRows].map(|code| malformed(evidence, code));
    chain!(checks, malformed, column_unread(evidence, trust), missing_id_parts(evidence), ambiguous(evidence)).collect()
}

/// The files that have too many malformed rows, or else those that have only a few.
///
/// The limit of 1% holds for each file and for each role's total, since a log may have one file for each review.
fn malformed(ratings: &Ratings, code: Code) -> Problem {
    let many = code == Code::MalformedInput;
    let counts = |input: &InputRead| {
        let malformed = input.notes.get(ReadProblem::Malformed).map_or(0, |note| note.count);
        (malformed, input.rows.len() as u64 + malformed)
    };
    let is_over_limit = |(malformed, rows): (u64, u64)| malformed > 1 && malformed * 100 > rows;
    let (mut totals, mut cases) = (String::new(), Vec::new());
    for (role, name) in [(Role::Evals, "eval row"), (Role::Gold, "gold row"), (Role::Items, "item row")] {
        let inputs = ratings.rows.inputs.iter().filter(|input| input.role.unwrap_or(Role::Evals) == role);
        let total = inputs.clone().map(counts).fold((0, 0), |sum, next| (sum.0 + next.0, sum.1 + next.1));
        let over_in_total_only = is_over_limit(total) && !inputs.clone().map(counts).any(is_over_limit);
        if many && over_in_total_only {
            totals += &format!("{} cannot be read. ", of(total.0, total.1, name));
        }
        for input in inputs.filter(|input| many == (over_in_total_only || is_over_limit(counts(input)))) {
            let Some(note) = input.notes.get(ReadProblem::Malformed) else { continue };
            let share = of(note.count, counts(input).1, "row");
            cases.push(format!("{share} in {}, first on line {}, where {}", input.name, note.line, note.example));
        }
    }
    Problem { detail: totals, ..Problem::listed(code, cases, ratings.rows.inputs.len()) }
}

fn passed_over(ratings: &Ratings) -> Problem {
    let mut kinds = BTreeMap::new();
    for input in &ratings.rows.inputs {
        for (kind, &(cases, line)) in &input.notes.passed_over {
            kinds.entry(kind).or_insert((0, &input.name, line)).0 += cases;
        }
    }
    let kinds =
        kinds.iter().map(|(kind, (n, file, line))| format!("{kind} ({}, first in {file} on line {line})", number(*n)));
    let files = ratings.rows.inputs.iter().flat_map(|input| input.notes.files_passed_over.iter().cloned());
    Problem::listed(Code::PassedOver, kinds.chain(files), ratings.rows.inputs.len())
}

/// Columns of a wide table that look like a rater's, and are not read.
fn column_unread(ratings: &Ratings, trust: &[Trust]) -> Option<Problem> {
    let (columns, first) = (&ratings.rows.unread_columns, ratings.rows.unread_columns.first()?);
    let (input, names) = (&first.input, list(columns.iter().map(|column| format!("`{}`", column.name))));
    let earlier = Vec::from_iter(columns.iter().filter(|it| it.is_earlier_version).map(|it| format!("`{}`", it.name)));
    if !earlier.is_empty() && trust.iter().any(|it| it.gated && it.verdict == Verdict::Pass) {
        let message =
            format!("In {input}, a reviewer passes while its earlier versions are not read: {}.", list(earlier));
        let fix = "They show whether it was tuned to these labels. Leave out --judge-column and `judge_columns`, or name them there too. Only the newest version gets a verdict.";
        return Some(Problem {
            severity: Severity::Blocker,
            ..Problem::described(Code::ColumnUnread, message).fixed_by(fix)
        });
    }
    if !first.is_by_people {
        let message = format!("In {input}, what looks like a reviewer is not read: {names}.");
        return Some(Problem::described(Code::ColumnUnread, message));
    }
    let flags = Vec::from_iter(columns.iter().map(|column| format!("--human-column {}", shell_word(&column.name))));
    let message = format!("In {input}, no column is named as people's. The likely one is {names}.");
    let fix = format!("If people filled it in, add {} to the command, or list it in `human_columns`.", flags.join(" "));
    Some(Problem { severity: Severity::Blocker, fix, ..Problem::described(Code::ColumnUnread, message) })
}

/// Each field that had the `problem`, with how many rows had it and where the first was.
fn by_field(
    ratings: &Ratings,
    problem: fn(Field) -> ReadProblem,
) -> impl Iterator<Item = (Field, u64, String)> + Clone {
    Field::ALL.iter().filter_map(move |&field| {
        let notes =
            ratings.rows.inputs.iter().filter_map(|input| Some((&input.name, input.notes.get(problem(field))?)));
        let (file, first) = notes.clone().next()?;
        let first = format!("{file}, line {}: {}", first.line, first.example);
        Some((field, notes.map(|(_, note)| note.count).sum(), first))
    })
}

fn ambiguous(ratings: &Ratings) -> impl Iterator<Item = Problem> {
    let (rows, share) = (&ratings.rows, |cases| of(cases, ratings.rows.columns.len() as u64, "row"));
    let within_rows = by_field(ratings, ReadProblem::Ambiguous).map(move |(field, cases, first)| {
        let message =
            format!("In {}, two keys give different values for the {} ({first}).", share(cases), field.name());
        (message, format!("Name the right key as `{}` under [fields].", field.name()))
    });
    let between_rows = ratings.ambiguities.found(rows).into_iter().map(move |(ambiguity, (cases, item))| {
        let (cause, fix) = explain(ratings, ambiguity);
        let item = rows.items.name(item);
        (format!("{} would replace a row that {cause}, first on item {item}.", share(cases)), fix.into())
    });
    within_rows.chain(between_rows).map(|(what, fix)| Problem::described(Code::AmbiguousField, what).fixed_by(fix))
}

/// The words that follow "a row that", and the fix.
fn explain(ratings: &Ratings, ambiguity: Ambiguity) -> (String, &'static str) {
    match ambiguity {
        Ambiguity::Item => {
            let keys = [Role::Evals, Role::Gold].into_iter().flat_map(|role| ratings.rows.keys_seen(role, Field::Item));
            let fix = "Name the key that identifies the item as `item` under [fields].";
            (format!("differs in another id ({})", list(BTreeSet::from_iter(keys))), fix)
        }
        Ambiguity::Reviewer => (
            "has no reviewer and another `model`".into(),
            "If each model is a reviewer, set `reviewer = \"model\"` under [fields]. If not, give the rows a reviewer.",
        ),
        Ambiguity::File => (
            "is in another file, with no reviewer, time or round to tell the two apart".into(),
            "If each file is a reviewer's, name it in the rows or in the path, as in --evals 'runs/{reviewer}.jsonl'. If one is a later run, give the rows a timestamp.",
        ),
        Ambiguity::Sequence => (
            "may be newer, since a round or timestamp cannot be read".into(),
            "Write dates as 2026-03-14, or set `date_order`. Write rounds as whole numbers.",
        ),
        Ambiguity::Alias => (
            "differs from it, under another name that `aliases` gives the same dimension".into(),
            "If the names stand for two reviewers, take one out of `aliases`, or list their columns as `judge_columns`. If one corrects the other, give both the same name.",
        ),
        Ambiguity::Unordered(inputs) => {
            let [one, other] = inputs.map(|input| &ratings.rows.inputs[input].name);
            (
                format!("differs from it in another file ({one} and {other}), with no time to say which is later"),
                "Put the correction below the row that it corrects, in the same file, or give both a timestamp. If they are by different raters, name each.",
            )
        }
    }
}

fn ratings_replaced(ratings: &Ratings) -> Problem {
    let sides = [
        (ratings.ambiguities.replaced_reviews, Role::Evals, "review"),
        (ratings.ambiguities.replaced_labels, Role::Gold, "human label"),
    ];
    let cases = sides.into_iter().filter(|(replaced, ..)| replaced.changed > 0).map(|(replaced, role, noun)| {
        let all = ratings.account.total(role, |input| input.counted);
        format!("{} ({} by a different rating)", of(replaced.ratings, all, noun), number(replaced.changed))
    });
    Problem::listed(Code::RatingsReplaced, cases, sides.len())
}

/// Both sides repeat ids that other keys tell apart.
fn missing_id_parts(ratings: &Ratings) -> Option<Problem> {
    let missing = ratings.rows.missing_id_parts.as_ref()?;
    let message = format!(
        "Both sides repeat {}, such as {:?}, and the repeats differ in {}, which is not read as part of the id.",
        count(missing.items, "id"),
        missing.first_item,
        list(missing.keys[0].iter().map(|key| format!("`{key}`")))
    );
    let ids = [Role::Evals, Role::Gold].map(|role| ratings.rows.id_keys(role));
    let settings = match [0, 1].map(|side| [&ids[side][..], &missing.keys[side]].concat()) {
        [evals, gold] if evals == gold => format!("`item = {evals:?}` under [fields]"),
        [evals, gold] => format!("`item = {evals:?}` under [fields.evals] and `item = {gold:?}` under [fields.gold]"),
    };
    let whole = (ids[0].len() == 1).then(|| format!(" If they are one item, say so with `item = {:?}`.", ids[0]));
    let fix = format!("If they are different items, set {settings}.{}", whole.unwrap_or_default());
    Some(Problem::described(Code::AmbiguousField, message).fixed_by(fix))
}

fn unreadable_field(ratings: &Ratings) -> Problem {
    let (rows, fields) = (ratings.rows.columns.len() as u64, by_field(ratings, ReadProblem::Unreadable));
    let cases =
        fields.clone().map(|(field, n, first)| format!("`{}` in {} ({first})", field.name(), of(n, rows, "row")));
    let forms = fields.map(|(field, ..)| match field {
        Field::Timestamp => {
            "Write timestamps as 2026-03-14T15:04:00Z, or set `date_order` if they read like 03/04/2026.".into()
        }
        Field::Sampling => format!(
            "A label whose `sampling` is unknown is set aside like a targeted one. Write {}.",
            Sampling::DECLARABLE
        ),
        Field::Round => "A round is a whole number.".into(),
        Field::Order => "An order is `ab` or `ba`.".into(),
        Field::Confidence => "A confidence is from 0 to 1.".into(),
        Field::Scores => "`scores` is an object with a rating for each dimension.".into(),
        other => format!("`{}` is a number, 0 or more.", other.name()),
    });
    Problem::listed(Code::UnreadableField, cases, Field::ALL.len()).fixed_by(sentences(forms))
}
