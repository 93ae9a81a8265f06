//! Works out a scale from what is declared and from the ratings on it.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::{HashMap, HashSet};

use super::{
    range::{Range, ScoreTally},
    scale::{LabelMeaning, Level, Scale, has_other_denominator},
    stray_words::{self, StrayWord, WordUse},
};
use crate::{
    error::{Error, Result},
    ingest::{LabelId, ReviewerId, RowKind, Rows},
    limits,
    report::Kind,
    settings::{DimensionSettings, Literal, fold_label},
};

const PASS_FAIL: [&str; 2] = ["fail", "pass"];
const NO_ANSWER: [&str; 5] = ["n/a", "na", "#n/a", "nan", "null"];
const DID_NOT_RUN: [&str; 2] = ["error", "blocked"];

/// The rows of one kind that carry a value.
pub struct RowsOfKind<'a> {
    pub row_kind: &'a RowKind,
    pub rows: u64,
    pub scores: ScoreTally,
    /// Every score, if the rows are human gold.
    pub human_scores: &'a [f64],
}

pub fn numbers(literals: &Option<Vec<Literal>>) -> Vec<f64> {
    literals.iter().flatten().filter_map(|literal| literal.to_string().parse().ok()).collect()
}

fn folded(literals: &Option<Vec<Literal>>) -> Vec<String> {
    literals.iter().flatten().map(|literal| fold_label(&literal.to_string())).collect()
}

pub fn infer(name: &str, declared: &DimensionSettings, rated: &[RowsOfKind], rows: &Rows) -> Result<Scale> {
    let synonyms: HashMap<_, _> = declared
        .synonyms
        .iter()
        .flatten()
        .flat_map(|(label, others)| others.iter().map(move |other| (fold_label(&other.to_string()), label.as_str())))
        .collect();
    let spelling = |word: LabelId| {
        synonyms.get(&rows.vocabulary.labels.folded(word)).copied().unwrap_or(&rows.vocabulary.labels[word])
    };
    let meanings = meanings(declared, rated, |word| fold_label(spelling(word)));
    let counts = |rated: &&RowsOfKind| {
        !rated.row_kind.self_review && rated.row_kind.word.is_none_or(|word| meanings[&word].is_some())
    };
    let rated: Vec<_> = rated.iter().filter(counts).collect();
    let strays = strays(declared, &rated, &meanings);
    let kind = kind(declared, &rated, &meanings, &strays);

    let binary_sides = if kind == Kind::PassFail { binary_sides(&rated, rows) } else { HashSet::default() };
    let out_of = denominator(declared, &rated);
    let (mut scores, mut gold_scores) = (ScoreTally::default(), ScoreTally::default());
    let mut human_scores = Vec::<f64>::new();
    for rated in rated
        .iter()
        .filter(|rated| !has_other_denominator(rated.row_kind, out_of))
        .filter(|rated| rated.row_kind.word.is_some() || !binary_sides.contains(&side(rated.row_kind, rows)))
    {
        scores.merge(&rated.scores);
        if rated.row_kind.is_human_gold() {
            gold_scores.merge(&rated.scores);
            human_scores.extend(rated.human_scores);
        }
    }
    human_scores.sort_by(f64::total_cmp);
    human_scores.dedup();
    let range = Range::new(declared, &scores, &human_scores);

    let names: Vec<Arc<str>> = match (kind, &declared.labels) {
        (Kind::PassFail, _) => PASS_FAIL.map(Arc::from).into(),
        (Kind::Scores, _) => (0..range.levels()).map(|level| range.score(level).to_string().into()).collect(),
        (_, Some(labels)) => labels.iter().map(|label| label.to_string().into()).collect(),
        (_, None) => {
            // Leave out only prose. A word that looks like a typo stays a label, since it may be a real but rare one,
            // and dropping it would hide the reviewer's mistakes on it.
            let words = rated.iter().filter_map(|rated| rated.row_kind.word);
            let labels = words.filter(|word| strays.get(word) != Some(&StrayWord::Prose));
            let used: BTreeMap<_, _> = labels.map(|word| (&meanings[&word], word)).collect();
            used.into_values().map(|word| spelling(word).into()).collect()
        }
    };
    if kind == Kind::Labels && names.len() > limits::LABELS {
        let message =
            format!("the dimension {name} has {} distinct labels, over the limit of {}", names.len(), limits::LABELS);
        return Err(Error::limit(message, "If the label field holds free text, name the right one under [fields]."));
    }
    let levels: HashMap<_, _> =
        names.iter().zip(0..).filter(|_| kind != Kind::Scores).map(|(name, level)| (fold_label(name), level)).collect();
    let word = |meaning: &Option<String>| {
        meaning.as_ref().map_or(LabelMeaning::Missing, |label| {
            levels.get(label).map_or(LabelMeaning::Unknown, |&level| LabelMeaning::Level(level))
        })
    };
    let spellings = levels
        .iter()
        .map(|(label, level)| (label, Some(level)))
        .chain(synonyms.iter().map(|(other, label)| (other, levels.get(&fold_label(label)))));
    let gold_words = rated
        .iter()
        .filter(|rated| rated.row_kind.is_human_gold())
        .filter_map(|rated| meanings[&rated.row_kind.word?].as_ref());
    Ok(Scale {
        kind,
        range,
        range_assumed: declared.range.is_none(),
        out_of,
        pass_mark: declared.pass_mark,
        ordered: kind == Kind::Scores || (kind == Kind::Labels && declared.ordered == Some(true)),
        open_ended: kind == Kind::Labels && declared.labels.is_none(),
        gold_words: gold_words.filter_map(|label| levels.get(label).copied()).collect(),
        gold_scores,
        has_scores: scores.count() > 0,
        strays,
        words: meanings.iter().map(|(id, meaning)| (*id, word(meaning))).collect(),
        numeric_labels: spellings
            .filter_map(|(text, level): (_, Option<&Level>)| Some((text.parse().ok()?, *level?)))
            .collect(),
        missing_scores: numbers(&declared.missing),
        binary_sides,
        unnamed_reviewer: rows.unnamed.reviewer,
        values: (0..names.len())
            .map(|level| if kind == Kind::Scores { range.score(level) } else { level as f64 })
            .collect(),
        names,
    })
}

