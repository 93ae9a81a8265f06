//! The columns of each table. docs/report.md describes them.

use super::{
    columns::{Columns, Frames},
    decisions,
};
use crate::{
    render::words::{self, code},
    report::{CellName, Disagreement, Exclusion, Report},
};

pub type List = fn(&Report) -> Frames<'_>;

/// The two tables that can be long, `loops` and `disagreements`, are far apart, so that they start on different threads.
pub const ALL: [(&str, List); 20] = [
    ("loops", loops),
    ("trust", trust),
    ("challenges", challenges),
    ("confusion", confusion),
    ("pass_marks", pass_marks),
    ("agreement", agreement),
    ("pairs", pairs),
    ("per_label", decisions::per_label),
    ("compare", decisions::compare),
    ("ranking", decisions::ranking),
    ("disagreements", disagreements),
    ("estimates", decisions::estimates),
    ("route", decisions::route),
    ("agree", decisions::agree),
    ("human_pairs", decisions::human_pairs),
    ("drift", drift),
    ("audits", audits),
    ("history", history),
    ("findings", findings),
    ("inputs", inputs),
];

fn trust(report: &Report) -> Frames<'_> {
    Columns::of(&report.trust)
        .cell(|it| &it.cell)
        .flag("current", |it| it.current)
        .flag("gated", |it| it.gated)
        .text("verdict", |it| code(it.verdict))
        .optional_text("reasons", |it| it.reasons.iter().map(code).reduce(|all, reason| all + " " + &reason))
        .text("kind", |it| code(it.kind))
        .count("n", |it| it.n)
        .number("effective_n", |it| it.effective_n)
        .count("items", |it| it.items)
        .number("answered", |it| it.answered)
        .number("coverage", |it| it.coverage)
        .flag("held_out", |it| it.tuning.is_some())
        .count("tuning_n", |it| it.tuning.as_ref().map(|tuning| tuning.n))
        .estimate("tuning_kappa", |it| it.tuning.as_ref().map(|tuning| &tuning.kappa))
        .count("labels_needed", |it| it.labels_needed)
        .estimate("kappa", |it| &it.kappa)
        .number("kappa_level", |it| it.kappa.interval().map(|kappa| kappa.level))
        .text("weights", |it| it.weights.name())
        .number("kappa_unweighted", |it| it.kappas.unweighted)
        .number("kappa_linear", |it| it.kappas.linear)
        .number("kappa_quadratic", |it| it.kappas.quadratic)
        .number("ac1", |it| it.ac1)
        .estimate("accuracy", |it| &it.accuracy)
        .estimate("tpr", |it| &it.tpr)
        .estimate("tnr", |it| &it.tnr)
        .number("bias", |it| it.scores.bias)
        .number("mae", |it| it.scores.mae)
        .number("rmse", |it| it.scores.rmse)
        .number("pearson", |it| it.scores.pearson)
        .number("spearman", |it| it.scores.spearman)
        .number("kendall", |it| it.scores.kendall)
        .estimate("corrected", |it| &it.corrected)
        .optional_text("changed_on", |it| it.changed_on.as_ref())
        .text("explanation", |it| &it.explanation)
        .number("failures", |it| it.counts.map(|counts| counts.failures))
        .number("failures_caught", |it| it.counts.map(|counts| counts.caught))
        .number("good_items", |it| it.counts.map(|counts| counts.good))
        .number("good_items_flagged", |it| it.counts.map(|counts| counts.false_alarms))
        .estimate("caught", |it| &it.caught)
        .estimate("false_alarms", |it| &it.false_alarms)
        .count("unused", |it| it.labelled() - it.n)
        .text("sampling", |it| code(it.sampling))
        .optional_text("scope", |it| it.scope.as_ref())
        .text("next_step", |it| &it.next_step)
        .frames()
}

fn pass_marks(report: &Report) -> Frames<'_> {
    Columns::of(report.trust.iter().flat_map(|trust| trust.pass_marks.iter().map(move |it| (&trust.cell, it))))
        .cell(|(cell, _)| cell)
        .number("mark", |(_, it)| it.mark)
        .number("caught", |(_, it)| it.caught)
        .number("false_alarms", |(_, it)| it.false_alarms)
        .frames()
}

fn challenges(report: &Report) -> Frames<'_> {
    Columns::of(report.trust.iter().flat_map(|trust| trust.challenges.iter().map(move |it| (&trust.cell, it))))
        .cell(|(cell, _)| cell)
        .text("challenge", |(_, it)| &it.name)
        .text("outcome", |(_, it)| code(it.outcome))
        .text("explanation", |(_, it)| &it.explanation)
        .frames()
}

/// Only the squares that hold something: a table of a thousand labels has a million.
fn confusion(report: &Report) -> Frames<'_> {
    let squares = report.trust.iter().flat_map(|it| {
        let labels = &it.confusion.labels;
        it.confusion.counts.iter().zip(labels).flat_map(move |(row, human)| {
            let filled = row.iter().zip(labels).filter(|(count, _)| **count > 0.0);
            filled.map(move |(&count, reviewer)| (&it.cell, human, reviewer, count))
        })
    });
    Columns::of(squares)
        .cell(|(cell, ..)| cell)
        .text("humans_said", |(_, human, ..)| human)
        .text("reviewer_said", |(.., reviewer, _)| reviewer)
        .number("count", |(.., count)| count)
        .frames()
}

fn disagreements(report: &Report) -> Frames<'_> {
    of_disagreements(report.trust.iter().flat_map(|trust| trust.disagreements.iter().map(move |it| (&trust.cell, it))))
}

