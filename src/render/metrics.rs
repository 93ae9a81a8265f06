//! `metrics.prom`, in Prometheus's text format. Every metric is a gauge, and an undefined figure has no sample.

use std::collections::{BTreeMap, HashSet};

use super::{text, words};
use crate::report::{BlockedBy, Drift, Report, Severity, Trust, Verdict};

const VERDICTS: [Verdict; 3] = [Verdict::Pass, Verdict::Fail, Verdict::Blocked];

pub fn exposition(report: &Report) -> String {
    let mut out = Gauges::default();
    run(&mut out, report);
    cells(&mut out, &report.trust);
    drift(&mut out, &report.drift);
    counts(&mut out, report);
    out.0
}

fn run(out: &mut Gauges, report: &Report) {
    let is = |verdict| (label("verdict", &words::code(verdict)), flag(verdict == report.verdict));
    out.add("verdict", "1 for the run's verdict, 0 for the other two.", VERDICTS.map(is));
    let is = |cause| (label("cause", &words::code(cause)), flag(Some(cause) == report.blocked_by));
    out.add(
        "blocked_by",
        "1 for what a BLOCKED run is blocked by, and otherwise 0.",
        [BlockedBy::Labels, BlockedBy::Fault].map(is),
    );
    let as_of = report.as_of.as_ref().and_then(|as_of| as_of.parse::<jiff::Timestamp>().ok());
    out.add("as_of_timestamp_seconds", "The run's present.", [("", as_of.map(|at| at.as_second() as f64))]);
    out.add("min_kappa", "The kappa that a reviewer has to reach.", [("", Some(report.policy.min_kappa))]);

    let of_severity = |severity| {
        let findings = report.findings.iter().filter(|finding| finding.severity == severity).count();
        (label("severity", &words::code(severity)), Some(findings as f64))
    };
    out.add(
        "findings",
        "Findings by severity.",
        [Severity::Blocker, Severity::Major, Severity::Minor].map(of_severity),
    );
    let codes = report
        .findings
        .iter()
        .map(|it| (labels([("code", it.code.name()), ("severity", &words::code(it.severity))]), 1));
    out.add("finding", "Findings by code. A code that was not raised has no sample.", summed(codes));
}

fn cells(out: &mut Gauges, cells: &[Trust]) {
    let name = |Trust { cell, gated, .. }: &Trust| {
        let (version, gated) = (&cell.rubric_version, &gated.to_string());
        labels([
            ("reviewer", &cell.reviewer),
            ("dimension", &cell.dimension),
            ("rubric_version", version),
            ("gated", gated),
        ])
    };
    let named: Vec<_> = cells.iter().map(|cell| (name(cell), cell)).collect();
    let verdicts = named.iter().flat_map(|(name, cell)| {
        VERDICTS.map(|verdict| (format!("{name},verdict=\"{verdict}\""), flag(verdict == cell.verdict)))
    });
    out.add("cell_verdict", "1 for the cell's verdict, 0 for the other two.", verdicts);
    let mut add = |metric, help, figure: fn(&Trust) -> Option<f64>| {
        out.add(metric, help, named.iter().map(|(name, cell)| (name, figure(cell))));
    };
    add("cell_kappa", "Cohen's kappa with people.", |cell| cell.kappa.value());
    add("cell_kappa_low", "The lower bound of kappa.", |cell| Some(cell.kappa.interval()?.low));
    add("cell_kappa_high", "The upper bound of kappa.", |cell| Some(cell.kappa.interval()?.high));
    add("cell_failures", "Labelled items that people failed.", |cell| Some(cell.counts?.failures));
    add("cell_failures_caught", "Of those, the ones that the reviewer failed too.", |cell| Some(cell.counts?.caught));
    add("cell_good_items", "Labelled items that people did not fail.", |cell| Some(cell.counts?.good));
    add("cell_false_alarms", "Of those, the ones that the reviewer failed.", |cell| Some(cell.counts?.false_alarms));
    add("cell_caught_ratio", "The share of the failures that it catches.", |cell| cell.caught.as_ref()?.value());
    add("cell_false_alarms_ratio", "The share of the good work that it flags.", |cell| {
        cell.false_alarms.as_ref()?.value()
    });
    add("cell_unused_labels", "Labelled items that its figures do not rest on.", |cell| {
        Some((cell.labelled() - cell.n) as f64)
    });
    add("cell_accuracy_ratio", "The share of exact agreement with people.", |cell| cell.accuracy.value());
    add("cell_answered_ratio", "The share of its items with a rating.", |it| (it.items > 0).then_some(it.answered));
    add("cell_paired_items", "Items that both the reviewer and people rated.", |cell| Some(cell.n as f64));
    add("cell_labels_needed", "About how many more labels would decide.", |cell| Some(cell.labels_needed? as f64));
}