/// What the scores are out of, if any is written as a fraction.
///
/// It is the top of a declared range, or the denominator that people use most. If they use none, it is the reviewers'
/// smallest that holds people's scores. Without people it is the one that the reviewers use most.
fn denominator(declared: &DimensionSettings, rated: &[&RowsOfKind]) -> Option<f64> {
    let mut uses = BTreeMap::<u16, (u64, u64)>::new();
    let mut bare_gold = ScoreTally::default();
    for rated in rated {
        match (rated.row_kind.out_of, rated.row_kind.is_human_gold()) {
            (Some(out_of), true) => uses.entry(out_of).or_default().0 += rated.rows,
            (Some(out_of), false) => uses.entry(out_of).or_default().1 += rated.rows,
            (None, true) => bare_gold.merge(&rated.scores),
            (None, false) => {}
        }
    }
    let (&commonest, &(by_people, _)) = uses.iter().max_by_key(|(_, rows)| **rows)?;
    match (declared.range, bare_gold.highest()) {
        (Some([_, high]), _) => Some(high),
        (None, Some(highest)) if by_people == 0 && !bare_gold.only_zero_or_one() => {
            let fitting = uses.keys().map(|&out_of| f64::from(out_of)).find(|&out_of| out_of >= highest);
            Some(fitting.unwrap_or(highest))
        }
        _ => Some(commonest.into()),
    }
}

/// The label that each word stands for, or `None` for "no answer".
fn meanings(
    declared: &DimensionSettings,
    rated: &[RowsOfKind],
    label_of: impl Fn(LabelId) -> String,
) -> HashMap<LabelId, Option<String>> {
    let (labels, missing) = (folded(&declared.labels), folded(&declared.missing));
    let used_by_humans: HashSet<_> =
        rated.iter().filter(|rated| rated.row_kind.is_human_gold()).filter_map(|rated| rated.row_kind.word).collect();
    let meaning = |word| {
        let label = label_of(word);
        let says_nothing =
            NO_ANSWER.contains(&&*label) || (DID_NOT_RUN.contains(&&*label) && !used_by_humans.contains(&word));
        Some(label).filter(|label| !missing.contains(label) && (!says_nothing || labels.contains(label)))
    };
    let words: HashSet<_> = rated.iter().filter_map(|rated| rated.row_kind.word).collect();
    words.into_iter().map(|word| (word, meaning(word))).collect()
}