pub fn of_disagreements<'a>(rows: impl Iterator<Item = (&'a CellName, &'a Disagreement)>) -> Frames<'a> {
    Columns::of(rows)
        .cell(|(cell, _)| cell)
        .text("item", |(_, it)| &it.item)
        .text("reviewer_said", |(_, it)| &it.reviewer_said)
        .text("humans_said", |(_, it)| &it.humans_said)
        .number("gap", |(_, it)| it.gap)
        .optional_text("content", |(_, it)| it.content.as_ref())
        .optional_text("evidence", |(_, it)| it.evidence.as_ref())
        .optional_text("human_evidence", |(_, it)| it.human_evidence.as_ref())
        .optional_text("kind", |(_, it)| it.kind.map(code))
        .flag("text_omitted", |(_, it)| it.text_omitted)
        .frames()
}

fn agreement(report: &Report) -> Frames<'_> {
    Columns::of(&report.agreement)
        .text("dimension", |it| &it.dimension)
        .text("rubric_version", |it| &it.rubric_version)
        .estimate("alpha", |it| &it.alpha)
        .estimate("human_alpha", |it| &it.human_alpha)
        .frames()
}

fn pairs(report: &Report) -> Frames<'_> {
    Columns::of(report.agreement.iter().flat_map(|panel| panel.pairs.iter().map(move |pair| (panel, pair))))
        .text("dimension", |(panel, _)| &panel.dimension)
        .text("rubric_version", |(panel, _)| &panel.rubric_version)
        .text("a", |(_, pair)| &pair.a)
        .text("b", |(_, pair)| &pair.b)
        .count("n", |(_, pair)| pair.n)
        .estimate("kappa", |(_, pair)| &pair.kappa)
        .frames()
}

fn drift(report: &Report) -> Frames<'_> {
    Columns::of(&report.drift)
        .text("reviewer", |it| &it.reviewer)
        .text("dimension", |it| &it.dimension)
        .text("from", |it| &it.from)
        .text("to", |it| &it.to)
        .text("status", |it| code(it.status))
        .text("direction", |it| code(it.direction))
        .count("paired", |it| it.paired)
        .estimate("shift", |it| &it.shift)
        .optional_text("shift_label", |it| it.shift_label.as_ref())
        .number("margin", |it| it.margin)
        .number("p_adjusted", |it| it.p_adjusted)
        .estimate("kappa", |it| &it.kappa)
        .estimate("human_kappa_change", |it| &it.human_kappa_change)
        .text("explanation", |it| &it.explanation)
        .frames()
}

fn loops(report: &Report) -> Frames<'_> {
    Columns::of(&report.convergence.windows)
        .text("item", |it| &it.item)
        .text("dimension", |it| &it.dimension)
        .text("rubric_version", |it| &it.rubric_version)
        .text("state", |it| words::loop_state(it.state))
        .flag("below_target", |it| it.below_target)
        .number("variance", |it| it.variance)
        .number("threshold", |it| it.threshold)
        .integer("converged_at", |it| it.converged_at)
        .number("slope", |it| it.slope)
        .number("spread", |it| it.spread)
        .integer("best_round", |it| it.best_round)
        .count("rounds", |it| it.scores.len() as u64)
        .number("last_score", |it| it.scores.last().map(|&(_, score)| score))
        .frames()
}

/// A row for each measure, and one for a result that has none.
fn audits(report: &Report) -> Frames<'_> {
    let results = report.audits.iter().flat_map(|audit| audit.results.iter().map(move |result| (audit, result)));
    let measures = results.flat_map(|(audit, result)| {
        (0..result.measures.len().max(1)).map(move |at| (audit, result, result.measures.get(at)))
    });
    Columns::of(measures)
        .text("audit", |(audit, ..)| &audit.name)
        .cell(|(_, result, _)| &result.cell)
        .optional_text("measure", |(.., measure)| Some(&measure?.name))
        .count("n", |(_, result, measure)| measure.map_or(result.n, |it| it.n))
        .estimate("value", |(.., measure)| measure.map(|it| &it.estimate))
        .number("expected", |(.., measure)| measure.and_then(|it| it.expected))
        .flag("flagged", |(.., measure)| measure.is_some_and(|it| it.flagged))
        .text("summary", |(_, result, _)| &result.summary)
        .frames()
}

fn history(report: &Report) -> Frames<'_> {
    let points = report.history.iter().flat_map(|history| {
        history.series.iter().flat_map(move |series| {
            series.points.iter().filter_map(move |point| Some((history.runs.get(point.run)?, &series.cell, point)))
        })
    });
    Columns::of(points)
        .text("as_of", |(run, ..)| &run.as_of)
        .cell(|(_, cell, _)| cell)
        .number("kappa", |(.., point)| point.kappa)
        .number("kappa_low", |(.., point)| point.low)
        .number("kappa_high", |(.., point)| point.high)
        .frames()
}

fn findings(report: &Report) -> Frames<'_> {
    Columns::of(&report.findings)
        .text("code", |it| it.code.name())
        .text("severity", |it| code(it.severity))
        .text("message", |it| &it.message)
        .text("fix", |it| &it.fix)
        .frames()
}

fn inputs(report: &Report) -> Frames<'_> {
    use Exclusion::*;
    let columns = Columns::of(&report.inputs)
        .text("path", |it| &it.path)
        .text("role", |it| code(it.role))
        .text("format", |it| &it.format)
        .text("digest", |it| &it.digest)
        .count("rows", |it| it.rows)
        .count("counted", |it| it.counted);
    [Malformed, NotHuman, HumanSource, Errored, NoRating, SelfReview, WrongKind, OffScale]
        .iter()
        .fold(columns, |columns, why| columns.count(&code(why), |it| it.excluded.get(why).copied().unwrap_or(0)))
        .frames()
}
