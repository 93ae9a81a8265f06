//! Do the people who label agree with one another?

use super::Answer;
use crate::{
    assessment::Assessment,
    report::{Code, HumanAgreement, Verdict},
    words,
};

impl Assessment {
    /// How far people agree among themselves, on each dimension. It needs no reviewer.
    ///
    /// It is PASS if the lower bound of alpha reaches `trust.min_kappa` on every dimension that has no `gate = false`,
    /// and FAIL if the upper bound is under that on any.
    pub fn agree(&self) -> Answer<Vec<HumanAgreement>> {
        let (sections, settings) = (self.analysis.people(), &self.evidence.settings);
        let is_gated = |it: &&HumanAgreement| {
            it.current && settings.dimension(&it.dimension, Some(&it.rubric_version)).gate != Some(false)
        };
        let gated: Vec<_> = sections.iter().filter(is_gated).collect();
        let verdict = Verdict::of_all(gated.iter().map(|it| it.verdict));
        let names = words::list(gated.iter().filter(|it| it.verdict == verdict).map(|it| &it.dimension));
        let reason = match (&gated[..], verdict) {
            ([], _) if self.evidence.gold.votes().iter().any(|vote| vote.drawn) => {
                "Labels from a weighted draw do not count here. Have two people label the same items, with --uniform."
                    .into()
            }
            ([], _) => {
                "No item that counts has labels by two people. Have a second person label some of the same items."
                    .into()
            }
            ([only], _) => only.explanation.clone(),
            (_, Verdict::Pass) => format!("People agree well enough on every dimension: {names}."),
            (_, Verdict::Fail) => format!("People agree too little on: {names}."),
            (_, Verdict::Blocked) => format!("Too few items have labels by two people to decide: {names}."),
        };
        let findings = self.analysis.findings.iter().filter(|finding| finding.code != Code::NoRatings);
        Answer::new(verdict, reason, sections.to_vec(), findings.cloned().collect()).or_waiting()
    }
}