/// The words that do not look like labels. Where labels are declared, only the other words can be prose.
fn strays(
    declared: &DimensionSettings,
    rated: &[&RowsOfKind],
    meanings: &HashMap<LabelId, Option<String>>,
) -> HashMap<LabelId, StrayWord> {
    let labels = folded(&declared.labels);
    let undeclared =
        |word: &LabelId| meanings[word].as_ref().filter(|label| !labels.contains(label)).map(String::as_str);
    let mut uses = HashMap::<_, WordUse>::default();
    for rated in rated {
        let Some(label) = rated.row_kind.word.as_ref().and_then(undeclared) else { continue };
        let used = uses.entry(label).or_default();
        *(if rated.row_kind.is_review() { &mut used.reviews } else { &mut used.gold }) += rated.rows;
    }
    let gold_rows = rated.iter().filter(|rated| rated.row_kind.is_human_gold()).map(|rated| rated.rows).sum();
    let mut found = stray_words::find(&uses, gold_rows);
    found.retain(|_, stray| *stray == StrayWord::Prose || (labels.is_empty() && declared.range.is_none()));
    meanings.keys().filter_map(|word| Some((*word, *found.get(undeclared(word)?)?))).collect()
}

/// The kind comes from the human gold, or with none from the evals. Stray words have no say.
fn kind(
    declared: &DimensionSettings,
    rated: &[&RowsOfKind],
    meanings: &HashMap<LabelId, Option<String>>,
    strays: &HashMap<LabelId, StrayWord>,
) -> Kind {
    let word_of = |rated: &RowsOfKind| rated.row_kind.word.filter(|word| !strays.contains_key(word));
    let is_pass_or_fail = |label: &String| PASS_FAIL.contains(&label.as_str());
    if declared.labels.is_some() {
        return if folded(&declared.labels).iter().all(is_pass_or_fail) { Kind::PassFail } else { Kind::Labels };
    }
    let has_gold = rated
        .iter()
        .any(|rated| rated.row_kind.is_human_gold() && (word_of(rated).is_some() || rated.scores.count() > 0));
    let (mut words, mut other_words, mut scores) = (0, false, ScoreTally::default());
    for rated in rated.iter().filter(|rated| rated.row_kind.is_human_gold() == has_gold) {
        // A declared range says that the score beside a word is the rating.
        match word_of(rated).filter(|_| declared.range.is_none() || !rated.row_kind.has_score) {
            Some(word) => {
                words += rated.rows;
                other_words |= !meanings[&word].as_ref().is_some_and(is_pass_or_fail);
            }
            None => scores.merge(&rated.scores),
        }
    }
    let numbers_are_verdicts =
        if declared.range.is_none() { scores.only_zero_or_one() } else { words > 0 && scores.count() == 0 };
    if declared.pass_mark.is_some() || (!other_words && numbers_are_verdicts) {
        Kind::PassFail
    } else if words > scores.count() {
        Kind::Labels
    } else {
        Kind::Scores
    }
}

/// The reviewer of a review, or `None` for the gold.
fn side(row_kind: &RowKind, rows: &Rows) -> Option<ReviewerId> {
    row_kind.is_review().then(|| row_kind.reviewer.unwrap_or(rows.unnamed.reviewer))
}

/// The reviewers, and `None` for the gold, whose scores are all 0 or 1.
fn binary_sides(rated: &[&RowsOfKind], rows: &Rows) -> HashSet<Option<ReviewerId>> {
    let mut sides = HashMap::<_, ScoreTally>::default();
    let is_bare_number = |kind: &RowKind| kind.word.is_none() && kind.out_of.is_none_or(|out_of| out_of == 1);
    for rated in rated.iter().filter(|rated| is_bare_number(rated.row_kind)) {
        sides.entry(side(rated.row_kind, rows)).or_default().merge(&rated.scores);
    }
    sides.into_iter().filter(|(_, scores)| scores.only_zero_or_one()).map(|(side, _)| side).collect()
}
