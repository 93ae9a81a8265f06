//! The one definition of each kind of finding. docs/findings.md is generated from it.

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How much a finding matters, worst first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// No verdict can be given until it is fixed.
    Blocker,
    /// It may change what the verdict means.
    Major,
    /// It is worth knowing.
    Minor,
}

macro_rules! codes {
    ($($variant:ident {
        name: $name:literal,
        severity: $severity:ident,
        meaning: $meaning:literal,
        trigger: $trigger:literal,
        fix: $fix:literal,
        $(says: ($unit:literal, $sentence:literal),)?
    })*) => {
        /// The causes that quis can name, in the order in which it ranks them.
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
        #[non_exhaustive]
        pub enum Code {
            $(#[doc = $meaning] #[serde(rename = $name)] $variant,)*
        }

        impl Code {
            /// Every code.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// The code as scripts see it.
            pub fn name(self) -> &'static str {
                match self { $(Self::$variant => $name,)* }
            }

            /// The usual severity of a finding with this code.
            pub fn severity(self) -> Severity {
                match self { $(Self::$variant => Severity::$severity,)* }
            }

            /// The code in plain words.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)* }
            }

            /// When the finding is raised, in Markdown.
            pub fn trigger(self) -> &'static str {
                match self { $(Self::$variant => $trigger,)* }
            }

            /// What to do about it. A finding may give advice that fits its case better.
            pub fn fix(self) -> &'static str {
                match self { $(Self::$variant => $fix,)* }
            }

            /// What a finding counts, and its message. That may have `{share}`, which is the count with its denominator,
            /// `{cases}` for the first few cases, `{all}` for many, and `{detail}`.
            pub(crate) fn says(self) -> (&'static str, &'static str) {
                match self { $($(Self::$variant => ($unit, $sentence),)?)* _ => ("", "{detail}") }
            }
        }
    };
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

