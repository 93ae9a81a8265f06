//! Reports built by hand, with something in every section.

use crate::{report::*, settings::RouteRule, stats::Estimate};

fn around(value: f64) -> Estimate {
    Estimate::new(value, value - 0.125, value + 0.125, 0.9)
}

fn day(number: usize) -> String {
    format!("2025-03-{:02}", number + 1)
}

fn challenges(word: &str) -> Vec<Challenge> {
    let challenge =
        |name: &str, outcome| Challenge { name: name.into(), outcome, explanation: format!("{word} held.") };
    vec![
        challenge("uneven_coverage", ChallengeOutcome::Survived),
        challenge("tuned_on_gold", ChallengeOutcome::NotApplicable),
    ]
}

/// A cell on labels that all start with `word`.
pub fn cell(word: &str, number: usize, verdict: Verdict, levels: usize) -> Trust {
    let (kappa, reasons) = match verdict {
        Verdict::Pass => (0.85, vec![]),
        Verdict::Fail => (0.2, vec![Reason::LowKappa]),
        Verdict::Blocked => (0.65, vec![Reason::Inconclusive]),
    };
    let count = |human: usize, reviewer: usize| 40.0 / (1 + 3 * human.abs_diff(reviewer)) as f64;
    let disagreement = |item: usize| Disagreement {
        item: format!("{word}{item}").into(),
        reviewer_said: word.into(),
        humans_said: word.into(),
        gap: 1.0,
        content: Some(word.into()),
        evidence: Some(word.into()),
        human_evidence: Some(word.into()),
        ..Disagreement::default()
    };
    Trust {
        cell: CellName { reviewer: format!("{word}{number}"), dimension: word.into(), rubric_version: word.into() },
        current: true,
        gated: true,
        verdict,
        reasons,
        challenges: if verdict == Verdict::Pass { challenges(word) } else { Vec::new() },
        explanation: format!("{word} matches people on 80 of 100 items."),
        why: format!("{word} has its reason."),
        required: Requirement { min_kappa: Some(0.6), ..Requirement::default() },
        kind: Kind::Labels,
        n: 100,
        items: 120,
        answered: 1.0,
        kappa: around(kappa),
        accuracy: around(0.8),
        confusion: Confusion {
            labels: (0..levels).map(|level| format!("{word}{level}")).collect(),
            counts: (0..levels).map(|human| (0..levels).map(|reviewer| count(human, reviewer)).collect()).collect(),
        },
        per_label: (0..levels)
            .map(|level| LabelFigures {
                label: format!("{word}{level}"),
                support: 30.0,
                f1: around(0.8),
                ..LabelFigures::default()
            })
            .collect(),
        changed_on: Some(day(12)),
        timeline: (0..20).map(|at| Day { day: day(at), n: 10, agreed: if at < 12 { 9.0 } else { 5.0 } }).collect(),
        disagreements: (0..25).map(disagreement).collect(),
        ..Trust::default()
    }
}

fn audit(word: &str, cells: &[Trust]) -> Audit {
    let result = |trust: &Trust| {
        let flagged = trust.verdict == Verdict::Fail;
        let estimate = around(if flagged { 0.8 } else { 0.5 });
        let measure = Measure { name: format!("{word} shown first"), n: 100, estimate, expected: Some(0.5), flagged };
        AuditResult {
            cell: trust.cell.clone(),
            n: 100,
            summary: format!("{word} was examined."),
            measures: vec![measure],
        }
    };
    let results = cells.iter().map(result).collect();
    Audit { name: "position".into(), title: "Does the order matter?".into(), examined: 300, needs: None, results }
}

fn history(word: &str, cells: &[Trust]) -> History {
    let point = |run| Point { run, kappa: 0.7, low: 0.3 + run as f64 / 100.0, high: 0.9 };
    let series = |trust: &Trust| Series { cell: trust.cell.clone(), points: (0..20).map(point).collect() };
    let as_of = |run| day(run) + "T02:00:00Z";
    let counts = Some(ErrorCounts { failures: 4.0, caught: 3.0, good: 6.0, false_alarms: 1.0 });
    let rates = MonthDay { counts, reviewer_pass_rate: Some(0.7), people_pass_rate: Some(0.6), ..MonthDay::default() };
    let month = |trust: &Trust| Month {
        cell: trust.cell.clone(),
        days: (0..20)
            .map(|at| MonthDay { day: day(at), ratings: 300, errors: 5, labels: 10, ..rates.clone() })
            .collect(),
        marks: vec![Mark { day: day(9), kind: MarkKind::Version, name: word.into() }],
    };
    History {
        runs: (0..20).map(|run| Night { as_of: as_of(run), verdict: Verdict::Pass, human_rows: 100 }).collect(),
        since_last_run: Some(SinceLastRun { as_of: as_of(18), verdict: Verdict::Pass, changes: vec![word.into()] }),
        baseline: Some(Decision { by: word.into(), at: as_of(3), reason: word.into(), run_as_of: as_of(2) }),
        series: cells.iter().map(series).collect(),
        months: cells.iter().map(month).collect(),
    }
}

fn convergence(word: &str, loops: usize) -> Convergence {
    let window = |number| Window {
        item: format!("{word}{number}").into(),
        dimension: word.into(),
        rubric_version: word.into(),
        state: LoopState::Converged,
        variance: Some(0.25),
        threshold: 0.5,
        converged_at: Some(4),
        best_round: 4,
        scores: [(1, 4.0), (2, 7.0), (3, 7.5), (4, 8.0)].into(),
        ..Window::default()
    };
    let windows = (0..loops).map(window).collect();
    Convergence { loops: loops as u64, converged: loops as u64, windows, ..Convergence::default() }
}

