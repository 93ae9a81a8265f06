//! The columns of the tables of `compare`, `estimate`, `route` and `agree`. docs/report.md describes them.

use super::columns::{Columns, Frames};
use crate::{render::words::code, report::Report};

pub fn compare(report: &Report) -> Frames<'_> {
    Columns::of(&report.compare.pairs)
        .text("dimension", |it| &it.dimension)
        .text("a", |it| &it.a)
        .text("b", |it| &it.b)
        .count("n", |it| it.n)
        .estimate("difference", |it| &it.difference)
        .text("outcome", |it| code(it.outcome))
        .text("verdict", |it| code(it.verdict))
        .count("fixed", |it| it.fixed)
        .count("broken", |it| it.broken)
        .count("differing", |it| it.differing)
        .count("labels_needed", |it| it.labels_needed)
        .text("explanation", |it| &it.explanation)
        .count("new_misses", |it| it.new_misses)
        .count("mended_misses", |it| it.mended_misses)
        .count("new_false_alarms", |it| it.new_false_alarms)
        .count("mended_false_alarms", |it| it.mended_false_alarms)
        .estimate("a_caught", |it| it.sides.first().and_then(|side| side.caught.as_ref()))
        .estimate("b_caught", |it| it.sides.last().and_then(|side| side.caught.as_ref()))
        .estimate("a_false_alarms", |it| it.sides.first().and_then(|side| side.false_alarms.as_ref()))
        .estimate("b_false_alarms", |it| it.sides.last().and_then(|side| side.false_alarms.as_ref()))
        .number("a_cost", |it| it.sides.first().and_then(|side| side.cost))
        .number("b_cost", |it| it.sides.last().and_then(|side| side.cost))
        .count("head_to_head_a_right", |it| it.head_to_head.as_ref().map(|contest| contest.a_right))
        .count("head_to_head_b_right", |it| it.head_to_head.as_ref().map(|contest| contest.b_right))
        .frames()
}

pub fn ranking(report: &Report) -> Frames<'_> {
    Columns::of(&report.compare.ranking)
        .cell(|it| &it.cell)
        .text("verdict", |it| code(it.verdict))
        .count("n", |it| it.n)
        .estimate("kappa", |it| &it.kappa)
        .count("best_rank", |it| it.best_rank)
        .count("worst_rank", |it| it.worst_rank)
        .number("cost", |it| it.cost)
        .frames()
}

pub fn per_label(report: &Report) -> Frames<'_> {
    Columns::of(report.trust.iter().flat_map(|trust| trust.per_label.iter().map(move |it| (&trust.cell, it))))
        .cell(|(cell, _)| cell)
        .text("label", |(_, it)| &it.label)
        .number("support", |(_, it)| it.support)
        .estimate("precision", |(_, it)| &it.precision)
        .estimate("recall", |(_, it)| &it.recall)
        .estimate("f1", |(_, it)| &it.f1)
        .frames()
}

pub fn estimates(report: &Report) -> Frames<'_> {
    Columns::of(&report.estimates)
        .cell(|it| &it.cell)
        .optional_text("field", |it| it.slice.keys().next())
        .optional_text("slice", |it| it.slice.values().next()?.as_ref())
        .text("kind", |it| code(it.kind))
        .count("judged", |it| it.judged)
        .count("labelled", |it| it.labelled)
        .number("raw", |it| it.raw)
        .estimate("estimate", |it| &it.estimate)
        .count("labels_needed", |it| it.labels_needed)
        .flag("assumes_stable", |it| it.assumes_stable)
        .frames()
}

pub fn route(report: &Report) -> Frames<'_> {
    Columns::of(&report.route)
        .text("dimension", |it| &it.dimension)
        .text("verdict", |it| code(it.verdict))
        .optional_text("rule", |it| it.rule.as_ref())
        .flag("pinned", |it| it.pinned)
        .count("rules_tried", |it| it.rules_tried)
        .count("judged", |it| it.judged)
        .number("automated", |it| it.automated)
        .count("n", |it| it.n)
        .estimate("kappa", |it| &it.kappa)
        .estimate("accuracy", |it| &it.accuracy)
        .estimate("missed_failures", |it| &it.missed_failures)
        .number("cost", |it| it.cost)
        .text("explanation", |it| &it.explanation)
        .frames()
}

pub fn agree(report: &Report) -> Frames<'_> {
    Columns::of(&report.agree)
        .text("dimension", |it| &it.dimension)
        .text("rubric_version", |it| &it.rubric_version)
        .text("verdict", |it| code(it.verdict))
        .count("raters", |it| it.raters)
        .count("items", |it| it.items)
        .estimate("alpha_nominal", |it| &it.alpha.nominal)
        .estimate("alpha_ordinal", |it| &it.alpha.ordinal)
        .estimate("alpha_interval", |it| &it.alpha.interval)
        .estimate("fleiss", |it| &it.fleiss)
        .text("explanation", |it| &it.explanation)
        .frames()
}

pub fn human_pairs(report: &Report) -> Frames<'_> {
    Columns::of(report.agree.iter().flat_map(|section| section.pairs.iter().map(move |pair| (section, pair))))
        .text("dimension", |(section, _)| &section.dimension)
        .text("rubric_version", |(section, _)| &section.rubric_version)
        .text("a", |(_, pair)| &pair.a)
        .text("b", |(_, pair)| &pair.b)
        .count("n", |(_, pair)| pair.n)
        .estimate("kappa", |(_, pair)| &pair.kappa)
        .frames()
}