fn drift(out: &mut Gauges, comparisons: &[Drift]) {
    let name = |it: &Drift| {
        labels([("reviewer", &it.reviewer), ("dimension", &it.dimension), ("from", &it.from), ("to", &it.to)])
    };
    let status = |it: &Drift| (format!("{},{}", name(it), label("status", &words::code(it.status))), Some(1.0));
    out.add("drift_status", "1 for the status of a change of rubric.", comparisons.iter().map(status));
    out.add("drift_shift", "New minus old rating.", comparisons.iter().map(|it| (name(it), it.shift.value())));
}

fn counts(out: &mut Gauges, report: &Report) {
    let by = |name, (value, count): (&str, u64)| (label(name, value), Some(count as f64));
    let (gold, queue) = (&report.gold, &report.queue);
    let origins = [("human", gold.human), ("machine", gold.machine), ("unknown", gold.unknown)];
    out.add("gold_rows", "Gold rows by who wrote them.", origins.map(|it| by("origin", it)));
    out.add("queue_state", "1 for the queue's state.", [by("state", (&words::code(queue.state), 1))]);
    for (metric, help, units) in [
        ("queue_judged", "Items, by dimension, that a reviewer has rated.", queue.judged),
        ("queue_human_labelled", "Of those judged, the ones that people have labelled.", queue.human_labelled),
        ("queue_unlabelled", "Of those judged, the ones that people have not labelled.", queue.unlabelled),
        ("queue_servable", "Of those unlabelled, the ones with content to show.", queue.servable),
    ] {
        out.add(metric, help, [("", Some(units as f64))]);
    }
    let loops =
        words::loop_counts(&report.convergence).map(|(state, loops)| by("state", (words::loop_state(state), loops)));
    out.add("loops", "Review loops by state.", loops);
    let rows = report.inputs.iter().flat_map(|input| {
        let excluded = input.excluded.iter().map(|(reason, &rows)| (words::code(reason), rows));
        let outcomes = excluded.chain([("counted".into(), input.counted)]);
        outcomes.map(|(outcome, rows)| (labels([("role", &words::code(input.role)), ("outcome", &outcome)]), rows))
    });
    out.add("input_rows", "Rows read: counted, or by the reason for their exclusion.", summed(rows));
}

fn flag(is_so: bool) -> Option<f64> {
    Some(f64::from(u8::from(is_so)))
}

fn summed(counts: impl Iterator<Item = (String, u64)>) -> impl Iterator<Item = (String, Option<f64>)> {
    let mut totals = BTreeMap::new();
    counts.for_each(|(labels, count)| *totals.entry(labels).or_insert(0) += count);
    totals.into_iter().map(|(labels, total)| (labels, Some(total as f64)))
}

fn label(name: &str, value: &str) -> String {
    format!("{name}=\"{}\"", text::visible(value).replace('\\', r"\\").replace('"', "\\\""))
}

fn labels<const N: usize>(pairs: [(&str, &str); N]) -> String {
    pairs.map(|(name, value)| label(name, value)).join(",")
}

#[derive(Default)]
struct Gauges(String);

impl Gauges {
    fn add(&mut self, name: &str, help: &str, samples: impl IntoIterator<Item = (impl AsRef<str>, Option<f64>)>) {
        let mut seen = HashSet::new();
        for (labels, value) in samples {
            let (labels, Some(value)) = (labels.as_ref(), value.filter(|value| value.is_finite())) else { continue };
            if seen.is_empty() {
                self.0 += &format!("# HELP quis_{name} {help}\n# TYPE quis_{name} gauge\n");
            }
            // Two names can be spelled out alike, and a repeated series makes a collector drop the whole file.
            if seen.insert(labels.to_owned()) {
                let labels = if labels.is_empty() { String::new() } else { format!("{{{labels}}}") };
                let value = if value.abs() < 1e6 { words::trimmed(value, 6) } else { format!("{value:.0}") };
                self.0 += &format!("quis_{name}{labels} {value}\n");
            }
        }
    }
}
