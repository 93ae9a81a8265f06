//! The bar that a cell is held to, resolved once from the settings. Every verdict on a sample, real or supposed, is given here.

use itertools::Itertools;
use smallvec::SmallVec;

use crate::{
    evidence::{Reading, Sample},
    ratings::{Cell, FAIL, Level, RatingPair, Ratings},
    report::{ErrorCounts, ErrorKind, Kind, Reason, Requirement, Verdict},
    settings::{Literal, Rule, Settings, fold_label},
    stats::{
        Estimate, Interval, Share, Table, exact_share, nightly_alpha, rare_share, reaches, sequential_share, wilson,
    },
};

/// The chance of false trust, and that of a false FAIL.
const ERROR_RATE: f64 = 0.05;

/// What the bounds behind a verdict allow for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Looks {
    /// Asking again as labels arrive.
    Repeated,
    One,
    /// Nothing: the point estimate decides.
    Point,
}

impl Looks {
    /// The exact rule speaks only of a cell's own ratings of a draw, so any other figure is held to the default rule.
    pub fn of(settings: &Settings) -> Self {
        match settings.trust.rule {
            Rule::Nightly | Rule::Exact => Self::Repeated,
            Rule::Once => Self::One,
            Rule::Point => Self::Point,
        }
    }

    /// The one-sided level of the bounds behind the verdict of `compare`, `estimate` or `agree`, on so many items.
    pub fn tail(self, items: f64) -> f64 {
        if self == Self::Repeated { nightly_alpha(items) } else { ERROR_RATE / 2.0 }
    }
}

/// For each level of a scale, whether it means a failure.
#[derive(Debug, Clone)]
pub struct Failures(Vec<bool>);

impl Failures {
    /// Those that `failure` names, or else `fail` on a pass/fail scale.
    pub fn of(ratings: &Ratings, cell: &Cell) -> Option<Self> {
        let (scale, name) = (ratings.scale(cell), ratings.name(cell));
        let Some(declared) = ratings.settings.dimension(&name.dimension, Some(&name.rubric_version)).failure else {
            return (scale.kind == Kind::PassFail).then(|| Self((0..2).map(|level| level == FAIL).collect()));
        };
        let is_named = |level: usize, literal: &Literal| match literal {
            Literal::Number(number) if scale.kind != Kind::Labels => *number == scale.values[level],
            _ => fold_label(&literal.to_string()) == fold_label(&scale.names[level]),
        };
        Some(Self((0..scale.levels()).map(|level| declared.all().iter().any(|it| is_named(level, it))).collect()))
    }

    pub fn has(&self, level: Level) -> bool {
        self.0[usize::from(level)]
    }

    /// The kind of error that the pair is, if it is one.
    pub fn error(&self, pair: &RatingPair) -> Option<ErrorKind> {
        match (self.has(pair.human_level), self.has(pair.reviewer_level)) {
            (true, false) => Some(ErrorKind::Miss),
            (false, true) => Some(ErrorKind::FalseAlarm),
            _ => None,
        }
    }

    /// The share of a class that the reviewer puts in that class.
    pub fn right_on(&self, class: Class, sample: &Sample, reading: Reading) -> Option<Share> {
        let is_of_class = |level| self.has(level) == (class == Class::Failures);
        sample.share_under(reading, |human, reviewer| is_of_class(human).then_some(is_of_class(reviewer)))
    }

    /// Whether any level of the scale is a failure.
    pub fn any(&self) -> bool {
        self.0.contains(&true)
    }

    /// The sample's items as they were labelled, with no weights. An item that is mainly one pair counts as that pair,
    /// so that an allowance for selection is not shown as a count.
    pub fn count(&self, sample: &Sample) -> ErrorCounts {
        let mut counts = ErrorCounts::default();
        let as_counted = |item: &[RatingPair]| match item.iter().find(|pair| !reaches(0.5, pair.weight)) {
            Some(&main) => SmallVec::<[_; 2]>::from_elem(RatingPair { weight: 1.0, ..main }, 1),
            None => item.into(),
        };
        for pair in sample.items().flat_map(as_counted) {
            let (all, flagged) = match self.has(pair.human_level) {
                true => (&mut counts.failures, &mut counts.caught),
                false => (&mut counts.good, &mut counts.false_alarms),
            };
            *all += pair.weight;
            *flagged += pair.weight * f64::from(self.has(pair.reviewer_level));
        }
        counts
    }
}

