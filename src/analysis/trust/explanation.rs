//! A cell's verdict in words: the meaning, the number, the next step.

use crate::{
    analysis::{clock, exact},
    evidence::{Evidence, MOST_LABELS_NEEDED},
    ratings::Cell,
    report::{Picking, Reason, Role, Trust, Verdict},
    settings::{Rule, Settings},
    stats::{Estimate, TOLERANCE, Table},
    words::{count, figure, list, list_of, number, of, percent, whole},
};

/// Failures are rare where it takes this many labels at random to find one.
const RARE_FAILURES: u64 = 4;

/// The sentences that open an explanation when only some of a cell's items count. It is empty otherwise.
pub fn preface(evidence: &Evidence, cell: &Cell) -> String {
    let changed = evidence
        .changes
        .get(&cell.id)
        .map(|change| format!("It changed on {}, and only the items since then count. ", clock::day(change.day)));
    let replaced = evidence.former_models.get(&cell.id).map(|models| {
        let names = list(models.iter().map(|&model| &evidence.rows.vocabulary.models[model]));
        format!("It no longer uses {names}, whose ratings do not count. ")
    });
    changed.into_iter().chain(replaced).collect()
}

pub fn of_verdict(trust: &Trust, table: &Table, settings: &Settings) -> String {
    // A guard may overrule a proof, and is then explained as under any rule.
    let proof =
        trust.proof.as_ref().filter(|proof| settings.trust.rule == Rule::Exact && proof.verdict == trust.verdict);
    if let Some(proof) = proof {
        let figures = if proof.verdict == Verdict::Blocked { None } else { Some(plainest_figure(trust, table)) };
        let next = trust.next_proof.as_ref().map(exact::explanation::until_next);
        return Vec::from_iter([Some(proof.statement.clone()), figures, next].into_iter().flatten()).join(" ");
    }
    // Rounded down, so that too few never reads as enough.
    let worth = trust.effective_n.filter(|_| trust.drawn.is_none() && trust.sampling == Picking::Random);
    let worth = worth.map(|n| (n + TOLERANCE) as u64).filter(|&worth| worth < trust.n);
    let labels = count(trust.n, if trust.tuning.is_some() { "held-out label" } else { "human label" })
        + &worth.map_or(String::new(), |worth| format!(" (worth {}, as items share groups)", number(worth)));
    let source = if worth.is_some() { ", from new groups" } else { "" };
    let unlabelled = whole(trust.answered * trust.items as f64)
        .saturating_sub(trust.n + trust.tuning.as_ref().map_or(0, |tuning| tuning.n));
    let more = match trust.labels_needed {
        Some(MOST_LABELS_NEEDED..) | None => {
            "No practical number of labels would decide: improve the reviewer, or reconsider the bar.".into()
        }
        Some(needed) if let Some(short) = short_of_a_class(trust, needed) => short,
        Some(needed) if unlabelled == 0 => {
            format!("Its items are all labelled: have it rate about {} more{source}, and label those.", number(needed))
        }
        Some(needed) if let Some(fewer) = trust.labels_needed_with_draw => format!(
            "Label about {} more{source} with `quis label`, or only about {} under the exact rule: quis draw open",
            number(needed),
            number(fewer)
        ),
        Some(_)
            if let Some(proof) = trust
                .proof
                .as_ref()
                .filter(|proof| proof.verdict != Verdict::Blocked && settings.trust.rule != Rule::Exact) =>
        {
            format!(
                "Its draw has reached {}, which counts under --rule exact. Or label more: quis label",
                proof.verdict
            )
        }
        Some(needed) if needed > unlabelled => format!(
            "Label about {} more{source}. Only {} of its items lack a label, so have it rate more too: quis label",
            number(needed),
            number(unlabelled)
        ),
        Some(needed) => format!("Label about {} more{source}: quis label", number(needed)),
    };
    match trust.reasons.first() {
        None if trust.counts.is_some() => plainest_figure(trust, table),
        None => format!("It agrees with people well beyond chance. {}", plainest_figure(trust, table)),
        Some(Reason::LowCaught) => {
            format!(
                "{} It has to catch {}.",
                plainest_figure(trust, table),
                percent(trust.required.min_caught.unwrap_or_default())
            )
        }
        Some(Reason::ManyFalseAlarms) => {
            format!(
                "{} It may flag {}.",
                plainest_figure(trust, table),
                percent(trust.required.max_false_alarms.unwrap_or_default())
            )
        }
        Some(Reason::LowKappa | Reason::LowAccuracy) => plainest_figure(trust, table),
        Some(Reason::TooFewHuman) if trust.answered == 0.0 => {
            let fix = match settings.fields.for_role(Role::Evals).extract {
                Some(_) => "Check that the `extract` pattern matches its replies.",
                None => "Fix its errors and run it again.",
            };
            format!("It answered none of its {}. {fix}", count(trust.items, "item"))
        }
        Some(Reason::TooFewHuman) if trust.n == 0 && trust.tuning.as_ref().is_none_or(|tuning| tuning.n == 0) => {
            format!("No person has labelled an item that it rated. {more}")
        }
        Some(Reason::TooFewHuman) => {
            format!("It has {labels}, and nothing is decided on fewer than {}. {more}", settings.trust.min_human)
        }
        Some(Reason::OneClassGold) => format!(
            "People gave all {} the same rating, so agreeing with them shows nothing. {more}",
            count(trust.n, "item")
        ),
        Some(_) if trust.on_threshold => format!(
            "It sits on the threshold: {labels} put its kappa at {}, and {} is needed. More labels are unlikely to settle that. Improve the reviewer, leave it only some items (quis route), or reconsider `min_kappa`.",
            figure(trust.kappa.value().unwrap_or_default()),
            figure(settings.trust.min_kappa)
        ),
        Some(_) if leans_to_pass(trust) => {
            format!("It may well be good, but {labels} cannot show it. {more}")
        }
        Some(_) => format!("It looks weak, but {labels} cannot show it. {more}"),
    }
}

