//! Whether more labels can be had. The items that wait are counted twice, from the rows and by the sampler, so that a
//! dead queue cannot pass for a finished one.

use crate::{
    analysis::{Problem, sampler},
    evidence::Evidence,
    ratings::Ratings,
    report::{Code, Queue, QueueState, Trust},
    words::{self, number, of},
};

pub fn count(ratings: &Ratings) -> Queue {
    let counts = ratings.queue_counts;
    let unlabelled = counts.judged - counts.labelled;
    let state = match (counts.judged, unlabelled, counts.servable) {
        (0, ..) => QueueState::Empty,
        (_, 0, _) => QueueState::Done,
        (.., 0) => QueueState::Starved,
        _ => QueueState::Open,
    };
    Queue {
        state,
        judged: counts.judged,
        human_labelled: counts.labelled,
        unlabelled,
        servable: counts.servable,
        items: None,
    }
}

pub fn check(evidence: &Evidence, trust: &[Trust]) -> Vec<Problem> {
    let (queue, (unlabelled, servable)) = (count(evidence), sampler::tally(evidence));
    let mismatch = ((unlabelled, servable) != (queue.unlabelled, queue.servable)).then(|| {
        let message = format!(
            "The rows show no human label for {}, {} with content, but the sampler holds {}, {} with content.",
            of(queue.unlabelled, queue.judged, "judged item"),
            number(queue.servable),
            number(unlabelled),
            number(servable),
        );
        Problem::described(Code::QueueMismatch, message)
    });
    let waiting = trust.iter().filter(|cell| cell.gated && cell.labels_needed.is_some()).count() as u64;
    let detail = (waiting > 0).then(|| format!("Labels are needed for {}.", words::count(waiting, "verdict")));
    let starved = Problem::counted(Code::QueueStarved, queue.unlabelled, queue.judged).minor_if(waiting == 0);
    let starved =
        (queue.state == QueueState::Starved).then(|| Problem { detail: detail.unwrap_or_default(), ..starved });
    mismatch.into_iter().chain(starved).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        Settings,
        ingest::{self, PlannedInput, input::Source},
        report::Role,
    };

    #[test]
    fn a_count_that_loses_an_item_is_a_finding() {
        let evals = "{\"item\":1,\"label\":true,\"content\":\"a\"}\n{\"item\":2,\"label\":true}\n";
        let plan = [PlannedInput::new(Source::memory("evals", evals.as_bytes()), Role::Evals)];
        let settings = Settings::default().validate().unwrap();
        let rows = ingest::read_rows(&plan, &settings, &|_| ()).unwrap().into();
        let problems = |lost| {
            let mut ratings = Ratings::new(&rows, &settings, &[]).unwrap();
            ratings.queue_counts.labelled += lost;
            check(&Evidence::new(ratings.into(), None), &[])
        };
        assert!(problems(0).is_empty());
        assert!(problems(1)[0].detail.contains("1 of 2 judged items, 1 with content, but the sampler holds 2"));
    }
}