codes! {
    MalformedInput {
        name: "malformed_input",
        severity: Blocker,
        meaning: "Too many rows cannot be read",
        trigger: "Over 1% of the rows of a file, or of all the evals or all the gold, cannot be read, and more than one.",
        fix: "Repair or remove those lines. If the item's id is under another key, name it as `item` under [fields].",
        says: ("file", "{detail}Not readable: {cases}."),
    }
    FieldNeverPresent {
        name: "field_never_present",
        severity: Blocker,
        meaning: "No row has a mapped field",
        trigger: "No row has a path that `[fields]` names.",
        fix: "Correct the path under [fields]. `quis init FILE --config trial.toml --force` shows the keys that a file has.",
        says: ("field", "{cases}."),
    }
    ProseRatings {
        name: "prose_ratings",
        severity: Blocker,
        meaning: "The ratings are prose",
        trigger: "Most of a gated cell's ratings, or most of the gold's, are phrases that are rarely repeated and that the other side never uses.",
        fix: "Set `extract` under [fields.evals] or [fields.gold] to a pattern that finds the rating, such as 'Verdict: (\\w+)', or name the right key as `label`. `quis init FILE --config trial.toml --force` proposes a pattern. If the phrases are labels, declare them as `labels` under [dimensions].",
        says: ("rater", "Prose stands in the place of {cases}."),
    }
    NoRatings {
        name: "no_ratings",
        severity: Blocker,
        meaning: "No reviewer rated anything",
        trigger: "No eval row holds a rating.",
        fix: "Check that the reviewers ran, and which key holds the rating.",
    }
    AmbiguousField {
        name: "ambiguous_field",
        severity: Blocker,
        meaning: "A field can be read in two ways",
        trigger: "Two keys give a row different labels, scores or sources; or both sides repeat an id, and a key that is not part of it tells the repeats apart and pairs them; or a row would replace one that has another id, or no reviewer and another `model`, or an unreadable time or round, or another alias of the dimension; or two files rate a labelled item differently, and nothing says which is later; or a file without reviewer names or times replaces half of another. It also withholds a PASS that does not survive counting the rows that were set aside as misses, and is then major unless notes under `error` were the cause.",
        fix: "Name the right key under `[fields]`, or set `date_order`.",
    }
    VersionUndeclared {
        name: "version_undeclared",
        severity: Blocker,
        meaning: "A rubric version is not declared",
        trigger: "Versions are declared and a row names another.",
        fix: "Add it to `versions` under [rubric], in its place from oldest to newest.",
        says: ("row", "{share} name a rubric version that is not declared ({cases})."),
    }
    RequiredReviewerMissing {
        name: "required_reviewer_missing",
        severity: Blocker,
        meaning: "A required reviewer did not run",
        trigger: "A required reviewer has no rating, or none under the latest declared version in use.",
        fix: "Run it.",
        says: ("required reviewer", "{share} gave no rating{detail}: {cases}."),
    }
    StaleInput {
        name: "stale_input",
        severity: Blocker,
        meaning: "The evals are too old",
        trigger: "The newest eval is older than `max_age`, or none has a time.",
        fix: "Restart the logger ([nightly](nightly.md)).",
    }
    ReviewerVanished {
        name: "reviewer_vanished",
        severity: Blocker,
        meaning: "A reviewer of the baseline is gone",
        trigger: "A reviewer or gated dimension of the baseline is gone.",
        fix: "Bring it back. If a reviewer has left for good, add it to `retired` under [trust]; for anything else that is meant, run `quis baseline accept --reason TEXT`.",
        says: ("check", "The baseline had {share} that are now missing: {cases}."),
    }
    PolicyLoosened {
        name: "policy_loosened",
        severity: Blocker,
        meaning: "The settings are looser than the baseline's",
        trigger: "A setting can make PASS easier than at the baseline, or tonight's rows would not pass under the baseline's settings ([nightly](nightly.md#baselines)).",
        fix: "Put the settings back. If the change is agreed, make this run the baseline: `quis baseline accept --reason TEXT`.",
        says: ("setting", "Against the baseline, a PASS may have become easier: {all}."),
    }
    GoldChanged {
        name: "gold_changed",
        severity: Blocker,
        meaning: "Human rows of the baseline were changed",
        trigger: "Human rows of the baseline were edited or removed.",
        fix: "Restore them, and correct a label by appending a new row or a retraction. If the change is meant, record it with `quis baseline accept --reason TEXT`.",
        says: ("human row", "Since the baseline, {share} have been edited or removed, on {cases}."),
    }
    BaselineMissing {
        name: "baseline_missing",
        severity: Blocker,
        meaning: "There is no baseline, and one is required",
        trigger: "The state holds no baseline, though the last report names one or `require_baseline` is set.",
        fix: "Restore the state folder. If this really is a first run, accept it with `quis baseline accept --reason TEXT`.",
    }
    ColumnUnread {
        name: "column_unread",
        severity: Major,
        meaning: "A column that looks like a rater's is not read",
        trigger: "A sheet has a column on people's scale that the settings do not name. It blocks if no column is named as people's, or if a reviewer passes while the columns of its earlier versions are not read.",
        fix: "To read it, remove `judge_columns` from the settings, or add it there. If it is no reviewer, list it in `ignored_columns`.",
    }
    NoOverlap {
        name: "no_overlap",
        severity: Major,
        meaning: "Ids in the gold do not match those in the evals",
        trigger: "Evals and gold share no item, or some labelled ids nearly match reviewed ones.",
        fix: "Use the same ids on both sides, or name the key that they share as `item` under [fields] or [fields.gold].",
    }
    GoldSourceUnknown {
        name: "gold_source_unknown",
        severity: Major,
        meaning: "Gold rows do not say who made them",
        trigger: "Gold rows have no source.",
        fix: "If people made them, pass --assume-human, or give each row \"source\": \"human\".",
        says: ("gold row", "{share} do not say who made them, and were left out."),
    }
    MachineInGold {
        name: "machine_in_gold",
        severity: Major,
        meaning: "Gold rows were not made by people",
        trigger: "Gold rows have a source that is not human.",
        fix: "Stop machines writing to the gold. If a source does mean a person, add it to `human_sources` under [provenance].",
        says: ("gold row", "{share} have a source that is not a person ({cases}). They were left out, which leaves {detail}."),
    }
    SuspectGold {
        name: "suspect_gold",
        severity: Blocker,
        meaning: "Human rows look like a machine's",
        trigger: "Human rows look like a machine's ([labelling](labelling.md)).",
        fix: "If a machine wrote them, give them another `source`. If a script imported people's labels quickly, give them one timestamp or pass --assume-human.",
    }
    ClockSetBack {
        name: "clock_set_back",
        severity: Major,
        meaning: "The clock was set back",
        trigger: "A cell would pass, but `as_of` is before that of a run recorded since the baseline was accepted.",
        fix: "Run with the true present. If an earlier run had a wrong date, run again and then `quis baseline accept --reason TEXT`.",
    }
    SelectiveRetries {
        name: "selective_retries",
        severity: Major,
        meaning: "A reviewer was run again where it had disagreed",
        trigger: "A PASS rests on running the reviewer again mainly where it had disagreed with people ([challenges](challenges.md)).",
        fix: "Run it once more on all the labelled items, or on a random sample of them, or label fresh items. Retry only reviews that errored.",
    }
    SelectiveRelabelling {
        name: "selective_relabelling",
        severity: Major,
        meaning: "People looked again where they had disagreed with the reviewer",
        trigger: "A PASS rests on second looks that went mainly to the items on which people had disagreed with the reviewer ([challenges](challenges.md)).",
        fix: "Keep the corrections, and take a blind second look with `quis label --recheck`.",
    }
    LabelsNotBlind {
        name: "labels_not_blind",
        severity: Major,
        meaning: "People saw the rating before they labelled",
        trigger: "A PASS rests on a column in which a person only marked `agree` or `disagree` ([challenges](challenges.md)).",
        fix: "Label blind, with `quis label --recheck`. If seeing the rating did not sway the person, set `assume_blind = true` under [provenance].",
    }
    UnrepresentativeGold {
        name: "unrepresentative_gold",
        severity: Major,
        meaning: "The labelled items are not like the rest of a reviewer's work",
        trigger: "The labelled items' ratings differ from the others' beyond chance, nothing says how they were picked, and the verdict depends on it; or no label stands for part of the log ([challenges](challenges.md)).",
        fix: "Say how they were picked with `--sampling`, or label items that are drawn at random, with `quis label`.",
    }
    TunedOnGold {
        name: "tuned_on_gold",
        severity: Major,
        meaning: "A version was tuned to the labelled items",
        trigger: "A reviewer would pass, but differs from an earlier version, a retired reviewer or its own earlier answers far more on labelled items than on unlabelled ones ([challenges](challenges.md)).",
        fix: "Label fresh items with `quis label`. From then on, set `holdout` under [trust], so that the verdict rests on labels that nobody tunes to.",
    }
    LabelsOutdated {
        name: "labels_outdated",
        severity: Major,
        meaning: "The labels no longer speak for a reviewer",
        trigger: "A cell would pass, but its recent ratings differ by `trust.max_shift` from those of the period that most labels come from, or its labels are older than `trust.max_label_age` ([challenges](challenges.md)).",
        fix: "Label recent items with `quis label`. To tell changed work from a changed reviewer without labels, have the items of `quis queue --canary 50` rated again every night.",
    }
    DrawMissing {
        name: "draw_missing",
        severity: Major,
        meaning: "Some labels are from a draw that the state lacks",
        trigger: "A gold row says that a weighted draw served its item, and no draw in the state did ([the exact rule](exact.md)). Its odds are unknown, so it is set aside like a targeted label.",
        fix: "Pass the --state that the draw was opened in, or restore that folder.",
        says: ("labelled item", "The labels on {share} are from a draw that the state does not have, so they were set aside."),
    }
    LowCoverage {
        name: "low_coverage",
        severity: Major,
        meaning: "A reviewer has not rated enough of the labelled items",
        trigger: "A cell would pass, but has a row for under `trust.min_coverage` of its gold items.",
        fix: "Run it on the labelled items that it has no row for.",
    }
    ReviewerChanged {
        name: "reviewer_changed",
        severity: Major,
        meaning: "A reviewer changed under the same name",
        trigger: "Its errors, or its ratings of a canary, changed on a date. With a state, it stands until fresh labels clear the reviewer or a baseline is accepted ([nightly](nightly.md)).",
        fix: "Find what changed that day: its model, its prompt, its tools, or the people who label. Label recent items, and give a deliberate change a new `rubric_version`.",
        says: ("check", "The reviewer changed in {share}: {cases}. Trust is decided on the items since."),
    }
    BaselineRegression {
        name: "baseline_regression",
        severity: Major,
        meaning: "A reviewer is worse than at the baseline",
        trigger: "A reviewer is clearly worse than at the baseline.",
        fix: "Read where it now disagrees with people, and undo what changed. To live with it, run `quis baseline accept --reason TEXT`.",
        says: ("check", "Kappa has clearly fallen since the baseline in {share}: {cases}."),
    }
    RubberStamp {
        name: "rubber_stamp",
        severity: Major,
        meaning: "A reviewer passes nearly everything",
        trigger: "One rating in the top half of the scale goes to 90% of the labelled items, and to over half of those that people rated lower, by Wilson's lower bound.",
        fix: "Its approval carries no information. Show it examples of failing work, ask for the faults before the verdict, or retire it.",
        says: ("check", "{cases}."),
    }
    UnanimousMiss {
        name: "unanimous_miss",
        severity: Major,
        meaning: "Every reviewer passed what people failed",
        trigger: "Every reviewer, and at least three, passed an item that people failed.",
        fix: "More reviewers will not help. Read those items, and add what people saw to the rubric.",
        says: ("item", "Every reviewer, and at least three, passed {share} that people failed: {cases}."),
    }
    HumansDisagree {
        name: "humans_disagree",
        severity: Major,
        meaning: "People do not agree with one another",
        trigger: "People agree too little with one another ([audits](audits.md)).",
        fix: "Have them talk through the items that they split on, write what they settle into the rubric, and label those again. More people on each item also steady the consensus.",
        says: ("check", "People agree with one another less than a reviewer has to agree with them in {share}: {cases}."),
    }
    Lenient {
        name: "lenient",
        severity: Major,
        meaning: "A reviewer rates higher than people",
        trigger: "The reviewer is above people by a tenth of the scale (ten points of pass rate), with p ≤ 0.01 after Bonferroni's correction over the cells.",
        fix: "Put examples of work that people rated low into the rubric, or raise the pass mark.",
        says: ("check", "The reviewer is more generous than people in {share}: {cases}."),
    }
    Harsh {
        name: "harsh",
        severity: Major,
        meaning: "A reviewer rates lower than people",
        trigger: "The reviewer is below people by as much, and as clearly, as `lenient` asks.",
        fix: "Put examples of work that people accepted into the rubric, or lower the pass mark.",
        says: ("check", "The reviewer is stricter than people in {share}: {cases}."),
    }
    LabelsAsShown {
        name: "labels_as_shown",
        severity: Major,
        meaning: "Pairwise labels seem to be read the wrong way round",
        trigger: "Under the order `ba`, a reviewer's label is mostly the opposite of its own under `ab`, or of people's, whichever candidate won.",
        fix: "If a label names the place where the winner was shown, and not the candidate, set `pairwise_labels = \"as_shown\"`.",
        says: ("check", "Under the order `ba`, {cases}."),
    }
    PositionBias {
        name: "position_bias",
        severity: Major,
        meaning: "A reviewer is swayed by the order shown",
        trigger: "The candidate shown first, or second, is favoured ([audits](audits.md)).",
        fix: "Show every pair in both orders, and count it as a tie when the two answers differ.",
        says: ("check", "The order shown sways the reviewer in {share}: {cases}."),
    }
    LengthBias {
        name: "length_bias",
        severity: Major,
        meaning: "A reviewer is swayed by length",
        trigger: "Length sways the reviewer more than it does people.",
        fix: "Say in the rubric that length is not merit, and add a short good example and a long bad one (or the reverse, if it favours short work).",
        says: ("check", "Length sways the reviewer more than it sways people in {share}: {cases}."),
    }
    SelfPreference {
        name: "self_preference",
        severity: Major,
        meaning: "A reviewer favours its own work",
        trigger: "The reviewer favours its own work more than people do.",
        fix: "Have a different model review that author's work, and keep the author's name out of the prompt.",
        says: ("check", "The reviewer favours its own work more than people do in {share}: {cases}."),
    }
    Overconfident {
        name: "overconfident",
        severity: Major,
        meaning: "A reviewer is surer than it is right",
        trigger: "Stated confidence is above agreement with people.",
        fix: "Do not use its `confidence` to decide what people need not check. The share of repeated runs that agree is often a better guide.",
        says: ("check", "The reviewer is surer than it is right in {share}: {cases}."),
    }
    WeakSlice {
        name: "weak_slice",
        severity: Major,
        meaning: "A reviewer is weak on one kind of item",
        trigger: "Agreement is lower for one value of a `--by` field.",
        fix: "Read its disagreements there and add guidance for that kind to the rubric, or send those items to people.",
        says: ("check", "The reviewer is weaker on one kind of item in {share}: {cases}."),
    }
    ErroredReviews {
        name: "errored_reviews",
        severity: Major,
        meaning: "Some reviews did not run",
        trigger: "Reviews errored or did not finish. It is minor if a nightly job's latest 24 hours had none.",
        fix: "Run them again. A later row for the same item makes up for an error.",
        says: ("review", "{share} errored or did not finish ({cases}). Whatever value they carry was left out."),
    }
    OrphanedReviews {
        name: "orphaned_reviews",
        severity: Major,
        meaning: "Reviews were left running",
        trigger: "Reviews were left running or pending.",
        fix: "Find the worker that dropped them, and run them again.",
        says: ("unfinished review", "{share} had no later row within {detail}: {cases}."),
    }
    SelfReview {
        name: "self_review",
        severity: Major,
        meaning: "Authors reviewed their own work",
        trigger: "Reviewers rated their own items.",
        fix: "Have another reviewer rate those items.",
        says: ("review", "In {share} the reviewer is the item's author ({cases}). They were left out."),
    }
    FailureAsRating {
        name: "failure_as_rating",
        severity: Major,
        meaning: "A failure may be written as a rating",
        trigger: "A reviewer gives an undeclared word that no person gives, and does so often or with a word such as `error`; or it often gives a score of 0 or less that no person gives, to good work as well as bad.",
        fix: "If the value stands for a review that failed, list it as `missing` under [dimensions].",
        says: ("rating", "No person gave these ratings: {cases}."),
    }
    GoldTypo {
        name: "gold_typo",
        severity: Major,
        meaning: "The gold may have a typo",
        trigger: "No labels are declared, and a word is under 1% of the gold and is used by no reviewer. Beside pass and fail it is left out, and beside other labels it counts.",
        fix: "Correct the gold, or list the word under `synonyms` in [dimensions]. If it is a label of its own, declare all the `labels`.",
        says: ("human label", "In {share} the word is rare, and no reviewer uses it: {all}."),
    }
    OffScale {
        name: "off_scale",
        severity: Major,
        meaning: "Ratings are off the scale",
        trigger: "Ratings are outside the range or labels.",
        fix: "Under [dimensions], list values that mean \"no answer\" as `missing`, or correct `range`, `labels` or `synonyms`.",
        says: ("rating", "{share} are off their scale and were left out, such as {cases}."),
    }
    UnevenCoverage {
        name: "uneven_coverage",
        severity: Major,
        meaning: "A reviewer has no review of some labelled items",
        trigger: "A cell would pass, but not once the labelled items that it has no row for count as misses ([challenges](challenges.md)).",
        fix: "Run it on those items. If the part that it rated was chosen without regard to the answers, set `trust.missing_at_random`.",
    }
    DimensionUnreviewed {
        name: "dimension_unreviewed",
        severity: Major,
        meaning: "People rated a dimension that no reviewer did",
        trigger: "People rated a dimension that no reviewer did.",
        fix: "Review it, or correct the spelling.",
        says: ("dimension", "No reviewer rated {share} that people did: {cases}."),
    }
    RubricEdited {
        name: "rubric_edited",
        severity: Major,
        meaning: "The rubric changed under the same version",
        trigger: "Criteria or scale changed under one version name.",
        fix: "Give the new rubric a new `rubric_version`, and keep the old settings under [dimensions.NAME.versions.OLD]. If its meaning is the same, run `quis baseline accept --reason TEXT`.",
        says: ("rubric", "Since the baseline, {share} changed under the same version name: {cases}."),
    }
    RubricDrift {
        name: "rubric_drift",
        severity: Major,
        meaning: "A rubric change moved the ratings",
        trigger: "A comparison is [`drifted`](methods.md#drift).",
        fix: "Do not compare ratings across these versions, and look again at any pass mark that was set under the old one.",
        says: ("comparison", "A new rubric version moved the ratings of the same items in {share}: {cases}. {detail}"),
    }
    RatingsUnstable {
        name: "ratings_unstable",
        severity: Major,
        meaning: "A rubric change reshuffled the ratings",
        trigger: "A comparison is `unstable`.",
        fix: "Rate some items twice under one version, to tell a noisy reviewer from a changed rubric.",
        says: ("comparison", "The same items got different ratings under a new rubric version in {share}: {cases}. {detail}"),
    }
    VersionsIncomparable {
        name: "versions_incomparable",
        severity: Major,
        meaning: "Rubric versions cannot be compared",
        trigger: "A comparison is `incomparable`.",
        fix: "Rate a fixed set of items under both versions, on one scale.",
        says: ("comparison", "A change of rubric cannot be told from a change in the work in {share}: {cases}. {detail}"),
    }
    RubricUnclear {
        name: "rubric_unclear",
        severity: Major,
        meaning: "Reviewers read the rubric differently",
        trigger: "Two reviewers agree under `min_kappa`, on at least `min_human` items, and either neither of them fails or people's alpha is under `min_kappa` too.",
        fix: "Read items that they split on (`quis queue --disputed`), and put what decides those into the rubric.",
        says: ("pair", "Agreement is under kappa {detail} in {share} of reviewers. The lowest is {cases}."),
    }
    NeverConverges {
        name: "never_converges",
        severity: Major,
        meaning: "Review loops do not settle",
        trigger: "A loop is exhausted.",
        fix: "Stop those loops and look at the checks, not the work: reviewers may be asking for opposite things.",
        says: ("review loop", "After {detail} rounds the score still moves in {share}: {cases}."),
    }
    BelowTarget {
        name: "below_target",
        severity: Major,
        meaning: "Review loops settled on poor work",
        trigger: "A loop has converged at a mean score under `convergence.target`, which defaults to the pass mark.",
        fix: "More rounds of the same will not help. Send that work to a person, or start it again.",
        says: ("review loop", "The score settled under the target in {share}: {cases}."),
    }
    QueueMismatch {
        name: "queue_mismatch",
        severity: Major,
        meaning: "The sampler and the count disagree",
        trigger: "The sampler's pool differs from the count of the rows.",
        fix: "This is a fault in quis: report it, with the input if you can. Until then, the queue may pass over items.",
    }
    QueueStalled {
        name: "queue_stalled",
        severity: Major,
        meaning: "Labels are needed and none arrive",
        trigger: "Labels are needed, and none has arrived within `max_age` of the days on which people label.",
        fix: "Have someone run `quis label`, and check that their labels reach the files in `gold`.",
        says: ("check", "Labels are needed for {share}, and none has arrived in the last {detail}."),
    }
    QueueStarved {
        name: "queue_starved",
        severity: Major,
        meaning: "The queue has nothing to show",
        trigger: "Items lack a label and none has content. It is minor if no verdict waits.",
        fix: "Log what was rated as `content`, name its key as `fields.content`, or supply it with --items. People who can look items up can use `quis queue --ids-only`.",
        says: ("judged item", "No human label exists for {share}, and none of them has content to show a person. {detail}"),
    }
    ModelChanged {
        name: "model_changed",
        severity: Major,
        meaning: "A reviewer's model changed",
        trigger: "One reviewer's rows name a new `model`; or a PASS rests on another model's ratings ([challenges](challenges.md)).",
        fix: "Trust that one model earned says little of another. Pin the model, or give each model its own reviewer name.",
        says: ("reviewer", "The model changed under the name of {share}: {cases}."),
    }
    ContentChanged {
        name: "content_changed",
        severity: Major,
        meaning: "Items changed after people labelled them",
        trigger: "A label's `content_hash` differs from the review's. It withholds a PASS that does not survive counting those labels as misses ([challenges](challenges.md)).",
        fix: "Label those items again. They are back in the queue.",
        says: ("labelled item", "On {share}, people saw other content than the reviewer did, by `content_hash`. Those labels were left out."),
    }
    GoldUnused {
        name: "gold_unused",
        severity: Minor,
        meaning: "Human labels serve no reviewer",
        trigger: "An item's labels are all for another version or round, or the reviewer's own.",
        fix: "If labels for an earlier version still hold, set `carry_over = true` under [provenance]. If not, label again.",
        says: ("labelled item", "On {share}, the human label is for another rubric version or round, or is the reviewer's own."),
    }
    TuningUnchecked {
        name: "tuning_unchecked",
        severity: Major,
        meaning: "A version may have been tuned to the labels",
        trigger: "A version would pass only on labels on which an earlier one did not, there is no holdout, and too few unlabelled items were rated under both to show that the change carries over.",
        fix: "Label fresh items, or set `holdout` under [trust]. Or rate some unlabelled items under both versions, so that quis can check.",
    }
    MalformedRows {
        name: "malformed_rows",
        severity: Minor,
        meaning: "A few rows cannot be read",
        trigger: "A few rows cannot be read.",
        fix: "Repair or remove those lines. A logger that is killed leaves a torn last line.",
        says: ("file", "Not readable: {cases}."),
    }
    WrongKind {
        name: "wrong_kind",
        severity: Minor,
        meaning: "Scores and labels are mixed",
        trigger: "A dimension of scores has words, such as a spreadsheet's `#DIV/0!`, or one of labels has scores.",
        fix: "Under [dimensions], list values that mean \"no answer\" as `missing`, or set a `pass_mark` to compare scores with pass and fail.",
        says: ("rating", "{share} are words among scores, or scores among labels, such as {cases}. They say nothing of trust."),
    }
    PassedOver {
        name: "passed_over",
        severity: Minor,
        meaning: "Some things in the inputs are not read as ratings",
        trigger: "A folder has files of no known format, a table has a row of totals, or an export has records that are not ratings, or are ratings of a kind that quis does not read.",
        fix: "Nothing, unless one of them should count. Then name the file itself, or [map](inputs.md) its fields.",
        says: ("kind", "Not read as ratings: {all}."),
    }
    UnreadableField {
        name: "unreadable_field",
        severity: Minor,
        meaning: "Some values of a field cannot be read",
        trigger: "A time, round, order or number cannot be understood, or a timestamp falls in 1970.",
        fix: "Write it as [rows](rows.md) describes.",
        says: ("field", "These values were read as absent: {cases}."),
    }
    HumanInEvals {
        name: "human_in_evals",
        severity: Minor,
        meaning: "The evals hold rows by people",
        trigger: "Eval rows have a human source.",
        fix: "To use them as gold, pass the file as --ratings.",
        says: ("eval row", "{share} have a human source, and were left out."),
    }
    ScaleAssumed {
        name: "scale_assumed",
        severity: Minor,
        meaning: "A scale was assumed",
        trigger: "A range was inferred.",
        fix: "Declare `range` under [dimensions], so that new scores cannot change the scale.",
        says: ("dimension", "The range of {share} was inferred from the scores: {cases}."),
    }
    VersionOrderAssumed {
        name: "version_order_assumed",
        severity: Minor,
        meaning: "The order of versions was assumed",
        trigger: "The order of versions was inferred.",
        fix: "List them, oldest first, as `versions` under [rubric].",
        says: ("change", "The order of {share} of rubric version was inferred: {cases}."),
    }
    RoundAssumed {
        name: "round_assumed",
        severity: Minor,
        meaning: "Gold was paired with the last round",
        trigger: "Gold without a round was paired with the last of several.",
        fix: "If people saw an earlier draft, give their rows its `round`.",
        says: ("labelled item", "On {share}, the human label names no round and was paired with the last of several."),
    }
    ReviewerBehind {
        name: "reviewer_behind",
        severity: Minor,
        meaning: "A reviewer has not run under the latest version",
        trigger: "A reviewer has not run under the version that others moved to.",
        fix: "Run the reviewer under the latest version, or add it to `retired` under [trust].",
        says: ("current check", "{share} rest on a rubric version that other reviewers have left: {cases}."),
    }
    MissingEvidence {
        name: "missing_evidence",
        severity: Minor,
        meaning: "A reviewer often gives no evidence",
        trigger: "Some reviews cite evidence, and over a tenth of one reviewer's do not, by Wilson's lower bound.",
        fix: "Ask the reviewer for its reasons and log them as `evidence`, so that a person can check a rating.",
        says: ("reviewer", "No evidence was cited by {cases}."),
    }
    UnusedSetting {
        name: "unused_setting",
        severity: Minor,
        meaning: "A setting names something that no row has",
        trigger: "A setting names a reviewer, dimension, version, source or field that no row has.",
        fix: "Correct or remove it.",
        says: ("name", "No row has {share} in the settings: {all}."),
    }
    RatingsReplaced {
        name: "ratings_replaced",
        severity: Minor,
        meaning: "Later ratings replaced earlier ones",
        trigger: "A reviewer or a person rated the same item again in the same round, and the rating changed.",
        fix: "Only the last counts. If the rows are about different items, raters or rounds, name that field under `[fields]`.",
        says: ("side", "A later row from the same rater replaced {cases}."),
    }
    Converged {
        name: "converged",
        severity: Minor,
        meaning: "Review loops have settled",
        trigger: "A loop has settled.",
        fix: "More rounds will tell you little. A settled score is not a good one: compare it with the loop's best round.",
        says: ("review loop", "The score has stopped moving in {share}: {cases}."),
    }
    WeightedLabels {
        name: "weighted_labels",
        severity: Minor,
        meaning: "Some labels are from a weighted draw",
        trigger: "A draw served some of the labelled items ([the exact rule](exact.md)). The message says which figures weigh them, and which leave them out.",
        fix: "For the figures that leave them out, label some items at random too: `quis label --uniform`.",
        says: ("labelled item", "The labels on {share} are from a weighted draw. Every figure on a reviewer weighs them, and the agreement among people leaves them out."),
    }
}
