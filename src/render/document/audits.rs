//! Why reviewers go wrong. Every audit is drawn alike, so a new one needs nothing here.

use rayon::prelude::*;

use super::{Badge, Block, Entry, Fold, Section, Subject};
use crate::{
    render::{order, plots, words},
    report::{Audit, AuditResult, Measure, Severity},
};

const MOST_RESULTS: usize = 16;
const MOST_MEASURES: usize = 48;
const MOST_PLOTS: usize = 4;

pub(super) fn section(Subject { report, .. }: &Subject) -> Option<Section> {
    let (ran, idle): (Vec<_>, Vec<_>) = report.audits.iter().partition(|audit| !audit.results.is_empty());
    let mut folds: Vec<_> = ran.par_iter().enumerate().map(|(place, audit)| fold(audit, place + 1)).collect();
    if !idle.is_empty() {
        let row = |audit: &&Audit| {
            let needs = audit.needs.as_deref().unwrap_or_default();
            [Entry::prose(&audit.title), Entry::count(audit.examined), Entry::prose(needs)]
        };
        let table = Block::table(["Question", "Ratings examined", "What it needs"], idle.iter().map(row));
        let hint = format!("{} of {}", idle.len(), words::counted(report.audits.len(), "audit"));
        folds.push(Fold::new("audits-idle".into(), "What this data cannot answer", hint, [table]));
    }
    let lead = "Why a reviewer goes wrong, and what would help. A result is flagged only when chance is unlikely to \
                explain it. No audit earns a reviewer trust.";
    (!folds.is_empty()).then(|| Section { folds, ..Section::new("audits", "Audits", [Block::text(lead)]) })
}

fn is_flagged(result: &AuditResult) -> bool {
    result.measures.iter().any(|measure| measure.flagged)
}

fn flag(word: String) -> Badge {
    Badge { word, ..Badge::severity(Severity::Major) }
}

fn fold(audit: &Audit, number: usize) -> Fold {
    let mut results: Vec<_> = audit.results.iter().collect();
    results.sort_by_key(|result| !is_flagged(result));
    let shown = order::head(&results, MOST_RESULTS);
    let mut measures: Vec<_> =
        shown.iter().flat_map(|&it| it.measures.iter().map(move |measure| (it, measure))).collect();
    if measures.len() > MOST_MEASURES {
        measures.sort_by_key(|(_, measure)| !measure.flagged);
    }
    let row = |(result, measure): &(&AuditResult, &Measure)| {
        [
            Entry::name(&result.cell.to_string()),
            Entry::prose(&measure.name),
            Entry::estimate(&measure.estimate, words::figure),
            measure.expected.map_or_else(Entry::default, |expected| Entry::figure(Some(expected), words::figure)),
            Entry::count(measure.n),
            if measure.flagged { Entry::badge(flag("flagged".into())) } else { Entry::default() },
        ]
    };
    let heads = ["Check", "Measure", "Value (range)", "If nothing were wrong", "Items", "Beyond chance"];
    let groups = plots::audit::comparable(shown);
    let blocks = [
        Block::list(shown.iter().map(|result| format!("{}: {}", result.cell, result.summary))),
        Block::cut(MOST_RESULTS, results.len(), "results, the flagged first", "report.json"),
        Block::plots((1..=MOST_PLOTS).zip(&groups).flat_map(|(part, it)| it.draw(format!("audit-{number}-{part}")))),
        Block::cut(MOST_PLOTS, groups.len(), "groups of measures in the plots", "report.json"),
        Block::table(heads, order::head(&measures, MOST_MEASURES).iter().map(row)),
        Block::cut(MOST_MEASURES, measures.len(), "measures of these results, the flagged first", "report.json"),
    ];
    let flagged = results.iter().filter(|result| is_flagged(result)).count();
    let hint = format!("{} from {}", words::counted(results.len(), "result"), words::counted(audit.examined, "rating"));
    let badge = (flagged > 0).then(|| flag(format!("{} flagged", words::count(flagged))));
    Fold { badge, ..Fold::new(format!("audit-{number}"), &audit.title, hint, blocks) }
}
