//! Programs that were written against the documented Rust API of a release still compile and run.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc};

use quis::{
    Error, ErrorCode,
    settings::{Literal, Rule},
    stats::{Estimate, Interval, Table, Undefined, Weights, nightly_alpha, wilson},
};

use crate::support::{Scratch, assert_close, flipped, human, judged, lines, truth};

/// Compiles only if the struct has these public fields, of exactly these types, and the released traits.
macro_rules! fields {
    ($name:ident; $($field:ident: $kind:ty),*) => {
        const _: fn(&$name) = |value| {
            has_released_traits(value);
            $(let _: *const $kind = &raw const value.$field;)*
        };
    };
}

/// Compiles only if the enum has these variants, and the released traits.
macro_rules! variants {
    ($name:ident; $($variant:ident),*) => {
        const _: fn() = || [$($name::$variant),*].iter().copied().for_each(|value| has_released_traits(&value));
    };
}

fn has_released_traits<T>(_: &T)
where
    T: Clone + PartialEq + std::fmt::Debug + Send + Sync + serde::Serialize + serde::de::DeserializeOwned,
{
}

mod statistics_and_errors {
    use super::*;

    fields! { Interval; value: f64, low: f64, high: f64, level: f64 }
    fields! { Undefined; reason: String }
    variants! { Weights; Unweighted, Linear, Quadratic }
    fields! { Error; code: ErrorCode, message: String, fix: String, file: Option<String>, line: Option<u64> }
    variants! {
        ErrorCode;
        Usage, Settings, UnreadableInput, LimitExceeded, WriteFailed, DamagedState, Interrupted, Internal
    }
}

mod report {
    use quis::report::*;

    use super::*;