/// One of the two kinds of item, on each of which a reviewer has its own rate of errors.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Failures,
    Good,
}

/// What one cell has to show.
#[derive(Debug, Clone)]
pub struct Bar {
    pub required: Requirement,
    pub failures: Option<Failures>,
    pub looks: Looks,
    /// The part of the chance of false trust that this cell may spend. It is under 1 when versions share held-out labels.
    pub error_share: f64,
    pub min_human: u64,
}

/// What a sample alone says.
pub struct SampleVerdict {
    pub verdict: Verdict,
    /// Why it is not a PASS.
    pub reasons: Vec<Reason>,
}

impl Bar {
    /// A scale on which no rating means a failure has no rates, and is held to kappa.
    pub fn new(ratings: &Ratings, cell: &Cell) -> Self {
        let (settings, name) = (&ratings.settings, ratings.name(cell));
        let bar = Self {
            required: Requirement::of(settings, &name.dimension, &name.rubric_version),
            failures: Failures::of(ratings, cell),
            looks: Looks::of(settings),
            error_share: 1.0,
            min_human: settings.trust.min_human,
        };
        if bar.failures.is_some() { bar } else { bar.on_kappa(settings.trust.min_kappa) }
    }

    /// The same bar for a sample that is tested once, since another test has allowed for looking again and again.
    pub fn for_one_look(&self) -> Self {
        Self { looks: if self.looks == Looks::Point { Looks::Point } else { Looks::One }, ..self.clone() }
    }

    /// A bar on kappa alone.
    pub fn on_kappa(&self, min_kappa: f64) -> Self {
        Self { required: Requirement { min_kappa: Some(min_kappa), ..Requirement::default() }, ..self.clone() }
    }

    /// The share of a class on which the reviewer has to be right, if the bar has one.
    pub fn least_right(&self, class: Class) -> Option<f64> {
        match class {
            Class::Failures => self.required.min_caught,
            Class::Good => self.required.max_false_alarms.map(|most| 1.0 - most),
        }
    }

    /// The levels of the lower and of the upper bound on the kappa of `table`, which counts independent items.
    pub fn kappa_tails(&self, sample: &Sample, table: &Table) -> [f64; 2] {
        let nightly = nightly_alpha(table.total());
        let [below, above] = match (self.looks, self.required.min_kappa) {
            (Looks::Repeated, Some(min_kappa)) => [table.early_alpha(sample.kappa_weights(), min_kappa), nightly],
            _ => [ERROR_RATE; 2],
        };
        [below * self.error_share, above]
    }

    /// The sample's kappa, with the bounds that decide.
    pub fn kappa(&self, sample: &Sample) -> Estimate {
        sample.kappa(self.kappa_tails(sample, &sample.independent_table()))
    }

    /// The bounds that decide on a rate. Both rates have to hold for a PASS, so that needs no correction, and a FAIL may
    /// come from either.
    pub fn rate_bounds(&self, successes: f64, trials: f64) -> Estimate {
        let levels = [ERROR_RATE * self.error_share, ERROR_RATE / 2.0];
        match self.looks {
            Looks::Repeated => sequential_share(successes, trials, levels),
            Looks::One | Looks::Point => exact_share(successes, trials, levels),
        }
    }

    /// The share of a class on which the reviewer is right, under each reading. It has the bounds that decide, or without
    /// a bar 95% ones.
    fn right(&self, sample: &Sample, class: Class) -> Option<Vec<Estimate>> {
        let (failures, has_bar) = (self.failures.as_ref()?, self.least_right(class).is_some());
        let method = |right, all| if has_bar { self.rate_bounds(right, all) } else { rare_share(right, all) };
        let under = |reading| failures.right_on(class, sample, reading).map(|it| it.bounded_by(method));
        Some(sample.readings().map(|reading| under(reading).unwrap_or_default()).collect())
    }

