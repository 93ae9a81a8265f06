//! A cell's verdict in words: why it is so, and the one step that comes next.

use super::disagreements;
use crate::{
    analysis::exact,
    evidence::{Evidence, MOST_LABELS_NEEDED},
    ratings::Cell,
    report::{Code, Picking, Reason, Role, Trust, Unused, Verdict},
    settings::Rule,
    stats::{Estimate, TOLERANCE},
    words::{count, figure, list_of, number, of, percent, sentences, shell_word, whole},
};

/// Failures are rare where it takes this many labels at random to find one.
const RARE_FAILURES: u64 = 4;

/// A forecast is a guess once it is this many times the labels at hand, and over [`FEW_LABELS`].
const MANY_TIMES: u64 = 3;
const FEW_LABELS: u64 = 100;

/// A mild imbalance cannot be seen in the log, so labels that are split as guides advise are asked about.
pub const EVENLY_SPLIT: &str = "The labels are split evenly, and are taken for a random sample. If you picked them, pass --sampling by_label or --sampling by_rating.";

pub const OUT_OF_REACH: &str = "It would take many times these labels to decide.";
pub const FIX_ERRORS: &str = "Fix its errors and run it again.";

/// Each part is whole sentences, or empty.
#[derive(Default)]
pub struct Explanation {
    pub why: String,
    pub next_step: String,
}

impl Explanation {
    pub fn new(why: impl Into<String>, next_step: impl Into<String>) -> Self {
        Self { why: why.into(), next_step: next_step.into() }
    }
}

/// Whether a forecast of `needed` more labels is worth showing to a team that has so many.
pub fn is_within_reach(needed: u64, labels: u64) -> bool {
    needed < MOST_LABELS_NEEDED && needed <= FEW_LABELS.max(MANY_TIMES * labels)
}

/// `cause` is what decided, if the figures did not. Only a cell that is in use gets a next step.
pub fn of_cell(evidence: &Evidence, cell: &Cell, trust: &Trust, cause: Option<Explanation>) -> Explanation {
    let wording = Wording { evidence, cell, trust };
    let Explanation { why, mut next_step } = cause.unwrap_or_else(|| wording.verdict());
    if trust.reasons.first() == Some(&Reason::Withheld(Code::TuningUnchecked)) {
        next_step.extend(wording.reading().map(|reading| format!(" {reading}")));
    }
    let earlier = trust.unused.counts.get(&Unused::Earlier).filter(|_| trust.labels_needed.is_some());
    if let Some(&items) = earlier.filter(|_| trust.changed_on.is_none()) {
        let items = count(items, "older labelled item");
        next_step += &format!(" Or have it rate the {items} too, which `quis queue --labelled` lists.");
    }
    let why = sentences(wording.changes().chain([why]).chain(wording.basis()));
    Explanation::new(why, if cell.is_live() { next_step } else { String::new() })
}

/// One figure that the bar names.
struct Requirement {
    /// The reason that a cell fails with, if this figure falls short.
    shortfall: Reason,
    leans_to_pass: bool,
    /// The words that follow "the bar is".
    bar: String,
    /// The words that follow "the labels show", if the figure's bounds lie on both sides of the bar.
    open_range: Option<String>,
}

impl Requirement {
    fn new(shortfall: Reason, estimate: &Estimate, least: f64) -> Self {
        let (asked, shown, of, written): (_, _, _, fn(f64) -> String) = match shortfall {
            Reason::LowCaught => ("to catch", "that it catches", " of the failures", percent),
            Reason::ManyFalseAlarms => ("to flag at most", "that it flags", " of the good items", percent),
            _ => ("a kappa of", "a kappa of", "", figure),
        };
        let meets = |value| if shortfall == Reason::ManyFalseAlarms { value <= least } else { value >= least };
        let (bar, open) = (written(least), estimate.interval().filter(|it| (it.low..=it.high).contains(&least)));
        let open_range =
            open.map(|it| format!("{shown} {} to {}{of}, against a bar of {bar}", written(it.low), written(it.high)));
        Self {
            shortfall,
            leans_to_pass: estimate.value().is_some_and(meets),
            bar: format!("{asked} {bar}{of}"),
            open_range,
        }
    }
}

struct Wording<'a> {
    evidence: &'a Evidence,
    cell: &'a Cell,
    trust: &'a Trust,
}