    fields! { Audit; name: String, title: String, examined: u64, needs: Option<String>, results: Vec<AuditResult> }
    fields! { AuditResult; cell: CellName, n: u64, summary: String, measures: Vec<Measure> }
    fields! { Measure; name: String, n: u64, estimate: Estimate, expected: Option<f64>, flagged: bool }
    fields! {
        Agreement;
        dimension: String, rubric_version: String, alpha: Estimate, human_alpha: Estimate, pairs: Vec<Pair>
    }
    fields! {
        Drift;
        reviewer: String, dimension: String, from: String, to: String, status: DriftStatus, explanation: String,
        paired: u64, shift: Estimate, shift_label: Option<String>, margin: f64, p_adjusted: Option<f64>,
        kappa: Estimate, human_kappa_change: Estimate
    }
    variants! { DriftStatus; Incomparable, Drifted, Unstable, Stable, Inconclusive }
    fields! { Pair; a: String, b: String, n: u64, kappa: Estimate }
    fields! {
        Convergence;
        loops: u64, converged: u64, open: u64, exhausted: u64, windows: Vec<Window>, windows_omitted: u64
    }
    variants! { LoopState; Exhausted, Open, Converged }
    fields! {
        Window;
        item: Arc<str>, dimension: Arc<str>, rubric_version: Arc<str>, state: LoopState, variance: Option<f64>,
        threshold: f64, converged_at: Option<i64>, slope: f64, spread: f64, best_round: i64, scores: Box<[(i64, f64)]>
    }
    fields! { Finding; code: Code, severity: Severity, message: String, fix: String }
    fields! { Decision; by: String, at: String, reason: String, run_as_of: String }
    fields! {
        History;
        runs: Vec<Night>, since_last_run: Option<SinceLastRun>, baseline: Option<Decision>, series: Vec<Series>
    }
    fields! { Night; as_of: String, verdict: Verdict, human_rows: u64 }
    fields! { Point; run: usize, kappa: f64, low: f64, high: f64 }
    fields! { Series; cell: CellName, points: Vec<Point> }
    fields! { SinceLastRun; as_of: String, verdict: Verdict, changes: Vec<String> }
    fields! {
        Dimension;
        name: String, rubric_version: Option<String>, kind: Kind, criteria: Option<String>, range: Option<[f64; 2]>,
        step: Option<f64>, labels: Vec<String>, ordered: bool, pass_mark: Option<f64>, assumed: bool, gate: bool
    }
    variants! { Exclusion; Malformed, NotHuman, HumanSource, Errored, NoRating, SelfReview, WrongKind, OffScale }
    fields! {
        Gold;
        rows: u64, human: u64, machine: u64, unknown: u64, by_source: BTreeMap<String, u64>,
        human_sources: Vec<String>
    }
    fields! {
        Input;
        path: String, role: Role, format: String, digest: String, rows: u64, counted: u64,
        excluded: BTreeMap<Exclusion, u64>
    }
    variants! { Kind; PassFail, Labels, Scores }
    variants! { Role; Evals, Gold, Items }
    fields! {
        Queue;
        state: QueueState, judged: u64, human_labelled: u64, unlabelled: u64, servable: u64,
        items: Option<Vec<QueueItem>>
    }
    fields! {
        QueueItem;
        item: String, dimension: String, content: Option<String>, round: Option<i32>, sampling: Option<String>
    }
    variants! { QueueState; Empty, Done, Starved, Open }
    fields! { CellName; reviewer: String, dimension: String, rubric_version: String }
    fields! { Confusion; labels: Vec<String>, counts: Vec<Vec<f64>> }
    fields! { Day; day: String, n: u64, agreed: f64 }
    fields! {
        Disagreement;
        item: Box<str>, reviewer_said: Arc<str>, humans_said: Arc<str>, gap: f64, content: Option<Box<str>>,
        evidence: Option<Box<str>>
    }
    fields! { Kappas; unweighted: Option<f64>, linear: Option<f64>, quadratic: Option<f64> }
    fields! { Position; first: Estimate, consistent: Estimate }
    variants! { Reason; ScaleMismatch, TooFewHuman, OneClassGold, TooManyErrors, Inconclusive, LowKappa, LowAccuracy }
    fields! {
        ScoreFigures;
        bias: Option<f64>, mae: Option<f64>, rmse: Option<f64>, pearson: Option<f64>, spearman: Option<f64>,
        kendall: Option<f64>
    }
    fields! { Targeted; n: u64, accuracy: Estimate }
    fields! {
        Trust;
        cell: CellName, current: bool, gated: bool, verdict: Verdict, reasons: Vec<Reason>, explanation: String,
        kind: Kind, n: u64, effective_n: Option<f64>, items: u64, answered: f64, labels_needed: Option<u64>,
        kappa: Estimate, weights: Weights, kappas: Kappas, ac1: Option<f64>, accuracy: Estimate, confusion: Confusion,
        tpr: Option<Estimate>, tnr: Option<Estimate>, scores: ScoreFigures, targeted: Option<Targeted>,
        position: Option<Position>, corrected: Option<Estimate>, changed_on: Option<String>, timeline: Vec<Day>,
        disagreements: Vec<Disagreement>, disagreements_omitted: u64
    }
    fields! {
        Report;
        schema_version: u32, verdict: Verdict, reason: String, next_step: String, as_of: Option<String>,
        policy: Policy, inputs: Vec<Input>, gold: Gold, dimensions: Vec<Dimension>, trust: Vec<Trust>,
        agreement: Vec<Agreement>, drift: Vec<Drift>, convergence: Convergence, queue: Queue, audits: Vec<Audit>,
        history: Option<History>, findings: Vec<Finding>, error: Option<quis::Error>
    }
    fields! {
        Policy;
        rule: Rule, rule_note: String, min_kappa: f64, min_human: u64, min_answered: f64, drift_margin: f64
    }
    variants! {
        Code;
        MalformedInput, FieldNeverPresent, NoRatings, AmbiguousField, VersionUndeclared, RequiredReviewerMissing,
        StaleInput, ReviewerVanished, PolicyLoosened, GoldChanged, NoOverlap, GoldSourceUnknown, MachineInGold,
        SuspectGold, ReviewerChanged, BaselineRegression, RubberStamp, UnanimousMiss, HumansDisagree, Lenient, Harsh,
        PositionBias, LengthBias, SelfPreference, Overconfident, WeakSlice, ErroredReviews, OrphanedReviews,
        SelfReview, OffScale, UnevenCoverage, DimensionUnreviewed, RubricEdited, RubricDrift, RatingsUnstable,
        VersionsIncomparable, RubricUnclear, NeverConverges, QueueMismatch, QueueStalled, QueueStarved, ModelChanged,
        ContentChanged, GoldUnused, MalformedRows, WrongKind, UnreadableField, HumanInEvals, ScaleAssumed,
        VersionOrderAssumed, RoundAssumed, ReviewerBehind, MissingEvidence, UnusedSetting, Converged
    }
}

mod settings {
    use quis::settings::*;

    use super::*;

