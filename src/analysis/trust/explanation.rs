//! A cell's verdict in words: the meaning, the number, the next step.

use crate::{
    analysis::{clock, current::CurrentRatings, exact, forecast::MOST_LABELS_NEEDED},
    ratings::Cell,
    report::{Kind, Reason, Role, Trust, Verdict},
    settings::{Rule, Settings},
    stats::{TOLERANCE, Table},
    words::{count, figure, list, number, of, percent, whole},
};

/// The sentences that open an explanation when only some of a cell's items count. It is empty otherwise.
pub fn preface(ratings: &CurrentRatings, cell: &Cell) -> String {
    let changed = ratings
        .changes
        .get(&cell.id)
        .map(|change| format!("It changed on {}, and only the items since then count. ", clock::day(change.day)));
    let replaced = ratings.former_models.get(&cell.id).map(|models| {
        let names = list(models.iter().map(|&model| &ratings.rows.vocabulary.models[model]));
        format!("It no longer uses {names}, whose ratings do not count. ")
    });
    changed.into_iter().chain(replaced).collect()
}

pub fn of_verdict(trust: &Trust, table: &Table, settings: &Settings) -> String {
    // A guard may overrule a proof, and is then explained as under any rule.
    let proof =
        trust.proof.as_ref().filter(|proof| settings.trust.rule == Rule::Exact && proof.verdict == trust.verdict);
    if let Some(proof) = proof {
        let figures = if proof.verdict == Verdict::Blocked { None } else { Some(evidence(trust, table)) };
        let next = trust.next_proof.as_ref().map(exact::explanation::until_next);
        return Vec::from_iter([Some(proof.statement.clone()), figures, next].into_iter().flatten()).join(" ");
    }
    // Rounded down, so that too few never reads as enough.
    let worth = trust.effective_n.filter(|_| trust.drawn.is_none());
    let worth = worth.map(|n| (n + TOLERANCE) as u64).filter(|&worth| worth < trust.n);
    let labels = count(trust.n, if trust.tuning.is_some() { "held-out label" } else { "human label" })
        + &worth.map_or(String::new(), |worth| format!(" (worth {}, as items share groups)", number(worth)));
    let source = if worth.is_some() { ", from new groups" } else { "" };
    let unlabelled = whole(trust.answered * trust.items as f64)
        .saturating_sub(trust.n + trust.tuning.as_ref().map_or(0, |tuning| tuning.n));
    let more = match trust.labels_needed {
        Some(MOST_LABELS_NEEDED..) | None => {
            "No practical number of labels would decide: improve the reviewer, or reconsider `min_kappa`.".into()
        }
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
        None => format!("It agrees with people well beyond chance. {}", evidence(trust, table)),
        Some(Reason::LowKappa | Reason::LowAccuracy) => evidence(trust, table),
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
        Some(_) if trust.kappa.value() >= Some(settings.trust.min_kappa) => {
            format!("It may well be good, but {labels} cannot show it. {more}")
        }
        Some(_) => format!("It looks weak, but {labels} cannot show it. {more}"),
    }
}

/// The plainest figure for a cell that has been decided.
fn evidence(trust: &Trust, table: &Table) -> String {
    if trust.drawn.is_some() {
        let share = percent(trust.accuracy.value().unwrap_or(0.0));
        return format!("Going by {}, it matches people on about {share} of its items.", count(trust.n, "label"));
    }
    let (counts, totals) = (table.counts(), table.row_totals());
    let matched = format!(
        "It matched people on {} of {}",
        percent(trust.accuracy.value().unwrap_or(0.0)),
        count(trust.n, "item")
    );
    match (trust.kind, trust.scores.mae, trust.scores.bias) {
        (Kind::PassFail, ..) if !trust.reasons.is_empty() => {
            let (passed, failed) = (counts[[0, 1]], counts[[1, 0]]);
            if passed * totals[1] >= failed * totals[0] && totals[0] > 0.0 {
                format!("It passed {} that people failed.", of(whole(passed), whole(totals[0]), "item"))
            } else {
                format!("It failed {} that people passed.", of(whole(failed), whole(totals[1]), "item"))
            }
        }
        (_, Some(error), Some(bias)) => {
            let lean = if bias.abs() > error / 2.0 {
                format!(", mostly too {}", if bias > 0.0 { "high" } else { "low" })
            } else {
                String::new()
            };
            format!("On {}, its score was {} from people's on average{lean}.", count(trust.n, "item"), figure(error))
        }
        _ if trust.reasons.is_empty() => format!("{matched}."),
        _ => {
            let chance = totals.dot(&table.column_totals()) / table.total().powi(2);
            format!("{matched}, where chance alone would match {}.", percent(chance))
        }
    }
}