impl Wording<'_> {
    fn requirements(&self) -> Vec<Requirement> {
        let Trust { required, caught, false_alarms, kappa, .. } = self.trust;
        let parts = [
            (Reason::LowCaught, caught.as_ref(), required.min_caught),
            (Reason::ManyFalseAlarms, false_alarms.as_ref(), required.max_false_alarms),
            (Reason::LowKappa, Some(kappa), required.min_kappa),
        ];
        parts.into_iter().filter_map(|(reason, it, bar)| Some(Requirement::new(reason, it?, bar?))).collect()
    }

    fn bar(&self, is_named: impl Fn(&Requirement) -> bool) -> String {
        Vec::from_iter(self.requirements().into_iter().filter(is_named).map(|it| it.bar)).join(" and ")
    }

    fn verdict(&self) -> Explanation {
        let (trust, settings) = (self.trust, &self.evidence.settings);
        let improving = || self.reading().unwrap_or("Improve its prompt, or change its model.".into());
        let decided = if trust.verdict == Verdict::Fail { improving() } else { String::new() };
        // A guard may overrule a proof, and is then explained as under any rule.
        let proof =
            trust.proof.as_ref().filter(|proof| settings.trust.rule == Rule::Exact && proof.verdict == trust.verdict);
        if let Some(proof) = proof {
            let next = trust.next_proof.as_ref().map(exact::explanation::until_next);
            return match proof.verdict {
                Verdict::Blocked => Explanation::new("", &proof.statement),
                _ => Explanation::new(&proof.statement, next.unwrap_or(decided)),
            };
        }
        let why = match trust.reasons.first() {
            None => format!("It clearly meets the bar, which is {}.", self.bar(|_| true)),
            Some(Reason::LowCaught | Reason::ManyFalseAlarms | Reason::LowKappa) => {
                let bar = self.bar(|it| trust.reasons.contains(&it.shortfall));
                format!("It clearly falls short of the bar, which is {bar}.")
            }
            Some(Reason::LowAccuracy) => {
                "People gave every item the same rating, and it too often gave another.".into()
            }
            Some(Reason::TooFewHuman) if trust.answered == 0.0 => {
                let pattern = settings.fields.for_role(Role::Evals).extract;
                let fix = pattern.map_or(FIX_ERRORS, |_| "Check that the `extract` pattern matches its replies.");
                return Explanation::new(format!("It answered none of its {}.", count(trust.items, "item")), fix);
            }
            Some(Reason::TooFewHuman) if self.labels_at_hand() == 0 => {
                "No person has labelled an item that it rated.".into()
            }
            Some(Reason::TooFewHuman) => {
                format!("It has {}, and nothing is decided on fewer than {}.", self.labels(), settings.trust.min_human)
            }
            Some(Reason::OneClassGold) => {
                let items = count(trust.n, "item");
                format!("People gave all {items} the same rating, so agreeing with them shows nothing.")
            }
            Some(_) => return self.undecided(),
        };
        Explanation::new(why, if trust.verdict == Verdict::Blocked { self.labelling() } else { decided })
    }

    /// Labels are the step for a reviewer that looks good. Any other gains more from a better prompt.
    fn undecided(&self) -> Explanation {
        let (trust, requirements) = (self.trust, self.requirements());
        let leans_to_pass = requirements.iter().all(|it| it.leans_to_pass);
        let lean = match (trust.on_threshold, leans_to_pass) {
            (true, _) => "It sits on the bar, where more labels are unlikely to settle it",
            (_, true) => "It leans toward a PASS",
            (_, false) => "It leans toward a FAIL",
        };
        let ranges = Vec::from_iter(requirements.into_iter().filter_map(|it| it.open_range));
        let why = match ranges.is_empty() {
            true => format!("{lean}, but {} cannot show it.", self.labels()),
            false => format!("{lean}: {} show {}.", self.labels(), ranges.join(", and ")),
        };
        let has_forecast = self.short_of_a_class().is_some() || self.forecast().is_some();
        let labels_would_do = leans_to_pass && !trust.on_threshold && (has_forecast || trust.n < FEW_LABELS);
        let reading = self.reading().filter(|_| !labels_would_do);
        Explanation::new(why, reading.unwrap_or_else(|| self.labelling()))
    }

    /// The step of reading the cell's disagreements, if it has any that may be shown.
    fn reading(&self) -> Option<String> {
        let Self { evidence, cell, trust } = self;
        let disagreements = Some(disagreements::count(evidence, cell)).filter(|&found| found > 0)?;
        let others = || evidence.cells.all.iter().filter(|other| other.is_live() && other.id != cell.id);
        let mut command = String::from("quis disagreements");
        if others().any(|other| other.dimension == cell.dimension) {
            let has_twin = others().any(|other| (other.reviewer, other.dimension) == (cell.reviewer, cell.dimension));
            let name = if has_twin { trust.cell.versioned() } else { trust.cell.reviewer.clone() };
            command += &format!(" --reviewer {}", shell_word(&name));
        }
        if others().any(|other| other.dimension != cell.dimension) {
            command += &format!(" --dimension {}", shell_word(&trust.cell.dimension));
        }
        Some(format!("To improve it, read its {}: `{command}`.", count(disagreements, "disagreement")))
    }

    fn labels_at_hand(&self) -> u64 {
        self.trust.n + self.trust.tuning.as_ref().map_or(0, |tuning| tuning.n)
    }

    /// What the labels are worth as independent ones, if groups make that less. It is rounded down, so that too few
    /// never reads as enough.
    fn worth(&self) -> Option<u64> {
        let worth = self.trust.effective_n.filter(|_| !self.trust.is_weighed())?;
        Some((worth + TOLERANCE) as u64).filter(|&worth| worth < self.trust.n)
    }

    fn labels(&self) -> String {
        let labels = count(self.trust.n, if self.trust.tuning.is_some() { "held-out label" } else { "human label" });
        self.worth()
            .map_or(labels.clone(), |worth| format!("{labels} (worth {}, as items share groups)", number(worth)))
    }

    fn forecast(&self) -> Option<u64> {
        self.trust.labels_needed.filter(|&needed| is_within_reach(needed, self.labels_at_hand()))
    }

    fn labelling(&self) -> String {
        let trust = self.trust;
        if let Some(short) = self.short_of_a_class() {
            return short;
        }
        let source = if self.worth().is_some() { ", from new groups" } else { "" };
        let more =
            self.forecast().map_or(format!("more{source}"), |needed| format!("about {} more{source}", number(needed)));
        let unlabelled = whole(trust.answered * trust.items as f64).saturating_sub(self.labels_at_hand());
        let is_exact = self.evidence.settings.trust.rule == Rule::Exact;
        let reached = trust.proof.as_ref().map(|proof| proof.verdict).filter(|&it| it != Verdict::Blocked && !is_exact);
        match reached {
            _ if unlabelled == 0 => format!("Its items are all labelled: have it rate {more}, and label those."),
            Some(verdict) => {
                format!("Its draw has reached {verdict}, which counts under --rule exact. Or label more: `quis label`.")
            }
            _ if self.forecast() > Some(unlabelled) => format!(
                "Label {more}. Only {} of its items lack a label, so have it rate more too: `quis label`.",
                number(unlabelled)
            ),
            _ => format!("Label {more}: `quis label`."),
        }
    }

    /// The step for a bar on rates, in the labels that are short.
    fn short_of_a_class(&self) -> Option<String> {
        let trust = self.trust;
        let short = [(trust.failures_needed, "more failure"), (trust.good_needed, "more good item")];
        let short = Vec::from_iter(short.into_iter().filter_map(|(items, noun)| Some((items?, noun))));
        if short.is_empty() || !short.iter().all(|&(items, _)| is_within_reach(items, self.labels_at_hand())) {
            return None;
        }
        let short = Vec::from_iter(short.into_iter().map(|(items, noun)| count(items, noun))).join(" and ");
        // Items that the reviewer flagged are the easy place to look, and would hold none of its misses.
        let are_rare =
            trust.failures_needed.is_some_and(|failures| trust.labels_needed > Some(RARE_FAILURES * failures));
        Some(if are_rare && matches!(trust.sampling, Picking::Random | Picking::ByLabel) {
            format!(
                "Label about {short}. Failures are rare, so it is cheaper to add some that were found without the reviewer's help, as from complaints, and pass --sampling by_label."
            )
        } else if whole(trust.answered * trust.items as f64) <= self.labels_at_hand() {
            format!("Its items are all labelled: have it rate new ones, and label about {short}.")
        } else {
            format!("Label about {short}: `quis label`.")
        })
    }

    /// The sentences that open an explanation when only some of the cell's items count.
    fn changes(&self) -> impl Iterator<Item = String> {
        let Self { evidence, cell, trust } = self;
        let changed =
            trust.changed_on.iter().map(|day| format!("It changed on {day}, and only the items since then count."));
        let replaced =
            evidence.former_model_names(cell).map(|it| format!("It no longer uses {it}, whose ratings do not count."));
        changed.chain(replaced)
    }

    /// The sentences that close it: the labels that were used, how they were picked, and the work that it is about.
    fn basis(&self) -> impl Iterator<Item = String> {
        let trust = self.trust;
        let unused =
            trust.unused.counts.iter().map(|(cause, &labels)| format!("{} {}", number(labels), cause.meaning()));
        let used = (!trust.unused.counts.is_empty()).then(|| {
            format!("It is judged on {} ({}).", of(trust.n, trust.labelled(), "label"), list_of(usize::MAX, unused))
        });
        let picked = (trust.sampling != Picking::Random).then(|| {
            format!("The labels are taken as picked {}, and are weighed to its log.", trust.sampling.meaning())
        });
        let scope = trust.scope.as_ref().map(|scope| format!("That is for items with {scope}."));
        let holds_for = trust.holds_for.map(|shares| shares.map(percent)).map(|[least, most]| {
            let share = if least == most { format!("about {least}") } else { format!("{least} to {most}") };
            format!("With no unlabelled log to go by, the PASS holds where {share} of the work fails.")
        });
        let even = self.evidence.design(self.cell).is_evenly_split.then(|| EVENLY_SPLIT.to_owned());
        [used, picked, even, scope, holds_for].into_iter().flatten()
    }
}