    fields! {
        DimensionSettings;
        criteria: Option<String>, range: Option<[f64; 2]>, step: Option<f64>, pass_mark: Option<f64>,
        missing: Option<Vec<Literal>>, gate: Option<bool>, labels: Option<Vec<Literal>>, ordered: Option<bool>,
        synonyms: Option<BTreeMap<String, Vec<Literal>>>, versions: BTreeMap<String, DimensionSettings>
    }
    variants! { DateOrder; DayFirst, MonthFirst }
    variants! {
        Format;
        Jsonl, Json, Csv, Tsv, Parquet, Arrow, Promptfoo, Inspect, Langfuse, LabelStudio, Mlflow, Phoenix
    }
    fields! { AuditSettings; epsilon: f64 }
    fields! { ConvergenceSettings; rounds: usize, max_rounds: usize, measure: Measure, threshold: Option<f64> }
    fields! { DriftSettings; margin: f64, from: Option<String>, to: Option<String> }
    variants! { Measure; SampleVariance, PopulationVariance, Range }
    fields! { Provenance; human_sources: Vec<String>, assume_human: bool, carry_over: bool }
    fields! { QueueSettings; seed: u64 }
    fields! { Rubric; versions: Vec<String> }
    variants! { Rule; Nightly, Once, Point }
    fields! {
        TrustSettings;
        rule: Rule, min_kappa: f64, min_human: u64, min_answered: f64, weights: Weights, required: Vec<String>,
        retired: Vec<String>
    }
    fields! {
        Settings;
        evals: Vec<PathBuf>, gold: Vec<PathBuf>, ratings: Vec<PathBuf>, items: Vec<PathBuf>, format: Option<Format>,
        human_columns: Vec<String>, judge_columns: Vec<String>, date_order: Option<DateOrder>,
        error_statuses: Vec<String>, out: PathBuf, state: Option<PathBuf>, max_age: Option<String>,
        as_of: Option<String>, fail_on: Vec<String>, by: Vec<String>, fields: Fields, provenance: Provenance,
        trust: TrustSettings, rubric: Rubric, dimensions: BTreeMap<String, DimensionSettings>, drift: DriftSettings,
        convergence: ConvergenceSettings, queue: QueueSettings, audits: AuditSettings
    }
    variants! {
        Field;
        Item, Reviewer, Label, Score, Scores, Dimension, RubricVersion, Round, Timestamp, Source, Status, IsError,
        Error, Author, Content, Evidence, Order, Sampling, Retracted, Confidence, Length, Group, Model, ContentHash,
        Cost, AuthorA, AuthorB, LengthA, LengthB
    }
    fields! {
        Fields;
        gold: BTreeMap<Field, String>, evals: BTreeMap<Field, String>, items: BTreeMap<Field, String>,
        all: BTreeMap<Field, String>
    }
}

/// These four enums were released without `#[non_exhaustive]`, so they may never gain a variant.
const _: fn(quis::Verdict, quis::report::Severity, Estimate, Literal) = |verdict, severity, estimate, literal| {
    use quis::{Verdict, report::Severity};
    let (Verdict::Pass | Verdict::Fail | Verdict::Blocked) = verdict;
    let (Severity::Blocker | Severity::Major | Severity::Minor) = severity;
    let (Estimate::Defined(_) | Estimate::Undefined(_)) = estimate;
    let (Literal::Flag(_) | Literal::Number(_) | Literal::Text(_)) = literal;
};

/// With one item in ten turned over, all from pass to fail, agreement is 0.9 and chance agreement 0.5: kappa is 0.8.
#[test]
fn a_program_that_runs_quis_on_files_and_on_text_still_works() -> quis::Result<()> {
    use quis::settings::Field;

    let (evals, gold) = (judged("j", &flipped(&truth(200), 10)), human(&truth(200)));
    let scratch = Scratch::project(&evals, &gold, "");
    let mut settings = quis::Settings::from_file(scratch.path("quis.toml"))?;
    settings.trust.rule = Rule::Once;
    settings.fields.all.insert(Field::Item, "item".into());
    for report in [quis::run(&settings)?, quis::run_jsonl(&settings, lines(&evals), lines(&gold).into_bytes())?] {
        assert_eq!((report.verdict, report.schema_version), (quis::Verdict::Pass, quis::report::SCHEMA_VERSION));
        assert_close(report.trust[0].kappa.value(), 0.8);
        assert_eq!(format!("{} is {}", report.trust[0].cell, report.verdict), "j is PASS");
    }
    let error: Box<dyn std::error::Error> = quis::Settings::from_toml("no_such_setting = 1").unwrap_err().into();
    assert!(error.to_string().contains("no_such_setting"));
    assert!(quis::report::Code::ALL.iter().all(|code| !code.name().is_empty() && !code.meaning().is_empty()));
    Ok(())
}

#[test]
fn a_program_that_uses_the_statistics_alone_still_works() {
    let mut table = Table::new(2);
    [(0, 0, 100.0), (1, 0, 20.0), (1, 1, 80.0)]
        .into_iter()
        .for_each(|(row, column, items)| table.add(row, column, items));
    assert_eq!((table.levels(), table.total(), Weights::Linear.name()), (2, 200.0, "linear"));
    assert_close(table.kappa(Weights::Unweighted), 0.8);
    assert_close(table.kappa_bounds(Weights::Linear, nightly_alpha(100.0)).value(), 0.8);
    assert_eq!(table.accuracy().interval(), wilson(180.0, 200.0).interval());
    assert!(table.ac1().is_some());
}
