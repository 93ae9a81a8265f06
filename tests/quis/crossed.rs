//! The features that decide which labels count, crossed with one another. Every label here is simulated.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::{exact::open_seeded, support::*};

const ITEMS: usize = 600;
const LABELS: usize = 90;
const DRAWN: usize = 30;

#[derive(Debug)]
struct Case {
    seed: u64,
    holdout: bool,
    draw: bool,
    sampling: Option<&'static str>,
    groups: bool,
    retries: bool,
    baseline: bool,
    reviewers: usize,
    levels: usize,
}

impl Case {
    /// The numbers from 0 to 31 give a fractional factorial design of resolution IV, in which any three of the nine
    /// switches take all their combinations.
    fn numbered(number: u64) -> Self {
        let masks = [0b00001, 0b00010, 0b00100, 0b01000, 0b10000, 0b11110, 0b11101, 0b11011, 0b10111];
        let [holdout, draw, picked, other_way, groups, retries, baseline, three, scores] =
            masks.map(|mask| (number & mask).count_ones() % 2 == 1);
        let ways = [[None, Some("random")], [Some("by_rating:r0"), Some("by_label")]];
        Self {
            seed: number,
            holdout,
            draw,
            sampling: ways[usize::from(picked)][usize::from(other_way)],
            groups,
            retries,
            baseline,
            reviewers: if three { 3 } else { 1 },
            levels: if scores { 5 } else { 2 },
        }
    }

    fn row(&self, item: usize, level: usize, extra: Value) -> Value {
        let rating = if self.levels == 2 { json!({"label": level == 1}) } else { json!({"score": level + 1}) };
        let row = json!({"item": format!("i{item}"), "group": (self.groups && item % 6 < 2).then_some(item / 6)});
        with(with(vec![row], rating), extra).remove(0)
    }

    /// Each reviewer has rated under `v2`, and the first under `v1` too. Two people have labelled a third of the gold.
    fn project(&self) -> Scratch {
        let mut random = Rng::with_seed(self.seed);
        let truth: Vec<_> = (0..ITEMS).map(|_| random.usize(..self.levels).max(random.usize(..self.levels))).collect();
        let mut rate = |item: usize| if random.f64() < 0.1 { random.usize(..self.levels) } else { truth[item] };
        let said: Vec<Vec<_>> = (0..=self.reviewers).map(|_| (0..ITEMS).map(&mut rate).collect()).collect();
        let review = |at: usize, item, level| {
            let version = if at == 0 { "v1" } else { "v2" };
            let reviewer = format!("r{}", at.saturating_sub(1));
            self.row(item, level, json!({"reviewer": reviewer, "rubric_version": version, "content": item.to_string()}))
        };
        let mut evals = Vec::new();
        for (at, said) in said.iter().enumerate() {
            evals.extend(said.iter().enumerate().map(|(item, &level)| review(at, item, level)));
        }

        let strata = match self.sampling {
            Some("by_label") => &truth,
            Some("by_rating:r0") => &said[1],
            _ => &vec![0; ITEMS],
        };
        let mut labelled = Vec::from_iter(0..ITEMS);
        labelled.sort_by_cached_key(|&item| strata[..item].iter().filter(|&&other| other == strata[item]).count());
        labelled.truncate(LABELS);
        let label = |item, level, person| self.row(item, level, json!({"reviewer": person, "source": "human"}));
        let mut gold: Vec<_> = labelled.iter().map(|&item| label(item, truth[item], "h1")).collect();
        gold.extend(labelled.iter().step_by(3).map(|&item| label(item, rate(item), "h2")));
        if self.retries {
            let missed = labelled.iter().filter(|&&item| said[1][item] != truth[item]);
            evals.extend(missed.map(|&item| review(1, item, truth[item])));
        }

        // A low bar lets so small a log have a draw, and brings many cases as far as the challenges.
        let mut toml = String::from("as_of = '2026-03-01'\ntrust.min_kappa = 0.3\n");
        toml.extend(self.holdout.then_some("trust.holdout = 0.5\n"));
        toml.extend(self.sampling.map(|way| format!("provenance.sampling = '{way}'\n")));
        toml.extend((self.draw || self.baseline).then_some("state = 'state'\n"));
        let project = Scratch::project(&evals, &gold, &toml);
        if self.draw {
            open_seeded(&project, self.seed);
            let served = project.quis(&["queue", "--limit", &DRAWN.to_string()]).json["queue"]["items"].take();
            for served in served.as_array().unwrap() {
                let item = crate::exact::number(served);
                gold.extend(with(vec![served.clone()], label(item, truth[item], "h1")));
            }
            project.write("gold.jsonl", lines(&gold));
        }
        if self.baseline {
            project.quis(&["run"]);
            let accepted = project.quis(&["baseline", "accept", "--by", "sim-1", "--reason", "a test"]);
            assert_eq!(accepted.code, 0, "{self:?}: {accepted:?}");
        }
        project
    }

    fn check(&self) {
        let project = self.project();
        let ask = |arguments: &[&str]| {
            let rule = if self.draw && self.baseline == self.groups { "exact" } else { "nightly" };
            let outcome = project.quis(&[arguments, &["--rule", rule]].concat());
            assert!(matches!(outcome.code, 0 | 1 | 3) && outcome.json["error"].is_null(), "{self:?}: {outcome:?}");
            outcome.json
        };
        // The run comes last, since it adds to the state that the others read.
        let [trust, pair, ranking, estimate, route, agree, drift, _] = [
            &["trust", "r0"][..],
            &["compare", "r0@v1", "r0@v2", "--limit", "10"],
            &["compare"],
            &["estimate"],
            &["route"],
            &["agree"],
            &["drift"],
            &["run"],
        ]
        .map(ask);
        let report: Value = serde_json::from_str(&project.read("out/report.json")).unwrap();
        let first_cells = json!(report["trust"].as_array().unwrap()[..2]);
        for (name, answer, section) in [
            ("trust", &trust["trust"], &first_cells),
            ("pair", &pair["compare"]["pairs"], &report["compare"]["pairs"]),
            ("ranking", &ranking["compare"]["ranking"], &report["compare"]["ranking"]),
            ("estimate", &estimate["estimates"], &report["estimates"]),
            ("route", &route["route"], &report["route"]),
            ("agree", &agree["agree"], &report["agree"]),
            ("drift", &drift["drift"], &report["drift"]),
        ] {
            assert!(answer == section, "{self:?}: {name} gives\n{answer}\nand the report has\n{section}");
            assert!(name == "ranking" || section[0].is_object(), "{self:?}: {name} is empty");
        }
        let cell = &first_cells[1];
        assert_eq!((cell["drawn"].is_u64(), cell["tuning"].is_object()), (self.draw, self.holdout), "{self:?}");
        assert!(cell["kappa"]["value"].as_f64().unwrap() > 0.4, "{self:?}: {cell}");
    }
}

#[test]
fn each_command_gives_its_section_of_the_report_however_the_features_are_crossed() {
    (0..32).for_each(|number| Case::numbered(number).check());
}
