//! Numbers the distinct values of a column in the order in which they first appear.

use std::hash::Hash;

use foldhash::HashMap;
use pyo3::PyResult;
use quis::embed::{LABELS, too_many_labels};

use crate::error::exception;

/// Leaves room for the ways in which a missing label is written. The library holds the scale to its own limit.
pub const MOST_CODES: usize = LABELS + 8;

pub struct Distinct {
    pub codes: Vec<u16>,
    /// The position at which each code first appears.
    pub firsts: Vec<usize>,
}

impl Distinct {
    pub fn of<V: Hash + Eq>(values: impl ExactSizeIterator<Item = V>) -> PyResult<Self> {
        Self::number(values, |_| None)
    }

    /// Most scales are a few small integers, whose codes are found in an array faster than by a hash.
    pub fn of_integers<V: Hash + Eq + Copy + TryInto<u8>>(values: impl ExactSizeIterator<Item = V>) -> PyResult<Self> {
        Self::number(values, |&value| value.try_into().ok())
    }

    fn number<V: Hash + Eq>(
        values: impl ExactSizeIterator<Item = V>,
        as_small: impl Fn(&V) -> Option<u8>,
    ) -> PyResult<Self> {
        const UNSEEN: u16 = u16::MAX;
        let (mut codes, mut firsts) = (vec![0; values.len()], Vec::new());
        let (mut of_small, mut of_other) = ([UNSEEN; 256], HashMap::default());
        for (position, (value, code)) in values.zip(&mut codes).enumerate() {
            let known = match as_small(&value) {
                Some(small) => &mut of_small[usize::from(small)],
                None => of_other.entry(value).or_insert(UNSEEN),
            };
            if *known == UNSEEN {
                if firsts.len() == MOST_CODES {
                    return Err(exception(too_many_labels()));
                }
                *known = firsts.len() as u16;
                firsts.push(position);
            }
            *code = *known;
        }
        Ok(Self { codes, firsts })
    }
}