fn comparisons(word: &str, cells: &[Trust]) -> Comparisons {
    let said = || String::from(word);
    let item = ChangedItem {
        item: said(),
        change: ItemChange::Fixed,
        error: None,
        a_said: said(),
        b_said: said(),
        humans_said: Some(said()),
    };
    let pair = |trust: &Trust| Comparison {
        dimension: said(),
        a: said(),
        b: trust.cell.reviewer.clone(),
        difference: around(0.2),
        explanation: said(),
        items: vec![item.clone()],
        items_omitted: 3,
        ..Comparison::default()
    };
    let ranked = |(trust, rank): (&Trust, u64)| RankedCell {
        cell: trust.cell.clone(),
        verdict: trust.verdict,
        n: trust.n,
        kappa: trust.kappa.clone(),
        best_rank: rank,
        worst_rank: rank + 1,
        cost: Some(0.01 / rank as f64),
    };
    Comparisons {
        margin: 0.05,
        pairs: cells.iter().map(pair).collect(),
        ranking: cells.iter().zip(1..).map(ranked).collect(),
    }
}

fn slice_estimate(word: &str, trust: &Trust) -> SliceEstimate {
    let slice = [(word.into(), Some(word.into()))].into();
    SliceEstimate { cell: trust.cell.clone(), slice, raw: 0.8, estimate: around(0.6), ..SliceEstimate::default() }
}

fn route(word: &str, number: usize) -> Route {
    Route {
        dimension: format!("{word}{number}"),
        verdict: Verdict::Pass,
        explanation: word.into(),
        rule: Some(word.into()),
        conditions: Some(RouteRule::default()),
        settings: Some(word.into()),
        automated: 0.4,
        kappa: around(0.8),
        tradeoff: vec![RoutePoint { rule: String::new(), automated: 1.0, kappa: 0.4 }],
        ..Route::default()
    }
}

fn human_agreement(word: &str, number: usize) -> HumanAgreement {
    HumanAgreement {
        dimension: format!("{word}{number}"),
        rubric_version: word.into(),
        explanation: word.into(),
        alpha: Alphas { nominal: around(0.7), ..Alphas::default() },
        pairs: vec![Pair { a: word.into(), b: word.into(), n: 100, kappa: around(0.7) }],
        confused: vec![ConfusedRatings { a: word.into(), b: word.into(), items: 9 }],
        discuss: vec![SplitItem { item: word.into(), gap: 1.0, ratings: word.into(), content: Some(word.into()) }],
        ..HumanAgreement::default()
    }
}

/// A report in which every piece of users' text starts with `word`. Its cells pass, fail and block in turn,
/// and it has ten inputs and a hundred loops for each.
pub fn report(word: &str, cells: usize) -> Report {
    let verdicts = [Verdict::Pass, Verdict::Fail, Verdict::Blocked].into_iter().cycle();
    let trust: Vec<_> = (0..cells).zip(verdicts).map(|(number, verdict)| cell(word, number, verdict, 3)).collect();
    let drift = |trust: &Trust| Drift {
        reviewer: trust.cell.reviewer.clone(),
        dimension: word.into(),
        from: word.into(),
        to: word.into(),
        status: DriftStatus::Drifted,
        explanation: format!("{word} moved."),
        paired: 100,
        shift: around(-0.75),
        margin: 0.45,
        ..Drift::default()
    };
    let pair = |two: &[Trust]| {
        let [a, b] = [0, 1].map(|at| two[at].cell.reviewer.clone());
        Pair { a, b, n: 100, kappa: two[0].kappa.clone() }
    };
    let panel = |number| Agreement {
        dimension: format!("{word}{number}"),
        rubric_version: word.into(),
        alpha: around(0.5),
        pairs: trust.windows(2).take(20).map(pair).collect(),
        ..Agreement::default()
    };
    let input = |number| Input {
        path: format!("{word}{number}"),
        format: "jsonl".into(),
        rows: 100,
        counted: 97,
        excluded: [(Exclusion::Errored, 3)].into(),
        ..Input::default()
    };
    let dimension =
        |number| Dimension { name: format!("{word}{number}"), criteria: Some(word.into()), ..Dimension::default() };
    let idle = Audit { title: "Does length matter?".into(), needs: Some("a length field".into()), ..Audit::default() };
    Report {
        error: None,
        earlier_baseline: None,
        blocked_by: None,
        schema_version: SCHEMA_VERSION,
        verdict: Verdict::Fail,
        reason: format!("{word} does not agree with people."),
        next_step: format!("{word} needs a look."),
        as_of: Some("2025-03-20T02:00:00Z".into()),
        policy: Policy { min_kappa: 0.6, min_human: 5, min_answered: 0.9, ..Policy::default() },
        inputs: (0..cells * 10).map(input).collect(),
        gold: Gold { rows: 85, human: 2, machine: 83, by_source: [(word.into(), 83)].into(), ..Gold::default() },
        dimensions: (0..cells).map(dimension).collect(),
        agreement: (0..cells).map(panel).collect(),
        drift: trust.iter().map(drift).collect(),
        convergence: convergence(word, cells * 100),
        queue: Queue {
            state: QueueState::Open,
            judged: 120,
            human_labelled: 100,
            unlabelled: 20,
            servable: 15,
            items: None,
        },
        audits: vec![audit(word, &trust), idle],
        history: Some(history(word, &trust)),
        compare: comparisons(word, &trust),
        estimates: trust.iter().map(|trust| slice_estimate(word, trust)).collect(),
        route: (0..cells).map(|number| route(word, number)).collect(),
        agree: (0..cells).map(|number| human_agreement(word, number)).collect(),
        findings: vec![Finding::new(Code::RubberStamp, format!("{word} passed 39 of 40."), word)],
        trust,
    }
}