    /// The share of the failures that it catches, and that of the good work that it flags.
    pub fn rates(&self, sample: &Sample) -> [Option<Estimate>; 2] {
        let [caught, passed] = [Class::Failures, Class::Good].map(|it| self.right(sample, it).map(Estimate::covering));
        [caught, passed.map(|passed| passed.map(|share| 1.0 - share))]
    }

    /// Whether a figure is shown to reach `least`, or to fall short of it.
    pub fn holds(&self, figure: &Estimate, least: f64) -> Verdict {
        let Some(figure) = figure.interval() else { return Verdict::Blocked };
        let point = Interval { low: figure.value, high: figure.value, ..figure };
        Verdict::of_bounds(if self.looks == Looks::Point { point } else { figure }, least)
    }

    /// The verdict that the figures of all the readings give, and otherwise BLOCKED.
    fn under_each(&self, figures: impl IntoIterator<Item = Estimate>, least: f64) -> Verdict {
        figures.into_iter().map(|figure| self.holds(&figure, least)).all_equal_value().unwrap_or(Verdict::Blocked)
    }

    /// What a class says, if the bar has a rate for it.
    pub fn on_class(&self, sample: &Sample, class: Class) -> Option<Verdict> {
        self.least_right(class).and_then(|least| Some(self.under_each(self.right(sample, class)?, least)))
    }

    /// What the kappa of `table` says, if it counts independent items that were picked as the sample's were.
    pub fn on_table(&self, sample: &Sample, table: &Table) -> Option<Verdict> {
        let (least, tails) = (self.required.min_kappa?, self.kappa_tails(sample, table));
        Some(self.under_each(sample.readings().map(|reading| sample.kappa_of(table, reading, tails)), least))
    }

    pub fn judge(&self, sample: &Sample) -> SampleVerdict {
        self.judge_with(sample, self.on_table(sample, &sample.independent_table()))
    }

    /// The same, where `by_kappa` is the verdict of a test of kappa. The pairs may be too few or too alike to bear one.
    pub fn judge_with(&self, sample: &Sample, by_kappa: Option<Verdict>) -> SampleVerdict {
        let table = sample.independent_table();
        let is_one_class = table.row_totals().iter().filter(|&&items| items > 0.0).count() == 1;
        let blocked = |reasons| SampleVerdict { verdict: Verdict::Blocked, reasons };
        let failed = |reasons| SampleVerdict { verdict: Verdict::Fail, reasons };
        if !reaches(sample.count() as f64 / sample.design_effect(), self.min_human as f64) {
            let one_class = is_one_class.then_some(Reason::OneClassGold);
            return blocked([Reason::TooFewHuman].into_iter().chain(one_class).collect());
        }
        if sample.flaw().is_some() {
            return blocked(vec![if is_one_class { Reason::OneClassGold } else { Reason::Inconclusive }]);
        }
        let parts = [
            (self.on_class(sample, Class::Failures), Reason::LowCaught),
            (self.on_class(sample, Class::Good), Reason::ManyFalseAlarms),
            (by_kappa.filter(|_| !is_one_class), Reason::LowKappa),
        ];
        let short: Vec<_> = parts.iter().filter(|part| part.0 == Some(Verdict::Fail)).map(|part| part.1).collect();
        let is_inaccurate = |least| {
            let accuracy = accuracy(sample).interval();
            !sample.scale().ordered && accuracy.is_some_and(|accuracy| !reaches(accuracy.high, least))
        };
        match Verdict::of_all(parts.iter().filter_map(|part| part.0)) {
            Verdict::Fail => failed(short),
            _ if is_one_class && self.required.min_kappa.is_some_and(is_inaccurate) => {
                failed(vec![Reason::LowAccuracy])
            }
            _ if is_one_class => blocked(vec![Reason::OneClassGold]),
            Verdict::Blocked => blocked(vec![Reason::Inconclusive]),
            Verdict::Pass => SampleVerdict { verdict: Verdict::Pass, reasons: Vec::new() },
        }
    }

    pub fn passes(&self, sample: &Sample) -> bool {
        self.judge(sample).verdict == Verdict::Pass
    }
}

/// The share of exact agreement, with 95% bounds.
pub fn accuracy(sample: &Sample) -> Estimate {
    sample.share(|human, reviewer| Some(human == reviewer), wilson)
}
