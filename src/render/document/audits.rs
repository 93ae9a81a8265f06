//! Why reviewers go wrong. Every audit is drawn alike, so a new one needs nothing here.

use rayon::prelude::*;

use super::{Badge, Collapsible, PageBlock, PageData, Section, TableCell};
use crate::{
    render::{order, plots, words},
    report::{Audit, AuditResult, Measure, Severity},
};

const MOST_RESULTS: usize = 16;
const MOST_MEASURES: usize = 48;
const MOST_PLOTS: usize = 4;

pub(super) fn section(PageData { report, .. }: &PageData) -> Option<Section> {
    let (ran, idle): (Vec<_>, Vec<_>) = report.audits.iter().partition(|audit| !audit.results.is_empty());
    let mut collapsibles: Vec<_> =
        ran.par_iter().enumerate().map(|(place, audit)| collapsible(audit, place + 1)).collect();
    if !idle.is_empty() {
        let row = |audit: &&Audit| {
            let needs = audit.needs.as_deref().unwrap_or_default();
            [TableCell::prose(&audit.title), TableCell::count(audit.examined), TableCell::prose(needs)]
        };
        let table = PageBlock::table(["Question", "Ratings examined", "What it needs"], idle.iter().map(row));
        let hint = format!("{} of {}", idle.len(), words::counted(report.audits.len(), "audit"));
        collapsibles.push(Collapsible::new("audits-idle".into(), "What this data cannot answer", hint, [table]));
    }
    let lead = "Why a reviewer goes wrong, and what would help. A result is flagged only when chance is unlikely to \
                explain it. No audit earns a reviewer trust.";
    (!collapsibles.is_empty())
        .then(|| Section { collapsibles, ..Section::new("audits", "Audits", [PageBlock::text(lead)]) })
}

fn is_flagged(result: &AuditResult) -> bool {
    result.measures.iter().any(|measure| measure.flagged)
}

fn flag(word: String) -> Badge {
    Badge { word, ..Badge::severity(Severity::Major) }
}

fn collapsible(audit: &Audit, number: usize) -> Collapsible {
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
            TableCell::name(&result.cell.to_string()),
            TableCell::prose(&measure.name),
            TableCell::estimate(&measure.estimate, words::figure),
            measure
                .expected
                .map_or_else(TableCell::default, |expected| TableCell::figure(Some(expected), words::figure)),
            TableCell::count(measure.n),
            if measure.flagged { TableCell::badge(flag("flagged".into())) } else { TableCell::default() },
        ]
    };
    let heads = ["Check", "Measure", "Value (range)", "If nothing were wrong", "Items", "Beyond chance"];
    let groups = plots::audit::comparable(shown);
    let blocks = [
        PageBlock::list(shown.iter().map(|result| format!("{}: {}", result.cell, result.summary))),
        PageBlock::cut(MOST_RESULTS, results.len(), "results, the flagged first", "report.json"),
        PageBlock::plots(
            (1..=MOST_PLOTS).zip(&groups).flat_map(|(part, it)| it.draw(format!("audit-{number}-{part}"))),
        ),
        PageBlock::cut(MOST_PLOTS, groups.len(), "groups of measures in the plots", "report.json"),
        PageBlock::table(heads, order::head(&measures, MOST_MEASURES).iter().map(row)),
        PageBlock::cut(MOST_MEASURES, measures.len(), "measures of these results, the flagged first", "report.json"),
    ];
    let flagged = results.iter().filter(|result| is_flagged(result)).count();
    let hint = format!("{} from {}", words::counted(results.len(), "result"), words::counted(audit.examined, "rating"));
    let badge = (flagged > 0).then(|| flag(format!("{} flagged", words::count(flagged))));
    Collapsible { badge, ..Collapsible::new(format!("audit-{number}"), &audit.title, hint, blocks) }
}
