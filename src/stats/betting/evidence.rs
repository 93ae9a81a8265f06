//! The labels on a pool so far, and what they prove.

use smallvec::SmallVec;

use super::{
    Claim, Logs,
    pool::{Payoffs, RatedPool},
};
use crate::stats::Estimate;

/// The wealth from before a gap counts only if the gap is among this many last tickets. Any limit would be valid. This
/// one covers the items that a team still has at hand, and keeps an old gap from hiding what later labels show.
const RECENT_TICKETS: usize = 64;

/// One item of a pool, with people's label.
#[derive(Debug, Clone)]
pub struct Observation {
    /// The item's position among the pool's entries.
    pub entry: usize,
    /// Each level that people gave, with its share. It is empty for a gap, which counts as the worst case.
    pub label: SmallVec<[(usize, f64); 2]>,
}

/// All that the test rests on.
pub struct Evidence<'a> {
    /// The reviewer's ratings.
    pub pool: &'a RatedPool,
    /// A uniform sample of the pool from before the draw, in any order.
    pub earlier: Vec<Observation>,
    /// The tickets so far, in order.
    pub tickets: Vec<Observation>,
}

impl Evidence<'_> {
    /// What the earlier labels give. They were drawn without replacement, so each bet is docked the most that the
    /// items left over could have gained from that.
    fn start(&self, payoffs: &Payoffs) -> Logs {
        let gains: Vec<_> = self.earlier.iter().map(|it| payoffs.of_uniform(it.entry, &it.label)).collect();
        if gains.is_empty() {
            return Logs::default();
        }
        let labels = gains.len() as f64;
        let slack = gains.iter().map(|gain| (-gain).max(0.0)).sum::<f64>() / (self.pool.size() - labels + 1.0);
        let total = gains.iter().fold(Logs::default(), |logs, &gain| logs.plus(1.0, Logs::of_payoff(gain)));
        total.plus(-labels, Logs::of_payoff(slack))
    }

    /// The logs before the first ticket, and after each.
    fn running<'p>(&'p self, payoffs: &'p Payoffs) -> impl Iterator<Item = Logs> + 'p {
        let mut tickets = self.tickets.iter();
        std::iter::successors(Some(self.start(payoffs)), move |logs| {
            let ticket = tickets.next()?;
            Some(logs.plus(1.0, Logs::of_payoff(payoffs.of_ticket(ticket.entry, &ticket.label))))
        })
    }

    fn logs(&self, payoffs: &Payoffs) -> Logs {
        self.running(payoffs).last().unwrap_or_default()
    }

    /// The log of the wealth of `claim` after the last ticket.
    pub fn log_wealth(&self, claim: Claim, threshold: f64) -> f64 {
        self.logs(&Payoffs::new(self.pool, claim, threshold)).mixed()
    }

    /// The number of tickets after which the wealth of `claim` first reached `wealth_needed`.
    pub fn first_proved(&self, claim: Claim, threshold: f64, wealth_needed: f64) -> Option<usize> {
        let payoffs = Payoffs::new(self.pool, claim, threshold);
        self.running(&payoffs).position(|logs| logs.mixed() >= wealth_needed.ln())
    }

    /// Whether the wealth of `claim` reaches `wealth_needed` after the last ticket, or did just before a recent gap.
    ///
    /// The error rate holds for a wealth reached at any time, so an item that someone has yet to answer need not
    /// cancel a verdict that the tickets before it gave.
    pub fn proves(&self, claim: Claim, threshold: f64, wealth_needed: f64) -> bool {
        let payoffs = Payoffs::new(self.pool, claim, threshold);
        let counts = |seen: usize| self.tickets.get(seen).is_none_or(|next| next.label.is_empty());
        let recent = self.running(&payoffs).enumerate().skip(self.tickets.len().saturating_sub(RECENT_TICKETS));
        recent.filter(|(seen, _)| counts(*seen)).any(|(_, logs)| logs.mixed() >= wealth_needed.ln())
    }

    /// The last hundredth in an unbroken run of thresholds at which `claim` is proved, from the easiest on.
    ///
    /// The wealth need not fall steadily as the threshold moves, so the search does not bisect.
    pub fn bound(&self, claim: Claim, wealth_needed: f64) -> f64 {
        let threshold = |step: i32| claim.sign() * f64::from(step) / 100.0;
        let proved = (-99..100).take_while(|&step| self.proves(claim, threshold(step), wealth_needed));
        threshold(proved.last().unwrap_or(-100))
    }

    /// Kappa on the pool, with each ticket weighed against its odds, and its proved bounds.
    pub fn kappa(&self, wealth_needed: f64) -> Estimate {
        let drawn = self.tickets.iter().map(|it| (it, 1.0 / self.pool.odds(it.entry)));
        let (mut observed, mut expected) = (0.0, 0.0);
        for (it, weight) in self.earlier.iter().map(|it| (it, 1.0)).chain(drawn) {
            let [own, chance] = self.pool.distances(it.entry, &it.label);
            (observed, expected) = (observed + weight * own, expected + weight * chance);
        }
        if expected <= 0.0 {
            return Estimate::undefined("no label of the draw could have differed from a rating");
        }
        let value = (1.0 - observed / expected).max(-1.0);
        let [low, high] = [Claim::Over, Claim::Under].map(|claim| self.bound(claim, wealth_needed));
        Estimate::new(value, low.min(value), high.max(value), 1.0 - 2.0 / wealth_needed)
    }

    /// About how many more tickets would prove `claim`, if they were like those so far and `skips` were skipped too.
    ///
    /// One ticket on which people agree is imagined beside the real ones, so the first forecasts are hopeful.
    pub fn labels_needed(&self, claim: Claim, threshold: f64, wealth_needed: f64, skips: f64) -> Option<u64> {
        let payoffs = Payoffs::new(self.pool, claim, threshold);
        let tickets = self.tickets.iter().map(|it| (1.0, it));
        let seen = tickets.chain(self.earlier.iter().map(|it| (self.pool.odds(it.entry), it)));
        let steps = seen.filter(|(_, it)| !it.label.is_empty());
        let steps = steps.map(|(weight, it)| (weight, Logs::of_payoff(payoffs.of_ticket(it.entry, &it.label))));
        let usual_step = Logs::mean(steps.chain([(1.0, payoffs.mean_step(false))]));
        let logs = self.logs(&payoffs);
        let logs = if skips > 0.0 { logs.plus(skips, payoffs.mean_step(true)) } else { logs };
        logs.labels_to_reach(wealth_needed, usual_step)
    }
}
