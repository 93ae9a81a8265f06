//! The outcome of a comparison of two candidates, which the benchmarks' readers share.

/// Which of two candidates won, by their places in some order.
#[derive(Clone, Copy)]
pub enum PairOutcome {
    First,
    Second,
    Tie,
}

impl PairOutcome {
    /// The row's label, which names the same candidate in either order. With `swapped`, candidate `b` came first.
    pub fn label(self, swapped: bool) -> &'static str {
        match (self, swapped) {
            (Self::First, false) | (Self::Second, true) => "a",
            (Self::First, true) | (Self::Second, false) => "b",
            (Self::Tie, _) => "tie",
        }
    }
}

/// The row's `order`. With `swapped`, candidate `b` was shown first.
pub fn order(swapped: bool) -> &'static str {
    if swapped { "ba" } else { "ab" }
}
