//! Checks the number of items that wait for a label, which the sampler and the queue each count in their own way.

use crate::{
    analysis::Sections,
    analysis::sampler,
    ratings::Ratings,
    report::{Code, Finding},
    words::{number, of},
};

pub fn queue_mismatch(ratings: &Ratings, Sections { queue, .. }: &Sections) -> Option<Finding> {
    let (unlabelled, servable) = sampler::tally(ratings);
    ((unlabelled, servable) != (queue.unlabelled, queue.servable)).then(|| {
        let message = format!(
            "The rows show no human label for {}, {} with content, but the sampler holds {}, {} with content.",
            of(queue.unlabelled, queue.judged, "judged item"),
            number(queue.servable),
            number(unlabelled),
            number(servable),
        );
        Code::QueueMismatch.finding(message)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Settings,
        analysis::Analysis,
        evidence::Evidence,
        ingest::{self, PlannedInput, input::Source},
        report::Role,
    };

    #[test]
    fn a_count_that_loses_an_item_is_a_finding() {
        let evals = "{\"item\":1,\"label\":true,\"content\":\"a\"}\n{\"item\":2,\"label\":true}\n";
        let plan = [PlannedInput::new(Source::memory("evals", evals.as_bytes()), Role::Evals)];
        let settings = Settings::default().validate().unwrap();
        let rows = ingest::read_rows(&plan, &settings, &|_| ()).unwrap().into();
        let ratings = || Ratings::new(&rows, &settings, &[]).unwrap();
        let found = |ratings: Ratings| {
            Analysis::new(Evidence::new(ratings.into(), None).into())
                .unwrap()
                .findings
                .into_iter()
                .find(|finding| finding.code == Code::QueueMismatch)
        };
        assert_eq!(found(ratings()), None);
        let mut ratings = ratings();
        ratings.queue_counts.labelled += 1;
        assert_eq!(
            found(ratings).unwrap().message,
            "The rows show no human label for 1 of 2 judged items, 1 with content, but the sampler holds 2, 1 with content."
        );
    }
}
