//! Which reviewer, or which version of one, is better?

use super::Answer;
use crate::{
    analysis::decisions::{compare, names, ranking},
    assessment::Assessment,
    report::{Comparisons, RankedCell, Verdict},
    words,
};

/// The most dimensions whose best reviewers the reason names.
const MOST_LEADERS: usize = 5;

/// Follows a refusal, since "the new prompt" may be the reviewer's or that of the system which it reviews.
const OF_THE_WORK: &str =
    "To compare two versions of the work, and not of a reviewer: quis estimate --by FIELD --versus A B";

/// Which reviewers to compare. The default is a ranking of all.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct CompareRequest {
    /// A and B, each as `REVIEWER` for its current version or as `REVIEWER@VERSION`.
    pub pair: Option<[String; 2]>,
    /// The dimensions to compare on. Empty means all that have no `gate = false`.
    pub dimensions: Vec<String>,
    /// The most broken, fixed and differing items to list, of each kind and for each dimension.
    pub limit: usize,
}

impl Default for CompareRequest {
    fn default() -> Self {
        Self { pair: None, dimensions: Vec::new(), limit: 100 }
    }
}

impl Assessment {
    /// Compares two reviewers by their agreement with people, or ranks all.
    ///
    /// For two, it is PASS if B is shown to be no worse than A on every dimension that A rated, and FAIL if it is worse
    /// on any. A ranking is PASS if there is one, which says nothing of whether its reviewers can be trusted.
    pub fn compare(&self, request: &CompareRequest) -> Answer<Comparisons> {
        let answer = match &request.pair {
            Some([a, b]) => self.compare_two([a, b], request).map_err(|reason| format!("{reason} {OF_THE_WORK}")),
            None => self.rank(request),
        };
        answer.unwrap_or_else(|reason| self.answer(Verdict::Blocked, reason, self.no_comparisons()))
    }

    fn no_comparisons(&self) -> Comparisons {
        Comparisons { margin: self.evidence.settings.compare.margin, ..Comparisons::default() }
    }

    fn compare_two(&self, [a, b]: [&str; 2], request: &CompareRequest) -> Result<Answer<Comparisons>, String> {
        let pairs = compare::named(&self.evidence, &self.analysis.trust, [a, b], &request.dimensions, request.limit)?;
        let verdict = Verdict::of_all(pairs.iter().map(|pair| pair.verdict));
        let deciding = words::list(pairs.iter().filter(|pair| pair.verdict == verdict).map(|pair| &pair.dimension));
        let reason = match (&pairs[..], verdict) {
            ([], _) => format!("{a} has rated no dimension to compare on."),
            ([only], _) => only.explanation.clone(),
            (_, Verdict::Pass) => {
                format!("{b} is no worse than {a} on every dimension: {deciding}.")
            }
            (_, Verdict::Fail) => format!("{b} agrees with people less well than {a} on: {deciding}."),
            (_, Verdict::Blocked) => format!("{b} has not been shown to be as good as {a} on: {deciding}."),
        };
        Ok(self.answer(verdict, reason, Comparisons { pairs, ..self.no_comparisons() }).or_waiting())
    }

    fn rank(&self, request: &CompareRequest) -> Result<Answer<Comparisons>, String> {
        let names = &self.evidence.rows.vocabulary.dimensions;
        let dimensions = names::dimensions_named(&self.evidence, &request.dimensions)?;
        let mut ranking = ranking::rank(&self.evidence, &self.analysis.trust);
        ranking.retain(|ranked| names.find(&ranked.cell.dimension).is_some_and(|id| dimensions.contains(&id)));
        if ranking.is_empty() {
            return Err(
                "No dimension has two reviewers or versions with enough human labels to rank. Label more: quis label"
                    .into(),
            );
        }
        let leaders: Vec<_> =
            ranking.chunk_by(|a, b| a.cell.dimension == b.cell.dimension).take(MOST_LEADERS).map(leaders).collect();
        let withheld = self.analysis.trust.iter().filter(|trust| trust.is_unearned());
        let left_out = match withheld.map(|trust| &trust.cell).collect::<Vec<_>>() {
            cells if cells.is_empty() => String::new(),
            cells => format!(" Left out, since a challenge withheld their PASS: {}.", words::list(cells)),
        };
        let reason = leaders.join(" ") + &left_out;
        Ok(self.answer(Verdict::Pass, reason, Comparisons { ranking, ..self.no_comparisons() }))
    }
}

/// A sentence that names the best of one dimension's ranked cells.
fn leaders(cells: &[RankedCell]) -> String {
    let best: Vec<_> = cells.iter().filter(|it| it.best_rank == 1).map(|it| it.cell.versioned()).collect();
    match (&cells[0].cell.dimension, &best[..]) {
        (dimension, [only]) => format!("On {dimension}, {only} agrees best with people."),
        (dimension, several) => format!("On {dimension}, the best cannot be told apart: {}.", words::list(several)),
    }
}