/// Whether each figure that the bar names is on the right side of it.
fn leans_to_pass(Trust { required, kappa, caught, false_alarms, .. }: &Trust) -> bool {
    let value = |rate: &Option<Estimate>| rate.as_ref().and_then(Estimate::value);
    required.min_kappa.is_none_or(|least| kappa.value() >= Some(least))
        && required.min_caught.is_none_or(|least| value(caught) >= Some(least))
        && required.max_false_alarms.is_none_or(|most| value(false_alarms) <= Some(most))
}

/// The step for a bar on rates, in the labels that are short. `labels` at random would hold that many.
fn short_of_a_class(trust: &Trust, labels: u64) -> Option<String> {
    let short = [(trust.failures_needed, "more failure"), (trust.good_needed, "more good item")];
    let short: Vec<_> = short.into_iter().filter_map(|(items, noun)| Some(count(items?, noun))).collect();
    let step = format!("Label about {}", Some(short.join(" and ")).filter(|short| !short.is_empty())?);
    // Items that the reviewer flagged are the easy place to look, and would hold none of its misses.
    let are_rare = trust.failures_needed.is_some_and(|failures| labels > RARE_FAILURES * failures);
    Some(match are_rare && matches!(trust.sampling, Picking::Random | Picking::ByLabel) {
        true => format!(
            "{step}. At random that takes about {}. It is cheaper to add failures that were found without the reviewer's help, as from complaints, and pass --sampling by_label.",
            count(labels, "label")
        ),
        false => format!("{step}: quis label"),
    })
}

/// The sentences that close every explanation: the labels that were used, and the work that the verdict is about.
pub fn of_evidence(trust: &Trust) -> String {
    let mut sentences = String::new();
    if !trust.unused.counts.is_empty() {
        let unused =
            trust.unused.counts.iter().map(|(cause, &labels)| format!("{} {}", number(labels), cause.meaning()));
        let used = of(trust.n, trust.n + trust.unused.counts.values().sum::<u64>(), "label");
        sentences += &format!(" It is judged on {used} ({}).", list_of(usize::MAX, unused));
    }
    if let Some(scope) = &trust.scope {
        sentences += &format!(" That is for items with {scope}.");
    }
    if let Some([least, most]) = trust.holds_for.map(|shares| shares.map(percent)) {
        let share = if least == most { format!("about {least}") } else { format!("{least} to {most}") };
        sentences += &format!(" With no unlabelled log to go by, the PASS holds where {share} of the work fails.");
    }
    sentences
}

/// The plainest figure for a cell that has been decided.
fn plainest_figure(trust: &Trust, table: &Table) -> String {
    let is_weighed = trust.drawn.is_some() || trust.sampling != Picking::Random;
    let rate = |rate: &Option<Estimate>| rate.as_ref()?.value().map(percent);
    if let Some(counts) = trust.counts {
        let weighed = rate(&trust.caught).zip(rate(&trust.false_alarms)).filter(|_| is_weighed);
        let weighed =
            weighed.map(|(caught, flagged)| format!(" Weighed to its log, it catches {caught} and flags {flagged}."));
        return format!("It {counts}.{}", weighed.unwrap_or_default());
    }
    if is_weighed {
        let share = percent(trust.accuracy.value().unwrap_or(0.0));
        return format!("Going by {}, it matches people on about {share} of its items.", count(trust.n, "label"));
    }
    let matched = format!(
        "It matched people on {} of {}",
        percent(trust.accuracy.value().unwrap_or(0.0)),
        count(trust.n, "item")
    );
    match (trust.scores.mae, trust.scores.bias) {
        (Some(error), Some(bias)) => {
            let lean = if bias.abs() > error / 2.0 {
                format!(", mostly too {}", if bias > 0.0 { "high" } else { "low" })
            } else {
                String::new()
            };
            format!("On {}, its score was {} from people's on average{lean}.", count(trust.n, "item"), figure(error))
        }
        _ if trust.reasons.is_empty() => format!("{matched}."),
        _ => {
            let chance = table.row_totals().dot(&table.column_totals()) / table.total().powi(2);
            format!("{matched}, where chance alone would match {}.", percent(chance))
        }
    }
}
