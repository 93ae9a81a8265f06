//! Is the human queue alive? Counted from the rows, never by the sampler.

use crate::{
    ratings::Ratings,
    report::{Queue, QueueState},
};

pub fn count(ratings: &Ratings) -> Queue {
    let units = ratings.units;
    let unlabelled = units.judged - units.labelled;
    let state = match (units.judged, unlabelled, units.servable) {
        (0, ..) => QueueState::Empty,
        (_, 0, _) => QueueState::Done,
        (.., 0) => QueueState::Starved,
        _ => QueueState::Open,
    };
    Queue {
        state,
        judged: units.judged,
        human_labelled: units.labelled,
        unlabelled,
        servable: units.servable,
        items: None,
    }
}
