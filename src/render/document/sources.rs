//! The report's "Human labels" and "Inputs" sections: who wrote the gold, which files were read, and each dimension's
//! scale.

use super::{PageBlock, PageData, Section, Shown, TableCell};
use crate::{
    render::{order, plots, words},
    report::{Dimension, Input, Kind, Queue},
};

const MOST_INPUTS: usize = 30;
const MOST_DIMENSIONS: usize = 40;
const MOST_LABELS: usize = 12;
const MOST_QUEUED: usize = 20;

impl Shown for Queue {
    fn section(&self) -> Option<Section> {
        let items = self.items.as_deref()?;
        let blocks = [
            PageBlock::list(order::head(items, MOST_QUEUED).iter().map(|it| format!("{} · {}", it.item, it.dimension))),
            PageBlock::cut(MOST_QUEUED, items.len(), "items", "the JSON"),
        ];
        Some(Section::new("queue", "To label", blocks))
    }
}

pub(super) fn gold(PageData { report, .. }: &PageData) -> Option<Section> {
    let gold = &report.gold;
    let [human, machine, unknown] = [gold.human, gold.machine, gold.unknown].map(words::count);
    let lead = format!(
        "The gold is the set of ratings that reviewers are checked against. Of {}, people wrote {human}, \
         other sources wrote {machine}, and {unknown} do not say.",
        words::counted(gold.rows, "row")
    );
    let blocks = [
        PageBlock::text(lead),
        PageBlock::text(words::queue(&report.queue)),
        PageBlock::plots(plots::run::gold(gold).filter(|_| gold.human < gold.rows)),
    ];
    Some(Section::new("gold", "Human labels", blocks))
}

pub(super) fn inputs(PageData { report, .. }: &PageData) -> Option<Section> {
    let mut inputs: Vec<_> = report.inputs.iter().collect();
    if inputs.len() > MOST_INPUTS {
        inputs.sort_by_key(|input| std::cmp::Reverse(input.rows.saturating_sub(input.counted)));
    }
    let total = |rows: fn(&Input) -> u64| report.inputs.iter().map(rows).sum::<u64>();
    let lead = format!(
        "{} read from {}, and {} counted. Every other row was left out for a named reason.",
        words::counted(total(|input| input.rows), "row"),
        words::counted(inputs.len(), "input"),
        words::count(total(|input| input.counted)),
    );
    let files = order::head(&inputs, MOST_INPUTS).iter().map(|input| file(input));
    let scales = order::head(&report.dimensions, MOST_DIMENSIONS).iter().map(scale);
    let blocks = [
        PageBlock::text(lead),
        PageBlock::table(["File", "Read as", "Rows", "Counted", "Left out"], files),
        PageBlock::cut(MOST_INPUTS, inputs.len(), "inputs, by rows left out", "report.json"),
        PageBlock::table(["Dimension", "Scale", "In the verdict", "Criteria"], scales),
        PageBlock::cut(MOST_DIMENSIONS, report.dimensions.len(), "dimensions", "report.json"),
        words::NO_TABLES.and_then(PageBlock::note),
    ];
    Some(Section::new("inputs", "Inputs", blocks))
}

fn file(input: &Input) -> [TableCell; 5] {
    let excluded = input.excluded.iter().filter(|(_, rows)| **rows > 0);
    let excluded: Vec<_> =
        excluded.map(|(why, &rows)| format!("{} {}", words::count(rows), words::code(why))).collect();
    [
        TableCell::prose(&input.path),
        TableCell::name(&format!("{}, {}", words::code(input.role), input.format)),
        TableCell::count(input.rows),
        TableCell::count(input.counted),
        TableCell::prose(&excluded.join(", ")),
    ]
}

fn scale(dimension: &Dimension) -> [TableCell; 4] {
    let number = |value| words::trimmed(value, 4);
    let mut parts = Vec::new();
    match dimension.kind {
        Kind::PassFail => parts.push("pass or fail".into()),
        Kind::Labels => {
            let labels = order::head(&dimension.labels, MOST_LABELS).join(if dimension.ordered { " < " } else { ", " });
            let more = if dimension.labels.len() > MOST_LABELS { "…" } else { "" };
            parts.push(format!("{}: {labels}{more}", words::counted(dimension.labels.len(), "label")));
        }
        Kind::Scores => {}
    }
    parts.extend(dimension.range.map(|[low, high]| format!("scores from {} to {}", number(low), number(high))));
    parts.extend(dimension.pass_mark.map(|mark| format!("passing from {}", number(mark))));
    parts.extend(dimension.assumed.then(|| "assumed".into()));
    [
        TableCell::name(&words::rubric(&dimension.name, dimension.rubric_version.as_deref().unwrap_or("unversioned"))),
        TableCell::prose(&parts.join("; ")),
        TableCell::name(if dimension.gate { "yes" } else { "no" }),
        TableCell::prose(dimension.criteria.as_deref().unwrap_or_default()),
    ]
}
