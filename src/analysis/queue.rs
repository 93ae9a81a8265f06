//! Counts the items that wait for a human label, and says whether any can be shown to a labeller. The counts do not
//! come from `sampler`, so that `checks/queue.rs` can compare the two.

use crate::{
    ratings::Ratings,
    report::{Queue, QueueState},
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
